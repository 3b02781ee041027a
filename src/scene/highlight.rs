//! The highlight stage: marks the elements whose clashes changed.

use super::clashes::{Clash, Clashes};
use super::entities::Elements;
use super::layout::Layout;
use super::sat::Queue;
use crate::geometry::Obb;
use crate::model::{ElementId, Nature};
use crate::narrow_phase::Kind;
use bevy_ecs::prelude::*;
use bevy_ecs::system::SystemParam;

/// The most pressing thing to say about an element; later variants outrank earlier ones.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Highlight {
    #[default]
    None,
    /// It has moved and some of its tests are still to come.
    Pending,
    Duplicate,
    /// These two are conflicts. Clashes of the other natures need nothing moved, and mark nothing.
    Clearance,
    Hard,
}

impl From<&Clash> for Highlight {
    fn from(clash: &Clash) -> Self {
        match (clash.nature(), clash.kind()) {
            (Nature::Conflict, Kind::Clearance) => Self::Clearance,
            (Nature::Conflict, _) => Self::Hard,
            (Nature::Duplicate, _) => Self::Duplicate,
            _ => Self::None,
        }
    }
}

/// The clashes of these elements, or their sizes, changed in this frame.
#[derive(Message)]
pub struct ClashesChanged(pub Vec<ElementId>);

/// Reads highlights by element.
#[derive(SystemParam)]
pub struct Highlights<'w, 's> {
    elements: Res<'w, Elements>,
    highlights: Query<'w, 's, &'static Highlight, With<Obb>>,
}

impl Highlights<'_, '_> {
    pub fn get(&self, id: ElementId) -> Highlight {
        let entity = self.elements.entity(id);
        entity.and_then(|entity| self.highlights.get(entity).ok()).copied().unwrap_or_default()
    }
}

pub(super) fn highlight_clashes(
    layout: Res<Layout>,
    elements: Res<Elements>,
    mut clashes: ResMut<Clashes>,
    mut queue: ResMut<Queue>,
    mut highlights: Query<&mut Highlight>,
    mut changed: MessageWriter<ClashesChanged>,
) {
    // Taking the list of what to look at changes no clash.
    let mut touched = clashes.bypass_change_detection().take_touched();
    if queue.pairs.is_empty() {
        touched.append(&mut queue.unsettled);
    }
    if touched.is_empty() {
        return;
    }
    queue.unsettled.sort_unstable();
    queue.unsettled.dedup();
    touched.sort_unstable();
    touched.dedup();
    for &id in &touched {
        let Some(entity) = elements.entity(id) else { continue };
        let open = clashes.of(id).filter(|(pair, _)| !layout.is_accepted(*pair));
        let waiting = if queue.unsettled.binary_search(&id).is_ok() { Highlight::Pending } else { Highlight::None };
        let worst = open.map(|(_, clash)| Highlight::from(clash)).fold(waiting, Ord::max);
        *highlights.get_mut(entity).expect("every element has a highlight") = worst;
    }
    changed.write(ClashesChanged(touched));
}
