//! The rules with their match counts, and what is ignored.

mod context;
mod editor;
mod list;
mod picker;
mod set;

use crate::broad_phase::Method;
use crate::model::FamilyNature;
use crate::model::rules::Ignore;
use crate::narrow_phase::Limits;
use crate::scene::{Clashes, Search};
use crate::viewer::command::Command;
use crate::viewer::edit::EditAction;
use crate::viewer::review::{Decision, MethodCosts, Overview, Stock, UseMethod};
use crate::viewer::ui::controls::Controls;
use crate::viewer::widgets;
use crate::words::{capitalised, counted, grouped};
use bevy::ecs::prelude::*;
use bevy_egui::egui::{self, RichText, Ui};
use context::Context;
use std::cell::RefCell;

/// Beyond this many elements, the methods that try every pair would hold the window for seconds.
const MOST_FOR_ALL_PAIRS: usize = 40_000;

pub fn show(
    InMut(ui): InMut<Ui>,
    controls: Controls,
    overview: Res<Overview>,
    stock: Res<Stock>,
    clashes: Res<Clashes>,
    search: Res<Search>,
    costs: Res<MethodCosts>,
) {
    let before = controls.layout.rules();
    let mut rules = before.clone();
    let context = Context { controls: &controls, overview: &overview, stock: &stock, open_sets: RefCell::default() };
    limits(ui, &controls, &mut rules.limits);
    list::show(ui, &context, &mut rules);
    // They come and go with each change, so they lie under the fields.
    for warning in &overview.warnings {
        widgets::warning(ui, warning);
    }
    list::unused_sets(ui, &mut rules);
    widgets::section(ui, "Ignored as intended contact");
    for ignore in Ignore::ALL {
        let switch = |ui: &mut Ui| {
            ui.checkbox(rules.ignore.switch(ignore), ignore.description())
                .on_hover_text("Untick it to list these pairs as clashes")
        };
        egui::Sides::new()
            .shrink_left()
            .wrap()
            .show(ui, switch, |ui| ui.weak(counted(clashes.dropped(ignore), "pair")));
    }
    natures(ui, &mut rules.natures);
    asides(ui, &controls);
    if rules != *before {
        controls.send(EditAction::SetRules { label: "Edit the rules", rules });
    }
    ui.add_space(6.0);
    controls.row_of_buttons(ui, &[Command::UseTemplate, Command::SaveTemplate, Command::Coverage]);
    egui::CollapsingHeader::new("Compare search methods")
        .show_unindented(ui, |ui| methods(ui, &controls, search.0, &costs));
}

/// Those of every rule that has none of its own.
fn limits(ui: &mut Ui, controls: &Controls, limits: &mut Limits) {
    let fields = [
        ("Tolerance", "How far solids may reach into each other and only touch", &mut limits.tolerance),
        ("Clearance", "How far apart solids must stay", &mut limits.clearance),
    ];
    ui.horizontal_wrapped(|ui| {
        ui.spacing_mut().item_spacing.x = 4.0;
        for (name, tip, value) in fields {
            ui.weak(name).on_hover_text(tip);
            *value = widgets::size_field(ui, tip, *value, controls.units()).unwrap_or(*value);
        }
    });
}

fn natures(ui: &mut Ui, natures: &mut Vec<FamilyNature>) {
    if !natures.is_empty() {
        widgets::section(ui, "Natures set by hand");
    }
    natures.retain(|FamilyNature { families: [a, b], nature }| {
        ui.add(egui::Label::new(format!("{a} with {b}")).wrap());
        let unset = |ui: &mut Ui| ui.small_button("Unset").on_hover_text("Leave these clashes to be judged again");
        !egui::Sides::new().show(ui, |ui| ui.weak(nature.name()), unset).1.clicked()
    });
}

fn asides(ui: &mut Ui, controls: &Controls) {
    let asides = &controls.layout.asides().0;
    if !asides.is_empty() {
        widgets::section(ui, "Set aside");
    }
    for (subject, reason) in asides {
        ui.add(egui::Label::new(capitalised(&subject.words(&controls.layout.building))).wrap());
        widgets::hint(ui, reason);
        if ui.small_button("Bring back").on_hover_text("List its clashes again").clicked() {
            controls.send(Decision::BringBack(Some(subject.clone())));
        }
    }
}

fn methods(ui: &mut Ui, controls: &Controls, current: Method, costs: &MethodCosts) {
    let names = ["Sorted grid cells", "One sorted list", "Hierarchies", "All pairs"];
    for (method, name) in Method::ALL.into_iter().zip(names) {
        let cost = costs.of(method).map_or("not run yet".into(), |stats| {
            format!("{} tests, {:.1} ms", grouped(stats.box_tests), stats.broad.as_secs_f64() * 1000.0)
        });
        let is_usable =
            matches!(method, Method::Grid | Method::Sweep) || controls.layout.present_count() <= MOST_FOR_ALL_PAIRS;
        let choice = |ui: &mut Ui| {
            ui.add_enabled(is_usable, egui::RadioButton::new(method == current, name))
                .on_hover_text("Check again with this method; all four find the same clashes")
                .on_disabled_hover_text("Too slow for the window at this size; use `plenum check --broad-phase`")
        };
        let sides = egui::Sides::new().shrink_left().wrap();
        let (choice, _) = sides.show(ui, choice, |ui| ui.label(RichText::new(cost).small().weak()));
        if choice.clicked() {
            controls.send(UseMethod(method));
        }
    }
}
