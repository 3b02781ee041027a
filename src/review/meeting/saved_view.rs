//! A view as it was left: a BCF viewpoint, and what Plenum's window has besides.

use super::Subject;
use crate::geometry::{Aabb, Vec3};
use crate::model::ElementId;
use crate::review::framing::FIELD_OF_VIEW;
use crate::review::ledger::comment::is_default;
use crate::review::viewpoint::Viewpoint;
use crate::scene::Layout;
use jiff::Timestamp;
use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize};
use std::sync::Arc;

/// A measurement no longer holds once the box of one of its elements has changed by this much.
const MOVED: f64 = 0.0005;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct SavedView {
    pub viewpoint: Viewpoint,
    /// From the eye to the point that the camera orbits. `None` for another tool's view.
    #[serde(skip_serializing_if = "is_default")]
    pub distance: Option<f64>,
    /// All but the selection and its clash is drawn faintly.
    #[serde(skip_serializing_if = "is_default")]
    pub ghosts: bool,
    /// The fabric is see-through.
    #[serde(skip_serializing_if = "is_default")]
    pub see_through: bool,
    /// It is the plan of the storey that its section box cuts.
    #[serde(skip_serializing_if = "is_default")]
    pub plan: bool,
    #[serde(skip_serializing_if = "is_default")]
    pub measurements: Vec<Measurement>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct NamedView {
    pub name: String,
    pub view: SavedView,
}

/// The view in which an issue or a clash was last left.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct RememberedView {
    pub of: Subject,
    pub date: Timestamp,
    /// `None` once it is forgotten, so that a merge does not bring it back.
    pub view: Option<Arc<SavedView>>,
}

/// The views, of their subjects' new numbers. Where two issues have become one, the one that kept its number keeps its view.
pub fn renumbered(views: &[RememberedView], new: impl Fn(Subject) -> Subject) -> Vec<RememberedView> {
    let mut taken: FxHashSet<Subject> = views.iter().map(|view| view.of).filter(|&of| new(of) == of).collect();
    let kept = views.iter().filter(|view| new(view.of) == view.of || taken.insert(new(view.of)));
    kept.map(|view| RememberedView { of: new(view.of), ..view.clone() }).collect()
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Measurement {
    pub ends: [[f64; 3]; 2],
    /// The GlobalId of the element at each end.
    pub elements: [String; 2],
    /// The least and greatest corner of each, when it was measured.
    pub boxes: [[[f64; 3]; 2]; 2],
    /// It is the shortest gap between the two.
    #[serde(default, skip_serializing_if = "is_default")]
    pub is_gap: bool,
}

impl Measurement {
    pub fn new(layout: &Layout, elements: [ElementId; 2], ends: [Vec3; 2], is_gap: bool) -> Self {
        let corners = |bounds: Aabb| [bounds.min.to_array(), bounds.max.to_array()];
        Self {
            ends: ends.map(|end| end.to_array()),
            elements: elements.map(|id| layout.building.facts(id).id.clone()),
            boxes: elements.map(|id| corners(layout.solid(id).obb.aabb())),
            is_gap,
        }
    }

    /// Its elements, if both still stand where they were measured.
    pub fn elements_in(&self, layout: &Layout) -> Option<[ElementId; 2]> {
        let find = |end: usize| {
            let [min, max] = self.boxes[end].map(Vec3::from_array);
            let named = layout.building.named(&self.elements[end..=end]);
            named.into_iter().filter(|&id| layout.is_present(id)).find(|&id| {
                let now = layout.solid(id).obb.aabb();
                now.min.distance(min).max(now.max.distance(max)) < MOVED
            })
        };
        Some([find(0)?, find(1)?])
    }
}

impl SavedView {
    /// Another tool's, without its pictures.
    pub fn of_viewpoint(viewpoint: &Viewpoint) -> Self {
        let bare = Viewpoint { guid: String::new(), snapshot: None, bitmaps: Vec::new(), ..viewpoint.clone() };
        Self { viewpoint: bare, ..Self::default() }
    }

    /// The point that the camera orbits.
    pub fn target(&self) -> Option<Vec3> {
        let direction = Vec3::from_array(self.viewpoint.direction).try_normalize()?;
        Some(Vec3::from_array(self.viewpoint.eye) + direction * self.distance?)
    }

    /// How many millimetres a point is from what the camera orbits, or else from its line of sight.
    pub fn off_centre(&self, point: Vec3) -> u64 {
        let from_line = || (point - Vec3::from_array(self.viewpoint.eye)).reject_from(self.viewpoint.direction.into());
        (self.target().map_or_else(from_line, |target| point - target).length() * 1000.0) as u64
    }

    /// An upright camera in perspective. `None` if the two points are one.
    pub fn looking(eye: Vec3, target: Vec3) -> Option<Self> {
        let direction = (target - eye).try_normalize()?;
        let viewpoint = Viewpoint {
            eye: eye.to_array(),
            direction: direction.to_array(),
            up: Vec3::Z.reject_from_normalized(direction).normalize_or(Vec3::Y).to_array(),
            field_of_view: Some(FIELD_OF_VIEW),
            ..Viewpoint::default()
        };
        Some(Self { viewpoint, distance: Some(eye.distance(target)), see_through: true, ..Self::default() })
    }
}
