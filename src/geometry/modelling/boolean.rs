//! Cutting and joining solids.
//!
//! Each triangle is split where other surfaces cross it. A fragment is kept if the result has material just behind
//! it and none just in front, or the other way about. Looking a little way off the surface makes faces that a file
//! meant to coincide do so, and an opening that stops a hair short of a wall's face leaves no skin.

use super::Flaw;
use super::flush::make_flush;
use super::mend::{Fragment, is_watertight, mend};
use crate::geometry::lines::clip_polygon;
use crate::geometry::triangle::{self, Triangle};
use crate::geometry::{Aabb, Mesh, Soup, Vec3, shadow_of};
use std::borrow::Cow;

/// How far off a surface to look. Faces that are just this far apart are judged both ways and leave a hole, so
/// none is a round number, and if the result leaks then the next is tried.
const PROBES: [f64; 3] = [3.7e-5, 1.9e-6, 1.3e-4];
/// If a result leaks, faces that are this near to each other are made flush. The last is still less than a chord's error.
const SLACKS: [f64; 3] = [0.0, 4e-5, 2e-4];
/// A corner this close to a plane is on it.
const ON_PLANE: f64 = 1e-7;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Operator {
    Union,
    Difference,
    Intersection,
}

struct Operand {
    operator: Operator,
    mesh: Mesh,
    bounds: Aabb,
}

/// A shell, by the index of its operand and its index there.
type ShellId = [usize; 2];

/// `first` with each of the `steps` applied in turn. The result has no triangles if nothing is left.
pub fn combine(first: &Soup, steps: &[(Operator, &Soup)]) -> Result<Soup, Flaw> {
    // Working about a vertex keeps full precision at survey coordinates.
    let origin = first.vertices.first().copied().unwrap_or_default();
    let mut operators = Vec::new();
    let mut soups = Vec::new();
    let mut reach = Aabb::EMPTY;
    for &(operator, soup) in [(Operator::Union, first)].iter().chain(steps) {
        let bounds = soup.bounds().moved(-origin);
        if operator == Operator::Union {
            reach = reach.union(&bounds);
        } else if operator == Operator::Difference && !bounds.overlaps(&reach) {
            continue;
        }
        let mut soup = soup.welded();
        soup.vertices.iter_mut().for_each(|vertex| *vertex -= origin);
        operators.push(operator);
        soups.push(soup);
    }
    let mut result = closed_result(&operators, &soups, reach)?;
    result.vertices.iter_mut().for_each(|vertex| *vertex += origin);
    Ok(result)
}

fn operands(operators: &[Operator], soups: &[Soup]) -> Result<Vec<Operand>, Flaw> {
    let mut operands = Vec::new();
    for (&operator, soup) in operators.iter().zip(soups) {
        if soup.triangles.is_empty() {
            if operator == Operator::Intersection {
                operands.clear();
            }
            continue;
        }
        let mesh = Mesh::new(soup.vertices.as_slice().into(), &soup.triangles);
        if operator != Operator::Union && !mesh.is_closed() {
            return Err("cuts with a shape that is not a closed solid");
        }
        operands.push(Operand { operator, mesh, bounds: soup.bounds() });
    }
    Ok(operands)
}

/// The first result whose edges all pair up. Failing that, the first that has no more than cracks.
fn closed_result(operators: &[Operator], soups: &[Soup], reach: Aabb) -> Result<Soup, Flaw> {
    let mut cracked = None;
    for probe in PROBES {
        for slack in SLACKS {
            let mut flush = Cow::Borrowed(soups);
            if slack > 0.0 {
                make_flush(flush.to_mut(), slack);
            }
            let operands = &operands(operators, &flush)?;
            let fragments = Combination { operands, reach: reach.grown(slack + probe), probe }.boundary();
            let Ok(result) = mend(&fragments).map(|soup| soup.welded()) else { continue };
            if result.triangles.is_empty() || operands.iter().any(|operand| !operand.mesh.is_closed()) {
                return Ok(result);
            }
            if Mesh::new(result.vertices.as_slice().into(), &result.triangles).is_closed() {
                if is_watertight(&result) || !soups.iter().all(is_watertight) {
                    return Ok(result);
                }
                cracked.get_or_insert(result);
            }
        }
    }
    cracked.ok_or("does not give a closed solid")
}

struct Combination<'a> {
    operands: &'a [Operand],
    /// The result lies within this.
    reach: Aabb,
    probe: f64,
}

