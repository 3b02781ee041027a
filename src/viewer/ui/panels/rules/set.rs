//! The fields of one set.

use super::context::Context;
use super::picker;
use crate::model::Trade;
use crate::model::rules::{Field, NamedSets, Set};
use crate::viewer::widgets;
use bevy_egui::egui::{self, Ui};

/// A named set is to have another name, in every rule.
pub struct Renaming {
    pub old: String,
    pub new: String,
}

/// A set of a rule. One that only refers to a named set shows the fields of that.
pub fn show(ui: &mut Ui, context: &Context, set: &mut Set, named: &mut NamedSets) -> Option<Renaming> {
    let renaming = name_row(ui, context, set, named);
    let is_reference = *set == Set { within: set.within.clone(), ..Set::default() };
    let names = Vec::from_iter(named.keys().cloned());
    match set.within.clone().and_then(|name| named.get_mut(&name)) {
        // A named set refers to no other from here, so that none can come to refer to itself.
        Some(shared) if is_reference => with_exception(ui, context, shared, &[]),
        _ => with_exception(ui, context, set, &names),
    }
    renaming
}

fn name_row(ui: &mut Ui, context: &Context, set: &mut Set, named: &mut NamedSets) -> Option<Renaming> {
    let half = widgets::half_width(ui);
    let mut renaming = None;
    ui.horizontal(|ui| {
        let parse = |text: &str| match text.trim() {
            "" => Err("Give it a name".into()),
            name if named.contains_key(name) => Err("Another set has this name".into()),
            name => Ok(name.to_owned()),
        };
        let typed = widgets::field(ui, "Name this set", set.within.clone().unwrap_or_default(), half - 8.0, parse);
        match (typed, set.within.clone()) {
            (Some(name), Some(old)) => renaming = Some(Renaming { old, new: name }),
            (Some(name), None) => {
                let reference = Set { within: Some(name.clone()), ..Set::default() };
                named.insert(name, std::mem::replace(set, reference));
            }
            (None, _) if named.is_empty() => {}
            (None, mut chosen) => {
                if choose_named(ui, half, &mut chosen, named.keys().cloned()) {
                    let own =
                        if chosen.is_none() { set.within.as_ref().and_then(|name| named.get(name)) } else { None };
                    *set = own.cloned().unwrap_or(Set { within: chosen, ..Set::default() });
                }
            }
        }
    });
    let uses = set.within.as_ref().map_or(0, |name| context.controls.layout.rules().uses_of(name));
    if uses > 1 {
        widgets::hint(ui, &format!("It is used in {uses} places, and changes in all of them."));
    }
    renaming
}

fn choose_named(ui: &mut Ui, width: f32, chosen: &mut Option<String>, names: impl Iterator<Item = String>) -> bool {
    let words = |name: &Option<String>| name.clone().unwrap_or("No named set".into());
    widgets::choice(ui, "Use a named set", width, chosen, widgets::any_or(names), words)
}

/// `names` are those of the sets that it may leave out.
fn with_exception(ui: &mut Ui, context: &Context, set: &mut Set, names: &[String]) {
    fields(ui, context, set);
    let mut leaves_out = set.except.is_some();
    ui.checkbox(&mut leaves_out, "Except").on_hover_text("Leave some of these out");
    set.except = leaves_out.then(|| set.except.take().unwrap_or_default());
    if let Some(except) = &mut set.except {
        ui.indent("except", |ui| {
            if !names.is_empty() || except.within.is_some() {
                choose_named(ui, ui.available_width(), &mut except.within, names.iter().cloned());
            }
            fields(ui, context, except);
        });
    }
}

fn fields(ui: &mut Ui, context: &Context, set: &mut Set) {
    let is_offered = |trade: &Trade| context.overview.trades.contains(trade) || set.trades.contains(trade);
    let offered = Vec::from_iter(Trade::ALL.into_iter().filter(is_offered));
    widgets::toggles(
        ui,
        &mut set.trades,
        offered,
        Trade::name,
        "Put this trade in the set; with none, any trade is in it",
    );
    for field in Field::ALL {
        if !set.entries(field).is_empty() {
            ui.horizontal_wrapped(|ui| {
                ui.weak(field.noun());
                picker::entries(ui, field.noun(), set.entries_mut(field));
            });
        }
    }
    // The rows above come and go, and an open list must keep its id.
    ui.scope_builder(egui::UiBuilder::new().id(ui.id().with("pickers")), |ui| {
        ui.horizontal_wrapped(|ui| {
            ui.spacing_mut().item_spacing.x = 3.0;
            for field in Field::ALL {
                let values = || context.stock.of(&context.controls.layout.building, field);
                picker::add(ui, field.noun(), set.entries_mut(field), values);
            }
        });
    });
    ui.horizontal(|ui| {
        ui.weak("Size").on_hover_text("The larger side of a duct, pipe or tray, without its insulation");
        let width = widgets::half_width(ui) - 8.0;
        for (hint, size) in [("at least", &mut set.size_from), ("under", &mut set.size_below)] {
            widgets::optional_size_field(ui, hint, size, width, context.controls.units());
        }
    });
}
