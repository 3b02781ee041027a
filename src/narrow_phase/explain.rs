//! Why a pair got its verdict.

use super::verdict::both_boxes;
use super::{Kind, Limits, Measure, axis_set, measure, verdict};
use crate::geometry::sat::AxisTable;
use crate::geometry::{SKIN, Solid};

/// The axis table of two boxes beside the verdict on the solids that they bound.
#[derive(Clone, Debug)]
pub struct Explanation {
    pub table: AxisTable,
    pub kind: Option<Kind>,
    /// With no clash, this holds the distance.
    pub measure: Measure,
    /// The boxes are the solids, so the table is the whole answer.
    boxes_decide: bool,
    pub limits: Limits,
}

impl Explanation {
    pub fn new(a: &Solid, b: &Solid, same_class: bool, limits: Limits) -> Self {
        let kind = verdict(a, b, same_class, limits).map(|verdict| verdict.kind);
        let table = AxisTable::new(&a.obb, &b.obb, axis_set(a, b));
        let measure = measure(a, b, kind.unwrap_or(Kind::Clearance));
        Self { table, kind, measure, boxes_decide: both_boxes(a, b), limits }
    }

    /// Whether the solids neither clash nor touch.
    pub fn is_apart(&self) -> bool {
        self.kind.is_none() && self.measure.size() > SKIN
    }

    /// `hard`, `clearance`, `duplicate`, `touching` or `apart`.
    pub fn verdict(&self) -> &'static str {
        match self.kind {
            Some(kind) => kind.name(),
            None if self.is_apart() => "apart",
            None => "touching",
        }
    }

    /// The verdict, as it opens a sentence.
    pub fn headline(&self) -> &'static str {
        match self.kind {
            Some(_) if self.measure.out_of_zone.is_some() => "In an access zone",
            Some(Kind::Duplicate) => "Duplicate",
            Some(Kind::Hard) => "Clash",
            Some(Kind::Clearance) => "Too close",
            None if self.is_apart() => "Apart",
            None => "Touching",
        }
    }

    /// One sentence with the verdict and its reason. `length` writes a length with its unit.
    pub fn sentence(&self, length: impl Fn(f64) -> String) -> String {
        format!("{}: {}", self.headline(), self.reason(length))
    }

    /// What follows the headline.
    pub fn reason(&self, length: impl Fn(f64) -> String) -> String {
        let (row, shadows) = self.table.deciding();
        let axis = self.table.axes[row].label();
        let size = length(self.measure.size());
        let push = length(shadows.push().abs());
        let tolerance = length(self.limits.tolerance);
        if let Some(way_out) = self.measure.out_of_zone
            && self.kind.is_some()
        {
            return format!("a move of {} leaves it free.", length(way_out.length()));
        }
        match (self.kind, self.is_apart()) {
            (Some(Kind::Duplicate), _) => "the same class and the same solid in the same place.".into(),
            (Some(Kind::Hard), _) if self.boxes_decide => {
                format!("the shadows overlap on every axis, and the least push, {push} on {axis}, frees the pair.")
            }
            (Some(Kind::Hard), _) => {
                format!("the boxes overlap on every axis, and the real shapes need a move of {size} to come free.")
            }
            (Some(Kind::Clearance), _) => {
                format!("they are {size} apart, and {} is required.", length(self.limits.clearance))
            }
            (None, true) if shadows.has_gap() => {
                format!("the shadows on {axis} have a gap of {push}, and one gap is proof enough.")
            }
            (None, true) if shadows.push() <= SKIN => {
                format!("the boxes only touch, on {axis}, and the solids are {size} apart.")
            }
            (None, true) => {
                format!("the boxes overlap on every axis, but the solids do not; they are {size} apart.")
            }
            (None, _) if shadows.push() <= self.limits.hard_above() => {
                format!("the push on {axis} is {push}, within the tolerance of {tolerance}.")
            }
            (None, _) => {
                format!("the boxes overlap, but the solids only meet, within the tolerance of {tolerance}.")
            }
        }
    }
}