impl Combination<'_> {
    fn boundary(&self) -> Vec<Fragment> {
        let mut kept = Vec::new();
        for (operand, Operand { mesh, .. }) in self.operands.iter().enumerate() {
            for index in 0..mesh.indices.len() {
                let triangle = mesh.triangle(index);
                let Some(normal) = triangle::area_vector(&triangle).try_normalize() else { continue };
                let bounds = Aabb::of(triangle).grown(self.probe * 2.0);
                if !bounds.overlaps(&self.reach) {
                    continue;
                }
                let own = [operand, mesh.shell_index(index)];
                let whole = Fragment { corners: triangle.to_vec(), normal };
                for fragment in self.split(whole, self.triangles_near(&bounds, own)) {
                    kept.extend(self.judge(fragment, own));
                }
            }
        }
        kept
    }

    fn triangles_near(&self, bounds: &Aabb, own: ShellId) -> Vec<Triangle> {
        let mut near = Vec::new();
        for (operand, other) in self.operands.iter().enumerate().filter(|(_, other)| other.bounds.overlaps(bounds)) {
            let is_alone = operand == own[0] && other.mesh.shells.len() == 1;
            let found = if is_alone { Vec::new() } else { other.mesh.triangles_near(bounds) };
            let foreign = found.into_iter().filter(|&index| [operand, other.mesh.shell_index(index)] != own);
            near.extend(foreign.map(|index| other.mesh.triangle(index)));
        }
        // Splitting in a random order keeps the tree of splits shallow.
        fastrand::Rng::with_seed(1).shuffle(&mut near);
        near
    }

    /// Convex pieces of `whole`, none of which any of the triangles crosses.
    fn split(&self, whole: Fragment, near: Vec<Triangle>) -> Vec<Fragment> {
        let knives: Vec<Knife> = near.iter().filter_map(|triangle| Knife::new(triangle, &whole, self.probe)).collect();
        let mut pieces = Vec::new();
        let mut open = vec![(whole.corners, knives.iter().collect::<Vec<_>>())];
        while let Some((corners, mut left)) = open.pop() {
            let Some(knife) = std::iter::from_fn(|| left.pop()).find(|knife| knife.crosses(&corners)) else {
                pieces.push(Fragment { corners, normal: whole.normal });
                continue;
            };
            for sign in [1.0, -1.0] {
                let height = |point: Vec3| sign * knife.height(point);
                let reaching = left.iter().filter(|other| other.trace.iter().any(|&end| height(end) < 0.0));
                open.push((clip_polygon(&corners, height).to_vec(), reaching.copied().collect()));
            }
        }
        pieces
    }

    /// The fragment facing out of the result, if it is on the result's surface.
    fn judge(&self, mut fragment: Fragment, own: ShellId) -> Option<Fragment> {
        let center = fragment.corners.iter().sum::<Vec3>() / fragment.corners.len() as f64;
        let [behind, in_front] = [-self.probe, self.probe].map(|off| center + fragment.normal * off);
        let mut result = [false; 2];
        for (index, Operand { operator, mesh, bounds }) in self.operands.iter().enumerate() {
            let mut inside = [false; 2];
            for (shell_index, shell) in mesh.shells.iter().enumerate() {
                let sides = match [index, shell_index] == own {
                    true => [true, false],
                    false => {
                        [behind, in_front].map(|point| bounds.contains(point) && mesh.shell_contains(shell, point))
                    }
                };
                // Where surfaces coincide, the first of them speaks for all.
                if sides[0] != sides[1] && [index, shell_index] < own {
                    return None;
                }
                inside = [inside[0] || sides[0], inside[1] || sides[1]];
            }
            result = [0, 1].map(|side| match operator {
                Operator::Union => result[side] || inside[side],
                Operator::Difference => result[side] && !inside[side],
                Operator::Intersection => result[side] && inside[side],
            });
        }
        if result == [false, true] {
            fragment.corners.reverse();
            fragment.normal = -fragment.normal;
        }
        (result[0] != result[1]).then_some(fragment)
    }
}

/// Where another triangle meets the plane of the one that is being split.
struct Knife {
    /// The ends of the segment in which they meet.
    trace: [Vec3; 2],
    /// In the plane, the unit vectors along the segment and across it.
    along: Vec3,
    across: Vec3,
}

impl Knife {
    /// `None` if the triangle lies in the plane, or stays further than `probe` from it.
    fn new(triangle: &Triangle, plane: &Fragment, probe: f64) -> Option<Self> {
        let height = |point: Vec3| plane.normal.dot(point - plane.corners[0]);
        if triangle.iter().all(|&corner| height(corner).abs() <= probe) {
            return None;
        }
        let close =
            clip_polygon(&clip_polygon(triangle, |point| height(point) - probe), |point| -height(point) - probe);
        let normal = triangle::area_vector(triangle).try_normalize()?;
        let along = plane.normal.cross(normal).try_normalize()?;
        let slope = normal.cross(along);
        let start = *close.first()? - slope * height(close[0]) / slope.dot(plane.normal);
        let trace = shadow_of(&close, along).map(|end| start + along * (end - start.dot(along)));
        Some(Self { trace, along, across: plane.normal.cross(along) })
    }

    fn height(&self, point: Vec3) -> f64 {
        let height = self.across.dot(point - self.trace[0]);
        if height.abs() < ON_PLANE { 0.0 } else { height }
    }

    fn crosses(&self, corners: &[Vec3]) -> bool {
        let heights: smallvec::SmallVec<[f64; 9]> = corners.iter().map(|&corner| self.height(corner)).collect();
        if !(heights.iter().any(|&height| height > 0.0) && heights.iter().any(|&height| height < 0.0)) {
            return false;
        }
        let [low, high] = shadow_of(&triangle::cut(corners, heights, self.along), self.along);
        let [from, to] = self.trace.map(|end| end.dot(self.along));
        from < high - ON_PLANE && to > low + ON_PLANE
    }
}
