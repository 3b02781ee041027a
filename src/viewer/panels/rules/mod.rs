//! The rules with their match counts, and what is ignored.

mod editor;
mod matrix;

use crate::broad_phase::Method;
use crate::model::Trade;
use crate::model::rules::{Ignore, MAX_RULES, Rule, Set};
use crate::viewer::commands::{self, Menu};
use crate::viewer::session::Session;
use crate::viewer::shell::Viewer;
use crate::viewer::widgets;
use crate::words::{counted, grouped};
use bevy_egui::egui::{self, RichText, Ui};

/// Beyond this many elements, the methods that try every pair would hold the window for seconds.
const MOST_FOR_ALL_PAIRS: usize = 40_000;

pub fn show(ui: &mut Ui, viewer: &mut Viewer) {
    let (overview, units) = (viewer.session.overview(), viewer.settings.units);
    overview.warnings.iter().for_each(|warning| widgets::warning(ui, warning));
    let checker = viewer.session.workspace.scene.checker().clone();
    let mut rules = checker.rules.clone();
    if rules.rules.is_empty() {
        widgets::hint(ui, "With no rules, everything is checked against everything.");
    }
    let mut index = 0;
    rules.rules.retain_mut(|one| {
        index += 1;
        ui.push_id(index, |ui| editor::show(ui, one, checker.set_sizes[index - 1], &overview, units)).inner
    });
    if widgets::button(ui, rules.rules.len() < MAX_RULES, "Add a rule", "Check one set of elements against another")
        .clicked()
    {
        let name = if rules.rules.is_empty() {
            "Ducts against structure".into()
        } else {
            format!("Rule {}", rules.rules.len() + 1)
        };
        rules.rules.push(Rule { name, sets: [Trade::Ducts, Trade::Structure].map(Set::of_trade), ..Rule::default() });
    }
    widgets::section(ui, "Open clashes by trade");
    matrix::show(ui, viewer, &overview);

    widgets::section(ui, "Ignored as intended contact");
    for ignore in Ignore::ALL {
        let dropped = counted(viewer.session.workspace.scene.clashes().dropped(ignore), "pair");
        egui::Sides::new().shrink_left().truncate().show(
            ui,
            |ui| {
                ui.checkbox(rules.ignore.switch(ignore), ignore.description())
                    .on_hover_text("Untick it to list these pairs as clashes")
            },
            |ui| ui.weak(dropped),
        );
    }
    viewer.session.set_rules("Edit the rules", rules, ui.ctx().text_edit_focused());
    ui.add_space(6.0);
    commands::button(ui, viewer, Menu::Review, "What was checked");
    egui::CollapsingHeader::new("Compare search methods").show_unindented(ui, |ui| methods(ui, &mut viewer.session));
}

fn methods(ui: &mut Ui, session: &mut Session) {
    let names = ["Sorted grid cells", "One sorted list", "Hierarchies", "All pairs"];
    for (method, name) in Method::ALL.into_iter().zip(names) {
        let scene = &mut session.workspace.scene;
        let cost = session.method_costs[method as usize].map_or("not run yet".into(), |(time, tests)| {
            format!("{} tests, {:.1} ms", grouped(tests), time.as_secs_f64() * 1000.0)
        });
        let usable =
            matches!(method, Method::Grid | Method::Sweep) || scene.building().elements.len() <= MOST_FOR_ALL_PAIRS;
        let choice = |ui: &mut Ui| ui.add_enabled(usable, egui::RadioButton::new(scene.method() == method, name));
        let choice = egui::Sides::new()
            .shrink_left()
            .truncate()
            .show(ui, choice, |ui| ui.label(RichText::new(cost).small().weak()))
            .0;
        if choice
            .on_hover_text("Check again with this method; all four find the same clashes")
            .on_disabled_hover_text("Too slow for the window at this size; use `plenum check --broad-phase`")
            .clicked()
        {
            scene.set_method(method);
            session.method_costs[method as usize] = None;
        }
    }
}
