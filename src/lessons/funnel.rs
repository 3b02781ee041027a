//! How many pairs of a scene are left after each stage of a check.

use crate::broad_phase::{BroadPhase, Method};
use crate::geometry::sat::pushes_exceed;
use crate::geometry::{Aabb, Solid};
use crate::narrow_phase::{self, Limits};
use crate::scene::search_box;
use rayon::prelude::*;
use strum::VariantArray;

/// In the order in which they are passed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, VariantArray)]
pub enum Sieve {
    Everything,
    Sweep,
    AlignedBoxes,
    TurnedBoxes,
    Shapes,
}

pub struct Funnel {
    /// Each solid's aligned box.
    pub boxes: Vec<Aabb>,
    box_tests: u64,
    candidates: Vec<[u32; 2]>,
    /// The candidates that no axis separates.
    unseparated: Vec<[u32; 2]>,
    clashes: Vec<[u32; 2]>,
}

impl Funnel {
    pub fn of(solids: &[Solid], method: Method) -> Self {
        let limits = Limits::default();
        let boxes: Vec<Aabb> = solids.iter().map(|solid| search_box(solid.obb.aabb(), 0.0)).collect();
        let found = BroadPhase::new(method).update(&Vec::from_iter((0..).zip(boxes.iter().copied())));
        let sieved = |pairs: &[[u32; 2]], passes: &(dyn Fn(&Solid, &Solid) -> bool + Sync)| -> Vec<[u32; 2]> {
            pairs.par_iter().copied().filter(|&[a, b]| passes(&solids[a as usize], &solids[b as usize])).collect()
        };
        let unseparated =
            sieved(&found.pairs, &|a, b| pushes_exceed(&a.obb, &b.obb, narrow_phase::axis_set(a, b), limits.tolerance));
        let clashes = sieved(&unseparated, &|a, b| narrow_phase::verdict(a, b, false, limits).is_some());
        Self { boxes, box_tests: found.box_tests, candidates: found.pairs, unseparated, clashes }
    }

    /// The pairs that are left after a sieve. Those of the first two are too many to keep.
    pub fn pairs(&self, sieve: Sieve) -> Option<&[[u32; 2]]> {
        match sieve {
            Sieve::Everything | Sieve::Sweep => None,
            Sieve::AlignedBoxes => Some(&self.candidates),
            Sieve::TurnedBoxes => Some(&self.unseparated),
            Sieve::Shapes => Some(&self.clashes),
        }
    }

    pub fn count(&self, sieve: Sieve) -> u64 {
        let elements = self.boxes.len() as u64;
        match self.pairs(sieve) {
            Some(pairs) => pairs.len() as u64,
            None if sieve == Sieve::Sweep => self.box_tests,
            None => elements * elements.saturating_sub(1) / 2,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing;

    #[test]
    fn the_sieves_lose_no_clash_that_testing_every_pair_finds() {
        let random = &mut fastrand::Rng::with_seed(3);
        let solids = Vec::from_iter((0..40).map(|_| testing::random_hull(random).moved(testing::vector(random) * 4.0)));
        let pairs = (0..40).flat_map(|a| (a + 1..40).map(move |b| [a, b]));
        let clashes = |&[a, b]: &[u32; 2]| {
            narrow_phase::verdict(&solids[a as usize], &solids[b as usize], false, Limits::default()).is_some()
        };
        let funnel = Funnel::of(&solids, Method::Sweep);
        let mut found = funnel.pairs(Sieve::Shapes).unwrap().to_vec();
        found.sort_unstable();
        assert_eq!(found, Vec::from_iter(pairs.filter(clashes)));
        let counts = Vec::from_iter(Sieve::VARIANTS.iter().map(|&sieve| funnel.count(sieve)));
        assert!(counts[0] == 780 && counts.is_sorted_by(|a, b| a > b) && counts[4] > 0, "{counts:?}");
    }
}
