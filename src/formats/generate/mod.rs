//! A seeded, synthetic hospital as IFC, with planted clashes. A small one is the demo.

mod annex;
mod author;
mod fabric;
mod folder;
mod runs;
mod services;

use crate::geometry::Vec3;
use crate::progress::Progress;
use author::{Author, Made};
use serde::Serialize;

pub const MOST_ELEMENTS: usize = 2_000_000;
const TRADES: [&str; 5] = ["structure", "architecture", "hvac", "plumbing", "electrical"];
const STOREY_HEIGHT: f64 = 4.2;
/// Services run through this many bays at most.
const WING: usize = 3;
/// No bay has more elements than this, its share of the wing's included.
const FULLEST_BAY: usize = 56;

/// A mistake that is made on purpose in one bay. Each gives exactly one clash.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Fault {
    DuctInBeam,
    PipeInDuct,
    TrayInPipe,
    OpeningTooLow,
    CopiedColumn,
}

/// One square of the structural grid, on one storey.
#[derive(Clone, Copy)]
struct Bay {
    x: [f64; 2],
    y: [f64; 2],
    storey: usize,
    /// Whether it is the last along X, and along Y.
    last: [bool; 2],
    has_wall: bool,
    fault: Option<Fault>,
}

impl Bay {
    /// The point at `x` and `y` from the bay's corner, `z` above its floor.
    fn at(&self, x: f64, y: f64, z: f64) -> Vec3 {
        Vec3::new(self.x[0] + x, self.y[0] + y, self.storey as f64 * STOREY_HEIGHT + z)
    }

    fn width(&self) -> f64 {
        self.x[1] - self.x[0]
    }
}

/// A clash that a check must find, by GlobalIds.
#[derive(Clone, Debug, Serialize)]
pub struct Planted {
    pub a: String,
    pub b: String,
    pub kind: &'static str,
}

struct Site {
    structure: Author,
    architecture: Author,
    hvac: Author,
    plumbing: Author,
    electrical: Author,
    random: fastrand::Rng,
    planted: Vec<Planted>,
}

impl Site {
    fn new(seed: u64, storeys: usize) -> Self {
        let [structure, architecture, hvac, plumbing, electrical] = TRADES.map(|name| Author::new(name, seed, storeys));
        let (random, planted) = (fastrand::Rng::with_seed(seed), Vec::new());
        Self { structure, architecture, hvac, plumbing, electrical, random, planted }
    }

    fn count(&self) -> usize {
        [&self.structure, &self.architecture, &self.hvac, &self.plumbing, &self.electrical]
            .iter()
            .map(|author| author.count)
            .sum()
    }

    /// One of `count` values, `step` apart from `least` on.
    fn pick(&mut self, least: f64, step: f64, count: u32) -> f64 {
        least + step * f64::from(self.random.u32(..count))
    }

    fn plant(&mut self, bay: &Bay, fault: Fault, a: &Made, b: &Made) {
        let kind = if fault == Fault::CopiedColumn { "duplicate" } else { "hard" };
        self.planted.extend((bay.fault == Some(fault)).then(|| Planted { a: a.id.clone(), b: b.id.clone(), kind }));
    }
}

/// The text of each trade's file, and the clashes planted in them.
pub struct Hospital {
    pub files: Vec<(String, String)>,
    pub planted: Vec<Planted>,
}

impl Hospital {
    /// A hospital of exactly `elements` elements.
    pub fn new(elements: usize, seed: u64, progress: &Progress) -> Self {
        let bays = elements / 36 + WING;
        let storeys = ((bays as f64).cbrt() / 2.0).round().clamp(1.0, 12.0) as usize;
        let across = (((bays / storeys) as f64).sqrt() as usize).next_multiple_of(WING);
        let faults = [
            Fault::DuctInBeam,
            Fault::DuctInBeam,
            Fault::PipeInDuct,
            Fault::TrayInPipe,
            Fault::OpeningTooLow,
            Fault::CopiedColumn,
        ];
        let fault = |index: usize, random: &mut fastrand::Rng| {
            if index == 0 { Some(faults[0]) } else { faults.get(random.usize(..24)).copied() }
        };
        Site::build([across, bays.div_ceil(storeys * across), storeys], Some(elements), seed, fault, progress).finish()
    }

    /// The wards, and a laboratory beside them.
    pub fn demo() -> Self {
        let mut site = Site::wards();
        annex::laboratory(&mut site);
        site.finish()
    }

    /// The demo without its laboratory, so that plain moves clear it.
    #[cfg(test)]
    pub fn wards() -> Self {
        Site::wards().finish()
    }
}

impl Site {
    /// Two storeys of six bays, each with one clash.
    fn wards() -> Self {
        use Fault::*;
        let faults = [
            DuctInBeam,
            OpeningTooLow,
            PipeInDuct,
            TrayInPipe,
            DuctInBeam,
            CopiedColumn,
            DuctInBeam,
            PipeInDuct,
            DuctInBeam,
            TrayInPipe,
            OpeningTooLow,
            DuctInBeam,
        ];
        Self::build([WING, 2, 2], None, 7, |index, _| Some(faults[index]), &Progress::default())
    }

    fn build(
        size: [usize; 3],
        total: Option<usize>,
        seed: u64,
        fault: impl Fn(usize, &mut fastrand::Rng) -> Option<Fault>,
        progress: &Progress,
    ) -> Self {
        let [across, deep, storeys] = size;
        let mut site = Site::new(seed, storeys);
        let mut lines = |count: usize| -> Vec<f64> {
            (0..=count).scan(0.0, |at, _| Some(std::mem::replace(at, *at + site.pick(7.2, 0.15, 9)))).collect()
        };
        let (xs, ys) = (lines(across), lines(deep));
        site.structure.grid(&xs, &ys);
        let mut bays = Vec::new();
        for (storey, j, i) in
            (0..storeys).flat_map(|s| (0..deep).flat_map(move |j| (0..across).map(move |i| (s, j, i))))
        {
            let (last, has_wall) = ([i + 1 == across, j + 1 == deep], i % WING == 1);
            let fault = fault(bays.len(), &mut site.random).filter(|&fault| has_wall || fault != Fault::OpeningTooLow);
            bays.push(Bay { x: [xs[i], xs[i + 1]], y: [ys[j], ys[j + 1]], storey, last, has_wall, fault });
        }
        for wing in bays.chunks(WING) {
            let room = total.map_or(WING, |total| (total - site.count()) / FULLEST_BAY).min(WING);
            if room > 0 {
                services::wing(&mut site, &wing[..room]);
            }
            progress.set("Generating", site.count() as f32 / total.unwrap_or(1) as f32);
        }
        let spots = (0..).flat_map(|round| bays.iter().map(move |bay| (bay, round)));
        for (bay, round) in spots.take(total.map_or(0, |total| total - site.count())) {
            services::floor_box(&mut site, bay, round);
        }
        site
    }

    fn finish(self) -> Hospital {
        let authors = [self.structure, self.architecture, self.hvac, self.plumbing, self.electrical];
        Hospital {
            files: authors.into_iter().filter(|author| author.count > 0).map(Author::finish).collect(),
            planted: self.planted,
        }
    }
}
