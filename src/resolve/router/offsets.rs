//! The stock offsets that one search has drawn from the catalogue. It asks for the same ones many times over.

use crate::model::Part;
use crate::resolve::reroute::{Lane, Style};
use rustc_hash::FxHashMap;
use std::rc::Rc;

/// An offset that begins at station zero, and can slide along its leg.
pub(super) struct Offset {
    pub parts: Vec<Part>,
    pub length: f64,
    pub style: Style,
}

/// The legs that an offset links, and its two lanes to the last bit.
#[derive(PartialEq, Eq, Hash)]
pub(super) struct OffsetKey {
    legs: [usize; 2],
    lanes: [[u64; 6]; 2],
}

pub(super) type KnownOffsets = FxHashMap<OffsetKey, Rc<[Offset]>>;

impl OffsetKey {
    pub fn new(legs: [usize; 2], lanes: [&Lane; 2]) -> Self {
        Self { legs, lanes: lanes.map(bits_of) }
    }
}

fn bits_of(lane: &Lane) -> [u64; 6] {
    let size = lane.profile.map(|profile| profile.size()).unwrap_or_default();
    let contour = lane.profile.map_or(0, |profile| profile.contour as u64);
    let [x, y, z, width, height] = [lane.shift.x, lane.shift.y, lane.shift.z, size.x, size.y].map(f64::to_bits);
    [x, y, z, width, height, contour]
}
