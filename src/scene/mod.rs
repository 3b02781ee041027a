//! The ECS: elements as entities with [`Obb`] components, and the one schedule that checks them.
//!
//! The viewer runs the schedule every frame. The command line and the benchmarks run the same one.

mod broad;
mod clashes;
mod edits;
mod highlight;
mod layout;
mod narrow;
mod stacks;

pub use broad::search_box;
pub use clashes::{Clash, Clashes};
pub use highlight::Highlight;
pub use layout::{Layout, Locks};

use crate::broad_phase::Method;
use crate::geometry::{Obb, Shape, Solid};
use crate::model::checker::Checker;
use crate::model::rules::Rules;
use crate::model::{Building, Class, Edit, ElementId, Facts, Pair};
use bevy_ecs::component::{Mutable, StorageType};
use bevy_ecs::prelude::*;
use bevy_ecs::schedule::{LogLevel, ScheduleBuildSettings, SingleThreadedExecutor};
use bevy_ecs::system::SystemParam;
use broad::Broad;
use edits::{Edits, Moved};
use highlight::Repaint;
use narrow::{Budget, Queue};
use rustc_hash::{FxHashMap, FxHashSet};
use std::sync::Arc;
use std::time::Duration;

// Written out so that `geometry` need not know about the ECS.
impl Component for Obb {
    const STORAGE_TYPE: StorageType = StorageType::Table;
    type Mutability = Mutable;
}

/// An element's triangles, in the frame of its [`Obb`].
#[derive(Component)]
struct Body(Arc<Shape>);

/// What is fixed while elements move.
#[derive(Resource)]
struct Site {
    building: Arc<Building>,
    checker: Arc<Checker>,
    /// By element id.
    entities: Vec<Entity>,
}

/// Reads elements where they stand now.
#[derive(SystemParam)]
struct Solids<'w, 's> {
    site: Res<'w, Site>,
    bodies: Query<'w, 's, (&'static Obb, &'static Body)>,
}

impl Solids<'_, '_> {
    fn get(&self, id: ElementId) -> Solid {
        let (&obb, body) = self.bodies.get(self.site.entities[id as usize]).expect("every element has an entity");
        Solid { obb, shape: body.0.clone() }
    }
}

/// The work done for the latest change.
#[derive(Resource, Clone, Copy, Debug, Default)]
pub struct Stats {
    pub box_tests: u64,
    pub candidates: u64,
    pub broad: Duration,
    pub narrow: Duration,
    pub measure: Duration,
}

#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum Stage {
    Edit,
    BroadPhase,
    NarrowPhase,
    Highlight,
}

fn schedule() -> Schedule {
    let mut schedule = Schedule::default();
    // The stages are a chain, and each spreads its own work over the cores.
    schedule.set_executor(SingleThreadedExecutor::new());
    schedule.set_build_settings(ScheduleBuildSettings { ambiguity_detection: LogLevel::Error, ..Default::default() });
    schedule.configure_sets((Stage::Edit, Stage::BroadPhase, Stage::NarrowPhase, Stage::Highlight).chain());
    schedule.add_systems((
        edits::apply_edits.in_set(Stage::Edit),
        broad::sweep_and_prune.in_set(Stage::BroadPhase),
        (narrow::test_candidates, narrow::measure_clashes).chain().in_set(Stage::NarrowPhase),
        highlight::highlight_clashes.in_set(Stage::Highlight),
    ));
    schedule
}

pub struct Scene {
    world: World,
    schedule: Schedule,
}

impl Scene {
    /// A scene in which everything is still to be checked.
    pub fn new(building: Arc<Building>, rules: Rules, method: Method) -> Self {
        let mut world = World::new();
        let entities = world.spawn_batch(building.elements.iter().map(|element| components(&element.solid))).collect();
        world.insert_resource(Site { checker: Arc::new(Checker::new(&building, rules)), building, entities });
        world.insert_resource(Broad::new(method));
        world.init_resource::<Messages<Moved>>();
        world.init_resource::<Edits>();
        world.init_resource::<Queue>();
        world.init_resource::<Clashes>();
        world.init_resource::<Repaint>();
        world.init_resource::<Budget>();
        world.init_resource::<Stats>();
        Self { world, schedule: schedule() }
    }

    /// Runs the schedule once. Tests that do not fit in `budget` stay pending for the next run.
    pub fn update(&mut self, budget: Duration) {
        *self.world.resource_mut::<Budget>() = Budget::starting_now(budget);
        self.schedule.run(&mut self.world);
    }

    /// Runs the edit stage alone, for a command that needs poses but no clashes.
    pub fn apply_edits(&mut self) {
        self.world.run_system_cached(edits::apply_edits).expect("the scene has the stage's resources");
    }

    /// Runs the schedule until every verdict and measurement is in.
    pub fn settle(&mut self) {
        while self.is_busy() {
            self.update(Duration::from_secs(3600));
        }
    }

    /// Whether some verdict is still to come. Until then nothing may be shown as clear.
    pub fn is_pending(&self) -> bool {
        let moved = !self.world.resource::<Messages<Moved>>().is_empty();
        moved
            || self.world.resource::<Broad>().restart
            || self.world.resource::<Edits>().has_requests()
            || self.pending_tests() > 0
    }

