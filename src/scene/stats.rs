//! What the engine's stages cost.

use bevy_ecs::prelude::*;
use std::time::Duration;

/// The work done for the latest change.
#[derive(Resource, Clone, Copy, Debug, Default)]
pub struct Stats {
    pub box_tests: u64,
    pub candidates: u64,
    pub broad: Duration,
    pub narrow: Duration,
    pub measure: Duration,
}
