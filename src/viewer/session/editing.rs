//! Edits that take effect at once, each as one undo step.

use super::Session;
use crate::geometry::Vec3;
use crate::model::rules::Rules;
use crate::model::{Edit, ElementId};
use crate::resolve::{Plan, opened_joints, slide};
use crate::scene::Locks;
use crate::viewer::settings::Settings;
use bevy_egui::egui::Key;
use rustc_hash::FxHashSet;

/// The nudge when snapping is off.
const NUDGE: f64 = 0.01;

impl Session {
    pub fn apply(&mut self, label: &str, edits: impl IntoIterator<Item = (ElementId, Edit)>) {
        if self.workspace.apply(label, edits) {
            self.mark_moved();
        }
    }

    /// Applies a plan, and says what limited it.
    pub fn carry_out(&mut self, label: &str, plan: Plan) {
        let outcome = match plan.edits.is_empty() {
            true => "Nothing moved".into(),
            false => format!("The move stopped short, at {}", self.units.show_move(plan.by)),
        };
        self.message = plan.limit.map(|limit| format!("{outcome}: {}.", self.describe(limit)));
        self.apply(label, plan.edits);
    }

    pub fn move_selection(&mut self, by: Vec3) {
        let (layout, selection) = (self.layout(), &self.selection);
        let plan = match self.slides {
            true => slide::slide(&layout, selection, self.mode(), [Vec3::ZERO, by], |normal| normal.project_onto(by)).0,
            false => Plan::furthest(&layout, selection, by, self.mode()),
        };
        self.carry_out("Move", plan);
    }

    /// The arrow keys move along whichever level axis is nearest to their direction on the screen.
    pub fn nudge(&mut self, key: Key, tenfold: bool, settings: &Settings) {
        let axes = self.handle_axes();
        let nearest = |way: Vec3| {
            axes.iter().flat_map(|&axis| [axis, -axis]).max_by(|a, b| a.dot(way).total_cmp(&b.dot(way))).unwrap_or(way)
        };
        let (right, away) = (nearest(self.camera.right()), nearest(Vec3::Z.cross(self.camera.right())));
        let way = match key {
            Key::ArrowRight => right,
            Key::ArrowLeft => -right,
            Key::ArrowUp => away,
            Key::ArrowDown => -away,
            Key::PageUp => Vec3::Z,
            Key::PageDown => Vec3::NEG_Z,
            _ => return,
        };
        if !self.selection.is_empty() {
            self.move_selection(
                way * if settings.snap > 0.0 { settings.snap } else { NUDGE } * if tenfold { 10.0 } else { 1.0 },
            );
        }
    }

    pub fn handle_axes(&self) -> [Vec3; 3] {
        let own = self
            .selection
            .first()
            .filter(|_| self.own_axes || self.tool == super::Tool::Resize)
            .map(|&id| self.workspace.scene.obb(id));
        own.map_or(Vec3::AXES, |obb| [0, 1, 2].map(|axis| obb.axis(axis)))
    }

    pub fn undo(&mut self) {
        self.message = self.workspace.history.next_undo().map(|label| format!("Undone: {label}"));
        self.workspace.undo();
        self.after_history();
    }

    pub fn redo(&mut self) {
        self.message = self.workspace.history.next_redo().map(|label| format!("Redone: {label}"));
        self.workspace.redo();
        self.after_history();
    }

    fn after_history(&mut self) {
        self.drop_removed();
        self.mark_moved();
        self.mark_decided();
    }

    /// Resets the selection, and whatever else must go back for its joints to close.
    pub fn reset_selection(&mut self) {
        let layout = self.layout();
        let mut back: FxHashSet<ElementId> = self.selection.iter().copied().collect();
        loop {
            let edit = |id: ElementId| if back.contains(&id) { Edit::NONE } else { layout.edit(id) };
            let torn = opened_joints(&layout.building, back.iter().copied(), edit)
                .into_iter()
                .flat_map(|(joint, _)| joint.elements);
            let more: Vec<ElementId> = torn
                .chain(back.iter().flat_map(|&id| layout.building.joints.riders(id).iter().copied()))
                .filter(|id| !back.contains(id))
                .collect();
            if more.is_empty() {
                break;
            }
            back.extend(more);
        }
        self.reset(back);
    }

    pub fn reset_all(&mut self) {
        self.reset(self.workspace.scene.edits().iter().filter(|(_, edit)| !edit.removed).map(|(&id, _)| id).collect());
    }

    fn reset(&mut self, ids: FxHashSet<ElementId>) {
        let layout = self.layout();
        match ids.iter().find(|&&id| layout.is_locked(id) && layout.edit(id) != Edit::NONE) {
            Some(&locked) => self.message = Some(format!("{} is locked.", self.name(locked))),
            None => self.apply("Reset", ids.into_iter().map(|id| (id, Edit::NONE))),
        }
    }

    pub fn is_selection_locked(&self) -> bool {
        self.selection.iter().any(|&id| self.workspace.locks.holds(self.workspace.scene.building(), id))
    }

    pub fn toggle_lock(&mut self) {
        let (mut locks, was_locked) = (self.workspace.locks.clone(), self.is_selection_locked());
        for &id in &self.selection {
            if was_locked {
                locks.elements.remove(&id)
            } else {
                locks.elements.insert(id)
            };
        }
        self.set_locks(if was_locked { "Unlock" } else { "Lock" }, locks);
        if was_locked && self.is_selection_locked() {
            self.message = Some("Its whole file is locked. Unlock the file in the Model tab.".into());
        }
    }

    pub fn toggle_file_lock(&mut self, file: u32) {
        let mut locks = self.workspace.locks.clone();
        let is_locking = !locks.files.remove(&file) && locks.files.insert(file);
        self.set_locks(if is_locking { "Lock a file" } else { "Unlock a file" }, locks);
    }

    fn set_locks(&mut self, label: &str, locks: Locks) {
        if self.workspace.change_locks(label, locks) {
            self.mark_moved();
        }
    }

    pub fn set_rules(&mut self, label: &str, rules: Rules, is_typing: bool) {
        if self.workspace.change_rules(label, rules, is_typing) {
            self.mark_moved();
        }
    }
}
