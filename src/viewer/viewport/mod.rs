//! The 3D view: its input, its picture, and what is drawn over it.

mod handles;
pub mod navigate;
mod overlay;
mod readout;

pub use overlay::shadows_on_axis;
pub use readout::levels;

use super::camera::Lens;
use super::pen::Pen;
use super::render::{Frame, Renderer};
use super::session::drag::Grip;
use super::session::{Session, Tool};
use super::settings::Settings;
use super::theme;
use bevy_egui::egui::{self, PointerButton, Rect};

/// Returns whether the picture is still being filled in.
pub fn show(
    ui: &mut egui::Ui,
    rect: Rect,
    session: &mut Session,
    settings: &Settings,
    canvas: Option<(&mut Renderer, egui::TextureId)>,
) -> bool {
    // The edges of the panels can be taken hold of from this side too.
    let edges = egui::vec2(ui.style().interaction.resize_grab_radius_side, 0.0);
    let response = ui.allocate_rect(rect.shrink2(edges), egui::Sense::click_and_drag());
    response.widget_info(|| egui::WidgetInfo::labeled(egui::WidgetType::Other, true, "3D view"));
    session.set_aspect(f64::from(rect.aspect_ratio()).max(0.1));
    let lens = Lens::new(session.camera, rect);
    let handles = handles::interact(ui, &lens, session, settings);
    take_pointer(ui, &response, &lens, session, settings);
    session.repaint(settings);

    let (lens, colours) = (Lens::new(session.camera, rect), theme::palette(ui));
    let pen = Pen::new(ui, lens);
    let mut stats = None;
    if let Some((renderer, texture)) = canvas {
        session.is_smooth = settings.smooth.unwrap_or(!renderer.is_software);
        let size = (rect.size() * ui.pixels_per_point()).round();
        let (scene, paint, ghost_about) =
            (&session.workspace.scene, &session.paint, session.ghosts.then_some(lens.camera.target));
        renderer.draw(&Frame {
            scene,
            paint,
            lens,
            size: [size.x as u32, size.y as u32],
            section: session.section,
            ghost_about,
            colours,
            smooth: session.is_smooth,
        });
        pen.painter.image(
            texture,
            rect,
            Rect::from_min_max(egui::Pos2::ZERO, egui::pos2(1.0, 1.0)),
            egui::Color32::WHITE,
        );
        stats = Some(renderer.stats);
    }
    pen.axis_indicator();
    readout::show(ui, &pen, session, settings, stats);
    handles.iter().for_each(|handle| pen.keep_clear(handle.area(&lens)));
    overlay::draw(&pen, session, settings);
    handles.iter().for_each(|handle| handle.draw(&pen));
    readout::unseen(ui, rect, session);
    session.preview = None;
    stats.is_some_and(|stats| stats.chunks_left > 0)
}

fn take_pointer(ui: &egui::Ui, response: &egui::Response, lens: &Lens, session: &mut Session, settings: &Settings) {
    let (pointer, modifiers) = ui.input(|input| (input.pointer.clone(), input.modifiers));
    if let (true, Some(origin)) = (
        response.drag_started_by(PointerButton::Primary) && modifiers.is_none() && session.drag.is_none(),
        pointer.press_origin(),
    ) && let Some((id, point)) = session.pick(lens, origin)
    {
        // Dragging across a wall or a slab is far more often meant to turn the view than to move it.
        let is_fabric = session.workspace.scene.building().element(id).trade.is_fabric();
        if session.tool == Tool::Move && (session.selection.contains(&id) || !is_fabric) {
            if !session.selection.contains(&id) {
                session.select(&[id], false);
            }
            let grip = session.free_grip();
            session.begin_drag(grip, point, Some(origin));
        }
    }
    if let Some(drag) = &session.drag {
        let (by_keys, on_map) = (drag.typed.is_some(), drag.grip == Grip::Map);
        if let Some(position) = pointer.latest_pos() {
            session.drag_to(lens, position, settings);
        }
        if pointer.secondary_pressed() {
            session.cancel_drag();
        } else if !on_map && if by_keys { pointer.primary_clicked() } else { !pointer.primary_down() } {
            session.end_drag();
        }
        // The rest of this press must not turn the view if the drag is cancelled.
        ui.data_mut(|data| data.insert_temp(response.id, true));
        return;
    }
    if ui.data(|data| data.get_temp(response.id)) == Some(true) {
        ui.data_mut(|data| data.insert_temp(response.id, pointer.any_down()));
        if pointer.any_down() {
            return;
        }
    }
    if let (true, Some(position)) = (response.clicked(), response.interact_pointer_pos()) {
        let picked: Vec<_> = session.pick(lens, position).map(|(id, _)| id).into_iter().collect();
        session.select(&picked, modifiers.command);
        if response.double_clicked() {
            session.frame_selection();
        }
    }
    let stays_on_clash = !session.chosen.is_empty();
    session.camera = navigate::navigate(ui, response, lens, |position, orbiting| {
        if stays_on_clash && orbiting { None } else { session.pick(lens, position).map(|(_, point)| point) }
    });
}
