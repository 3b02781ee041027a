//! How well a model fits the others by geometry alone, and where it would fit best.
//!
//! Services keep under slabs and out of beams, columns and floors, and two disciplines draw the same columns and walls. So
//! the fabric of one side is put in a grid, and points of the other side are tried in it.

mod directions;
mod fabric;
mod grading;
mod probes;
mod rises;
mod search;
#[cfg(test)]
mod tests;

use super::placement::degrees_of;
use super::rating::Rating;
use crate::geometry::{Pose, Quat, SKIN, Vec3};
use crate::model::length::rounded;
use crate::model::{Building, Construct, ElementId};
use fabric::{Fabric, Place};
use probes::Probe;

/// With fewer probes, or fewer pieces of fabric, chance would decide.
const FEWEST_PROBES: usize = 150;
const FEWEST_PIECES: usize = 10;
/// A shift that a person would recognise is taken if it is within this of what was found, and has this share of its score.
const NEAR_SHIFT: f64 = 1.0;
const SHIFT_SHARE: f64 = 0.9;
/// The same share for a rise, about which the probes say less.
const RISE_SHARE: f64 = 0.7;
/// A turn of a quarter or a half must be this much better than the least turn.
const BETTER_TURNED: f64 = 1.05;
/// In degrees. Main directions that differ by more are out of square.
const OUT_OF_SQUARE: f64 = 0.5;
/// Levels that differ by more than a floor's build-up are not one.
const OFF_LEVEL: f64 = 0.3;
/// Columns whose middles are this near are one column in two models, if there are enough of them.
const SAME_COLUMN: f64 = 0.25;
const FEWEST_COLUMNS: usize = 4;

/// One model against all the others that are not adrift.
pub struct Fit<'a> {
    building: &'a Building,
    file: u32,
    /// The elements that the grid is of, and those that the probes are of.
    hosts: Vec<ElementId>,
    guests: Vec<ElementId>,
    /// The grid is of the model itself, so that the probes move the other way.
    is_host: bool,
    fabric: Fabric,
    probes: Vec<Probe>,
    /// In degrees, those of the probes that bring the main directions together.
    turns: Vec<f64>,
    /// See [`rises::rises`].
    rises: [Vec<f64>; 4],
}

pub struct Found {
    /// Of the model, from where it stands.
    pub motion: Pose,
    /// Whether its height is that of levels, and not only the one that fits best.
    pub is_by_levels: bool,
    /// Whether its shift leaves the model's origin alone or brings columns together.
    pub is_shift_exact: bool,
}

impl Found {
    pub fn reason(&self) -> String {
        let height =
            if self.is_by_levels { "matches their levels" } else { "has a height that is good to about half a metre" };
        let shift = if self.is_shift_exact {
            ""
        } else {
            "; its shift comes from outlines and shafts, so check it at a corner"
        };
        format!("lies square with the other models and {height}{shift}")
    }
}

fn has_floors(building: &Building, ids: &[ElementId]) -> bool {
    ids.iter().any(|&id| matches!(Place::of(building.element(id).construct), Some(Place::Slab | Place::Indoors)))
}

impl<'a> Fit<'a> {
    /// `None` if the models hold too little to judge by.
    pub fn of(building: &'a Building, file: u32) -> Option<Self> {
        let file_of = |id: &ElementId| building.element(*id).file;
        let loaded = building.loaded_ids().filter(|&id| !building.file(id).is_typed());
        let (own, mut others): (Vec<ElementId>, Vec<ElementId>) = loaded.partition(|id| file_of(id) == file);
        if others.iter().any(|id| !building.is_adrift(file_of(id))) {
            others.retain(|id| !building.is_adrift(file_of(id)));
        }
        let fabric_of = |ids: &[ElementId]| {
            Vec::from_iter(ids.iter().copied().filter(|&id| Place::of(building.element(id).construct).is_some()))
        };
        let [own_fabric, their_fabric] = [fabric_of(&own), fabric_of(&others)];
        // The side that has the greater share of fabric is put in the grid, unless only the other has floors. Without
        // those, as in a model of partitions alone, there is no telling what is indoors.
        let is_host = match [&own_fabric, &their_fabric].map(|ids| has_floors(building, ids)) {
            [true, false] => true,
            [false, true] => false,
            _ => own_fabric.len() * others.len() > their_fabric.len() * own.len(),
        };
        let [own_levels, their_levels] = [&own, &others].map(|ids| rises::levels(building, ids));
        let rises = rises::rises(building, file, [&own_levels, &their_levels]);
        let (hosts, guests) = if is_host { (own_fabric, others) } else { (their_fabric, own) };
        let probes = probes::probes(building, &guests, &hosts);
        if probes.len() < FEWEST_PROBES || hosts.len() < FEWEST_PIECES {
            return None;
        }
        let turns = directions::turns(building, &guests, &hosts);
        Some(Self {
            building,
            file,
            turns,
            fabric: Fabric::of(building, &hosts),
            hosts,
            guests,
            is_host,
            probes,
            rises,
        })
    }

