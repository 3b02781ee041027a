//! The turns that bring the main directions of one set of beams, walls, runs and devices onto those of another.

use crate::model::{Building, Construct, ElementId, Role};

/// In degrees. Directions within this of each other are one.
const SAME_DIRECTION: f64 = 0.3;
/// A wing counts if it has this share of the length of the main one.
const WING_SHARE: f64 = 0.3;
const MOST_WINGS: usize = 2;
/// A shorter element's direction is lost in the rounding of its corners.
const SHORTEST: f64 = 0.5;
/// A turn within this of a multiple of the step is that multiple.
const ROUNDING: f64 = 0.02;
const STEP: f64 = 0.5;

/// From −45° to 45°, by how much one direction is turned from another, or from its square.
pub(super) fn off_square(degrees: f64) -> f64 {
    (degrees + 45.0).rem_euclid(90.0) - 45.0
}

/// In degrees, the main one first.
fn main_directions(building: &Building, ids: &[ElementId]) -> Vec<f64> {
    let mut lines = Vec::new();
    for element in ids.iter().map(|&id| building.element(id)) {
        let reach = 2.0 * element.solid.obb.reach_in_plan();
        let is_straight = matches!(element.role, Role::Straight | Role::Equipment)
            || matches!(element.construct, Construct::Wall | Construct::Beam);
        if is_straight && reach.length() >= SHORTEST {
            lines.push((off_square(reach.to_angle().to_degrees()), reach.length()));
        }
    }
    let mut directions = Vec::new();
    let mut longest: f64 = 0.0;
    while directions.len() < MOST_WINGS {
        let mut lengths = [0.0; (90.0 / SAME_DIRECTION) as usize + 1];
        for &(angle, length) in &lines {
            lengths[((angle + 45.0) / SAME_DIRECTION).round() as usize] += length;
        }
        let Some(peak) = (0..lengths.len()).max_by(|&a, &b| lengths[a].total_cmp(&lengths[b])) else { break };
        longest = longest.max(lengths[peak]);
        if lengths[peak] <= WING_SHARE * longest {
            break;
        }
        let middle = peak as f64 * SAME_DIRECTION - 45.0;
        let near = lines.extract_if(.., |(angle, _)| off_square(*angle - middle).abs() <= SAME_DIRECTION);
        let mut offsets = Vec::from_iter(near.map(|(angle, _)| off_square(angle - middle)));
        offsets.sort_by(f64::total_cmp);
        directions.push(middle + offsets[offsets.len() / 2]);
    }
    directions
}

/// In degrees, the least first.
pub(super) fn turns(building: &Building, from: &[ElementId], to: &[ElementId]) -> Vec<f64> {
    let [own, theirs] = [from, to].map(|ids| main_directions(building, ids));
    let mut least =
        Vec::from_iter(own.iter().flat_map(|own| theirs.iter().map(move |theirs| off_square(theirs - own))));
    if least.is_empty() {
        least.push(0.0);
    }
    let mut turns: Vec<f64> = Vec::new();
    for turn in least {
        let round = (turn / STEP).round() * STEP;
        let turn = if (turn - round).abs() <= ROUNDING { round } else { turn };
        if turns.iter().all(|known| off_square(known - turn).abs() > SAME_DIRECTION) {
            turns.extend([0.0, 90.0, -90.0, 180.0].map(|quarters| turn + quarters));
        }
    }
    turns.sort_by(|a, b| a.abs().total_cmp(&b.abs()));
    turns
}
