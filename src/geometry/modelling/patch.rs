//! Meshing the part of a curved surface that some loops bound.
//!
//! The loops are laid out flat in the surface's parameters and filled there. Triangles that stray from the surface
//! then get a new corner, until none does. The loops' own points are kept, so that neighbouring faces meet.

use super::fill::{Edge, fill, ring_edges};
use super::surface::Surface;
use super::{Flaw, MAX_TRIANGLES, TOO_MANY_TRIANGLES};
use crate::geometry::lines::closest_on_segment;
use crate::geometry::{Soup, Vec2, Vec3};
use rustc_hash::FxHashSet;

/// A loop's point may be this far from the surface that it is said to lie on.
const OFF_SURFACE: f64 = 0.005;
const MAX_ROUNDS: usize = 24;
/// In chords, how far the middle of an edge may be from the surface. The middle of a triangle is then within 2.
const EDGE_SLACK: f64 = 1.4;

#[derive(Clone, Copy)]
struct Corner {
    place: Vec2,
    point: Vec3,
}

impl Corner {
    fn on(surface: &Surface, place: Vec2) -> Self {
        Self { place, point: surface.point(place) }
    }

    fn shifted(self, by: Vec2) -> Self {
        Self { place: self.place + by, ..self }
    }
}

/// The lowest corner of the rectangle round their places, and its size.
fn bounds(corners: &[Corner]) -> [Vec2; 2] {
    let low = corners.iter().fold(Vec2::MAX, |low, corner| low.min(corner.place));
    [low, corners.iter().fold(Vec2::MIN, |high, corner| high.max(corner.place)) - low]
}

/// How far to go along a pole to make `way`, give or take whole laps, with the face on the left.
fn way_round_pole(way: f64, idle: usize, pole: Vec2) -> f64 {
    const NO_WAY: f64 = 1e-6;
    let is_at_start = pole[1 - idle] < 0.5;
    let sign = if is_at_start == (idle == 0) { 1.0 } else { -1.0 };
    sign * ((sign * way - NO_WAY).rem_euclid(1.0) + NO_WAY)
}

/// A loop laid out flat, with its first corner repeated at its end.
struct Ring {
    corners: Vec<Corner>,
}

impl Ring {
    /// How many times it goes round the surface in each parameter.
    fn laps(&self) -> Vec2 {
        (self.corners[self.corners.len() - 1].place - self.corners[0].place).round()
    }

    fn area(&self) -> f64 {
        self.corners.windows(2).map(|ends| ends[0].place.perp_dot(ends[1].place)).sum()
    }

    fn middle(&self) -> Vec2 {
        self.corners.iter().map(|corner| corner.place).sum::<Vec2>() / self.corners.len() as f64
    }

    fn shift(&mut self, by: Vec2) {
        self.corners.iter_mut().for_each(|corner| corner.place += by);
    }
}

/// The triangles face the way that the surface does. Seen from that side, each loop has the face on its left.
/// With no loop, the face is the whole surface.
pub fn patch(surface: &Surface, loops: &[Vec<Vec3>], chord: f64) -> Result<Soup, Flaw> {
    let mesher = Mesher { surface, chord };
    let rings = loops.iter().map(|points| mesher.lay_flat(points)).collect::<Result<Vec<_>, _>>()?;
    let (lapping, mut rings): (Vec<_>, Vec<_>) = rings.into_iter().partition(|ring| ring.laps() != Vec2::ZERO);
    // A lone loop that runs the wrong way on a torus is an exporter's slip far more often than it is a hole.
    let may_lack_outline = surface.has_two_poles() || (surface.wraps == [true; 2] && rings.len() > 1);
    let has_only_holes = may_lack_outline && rings.iter().all(|ring| ring.area() < 0.0);
    if !lapping.is_empty() || rings.is_empty() || has_only_holes {
        let outline = mesher.cut_open(lapping, &rings)?;
        rings.push(outline);
    }
    rings.sort_by(|a, b| b.area().abs().total_cmp(&a.area().abs()));

    let middle = rings[0].middle();
    let mut corners = Vec::new();
    let mut edges = Vec::new();
    for (index, ring) in rings.iter_mut().enumerate() {
        ring.shift(mesher.whole_laps(middle - ring.middle()));
        let is_hole = index > 0;
        if (ring.area() > 0.0) == is_hole {
            ring.corners.reverse();
        }
        let numbers: Vec<u32> = (corners.len() as u32..).take(ring.corners.len() - 1).collect();
        edges.extend(ring_edges(&numbers));
        corners.extend(&ring.corners[1..]);
    }
    mesher.refined(corners, &edges)
}

