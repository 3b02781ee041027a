//! The handles that move, turn and resize the selection, and those of the section box.

use crate::geometry::{Obb, Vec3, lines};
use crate::resolve::Plan;
use crate::viewer::camera::Lens;
use crate::viewer::pen::Pen;
use crate::viewer::session::drag::Grip;
use crate::viewer::session::{Session, Tool};
use crate::viewer::settings::Settings;
use crate::viewer::theme;
use crate::words::counted;
use bevy_egui::egui::{self, Color32, Pos2, Rect};

/// How near, in points, the pointer must be to a handle's line.
const REACH: f32 = 9.0;
/// A hovered handle previews a move this long, to show what would follow.
const TRIAL_MOVE: f64 = 0.02;
const NAMES: [&str; 3] = ["X", "Y", "Z"];

enum Form {
    Arrow([Vec3; 2]),
    Tile([Vec3; 4]),
    Ring(Vec<Vec3>),
    Knob(Vec3),
    /// A side of the section box.
    Square(Vec3),
}

pub struct Handle {
    form: Form,
    label: String,
    colour: Color32,
    is_hot: bool,
}

impl Handle {
    /// The point that stands for the handle.
    fn spot(&self) -> Vec3 {
        match &self.form {
            Form::Arrow([from, to]) => from.lerp(*to, 0.85),
            Form::Tile(corners) => corners[0].midpoint(corners[2]),
            Form::Ring(points) => points[points.len() / 8],
            Form::Knob(point) | Form::Square(point) => *point,
        }
    }

    /// The point of the handle that is nearest to `pointer` on the screen.
    fn nearest(&self, lens: &Lens, pointer: Pos2) -> Pos2 {
        let points: Vec<Vec3> = match &self.form {
            Form::Arrow([from, to]) => (3..=12).map(|step| from.lerp(*to, f64::from(step) / 12.0)).collect(),
            Form::Ring(points) => points.clone(),
            _ => vec![self.spot()],
        };
        points
            .into_iter()
            .map(|point| lens.project(point))
            .min_by(|a, b| a.distance(pointer).total_cmp(&b.distance(pointer)))
            .unwrap_or(pointer)
    }

    /// Makes the handle a widget: on its spot, or under the pointer when that is on any part of it.
    fn respond(&mut self, ui: &egui::Ui, lens: &Lens) -> Option<egui::Response> {
        let pointer = ui.input(|input| input.pointer.press_origin().or(input.pointer.hover_pos()));
        let under = pointer.filter(|&pointer| self.nearest(lens, pointer).distance(pointer) < REACH);
        let center = Some(under.unwrap_or(lens.project(self.spot())))
            .filter(|&center| lens.rect.contains(center) && lens.behind(self.spot()) < 0.0)?;
        let response = ui.interact(
            Rect::from_center_size(center, egui::Vec2::splat(2.0 * REACH)),
            egui::Id::new(&self.label),
            egui::Sense::drag(),
        );
        response.widget_info(|| egui::WidgetInfo::labeled(egui::WidgetType::Button, true, &self.label));
        self.is_hot = response.hovered() || response.dragged();
        Some(response.on_hover_cursor(egui::CursorIcon::Grab))
    }

    /// The part of the screen that labels should leave to it.
    pub fn area(&self, lens: &Lens) -> Rect {
        match &self.form {
            Form::Arrow([from, to]) => {
                Rect::from_two_pos(lens.project(*from), lens.project(from.lerp(*to, 1.2))).expand(4.0)
            }
            Form::Ring(points) => {
                Rect::from_points(&points.iter().map(|&point| lens.project(point)).collect::<Vec<_>>())
            }
            _ => Rect::NOTHING,
        }
    }

    pub fn draw(&self, pen: &Pen) {
        let colour = if self.is_hot { Color32::WHITE } else { self.colour };
        match &self.form {
            Form::Arrow(ends) => {
                pen.arrow(*ends, 5.6, Color32::BLACK);
                pen.arrow(*ends, 3.0, colour.lerp_to_gamma(Color32::WHITE, 0.2));
                let tip = pen.lens.project(ends[0].lerp(ends[1], 1.15));
                pen.painter.circle_filled(tip, 7.5, Color32::BLACK);
                pen.painter.text(
                    tip,
                    egui::Align2::CENTER_CENTER,
                    &self.label[self.label.len() - 1..],
                    egui::FontId::new(11.0, theme::bold()),
                    colour,
                );
            }
            Form::Tile(corners) => pen.sheet(corners, colour),
            Form::Ring(points) => pen.marked_lines(&lines::sides(points).collect::<Vec<_>>(), colour),
            Form::Knob(point) => pen.dot(*point, 6.5, colour),
            Form::Square(point) if pen.lens.behind(*point) < 0.0 => {
                let square = Rect::from_center_size(pen.lens.project(*point), egui::Vec2::splat(11.0));
                pen.painter.rect(square, 1, colour, (1.2, Color32::BLACK), egui::StrokeKind::Outside);
            }
            Form::Square(_) => {}
        }
    }
}

