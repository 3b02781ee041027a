//! The words for one thing to do.

use super::chain::Chain;
use super::datum::Datum;
use super::sketch::{Ink, Sketch};
use crate::geometry::{Aabb, Vec3};
use crate::model::length::{UNSEEN, Units, rounded};
use crate::model::naming::{datum_words, profile_words, sized_noun};
use crate::model::{ElementId, Part, PartKind, Port, Role, centreline};
use crate::resolve::changes::{Change, ChangeKind};
use crate::scene::Layout;
use crate::words::{capitalised, counted};
use std::collections::BTreeMap;

/// A leg that is this near to where its straight lay has not moved.
const IN_PLACE: f64 = 0.001;

#[derive(Clone, Debug)]
pub struct Step {
    /// What to go to.
    pub element: ElementId,
    /// The element, its size, and its id in the authoring tool.
    pub subject: String,
    /// What to do, where, and at what height, a sentence each.
    pub sentences: Vec<String>,
    pub sketch: Option<Sketch>,
}

impl Step {
    pub fn text(&self) -> String {
        format!("{}: {}", self.subject, self.sentences.join(" "))
    }
}

fn subject(layout: &Layout, id: ElementId, units: Units) -> String {
    let building = &layout.building;
    let facts = building.facts(id);
    let name =
        if facts.authoring_id().is_empty() { facts.label().into() } else { format!("id {}", facts.authoring_id()) };
    format!("{} ({name})", capitalised(&sized_noun(building, id, units)))
}

/// The system, the storey, the room and the grid crossing, as far as they are known.
fn whereabouts(layout: &Layout, id: ElementId, point: Vec3) -> Option<String> {
    let building = &layout.building;
    let grid = Some(building.grid_crossing(point)).filter(|grid| !grid.is_empty()).map(|grid| format!("near {grid}"));
    let storey = building.floor(id).map_or(building.storey_name(id), |floor| &floor.name);
    let parts =
        [building.facts(id).system.clone(), storey.into(), building.room_name(point).into(), grid.unwrap_or_default()];
    let parts: Vec<String> = parts.into_iter().filter(|part| !part.is_empty()).collect();
    (!parts.is_empty()).then(|| capitalised(&parts.join(", ")) + ".")
}

fn heights(layout: &Layout, id: ElementId, [before, after]: [Option<Aabb>; 2], units: Units) -> String {
    let floor = layout.building.floor(id);
    let show = |level: fn(Aabb) -> f64| {
        let mut levels: Vec<f64> = [before, after].into_iter().flatten().map(level).collect();
        levels.dedup_by(|a, b| (*a - *b).abs() < UNSEEN);
        let levels = levels.into_iter().map(|level| units.show(level - floor.map_or(0.0, |floor| floor.level)));
        levels.collect::<Vec<_>>().join(" → ")
    };
    let datum = datum_words(floor);
    format!("Underside {}, top {}, {datum}.", show(|bounds| bounds.min.z), show(|bounds| bounds.max.z))
}

pub(super) fn of_change(layout: &Layout, change: &Change, obstacles: &[ElementId], units: Units) -> Step {
    let id = change.element;
    let element = layout.building.element(id);
    let edit = layout.edit(id);
    let mut deeds = Vec::new();
    match change.kind {
        ChangeKind::Added => deeds.push("add it".into()),
        ChangeKind::Removed => deeds.push("delete it".into()),
        ChangeKind::Resized => {
            let size = (layout.solid(id).obb.half * 2.0).to_array().map(|size| units.show(size));
            deeds.push(format!("resize it to {}", size.join(" × ")));
        }
        ChangeKind::Moved if edit.bow != Vec3::ZERO => {
            deeds.push(format!("pull its middle {}", units.show_move(change.by)))
        }
        ChangeKind::Moved if change.is_anchored => {
            deeds.push(format!("move one end {}", units.show_move(change.by * 2.0)))
        }
        ChangeKind::Moved => deeds.push(format!("move it {}", units.show_move(change.by))),
    }
    let turns = change.turn.iter().zip(["X", "Y", "Z"]).filter(|(degrees, _)| degrees.abs() >= 0.05);
    deeds.extend(turns.map(|(degrees, axis)| format!("turn it {}° about {axis}", rounded(*degrees, 1))));
    if change.lengthening.abs() >= UNSEEN && element.role == Role::Straight {
        deeds.push(format!("make it {}", change.lengthening_words(units)));
    }
    let before = (change.kind != ChangeKind::Added).then(|| element.solid.tight_bounds());
    let after = (change.kind != ChangeKind::Removed).then(|| layout.solid(id).tight_bounds());
    let mut sentences = vec![capitalised(&deeds.join(", and ")) + ".", heights(layout, id, [before, after], units)];
    sentences.extend(whereabouts(layout, id, element.solid.obb.center));
    let is_shifted = change.kind == ChangeKind::Moved && change.by.length() >= UNSEEN;
    let sketch = is_shifted.then(|| sketch_of_move(layout, change, obstacles, units));
    Step { element: id, subject: subject(layout, id, units), sentences, sketch }
}

