//! A scene as plain data, which one thread can check and hand to the world of another.

use super::clashes::Clashes;
use super::entities;
use super::layout::Layout;
use super::sat::{Queue, Recall, Urgent};
use super::stats::Stats;
use super::sweep_and_prune::{Broad, Search};
use crate::broad_phase::Method;
use bevy_ecs::component::Mutable;
use bevy_ecs::prelude::*;

pub struct SceneData {
    pub layout: Layout,
    pub recall: Recall,
    broad: Broad,
    queue: Queue,
    clashes: Clashes,
    stats: Stats,
}

impl SceneData {
    /// A scene in which everything is still to be checked.
    pub fn unchecked(mut layout: Layout, method: Method) -> Self {
        layout.recheck_everything();
        let broad = Broad::new(method);
        Self {
            layout,
            recall: Recall::default(),
            broad,
            queue: Queue::default(),
            clashes: Clashes::default(),
            stats: Stats::default(),
        }
    }

    /// Takes the scene out of a world, with all that is known about its clashes.
    pub fn take(world: &mut World) -> Self {
        fn take<R: Resource<Mutability = Mutable> + Default>(world: &mut World) -> R {
            std::mem::take(&mut *world.resource_mut::<R>())
        }
        Self {
            layout: take(world),
            recall: take(world),
            broad: take(world),
            queue: take(world),
            clashes: take(world),
            stats: take(world),
        }
    }

    /// Spawns the scene in a world that has the [`ClashPlugin`](super::ClashPlugin), in place of any other.
    pub fn spawn(mut self, world: &mut World) {
        entities::spawn_all(world, &self.layout);
        self.clashes.touch_all();
        world.insert_resource(self.layout);
        world.insert_resource(Search(self.broad.method()));
        world.insert_resource(self.broad);
        world.insert_resource(self.recall);
        world.insert_resource(self.queue);
        world.insert_resource(self.clashes);
        world.insert_resource(self.stats);
        world.insert_resource(Urgent::default());
    }
}
