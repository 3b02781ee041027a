//! The "where it fits" map: a view along a straight, in which every offset has its outcome.

use crate::geometry::Vec3;
use crate::model::ElementId;
use crate::resolve::fit_map::FitMap;
use crate::resolve::fixes::{Fix, FixKind};
use crate::resolve::{Cause, Limit, Mode, Outcome, Plan};
use crate::viewer::drag::{Drag, DragAction, Grip, Reach};
use crate::viewer::edit::describe_limit;
use crate::viewer::paint::Hover;
use crate::viewer::ui::controls::Controls;
use crate::viewer::{theme, widgets};
use bevy_egui::egui::{self, Align2, Color32, Pos2, Rect, Response, Stroke, Ui};

/// The map shows at least this many cells on each side of the centre, and this many beyond the run's range.
const LEAST_RADIUS: i32 = 8;
const MARGIN: i32 = 3;
/// It shrinks to leave this much of the panel for its legend, but not below this size.
const LEGEND_HEIGHT: f32 = 62.0;
const LEAST_SIDE: f32 = 180.0;

/// What the map is of.
pub struct Subject<'a> {
    pub map: &'a FitMap,
    pub element: ElementId,
    pub mode: Mode,
    pub fixes: &'a [Fix],
    pub drag: Option<&'a Drag>,
    /// The direction that is to the right in the 3D view.
    pub right: Vec3,
}

/// Where the cells are on the screen.
struct Sheet {
    rect: Rect,
    /// In cells.
    radius: i32,
    /// −1 if the map is mirrored, so that right on it is right in the view; otherwise 1.
    mirror: f32,
}

impl Sheet {
    fn cell_size(&self) -> f32 {
        self.rect.width() / (2 * self.radius + 1) as f32
    }

    fn place(&self, x: f64, y: f64) -> Pos2 {
        self.rect.center() + egui::vec2(x as f32 * self.mirror, -y as f32) * self.cell_size()
    }

    fn cell_at(&self, position: Pos2) -> [i32; 2] {
        let offset = (self.rect.shrink(self.cell_size() / 2.0).clamp(position) - self.rect.center()) / self.cell_size();
        [(offset.x * self.mirror).round() as i32, -offset.y.round() as i32]
    }
}

/// Free is the lightest and blocked is striped, so that the map reads without colour too.
fn colour(ui: &Ui, outcome: Option<Outcome>, [x, y]: [i32; 2]) -> Color32 {
    let colours = theme::palette(ui);
    let is_on_stripe = (x + y).rem_euclid(4) == 0;
    match outcome {
        None => colours.panel,
        Some(Outcome::Free) => theme::GOOD.lerp_to_gamma(Color32::WHITE, 0.35),
        Some(Outcome::TooClose(_)) => theme::CLEARANCE,
        Some(Outcome::Blocked { .. }) => {
            theme::HARD.lerp_to_gamma(Color32::BLACK, if is_on_stripe { 0.5 } else { 0.35 })
        }
        Some(Outcome::Limited(_)) => colours.rule.lerp_to_gamma(colours.faint, 0.35),
    }
}

pub fn show(ui: &mut Ui, controls: &Controls, subject: &Subject) {
    widgets::section(ui, "Where it fits, seen along its axis");
    let room = ui.clip_rect().max.y - ui.cursor().min.y - LEGEND_HEIGHT;
    let side = ui.available_width().min(room).max(LEAST_SIDE).floor();
    let (rect, response) = ui.allocate_exact_size(egui::Vec2::splat(side), egui::Sense::click_and_drag());
    response.widget_info(|| egui::WidgetInfo::labeled(egui::WidgetType::Other, true, "Where it fits"));
    let sheet = Sheet {
        rect,
        radius: (subject.map.range() + MARGIN).clamp(LEAST_RADIUS, FitMap::RADIUS),
        mirror: if subject.map.axes[0].dot(subject.right) < 0.0 { -1.0 } else { 1.0 },
    };
    draw(ui, controls, subject, &sheet);
    legend(ui);
    take_pointer(ui, controls, subject, &sheet, &response);
}

