//! Comparing the broad phase's methods on the open building.

use crate::broad_phase::Method;
use crate::scene::{Search, Stats};
use crate::viewer::document::ProjectOpened;
use bevy::ecs::prelude::*;

/// Checks the building again with another method.
#[derive(Event, Clone, Debug)]
pub struct UseMethod(pub Method);

/// What a whole check has cost with each method that has made one.
#[derive(Resource, Default)]
pub struct MethodCosts([Option<Stats>; Method::ALL.len()]);

impl MethodCosts {
    pub fn of(&self, method: Method) -> Option<Stats> {
        self.0[method as usize]
    }
}

pub(super) fn act(action: On<UseMethod>, mut search: ResMut<Search>) {
    if search.0 != action.0 {
        search.0 = action.0;
    }
}

pub(super) fn forget(_: On<ProjectOpened>, mut costs: ResMut<MethodCosts>) {
    *costs = MethodCosts::default();
}

pub(super) fn note_cost(search: Res<Search>, stats: Res<Stats>, mut costs: ResMut<MethodCosts>) {
    if search.is_changed() {
        costs.0[search.0 as usize] = Some(*stats);
    }
}
