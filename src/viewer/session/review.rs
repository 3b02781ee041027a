//! Stepping through clashes, and deciding about them.

use super::Session;
use crate::geometry::Vec3;
use crate::model::pair;
use crate::resolve::fix_all::movable;
use crate::review::viewpoint::{Framing, Viewpoint};
use crate::review::{Record, Status};
use crate::viewer::camera::spread;
use crate::viewer::settings::Settings;
use crate::words::counted;

impl Session {
    /// Brings records into view: the first is framed from a side where it can be seen.
    pub fn show_clashes(&mut self, records: Vec<usize>, settings: &Settings) {
        let Some(record) = records.first().map(|&index| self.workspace.ledger.records[index].clone()) else { return };
        if let Some([a, b]) = record.both() {
            self.workspace.scene.measure_now(pair(a, b));
        }
        let (framing, layout) = (Framing::of(&self.workspace.scene, &record), self.layout());
        let present = record.elements.into_iter().flatten().filter(|&id| !layout.edit(id).removed);
        let mover = record.both().and_then(|[a, b]| movable(&layout, [a, b]).first().copied());
        self.selection = present.clone().filter(|&id| mover.is_none_or(|mover| mover == id)).take(1).collect();
        if present.clone().any(|id| self.hidden.contains(&id)) {
            self.set_visible(present, true);
        }
        (self.camera.target, self.camera.distance) = (framing.target, framing.distance() * 1.25 / self.aspect.min(1.0));
        self.camera.look_along(framing.direction);
        (self.section, self.ghosts) = (settings.section_on_step.then(|| framing.section()), true);
        (self.chosen, self.shown_axis) = (records, None);
    }

    /// Shows a row of the list. Of a group, a clash that is still open is the one in view.
    pub fn show_row(&mut self, mut records: Vec<usize>, settings: &Settings) {
        records.sort_by_key(|&index| !self.workspace.ledger.records[index].status.is_open());
        self.show_clashes(records, settings);
    }

    /// Goes `by` rows on in the list: to a group if it is grouped, and otherwise to a clash.
    pub fn step(&mut self, by: isize, settings: &Settings) {
        if let Some(records) = self.list.step(self.chosen.first().copied(), by) {
            self.show_row(records, settings);
        }
    }

    /// The chosen records that a new status goes to. While any are open, the settled ones keep theirs.
    fn awaiting_status(&self) -> Vec<usize> {
        let is_open = |index: &usize| self.workspace.ledger.records[*index].status.is_open();
        let any_open = self.chosen.iter().any(is_open);
        self.chosen.iter().copied().filter(|index| is_open(index) || !any_open).collect()
    }

    pub fn has_status(&self, status: Status) -> bool {
        let records = &self.workspace.ledger.records;
        !self.chosen.is_empty() && self.awaiting_status().into_iter().all(|index| records[index].status == status)
    }

    /// Changes every chosen record, as one undo step.
    pub fn decide(&mut self, label: &str, change: impl Fn(&mut Record)) {
        self.decide_for(label, &self.chosen.clone(), change);
    }

    fn decide_for(&mut self, label: &str, chosen: &[usize], change: impl Fn(&mut Record)) {
        if self
            .workspace
            .review(label, chosen, |ledger| chosen.iter().for_each(|&index| change(&mut ledger.records[index])))
        {
            self.mark_decided();
        }
    }

    pub fn set_status(&mut self, status: Status) {
        let records = self.awaiting_status();
        let label = format!("Mark {} as {}", counted(records.len(), "clash"), status.name());
        self.decide_for(&label, &records, |record| record.set_status(status));
        let kept = self.chosen.len() - records.len();
        self.message = (kept > 0)
            .then(|| format!("Only the open clashes are now {}. The other {kept} keep their status.", status.name()));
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
