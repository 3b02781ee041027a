//! The quiet colour of each element, by trade, system or file, and what each colour means.

use crate::model::{Building, ElementId, Trade};
use crate::viewer::settings::ColourBy;
use crate::viewer::theme;
use bevy_egui::egui::Color32;
use std::collections::BTreeMap;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Legend {
    subject: ColourBy,
    pub entries: Vec<(String, Color32)>,
}

/// Authoring tools number their systems, and a hundred supply systems are one thing to the eye.
fn system(building: &Building, id: ElementId) -> &str {
    let name = &building.facts(building.host_or_self(id)).system;
    let stem = name.trim_end_matches(|letter: char| letter.is_ascii_digit() || " -_.:".contains(letter));
    if stem.is_empty() { name } else { stem }
}

impl Legend {
    pub(super) fn of(building: &Building, subject: ColourBy) -> Self {
        let entries = match subject {
            ColourBy::Trade => {
                building.trades().into_iter().map(|trade| (trade.name().into(), theme::trade(trade))).collect()
            }
            ColourBy::File => {
                building.files.iter().map(|file| file.name()).zip(theme::SERIES.into_iter().cycle()).collect()
            }
            ColourBy::System => {
                let mut counts = BTreeMap::<&str, usize>::new();
                for name in building.ids().map(|id| system(building, id)).filter(|name| !name.is_empty()) {
                    *counts.entry(name).or_default() += 1;
                }
                let mut names = Vec::from_iter(counts);
                names.sort_by_key(|&(_, count)| std::cmp::Reverse(count));
                let rest = if names.len() > theme::SERIES.len() { "Other systems, or none" } else { "No system" };
                let largest = names.into_iter().map(|(name, _)| name.into()).zip(theme::SERIES);
                largest.chain([(rest.into(), theme::trade(Trade::Other))]).collect()
            }
        };
        Self { subject, entries }
    }

    pub(super) fn colour(&self, building: &Building, id: ElementId) -> Color32 {
        let element = building.element(id);
        match self.subject {
            ColourBy::Trade => theme::trade(element.trade),
            ColourBy::File => theme::SERIES[element.file as usize % theme::SERIES.len()],
            ColourBy::System => {
                let entry = self.entries.iter().find(|(name, _)| name == system(building, id));
                entry.map_or(theme::trade(Trade::Other), |(_, colour)| *colour)
            }
        }
    }
}
