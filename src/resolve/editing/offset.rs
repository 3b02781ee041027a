//! Pulling a stretch, a leg, a corner or a flexible duct, and doing without a corner.

use super::stretch::Stretch;
use crate::geometry::Vec3;
use crate::model::{Edit, ElementId, Role};
use crate::resolve::connected::FLEXIBLE_SHARE;
use crate::resolve::reroute::Tracks;
use crate::resolve::router::{Demand, Extent, Request, Router};
use crate::resolve::{Cause, Limit, MayMove, Mode, Plan};
use crate::scene::Layout;

/// Lines within about 2° of each other are parallel.
const PARALLEL: f64 = 0.9994;
/// Runs that are offset together share this angle, in degrees, unless another is chosen. Ducts and pipes both come in it.
const SHARED_ANGLE: f64 = 45.0;
/// A move this long shows what goes along with a drag.
const TRIAL_MOVE: f64 = 0.001;
/// More straights than this are not rerouted in every frame.
const MOST_CARRIED: usize = 40;

/// The plan for a request, which goes `by` so far. One that can do nothing says why.
pub(super) fn routed(layout: &Layout, request: Request, by: Vec3) -> Plan {
    let mut router = Router::new(layout, request);
    match router.meet_demands() {
        Ok(plan) if plan.changes_nothing() => Plan { limit: router.reason(), ..plan },
        Ok(plan) => Plan { by, ..plan },
        Err(limit) => Plan::refused(limit),
    }
}

/// Pulls a stretch across its straight, and the same stretch of each of `others` that runs beside it.
pub fn offset(
    layout: &Layout,
    stretch: &Stretch,
    others: &[ElementId],
    by: Vec3,
    angle: Option<f64>,
    may_move: MayMove,
) -> Plan {
    let building = &layout.building;
    let mut stretches = vec![*stretch];
    for other in others.iter().filter_map(|&id| Stretch::of(layout, id, &[])) {
        let is_new = stretches.iter().all(|known| building.origin(known.element) != building.origin(other.element));
        if is_new && other.axis().dot(stretch.axis()).abs() > PARALLEL {
            stretches.push(Stretch { ends: stretch.ends, ..other });
        }
    }
    let angle = angle.or((stretches.len() > 1).then_some(SHARED_ANGLE));
    // The further out a run lies, the wider it swings, so that the slants keep their spacing.
    let way = by.reject_from_normalized(stretch.axis()).normalize_or_zero();
    let outward = |own: &Stretch| (layout.solid(own.element).obb.center - stretch.middle()).dot(way);
    let innermost = if stretch.is_again { 0.0 } else { stretches.iter().map(outward).fold(0.0, f64::min) };
    let mut demands = Vec::new();
    for own in &stretches {
        let swing = stretch.axis() * (outward(own) - innermost) * (angle.unwrap_or_default().to_radians() / 2.0).tan();
        let swung = Stretch { ends: [own.ends[0] - swing, own.ends[1] + swing], ..*own };
        demands.push(Demand::moved(own.element, by, swung.extent()));
    }
    routed(layout, Request { angle, ..Request::by_hand(demands, may_move) }, by)
}

/// Moves whole legs and corners. The run follows as far as it can, and gets fittings where it is held.
pub fn go_on(layout: &Layout, selection: &[ElementId], by: Vec3, angle: Option<f64>, may_move: MayMove) -> Plan {
    let mut elements = Vec::from_iter(selection.iter().map(|&id| layout.building.host_or_self(id)));
    elements.extend(carried_along(layout, selection, by, may_move));
    let demands = elements.into_iter().map(|id| Demand::moved(id, by, Extent::Most));
    routed(layout, Request { angle, ..Request::by_hand(demands.collect(), may_move) }, by)
}

/// Where a drag ends because a straight of some branch is used up: the other straights that it was taking along.
/// They are to go on with it, so that it is that branch which gets the fittings.
fn carried_along(layout: &Layout, selection: &[ElementId], by: Vec3, may_move: MayMove) -> Vec<ElementId> {
    let mode = if may_move.equipment { Mode::WithEquipment } else { Mode::Connected };
    let Err(Limit { element, cause: Cause::TooShort }) = Plan::whole(layout, selection, by, mode) else {
        return Vec::new();
    };
    let Some(branch) = Tracks::of(layout).through(element) else { return Vec::new() };
    // The straight may be at its shortest already, so the trial goes the other way.
    let back = by.normalize() * -TRIAL_MOVE;
    let Ok(trial) = Plan::whole(layout, selection, back, mode) else { return Vec::new() };
    let goes_whole =
        |(id, edit): &&(ElementId, Edit)| (edit.offset - layout.edit(*id).offset).distance(back) < TRIAL_MOVE / 10.0;
    let mut carried = Vec::from_iter(trial.edits.iter().filter(goes_whole).map(|(id, _)| *id));
    carried.retain(|&id| layout.building.element(id).role == Role::Straight && !selection.contains(&id));
    carried.retain(|&id| branch.leg_of(id).is_none());
    if carried.len() > MOST_CARRIED { Vec::new() } else { carried }
}

/// Leads the run past a fitting with fewer fittings than it has there now.
pub fn remove_corner(layout: &Layout, fitting: ElementId, may_move: MayMove) -> Plan {
    let element = layout.building.host_or_self(fitting);
    let plan = routed(layout, Request { dropped: Some(element), ..Request::by_hand(Vec::new(), may_move) }, Vec3::ZERO);
    if plan.changes_nothing() { Plan::refused(Limit { element, cause: Cause::Needed }) } else { plan }
}

/// Moves the middle of a flexible duct, as far as it bends. Its ends stay.
pub fn bow(layout: &Layout, id: ElementId, by: Vec3) -> Plan {
    let id = layout.building.host_or_self(id);
    let element = layout.building.element(id);
    let refusal = |cause| Some(Limit { element: id, cause });
    let members = || std::iter::once(id).chain(layout.insulation_on(id));
    if members().any(|member| layout.is_locked(member)) {
        return Plan { limit: refusal(Cause::Locked), ..Plan::default() };
    }
    let most = match element.spine {
        Some(spine) if element.role == Role::Flexible => spine.slack() * FLEXIBLE_SHARE,
        _ => 0.0,
    };
    let edit = layout.edit(id);
    let wanted = edit.turn * edit.bow + by;
    let by = wanted.clamp_length_max(most) - edit.turn * edit.bow;
    let edits = members().map(|member| (member, layout.edit(member).bowed(by))).collect();
    let limit = if wanted.length() > most { refusal(Cause::OverBent) } else { None };
    Plan { by, edits, limit, ..Plan::default() }
}
