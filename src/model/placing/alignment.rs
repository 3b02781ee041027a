//! The placements that are suggested for a model: from shared grids, storeys and floor slabs, and from how it fits.

use super::adrift::meet;
use super::fit::Fit;
use super::placement::{Placement, best_fit};
use super::rating::{Grade, Rating};
use crate::geometry::lines::closest_on_lines;
use crate::geometry::{Aabb, Obb, Pose, Quat, Vec3};
use crate::model::floors::Floor;
use crate::model::{Building, File, GridAxis};
use crate::words::counted;
use std::f64::consts::FRAC_PI_2;

/// Two models agree on a grid crossing, a level or a slab's outline to within this.
const AGREES: f64 = 0.02;
/// A structural slab and an architect's, with its finishes and edges, can differ by this in plan.
const SLABS_AGREE: f64 = 0.05;
/// The largest slabs say most, and comparing all would cost the fourth power of their number.
const MOST_SLABS: usize = 24;
/// A suggestion that changes less than this changes nothing.
const NO_CHANGE: f64 = 0.001;
/// The fit adds nothing to what the files suggest if it is within this of that.
const SAME_FIT: f64 = 0.6;

#[derive(Clone, Debug)]
pub struct Suggestion {
    /// From where the model stands now.
    pub placement: Placement,
    pub reason: String,
    /// Whether the model would then meet another.
    pub meets: bool,
    /// `None` if the models hold too little to judge by.
    pub rating: Option<Rating>,
}

#[derive(Clone, Debug)]
pub struct Advice {
    /// Of the model where it stands.
    pub rating: Option<Rating>,
    /// The likeliest first. One that would leave the model where it is, or repeats another, is left out.
    pub suggestions: Vec<Suggestion>,
}

pub fn advise(building: &Building, file: u32) -> Advice {
    let own = &building.files[file as usize];
    let others = || (0..).zip(&building.files).filter(|(index, other)| *index != file && !other.is_typed());
    let extents = building.extents();
    let mut motions: Vec<(Pose, String)> = Vec::new();
    let finders = [by_grid, by_slabs, by_storeys, by_coordinates];
    for finder in finders {
        let settled = others().filter(|(index, _)| !(building.is_adrift(file) && building.is_adrift(*index)));
        motions.extend(settled.filter_map(|(other, _)| finder(building, [file, other])));
    }

    let corners = Obb::aligned(extents[file as usize]).corners();
    let differ = |a: &Pose, b: &Pose, by: f64| corners.iter().any(|&corner| (*a * corner).distance(*b * corner) > by);
    let fit = Fit::of(building, file);
    let rating = fit.as_ref().map(|fit| fit.rating(&Pose::IDENTITY));
    let is_in_doubt = rating.as_ref().is_some_and(|rating| rating.grade != Grade::Good);
    if is_in_doubt && let Some(best) = fit.as_ref().and_then(Fit::best) {
        let least = if best.is_by_levels && best.is_shift_exact { NO_CHANGE } else { SAME_FIT };
        let is_new = |motion: &Pose| differ(motion, &best.motion, least);
        if is_new(&Pose::IDENTITY) && motions.iter().all(|(motion, _)| is_new(motion)) {
            motions.push((best.motion, best.reason()));
        }
    }
    let mut seen = vec![Pose::IDENTITY];
    let mut found = Vec::new();
    for (motion, reason) in motions {
        if seen.iter().all(|known| differ(known, &motion, NO_CHANGE)) {
            let moved = Aabb::of(corners.map(|corner| motion * corner));
            let meets = others().any(|(other, _)| meet(&moved, &extents[other as usize]));
            found.push(Suggestion {
                placement: Placement::of_motion(&motion, own.world_from_file().translation),
                reason,
                meets,
                rating: fit.as_ref().map(|fit| fit.rating(&motion)),
            });
            seen.push(motion);
        }
    }
    found.sort_by_key(|suggestion| (!suggestion.meets, suggestion.rating.as_ref().map(|rating| rating.grade)));
    Advice { rating, suggestions: found }
}

impl Building {
    /// The models that were placed by hand, do not fit well there, and have not been confirmed.
    pub fn misplaced(&self) -> &[(u32, Rating)] {
        self.misplaced.get_or_init(|| misplaced(self))
    }
}

fn misplaced(building: &Building) -> Vec<(u32, Rating)> {
    let mut found = Vec::new();
    for (index, file) in (0..).zip(&building.files) {
        if file.placing.by_hand.is_some_and(|placement| placement.moves() && !placement.apart && !placement.confirmed) {
            let rating = Fit::of(building, index).map(|fit| fit.rating(&Pose::IDENTITY));
            found.extend(rating.filter(|rating| rating.grade != Grade::Good).map(|rating| (index, rating)));
        }
    }
    found
}

/// The rise that puts most of one model's floors level with another's, and how many those are. Floors of the same
/// name count double, and one pair of different names proves nothing.
fn rise(building: &Building, [own, other]: [u32; 2]) -> Option<(f64, usize)> {
    let floors = |file: u32| building.floors.stated_in(file);
    let pairs: Vec<[&Floor; 2]> = floors(own).flat_map(|a| floors(other).map(move |b| [a, b])).collect();
    let gap = |[a, b]: &[&Floor; 2]| b.level - a.level;
    let support = |candidate: &[&Floor; 2]| {
        let agreeing = || pairs.iter().filter(|pair| (gap(pair) - gap(candidate)).abs() <= AGREES);
        let named = agreeing().filter(|[a, b]| a.name.to_lowercase() == b.name.to_lowercase()).count();
        (gap(candidate), agreeing().count(), agreeing().count() + named)
    };
    let best = pairs.iter().map(support).max_by(|a, b| a.2.cmp(&b.2).then(b.0.abs().total_cmp(&a.0.abs())));
    best.filter(|(_, _, score)| *score >= 2).map(|(rise, count, _)| (rise, count))
}

