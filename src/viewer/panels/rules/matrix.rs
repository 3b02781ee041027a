//! Open clashes by the trades of their two elements.

use crate::model::Trade;
use crate::viewer::session::Overview;
use crate::viewer::settings::LeftTab;
use crate::viewer::shell::Viewer;
use crate::viewer::theme;
use bevy_egui::egui::{self, RichText, Ui};

/// The width of the names at the left.
const NAMES: f32 = 44.0;

fn heading(ui: &mut Ui, trade: Trade, width: f32) {
    let short = match trade {
        Trade::Electrical => "Elec.",
        Trade::Structure => "Struct.",
        Trade::Architecture => "Arch.",
        _ => trade.name(),
    };
    ui.add_sized([width, 16.0], egui::Label::new(RichText::new(short).small().weak())).on_hover_text(trade.name());
}

pub fn show(ui: &mut Ui, viewer: &mut Viewer, overview: &Overview) {
    let scene = &viewer.session.workspace.scene;
    let width = (ui.available_width() - NAMES - 2.0) / overview.trades.len().max(1) as f32 - 2.5;
    let (has_rules, mut wanted) = (!scene.rules().rules.is_empty(), None);
    egui::Grid::new("matrix").spacing([2.0, 2.0]).min_col_width(0.0).show(ui, |ui| {
        ui.label("");
        overview.trades.iter().for_each(|&trade| heading(ui, trade, width));
        ui.end_row();
        for &row in &overview.trades {
            heading(ui, row, NAMES);
            for &column in &overview.trades {
                let count = overview.matrix[row as usize][column as usize];
                let fill =
                    theme::palette(ui).control.lerp_to_gamma(theme::HARD, (count as f32).ln_1p().min(6.0) / 11.0);
                // Under rules an empty cell may not have been checked at all, so it does not claim a zero.
                let text = match count {
                    0 if has_rules => "–".into(),
                    ..10_000 => count.to_string(),
                    _ => format!("{}k", count / 1000),
                };
                let cell = egui::Button::new(RichText::new(text).small()).fill(fill).small();
                if ui
                    .scope(|ui| (ui.spacing_mut().button_padding.x = 0.0, ui.add_sized([width, 20.0], cell)).1)
                    .inner
                    .on_hover_text(format!("List {} against {}", row.name(), column.name()))
                    .clicked()
                {
                    wanted = Some([Some(row), Some(column)]);
                }
            }
            ui.end_row();
        }
    });
    if let Some(trades) = wanted {
        (viewer.session.list.filter.trades, viewer.settings.left) = (trades, LeftTab::Clashes);
    }
}
