//! Selecting, hiding and framing.

use super::Session;
use crate::geometry::{Aabb, Vec3};
use crate::model::ElementId;
use crate::review::Status;
use crate::review::viewpoint::{Framing, Viewpoint};
use crate::viewer::camera::{Lens, spread};
use crate::viewer::settings::Settings;
use bevy_egui::egui::Pos2;

impl Session {
    /// Selects `ids`. With `add`, they join the selection, or leave it if they are all in it.
    pub fn select(&mut self, ids: &[ElementId], add: bool) {
        let (old, new): (rustc_hash::FxHashSet<_>, rustc_hash::FxHashSet<_>) =
            (self.selection.iter().copied().collect(), ids.iter().copied().collect());
        match add {
            false => self.selection = ids.to_vec(),
            true if new.is_subset(&old) => self.selection.retain(|id| !new.contains(id)),
            true => self.selection.extend(ids.iter().filter(|id| !old.contains(id))),
        }
        // The clash stays in view while one of its own elements is selected.
        let record = self.chosen.first().map(|&index| &self.workspace.ledger.records[index]);
        if !record.is_some_and(|record| self.selection.iter().any(|&id| record.elements.contains(&Some(id)))) {
            (self.shown_axis, self.ghosts) =
                (None, self.ghosts && self.chosen.is_empty() && !self.selection.is_empty());
            self.chosen.clear();
        }
    }

    pub fn select_run(&mut self) {
        let building = self.workspace.scene.building();
        let runs: rustc_hash::FxHashSet<ElementId> = self.selection.iter().map(|&id| building.joints.run(id)).collect();
        let rest: Vec<ElementId> = building
            .ids()
            .filter(|&id| runs.contains(&building.joints.run(id)) && !self.selection.contains(&id))
            .collect();
        self.selection.extend(rest);
    }

    pub fn escape(&mut self) {
        if self.ghosts || !self.chosen.is_empty() {
            (self.ghosts, self.shown_axis, self.section) = (false, None, None);
            self.chosen.clear();
        } else {
            self.selection.clear();
        }
    }

    pub fn is_visible(&self, id: ElementId) -> bool {
        !self.hidden.contains(&id) && !self.workspace.scene.edit(id).removed
    }

    pub fn set_visible(&mut self, ids: impl IntoIterator<Item = ElementId>, visible: bool) {
        for id in ids {
            if visible {
                self.hidden.remove(&id)
            } else {
                self.hidden.insert(id)
            };
        }
        self.visibility += 1;
    }

    pub fn hide_selection(&mut self) {
        self.set_visible(self.selection.clone(), false);
        self.select(&[], false);
    }

    pub fn isolate_selection(&mut self) {
        self.set_visible(self.workspace.scene.building().ids(), false);
        self.set_visible(
            self.selection.iter().copied().chain(self.pair().into_iter().flatten()).collect::<Vec<_>>(),
            true,
        );
    }

    pub fn show_all(&mut self) {
        self.set_visible(self.hidden.clone(), true);
        self.ghosts = false;
    }

    pub fn bounds_of(&self, ids: impl IntoIterator<Item = ElementId>) -> Aabb {
        Aabb::of_boxes(ids.into_iter().map(|id| self.workspace.scene.obb(id).aabb()))
    }

    fn visible_bounds(&self) -> Aabb {
        self.bounds_of(self.workspace.scene.building().ids().filter(|&id| self.is_visible(id)))
    }

    pub fn frame_selection(&mut self) {
        let bounds = self.bounds_of(self.selection.iter().copied());
        self.camera.frame(&bounds.grown(0.2 + bounds.size().length() * 0.1), self.aspect);
    }

    pub fn frame_all(&mut self) {
        self.camera.frame(&self.section.unwrap_or_else(|| self.visible_bounds()), self.aspect);
    }

    /// Puts a section box round the selection, or else through the top of the building; or takes it off.
    pub fn toggle_section(&mut self) {
        let around = || match self.selection.is_empty() {
            true => Some(self.visible_bounds())
                .map(|all| Aabb { max: all.max.with_z(all.min.z + all.size().z * 0.6), ..all }.grown(0.05)),
            false => Some(self.bounds_of(self.selection.iter().copied()).grown(1.0)),
        };
        self.section = if self.section.is_some() { None } else { around().filter(|bounds| !bounds.is_empty()) };
        self.ghosts &= self.section.is_none();
    }

