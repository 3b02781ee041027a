//! What a fix does, and what it costs.

use super::fix_request::Task;
use super::validator::Validated;
use crate::geometry::Vec3;
use crate::model::length::{UNSEEN, Units};
use crate::model::naming::profile_words;
use crate::model::{ElementId, Pair, Part, PartKind, Profile, Role, pair};
use crate::resolve::anchoring::LooseEnds;
use crate::resolve::reroute::loss_of;
use crate::resolve::router::{NEW_SECTION, PER_LOSS, PER_MACHINE, PER_OPEN_END};
use crate::resolve::{AllowedKind, Plan};
use crate::scene::Layout;
use crate::words::counted;
use std::mem::discriminant;

/// The cost of each thing in a finished fix, in fittings, where that differs from the router's estimate. Moving twenty
/// elements is about as much trouble as one dip.
const PER_METRE_MOVED: f64 = 3.0;
const PER_METRE_ADDED: f64 = 0.5;
const PER_ELEMENT: f64 = 0.25;
/// A fitting of the model that is done without saves little, since it has to be taken out.
const PER_REPLACED: f64 = 0.8;
const NO_GAP: f64 = 6.0;
/// What it is worth to clear one more conflict with a fix that is made anyway.
const PER_CONFLICT: f64 = 8.0;
/// The cosine of about 25°.
const SAME_WAY: f64 = 0.9;
/// A run that is a little askew shifts by up to this share along another axis, which a summary leaves out.
const TRACE: f64 = 0.04;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum FixKind {
    Move,
    Offset,
    /// Fittings of the model are replaced.
    Reroute,
    Resize(Profile),
    /// Of a flexible duct, by its middle.
    Bend,
    /// Of a light, by a quarter turn in plan.
    Turn,
    /// Of an air intake, through the partition that it stops in.
    Lengthen,
}

impl FixKind {
    /// `section` is the one that the plan gives a duct in place of its own.
    pub(super) fn of(layout: &Layout, plan: &Plan, section: Option<Profile>) -> Self {
        match section {
            Some(profile) => Self::Resize(profile),
            None if plan.refit.removed.iter().any(|&id| is_loaded_fitting(layout, id)) => Self::Reroute,
            None if plan.refit.is_empty() => Self::Move,
            None => Self::Offset,
        }
    }

    /// What adds no part counts as a move.
    pub fn allowed_as(self) -> AllowedKind {
        match self {
            Self::Move | Self::Bend | Self::Turn | Self::Lengthen => AllowedKind::Moves,
            Self::Offset => AllowedKind::Offsets,
            Self::Reroute => AllowedKind::Reroutes,
            Self::Resize(_) => AllowedKind::Resizes,
        }
    }

