//! The fixes to suggest for some clashes. Where the usual search finds no complete one, two more follow side by side: a
//! longer one, and one in which other runs make way.

use super::make_way::with_way_made;
use crate::model::network::Graph;
use crate::model::{Pair, pair};
use crate::resolve::fixes::{Fix, FixRequest, Ranking, rank};
use crate::resolve::precedence::is_fixed;
use crate::resolve::router::Effort;
use crate::resolve::{Mode, targets};
use crate::scene::Layout;
use std::collections::BTreeSet;
use std::sync::atomic::AtomicBool;

/// Best first.
pub fn advise(layout: &Layout, fix_request: &FixRequest, cancel: &AtomicBool) -> Ranking {
    let mut ranking = rank(layout, fix_request, cancel);
    if fix_request.mode == Mode::Rigid || ranking.reasons.is_empty() {
        return ranking;
    }
    let left = ranking.fixes.first().map_or(fix_request.clashes.len(), |best| best.left.len());
    let clears_more = |fix: &Fix| fix.left.len() < left;
    let wider = FixRequest { companions: conflicts_of_fittings(layout, fix_request), ..fix_request.clone() };
    let longer = FixRequest { effort: Effort::Thorough, count: 1, ..wider.clone() };
    let (alone, with_others) = rayon::join(
        || rank(layout, &longer, cancel).fixes.into_iter().find(clears_more),
        || with_way_made(layout, &wider, &ranking.blockers, clears_more, cancel).map(|(fix, _)| fix),
    );
    match alone.into_iter().chain(with_others).min_by_key(|fix| fix.left.len()) {
        Some(fix) if fix.is_complete() => return Ranking { fixes: vec![fix], ..Ranking::default() },
        Some(fix) => ranking.fixes.insert(0, fix),
        None => {}
    }
    ranking.fixes.truncate(fix_request.count.max(2));
    ranking
}

/// Those that the parts next to the movers have with the fabric. A straight that meets a beam with its end may come clear
/// only when the fitting there does.
fn conflicts_of_fittings(layout: &Layout, fix_request: &FixRequest) -> Vec<Pair> {
    let may_move = fix_request.may_move(layout);
    let mut conflicts = BTreeSet::new();
    for &clash in &fix_request.clashes {
        let [mover, _] = may_move.yielder_first(layout, clash);
        for fitting in layout.neighbours(layout.building.host_or_self(mover)) {
            let obstacles = targets(layout, fitting).into_iter().filter(|&other| is_fixed(layout, other));
            conflicts.extend(obstacles.map(|obstacle| pair(fitting, obstacle)));
        }
    }
    conflicts.into_iter().filter(|conflict| !fix_request.clashes.contains(conflict)).collect()
}
