//! The smooth stretches that curves are made of: lines, arcs and spans of splines.

use super::spline::Spline;
use crate::geometry::lines::closest_on_segment;
use crate::geometry::{Affine, Vec3};
use std::f64::consts::{FRAC_PI_2, TAU};
use std::sync::Arc;

/// A piece that is shorter than this is a repeated point.
pub(super) const NO_LENGTH: f64 = 1e-6;
/// However thin a pipe is, it has this many sides in each quarter, so that it looks round.
const FEWEST_IN_QUARTER: f64 = 4.0;
/// The most chords between two knots of a spline.
const MOST_IN_SPAN: usize = 4096;

/// A curve with no ends of its own.
#[derive(Clone, Debug)]
pub enum Basis {
    Line {
        origin: Vec3,
        step: Vec3,
    },
    /// A circle or an ellipse. Its parameter is in radians, from `x` towards `y`.
    Conic {
        center: Vec3,
        x: Vec3,
        y: Vec3,
    },
    Spline(Arc<Spline>),
}

impl Basis {
    pub fn point(&self, at: f64) -> Vec3 {
        match self {
            Self::Line { origin, step } => *origin + *step * at,
            Self::Conic { center, x, y } => *center + *x * at.cos() + *y * at.sin(),
            Self::Spline(spline) => spline.point(at),
        }
    }

    pub(super) fn mapped(&self, map: &Affine) -> Self {
        let vector = |vector: &Vec3| map.transform_vector3(*vector);
        match self {
            Self::Line { origin, step } => Self::Line { origin: map.transform_point3(*origin), step: vector(step) },
            Self::Conic { center, x, y } => {
                Self::Conic { center: map.transform_point3(*center), x: vector(x), y: vector(y) }
            }
            Self::Spline(spline) => Self::Spline(Arc::new(spline.mapped(map))),
        }
    }
}

/// A smooth stretch. Places on it are given as the share of the way along.
#[derive(Clone, Debug)]
pub struct Piece {
    pub basis: Basis,
    /// The basis's parameter at the start and at the end.
    pub range: [f64; 2],
    /// How much of the whole curve's parameter it takes up.
    pub span: f64,
}

impl Piece {
    pub fn line(from: Vec3, to: Vec3) -> Self {
        Self { basis: Basis::Line { origin: from, step: to - from }, range: [0.0, 1.0], span: 1.0 }
    }

    /// The arc of a circle through three points, or a line if they lie on one.
    pub fn arc([from, through, to]: [Vec3; 3]) -> Self {
        let [a, b] = [through - from, to - from];
        let normal = a.cross(b);
        if normal.length() <= NO_LENGTH * b.length() {
            return Self::line(from, to);
        }
        let x = (a * b.length_squared() - b * a.length_squared()).cross(normal) / (2.0 * normal.length_squared());
        let center = from - x;
        let y = normal.normalize().cross(x);
        let angle = (to - center).dot(y).atan2((to - center).dot(x)).rem_euclid(TAU);
        Self { basis: Basis::Conic { center, x, y }, range: [0.0, angle], span: 1.0 }
    }

    fn parameter(&self, share: f64) -> f64 {
        self.range[0] + (self.range[1] - self.range[0]) * share
    }

    pub fn point(&self, share: f64) -> Vec3 {
        self.basis.point(self.parameter(share))
    }

    pub fn tangent(&self, share: f64) -> Vec3 {
        const NUDGE: f64 = 1e-5;
        let at = self.parameter(share);
        let sense = (self.range[1] - self.range[0]).signum();
        let velocity = match &self.basis {
            Basis::Line { step, .. } => *step * sense,
            Basis::Conic { x, y, .. } => (*y * at.cos() - *x * at.sin()) * sense,
            Basis::Spline(_) => self.point((share + NUDGE).min(1.0)) - self.point((share - NUDGE).max(0.0)),
        };
        velocity.normalize_or_zero()
    }

    pub fn length(&self) -> f64 {
        const STEPS: u32 = 256;
        if let Basis::Line { .. } = self.basis {
            return self.point(0.0).distance(self.point(1.0));
        }
        let point = |step: u32| self.point(f64::from(step) / f64::from(STEPS));
        (0..STEPS).map(|step| point(step).distance(point(step + 1))).sum()
    }

    pub(super) fn part(&self, [from, to]: [f64; 2]) -> Self {
        let range = [self.parameter(from), self.parameter(to)];
        Self { basis: self.basis.clone(), range, span: self.span * (to - from).abs() }
    }

    pub(super) fn has_length(&self) -> bool {
        [0.5, 1.0].into_iter().any(|share| self.point(share).distance(self.point(0.0)) > NO_LENGTH)
    }

    /// How many equal steps keep the chords within `chord` of it, and of whatever runs `reach` beside it.
    pub(super) fn steps(&self, chord: f64, reach: f64) -> usize {
        match &self.basis {
            Basis::Line { .. } => usize::from(self.has_length()),
            Basis::Conic { x, y, .. } => {
                let mean = (x.length_squared() + y.length_squared()) / 2.0;
                let longest_radius = (mean + (x.length_squared() - mean).hypot(x.dot(*y))).sqrt();
                // Whole steps in each quarter put a circle's corners on its axes, so its width is exact.
                let in_quarter = steps_round(FRAC_PI_2, longest_radius + reach, chord) as f64;
                let quarters = (self.range[1] - self.range[0]).abs() / FRAC_PI_2;
                (in_quarter * quarters - 1e-6).ceil().max(1.0) as usize
            }
            Basis::Spline(_) => {
                let is_close = |from: f64, to: f64| {
                    let turn = self.tangent(from).distance(self.tangent(to));
                    let ends = [self.point(from), self.point(to)];
                    [0.25, 0.5, 0.75].into_iter().all(|share| {
                        let point = self.point(from + (to - from) * share);
                        closest_on_segment(point, ends).distance(point) + reach * turn * turn / 8.0 <= chord
                    })
                };
                let suffice = |&steps: &usize| {
                    (0..steps).all(|step| is_close(step as f64 / steps as f64, (step + 1) as f64 / steps as f64))
                };
                let tried = std::iter::successors(Some(1), |steps| Some(steps + steps / 2 + 1));
                tried.take_while(|&steps| steps < MOST_IN_SPAN).find(suffice).unwrap_or(MOST_IN_SPAN)
            }
        }
    }

    /// The share at which it comes nearest to `point`.
    pub(super) fn nearest(&self, point: Vec3) -> f64 {
        const SAMPLES: u32 = 16;
        const NARROWINGS: u32 = 12;
        let mut range = [0.0, 1.0];
        let mut best = 0.0;
        for _ in 0..NARROWINGS {
            let step = (range[1] - range[0]) / f64::from(SAMPLES);
            let shares = (0..=SAMPLES).map(|index| range[0] + step * f64::from(index));
            let measured = shares.map(|share| (self.point(share).distance_squared(point), share));
            best = measured.min_by(|a, b| a.0.total_cmp(&b.0)).map_or(best, |(_, share)| share);
            range = [(best - step).max(0.0), (best + step).min(1.0)];
        }
        best
    }
}

/// How many chords keep within `chord` of an arc. One that spans θ lies about r θ² / 8 inside it.
pub fn steps_round(angle: f64, radius: f64, chord: f64) -> usize {
    let for_accuracy = angle.abs() / (8.0 * chord / radius).sqrt();
    let for_looks = angle.abs() / FRAC_PI_2 * FEWEST_IN_QUARTER;
    (for_accuracy.max(for_looks) - 1e-6).ceil().max(1.0) as usize
}
