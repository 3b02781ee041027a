//! What stands in for the lists during a project's first check: its first conflicts, with no numbers or issues yet.

use crate::model::naming::noun;
use crate::model::{Nature, Pair};
use crate::scene::{Clashes, Layout};
use crate::viewer::{theme, widgets};
use crate::words::counted;
use bevy::ecs::prelude::*;
use bevy_egui::egui::Ui;

const SHOWN: usize = 12;

pub fn show(InMut(ui): InMut<Ui>, layout: Res<Layout>, clashes: Res<Clashes>) {
    let building = &layout.building;
    let count = counted(clashes.count_of(Nature::Conflict), "conflict");
    widgets::signal(ui, widgets::bold(format!("Checking… {count} so far")), theme::PENDING);
    widgets::hint(ui, "You can look around. This list is made when the check is done.");
    let conflicts = clashes.iter().filter(|(_, clash)| clash.nature() == Nature::Conflict);
    let mut pairs: Vec<Pair> = conflicts.map(|(pair, _)| pair).collect();
    // The check goes from the last pair to the first, so these lines stay as they are.
    pairs.sort_unstable_by(|a, b| b.cmp(a));
    for pair in pairs.into_iter().take(SHOWN) {
        let both = building.movable_first(pair);
        let [a, b] = both.map(|id| noun(building, id));
        ui.horizontal_wrapped(|ui| {
            widgets::signal(ui, format!("{a} in {b}"), theme::HARD);
            ui.weak(building.storey_name(both[0]));
        });
    }
}
