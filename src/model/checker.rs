//! Rules bound to a building: the one place that applies them to a pair.

use super::rules::{Ignore, MAX_RULES, Rules};
use super::{Building, ElementId, Pair};
use crate::geometry::Solid;
use crate::narrow_phase::{self, Kind, Limits, Verdict};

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

#[derive(Debug, Default)]
pub struct Checker {
    pub rules: Rules,
    /// By element, the rules whose first and second sets hold it. Empty with no rules.
    masks: Vec<[u64; 2]>,
    /// By rule, the sizes of its two sets.
    pub set_sizes: Vec<[usize; 2]>,
}

impl Checker {
    pub fn new(building: &Building, rules: Rules) -> Self {
        let mut masks = vec![[0; 2]; if rules.rules.is_empty() { 0 } else { building.elements.len() }];
        let mut set_sizes = Vec::new();
        for (bit, rule) in rules.rules.iter().take(MAX_RULES).enumerate() {
            set_sizes.push([0, 1].map(|side| {
                let members = masks.iter_mut().zip(rule.sets[side].members(building)).filter(|(_, member)| *member);
                members.map(|(mask, _)| mask[side] |= 1 << bit).count()
            }));
        }
        Self { rules, masks, set_sizes }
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
        let (general, own) = (self.rules.limits, rule.map(|index| &self.rules.rules[index]));
        Limits {
            tolerance: own.and_then(|rule| rule.tolerance).unwrap_or(general.tolerance),
            clearance: own.and_then(|rule| rule.clearance).unwrap_or(general.clearance),
        }
    }

    fn rules_in(&self, bits: impl FnOnce(&[[u64; 2]]) -> u64) -> impl Iterator<Item = Option<usize>> {
        let count = self.set_sizes.len();
        let bits = if count == 0 { 0 } else { bits(&self.masks) };
        (0..count).filter(move |bit| bits >> bit & 1 == 1).map(Some).chain((count == 0).then_some(None))
    }

    fn rules_for(&self, [a, b]: Pair) -> impl Iterator<Item = Option<usize>> {
        self.rules_in(move |masks| {
            let (a, b) = (masks[a as usize], masks[b as usize]);
            a[0] & b[1] | a[1] & b[0]
        })
    }

    /// The largest clearance that any rule asks of the element; `None` if no rule covers it.
    pub fn widest_clearance(&self, id: ElementId) -> Option<f64> {
        let rules = self.rules_in(|masks| masks[id as usize][0] | masks[id as usize][1]);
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
    /// calls the pair hard, or else the first.
    pub fn test(&self, building: &Building, [a, b]: Pair, solids: [&Solid; 2]) -> Option<Finding> {
        let mut found: Option<Finding> = None;
        for rule in self.rules_for([a, b]) {
            let limits = self.limits_of(rule);
            let same_class = building.same_class([a, b]);
            let Some(verdict) = narrow_phase::verdict(solids[0], solids[1], same_class, limits) else { continue };
            if found.is_none() || verdict.kind != Kind::Clearance {
                let dropped_by = self.rules.ignore.dropping(building, a, b).filter(|_| verdict.kind != Kind::Duplicate);
                found = Some(Finding { verdict, rule, limits, dropped_by });
            }
            if verdict.kind != Kind::Clearance {
                break;
            }
        }
        found
    }

    /// As [`Checker::test`], without the findings that are ignored.
    pub fn clash(&self, building: &Building, pair: Pair, solids: [&Solid; 2]) -> Option<Finding> {
        let tolerance = || self.rules_for(pair).map(|rule| self.limits_of(rule).tolerance).fold(0.0, f64::max);
        let may_be_duplicate = || narrow_phase::may_be_same(solids[0], solids[1], tolerance());
        if self.rules.ignore.dropping(building, pair[0], pair[1]).is_some() && !may_be_duplicate() {
            return None;
        }
        self.test(building, pair, solids).filter(|finding| finding.dropped_by.is_none())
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
