//! What a fix does, and what it costs.

use super::audit::Aftermath;
use crate::geometry::Vec3;
use crate::model::length::Units;
use crate::model::naming::profile_words;
use crate::model::{Contour, ElementId, Pair, Part, PartKind, Profile, Role};
use crate::resolve::Plan;
use crate::resolve::anchoring::LooseEnds;
use crate::scene::Layout;
use crate::words::counted;
use std::f64::consts::FRAC_PI_2;
use std::mem::discriminant;

/// The cost of each thing, in fittings. Moving twenty elements is about as much trouble as one dip.
const PER_METRE_MOVED: f64 = 3.0;
const PER_METRE_ADDED: f64 = 0.5;
const PER_ELEMENT: f64 = 0.25;
const PER_MACHINE: f64 = 1.0;
const PER_LOSS: f64 = 2.0;
/// A new section is two more sizes to order and to hang, besides its transitions.
const NEW_SECTION: f64 = 3.5;
/// An elbow of no listed angle must be made to measure.
const PER_SPECIAL: f64 = 2.0;
const NO_GAP: f64 = 6.0;
/// Whatever is really at an open end must be moved too.
const PER_OPEN_END: f64 = 3.0;
/// The loss coefficient of a mitred elbow, by its angle in degrees (ASHRAE, 1989).
const MITRE_LOSSES: [(f64, f64); 4] = [(30.0, 0.16), (45.0, 0.34), (60.0, 0.55), (90.0, 1.2)];
/// That of a gentle transition.
const TRANSITION_LOSS: f64 = 0.05;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum FixKind {
    Move,
    Offset,
    Resize(Profile),
    /// Of a flexible duct, by its middle.
    Bend,
}

impl FixKind {
    pub fn name(self) -> &'static str {
        match self {
            Self::Move => "move",
            Self::Offset => "offset",
            Self::Resize(_) => "resize",
            Self::Bend => "bend",
        }
    }
}

#[derive(Clone, Debug)]
pub struct Fix {
    pub kind: FixKind,
    pub plan: Plan,
    /// The first of the elements that give way.
    pub element: ElementId,
    /// Every open conflict that it ends, whether it was asked about or not.
    pub cleared: Vec<Pair>,
    /// Those that were asked about, and stay.
    pub left: Vec<Pair>,
    /// It moves a service that has the right of way.
    pub is_out_of_turn: bool,
    /// How many other runs it moves aside.
    pub runs_making_way: usize,
    /// How many more fittings there are after it, or else how many fewer. It can undo those of an earlier fix.
    pub fittings: usize,
    pub fittings_saved: usize,
    pub added_length: f64,
    /// The sum of the loss coefficients of its fittings.
    pub loss: f64,
    /// How many elements it moves, stretches or cuts, apart from insulation.
    pub disturbed: usize,
    pub loose_ends: LooseEnds,
    /// The new world Z of the underside.
    pub underside: f64,
    /// The least gap that it leaves; `None` where nothing comes near.
    pub gap: Option<f64>,
    /// In fittings.
    pub cost: f64,
}

