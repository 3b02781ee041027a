//! Lists of words that are picked from what the models hold.

use crate::model::rules::pattern::Pattern;
use crate::viewer::review::Values;
use crate::viewer::widgets;
use crate::words::grouped;
use bevy_egui::egui::{self, Ui};
use egui_phosphor::regular as icons;

/// More than this many are found by typing.
const MOST_LISTED: usize = 200;
const WIDTH: f32 = 260.0;

/// Each entry as a button that takes it out.
pub fn entries(ui: &mut Ui, noun: &str, entries: &mut Vec<String>) {
    entries.retain(|entry| {
        let chip = egui::Button::new(format!("{entry}  {}", icons::X)).small().selected(true).wrap();
        !ui.add(chip).on_hover_text(format!("Take out the {noun} {entry}")).clicked()
    });
}

/// A button that opens the values, with a field to search them. What is typed there can be taken as it is.
pub fn add<'a>(ui: &mut Ui, noun: &str, entries: &mut Vec<String>, values: impl FnOnce() -> &'a Values) {
    let button = ui.add(egui::Button::new(format!("+ {noun}")).small()).on_hover_text(format!("Choose by {noun}"));
    let typed_id = button.id.with("typed");
    let popup = egui::Popup::menu(&button).close_behavior(egui::PopupCloseBehavior::CloseOnClickOutside).width(WIDTH);
    popup.show(|ui| {
        let mut typed: String = ui.data(|data| data.get_temp(typed_id)).unwrap_or_default();
        let picked = pick(ui, &mut typed, values());
        if !picked.is_empty() {
            typed.clear();
            ui.close();
        }
        for entry in picked {
            if !entries.contains(&entry) {
                entries.push(entry);
            }
        }
        ui.data_mut(|data| data.insert_temp(typed_id, typed));
    });
}

fn pick(ui: &mut Ui, typed: &mut String, values: &Values) -> Vec<String> {
    let field =
        ui.add(egui::TextEdit::singleline(typed).hint_text("Search, or type and press Enter").desired_width(WIDTH));
    if field.lost_focus() && ui.input(|input| input.key_pressed(egui::Key::Enter)) {
        return as_entries(typed, values);
    }
    field.request_focus();
    let pattern = Pattern::part(typed);
    let mut picked = Vec::new();
    egui::ScrollArea::vertical().max_height(260.0).show(ui, |ui| {
        let mut found = values.iter().filter(|(value, _)| pattern.matches(value));
        for (value, &count) in found.by_ref().take(MOST_LISTED) {
            let row = egui::Button::new(value).right_text(egui::RichText::new(grouped(count as u64)).weak()).wrap();
            if ui.add(row).clicked() {
                picked.push(value.clone());
            }
        }
        if found.next().is_some() {
            widgets::hint(ui, "Type to find the others.");
        }
    });
    picked
}

/// Commas and semicolons part a list, unless a value has that text in it.
fn as_entries(typed: &str, values: &Values) -> Vec<String> {
    let whole = Pattern::part(typed);
    let is_one = values.keys().any(|value| whole.matches(value));
    let parts = typed.split(|letter| !is_one && matches!(letter, ',' | ';'));
    parts.map(str::trim).filter(|part| !part.is_empty()).map(String::from).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_comma_parts_a_list_unless_a_value_has_it() {
        let values = Values::from([("Supply".into(), 1), ("Return".into(), 1), ("Water, cold".into(), 1)]);
        assert_eq!(as_entries("Supply, Return", &values), ["Supply", "Return"]);
        assert_eq!(as_entries("water, cold", &values), ["water, cold"]);
    }
}
