//! What a storey's plan says beyond its picture: the tags of its runs, the structure overhead and the ceiling's tiles.

use crate::drawing::storey::{Storey, outlines_in_plan};
use crate::drawing::tags::Tags;
use crate::drawing::tiles;
use crate::geometry::Vec3;
use crate::model::ElementId;
use crate::model::length::Units;
use crate::scene::Layout;
use crate::viewer::drag::Drag;
use crate::viewer::selection::SelectionContext;
use crate::viewer::settings::Settings;
use bevy::ecs::prelude::*;

/// It exists while a plan is shown.
#[derive(Resource)]
pub struct PlanNotes {
    storey: usize,
    units: Units,
    /// The layout has changed since they were made.
    is_stale: bool,
    pub tags: Tags,
    /// Each beam with its outlines.
    pub overhead: Vec<(ElementId, Vec<Vec<Vec3>>)>,
    pub tiles: Vec<[Vec3; 2]>,
}

impl PlanNotes {
    fn of(layout: &Layout, index: usize, units: Units) -> Self {
        let storey = Storey::of(layout, index);
        Self {
            storey: index,
            units,
            is_stale: false,
            tags: Tags::of(layout, &storey, units),
            overhead: storey.overhead(layout).into_iter().map(|id| (id, outlines_in_plan(layout, id))).collect(),
            tiles: tiles::joints(layout, &storey.bounds),
        }
    }
}

/// They are not made again during a drag, which would feel it.
pub(super) fn follow(
    mut commands: Commands,
    context: SelectionContext,
    settings: Res<Settings>,
    drag: Option<Res<Drag>>,
    notes: Option<ResMut<PlanNotes>>,
) {
    let Some(plan) = context.cutaway.plan else { return commands.remove_resource::<PlanNotes>() };
    if let Some(mut notes) = notes {
        notes.is_stale |= context.layout.is_changed();
        if notes.storey == plan.storey && notes.units == settings.units && (!notes.is_stale || drag.is_some()) {
            return;
        }
    }
    commands.insert_resource(PlanNotes::of(&context.layout, plan.storey, settings.units));
}
