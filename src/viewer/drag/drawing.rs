//! A new route while it is drawn, a click at a time.

use crate::geometry::{Vec3, across};
use crate::model::ElementId;
use crate::resolve::editing::{redraw, snapped};
use crate::resolve::{MayMove, Plan};
use crate::scene::Layout;
use crate::viewer::camera::Lens;
use crate::viewer::edit::Centreline;
use bevy_egui::egui::Pos2;

/// The pointer is on the centreline within this many points of it.
const ON_LINE: f32 = 12.0;
/// A view that looks down more steeply than this draws on a level plane, and any other on an upright one.
const LOOKS_DOWN: f64 = 0.35;

/// Where the pointer is.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Spot {
    pub point: Vec3,
    pub is_on_run: bool,
}

pub struct Drawing {
    centreline: Centreline,
    /// Those that have been clicked. The first is on the run.
    points: Vec<Vec3>,
    /// The route so far and on to the pointer, with stock angles.
    pub sketch: Vec<Vec3>,
}

impl Drawing {
    pub(super) fn new(centreline: Centreline) -> Self {
        Self { centreline, points: Vec::new(), sketch: Vec::new() }
    }

    pub fn hint(&self) -> &'static str {
        match self.points.len() {
            0 => "Click the centreline where the new route leaves it. Esc cancels.",
            _ => "Click each corner, and last the centreline again. Backspace takes a corner back.",
        }
    }

    fn element(&self) -> ElementId {
        self.centreline.legs[0].element
    }

    /// `None` off the run, before the first point is on it.
    pub(super) fn spot(&self, lens: &Lens, pointer: Pos2) -> Option<Spot> {
        let mut nearest: Option<(f32, Vec3)> = None;
        for leg in &self.centreline.legs {
            let Some(seen) = lens.on_line(pointer, leg.start.center, leg.axis()) else { continue };
            let point = leg.point(leg.station(seen).clamp(0.0, leg.length));
            let distance = lens.project(point).distance(pointer);
            if distance < nearest.map_or(ON_LINE, |(least, _)| least) {
                nearest = Some((distance, point));
            }
        }
        if let Some((_, point)) = nearest {
            return Some(Spot { point, is_on_run: true });
        }
        let last = *self.points.last()?;
        Some(Spot { point: lens.on_plane(pointer, last, self.normal(lens))?, is_on_run: false })
    }

    /// That of the plane to draw in. An upright one lies along a leg.
    fn normal(&self, lens: &Lens) -> Vec3 {
        let forward = lens.axes[2];
        if forward.z.abs() > LOOKS_DOWN {
            return Vec3::Z;
        }
        let sides = self.centreline.legs.iter().map(|leg| across(leg.axis())[0]);
        sides.max_by(|a, b| a.dot(forward).abs().total_cmp(&b.dot(forward).abs())).unwrap_or(forward)
    }

    /// What ending at `spot` would do. Off the run that is nothing yet.
    pub(super) fn plan(&mut self, layout: &Layout, spot: Spot, may_move: MayMove) -> Plan {
        let points = [&self.points[..], &[spot.point]].concat();
        if spot.is_on_run && !self.points.is_empty() {
            self.sketch = snapped(layout, self.element(), &self.points);
            return redraw(layout, self.element(), &points, may_move);
        }
        self.sketch = snapped(layout, self.element(), &points);
        Plan::default()
    }

    /// Returns whether the click ends the route.
    pub(super) fn click(&mut self, spot: Spot) -> bool {
        let is_last = spot.is_on_run && !self.points.is_empty();
        if !is_last {
            self.points.push(spot.point);
        }
        is_last
    }

    pub(super) fn take_back(&mut self) {
        self.points.pop();
    }
}
