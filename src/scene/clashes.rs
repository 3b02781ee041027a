//! The clashes that exist right now.

use super::Layout;
use super::nature::Judgement;
use crate::model::rules::Ignore;
use crate::model::rules::checker::Finding;
use crate::model::{ElementId, Nature, Pair, pair};
use crate::narrow_phase::{Kind, Measure};
use crate::words::grouped;
use bevy_ecs::prelude::*;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

/// Past this many, further clashes are not kept and the check says that it is incomplete.
const MAX_CLASHES: usize = 1_000_000;

#[derive(Clone, Debug)]
pub struct Clash {
    pub finding: Finding,
    pub judgement: Judgement,
    /// Follows the verdict. A is the element with the lower id.
    pub measure: Option<Measure>,
    /// The [`Clashes::changes`] when it was found.
    found_after: u64,
}

impl Clash {
    pub fn kind(&self) -> Kind {
        self.finding.verdict.kind
    }

    pub fn nature(&self) -> Nature {
        self.judgement.reason.nature()
    }
}

#[derive(Resource, Clone, Default)]
pub struct Clashes {
    live: FxHashMap<Pair, Clash>,
    dropped: FxHashMap<Pair, Ignore>,
    /// By element, those that it has a live or dropped finding with.
    partners: FxHashMap<ElementId, SmallVec<[ElementId; 4]>>,
    unmeasured: Vec<Pair>,
    /// The clashes from before the rules last changed. Their sizes hold until something moves.
    previous: FxHashMap<Pair, Clash>,
    /// Elements whose clashes have changed since the highlight stage last ran.
    touched: Vec<ElementId>,
    /// By element, the clashes of others whose natures rest on it. Some may have gone since.
    resting: FxHashMap<ElementId, SmallVec<[Pair; 2]>>,
    /// Clashes whose natures are to be judged again.
    doubts: Vec<Pair>,
    /// Counts whatever could change a nature.
    changes: u64,
    kind_counts: [usize; 3],
    nature_counts: [usize; Nature::ALL.len()],
    dropped_counts: [usize; Ignore::ALL.len()],
    overflowed: bool,
    /// Why the broad phase has left some pairs out.
    left_out: Vec<String>,
}

impl Clashes {
    pub fn len(&self) -> usize {
        self.live.len()
    }

    pub fn is_empty(&self) -> bool {
        self.live.is_empty()
    }

    pub fn count(&self, kind: Kind) -> usize {
        self.kind_counts[kind as usize]
    }

    pub fn count_of(&self, nature: Nature) -> usize {
        self.nature_counts[nature as usize]
    }

    /// How many pairs would be clashes but for this ignore rule.
    pub fn dropped(&self, rule: Ignore) -> usize {
        self.dropped_counts[rule as usize]
    }

    /// How many rest on a mesh with no proper inside, as far as they are measured.
    pub fn approximate_count(&self) -> usize {
        self.live.values().filter(|clash| clash.measure.is_some_and(|measure| measure.approximate)).count()
    }

    pub fn dropped_total(&self) -> usize {
        self.dropped.len()
    }

    pub fn dropped_by(&self, pair: Pair) -> Option<Ignore> {
        self.dropped.get(&pair).copied()
    }

    pub fn get(&self, pair: Pair) -> Option<&Clash> {
        self.live.get(&pair)
    }

    /// That of two elements or, where one has been cut into parts, the worst of those parts.
    pub fn between(&self, layout: &Layout, [a, b]: [ElementId; 2]) -> Option<&Clash> {
        let whole = match [a, b].map(|id| layout.is_present(id)) {
            [true, true] => return self.get(pair(a, b)),
            [true, false] => a,
            [false, _] => b,
        };
        let pieces = self.of(whole).filter(|(own, _)| layout.building.origins(*own) == layout.building.origins([a, b]));
        pieces.map(|(_, clash)| clash).max_by_key(|clash| clash.nature() == Nature::Conflict)
    }

    /// The measurements of a clash, with `a` as A.
    pub fn measure(&self, [a, b]: [ElementId; 2]) -> Option<Measure> {
        self.get(pair(a, b))?.measure.map(|measure| if a < b { measure } else { measure.swapped() })
    }

    /// In no particular order.
    pub fn iter(&self) -> impl Iterator<Item = (Pair, &Clash)> {
        self.live.iter().map(|(&pair, clash)| (pair, clash))
    }

    pub fn of(&self, id: ElementId) -> impl Iterator<Item = (Pair, &Clash)> {
        let pairs = self.partners.get(&id).into_iter().flatten().map(move |&other| pair(id, other));
        pairs.filter_map(|pair| Some((pair, self.live.get(&pair)?)))
    }

    /// At most this many clashes are still to be measured.
    pub fn unmeasured(&self) -> usize {
        self.unmeasured.len()
    }

    pub(super) fn has_unmeasured_conflict(&self) -> bool {
        self.unmeasured.iter().rev().any(|&pair| self.is_conflict(pair))
    }

    fn is_conflict(&self, pair: Pair) -> bool {
        self.get(pair).is_some_and(|clash| clash.nature() == Nature::Conflict)
    }

    /// Why these may not be all of the clashes. Empty when they are.
    pub fn shortfalls(&self) -> impl Iterator<Item = String> {
        let overflow = self.overflowed.then(|| {
            let is_clearance = self.count(Kind::Clearance) * 2 > self.len();
            let advice = if is_clearance {
                "most come of the clearance, so ask for less"
            } else {
                "narrow the check with rules"
            };
            format!("only the first {} clashes are listed; {advice}", grouped(MAX_CLASHES as u64))
        });
        self.left_out.clone().into_iter().chain(overflow)
    }

