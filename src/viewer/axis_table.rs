//! A pair's shadows on the separating axes, as a table. The shadows panel and the lessons share it.

use super::{theme, widgets};
use crate::geometry::sat::{AxisTable, Shadows};
use bevy_egui::egui::{self, Align, Color32, Rect, RichText, Ui};

/// The least width of the names, and that of the figures, in type sizes. The bars get the rest.
const NAME_EMS: f32 = 5.4;
const FIGURE_EMS: f32 = 7.2;
const LEAST_ROW: f32 = 21.0;
/// A shadow with no length is still drawn this many points wide.
const THINNEST_BAR: f32 = 1.5;

/// The overlap of two shadows, or their gap.
pub fn figure(shadows: &Shadows, length: &dyn Fn(f64) -> String) -> String {
    if shadows.has_gap() { format!("gap {}", length(-shadows.overlap())) } else { length(shadows.overlap().max(0.0)) }
}

struct Row {
    name: String,
    /// The axes that it stands for, which have one direction.
    axes: Vec<usize>,
}

/// What the table lists.
pub struct Rows {
    rows: Vec<Row>,
    /// Of A and B.
    colours: [Color32; 2],
}

impl Rows {
    /// One for each axis, as a lesson steps through them.
    pub fn every(table: &AxisTable) -> Self {
        let rows = table.axes.iter().enumerate().map(|(index, axis)| Row { name: axis.label(), axes: vec![index] });
        Self { rows: rows.collect(), colours: theme::SIDES }
    }

    /// One for each direction. `name` is given the axes that have it.
    pub fn distinct(table: &AxisTable, colours: [Color32; 2], mut name: impl FnMut(&[usize]) -> String) -> Self {
        let groups = table.distinct().map(|(index, _)| table.alike(index));
        Self { rows: groups.map(|axes| Row { name: name(&axes), axes }).collect(), colours }
    }

    fn name_width(&self, ui: &Ui) -> f32 {
        let font = egui::TextStyle::Body.resolve(ui.style());
        let width = |row: &Row| ui.painter().layout_no_wrap(row.name.clone(), font.clone(), Color32::WHITE).size().x;
        self.rows.iter().map(|row| width(row) + 1.5 * font.size).fold(NAME_EMS * font.size, f32::max)
    }
}

/// The first `revealed` axes show their result. Returns the axis that was clicked.
pub fn table(
    ui: &mut Ui,
    table: &AxisTable,
    chosen: Option<usize>,
    revealed: usize,
    rows: &Rows,
    length: &dyn Fn(f64) -> String,
) -> Option<usize> {
    let colours = theme::palette(ui);
    let em = egui::TextStyle::Body.resolve(ui.style()).size;
    let (deciding, _) = table.deciding();
    let is_decided = revealed >= table.axes.len() || table.first_gap().is_some_and(|row| row < revealed);
    let name_width = rows.name_width(ui);
    let mut clicked = None;
    ui.scope(|ui| {
        ui.spacing_mut().item_spacing.y = 0.0;
        let (heading, _) = ui.allocate_exact_size(egui::vec2(ui.available_width(), em + 4.0), egui::Sense::hover());
        let heading = heading.with_min_x(heading.min.x + em).with_max_x(heading.max.x - 3.0);
        let quiet = |text: &str| (RichText::new(text).small(), colours.quiet);
        widgets::left_and_right(ui, heading, quiet("Axis"), quiet("Overlap"));
        for Row { name, axes } in &rows.rows {
            let index = axes[0];
            let is_chosen = chosen.is_some_and(|axis| axes.contains(&axis));
            let response = widgets::row(ui, (em + 5.0).max(LEAST_ROW), &format!("Axis {name}"), is_chosen);
            let (names, rest) = response.rect.split_left_right_at_x(response.rect.min.x + name_width);
            let (bars, values) = rest.split_left_right_at_x(rest.max.x - FIGURE_EMS * em);
            widgets::text_in(ui, names.with_min_x(names.min.x + em), Align::Min, name, colours.text);
            if is_decided && axes.contains(&deciding) {
                widgets::text_in(ui, names, Align::Min, RichText::new("▶").size(0.75 * em), colours.text);
            }
            if response.clicked() {
                clicked = Some(index);
            }
            let value = match table.axes[index].shadows {
                _ if index >= revealed => RichText::new("?").weak(),
                None => RichText::new("parallel").weak(),
                Some(shadows) => {
                    draw_bars(ui, bars.shrink2(egui::vec2(2.0, 4.0)), &shadows, rows.colours);
                    let text = RichText::new(figure(&shadows, length));
                    if shadows.has_gap() {
                        text.family(theme::bold()).color(theme::ink(ui, theme::GOOD))
                    } else {
                        let push = length(shadows.push().max(0.0));
                        response.on_hover_text(format!("A push of {push} parts these shadows"));
                        text
                    }
                }
            };
            let place = egui::UiBuilder::new().max_rect(values.shrink2(egui::vec2(3.0, 0.0)));
            ui.new_child(place.layout(egui::Layout::right_to_left(Align::Center)))
                .add(egui::Label::new(value).extend());
        }
    });
    clicked
}

/// Says what the mark in the table means, where no axis has a gap.
pub fn least_push(ui: &mut Ui, table: &AxisTable, length: &dyn Fn(f64) -> String) {
    let (deciding, shadows) = table.deciding();
    if !shadows.has_gap() {
        let name = table.axes[deciding].label();
        let push = length(shadows.push().max(0.0));
        widgets::hint(ui, &format!("▶ The least push, {push} on {name}, parts them."));
    }
}

/// A above B, on one scale.
fn draw_bars(ui: &Ui, rect: Rect, shadows: &Shadows, colours: [Color32; 2]) {
    let [low, high] = shadows.extent();
    let x = |along: f64| rect.min.x + ((along - low) / (high - low).max(f64::EPSILON)) as f32 * rect.width();
    let lanes = <[Rect; 2]>::from(rect.split_top_bottom_at_fraction(0.5));
    for (([from, to], lane), colour) in [shadows.a, shadows.b].into_iter().zip(lanes).zip(colours) {
        let bar = Rect::from_x_y_ranges(x(from)..=x(to).max(x(from) + THINNEST_BAR), lane.shrink(0.5).y_range());
        ui.painter().rect_filled(bar, 1, colour);
    }
}