    /// For scripts, to which a turn and a lengthening are moves.
    pub fn name(self) -> &'static str {
        match self {
            Self::Move | Self::Turn | Self::Lengthen => "move",
            Self::Offset => "offset",
            Self::Reroute => "reroute",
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
    /// It is the move that a drag of its element makes.
    pub is_plain: bool,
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
    /// It starts out as one that leaves no clash, and that moves the service which should give way.
    pub(in crate::resolve) fn of(
        layout: &Layout,
        plan: Plan,
        kind: FixKind,
        movers: &[ElementId],
        after: &Validated,
        gap: Option<f64>,
    ) -> Self {
        let building = &layout.building;
        let is_bare = |id: &ElementId| building.element(*id).host.is_none();
        let old_parts: Vec<Part> =
            plan.refit.removed.iter().copied().filter(is_bare).filter_map(|id| layout.part(id)).collect();
        let is_fitting = |part: &&Part| part.kind != PartKind::Straight;
        let new_fittings = plan.refit.bare_parts().filter(is_fitting).count();
        let replaced = plan.refit.removed.iter().filter(|&&id| is_loaded_fitting(layout, id)).count();
        let old_fittings = old_parts.iter().filter(is_fitting).count() + replaced;
        let loss = plan.refit.bare_parts().map(loss_of).sum::<f64>() - old_parts.iter().map(loss_of).sum::<f64>();
        let touched: Vec<ElementId> = plan.touched().filter(is_bare).collect();
        let length = |layout: &Layout, id: ElementId| {
            let of_spine = || layout.edit(id).spine(building.element(id)).map(|spine| spine.length());
            let own = layout.part(id).map(|part| part.length()).or_else(of_spine);
            if layout.is_present(id) { own.unwrap_or_default() } else { 0.0 }
        };
        let stretched: f64 = touched.iter().map(|&id| length(&after.layout, id) - length(layout, id)).sum();
        let added_length = stretched + plan.refit.bare_parts().map(Part::length).sum::<f64>();
        let machines = touched.iter().filter(|&&id| building.element(id).role == Role::Equipment).count();

        let loose_ends = LooseEnds::of(layout, &plan);
        // A typed-in scene is a piece of geometry, and needs no room for installing.
        let wanted_gap = if building.file(movers[0]).is_typed() { 0.0 } else { layout.rules().fixes.gap };
        let crowding = gap.filter(|gap| *gap < wanted_gap).map_or(0.0, |gap| 1.0 - gap / wanted_gap);
        let cost = new_fittings as f64 - old_fittings as f64
            + PER_METRE_MOVED * plan.by.length()
            + PER_METRE_ADDED * added_length.max(0.0)
            + PER_ELEMENT * touched.len() as f64
            + PER_MACHINE * machines as f64
            + PER_REPLACED * replaced as f64
            + PER_OPEN_END * loose_ends.moved.len() as f64
            + PER_LOSS * loss
            + NO_GAP * crowding
            + if matches!(kind, FixKind::Resize(_)) { NEW_SECTION } else { 0.0 };
        Self {
            kind,
            plan,
            element: movers[0],
            is_plain: false,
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

    /// Those of the tasks that it does not leave.
    pub(super) fn cleared_of<'a>(&'a self, tasks: &'a [Task]) -> impl Iterator<Item = &'a Task> {
        tasks.iter().filter(|&&[a, b]| !self.left.contains(&pair(a, b)))
    }

    pub(super) fn clears_all(&self, tasks: &[Task]) -> bool {
        self.cleared_of(tasks).count() == tasks.len()
    }

    /// Whether it clears them all with so few fittings that no other need be sought.
    pub(super) fn is_plainly_best(&self, tasks: &[Task]) -> bool {
        self.clears_all(tasks) && self.fittings <= self.cleared.len() / 2
    }

    /// What it clears, less what it costs. In fittings.
    pub fn worth(&self) -> f64 {
        PER_CONFLICT * self.cleared.len() as f64 - self.cost
    }

    pub fn is_complete(&self) -> bool {
        self.left.is_empty()
    }

    /// Such as `Offset down 215 mm`.
    pub fn summary(&self, units: Units) -> String {
        let is_trace = self.plan.by.abs().cmplt(Vec3::splat(TRACE * self.plan.by.length()));
        let by = units.show_move(Vec3::select(is_trace, Vec3::ZERO, self.plan.by));
        let mut own = match self.kind {
            FixKind::Move => format!("Move {}", units.show_move(self.plan.by)),
            FixKind::Offset | FixKind::Reroute if self.plan.by.length() < UNSEEN => "Reroute on the same lines".into(),
            FixKind::Offset => format!("Offset {by}"),
            FixKind::Reroute => format!("Reroute {by}"),
            FixKind::Resize(profile) => format!("Resize to {}, {by}", profile_words(&profile, units)),
            FixKind::Bend => format!("Bend {by}"),
            FixKind::Turn if self.plan.by.length() < UNSEEN => "Turn 90°".into(),
            FixKind::Turn => format!("Turn 90°, and move {by}"),
            FixKind::Lengthen => format!("Lengthen {by}, through the wall"),
        };
        if !self.loose_ends.moved.is_empty() {
            own += &format!(", moving {}", counted(self.loose_ends.moved.len(), "open end"));
        }
        match self.runs_making_way {
            0 => own,
            1 => format!("{own}, and 1 other makes way"),
            count => format!("{own}, and {count} others make way"),
        }
    }

    /// Whether the two are of one kind, and go the same way.
    pub fn is_like(&self, other: &Self) -> bool {
        let way = |fix: &Self| fix.plan.by.normalize_or(Vec3::Z);
        let family = |fix: &Self| discriminant(if fix.kind == FixKind::Reroute { &FixKind::Offset } else { &fix.kind });
        family(self) == family(other) && way(self).dot(way(other)) > SAME_WAY
    }
}

fn is_loaded_fitting(layout: &Layout, id: ElementId) -> bool {
    !layout.building.is_part(id) && layout.building.element(id).role == Role::Fitting
}