/// Where the handles stand: the point of the selection nearest to the middle of the view, so that
/// those of a long duct stay in sight.
fn origin(lens: &Lens, session: &Session) -> Vec3 {
    let bounds = session.bounds_of(session.selection.iter().take(1000).copied());
    match (&session.selection[..], session.tool) {
        (&[id], Tool::Move) => {
            let (obb, target) = (session.workspace.scene.obb(id), session.camera.target);
            let axis = obb.half.max_position();
            let room = obb.half[axis];
            // They stand to one side of a clash in view, so as not to cover it.
            let way = -obb.axis(axis).dot(lens.axes[0]).signum();
            let aside = if session.chosen.is_empty() { 0.0 } else { way * lens.scale_at(target) * theme::HANDLE * 2.1 };
            obb.center + obb.axis(axis) * (obb.local_point(target)[axis] + aside).clamp(-room, room)
        }
        _ => bounds.center(),
    }
}

fn face_knobs(obb: &Obb) -> impl Iterator<Item = (usize, f64, Vec3)> + '_ {
    (0..3).flat_map(|axis| [-1.0, 1.0].map(|side| (axis, side, obb.center + obb.axis(axis) * obb.half[axis] * side)))
}

fn of_selection(lens: &Lens, session: &Session, center: Vec3) -> Vec<(Handle, Grip)> {
    let (axes, size) = (session.handle_axes(), lens.scale_at(center) * theme::HANDLE);
    let handle = |form: Form, action: &str, axis: usize| Handle {
        form,
        label: format!("{action} {}", NAMES[axis]),
        colour: theme::AXES[axis],
        is_hot: false,
    };
    let mut found = Vec::new();
    for axis in 0..3 {
        let ([u, v], facing) = ([1, 2].map(|step| axes[(axis + step) % 3]), axes[axis].dot(lens.axes[2]).abs());
        match session.tool {
            Tool::Move => {
                let tile =
                    [(0.3, 0.3), (0.52, 0.3), (0.52, 0.52), (0.3, 0.52)].map(|(s, t)| center + (u * s + v * t) * size);
                found.extend(
                    (facing > 0.3).then(|| (handle(Form::Tile(tile), "Move across", axis), Grip::Plane([u, v]))),
                );
                found.extend((facing < 0.96).then(|| {
                    (
                        handle(Form::Arrow([center, center + axes[axis] * size]), "Move along", axis),
                        Grip::Axis(axes[axis]),
                    )
                }));
            }
            Tool::Rotate if facing > 0.12 => {
                let ring = (0..48)
                    .map(|step| (f64::from(step) * 7.5).to_radians())
                    .map(|angle| center + (u * angle.cos() + v * angle.sin()) * size);
                found.push((handle(Form::Ring(ring.collect()), "Turn about", axis), Grip::Turn(axes[axis])));
            }
            _ => {}
        }
    }
    if let Some(id) = session.resizable().filter(|_| session.tool == Tool::Resize) {
        let knob = |(axis, side, point)| {
            (handle(Form::Knob(point), if side > 0.0 { "Resize +" } else { "Resize −" }, axis), Grip::Face(axis, side))
        };
        found.extend(face_knobs(&session.workspace.scene.obb(id)).map(knob));
    }
    found
}

/// Takes the input on all handles, and returns them to be drawn.
pub fn interact(ui: &egui::Ui, lens: &Lens, session: &mut Session, settings: &Settings) -> Vec<Handle> {
    let mut shown = section_knobs(ui, lens, session);
    if session.selection.is_empty() || session.is_selection_locked() {
        return shown;
    }
    let center = origin(lens, session);
    for (mut handle, grip) in of_selection(lens, session, center) {
        let Some(response) = handle.respond(ui, lens) else { continue };
        if response.drag_started_by(egui::PointerButton::Primary) && session.drag.is_none() {
            let anchor = if let Grip::Face(..) = grip { handle.spot() } else { center };
            session.begin_drag(grip, anchor, ui.input(|input| input.pointer.press_origin()));
        } else if let (true, None, Grip::Axis(way) | Grip::Plane([way, _])) = (response.hovered(), &session.drag, grip)
        {
            let plan = Plan::furthest(
                &session.layout(),
                &session.selection,
                way * TRIAL_MOVE.max(settings.snap),
                session.mode(),
            );
            let limit = plan.limit.map(|limit| format!("; {}", session.describe(limit)));
            response.on_hover_text(format!(
                "{}: moves {}{}",
                handle.label,
                counted(plan.edits.len(), "element"),
                limit.unwrap_or_default()
            ));
            session.preview = Some((plan, false));
        }
        shown.extend(session.drag.as_ref().is_none_or(|drag| drag.grip == grip).then_some(handle));
    }
    shown
}

fn section_knobs(ui: &egui::Ui, lens: &Lens, session: &mut Session) -> Vec<Handle> {
    const THINNEST: f64 = 0.05;
    let Some(section) = &mut session.section else { return Vec::new() };
    let before = Obb::aligned(*section);
    let knob = |(axis, side, point): (usize, f64, Vec3)| {
        let label = format!("Section {}{}", if side > 0.0 { "+" } else { "−" }, NAMES[axis]);
        let mut handle = Handle { form: Form::Square(point), label, colour: theme::AXES[axis], is_hot: false };
        let dragged = handle
            .respond(ui, lens)
            .filter(egui::Response::dragged)
            .and_then(|response| response.interact_pointer_pos());
        match dragged.and_then(|pointer| lens.on_line(pointer, point, Vec3::AXES[axis])) {
            Some(to) if side > 0.0 => section.max[axis] = to[axis].max(section.min[axis] + THINNEST),
            Some(to) => section.min[axis] = to[axis].min(section.max[axis] - THINNEST),
            None => {}
        }
        handle
    };
    face_knobs(&before).map(knob).collect()
}
