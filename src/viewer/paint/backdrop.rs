//! The colours of the building's layer. Only the elements that something happened to are looked at.

use super::colours::{Colours, MOST_IN_FRONT, Scheme};
use super::state::{Damage, Paint, Patch};
use crate::model::ElementId;
use crate::scene::{Added, ClashesChanged, Moved, Removed};
use crate::viewer::document::ProjectOpened;
use crate::viewer::drag::Drag;
use crate::viewer::edit::Tally;
use bevy::ecs::prelude::*;
use bevy::ecs::system::SystemParam;
use rustc_hash::FxHashSet;

/// Room is kept for this many added elements, so that adding one does not copy every colour.
const SPARE_PLACES: usize = 1 << 12;

/// Elements that do not have their plain colour in the backdrop.
#[derive(Resource, Default)]
pub(super) struct SetApart {
    /// Left out, because a drag moves them in the foreground, or they would hide the clash in view.
    lifted: FxHashSet<ElementId>,
    /// The selection, if it is too large for the foreground.
    selected: FxHashSet<ElementId>,
}

#[derive(SystemParam)]
pub(super) struct News<'w, 's> {
    moved: MessageReader<'w, 's, Moved>,
    added: MessageReader<'w, 's, Added>,
    removed: MessageReader<'w, 's, Removed>,
    clashes: MessageReader<'w, 's, ClashesChanged>,
}

pub(super) fn start_afresh(
    _: On<ProjectOpened>,
    mut paint: ResMut<Paint>,
    mut damage: ResMut<Damage>,
    mut apart: ResMut<SetApart>,
    mut scheme: ResMut<Scheme>,
) {
    scheme.legend = None;
    *paint = Paint::default();
    *damage = Damage { is_new_building: true, ..Damage::default() };
    *apart = SetApart::default();
}

/// Replaces `set`, and returns the elements that joined or left it.
fn exchange(set: &mut FxHashSet<ElementId>, new: FxHashSet<ElementId>) -> Vec<ElementId> {
    let different = set.symmetric_difference(&new).copied().collect();
    *set = new;
    different
}

pub(super) fn paint(
    colours: Colours,
    drag: Option<Res<Drag>>,
    tally: Option<Res<Tally>>,
    mut news: News,
    mut apart: ResMut<SetApart>,
    mut paint: ResMut<Paint>,
    mut damage: ResMut<Damage>,
) {
    let context = &colours.context;
    let moved: Vec<ElementId> = news.moved.read().map(|moved| moved.0).collect();
    let mut changed: Vec<ElementId> = news.clashes.read().flat_map(|changed| &changed.0).copied().collect();
    changed.extend(news.added.read().map(|added| added.0));
    changed.extend(news.removed.read().map(|removed| removed.0));
    let mut lifted = drag.and(tally).map(|tally| tally.touched.clone()).unwrap_or_default();
    if !context.cutaway.ghosts {
        lifted.extend(&colours.surroundings.blockers);
    }
    changed.extend(exchange(&mut apart.lifted, lifted));
    if context.selection.is_changed() {
        let all = &context.selection.elements;
        let selected = if all.len() > MOST_IN_FRONT { all.iter().copied().collect() } else { Default::default() };
        changed.extend(exchange(&mut apart.selected, selected));
    }

    let colour = |id: ElementId| {
        let is_shown = context.is_visible(id) && !apart.lifted.contains(&id) && !colours.is_left_out(id);
        is_shown.then(|| if apart.selected.contains(&id) { colours.selected(id) } else { colours.plain(id) })
    };
    let building = &context.layout.building;
    if colours.scheme.is_changed() || context.hidden.is_changed() {
        paint.backdrop = Vec::with_capacity(building.id_count() + SPARE_PLACES);
        paint.backdrop.extend(building.ids().map(colour));
        damage.spoils_backdrop = true;
        return;
    }
    paint.backdrop.resize(building.id_count(), None);
    damage.spoils_backdrop |= moved.iter().any(|id| paint.backdrop[id.index()].is_some());
    for element in changed.into_iter().filter(|id| id.index() < building.id_count()) {
        let new = colour(element);
        let old = std::mem::replace(&mut paint.backdrop[element.index()], new);
        match new {
            _ if new == old => {}
            Some(_) => damage.patch(Patch { element, is_recolouring: old.is_some() }),
            None => damage.spoils_backdrop = true,
        }
    }
}
