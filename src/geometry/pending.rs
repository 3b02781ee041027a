//! The nodes that a descent has still to visit.

use super::lanes::{Lanes, f32x4};
use smallvec::SmallVec;

/// A stack of nodes or pairs of nodes, each with its bound. Of those added together, the least bound comes off first.
pub struct Pending<T> {
    stack: SmallVec<[(f32, T); 64]>,
}

impl<T: Copy> Pending<T> {
    #[inline]
    pub fn from(root: T) -> Self {
        let mut stack = SmallVec::new();
        stack.push((f32::NEG_INFINITY, root));
        Self { stack }
    }

    #[inline(always)]
    pub fn add(&mut self, lanes: Lanes, bounds: f32x4, limit: f32, item: impl Fn(usize) -> T) {
        let earlier = self.stack.len();
        for lane in lanes.such_that(bounds.simd_le(f32x4::splat(limit))) {
            self.stack.push((bounds.as_array()[lane], item(lane)));
            let added = &mut self.stack[earlier..];
            let mut place = added.len() - 1;
            while place > 0 && added[place - 1].0 <= added[place].0 {
                added.swap(place - 1, place);
                place -= 1;
            }
        }
    }

    #[inline(always)]
    pub fn next_within(&mut self, limit: f32) -> Option<T> {
        loop {
            let (bound, item) = self.stack.pop()?;
            if bound <= limit {
                return Some(item);
            }
        }
    }
}
