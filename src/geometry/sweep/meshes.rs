//! Sweeping meshes through their hierarchies.

use super::passage::{Facing, facing, passage};
use super::{Impact, edges};
use crate::geometry::mesh_pair::MeshPair;
use crate::geometry::triangle::{self, Triangle};
use crate::geometry::{SKIN, Solid, Vec3};

/// Newton's method needs a handful of steps. Only a tangent approach uses more.
const MAX_STEPS: usize = 64;
/// Below this cosine, a move runs along the surface.
const NOT_CLOSING: f64 = 1e-9;
/// Rounding alone must not stop a slide along a surface at exactly the clearance.
const SLIDE_SLACK: f64 = 1e-6;
/// A gap this near to the clearance has reached it.
const ARRIVED: f64 = 1e-8;

/// The swept volume of each leading triangle says whether it hits; its swept edges say where.
pub fn first_impact(mover: &Solid, direction: Vec3, length: f64, obstacle: &Solid, graze: f64) -> Option<Impact> {
    let pair = MeshPair::new(mover, obstacle);
    let direction = pair.world.local_direction(direction);
    // A sheet has no inside, so either side of it can be hit.
    let two_sided = |[i, j]: [usize; 2]| !pair.a.shell_of(i).closed || !pair.b.shell_of(j).closed;
    let mut first = length;
    let mut normal = -direction;
    let mut found = Vec::new();
    pair.along(direction, graze, length, |visit| {
        if (facing(visit.a, visit.b, direction) == Facing::Entering || two_sided(visit.indices))
            && let Some(pass) = passage(visit.a, visit.b, direction, graze)
            && let (Some(normal_a), Some(normal_b)) = (triangle::normal(visit.a), triangle::normal(visit.b))
        {
            let closing = -pass.enter_normal.dot(direction);
            let ahead = pass.enter * closing >= -graze - 1e-9;
            let runs_in = (length - pass.enter) * closing > graze && (length - pass.enter.max(0.0)) * closing > SKIN;
            if ahead && runs_in && pass.enter <= first + SKIN {
                if pass.enter < first - 1e-9 || closing > -normal.dot(direction) {
                    normal = pass.enter_normal;
                }
                first = first.min(pass.enter);
                edges::meetings((visit.a, normal_a), direction, (visit.b, normal_b), &mut found);
            }
        }
        first.max(0.0) + SKIN
    });
    let impact = Impact::earliest(&found, normal)?;
    let region = impact.region.iter().map(|&point| pair.world.world_point(point)).collect();
    Some(Impact { normal: pair.world.axes * impact.normal, region, ..impact })
}

/// Where the gap between `mover` and `obstacle` first closes to `clearance` along `by`.
pub fn first_approach(mover: &Solid, by: Vec3, obstacle: &Solid, clearance: f64) -> Option<Impact> {
    let pair = MeshPair::new(mover, obstacle);
    let direction = pair.world.local_direction(by.try_normalize()?);
    let mut limit = by.length();
    let mut found = None;
    pair.along(direction, clearance, limit, |visit| {
        if let Some((distance, [on_a, on_b])) = approach(visit.a, visit.b, direction, clearance, limit) {
            let normal = pair.world.axes * (on_a - on_b).normalize();
            let point = pair.world.world_point(on_b);
            (limit, found) = (distance - 1e-9, Some(Impact { distance, normal, region: vec![point] }));
        }
        limit
    });
    found
}

/// The gap between two triangles is convex in the travel, so Newton's steps never overshoot.
fn approach(a: &Triangle, b: &Triangle, direction: Vec3, clearance: f64, limit: f64) -> Option<(f64, [Vec3; 2])> {
    let mut travel = 0.0;
    for _ in 0..MAX_STEPS {
        let points = triangle::closest_points(&a.map(|corner| corner + direction * travel), b);
        let (toward, gap) = (points[1] - points[0]).normalize_and_length();
        let closing = toward.dot(direction);
        if gap == 0.0 || closing <= NOT_CLOSING || gap - closing * (limit - travel) > clearance - SLIDE_SLACK {
            return None;
        }
        if gap - clearance < ARRIVED {
            return Some((travel, points));
        }
        travel += (gap - clearance) / closing;
    }
    None
}
