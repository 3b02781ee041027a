//! What was checked, and what was not: the page to read before trusting the list.

use super::modal::{Modal, answer, closing};
use crate::model::length::rounded;
use crate::model::rules::Ignore;
use crate::review::listing::filter::Filter;
use crate::scene::Layout;
use crate::viewer::command::Command;
use crate::viewer::review::{ListAction, Overview};
use crate::viewer::settings::{LeftTab, SettingsAction};
use crate::viewer::ui::controls::Controls;
use crate::viewer::{theme, widgets};
use crate::words::{counted, grouped};
use crate::workspace::Work;
use bevy_egui::egui::{self, Ui};

/// Beyond this many, the elements that were not checked are left to `plenum info`.
const MOST_SKIPPED: usize = 200;

pub fn show(ui: &Ui, controls: &Controls, work: Work, overview: &Overview) {
    let mut answers = vec![closing("Close")];
    if controls.now.is_enabled(Command::PlaceModel) {
        answers.insert(0, answer("Place a model", Command::PlaceModel));
    }
    if overview.approximate > 0 {
        let mut list = closing("List the approximate clashes");
        list.actions.extend([
            ListAction::filter(Filter { only_approximate: true, ..Filter::default() }).into(),
            ListAction::ShowFilters(true).into(),
            SettingsAction::Left(LeftTab::Clashes).into(),
        ]);
        answers.insert(0, list);
    }
    Modal { title: "What was checked", width: 820.0, answers }
        .show(ui, controls, |ui| contents(ui, controls, work, overview));
}

fn contents(ui: &mut Ui, controls: &Controls, work: Work, overview: &Overview) {
    let building = &work.layout.building;
    for warning in &overview.warnings {
        widgets::warning(ui, warning);
    }
    files(ui, work.layout, &overview.outside_rules);
    let models = || building.files.iter().filter(|file| !file.is_typed());
    if models().next().is_some() {
        widgets::section(ui, "How each model is placed");
    }
    for file in models() {
        ui.add(egui::Label::new(format!("{}: {}.", file.name(), file.placing.describe(controls.units()))).wrap());
    }
    let is_confirmed_apart = models().any(|file| file.placing.by_hand.is_some_and(|placement| placement.apart));
    if models().count() > 1 && building.adrift().is_empty() && !is_confirmed_apart {
        ui.colored_label(theme::ink(ui, theme::GOOD), "✓ The extent of every model meets another's.");
    }

    widgets::section(ui, "Pairs");
    if controls.now.is_in_first_check() {
        widgets::warning(ui, "The check is still running, so these counts will grow.");
    }
    let rules = match work.layout.rules().rules.len() {
        0 => "everything against everything".into(),
        count => format!("only what the Rules tab has: {}", counted(count, "rule")),
    };
    widgets::fact(ui, "Checked", rules);
    widgets::fact(ui, "Listed, but approximate because a mesh is open", counted(overview.approximate, "pair"));
    for ignore in Ignore::ALL {
        let name = format!("Ignored: {}", ignore.description().to_lowercase());
        widgets::fact(ui, &name, counted(work.clashes.dropped(ignore), "pair"));
    }

    if !work.ledger.rounds.is_empty() {
        widgets::section(ui, "Rounds of exports");
        for round in work.ledger.rounds.iter().rev() {
            ui.label(format!("{round}."));
        }
    }

    if building.skipped_count() > 0 {
        widgets::section(ui, "Not checked");
        for skipped in building.files.iter().flat_map(|file| &file.model.skipped).take(MOST_SKIPPED) {
            widgets::hint(ui, &format!("{} ({}): {}", skipped.name, skipped.id, skipped.reason));
        }
    }
    if building.skipped_count() > MOST_SKIPPED {
        widgets::hint(ui, "`plenum info` lists the rest.");
    }
}

fn files(ui: &mut Ui, layout: &Layout, outside_rules: &[usize]) {
    let building = &layout.building;
    let mut sizes: Vec<usize> = building.files.iter().map(|file| file.model.facts.len()).collect();
    for id in building.added_ids() {
        sizes[building.element(id).file as usize] += 1;
    }
    for (id, _) in layout.edits().filter(|(_, edit)| edit.removed) {
        sizes[building.element(id).file as usize] -= 1;
    }
    let figure = |ui: &mut Ui, text: egui::RichText| {
        ui.with_layout(egui::Layout::right_to_left(egui::Align::Center), |ui| ui.label(text));
    };
    egui::Grid::new("files").min_col_width(96.0).max_col_width(190.0).min_row_height(18.0).show(ui, |ui| {
        ui.label(widgets::bold("File"));
        for name in ["Checked", "In no rule", "Not checked", "X (m)", "Y (m)", "Z (m)"] {
            figure(ui, widgets::bold(name));
        }
        ui.end_row();
        for (index, (file, bounds)) in building.files.iter().zip(building.file_bounds()).enumerate() {
            let outside = outside_rules.get(index).copied().unwrap_or_default();
            ui.add(egui::Label::new(file.name()).wrap());
            for count in [sizes[index].saturating_sub(outside), outside, file.model.skipped.len()] {
                figure(ui, grouped(count as u64).into());
            }
            if !bounds.is_empty() {
                for axis in 0..3 {
                    figure(ui, format!("{} to {}", rounded(bounds.min[axis], 1), rounded(bounds.max[axis], 1)).into());
                }
            }
            ui.end_row();
        }
    });
}
