//! Giving a stretch of a duct, or its whole run, another section.

use super::offset::routed;
use super::stretch::{Stretch, original_profile};
use crate::geometry::Vec3;
use crate::model::network::Run;
use crate::model::{Profile, Size};
use crate::resolve::reroute::{Leg, Tracks};
use crate::resolve::router::{Demand, Extent, Request};
use crate::resolve::{Cause, Limit, MayMove, Plan};
use crate::scene::Layout;

/// The face that stays where it is.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Held {
    Top,
    #[default]
    Bottom,
}

/// The leg of a stretch, and the section that carries as much as its model's with this size.
fn new_section(layout: &Layout, stretch: &Stretch, size: Size) -> Result<(Leg, Profile), Limit> {
    let refusal = |cause| Limit { element: stretch.element, cause };
    let leg = stretch.leg(layout).filter(|leg| leg.is_duct).ok_or(refusal(Cause::NoDuct))?;
    let profile =
        size.profile(&original_profile(layout, &leg), &layout.rules().fixes).ok_or(refusal(Cause::TooFlat))?;
    Ok((leg, profile))
}

/// How far a leg's centre line moves for the held face to stay.
fn shift_for(leg: &Leg, profile: &Profile, held: Held) -> Vec3 {
    let up = leg.sides()[1] * leg.sides()[1].z.signum();
    up * (profile.height - leg.start.profile.height) / if held == Held::Bottom { 2.0 } else { -2.0 }
}

/// With a transition at each end. Where those have no room beside the stretch, as much of its straight is resized as can be.
pub fn resize(layout: &Layout, stretch: &Stretch, size: Size, held: Held, may_move: MayMove) -> Plan {
    let (leg, profile) = match new_section(layout, stretch, size) {
        Ok(found) => found,
        Err(limit) => return Plan::refused(limit),
    };
    let by = shift_for(&leg, &profile, held);
    let plan = |extent: Extent| {
        let demand = Demand { element: leg.element, shift: Some(by), profile: Some(profile), extent };
        routed(layout, Request::by_hand(vec![demand], may_move), by)
    };
    let exact = plan(stretch.extent());
    if exact.limit.is_some() { plan(Extent::Most) } else { exact }
}

/// Resizes every straight of the stretch's run that has the same section in the model, with the elbows between them.
pub fn resize_run(layout: &Layout, stretch: &Stretch, size: Size, held: Held, may_move: MayMove) -> Plan {
    let (own, profile) = match new_section(layout, stretch, size) {
        Ok(found) => found,
        Err(limit) => return Plan::refused(limit),
    };
    let original = original_profile(layout, &own);
    let members = Run::through(layout, own.element).map(|run| run.path).unwrap_or_default();
    let mut demands = Vec::new();
    for leg in Tracks::of(layout).through(own.element).iter().flat_map(|track| &track.legs) {
        let theirs = original_profile(layout, leg);
        if members.contains(&leg.element) && (theirs.matches(&original) || theirs.turned().matches(&original)) {
            let shift = leg.is_level().then(|| shift_for(leg, &profile, held));
            demands.push(Demand { element: leg.element, shift, profile: Some(profile), extent: Extent::Most });
        }
    }
    routed(layout, Request::by_hand(demands, may_move), shift_for(&own, &profile, held))
}
