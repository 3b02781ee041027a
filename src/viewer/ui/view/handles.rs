//! Drawing the handles, and saying what the one under the pointer would move.

use crate::geometry::lines;
use crate::resolve::Plan;
use crate::viewer::drag::{Drag, Form, Grip, Handle, Handles, Hold};
use crate::viewer::edit::{Centreline, Tool, ToolOptions, describe_limit};
use crate::viewer::paint::Hover;
use crate::viewer::pen::Pen;
use crate::viewer::selection::Selection;
use crate::viewer::theme;
use crate::viewer::ui::controls::Controls;
use crate::words::counted;
use bevy::ecs::prelude::*;
use bevy::ecs::system::SystemParam;
use bevy_egui::egui::{self, Color32, Pos2, Rect, Ui};

/// A hovered handle previews a move this long, to show what would follow.
const TRIAL_MOVE: f64 = 0.02;
const ON_ELEMENT: f64 = 0.001;
/// An arrow's letter stands at this share of its length.
const LETTER_AT: f64 = 1.15;

#[derive(SystemParam)]
pub struct ShownHandles<'w> {
    handles: Res<'w, Handles>,
    selection: Res<'w, Selection>,
    tools: Res<'w, ToolOptions>,
    drag: Option<Res<'w, Drag>>,
    centreline: Option<Res<'w, Centreline>>,
}

impl ShownHandles<'_> {
    /// Keeps labels off them.
    pub fn keep_clear(&self, pen: &Pen) {
        for handle in &self.handles.0 {
            let points = match &handle.form {
                Form::Arrow([from, to]) => &[*from, from.lerp(*to, LETTER_AT)][..],
                Form::Ring(points) => points,
                Form::Tile(corners) => corners,
                Form::Knob(point) | Form::Square(point) | Form::Mark(point, _) => std::slice::from_ref(point),
            };
            let points: Vec<Pos2> = points.iter().map(|&point| pen.lens.project(point)).collect();
            pen.keep_clear(Rect::from_points(&points).expand(6.0));
        }
    }

    /// It lies under the labels.
    pub fn show_centreline(&self, pen: &Pen) {
        centreline(pen, self.centreline.as_deref(), self.drag.as_deref());
    }

    pub fn show(&self, ui: &Ui, pen: &Pen, controls: &Controls, pointer: Option<Pos2>) {
        let pointer = if self.drag.is_none() { pointer } else { None };
        let hovered = pointer.and_then(|position| self.handles.at(&pen.lens, position));
        self.leader(pen, controls);
        for handle in &self.handles.0 {
            let is_hovered = hovered.is_some_and(|hovered| hovered.label == handle.label);
            let is_held = self.drag.is_some() && matches!(handle.hold, Hold::Selection { .. });
            draw(pen, handle, is_hovered || is_held);
            // It is a widget for the sake of its tooltip and its label: under the pointer, or else on its spot.
            let center = match pointer {
                Some(pointer) if is_hovered => pointer,
                _ => pen.lens.project(handle.spot()),
            };
            if !pen.lens.rect.contains(center) {
                continue;
            }
            let place = Rect::from_center_size(center, egui::Vec2::splat(2.0 * Handle::REACH));
            let response = ui.interact(place, egui::Id::new(&handle.label), egui::Sense::hover());
            response.widget_info(|| egui::WidgetInfo::labeled(egui::WidgetType::Button, true, &handle.label));
            if is_hovered {
                ui.ctx().set_cursor_icon(egui::CursorIcon::Grab);
                self.try_out(controls, handle, response);
            }
        }
    }

    /// Arrows that stand off their element, to keep clear of its clash, have a line to it.
    fn leader(&self, pen: &Pen, controls: &Controls) {
        let foot = self
            .handles
            .0
            .iter()
            .find_map(|handle| if let Form::Arrow([from, _]) = handle.form { Some(from) } else { None });
        let (Some(foot), Some(id), Tool::Move) = (foot, self.selection.single(), self.tools.tool) else {
            return;
        };
        let obb = &controls.layout.solid(id).obb;
        if !obb.grown(ON_ELEMENT).contains(foot) {
            pen.dashed(
                [foot, obb.world_point(obb.local_point(foot).clamp(-obb.half, obb.half))],
                1.0,
                pen.colours.text,
            );
        }
    }

    fn try_out(&self, controls: &Controls, handle: &Handle, response: egui::Response) {
        if let Form::Mark(..) = handle.form {
            response.on_hover_text(format!("{}: drag it", handle.label));
            return;
        }
        let Hold::Selection { grip: Grip::Axis(way) | Grip::Plane([way, _]), .. } = handle.hold else { return };
        let by = way * TRIAL_MOVE.max(controls.settings.snap);
        let plan = Plan::furthest(&controls.layout, &self.selection.elements, by, self.tools.mode());
        let limit = plan.limit.map(|limit| format!("; {}", describe_limit(&controls.layout, limit)));
        let moves = counted(plan.edits.len(), "element");
        response.on_hover_text(format!("{}: moves {moves}{}", handle.label, limit.unwrap_or_default()));
        controls.offer(Hover { plan, ..Hover::default() });
    }
}

