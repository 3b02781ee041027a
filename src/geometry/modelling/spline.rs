//! B-spline curves and surfaces, rational or not, evaluated by de Boor's algorithm.

use crate::geometry::{Affine, Vec3};
use parry3d::glamx::DVec4;
use smallvec::SmallVec;

/// Evaluating costs the square of the degree, and modellers stop well below this.
const MAX_DEGREE: usize = 25;

/// A control point times its weight, and the weight.
pub type Weighted = DVec4;

pub fn weighted(point: Vec3, weight: f64) -> Weighted {
    (point * weight).extend(weight)
}

fn unweighted(point: Weighted) -> Vec3 {
    point.truncate() / point.w
}

#[derive(Clone, Debug)]
pub struct Knots {
    degree: usize,
    values: Vec<f64>,
}

impl Knots {
    /// `None` unless the values rise, and are as many as `points` control points need.
    pub fn new(degree: usize, values: Vec<f64>, points: usize) -> Option<Self> {
        let fits = (1..=MAX_DEGREE).contains(&degree) && points > degree && values.len() == points + degree + 1;
        (fits && values.is_sorted() && values[degree] < values[points]).then_some(Self { degree, values })
    }

    /// Those of a chain of Bézier curves.
    pub fn bezier(degree: usize, points: usize) -> Option<Self> {
        if degree > MAX_DEGREE {
            return None;
        }
        let curves = points.checked_sub(1)?.checked_div(degree)?;
        let joints = (0..=curves).flat_map(|joint| std::iter::repeat_n(joint as f64, degree));
        Self::new(degree, std::iter::once(0.0).chain(joints).chain([curves as f64]).collect(), points)
    }

    fn usable(&self) -> &[f64] {
        &self.values[self.degree..self.values.len() - self.degree]
    }

    pub fn range(&self) -> [f64; 2] {
        [self.usable()[0], self.usable()[self.usable().len() - 1]]
    }

    /// The stretches between different knots. The spline is smooth within each.
    pub fn spans(&self) -> impl Iterator<Item = [f64; 2]> + '_ {
        self.usable().windows(2).filter(|span| span[0] < span[1]).map(|span| [span[0], span[1]])
    }

    fn blend(&self, at: f64, control: impl Fn(usize) -> Weighted) -> Weighted {
        let [start, end] = self.range();
        let at = if at.is_nan() { start } else { at.clamp(start, end) };
        let first = self.usable().partition_point(|&knot| knot <= at && knot < end) - 1;
        let mut points: SmallVec<[Weighted; 8]> = (first..=first + self.degree).map(control).collect();
        for round in 1..=self.degree {
            for index in (round..=self.degree).rev() {
                let low = self.values[first + index];
                let high = self.values[first + index + 1 + self.degree - round];
                points[index] = points[index - 1].lerp(points[index], (at - low) / (high - low));
            }
        }
        points[self.degree]
    }
}

#[derive(Clone, Debug)]
pub struct Spline {
    pub knots: Knots,
    pub points: Vec<Weighted>,
}

impl Spline {
    pub fn point(&self, at: f64) -> Vec3 {
        unweighted(self.knots.blend(at, |index| self.points[index]))
    }

    pub fn mapped(&self, map: &Affine) -> Self {
        let points = self.points.iter().map(|&point| weighted(map.transform_point3(unweighted(point)), point.w));
        Self { knots: self.knots.clone(), points: points.collect() }
    }
}

#[derive(Clone, Debug)]
pub struct SplineSurface {
    pub knots: [Knots; 2],
    /// Each row runs along the second parameter.
    pub rows: Vec<Vec<Weighted>>,
}

impl SplineSurface {
    pub fn point(&self, u: f64, v: f64) -> Vec3 {
        unweighted(self.knots[0].blend(u, |row| self.knots[1].blend(v, |column| self.rows[row][column])))
    }
}
