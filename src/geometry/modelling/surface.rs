//! Curved surfaces, as a point for each pair of parameters.

use super::curve::Curve;
use super::spline::SplineSurface;
use crate::geometry::{Quat, Vec2, Vec3};
use std::f64::consts::TAU;

/// Edges of the surface that are this close are the same edge.
const SEAM: f64 = 1e-5;
/// The search for a point's parameters starts from the nearest of this many samples each way.
const SEEDS: u32 = 24;
/// The share of a parameter's range over which slopes are measured.
const NUDGE: f64 = 1e-6;

pub enum Kind {
    /// The first parameter is the angle, and the second is the curve's.
    Revolved {
        curve: Curve,
        origin: Vec3,
        axis: Vec3,
    },
    /// The first parameter is the curve's, and the second counts the path, without end.
    Extruded {
        curve: Curve,
        path: Vec3,
    },
    Spline(SplineSurface),
}

impl Kind {
    /// A curve that crosses the axis would cover the surface twice, or make two cones. Of its stretches between
    /// crossings this takes the first that `points` lie on.
    pub fn revolved(curve: Curve, origin: Vec3, axis: Vec3, points: &[Vec3]) -> Self {
        const SAME_MISS: f64 = 1e-4;
        let radial = |point: Vec3| (point - origin).reject_from_normalized(axis);
        let mut cuts = crossings(&curve, &radial);
        if !curve.is_closed() {
            cuts.extend([0.0, curve.span()]);
            cuts.sort_by(f64::total_cmp);
            cuts.dedup();
        } else if let Some(&last) = cuts.last() {
            cuts.insert(0, last);
        }
        let stretches = cuts.windows(2).filter_map(|ends| curve.between(ends[0], ends[1]).ok());
        let miss = |stretch: &Curve| {
            let outward = radial(stretch.point(stretch.span() / 2.0)).normalize_or_zero();
            let turned = points.iter().map(|&point| point - radial(point) + outward * radial(point).length());
            let worst = turned.map(|point| stretch.point(stretch.nearest(point)).distance(point)).fold(0.0, f64::max);
            (worst / SAME_MISS) as u64
        };
        let stretches: Vec<Curve> = stretches.collect();
        let chosen = if stretches.len() > 1 { stretches.into_iter().min_by_key(miss) } else { None };
        Self::Revolved { curve: chosen.unwrap_or(curve), origin, axis }
    }
}

/// The parameters at which a curve passes through an axis. `radial` gives a point's offset from that axis.
fn crossings(curve: &Curve, radial: &dyn Fn(Vec3) -> Vec3) -> Vec<f64> {
    const SAMPLES: u32 = 61;
    const HALVINGS: u32 = 50;
    let offset = |at: f64| radial(curve.point(at));
    let sample = |index: u32| curve.span() * f64::from(index) / f64::from(SAMPLES);
    let mut found = Vec::new();
    for index in 0..SAMPLES {
        let [mut from, mut to] = [index, index + 1].map(sample);
        let side = offset(from);
        if side.length() < SEAM {
            found.push(from);
        } else if side.dot(offset(to)) < 0.0 && offset(to).length() >= SEAM {
            for _ in 0..HALVINGS {
                let middle = from.midpoint(to);
                *(if side.dot(offset(middle)) > 0.0 { &mut from } else { &mut to }) = middle;
            }
            found.extend((offset(from).length() < SEAM).then_some(from));
        }
    }
    found
}

/// Its parameters are scaled to run from 0 to 1. It faces along the cross product of their directions.
pub struct Surface {
    kind: Kind,
    /// Whether each parameter comes back to the start at 1.
    pub wraps: [bool; 2],
    seeds: Vec<(Vec2, Vec3)>,
}

impl Surface {
    pub fn new(kind: Kind) -> Self {
        let mut surface = Self { kind, wraps: [false; 2], seeds: Vec::new() };
        let meet = |a: Vec2, b: Vec2| surface.point(a).distance(surface.point(b)) < SEAM;
        surface.wraps = [(Vec2::X, Vec2::Y), (Vec2::Y, Vec2::X)]
            .map(|(along, across)| [0.0, 0.3, 0.5, 1.0].iter().all(|&at| meet(across * at, across * at + along)));
        let middles = || (0..SEEDS).map(|index| (f64::from(index) + 0.5) / f64::from(SEEDS));
        let places = middles().flat_map(|u| middles().map(move |v| Vec2::new(u, v)));
        surface.seeds = places.map(|place| (place, surface.point(place))).collect();
        surface
    }

