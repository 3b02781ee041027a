//! The sketch of a proposal, which takes whatever room a panel has for it.

use super::paper::{Drawing, Ink, Label};
use crate::geometry::lines::{clip_polygon, outline};
use crate::geometry::{Aabb, Mat3, Obb, SKIN, Solid, Vec2, Vec3, across, contours, silhouette};
use crate::model::Part;
use crate::model::length::Units;

/// A long stretch would be a hairline, so heights are then drawn this many times too large.
const MOST_EXAGGERATION: f64 = 4.0;
/// In metres. What is shorter than this is always to scale.
const LONG_STRETCH: f64 = 5.0;
/// In points: the room round the picture for its dimensions, the step by which those stand off from it, and the size of their letters.
const MARGINS: [Vec2; 2] = [Vec2::new(6.0, 18.0), Vec2::new(66.0, 38.0)];
const GAP: f64 = 3.0;
const TYPE: f64 = 11.0;

/// In metres, with X along the run and Y the way that it moves.
#[derive(Clone, Debug)]
pub struct Sketch {
    origin: Vec3,
    axes: Mat3,
    /// The lowest and the highest corner of what is shown.
    limits: [Vec2; 2],
    outlines: Vec<(Ink, Vec<Vec2>)>,
    rise: Option<([f64; 2], String)>,
    /// Its ends, its length, and a note to go under that.
    stretch: Option<([f64; 2], [String; 2])>,
}

impl Sketch {
    pub(super) fn new(origin: Vec3, axis: Vec3, by: Vec3) -> Self {
        let up = by.try_normalize().map_or(across(axis)[1], |way| if way.z < -0.5 { -way } else { way });
        let along = axis.reject_from_normalized(up).try_normalize().unwrap_or(across(up)[0]);
        let axes = Mat3::from_cols(along, up, along.cross(up));
        Self { origin, axes, limits: [Vec2::MIN, Vec2::MAX], outlines: Vec::new(), rise: None, stretch: None }
    }

    fn flat(&self, point: Vec3) -> Vec2 {
        (self.axes.transpose() * (point - self.origin)).truncate()
    }

    /// `window` has the sketch's axes.
    pub(super) fn crop(&mut self, window: &Obb) {
        self.limits = [-window.half, window.half].map(|corner| self.flat(window.world_point(corner)));
    }

    fn add(&mut self, ink: Ink, corners: Vec<Vec2>) {
        let shown = clipped(corners, self.limits);
        if !shown.is_empty() {
            self.outlines.push((ink, shown));
        }
    }

    fn add_box(&mut self, ink: Ink, low: Vec2, high: Vec2) {
        self.add(ink, vec![low, low.with_x(high.x), high, high.with_x(low.x)]);
    }

    /// The whole of a solid, with its own outline.
    pub(super) fn add_outline(&mut self, ink: Ink, solid: &Solid) {
        let frame = Obb { center: self.origin, axes: self.axes, half: Vec3::ZERO };
        for corners in contours(solid, &frame) {
            self.add(ink, corners.into_iter().map(Vec3::truncate).collect());
        }
    }

    fn hull_of(&self, points: impl Iterator<Item = Vec3>) -> Vec<Vec2> {
        let flat = Vec::from_iter(points.map(|corner| self.flat(corner).extend(0.0)));
        outline(&flat, Vec3::Z, SKIN).into_iter().map(Vec3::truncate).collect()
    }

    /// What an element has within a window that has the sketch's axes. One that lies across the view at a slant keeps its shape
    /// in plan. Any other is drawn as its bounds.
    pub(super) fn add_within(&mut self, ink: Ink, solid: &Solid, window: &Obb) {
        let Some(seen) = silhouette(solid, window) else { return };
        let [low, high] = [seen.min, seen.max].map(|corner| self.flat(window.world_point(corner)));
        if !self.is_plan() {
            return self.add_box(ink, low, high);
        }
        self.add(ink, clipped(self.hull_of(solid.vertices()), [low, high]));
    }

    /// The box with the sketch's axes that holds some points.
    pub(super) fn window_round(&self, points: impl Iterator<Item = Vec3>) -> Obb {
        let bounds = Aabb::of(points.map(|point| self.axes.transpose() * (point - self.origin)));
        Obb { center: self.origin + self.axes * bounds.center(), axes: self.axes, half: bounds.size() / 2.0 }
    }

