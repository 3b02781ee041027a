//! Upper bounds on the depth of two meshes: moves that are tried and found to free the pair.

use super::probe::{self, Core};
use crate::geometry::mesh_pair::{MeshPair, STOP};
use crate::geometry::sat::{self, AxisSet};
use crate::geometry::sweep::passage::{Facing, Passage, facing, passage_in};
use crate::geometry::triangle::{self, Meeting};
use crate::geometry::{SKIN, Vec3};

/// A slanted exit can be long while the face it leaves by is close, so a march goes this far past the best.
const PAST_THE_BEST: f64 = 1.15;
/// How often a direction may give way to the normal of the face that it leaves by.
const MAX_TURNS: usize = 6;
/// Normals within about 0.8° count as one.
const SAME_NORMAL: f64 = 0.9999;
/// How many of the normals at which the surfaces meet are tried as directions.
const CONTACT_NORMALS: usize = 6;
/// Round parts meet in many places, and with many normals of like weight. One more is tried for this many places.
const MEETINGS_A_NORMAL: usize = 100;
const MOST_CONTACT_NORMALS: usize = 32;
/// Further normals are not weighed, so that two finely curved surfaces do not take the square of their meetings.
const MOST_WEIGHED: usize = 400;
/// Of more meetings than this, an even sample is weighed.
const MOST_MEETINGS_WEIGHED: usize = 2000;
/// Normals whose sum is less than this share of the heaviest have cancelled. What is left is noise.
const CANCELLED: f64 = 1e-4;
/// Directions more than 60° apart lie across each other.
const ACROSS: f64 = 0.5;
/// How far from one direction to another a slanted one lies.
const SLANTS: [f64; 2] = [0.2, 0.8];
/// A march that takes more steps than this gives way to the boxes' own exit.
const MAX_STEPS: usize = 1024;
/// Any passage is a safe step. Looking at this many more for a longer one costs less than a further step.
const PASSAGES_COMPARED: usize = 6;
/// Triangles that overlap by no more than this, seen along the move, slide past each other.
const GRAZE: f64 = SKIN / 2.0;
/// At the very end of a line that two solids share they only touch, so a march starts at this share of it.
const SURELY_HELD: f64 = 0.95;
/// Progress smaller than this is rounding.
const NUDGE: f64 = 1e-7;

/// A move along one direction that frees the pair.
#[derive(Clone, Copy)]
struct Exit {
    direction: Vec3,
    length: f64,
    /// The normal of the last contact. Where it differs from the direction, it is a shorter way out.
    normal: Vec3,
}

/// The shortest move of A found that frees the pair, if one is no longer than `limit`.
pub(super) fn shortest(pair: &MeshPair, limit: f64) -> Option<Vec3> {
    shortest_from(pair, pair.world.local_direction(Vec3::Z), &meetings(pair), limit, None)
}

pub(super) fn meetings(pair: &MeshPair) -> Vec<(Meeting, [usize; 2])> {
    let mut found = Vec::new();
    pair.any_meeting(|meeting, indices| {
        found.push((*meeting, indices));
        false
    });
    found
}

/// The same. What is known of the `core` spares the directions and the lengths that cannot be a way out.
pub(super) fn shortest_from(
    pair: &MeshPair,
    up: Vec3,
    meetings: &[(Meeting, [usize; 2])],
    limit: f64,
    core: Option<&Core>,
) -> Option<Vec3> {
    let proven = core.map_or(0.0, |core| core.proven);
    let boxes: Vec<sat::Shadows> = sat::shadows(&pair.a_frame, &pair.b_frame(), AxisSet::Space).collect();
    let (least, _) = sat::least_push(boxes.iter().copied());
    let last_resort = Exit { direction: least.way_out(), length: least.push().max(0.0), normal: least.way_out() };
    let mut best = Some(last_resort).filter(|exit| exit.length <= limit);

    let axes = std::iter::once(up).chain(boxes.iter().take(6).map(|shadows| shadows.direction));
    let edge_axes =
        if meetings.is_empty() { Vec::from_iter(boxes.iter().skip(6).map(sat::Shadows::way_out)) } else { Vec::new() };
    let starts = contact_normals(meetings).into_iter().chain([least.way_out()]).chain(axes.flat_map(|a| [a, -a]));
    let mut tried: Vec<Vec3> = Vec::new();
    for start in starts.chain(edge_axes) {
        let mut direction = start;
        let mut slack = PAST_THE_BEST;
        for _ in 0..MAX_TURNS {
            let bound = best.map_or(limit, |exit| exit.length - NUDGE);
            if bound <= proven + NUDGE && best.is_some() || tried.iter().any(|known| known.dot(direction) > 1.0 - 1e-9)
            {
                break;
            }
            tried.push(direction);
            let Some(exit) = march(pair, direction, bound * slack, &boxes, core) else { break };
            if exit.length <= bound {
                best = Some(exit);
            }
            if exit.length * exit.normal.dot(direction) > bound.min(exit.length) - SKIN / 5.0 {
                break;
            }
            (direction, slack) = (exit.normal, 1.0);
        }
    }
    best.map(|exit| exit.direction * exit.length)
}

