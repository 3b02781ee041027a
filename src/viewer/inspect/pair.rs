//! The pair in view, in full: its axes, its sizes, and the line along which the two meet.

use crate::geometry::Vec3;
use crate::model::ElementId;
use crate::narrow_phase::explain::Explanation;
use crate::narrow_phase::outline;
use crate::viewer::selection::{Selection, SelectionContext};
use bevy::ecs::prelude::*;

/// It exists while two elements are selected, or a clash of two that are present is in view.
#[derive(Resource)]
pub struct PairStudy {
    pub pair: [ElementId; 2],
    pub explanation: Explanation,
    /// Empty unless they overlap.
    pub outline: Vec<[Vec3; 2]>,
}

impl PairStudy {
    /// The row that was chosen, or else the deciding one unless that is still to be guessed.
    pub fn drawn_axis(&self, selection: &Selection, reveal: bool) -> usize {
        let table = &self.explanation.table;
        let chosen = selection.axis.filter(|&row| row < table.axes.len());
        chosen.unwrap_or(if reveal { table.deciding().0 } else { 0 })
    }
}

pub(super) fn study(mut commands: Commands, context: SelectionContext, known: Option<Res<PairStudy>>) {
    let wanted = context.pair();
    if wanted == known.map(|known| known.pair) && !context.layout.is_changed() {
        return;
    }
    let Some(pair) = wanted else { return commands.remove_resource::<PairStudy>() };
    let [a, b] = pair.map(|id| context.layout.solid(id));
    let explanation = context.layout.checker.explain(&context.layout.building, pair, [a, b]);
    let overlaps =
        explanation.kind.is_some() && explanation.measure.escape.or(explanation.measure.out_of_zone).is_some();
    let outline = if overlaps { outline(a, b) } else { Vec::new() };
    commands.insert_resource(PairStudy { pair, explanation, outline });
}
