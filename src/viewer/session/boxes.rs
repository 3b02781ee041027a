//! Adding, copying, resizing and deleting typed-in elements.

use super::Session;
use crate::formats::ifc::class_named;
use crate::geometry::{Form, Obb, Quat, Solid, Vec3};
use crate::model::{Class, Edit, ElementId};
use crate::scene::Layout;

impl Session {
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
            .find(|solid| solid.shape.form == Form::Plan);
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

    fn add(&mut self, label: &str, elements: Vec<(String, Class, Solid)>) {
        let added = self.workspace.add_typed(label, elements);
        self.select(&added, false);
        self.mark_moved();
        self.uncover_selection();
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
        self.drop_removed();
    }

    /// The one selected element, if it is a typed-in box that may be resized.
    pub fn resizable(&self) -> Option<ElementId> {
        let [id] = self.selected_typed()[..] else { return None };
        (self.selection.len() == 1
            && !self.is_selection_locked()
            && self.workspace.scene.solid(id).shape.form != Form::Mesh)
            .then_some(id)
    }
}

/// The edit that makes a box `size` long on one of its axes. `side` is the face that moves: 1, −1, or 0 for both.
pub fn resized(layout: &Layout, id: ElementId, axis: usize, size: f64, side: f64) -> Edit {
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
