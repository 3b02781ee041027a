//! The clash list, decisions about clashes, the totals, and the reports.

mod decisions;
mod list;
mod methods;
mod overview;
mod reports;

pub use decisions::Decision;
pub use list::{ClashList, ListAction, Row};
pub use methods::{MethodCosts, UseMethod};
pub use overview::Overview;

use crate::scene::Stage;
use crate::workspace::Reviewed;
use bevy::app::{App, Update};
use bevy::ecs::prelude::*;

pub fn plugin(app: &mut App) {
    app.init_resource::<ClashList>().init_resource::<Overview>().init_resource::<MethodCosts>();
    app.add_observer(list::act).add_observer(list::carry_over).add_observer(overview::forget);
    app.add_observer(methods::act).add_observer(methods::forget);
    app.add_observer(decisions::decide).add_observer(reports::export).add_observer(reports::import);
    app.add_systems(
        Update,
        (list::refresh, overview::refresh, methods::note_cost).in_set(Stage::Review).after(Reviewed),
    );
}
