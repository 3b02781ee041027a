//! Choosing the test that fits a pair.

use super::reason::{Judgement, Reason, Witnesses};
use super::{accessories, embedding, fabric, joint, kept_room, parts, passage, seat};
use crate::model::rules::Keep;
use crate::model::rules::checker::Finding;
use crate::model::{Building, Construct, ElementId, Nature, Pair, Role, Side};
use crate::narrow_phase::{self, Kind};
use crate::scene::layout::Layout;

/// Two boxes that share this much of their volume are on one spot.
const SAME_SPOT: f64 = 0.8;

/// The nature of a pair that clashes as it stands in `layout`.
pub fn judge(layout: &Layout, pair: Pair, finding: &Finding) -> Judgement {
    let mut elements = service_first(&layout.building, pair);
    let mut rests_on = Witnesses::new();
    let reason = match overruled(layout, pair, finding) {
        Some(reason) => reason,
        None => by_evidence(layout, &mut elements, finding, &mut rests_on),
    };
    rests_on.retain(|id| !pair.contains(id));
    rests_on.sort_unstable();
    rests_on.dedup();
    Judgement { reason, elements, rests_on }
}

/// Whether it is a conflict by the evidence, whatever the user has said.
pub fn is_conflict(layout: &Layout, pair: Pair, finding: &Finding) -> bool {
    let mut elements = service_first(&layout.building, pair);
    by_evidence(layout, &mut elements, finding, &mut Witnesses::new()).nature() == Nature::Conflict
}

fn service_first(building: &Building, pair: Pair) -> [ElementId; 2] {
    let mut elements = building.movable_first(pair);
    elements.sort_by_key(|&id| building.side(id) != Side::Service);
    elements
}

/// What is said of one clash comes first. What is said of two families is about their material.
/// It hides no duplicate, and nothing in an access zone or in room that a rule keeps.
fn overruled(layout: &Layout, pair: Pair, finding: &Finding) -> Option<Reason> {
    let of_families = || {
        let rules = Some(layout.rules()).filter(|rules| !rules.natures.is_empty())?;
        let nature = rules.nature_of(pair.map(|id| layout.building.family(id)))?;
        let is_plain = finding.verdict.kind != Kind::Duplicate
            && finding.lower.is_none()
            && intruder(layout, pair, finding).is_none();
        is_plain.then_some(Reason::SetForFamilies(nature))
    };
    let own = [pair, layout.building.origins(pair)].into_iter().find_map(|pair| layout.overruled().get(&pair));
    let aside = || layout.asides().covering(&layout.building, pair).next().map(|_| Reason::SetAside);
    own.copied().map(Reason::SetForClash).or_else(aside).or_else(of_families)
}

/// The one of the two that is in the other's access zone.
fn intruder(layout: &Layout, [a, b]: Pair, finding: &Finding) -> Option<ElementId> {
    let enters = |[own, other]: &[ElementId; 2]| {
        let is_in = |zone| narrow_phase::verdict(layout.solid(*own), &zone, false, finding.limits.touching()).is_some();
        layout.solid(*other).any_zone().is_some_and(is_in)
    };
    if finding.verdict.kind != Kind::Clearance {
        return None;
    }
    [[a, b], [b, a]].into_iter().find(enters).map(|[own, _]| own)
}

fn by_evidence(layout: &Layout, elements: &mut [ElementId; 2], finding: &Finding, rests_on: &mut Witnesses) -> Reason {
    let building = &layout.building;
    let second = elements[1];
    if building.is_either_demolished(*elements) {
        elements.sort_by_key(|&id| !building.is_demolished(id));
        return Reason::Demolished;
    }
    if finding.verdict.kind == Kind::Duplicate {
        return Reason::Duplicate;
    }
    if let Some(intruder) = intruder(layout, *elements, finding) {
        elements.rotate_left(usize::from(intruder == second));
        return Reason::EntersZone;
    }
    match layout.checker.keeps(finding) {
        Keep::AllRound => by_contact(layout, elements, finding, rests_on),
        Keep::Headroom => {
            elements.sort_by_key(|&id| Some(id) == finding.lower);
            Reason::HangsLow
        }
        Keep::Above | Keep::Below => {
            let if_touching = by_contact(layout, elements, finding, rests_on);
            kept_room::judge(layout, elements, finding, if_touching)
        }
    }
}

