//! Orbit, pan and zoom, for the building and for lessons.

use crate::geometry::Vec3;
use crate::viewer::camera::{Camera, Lens};
use bevy_egui::egui::{self, PointerButton, Pos2};

/// The camera after this frame's input. `surface` gives the point under a position, and is told
/// whether it is wanted as the pivot of an orbit.
pub fn navigate(
    ui: &egui::Ui,
    response: &egui::Response,
    lens: &Lens,
    mut surface: impl FnMut(Pos2, bool) -> Option<Vec3>,
) -> Camera {
    let mut camera = lens.camera;
    let (modifiers, origin) = ui.input(|input| (input.modifiers, input.pointer.press_origin()));
    let at_target =
        |position: Pos2| lens.on_plane(position, lens.camera.target, lens.axes[2]).unwrap_or(lens.camera.target);
    let pan = |camera: &mut Camera, held: Vec3, by: egui::Vec2| {
        camera.target += (lens.axes[1] * f64::from(by.y) - lens.axes[0] * f64::from(by.x)) * lens.scale_at(held);
    };
    if let (true, Some(origin), Some(position)) = (response.dragged(), origin, response.interact_pointer_pos()) {
        let pans = response.dragged_by(PointerButton::Middle) != modifiers.shift;
        let known = ui.data(|data| data.get_temp::<(Vec3, Pos2)>(response.id)).filter(|_| !response.drag_started());
        let (held, last) = known.unwrap_or_else(|| (surface(origin, !pans).unwrap_or(camera.target), origin));
        if pans {
            pan(&mut camera, held, position - last)
        } else {
            camera.orbit(held, position - last)
        }
        ui.data_mut(|data| data.insert_temp(response.id, (held, position)));
    }
    let Some(position) = ui.input(|input| input.pointer.hover_pos()).filter(|_| response.contains_pointer()) else {
        return camera;
    };
    let mut zoom = 1.0;
    for event in ui.input(|input| input.events.clone()) {
        match event {
            egui::Event::Zoom(factor) => zoom /= f64::from(factor),
            // A trackpad scrolls by points: two fingers pan, with Alt they orbit, and with Ctrl they zoom.
            egui::Event::MouseWheel { unit: egui::MouseWheelUnit::Point, delta, modifiers, .. } => {
                match (modifiers.command, modifiers.alt) {
                    (true, _) => zoom *= 0.995f64.powf(f64::from(delta.y)),
                    (_, true) => camera.orbit(camera.target, delta),
                    _ => pan(&mut camera, lens.camera.target, delta),
                }
            }
            egui::Event::MouseWheel { delta, .. } => zoom *= 0.85f64.powf(f64::from(delta.y)),
            _ => {}
        }
    }
    if zoom != 1.0 {
        camera.zoom(surface(position, false).unwrap_or_else(|| at_target(position)), zoom);
    }
    camera
}
