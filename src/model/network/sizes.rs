//! The sizes by which straights are ordered. Many exports round their vertices, so that one pipe measures 89, 90 and 91 mm.

use crate::model::section::ROUNDING;
use crate::model::{Building, Element};
use rayon::prelude::*;
use rustc_hash::FxHashMap;
use std::collections::BTreeMap;

/// A size that is this many times as rare as another near it is that one, badly measured, up to twice the rounding away.
const RARE: usize = 5;

/// The measured sizes of one file's round straights, or of its others, by whole millimetre.
type Tally = BTreeMap<i64, Vec<f64>>;

fn millimetres(size: f64) -> i64 {
    (size * 1000.0).round() as i64
}

/// By whole millimetre, the size that was meant. The commonest sizes take in their neighbours.
fn meant_sizes(tally: Tally) -> BTreeMap<i64, f64> {
    let mut by_count = Vec::from_iter(tally);
    by_count.sort_by_key(|(_, sizes)| std::cmp::Reverse(sizes.len()));
    let mut common: Vec<(f64, usize)> = Vec::new();
    let mut meant = BTreeMap::new();
    for (whole, mut sizes) in by_count {
        sizes.sort_by(f64::total_cmp);
        let own = sizes[sizes.len() / 2];
        let takes_it = |&&(size, count): &&(f64, usize)| {
            let reach = if count >= RARE * sizes.len() { 2.0 * ROUNDING } else { ROUNDING };
            (size - own).abs() <= reach
        };
        let size = common.iter().find(takes_it).map_or(own, |(size, _)| *size);
        if size == own {
            common.push((own, sizes.len()));
        }
        meant.insert(whole, size);
    }
    meant
}

/// Gives each straight the size that others in its file share, of those that differ from it only by rounding.
pub(super) fn settle(building: &mut Building) {
    let is_rough = |element: &Element| {
        element.size.is_some_and(|size| !size.is_round) || element.section().is_some_and(|section| !section.is_exact)
    };
    let rough: Vec<bool> = building.loaded().par_iter().map(is_rough).collect();
    let mut tallies = FxHashMap::<(u32, bool), Tally>::default();
    for (element, _) in building.loaded().iter().zip(&rough).filter(|(_, is_rough)| **is_rough) {
        let Some(size) = element.size else { continue };
        let tally = tallies.entry((element.file, size.is_round)).or_default();
        for side in [size.width, size.height] {
            tally.entry(millimetres(side)).or_default().push(side);
        }
    }
    let meant: FxHashMap<_, _> = tallies.into_iter().map(|(key, tally)| (key, meant_sizes(tally))).collect();
    for (element, is_rough) in building.loaded_mut().iter_mut().zip(rough) {
        let Some(size) = &mut element.size else { continue };
        if is_rough {
            let meant = &meant[&(element.file, size.is_round)];
            size.width = meant[&millimetres(size.width)];
            size.height = meant[&millimetres(size.height)];
        }
        *size = size.on_steps();
    }
}