    pub fn pending_tests(&self) -> usize {
        self.world.resource::<Queue>().pairs.len()
    }

    /// Whether another run has anything to do.
    pub fn is_busy(&self) -> bool {
        self.is_pending() || self.clashes().unmeasured() > 0 || self.clashes().needs_repaint()
    }

    pub fn building(&self) -> &Arc<Building> {
        &self.world.resource::<Site>().building
    }

    pub fn checker(&self) -> &Arc<Checker> {
        &self.world.resource::<Site>().checker
    }

    pub fn rules(&self) -> &Rules {
        &self.checker().rules
    }

    pub fn set_rules(&mut self, rules: Rules) {
        let mut site = self.world.resource_mut::<Site>();
        site.checker = Arc::new(Checker::new(&site.building, rules));
        self.world.resource_mut::<Broad>().restart = true;
    }

    pub fn method(&self) -> Method {
        self.world.resource::<Broad>().method()
    }

    pub fn set_method(&mut self, method: Method) {
        self.world.insert_resource(Broad::new(method));
    }

    pub fn clashes(&self) -> &Clashes {
        self.world.resource()
    }

    pub fn stats(&self) -> Stats {
        *self.world.resource()
    }

    /// Why the check does not cover everything. Empty when it does.
    pub fn shortfalls(&self) -> Vec<String> {
        let stacked = self.world.resource::<Broad>().stacks.warning();
        self.checker().empty_sets().into_iter().chain(stacked).chain(self.clashes().overflow_warning()).collect()
    }

    fn entity(&self, id: ElementId) -> EntityRef<'_> {
        self.world.entity(self.world.resource::<Site>().entities[id as usize])
    }

    pub fn obb(&self, id: ElementId) -> Obb {
        *self.entity(id).get().expect("every element has a box")
    }

    pub fn solid(&self, id: ElementId) -> Solid {
        Solid { obb: self.obb(id), shape: self.entity(id).get::<Body>().expect("every element has a body").0.clone() }
    }

    pub fn highlight(&self, id: ElementId) -> Highlight {
        *self.entity(id).get().expect("every element has a highlight")
    }

    /// The elements whose highlight or place has changed since this was last called.
    pub fn take_repaint(&mut self) -> FxHashSet<ElementId> {
        std::mem::take(&mut self.world.resource_mut::<Repaint>().0)
    }

    /// Sets which clashes are accepted, and so neither highlighted nor in need of a fix.
    pub fn set_accepted(&mut self, pairs: FxHashSet<Pair>) {
        self.world.resource_mut::<Clashes>().set_accepted(pairs);
    }

    /// The edits in effect, as of the latest run.
    pub fn edits(&self) -> &FxHashMap<ElementId, Edit> {
        &self.world.resource::<Edits>().applied
    }

    /// An element's edit, including one that is still to be applied.
    pub fn edit(&self, id: ElementId) -> Edit {
        self.world.resource::<Edits>().latest(id)
    }

    /// Asks for edits, which the next run applies.
    pub fn request(&mut self, edits: impl IntoIterator<Item = (ElementId, Edit)>) {
        self.world.resource_mut::<Edits>().request(edits);
    }

    /// Adds a typed-in element, as yet removed, so that making it appear is an edit that can be undone.
    pub fn add_removed(&mut self, facts: Facts, class: Class, solid: Solid) -> ElementId {
        let entity = self.world.spawn(components(&solid)).id();
        let mut site = self.world.resource_mut::<Site>();
        site.entities.push(entity);
        let id = Arc::make_mut(&mut site.building).add_typed(facts, class, solid);
        site.checker = Arc::new(Checker::new(&site.building, site.checker.rules.clone()));
        self.world.resource_mut::<Edits>().applied.insert(id, Edit::REMOVED);
        id
    }

    /// Measures one clash ahead of its turn.
    pub fn measure_now(&mut self, pair: Pair) {
        if let Some(kind) = self.clashes().get(pair).filter(|clash| clash.measure.is_none()).map(Clash::kind) {
            let measure = crate::narrow_phase::measure(&self.solid(pair[0]), &self.solid(pair[1]), kind);
            self.world.resource_mut::<Clashes>().set_measure(pair, measure);
        }
    }

    /// A copy with the same poses and clashes, for another thread to write reports from.
    pub fn frozen(&self) -> Self {
        let mut copy = Self::new(self.building().clone(), self.rules().clone(), self.method());
        copy.request(self.edits().iter().map(|(&id, &edit)| (id, edit)));
        copy.apply_edits();
        copy.world.insert_resource(self.clashes().clone());
        copy
    }

    /// A copy of where everything stands, to plan moves against. It costs only as much as the edits.
    pub fn layout(&self, locks: &Locks) -> Layout {
        let edited = self.edits().iter().map(|(&id, &edit)| (id, (edit, self.solid(id)))).collect();
        Layout::new(
            self.building().clone(),
            self.checker().clone(),
            edited,
            locks.clone(),
            self.clashes().accepted().clone(),
        )
    }
}

fn components(solid: &Solid) -> (Obb, Body, Highlight) {
    (solid.obb, Body(solid.shape.clone()), Highlight::None)
}

#[cfg(test)]
mod tests;