fn draw(ui: &Ui, controls: &Controls, subject: &Subject, sheet: &Sheet) {
    let map = subject.map;
    let mut mesh = egui::Mesh::default();
    for cell in FitMap::cells().filter(|cell| cell.iter().all(|steps| steps.abs() <= sheet.radius)) {
        let center = sheet.place(f64::from(cell[0]), f64::from(cell[1]));
        let square = Rect::from_center_size(center, egui::Vec2::splat(sheet.cell_size()));
        mesh.add_colored_rect(square, colour(ui, map.outcome(cell), cell));
    }
    let painter = ui.painter_at(sheet.rect);
    painter.add(mesh);
    painter.rect_stroke(sheet.rect, 0, ui.visuals().window_stroke, egui::StrokeKind::Inside);
    let edges = [
        (Align2::CENTER_TOP, "↑", [0, sheet.radius]),
        (Align2::RIGHT_BOTTOM, "→", [sheet.radius * sheet.mirror as i32, 0]),
    ];
    for (edge, arrow, cell) in edges {
        widgets::tag(
            ui,
            sheet.rect.shrink(3.0),
            edge,
            &format!("{} {arrow}", controls.units().show_move(map.offset(cell))),
        );
    }
    let spot = |offset: Vec3| sheet.place(map.position(offset).x, map.position(offset).y);
    let here = spot(subject.drag.map_or(Vec3::ZERO, |drag| drag.plan.by));
    for (width, colour) in [(4.0, Color32::BLACK), (2.0, Color32::WHITE)] {
        for arm in [egui::Vec2::X, egui::Vec2::Y] {
            painter.line_segment([here - arm * 7.0, here + arm * 7.0], Stroke::new(width, colour));
        }
    }
    let is_on_map = |(_, fix): &(u32, &Fix)| fix.kind == FixKind::Move && fix.element == subject.element;
    for (number, fix) in (1..).zip(subject.fixes).filter(is_on_map) {
        let center = sheet.rect.shrink(8.0).clamp(spot(fix.plan.by));
        painter.circle(center, 7.0, Color32::WHITE, Stroke::new(1.0, Color32::BLACK));
        painter.text(
            center,
            Align2::CENTER_CENTER,
            format!("{number}"),
            egui::FontId::new(10.0, theme::bold()),
            Color32::BLACK,
        );
    }
}

fn take_pointer(ui: &mut Ui, controls: &Controls, subject: &Subject, sheet: &Sheet, response: &Response) {
    let map = subject.map;
    let held_at = response.interact_pointer_pos().map(|position| map.offset(sheet.cell_at(position)));
    match (subject.drag, held_at) {
        (Some(drag), _) if drag.grip == Grip::Map => {
            if let Some(by) = held_at.filter(|&by| drag.wanted != Some(Reach::Offset(by))) {
                controls.send(DragAction::Offset(by));
            }
            if !ui.input(|input| input.pointer.primary_down()) {
                controls.send(DragAction::End);
            }
        }
        (Some(_), _) => {}
        (None, Some(by)) if ui.input(|input| input.pointer.primary_pressed()) => {
            controls.send(DragAction::Map);
            controls.send(DragAction::Offset(by));
        }
        (None, _) => match response.hover_pos() {
            Some(position) => describe_cell(ui, controls, subject, sheet.cell_at(position)),
            None => widgets::hint(ui, "+ is where it is now. Click or drag to move it."),
        },
    }
}

fn describe_cell(ui: &mut Ui, controls: &Controls, subject: &Subject, cell: [i32; 2]) {
    let by = subject.map.offset(cell);
    let words = match subject.map.outcome(cell) {
        None => "not yet known".into(),
        Some(Outcome::Free) => "free".into(),
        Some(Outcome::TooClose(other)) => format!("too close to {}", controls.name(other)),
        Some(Outcome::Blocked { other, .. }) => format!("blocked by {}", controls.name(other)),
        Some(Outcome::Limited(limit)) => describe_limit(&controls.layout, limit),
    };
    widgets::hint(ui, &format!("{}: {words}", controls.units().show_move(by)));
    if let Ok(plan) = Plan::whole(&controls.layout, &[subject.element], by, subject.mode) {
        controls.offer(Hover { plan, shows_end: true, obstacles: Vec::new() });
    }
}

fn legend(ui: &mut Ui) {
    let any = ElementId(0);
    let entries = [
        ("free", Outcome::Free),
        ("too close", Outcome::TooClose(any)),
        ("blocked", Outcome::Blocked { other: any, radius: 0.0 }),
        ("run can't follow", Outcome::Limited(Limit { element: any, cause: Cause::Loop })),
    ];
    ui.horizontal_wrapped(|ui| {
        ui.spacing_mut().item_spacing.x = 4.0;
        for (name, outcome) in entries {
            ui.label(egui::RichText::new("■").color(colour(ui, Some(outcome), [1, 0])));
            ui.label(egui::RichText::new(name).small().weak());
        }
    });
}
