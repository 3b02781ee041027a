//! The arrows, clouds and text of the view that the window is at.

use crate::formats::picture::MARK_COLOUR;
use crate::geometry::Vec3;
use crate::review::Ledger;
use crate::review::meeting::{Mark, Shape};
use crate::viewer::edit::ToolOptions;
use crate::viewer::pen::Pen;
use crate::viewer::views::{ActiveViewpoint, Sketch};
use crate::viewer::{theme, widgets};
use bevy::ecs::prelude::*;
use bevy::ecs::system::SystemParam;
use bevy_egui::egui::{self, Align2, Color32, FontId, Rect, Ui};

const COLOUR: Color32 = Color32::from_rgb(MARK_COLOUR[0], MARK_COLOUR[1], MARK_COLOUR[2]);
const LINE: f32 = 2.5;
/// A white rim of this width keeps a line clear on any colour.
const RIM: f32 = 4.5;
const TYPE: f32 = 14.0;
const PADDING: egui::Vec2 = egui::vec2(5.0, 3.0);

#[derive(SystemParam)]
pub struct Markup<'w> {
    ledger: Res<'w, Ledger>,
    active_viewpoint: Res<'w, ActiveViewpoint>,
    sketch: Res<'w, Sketch>,
    tools: Res<'w, ToolOptions>,
}

impl Markup<'_> {
    pub fn draw(&self, ui: &Ui, pen: &Pen, is_pointed_at: bool) {
        let marks: Vec<&Mark> = self.active_viewpoint.marks(&self.ledger).collect();
        let own = marks.iter().copied().chain(&self.sketch.0).flat_map(Mark::lines);
        let lines: Vec<[Vec3; 2]> = own.chain(self.active_viewpoint.lines.iter().copied()).collect();
        for (width, colour) in [(RIM, Color32::WHITE), (LINE, COLOUR)] {
            for &line in &lines {
                pen.line(line, width, colour);
            }
        }
        for (index, mark) in marks.into_iter().enumerate() {
            let Some(ends) = pen.segment([mark.from, mark.to].map(Vec3::from_array)) else { continue };
            let (place, name) = match &mark.shape {
                Shape::Arrow => (Rect::from_points(&ends), "arrow"),
                Shape::Cloud => (Rect::from_points(&ends), "cloud"),
                Shape::Text(words) => (write(pen, ends[0], words), words.as_str()),
            };
            widgets::named(ui, place, ("mark", index), &format!("Mark: {name}"));
        }
        if is_pointed_at && self.tools.tool.shape().is_some() {
            ui.set_cursor_icon(egui::CursorIcon::Crosshair);
        }
    }
}

/// Returns the plate that the words stand on.
fn write(pen: &Pen, start: egui::Pos2, words: &str) -> Rect {
    let painter = pen.on_top();
    let galley = painter.layout_no_wrap(words.into(), FontId::new(TYPE, theme::bold()), COLOUR);
    let plate = Align2::LEFT_CENTER.anchor_size(start, galley.size() + 2.0 * PADDING);
    painter.rect_filled(plate, 3, Color32::WHITE);
    painter.galley(plate.min + PADDING, galley, COLOUR);
    plate
}
