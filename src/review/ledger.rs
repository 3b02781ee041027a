//! Every clash ever seen, kept in step with the scene.

use super::{Identity, Record, Status, Topic};
use crate::geometry::Solid;
use crate::model::length::round_to;
use crate::model::{Building, Edit, ElementId, Pair, pair};
use crate::narrow_phase::{self, Kind, Limits};
use crate::scene::{Clash, Clashes, Layout};
use crate::words::counted;
use bevy_ecs::prelude::Resource;
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};
use serde::Serialize;

/// The size of a clash that has been found but not yet measured.
const UNMEASURED: f64 = 0.0;
/// A record keeps its size to a hundredth of a millimetre, and its point to a tenth.
const SIZE_DECIMALS: usize = 5;
const POINT_DECIMALS: usize = 4;

#[derive(Resource, Clone, Debug, Default)]
pub struct Ledger {
    /// In order of number.
    pub records: Vec<Record>,
    /// Numbers up to this one are spent.
    pub last_number: u32,
    pub topics: Vec<Topic>,
    by_pair: FxHashMap<Pair, usize>,
}

/// What a new export changed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Summary {
    pub new: usize,
    pub persisting: usize,
    pub resolved: usize,
    pub missing: usize,
    pub reopened: usize,
    pub adopted_moves: usize,
    pub adopted_removals: usize,
}

impl std::fmt::Display for Summary {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        let Self { new, persisting, resolved, missing, reopened, adopted_moves, adopted_removals } = *self;
        write!(f, "{new} new, {persisting} persisting, {resolved} resolved, {missing} missing")?;
        if reopened > 0 {
            write!(f, "; {reopened} reopened")?;
        }
        if adopted_moves > 0 {
            write!(f, "; {} confirmed", counted(adopted_moves, "proposed move"))?;
        }
        if adopted_removals > 0 {
            write!(f, "; {} confirmed", counted(adopted_removals, "proposed removal"))?;
        }
        Ok(())
    }
}

impl Ledger {
    /// Binds saved records to a building. `find` gives the element for an identity.
    pub fn new(
        mut records: Vec<Record>,
        last_number: u32,
        topics: Vec<Topic>,
        building: &Building,
        find: impl Fn(&Identity) -> Option<ElementId>,
    ) -> Self {
        records.sort_by_key(|record| record.number);
        let mut by_pair = FxHashMap::default();
        for (index, record) in records.iter_mut().enumerate() {
            let key = record.stable_key();
            record.elements = [find(&record.a), find(&record.b)];
            // A record handed over in memory still remembers the files that it was last tested on.
            record.in_files = None;
            if let Some([a, b]) = record.both()
                && (a == b || *by_pair.entry(pair(a, b)).or_insert(index) != index)
            {
                // Two old clashes now look like one. The older keeps it, and this one its decisions.
                record.elements[1] = None;
            }
            for (identity, element) in [&mut record.a, &mut record.b].into_iter().zip(record.elements) {
                *identity = element.map_or_else(|| identity.clone(), |id| Identity::of(building, id));
            }
            if record.stable_key() != key {
                record.first_ids = key;
            }
        }
        let last_number = records.last().map_or(0, |record| record.number).max(last_number);
        Self { records, last_number, topics, by_pair }
    }

    pub fn index_of(&self, pair: Pair) -> Option<usize> {
        self.by_pair.get(&pair).copied()
    }

    pub fn index_of_number(&self, number: u32) -> Option<usize> {
        self.records.binary_search_by_key(&number, |record| record.number).ok()
    }

    /// The records that are not dormant, each with its index.
    pub fn listed(&self) -> impl Iterator<Item = (usize, &Record)> {
        self.records.iter().enumerate().filter(|(_, record)| !record.dormant)
    }

    pub fn open_count(&self) -> usize {
        self.listed().filter(|(_, record)| record.status.is_open()).count()
    }

    pub fn approved_pairs(&self) -> FxHashSet<Pair> {
        let approved = self.listed().filter(|(_, record)| record.status == Status::Approved);
        approved.filter_map(|(_, record)| record.both()).map(|[a, b]| pair(a, b)).collect()
    }

    /// Numbers new clashes and sets the automatic statuses. No verdict may be pending.
    pub fn sync(&mut self, layout: &Layout, clashes: &Clashes) {
        let building = &layout.building;
        let mut fresh: Vec<(Pair, &Clash)> =
            clashes.iter().filter(|(pair, _)| !self.by_pair.contains_key(pair)).collect();
        fresh.sort_unstable_by_key(|(pair, clash)| {
            (clash.kind(), building.element(building.movable_first(*pair)[0]).trade, *pair)
        });
        let first = self.last_number + 1;
        let numbered = fresh.par_iter().enumerate();
        self.by_pair.extend(fresh.iter().map(|(pair, _)| *pair).zip(self.records.len()..));
        self.records.par_extend(
            numbered.map(|(place, (pair, clash))| new_record(building, first + place as u32, *pair, clash)),
        );
        self.last_number += fresh.len() as u32;
        for record in &mut self.records {
            follow(record, layout, clashes);
        }
    }

