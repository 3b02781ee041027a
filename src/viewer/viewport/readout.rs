//! The figures in the corners of the view: what a drag is doing, and the statistics.

use crate::geometry::Vec3;
use crate::model::floors::likely_floor;
use crate::model::length::{Units, rounded};
use crate::resolve::opened_joints;
use crate::resolve::slide::headroom;
use crate::viewer::pen::Pen;
use crate::viewer::render::DrawStats;
use crate::viewer::session::Session;
use crate::viewer::session::drag::Grip;
use crate::viewer::settings::Settings;
use crate::viewer::{theme, widgets};
use crate::words::{counted, grouped};
use bevy_egui::egui::{self, Align2};

/// How far up and down to look for an obstacle.
const HEADROOM_RANGE: f64 = 10.0;

fn plate(ui: &egui::Ui, pen: &Pen, corner: Align2, width: f32, contents: impl FnOnce(&mut egui::Ui)) {
    let area = egui::Area::new(egui::Id::new(corner))
        .pivot(corner)
        .fixed_pos(corner.pos_in_rect(&pen.lens.rect.shrink(8.0)))
        .interactable(false)
        .fade_in(false);
    let frame =
        egui::Frame::new().fill(pen.colours.panel).stroke(ui.visuals().window_stroke).corner_radius(6).inner_margin(8);
    let shown = area.order(egui::Order::Middle).show(ui.ctx(), |ui| {
        frame.show(ui, |ui| {
            ui.set_width(width);
            ui.spacing_mut().item_spacing.y = 2.0;
            contents(ui);
        })
    });
    pen.keep_clear(shown.response.rect);
}

pub fn show(ui: &egui::Ui, pen: &Pen, session: &mut Session, settings: &Settings, drawn: Option<DrawStats>) {
    if session.drag.is_some() {
        plate(ui, pen, Align2::LEFT_TOP, 250.0, |ui| drag(ui, session, settings.units));
    }
    if settings.statistics {
        plate(ui, pen, Align2::RIGHT_BOTTOM, 200.0, |ui| statistics(ui, session, drawn.unwrap_or_default()));
    }
}

/// Says why some of the building cannot be seen.
pub fn unseen(ui: &egui::Ui, view: egui::Rect, session: &Session) {
    let text = match session.hidden.len() {
        _ if session.ghosts => "The rest is ghosted. Esc shows it.".into(),
        0 => return,
        count => format!("{} hidden, and still checked.", counted(count, "element")),
    };
    if session.drag.is_none() {
        widgets::tag(ui, view.shrink(8.0), Align2::CENTER_BOTTOM, &text);
    }
}

fn drag(ui: &mut egui::Ui, session: &mut Session, units: Units) {
    let (Some(drag), Some(balance)) = (&session.drag, session.balance()) else { return };
    let (summary, colour) = match session.workspace.scene.pending_tests() {
        0 => (balance.to_string(), if balance.new.len() + balance.remaining == 0 { theme::GOOD } else { theme::HARD }),
        left => (format!("Checking… {} pending", counted(left, "pair")), theme::PENDING),
    };
    ui.label(widgets::bold(summary).color(theme::ink(ui, colour)));
    if !session.workspace.scene.rules().rules.is_empty() {
        widgets::hint(ui, "Only what your rules check is counted.");
    }
    ui.label(match drag.grip {
        Grip::Turn(_) => format!("turned {}°", rounded(drag.angle, 1)),
        Grip::Face(..) => format!("resized by {}", units.show(drag.angle)),
        _ => format!("{} · {}", units.show_move(drag.plan.by), counted(drag.plan.edits.len(), "element")),
    });
    match drag.typed.as_deref() {
        Some(_) if !matches!(drag.grip, Grip::Axis(_)) => {
            widgets::hint(ui, "Press X, Y or Z for an axis. Click or Enter ends; Esc cancels.")
        }
        Some("") => widgets::hint(ui, "Type a distance, then Enter."),
        Some(typed) => _ = ui.label(format!("Typed: {typed}")),
        None => {}
    }
    if let Some(limit) = drag.plan.limit {
        widgets::warning(ui, &format!("Limited: {}", session.describe(limit)));
    }
    let opened = opened_joints(&drag.layout.building, drag.plan.moved(), |id| session.workspace.scene.edit(id));
    if !opened.is_empty() {
        let cause = if let Grip::Turn(_) = drag.grip { ": a run cannot follow a turn" } else { "" };
        widgets::warning(ui, &format!("{} open{cause}", counted(opened.len(), "joint")));
    }
    levels(ui, session, units);
}

/// The first selected element's top and bottom, and the room above and below it.
pub fn levels(ui: &mut egui::Ui, session: &mut Session, units: Units) {
    let (Some(&id), layout) = (session.selection.clone().first(), session.layout()) else { return };
    let (bounds, stated) = (layout.solid(id).tight_bounds(), layout.building.floor_level(id));
    let storey = layout.building.storey_name(id);
    let floor =
        stated.or_else(|| *session.derived.likely_floor.get(storey.into(), || likely_floor(&layout.building, id)));
    for (name, level) in [("Top", bounds.max.z), ("Bottom", bounds.min.z)] {
        widgets::fact(
            ui,
            &format!("{name} {}", if floor.is_some() { "above floor" } else { "at world Z" }),
            units.show(level - floor.unwrap_or_default()),
        );
    }
    if let (None, Some(level)) = (stated, floor) {
        widgets::fact(ui, "Floor, inferred, at Z", units.show(level));
    }
    let room = session
        .derived
        .headroom
        .get((id, session.epoch), || [Vec3::Z, Vec3::NEG_Z].map(|way| headroom(&layout, id, way, HEADROOM_RANGE)));
    for (way, nearest) in ["Up", "Down"].into_iter().zip(*room) {
        match nearest {
            Some((other, gap)) => widgets::fact(ui, &format!("{way} to {}", session.name(other)), units.show(gap)),
            None => widgets::fact(ui, way, "no obstacle"),
        }
    }
}

fn statistics(ui: &mut egui::Ui, session: &Session, drawn: DrawStats) {
    let stats = session.workspace.scene.stats();
    let time = |time: std::time::Duration| format!("{:.2} ms", time.as_secs_f64() * 1000.0);
    let rows = [
        ("Box tests", grouped(stats.box_tests)),
        ("Candidates", grouped(stats.candidates)),
        ("Broad phase", time(stats.broad)),
        ("Narrow phase", time(stats.narrow)),
        ("Measuring", time(stats.measure)),
        ("Drawing", time(drawn.time)),
        ("Whole frame", format!("{:.0} ms", ui.input(|input| input.unstable_dt) * 1000.0)),
        ("Draw calls", grouped(drawn.draw_calls as u64)),
        ("Triangles", grouped(drawn.triangles as u64)),
        ("Chunks to fill in", format!("{} of {}", drawn.chunks_left, drawn.chunks)),
    ];
    rows.into_iter().for_each(|(name, value)| widgets::fact(ui, name, value));
}
