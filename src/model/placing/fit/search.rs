//! Searching for the motion that puts probes where they belong: by outline, then by height, then by frames and shafts.

use super::fabric::Fabric;
use super::probes::Probe;
use crate::geometry::{Aabb, Pose, Quat, Vec2, Vec3};
use rayon::prelude::*;

/// The outline is searched in this many steps each way.
const OUTLINE_STEPS: f64 = 60.0;
/// Shifts and turns that house this share of what the best does are searched further.
const NEARLY_BEST: f64 = 0.97;
const MOST_TURNS: usize = 4;
/// How many probes each stage uses.
const FOR_OUTLINE: usize = 500;
const FOR_SCANS: usize = 1500;
/// A scan in plan has at most this many steps each way, and goes this far past what the outline allows.
const PLAN_STEPS: f64 = 70.0;
const PLAN_MARGIN: f64 = 1.5;
const HEIGHT_STEP: f64 = 0.1;
const MOST_HEIGHTS: f64 = 2000.0;
/// The last stage goes by steps of this, so many each way.
const FINE_STEP: f64 = 0.025;
const FINE_STEPS: f64 = 12.0;
const ROUNDS: usize = 2;

pub(super) fn score(fabric: &Fabric, probes: &[Probe], motion: &Pose) -> i32 {
    probes.iter().map(|probe| probe.worth(fabric, motion)).sum()
}

fn first<T>(all: &[T], count: usize) -> &[T] {
    &all[..count.min(all.len())]
}

/// Points at `step` from each other that fill a box, which may be flat.
fn lattice(bounds: Aabb, step: f64) -> Vec<Vec3> {
    let counts = (bounds.size() / step).round().to_array().map(|count| count as u32);
    let mut points = Vec::new();
    for z in 0..=counts[2] {
        for y in 0..=counts[1] {
            points.extend((0..=counts[0]).map(|x| bounds.min + Vec3::new(x.into(), y.into(), z.into()) * step));
        }
    }
    points
}

pub(super) fn shifted(motion: &Pose, by: Vec3) -> Pose {
    Pose::from_parts(motion.translation + by, motion.rotation)
}

/// The motion after the best of the shifts. Of several that are as good, it is the one nearest to their middle.
fn best_of(fabric: &Fabric, probes: &[Probe], motion: &Pose, shifts: &[Vec3]) -> Pose {
    let scores: Vec<i32> = shifts.par_iter().map(|&by| score(fabric, probes, &shifted(motion, by))).collect();
    let most = scores.iter().copied().max().unwrap_or_default();
    let best = Vec::from_iter(shifts.iter().zip(scores).filter(|(_, score)| *score == most).map(|(by, _)| *by));
    let middle = Aabb::of(best.iter().copied()).center();
    let by = best.into_iter().min_by(|a, b| a.distance(middle).total_cmp(&b.distance(middle)));
    shifted(motion, by.unwrap_or_default())
}

/// A turn, with the shifts in plan that put most probes within the fabric's outline.
struct Housing {
    turn: Pose,
    housed: usize,
    shifts: Aabb,
}

impl Housing {
    fn of(fabric: &Fabric, probes: &[Probe], degrees: f64) -> Self {
        let turn = Pose::from_parts(Vec3::ZERO, Quat::from_rotation_z(degrees.to_radians()));
        let points: Vec<Vec2> = first(probes, FOR_OUTLINE).iter().map(|probe| (turn * probe.at).truncate()).collect();
        let middle = (points.iter().sum::<Vec2>() / points.len() as f64).extend(0.0);
        let range = Aabb { min: fabric.bounds.min.with_z(0.0), max: fabric.bounds.max.with_z(0.0) }.moved(-middle);
        let step = range.size().max_element() / OUTLINE_STEPS;
        let shifts = lattice(range, step);
        let count = |by: &Vec3| points.iter().filter(|point| fabric.covers(**point + by.truncate())).count();
        let counts: Vec<usize> = shifts.par_iter().map(count).collect();
        let housed = counts.iter().copied().max().unwrap_or_default();
        let good = shifts.into_iter().zip(counts).filter(|(_, count)| *count as f64 >= NEARLY_BEST * housed as f64);
        let margin = Vec3::new(1.0, 1.0, 0.0) * PLAN_MARGIN.max(step);
        let shifts = Aabb::of(good.map(|(by, _)| by));
        Self { turn, housed, shifts: Aabb { min: shifts.min - margin, max: shifts.max + margin } }
    }
}

/// The motion at its best height, wherever that is.
fn at_best_height(fabric: &Fabric, probes: &[Probe], motion: &Pose) -> Pose {
    let probes = first(probes, FOR_SCANS);
    let middle = probes.iter().map(|probe| (*motion * probe.at).z).sum::<f64>() / probes.len() as f64;
    let heights = Aabb::of([fabric.bounds.min.z, fabric.bounds.max.z].map(|height| Vec3::Z * (height - middle)));
    best_of(fabric, probes, motion, &lattice(heights, HEIGHT_STEP.max(heights.size().z / MOST_HEIGHTS)))
}

/// The best motion that is within a few hundred millimetres of this one along these axes.
fn refined(fabric: &Fabric, probes: &[Probe], mut motion: Pose, axes: &[Vec3]) -> Pose {
    for axis in axes.repeat(ROUNDS) {
        let line = Aabb::around(Vec3::ZERO, axis * FINE_STEP * FINE_STEPS);
        motion = best_of(fabric, probes, &motion, &lattice(line, FINE_STEP));
    }
    motion
}

/// The best motion for each of the turns that fit the outline. `level` gives one a height that the levels suggest, if any.
pub(super) fn candidates(
    fabric: &Fabric,
    probes: &[Probe],
    turns: &[f64],
    level: impl Fn(&Pose) -> Option<Pose>,
) -> Vec<Pose> {
    let mut housings = Vec::from_iter(turns.iter().map(|&degrees| Housing::of(fabric, probes, degrees)));
    let most = housings.iter().map(|housing| housing.housed).max().unwrap_or_default();
    housings.retain(|housing| housing.housed as f64 >= NEARLY_BEST * most as f64);
    housings.sort_by_key(|housing| std::cmp::Reverse(housing.housed));
    housings.truncate(MOST_TURNS);
    let mut found = Vec::new();
    for Housing { turn, shifts, .. } in housings {
        let step = (shifts.size().max_element() / PLAN_STEPS).max(fabric.cell);
        let mut motion = shifted(&turn, shifts.center());
        // The height that suits a wrong shift can be off, and the other way round.
        for _ in 0..ROUNDS {
            let height = levelled(fabric, probes, &motion, &level).translation.z;
            motion =
                best_of(fabric, first(probes, FOR_SCANS), &shifted(&turn, Vec3::Z * height), &lattice(shifts, step));
        }
        found.push(refined(fabric, probes, motion, &[Vec3::X, Vec3::Y]));
    }
    found
}

/// The motion at a height that `level` gives it, or else at its best one.
pub(super) fn levelled(
    fabric: &Fabric,
    probes: &[Probe],
    motion: &Pose,
    level: impl Fn(&Pose) -> Option<Pose>,
) -> Pose {
    let free = at_best_height(fabric, probes, motion);
    level(&free).unwrap_or_else(|| refined(fabric, probes, free, &[Vec3::Z]))
}
