//! The 3D view: the renderer's picture, and what is drawn over it. `input` takes the pointer there.

mod bearings;
pub(super) mod handles;
mod joints;
mod key_plan;
mod marks;
mod markup;
mod openings;
mod overlay;
mod plan;
mod readout;

pub(super) use bearings::STOREYS_COLUMN;

use super::controls::Controls;
use crate::viewer::camera::{CameraAction, View};
use crate::viewer::pen::Pen;
use crate::viewer::render::ViewTexture;
use crate::viewer::theme;
use bevy::ecs::prelude::*;
use bevy::ecs::system::SystemParam;
use bevy_egui::egui::{self, Color32, Rect, Ui};

const WHOLE_TEXTURE: Rect = Rect::from_min_max(egui::Pos2::ZERO, egui::pos2(1.0, 1.0));

/// All that is drawn over the picture.
#[derive(SystemParam)]
pub struct Layers<'w, 's> {
    plan: plan::Notes<'w, 's>,
    readout: readout::Readout<'w>,
    bearings: bearings::Bearings<'w>,
    marks: marks::Marks<'w>,
    markup: markup::Markup<'w>,
    overlay: overlay::Overlay<'w>,
    openings: openings::DrawnOpenings<'w>,
    joints: joints::DrawnJoints<'w>,
    handles: handles::ShownHandles<'w>,
}

pub fn show(
    InMut(ui): InMut<Ui>,
    controls: Controls,
    view: Res<View>,
    texture: Option<Res<ViewTexture>>,
    layers: Layers,
) {
    let rect = ui.available_rect_before_wrap();
    let scale = ui.pixels_per_point();
    if rect != view.rect || scale != view.scale {
        controls.send(CameraAction::Resize { rect, scale });
    }
    ui.painter().rect_filled(rect, 0, theme::palette(ui).view);
    let response = ui.allocate_rect(rect.shrink2(theme::PANEL_GRIP), egui::Sense::click_and_drag());
    response.widget_info(|| egui::WidgetInfo::labeled(egui::WidgetType::Other, true, "3D view"));
    if !view.rect.is_positive() {
        return;
    }
    // The picture has the shape that the view had a frame ago, and is cut to the shape that it has now.
    ui.shrink_clip_rect(rect);
    let pen = Pen::new(ui, view.lens());
    if let Some(texture) = texture {
        pen.painter.image(texture.0, view.rect, WHOLE_TEXTURE, Color32::WHITE);
    }
    let Layers { plan, readout, bearings, marks, markup, overlay, openings, joints, handles } = layers;
    plan.outlines(&pen);
    pen.axis_indicator();
    readout.plates(ui, &pen, &controls);
    bearings.show(ui, &pen, &controls);
    handles.keep_clear(&pen);
    overlay.keep_clear(&pen);
    handles.show_centreline(&pen);
    marks.issues(ui, &pen, &controls);
    overlay.draw(&pen, &controls);
    openings.draw(&pen, &controls);
    joints.draw(&pen, &controls);
    marks.measurements(ui, &pen, &controls);
    markup.draw(ui, &pen, response.hovered());
    handles.show(ui, &pen, &controls, response.hover_pos());
    plan.tags(ui, &pen);
    readout.unseen(ui, rect);
}
