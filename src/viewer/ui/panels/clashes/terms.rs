//! Filtering by what has been decided, and the filters that are saved.

use crate::review::Ledger;
use crate::review::listing::filter::{Deadline, Filter};
use crate::review::listing::issue_fields::Vocabulary;
use crate::viewer::dialog::{Dialog, DialogAction, Naming};
use crate::viewer::review::FilterAction;
use crate::viewer::ui::controls::Controls;
use crate::viewer::widgets::{self, any_or, half_width};
use bevy_egui::egui::Ui;
use egui_phosphor::regular as icons;

pub fn show(ui: &mut Ui, filter: &mut Filter, known: &Vocabulary) {
    let half = half_width(ui);
    let pick = |ui: &mut Ui, what: &str, current: &mut Option<String>, words: &[String]| {
        let name = |word: &Option<String>| match word.as_deref() {
            None => format!("Any {what}"),
            Some("") => format!("No {what}"),
            Some(word) => word.into(),
        };
        let offers = any_or(words.iter().cloned().chain([String::new()]));
        widgets::choice(ui, &format!("The {what}"), half, current, offers, name);
    };
    let terms = &mut filter.terms;
    ui.horizontal(|ui| {
        pick(ui, "owner", &mut terms.owner, &known.owners);
        let name = |deadline: &Option<Deadline>| deadline.map_or("Any date", Deadline::name).into();
        widgets::choice(ui, "The due date", half, &mut terms.deadline, any_or(Deadline::ALL), name);
    });
    ui.horizontal(|ui| {
        pick(ui, "priority", &mut terms.priority, &known.priorities);
        pick(ui, "label", &mut terms.label, &known.labels);
    });
}

pub fn saved(ui: &mut Ui, controls: &Controls, ledger: &Ledger, filter: &mut Filter) {
    widgets::icon_menu(ui, icons::BOOKMARK_SIMPLE, "Saved filters", |ui| {
        for saved in &ledger.meeting.filters {
            let own = saved.filter(&controls.layout.building);
            ui.horizontal(|ui| {
                if widgets::icon_button(ui, icons::TRASH, &format!("Delete {}", saved.name)).clicked() {
                    controls.send(FilterAction::Delete(saved.name.clone()));
                }
                if ui.selectable_label(own == *filter, &saved.name).clicked() {
                    *filter = own;
                }
            });
        }
        if ui.button("Save this filter…").on_hover_text("Keep the search, the filters and the order").clicked() {
            controls.send(DialogAction::Open(Dialog::Name(Naming::Filter, String::new())));
        }
    });
}
