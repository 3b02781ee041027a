//! The searches that run off the main thread: suggestions, the map, and "Fix what you can".

mod advice;
mod batch;

pub use advice::{AdviceAction, AdviceOptions, Advisor, Answer};
pub use batch::{Batch, BatchAction};

use crate::scene::Stage;
use crate::viewer::drag::Drag;
use crate::workspace::Reviewed;
use bevy::app::{App, Update};
use bevy::ecs::prelude::*;

pub fn plugin(app: &mut App) {
    app.init_resource::<AdviceOptions>().init_resource::<Advisor>();
    app.add_observer(advice::act).add_observer(advice::forget).add_observer(batch::act).add_observer(batch::forget);
    // The map stays as it was during a drag, which may be a drag on the map itself.
    let ask = advice::ask.run_if(not(resource_exists::<Drag>));
    app.add_systems(Update, (ask, advice::collect, batch::collect).chain().in_set(Stage::Review).after(Reviewed));
}
