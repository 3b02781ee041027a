//! The five models while they are being written, and the clashes planted in them.

use super::author::{Author, Made};
use super::bay::{Bay, Fault};
use serde::Serialize;

pub(super) const TRADES: [&str; 5] = ["structure", "architecture", "hvac", "plumbing", "electrical"];

/// A clash that a check must find, by GlobalIds.
#[derive(Clone, Debug, Serialize)]
pub struct Planted {
    pub a: String,
    pub b: String,
    pub kind: &'static str,
}

pub(super) struct Site {
    pub structure: Author,
    pub architecture: Author,
    pub hvac: Author,
    pub plumbing: Author,
    pub electrical: Author,
    pub random: fastrand::Rng,
    pub planted: Vec<Planted>,
}

impl Site {
    pub fn new(seed: u64, storeys: usize) -> Self {
        let [structure, architecture, hvac, plumbing, electrical] = TRADES.map(|name| Author::new(name, seed, storeys));
        let random = fastrand::Rng::with_seed(seed);
        let planted = Vec::new();
        Self { structure, architecture, hvac, plumbing, electrical, random, planted }
    }

    pub fn count(&self) -> usize {
        [&self.structure, &self.architecture, &self.hvac, &self.plumbing, &self.electrical]
            .iter()
            .map(|author| author.count)
            .sum()
    }

    /// One of `count` values, `step` apart from `least` on.
    pub fn pick(&mut self, least: f64, step: f64, count: u32) -> f64 {
        least + step * f64::from(self.random.u32(..count))
    }

    pub fn plant(&mut self, bay: &Bay, fault: Fault, a: &Made, b: &Made) {
        let kind = if fault == Fault::CopiedColumn { "duplicate" } else { "hard" };
        self.planted.extend((bay.fault == Some(fault)).then(|| Planted { a: a.id.clone(), b: b.id.clone(), kind }));
    }
}
