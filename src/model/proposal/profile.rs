//! The cross-section that a new part is made with.

use crate::geometry::modelling::CHORD;
use crate::geometry::{Form, SKIN, Solid, Vec2, Vec3};
use crate::model::Section;
use crate::model::{FixLimits, NominalSize};
use serde::{Deserialize, Serialize};
use std::f64::consts::FRAC_PI_2;

/// Sizes that differ by less than this are one size.
const SAME_SIZE: f64 = 0.0015;
/// A vertex is in a corner when its two distances from the middle, each as a share of its half size, add up to this.
const IN_CORNER: f64 = 1.9;
/// Even the thinnest pipe has this many sides to each quarter.
const FEWEST_STEPS: u32 = 3;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Contour {
    Rectangle,
    /// Flat-oval, unless its width and height are equal.
    Round,
    /// A rectangle with no top, as a tray has.
    Channel,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Profile {
    pub contour: Contour,
    pub width: f64,
    pub height: f64,
    /// `None` for one that is solid.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub wall: Option<f64>,
}

impl Profile {
    /// That of a straight, with the direction of its width. The height runs along `axis × across`.
    pub fn of(solid: &Solid, axis: Vec3) -> (Self, Vec3) {
        let Section { width, height, is_round, across, middle, .. } = Section::of(solid, axis);
        let up = axis.cross(across);
        let is_in_corner = |vertex: Vec3| {
            let from_middle = vertex - solid.obb.center;
            2.0 * (from_middle.dot(across).abs() / width + from_middle.dot(up).abs() / height) >= IN_CORNER
        };
        let is_oval = || solid.shape.form == Form::Mesh && !solid.vertices().any(is_in_corner);
        let (contour, wall, across) = match [up, -up].map(|way| wall_toward(solid, middle, way)) {
            [Some(above), Some(_)] if is_round || is_oval() => (Contour::Round, Some(above), across),
            [Some(above), Some(_)] => (Contour::Rectangle, Some(above), across),
            [None, Some(below)] => (Contour::Channel, Some(below), across),
            [Some(above), None] => (Contour::Channel, Some(above), -across),
            [None, None] if is_round || is_oval() => (Contour::Round, None, across),
            // Between its rungs a ladder is only its rails.
            [None, None] => match wall_toward(solid, middle, across) {
                Some(rail) => (Contour::Channel, Some(rail.min(height / 4.0)), across * up.z.signum()),
                None => (Contour::Rectangle, None, across),
            },
        };
        (Self { contour, width, height, wall }, across)
    }

    pub fn size(&self) -> Vec2 {
        Vec2::new(self.width, self.height)
    }

    /// With its width and its height exchanged.
    pub fn turned(self) -> Self {
        Self { width: self.height, height: self.width, ..self }
    }

    pub fn nominal(&self) -> NominalSize {
        NominalSize { width: self.width, height: self.height, is_round: self.is_circle() }.on_steps()
    }

    pub fn is_circle(&self) -> bool {
        self.contour == Contour::Round && (self.width - self.height).abs() < SAME_SIZE
    }

    pub fn matches(&self, other: &Self) -> bool {
        self.contour == other.contour && self.size().abs_diff_eq(other.size(), SAME_SIZE)
    }

    /// The diameter of the round duct that loses as much pressure: Huebscher's formula, or Heyt and Diaz's for a flat oval.
    pub fn equivalent_diameter(&self) -> f64 {
        let [minor, major] = [self.size().min_element(), self.size().max_element()];
        match self.contour {
            Contour::Round if self.is_circle() => self.width,
            Contour::Round => {
                let area = minor * (major - minor) + FRAC_PI_2 * minor * minor / 2.0;
                let perimeter = 2.0 * (major - minor) + 2.0 * FRAC_PI_2 * minor;
                1.55 * area.powf(0.625) / perimeter.powf(0.25)
            }
            Contour::Rectangle | Contour::Channel => 1.30 * (minor * major).powf(0.625) / (minor + major).powf(0.25),
        }
    }

    /// How many straight steps keep a quarter of it within the accuracy of all curves.
    pub fn steps(&self) -> u32 {
        match self.contour {
            Contour::Round => arc_steps(self.size().min_element() / 2.0, FRAC_PI_2).max(FEWEST_STEPS),
            Contour::Rectangle | Contour::Channel => 0,
        }
    }

    /// Anticlockwise from the top left corner, `inset` within the outside. Each corner has `steps + 1` points, which
    /// coincide where it is square, so that any two profiles can be joined point by point.
    pub fn outline(&self, steps: u32, inset: f64) -> Vec<Vec2> {
        let half = self.size() / 2.0 - inset;
        let radius = if self.contour == Contour::Round { half.min_element() } else { 0.0 };
        let mut points = Vec::new();
        for (quarter, corner) in (1..).zip([[-1.0, 1.0], [-1.0, -1.0], [1.0, -1.0], [1.0, 1.0]].map(Vec2::from)) {
            let is_rim = self.contour == Contour::Channel && corner.y > 0.0;
            let center = corner * (half - radius) + if is_rim { Vec2::Y * inset } else { Vec2::ZERO };
            for step in 0..=steps {
                let turned = f64::from(quarter) + f64::from(step) / f64::from(steps.max(1));
                points.push(center + Vec2::from_angle(turned * FRAC_PI_2) * radius);
            }
        }
        points
    }
}

/// One side of a duct.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Size {
    Width(f64),
    Height(f64),
}

impl Size {
    /// The rectangle with this side that carries as much air as `original`, in whole steps. `None` if that is too flat.
    pub fn profile(self, original: &Profile, limits: &FixLimits) -> Option<Profile> {
        let (side, size) = match self {
            Self::Width(width) => (0, width),
            Self::Height(height) => (1, height),
        };
        if (size - original.size()[side]).abs() < limits.size_step / 2.0 {
            return Some(*original);
        }
        let with_other = |steps: u32| {
            let other = f64::from(steps) * limits.size_step;
            let [width, height] = if side == 0 { [size, other] } else { [other, size] };
            Profile { contour: Contour::Rectangle, width, height, wall: original.wall }
        };
        let candidates = (1..).map(with_other).take_while(|new| new.size()[1 - side] <= size * limits.flattest + 1e-9);
        let mut candidates = candidates.filter(|new| size <= new.size()[1 - side] * limits.flattest + 1e-9);
        candidates.find(|new| new.equivalent_diameter() >= original.equivalent_diameter() - 1e-9)
    }
}

pub(in crate::model) fn arc_steps(radius: f64, angle: f64) -> u32 {
    let widest = 2.0 * (1.0 - CHORD / radius).max(0.0).acos();
    (angle / widest).ceil().max(1.0) as u32
}

/// The thickness of the first material that lies `way` from the middle of a hollow solid.
fn wall_toward(solid: &Solid, middle: Vec3, way: Vec3) -> Option<f64> {
    if solid.contains(middle) {
        return None;
    }
    let inner = solid.cast(middle, way, [0.0, f64::MAX])?;
    Some(solid.cast(middle, way, [inner + SKIN, f64::MAX])? - inner)
}
