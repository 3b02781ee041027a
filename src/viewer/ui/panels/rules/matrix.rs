//! Open conflicts by the trades of their two elements.

use crate::model::{Nature, Trade};
use crate::review::listing::filter::Filter;
use crate::viewer::review::{ListAction, Overview};
use crate::viewer::settings::{LeftTab, SettingsAction};
use crate::viewer::theme;
use crate::viewer::ui::controls::Controls;
use bevy_egui::egui::{self, RichText, Ui};

/// The width of the names at the left.
const NAMES: f32 = 44.0;
/// A cell reddens with the logarithm of its count, but not so far that its figure is hard to read.
const HEAT_A_LOG: f32 = 0.09;
const MOST_HEAT: f32 = 0.55;

fn heading(ui: &mut Ui, trade: Trade, width: f32) {
    let short = match trade {
        Trade::Electrical => "Elec.",
        Trade::Structure => "Struct.",
        Trade::Architecture => "Arch.",
        _ => trade.name(),
    };
    ui.add_sized([width, 16.0], egui::Label::new(RichText::new(short).small().weak())).on_hover_text(trade.name());
}

pub fn show(ui: &mut Ui, controls: &Controls, overview: &Overview, filter: &Filter) {
    let width = (ui.available_width() - NAMES - 2.0) / overview.trades.len().max(1) as f32 - 2.5;
    let has_rules = !controls.layout.rules().rules.is_empty();
    egui::Grid::new("matrix").spacing([2.0, 2.0]).min_col_width(0.0).show(ui, |ui| {
        ui.spacing_mut().button_padding.x = 0.0;
        ui.label("");
        for &trade in &overview.trades {
            heading(ui, trade, width);
        }
        ui.end_row();
        for &row in &overview.trades {
            heading(ui, row, NAMES);
            for &column in &overview.trades {
                let cell = cell(ui, overview.matrix[row as usize][column as usize], has_rules);
                let tip = format!("List {} against {}", row.name(), column.name());
                if ui.add_sized([width, 20.0], cell).on_hover_text(tip).clicked() {
                    let trades = [Some(row), Some(column)];
                    controls.send(ListAction::filter(Filter {
                        trades,
                        nature: Some(Nature::Conflict),
                        ..filter.clone()
                    }));
                    controls.send(SettingsAction::Left(LeftTab::Clashes));
                }
            }
            ui.end_row();
        }
    });
}

fn cell(ui: &Ui, count: usize, has_rules: bool) -> egui::Button<'static> {
    let heat = ((count as f32).ln_1p() * HEAT_A_LOG).min(MOST_HEAT);
    // Under rules an empty cell may not have been checked at all, so it does not claim a zero.
    let text = match count {
        0 if has_rules => "–".into(),
        ..10_000 => count.to_string(),
        _ => format!("{}k", count / 1000),
    };
    egui::Button::new(RichText::new(text).small())
        .fill(theme::palette(ui).control.lerp_to_gamma(theme::HARD, heat))
        .small()
}
