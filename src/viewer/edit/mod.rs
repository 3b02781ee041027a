//! The tools, and the edits that take effect at once. Each edit is one undo step.

mod actions;
mod boxes;
mod tools;
mod wording;

pub use actions::{EditAction, Nudge};
pub use boxes::resized;
pub use tools::{Tool, ToolAction, ToolOptions};
pub use wording::{describe_limit, name, shortfall};

use bevy::app::App;

pub fn plugin(app: &mut App) {
    app.init_resource::<ToolOptions>().add_observer(tools::act).add_observer(actions::act);
}
