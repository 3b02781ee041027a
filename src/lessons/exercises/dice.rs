//! Random numbers that are round enough to work with by hand.

use crate::geometry::{Aabb, Vec3};
use std::ops::RangeInclusive;

pub struct Dice(fastrand::Rng);

impl Dice {
    pub fn new(seed: u32, number: u32) -> Self {
        Self(fastrand::Rng::with_seed(u64::from(seed) << 32 | u64::from(number)))
    }

    pub fn whole(&mut self, range: RangeInclusive<i32>) -> f64 {
        f64::from(self.0.i32(range))
    }

    pub fn tenths(&mut self, range: RangeInclusive<i32>) -> f64 {
        self.whole(range) / 10.0
    }

    /// An index below `count`. It is the same on every processor, which a random `usize` is not.
    pub fn index(&mut self, count: u32) -> usize {
        self.0.u32(..count) as usize
    }

    pub fn vector(&mut self, range: RangeInclusive<i32>) -> Vec3 {
        Vec3::from_array([(); 3].map(|()| self.whole(range.clone())))
    }

    /// A box with its lowest corner and its size in so many `step`s.
    pub fn aligned(&mut self, corner: RangeInclusive<i32>, size: RangeInclusive<i32>, step: f64) -> Aabb {
        let min = self.vector(corner) * step;
        Aabb { min, max: min + self.vector(size) * step }
    }
}
