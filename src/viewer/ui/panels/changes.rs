//! The change list: the fixes by level and system, the fittings to order, and what is left.

use super::sketch;
use crate::geometry::Vec2;
use crate::review::instructions::{ChangeList, Deed, Instruction, Step};
use crate::viewer::command::Command;
use crate::viewer::edit::{EditAction, RunAction};
use crate::viewer::inspect::ShownChanges;
use crate::viewer::list::Row;
use crate::viewer::review::Decision;
use crate::viewer::selection::SelectionAction;
use crate::viewer::ui::controls::Controls;
use crate::viewer::widgets;
use crate::words::counted;
use bevy::ecs::prelude::*;
use bevy_egui::egui::scroll_area::ScrollBarVisibility;
use bevy_egui::egui::{self, Rect, Ui};

const THUMBNAIL_HEIGHT: f64 = 170.0;
/// So many of the issues that are left are named here. The exports name them all.
const MOST_LEFT: usize = 30;
const EMPTY: &str = "Nothing has been changed. Each fix that you make is listed here, in words to follow in your \
    authoring tool.";

const EXPORTS: [(Command, &str); 5] = [
    (Command::ExportDrawings, "PDF"),
    (Command::ExportChangePage, "HTML"),
    (Command::ExportChanges, "CSV"),
    (Command::ExportRevit, "Revit"),
    (Command::ExportIfc, "IFC"),
];

pub fn show(InMut(ui): InMut<Ui>, controls: Controls, shown: Res<ShownChanges>) {
    let list = &shown.list;
    controls.exports(ui, &EXPORTS);
    if list.groups.is_empty() {
        return widgets::hint(ui, EMPTY);
    }
    let building = &controls.layout.building;
    if list.fixes().any(|fix| building.floor(fix.steps[0].element).is_some_and(|floor| floor.is_guessed)) {
        widgets::warning(ui, "The floors are guessed from slabs and doors. Confirm them under Model, Levels.");
    }
    ui.weak(format!(
        "{} of {} redone",
        list.fixes().filter(|fix| fix.is_done).count(),
        counted(list.fixes().count(), "fix")
    ));
    // A bar makes the sketches smaller, so a list that nearly fits would show it and hide it for ever.
    let area = egui::ScrollArea::vertical().scroll_bar_visibility(ScrollBarVisibility::AlwaysVisible);
    area.id_salt("changes").auto_shrink(false).show(ui, |ui| {
        for group in &list.groups {
            widgets::section(ui, &group.heading());
            for fix in &group.fixes {
                ui.push_id(fix.fix, |ui| if_visible(ui, |ui| entry(ui, &controls, &shown, fix)));
            }
        }
        ending(ui, list);
    });
}

fn ending(ui: &mut Ui, list: &ChangeList) {
    ui.separator();
    if !list.fittings.is_empty() {
        widgets::section(ui, "Fittings to order");
    }
    for (kind, count) in &list.fittings {
        ui.add(egui::Label::new(format!("{count} × {kind}")).wrap());
    }
    widgets::section(ui, "What is left");
    for line in list.left.iter().take(MOST_LEFT) {
        ui.add(egui::Label::new(line).wrap());
    }
    match list.left.len() {
        0 => widgets::hint(ui, "No conflict is open."),
        1..=MOST_LEFT => {}
        count => widgets::hint(ui, &format!("And {}.", counted(count - MOST_LEFT, "more issue"))),
    }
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

/// A fix that is ticked off is folded to its title.
fn entry(ui: &mut Ui, controls: &Controls, shown: &ShownChanges, fix: &Instruction) {
    ui.separator();
    egui::Sides::new().show(ui, |ui| tick_box(ui, controls, fix), |ui| buttons(ui, controls, fix));
    if fix.is_done {
        return;
    }
    widgets::hint(ui, &fix.purpose());
    for own in &fix.steps {
        step(ui, controls, own);
        let room = Vec2::new(ui.available_width().floor().into(), THUMBNAIL_HEIGHT);
        sketch::paint(ui, &shown.thumbnail(&controls.layout, own, room, controls.units()));
        if let Deed::Reroute(_) = own.deed {
            egui::CollapsingHeader::new("Point by point")
                .id_salt(&own.letter)
                .show_unindented(ui, |ui| words(ui, &own.sentences[1..]));
        }
    }
}

fn words(ui: &mut Ui, sentences: &[String]) {
    ui.add(egui::Label::new(sentences.join("\n")).wrap().selectable(true));
}

fn tick_box(ui: &mut Ui, controls: &Controls, fix: &Instruction) {
    let mut is_done = fix.is_done;
    let tick = ui.add_enabled(fix.fix.is_some(), egui::Checkbox::new(&mut is_done, widgets::bold(fix.title())));
    if tick.on_hover_text("Tick it off once it is redone in your authoring tool").changed() {
        controls.send(Decision::TickOff(fix.key.clone(), is_done));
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
    let row = Row::default().line(widgets::bold(format!("{}  {}", step.letter, step.subject)));
    if row.show(ui, &format!("Change: {}", step.text()), false).response.on_hover_text("Go to it").clicked() {
        controls.send(SelectionAction::GoTo(step.element));
    }
    words(ui, if let Deed::Reroute(_) = step.deed { &step.sentences[..1] } else { &step.sentences });
}
