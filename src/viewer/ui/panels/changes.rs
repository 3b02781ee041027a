//! The change list, fix by fix.

use crate::model::length::{UNSEEN, Units};
use crate::resolve::changes::{Change, ChangeKind};
use crate::viewer::command::Command;
use crate::viewer::edit::EditAction;
use crate::viewer::inspect::ChangeList;
use crate::viewer::selection::{Selection, SelectionAction};
use crate::viewer::ui::controls::Controls;
use crate::viewer::{theme, widgets};
use crate::words::counted;
use bevy::ecs::prelude::*;
use bevy_egui::egui::{self, Rect, RichText, Ui};

const HEADING: f32 = 28.0;
const ROW: f32 = 74.0;
const LINE: f32 = 17.0;

const EMPTY: &str = "Nothing has been moved or deleted. Each element that you change is listed here, to retype in \
    your authoring tool.";

pub fn show(InMut(ui): InMut<Ui>, controls: Controls, list: Res<ChangeList>, selection: Res<Selection>) {
    controls.row_of_buttons(ui, &[Command::ExportChanges, Command::ExportIfc]);
    let changes = &list.0;
    if changes.is_empty() {
        return widgets::hint(ui, EMPTY);
    }
    ui.weak(counted(changes.len(), "changed element"));
    if changes.iter().any(|change| change.likely_floor.is_some()) {
        widgets::warning(
            ui,
            "The storey has no elevation, so its floor is guessed from doors or walls. Check it first.",
        );
    }
    ui.spacing_mut().item_spacing.y = 0.0;
    egui::ScrollArea::vertical().id_salt("changes").auto_shrink(false).show(ui, |ui| {
        for fix in changes.chunk_by(|a, b| a.fix == b.fix) {
            if_visible(ui, HEADING, |ui| heading(ui, &controls, fix));
            for change in fix {
                if_visible(ui, ROW, |ui| row(ui, &controls, change, selection.elements.contains(&change.element)));
            }
        }
    });
}

/// Rows that are scrolled out of sight only take up their room.
fn if_visible(ui: &mut Ui, height: f32, row: impl FnOnce(&mut Ui)) {
    if ui.is_rect_visible(Rect::from_min_size(ui.cursor().min, egui::vec2(ui.available_width(), height))) {
        row(ui);
    } else {
        ui.allocate_space(egui::vec2(0.0, height));
    }
}

fn heading(ui: &mut Ui, controls: &Controls, changes: &[Change]) {
    let number = changes[0].fix;
    let name = number.map_or("In this drag".into(), |number| format!("Fix {number}"));
    let title = |ui: &mut Ui| ui.weak(format!("{name} · {}", counted(changes.len(), "element")));
    egui::Sides::new().height(HEADING).show(ui, title, |ui| {
        if let Some(number) = number
            && ui
                .small_button("Withdraw")
                .on_hover_text("Take back the whole of this fix, and keep the others")
                .clicked()
        {
            controls.send(EditAction::Withdraw(number));
        }
    });
}

/// The side that tells most, what it is measured from, and its levels.
fn levels(change: &Change, units: Units) -> (&'static str, &'static str, String) {
    let differs = |levels: [Option<f64>; 2]| matches!(levels, [Some(old), Some(new)] if (new - old).abs() >= UNSEEN);
    let is_top = differs(change.top) && !differs(change.bottom);
    let (side, levels) = if is_top { ("Top", change.top) } else { ("Bottom", change.bottom) };
    let (datum, floor) = match (change.above_storey, change.likely_floor) {
        (true, _) => ("above floor", 0.0),
        (false, Some(floor)) => ("above guessed floor", floor),
        (false, None) => ("at world Z", 0.0),
    };
    let shown = levels.into_iter().flatten().take(if differs(levels) { 2 } else { 1 });
    (side, datum, shown.map(|level| units.show(level - floor)).collect::<Vec<_>>().join(" → "))
}

fn row(ui: &mut Ui, controls: &Controls, change: &Change, is_selected: bool) {
    let building = &controls.layout.building;
    let id = change.element;
    let facts = building.facts(id);
    let name = controls.name(id);
    let is_turned = change.kind == ChangeKind::Moved && !change.is_anchored && change.turn != [0.0; 3];
    let what = change.describe(controls.units()) + if is_turned { ", turned" } else { "" };
    let longer = match change.lengthening {
        by if by.abs() < UNSEEN => String::new(),
        by => format!("{} {}", controls.length(by.abs()), if by > 0.0 { "longer" } else { "shorter" }),
    };
    let (side, datum, levels) = levels(change, controls.units());
    let tag = Some(facts.authoring_id()).filter(|tag| !name.contains(tag)).unwrap_or_default();
    let place = [building.storey_name(id), &building.grid_crossing(controls.layout.solid(id).obb.center)].join(" ");

    let response = widgets::row(ui, ROW, &format!("Change: {name}, {what}, {side} {levels}"), is_selected);
    let colours = theme::palette(ui);
    let inside = response.rect.shrink2(egui::vec2(6.0, 3.0));
    let line =
        |index: f32| inside.with_min_y(inside.min.y + index * LINE).with_max_y(inside.min.y + (index + 1.0) * LINE);
    let small = |text: &str| (RichText::new(text).small(), colours.quiet);
    let ink = if change.kind == ChangeKind::Removed { theme::ink(ui, theme::REMOVED) } else { colours.text };
    widgets::left_and_right(ui, line(0.0), (widgets::bold(&name), colours.text), (tag, colours.text));
    widgets::left_and_right(ui, line(1.0), (what, ink), (longer, colours.text));
    widgets::left_and_right(ui, line(2.0), small(&format!("{side} {datum}")), small(&levels));
    widgets::left_and_right(ui, line(3.0), small(&facts.system), small(place.trim()));
    if response.on_hover_text(format!("{}. Click to go to it.", facts.id)).clicked() {
        controls.send(SelectionAction::GoTo(id));
    }
}
