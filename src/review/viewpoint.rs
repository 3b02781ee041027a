//! A view as BCF has it.

use super::ledger::comment::is_default;
use crate::geometry::{Aabb, Obb, Pose, Quat, Vec3};
use crate::model::ElementId;
use crate::scene::Layout;
use base64::prelude::{BASE64_STANDARD, Engine};
use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize};
use std::sync::Arc;

/// Cameras this close differ only by rounding.
const SAME_SPOT: f64 = 1e-6;
/// A plane whose normal has less than this in plan is level.
const LEVEL: f64 = 0.5;

type Point = [f64; 3];

/// An image file.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Picture {
    #[serde(default, skip_serializing_if = "is_default")]
    pub is_jpeg: bool,
    pub base64: Arc<str>,
}

impl Picture {
    pub fn of(bytes: &[u8]) -> Self {
        Self { is_jpeg: bytes.starts_with(&[0xFF, 0xD8]), base64: BASE64_STANDARD.encode(bytes).into() }
    }

    /// Empty if a project's text for it has been damaged.
    pub fn bytes(&self) -> Vec<u8> {
        BASE64_STANDARD.decode(self.base64.as_bytes()).unwrap_or_default()
    }

    pub fn ending(&self) -> &'static str {
        if self.is_jpeg { "jpg" } else { "png" }
    }
}

/// A picture that stands in the scene.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Bitmap {
    pub picture: Picture,
    pub location: Point,
    pub normal: Point,
    pub up: Point,
    pub height: f64,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Colouring {
    /// Six or eight hexadecimal digits.
    pub colour: String,
    pub elements: Vec<String>,
}

/// A camera in world metres, with what it selects, hides and cuts away. Elements are given by GlobalId.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Viewpoint {
    #[serde(skip_serializing_if = "is_default")]
    pub guid: String,
    pub eye: Point,
    /// All zero when the viewpoint has no camera.
    pub direction: Point,
    pub up: Point,
    /// For an orthographic camera, the height of the view.
    #[serde(skip_serializing_if = "is_default")]
    pub height: Option<f64>,
    /// For a perspective camera, the vertical angle in degrees.
    #[serde(skip_serializing_if = "is_default")]
    pub field_of_view: Option<f64>,
    #[serde(skip_serializing_if = "is_default")]
    pub aspect: Option<f64>,
    #[serde(skip_serializing_if = "is_default")]
    pub selected: Vec<String>,
    /// Only the `exceptions` are shown. Otherwise only they are hidden.
    #[serde(skip_serializing_if = "is_default")]
    pub hides_the_rest: bool,
    #[serde(skip_serializing_if = "is_default")]
    pub exceptions: Vec<String>,
    /// Whether spaces, their boundaries and openings are shown.
    #[serde(skip_serializing_if = "is_default")]
    pub hints: Option<[bool; 3]>,
    #[serde(skip_serializing_if = "is_default")]
    pub colouring: Vec<Colouring>,
    /// Each a point, and the direction in which everything is cut away.
    #[serde(skip_serializing_if = "is_default")]
    pub planes: Vec<[Point; 2]>,
    #[serde(skip_serializing_if = "is_default")]
    pub lines: Vec<[Point; 2]>,
    #[serde(skip_serializing_if = "is_default")]
    pub bitmaps: Vec<Bitmap>,
    #[serde(skip_serializing_if = "is_default")]
    pub snapshot: Option<Picture>,
}

impl Viewpoint {
    pub fn has_camera(&self) -> bool {
        self.direction != [0.0; 3]
    }

    /// Whether `other` is this one, perhaps under the GUID that an export had to give it.
    pub fn is_copied_by(&self, other: &Self) -> bool {
        let is_at = |a: Point, b: Point| Vec3::from_array(a).distance(b.into()) < SAME_SPOT;
        let has_camera = !self.has_camera() || (is_at(self.eye, other.eye) && is_at(self.direction, other.direction));
        let shows_the_same =
            self.snapshot == other.snapshot && self.selected == other.selected && self.exceptions == other.exceptions;
        (!self.guid.is_empty() && self.guid == other.guid) || (has_camera && shows_the_same)
    }

    pub fn cut_to(&mut self, section: &Obb) {
        let sides = (0..3).flat_map(|axis| [1.0, -1.0].map(|sign| (section.axis(axis) * sign, section.half[axis])));
        self.planes = sides.map(|(out, half)| [(section.center + out * half).to_array(), out.to_array()]).collect();
    }

    /// The upright box that its planes leave of `all`. It is turned to face the first upright plane, and a plane
    /// that slants to it cuts along its nearest axis.
    pub fn section(&self, all: Aabb) -> Option<Obb> {
        let planes: Vec<[Vec3; 2]> = self.planes.iter().map(|plane| plane.map(Vec3::from_array)).collect();
        let upright =
            planes.iter().map(|[_, away]| away.normalize_or_zero().truncate()).find(|away| away.length() > LEVEL);
        let turn = Quat::from_rotation_z(upright.map_or(0.0, |away| away.to_angle()));
        let mut kept = Aabb::of(Obb::aligned(all).corners().map(|corner| turn.inverse() * corner));
        for [point, away] in planes.iter().map(|plane| plane.map(|vector| turn.inverse() * vector)) {
            let axis = away.abs().max_position();
            if away[axis] > 0.0 { kept.max[axis] = point[axis] } else { kept.min[axis] = point[axis] }
        }
        let is_cut = !planes.is_empty() && kept.size().min_element() > 0.0;
        is_cut.then(|| Obb::new(turn * kept.center(), kept.size() / 2.0, turn))
    }

    /// Lists what is hidden or what is shown, whichever is less.
    pub fn hide(&mut self, layout: &Layout, is_hidden: impl Fn(ElementId) -> bool) {
        let (hidden, shown): (Vec<ElementId>, Vec<ElementId>) = layout.present().partition(|&id| is_hidden(id));
        self.hides_the_rest = hidden.len() > shown.len();
        let listed = if self.hides_the_rest { shown } else { hidden };
        self.exceptions = listed.into_iter().map(|id| layout.building.facts(id).id.clone()).collect();
    }

    pub fn hidden(&self, layout: &Layout) -> FxHashSet<ElementId> {
        let exceptions = FxHashSet::from_iter(layout.building.named(&self.exceptions));
        layout.present().filter(|id| exceptions.contains(id) != self.hides_the_rest).collect()
    }

    /// Gives it in other coordinates.
    pub fn place(&mut self, pose: &Pose) {
        if *pose == Pose::IDENTITY {
            return;
        }
        let mut points = vec![&mut self.eye];
        let mut directions = vec![&mut self.direction, &mut self.up];
        points.extend(self.lines.iter_mut().flatten());
        for [point, away] in &mut self.planes {
            points.push(point);
            directions.push(away);
        }
        for bitmap in &mut self.bitmaps {
            points.push(&mut bitmap.location);
            directions.extend([&mut bitmap.normal, &mut bitmap.up]);
        }
        for point in points {
            *point = pose.transform_point(Vec3::from_array(*point)).to_array();
        }
        for direction in directions {
            *direction = (pose.rotation * Vec3::from_array(*direction)).to_array();
        }
    }
}