    /// The first [`Ledger::sync`] after a model was exported anew. It counts what changed into `summary`.
    pub fn sync_revision(&mut self, layout: &Layout, clashes: &Clashes, summary: &mut Summary) {
        let before: Vec<(Status, bool)> = self.records.iter().map(|record| (record.status, record.made_here)).collect();
        for record in &mut self.records {
            // The export has had its chance, so a status that claims a fix must now be earned.
            record.status = match record.was.take().unwrap_or(record.status) {
                own @ (Status::Reviewed | Status::Approved) => own,
                Status::New if record.made_here => Status::New,
                _ => Status::Active,
            };
        }
        self.sync(layout, clashes);
        summary.new += self.records.len() - before.len();
        for (record, (before, was_made_here)) in self.records.iter().zip(before).filter(|(record, _)| !record.dormant) {
            match record.status {
                Status::Resolved => summary.resolved += usize::from(before != Status::Resolved),
                Status::Missing => summary.missing += usize::from(before != Status::Missing),
                // A clash that a proposed move made is new to the models once an export adopts the move.
                _ if was_made_here && !record.made_here => summary.new += 1,
                status => {
                    summary.persisting += 1;
                    summary.reopened += usize::from(status.is_open() && !before.is_open());
                }
            }
        }
    }
}

fn new_record(building: &Building, number: u32, pair: Pair, clash: &Clash) -> Record {
    let [a, b] = building.movable_first(pair);
    Record {
        number,
        status: Status::New,
        was: None,
        kind: clash.kind(),
        a: Identity::of(building, a),
        b: Identity::of(building, b),
        rule: String::new(),
        limits: [0.0; 2],
        size: UNMEASURED,
        point: building.element(a).solid.obb.center.to_array(),
        approved_as: None,
        made_here: false,
        group: String::new(),
        assignee: String::new(),
        due: None,
        comments: Vec::new(),
        first_ids: String::new(),
        elements: [Some(a), Some(b)],
        dormant: false,
        approximate: false,
        in_files: None,
    }
}

/// Brings one record up to date.
fn follow(record: &mut Record, layout: &Layout, clashes: &Clashes) {
    record.dormant = false;
    record.approximate = false;
    let building = &layout.building;
    // A typed-in element that was deleted, or whose adding was undone, is in no file to come back from.
    let is_deleted = |id: &ElementId| !layout.is_present(*id) && building.file(*id).is_typed();
    let Some(both) = record.both().filter(|both| !both.iter().any(is_deleted)) else {
        record.made_here |= record.both().is_some();
        record.dormant = record.made_here && !record.has_decisions();
        let went_as_proposed = record.a.removed || record.b.removed;
        return record.overlay(Some(if went_as_proposed { Status::Resolved } else { Status::Missing }));
    };

    if let Some(clash) = clashes.get(pair(both[0], both[1])) {
        follow_clash(record, both, clash, layout);
    } else if record.made_here {
        record.dormant = true;
        record.overlay(None);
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
    layout.checker.rule_name(clash.finding.rule).clone_into(&mut record.rule);

    let is_edited = both.iter().any(|&id| layout.edit(id) != Edit::NONE);
    let has_lost_its_joint = clash.kind() != Kind::Duplicate
        && layout.rules().ignore.dropping(building, both, |a, b| building.joints.joins(a, b)).is_some();
    let is_added = both.iter().any(|&id| building.is_added(id));
    record.made_here = is_added || has_lost_its_joint || (is_edited && !clashes_in_files(record, both, building));

    if let Some(measure) = &clash.measure {
        record.kind = clash.kind();
        record.approximate = measure.approximate;
        record.size = round_to(measure.size(), SIZE_DECIMALS);
        record.point = measure.point.to_array().map(|part| round_to(part, POINT_DECIMALS));
        // A clash can be approved before its first size is in, and then that size is what was approved.
        if record.approved_as == Some((record.kind, UNMEASURED)) {
            record.approved_as = Some((record.kind, record.size));
        }
    }
    record.overlay(record.has_outgrown_approval().then_some(Status::Active));
}

fn clashes_in_files(record: &mut Record, both: [ElementId; 2], building: &Building) -> bool {
    if record.in_files.is_none() {
        record.in_files = Some(still_clashes(record, both, building, |id| &building.element(id).solid));
    }
    record.in_files == Some(true)
}

/// Whether the elements, standing as `solid` gives them, break the limits that the clash was last found under.
fn still_clashes<'a>(
    record: &Record,
    [a, b]: [ElementId; 2],
    building: &Building,
    solid: impl Fn(ElementId) -> &'a Solid,
) -> bool {
    let [tolerance, clearance] = record.limits;
    narrow_phase::verdict(solid(a), solid(b), building.same_class([a, b]), Limits { tolerance, clearance }).is_some()
}
