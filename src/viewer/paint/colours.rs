//! The colour of one element.

use super::hover::{Hovered, ShownSets};
use super::legend::Legend;
use super::surroundings::Surroundings;
use crate::model::rules::Rules;
use crate::model::{Construct, ElementId, Nature, pair};
use crate::review::Status;
use crate::scene::{Check, Clashes, Highlight, Highlights};
use crate::viewer::drag::Drag;
use crate::viewer::inspect::{SelectedRuns, TornSystems};
use crate::viewer::selection::SelectionContext;
use crate::viewer::settings::Settings;
use crate::viewer::theme;
use bevy::ecs::prelude::*;
use bevy::ecs::system::SystemParam;
use bevy_egui::egui::Color32;

/// A larger selection is coloured in the backdrop, since the foreground is rebuilt at every change.
pub(super) const MOST_IN_FRONT: usize = 600;
/// With more conflicts than this nearly all of the fabric has one, and tinting it would say nothing.
const MOST_TINTED: usize = 200;
/// A whole wall in full colour would drown the duct that is the thing to move.
const FABRIC_TINT: f32 = 0.24;
/// Only a conflict is strongly coloured.
const DUPLICATE_TINT: f32 = 0.35;

/// What the colour of every element depends on.
#[derive(Resource, Default, PartialEq)]
pub struct Scheme {
    /// `None` while the models have their own colours.
    pub legend: Option<Legend>,
    /// Slabs and ceilings are left out, since they would fill a plan. So are beams, which it outlines.
    is_plan: bool,
    pub highlight: bool,
    tints_fabric: bool,
    /// With the rules, so that the colours follow each change to them.
    sets: Option<(ShownSets, Rules)>,
}

impl Scheme {
    /// While the sets of a rule are shown in place of the usual colours, which of the two are.
    pub fn shown_sets(&self) -> Option<[bool; 2]> {
        self.sets.as_ref().map(|(shown, _)| shown.sides)
    }
}

pub(super) fn choose_scheme(
    settings: Res<Settings>,
    check: Check,
    drag: Option<Res<Drag>>,
    context: SelectionContext,
    hovered: Res<Hovered>,
    mut scheme: ResMut<Scheme>,
) {
    let legend = if settings.is_changed() || scheme.legend.is_none() {
        (!settings.file_colours).then(|| Legend::of(&context.layout.building, settings.colour_by))
    } else {
        scheme.legend.clone()
    };
    // The tint waits for a drag and its verdicts, or the whole building could flicker between the two looks.
    let is_settled = drag.is_none() && !check.is_pending();
    let tints_fabric =
        if is_settled { check.clashes.count_of(Nature::Conflict) <= MOST_TINTED } else { scheme.tints_fabric };
    scheme.set_if_neq(Scheme {
        legend,
        is_plan: context.cutaway.plan.is_some(),
        highlight: settings.highlight,
        tints_fabric,
        sets: hovered.0.sets.map(|sets| (sets, context.layout.rules().clone())),
    });
}

#[derive(SystemParam)]
pub(super) struct Colours<'w, 's> {
    pub context: SelectionContext<'w>,
    pub scheme: Res<'w, Scheme>,
    pub highlights: Highlights<'w, 's>,
    pub clashes: Res<'w, Clashes>,
    pub surroundings: Res<'w, Surroundings>,
    pub runs: Res<'w, SelectedRuns>,
    torn: Res<'w, TornSystems>,
}

impl Colours<'_, '_> {
    /// Whatever its clashes.
    pub fn unmarked(&self, id: ElementId) -> Color32 {
        let building = &self.context.layout.building;
        if building.element(id).solid.is_zone() {
            theme::ZONE
        } else if let Some(legend) = &self.scheme.legend {
            legend.colour(building, id)
        } else {
            let [red, green, blue, _] = building.facts(id).colour;
            Color32::from_rgb(red, green, blue)
        }
    }

    /// Of the sets that are shown, the first that an element is in.
    fn side_in_sets(&self, id: ElementId) -> Option<usize> {
        let (ShownSets { rule, sides }, _) = self.scheme.sets.as_ref()?;
        let is_member = self.context.layout.checker.sides_in(*rule, id);
        (0..2).find(|&side| sides[side] && is_member[side])
    }

    pub fn is_left_out(&self, id: ElementId) -> bool {
        // Walls and slabs would hide the members of a set.
        if self.scheme.sets.is_some() && self.side_in_sets(id).is_none() {
            return self.context.layout.building.element(id).construct.is_flat_host();
        }
        let construct = self.context.layout.building.element(id).construct;
        self.scheme.is_plan
            && (construct == Construct::Beam || (construct.is_flat_host() && construct != Construct::Wall))
    }

    pub fn plain(&self, id: ElementId) -> Color32 {
        if self.scheme.sets.is_some() {
            return self.side_in_sets(id).map_or(theme::NEIGHBOUR, |side| theme::SIDES[side]);
        }
        let trade = self.context.layout.building.element(id).trade;
        let base = self.unmarked(id);
        let signal = if self.scheme.highlight { self.signal(id) } else { None };
        match signal {
            Some(signal) if self.highlights.get(id) == Highlight::Duplicate => {
                base.lerp_to_gamma(signal, DUPLICATE_TINT)
            }
            Some(signal) if !trade.is_fabric() => signal,
            Some(signal) if self.scheme.tints_fabric => base.lerp_to_gamma(signal, FABRIC_TINT),
            _ => base,
        }
    }

    pub fn selected(&self, id: ElementId) -> Color32 {
        match self.signal(id) {
            _ if self.context.layout.building.element(id).trade.is_fabric() => theme::SELECTED,
            Some(signal) => signal,
            None if self.torn.0.contains(&self.context.layout.building.system(id)) => theme::DUPLICATE,
            None if self.has_cleared(id) => theme::GOOD,
            None if self.is_approved_in_view(id) => theme::SIDES[0],
            None => theme::SELECTED,
        }
    }

    fn signal(&self, id: ElementId) -> Option<Color32> {
        match self.highlights.get(id) {
            Highlight::None => None,
            Highlight::Pending => Some(theme::PENDING),
            Highlight::Clearance => Some(theme::CLEARANCE),
            Highlight::Duplicate => Some(theme::DUPLICATE),
            Highlight::Hard => Some(theme::HARD),
        }
    }

    /// An approved clash has no signal, and its two elements must still differ.
    fn is_approved_in_view(&self, id: ElementId) -> bool {
        let record = self.context.clash_in_view();
        record.is_some_and(|record| record.status == Status::Approved && record.live.elements[0] == Some(id))
    }

    /// Whether the element is one of the clash in view, and that clash is gone.
    fn has_cleared(&self, id: ElementId) -> bool {
        let Some(record) = self.context.clash_in_view().filter(|record| !record.is_left_out()) else { return false };
        let both = record.both().filter(|&both| !self.context.layout.building.are_adrift(both));
        let is_gone = |[a, b]: [ElementId; 2]| {
            self.clashes.get(pair(a, b)).is_none_or(|clash| clash.nature() != record.seen.nature)
        };
        both.is_some_and(|both| both.contains(&self.context.layout.building.origin(id)) && is_gone(both))
    }
}