/// The centreline of the Reroute tool, and the new route while one is drawn.
pub fn centreline(pen: &Pen, centreline: Option<&Centreline>, drag: Option<&Drag>) {
    let drawing = drag.and_then(|drag| drag.drawing.as_ref());
    if let Some(line) = centreline
        && (drag.is_none() || drawing.is_some())
    {
        for &leg in line.points.array_windows() {
            pen.line(leg, 3.2, Color32::BLACK);
            pen.line(leg, 1.4, Color32::WHITE);
        }
    }
    let Some(drawing) = drawing else { return };
    for &leg in drawing.sketch.array_windows() {
        pen.line(leg, 4.0, Color32::BLACK);
        pen.line(leg, 2.2, theme::FREE);
    }
    drawing.sketch.iter().for_each(|&point| pen.dot(point, 4.5, theme::FREE));
}

pub fn draw(pen: &Pen, handle: &Handle, is_hot: bool) {
    let colour = if is_hot { Color32::WHITE } else { theme::AXES[handle.axis] };
    match &handle.form {
        Form::Arrow(ends) => {
            pen.arrow(*ends, 5.6, Color32::BLACK);
            pen.arrow(*ends, 3.0, colour.lerp_to_gamma(Color32::WHITE, 0.2));
            let tip = pen.lens.project(ends[0].lerp(ends[1], LETTER_AT));
            pen.painter.circle_filled(tip, 7.5, Color32::BLACK);
            pen.painter.text(
                tip,
                egui::Align2::CENTER_CENTER,
                handle.axis_name(),
                egui::FontId::new(11.0, theme::bold()),
                colour,
            );
        }
        Form::Tile(corners) => pen.sheet(corners, colour),
        Form::Ring(points) => pen.marked_lines(&lines::sides(points).collect::<Vec<_>>(), colour),
        Form::Knob(point) => pen.dot(*point, 6.5, colour),
        Form::Mark(point, sign) => {
            let center = pen.lens.project(*point);
            pen.painter.circle(center, if is_hot { 7.5 } else { 6.0 }, Color32::WHITE, (1.2, Color32::BLACK));
            if let Some(sign) = sign {
                pen.painter.text(
                    center,
                    egui::Align2::CENTER_CENTER,
                    sign,
                    egui::FontId::new(12.0, theme::bold()),
                    Color32::BLACK,
                );
            }
        }
        Form::Square(point) => {
            let square = Rect::from_center_size(pen.lens.project(*point), egui::Vec2::splat(11.0));
            pen.painter.rect(square, 1, colour, (1.2, Color32::BLACK), egui::StrokeKind::Outside);
        }
    }
}
