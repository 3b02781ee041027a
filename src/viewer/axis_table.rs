//! A pair's shadows on the separating axes, as a table. The Shadows panel and the lessons share it.

use super::{theme, widgets};
use crate::geometry::sat::{AxisTable, Shadows};
use bevy_egui::egui::{self, Align, Color32, Rect, RichText, Ui};

/// The widths of the names and of the figures, in type sizes. The bars get the rest.
const NAME_EMS: f32 = 5.4;
const FIGURE_EMS: f32 = 7.2;
const LEAST_ROW: f32 = 21.0;
/// A shadow with no length is still drawn this many points wide.
const THINNEST_BAR: f32 = 1.5;

/// The overlap of two shadows, or their gap.
pub fn figure(shadows: &Shadows, length: &dyn Fn(f64) -> String) -> String {
    if shadows.has_gap() { format!("gap {}", length(-shadows.overlap())) } else { length(shadows.overlap().max(0.0)) }
}

#[derive(Clone, Copy)]
pub struct Look {
    /// Of A and B.
    pub colours: [Color32; 2],
    /// Axes that repeat an earlier one are counted in its row, and the parallel ones are left out.
    pub is_folded: bool,
}

impl Look {
    pub const WHOLE: Self = Self { colours: theme::SIDES, is_folded: false };
}

/// A row for each axis, of which the first `revealed` show their result. Returns the row clicked.
pub fn table(
    ui: &mut Ui,
    table: &AxisTable,
    chosen: Option<usize>,
    revealed: usize,
    look: Look,
    length: &dyn Fn(f64) -> String,
) -> Option<usize> {
    let colours = theme::palette(ui);
    let em = egui::TextStyle::Body.resolve(ui.style()).size;
    let (deciding, deciding_shadows) = table.deciding();
    let is_decided = revealed >= table.axes.len() || table.first_gap().is_some_and(|row| row < revealed);
    let mut clicked = None;
    ui.scope(|ui| {
        ui.spacing_mut().item_spacing.y = 0.0;
        let (heading, _) = ui.allocate_exact_size(egui::vec2(ui.available_width(), em + 4.0), egui::Sense::hover());
        let heading = heading.with_min_x(heading.min.x + em).with_max_x(heading.max.x - 3.0);
        let quiet = |text: &str| (RichText::new(text).small(), colours.quiet);
        widgets::left_and_right(ui, heading, quiet("Axis"), quiet("Overlap"));
        for (index, axis) in table.axes.iter().enumerate() {
            let rows = if look.is_folded { table.alike(index) } else { vec![index] };
            if rows.first() != Some(&index) {
                continue;
            }
            let repeats = if rows.len() > 1 { format!(" +{}", rows.len() - 1) } else { String::new() };
            let name = axis.label() + &repeats;
            let mut response = widgets::row(
                ui,
                (em + 5.0).max(LEAST_ROW),
                &format!("Axis {name}"),
                chosen.is_some_and(|row| rows.contains(&row)),
            );
            if rows.len() > 1 {
                let names: Vec<String> = rows.iter().map(|&row| table.axes[row].label()).collect();
                response = response.on_hover_text(format!("One direction: {}", names.join(", ")));
            }
            let (names, rest) = response.rect.split_left_right_at_x(response.rect.min.x + NAME_EMS * em);
            let (bars, values) = rest.split_left_right_at_x(rest.max.x - FIGURE_EMS * em);
            widgets::text_in(ui, names.with_min_x(names.min.x + em), Align::Min, name, colours.text);
            if is_decided && rows.contains(&deciding) {
                widgets::text_in(ui, names, Align::Min, RichText::new("▶").size(0.75 * em), colours.text);
            }
            if response.clicked() {
                clicked = Some(index);
            }
            let value = match axis.shadows {
                _ if index >= revealed => RichText::new("?").weak(),
                None => RichText::new("parallel").weak(),
                Some(shadows) => {
                    draw_bars(ui, bars.shrink2(egui::vec2(2.0, 4.0)), &shadows, look.colours);
                    let text = RichText::new(figure(&shadows, length));
                    if shadows.has_gap() {
                        text.family(theme::bold()).color(theme::ink(ui, theme::GOOD))
                    } else {
                        response.on_hover_text(format!("Push {}", length(shadows.push().max(0.0))));
                        text
                    }
                }
            };
            let place = egui::UiBuilder::new().max_rect(values.shrink2(egui::vec2(3.0, 0.0)));
            ui.new_child(place.layout(egui::Layout::right_to_left(Align::Center)))
                .add(egui::Label::new(value).extend());
        }
    });
    if is_decided && table.first_gap().is_none() && !look.is_folded {
        let name = table.axes[deciding].label();
        let push = length(deciding_shadows.push().max(0.0));
        widgets::hint(ui, &format!("▶ The shadows part soonest along {name}, with a push of {push}."));
    }
    clicked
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
