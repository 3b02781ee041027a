//! Rules bound to a building: the one place that applies them to a pair.

use super::settings::{Ignore, MAX_RULES, Rules};
use crate::geometry::Solid;
use crate::model::{Building, ElementId, Pair};
use crate::narrow_phase::{self, Kind, Limits, Verdict};
use std::sync::Arc;

/// A pair that breaks a rule.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Finding {
    pub verdict: Verdict,
    /// An index into [`Rules::rules`]; `None` when there are no rules.
    pub rule: Option<usize>,
    pub limits: Limits,
    /// The ignore rule that drops it. Then it is counted, but is no clash.
    pub dropped_by: Option<Ignore>,
}

/// The rules whose first sets hold an element, and those whose second sets do, one bit a rule.
type Mask = [u64; 2];

/// A copy costs only as much as the rules and the added elements.
#[derive(Clone, Debug, Default)]
pub struct Checker {
    pub rules: Rules,
    /// By element, for those that the building had when the rules were set. Empty with no rules.
    masks: Arc<Vec<Mask>>,
    /// For the elements that were added since.
    later_masks: Vec<Mask>,
    /// By rule, how many elements stand in each of its two sets.
    pub set_sizes: Vec<[usize; 2]>,
}

impl Checker {
    /// Every element of the building counts as present.
    pub fn new(building: &Building, rules: Rules) -> Self {
        let mut masks = vec![Mask::default(); if rules.rules.is_empty() { 0 } else { building.id_count() }];
        let mut set_sizes = Vec::new();
        for (bit, rule) in rules.rules.iter().take(MAX_RULES).enumerate() {
            let mut sizes = [0; 2];
            for side in 0..2 {
                for (mask, is_member) in masks.iter_mut().zip(rule.sets[side].members(building)) {
                    mask[side] |= u64::from(is_member) << bit;
                    sizes[side] += usize::from(is_member);
                }
            }
            set_sizes.push(sizes);
        }
        Self { rules, masks: Arc::new(masks), later_masks: Vec::new(), set_sizes }
    }

    /// Sorts an element that the building has just been given into the sets. It counts as present.
    pub fn admit(&mut self, building: &Building, id: ElementId) {
        if self.set_sizes.is_empty() {
            return;
        }
        let mut mask = Mask::default();
        for (bit, rule) in self.rules.rules.iter().take(MAX_RULES).enumerate() {
            for (bits, set) in mask.iter_mut().zip(&rule.sets) {
                *bits |= u64::from(set.holds(building, id)) << bit;
            }
        }
        match self.later_masks.get_mut(id.index() - self.masks.len()) {
            Some(known) => *known = mask,
            None => self.later_masks.push(mask),
        }
        self.count(id, 1);
    }

    /// Whether the element came after the rules were set, so that another with its id can be admitted.
    pub fn can_admit(&self, id: ElementId) -> bool {
        id.index() >= self.masks.len()
    }

    /// Counts an element into its sets, or with −1 out of them.
    pub fn count(&mut self, id: ElementId, by: isize) {
        for bit in 0..self.set_sizes.len() {
            for (side, bits) in self.mask(id).into_iter().enumerate() {
                if bits >> bit & 1 == 1 {
                    self.set_sizes[bit][side] = self.set_sizes[bit][side].saturating_add_signed(by);
                }
            }
        }
    }

    fn mask(&self, id: ElementId) -> Mask {
        self.masks.get(id.index()).copied().unwrap_or_else(|| self.later_masks[id.index() - self.masks.len()])
    }

    /// One warning for each set that matches nothing.
    pub fn empty_sets(&self) -> Vec<String> {
        let sides = self
            .rules
            .rules
            .iter()
            .zip(&self.set_sizes)
            .flat_map(|(rule, sizes)| [(rule, "A", sizes[0]), (rule, "B", sizes[1])]);
        let empty = sides.filter(|(.., size)| *size == 0);
        empty
            .map(|(rule, side, _)| {
                format!("rule \"{}\": set {side} matches no element, so it checked nothing", rule.name)
            })
            .collect()
    }

    pub fn rule_name(&self, rule: Option<usize>) -> &str {
        rule.and_then(|index| self.rules.rules.get(index)).map_or("", |rule| &rule.name)
    }

    fn limits_of(&self, rule: Option<usize>) -> Limits {
        let general = self.rules.limits;
        let own = rule.map(|index| &self.rules.rules[index]);
        Limits {
            tolerance: own.and_then(|rule| rule.tolerance).unwrap_or(general.tolerance),
            clearance: own.and_then(|rule| rule.clearance).unwrap_or(general.clearance),
        }
    }

