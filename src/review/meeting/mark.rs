//! Arrows, clouds and text. They stand in the building, flat to the camera that they were drawn from.

use super::Subject;
use crate::geometry::{Pose, Vec3};
use serde::{Deserialize, Serialize};
use std::f64::consts::PI;

/// An arrow's barbs are this share of its length, and stand out by this share of their own.
const BARB_LENGTH: f64 = 0.18;
const BARB_SPREAD: f64 = 0.45;
/// A cloud has about this many puffs, each drawn with this many lines.
const PUFFS: f64 = 18.0;
const LINES_A_PUFF: u32 = 6;

/// The view that a mark is part of.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Holder {
    /// It waits for a view to be saved or an issue to be raised.
    #[default]
    Nobody,
    /// The view of this name.
    View(String),
    #[serde(untagged)]
    Subject(Subject),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Shape {
    Arrow,
    /// Its two points are opposite corners.
    Cloud,
    /// It begins at `from`.
    Text(String),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Mark {
    pub on: Holder,
    pub shape: Shape,
    pub from: [f64; 3],
    pub to: [f64; 3],
    /// The camera's right and up.
    pub axes: [[f64; 3]; 2],
}

impl Mark {
    pub fn lines(&self) -> Vec<[Vec3; 2]> {
        let [from, to] = [self.from, self.to].map(Vec3::from_array);
        let [right, up] = self.axes.map(Vec3::from_array);
        match self.shape {
            Shape::Arrow => {
                let back = (from - to) * BARB_LENGTH;
                let aside = back.cross(right.cross(up)) * BARB_SPREAD;
                vec![[from, to], [to, to + back + aside], [to, to + back - aside]]
            }
            Shape::Cloud => {
                let [across, upward] = [right, up].map(|axis| axis * (to - from).dot(axis));
                cloud([from, from + across, from + across + upward, from + upward])
            }
            Shape::Text(_) => Vec::new(),
        }
    }

    pub fn place(&mut self, pose: &Pose) {
        for point in [&mut self.from, &mut self.to] {
            *point = pose.transform_point(Vec3::from_array(*point)).to_array();
        }
        self.axes = self.axes.map(|axis| (pose.rotation * Vec3::from_array(axis)).to_array());
    }
}

/// Half circles along the sides of a rectangle.
fn cloud(corners: [Vec3; 4]) -> Vec<[Vec3; 2]> {
    let centre = corners[0].midpoint(corners[2]);
    let puff_width = 2.0 * (corners[0].distance(corners[1]) + corners[1].distance(corners[2])) / PUFFS;
    let mut lines = Vec::new();
    for side in 0..corners.len() {
        let [from, to] = [corners[side], corners[(side + 1) % corners.len()]];
        let puffs = (from.distance(to) / puff_width).round().max(1.0);
        let half = (to - from) / puffs / 2.0;
        let outward = (from.midpoint(to) - centre).normalize_or_zero() * half.length();
        for puff in 0..puffs as u32 {
            let middle = from + half * f64::from(2 * puff + 1);
            let at = |step: u32| {
                let angle = PI * f64::from(step) / f64::from(LINES_A_PUFF);
                middle - half * angle.cos() + outward * angle.sin()
            };
            lines.extend((0..LINES_A_PUFF).map(|step| [at(step), at(step + 1)]));
        }
    }
    lines
}
