//! The clash list, the agenda, decisions, the openings, the totals, and the exports.

mod agenda;
mod bulk;
mod decisions;
mod exports;
mod import;
mod list;
mod methods;
mod openings;
mod overview;
mod rows;
mod stepping;
mod stock;

pub use agenda::{Agenda, AgendaAction, place_of};
pub use decisions::Decision;
pub use exports::{ExportOnly, Exported};
pub use list::{ClashList, RowKey};
pub use methods::{MethodCosts, UseMethod};
pub use openings::ShownSchedule;
pub use overview::{Overview, ShownTrend};
pub use rows::Row;
pub use stepping::{FilterAction, ListAction, showing};
pub use stock::{Stock, Values};

use crate::review::openings::Openings;
use crate::scene::Stage;
use crate::viewer::settings::{LeftTab, shows_left};
use crate::workspace::Reviewed;
use bevy::app::{App, Update};
use bevy::ecs::prelude::*;

pub fn plugin(app: &mut App) {
    app.init_resource::<Stock>().add_observer(stock::forget);
    app.init_resource::<ClashList>().init_resource::<Overview>().init_resource::<MethodCosts>();
    app.add_observer(stepping::act)
        .add_observer(stepping::keep_filters)
        .add_observer(list::carry_over)
        .add_observer(overview::forget);
    app.add_observer(methods::act).add_observer(methods::forget);
    app.add_observer(decisions::decide).add_observer(import::import);
    app.init_resource::<Agenda>().add_observer(agenda::act).add_observer(agenda::step).add_observer(agenda::forget);
    app.add_observer(agenda::rewind);
    app.init_resource::<Exported>().add_observer(exports::choose).add_observer(exports::forget);
    app.add_observer(exports::report).add_observer(exports::openings).add_observer(exports::changes);
    app.init_resource::<Openings>().init_resource::<ShownSchedule>().init_resource::<ShownTrend>();
    let trend = overview::follow_trend.run_if(shows_left(LeftTab::Trend));
    app.add_observer(openings::forget).add_observer(openings::step);
    let openings = (openings::follow, openings::list.run_if(shows_left(LeftTab::Openings))).chain();
    app.add_systems(
        Update,
        (list::refresh, agenda::refresh, overview::refresh, methods::note_cost, openings, trend)
            .in_set(Stage::Review)
            .after(Reviewed),
    );
}
