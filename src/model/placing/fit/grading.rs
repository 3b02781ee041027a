//! What speaks against a placement, by where it puts the probes.

use super::fabric::{Fabric, Place};
use super::probes::{Kind, Probe};
use super::search::{score, shifted};
use crate::geometry::{Pose, Vec3};
use crate::model::placing::rating::{Grade, Rating};

/// The shares from which a placement is doubtful, and from which it is poor.
const BURIED: [f64; 2] = [0.01, 0.05];
const FIXTURES_BURIED: [f64; 2] = [0.05, 0.15];
const FIXTURES_FLOATING: [f64; 2] = [0.6, 0.85];
const OUTSIDE: [f64; 2] = [0.12, 0.25];
const OFF_STOREY: [f64; 2] = [0.35, 0.6];
const LOST_IN_PLAN: [f64; 2] = [0.1, 0.25];
/// A share of fewer probes than this says nothing.
const FEWEST: usize = 8;
/// Plant on the roof and drains under the ground floor are within this of the fabric's height.
const BEYOND_FABRIC: f64 = 3.0;
/// The shifts in plan that are tried in its place, each way.
const NUDGES: [f64; 8] = [0.2, 0.4, 0.6, 0.9, 1.2, 1.6, 2.2, 3.0];

/// Of the probes that are counted, the share that is at fault.
fn share(probes: &[Probe], is_counted: impl Fn(&Probe) -> bool, is_at_fault: impl Fn(&Probe) -> bool) -> f64 {
    let counted = Vec::from_iter(probes.iter().filter(|probe| is_counted(probe)));
    if counted.len() < FEWEST {
        return 0.0;
    }
    counted.iter().filter(|probe| is_at_fault(probe)).count() as f64 / counted.len() as f64
}

/// The share of the best score nearby in plan that this motion falls short by.
fn lost_in_plan(fabric: &Fabric, probes: &[Probe], motion: &Pose) -> f64 {
    let ways = [[1.0, 0.0], [0.0, 1.0], [1.0, 1.0], [1.0, -1.0]].map(|[x, y]| Vec3::new(x, y, 0.0));
    let nudges = ways.into_iter().flat_map(|way| NUDGES.map(|length| way * length)).flat_map(|by| [by, -by]);
    let best = nudges.map(|by| score(fabric, probes, &shifted(motion, by))).max().unwrap_or_default();
    if best > 0 { 1.0 - f64::from(score(fabric, probes, motion)) / f64::from(best) } else { 0.0 }
}

/// `misfits` are faults that no probe shows. Each makes it poor.
pub(super) fn rate(fabric: &Fabric, probes: &[Probe], motion: &Pose, misfits: Vec<String>) -> Rating {
    let at = |probe: &Probe| *motion * probe.at;
    let is_buried = |probe: &Probe| matches!(fabric.place_of(at(probe)), Place::Slab | Place::Column);
    let is_outside =
        |probe: &Probe| !fabric.covers(at(probe).truncate()) || !fabric.bounds.grown(BEYOND_FABRIC).contains(at(probe));
    let is_floating = |probe: &Probe| matches!(fabric.place_of(at(probe)), Place::Void | Place::Indoors);
    let is_bulky = |probe: &Probe| matches!(probe.kind, Kind::Run | Kind::Device | Kind::Fixture);
    let is_off_storey = |probe: &Probe| !probe.is_in_storey(at(probe).z);
    let measures = [
        (share(probes, |_| true, is_outside), OUTSIDE, "of what should be in the building is outside it"),
        (
            share(probes, |probe| probe.kind == Kind::Fixture, is_buried),
            FIXTURES_BURIED,
            "of the WCs and basins sit in slabs or columns",
        ),
        (
            share(probes, |probe| probe.kind == Kind::Fixture, is_floating),
            FIXTURES_FLOATING,
            "of the WCs and basins float above the floor",
        ),
        (share(probes, is_bulky, is_buried), BURIED, "of the runs and devices lie in slabs or columns"),
        (
            share(probes, |probe| probe.storey.is_some(), is_off_storey),
            OFF_STOREY,
            "of the services are not in their own storey",
        ),
        (
            lost_in_plan(fabric, probes, motion).min(1.0),
            LOST_IN_PLAN,
            "worse than it would fit if it were shifted a little in plan",
        ),
    ];
    let mut faults = Vec::from_iter(misfits.into_iter().map(|words| (Grade::Poor, words)));
    for (share, [doubtful, poor], words) in measures {
        if share >= doubtful {
            let grade = if share >= poor { Grade::Poor } else { Grade::Doubtful };
            faults.push((grade, format!("{:.0}% {words}", 100.0 * share)));
        }
    }
    faults.sort_by_key(|(grade, _)| std::cmp::Reverse(*grade));
    let grade = faults.first().map_or(Grade::Good, |(grade, _)| *grade);
    Rating { grade, faults: faults.into_iter().map(|(_, words)| words).collect() }
}
