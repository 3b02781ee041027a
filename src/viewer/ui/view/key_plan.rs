//! A small plan in the corner, with the camera and the clash in it.

use crate::geometry::{Vec2, Vec3};
use crate::model::Building;
use crate::review::Record;
use crate::review::key_plan::{KeyPlan, storey_at};
use crate::viewer::camera::Lens;
use crate::viewer::pen::Pen;
use crate::viewer::{theme, widgets};
use bevy_egui::egui::{self, Color32, FontId, Pos2, Rect, Stroke, Ui};

const SIZE: egui::Vec2 = egui::vec2(128.0, 112.0);
const CAPTION: f32 = 16.0;
const MARGIN: f32 = 8.0;
const PADDING: f32 = 5.0;
/// The camera's wedge is this long, and opens this many radians to each side.
const WEDGE: f32 = 17.0;
const WEDGE_ANGLE: f32 = 0.45;
/// A camera with less than this of its direction in plan looks straight down, and is shown as a frame.
const STEEP: f64 = 0.05;
/// A view from above that spans this share of the storey shows it as good as whole.
const MOST_OF_IT: f64 = 0.8;

/// In metres, how much of the storey a view from above spans. `None` for any other view.
fn span_from_above(lens: &Lens) -> Option<egui::Vec2> {
    let is_steep = lens.axes[2].truncate().length() < STEEP;
    is_steep.then(|| lens.rect.size() * lens.scale_at(lens.camera.target) as f32)
}

pub fn show(ui: &Ui, pen: &Pen, building: &Building, plan: &KeyPlan, clash: Option<&Record>) {
    let lens = &pen.lens;
    let span = span_from_above(lens);
    let most = plan.bounds.size() * MOST_OF_IT;
    // A second key plan would only cover a corner of such a view.
    let is_own_key_plan = span.is_some_and(|span| f64::from(span.x) > most.x && f64::from(span.y) > most.y);
    if plan.walls.is_empty() || is_own_key_plan {
        return;
    }
    let rect = egui::Align2::RIGHT_BOTTOM.align_size_within_rect(SIZE, pen.lens.rect.shrink(MARGIN));
    let (paper, caption) = rect.shrink(PADDING).split_top_bottom_at_y(rect.max.y - CAPTION - 2.0);
    let painter = pen.on_top().with_clip_rect(rect);
    painter.rect(rect, 6, pen.colours.panel, ui.visuals().window_stroke, egui::StrokeKind::Inside);
    pen.keep_clear(rect);
    let size = plan.bounds.size();
    let scale = f64::min(f64::from(paper.width()) / size.x, f64::from(paper.height()) / size.y);
    let place = |point: Vec2| -> Pos2 {
        let offset = (point - plan.bounds.center().truncate()) * scale;
        paper.center() + egui::vec2(offset.x as f32, -offset.y as f32)
    };
    // One mesh with no soft edges, since software draws it in every frame.
    let mut walls = egui::Mesh::default();
    for [from, to] in plan.walls.iter().map(|wall| wall.map(place)) {
        let half_width = (to - from).normalized().rot90() * 0.5;
        let first = walls.vertices.len() as u32;
        for corner in [from - half_width, from + half_width, to - half_width, to + half_width] {
            walls.colored_vertex(corner, pen.colours.faint);
        }
        walls.add_triangle(first, first + 1, first + 2);
        walls.add_triangle(first + 1, first + 2, first + 3);
    }
    painter.add(walls);

    if let Some(span) = span {
        let frame = Rect::from_center_size(place(lens.camera.target.truncate()), span * scale as f32).intersect(paper);
        painter.rect_stroke(frame, 0, Stroke::new(1.2, theme::SELECTED), egui::StrokeKind::Middle);
    } else {
        let heading = lens.axes[2].truncate();
        let eye = paper.clamp(place(lens.eye.truncate()));
        let [left, right] =
            [-WEDGE_ANGLE, WEDGE_ANGLE].map(|turn| eye + egui::Vec2::angled(turn - heading.to_angle() as f32) * WEDGE);
        painter.add(egui::Shape::convex_polygon(
            vec![eye, left, right],
            theme::veil(theme::SELECTED, 0.4),
            (1.0, theme::SELECTED),
        ));
    }
    let mut words = plan.name.clone();
    if let Some(record) = clash {
        let point = Vec3::from_array(record.seen.point);
        // Files can have different names for one storey, and the list gives that of the clash's own.
        if storey_at(building, point) == plan.storey && !record.storey(building).is_empty() {
            words = record.storey(building).into();
        }
        painter.circle(place(point.truncate()), 3.5, theme::HARD, Stroke::new(1.0, Color32::BLACK));
        words = format!("{}  {words}", building.grid_crossing(point)).trim().into();
    }
    painter.text(caption.center(), egui::Align2::CENTER_CENTER, &words, FontId::proportional(11.0), pen.colours.text);
    widgets::named(ui, caption, "key plan", &format!("Key plan: {words}"));
}
