//! Elements from all over a model, which show where its next export stands and whether that is all of it.

use crate::formats::project::{ModelEntry, OperationEntry, Project};
use crate::geometry::{Aabb, Solid, Vec3};
use crate::model::length::{Units, round_to};
use crate::model::{Edit, File, Placement, Storey};
use crate::review::{Finder, Identity, SAME_PLACE};
use crate::scene::Layout;
use std::collections::BTreeMap;

const COUNT: usize = 16;
/// Where a project has none, this many of its other remembered elements stand in.
const OTHERS: usize = 32;
/// An export is whole if it has this share of them. Half of a split has far fewer.
const LEAST_FOUND: f64 = 0.75;
/// An element that is further than this from its place is no more astray than one that is this far.
const ASTRAY: f64 = 1.0;
/// Without its GlobalId, an element is known only by having its box to within this.
const SAME_BOX: f64 = 0.02;
/// Another placement is taken if it leaves the elements no more than this share as far from their places.
const CLEARLY_BETTER: f64 = 0.25;
/// A whole model that has shifted by this much has a new origin. By less, it may have been redesigned.
const LEAST_SHIFT: f64 = 0.5;
/// Services can all be raised or lowered by up to this within storeys that stay.
const MOST_REDESIGN: f64 = 1.0;
const FEWEST_FOR_SHIFT: usize = 5;

/// Those of one model. No proposal touches them.
pub(super) fn choose(layout: &Layout, file: u32) -> Vec<Identity> {
    let building = &layout.building;
    let is_fit = |&id: &_| building.element(id).file == file && !building.is_added(id) && layout.edit(id) == Edit::NONE;
    let fit = Vec::from_iter(building.ids().filter(is_fit));
    let shortened = |&id| Identity { name: String::new(), ..Identity::of(building, id) };
    fit.iter().step_by(fit.len().div_ceil(COUNT).max(1)).map(shortened).collect()
}

/// By name, the elevations of a placed model's storeys in its file.
pub(super) fn storeys(file: &File) -> BTreeMap<String, f64> {
    if !file.placing.by_hand.is_some_and(|placement| placement.moves()) {
        return BTreeMap::new();
    }
    let level = |storey: &Storey| Some((storey.name.clone(), round_to(storey.elevation?, 4)));
    file.model.storeys.iter().filter_map(level).collect()
}

/// How far a new export has raised its storeys, if it has raised all alike.
fn rise_of_storeys(model: &ModelEntry, file: &File) -> Option<f64> {
    let now = storeys(file);
    let rises = Vec::from_iter(model.storeys.iter().filter_map(|(name, old)| Some(now.get(name)? - old)));
    let first = *rises.first()?;
    rises.iter().all(|rise| (rise - first).abs() <= SAME_PLACE).then_some(first)
}

/// The elements whose removal the project proposes.
fn removals(project: &Project) -> impl Iterator<Item = &Identity> {
    project.proposals.iter().flat_map(|proposal| &proposal.operations).filter_map(|operation| match operation {
        OperationEntry::Remove { element, .. } => Some(element),
        _ => None,
    })
}

pub(super) fn has_removal(project: &Project, model: &str) -> bool {
    removals(project).any(|element| element.model == model)
}

/// The landmarks, or with none of those whatever else the project expects in the model.
fn witnesses<'a>(project: &'a Project, model: &'a ModelEntry) -> Vec<&'a Identity> {
    if !model.landmarks.is_empty() {
        return model.landmarks.iter().collect();
    }
    let mut expected = project.remembered();
    // An export may have made the move that is proposed for an element.
    let is_to_move = |identity: &Identity| project.moves.iter().any(|entry| entry.element.id == identity.id);
    expected.retain(|known| known.is_expected && known.identity.model == model.key && !is_to_move(known.identity));
    let expected = Vec::from_iter(expected.iter().map(|known| known.identity));
    expected.iter().copied().step_by(expected.len().div_ceil(OTHERS).max(1)).collect()
}

/// Whether the open models have about all that this one had, so that what they lack was really deleted.
pub(super) fn is_whole(project: &Project, model: &ModelEntry, finder: &Finder) -> bool {
    let mut witnesses = witnesses(project, model);
    // Of two duplicates, the author may have deleted either.
    witnesses.retain(|witness| !removals(project).any(|element| witness.fills_place_of(element)));
    let found = witnesses.iter().filter(|witness| finder.find_surely(witness).is_some()).count();
    found as f64 >= LEAST_FOUND * witnesses.len() as f64
}

/// A remembered element, and those of a new export that it could be.
struct Sample<'a> {
    place: Aabb,
    by_id: Option<&'a Solid>,
    of_its_class: Vec<&'a Solid>,
}

impl<'a> Sample<'a> {
    fn of(identity: &Identity, file: &File, solids: &'a [Solid]) -> Option<Self> {
        let elements = || file.model.facts.iter().zip(solids);
        let by_id = elements().find(|(facts, _)| facts.id == identity.id && identity.duplicate_ids == 0);
        let is_alike = |class: u32| by_id.is_none() && file.model.classes[class as usize].name == identity.class;
        Some(Self {
            place: Identity::unflatten(&identity.bounds?),
            by_id: by_id.map(|(_, solid)| solid),
            of_its_class: elements().filter(|(facts, _)| is_alike(facts.class)).map(|(_, solid)| solid).collect(),
        })
    }