fn sketch_of_move(layout: &Layout, change: &Change, obstacles: &[ElementId], units: Units) -> Sketch {
    let element = layout.building.element(change.element);
    let [before, after] = [&element.solid, layout.solid(change.element)];
    let axis = element.spine.map_or(before.obb.axis(before.obb.half.max_position()), |spine| spine.axis());
    let mut sketch = Sketch::new(before.obb.center, axis, change.by);
    sketch.add_obstacles(layout, obstacles, &before.obb);
    sketch.add_bounds(Ink::Before, before.vertices());
    sketch.add_bounds(Ink::After, after.vertices());
    sketch.measure_rise([before.obb.center, before.obb.center + change.by], units);
    sketch
}

/// One for each stretch that the parts take off its old line, or give another section.
pub(super) fn of_parts(
    layout: &Layout,
    parts: &[ElementId],
    obstacles_of: impl Fn(ElementId) -> Vec<ElementId>,
    units: Units,
) -> Vec<Step> {
    let mut steps = Vec::new();
    for chain in Chain::all_of(layout, parts) {
        let obstacles = obstacles_of(chain.origin);
        let legs = if chain.turns(layout) { Vec::new() } else { chain.legs(layout) };
        let own = Vec::from_iter(legs.iter().filter_map(|&leg| of_leg(layout, &chain, leg, &obstacles, units)));
        if own.is_empty() {
            steps.push(of_new_route(layout, &chain, &obstacles, units));
        }
        steps.extend(own);
    }
    steps
}

/// The whole of a chain, corner by corner.
fn of_new_route(layout: &Layout, chain: &Chain, obstacles: &[ElementId], units: Units) -> Step {
    let origin = layout.building.element(chain.origin);
    let points = centreline(&chain.parts);
    let legs = Vec::from_iter(points.windows(2).map(|leg| units.show_move(leg[1] - leg[0])));
    let ends = origin.spine.map_or([points[0]; 2], |spine| spine.ends);
    let datum = Datum::of(&layout.building, ends, [points[0]; 2]);
    let start = datum.place(datum.distance(points[0]), units);
    let fittings = fitting_words(&Vec::from_iter(&chain.parts), units);
    let bounds = layout.bounds_of(chain.members.iter().copied());
    let mut sentences = vec![
        format!("Lead its centre line from {start}: {}{fittings}.", legs.join(", then ")),
        heights(layout, chain.origin, [Some(origin.solid.tight_bounds()), Some(bounds)], units),
    ];
    sentences.extend(whereabouts(layout, chain.origin, bounds.center()));

    let axis = (ends[1] - ends[0]).normalize_or(Vec3::X);
    let aside = points.iter().map(|point| (point - ends[0]).reject_from_normalized(axis));
    let by = aside.max_by(|a, b| a.length().total_cmp(&b.length())).unwrap_or_default();
    let mut sketch = Sketch::new(points[0], axis, by);
    sketch.add_obstacles(layout, obstacles, &origin.solid.obb);
    sketch.add_bounds(Ink::Before, origin.solid.vertices());
    chain.parts.iter().for_each(|part| sketch.add_part(part));
    Step { element: chain.members[0], subject: subject(layout, chain.origin, units), sentences, sketch: Some(sketch) }
}

