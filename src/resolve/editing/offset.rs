//! Pulling a stretch, a leg, a corner or a flexible duct, and doing without a corner.

use super::stretch::Stretch;
use crate::geometry::Vec3;
use crate::model::{ElementId, Role};
use crate::resolve::connected::FLEXIBLE_SHARE;
use crate::resolve::router::{Demand, Extent, Request, Router};
use crate::resolve::{Cause, Freedom, Limit, Plan};
use crate::scene::Layout;

/// Lines within about 2° of each other are parallel.
const PARALLEL: f64 = 0.9994;
/// Runs that are offset together share this angle, in degrees, unless another is chosen. Ducts and pipes both come in it.
const SHARED_ANGLE: f64 = 45.0;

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
    freedom: Freedom,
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
    routed(layout, Request { angle, ..Request::by_hand(demands, freedom) }, by)
}

/// Moves whole legs and corners. The run follows as far as it can, and gets fittings where it is held.
pub fn go_on(layout: &Layout, selection: &[ElementId], by: Vec3, angle: Option<f64>, freedom: Freedom) -> Plan {
    let demands = selection.iter().map(|&id| Demand::moved(layout.building.carrier(id), by, Extent::Most));
    routed(layout, Request { angle, ..Request::by_hand(demands.collect(), freedom) }, by)
}

/// Leads the run past a fitting with fewer fittings than it has there now.
pub fn remove_corner(layout: &Layout, fitting: ElementId, freedom: Freedom) -> Plan {
    let element = layout.building.carrier(fitting);
    let plan = routed(layout, Request { dropped: Some(element), ..Request::by_hand(Vec::new(), freedom) }, Vec3::ZERO);
    if plan.changes_nothing() { Plan::refused(Limit { element, cause: Cause::Needed }) } else { plan }
}

/// Moves the middle of a flexible duct, as far as it bends. Its ends stay.
pub fn bow(layout: &Layout, id: ElementId, by: Vec3) -> Plan {
    let id = layout.building.carrier(id);
    let element = layout.building.element(id);
    let refusal = |cause| Some(Limit { element: id, cause });
    let members = || std::iter::once(id).chain(layout.riders(id));
    if members().any(|member| layout.is_locked(member)) {
        return Plan { limit: refusal(Cause::Locked), ..Plan::default() };
    }
    let most =
        element.spine.filter(|_| element.role == Role::Flexible).map_or(0.0, |spine| spine.slack() * FLEXIBLE_SHARE);
    let edit = layout.edit(id);
    let wanted = edit.turn * edit.bow + by;
    let by = wanted.clamp_length_max(most) - edit.turn * edit.bow;
    let edits = members().map(|member| (member, layout.edit(member).bowed(by))).collect();
    Plan { by, edits, limit: refusal(Cause::OverBent).filter(|_| wanted.length() > most), ..Plan::default() }
}
