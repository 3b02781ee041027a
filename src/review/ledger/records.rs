//! Every clash ever seen, kept in step with the scene.

use super::comment::this_second;
use super::following::{POINT_DECIMALS, bound_approval, clashes_in_files, follow, still_clashes};
use super::gathering;
use super::history::{Cause, Choice, Entry};
use super::issue::Issues;
use super::rounds::{Revision, Round, Summary};
use crate::geometry::Pose;
use crate::model::length::round_to;
use crate::model::{Building, ElementId, Nature, Pair, pair};
use crate::review::matching::finder::Finder;
use crate::review::matching::{pieces, succession};
use crate::review::meeting::{Meeting, Numbered, RememberedView, Subject};
use crate::review::{Identity, Record, Status, Topic};
use crate::scene::{Clash, Clashes, Layout};
use bevy_ecs::prelude::Resource;
use jiff::Timestamp;
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

/// Fewer records than this are done on the spot, since waking other threads would cost more.
const RECORDS_A_TASK: usize = 256;

#[derive(Resource, Clone, Debug, Default)]
pub struct Ledger {
    /// In order of number.
    pub records: Vec<Record>,
    /// Numbers up to this one are spent.
    pub last_number: u32,
    /// The same for issues.
    pub last_issue: u32,
    pub issues: Issues,
    pub topics: Vec<Topic>,
    pub meeting: Meeting,
    pub views: Vec<RememberedView>,
    /// Oldest first.
    pub rounds: Vec<Round>,
    /// When the first clashes were found.
    pub started: Option<Timestamp>,
    by_pair: FxHashMap<Pair, usize>,
}

impl Ledger {
    /// Binds saved records to the elements that `finder` has found for them.
    pub fn of(mut records: Vec<Record>, finder: &Finder) -> Self {
        records.sort_by_key(|record| record.number);
        // Where two old clashes now look like one, the one that people have worked on gets it, or else the older.
        let mut order: Vec<usize> = (0..records.len()).collect();
        order.sort_by_key(|&index| !records[index].has_considered_decisions());
        let mut by_pair = FxHashMap::default();
        let mut has_changed_model = vec![false; records.len()];
        for index in order {
            let record = &mut records[index];
            let mut sightings = [finder.sight(&record.a), finder.sight(&record.b)];
            if let [Some((a, now_a)), Some((b, now_b))] = &sightings
                && !record.extra
            {
                has_changed_model[index] = now_a.model != record.a.model || now_b.model != record.b.model;
                let owner = if a == b { index } else { *by_pair.entry(pair(*a, *b)).or_insert(index) };
                if a == b || owner != index {
                    sightings = [None, None];
                    // While two models are merged in two steps, their elements are there twice. What only that made is not missing.
                    if (has_changed_model[index] || has_changed_model[owner]) && record.is_untouched() {
                        record.made_here = true;
                        record.decided = Default::default();
                        record.set_status(Status::New);
                    }
                }
            }
            record.live.elements = sightings.each_ref().map(|sighting| sighting.as_ref().map(|(id, _)| *id));
            // A record handed over in memory still remembers the files that it was last tested on.
            record.live.in_files = None;
            let [a, b] = sightings.map(|sighting| sighting.map(|(_, identity)| identity));
            record.identify(a.unwrap_or_else(|| record.a.clone()), b.unwrap_or_else(|| record.b.clone()));
        }
        let last_number = records.last().map_or(0, |record| record.number);
        let last_issue = records.iter().filter_map(|record| record.issue).max().unwrap_or_default();
        Self { records, last_number, last_issue, by_pair, ..Self::default() }
    }

    /// When a clash was first found: in a round of exports, or else at the start.
    pub fn found_on(&self, record: &Record) -> Option<Timestamp> {
        self.rounds.iter().find(|round| round.new.contains(&record.number)).map(|round| round.date).or(self.started)
    }