    /// How far it is from its place when its model is placed so.
    fn distance(&self, file: &File, placement: Placement) -> f64 {
        let pose = placement.applied_to(&file.placing.by_files);
        let distance = |solid: &Solid| solid.placed(&pose).tight_bounds().difference(&self.place);
        if let Some(solid) = self.by_id {
            // One that is longer or larger, with a face left in place along each axis, has not moved.
            let now = solid.placed(&pose).tight_bounds();
            return (now.min - self.place.min).abs().min((now.max - self.place.max).abs()).max_element().min(ASTRAY);
        }
        let around = self.place.grown(SAME_BOX);
        let near = self.of_its_class.iter().filter(|solid| around.contains(pose.transform_point(solid.obb.center)));
        near.map(|solid| distance(solid)).filter(|&distance| distance <= SAME_BOX).fold(ASTRAY, f64::min)
    }
}

/// The placement with each choice of its three shifts and its turn left out, and first with all of them.
fn reductions(placement: Placement) -> impl Iterator<Item = Placement> {
    (0..16u8).map(move |kept| {
        let part = |bit: usize, value: f64| if kept >> bit & 1 == 1 { value } else { 0.0 };
        Placement {
            by: std::array::from_fn(|axis| part(axis, placement.by[axis])),
            turn: part(3, placement.turn),
            ..placement
        }
    })
}

/// The placement that takes back a large shift, if most of the landmarks have made the same one.
fn shifted_back(placement: Placement, file: &File, landmarks: &[Sample]) -> Option<Placement> {
    let pose = placement.applied_to(&file.placing.by_files);
    let shift = |sample: &Sample| Some(sample.by_id?.placed(&pose).tight_bounds().center() - sample.place.center());
    let shifts: Vec<Vec3> = landmarks.iter().filter_map(shift).collect();
    let is_common = |shift: &&Vec3| {
        let alike = shifts.iter().filter(|other| other.distance(**shift) <= SAME_PLACE).count();
        alike >= FEWEST_FOR_SHIFT && alike as f64 >= LEAST_FOUND * landmarks.len() as f64
    };
    let shift = shifts.iter().filter(|shift| shift.length() >= LEAST_SHIFT).find(is_common)?;
    Some(Placement { by: (Vec3::from(placement.by) - *shift).to_array().map(|part| round_to(part, 4)), ..placement })
}

/// The placement that takes back the `rise` of the storeys, unless the elements have stayed behind.
fn lowered_with_storeys(old: Placement, rise: f64, file: &File, samples: &[Sample]) -> Option<Placement> {
    let pose = old.applied_to(&file.placing.by_files);
    let own_rise =
        |sample: &Sample| Some(sample.by_id?.placed(&pose).tight_bounds().center().z - sample.place.center().z);
    let rises = Vec::from_iter(samples.iter().filter_map(own_rise));
    let stayed = rises.iter().filter(|own| own.abs() < (*own - rise).abs()).count();
    let [x, y, z] = old.by;
    let is_corrected = z != 0.0 && rise.abs() > SAME_PLACE && 2 * stayed <= rises.len();
    is_corrected.then_some(Placement { by: [x, y, round_to(z - rise, 4)], ..old })
}

/// The placement that leaves the samples clearly nearer to their places than `old` does.
fn better_placement(old: Placement, shifted: Option<Placement>, file: &File, samples: &[Sample]) -> Option<Placement> {
    let distances = |placement| Vec::from_iter(samples.iter().map(|sample| sample.distance(file, placement)));
    let sum = |distances: &[f64]| distances.iter().sum::<f64>();
    let tried = reductions(old).map(|placement| (placement, distances(placement)));
    let (new, best) = match (tried.min_by(|a, b| sum(&a.1).total_cmp(&sum(&b.1)))?, shifted) {
        ((_, best), Some(shifted)) if sum(&best) > CLEARLY_BETTER * ASTRAY * samples.len() as f64 => {
            (shifted, distances(shifted))
        }
        (reduced, _) => reduced,
    };
    // An element that is astray either way has been redesigned, and says nothing.
    let telling = distances(old).into_iter().zip(best).filter(|(before, after)| before.min(*after) < ASTRAY);
    let (before, after): (Vec<f64>, Vec<f64>) = telling.unzip();
    let has_moved = sum(&before) > SAME_PLACE * before.len() as f64;
    let are_enough = before.len() as f64 >= (1.0 - LEAST_FOUND) * samples.len() as f64;
    (has_moved && are_enough && sum(&after) < CLEARLY_BETTER * sum(&before)).then_some(new)
}

/// Takes off a new export whatever part of its model's placement its author has now made. Returns what the user should know.
pub(super) fn review_placement(
    project: &Project,
    model: &ModelEntry,
    file: &mut File,
    solids: &[Solid],
) -> Option<String> {
    let old = file.placing.by_hand.filter(Placement::moves)?;
    let samples =
        Vec::from_iter(witnesses(project, model).into_iter().filter_map(|known| Sample::of(known, file, solids)));
    let rise = rise_of_storeys(model, file);
    let by_storeys = rise.and_then(|rise| lowered_with_storeys(old, rise, file, &samples));
    let start = by_storeys.unwrap_or(old);
    let is_redesign = |shifted: &Placement| {
        let shift = Vec3::from(shifted.by) - Vec3::from(start.by);
        rise.is_some() && shift.truncate().length() <= SAME_PLACE && shift.z.abs() <= MOST_REDESIGN
    };
    let mut shifted = if model.landmarks.is_empty() { None } else { shifted_back(start, file, &samples) };
    shifted.take_if(|shifted| is_redesign(shifted));
    let new = better_placement(start, shifted, file, &samples).or(by_storeys)?;
    file.placing.by_hand = (new.moves() || new.apart).then_some(new);
    let now = if new.moves() {
        format!("it is now only {}", new.describe(Units::Millimetres))
    } else {
        "that is dropped".into()
    };
    Some(format!(
        "{}: it was {} by hand, and this export has corrected its own place, so {now}",
        file.path.display(),
        old.describe(Units::Millimetres)
    ))
}
