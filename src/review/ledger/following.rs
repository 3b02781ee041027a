//! Bringing one record up to date with the scene: its figures, and the statuses that Plenum sets.

use super::hole::Hole;
use super::record::HoleTest;
use super::seen::UNMEASURED;
use crate::geometry::{Obb, Solid};
use crate::model::length::round_to;
use crate::model::rules::{Keep, headroom};
use crate::model::{Building, Edit, ElementId, Nature, pair};
use crate::narrow_phase::{self, Gap, Kind, Limits};
use crate::review::{Identity, Record, SAME_PLACE, Status};
use crate::scene::{Clash, Clashes, Layout};

/// A record keeps its size to a hundredth of a millimetre, and its point to a tenth.
const SIZE_DECIMALS: usize = 5;
pub(in crate::review) const POINT_DECIMALS: usize = 4;

/// An element that lies within about 1° of an axis is square to it.
const SQUARE: f64 = 0.9998;

/// Brings one record up to date.
pub(in crate::review) fn follow(record: &mut Record, layout: &Layout, clashes: &Clashes) {
    record.live.dormant = false;
    record.live.approximate = false;
    let building = &layout.building;
    // A conflict that was saved without a trade, and is gone, would never get one.
    if record.seen.nature == Nature::Conflict && record.seen.trade.is_none() {
        record.seen.trade = record.live.elements[0].map(|id| building.element(id).trade);
    }
    // A typed-in element that was deleted, or whose adding was undone, is in no file to come back from.
    let is_deleted = |id: &ElementId| !layout.is_present(*id) && building.file(*id).is_typed();
    let Some(both) = record.both().filter(|both| !both.iter().any(is_deleted)) else {
        record.made_here |= record.both().is_some();
        record.live.dormant = record.made_here && !record.has_decisions();
        let went_as_proposed = record.a.removed || record.b.removed;
        return record.overlay(Some(if went_as_proposed { Status::Resolved } else { Status::Missing }));
    };

    let is_resting = record.extra && !both.iter().any(|&id| building.is_part(id));
    if let Some(clash) = clashes.get(pair(both[0], both[1]))
        && !is_resting
    {
        follow_clash(record, both, clash, layout);
    } else if record.made_here {
        record.live.dormant = true;
        record.overlay(None);
    } else if building.are_adrift(both) {
        // A model in the wrong place resolves nothing, so the record stays as it was.
    } else if clashes_in_files(record, both, building) {
        let is_edited = both.iter().any(|&id| layout.edit(id) != Edit::NONE);
        let is_removed = both.iter().any(|&id| !layout.is_present(id));
        let is_cleared = is_removed || (is_edited && !still_clashes(record, both, building, |id| layout.solid(id)));
        record.live.dormant = !is_cleared;
        record.overlay(is_cleared.then_some(Status::FixProposed));
    } else {
        record.overlay(Some(Status::Resolved));
    }
}

/// Brings a record up to date with its clash, which exists now.
fn follow_clash(record: &mut Record, both: [ElementId; 2], clash: &Clash, layout: &Layout) {
    let building = &layout.building;
    let limits = [clash.finding.limits.tolerance, clash.finding.limits.clearance];
    let keeps = layout.checker.keeps(&clash.finding);
    if (limits, keeps) != (record.seen.limits, record.seen.keeps) {
        record.seen.limits = limits;
        record.seen.keeps = keeps;
        record.live.in_files = None;
    }
    record.seen.nature = clash.nature();
    record.seen.trade = (record.seen.nature == Nature::Conflict).then(|| building.element(both[0]).trade);
    layout.checker.rule_name(clash.finding.rule).clone_into(&mut record.seen.rule);

    let origins = both.map(|id| building.origin(id));
    let is_edited = origins.iter().any(|&id| layout.edit(id) != Edit::NONE);
    // A conflict that an ignore rule failed to drop in the files was recorded before anything was edited.
    let has_lost_its_joint = is_edited
        && (record.made_here || record.seen.size == UNMEASURED)
        && clash.kind() != Kind::Duplicate
        && layout.rules().ignore.dropping(building, origins, |a, b| building.network.joins(a, b)).is_some();
    let is_added = record.extra || origins.iter().any(|&id| building.is_added(id));
    record.made_here = is_added || has_lost_its_joint || (is_edited && !clashes_in_files(record, origins, building));

    if let Some(measure) = &clash.measure {
        record.live.approximate = measure.approximate;
        let point = measure.point.to_array().map(|part| round_to(part, POINT_DECIMALS));
        record.measure(clash.kind(), round_to(measure.size(), SIZE_DECIMALS), point);
    }
    let has_lapsed = !approval_holds(record, both, layout);
    record.overlay(has_lapsed.then_some(Status::Active));
}

