//! The change list: one entry for each fix.

use super::sketch;
use crate::resolve::changes::Change;
use crate::review::instructions::{Instruction, Step};
use crate::viewer::command::Command;
use crate::viewer::edit::{EditAction, RunAction};
use crate::viewer::inspect::ChangeList;
use crate::viewer::selection::SelectionAction;
use crate::viewer::ui::controls::Controls;
use crate::viewer::{theme, widgets};
use crate::words::counted;
use bevy::ecs::prelude::*;
use bevy_egui::egui::scroll_area::ScrollBarVisibility;
use bevy_egui::egui::{self, Rect, RichText, Ui};

const SKETCH_HEIGHT: f32 = 130.0;
const EMPTY: &str = "Nothing has been changed. Each fix that you make is listed here, in words to follow in your \
    authoring tool.";

pub fn show(InMut(ui): InMut<Ui>, controls: Controls, list: Res<ChangeList>) {
    controls.exports(
        ui,
        &[(Command::ExportChangePage, "HTML…"), (Command::ExportChanges, "CSV…"), (Command::ExportIfc, "Edited IFC…")],
    );
    if list.0.is_empty() {
        return widgets::hint(ui, EMPTY);
    }
    let building = &controls.layout.building;
    if list
        .0
        .iter()
        .flat_map(|fix| &fix.steps)
        .any(|step| building.floor(step.element).is_some_and(|floor| floor.is_guessed))
    {
        widgets::warning(ui, "The floors are guessed from slabs and doors. Confirm them under Model, Levels.");
    }
    // A bar makes the sketches smaller, so a list that nearly fits would show it and hide it for ever.
    let area = egui::ScrollArea::vertical().scroll_bar_visibility(ScrollBarVisibility::AlwaysVisible);
    area.id_salt("changes").auto_shrink(false).show(ui, |ui| {
        for fix in &list.0 {
            ui.push_id(fix.fix, |ui| if_visible(ui, |ui| entry(ui, &controls, fix)));
        }
    });
}

/// An entry that is scrolled out of sight only takes up the room that it last had.
fn if_visible(ui: &mut Ui, entry: impl FnOnce(&mut Ui)) {
    let id = ui.id().with("height");
    let size = ui.data(|data| data.get_temp::<f32>(id)).map(|height| egui::vec2(ui.available_width(), height));
    if let Some(size) = size.filter(|&size| !ui.is_rect_visible(Rect::from_min_size(ui.cursor().min, size))) {
        ui.allocate_space(size);
        return;
    }
    let height = ui.scope(entry).response.rect.height();
    ui.data_mut(|data| data.insert_temp(id, height));
}

fn entry(ui: &mut Ui, controls: &Controls, fix: &Instruction) {
    ui.separator();
    egui::Sides::new().show(ui, |ui| ui.label(widgets::bold(fix.title())), |ui| buttons(ui, controls, fix));
    widgets::hint(ui, &fix.purpose());
    for own in &fix.steps {
        step(ui, controls, own);
    }
    if !fix.followers.is_empty() {
        let title = format!("Following with it: {}", counted(fix.followers.len(), "element"));
        egui::CollapsingHeader::new(title).id_salt("followers").show_unindented(ui, |ui| {
            ui.spacing_mut().item_spacing.y = 0.0;
            fix.followers.iter().for_each(|change| follower(ui, controls, change));
        });
    }
}

fn buttons(ui: &mut Ui, controls: &Controls, fix: &Instruction) {
    let Some(number) = fix.fix else { return };
    if ui.small_button("Withdraw").on_hover_text("Take back the whole of this fix, and keep the others").clicked() {
        controls.send(EditAction::Withdraw(number));
    }
    if ui.small_button("Repeat").on_hover_text("Make this fix on each floor that has the same run").clicked() {
        controls.send(RunAction::Repeat(number));
    }
    let Some(first) = fix.steps.first().map(|step| step.element).filter(|&id| controls.layout.is_present(id)) else {
        return;
    };
    if ui.small_button("Adjust").on_hover_text("Go to this fix, with its handles").clicked() {
        let is_pulled =
            controls.layout.building.is_part(first) || controls.layout.edit(first).bow != Default::default();
        controls.send(SelectionAction::GoTo(first));
        controls.send(if is_pulled { Command::RerouteTool } else { Command::MoveTool });
    }
}

fn step(ui: &mut Ui, controls: &Controls, step: &Step) {
    let response = widgets::row(ui, theme::ROW, &format!("Change: {}", step.text()), false);
    widgets::text_in(ui, response.rect, egui::Align::Min, widgets::bold(&step.subject), theme::palette(ui).text);
    if response.on_hover_text(format!("{}. Click to go to it.", step.subject)).clicked() {
        controls.send(SelectionAction::GoTo(step.element));
    }
    ui.add(egui::Label::new(step.sentences.join(" ")).wrap().selectable(true));
    if let Some(own) = &step.sketch {
        sketch::show(ui, own, SKETCH_HEIGHT);
    }
}

fn follower(ui: &mut Ui, controls: &Controls, change: &Change) {
    let colours = theme::palette(ui);
    let name = controls.name(change.element);
    let what = change.describe(controls.units());
    let response = widgets::row(ui, 36.0, &format!("Follower: {name}, {what}"), false);
    let (top, bottom) = widgets::two_lines(response.rect);
    let small = |text: String| (RichText::new(text).small(), colours.quiet);
    widgets::text_in(ui, top, egui::Align::Min, name, colours.text);
    widgets::left_and_right(ui, bottom, small(what), small(change.lengthening_words(controls.units())));
    if response.clicked() {
        controls.send(SelectionAction::GoTo(change.element));
    }
}
