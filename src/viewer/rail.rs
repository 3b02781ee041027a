//! A separating axis in a view: a line beside the pair, with their two shadows on it.

use super::camera::Camera;
use super::pen::Pen;
use super::theme;
use crate::geometry::sat::Shadows;
use crate::geometry::{Obb, Vec3, shadow_of};
use bevy_egui::egui::Color32;

/// In a building, the axis is drawn this share of the view to one side of the pair.
const ASIDE: f64 = 0.27;
/// There, a corner that is more than this many times as far off as the axis gets no line.
const FURTHEST_CORNER: f64 = 2.5;
/// Beside a whole pair, the axis keeps off by this share of the longest half size.
const ROOM: f64 = 0.15;
/// A dashed line starts at the corner that casts the shadow's end. Of corners that tie, it takes the nearest.
const CASTING_WEIGHT: f64 = 1e4;
/// The radii are marked in lanes beyond the axis. A lane is this share of the shadows' whole length wide, or this many
/// type sizes if that is more.
const LANE_SHARE: f64 = 0.06;
const LANE_EMS: f64 = 1.5;
const LANES: f64 = 3.0;

pub struct Rail {
    shadows: Shadows,
    /// A point between the two boxes, and the way from there to the line.
    near: Vec3,
    side: Vec3,
    /// How far the line is from `near`, and how far the separating plane reaches the other way.
    aside: f64,
    beyond: f64,
    furthest_corner: f64,
}

/// The axis goes below the pair, or to its right if it is upright.
fn side_for(direction: Vec3, camera: &Camera) -> Vec3 {
    let side = direction.cross(camera.forward()).try_normalize().unwrap_or(camera.right());
    if side.dot(camera.right() * 0.2 - camera.up()) < 0.0 { -side } else { side }
}

impl Rail {
    /// Near a contact, where the boxes may run far out of view.
    pub fn in_view(pen: &Pen, shadows: Shadows, near: Vec3) -> Self {
        let aside = pen.lens.scale_at(near) * f64::from(pen.lens.rect.size().min_elem()) * ASIDE;
        let side = side_for(shadows.direction, &pen.lens.camera);
        Self { shadows, near, side, aside, beyond: aside, furthest_corner: FURTHEST_CORNER * aside }
    }

    /// Clear of both boxes.
    pub fn beside(boxes: &[Obb; 2], shadows: Shadows, camera: &Camera) -> Self {
        let near = boxes[0].center.midpoint(boxes[1].center);
        let side = side_for(shadows.direction, camera);
        let corners = boxes.map(|obb| obb.corners().map(|corner| corner - near));
        let [low, high] = shadow_of(corners.as_flattened(), side);
        let room = boxes[0].half.max(boxes[1].half).max_element() * ROOM;
        Self { shadows, near, side, aside: high + room, beyond: -low, furthest_corner: f64::INFINITY }
    }

    /// The point that is level with the pair, so far along the axis.
    fn level(&self, along: f64) -> Vec3 {
        self.near + self.shadows.direction * (along - self.near.dot(self.shadows.direction))
    }

    fn at(&self, along: f64) -> Vec3 {
        self.level(along) + self.side * self.aside
    }

    /// The outer ends of the shadows.
    pub fn ends(&self) -> [Vec3; 2] {
        self.shadows.extent().map(|along| self.at(along))
    }

    /// The bare axis, which gives nothing away. Returns its tip.
    pub fn draw_axis(&self, pen: &Pen) -> Vec3 {
        let point = self.shadows.direction * pen.lens.scale_at(self.near);
        let [from, to] = self.ends();
        let tip = to + point * 26.0;
        pen.arrow([from - point * 14.0, tip], 1.4, pen.colours.text);
        tip
    }

