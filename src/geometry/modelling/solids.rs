//! Solids made by moving a section: along a line, round an axis, or along a curve.

use super::curve::Curve;
use super::piece::steps_round;
use super::section::Section;
use super::{Flaw, MAX_TRIANGLES, TOO_MANY_TRIANGLES};
use crate::geometry::{Quat, Soup, Vec2, Vec3};
use std::f64::consts::TAU;

/// A path that turns by more than about 170° would need a mitre over ten times as long as it is wide.
const SHARPEST_MITRE: f64 = 0.09;
const FULL_TURN_SLACK: f64 = 1e-5;

/// Whether a solid has two ends, or comes back to where it began.
#[derive(Clone, Copy, PartialEq)]
enum Ends {
    Capped,
    Joined,
}

/// The solid through `steps + 1` copies of a section. `place` is given the copy's number and one of its points.
fn loft(section: &Section, steps: usize, ends: Ends, place: impl Fn(usize, Vec2) -> Vec3) -> Result<Soup, Flaw> {
    if steps.saturating_mul(section.edges.len() * 2) > MAX_TRIANGLES {
        return Err(TOO_MANY_TRIANGLES);
    }
    let copies = if ends == Ends::Joined { steps } else { steps + 1 };
    let first_of = |copy: usize| (copy % copies * section.point_count()) as u32;
    let mut soup = Soup::default();
    for copy in 0..copies {
        soup.vertices.extend(section.points_at(copy as f64 / steps as f64).map(|point| place(copy, point)));
    }
    for [here, next] in (0..steps).map(|step| [first_of(step), first_of(step + 1)]) {
        for &[from, to] in &section.edges {
            soup.triangles.extend([[here + from, here + to, next + to], [here + from, next + to, next + from]]);
        }
    }
    if ends == Ends::Capped {
        soup.triangles.extend(section.caps[0].iter().map(|&[a, b, c]| [a, c, b]));
        soup.triangles.extend(section.caps[1].iter().map(|triangle| triangle.map(|index| first_of(steps) + index)));
    }
    Ok(soup.outward())
}

/// The most that a side of a tapering section is twisted: how far its fourth corner is from the plane of the rest.
fn twist(section: &Section, path: Vec3) -> f64 {
    let [start, end] = [0.0, 1.0].map(|share| section.points_at(share).collect::<Vec<_>>());
    let of_side = |&[from, to]: &[u32; 2]| {
        let [from, to] = [from as usize, to as usize];
        let [near, far] = [&start, &end].map(|points| (points[to] - points[from]).extend(0.0));
        let rails = [from, to].map(|index| path + (end[index] - start[index]).extend(0.0));
        (near + far).cross(rails[0] + rails[1]).normalize_or_zero().dot(far - near).abs()
    };
    section.edges.iter().map(of_side).fold(0.0, f64::max)
}

pub fn extrude(section: &Section, path: Vec3, chord: f64) -> Result<Soup, Flaw> {
    if path.z.abs() < 1e-9 {
        return Err("has no depth");
    }
    // Two triangles lie a quarter of the twist from a twisted side.
    let steps = (twist(section, path) / 4.0 / chord).ceil().max(1.0) as usize;
    loft(section, steps, Ends::Capped, |copy, point| point.extend(0.0) + path * (copy as f64 / steps as f64))
}

/// Turns a section by `angle` about the line through `origin` along the unit `axis`.
pub fn revolve(section: &Section, origin: Vec3, axis: Vec3, angle: f64, chord: f64) -> Result<Soup, Flaw> {
    if angle.abs() < 1e-9 {
        return Err("turns through no angle");
    }
    let angle = angle.clamp(-TAU, TAU);
    let radii = |share| section.points_at(share).map(|point| (point.extend(0.0) - origin).cross(axis).length());
    let radius = radii(0.0).chain(radii(1.0)).fold(0.0, f64::max);
    let taper = section.points_at(0.0).zip(section.points_at(1.0)).map(|(a, b)| a.distance(b)).fold(0.0, f64::max);
    // A point that moves outward as it turns follows a spiral, which bends more than its circle.
    let steps = steps_round(angle, radius + 2.0 * taper / angle.abs(), chord);
    let ends = if TAU - angle.abs() < FULL_TURN_SLACK && taper == 0.0 { Ends::Joined } else { Ends::Capped };
    loft(section, steps, ends, |copy, point| {
        origin + Quat::from_axis_angle(axis, angle * copy as f64 / steps as f64) * (point.extend(0.0) - origin)
    })
}

/// Where a section stands on a path.
struct Station {
    origin: Vec3,
    x: Vec3,
    y: Vec3,
}

/// Moves a section along a path, with a mitre at each corner. `side` is given a point of the path, and says
/// which way the section's X points there. Where it says nothing, the section goes on without twisting.
pub fn sweep(section: &Section, path: &Curve, side: impl Fn(Vec3) -> Option<Vec3>, chord: f64) -> Result<Soup, Flaw> {
    let mut points = path.divided(&path.steps(chord, section.reach()))?;
    points.dedup_by(|next, last| next.distance(*last) < 1e-7);
    let chords: Vec<Vec3> = points.windows(2).map(|ends| (ends[1] - ends[0]).normalize()).collect();
    let (Some(&first), Some(&last)) = (chords.first(), chords.last()) else { return Err(Curve::NO_LENGTH) };
    let [start, end] = if path.is_closed() { [last, first] } else { path.end_tangents() };

    let mut stations = Vec::new();
    let mut heading = start;
    let mut x = start.any_orthonormal_vector();
    for (index, &origin) in points.iter().enumerate() {
        let [arriving, leaving] = match (index.checked_sub(1).map(|before| chords[before]), chords.get(index)) {
            (Some(before), Some(&after)) => [before, after],
            (None, _) if path.is_closed() => [start, first],
            (_, None) if path.is_closed() => [last, end],
            (None, _) => [start; 2],
            (_, None) => [end; 2],
        };
        let cosine = (arriving + leaving).length() / 2.0;
        if cosine < SHARPEST_MITRE {
            return Err("follows a path that doubles back on itself");
        }
        let tangent = (arriving + leaving).normalize();
        x = Quat::from_rotation_arc(arriving, tangent) * (Quat::from_rotation_arc(heading, arriving) * x);
        heading = tangent;
        let given = side(origin).map(|side| side.reject_from_normalized(tangent));
        x = given.filter(|side| side.length() > 1e-6).unwrap_or(x).reject_from_normalized(tangent).normalize();
        // A mitre is wider than the section, across the bend.
        let bend = (leaving - arriving).normalize_or_zero();
        let widened = |axis: Vec3| axis + bend * axis.dot(bend) * (1.0 / cosine - 1.0);
        stations.push(Station { origin, x: widened(x), y: widened(tangent.cross(x)) });
    }
    let steps = stations.len() - 1;
    let comes_back = path.is_closed() && stations[0].x.distance(stations[steps].x) < FULL_TURN_SLACK;
    loft(section, steps, if comes_back { Ends::Joined } else { Ends::Capped }, |copy, point| {
        let Station { origin, x, y } = stations[copy];
        origin + x * point.x + y * point.y
    })
}
