//! Looking round a lesson's scene.

use crate::viewer::camera::{Camera, Gesture, Lens};
use bevy_egui::egui::{self, PointerButton};

/// The camera after this frame's input on the picture's `response`.
pub fn navigate(ui: &egui::Ui, response: &egui::Response, lens: &Lens) -> Camera {
    let mut gestures = Vec::new();
    let buttons = [PointerButton::Primary, PointerButton::Secondary, PointerButton::Middle];
    if let Some(button) = buttons.into_iter().find(|&button| response.dragged_by(button)) {
        let target = lens.camera.target;
        let by = response.drag_delta();
        let pans = Gesture::drag_pans(button, ui.input(|input| input.modifiers));
        gestures.push(if pans { Gesture::Pan { held: target, by } } else { Gesture::Orbit { pivot: target, by } });
    }
    if let Some(position) = ui.input(|input| input.pointer.hover_pos())
        && response.contains_pointer()
    {
        let of_event = |event: &egui::Event| Gesture::of_event(event, lens, position, || None);
        ui.input(|input| gestures.extend(input.events.iter().filter_map(of_event)));
    }
    gestures.into_iter().fold(lens.camera, |camera, gesture| gesture.applied(&Lens::new(camera, lens.rect)))
}
