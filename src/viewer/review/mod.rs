//! The clash list, decisions about clashes, the openings, the totals, and the reports.

mod decisions;
mod list;
mod methods;
mod openings;
mod overview;
mod reports;

pub use decisions::Decision;
pub use list::{ClashList, ListAction, Row, Trades};
pub use methods::{MethodCosts, UseMethod};
pub use openings::ShownSchedule;
pub use overview::Overview;

use crate::review::openings::Openings;
use crate::scene::Stage;
use crate::viewer::settings::{LeftTab, shows_left};
use crate::workspace::Reviewed;
use bevy::app::{App, Update};
use bevy::ecs::prelude::*;

pub fn plugin(app: &mut App) {
    app.init_resource::<ClashList>().init_resource::<Overview>().init_resource::<MethodCosts>();
    app.add_observer(list::act).add_observer(list::carry_over).add_observer(overview::forget);
    app.add_observer(methods::act).add_observer(methods::forget);
    app.add_observer(decisions::decide).add_observer(reports::export).add_observer(reports::import);
    app.init_resource::<Openings>().init_resource::<ShownSchedule>();
    app.add_observer(openings::forget).add_observer(openings::step).add_observer(openings::export);
    let openings = (openings::follow, openings::list.run_if(shows_left(LeftTab::Openings))).chain();
    app.add_systems(
        Update,
        (list::refresh, overview::refresh, methods::note_cost, openings).in_set(Stage::Review).after(Reviewed),
    );
}
