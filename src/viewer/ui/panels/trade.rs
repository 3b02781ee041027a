//! Setting the trade of the selection, of its family or of its file.

use crate::model::{ChosenTrades, ElementId, Trade};
use crate::viewer::edit::EditAction;
use crate::viewer::ui::controls::Controls;
use crate::viewer::widgets;
use bevy_egui::egui::{self, Ui};
use std::collections::BTreeMap;

/// `selection` is not empty. The family and the file are those of its first element.
pub fn show(ui: &mut Ui, controls: &Controls, selection: &[ElementId]) {
    let building = &controls.layout.building;
    // A new part has the trade of the straight that it is a piece of.
    let first = building.origin(selection[0]);
    let trade = building.element(first).trade;
    let is_alike = selection.iter().all(|&id| building.element(id).trade == trade);
    let title = format!("Trade: {}", if is_alike { trade.name() } else { "several" });
    egui::CollapsingHeader::new(title).id_salt("trade").show_unindented(ui, |ui| {
        let chosen = building.chosen_trades();
        let send = |change: &dyn Fn(&mut ChosenTrades)| {
            let mut trades = chosen.clone();
            change(&mut trades);
            controls.send(EditAction::SetTrades(trades));
        };
        if let Some(choice) = row(ui, "The selection", chosen.elements.get(&first)) {
            send(&|trades| selection.iter().for_each(|&id| set(&mut trades.elements, building.origin(id), choice)));
        }
        let family = building.family(first);
        if let Some(choice) = row(ui, &format!("Family {family}"), chosen.families.get(family)) {
            send(&|trades| set(&mut trades.families, family.to_owned(), choice));
        }
        let file = building.element(first).file;
        if !building.file(first).is_typed()
            && let Some(choice) = row(ui, &format!("All of {}", building.file(first).name()), chosen.files.get(&file))
        {
            send(&|trades| set(&mut trades.files, file, choice));
        }
    });
}

fn set<Key: Ord>(trades: &mut BTreeMap<Key, Trade>, key: Key, choice: Option<Trade>) {
    match choice {
        Some(trade) => trades.insert(key, trade),
        None => trades.remove(&key),
    };
}

fn row(ui: &mut Ui, subject: &str, current: Option<&Trade>) -> Option<Option<Trade>> {
    widgets::optional_choice(ui, ["Trade", subject], current.copied(), Trade::ALL, |option| {
        option.map_or("Not set", Trade::name)
    })
}
