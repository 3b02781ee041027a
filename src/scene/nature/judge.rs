//! Choosing the test that fits a pair.

use super::reason::{Judgement, Reason, Witnesses};
use super::{fabric, joint, parts, passage, seat};
use crate::model::rules::checker::Finding;
use crate::model::{ElementId, Pair, Side};
use crate::narrow_phase::{self, Kind};
use crate::scene::layout::Layout;

/// The nature of a pair that clashes as it stands in `layout`.
pub fn judge(layout: &Layout, pair: Pair, finding: &Finding) -> Judgement {
    let building = &layout.building;
    let mut elements = building.movable_first(pair);
    if building.side(elements[0]) != Side::Service && building.side(elements[1]) == Side::Service {
        elements.reverse();
    }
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

/// What is said of two families is about their material. It hides no duplicate, and nothing in an access zone.
fn overruled(layout: &Layout, pair: Pair, finding: &Finding) -> Option<Reason> {
    let of_families = || {
        let rules = Some(layout.rules()).filter(|rules| !rules.natures.is_empty())?;
        let nature = rules.nature_of(pair.map(|id| layout.building.family(id)))?;
        let is_plain = finding.verdict.kind != Kind::Duplicate && intruder(layout, pair, finding).is_none();
        is_plain.then_some(Reason::SetForFamilies(nature))
    };
    let own = [pair, layout.building.origins(pair)].into_iter().find_map(|pair| layout.overruled().get(&pair));
    own.copied().map(Reason::SetForClash).or_else(of_families)
}

/// The one of the two that is in the other's access zone.
fn intruder(layout: &Layout, [a, b]: Pair, finding: &Finding) -> Option<ElementId> {
    let enters = |[own, other]: &[ElementId; 2]| {
        let is_in = |zone| narrow_phase::verdict(layout.solid(*own), &zone, false, finding.limits.touching()).is_some();
        layout.solid(*other).any_zone().is_some_and(is_in)
    };
    [[a, b], [b, a]].into_iter().filter(|_| finding.verdict.kind == Kind::Clearance).find(enters).map(|[own, _]| own)
}

fn by_evidence(layout: &Layout, elements: &mut [ElementId; 2], finding: &Finding, rests_on: &mut Witnesses) -> Reason {
    let building = &layout.building;
    let [first, second] = *elements;
    if finding.verdict.kind == Kind::Duplicate {
        return Reason::Duplicate;
    }
    if let Some(intruder) = intruder(layout, *elements, finding) {
        elements.rotate_left(usize::from(intruder == second));
        return Reason::EntersZone;
    }
    // A clearance clash is judged as if the gap were closed.
    let gap = if finding.verdict.kind == Kind::Clearance { finding.limits.clearance } else { 0.0 };
    match elements.map(|id| building.side(id)) {
        [Side::Fabric, Side::Fabric] => fabric::judge(layout, elements, gap),
        [Side::Service, Side::Service] => joint::judge(layout, *elements, gap, rests_on),
        [Side::Service, Side::Fabric] if building.element(second).construct.is_sheet() => {
            if parts::is_part_of_run(layout, first) {
                passage::judge(layout, first, second, gap, rests_on)
            } else {
                seat::judge(layout, first, second, gap, rests_on)
            }
        }
        [Side::Service, Side::Fabric] if parts::is_part_of_run(layout, first) => Reason::TakesNoOpening,
        [Side::Service, Side::Fabric] => Reason::CarriesNothing,
        _ => Reason::Unknown,
    }
}
