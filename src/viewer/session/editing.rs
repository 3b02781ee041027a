//! Edits that take effect at once, each as one undo step.

use super::Session;
use crate::formats::ifc::class_named;
use crate::geometry::{Obb, Quat, Solid, Vec3};
use crate::model::rules::Rules;
use crate::model::{Edit, ElementId};
use crate::resolve::{Plan, opened_joints};
use crate::viewer::settings::Settings;
use bevy_egui::egui::Key;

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
        let building = self.workspace.scene.building();
        self.message = Some(
            plan.limit.map(|limit| format!("The move is limited: {}.", limit.describe(building))).unwrap_or_default(),
        );
        self.apply(label, plan.edits);
    }

    pub fn move_selection(&mut self, by: Vec3) {
        let (layout, selection) = (self.layout(), &self.selection);
        let plan = match self.slides {
            true => {
                crate::resolve::slide::slide(&layout, selection, self.mode, [Vec3::ZERO, by], |normal| {
                    normal.project_onto(by)
                })
                .0
            }
            false => Plan::furthest(&layout, selection, by, self.mode),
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
        self.workspace.history.undo(&mut self.workspace.scene);
        self.after_history();
    }

    pub fn redo(&mut self) {
        self.workspace.history.redo(&mut self.workspace.scene);
        self.after_history();
    }

    fn after_history(&mut self) {
        self.selection.retain(|&id| !self.workspace.scene.edit(id).removed);
        self.mark_moved();
    }

    /// Resets the selection, and whatever else must go back for its joints to close.
    pub fn reset_selection(&mut self) {
        let layout = self.layout();
        let mut back: rustc_hash::FxHashSet<ElementId> = self.selection.iter().copied().collect();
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

    fn reset(&mut self, ids: rustc_hash::FxHashSet<ElementId>) {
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
        if self.is_selection_locked() {
            self.selection.iter().for_each(|id| _ = self.workspace.locks.elements.remove(id));
            self.message = self
                .is_selection_locked()
                .then(|| "Its whole file is locked. Unlock the file in the Model tab.".into());
        } else {
            self.workspace.locks.elements.extend(&self.selection);
        }
        self.mark_moved();
    }

    pub fn toggle_file_lock(&mut self, file: u32) {
        if !self.workspace.locks.files.remove(&file) {
            self.workspace.locks.files.insert(file);
        }
        self.mark_moved();
    }

    pub fn set_rules(&mut self, rules: Rules) {
        if rules != *self.workspace.scene.rules() {
            self.workspace.scene.set_rules(rules);
            self.mark_moved();
        }
    }

    pub fn selected_typed(&self) -> Vec<ElementId> {
        self.selection.iter().copied().filter(|&id| self.workspace.scene.building().file(id).is_typed()).collect()
    }

    pub fn add_box(&mut self) {
        let obb = Obb::new((self.camera.target * 10.0).round() / 10.0, Vec3::new(0.5, 0.3, 0.2), Quat::IDENTITY);
        // In a plan scene the new box is a rectangle like the others.
        let plan = self
            .workspace
            .scene
            .building()
            .elements
            .iter()
            .map(|element| &element.solid)
            .find(|solid| solid.shape.form == crate::geometry::Form::Plan);
        let flat = |like: &Solid| Obb {
            center: obb.center.with_z(like.obb.center.z),
            half: obb.half.with_z(like.obb.half.z),
            ..obb
        };
        let solid = plan.map_or_else(|| Solid::cuboid(obb), |like| Solid::of_box(flat(like), like.shape.form));
        self.add("Add a box", vec![("Box".into(), class_named("IfcBuildingElementProxy"), solid)]);
    }

    /// Each copy stands just above its original.
    pub fn copy_typed(&mut self) {
        let (scene, ids) = (&self.workspace.scene, self.selected_typed());
        let up = Vec3::Z * (self.bounds_of(ids.iter().copied()).size().z + 0.1);
        let copy = |id: ElementId| {
            (
                format!("{} copy", scene.building().label(id)),
                scene.building().class(id).clone(),
                scene.solid(id).moved(up),
            )
        };
        self.add("Copy", ids.into_iter().map(copy).collect());
    }

    fn add(&mut self, label: &str, elements: Vec<(String, crate::model::Class, Solid)>) {
        let added = self.workspace.add_typed(label, elements);
        self.select(&added, false);
        self.mark_moved();
    }

    pub fn delete_typed(&mut self) {
        if self.is_selection_locked() {
            return self.message = Some("The selection is locked.".into());
        }
        let edits: Vec<_> = self
            .selected_typed()
            .into_iter()
            .map(|id| (id, Edit { removed: true, ..self.workspace.scene.edit(id) }))
            .collect();
        self.apply("Delete", edits);
        self.after_history();
    }

    /// The one selected element, if it is a typed-in box that may be resized.
    pub fn resizable(&self) -> Option<ElementId> {
        let [id] = self.selected_typed()[..] else { return None };
        (self.selection.len() == 1
            && !self.is_selection_locked()
            && self.workspace.scene.solid(id).shape.form != crate::geometry::Form::Mesh)
            .then_some(id)
    }
}

/// The edit that makes a box `size` long on one of its axes. `side` is the face that moves: 1, −1, or 0 for both.
pub fn resized(layout: &crate::scene::Layout, id: ElementId, axis: usize, size: f64, side: f64) -> Edit {
    const THINNEST: f64 = 0.001;
    let (obb, edit) = (layout.solid(id).obb, layout.edit(id));
    let mut half = obb.half;
    half[axis] = size.max(THINNEST) / 2.0;
    let center = obb.center + obb.axis(axis) * side * (half[axis] - obb.half[axis]);
    Edit {
        half: Some(half),
        stretch: Vec3::ZERO,
        offset: center - layout.building.element(id).solid.obb.center,
        ..edit
    }
}
