//! The chart of open conflicts, round by round and trade by trade.

use crate::model::Trade;
use crate::review::listing::filter::{Deadline, Filter, Terms};
use crate::review::listing::trend::{self, Point, Trend};
use crate::viewer::review::{ClashList, ListAction, ShownTrend};
use crate::viewer::settings::{LeftTab, SettingsAction};
use crate::viewer::ui::controls::Controls;
use crate::viewer::{theme, widgets};
use crate::words::{counted, grouped};
use bevy::ecs::prelude::*;
use bevy_egui::egui::{self, Align, Color32, Rect, RichText, Sense, Ui};

const CHART_HEIGHT: f32 = 220.0;
/// A line of type over or under a bar.
const LINE: f32 = 15.0;
/// Each bar has at least this much room, and fills this share of it.
const LEAST_COLUMN: f32 = 46.0;
const BAR_SHARE: f32 = 0.55;
const WIDEST_BAR: f32 = 56.0;
/// What is overdue stands beside the bar, this wide.
const OVERDUE_BAR: f32 = 4.0;
const NO_ROUNDS: &str = "A round is added each time that new exports of the models are loaded.";

pub fn show(InMut(ui): InMut<Ui>, controls: Controls, shown: Res<ShownTrend>, list: Res<ClashList>) {
    let trend = &shown.0;
    let [.., before, now] = &trend.points[..] else { return };
    widgets::section(ui, "Open conflicts");
    chart(ui, trend);
    if trend.points.len() == 2 {
        widgets::hint(ui, NO_ROUNDS);
    }
    widgets::section(ui, "By the trade that would move");
    for trade in trend.trades() {
        let [was, is] = [before, now].map(|point| point.open[trade as usize]);
        let change = if was == is { String::new() } else { format!(" ({:+})", is as i64 - was as i64) };
        ui.horizontal(|ui| {
            ui.label(RichText::new("■").color(colour(trade)));
            widgets::fact(ui, trade.name(), format!("{}{change}", grouped(is as u64)));
        });
    }
    widgets::section(ui, "Overdue");
    if trend.overdue_issues == 0 {
        return widgets::hint(ui, "Nothing is overdue.");
    }
    let words = format!("{}, with {}", counted(trend.overdue_issues, "issue"), counted(now.overdue, "conflict"));
    widgets::signal(ui, words, theme::HARD);
    if widgets::button(ui, true, "List what is overdue", "Filter the list of clashes").clicked() {
        let terms = Terms { deadline: Some(Deadline::Overdue), ..Terms::default() };
        controls.send(ListAction::filter(Filter { terms, ..list.filter.cleared() }));
        controls.send(SettingsAction::Left(LeftTab::Clashes));
    }
}

fn colour(trade: Trade) -> Color32 {
    let [red, green, blue] = trend::colour(trade);
    Color32::from_rgb(red, green, blue)
}

fn chart(ui: &mut Ui, trend: &Trend) {
    let (rect, _) = ui.allocate_exact_size(egui::vec2(ui.available_width(), CHART_HEIGHT), Sense::hover());
    let points = trend.latest((rect.width() / LEAST_COLUMN) as usize);
    let width = rect.width() / points.len() as f32;
    let floor = rect.max.y - 2.0 * LINE;
    ui.painter().hline(rect.x_range(), floor, (1.0, theme::palette(ui).rule));
    let height_of_one = (floor - rect.min.y - LINE) / trend.most().max(1) as f32;
    for (index, point) in points.into_iter().enumerate() {
        let left = rect.min.x + index as f32 * width;
        let room = Rect::from_x_y_ranges(left..=left + width, rect.y_range());
        bar(ui, room, floor, height_of_one, point);
        let words = format!("{}: {} open, {} overdue", point.name, grouped(point.total() as u64), point.overdue);
        let response = ui.interact(room, ui.id().with(index), Sense::hover());
        response.widget_info(|| egui::WidgetInfo::labeled(egui::WidgetType::Label, true, &words));
        response.on_hover_ui(|ui| {
            ui.label(&words);
            for trade in trend.trades() {
                ui.weak(format!("{}: {}", trade.name(), point.open[trade as usize]));
            }
        });
    }
}

fn bar(ui: &Ui, room: Rect, floor: f32, height_of_one: f32, point: &Point) {
    let colours = theme::palette(ui);
    let half = (room.width() * BAR_SHARE).min(WIDEST_BAR) / 2.0;
    let [left, right] = [room.center().x - half, room.center().x + half];
    let mut top = floor;
    for trade in Trade::ALL {
        let height = point.open[trade as usize] as f32 * height_of_one;
        ui.painter().rect_filled(Rect::from_x_y_ranges(left..=right, top - height..=top), 0, colour(trade));
        top -= height;
    }
    if point.overdue > 0 {
        let height = (point.overdue as f32 * height_of_one).max(OVERDUE_BAR);
        let late = Rect::from_x_y_ranges(right + 1.0..=right + 1.0 + OVERDUE_BAR, floor - height..=floor);
        ui.painter().rect_filled(late, 0, theme::ink(ui, theme::HARD));
    }
    let write = |from: f32, words: String, colour: Color32| {
        let line = Rect::from_x_y_ranges(room.x_range(), from..=from + LINE);
        widgets::text_in(ui, line, Align::Center, RichText::new(words).small(), colour);
    };
    write(top - LINE, grouped(point.total() as u64), colours.text);
    write(floor, point.name.clone(), colours.text);
    write(floor + LINE, point.date.strftime("%-d %b").to_string(), colours.quiet);
}
