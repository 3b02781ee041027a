//! The title, owner, date, priority and labels. Each is typed, or picked from the list beside its field.

use crate::review::Choice;
use crate::review::listing::issue_fields::{IssueFields, Vocabulary, today};
use crate::viewer::review::Decision;
use crate::viewer::ui::controls::Controls;
use crate::viewer::{theme, widgets};
use bevy_egui::egui::{self, Ui};
use egui_phosphor::regular as icons;
use jiff::ToSpan;
use jiff::civil::Date;

/// The room for the names of the fields, and for the button of a list.
const NAMES: f32 = 68.0;
const PICKER: f32 = 34.0;
const LIST_HEIGHT: f32 = 320.0;
/// The dates on offer, in days from today.
const DEADLINES: [(&str, i32); 4] = [("Tomorrow", 1), ("In a week", 7), ("In two weeks", 14), ("In four weeks", 28)];

/// Several issues have no `title`, since they should not all be given the same.
pub fn show(ui: &mut Ui, controls: &Controls, known: &Vocabulary, now: &IssueFields, title: Option<&str>) {
    let width = ui.available_width() - NAMES - PICKER;
    let set = |choice: Option<Choice>| {
        if let Some(choice) = choice {
            controls.send(Decision::Set(choice));
        }
    };
    egui::Grid::new("decisions").num_columns(2).show(ui, |ui| {
        if let Some(title) = title
            && !controls.now.is_in_meeting()
        {
            line(ui, "Title", |ui| {
                set(widgets::text_field(ui, "What it is called", title, width + PICKER - 4.0).map(Choice::Title))
            });
        }
        line(ui, "Owner", |ui| {
            set(widgets::text_field(ui, "Who is to fix it", &now.owner(), width).map(Choice::Assignee));
            set(picker(ui, "Pick an owner", || {
                words(&known.owners, "The trade's default, or nobody", Choice::Assignee)
            }));
        });
        line(ui, "Due", |ui| {
            let shown = now.due.map(|due| due.to_string()).unwrap_or_default();
            set(widgets::field(ui, "YYYY-MM-DD", shown, width, parse_due).map(Choice::Due));
            set(picker(ui, "Pick a date", deadlines));
        });
        line(ui, "Priority", |ui| {
            set(widgets::text_field(ui, "How urgent it is", now.priority, width).map(Choice::Priority));
            set(picker(ui, "Pick a priority", || words(&known.priorities, "No priority", Choice::Priority)));
        });
        line(ui, "Labels", |ui| {
            set(widgets::text_field(ui, "Separated by commas", &now.labels.join(", "), width)
                .map(|text| Choice::labels(&text)));
            set(picker(ui, "Pick a label", || labels(&known.labels, now)));
        });
    });
    if now.is_overdue(today()) {
        widgets::signal(ui, "Overdue", theme::HARD);
    }
    if now.is_default_owner {
        widgets::hint(ui, "The owner is the trade's default.");
    }
}

fn line(ui: &mut Ui, name: &str, fields: impl FnOnce(&mut Ui)) {
    ui.weak(name);
    ui.horizontal(|ui| {
        ui.spacing_mut().item_spacing.x = 4.0;
        fields(ui);
    });
    ui.end_row();
}

/// The offers are only worked out while the list is open.
fn picker(ui: &mut Ui, tip: &str, offers: impl FnOnce() -> Vec<(String, Choice)>) -> Option<Choice> {
    let mut picked = None;
    widgets::icon_menu(ui, icons::CARET_DOWN, tip, |ui| {
        egui::ScrollArea::vertical().max_height(LIST_HEIGHT).show(ui, |ui| {
            for (name, choice) in offers() {
                if ui.button(name).clicked() {
                    picked = Some(choice);
                }
            }
        });
    });
    picked
}

fn words(known: &[String], none: &str, choice: fn(String) -> Choice) -> Vec<(String, Choice)> {
    let offers = known.iter().map(|word| (word.clone(), choice(word.clone())));
    offers.chain([(none.into(), choice(String::new()))]).collect()
}

fn deadlines() -> Vec<(String, Choice)> {
    let offer = |(name, days): (&str, i32)| {
        let date = today().saturating_add(days.days());
        (format!("{name}: {}", date.strftime("%a %-d %b")), Choice::Due(Some(date)))
    };
    DEADLINES.map(offer).into_iter().chain([("No date".into(), Choice::Due(None))]).collect()
}

/// Picking a label adds it, or takes it off.
fn labels(known: &[String], now: &IssueFields) -> Vec<(String, Choice)> {
    let offer = |label: String| {
        let mut labels = now.labels.to_vec();
        if labels.contains(&label) {
            labels.retain(|own| *own != label);
            return (format!("{label}  ✓"), Choice::Labels(labels));
        }
        labels.push(label.clone());
        (label, Choice::Labels(labels))
    };
    known.iter().cloned().map(offer).chain([("No labels".into(), Choice::Labels(Vec::new()))]).collect()
}

fn parse_due(text: &str) -> Result<Option<Date>, String> {
    let text = Some(text.trim()).filter(|text| !text.is_empty());
    text.map(str::parse).transpose().map_err(|_| "Write the date as 2027-01-31".into())
}
