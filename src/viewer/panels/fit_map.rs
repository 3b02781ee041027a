//! The "where it fits" map: a view along a straight, in which every offset has its outcome.

use crate::geometry::Vec3;
use crate::model::length::Units;
use crate::resolve::fit_map::FitMap;
use crate::resolve::suggest::Suggestion;
use crate::resolve::{Cause, Limit, Outcome, Plan};
use crate::viewer::session::Session;
use crate::viewer::session::drag::Grip;
use crate::viewer::{theme, widgets};
use bevy_egui::egui::{self, Color32, Rect, Stroke, Ui};

/// The map shows at least this many cells on each side of the centre, and this many beyond the run's range.
const LEAST_RADIUS: i32 = 8;
const MARGIN: i32 = 3;

/// Free is the lightest and blocked is striped, so that the map reads without colour too.
fn colour(ui: &Ui, outcome: Option<Outcome>, [x, y]: [i32; 2]) -> Color32 {
    let panel = theme::palette(ui).panel;
    match outcome {
        None => panel,
        Some(Outcome::Free) => theme::GOOD.lerp_to_gamma(Color32::WHITE, 0.35),
        Some(Outcome::TooClose(_)) => theme::CLEARANCE,
        Some(Outcome::Blocked { .. }) => {
            theme::HARD.lerp_to_gamma(Color32::BLACK, if (x + y).rem_euclid(4) == 0 { 0.5 } else { 0.35 })
        }
        Some(Outcome::Limited(_)) => theme::palette(ui).rule.lerp_to_gamma(theme::palette(ui).faint, 0.35),
    }
}

pub fn show(ui: &mut Ui, session: &mut Session, suggestions: &[Suggestion], units: Units) {
    let Some(map) = session.advisor.map.clone() else { return };
    widgets::section(ui, "Where it fits, seen along its axis");
    let side = ui.available_width().min(ui.clip_rect().max.y - ui.cursor().min.y - 62.0).max(180.0).floor();
    let (rect, response) = ui.allocate_exact_size(egui::Vec2::splat(side), egui::Sense::click_and_drag());
    response.widget_info(|| egui::WidgetInfo::labeled(egui::WidgetType::Other, true, "Where it fits"));
    // The map is mirrored if need be, so that right on it is right in the view.
    let mirror = if map.axes[0].dot(session.camera.right()) < 0.0 { -1.0 } else { 1.0 };
    let radius = (map.range() + MARGIN).clamp(LEAST_RADIUS, FitMap::RADIUS);
    let size = side / (2 * radius + 1) as f32;
    let place = |x: f64, y: f64| rect.center() + egui::vec2(x as f32 * mirror, -y as f32) * size;
    let mut mesh = egui::Mesh::default();
    for cell in FitMap::cells().filter(|cell| cell.iter().all(|steps| steps.abs() <= radius)) {
        mesh.add_colored_rect(
            Rect::from_center_size(place(f64::from(cell[0]), f64::from(cell[1])), egui::Vec2::splat(size)),
            colour(ui, map.outcome(cell), cell),
        );
    }
    let painter = ui.painter_at(rect);
    painter.add(mesh);
    painter.rect_stroke(rect, 0, ui.visuals().window_stroke, egui::StrokeKind::Inside);
    let spot = |offset: Vec3| place(map.position(offset).x, map.position(offset).y);
    for (edge, cell) in
        [(egui::Align2::CENTER_TOP, [0, radius]), (egui::Align2::RIGHT_BOTTOM, [radius * mirror as i32, 0])]
    {
        let arrow = if cell[0] == 0 { "↑" } else { "→" };
        widgets::tag(ui, rect.shrink(3.0), edge, &format!("{} {arrow}", units.show_move(map.offset(cell))));
    }
    let here = spot(session.drag.as_ref().map_or(Vec3::ZERO, |drag| drag.plan.by));
    for (width, colour) in [(4.0, Color32::BLACK), (2.0, Color32::WHITE)] {
        for arm in [egui::Vec2::X, egui::Vec2::Y] {
            painter.line_segment([here - arm * 7.0, here + arm * 7.0], Stroke::new(width, colour));
        }
    }
    for (number, suggestion) in (1..).zip(suggestions) {
        let (center, font) = (rect.shrink(8.0).clamp(spot(suggestion.plan.by)), egui::FontId::new(10.0, theme::bold()));
        painter.circle(center, 7.0, Color32::WHITE, Stroke::new(1.0, Color32::BLACK));
        painter.text(center, egui::Align2::CENTER_CENTER, format!("{number}"), font, Color32::BLACK);
    }
    legend(ui);

    let cell = |position: egui::Pos2| {
        let offset = (rect.shrink(size / 2.0).clamp(position) - rect.center()) / size;
        [(offset.x * mirror).round() as i32, -offset.y.round() as i32]
    };
    if (response.clicked() || response.drag_started_by(egui::PointerButton::Primary)) && session.drag.is_none() {
        session.begin_drag(Grip::Map, Vec3::ZERO, None);
    }
    if session.drag.as_ref().is_some_and(|drag| drag.grip == Grip::Map) {
        if let Some(position) = response.interact_pointer_pos() {
            session.drag_by(map.offset(cell(position)), 0.0);
        }
        if !ui.input(|input| input.pointer.primary_down()) {
            session.end_drag();
        }
    } else if let Some(cell) = response.hover_pos().map(cell) {
        let words = match map.outcome(cell) {
            None => "not yet known".into(),
            Some(Outcome::Free) => "free".into(),
            Some(Outcome::TooClose(other)) => format!("too close to {}", session.name(other)),
            Some(Outcome::Blocked { other, .. }) => format!("blocked by {}", session.name(other)),
            Some(Outcome::Limited(limit)) => session.describe(limit),
        };
        widgets::hint(ui, &format!("{}: {words}", units.show_move(map.offset(cell))));
        session.preview = Plan::whole(&session.layout(), &session.selection, map.offset(cell), session.mode())
            .ok()
            .map(|plan| (plan, true));
    } else {
        widgets::hint(ui, "+ is where it is now. Click or drag to move it.");
    }
}

fn legend(ui: &mut Ui) {
    let limit = Limit { element: 0, cause: Cause::Loop };
    let entries = [
        ("free", Outcome::Free),
        ("too close", Outcome::TooClose(0)),
        ("blocked", Outcome::Blocked { other: 0, radius: 0.0 }),
        ("run can't follow", Outcome::Limited(limit)),
    ];
    ui.horizontal_wrapped(|ui| {
        ui.spacing_mut().item_spacing.x = 4.0;
        for (name, outcome) in entries {
            ui.label(egui::RichText::new("■").color(colour(ui, Some(outcome), [1, 0])));
            ui.label(egui::RichText::new(name).small().weak());
        }
    });
}
