//! The picture of a lesson: see-through solids, and grips to drag them by.

use super::navigate::navigate;
use crate::geometry::{Solid, Vec3, triangle};
use crate::viewer::camera::{Camera, Lens};
use crate::viewer::pen::Pen;
use crate::viewer::{theme, widgets};
use bevy_egui::egui::{self, Color32, Rect, Ui};

/// The length of an arrow that shows a direction, in type sizes.
const ARROW_EMS: f64 = 2.8;

struct Grip {
    point: Vec3,
    colour: Color32,
    is_hot: bool,
    /// It turns something, and is drawn as a ring.
    turns: bool,
}

pub struct Stage<'a> {
    ui: &'a Ui,
    pub pen: Pen,
    response: egui::Response,
    /// Something is being dragged, so the view must not move.
    pub is_held: bool,
    grips: Vec<Grip>,
}

impl<'a> Stage<'a> {
    pub fn new(ui: &'a Ui, rect: Rect, camera: Camera) -> Self {
        let response = ui.interact(rect, egui::Id::new("stage"), egui::Sense::drag());
        Self { pen: Pen::new(ui, Lens::new(camera, rect)), ui, response, is_held: false, grips: Vec::new() }
    }

    pub fn time_step(&self) -> f64 {
        self.ui.ctx().request_repaint();
        f64::from(self.ui.input(|input| input.stable_dt)).min(0.1)
    }

    /// A colour for letters, which can be read on a solid of that colour.
    pub fn ink(&self, colour: Color32) -> Color32 {
        colour.lerp_to_gamma(self.pen.colours.text, 0.6)
    }

    /// The length in the scene of so many type sizes on the screen.
    pub fn ems(&self, count: f64) -> f64 {
        self.pen.lens.scale_at(self.pen.lens.camera.target) * f64::from(self.pen.font.size) * count
    }

    /// How far the pointer has moved since this was last asked, in the plane of the screen. It goes in the round steps
    /// that are nearest in size to a point of the screen, so that a dragged scene can still be worked by hand.
    fn pointer_step(&self, response: &egui::Response) -> Option<Vec3> {
        let lens = &self.pen.lens;
        let pulled = response.interact_pointer_pos()? - self.ui.input(|input| input.pointer.press_origin())?;
        let scale = lens.scale_at(lens.camera.target);
        let step = 10f64.powf(scale.log10().round());
        let exact = (lens.axes[0] * f64::from(pulled.x) - lens.axes[1] * f64::from(pulled.y)) * scale;
        let total = (exact / step).round() * step;
        let before: Option<Vec3> =
            if !response.drag_started() { self.ui.data(|data| data.get_temp(response.id)) } else { None };
        self.ui.data_mut(|data| data.insert_temp(response.id, total));
        Some(total - before.unwrap_or_default())
    }

    fn add_grip(&mut self, name: &str, point: Vec3, colour: Color32, turns: bool) -> egui::Response {
        let place = Rect::from_center_size(self.pen.lens.project(point), egui::Vec2::splat(22.0));
        let response = self.ui.interact(place.intersect(self.pen.lens.rect), egui::Id::new(name), egui::Sense::drag());
        response.widget_info(|| egui::WidgetInfo::labeled(egui::WidgetType::Button, true, name));
        self.grips.push(Grip { point, colour, is_hot: response.hovered() || response.dragged(), turns });
        self.is_held |= response.dragged();
        self.pen.keep_clear(place.shrink(3.0));
        response.on_hover_cursor(egui::CursorIcon::Grab)
    }

    /// A dot that can be dragged. Returns how far it moved.
    pub fn grip(&mut self, name: &str, point: Vec3, colour: Color32) -> Vec3 {
        let response = self.add_grip(name, point, colour, false);
        response.dragged().then(|| self.pointer_step(&response)).flatten().unwrap_or_default()
    }

    /// A ring to turn something by. Returns the point, as deep in the view as the ring, that it is being pulled to.
    pub fn ring(&mut self, name: &str, point: Vec3, colour: Color32) -> Option<Vec3> {
        let response = self.add_grip(name, point, colour, true).on_hover_text(name);
        if response.drag_delta() == egui::Vec2::ZERO {
            return None;
        }
        let position = response.interact_pointer_pos()?;
        self.pen.lens.on_plane(position, point, self.pen.lens.axes[2])
    }