    /// Both shadows, and the separating plane if they have a gap.
    pub fn draw_shadows(&self, pen: &Pen, boxes: [(&Obb, Color32); 2], caption: &str) {
        let shadows = &self.shadows;
        let point = self.side * pen.lens.scale_at(self.near);
        for ((span, (obb, colour)), lift) in [shadows.a, shadows.b].into_iter().zip(boxes).zip([-5.0, 5.0]) {
            let bar = span.map(|end| self.at(end) + point * lift);
            pen.line(bar, 7.0, colour);
            pen.keep_off(bar);
            for end in span {
                pen.dashed([self.caster(obb, end), self.at(end)], 1.0, colour);
            }
        }
        let middle = shadows.a[0].max(shadows.b[0]).midpoint(shadows.a[1].min(shadows.b[1]));
        if shadows.has_gap() {
            let depth = shadows.direction.cross(self.side) * self.aside.min(self.beyond) / 3.0;
            let [near, far] = [self.at(middle), self.level(middle) - self.side * self.beyond];
            pen.sheet(&[near - depth, near + depth, far + depth, far - depth], theme::GOOD);
        }
        pen.label(self.at(middle) + point * 20.0, caption, if shadows.has_gap() { theme::GOOD } else { theme::HARD });
    }

    fn middles(&self) -> [f64; 2] {
        [self.shadows.a, self.shadows.b].map(|[from, to]| from.midpoint(to))
    }

    fn lane_width(&self) -> f64 {
        let [low, high] = self.shadows.extent();
        (high - low) * LANE_SHARE
    }

    /// The outermost points that [`Self::draw_radii`] marks in a large picture.
    pub fn ends_of_radii(&self) -> [Vec3; 2] {
        self.middles().map(|along| self.at(along) + self.side * self.lane_width() * LANES)
    }

    /// Marks the two sides of the test: rA and rB, each from the middle of its shadow toward the other, and |d · L|
    /// between those middles.
    pub fn draw_radii(&self, pen: &Pen, boxes: [(&Obb, Color32); 2], length: &dyn Fn(f64) -> String) {
        let lane_width = self.lane_width().max(pen.lens.scale_at(self.near) * f64::from(pen.font.size) * LANE_EMS);
        let place = |along: f64, lane: f64| self.at(along) + self.side * lane_width * lane;
        let mark = |ends: [Vec3; 2], name: &str, size: f64, colour: Color32| {
            pen.arrow(ends, 1.8, colour);
            pen.arrow([ends[1], ends[0]], 1.8, colour);
            pen.name_line(ends, name, &length(size), colour);
        };
        // Radii that overlap get a lane each.
        let lane_of_b = if self.shadows.has_gap() { 1.0 } else { 2.0 };
        let outer_lane = lane_of_b + 1.0;
        let [of_a, of_b] = self.middles();
        let toward_b = if of_b < of_a { -1.0 } else { 1.0 };
        let sides = [("rA", of_a, toward_b, 1.0), ("rB", of_b, -toward_b, lane_of_b)];
        for ((name, middle, way, lane), (obb, colour)) in sides.into_iter().zip(boxes) {
            let radius = obb.radius(self.shadows.direction);
            pen.dashed([obb.center, place(middle, outer_lane)], 1.0, colour);
            mark([place(middle, lane), place(middle + way * radius, lane)], name, radius, colour);
        }
        let between = [place(of_a, outer_lane), place(of_b, outer_lane)];
        mark(between, "|d · L|", self.shadows.separation(), pen.colours.text);
    }

    /// Where the line to one end of a box's shadow starts.
    fn caster(&self, obb: &Obb, end: f64) -> Vec3 {
        let cost = |corner: &Vec3| {
            (corner.dot(self.shadows.direction) - end).abs() * CASTING_WEIGHT + corner.distance(self.at(end))
        };
        let corner = obb.corners().into_iter().min_by(|p, q| cost(p).total_cmp(&cost(q))).unwrap_or(obb.center);
        if corner.distance(self.level(end)) < self.furthest_corner { corner } else { self.level(end) }
    }
}