impl Fix {
    /// With nothing left, and in turn.
    pub(in crate::resolve) fn of(
        layout: &Layout,
        plan: Plan,
        kind: FixKind,
        movers: &[ElementId],
        after: &Aftermath,
        gap: Option<f64>,
    ) -> Self {
        let building = &layout.building;
        let is_bare = |id: &ElementId| building.element(*id).host.is_none();
        let old_parts: Vec<Part> =
            plan.refit.removed.iter().copied().filter(is_bare).filter_map(|id| layout.part(id)).collect();
        let is_fitting = |part: &&Part| part.kind != PartKind::Straight;
        let new_fittings = plan.refit.bare_parts().filter(is_fitting).count();
        let old_fittings = old_parts.iter().filter(is_fitting).count();
        let loss = plan.refit.bare_parts().map(loss_of).sum::<f64>() - old_parts.iter().map(loss_of).sum::<f64>();
        let touched: Vec<ElementId> = plan.touched().filter(is_bare).collect();
        let length = |layout: &Layout, id: ElementId| {
            let of_spine = || layout.edit(id).spine(building.element(id)).map(|spine| spine.length());
            let own = layout.part(id).map(|part| part.length()).or_else(of_spine);
            own.filter(|_| layout.is_present(id)).unwrap_or_default()
        };
        let stretched: f64 = touched.iter().map(|&id| length(&after.layout, id) - length(layout, id)).sum();
        let added_length = stretched + plan.refit.bare_parts().map(Part::length).sum::<f64>();
        let machines = touched.iter().filter(|&&id| building.element(id).role == Role::Equipment).count();
        let is_special =
            |part: &&Part| part.is_bend() && !layout.rules().fixes.is_stock_angle(part.angle().to_degrees());
        let specials = plan.refit.bare_parts().filter(is_special).count() as f64
            - old_parts.iter().filter(is_special).count() as f64;
        let loose_ends = LooseEnds::of(layout, &plan);
        let wanted_gap = layout.rules().fixes.gap;
        let crowding = gap.filter(|gap| *gap < wanted_gap).map_or(0.0, |gap| 1.0 - gap / wanted_gap);
        let cost = new_fittings as f64 - old_fittings as f64
            + PER_METRE_MOVED * plan.by.length()
            + PER_METRE_ADDED * added_length.max(0.0)
            + PER_ELEMENT * touched.len() as f64
            + PER_MACHINE * machines as f64
            + PER_SPECIAL * specials
            + PER_OPEN_END * loose_ends.moved.len() as f64
            + PER_LOSS * loss
            + NO_GAP * crowding
            + if matches!(kind, FixKind::Resize(_)) { NEW_SECTION } else { 0.0 };
        Self {
            kind,
            plan,
            element: movers[0],
            cleared: after.cleared(),
            left: Vec::new(),
            is_out_of_turn: false,
            runs_making_way: 0,
            fittings: new_fittings.saturating_sub(old_fittings),
            fittings_saved: old_fittings.saturating_sub(new_fittings),
            added_length,
            loss,
            disturbed: touched.len(),
            loose_ends,
            underside: after.underside(movers),
            gap,
            cost,
        }
    }

    pub fn is_complete(&self) -> bool {
        self.left.is_empty()
    }

    /// Such as `Offset down 215 mm`.
    pub fn summary(&self, units: Units) -> String {
        let by = units.show_move(self.plan.by);
        let mut own = match self.kind {
            FixKind::Move => format!("Move {by}"),
            FixKind::Offset => format!("Offset {by}"),
            FixKind::Resize(profile) => format!("Resize to {}, {by}", profile_words(&profile, units)),
            FixKind::Bend => format!("Bend {by}"),
        };
        if !self.loose_ends.moved.is_empty() {
            own += &format!(", moving {}", counted(self.loose_ends.moved.len(), "open end"));
        }
        match self.runs_making_way {
            0 => own,
            1 => format!("{own}, and 1 run makes way"),
            count => format!("{own}, and {count} runs make way"),
        }
    }

    /// Whether the two are of one kind, and go the same way.
    pub fn is_like(&self, other: &Self) -> bool {
        let way = |fix: &Self| fix.plan.by.normalize_or(Vec3::Z);
        discriminant(&self.kind) == discriminant(&other.kind) && way(self).dot(way(other)) > 0.999
    }
}

fn loss_of(part: &Part) -> f64 {
    let degrees = part.angle().to_degrees();
    match part.kind {
        PartKind::Straight => 0.0,
        PartKind::Transition => TRANSITION_LOSS,
        PartKind::Mitre => MITRE_LOSSES.iter().find(|(angle, _)| degrees <= angle + 0.5).unwrap_or(&MITRE_LOSSES[3]).1,
        PartKind::Elbow => {
            // Of a 90° elbow, at a radius of 1 and of 1.5 diameters.
            let [tight, wide] =
                if part.ports[0].profile.contour == Contour::Round { [0.26, 0.17] } else { [0.20, 0.13] };
            let wideness = (2.0 * (part.radius() / part.ports[0].depth(part.inward()) - 1.0)).clamp(0.0, 1.0);
            (tight + (wide - tight) * wideness) * part.angle() / FRAC_PI_2
        }
    }
}
