//! The open workspace, with what the user has selected, hidden and is doing to it.

pub mod advisor;
mod boxes;
pub mod drag;
mod editing;
pub mod list;
mod overview;
mod paint;
mod review;
mod selection;
pub mod tree;

pub use boxes::resized;
pub use overview::Overview;

use super::camera::Camera;
use super::render::Paint;
use super::settings::Settings;
use crate::formats::ifc::Loader;
use crate::geometry::{Aabb, Vec3};
use crate::model::ElementId;
use crate::model::joints::Joint;
use crate::model::length::Units;
use crate::narrow_phase::explain::Explanation;
use crate::resolve::changes::Change;
use crate::resolve::route::Hit;
use crate::resolve::{Cause, Limit, Mode, Plan};
use crate::scene::Layout;
use crate::workspace::{Draft, Workspace};
use advisor::Advisor;
use drag::Drag;
use list::ClashList;
use rustc_hash::FxHashSet;
use std::sync::Arc;
use std::time::Duration;

/// How long the schedule may run in one frame of a drag, and in any other frame.
const DRAG_BUDGET: Duration = Duration::from_millis(10);
const FRAME_BUDGET: Duration = Duration::from_millis(40);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tool {
    Move,
    Rotate,
    Resize,
}

/// A value that is worked out again only when its key changes.
#[derive(Clone)]
pub struct Cached<K, V>(Option<(K, Arc<V>)>);

impl<K, V> Default for Cached<K, V> {
    fn default() -> Self {
        Self(None)
    }
}

impl<K: PartialEq, V> Cached<K, V> {
    pub fn get(&mut self, key: K, make: impl FnOnce() -> V) -> Arc<V> {
        self.0.take_if(|(known, _)| *known != key);
        self.0.get_or_insert_with(|| (key, Arc::new(make()))).1.clone()
    }
}

/// An obstacle, and the gap to it.
type Nearest = Option<(ElementId, f64)>;

/// What the panels and overlays work out from the scene.
#[derive(Default)]
pub struct Derived {
    layout: Cached<u64, Layout>,
    explanation: Cached<([ElementId; 2], u64), Explanation>,
    pub outline: Cached<([ElementId; 2], u64), Vec<[Vec3; 2]>>,
    pub headroom: Cached<(ElementId, u64), [Nearest; 2]>,
    pub route: Cached<(ElementId, Vec<Vec3>, u64), Vec<Hit>>,
    pub changes: Cached<u64, Vec<Change>>,
    pub opened: Cached<u64, Vec<(Joint, f64)>>,
    overview: Cached<u64, Overview>,
    /// By the name of the storey.
    pub likely_floor: Cached<String, Option<f64>>,
}

pub struct Session {
    pub workspace: Workspace,
    pub camera: Camera,
    /// The width of the view over its height.
    pub aspect: f64,
    pub selection: Vec<ElementId>,
    /// The chosen records of the ledger. The first is the clash in view.
    pub chosen: Vec<usize>,
    pub hidden: FxHashSet<ElementId>,
    pub ghosts: bool,
    pub section: Option<Aabb>,
    /// The row of the shadows panel that is drawn in the view.
    pub shown_axis: Option<usize>,
    pub tool: Tool,
    pub keeps_connected: bool,
    pub takes_equipment: bool,
    pub slides: bool,
    pub own_axes: bool,
    pub drag: Option<Drag>,
    /// A move that is being hovered over, and whether to draw where it ends. It lasts one frame.
    pub preview: Option<(Plan, bool)>,
    pub route: Vec<Vec3>,
    pub list: ClashList,
    pub tree: tree::Tree,
    pub advisor: Advisor,
    pub derived: Derived,
    pub paint: Paint,
    pub is_smooth: bool,
    pub is_dirty: bool,
    /// Something has changed since the autosave last heard.
    pub has_news: bool,
    pub message: Option<String>,
    /// The units that messages give lengths in.
    units: Units,
    /// The time and box tests of each broad phase that has checked this building.
    pub method_costs: [Option<(Duration, u64)>; 4],
    /// Counts changes to poses, rules and locks.
    pub epoch: u64,
    /// Counts changes to what is hidden.
    visibility: u64,
    painter: paint::Painter,
    /// The revision of the clashes that the review was last brought up to, and whether verdicts have changed since.
    synced: (u64, bool),
    is_framed: bool,
}

impl Session {
    pub fn empty() -> Self {
        Self::new(Workspace::open(Draft::default(), &Loader::default()).expect("there is nothing to fail on"))
    }

    pub fn new(workspace: Workspace) -> Self {
        let (scene, mut method_costs) = (&workspace.scene, [None; 4]);
        method_costs[scene.method() as usize] = Some((scene.stats().broad, scene.stats().box_tests));
        Self {
            synced: (scene.clashes().revision(), false),
            workspace,
            camera: Camera::default(),
            aspect: 1.0,
            selection: Vec::new(),
            chosen: Vec::new(),
            hidden: FxHashSet::default(),
            ghosts: false,
            section: None,
            shown_axis: None,
            tool: Tool::Move,
            keeps_connected: true,
            takes_equipment: false,
            slides: false,
            own_axes: false,
            drag: None,
            preview: None,
            route: Vec::new(),
            list: ClashList::default(),
            tree: tree::Tree::default(),
            advisor: Advisor::default(),
            derived: Derived::default(),
            paint: Paint::default(),
            is_smooth: false,
            is_dirty: false,
            has_news: false,
            message: None,
            units: Units::default(),
            method_costs,
            epoch: 0,
            visibility: 0,
            painter: paint::Painter::default(),
            is_framed: false,
        }
    }

