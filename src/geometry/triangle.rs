//! Queries on one or two triangles.

use super::lines::{clip_polygon, closest_on_segments, sides};
use super::{SKIN, Vec3, shadow_of};
use parry3d::query::PointQuery;

/// Below this ratio of squared area to squared sides, a triangle's normal is rounding noise.
const SLIVER: f64 = 1e-14;
/// Below this determinant, a line runs in the triangle's plane.
const GRAZING: f64 = 1e-16;
/// Flush faces share material only if they face the same way, and not each other.
pub(super) const SAME_WAY: f64 = 0.9;

pub type Triangle = [Vec3; 3];

/// The triangle that three indices make of `vertices`. In hot loops it is several times as fast as `array::map`.
#[inline]
pub fn gather(vertices: &[Vec3], &[a, b, c]: &[u32; 3]) -> Triangle {
    [vertices[a as usize], vertices[b as usize], vertices[c as usize]]
}

/// Along the normal, and twice the area in length.
#[inline]
pub fn area_vector(&[a, b, c]: &Triangle) -> Vec3 {
    (b - a).cross(c - a)
}

/// The unit normal, or `None` for a sliver too thin to have a trustworthy one.
#[inline]
pub fn normal(triangle: &Triangle) -> Option<Vec3> {
    let area = area_vector(triangle);
    let squared = area.length_squared();
    let span = triangle[0].distance_squared(triangle[1]) + triangle[0].distance_squared(triangle[2]);
    (squared > SLIVER * span && squared > 0.0).then(|| area / squared.sqrt())
}

#[inline]
pub fn centroid(&[a, b, c]: &Triangle) -> Vec3 {
    (a + b + c) / 3.0
}

#[inline]
pub fn closest_point(&[a, b, c]: &Triangle, point: Vec3) -> Vec3 {
    parry3d::shape::Triangle::new(a, b, c).project_local_point(point, true).point
}

/// The `t` at which the line `origin + t * direction` meets the triangle, edges included.
#[inline]
pub fn line_hit(&[a, b, c]: &Triangle, origin: Vec3, direction: Vec3) -> Option<f64> {
    const EDGE: f64 = 1e-10;
    let (ab, ac) = (b - a, c - a);
    let side = direction.cross(ac);
    let determinant = ab.dot(side);
    if determinant.abs() < GRAZING {
        return None;
    }
    let from_a = origin - a;
    let u = from_a.dot(side) / determinant;
    if !(-EDGE..=1.0 + EDGE).contains(&u) {
        return None;
    }
    let up = from_a.cross(ab);
    let v = direction.dot(up) / determinant;
    (v >= -EDGE && u + v <= 1.0 + EDGE).then(|| ac.dot(up) / determinant)
}

/// The solid angle that the triangle covers as seen from `point`, positive from behind it
/// (Van Oosterom and Strackee).
pub fn solid_angle(triangle: &Triangle, point: Vec3) -> f64 {
    let [a, b, c] = [triangle[0] - point, triangle[1] - point, triangle[2] - point];
    let (la, lb, lc) = (a.length(), b.length(), c.length());
    2.0 * a.dot(b.cross(c)).atan2(la * lb * lc + a.dot(b) * lc + b.dot(c) * la + c.dot(a) * lb)
}

/// Whether `other` lies wholly to one side of the plane of `triangle`, by more than `margin`.
#[inline]
pub fn plane_separates(triangle: &Triangle, other: &Triangle, margin: f64) -> bool {
    let area = area_vector(triangle);
    let ([low, high], level) = (shadow_of(other, area), area.dot(triangle[0]));
    let gap = (low - level).max(level - high);
    gap > 0.0 && gap * gap > margin * margin * area.length_squared()
}

/// A distance that the triangles are at least apart, from their two planes.
pub fn plane_gap(a: &Triangle, b: &Triangle) -> f64 {
    let gap = |plane: &Triangle, other: &Triangle| {
        normal(plane).map_or(0.0, |n| {
            let ([low, high], level) = (shadow_of(other, n), n.dot(plane[0]));
            (low - level).max(level - high)
        })
    };
    gap(a, b).max(gap(b, a))
}

/// The closest point on each triangle; the same point twice if they cross.
pub fn closest_points(a: &Triangle, b: &Triangle) -> [Vec3; 2] {
    for (edges, face) in [(a, b), (b, a)] {
        for [from, to] in sides(edges) {
            if let Some(t) = line_hit(face, from, to - from).filter(|t| (0.0..=1.0).contains(t)) {
                return [from.lerp(to, t); 2];
            }
        }
    }
    let mut best = ([a[0], b[0]], f64::INFINITY);
    let mut consider = |pair: [Vec3; 2]| {
        let squared = pair[0].distance_squared(pair[1]);
        if squared < best.1 {
            best = (pair, squared);
        }
    };
    for (corner, side) in sides(a).enumerate() {
        consider([a[corner], closest_point(b, a[corner])]);
        consider([closest_point(a, b[corner]), b[corner]]);
        sides(b).for_each(|other| consider(closest_on_segments(side, other)));
    }
    best.0
}