    /// The element under the pointer and the point on it. What is hidden, ghosted or cut away is passed over.
    pub fn pick(&mut self, lens: &Lens, position: Pos2) -> Option<(ElementId, Vec3)> {
        let (layout, (origin, direction)) = (self.layout(), lens.ray(position));
        let near = if lens.camera.orthographic { -1e7 } else { lens.near() };
        let [from, to] = self.section.map_or(Some([near, 1e7]), |section| section.clip_line(origin, direction))?;
        let admit = |id: ElementId| {
            self.is_visible(id) && (!self.ghosts || self.paint.foreground.iter().any(|(shown, _)| *shown == id))
        };
        // A cap belongs to the element that the ray is inside as it enters the box.
        let entry = origin + direction * (from + 1e-3);
        let capped = layout
            .near(&Aabb::around(entry, Vec3::splat(1e-4)))
            .into_iter()
            .filter(|_| from > near)
            .find(|&id| admit(id) && layout.solid(id).contains(entry));
        let surface = || {
            layout
                .cast(origin, direction, [from.max(near), to], admit)
                .map(|(id, distance)| (id, origin + direction * distance))
        };
        capped.map(|id| (id, entry)).or_else(surface)
    }

    /// Brings records into view: the first is framed from a side where it can be seen.
    pub fn show_clashes(&mut self, records: Vec<usize>, settings: &Settings) {
        let Some(record) = records.first().map(|&index| self.workspace.ledger.records[index].clone()) else { return };
        record.both().into_iter().for_each(|[a, b]| self.workspace.scene.measure_now(crate::model::pair(a, b)));
        let (framing, layout) = (Framing::of(&self.workspace.scene, &record), self.layout());
        let present = record.elements.into_iter().flatten().filter(|&id| !layout.edit(id).removed);
        let mover = record.both().and_then(|[a, b]| crate::resolve::fix_all::movable(&layout, [a, b]).first().copied());
        self.selection = present.clone().filter(|&id| mover.is_none_or(|mover| mover == id)).take(1).collect();
        if present.clone().any(|id| self.hidden.contains(&id)) {
            self.set_visible(present, true);
        }
        (self.camera.target, self.camera.distance) = (framing.target, framing.distance() * 1.25 / self.aspect.min(1.0));
        self.camera.look_along(framing.direction);
        (self.section, self.ghosts) = (settings.section_on_step.then(|| framing.section()), true);
        (self.chosen, self.shown_axis) = (records, None);
    }

    /// Goes `by` rows on in the list: to a group if it is grouped, and otherwise to a clash.
    pub fn step(&mut self, by: isize, settings: &Settings) {
        if let Some(records) = self.list.step(self.chosen.first().copied(), by) {
            self.show_clashes(records, settings);
        }
    }

    pub fn has_status(&self, status: Status) -> bool {
        !self.chosen.is_empty()
            && self.chosen.iter().all(|&index| self.workspace.ledger.records[index].status == status)
    }

    /// Changes every chosen record.
    pub fn decide(&mut self, change: impl Fn(&mut crate::review::Record)) {
        self.chosen.iter().for_each(|&index| change(&mut self.workspace.ledger.records[index]));
        self.workspace.sync();
        self.mark_changed();
    }

    pub fn set_status(&mut self, status: Status) {
        self.decide(|record| record.set_status(status));
    }

    /// Takes up another tool's viewpoint: its camera, selection and clipping planes.
    pub fn show_viewpoint(&mut self, view: &Viewpoint) {
        let building = self.workspace.scene.building().clone();
        self.selection = building.ids().filter(|&id| view.selected.contains(&building.facts(id).id)).collect();
        let (all, eye) = (self.visible_bounds(), Vec3::from_array(view.eye));
        let mut section = all.grown(1.0);
        // A section box is square to the world, so a slanted plane cuts along its nearest axis.
        for [point, away] in view.planes.iter().map(|plane| plane.map(Vec3::from_array)) {
            let axis = away.abs().max_position();
            if away[axis] > 0.0 { section.max[axis] = point[axis] } else { section.min[axis] = point[axis] }
        }
        (self.section, self.ghosts) =
            ((!view.planes.is_empty() && section.size().min_element() > 0.0).then_some(section), false);
        self.chosen.clear();
        let Some(direction) = Vec3::from_array(view.direction).try_normalize() else { return self.frame_selection() };
        let focus = if self.selection.is_empty() { all } else { self.bounds_of(self.selection.iter().copied()) };
        let reach = if focus.is_empty() { 10.0 } else { (focus.center() - eye).dot(direction).max(1.0) };
        self.camera.look_along(direction);
        (self.camera.target, self.camera.orthographic) = (eye + direction * reach, view.height.is_some());
        self.camera.distance = view.height.map_or(reach, |height| (height / (2.0 * spread())).max(0.1));
    }
}