    /// Turns a motion of the model into one of the probes, and back.
    fn converted(&self, motion: &Pose) -> Pose {
        if self.is_host { motion.inverse() } else { *motion }
    }

    /// Higher is better. `motion` is of the model, from where it stands.
    pub fn score(&self, motion: &Pose) -> i32 {
        search::score(&self.fabric, &self.probes, &self.converted(motion))
    }

    pub fn rating(&self, motion: &Pose) -> Rating {
        let of_probes = self.converted(motion);
        let mut misfits = Vec::new();
        let askew = self
            .turns
            .iter()
            .map(|turn| directions::off_square(turn - degrees_of(&of_probes)).abs())
            .fold(f64::MAX, f64::min);
        if askew > OUT_OF_SQUARE {
            misfits
                .push(format!("its beams, walls and runs are {}° out of square with the others'", rounded(askew, 1)));
        }
        let [agreeing, ..] = &self.rises;
        let off_level = agreeing.iter().map(|rise| (rise - motion.translation.z).abs()).reduce(f64::min);
        if let Some(distance) = off_level.filter(|distance| *distance > OFF_LEVEL) {
            misfits.push(format!("its levels are {} m from the others'", rounded(distance, 2)));
        }
        grading::rate(&self.fabric, &self.probes, &of_probes, misfits)
    }

    pub fn best(&self) -> Option<Found> {
        let level = |of_probes: &Pose| self.by_levels(&self.converted(of_probes)).map(|motion| self.converted(&motion));
        let mut found = search::candidates(&self.fabric, &self.probes, &self.turns, level);
        // Most often an export has the right origin, and only its turn or its height is wrong.
        for degrees in self.turns.iter().rev() {
            let turn = Pose::from_parts(Vec3::ZERO, Quat::from_rotation_z(degrees.to_radians()));
            let unshifted = self.converted(&self.unshifted(&self.converted(&turn)));
            found.push(search::levelled(&self.fabric, &self.probes, &unshifted, level));
        }
        let merit = |motion: &Pose| {
            let is_least_turn = degrees_of(motion).abs() <= 45.0;
            f64::from(self.score(motion)) * if is_least_turn { BETTER_TURNED } else { 1.0 }
        };
        let rated = found.iter().map(|of_probes| self.converted(of_probes)).map(|motion| (merit(&motion), motion));
        let (_, motion) = rated.max_by(|a, b| a.0.total_cmp(&b.0))?;
        let least = SHIFT_SHARE * f64::from(self.score(&motion));
        let near = self.shifts_in_plan(&motion).into_iter().filter(|by| by.length() <= NEAR_SHIFT);
        let exact = near.map(|by| search::shifted(&motion, by)).find(|exact| f64::from(self.score(exact)) >= least);
        let is_by_levels = self.rises.iter().flatten().any(|rise| (rise - motion.translation.z).abs() < SKIN);
        Some(Found { motion: exact.unwrap_or(motion), is_by_levels, is_shift_exact: exact.is_some() })
    }

    /// The motion with the most convincing of the rises that fit nearly as well as its own.
    fn by_levels(&self, motion: &Pose) -> Option<Pose> {
        let least = RISE_SHARE * f64::from(self.score(motion));
        self.rises.iter().find_map(|rises| {
            let motions = rises.iter().map(|&rise| Pose::from_parts(motion.translation.with_z(rise), motion.rotation));
            let (score, best) = motions.map(|motion| (self.score(&motion), motion)).max_by_key(|(score, _)| *score)?;
            (f64::from(score) >= least).then_some(best)
        })
    }

    /// The same turn and rise, with the model's origin where its file puts it in plan.
    fn unshifted(&self, motion: &Pose) -> Pose {
        let file = &self.building.files[self.file as usize];
        let shift = file.placing.by_files.translation - motion.rotation * file.world_from_file().translation;
        Pose::from_parts(shift.with_z(motion.translation.z), motion.rotation)
    }

    /// Further shifts that would leave the origin unmoved, or bring columns together.
    fn shifts_in_plan(&self, motion: &Pose) -> Vec<Vec3> {
        let mut shifts = vec![self.unshifted(motion).translation - motion.translation];
        let [own, others] = self.sides().map(|ids| {
            let columns = ids
                .iter()
                .map(|&id| self.building.element(id))
                .filter(|element| element.construct == Construct::Column);
            Vec::from_iter(columns.map(|element| element.solid.obb.center))
        });
        let mut gaps = Vec::new();
        for column in own {
            let to_others = others.iter().map(|other| (*other - *motion * column).with_z(0.0));
            gaps.extend(to_others.filter(|gap| gap.length() <= SAME_COLUMN).take(1));
        }
        if gaps.len() >= FEWEST_COLUMNS {
            shifts.push(Vec3::from_array([0, 1, 2].map(|axis| {
                gaps.sort_by(|a, b| a[axis].total_cmp(&b[axis]));
                gaps[gaps.len() / 2][axis]
            })));
        }
        shifts
    }

    /// The model's own elements, and the others'.
    fn sides(&self) -> [&[ElementId]; 2] {
        if self.is_host { [&self.hosts, &self.guests] } else { [&self.guests, &self.hosts] }
    }
}
