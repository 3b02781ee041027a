//! Setting out a hospital of a given size, bay by bay.

use super::author::Author;
use super::bay::{Bay, Fault};
use super::site::{Planted, Site};
use super::{annex, corridor, services};
use crate::progress::Progress;

pub const MOST_ELEMENTS: usize = 2_000_000;
/// Services run through this many bays at most.
const WING: usize = 3;
/// No bay has more elements than this, its share of the wing's included.
const FULLEST_BAY: usize = 56;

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

    /// The wards, and a laboratory and a corridor beside them.
    pub fn demo() -> Self {
        let mut site = Site::wards();
        annex::laboratory(&mut site);
        corridor::corridor(&mut site);
        site.finish()
    }

    /// The demo without its laboratory and its corridor, so that plain moves clear it.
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