    /// Lets a solid be dragged, by a dot at its middle or by any part of it. Returns how far it moved.
    pub fn drag(&mut self, name: &str, solid: &Solid, colour: Color32) -> Vec3 {
        let held = egui::Id::new("held");
        let by_grip = self.grip(&format!("Drag {name}"), solid.obb.center, colour);
        if self.response.drag_started_by(egui::PointerButton::Primary) && !self.is_held {
            let ray = self.ui.input(|input| input.pointer.press_origin()).map(|origin| self.pen.lens.ray(origin));
            let hit = ray.and_then(|(origin, direction)| solid.cast(origin, direction, [-1e6, 1e6]));
            self.ui.data_mut(|data| data.insert_temp(held, hit.map(|_| name.to_owned())));
        }
        let is_held = self.response.dragged_by(egui::PointerButton::Primary)
            && self.ui.data(|data| data.get_temp::<Option<String>>(held)).flatten().as_deref() == Some(name);
        self.is_held |= is_held;
        by_grip + is_held.then(|| self.pointer_step(&self.response)).flatten().unwrap_or_default()
    }

    /// An arrow of a fixed length on the screen, with its name at the tip.
    pub fn direction(&self, name: &str, from: Vec3, way: Vec3, width: f32, colour: Color32) {
        let tip = from + way * self.ems(ARROW_EMS);
        self.pen.arrow([from, tip], width, self.ink(colour));
        let [start, end] = [from, tip].map(|point| self.pen.lens.project(point));
        let outward = if start.distance(end) > 1.0 { (end - start).normalized() } else { egui::Vec2::X };
        let font = self.pen.font.size;
        let reach = egui::vec2(font * (0.6 + 0.3 * name.chars().count() as f32), font);
        let room = self.pen.lens.rect.shrink2(reach);
        let free = |place: &egui::Pos2| self.pen.is_clear(Rect::from_center_size(*place, reach * egui::vec2(1.3, 0.9)));
        let ways = [outward, outward.rot90(), -outward.rot90(), outward * 2.0];
        let places = ways.map(|way| room.clamp(end + way * reach));
        self.pen.letters(places.into_iter().find(free).unwrap_or(places[0]), name, self.ink(colour));
    }

    /// Draws solids see-through, far faces first, with their edges.
    pub fn solids(&self, solids: &[(&Solid, Color32)]) {
        let lens = &self.pen.lens;
        let light = (lens.axes[1] * 0.6 - lens.axes[0] * 0.4 - lens.axes[2] * 0.7).normalize();
        let mut faces = Vec::new();
        for (solid, colour) in solids {
            let mesh = solid.shape.mesh();
            for corners in
                (0..mesh.indices.len()).map(|index| mesh.triangle(index).map(|corner| solid.obb.world_point(corner)))
            {
                if let Some(normal) = triangle::normal(&corners).filter(|normal| normal.dot(lens.axes[2]) < 0.0) {
                    let shaded = colour.lerp_to_gamma(Color32::BLACK, (1.0 - normal.dot(light)) as f32 * 0.3);
                    faces.push((
                        lens.depth(triangle::centroid(&corners)),
                        corners,
                        theme::veil(shaded, if self.ui.visuals().dark_mode { 0.3 } else { 0.55 }),
                    ));
                }
            }
        }
        faces.sort_by(|a, b| b.0.total_cmp(&a.0));
        faces.iter().for_each(|(_, corners, colour)| self.pen.fill(corners, *colour));
        solids.iter().for_each(|(solid, colour)| self.pen.wire(solid, 1.4, *colour));
    }

    /// Draws the grips on top, and returns the camera after this frame's input. A flat view cannot be orbited.
    pub fn finish(self, is_flat: bool) -> Camera {
        for grip in &self.grips {
            let [outer, inner] = if grip.turns { [grip.colour, Color32::WHITE] } else { [Color32::WHITE, grip.colour] };
            self.pen.dot(grip.point, if grip.is_hot { 7.5 } else { 6.0 }, outer);
            self.pen.painter.circle_filled(self.pen.lens.project(grip.point), 3.4, inner);
        }
        let hints = [
            (self.grips.iter().any(|grip| !grip.turns), "Dots move."),
            (self.grips.iter().any(|grip| grip.turns), "Rings turn."),
            (true, if is_flat { "The wheel zooms." } else { "Drag the background to look round." }),
        ];
        let hint = Vec::from_iter(hints.iter().filter(|hint| hint.0).map(|hint| hint.1)).join(" ");
        widgets::tag(self.ui, self.pen.lens.rect.shrink(4.0), egui::Align2::LEFT_TOP, &hint);
        let before = self.pen.lens.camera;
        let after = if self.is_held { before } else { navigate(self.ui, &self.response, &self.pen.lens) };
        if is_flat && (after.yaw, after.pitch) != (before.yaw, before.pitch) { before } else { after }
    }
}
