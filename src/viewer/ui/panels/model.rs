//! The model tree. Only the visible rows are drawn.

use crate::model::ElementId;
use crate::viewer::command::Command;
use crate::viewer::edit::EditAction;
use crate::viewer::list::{List, Row, ShownRow, quiet};
use crate::viewer::selection::{LEAF_DEPTH, Node, SelectionAction, SelectionContext, ShowAction, Tree, TreeAction};
use crate::viewer::ui::controls::Controls;
use crate::viewer::{theme, widgets};
use crate::words::grouped;
use bevy::ecs::prelude::*;
use bevy_egui::egui::{self, Align, Rect, RichText, Ui};

/// A branch is drawn as hidden when this many of its elements, evenly spread, all are.
const SAMPLES: usize = 64;
/// Only the first of a larger selection are marked, since each row would search all of it.
const MOST_MARKED: usize = 1000;
const INDENT: f32 = 12.0;
const FOLD_WIDTH: f32 = 18.0;
const EYE_WIDTH: f32 = 22.0;
const LOCK_WIDTH: f32 = 54.0;

pub fn show(InMut(ui): InMut<Ui>, controls: Controls, context: SelectionContext, tree: Res<Tree>) {
    let mut search = tree.search.clone();
    let field =
        egui::TextEdit::singleline(&mut search).hint_text("Search names, ids and classes").desired_width(f32::INFINITY);
    if ui.add(field).on_hover_text("Every word must be in a name, id, Tag, system or class").changed() {
        controls.send(TreeAction::Search(search));
    }
    controls.row_of_buttons(ui, &[Command::Hide, Command::Isolate, Command::ShowAll]);
    if tree.rows.is_empty() {
        let is_searching = !tree.search.is_empty();
        return widgets::hint(
            ui,
            if is_searching { "No element matches the search." } else { "Open a model to see its elements here." },
        );
    }
    if tree.scroll_to.is_some() {
        controls.send(TreeAction::Scrolled);
    }
    let all = List { name: "model", count: tree.rows.len(), row_height: theme::ROW, scroll_to: tree.scroll_to };
    all.show(ui, |ui, index| {
        let node = &tree.rows[index];
        row(ui, &controls, &context, node, &tree.order[node.members.clone()]);
    });
}

fn row(ui: &mut Ui, controls: &Controls, context: &SelectionContext, node: &Node, members: &[ElementId]) {
    let building = &context.layout.building;
    let colours = theme::palette(ui);
    let first = members[0];
    let is_leaf = node.depth == LEAF_DEPTH;
    let name = match node.depth {
        0 => building.file(first).name(),
        1 => Some(building.storey_name(first)).filter(|name| !name.is_empty()).unwrap_or("No storey").into(),
        2 => building.class(first).name.clone(),
        _ => controls.name(first),
    };
    let is_shown = members.iter().step_by(members.len() / SAMPLES + 1).any(|&id| context.is_visible(id));
    let is_selected = is_leaf && context.selection.elements.iter().take(MOST_MARKED).any(|&id| id == first);
    let indent = node.depth as f32 * INDENT;
    let before = if is_leaf { indent } else { indent + FOLD_WIDTH };
    let after = if node.depth == 0 { LOCK_WIDTH + EYE_WIDTH } else { EYE_WIDTH };
    let text = if node.depth == 0 { widgets::bold(&name) } else { RichText::new(&name) };
    let text = text.color(if is_shown { colours.text } else { colours.quiet });
    let count = if is_leaf { String::new() } else { grouped(members.len() as u64) };
    let mut row = Row::between(before, after).line_with(text, [quiet(ui, count)]);
    let id = building.facts(first).authoring_id();
    if is_leaf && !name.contains(id) {
        row = row.line(quiet(ui, id));
    }
    let ShownRow { response, first_line } = row.show(ui, &name, is_selected);
    let switch = |purpose: &str, place: Rect, mark: RichText, tip: &str| {
        let switch = ui.interact(place, ui.id().with((node.depth, first, purpose)), egui::Sense::click());
        switch.widget_info(|| egui::WidgetInfo::labeled(egui::WidgetType::Button, true, format!("{tip} {name}")));
        widgets::text_in(ui, place, Align::Center, mark, if switch.hovered() { colours.text } else { colours.quiet });
        switch.on_hover_text(tip).clicked()
    };

    let mut rest = first_line.with_min_x(first_line.min.x + indent);
    if !is_leaf {
        let (mark, tip) = if node.is_open { ("▼", "Fold") } else { ("▶", "Unfold") };
        if switch("fold", rest.with_max_x(rest.min.x + FOLD_WIDTH), RichText::new(mark).size(9.0), tip) {
            controls.send(TreeAction::Toggle(node.depth, first));
        }
    }
    let (mark, tip) = if is_shown { ("●", "Hide") } else { ("○", "Show") };
    if switch("eye", rest.with_min_x(rest.max.x - EYE_WIDTH), RichText::new(mark).size(11.0), tip) {
        controls.send(ShowAction::SetVisible(members.to_vec(), !is_shown));
    }
    rest.max.x -= EYE_WIDTH;
    if node.depth == 0 {
        let file = building.element(first).file;
        let (mark, tip) = if context.layout.locks.files.contains(&file) {
            (RichText::new("Locked").color(theme::ink(ui, theme::CLEARANCE)), "Unlock")
        } else {
            (RichText::new("Lock"), "Lock")
        };
        let place = rest.with_min_x(rest.max.x - LOCK_WIDTH);
        if switch("lock", place, mark.small(), tip) {
            controls.send(EditAction::ToggleFileLock(file));
        }
        ui.painter().rect_stroke(place.shrink(2.0), 4, (1.0, colours.faint), egui::StrokeKind::Inside);
    }

    if response.clicked() {
        let ids = members.to_vec();
        let extends = ui.input(|input| input.modifiers.command);
        controls.send(if extends { SelectionAction::Toggle(ids) } else { SelectionAction::Select(ids) });
        controls.send(TreeAction::Stay);
    }
    if response.on_hover_text("Click to select; double-click to frame").double_clicked() {
        controls.send(SelectionAction::FrameSelection);
    }
}