    /// The rules whose bits are set. With no rules at all, there is the one that checks everything.
    fn rules_in(&self, bits: impl FnOnce() -> u64) -> impl Iterator<Item = Option<usize>> {
        let count = self.set_sizes.len();
        let bits = if count == 0 { 0 } else { bits() };
        (0..count).filter(move |bit| bits >> bit & 1 == 1).map(Some).chain((count == 0).then_some(None))
    }

    fn rules_for(&self, [a, b]: Pair) -> impl Iterator<Item = Option<usize>> {
        self.rules_in(move || {
            let [a, b] = [a, b].map(|id| self.mask(id));
            a[0] & b[1] | a[1] & b[0]
        })
    }

    /// The largest clearance that any rule asks of the element; `None` if no rule covers it.
    pub fn widest_clearance(&self, id: ElementId) -> Option<f64> {
        let rules = self.rules_in(|| self.mask(id)[0] | self.mask(id)[1]);
        rules.map(|rule| self.limits_of(rule).clearance).reduce(f64::max)
    }

    /// The strictest limits on a pair; `None` if no rule covers it.
    pub fn limits(&self, pair: Pair) -> Option<Limits> {
        let strictest = |a: Limits, b: Limits| Limits {
            tolerance: a.tolerance.min(b.tolerance),
            clearance: a.clearance.max(b.clearance),
        };
        self.rules_for(pair).map(|rule| self.limits_of(rule)).reduce(strictest)
    }

    /// Tests two elements standing as `solids`. Of several rules broken, it names the first that
    /// calls the pair hard, or else the first. `joined` is as for [`IgnoreRules::dropping`].
    ///
    /// [`IgnoreRules::dropping`]: super::settings::IgnoreRules::dropping
    pub fn test(
        &self,
        building: &Building,
        pair: Pair,
        solids: [&Solid; 2],
        joined: impl Fn(ElementId, ElementId) -> bool,
    ) -> Option<Finding> {
        self.test_by(building, pair, joined, |same_class, limits| {
            narrow_phase::verdict(solids[0], solids[1], same_class, limits)
        })
    }

    /// The same, where `verdict` is told whether the two are of one class, and the limits.
    pub fn test_by(
        &self,
        building: &Building,
        [a, b]: Pair,
        joined: impl Fn(ElementId, ElementId) -> bool,
        verdict: impl Fn(bool, Limits) -> Option<Verdict>,
    ) -> Option<Finding> {
        let mut found: Option<Finding> = None;
        for rule in self.rules_for([a, b]) {
            let limits = self.limits_of(rule);
            let Some(verdict) = verdict(building.same_class([a, b]), limits) else { continue };
            if found.is_none() || verdict.kind != Kind::Clearance {
                let dropped_by =
                    self.rules.ignore.dropping(building, [a, b], &joined).filter(|_| verdict.kind != Kind::Duplicate);
                found = Some(Finding { verdict, rule, limits, dropped_by });
            }
            if verdict.kind != Kind::Clearance {
                break;
            }
        }
        found
    }

    /// As [`Checker::test`], without the findings that an ignore rule covers. A layout vets those.
    pub fn clash(
        &self,
        building: &Building,
        pair: Pair,
        solids: [&Solid; 2],
        joined: impl Fn(ElementId, ElementId) -> bool,
    ) -> Option<Finding> {
        if self.sure_to_drop(building, pair, solids, &joined).is_some() {
            return None;
        }
        self.test(building, pair, solids, joined).filter(|finding| finding.dropped_by.is_none())
    }

    /// The ignore rule that covers the pair, whatever its verdict. Only a duplicate is never ignored.
    pub fn sure_to_drop(
        &self,
        building: &Building,
        pair: Pair,
        solids: [&Solid; 2],
        joined: impl Fn(ElementId, ElementId) -> bool,
    ) -> Option<Ignore> {
        let rule = self.rules.ignore.dropping(building, pair, joined)?;
        let tolerance = self.rules_for(pair).map(|rule| self.limits_of(rule).tolerance).fold(0.0, f64::max);
        (!narrow_phase::may_be_same(solids[0], solids[1], tolerance)).then_some(rule)
    }

    pub fn explain(
        &self,
        building: &Building,
        [a, b]: [ElementId; 2],
        solids: [&Solid; 2],
    ) -> narrow_phase::explain::Explanation {
        let limits = self.limits([a, b]).unwrap_or(self.rules.limits);
        narrow_phase::explain::Explanation::new(solids[0], solids[1], building.same_class([a, b]), limits)
    }
}