/// `leg` is its place in the chain. `None` for one that lies where and as its straight did.
fn of_leg(layout: &Layout, chain: &Chain, leg: usize, obstacles: &[ElementId], units: Units) -> Option<Step> {
    let origin = layout.building.element(chain.origin);
    let spine = origin.spine?;
    let ends = chain.parts[leg].ports;
    let profile = ends[0].profile;
    let by = (ends[0].center - spine.ends[0]).reject_from_normalized(spine.axis());
    let (old_profile, _) = layout.building.profile(chain.origin, &origin.solid, spine.axis());
    let is_resized = !profile.matches(&old_profile);
    if by.length() < IN_PLACE && !is_resized {
        return None;
    }

    let legs = chain.legs(layout);
    let first = legs.iter().rfind(|&&other| other < leg).map_or(0, |before| before + 1);
    let last = legs.iter().find(|&&other| other > leg).map_or(chain.parts.len(), |after| *after) - 1;
    let fittings = Vec::from_iter(&chain.parts[first..=last]);
    let deed = match is_resized {
        true => {
            format!("Change a stretch to {}, with its centre {}", profile_words(&profile, units), units.show_move(by))
        }
        false if ends[0].center.distance(ends[1].center) < IN_PLACE => format!("Offset it {}", units.show_move(by)),
        false => format!("Offset a stretch {}", units.show_move(by)),
    };
    let datum = Datum::of(&layout.building, spine.ends, ends.map(|port| port.center));
    let mut span = ends.map(|port| datum.distance(port.center));
    span.sort_by(f64::total_cmp);
    let has_length = span[1] - span[0] >= IN_PLACE;
    let middle = ends[0].center.midpoint(ends[1].center);
    let bounds = |center: Vec3, depth: f64| Some(Aabb::around(center, Vec3::Z * depth / 2.0));
    let old_port = Port { profile: old_profile, ..ends[0] };
    let mut sentences = vec![
        format!("{deed}{}.", fitting_words(&fittings, units)),
        if has_length {
            format!("The stretch runs {}.", datum.between(span, units))
        } else {
            format!("It is on its new line at {}.", datum.place(span[0], units))
        },
    ];
    if spine.axis().z.abs() < 0.5 {
        sentences.push(heights(
            layout,
            chain.origin,
            [bounds(middle - by, old_port.depth(Vec3::Z)), bounds(middle, ends[0].depth(Vec3::Z))],
            units,
        ));
    }
    sentences.extend(whereabouts(layout, chain.origin, middle));

    let mut sketch = Sketch::new(middle - by, datum.way, by);
    sketch.crop([chain.parts[first].ports[0].center, chain.parts[last].ports[1].center]);
    sketch.add_obstacles(layout, obstacles, &origin.solid.obb);
    sketch.add_bounds(Ink::Before, origin.solid.vertices());
    chain.parts.iter().for_each(|part| sketch.add_part(part));
    sketch.measure_rise([middle - by, middle], units);
    if has_length {
        sketch.measure_stretch(
            ends.map(|port| port.center),
            format!("Starts at {}", datum.place(span[0], units)),
            units,
        );
    }
    Some(Step {
        element: chain.members[leg],
        subject: subject(layout, chain.origin, units),
        sentences,
        sketch: Some(sketch),
    })
}

/// Such as `, using 4 elbows of 30° (radius 450 mm)`.
fn fitting_words(parts: &[&Part], units: Units) -> String {
    let mut counts = BTreeMap::<(&str, String), usize>::new();
    for part in parts {
        let angle = rounded(part.angle().to_degrees(), 0);
        let kind = match part.kind {
            PartKind::Straight => continue,
            PartKind::Elbow => ("elbow", format!("of {angle}° (radius {})", units.show(part.radius()))),
            PartKind::Mitre => ("mitred elbow", format!("of {angle}°")),
            PartKind::Transition => ("transition", format!("{} long", units.show(part.length()))),
        };
        *counts.entry(kind).or_default() += 1;
    }
    let words: Vec<String> =
        counts.into_iter().map(|((noun, size), count)| format!("{} {size}", counted(count, noun))).collect();
    if words.is_empty() { String::new() } else { format!(", using {}", words.join(" and ")) }
}
