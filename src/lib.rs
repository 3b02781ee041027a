//! Plenum, a live 3D clash checker for IFC building models.
//!
//! The interface that Plenum keeps stable is its command line, its JSON and its project file. The
//! only public Rust item is [`run`]. `docs/architecture.md` describes the layers, which are declared
//! below in order: each imports only from those before it.
//!
//! It is a Bevy app. `scene/plugin.rs` has the order of a frame, `scene/sweep_and_prune.rs` and
//! `scene/sat.rs` have the two systems that find clashes, and `viewer/ui/panels/shadows.rs` shows the axes.

// Without the viewer, what only the viewer calls is unused. The default build checks for dead code.
#![cfg_attr(not(feature = "viewer"), allow(dead_code, unused_imports))]

mod error;
mod layered;
mod progress;
mod words;

mod geometry;

mod broad_phase;
mod narrow_phase;

mod model;

mod scene;

mod resolve;
mod review;

mod drawing;

mod formats;

mod lessons;
mod workspace;

mod cli;

#[cfg(feature = "viewer")]
mod viewer;

#[cfg(test)]
mod layers;
#[cfg(test)]
mod testing;

/// What the benchmarks reach for. It is not part of the interface, and changes without notice.
#[cfg(feature = "internals")]
#[doc(hidden)]
pub mod internals {
    pub use crate::broad_phase::{BroadPhase, Method};
    pub use crate::formats::generate::Hospital;
    pub use crate::formats::ifc::{Loader, class_named};
    pub use crate::geometry::{Aabb, Obb, Solid, Vec3};

    pub use crate::model::rules::{IgnoreRules, Rule, Rules, Set};
    pub use crate::model::{Building, Edit, ElementId, File, Operation, Role, Trade, pair};
    pub use crate::narrow_phase::penetrates;
    pub use crate::resolve::batch::{Order, advise, resolve};
    pub use crate::resolve::editing::go_on;
    pub use crate::resolve::fixes::{DEFAULT_REACH, Fix, FixRequest};
    pub use crate::resolve::{AllowedKind, MayMove, Mode, Plan, targets};
    pub use crate::scene::{Layout, Scene, SceneData, search_box};
    pub use crate::workspace::{Draft, Workspace};
}

/// Runs the `plenum` program with the arguments of this process.
pub fn run() -> std::process::ExitCode {
    #[cfg(feature = "viewer")]
    return cli::run(viewer::run);
    #[cfg(not(feature = "viewer"))]
    cli::run(|_, _| {
        Err(error::Error::Request(
            "this build has no viewer; use `plenum check`, or install Plenum with its default features".into(),
        ))
    })
}