    pub(super) fn insert(&mut self, both: Pair, finding: Finding, judgement: Judgement) {
        if self.live.len() >= MAX_CLASHES {
            self.overflowed = true;
            return;
        }
        self.introduce(both);
        self.note_witnesses(both, &judgement);
        let is_all_round = |finding: &Finding| finding.lower.is_none();
        let is_alike =
            |old: &Clash| old.kind() == finding.verdict.kind && is_all_round(&old.finding) && is_all_round(&finding);
        let measure = self.previous.remove(&both).filter(is_alike).and_then(|old| old.measure);
        self.kind_counts[finding.verdict.kind as usize] += 1;
        self.nature_counts[judgement.reason.nature() as usize] += 1;
        self.live.insert(both, Clash { finding, judgement, measure, found_after: self.changes });
        self.unmeasured.extend(measure.is_none().then_some(both));
        self.touched.extend(both);
    }

    pub(super) fn insert_dropped(&mut self, both: Pair, rule: Ignore) {
        self.introduce(both);
        self.dropped.insert(both, rule);
        self.dropped_counts[rule as usize] += 1;
    }

    fn introduce(&mut self, [a, b]: Pair) {
        self.partners.entry(a).or_default().push(b);
        self.partners.entry(b).or_default().push(a);
    }

    fn note_witnesses(&mut self, both: Pair, judgement: &Judgement) {
        for &witness in &judgement.rests_on {
            let known = self.resting.entry(witness).or_default();
            if !known.contains(&both) {
                known.push(both);
            }
        }
    }

    pub(super) fn set_judgement(&mut self, both: Pair, judgement: Judgement) {
        self.note_witnesses(both, &judgement);
        let Some(clash) = self.live.get_mut(&both) else { return };
        if clash.judgement.reason != judgement.reason {
            self.nature_counts[clash.nature() as usize] -= 1;
            self.nature_counts[judgement.reason.nature() as usize] += 1;
            self.touched.extend(both);
        }
        clash.judgement = judgement;
    }

    pub(super) fn resting_on(&self, id: ElementId) -> impl Iterator<Item = Pair> {
        self.resting.get(&id).into_iter().flatten().copied()
    }

    pub(super) fn doubt(&mut self, pairs: Vec<Pair>) {
        self.changes += pairs.len() as u64;
        self.doubts.extend(pairs);
    }

    pub(super) fn doubt_all(&mut self) {
        self.changes += 1;
        self.doubts.extend(self.live.keys());
    }

    /// False for a clash that was found, and so judged, in the layout as that is now.
    pub(super) fn was_judged_earlier(&self, pair: Pair) -> bool {
        self.get(pair).is_some_and(|clash| clash.found_after != self.changes)
    }

    pub(super) fn has_doubts(&self) -> bool {
        !self.doubts.is_empty()
    }

    pub(super) fn take_doubts(&mut self) -> Vec<Pair> {
        std::mem::take(&mut self.doubts)
    }

    /// Drops all that is known about an element's pairs.
    pub(super) fn forget(&mut self, id: ElementId) {
        self.previous = FxHashMap::default();
        self.changes += 1;
        self.touched.push(id);
        self.doubts.extend(self.resting.remove(&id).into_iter().flatten());
        for other in self.partners.remove(&id).into_iter().flatten() {
            self.partners.entry(other).or_default().retain(|partner| *partner != id);
            if let Some(clash) = self.live.remove(&pair(id, other)) {
                self.kind_counts[clash.kind() as usize] -= 1;
                self.nature_counts[clash.nature() as usize] -= 1;
                self.touched.push(other);
            } else if let Some(rule) = self.dropped.remove(&pair(id, other)) {
                self.dropped_counts[rule as usize] -= 1;
            }
        }
    }

    /// Forgets everything, for a check that starts afresh.
    pub(super) fn restart(&mut self, left_out: Vec<String>) {
        let mut touched = std::mem::take(&mut self.touched);
        touched.extend(self.partners.keys());
        let mut previous = std::mem::take(&mut self.previous);
        previous.extend(self.live.drain());
        *self = Self { touched, previous, left_out, ..Self::default() };
    }

    pub(super) fn set_measure(&mut self, pair: Pair, measure: Measure) {
        if let Some(clash) = self.live.get_mut(&pair) {
            clash.measure = Some(measure);
            self.touched.extend(pair);
        }
    }

    /// The conflicts are at the end, where the work starts, since they are what is listed first.
    pub(super) fn take_unmeasured(&mut self) -> Vec<Pair> {
        let mut waiting = std::mem::take(&mut self.unmeasured);
        waiting.sort_by_cached_key(|&pair| (self.is_conflict(pair), pair));
        waiting.dedup();
        waiting
    }

    pub(super) fn return_unmeasured(&mut self, waiting: Vec<Pair>) {
        self.unmeasured = waiting;
    }

    pub(super) fn touch(&mut self, ids: Vec<ElementId>) {
        self.touched.extend(ids);
    }

    pub(super) fn touch_all(&mut self) {
        self.touched.extend(self.partners.keys());
    }

    pub(super) fn has_touched(&self) -> bool {
        !self.touched.is_empty()
    }

    pub(super) fn take_touched(&mut self) -> Vec<ElementId> {
        std::mem::take(&mut self.touched)
    }
}
