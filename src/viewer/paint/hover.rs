//! What a panel shows in the view for as long as it asks for that.

use crate::model::ElementId;
use crate::resolve::Plan;
use crate::viewer::document::ProjectOpened;
use bevy::ecs::prelude::*;

/// The pointer has come to rest on something that would make this move, or has left it.
#[derive(Event, Clone, Debug, Default, PartialEq)]
pub struct Hover {
    pub plan: Plan,
    /// The move is a real offer, so its end is drawn as well as what it takes along.
    pub shows_end: bool,
    /// What it gets clear of. They are drawn solid, to judge the fix against.
    pub obstacles: Vec<ElementId>,
    pub sets: Option<ShownSets>,
}

/// The sets of a rule that is being edited. Their members are coloured, and nothing else is.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ShownSets {
    pub rule: usize,
    pub sides: [bool; 2],
}

#[derive(Resource, Default)]
pub struct Hovered(pub Hover);

pub(super) fn hover(hover: On<Hover>, mut hovered: ResMut<Hovered>) {
    hovered.0 = hover.event().clone();
}

pub(super) fn forget(_: On<ProjectOpened>, mut hovered: ResMut<Hovered>) {
    *hovered = Hovered::default();
}
