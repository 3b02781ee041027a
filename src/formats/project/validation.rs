//! Bringing a project that has been read into metres, and checking what the types cannot.

use super::AsideEntry;
use super::Project;
use super::joints::{TieEntry, take_unjoins};
use super::{MoveEntry, ProposalEntry, TradeEntry};
use crate::model::FixLimits;
use crate::model::length::{LONGEST, unit_size};
use crate::model::rules::MAX_RULES;
use rustc_hash::FxHashSet;

impl Project {
    /// Turns every length into metres, and checks what the types cannot.
    pub(super) fn settle(&mut self) -> std::result::Result<(), String> {
        let units = self.units.take().unwrap_or("m".into());
        let unit =
            unit_size(units.trim()).ok_or_else(|| format!("unknown units `{units}`; use mm, cm, m, in or ft"))?;

        for model in &self.models {
            let numbers = model.placement.iter().flat_map(|placement| placement.by.into_iter().chain([placement.turn]));
            if numbers.into_iter().any(|number| number.abs() > LONGEST) {
                return Err(format!("the placement of {} is too far away", model.path.display()));
            }
        }
        self.trades.iter().try_for_each(TradeEntry::check)?;
        self.aside.iter().try_for_each(AsideEntry::check)?;
        self.joints.extend(take_unjoins(&mut self.proposals));
        self.joints.iter().try_for_each(TieEntry::check)?;
        for set in self.sets.values_mut() {
            set.settle(unit)?;
        }
        for (name, set) in &self.sets {
            set.check_references(&self.sets, &[name])?;
        }
        for rule in &mut self.rules {
            rule.settle(unit, &self.sets)?;
        }
        super::levels::settle(&mut self.levels, unit)?;
        for limit in [&mut self.tolerance, &mut self.clearance].into_iter().flatten() {
            if limit.settle(unit)? < 0.0 {
                return Err("a tolerance or clearance is negative".into());
            }
        }
        for length in [&mut self.opening_oversize, &mut self.opening_merge].into_iter().flatten() {
            if length.settle(unit)? < 0.0 {
                return Err("`opening_oversize` or `opening_merge` is negative".into());
            }
        }
        self.fix_limits.iter().try_for_each(FixLimits::check)?;
        if self.rules.len() > MAX_RULES {
            return Err(format!("it has {} rules, and the limit is {MAX_RULES}", self.rules.len()));
        }
        let mut ids = FxHashSet::default();
        for (index, element) in self.elements.iter_mut().enumerate() {
            element.settle(index, unit)?;
            if !ids.insert(element.id.clone()) {
                return Err(format!("two elements have the id `{}`", element.id));
            }
        }
        if let (Some(flat), Some(solid)) =
            (self.elements.iter().find(|one| one.is_plan()), self.elements.iter().find(|one| !one.is_plan()))
        {
            return Err(format!(
                "element `{}` has two coordinates and `{}` has three; a scene is all plan or all 3D",
                flat.id, solid.id
            ));
        }
        let mut numbers = FxHashSet::default();
        if let Some(record) = self.clashes.iter().find(|record| !numbers.insert(record.number)) {
            return Err(format!("two clashes have the number {}", record.number));
        }
        let issues = self.clashes.iter().filter_map(|record| record.issue).chain([self.last_issue_number]);
        let issues = issues
            .chain(self.topics.iter().map(|topic| topic.number))
            .chain(self.issues.all().iter().map(|issue| issue.number));
        if numbers.into_iter().chain([self.last_clash_number]).chain(issues).any(|number| number > u32::MAX / 2) {
            return Err("a clash or issue number is too large".into());
        }
        self.issues = self.issues.all().iter().cloned().collect();
        if let Some([issue, _]) = self.issues.all().array_windows().find(|[a, b]| a.number == b.number) {
            return Err(format!("two issues have the number {}", issue.number));
        }
        if self.frame.as_ref().is_some_and(|frame| frame.origin.iter().any(|part| part.abs() > LONGEST)) {
            return Err("the origin of `frame` is too far away".into());
        }
        if self.frame.as_ref().is_some_and(|frame| frame.scale.iter().any(|part| !(0.5..2.0).contains(part))) {
            return Err("the scale of `frame` is not that of a map".into());
        }
        self.moves.iter().try_for_each(MoveEntry::check)?;
        self.proposals.iter_mut().try_for_each(ProposalEntry::settle)
    }
}
