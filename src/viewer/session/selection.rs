//! Selecting, hiding and framing.

use super::Session;
use crate::geometry::{Aabb, Vec3};
use crate::model::ElementId;
use crate::review::viewpoint::Framing;
use crate::viewer::camera::Lens;
use bevy_egui::egui::Pos2;
use rustc_hash::FxHashSet;

impl Session {
    /// Selects `ids`. With `add`, they join the selection, or leave it if they are all in it.
    pub fn select(&mut self, ids: &[ElementId], add: bool) {
        let (old, new): (FxHashSet<_>, FxHashSet<_>) =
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

    /// Takes deleted elements out of the selection.
    pub(super) fn drop_removed(&mut self) {
        self.selection.retain(|&id| !self.workspace.scene.edit(id).removed);
    }

    pub fn select_run(&mut self) {
        let building = self.workspace.scene.building();
        let runs: FxHashSet<ElementId> = self.selection.iter().map(|&id| building.joints.run(id)).collect();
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
        // A clash in view stays there, to be seen without what was hidden.
        self.selection.clear();
        self.ghosts &= !self.chosen.is_empty();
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

    pub(super) fn visible_bounds(&self) -> Aabb {
        self.bounds_of(self.workspace.scene.building().ids().filter(|&id| self.is_visible(id)))
    }

    pub fn frame_selection(&mut self) {
        let bounds = self.bounds_of(self.selection.iter().copied());
        self.camera.frame(&bounds.grown(0.2 + bounds.size().length() * 0.1), self.aspect);
        self.uncover_selection();
    }

    /// Ghosts the rest if something stands between the camera and the selection.
    pub(super) fn uncover_selection(&mut self) {
        let (bounds, eye, layout) = (self.bounds_of(self.selection.iter().copied()), self.camera.eye(), self.layout());
        let way = (bounds.center() - eye).normalize_or_zero();
        if let Some([arrival, _]) = bounds.clip_line(eye, way).filter(|_| !bounds.is_empty() && self.section.is_none())
        {
            let is_cover = |id: ElementId| self.is_visible(id) && !self.selection.contains(&id);
            self.ghosts |= layout.cast(eye, way, [0.0, arrival.max(0.0)], is_cover).is_some();
        }
    }

    pub fn frame_all(&mut self) {
        // A clash is often seen from below, and a whole building is no use from there.
        self.camera.pitch = self.camera.pitch.abs();
        self.camera.frame(&self.section.unwrap_or_else(|| self.visible_bounds()), self.aspect);
    }

    /// Puts a section box round the clash in view, or the selection, or else through the top of the
    /// building; or takes it off.
    pub fn toggle_section(&mut self) {
        if self.section.take().is_some() {
            return;
        }
        let around = match self.chosen.first() {
            Some(&index) => Framing::of(&self.workspace.scene, &self.workspace.ledger.records[index]).section(),
            None if self.selection.is_empty() => {
                let all = self.visible_bounds();
                Aabb { max: all.max.with_z(all.min.z + all.size().z * 0.6), ..all }.grown(0.05)
            }
            None => {
                // The lid lies just above the selection, or the slab overhead would hide it.
                let own = self.bounds_of(self.selection.iter().copied());
                Aabb { max: own.grown(1.0).max.with_z(own.max.z + 0.05), ..own.grown(1.0) }
            }
        };
        self.section = Some(around).filter(|bounds| !bounds.is_empty());
        self.ghosts &= !self.chosen.is_empty();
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
}