struct Mesher<'a> {
    surface: &'a Surface,
    chord: f64,
}

impl Mesher<'_> {
    /// The whole laps in an offset, in those parameters that wrap.
    fn whole_laps(&self, offset: Vec2) -> Vec2 {
        Vec2::from_array([0, 1].map(|k| if self.surface.wraps[k] { offset[k].round() } else { 0.0 }))
    }

    /// How far the surface between two places is from the straight line between them.
    fn bulge(&self, [from, to]: [Vec2; 2]) -> f64 {
        let ends = [from, to].map(|place| self.surface.point(place));
        let between = [0.25, 0.5, 0.75].map(|share| self.surface.point(from.lerp(to, share)));
        between.into_iter().map(|point| closest_on_segment(point, ends).distance(point)).fold(0.0, f64::max)
    }

    fn lay_flat(&self, points: &[Vec3]) -> Result<Ring, Flaw> {
        let mut found: Vec<Corner> =
            points.iter().map(|&point| Corner { place: self.surface.place_of(point), point }).collect();
        if found.iter().any(|corner| self.surface.point(corner.place).distance(corner.point) > OFF_SURFACE) {
            return Err("has an edge that does not lie on its surface");
        }
        let start = found.iter().position(|corner| self.surface.idle_at(corner.place).is_none());
        found.rotate_left(start.ok_or("has a loop with no length")?);
        found.push(found[0]);

        let mut corners = vec![found[0]];
        let mut last_pole = None;
        for (index, &corner) in found.iter().enumerate().skip(1) {
            let last = corners[corners.len() - 1];
            let mut next = corner.shifted(self.whole_laps(last.place - corner.place));
            let Some(idle) = self.surface.idle_at(corner.place) else {
                self.walk_to(&mut corners, next, 0);
                continue;
            };
            // A pole is a whole side of the flat layout. The loop comes straight to it, and runs along it.
            next.place[idle] = last.place[idle];
            self.walk_to(&mut corners, next, 0);
            let way = (found[index + 1].place - next.place)[idle];
            next.place[idle] += if self.surface.wraps[idle] { way_round_pole(way, idle, next.place) } else { way };
            last_pole = Some(corners.len());
            corners.push(next);
        }
        let mut ring = Ring { corners };
        // Along a pole it can go round any number of times at no cost, so there it makes up for any lap.
        if let Some(pole) = last_pole {
            let laps = ring.laps();
            ring.corners[pole..].iter_mut().for_each(|corner| corner.place -= laps);
        }
        Ok(ring)
    }

    /// Adds `to`, and corners before it where a straight edge does not lie straight in the parameters.
    fn walk_to(&self, corners: &mut Vec<Corner>, to: Corner, depth: u32) {
        const DEEPEST: u32 = 8;
        let from = corners[corners.len() - 1];
        if depth < DEEPEST && self.bulge([from.place, to.place]) > self.chord * EDGE_SLACK {
            let point = from.point.midpoint(to.point);
            let place = self.surface.place_of(point);
            let middle = Corner { place: place + self.whole_laps(from.place.midpoint(to.place) - place), point };
            self.walk_to(corners, middle, depth + 1);
            return self.walk_to(corners, to, depth + 1);
        }
        corners.push(to);
    }

    /// The corners strictly between two places, on the surface and close enough to follow it.
    fn seam(&self, from: Vec2, to: Vec2) -> Vec<Corner> {
        const MOST: usize = 4096;
        let place = |step: usize, steps: usize| from.lerp(to, step as f64 / steps as f64);
        let suffice =
            |&steps: &usize| (0..steps).all(|k| self.bulge([place(k, steps), place(k + 1, steps)]) <= self.chord);
        let tried = std::iter::successors(Some(1), |steps| Some(steps + steps / 2 + 1));
        let steps = tried.take_while(|&steps| steps < MOST).find(suffice).unwrap_or(MOST);
        (1..steps).map(|step| Corner::on(self.surface, place(step, steps))).collect()
    }

    /// A straight way across the surface, with both its ends.
    fn side(&self, from: Vec2, to: Vec2) -> Ring {
        let [first, last] = [from, to].map(|place| Corner::on(self.surface, place));
        Ring { corners: [&[first], &self.seam(from, to)[..], &[last]].concat() }
    }

    /// Where to slit the whole surface, so that the slits pass as far as they can from the holes.
    fn clear_of(&self, holes: &[Ring]) -> Vec2 {
        const TRIES: u32 = 64;
        let best = |k: usize| {
            let room = |at: &f64| {
                let gaps = holes.iter().flat_map(|hole| &hole.corners).map(|corner| corner.place[k] - at);
                gaps.map(|gap| (gap - gap.round()).abs()).fold(1.0, f64::min)
            };
            if !self.surface.wraps[k] {
                return 0.0;
            }
            let tries = (0..TRIES).rev().map(|index| f64::from(index) / f64::from(TRIES));
            tries.max_by(|a, b| room(a).total_cmp(&room(b))).unwrap_or_default()
        };
        Vec2::new(best(0), best(1))
    }

    /// One ring from those that go round the surface, as a tube is slit to lie flat. A missing one is the
    /// surface's own edge, or its pole.
    fn cut_open(&self, mut lapping: Vec<Ring>, holes: &[Ring]) -> Result<Ring, Flaw> {
        if lapping.len() > 2 {
            return Err("has more than two loops that go right round its surface");
        }
        let mut first = lapping.pop().unwrap_or_else(|| {
            let start = self.clear_of(holes);
            self.side(start, start + Vec2::X)
        });
        let laps = first.laps();
        let inward = laps.perp();
        let start = first.corners[0].place;
        let mut second = lapping.pop().unwrap_or_else(|| {
            let to_edge = inward.abs() * (inward.max_element() - start.dot(inward.abs()));
            let far_edge = start + if self.whole_laps(inward) == Vec2::ZERO { to_edge } else { inward };
            self.side(far_edge + laps, far_edge)
        });
        if second.laps() == laps {
            second.corners.reverse();
        }
        // The slit runs from the start of the first to the nearest corner of the second.
        let sideways = |corner: &Corner| ((corner.place - start).dot(laps) + 0.5).rem_euclid(1.0) - 0.5;
        let count = second.corners.len() - 1;
        let nearest = (0..count).min_by(|&a, &b| {
            let [a, b] = [a, b].map(|index| sideways(&second.corners[index]).abs());
            a.total_cmp(&b)
        });
        let (before, after) = second.corners.split_at(nearest.unwrap_or_default());
        let again = before.iter().chain(&after[..1]).skip(1).map(|corner| corner.shifted(-laps));
        let mut second = Ring { corners: after.iter().copied().chain(again).collect() };
        second.shift(laps * (start + laps - second.corners[0].place).dot(laps).round());
        if self.whole_laps(inward) != Vec2::ZERO {
            // On a torus the second lies on both sides, and the face is on the left of the first.
            second.shift(inward * (1.0 - (second.corners[0].place - start).dot(inward) + 1e-9).floor());
        }

        let slit = self.seam(start + laps, second.corners[0].place);
        first.corners.extend(&slit);
        first.corners.extend(second.corners);
        first.corners.extend(slit.iter().rev().map(|corner| corner.shifted(-laps)));
        first.corners.push(first.corners[0]);
        Ok(first)
    }

    /// How many chords each parameter needs for each unit of it. Triangles that are plump at this scale follow the
    /// surface best: on a cylinder they are long and thin.
    fn scale(&self, corners: &[Corner]) -> Vec2 {
        let [low, size] = bounds(corners);
        let chords = |along: Vec2| {
            let line = |share: f64| low + (size - size * along) * share;
            let most = [0.1, 0.5, 0.9].map(|share| self.seam(line(share), line(share) + size * along).len());
            (most.into_iter().max().unwrap_or_default() + 1) as f64
        };
        Vec2::new(chords(Vec2::X), chords(Vec2::Y)) / size.max(Vec2::splat(1e-12))
    }

    /// Evenly spaced corners to start from, which give far fewer triangles than halving long edges does. None
    /// is near the boundary, and a surface that is straight one way gets none.
    fn lattice(&self, boundary: &[Corner], scale: Vec2) -> Vec<Corner> {
        /// A cell's diagonal is then as near to the surface as it must be.
        const FINER: f64 = 1.2;
        let [low, size] = bounds(boundary);
        let cells = (size * scale * FINER).floor().max(Vec2::ONE);
        if cells.element_product() > MAX_TRIANGLES as f64 {
            return Vec::new();
        }
        let nearest = |corner: &Corner| ((corner.place - low) / size * cells).round().to_array().map(|at| at as u32);
        let taken: FxHashSet<[u32; 2]> = boundary.iter().map(nearest).collect();
        let nodes = (1..cells.x as u32).flat_map(|u| (1..cells.y as u32).map(move |v| [u, v]));
        let free = nodes.filter(|node| !taken.contains(node));
        free.map(|node| Corner::on(self.surface, low + Vec2::from_array(node.map(f64::from)) / cells * size)).collect()
    }

    fn refined(&self, mut corners: Vec<Corner>, edges: &[Edge]) -> Result<Soup, Flaw> {
        let scale = self.scale(&corners);
        corners.extend(self.lattice(&corners, scale));
        for _ in 0..MAX_ROUNDS {
            let filled = fill(corners.iter().map(|corner| corner.place * scale).collect(), edges)?;
            let crossings = filled.points[corners.len()..].iter().map(|point| Corner::on(self.surface, *point / scale));
            corners.extend(crossings.collect::<Vec<_>>());

            let sides: FxHashSet<Edge> = filled.triangles.iter().flat_map(|triangle| ring_edges(triangle)).collect();
            let mut added = Vec::new();
            for triangle in &filled.triangles {
                // One new corner for each triangle, since those of its other sides would crowd it.
                let inner = ring_edges(triangle).filter(|&[from, to]| from < to && sides.contains(&[to, from]));
                let places = inner.map(|edge| edge.map(|end| corners[end as usize].place));
                let worst = places.map(|ends| (self.bulge(ends), ends)).max_by(|a, b| a.0.total_cmp(&b.0));
                if let Some((_, [from, to])) = worst.filter(|(bulge, _)| *bulge > self.chord * EDGE_SLACK) {
                    added.push(Corner::on(self.surface, from.midpoint(to)));
                }
            }
            if added.is_empty() {
                let vertices = corners.iter().map(|corner| corner.point).collect();
                return Ok(Soup { vertices, triangles: filled.triangles });
            }
            corners.extend(added);
            if corners.len() > MAX_TRIANGLES / 2 {
                return Err(TOO_MANY_TRIANGLES);
            }
        }
        Err("has a surface that triangles could not be fitted to")
    }
}
