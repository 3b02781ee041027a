//! The ways in which the selection and what is shown can change.

use super::cutaway::{Cutaway, StoreyPlan, heading_of, plan_slice};
use super::state::{Hidden, Interrupted, Selection, SetAside};
use crate::geometry::{Aabb, Obb, Quat, Vec3};
use crate::model::ElementId;
use crate::model::network::Run;
use crate::resolve::movable;
use crate::review::framing::Framing;
use crate::review::{Ledger, Record};
use crate::scene::{Clashes, Layout};
use crate::viewer::camera::Camera;
use bevy::ecs::prelude::*;
use bevy::ecs::system::SystemParam;
use rustc_hash::FxHashSet;

/// A section box stands this far from what it is put round.
pub(super) const SECTION_MARGIN: f64 = 1.0;
/// Its lid lies just above the selection, or the slab overhead would hide that.
const LID_MARGIN: f64 = 0.05;
/// With nothing selected, it keeps this share of the building's height.
const SECTION_SHARE: f64 = 0.6;
/// A framed selection has this much room round it, and this share of its size as well.
const FRAME_MARGIN: f64 = 0.2;
const FRAME_SHARE: f64 = 0.1;

#[derive(SystemParam)]
pub(super) struct Focus<'w> {
    pub layout: Res<'w, Layout>,
    pub ledger: Res<'w, Ledger>,
    clashes: Res<'w, Clashes>,
    pub selection: ResMut<'w, Selection>,
    pub hidden: ResMut<'w, Hidden>,
    pub cutaway: ResMut<'w, Cutaway>,
    pub set_aside: ResMut<'w, SetAside>,
}

/// A clash's or an issue's section box, in a frame that is turned about Z. It is a cube with a row of clashes through it.
pub(super) fn turned_section(bounds: &Aabb, turn: Quat) -> Aabb {
    let margin = bounds.size().min_element() / 2.0;
    let core = Obb::aligned(bounds.grown(-margin));
    Aabb::of(core.corners().map(|corner| turn.inverse() * corner)).grown(margin)
}