    pub fn point(&self, place: Vec2) -> Vec3 {
        let [u, v] = [0, 1].map(|k| if self.wraps[k] { place[k].rem_euclid(1.0) } else { place[k] });
        match &self.kind {
            Kind::Revolved { curve, origin, axis } => {
                *origin + Quat::from_axis_angle(*axis, u * TAU) * (curve.point(v * curve.span()) - *origin)
            }
            Kind::Extruded { curve, path } => curve.point(u * curve.span()) + *path * v,
            Kind::Spline(spline) => {
                let [[u_from, u_to], [v_from, v_to]] = spline.knots.each_ref().map(|knots| knots.range());
                spline.point(u_from + (u_to - u_from) * u, v_from + (v_to - v_from) * v)
            }
        }
    }

    /// Whether it closes at both ends, as a sphere does.
    pub fn has_two_poles(&self) -> bool {
        self.wraps[0] && [0.0, 1.0].into_iter().all(|v| self.idle_at(Vec2::new(0.0, v)) == Some(0))
    }

    fn kept_on(&self, place: Vec2) -> Vec2 {
        let is_endless = |k: usize| self.wraps[k] || (k == 1 && matches!(self.kind, Kind::Extruded { .. }));
        Vec2::from_array([0, 1].map(|k| if is_endless(k) { place[k] } else { place[k].clamp(0.0, 1.0) }))
    }

    /// How fast the point moves with each parameter.
    pub fn slopes(&self, place: Vec2) -> [Vec3; 2] {
        [Vec2::X, Vec2::Y].map(|axis| {
            let [before, after] = [-NUDGE, NUDGE].map(|by| self.kept_on(place + axis * by));
            (self.point(after) - self.point(before)) / before.distance(after)
        })
    }

    /// The parameters of the nearest point, by Gauss and Newton's method.
    pub fn place_of(&self, point: Vec3) -> Vec2 {
        const ROUNDS: usize = 40;
        let miss = |place: Vec2| self.point(place).distance_squared(point);
        let gap = |seed: Vec3| match &self.kind {
            Kind::Extruded { path, .. } => (seed - point).reject_from(*path).length_squared(),
            _ => seed.distance_squared(point),
        };
        let nearest = self.seeds.iter().min_by(|a, b| gap(a.1).total_cmp(&gap(b.1)));
        let mut place = nearest.map_or(Vec2::ZERO, |seed| seed.0);
        for _ in 0..ROUNDS {
            let [u, v] = self.slopes(place);
            let error = point - self.point(place);
            // A little damping keeps the step finite at a pole, where one slope is zero.
            let damping = (u.dot(u) + v.dot(v)) * 1e-14;
            let [uu, uv, vv] = [u.dot(u) + damping, u.dot(v), v.dot(v) + damping];
            let step = Vec2::new(vv * u.dot(error) - uv * v.dot(error), uu * v.dot(error) - uv * u.dot(error))
                / (uu * vv - uv * uv);
            let mut tries = [1.0, 0.3, 0.1, 0.01].into_iter().map(|share| self.kept_on(place + step * share));
            let Some(better) = tries.find(|&next| miss(next) < error.length_squared()) else { break };
            place = better;
        }
        place
    }

    pub fn normal_near(&self, point: Vec3) -> Option<Vec3> {
        let [u, v] = self.slopes(self.place_of(point));
        u.cross(v).try_normalize()
    }

    /// The parameter that makes no difference at a place, as longitude makes none at a pole.
    pub fn idle_at(&self, place: Vec2) -> Option<usize> {
        let here = self.point(place);
        (0..2).find(|&k| {
            let with = |value: f64| if k == 0 { place.with_x(value) } else { place.with_y(value) };
            [0.1, 0.45, 0.8].into_iter().all(|value| self.point(with(value)).distance(here) < SEAM)
        })
    }
}
