//! "Fix what you can": one complete fix after another, each planned on top of those before it.

use super::suggest::{Suggestion, complete_fix};
use super::{Mode, Outcome, Plan, Trial};
use crate::model::{ElementId, Pair, pair};
use crate::scene::Layout;
use crate::scene::nature::judge;
use std::sync::atomic::{AtomicBool, Ordering};

#[derive(Clone, Debug)]
pub struct Fix {
    pub element: ElementId,
    /// The elements that it comes clear of.
    pub targets: Vec<ElementId>,
    pub suggestion: Suggestion,
    /// How the run follows. It is what the fix was planned and shown with, whatever the tools say later.
    pub mode: Mode,
}

impl Fix {
    /// The fix planned afresh, if it is still a complete one. Fixes can be accepted in any order,
    /// so each is checked again when it is.
    pub fn replan(&self, layout: &Layout) -> Option<Plan> {
        let mut trial = Trial::new(layout, self.element, self.targets.clone(), self.mode);
        let by = self.suggestion.plan.by;
        let needed = self.targets.iter().any(|&other| layout.clash(self.element, other).is_some());
        (needed && trial.outcome(by, false) == Outcome::Free).then(|| trial.plan(by).ok())?
    }
}

/// The elements of a clash that may be moved to fix it, the better choice first. The fabric
/// moves only when both are fabric.
pub fn movable(layout: &Layout, clash: Pair) -> Vec<ElementId> {
    let both = layout.building.movable_first(clash);
    let is_light = |id: &ElementId| !layout.building.element(*id).trade.is_fabric();
    let any_light = both.iter().any(is_light);
    both.into_iter().filter(|id| !layout.is_locked(*id) && (!any_light || is_light(id))).collect()
}

/// What an element should come clear of: its open conflicts and duplicates. A penetration is not to be cleared.
pub fn targets(layout: &Layout, element: ElementId) -> Vec<ElementId> {
    let is_wrong = |&other: &ElementId| {
        let finding = layout.clash(element, other);
        finding.is_some_and(|finding| judge(layout, pair(element, other), &finding).reason.nature().needs_mending())
    };
    layout.clashing_with(element).into_iter().filter(is_wrong).collect()
}

/// Works through `clashes`, never moving the fabric. `report` gets each one's fix, or `None`.
pub fn fix_all(
    mut layout: Layout,
    clashes: &[Pair],
    mode: Mode,
    reach: f64,
    cancel: &AtomicBool,
    mut report: impl FnMut(Option<Fix>),
) {
    for &[a, b] in clashes.iter().take_while(|_| !cancel.load(Ordering::Relaxed)) {
        let fix_by = |element: ElementId| {
            let all = targets(&layout, element);
            let one = vec![if element == a { b } else { a }];
            all.contains(&one[0]).then_some(())?;
            // Clearing all of the element's clashes at once saves moving it twice.
            let attempts = if all == one { vec![one] } else { vec![all, one] };
            attempts.into_iter().find_map(|targets| {
                let suggestion = complete_fix(&mut Trial::new(&layout, element, targets.clone(), mode), reach, cancel)?;
                Some(Fix { element, targets, suggestion, mode })
            })
        };
        let mut movers =
            movable(&layout, [a, b]).into_iter().filter(|&id| !layout.building.element(id).trade.is_fabric());
        let fix = layout.clash(a, b).and_then(|_| movers.find_map(fix_by));
        if let Some(fix) = &fix {
            layout.assume(&fix.suggestion.plan.edits);
        }
        report(fix);
    }
}
