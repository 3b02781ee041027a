//! Finding any command by typing a part of its name.

use crate::viewer::command::Command;
use crate::viewer::dialog::DialogAction;
use crate::viewer::list::{Row, quiet};
use crate::viewer::ui::controls::Controls;
use crate::viewer::{theme, widgets};
use crate::words::capitalised;
use bevy_egui::egui::{self, Key, Modifiers, RichText, Ui};
use strum::VariantArray;

const WIDTH: f32 = 460.0;
const FROM_THE_TOP: f32 = 90.0;
const MOST_SHOWN: usize = 9;

#[derive(Clone, Default)]
struct Search {
    text: String,
    row: usize,
}

/// Those with every word in their names come before those that have some only in their tooltips.
fn matching(controls: &Controls, text: &str) -> Vec<Command> {
    let text = text.to_lowercase();
    let has_all = |within: String| {
        let within = within.to_lowercase();
        text.split_whitespace().all(|typed| within.split_whitespace().any(|word| word.starts_with(typed)))
    };
    let all = Command::VARIANTS.iter().copied().filter(|&command| command != Command::Palette);
    let mut found: Vec<Command> =
        all.filter(|command| has_all(format!("{} {}", command.label(), command.tip()))).collect();
    found.sort_by_key(|&command| {
        (
            !command.label().to_lowercase().starts_with(&text),
            !has_all(command.label().into()),
            !controls.now.is_enabled(command),
        )
    });
    found.truncate(MOST_SHOWN);
    found
}

pub fn show(ui: &Ui, controls: &Controls) {
    let id = egui::Id::new("palette");
    let mut search: Search = ui.data(|data| data.get_temp(id)).unwrap_or_default();
    let pressed = |key: Key| ui.input_mut(|input| input.count_and_consume_key(Modifiers::NONE, key));
    search.row = (search.row + pressed(Key::ArrowDown)).saturating_sub(pressed(Key::ArrowUp));
    let is_entered = pressed(Key::Enter) > 0;
    let area = egui::Modal::default_area(id).anchor(egui::Align2::CENTER_TOP, [0.0, FROM_THE_TOP]);
    let shown = egui::Modal::new(id).area(area).show(ui.ctx(), |ui| {
        ui.set_width(WIDTH);
        let field =
            ui.add(egui::TextEdit::singleline(&mut search.text).hint_text("Type a command").desired_width(WIDTH));
        field.request_focus();
        let found = matching(controls, &search.text);
        search.row = if field.changed() { 0 } else { search.row.min(found.len().saturating_sub(1)) };
        if found.is_empty() {
            widgets::hint(ui, "No command has those words.");
        }
        ui.spacing_mut().item_spacing.y = 0.0;
        let mut chosen = if is_entered { found.get(search.row).copied() } else { None };
        for (place, &command) in found.iter().enumerate() {
            chosen = row(ui, controls, command, place == search.row).then_some(command).or(chosen);
        }
        chosen.filter(|&command| controls.now.is_enabled(command))
    });
    if shown.should_close() || shown.inner.is_some() {
        search = Search::default();
        controls.send(DialogAction::Close);
    }
    if let Some(command) = shown.inner {
        controls.send(command);
    }
    ui.data_mut(|data| data.insert_temp(id, search));
}

/// Returns whether it was clicked.
fn row(ui: &mut Ui, controls: &Controls, command: Command, is_current: bool) -> bool {
    let colours = theme::palette(ui);
    let reason = controls.now.why_not(command);
    let words = reason.map_or(command.tip().into(), capitalised);
    let ink = if reason.is_some() { colours.faint } else { colours.text };
    let keys = RichText::new(controls.shortcut(ui, command)).color(colours.quiet);
    let row = Row::default().line_with(RichText::new(command.label()).color(ink), [keys]).line(quiet(ui, &words));
    row.show(ui, &format!("Command: {}. {words}", command.label()), is_current).response.clicked()
}
