//! What was checked, and what was not: the page to read before trusting the list.

use super::{Dialog, ask};
use crate::model::Building;
use crate::model::length::rounded;
use crate::model::rules::Ignore;
use crate::review::list::Filter;
use crate::viewer::session::Session;
use crate::viewer::settings::LeftTab;
use crate::viewer::shell::Viewer;
use crate::viewer::{theme, widgets};
use crate::words::{counted, grouped};
use bevy_egui::egui::{self, Ui};

/// Beyond this many, the elements that were not checked are left to `plenum info`.
const MOST_SKIPPED: usize = 200;

pub fn show(context: &egui::Context, viewer: &mut Viewer) {
    let has_approximate = viewer.session.overview().approximate > 0;
    let buttons = &["List the approximate clashes", "Close"][usize::from(!has_approximate)..];
    match ask(context, "What was checked", 820.0, buttons, |ui| contents(ui, &mut viewer.session)) {
        Some(0) if has_approximate => {
            let list = &mut viewer.session.list;
            (list.filter, list.shows_filters) = (Filter { only_approximate: true, ..Filter::default() }, true);
            viewer.settings.left = LeftTab::Clashes;
        }
        Some(_) => {}
        None => viewer.dialog = Some(Dialog::Coverage),
    }
}

fn contents(ui: &mut Ui, session: &mut Session) {
    let overview = session.overview();
    let (scene, building) = (&session.workspace.scene, session.workspace.scene.building());
    overview.warnings.iter().for_each(|warning| widgets::warning(ui, warning));
    if let Some(summary) = session.workspace.summary {
        ui.label(format!("Since the last export: {summary}."));
    }
    files(ui, building, &overview.outside_rules);
    if building.files.len() > 1 && building.distant_files.is_empty() {
        ui.colored_label(theme::ink(ui, theme::GOOD), "✓ The extent of every file meets another's.");
    }

    widgets::section(ui, "Pairs");
    let rules = match scene.rules().rules.len() {
        0 => "everything against everything".into(),
        count => format!("only what the Rules tab has: {}", counted(count, "rule")),
    };
    widgets::fact(ui, "Checked", rules);
    widgets::fact(ui, "Listed, but approximate because a mesh is open", counted(overview.approximate, "pair"));
    for ignore in Ignore::ALL {
        let name = format!("Ignored: {}", ignore.description().to_lowercase());
        widgets::fact(ui, &name, counted(scene.clashes().dropped(ignore), "pair"));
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

fn files(ui: &mut Ui, building: &Building, outside_rules: &[usize]) {
    let figure = |ui: &mut Ui, text: egui::RichText| {
        ui.with_layout(egui::Layout::right_to_left(egui::Align::Center), |ui| ui.label(text));
    };
    egui::Grid::new("files").min_col_width(96.0).max_col_width(190.0).min_row_height(18.0).show(ui, |ui| {
        ui.label(widgets::bold("File"));
        for name in ["Checked", "In no rule", "Not checked", "X (m)", "Y (m)", "Z (m)"] {
            figure(ui, widgets::bold(name));
        }
        ui.end_row();
        for ((file, bounds), &outside) in building.files.iter().zip(building.file_bounds()).zip(outside_rules) {
            ui.add(egui::Label::new(file.name()).truncate());
            for count in [file.model.facts.len().saturating_sub(outside), outside, file.model.skipped.len()] {
                figure(ui, grouped(count as u64).into());
            }
            for axis in (0..3).filter(|_| !bounds.is_empty()) {
                figure(ui, format!("{} to {}", rounded(bounds.min[axis], 1), rounded(bounds.max[axis], 1)).into());
            }
            ui.end_row();
        }
    });
}
