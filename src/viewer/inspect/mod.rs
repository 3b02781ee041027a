//! Figures that the panels and the view show, and that cost too much to work out while drawing.
//!
//! Each is worked out only when what it depends on has changed, and those of one tab only while that is shown.

mod changes;
mod key_plan;
mod levels;
mod pair;
mod plan;
mod route;
mod runs;

pub use changes::{OpenJoints, ShownChanges, TornSystems};
pub use key_plan::KeyPlanInView;
pub use levels::Levels;
pub use pair::PairStudy;
pub use plan::PlanNotes;
pub use route::{Route, RouteAction};
pub use runs::SelectedRuns;

use crate::scene::{Layout, Stage};
use crate::viewer::drag::Drag;
use crate::viewer::settings::{LeftTab, RightTab, shows_left, shows_right};
use crate::workspace::Reviewed;
use bevy::app::{App, Update};
use bevy::ecs::prelude::*;

pub fn plugin(app: &mut App) {
    app.init_resource::<ShownChanges>()
        .init_resource::<OpenJoints>()
        .init_resource::<TornSystems>()
        .init_resource::<SelectedRuns>()
        .init_resource::<Route>()
        .init_resource::<KeyPlanInView>();
    app.add_observer(route::act)
        .add_observer(route::forget)
        .add_observer(runs::forget)
        .add_observer(levels::forget)
        .add_observer(key_plan::forget);
    let systems = (
        pair::study,
        key_plan::follow,
        plan::follow,
        runs::follow,
        levels::measure.run_if(shows_right(RightTab::Element).or_else(resource_exists::<Drag>)),
        route::find_hits.run_if(shows_right(RightTab::Element)),
        changes::list.run_if(shows_left(LeftTab::Changes)).after(Reviewed),
        changes::find_open_joints.run_if(resource_changed::<Layout>),
    );
    app.add_systems(Update, systems.in_set(Stage::Review));
}
