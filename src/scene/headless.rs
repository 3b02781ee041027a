//! The engine with no window, for the command line, the loader, the benchmarks and the tests.

use super::clashes::Clashes;
use super::handover::{Interim, SceneData};
use super::layout::Layout;
use super::plugin::{ClashPlugin, Stage};
use super::sat::{Budget, Queue};
use super::stats::Stats;
use crate::model::Building;
use bevy_app::{App, Update};
use bevy_ecs::message::message_update_system;
use bevy_ecs::prelude::*;
use bevy_ecs::schedule::ScheduleLabel;
use std::time::Duration;

/// A budget that no check uses up.
const UNLIMITED: Duration = Duration::from_secs(3600);

pub struct Scene {
    pub app: App,
}

impl Default for Scene {
    fn default() -> Self {
        // With no window there is nothing to do before or after `Update`, so it is the whole frame.
        let mut app = App::empty();
        app.main_mut().update_schedule = Some(Update.intern());
        app.add_plugins(ClashPlugin).add_systems(Update, message_update_system.in_set(Stage::Input));
        Self { app }
    }
}

impl Scene {
    pub fn of(data: SceneData) -> Self {
        let mut scene = Self::default();
        data.spawn(scene.app.world_mut());
        scene
    }

    /// A scene in which everything is still to be checked.
    #[cfg(any(test, feature = "internals"))]
    pub fn new(layout: Layout, method: crate::broad_phase::Method) -> Self {
        Self::of(SceneData::unchecked(layout, method))
    }

    /// Runs one frame. Tests that do not fit in `budget` stay pending for the next.
    pub fn update(&mut self, budget: Duration) {
        self.app.world_mut().resource_mut::<Budget>().0 = budget;
        self.app.update();
    }

    /// Runs frames until every verdict and measurement is in. It runs at least one.
    pub fn settle(&mut self) {
        self.update(UNLIMITED);
        while self.is_busy() {
            self.update(UNLIMITED);
        }
    }

    /// See [`Check::is_pending`](super::Check::is_pending).
    #[cfg(any(test, feature = "internals"))]
    pub fn is_pending(&self) -> bool {
        self.queue().is_pending(self.layout())
    }

    /// See [`Check::has_all_conflicts`](super::Check::has_all_conflicts).
    pub fn has_all_conflicts(&self) -> bool {
        self.queue().has_all_conflicts(self.layout(), self.clashes())
    }

    /// See [`Check::is_busy`](super::Check::is_busy).
    pub fn is_busy(&self) -> bool {
        self.queue().is_busy(self.layout(), self.clashes())
    }

    pub fn pending_tests(&self) -> usize {
        self.queue().pending_tests()
    }

    pub fn interim(&self) -> Interim {
        Interim { clashes: self.clashes().clone(), pending_tests: self.pending_tests() }
    }

    fn queue(&self) -> &Queue {
        self.app.world().resource()
    }

    pub fn layout(&self) -> &Layout {
        self.app.world().resource()
    }

    pub fn building(&self) -> &Building {
        &self.layout().building
    }

    pub fn clashes(&self) -> &Clashes {
        self.app.world().resource()
    }

    pub fn stats(&self) -> Stats {
        *self.app.world().resource()
    }
}
