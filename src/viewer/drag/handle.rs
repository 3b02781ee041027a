//! One handle: its form, and what pulling it does.

use super::state::Grip;
use crate::geometry::Vec3;
use crate::viewer::camera::Lens;
use bevy::ecs::prelude::*;
use bevy_egui::egui::Pos2;

const AXIS_NAMES: [&str; 3] = ["X", "Y", "Z"];
/// An arrow that points more nearly than this along the line of sight cannot be pulled.
pub(super) const MOST_FACING_ARROW: f64 = 0.96;
/// An arrow can be taken hold of from this share of its length on. Nearer in, the three run together.
const ARROW_FROM: f64 = 0.25;
const ARROW_SAMPLES: u32 = 9;
/// The point of an arrow that stands for it.
const ARROW_SPOT: f64 = 0.85;

pub enum Form {
    Arrow([Vec3; 2]),
    Tile([Vec3; 4]),
    Ring(Vec<Vec3>),
    Knob(Vec3),
    Square(Vec3),
    /// A place on a centreline, with its sign.
    Mark(Vec3, Option<char>),
}

/// What pulling a handle does.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Hold {
    Selection {
        grip: Grip,
        anchor: Vec3,
    },
    /// The side of the section box that passes through `point`.
    Section {
        is_upper: bool,
        point: Vec3,
        along: Vec3,
    },
    /// The section box turns about its middle.
    SectionTurn {
        pivot: Vec3,
    },
}

pub struct Handle {
    pub form: Form,
    pub hold: Hold,
    /// 0, 1 or 2 for X, Y or Z.
    pub axis: usize,
    pub label: String,
}

impl Handle {
    /// How near, in points, the pointer must be to a handle's line.
    pub const REACH: f32 = 9.0;

    /// `words` come before the name of the axis in its label.
    pub(super) fn new(form: Form, hold: Hold, words: &str, axis: usize) -> Self {
        Self { form, hold, axis, label: format!("{words}{}", AXIS_NAMES[axis]) }
    }

    pub fn axis_name(&self) -> &'static str {
        AXIS_NAMES[self.axis]
    }

    /// The point that stands for the handle.
    pub fn spot(&self) -> Vec3 {
        match &self.form {
            Form::Arrow([from, to]) => from.lerp(*to, ARROW_SPOT),
            Form::Tile(corners) => corners[0].midpoint(corners[2]),
            Form::Ring(points) => points[points.len() / 8],
            Form::Knob(point) | Form::Square(point) | Form::Mark(point, _) => *point,
        }
    }

    /// Whether the two are far enough apart on the screen for each to be taken hold of.
    pub(super) fn is_clear_of(&self, lens: &Lens, other: &Self) -> bool {
        self.distance(lens, lens.project(other.spot())) > 2.0 * Self::REACH
    }

    /// How far `position` is from the handle on the screen.
    fn distance(&self, lens: &Lens, position: Pos2) -> f32 {
        let points = match &self.form {
            Form::Arrow([from, to]) => {
                let start = from.lerp(*to, ARROW_FROM);
                (0..=ARROW_SAMPLES).map(|step| start.lerp(*to, f64::from(step) / f64::from(ARROW_SAMPLES))).collect()
            }
            Form::Ring(points) => points.clone(),
            _ => vec![self.spot()],
        };
        points.into_iter().map(|point| lens.project(point).distance(position)).fold(f32::INFINITY, f32::min)
    }
}

/// The handles as they were last drawn.
#[derive(Resource, Default)]
pub struct Handles(pub Vec<Handle>);

impl Handles {
    /// The nearest handle within reach of `position`.
    pub fn at(&self, lens: &Lens, position: Pos2) -> Option<&Handle> {
        let distances = self.0.iter().map(|handle| (handle.distance(lens, position), handle));
        let nearest = distances.filter(|(distance, _)| *distance < Handle::REACH).min_by(|a, b| a.0.total_cmp(&b.0));
        nearest.map(|(_, handle)| handle)
    }
}
