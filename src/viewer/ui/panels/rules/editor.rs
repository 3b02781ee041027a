//! The fields of one rule.

use super::context::{Context, EVERYTHING};
use super::picker;
use super::set::{self, Renaming};
use crate::model::rules::{Keep, NamedSets, Rule, Set};
use crate::viewer::review::Values;
use crate::viewer::{theme, widgets};
use crate::words::counted;
use bevy_egui::egui::{self, RichText, Ui};

const VALUE_WIDTH: f32 = 120.0;

/// `sizes` are those of its two sets.
pub fn show(
    ui: &mut Ui,
    context: &Context,
    rule: &mut Rule,
    sizes: [usize; 2],
    named: &mut NamedSets,
) -> Option<Renaming> {
    let units = context.controls.units();
    if let Some(name) = widgets::text_field(ui, "The rule's name", &rule.name, ui.available_width() - 8.0) {
        rule.name = name;
    }
    if rule.keeps == Keep::Headroom {
        row(ui, "Clear height", |ui| {
            let height = widgets::size_field(ui, "The least clear height", rule.clearance.unwrap_or_default(), units);
            rule.clearance = height.or(rule.clearance);
        });
        rooms(ui, context, &mut rule.rooms);
        return side(ui, context, "What may hang", &mut rule.sets, 1, sizes, named);
    }
    let renaming = if rule.name == EVERYTHING && rule.sets[0] == rule.sets[1] {
        // What is left out of one side only would still be checked from the other.
        let renaming = side(ui, context, "Checked", &mut rule.sets, 0, sizes, named);
        rule.sets[1] = rule.sets[0].clone();
        renaming
    } else {
        let of_a = side(ui, context, "Set A", &mut rule.sets, 0, sizes, named);
        side(ui, context, "Set B", &mut rule.sets, 1, sizes, named).or(of_a)
    };
    for (name, limit) in [("Tolerance", &mut rule.tolerance), ("Clearance", &mut rule.clearance)] {
        row(ui, name, |ui| {
            let hint = format!("Usual {}", name.to_lowercase());
            widgets::optional_size_field(ui, &hint, limit, VALUE_WIDTH - 8.0, units);
        });
    }
    row(ui, "Keep it", |ui| {
        let words = |keeps: &Keep| match keeps {
            Keep::Above => "only above A".into(),
            Keep::Below => "only below A".into(),
            Keep::AllRound | Keep::Headroom => "all round".into(),
        };
        let ways = [Keep::AllRound, Keep::Above, Keep::Below];
        widgets::choice(ui, "Where the clearance is kept", VALUE_WIDTH, &mut rule.keeps, ways, words);
    });
    ui.checkbox(&mut rule.between_files, "Only between files").on_hover_text("Leave out pairs within one file");
    renaming
}

fn row(ui: &mut Ui, name: &str, value: impl FnOnce(&mut Ui)) {
    egui::Sides::new().show(ui, |ui| ui.weak(name), value);
}

fn rooms(ui: &mut Ui, context: &Context, rooms: &mut Vec<String>) {
    let mut values = Values::new();
    for room in context.controls.layout.building.rooms.all() {
        *values.entry(room.name.clone()).or_default() += 1;
    }
    ui.horizontal_wrapped(|ui| {
        picker::add(ui, "room", rooms, || &values);
        picker::entries(ui, "room", rooms);
        if rooms.is_empty() {
            ui.weak("Everywhere");
        }
    });
}

/// One of the two sets, under the colour that its members have in the view.
fn side(
    ui: &mut Ui,
    context: &Context,
    name: &str,
    sets: &mut [Set; 2],
    index: usize,
    sizes: [usize; 2],
    named: &mut NamedSets,
) -> Option<Renaming> {
    let title = match sizes[index] {
        0 => RichText::new(format!("{name}: ⚠ matches nothing")).color(theme::ink(ui, theme::CLEARANCE)),
        size => {
            RichText::new(format!("{name}: {}", counted(size, "element"))).color(theme::ink(ui, theme::SIDES[index]))
        }
    };
    let header = egui::CollapsingHeader::new(title).id_salt(name);
    let shown =
        header.show_unindented(ui, |ui| ui.push_id(name, |ui| set::show(ui, context, &mut sets[index], named)).inner);
    if shown.body_response.is_some() {
        context.open_sets.borrow_mut()[index] = true;
    }
    shown.body_returned.flatten()
}
