//! Noticing, before any time or memory is spent, that a clearance brings too many pairs within reach.

use super::layout::Layout;
use crate::geometry::Aabb;
use crate::model::length::rounded;
use crate::model::{ElementId, pair};
use crate::words::grouped;
use rayon::prelude::*;

/// A clearance may bring this many more pairs to be tested, or so many for each element if that is more. Nearly
/// all of them turn out to be clashes, and each clash takes about 3 kB with its record and its report.
const MOST_TESTS: usize = 500_000;
const MOST_TESTS_EACH: usize = 12;
/// Pairs that no rule covers cost only their place in a list.
const MOST_PAIRS: usize = 50_000_000;
/// Scanning for this many elements' neighbours gives the total to within a fifth or so.
const SAMPLES: usize = 64;

/// A warning, if `grown`, the boxes with their clearances, overlap too much more than the `plain` ones.
pub(super) fn warning(layout: &Layout, grown: &[(u32, Aabb)], plain: &[(u32, Aabb)]) -> Option<String> {
    let stride = grown.len().div_ceil(SAMPLES).max(1);
    let count = |own: usize| {
        let reached = (0..grown.len())
            .filter(|&other| grown[own].1.overlaps(&grown[other].1) && !plain[own].1.overlaps(&plain[other].1));
        let pairs = reached.map(|other| pair(ElementId(grown[own].0), ElementId(grown[other].0)));
        let covered = pairs.map(|both| layout.checker.covers(&layout.building, both));
        covered.fold([0, 0], |[pairs, tests], is_covered| [pairs + 1, tests + usize::from(is_covered)])
    };
    let sampled = (0..grown.len()).into_par_iter().step_by(stride).map(count);
    let [pairs, tests] = sampled.reduce(|| [0, 0], |a, b| [a[0] + b[0], a[1] + b[1]]).map(|count| count * stride / 2);
    if tests <= MOST_TESTS.max(MOST_TESTS_EACH * grown.len()) && pairs <= MOST_PAIRS {
        return None;
    }
    let widest = layout.rules().widest_clearance();
    Some(format!(
        "the clearance of {} m puts about {} pairs within reach, which is too many, so only pairs whose boxes \
         overlap were checked; ask for a smaller clearance, or give it to a rule with smaller sets",
        rounded(widest, 3),
        grouped(pairs.next_multiple_of(100_000) as u64)
    ))
}