/// The directions that take A off the faces along which the surfaces meet most.
fn contact_normals(meetings: &[(Meeting, [usize; 2])]) -> Vec<Vec3> {
    let mut weights: Vec<(Vec3, f64)> = Vec::new();
    for (meeting, _) in meetings.iter().step_by(meetings.len() / MOST_MEETINGS_WEIGHED + 1) {
        let length = meeting.segment[0].distance(meeting.segment[1]) + SKIN;
        for direction in [-meeting.normals[0], meeting.normals[1]] {
            let is_full = weights.len() == MOST_WEIGHED;
            match weights.iter_mut().find(|(known, _)| known.dot(direction) > SAME_NORMAL) {
                Some((_, weight)) => *weight += length,
                None if is_full => {}
                None => weights.push((direction, length)),
            }
        }
    }
    let overall = weights.iter().map(|&(direction, weight)| direction * weight).sum::<Vec3>();
    weights.sort_by(|a, b| b.1.total_cmp(&a.1));
    let count = (CONTACT_NORMALS + meetings.len() / MEETINGS_A_NORMAL).min(MOST_CONTACT_NORMALS);
    let mut directions: Vec<Vec3> = weights.iter().take(count).map(|&(direction, _)| direction).collect();
    let noise = CANCELLED * weights.first().map_or(0.0, |&(_, most)| most);
    directions.extend(slants(&directions, overall, noise));
    directions.extend((overall.length() > noise).then(|| overall.normalize()));
    directions
}

/// Directions between the first and the next one across it, if the normals cancel along both. Two I-beams that are
/// in line part soonest along one of these.
fn slants(directions: &[Vec3], overall: Vec3, noise: f64) -> Vec<Vec3> {
    let Some(&first) = directions.first() else { return Vec::new() };
    let cancels = |direction: Vec3| overall.dot(direction).abs() <= noise;
    match directions.iter().find(|other| other.dot(first).abs() < ACROSS) {
        Some(&second) if cancels(first) && cancels(second) => {
            SLANTS.iter().map(|&share| first.lerp(second, share).normalize()).collect()
        }
        _ => Vec::new(),
    }
}

/// The first free position along `direction`, if it is within `limit`.
///
/// While triangles pass through each other the pair is not free, so the march jumps to the end of
/// each such stretch. Where none do, the solids are either free or one is deep in the other; the
/// probes tell which.
fn march(pair: &MeshPair, direction: Vec3, limit: f64, boxes: &[sat::Shadows], core: Option<&Core>) -> Option<Exit> {
    let out_of_boxes = box_exit(boxes, direction);
    let end = limit.min(out_of_boxes.length - NUDGE);
    let held = core.map_or(0.0, |core| SURELY_HELD * core.held_for(direction, 2.0 * end));
    let last_resort = (out_of_boxes.length <= limit).then_some(out_of_boxes);
    if held > end {
        return last_resort;
    }
    let mut exit = Exit { direction, length: held, normal: direction };
    for step in 0..MAX_STEPS {
        let here = pair.shifted(direction * exit.length);
        let room = end - exit.length;
        let mut jump = longest_passage(&here, direction, room);
        if jump.is_none() {
            if step > 0 && !probe::penetrates(&here) {
                return Some(exit);
            }
            jump = next_leaving(&here, direction, room);
        }
        match jump {
            Some((length, normal)) if length <= room => exit = Exit { direction, length: exit.length + length, normal },
            _ => break,
        }
    }
    last_resort
}

fn box_exit(boxes: &[sat::Shadows], direction: Vec3) -> Exit {
    let on_axis = |shadows: &sat::Shadows| {
        let speed = shadows.direction.dot(direction);
        let room = if speed > 0.0 { shadows.b[1] - shadows.a[0] } else { shadows.a[1] - shadows.b[0] };
        Exit { direction, length: room.max(0.0) / speed.abs().max(1e-12), normal: shadows.direction * speed.signum() }
    };
    boxes.iter().map(on_axis).min_by(|a, b| a.length.total_cmp(&b.length)).expect("face axes are never skipped")
}

/// Of some triangle pairs that are passing through each other now, the one that takes longest to finish.
fn longest_passage(pair: &MeshPair, direction: Vec3, room: f64) -> Option<(f64, Vec3)> {
    let (mut longest, mut seen) = (None::<(f64, Vec3)>, 0);
    pair.any_passing(direction, GRAZE, NUDGE, |visit| {
        if triangle::plane_separates(visit.b, visit.a, NUDGE) || triangle::plane_separates(visit.a, visit.b, NUDGE) {
            return false;
        }
        let to_beat = longest.map_or(NUDGE, |(length, _)| length);
        let pass = passage_in(visit.a, visit.b, direction, GRAZE, [to_beat, f64::INFINITY]);
        let has_begun = |pass: &Passage| match facing(visit.a, visit.b, direction) {
            Facing::Entering => pass.enter * -pass.enter_normal.dot(direction) < -SKIN / 2.0,
            Facing::Leaving | Facing::Within => pass.enter <= NUDGE,
        };
        if let Some(pass) = pass.filter(has_begun) {
            longest = Some((pass.leave, pass.leave_normal));
        }
        seen += usize::from(longest.is_some());
        seen > PASSAGES_COMPARED || longest.is_some_and(|(length, _)| length > room)
    });
    longest
}

/// The end of the first passage by which A comes out of B. No earlier position can be free.
fn next_leaving(pair: &MeshPair, direction: Vec3, room: f64) -> Option<(f64, Vec3)> {
    let mut first = room;
    let mut found = None;
    pair.leaving_along(direction, GRAZE, room, |visit| {
        if facing(visit.a, visit.b, direction) == Facing::Leaving
            && let Some(pass) = passage_in(visit.a, visit.b, direction, GRAZE, [NUDGE, first])
        {
            (first, found) = (pass.enter - NUDGE, Some((pass.leave, pass.leave_normal)));
        }
        if first < 0.0 { STOP } else { first }
    });
    found
}
