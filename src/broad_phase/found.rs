//! What a search for overlaps gives.

/// Overlapping pairs, lower number first, and what it cost to find them.
#[derive(Debug, Default)]
pub struct Found {
    pub pairs: Vec<[u32; 2]>,
    pub box_tests: u64,
}

impl Found {
    #[inline]
    pub(super) fn push(&mut self, a: u32, b: u32) {
        self.pairs.push([a.min(b), a.max(b)]);
    }

    pub(super) fn merged(mut self, other: Self) -> Self {
        self.pairs.extend(other.pairs);
        self.box_tests += other.box_tests;
        self
    }
}