    /// Keeps the view, the clash in it and the list's settings across a reload.
    pub fn take_over_from(&mut self, old: &Self, settings: &Settings) {
        let number = |&index: &usize| old.workspace.ledger.records[index].number;
        let chosen = old.chosen.iter().map(number).filter_map(|number| self.workspace.ledger.index_of_number(number));
        self.show_clashes(chosen.collect(), settings);
        (self.camera, self.section, self.is_framed) = (old.camera, old.section, true);
        (self.keeps_connected, self.takes_equipment) = (old.keeps_connected, old.takes_equipment);
        (self.list.filter, self.list.grouping) = (old.list.filter.clone(), old.list.grouping);
    }

    pub fn mode(&self) -> Mode {
        match (self.keeps_connected, self.takes_equipment) {
            (false, _) => Mode::Rigid,
            (true, false) => Mode::Connected,
            (true, true) => Mode::WithEquipment,
        }
    }

    /// Tells the session the shape of its view, and frames the building the first time.
    pub fn set_aspect(&mut self, aspect: f64) {
        self.aspect = aspect;
        if !std::mem::replace(&mut self.is_framed, true) {
            self.frame_all();
        }
    }

    pub fn is_busy(&self) -> bool {
        self.workspace.scene.is_busy()
            || (self.drag.is_none() && self.synced.0 != self.workspace.scene.clashes().revision())
    }

    /// There is something new to save.
    pub fn mark_changed(&mut self) {
        (self.is_dirty, self.has_news, self.list.is_stale) = (true, true, true);
        self.workspace.scene.set_accepted(self.workspace.ledger.approved_pairs());
        self.list.revision += 1;
    }

    /// Decisions have changed. While verdicts are pending, the review waits to be brought up to date with them.
    pub fn mark_decided(&mut self) {
        self.workspace.scene.apply_edits();
        if !self.workspace.scene.is_pending() {
            self.workspace.sync();
        }
        self.mark_changed();
    }

    /// Poses, rules or locks have changed.
    pub fn mark_moved(&mut self) {
        (self.epoch, self.synced.1) = (self.epoch + 1, true);
        (self.is_dirty, self.has_news) = (true, true);
    }

    /// Ends any drag and finishes the check, so that what is saved or exported is whole.
    pub fn settle(&mut self) {
        self.cancel_drag();
        self.workspace.settle();
        self.list.is_stale = true;
    }

    /// Runs the schedule for this frame, and brings everything that follows from it up to date.
    pub fn update(&mut self, settings: &Settings, is_shown: bool) {
        self.units = settings.units;
        self.run_schedule();
        let scene = &self.workspace.scene;
        let revision = scene.clashes().revision();
        // Verdicts reach the list at once. Sizes reach it when they are all in.
        if self.drag.is_none()
            && !scene.is_pending()
            && self.synced.0 != revision
            && (self.synced.1 || scene.clashes().unmeasured() == 0)
        {
            self.workspace.sync();
            (self.synced, self.list.is_stale) = ((revision, false), true);
        }
        self.list.refresh(&self.workspace);
        self.advise(settings, is_shown);
    }

    /// Applies what has been asked for, and checks as much as one frame has time for.
    pub fn run_schedule(&mut self) {
        let (pair, scene) = (self.pair(), &mut self.workspace.scene);

        scene.update(if self.drag.is_some() { DRAG_BUDGET } else { FRAME_BUDGET });
        if let Some([a, b]) = pair {
            scene.measure_now(crate::model::pair(a, b));
        }
        self.method_costs[scene.method() as usize].get_or_insert((scene.stats().broad, scene.stats().box_tests));
    }

    /// Where everything stands now.
    pub fn layout(&mut self) -> Arc<Layout> {
        self.workspace.scene.apply_edits();
        self.derived.layout.get(self.epoch, || self.workspace.layout())
    }

    /// The clash in view, or else the two selected elements.
    pub fn pair(&self) -> Option<[ElementId; 2]> {
        let of_clash = self.chosen.first().and_then(|&index| self.workspace.ledger.records[index].both());
        self.selection[..]
            .try_into()
            .ok()
            .or(of_clash)
            .filter(|both: &[ElementId; 2]| both.iter().all(|&id| !self.workspace.scene.edit(id).removed))
    }

    pub fn explanation(&mut self) -> Option<Arc<Explanation>> {
        let (pair, layout) = (self.pair()?, self.layout());
        Some(self.derived.explanation.get((pair, self.epoch), || {
            layout.checker.explain(&layout.building, pair, pair.map(|id| layout.solid(id)))
        }))
    }

    pub fn describe(&self, limit: Limit) -> String {
        let remedy = if limit.cause == Cause::Equipment { "; Take equipment (Q) lets it follow" } else { "" };
        limit.describe(&self.name(limit.element)) + remedy
    }

    pub fn name(&self, id: ElementId) -> String {
        super::widgets::short_name(self.workspace.scene.building().label(id))
    }
}