    pub fn is_plan(&self) -> bool {
        self.axes.y_axis.z.abs() <= 0.5 && self.axes.x_axis.z.abs() <= 0.5
    }

    pub(super) fn add_part(&mut self, part: &Part) {
        // One that does not lie in the plane of the sketch is drawn by its convex outline.
        if part.ports.iter().any(|port| port.direction.dot(self.axes.z_axis).abs() > 0.1) {
            return self.add(Ink::After, self.hull_of(part.soup().vertices.into_iter()));
        }
        let corners = part.seen_along(self.axes.z_axis).into_iter().map(|corner| self.flat(corner)).collect();
        self.add(Ink::After, corners);
    }

    /// Between the old centre line and the new.
    pub(super) fn measure_rise(&mut self, centers: [Vec3; 2], units: Units) {
        let levels = centers.map(|center| self.flat(center).y);
        self.rise = Some((levels, units.show((levels[1] - levels[0]).abs())));
    }

    pub(super) fn measure_stretch(&mut self, ends: [Vec3; 2], note: String, units: Units) {
        let [a, b] = ends.map(|end| self.flat(end).x);
        self.stretch = Some(([a.min(b), a.max(b)], [units.show((b - a).abs()), note]));
    }

    pub fn drawn(&self, size: Vec2) -> Drawing {
        let [low, high] = bounds(self.outlines.iter().flat_map(|(_, corners)| corners.iter().copied()));
        let below = if self.stretch.is_some() { MARGINS[1].y } else { MARGINS[0].x };
        let room = size - MARGINS[0] - MARGINS[1].with_y(below);
        let fitting = room / (high - low).max(Vec2::splat(1e-3));
        let is_stretched = high.x - low.x > LONG_STRETCH && fitting.y > MOST_EXAGGERATION * fitting.x;
        let scale = if is_stretched {
            fitting.with_y(MOST_EXAGGERATION * fitting.x)
        } else {
            Vec2::splat(fitting.min_element())
        };
        let place = |point: Vec2| MARGINS[0] + Vec2::new(point.x - low.x, high.y - point.y) * scale;
        let corner = place(Vec2::new(high.x, low.y));

        let mut drawing = Drawing::blank(size.with_y(corner.y + below));
        let view = if self.is_plan() { "In plan" } else { "From the side" };
        let caption = format!("{view}{}", if is_stretched { ", not to scale" } else { "" });
        drawing.labels.push(Label::new(MARGINS[0].with_y(7.0), caption, TYPE));
        for (ink, corners) in &self.outlines {
            drawing.lines.push((*ink, corners.iter().chain(corners.first()).map(|&corner| place(corner)).collect()));
        }
        if let Some((levels, text)) = &self.rise {
            let ends = levels.map(|level| place(Vec2::Y * level).with_x(corner.x + 3.0 * GAP));
            drawing.dimension(ends);
            drawing.labels.push(Label::new(ends[0].midpoint(ends[1]) + Vec2::X * 2.0 * GAP, text, TYPE));
        }
        if let Some((span, [length, note])) = &self.stretch {
            let ends = span.map(|along| place(Vec2::X * along).with_y(corner.y + 2.0 * GAP));
            drawing.dimension(ends);
            drawing.labels.push(Label::new(
                Vec2::new(ends[0].x.min(size.x - MARGINS[1].x), ends[0].y + 11.0),
                length,
                TYPE,
            ));
            drawing.labels.push(Label::new(Vec2::new(MARGINS[0].x, ends[0].y + 24.0), note, TYPE));
        }
        drawing
    }
}

fn clipped(corners: Vec<Vec2>, [low, high]: [Vec2; 2]) -> Vec<Vec2> {
    let mut corners = Vec::from_iter(corners.into_iter().map(|corner| corner.extend(0.0)));
    for axis in [0, 1] {
        corners = clip_polygon(&corners, |point| low[axis] - point[axis]).into_vec();
        corners = clip_polygon(&corners, |point| point[axis] - high[axis]).into_vec();
    }
    corners.into_iter().map(Vec3::truncate).collect()
}

fn bounds(points: impl Iterator<Item = Vec2>) -> [Vec2; 2] {
    points.fold([Vec2::MAX, Vec2::MIN], |[low, high], point| [low.min(point), high.max(point)])
}