/// True for a clash that has no approval. One that holds and has no hole yet is given the present one.
pub fn approval_holds(record: &mut Record, both: [ElementId; 2], layout: &Layout) -> bool {
    let Record { seen, decided, live, .. } = record;
    let Some(approval) = &mut decided.approval else { return true };
    if approval.is_worsened_by(seen) {
        return false;
    }
    if layout.building.is_adrift(layout.building.element(both[0]).file) {
        return true;
    }
    let solids = both.map(|id| layout.solid(id));
    if approval.is_left_by(seen, solids) {
        return false;
    }
    let boxes = solids.map(|solid| solid.obb);
    if let Some(test) = &live.hole_test
        && test.approval == *approval
        && test.boxes == boxes
    {
        return test.is_covered;
    }
    let is_covered = approval.covers(seen, solids);
    if approval.hole.is_none() && approval.kind == seen.kind {
        approval.hole = Hole::between(approval.kind, approval.size, solids);
    }
    live.hole_test = Some(Box::new(HoleTest { approval: *approval, boxes, is_covered }));
    is_covered
}

/// An approval that was saved without its hole meets a new export. That hole lay within the boxes that both elements had
/// in `saved`, so one that now goes beyond those is not the approved one. The boxes of a turned element say too little, so
/// there the approval lapses with any change but a host that has only grown.
pub(super) fn bound_approval(record: &mut Record, saved: &Record, layout: &Layout) {
    let Some(both) = record.both().filter(|both| both.iter().all(|&id| layout.edit(id) == Edit::NONE)) else { return };
    let Some(approval) = record.decided.approval.as_mut().filter(|own| own.hole.is_none() && own.kind == Kind::Hard)
    else {
        return;
    };
    let [Some(a), Some(b)] = [&saved.a, &saved.b].map(|side| side.bounds.as_ref().map(Identity::unflatten)) else {
        return;
    };
    let solids = both.map(|id| layout.solid(id));
    let is_turned = |solid: &&Solid| solid.obb.axis(solid.obb.half.max_position()).abs().max_element() < SQUARE;
    let [own, host] = solids.map(Solid::tight_bounds);
    let is_as_it_was = own.difference(&a) <= SAME_PLACE && host.grown(SAME_PLACE).holds(&b);
    if solids.iter().any(is_turned) && !is_as_it_was {
        approval.hole = Some(Hole::unknown(approval.point));
        return;
    }
    let common = a.intersection(&b);
    let bound = Hole::of_box(Obb::aligned(common));
    // A point outside those was approved where a proposal had taken it.
    if common.contains(approval.point.into()) && !bound.covers(Kind::Hard, approval.size, solids) {
        approval.hole = Some(bound);
    }
}

pub(in crate::review) fn clashes_in_files(record: &mut Record, both: [ElementId; 2], building: &Building) -> bool {
    if record.live.in_files.is_none() {
        record.live.in_files = Some(still_clashes(record, both, building, |id| &building.element(id).solid));
    }
    record.live.in_files == Some(true)
}

/// Whether the elements, standing as `solid` gives them, break the limits that the clash was last found under.
pub(in crate::review) fn still_clashes<'a>(
    record: &Record,
    [a, b]: [ElementId; 2],
    building: &Building,
    solid: impl Fn(ElementId) -> &'a Solid,
) -> bool {
    let [tolerance, clearance] = record.seen.limits;
    let limits = Limits { tolerance, clearance };
    let breaks =
        |limits: Limits| narrow_phase::verdict(solid(a), solid(b), building.same_class([a, b]), limits).is_some();
    let mut both_ways = [[a, b], [b, a]].into_iter();
    match record.seen.keeps {
        Keep::AllRound => breaks(limits),
        Keep::Above | Keep::Below => {
            breaks(limits.touching())
                || both_ways.any(|[lower, upper]| Gap::between(solid(lower), solid(upper), limits).is_some())
        }
        Keep::Headroom => {
            let rooms = building.room_at(record.seen.point.into()).map(std::slice::from_ref);
            both_ways
                .any(|both| headroom::least(building, both, both.map(&solid), rooms, clearance, |_| false).is_some())
        }
    }
}
