//! Finding joints from geometry, for files that have no ports.

use super::joints::{JOINT_REACH, Joint};
use super::spine::prism_axes;
use super::{Building, ElementId, Pair, Role};
use crate::broad_phase::{BroadPhase, Method};
use crate::geometry::faces::FlatFace;
use crate::geometry::{Form, Vec3};
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};
use std::sync::{Arc, OnceLock};

/// Services whose middles share a cell of this size are on one spot.
const SPOT: f64 = 0.02;
/// The two ends of a takeoff face within about 53° of opposite, which admits a 45° shoe.
const BEHIND: f64 = -0.6;
/// A takeoff's face lies within about 26° of the side that it sits on.
const SQUARE_ON: f64 = 0.9;
/// Faces oppose each other when their normals are within about 18° of opposite.
const OPPOSED: f64 = -0.95;
/// Faces are of like size when the larger is at most this many times as wide. A socket is wider
/// than its pipe.
const LIKE_SIZE: f64 = 1.6;
/// More services than this on one spot are a modelling accident, not a junction.
const CROWD: usize = 32;

/// The joints among the services that `include` admits: ends that oppose each other, and takeoffs
/// whose end sits on the side of a straight.
pub fn infer_joints(building: &Building, include: impl Fn(ElementId) -> bool) -> Vec<Joint> {
    let mut crowds = FxHashMap::<[i64; 3], usize>::default();
    let mut has_room = |id: &ElementId| {
        let spot = (building.element(*id).solid.obb.center / SPOT).to_array().map(|part| part as i64);
        *crowds.entry(spot).and_modify(|count| *count += 1).or_default() < CROWD
    };
    let services =
        building.ids().filter(|&id| building.element(id).role.is_in_run() && include(id)).filter(&mut has_room);
    let boxes: Vec<_> =
        services.map(|id| (id.0, building.element(id).solid.obb.aabb().grown(JOINT_REACH / 2.0))).collect();
    let found = BroadPhase::new(Method::Grid).update(&boxes);
    let mut pairs: Vec<Pair> = found.pairs.into_iter().map(|pair| pair.map(ElementId)).collect();
    pairs.retain(|pair| pair.iter().any(|&id| building.element(id).role != Role::Equipment));
    pairs.par_sort_unstable();

    // Copies of a shape share its faces.
    let key = |id: ElementId| {
        (Arc::as_ptr(&building.element(id).solid.shape) as usize, building.element(id).role == Role::Straight)
    };
    let cache: FxHashMap<_, OnceLock<Ends>> = pairs.iter().flatten().map(|&id| (key(id), OnceLock::new())).collect();
    let ends = |id: ElementId| cache[&key(id)].get_or_init(|| Ends::of(building, id));
    let found = |&[a, b]: &[ElementId; 2]| end_to_end(building, [a, b], [ends(a), ends(b)]);
    let end_joints = best_matches(pairs.par_iter().map(found).collect());

    let mut used = FxHashMap::<ElementId, Vec<Vec3>>::default();
    for joint in end_joints.iter().flatten() {
        for id in joint.elements {
            used.entry(id).or_default().push(joint.point_on(id));
        }
    }
    let is_free = |id: ElementId, point: Vec3| {
        used.get(&id).is_none_or(|at| at.iter().all(|p| p.distance(point) > 2.0 * JOINT_REACH))
    };
    let on_side =
        |branch: ElementId, host: ElementId| takeoff(building, [branch, host], [ends(branch), ends(host)], &is_free);
    let either =
        |(&[a, b], joint): (&[ElementId; 2], Option<Joint>)| joint.or_else(|| on_side(a, b)).or_else(|| on_side(b, a));
    pairs.par_iter().zip(end_joints).filter_map(either).collect()
}

/// The faces by which a shape might be joined, in its own frame.
struct Ends {
    faces: Vec<FlatFace>,
    /// For a straight, the first two faces are the ends of its longest axis.
    straight: bool,
}

impl Ends {
    fn of(building: &Building, id: ElementId) -> Self {
        let element = building.element(id);
        let (solid, half) = (&element.solid, element.solid.obb.half);
        let axes = if element.role == Role::Straight { prism_axes(solid) } else { Default::default() };
        if axes.is_empty() {
            return Self { faces: solid.shape.end_faces().to_vec(), straight: false };
        }
        let both_ends = |axis: usize| {
            let normal = Vec3::AXES[axis];
            let from_axis = |vertex: &Vec3| vertex.reject_from_normalized(normal).length_squared();
            let radius = solid.shape.vertices.iter().map(from_axis).fold(0.0, f64::max).sqrt();
            [normal, -normal].map(|normal| FlatFace { center: normal * half[axis], normal, radius })
        };
        Self { faces: axes.into_iter().flat_map(both_ends).collect(), straight: true }
    }

