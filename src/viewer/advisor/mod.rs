//! The searches that run off the main thread: suggestions, the map, and resolving many conflicts.

mod advice;
mod batch_resolve;
mod fix_preview;
mod resolver;

pub use advice::{AdviceAction, AdviceOptions, Advisor, Answer};
pub use batch_resolve::BatchResolve;
pub use fix_preview::{FixPreview, FixPreviewAction, Phase};
pub use resolver::{ResolveAction, ResolveOptions, Scope};

use crate::scene::Stage;
use crate::viewer::drag::Drag;
use crate::workspace::Reviewed;
use bevy::app::{App, Update};
use bevy::ecs::prelude::*;

pub fn plugin(app: &mut App) {
    app.init_resource::<AdviceOptions>().init_resource::<Advisor>().init_resource::<ResolveOptions>();
    app.add_observer(advice::act).add_observer(advice::forget);
    app.add_observer(resolver::start).add_observer(resolver::decide).add_observer(resolver::forget);
    app.add_observer(fix_preview::act);
    // The map stays as it was during a drag, which may be a drag on the map itself.
    let ask = advice::ask.run_if(not(resource_exists::<Drag>));
    app.add_systems(Update, (ask, advice::collect, resolver::collect).chain().in_set(Stage::Review).after(Reviewed));
}
