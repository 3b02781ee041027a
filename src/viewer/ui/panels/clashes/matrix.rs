//! The overview of the list: its open clashes by the trades of their two elements. A click narrows the list to a cell or a trade.

use crate::model::Trade;
use crate::review::listing::filter::Filter;
use crate::viewer::review::{ClashList, ListAction};
use crate::viewer::theme;
use crate::viewer::ui::controls::Controls;
use bevy_egui::egui::{self, RichText, Ui};

/// The width of the names at the left.
const NAMES: f32 = 44.0;
const LINE: f32 = 16.0;
const GAP: f32 = 2.0;
/// A cell reddens with the logarithm of its count, but not so far that its figure is hard to read.
const HEAT_A_LOG: f32 = 0.09;
const MOST_HEAT: f32 = 0.55;

pub fn show(ui: &mut Ui, controls: &Controls, list: &ClashList) {
    let count = |row: Trade, column: Trade| if row <= column { list.matrix[row as usize][column as usize] } else { 0 };
    let rows =
        Vec::from_iter(Trade::ALL.into_iter().filter(|&row| Trade::ALL.iter().any(|&column| count(row, column) > 0)));
    let columns =
        Vec::from_iter(Trade::ALL.into_iter().filter(|&column| rows.iter().any(|&row| count(row, column) > 0)));
    if rows.len() * columns.len() <= 1 && list.filter.trades == [None; 2] {
        return;
    }
    let width = (ui.available_width() - NAMES) / columns.len().max(1) as f32 - GAP;
    let switch = |ui: &mut Ui, button: egui::Button, width: f32, trades: [Option<Trade>; 2]| {
        let is_on = list.filter.trades == trades || list.filter.trades == [trades[1], trades[0]];
        let button = if is_on { button.fill(ui.visuals().selection.bg_fill) } else { button };
        let names = Vec::from_iter(trades.iter().flatten().map(|trade| trade.name()));
        let tip = format!("List {}", names.join(" against "));
        let response = ui.add_sized([width, LINE], button.small());
        response.widget_info(|| egui::WidgetInfo::selected(egui::WidgetType::Button, true, is_on, &tip));
        if response.on_hover_text(&tip).clicked() {
            controls.send(ListAction::filter(Filter {
                trades: if is_on { [None; 2] } else { trades },
                ..list.filter.clone()
            }));
        }
    };
    egui::Grid::new("matrix").spacing([GAP, GAP]).min_col_width(0.0).min_row_height(LINE).show(ui, |ui| {
        ui.spacing_mut().button_padding.x = 0.0;
        ui.spacing_mut().interact_size.y = LINE;
        ui.allocate_space(egui::vec2(NAMES, LINE));
        for &column in &columns {
            switch(ui, heading(column), width, [Some(column), None]);
        }
        ui.end_row();
        for &row in &rows {
            switch(ui, heading(row), NAMES, [Some(row), None]);
            for &column in &columns {
                // Under rules an empty cell may not have been checked at all, so none claims a zero.
                match count(row, column) {
                    0 => _ = ui.allocate_space(egui::vec2(width, LINE)),
                    count => switch(ui, cell(ui, count), width, [Some(row), Some(column)]),
                }
            }
            ui.end_row();
        }
    });
}

fn heading(trade: Trade) -> egui::Button<'static> {
    let short = match trade {
        Trade::Electrical => "Elec.",
        Trade::Structure => "Struct.",
        Trade::Architecture => "Arch.",
        _ => trade.name(),
    };
    egui::Button::new(RichText::new(short).small().weak()).fill(egui::Color32::TRANSPARENT)
}

fn cell(ui: &Ui, count: usize) -> egui::Button<'static> {
    let heat = ((count as f32).ln_1p() * HEAT_A_LOG).min(MOST_HEAT);
    let text = if count < 10_000 { count.to_string() } else { format!("{}k", count / 1000) };
    egui::Button::new(RichText::new(text).small()).fill(theme::palette(ui).control.lerp_to_gamma(theme::HARD, heat))
}
