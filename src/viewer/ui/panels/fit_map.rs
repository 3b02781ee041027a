//! The "where it fits" map: a section across a straight, with the places that its middle can go to.

use crate::geometry::Vec3;
use crate::model::ElementId;
use crate::resolve::fit_map::{FitMap, Outcome};
use crate::resolve::fixes::Fix;
use crate::resolve::{Mode, Plan};
use crate::viewer::drag::{Drag, DragAction, Grip, Reach};
use crate::viewer::edit::describe_limit;
use crate::viewer::paint::Hover;
use crate::viewer::section::Drawing;
use crate::viewer::ui::controls::Controls;
use crate::viewer::ui::section_view::{Inks, SectionView};
use crate::viewer::{theme, widgets};
use bevy_egui::egui::{self, Align2, Color32, Pos2, Rect, Response, Stroke, Ui};

/// The map shows at least this far past the section, and this far past where the run can go.
const LEAST_ROOM: f64 = 0.45;
const PAST_RANGE: f64 = 0.1;
const HEIGHT: f32 = 240.0;
const CELL_OPACITY: f32 = 0.6;

/// What the map is of.
pub struct Subject<'a> {
    pub map: &'a FitMap,
    pub element: ElementId,
    pub mode: Mode,
    pub fixes: &'a [Fix],
    pub drag: Option<&'a Drag>,
    pub drawing: &'a Drawing,
}

/// Where the cells are on the screen.
struct Board<'a> {
    section_view: SectionView<'a>,
    map: &'a FitMap,
}

impl Board<'_> {
    /// The sheet is centred on where the straight stood before any drag.
    fn place(&self, offset: Vec3) -> Pos2 {
        let lens = &self.section_view.pen.lens;
        lens.project(lens.camera.target + offset)
    }

    fn cell_at(&self, position: Pos2) -> [i32; 2] {
        let rect = self.section_view.pen.lens.rect;
        let cell = self.map.position(self.section_view.offset(rect.clamp(position) - rect.center()));
        cell.to_array().map(|steps| (steps.round() as i32).clamp(-FitMap::RADIUS, FitMap::RADIUS))
    }
}

/// Where it would be blocked, the obstacles themselves show why.
fn colour(outcome: Outcome) -> Option<Color32> {
    match outcome {
        Outcome::Free => Some(theme::FREE),
        Outcome::TooClose(_) => Some(theme::CLEARANCE),
        Outcome::Blocked(_) | Outcome::Limited(_) => None,
    }
}

pub fn show(ui: &mut Ui, controls: &Controls, inks: &Inks, subject: &Subject) {
    widgets::section(ui, "Where it fits, seen along its axis");
    let (rect, response) =
        ui.allocate_exact_size(egui::vec2(ui.available_width(), HEIGHT), egui::Sense::click_and_drag());
    response.widget_info(|| egui::WidgetInfo::labeled(egui::WidgetType::Other, true, "Where it fits"));
    let Subject { map, drawing, element, drag, .. } = *subject;
    let obb = &controls.layout.solid(element).obb;
    let moved = drag.map_or(Vec3::ZERO, |drag| drag.plan.by);
    let at_rest = drawing.plane.lift(drawing.plane.flatten(obb.center - moved));
    let reach = obb.radius(drawing.axes()[1]) + (f64::from(map.range()) * map.step + PAST_RANGE).max(LEAST_ROOM);
    let board = Board { section_view: SectionView::new(ui, drawing, rect, at_rest, 2.0 * reach), map };
    draw(controls, inks, subject, &board);
    legend(ui, map);
    take_pointer(ui, controls, subject, &board, &response);
}

fn draw(controls: &Controls, inks: &Inks, subject: &Subject, board: &Board) {
    let Board { section_view, map } = board;
    let painter = &section_view.pen.painter;
    section_view.figures(inks);
    let cell_size = board.place(map.offset([1, 0])).distance(board.place(Vec3::ZERO));
    let mut mesh = egui::Mesh::default();
    for (cell, colour) in FitMap::cells().filter_map(|cell| Some((cell, colour(map.outcome(cell)?)?))) {
        let square = Rect::from_center_size(board.place(map.offset(cell)), egui::Vec2::splat(cell_size));
        mesh.add_colored_rect(square, theme::veil(colour, CELL_OPACITY));
    }
    painter.add(mesh);
    section_view.scale(controls);
    let here = board.place(subject.drag.map_or(Vec3::ZERO, |drag| drag.plan.by));
    for (width, colour) in [(4.0, Color32::BLACK), (2.0, Color32::WHITE)] {
        for arm in [egui::Vec2::X, egui::Vec2::Y] {
            painter.line_segment([here - arm * 7.0, here + arm * 7.0], Stroke::new(width, colour));
        }
    }
    for (number, fix) in (1..).zip(subject.fixes).filter(|(_, fix): &(u32, &Fix)| fix.element == subject.element) {
        let center = section_view.pen.lens.rect.shrink(8.0).clamp(board.place(fix.plan.by));
        painter.circle(center, 7.0, Color32::WHITE, Stroke::new(1.0, Color32::BLACK));
        painter.text(center, Align2::CENTER_CENTER, number, egui::FontId::new(10.0, theme::bold()), Color32::BLACK);
    }
}

fn take_pointer(ui: &mut Ui, controls: &Controls, subject: &Subject, board: &Board, response: &Response) {
    let map = subject.map;
    let held_at = response.interact_pointer_pos().map(|position| map.offset(board.cell_at(position)));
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
            controls.send(DragAction::Steer(Grip::Map));
            controls.send(DragAction::Offset(by));
        }
        (None, _) => match response.hover_pos() {
            Some(position) => describe_cell(ui, controls, subject, board.cell_at(position)),
            None => widgets::hint(ui, "+ is its middle. Click or drag to move it."),
        },
    }
}

fn describe_cell(ui: &mut Ui, controls: &Controls, subject: &Subject, cell: [i32; 2]) {
    let by = subject.map.offset(cell);
    let words = match subject.map.outcome(cell) {
        None => "not yet known".into(),
        Some(Outcome::Free) => "free".into(),
        Some(Outcome::TooClose(other)) => format!("too close to {}", controls.name(other)),
        Some(Outcome::Blocked(other)) => format!("blocked by {}", controls.name(other)),
        Some(Outcome::Limited(limit)) => describe_limit(&controls.layout, limit),
    };
    widgets::hint(ui, &format!("{}: {words}", controls.units().show_move(by)));
    if let Ok(plan) = Plan::whole(&controls.layout, &[subject.element], by, subject.mode) {
        controls.offer(Hover { plan, shows_end: true, ..Hover::default() });
    }
}

fn legend(ui: &mut Ui, map: &FitMap) {
    let is_held = |cell| matches!(map.outcome(cell), Some(Outcome::Limited(_)));
    if map.range() == 0 && is_held([1, 1]) {
        return widgets::hint(ui, "The run is held, so no plain move is possible.");
    }
    ui.horizontal_wrapped(|ui| {
        ui.spacing_mut().item_spacing.x = 4.0;
        for (name, colour) in [("its middle can go here", theme::FREE), ("too close", theme::CLEARANCE)] {
            ui.label(egui::RichText::new("■").color(colour));
            ui.label(egui::RichText::new(name).small().weak());
        }
    });
}
