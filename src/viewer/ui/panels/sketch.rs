//! Drawing the sketch of a step.

use crate::geometry::Vec2;
use crate::review::instructions::{Ink, Sketch};
use crate::viewer::theme;
use bevy_egui::egui::{self, Align2, FontId, Pos2, Shape, Stroke, Ui};

/// It takes `height` at the most.
pub fn show(ui: &mut Ui, sketch: &Sketch, height: f32) -> egui::Response {
    let drawing = sketch.drawn(Vec2::new(ui.available_width().into(), height.into()));
    let (response, painter) =
        ui.allocate_painter(egui::vec2(ui.available_width(), drawing.height as f32), egui::Sense::click());
    let place = |point: Vec2| response.rect.min + egui::vec2(point.x as f32, point.y as f32);
    let colours = theme::palette(ui);
    for (ink, points) in drawing.lines {
        let points: Vec<Pos2> = points.into_iter().map(place).collect();
        match ink {
            Ink::Neighbour => {
                _ = painter.add(Shape::convex_polygon(points, theme::veil(theme::NEIGHBOUR, 0.16), Stroke::NONE))
            }
            Ink::Obstacle => {
                _ = painter.add(Shape::convex_polygon(points, theme::veil(theme::OBSTACLE, 0.5), Stroke::NONE))
            }
            Ink::Before => {
                painter.extend(Shape::dashed_line(&points, Stroke::new(1.0, theme::ink(ui, theme::HARD)), 4.0, 3.0))
            }
            Ink::After => _ = painter.line(points, Stroke::new(1.3, theme::ink(ui, theme::SELECTED))),
            Ink::Dimension => _ = painter.line(points, Stroke::new(1.0, colours.quiet)),
        }
    }
    for (point, text) in drawing.labels {
        painter.text(place(point), Align2::LEFT_CENTER, text, FontId::proportional(11.0), colours.text);
    }
    response
}
