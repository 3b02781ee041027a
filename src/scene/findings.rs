//! Which pairs of a layout clash. An ignore rule drops a pair only if its contact is intended.

use super::layout::Layout;
use super::nature;
use crate::geometry::Solid;
use crate::model::network::Graph;
use crate::model::rules::Ignore;
use crate::model::rules::checker::Finding;
use crate::model::{ElementId, Pair, pair};
use crate::narrow_phase::{self, Limits, Measure};

impl Layout {
    /// The clash, if any, between two elements as they stand.
    pub fn clash(&self, a: ElementId, b: ElementId) -> Option<Finding> {
        let solids = [self.solid(a), self.solid(b)];
        if !(self.is_present(a) && self.is_present(b)) || self.is_surely_ignored([a, b], solids) {
            return None;
        }
        let finding = self.checker.test(&self.building, [a, b], solids, |a, b| self.joins(a, b))?;
        Some(self.vetted(pair(a, b), finding)).filter(|finding| finding.dropped_by.is_none())
    }

    /// The sizes of the clash of two elements as they stand, with the first as A.
    pub fn measure(&self, both: [ElementId; 2], finding: &Finding) -> Measure {
        let solids = both.map(|id| self.solid(id));
        let upright = self.checker.measure_upright(&self.building, both, solids, finding);
        upright.unwrap_or_else(|| narrow_phase::measure(solids[0], solids[1], finding.verdict.kind))
    }

    /// The strictest limits all round a pair; `None` if no rule forbids the two to meet.
    pub fn limits(&self, both: [ElementId; 2]) -> Option<Limits> {
        self.checker.limits(&self.building, both)
    }

    /// The elements that `id` has an open clash with.
    pub fn clashing_with(&self, id: ElementId) -> Vec<ElementId> {
        let open = |&other: &ElementId| !self.is_accepted(pair(id, other)) && self.clash(id, other).is_some();
        self.candidates(id, self.solid(id)).into_iter().filter(open).collect()
    }

    /// Whether the pair is no clash, whatever its verdict.
    pub(super) fn is_surely_ignored(&self, both: Pair, solids: [&Solid; 2]) -> bool {
        let rule = self.checker.sure_to_drop(&self.building, both, solids, |a, b| self.joins(a, b));
        rule.is_some_and(|rule| !self.could_hide_conflict(both, rule))
    }

    /// The finding, which is no longer dropped if it is a conflict.
    pub(super) fn vetted(&self, both: Pair, finding: Finding) -> Finding {
        let is_doubtful = finding.dropped_by.is_some_and(|rule| self.could_hide_conflict(both, rule));
        if is_doubtful && nature::is_conflict(self, both, &finding) {
            Finding { dropped_by: None, ..finding }
        } else {
            finding
        }
    }

    /// Ports can name two parts that are drawn through each other, and an assembly can hold several runs.
    fn could_hide_conflict(&self, both: Pair, rule: Ignore) -> bool {
        let [a, b] = both.map(|id| self.building.host_or_self(id));
        match rule {
            Ignore::Joined | Ignore::Insulation => {
                self.holding_joints(a).any(|joint| joint.other(a) == b && !joint.fit.is_snug())
            }
            Ignore::Assembly => self.building.both([a, b]).iter().any(|element| element.role.is_in_run()),
            Ignore::Filler | Ignore::Demolished => false,
        }
    }
}