impl Focus<'_> {
    pub fn select(&mut self, mut ids: Vec<ElementId>) {
        ids.retain(|&id| self.layout.is_present(id));
        // The clash stays in view while one of its own elements is selected.
        let record = self.selection.clash_in_view(&self.ledger);
        let origin = |id: &ElementId| self.layout.building.origin(*id);
        let is_chosen = |own: &ElementId| ids.iter().any(|id| origin(id) == origin(own));
        if !record.is_some_and(|record| record.live.elements.iter().flatten().any(is_chosen)) {
            self.selection.interrupted = record.map(|_| Interrupted {
                clashes: self.selection.clashes.clone(),
                elements: self.selection.elements.clone(),
                ghosts: self.cutaway.ghosts,
            });
            self.cutaway.ghosts &= self.selection.clashes.is_empty() && !ids.is_empty();
            self.selection.clashes.clear();
            self.selection.axis = None;
        }
        self.selection.elements = ids;
    }

    pub fn replace_absent(&mut self, point: Vec3) {
        let mut seen = FxHashSet::default();
        let present = self.selection.elements.iter().filter_map(|&id| self.layout.stand_in(id, point));
        self.selection.elements = present.filter(|&id| seen.insert(id)).collect();
    }

    /// The elements join the selection, or leave it if they are all in it.
    pub fn toggle(&mut self, ids: &[ElementId]) {
        let mut elements = self.selection.elements.clone();
        let old: FxHashSet<ElementId> = elements.iter().copied().collect();
        let new: FxHashSet<ElementId> = ids.iter().copied().collect();
        if new.is_subset(&old) {
            elements.retain(|id| !new.contains(id));
        } else {
            elements.extend(ids.iter().filter(|id| !old.contains(id)));
        }
        let interrupted = self.selection.interrupted.take();
        self.select(elements);
        self.selection.interrupted = self.selection.interrupted.take().or(interrupted);
    }

    /// Adds the runs of the selection, or if it has those, their whole systems.
    pub fn select_run(&mut self) {
        let layout = &*self.layout;
        let building = &layout.building;
        let selected: FxHashSet<ElementId> = self.selection.elements.iter().copied().collect();
        let runs = Run::all_through(layout, self.selection.elements.iter().copied());
        let covered = runs.iter().flat_map(Run::members).flat_map(|id| layout.insulation_on(id).chain([id]));
        let mut rest: Vec<ElementId> = covered.filter(|id| !selected.contains(id)).collect();
        if rest.is_empty() {
            let systems: FxHashSet<ElementId> = selected.iter().map(|&id| building.system(id)).collect();
            rest.extend(
                layout.present().filter(|id| systems.contains(&building.system(*id)) && !selected.contains(id)),
            );
        }
        self.selection.elements.extend(rest);
    }

    pub fn escape(&mut self) {
        self.selection.interrupted = None;
        self.leave_view();
        if self.cutaway.ghosts || self.selection.has_issues() {
            if self.cutaway.plan.is_none() {
                self.cutaway.reset(false, None);
            }
            self.selection.clashes.clear();
            self.selection.topics.clear();
            self.selection.axis = None;
        } else {
            self.selection.elements.clear();
        }
    }

    pub fn hide_selection(&mut self) {
        self.keep_to_issue();
        self.hidden.0.extend(self.selection.elements.drain(..));
        if let Some(interrupted) = self.selection.interrupted.take() {
            self.selection.clashes = interrupted.clashes;
            self.selection.elements = interrupted.elements;
            self.selection.elements.retain(|&id| self.layout.is_present(id));
            self.cutaway.ghosts = interrupted.ghosts;
        }
        // A clash in view stays there, to be seen without what was hidden.
        self.cutaway.ghosts &= !self.selection.clashes.is_empty();
    }

    pub fn isolate_selection(&mut self) {
        self.keep_to_issue();
        self.hidden.0 = self.layout.present().collect();
        let pair = self.selection.pair(&self.ledger, &self.layout);
        let runs = Run::all_through(&*self.layout, self.selection.elements.iter().copied());
        let plant: Vec<ElementId> = runs.iter().flat_map(Run::plant).collect();
        for id in self.selection.elements.iter().chain(pair.iter().flatten()).chain(&plant) {
            self.hidden.0.remove(id);
        }
    }

    fn is_hidden(&self, id: ElementId) -> bool {
        self.hidden.0.contains(&id)
    }

    pub fn visible_bounds(&self) -> Aabb {
        self.layout.bounds_of(self.layout.present().filter(|&id| !self.is_hidden(id)))
    }

    /// The box to frame for these elements, with some room round them.
    pub fn frame_for(&self, ids: &[ElementId]) -> Aabb {
        let bounds = self.layout.bounds_of(ids.iter().copied());
        bounds.grown(FRAME_MARGIN + bounds.size().length() * FRAME_SHARE)
    }

    /// Ghosts the rest if something stands between the eye and the selection.
    pub fn uncover(&mut self, eye: Vec3) {
        let bounds = self.selection.bounds(&self.layout);
        if bounds.is_empty() || self.cutaway.section.is_some() {
            return;
        }
        let way = (bounds.center() - eye).normalize_or_zero();
        let Some([arrival, _]) = bounds.clip_line(eye, way) else { return };
        let is_faint =
            |id: ElementId| self.cutaway.is_see_through() && self.layout.building.element(id).trade.is_fabric();
        let is_cover = |id: ElementId| !is_faint(id) && !self.is_hidden(id) && !self.selection.elements.contains(&id);
        self.cutaway.ghosts |= self.layout.cast(eye, way, [0.0, arrival.max(0.0)], is_cover).is_some();
    }

    /// Puts a section box round the clash in view, or the selection, or else through the top of the
    /// building; or takes it off.
    pub fn toggle_section(&mut self) {
        if self.cutaway.section.take().is_some() {
            return;
        }
        let heading = self.heading().unwrap_or_default();
        let turn = Quat::from_rotation_z(heading);
        let turned = |id: &ElementId| self.layout.solid(*id).obb.corners().map(|corner| turn.inverse() * corner);
        let around = match self.selection.clash_in_view(&self.ledger) {
            Some(record) => {
                let bounds = self.framing(record).section;
                turned_section(&bounds, turn)
            }
            None if self.selection.elements.is_empty() => {
                let all = self.visible_bounds();
                Aabb { max: all.max.with_z(all.min.z + all.size().z * SECTION_SHARE), ..all }.grown(LID_MARGIN)
            }
            None => {
                let own = Aabb::of(self.selection.elements.iter().flat_map(turned));
                let around = own.grown(SECTION_MARGIN);
                Aabb { max: around.max.with_z(own.max.z + LID_MARGIN), ..around }
            }
        };
        self.cutaway.section =
            (!around.is_empty()).then(|| Obb::new(turn * around.center(), around.size() / 2.0, turn));
        self.cutaway.ghosts &= !self.selection.clashes.is_empty();
    }

    /// That of the first selected element, for a section box to follow.
    pub fn heading(&self) -> Option<f64> {
        self.selection.elements.first().map(|&id| heading_of(&self.layout.solid(id).obb))
    }

    /// Returns the bounds of what the plan shows; `None` if there is no such storey.
    pub fn show_plan(&mut self, storey: usize, camera: Camera) -> Option<Aabb> {
        let slice = plan_slice(&self.layout.building, storey)?;
        let before = self.cutaway.plan.map_or(camera, |plan| plan.before);
        self.cutaway.reset(false, Some(Obb::aligned(slice)));
        self.cutaway.plan = Some(StoreyPlan { storey, before, is_passing: false });
        let shown = self.layout.bounds_of(self.layout.near(&slice));
        Some(shown.intersection(&slice))
    }

    /// Chooses records, and selects the element of the first that is to be moved. Returns how to see it.
    pub fn choose(&mut self, records: Vec<usize>) -> Option<Framing> {
        let first = *records.first()?;
        self.leave_view();
        let record = &self.ledger.records[first];
        let present: Vec<ElementId> = record
            .live
            .elements
            .into_iter()
            .flatten()
            .filter_map(|id| self.layout.stand_in(id, record.seen.point.into()))
            .collect();
        let mover = match present[..] {
            [a, b] => movable(&self.layout, [a, b]).first().copied().or(Some(a)),
            // What is left of a pair is not selected, or a second Delete would take that too.
            _ if record.both().is_some() => None,
            _ => present.first().copied(),
        };
        if present.iter().any(|&id| self.is_hidden(id)) {
            self.hidden.0.retain(|id| !present.contains(id));
        }
        *self.selection = Selection { elements: mover.into_iter().collect(), clashes: records, ..Selection::default() };
        self.cutaway.ghosts = self.cutaway.plan.is_none();
        Some(self.framing(record))
    }

    /// That of a clash, with the rest of its issue as far as that is chosen.
    fn framing(&self, record: &Record) -> Framing {
        let chosen = self.selection.clashes.iter().map(|&index| &self.ledger.records[index]);
        Framing::of_issue(&self.layout, &self.clashes, record, chosen)
    }
}
