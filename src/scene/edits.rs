//! The edit stage: the one place where poses change.

use super::{Body, Site};
use crate::geometry::Obb;
use crate::model::{Edit, ElementId};
use bevy_ecs::prelude::*;
use rustc_hash::FxHashMap;

/// Sent for each element that changed place or shape. The broad phase reads these, where a
/// `Changed<Obb>` filter would visit every entity.
#[derive(Message)]
pub(super) struct Moved(pub ElementId);

#[derive(Resource, Default)]
pub(super) struct Edits {
    pub applied: FxHashMap<ElementId, Edit>,
    requested: FxHashMap<ElementId, Edit>,
}

impl Edits {
    pub fn request(&mut self, edits: impl IntoIterator<Item = (ElementId, Edit)>) {
        self.requested.extend(edits);
    }

    pub fn has_requests(&self) -> bool {
        !self.requested.is_empty()
    }

    pub fn latest(&self, id: ElementId) -> Edit {
        self.requested.get(&id).or_else(|| self.applied.get(&id)).copied().unwrap_or_default()
    }

    pub fn is_removed(&self, id: ElementId) -> bool {
        self.applied.get(&id).is_some_and(|edit| edit.removed)
    }
}

pub(super) fn apply_edits(
    site: Res<Site>,
    mut edits: ResMut<Edits>,
    mut bodies: Query<(&mut Obb, &mut Body)>,
    mut moved: MessageWriter<Moved>,
) {
    for (id, edit) in std::mem::take(&mut edits.requested) {
        let before = if edit == Edit::NONE { edits.applied.remove(&id) } else { edits.applied.insert(id, edit) };
        let before = before.unwrap_or_default();
        if before == edit {
            continue;
        }
        let (mut obb, mut body) = bodies.get_mut(site.entities[id as usize]).expect("every element has an entity");
        let solid = edit.solid(site.building.element(id));
        *obb = solid.obb;
        // Keeping an unchanged shape keeps its hierarchy.
        if !edit.same_shape(&before) {
            body.0 = solid.shape;
        }
        moved.write(Moved(id));
    }
}