    pub fn numbered(&self) -> Numbered<'_> {
        Numbered { records: &self.records, issues: &self.issues, topics: &self.topics }
    }

    pub fn index_of(&self, pair: Pair) -> Option<usize> {
        self.by_pair.get(&pair).copied()
    }

    pub fn index_of_number(&self, number: u32) -> Option<usize> {
        self.records.binary_search_by_key(&number, |record| record.number).ok()
    }

    /// The records that are not dormant, each with its index.
    pub fn listed(&self) -> impl Iterator<Item = (usize, &Record)> {
        self.records.iter().enumerate().filter(|(_, record)| !record.live.dormant)
    }

    /// By number, the listed conflicts of each issue.
    pub fn by_issue(&self) -> FxHashMap<u32, Vec<&Record>> {
        let mut members = FxHashMap::<u32, Vec<&Record>>::default();
        for (_, record) in self.listed() {
            if let Some(number) = record.issue_now() {
                members.entry(number).or_default().push(record);
            }
        }
        members
    }

    pub fn open_count(&self) -> usize {
        self.listed().filter(|(_, record)| record.status.is_open()).count()
    }

    pub fn approved_pairs(&self) -> FxHashSet<Pair> {
        let approved = self.listed().filter(|(_, record)| record.status == Status::Approved);
        approved.filter_map(|(_, record)| record.both()).map(|[a, b]| pair(a, b)).collect()
    }

    pub fn overruled_pairs(&self) -> FxHashMap<Pair, Nature> {
        let set = self.records.iter().filter_map(|record| record.both().zip(record.chosen_nature()));
        set.map(|([a, b], nature)| (pair(a, b), nature)).collect()
    }

    /// Numbers new clashes and issues, and sets the automatic statuses. No verdict may be pending.
    pub fn sync(&mut self, layout: &Layout, clashes: &Clashes) {
        pieces::take_back(&mut self.records, &mut self.by_pair, layout, clashes);
        self.add_records(layout, clashes.iter());
        self.records.par_iter_mut().with_min_len(RECORDS_A_TASK).for_each(|record| follow(record, layout, clashes));
        self.gather_issues(&layout.building);
        self.number_topics();
    }

    /// The same, when nothing but these elements and their clashes has changed since the last time.
    pub fn sync_elements(&mut self, layout: &Layout, clashes: &Clashes, changed: &FxHashSet<ElementId>) {
        if changed.iter().any(|&id| layout.building.is_part(id)) {
            return self.sync(layout, clashes);
        }
        self.add_records(layout, changed.iter().flat_map(|&id| clashes.of(id)));
        for record in self
            .records
            .iter_mut()
            .filter(|record| record.live.elements.iter().flatten().any(|id| changed.contains(id)))
        {
            follow(record, layout, clashes);
        }
        self.gather_issues(&layout.building);
    }

    fn gather_issues(&mut self, building: &Building) {
        gathering::number_new(&mut self.records, building, &mut self.last_issue);
        self.issues.enter_new(&self.records);
        self.issues.take_headings(&mut self.records);
    }

    /// Gives a record to each of these clashes that has none.
    fn add_records<'a>(&mut self, layout: &Layout, clashes: impl Iterator<Item = (Pair, &'a Clash)>) {
        let building = &layout.building;
        let mut fresh: Vec<(Pair, &Clash)> = clashes.filter(|(pair, _)| !self.by_pair.contains_key(pair)).collect();
        let pairs: Vec<Pair> = fresh.iter().map(|(pair, _)| *pair).collect();
        let served = pieces::lend(&mut self.records, &mut self.by_pair, layout, &pairs);
        fresh.retain(|(pair, _)| !served.contains(pair));
        if fresh.is_empty() {
            return;
        }
        fresh.sort_unstable_by_key(|(pair, clash)| {
            (clash.kind(), building.element(building.movable_first(*pair)[0]).trade, *pair)
        });
        fresh.dedup_by_key(|(pair, _)| *pair);
        let old_keys = self.records.iter().map(|record| record.first_ids.as_str());
        let old_keys: FxHashSet<&str> = old_keys.filter(|key| !key.is_empty()).collect();
        let new_record = |(place, (pair, clash)): (usize, &(Pair, &Clash))| {
            let both = building.movable_first(*pair);
            let mut record = Record::new(
                self.last_number + 1 + place as u32,
                clash.kind(),
                both.map(|id| Identity::of(building, id)),
            );
            record.live.elements = both.map(Some);
            // Ids that repeat, or that an older clash began with, would give two clashes one key.
            let key = record.stable_key();
            if record.a.duplicate_ids + record.b.duplicate_ids > 0 || old_keys.contains(key.as_str()) {
                record.first_ids = format!("{key} {:x}", record.a.present_key() ^ record.b.present_key());
            }
            record
        };
        let mut records: Vec<Record> =
            fresh.par_iter().with_min_len(RECORDS_A_TASK).enumerate().map(new_record).collect();
        pieces::mark_extras(&self.records, &mut records, building);
        self.by_pair.extend(fresh.iter().map(|(pair, _)| *pair).zip(self.records.len()..));
        self.last_number += records.len() as u32;
        self.records.extend(records);
        self.started.get_or_insert_with(this_second);
    }

    /// The first [`Ledger::sync`] after a model was exported anew. Returns what its round has changed so far.
    pub fn sync_revision(&mut self, layout: &Layout, clashes: &Clashes, revision: &Revision) -> Summary {
        let mut round = Round::taking(&mut self.rounds, revision);
        for (index, saved) in revision.saved.iter().enumerate() {
            let rebuilt = [&saved.a, &saved.b].map(|side| revision.has_rebuilt(side));
            // The author may have made a fix only in part, or in another way.
            let was_fixed = saved.status == Status::FixProposed && !saved.a.removed;
            self.pass_to_successors(index, saved, [rebuilt[0] || was_fixed, rebuilt[1]], layout, clashes);
            let record = &mut self.records[index];
            if rebuilt == [false; 2] {
                bound_approval(record, saved, layout);
            }
            // A straight that went as proposed is not missing.
            record.a.removed |= rebuilt[0] && record.live.elements[0].is_none();
            record.b.removed |= rebuilt[1] && record.live.elements[1].is_none();
            if record.both().is_some_and(|both| layout.building.are_adrift(both)) {
                continue;
            }
            // The export has had its chance, so a status that claims a fix must now be earned.
            record.status = match record.was.take().unwrap_or(record.status) {
                own @ (Status::Reviewed | Status::Approved) => own,
                Status::New if record.made_here || round.new.contains(&record.number) => Status::New,
                _ => Status::Active,
            };
        }
        self.sync(layout, clashes);
        let old_issues: Vec<Option<u32>> = self.records.iter().map(|record| record.issue).collect();
        gathering::regroup(&mut self.records, &layout.building, &mut self.last_issue);
        self.issues.enter_new(&self.records);
        self.follow_merged_issues(&old_issues);
        self.pass_on_duties(&revision.saved, round.date);
        for record in self.records.iter().filter(|record| record.made_here && record.live.dormant) {
            round.new.remove(&record.number);
        }
        for (index, record) in self.records.iter_mut().enumerate().filter(|(_, record)| !record.live.dormant) {
            let saved = revision.saved.get(index);
            round.count(record, saved);
            if record.status != Status::Resolved {
                record.seen.old_boxes = None;
            } else if let Some(saved) = saved.filter(|saved| saved.status != Status::Resolved) {
                record.seen.old_boxes = saved.a.bounds.zip(saved.b.bounds).map(|boxes| Box::new(boxes.into()));
            }
            let is_notable =
                |before: Status| before != record.status && [before, record.status] != [Status::New, Status::Active];
            if saved.is_some_and(|saved| is_notable(saved.status)) {
                record.decided.history.push(Entry::now("", Choice::Status(record.status), Cause::Export));
            }
        }
        let summary = round.summary();
        self.rounds.push(round);
        summary
    }

    /// Takes the records along when a model is placed by `motion`. A placement is no design change, so a clash
    /// that it ends was never real, and goes dormant instead of being resolved.
    pub fn follow_placement(&mut self, [before, after]: [&Building; 2], file: u32, motion: &Pose) {
        let mut carried = FxHashSet::default();
        for record in &mut self.records {
            let moved = record.live.elements.map(|id| id.filter(|&id| after.element(id).file == file));
            for (identity, id) in [&mut record.a, &mut record.b].into_iter().zip(moved) {
                identity.bounds = id.map_or(identity.bounds, |id| Identity::of(after, id).bounds);
            }
            let Some(both) = record.both() else { continue };
            if moved == [None; 2] {
                continue;
            }
            record.live.in_files = None;
            if moved.contains(&None) {
                if !record.status.is_gone() && !before.are_adrift(both) {
                    record.made_here =
                        record.extra || !clashes_in_files(record, both.map(|id| after.origin(id)), after);
                }
                continue;
            }
            let carry = |point: [f64; 3]| {
                motion.transform_point(point.into()).to_array().map(|part| round_to(part, POINT_DECIMALS))
            };
            // An approval that was given before the model went astray is in the right place already.
            if let Some(approval) = &mut record.decided.approval
                && !approval.is_left_by(&record.seen, both.map(|id| &before.element(id).solid))
            {
                approval.point = carry(approval.point);
                approval.hole = approval.hole.map(|hole| hole.placed(motion));
            }
            record.seen.point = carry(record.seen.point);
            carried.extend([Subject::around(record), Subject::Clash(record.number)]);
        }
        self.carry_views(&carried, motion);
    }

    /// Moves a record whose own pair no longer clashes to a new clash that carries it on, if there is one.
    fn pass_to_successors(
        &mut self,
        index: usize,
        saved: &Record,
        rebuilt: [bool; 2],
        layout: &Layout,
        clashes: &Clashes,
    ) {
        let building = &layout.building;
        let record = &mut self.records[index];
        let own = record.both().map(|[a, b]| pair(a, b));
        // Successors are looked for in the files, where a clash that only a proposal has cleared still is.
        let still_stands = |both: Pair| {
            clashes.get(both).is_some() || still_clashes(saved, both, building, |id| &building.element(id).solid)
        };
        let is_owner = own.is_some_and(|own| self.by_pair.get(&own) == Some(&index));
        if (saved.made_here && rebuilt == [false; 2]) || (is_owner && own.is_some_and(still_stands)) {
            return;
        }
        let is_free = |both: Pair| clashes.get(both).is_some() && !self.by_pair.contains_key(&both);
        let Some([a, b]) = succession::successors(building, saved, record.live.elements, rebuilt, is_free) else {
            return;
        };
        if let Some(own) = own
            && is_owner
        {
            self.by_pair.remove(&own);
        }
        self.by_pair.insert(pair(a, b), index);
        let identity = |side: usize, id: ElementId, old: &Identity| {
            if record.live.elements[side] == Some(id) { old.clone() } else { Identity::of(building, id) }
        };
        record.identify(identity(0, a, &record.a), identity(1, b, &record.b));
        record.live.elements = [Some(a), Some(b)];
        // What a new part made is now a clash of the models.
        record.made_here = false;
        record.extra = false;
    }
}
