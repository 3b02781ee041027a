//! Bringing one record up to date with the scene: its figures, and the statuses that Plenum sets.

use super::record::UNMEASURED;
use crate::geometry::Solid;
use crate::model::length::round_to;
use crate::model::{Building, Edit, ElementId, Nature, pair};
use crate::narrow_phase::{self, Kind, Limits};
use crate::review::{Record, Status};
use crate::scene::{Clash, Clashes, Layout};

/// A record keeps its size to a hundredth of a millimetre, and its point to a tenth.
const SIZE_DECIMALS: usize = 5;
pub(in crate::review) const POINT_DECIMALS: usize = 4;

/// Brings one record up to date.
pub(in crate::review) fn follow(record: &mut Record, layout: &Layout, clashes: &Clashes) {
    record.dormant = false;
    record.approximate = false;
    let building = &layout.building;
    // A project of version 1 has no trades, and a conflict that is gone would never get one.
    if record.nature == Nature::Conflict && record.trade.is_none() {
        record.trade = record.elements[0].map(|id| building.element(id).trade);
    }
    // A typed-in element that was deleted, or whose adding was undone, is in no file to come back from.
    let is_deleted = |id: &ElementId| !layout.is_present(*id) && building.file(*id).is_typed();
    let Some(both) = record.both().filter(|both| !both.iter().any(is_deleted)) else {
        record.made_here |= record.both().is_some();
        record.dormant = record.made_here && !record.has_decisions();
        let went_as_proposed = record.a.removed || record.b.removed;
        return record.overlay(Some(if went_as_proposed { Status::Resolved } else { Status::Missing }));
    };

    let is_resting = record.extra && !both.iter().any(|&id| building.is_part(id));
    if let Some(clash) = clashes.get(pair(both[0], both[1])).filter(|_| !is_resting) {
        follow_clash(record, both, clash, layout);
    } else if record.made_here {
        record.dormant = true;
        record.overlay(None);
    } else if building.are_adrift(both) {
        // A model in the wrong place resolves nothing, so the record stays as it was.
    } else if clashes_in_files(record, both, building) {
        let is_edited = both.iter().any(|&id| layout.edit(id) != Edit::NONE);
        let is_removed = both.iter().any(|&id| !layout.is_present(id));
        let is_cleared = is_removed || (is_edited && !still_clashes(record, both, building, |id| layout.solid(id)));
        record.dormant = !is_cleared;
        record.overlay(is_cleared.then_some(Status::FixProposed));
    } else {
        record.overlay(Some(Status::Resolved));
    }
}

/// Brings a record up to date with its clash, which exists now.
fn follow_clash(record: &mut Record, both: [ElementId; 2], clash: &Clash, layout: &Layout) {
    let building = &layout.building;
    let limits = [clash.finding.limits.tolerance, clash.finding.limits.clearance];
    if limits != record.limits {
        record.limits = limits;
        record.in_files = None;
    }
    record.nature = clash.nature();
    record.trade = (record.nature == Nature::Conflict).then(|| building.element(both[0]).trade);
    layout.checker.rule_name(clash.finding.rule).clone_into(&mut record.rule);

    let origins = both.map(|id| building.origin(id));
    let is_edited = origins.iter().any(|&id| layout.edit(id) != Edit::NONE);
    // A conflict that an ignore rule failed to drop in the files was recorded before anything was edited.
    let has_lost_its_joint = is_edited
        && (record.made_here || record.size == UNMEASURED)
        && clash.kind() != Kind::Duplicate
        && layout.rules().ignore.dropping(building, origins, |a, b| building.network.joins(a, b)).is_some();
    let is_added = record.extra || origins.iter().any(|&id| building.is_added(id));
    record.made_here = is_added || has_lost_its_joint || (is_edited && !clashes_in_files(record, origins, building));

    if let Some(measure) = &clash.measure {
        record.approximate = measure.approximate;
        let point = measure.point.to_array().map(|part| round_to(part, POINT_DECIMALS));
        record.measure(clash.kind(), round_to(measure.size(), SIZE_DECIMALS), point);
    }
    let is_adrift = building.is_adrift(building.element(both[0]).file);
    let has_lapsed = record.approved_as.is_some()
        && (record.has_outgrown_approval()
            || (!is_adrift && record.has_left_approved_place(both.map(|id| layout.solid(id).reach()))));
    record.overlay(has_lapsed.then_some(Status::Active));
}

pub(in crate::review) fn clashes_in_files(record: &mut Record, both: [ElementId; 2], building: &Building) -> bool {
    if record.in_files.is_none() {
        record.in_files = Some(still_clashes(record, both, building, |id| &building.element(id).solid));
    }
    record.in_files == Some(true)
}

/// Whether the elements, standing as `solid` gives them, break the limits that the clash was last found under.
pub(in crate::review) fn still_clashes<'a>(
    record: &Record,
    [a, b]: [ElementId; 2],
    building: &Building,
    solid: impl Fn(ElementId) -> &'a Solid,
) -> bool {
    let [tolerance, clearance] = record.limits;
    narrow_phase::verdict(solid(a), solid(b), building.same_class([a, b]), Limits { tolerance, clearance }).is_some()
}
