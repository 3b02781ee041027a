//! What is drawn over the building's layer: the selection, its clash, and whatever moves or would move.

use super::colours::{Colours, MOST_IN_FRONT};
use super::hover::Hovered;
use super::state::{Damage, Paint};
use crate::model::ElementId;
use crate::review::Record;
use crate::review::framing::would_hide;
use crate::scene::Highlight;
use crate::viewer::advisor::FixPreview;
use crate::viewer::drag::Drag;
use crate::viewer::edit::Tally;
use crate::viewer::theme;
use bevy::ecs::prelude::*;
use bevy_egui::egui::Color32;
use std::collections::BTreeMap;

/// What stands round a clash or a proposal is this much greyer than usual.
const NEIGHBOUR_FADE: f32 = 0.6;

pub(super) fn paint(
    colours: Colours,
    hovered: Res<Hovered>,
    drag: Option<Res<Drag>>,
    tally: Option<Res<Tally>>,
    fix_preview: Option<Res<FixPreview>>,
    mut paint: ResMut<Paint>,
    mut damage: ResMut<Damage>,
) {
    let context = &colours.context;
    let tally = drag.and(tally);
    // Later entries outrank earlier ones.
    let mut front: BTreeMap<ElementId, Color32> = BTreeMap::new();
    let faded = |&id: &ElementId| (id, colours.unmarked(id).lerp_to_gamma(theme::NEIGHBOUR, NEIGHBOUR_FADE));
    if context.cutaway.ghosts {
        front.extend(colours.surroundings.neighbours.iter().map(faded));
        front.extend(colours.surroundings.runs.iter().chain(&colours.runs.plant).map(|&id| (id, colours.unmarked(id))));
        for [own, other] in context.rest_of_issue().filter_map(Record::both).take(MOST_IN_FRONT) {
            let is_obstacle_drawn = !would_hide(context.layout.solid(other), context.layout.solid(own));
            let shown = [Some((own, colours.plain(own))), is_obstacle_drawn.then(|| faded(&other))];
            front.extend(shown.into_iter().flatten().filter(|(id, _)| !colours.surroundings.blockers.contains(id)));
        }
    }
    let newly_hit = tally.iter().flat_map(|tally| tally.balance(&context.layout, &colours.clashes).new).flatten();
    front.extend(newly_hit.map(|id| (id, theme::OBSTACLE.lerp_to_gamma(theme::HARD, 0.5))));
    // Selected fabric is blue itself.
    let is_blue = |id: ElementId| colours.selected(id) == theme::SELECTED;
    let other_side = if context.selection.single().is_some_and(is_blue) { theme::SIDES[0] } else { theme::OTHER_SIDE };
    let outlined = context.outlined_obstacle();
    let in_view = context.clash_in_view().into_iter().flat_map(|record| record.live.elements).flatten();
    let in_view = in_view.chain(context.pair().into_iter().flatten());
    front.extend(in_view.filter(|&id| Some(id) != outlined && !colours.is_left_out(id)).map(|id| (id, other_side)));
    // One part of an offset says little without the others.
    let building = &context.layout.building;
    let cut = context.selection.single().filter(|&id| building.is_part(id)).map(|id| building.origin(id));
    let pieces =
        cut.into_iter().flat_map(|origin| building.added_ids().filter(move |&id| building.origin(id) == origin));
    front.extend(pieces.map(|id| (id, colours.plain(id))));
    front.extend(hovered.0.obstacles.iter().map(|&id| (id, theme::OTHER_SIDE)));
    front.extend(hovered.0.plan.touched().map(|id| (id, theme::FOLLOWER)));
    let neighbours = fix_preview.iter().flat_map(|fix_preview| &fix_preview.neighbours).take(MOST_IN_FRONT);
    if context.cutaway.ghosts {
        front.extend(neighbours.map(faded));
    }
    front.extend(fix_preview.iter().flat_map(|fix_preview| &fix_preview.obstacles).map(|&id| (id, theme::OBSTACLE)));
    let changed = fix_preview.iter().flat_map(|fix_preview| &fix_preview.changed);
    for &id in tally.iter().flat_map(|tally| &tally.touched).chain(changed) {
        let is_clear = colours.highlights.get(id) == Highlight::None;
        front.insert(id, if is_clear { theme::FOLLOWER } else { colours.plain(id) });
    }
    front.extend(context.selection.elements.iter().take(MOST_IN_FRONT).map(|&id| (id, colours.selected(id))));
    if let [a, b] = context.selection.elements[..] {
        front.extend([a, b].into_iter().zip(theme::SIDES));
    }

    let foreground: Vec<(ElementId, Color32)> = front.into_iter().filter(|&(id, _)| context.is_visible(id)).collect();
    damage.spoils_foreground |= foreground != paint.foreground || context.layout.is_changed();
    paint.foreground = foreground;
}
