//! The picture of a lesson: see-through solids, and grips to drag them by.

use super::navigate::navigate;
use crate::geometry::{Aabb, Obb, Solid, Vec3, triangle};
use crate::viewer::camera::{Camera, Lens};
use crate::viewer::pen::Pen;
use crate::viewer::{theme, widgets};
use bevy_egui::egui::{self, Color32, Rect, Ui};
use std::f64::consts::FRAC_PI_2;

/// A camera that takes in `height` metres, looking along +Y or from `yaw` and `pitch` radians off that.
pub fn view(target: [f64; 3], height: f64, yaw: f64, pitch: f64) -> Camera {
    let distance = height / (2.0 * Camera::default().spread());
    Camera { target: target.into(), yaw: FRAC_PI_2 + yaw, pitch, distance, orthographic: true, ..Camera::default() }
}

pub fn block(min: [f64; 3], max: [f64; 3]) -> Solid {
    Solid::cuboid(Obb::aligned(Aabb { min: min.into(), max: max.into() }))
}

pub struct Stage<'a> {
    ui: &'a Ui,
    pub pen: Pen,
    response: egui::Response,
    /// A solid is being dragged, so the view must not turn.
    is_held: bool,
    grips: Vec<(Vec3, Color32, bool)>,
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

    /// How far the pointer has moved since this was last asked, in the plane of the screen.
    fn pointer_step(&self, response: &egui::Response, through: Vec3) -> Option<Vec3> {
        let (position, origin) =
            (response.interact_pointer_pos()?, self.ui.input(|input| input.pointer.press_origin())?);
        let last =
            self.ui.data(|data| data.get_temp(response.id)).filter(|_| !response.drag_started()).unwrap_or(origin);
        self.ui.data_mut(|data| data.insert_temp(response.id, position));
        let lens = &self.pen.lens;
        Some(lens.on_plane(position, through, lens.axes[2])? - lens.on_plane(last, through, lens.axes[2])?)
    }

    /// A dot that can be dragged. Returns where it is now.
    pub fn grip(&mut self, name: &str, point: Vec3, colour: Color32) -> Vec3 {
        let response = self.ui.interact(
            Rect::from_center_size(self.pen.lens.project(point), egui::Vec2::splat(24.0)),
            egui::Id::new(name),
            egui::Sense::drag(),
        );
        response.widget_info(|| egui::WidgetInfo::labeled(egui::WidgetType::Button, true, name));
        let point =
            point + response.dragged().then(|| self.pointer_step(&response, point)).flatten().unwrap_or_default();
        self.grips.push((point, colour, response.hovered() || response.dragged()));
        self.pen.keep_clear(response.rect.shrink(4.0));
        response.on_hover_cursor(egui::CursorIcon::Grab);
        point
    }

    /// Lets a solid be dragged, by a dot at its middle or by any part of it. Returns how far it moved.
    pub fn drag(&mut self, name: &str, solid: &Solid, colour: Color32) -> Vec3 {
        let (center, held) = (solid.obb.center, egui::Id::new("held"));
        let by_grip = self.grip(&format!("Drag {name}"), center, colour) - center;
        if self.response.drag_started_by(egui::PointerButton::Primary) && !self.is_held {
            let ray = self.ui.input(|input| input.pointer.press_origin()).map(|origin| self.pen.lens.ray(origin));
            let hit = ray.and_then(|(origin, direction)| solid.cast(origin, direction, [-1e6, 1e6]));
            self.ui.data_mut(|data| data.insert_temp(held, hit.map(|_| name.to_owned())));
        }
        let is_held = self.response.dragged_by(egui::PointerButton::Primary)
            && self.ui.data(|data| data.get_temp::<Option<String>>(held)).flatten().as_deref() == Some(name);
        self.is_held |= is_held;
        by_grip + is_held.then(|| self.pointer_step(&self.response, center)).flatten().unwrap_or_default()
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

    /// Draws the grips on top, and returns the camera after this frame's input. A plan cannot be orbited.
    pub fn finish(self, is_plan: bool) -> Camera {
        for &(point, colour, is_hot) in &self.grips {
            self.pen.dot(point, if is_hot { 8.0 } else { 6.5 }, Color32::WHITE);
            self.pen.painter.circle_filled(self.pen.lens.project(point), 3.8, colour);
        }
        let before = self.pen.lens.camera;

        let hint = if is_plan {
            "Drag the dots. The wheel zooms."
        } else {
            "Drag the dots. Drag the background to look round."
        };
        widgets::tag(self.ui, self.pen.lens.rect.shrink(8.0), egui::Align2::LEFT_TOP, hint);
        if !is_plan {
            self.pen.axis_indicator();
        }
        let after = if self.is_held { before } else { navigate(self.ui, &self.response, &self.pen.lens) };
        if is_plan && (after.yaw, after.pitch) != (before.yaw, before.pitch) { before } else { after }
    }
}