fn by_storeys(building: &Building, files: [u32; 2]) -> Option<(Pose, String)> {
    let (rise, count) = rise(building, files)?;
    let reason = format!("levels {} with {}", counted(count, "storey"), building.files[files[1] as usize].name());
    Some((Pose::from_translation(Vec3::Z * rise), reason))
}

/// Where two straight axes of a file cross, in the world.
fn crossing(file: &File, axes: [&GridAxis; 2]) -> Option<Vec3> {
    let [[p, p_end], [q, q_end]] =
        [0, 1].map(|k| [0, axes[k].points.len() - 1].map(|end| Vec3::from(axes[k].points[end])));
    let [along, _] = closest_on_lines(p, p_end - p, q, q_end - q)?;
    Some(file.world_from_file().transform_point(p.lerp(p_end, along)))
}

fn by_grid(building: &Building, files: [u32; 2]) -> Option<(Pose, String)> {
    let [own, other] = files.map(|file| &building.files[file as usize]);
    let mut shared: Vec<[&GridAxis; 2]> = Vec::new();
    for axis in own.model.grid.iter().filter(|axis| axis.points.len() == 2) {
        // Revit writes the grid again for each storey.
        let is_new = shared.iter().all(|[known, _]| known.name != axis.name);
        let twin = other.model.grid.iter().find(|twin| is_new && twin.name == axis.name && twin.points.len() == 2);
        shared.extend(twin.map(|twin| [axis, twin]));
    }
    let mut pairs = Vec::new();
    for (a, b) in
        shared.iter().flat_map(|a| shared.iter().map(move |b| (a, b))).filter(|(a, b)| a[0].family < b[0].family)
    {
        pairs.extend(crossing(own, [a[0], b[0]]).zip(crossing(other, [a[1], b[1]])).map(<[Vec3; 2]>::from));
    }
    let mut motion = best_fit(&pairs);
    if pairs.len() < 2 || pairs.iter().any(|&[from, to]| (motion * from - to).truncate().length() > AGREES) {
        return None;
    }
    let mut reason = format!("matches {} with {}", counted(pairs.len(), "grid crossing"), other.name());
    if let Some((rise, count)) = rise(building, files) {
        motion.translation.z = rise;
        reason += &format!(", and levels {}", counted(count, "storey"));
    }
    Some((motion, reason))
}

/// The boxes of a file's largest level slabs.
fn slabs(building: &Building, file: u32) -> Vec<Obb> {
    let ids = building.ids().filter(|&id| building.element(id).file == file && building.class(id).is("IfcSlab"));
    let mut boxes: Vec<Obb> =
        ids.map(|id| building.element(id).solid.obb).filter(|obb| obb.axis(2).z > 0.9999).collect();
    boxes.sort_by(|a, b| (b.half.x * b.half.y).total_cmp(&(a.half.x * a.half.y)));
    boxes.truncate(MOST_SLABS);
    boxes
}

fn by_slabs(building: &Building, files: [u32; 2]) -> Option<(Pose, String)> {
    let [own, other] = files.map(|file| slabs(building, file));
    let top = |obb: &Obb| obb.center + Vec3::Z * obb.half.z;
    let covers = |a: &Obb, b: &Obb| {
        let is_level = (top(a).z - top(b).z).abs() <= SLABS_AGREE;
        let meets =
            |corner: &Vec3| b.corners().iter().any(|other| (*other - *corner).truncate().length() <= SLABS_AGREE);
        is_level && a.corners().iter().all(meets)
    };
    let mut best: Option<(usize, f64, Pose)> = None;
    for (a, b) in own.iter().flat_map(|a| other.iter().map(move |b| (a, b))) {
        for quarters in 0..4 {
            let angle = a.axis(0).truncate().angle_to(b.axis(0).truncate()) + FRAC_PI_2 * f64::from(quarters);
            let turn = Quat::from_rotation_z(angle);
            let motion = Pose::from_parts(top(b) - turn * top(a), turn);
            if !covers(&a.placed(&motion), b) {
                continue;
            }
            let count = own.iter().filter(|slab| other.iter().any(|twin| covers(&slab.placed(&motion), twin))).count();
            // An oblong fits as well turned half round, so the lesser turn wins a draw.
            let straightness = angle.cos();
            if best.is_none_or(|(most, straightest, _)| {
                count > most || (count == most && straightness > straightest + 1e-9)
            }) {
                best = Some((count, straightness, motion));
            }
        }
    }
    let (count, _, motion) = best?;
    Some((
        motion,
        format!("matches {} with {}", counted(count, "floor slab"), building.files[files[1] as usize].name()),
    ))
}

/// A wrong map conversion parts models that were drawn about one origin.
fn by_coordinates(building: &Building, files: [u32; 2]) -> Option<(Pose, String)> {
    let [own, other] = files.map(|file| &building.files[file as usize]);
    let motion = other.world_from_file() * own.world_from_file().inverse();
    let reason = format!("shares the coordinates of {}, whatever the files say of the map", other.name());
    (building.is_adrift(files[0]) && own.placing.by_files != other.placing.by_files).then_some((motion, reason))
}