fn by_contact(layout: &Layout, elements: &mut [ElementId; 2], finding: &Finding, rests_on: &mut Witnesses) -> Reason {
    let building = &layout.building;
    // A clearance clash is judged as if the gap were closed.
    let gap = if finding.verdict.kind == Kind::Clearance { finding.limits.clearance } else { 0.0 };
    let sides = elements.map(|id| building.side(id));
    if elements.iter().any(|&id| building.element(id).construct == Construct::Ground) {
        elements.sort_by_key(|&id| building.element(id).construct == Construct::Ground);
        return if sides == [Side::Fabric; 2] { Reason::BothFabric } else { Reason::Buried };
    }
    if let Some(reason) = accessories::judge(layout, elements, rests_on) {
        return reason;
    }
    if sides != [Side::Fabric; 2] && are_parts_of_one(building, *elements) {
        return Reason::PartsOfOne;
    }

    match sides {
        [Side::Fabric, Side::Fabric] => fabric::judge(layout, elements, gap),
        [Side::Service, Side::Service] if is_doubled(layout, *elements) => Reason::Doubled,
        [Side::Service, Side::Service] => joint::judge(layout, elements, gap, rests_on),
        [Side::Service, Side::Fabric] => service_in_fabric(layout, *elements, gap, rests_on),
        _ => Reason::Unknown,
    }
}

fn service_in_fabric(layout: &Layout, [service, host]: [ElementId; 2], gap: f64, rests_on: &mut Witnesses) -> Reason {
    let is_in_run = parts::is_part_of_run(layout, service);
    if !layout.building.element(host).construct.is_flat_host() {
        return if is_in_run { Reason::TakesNoOpening } else { Reason::CarriesNothing };
    }
    if !is_in_run {
        return seat::judge(layout, service, host, gap, rests_on);
    }
    match passage::judge(layout, service, host, gap, rests_on) {
        Reason::PassesThrough => Reason::PassesThrough,
        _ if embedding::is_embedded(layout, service, host, rests_on) => Reason::LaidIn,
        conflict => conflict,
    }
}

/// Whether they make up one machine or device. The runs of an assembly must still keep out of each other's way, and so
/// must the machines on one skid.
fn are_parts_of_one(building: &Building, [a, b]: [ElementId; 2]) -> bool {
    let [ours, theirs] = [a, b].map(|id| building.facts(id));
    let is_whole_and_part = ours.assembly == Some(theirs.entity) || theirs.assembly == Some(ours.entity);
    let has_run = [a, b].iter().any(|&id| building.element(building.host_or_self(id)).role.is_part());
    let is_on_skid = |id: ElementId| {
        let is_bulky =
            building.element(id).role == Role::Equipment || building.class(id).is_any(&["IfcBeam", "IfcColumn"]);
        is_bulky && !building.class(id).wholes.iter().any(|whole| whole == "IfcDistributionElement")
    };
    let are_siblings =
        ours.assembly.is_some() && ours.assembly == theirs.assembly && !has_run && !(is_on_skid(a) && is_on_skid(b));
    building.element(a).file == building.element(b).file && (is_whole_and_part || are_siblings)
}

/// Whether one device has been placed twice on one spot, the second time mirrored or turned.
fn is_doubled(layout: &Layout, both: [ElementId; 2]) -> bool {
    let building = &layout.building;
    let are_devices = both.iter().all(|&id| !building.element(building.host_or_self(id)).role.is_part());
    let are_alike = building.same_class(both) && building.family(both[0]) == building.family(both[1]);
    if !(are_devices && are_alike) {
        return false;
    }
    let [a, b] = both.map(|id| layout.solid(id));
    let have_one_shape = a.shape.vertices.len() == b.shape.vertices.len();
    let [a, b] = [a, b].map(|solid| solid.tight_bounds());
    have_one_shape && a.shared_volume(&b) >= SAME_SPOT * a.volume().max(b.volume())
}