    /// The faces in world coordinates, within reach of `other`'s box, each with its index.
    fn near<'a>(
        &'a self,
        building: &'a Building,
        [own, other]: [ElementId; 2],
    ) -> impl Iterator<Item = (usize, FlatFace)> + 'a {
        let (frame, around) = (building.element(own).solid.obb, building.element(other).solid.obb);
        let placed = move |face: &FlatFace| FlatFace {
            center: frame.world_point(face.center),
            normal: frame.axes * face.normal,
            ..*face
        };
        let close = move |(_, face): &(usize, FlatFace)| {
            around.local_point(face.center).abs().cmple(around.half + JOINT_REACH).all()
        };
        self.faces.iter().map(placed).enumerate().filter(close)
    }
}

/// Two faces that could be a joint.
struct Match {
    joint: Joint,
    faces: [usize; 2],
    /// How far they differ in place and size.
    misfit: f64,
}

/// Gives each face only to the partner that fits it best. A flange on a pipe's end would otherwise
/// be joined to the next pipe as well as to the next flange.
fn best_matches(matches: Vec<Option<Match>>) -> Vec<Option<Joint>> {
    let mut ranked: Vec<(usize, &Match)> =
        matches.iter().enumerate().filter_map(|(index, found)| Some((index, found.as_ref()?))).collect();
    ranked.sort_by(|a, b| a.1.misfit.total_cmp(&b.1.misfit));
    let (mut taken, mut joints) = (FxHashSet::default(), vec![None; matches.len()]);
    for (index, found) in ranked {
        let faces = [0, 1].map(|side| (found.joint.elements[side], found.faces[side]));
        if faces.iter().all(|face| !taken.contains(face)) {
            taken.extend(faces);
            joints[index] = Some(found.joint);
        }
    }
    joints
}

fn end_to_end(building: &Building, [a, b]: [ElementId; 2], [of_a, of_b]: [&Ends; 2]) -> Option<Match> {
    let near_b: Vec<_> = of_b.near(building, [b, a]).collect();
    let matches = of_a.near(building, [a, b]).filter_map(|(i, one)| {
        let fits = |(j, other): &&(usize, FlatFace)| {
            // Two equal ducts side by side also have opposed faces of one size.
            let side_by_side = of_a.straight && of_b.straight && i > 1 && *j > 1;
            !side_by_side
                && one.center.distance(other.center) <= JOINT_REACH
                && one.normal.dot(other.normal) < OPPOSED
                && one.radius.max(other.radius) <= LIKE_SIZE * one.radius.min(other.radius)
        };
        near_b.iter().find(fits).map(|&(j, other)| Match {
            joint: Joint {
                elements: [a, b],
                points: [one.center.midpoint(other.center); 2],
                on_side: false,
                inferred: true,
            },
            faces: [i, j],
            misfit: one.center.distance(other.center) + (one.radius - other.radius).abs(),
        })
    });
    matches.min_by(|p, q| p.misfit.total_cmp(&q.misfit))
}

fn takeoff(
    building: &Building,
    [branch, host]: [ElementId; 2],
    [of_branch, of_host]: [&Ends; 2],
    is_free: &impl Fn(ElementId, Vec3) -> bool,
) -> Option<Joint> {
    let (element, duct) = (building.element(branch), &building.element(host).solid);
    if !of_host.straight || element.role != Role::Fitting || element.trade != building.element(host).trade {
        return None;
    }
    let sits = |(_, face): &(usize, FlatFace)| {
        let toward = duct.obb.local_direction(face.normal);
        let across = toward.abs().max_position();
        let local = duct.obb.local_point(face.center);
        // Revit sinks a takeoff 6 mm into a flat side, and into a round duct as far as its middle.
        let on_surface = local[across] * toward[across] <= JOINT_REACH;
        let is_side = duct.shape.form != Form::Mesh || of_host.faces[0].normal[across] == 0.0;
        // The far end of a takeoff is joined to its branch and lies out from the duct, behind this face.
        let joined_behind = of_branch.faces.iter().any(|far| {
            let point = element.solid.obb.world_point(far.center);
            (element.solid.obb.axes * far.normal).dot(face.normal) < BEHIND && !is_free(branch, point)
        });
        let stands_out = duct.obb.local_point(element.solid.obb.center)[across] * toward[across] < 0.0;
        on_surface
            && is_side
            && toward[across].abs() > SQUARE_ON
            && stands_out
            && is_free(branch, face.center)
            && (joined_behind
                || of_branch.faces.iter().all(|other| {
                    other.radius <= face.radius * LIKE_SIZE
                        && is_free(branch, element.solid.obb.world_point(other.center))
                }))
    };
    let (_, face) = of_branch.near(building, [branch, host]).find(sits)?;
    Some(Joint { elements: [branch, host], points: [face.center; 2], on_side: true, inferred: true })
}
