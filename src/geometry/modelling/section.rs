//! Cross-sections: flat regions with holes, and the triangles that fill them.

use super::Flaw;
use super::curve::Curve;
use super::fill::{Edge, fill, ring_edges};
use super::piece::NO_LENGTH;
use crate::geometry::{Affine, Vec2};
use rustc_hash::FxHashSet;

/// An area of the XY plane. The first ring is its outline, and the others are holes. They may run either way.
#[derive(Clone, Debug)]
pub struct Region {
    rings: Vec<Curve>,
}

impl Region {
    pub fn new(outline: Curve, holes: impl IntoIterator<Item = Curve>) -> Self {
        Self { rings: std::iter::once(outline).chain(holes).map(Curve::closed).collect() }
    }

    pub fn outer(&self) -> &Curve {
        &self.rings[0]
    }

    pub fn mapped(&self, map: &Affine) -> Self {
        Self { rings: self.rings.iter().map(|ring| ring.mapped(map)).collect() }
    }

    fn steps(&self, chord: f64) -> Vec<Vec<usize>> {
        self.rings.iter().map(|ring| ring.steps(chord, 0.0)).collect()
    }

    /// The corners of all rings, and the edges between them.
    fn outline(&self, steps: &[Vec<usize>]) -> Result<(Vec<Vec2>, Vec<Edge>), Flaw> {
        let mut points = Vec::new();
        let mut edges = Vec::new();
        for (index, (ring, steps)) in self.rings.iter().zip(steps).enumerate() {
            let mut corners: Vec<Vec2> = ring.divided(steps)?.into_iter().map(|point| point.truncate()).collect();
            let area: f64 = corners.windows(2).map(|ends| (ends[0] - corners[0]).perp_dot(ends[1] - corners[0])).sum();
            let is_hole = index > 0;
            if area != 0.0 && (area > 0.0) == is_hole {
                corners.reverse();
            }
            corners.pop();
            unify_repeats(&mut corners);
            let numbers: Vec<u32> = (points.len() as u32..).take(corners.len()).collect();
            edges.extend(ring_edges(&numbers));
            points.extend(corners);
        }
        Ok((points, edges))
    }
}

/// Makes neighbours on a ring that differ only by rounding the very same point.
fn unify_repeats(ring: &mut [Vec2]) {
    for index in 1..ring.len() {
        for earlier in [ring[index - 1], ring[0]] {
            if ring[index].distance(earlier) < NO_LENGTH {
                ring[index] = earlier;
            }
        }
    }
}

/// A region in triangles. It may taper: then each point has another place at the far end.
#[derive(Clone, Debug)]
pub struct Section {
    /// At the start and at the end.
    points: [Vec<Vec2>; 2],
    pub caps: [Vec<[u32; 3]>; 2],
    pub edges: Vec<Edge>,
}

impl Section {
    pub fn new(region: &Region, chord: f64) -> Result<Self, Flaw> {
        let (points, edges) = region.outline(&region.steps(chord))?;
        let filled = fill(points, &edges)?;
        if filled.triangles.is_empty() {
            return Err("has a profile with no area");
        }
        // Taking the edges from the triangles closes the solid even where holes overlap or cross the outline.
        let sides = || filled.triangles.iter().flat_map(|triangle| ring_edges(triangle));
        let all: FxHashSet<Edge> = sides().collect();
        let edges = sides().filter(|&[from, to]| !all.contains(&[to, from])).collect();
        Ok(Self {
            points: [filled.points.clone(), filled.points],
            caps: [filled.triangles.clone(), filled.triangles],
            edges,
        })
    }

    pub fn tapered(start: &Region, end: &Region, chord: f64) -> Result<Self, Flaw> {
        let mut steps = start.steps(chord);
        let end_steps = end.steps(chord);
        if !steps.iter().map(Vec::len).eq(end_steps.iter().map(Vec::len)) {
            return Err("tapers between profiles whose corners do not pair up");
        }
        for (own, other) in steps.iter_mut().flatten().zip(end_steps.into_iter().flatten()) {
            *own = other.max(*own);
        }
        let (start_points, edges) = start.outline(&steps)?;
        let (end_points, _) = end.outline(&steps)?;
        let count = start_points.len();
        let [start, end] = [fill(start_points, &edges)?, fill(end_points, &edges)?];
        if start.points.len() != count || end.points.len() != count {
            return Err("tapers a profile that crosses itself");
        }
        Ok(Self { points: [start.points, end.points], caps: [start.triangles, end.triangles], edges })
    }

    pub fn point_count(&self) -> usize {
        self.points[0].len()
    }

    /// The points at a share of the way from the start to the end.
    pub fn points_at(&self, share: f64) -> impl Iterator<Item = Vec2> + '_ {
        self.points[0].iter().zip(&self.points[1]).map(move |(start, end)| start.lerp(*end, share))
    }

    /// How far its furthest point is from the origin.
    pub fn reach(&self) -> f64 {
        self.points.iter().flatten().map(|point| point.length()).fold(0.0, f64::max)
    }
}
