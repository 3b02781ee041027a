//! The figures in the corners of the view: what a drag is doing, and the statistics.

use crate::model::PartKind;
use crate::model::length::rounded;
use crate::model::naming::profile_words;
use crate::resolve::opened_joints;
use crate::scene::{Check, Stats};
use crate::viewer::drag::{Drag, Grip, Reach};
use crate::viewer::edit::{Tally, describe_limit};
use crate::viewer::inspect::Levels;
use crate::viewer::pen::Pen;
use crate::viewer::projector::Projector;
use crate::viewer::render::Renderer;
use crate::viewer::selection::{Cutaway, Hidden};
use crate::viewer::ui::controls::Controls;
use crate::viewer::ui::levels;
use crate::viewer::{theme, widgets};
use crate::words::{counted, grouped};
use bevy::ecs::prelude::*;
use bevy::ecs::system::SystemParam;
use bevy_egui::egui::{self, Align2, Ui};
use std::collections::BTreeSet;
use std::time::Duration;

#[derive(SystemParam)]
pub struct Readout<'w> {
    check: Check<'w>,
    stats: Res<'w, Stats>,
    hidden: Res<'w, Hidden>,
    projector: Res<'w, Projector>,
    cutaway: Res<'w, Cutaway>,
    drag: Option<Res<'w, Drag>>,
    tally: Option<Res<'w, Tally>>,
    levels: Option<Res<'w, Levels>>,
    renderer: Option<Res<'w, Renderer>>,
}

fn plate(ui: &Ui, pen: &Pen, corner: Align2, width: f32, contents: impl FnOnce(&mut Ui)) {
    let position = corner.pos_in_rect(&pen.lens.rect.shrink(8.0));
    let area =
        egui::Area::new(egui::Id::new(corner)).pivot(corner).fixed_pos(position).interactable(false).fade_in(false);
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

/// What an offset or a resize has made so far, a line for each thing.
fn rerouted(controls: &Controls, drag: &Drag) -> String {
    let plan = &drag.plan;
    let fittings = plan.refit.bare_parts().filter(|part| part.kind != PartKind::Straight).count();
    let mut lines = vec![match (drag.grip, drag.active_segment) {
        (Grip::End(_), Some(active_segment)) => {
            format!(
                "stretch of {}",
                controls.length(active_segment.stretch.ends[0].distance(active_segment.stretch.ends[1]))
            )
        }
        (Grip::Draw, _) => counted(fittings, "new fitting"),
        _ => format!("{} · {}", controls.units().show_move(plan.by), counted(fittings, "fitting")),
    }];
    let is_of_stretch = matches!(drag.grip, Grip::Pull(_) | Grip::End(_) | Grip::Section { .. }) || drag.goes_on;
    let middle = match drag.active_segment {
        Some(active_segment) if is_of_stretch => Some(active_segment.stretch.middle() + plan.by),
        _ => None,
    };
    let leg = middle.and_then(|middle| plan.refit.parts.iter().find(|new| new.solid.obb.contains(middle)));
    if let Some(leg) = leg {
        lines.push(profile_words(&leg.part.ports[0].profile, controls.units()));
        lines.push(format!("underside {}", controls.height(leg.solid.tight_bounds().min.z, leg.origin)));
    }
    let angles: BTreeSet<String> = plan
        .refit
        .bare_parts()
        .filter(|part| part.is_bend())
        .map(|part| rounded(part.angle().to_degrees(), 0) + "°")
        .collect();
    lines.extend((!angles.is_empty()).then(|| format!("elbows of {}", Vec::from_iter(angles).join(", "))));
    lines.join("\n")
}

impl Readout<'_> {
    pub fn plates(&self, ui: &Ui, pen: &Pen, controls: &Controls) {
        if let Some(drag) = self.drag.as_ref()
            && !self.projector.hides_answer
        {
            plate(ui, pen, Align2::LEFT_TOP, 250.0, |ui| self.of_drag(ui, controls, drag));
        }
        if controls.settings.statistics {
            plate(ui, pen, Align2::LEFT_CENTER, 200.0, |ui| self.statistics(ui));
        }
    }

    /// Says why some of the building cannot be seen.
    pub fn unseen(&self, ui: &Ui, view: egui::Rect) {
        let text = match self.hidden.0.len() {
            _ if self.drag.is_some() || self.projector.is_on_model => return,
            _ if self.cutaway.ghosts => "The rest is ghosted. Esc shows it.".into(),
            0 => return,
            count => format!("{} hidden, and still checked.", counted(count, "element")),
        };
        widgets::tag(ui, view.shrink(8.0), Align2::CENTER_BOTTOM, &text);
    }

    fn of_drag(&self, ui: &mut Ui, controls: &Controls, drag: &Drag) {
        let layout = &self.check.layout;
        let balance = match &self.tally {
            Some(tally) if !self.check.is_pending() => Some(tally.balance(layout, &self.check.clashes)),
            _ => None,
        };
        let (summary, colour) = match &balance {
            Some(balance) if balance.is_clear() => (balance.to_string(), theme::GOOD),
            Some(balance) => (balance.to_string(), theme::HARD),
            None => (format!("Checking… {} pending", counted(self.check.pending_tests(), "pair")), theme::PENDING),
        };
        widgets::signal(ui, widgets::bold(summary), colour);
        if let Some(words) = balance.and_then(|balance| balance.openings_in_words()) {
            widgets::signal(ui, words, theme::OPENING);
        }
        if !layout.rules().rules.is_empty() {
            widgets::hint(ui, "Only what your rules check is counted.");
        }
        ui.label(match drag.wanted {
            Some(Reach::Degrees(degrees)) => format!("turned {}°", rounded(degrees, 1)),
            _ if drag.reroutes() || drag.goes_on => rerouted(controls, drag),
            Some(Reach::Growth(metres)) => format!("resized by {}", controls.length(metres)),
            _ => {
                format!("{} · {}", controls.units().show_move(drag.plan.by), counted(drag.plan.edits.len(), "element"))
            }
        });
        match drag.typed.as_deref() {
            Some(_) if !matches!(drag.grip, Grip::Axis(_)) => {
                widgets::hint(ui, "Press X, Y or Z for an axis. Click or Enter ends; Esc cancels.");
            }
            Some("") => widgets::hint(ui, "Type a distance, then Enter."),
            Some(typed) => _ = ui.label(format!("Typed: {typed}")),
            None => {}
        }
        if let Some(drawing) = &drag.drawing {
            widgets::hint(ui, drawing.hint());
        }
        if let Some(limit) = drag.plan.limit {
            widgets::warning(ui, &format!("Limited: {}", describe_limit(layout, limit)));
        }
        if drag.could_go_on {
            widgets::hint(ui, "Press J to go on, with an offset there.");
        }
        if matches!(drag.grip, Grip::Turn(_)) && !opened_joints(layout, drag.plan.moved()).is_empty() {
            widgets::warning(ui, "A run cannot follow a turn.");
        }
        if let Some(words) = drag.loose_ends.words(&layout.building) {
            widgets::warning(ui, &format!("It {words}."));
        }
        if let Some(levels) = self.levels.as_ref()
            && drag.plan.refit.is_empty()
        {
            levels::show(ui, controls, levels);
        }
    }

    fn statistics(&self, ui: &mut Ui) {
        let stats = &self.stats;
        let drawn = self.renderer.as_ref().map(|renderer| renderer.stats).unwrap_or_default();
        let time = |time: Duration| format!("{:.2} ms", time.as_secs_f64() * 1000.0);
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
        for (name, value) in rows {
            widgets::fact(ui, name, value);
        }
    }
}
