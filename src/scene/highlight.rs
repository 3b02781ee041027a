//! The highlight stage: marks the elements whose clashes changed.

use super::narrow::Queue;
use super::{Clashes, Site};
use crate::model::ElementId;
use crate::narrow_phase::Kind;
use bevy_ecs::prelude::*;
use rustc_hash::FxHashSet;

/// The most pressing thing to say about an element; later variants outrank earlier ones.
#[derive(Component, Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Highlight {
    None,
    /// It has moved and some of its tests are still to come.
    Pending,
    Clearance,
    Duplicate,
    Hard,
}

impl From<Kind> for Highlight {
    fn from(kind: Kind) -> Self {
        match kind {
            Kind::Hard => Self::Hard,
            Kind::Clearance => Self::Clearance,
            Kind::Duplicate => Self::Duplicate,
        }
    }
}

/// Elements that may look different from when they were last drawn.
#[derive(Resource, Default)]
pub(super) struct Repaint(pub FxHashSet<ElementId>);

pub(super) fn highlight_clashes(
    site: Res<Site>,
    mut clashes: ResMut<Clashes>,
    mut queue: ResMut<Queue>,
    mut repaint: ResMut<Repaint>,
    mut highlights: Query<&mut Highlight>,
) {
    let mut touched = clashes.take_touched();
    if queue.pairs.is_empty() {
        touched.append(&mut queue.unsettled);
    }
    queue.unsettled.sort_unstable();
    queue.unsettled.dedup();
    touched.sort_unstable();
    touched.dedup();
    for id in touched {
        let open = clashes.of(id).filter(|(pair, _)| !clashes.accepted().contains(pair));
        let waiting = if queue.unsettled.binary_search(&id).is_ok() { Highlight::Pending } else { Highlight::None };
        let worst = open.map(|(_, clash)| Highlight::from(clash.kind())).fold(waiting, Ord::max);
        *highlights.get_mut(site.entities[id as usize]).expect("every element has an entity") = worst;
        repaint.0.insert(id);
    }
}
