//! Fitting an oriented box to a mesh.
//!
//! Frames come from the dominant face normals. Principal components of the vertices are unstable
//! on square sections, where they give a box turned at random about its length.

use super::triangle::{area_vector, gather};
use super::{Aabb, Mat3, Obb, Vec3};
use rustc_hash::FxHashMap;

/// Two normals within about 3° of each other give no trustworthy third axis.
const LEAST_SINE: f64 = 0.05;
/// Frames that differ by less than this differ by rounding.
const SAME_FRAME: f64 = 1e-7;
/// A flat mesh has no volume in any good frame, so this much thickness lets area decide.
const THICKNESS: f64 = 1e-4;
/// A turned box must be smaller by this share, so that rounding never turns a square one.
const LEAST_GAIN: f64 = 1e-6;
/// The box of a faceted round section grows by up to this as it turns about its length.
const ROUND_SLACK: f64 = 1.02;

const DOMINANT_NORMALS: usize = 4;

pub(super) fn fit_box(vertices: &[Vec3], triangles: &[[u32; 3]]) -> Obb {
    let normals = dominant_normals(vertices, triangles);
    let mut frames = vec![Mat3::IDENTITY];
    for (i, &first) in normals.iter().enumerate() {
        let others = normals.iter().enumerate().filter(|(j, _)| *j != i).map(|(_, other)| first.cross(*other));
        let flat_side = (normals.len() == 1).then(|| flat_side(vertices, triangles).cross(first));
        for cross in others.chain(flat_side).filter(|cross| cross.length() > LEAST_SINE) {
            let third = cross.normalize();
            let frame = nearest_to_world([first, third.cross(first), third]);
            if !frames.iter().any(|known| known.abs_diff_eq(frame, SAME_FRAME)) {
                frames.push(frame);
            }
        }
    }
    let volume = |obb: &Obb| (obb.half + THICKNESS).element_product();
    let square = enclose(vertices, Mat3::IDENTITY);
    let boxes = frames.into_iter().skip(1).map(|axes| enclose(vertices, axes));
    let best =
        boxes.fold(square, |best, next| if volume(&next) < volume(&best) * (1.0 - LEAST_GAIN) { next } else { best });
    // A round section fits about as well at any turn about its length, and then square is the least surprising.
    let runs_square = best.axis(best.half.max_position()).abs().max_element() > 1.0 - 1e-12;
    if runs_square && normals.len() == DOMINANT_NORMALS && volume(&square) < ROUND_SLACK * volume(&best) {
        square
    } else {
        best
    }
}

/// The smallest box with the given axes around `vertices`.
pub(super) fn enclose(vertices: &[Vec3], axes: Mat3) -> Obb {
    let local_from_world = axes.transpose();
    let bounds = Aabb::of(vertices.iter().map(|&vertex| local_from_world * vertex));
    Obb { center: axes * bounds.center(), axes, half: bounds.size() * 0.5 }
}

/// The directions, up to sign, that carry the most area.
fn dominant_normals(vertices: &[Vec3], triangles: &[[u32; 3]]) -> Vec<Vec3> {
    // Any direction that no real face is perpendicular to will do for choosing a sign.
    const SIGN: Vec3 = Vec3::new(0.531, 0.327, 0.782);
    let mut sums = FxHashMap::<[i16; 3], Vec3>::default();
    for triangle in triangles {
        let area = area_vector(&gather(vertices, triangle));
        let area = area * area.dot(SIGN).signum();
        if let Some(normal) = area.try_normalize() {
            *sums.entry((normal * 500.0 + 500.5).to_array().map(|part| part as i16)).or_default() += area;
        }
    }
    let mut ranked: Vec<_> = sums.into_iter().map(|(key, sum)| (sum.length_squared() as f32, key, sum)).collect();
    ranked.sort_unstable_by(|a, b| b.0.total_cmp(&a.0).then(a.1.cmp(&b.1)));
    ranked.into_iter().take(DOMINANT_NORMALS).map(|(_, _, sum)| sum.normalize()).collect()
}

fn flat_side(vertices: &[Vec3], triangles: &[[u32; 3]]) -> Vec3 {
    // The middle side of the first triangle: for a rectangle the longest would be its diagonal.
    let [a, b, c] = triangles[0].map(|i| vertices[i as usize]);
    let mut sides = [b - a, c - b, a - c];
    sides.sort_by(|p, q| p.length_squared().total_cmp(&q.length_squared()));
    sides[1].normalize_or_zero()
}

/// Renames three perpendicular axes so that X, Y and Z point as nearly as they can the world's way.
fn nearest_to_world(axes: [Vec3; 3]) -> Mat3 {
    let up = Vec3::from_array(axes.map(|axis| axis.z.abs())).max_position();
    let (p, q) = (axes[(up + 1) % 3], axes[(up + 2) % 3]);
    let x = if p.x.abs() >= q.x.abs() { p } else { q };
    let (x, z) = (x * x.x.signum(), axes[up] * axes[up].z.signum());
    Mat3::from_cols(x, z.cross(x), z)
}
