//! The moves that "Fix what you can" has found.

use crate::resolve::Mode;
use crate::resolve::fix_all::Fix;
use crate::viewer::advisor::{Batch, BatchAction};
use crate::viewer::command::Command;
use crate::viewer::paint::Hover;
use crate::viewer::review::ClashList;
use crate::viewer::selection::SelectionAction;
use crate::viewer::ui::controls::Controls;
use crate::viewer::{theme, widgets};
use crate::words::counted;
use bevy::ecs::prelude::*;
use bevy_egui::egui::{self, Align, RichText, Ui};

const ROW: f32 = 58.0;
const BUTTONS_WIDTH: f32 = 112.0;
/// The list takes at most this share of the panel, to leave room for the changes below it.
const LIST_SHARE: f32 = 0.7;

pub fn show(InMut(ui): InMut<Ui>, controls: Controls, batch: Option<Res<Batch>>, list: Res<ClashList>) {
    let Some(batch) = batch else { return controls.button(ui, Command::FixAll) };
    let count = batch.fixes.len();
    ui.label(widgets::bold(counted(count, "proposed move")));
    let scope = if list.filter.is_narrowed() { " that the search and filters list" } else { "" };
    widgets::hint(ui, &format!("Tried {} of the {}{scope}.", batch.tried, counted(batch.total, "open clash")));
    if count == 0 && batch.tried > 0 && batch.mode == Mode::Connected {
        widgets::hint(ui, "Terminals may be holding the runs. Switch on Take equipment and try again.");
    }
    if batch.is_searching() {
        ui.add(egui::ProgressBar::new(batch.tried as f32 / batch.total.max(1) as f32).desired_height(6.0));
    }
    ui.horizontal(|ui| {
        if widgets::button(ui, count > 0, "Accept all", "Make every proposed move, as one undo step").clicked() {
            controls.send(BatchAction::AcceptFirst(count));
        }
        let (label, tip, action) = if batch.is_searching() {
            ("Stop", "Stop searching, and keep what has been found", BatchAction::Stop)
        } else {
            ("Close", "Drop the moves that are left", BatchAction::Close)
        };
        if widgets::button(ui, true, label, tip).clicked() {
            controls.send(action);
        }
    });
    let area = egui::ScrollArea::vertical().id_salt("batch").max_height(ui.available_height() * LIST_SHARE);
    area.auto_shrink([false, true]).show_rows(ui, ROW, count, |ui, visible| {
        for index in visible {
            row(ui, &controls, index, &batch.fixes[index]);
        }
    });
}

fn row(ui: &mut Ui, controls: &Controls, index: usize, fix: &Fix) {
    let plan = &fix.suggestion.plan;
    let colours = theme::palette(ui);
    let response = widgets::row(ui, ROW, &format!("Proposal {}", index + 1), false);
    let (name, rest) = response.rect.shrink2(egui::vec2(6.0, 3.0)).split_top_bottom_at_fraction(1.0 / 3.0);
    let (words, buttons) = rest.split_left_right_at_x(rest.max.x - BUTTONS_WIDTH);
    let (by, effect) = words.split_top_bottom_at_fraction(0.5);
    let summary = format!("clears {}, moves {}", fix.suggestion.clears, counted(plan.edits.len(), "element"));
    widgets::text_in(ui, name, Align::Min, widgets::bold(controls.name(fix.element)), colours.text);
    widgets::text_in(ui, by, Align::Min, controls.units().show_move(plan.by), colours.text);
    widgets::text_in(ui, effect, Align::Min, RichText::new(summary).small(), colours.quiet);
    if response.contains_pointer() {
        controls.offer(Hover { plan: plan.clone(), shows_end: true, obstacles: fix.targets.clone() });
    }
    if response.on_hover_text("Click to go to it").clicked() {
        controls.send(SelectionAction::GoTo(fix.element));
    }
    let layout = egui::Layout::right_to_left(Align::Center);
    let mut corner = ui.new_child(egui::UiBuilder::new().id_salt(index).max_rect(buttons).layout(layout));
    if widgets::button(&mut corner, true, "Skip", "Drop this move").clicked() {
        controls.send(BatchAction::Skip(index));
    }
    if widgets::button(&mut corner, true, "Accept", "Make this move, if it still fits").clicked() {
        controls.send(BatchAction::Accept(index));
    }
}