/// Where two outward-facing triangles meet in a way that can bound shared material.
#[derive(Clone, Copy, Debug)]
pub struct Meeting {
    /// The line along which they cut each other. One point twice for flush faces.
    pub segment: [Vec3; 2],
    pub normals: [Vec3; 2],
    /// Each has corners on both sides of the other.
    pub crosses: bool,
}

impl Meeting {
    pub fn middle(&self) -> Vec3 {
        self.segment[0].midpoint(self.segment[1])
    }
}

/// The surface of shared material is made of pieces of both solids. Where two pieces meet, each
/// reaches behind the other, or they are flush and face the same way. Any other contact, such as
/// opposed flush faces or an edge resting on a face, is mere touching and gives `None`.
pub fn meeting(a: &Triangle, b: &Triangle) -> Option<Meeting> {
    let normal_b = normal(b)?;
    let over_b = heights(a, normal_b, b[0])?;
    let normal_a = normal(a)?;
    let over_a = heights(b, normal_a, a[0])?;
    let normals = [normal_a, normal_b];
    if over_a == [0.0; 3] || over_b == [0.0; 3] {
        let point = (normal_a.dot(normal_b) > SAME_WAY).then(|| flush_overlap(a, b, normal_b))??;
        return Some(Meeting { segment: [point; 2], normals, crosses: false });
    }
    let line = normal_a.cross(normal_b).try_normalize()?;
    let (on_a, on_b) = (cut(a, over_b, line), cut(b, over_a, line));
    let start = if on_a[0].dot(line) > on_b[0].dot(line) { on_a[0] } else { on_b[0] };
    let end = if on_a[1].dot(line) < on_b[1].dot(line) { on_a[1] } else { on_b[1] };
    let crosses = [over_a, over_b].iter().all(|heights| heights.iter().any(|&height| height > 0.0));
    ((end - start).dot(line) > SKIN).then_some(Meeting { segment: [start, end], normals, crosses })
}

/// Corner heights over a plane, zero within the skin. `None` unless the triangle lies in the
/// plane, or reaches it and goes behind it.
#[inline]
fn heights(triangle: &Triangle, normal: Vec3, on_plane: Vec3) -> Option<[f64; 3]> {
    let height = |corner: Vec3| Some(normal.dot(corner - on_plane)).filter(|height| height.abs() > SKIN).unwrap_or(0.0);
    let [a, b, c] = [height(triangle[0]), height(triangle[1]), height(triangle[2])];
    let reaches = (a >= 0.0) | (b >= 0.0) | (c >= 0.0);
    let goes_behind = (a < 0.0) | (b < 0.0) | (c < 0.0);
    let stands_out = (a > 0.0) | (b > 0.0) | (c > 0.0);
    (reaches & (goes_behind | !stands_out)).then_some([a, b, c])
}

/// Where a convex polygon with the given corner heights meets height zero, ordered along `line`.
#[inline(always)]
pub(super) fn cut(polygon: &[Vec3], heights: impl AsRef<[f64]>, line: Vec3) -> [Vec3; 2] {
    let heights = heights.as_ref();
    let mut ends = [(f64::INFINITY, polygon[0]), (f64::NEG_INFINITY, polygon[0])];
    for (i, [from, to]) in sides(polygon).enumerate() {
        let here = heights[i];
        let next = heights[(i + 1) % heights.len()];
        if here == 0.0 || here * next < 0.0 {
            let point = if here == 0.0 { from } else { from.lerp(to, here / (here - next)) };
            let along = point.dot(line);
            if along < ends[0].0 {
                ends[0] = (along, point);
            }
            if along > ends[1].0 {
                ends[1] = (along, point);
            }
        }
    }
    [ends[0].1, ends[1].1]
}

/// The middle of the area shared by two coplanar triangles, if it is wider than the skin.
fn flush_overlap(a: &Triangle, b: &Triangle, normal_b: Vec3) -> Option<Vec3> {
    let mut shared = smallvec::SmallVec::<[Vec3; 9]>::from_slice(a);
    for [from, to] in sides(b) {
        let outward = (to - from).cross(normal_b).normalize_or_zero();
        shared = clip_polygon(&shared, |point| outward.dot(point - from) + SKIN);
        if shared.len() < 3 {
            return None;
        }
    }
    Some(shared.iter().sum::<Vec3>() / shared.len() as f64)
}
