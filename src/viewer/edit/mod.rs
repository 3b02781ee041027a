//! The tools, and the edits that take effect at once. Each edit is one undo step.

mod actions;
mod active_segment;
mod boxes;
mod centreline;
mod making;
mod rerouting;
mod tally;
mod tools;
mod unfinished;
mod wording;

pub use actions::{EditAction, Nudge};
pub use active_segment::ActiveSegment;
pub use boxes::resized;
pub use centreline::Centreline;
pub use rerouting::RunAction;
pub use tally::Tally;
pub use tools::{Tool, ToolAction, ToolOptions};
pub use unfinished::Unfinished;
pub use wording::{describe_limit, name, remarks};

use crate::scene::Stage;
use crate::workspace::Preview;
use bevy::app::{App, Update};
use bevy::ecs::prelude::*;

pub fn plugin(app: &mut App) {
    app.init_resource::<ToolOptions>().add_observer(tools::act).add_observer(actions::act).add_observer(rerouting::act);
    let find = (active_segment::find, centreline::find).run_if(|preview: Res<Preview>| !preview.is_showing());
    app.add_systems(Update, (find, unfinished::expire).in_set(Stage::Highlight));
}
