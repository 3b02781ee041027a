//! A pair's shadows on the separating axes, as a table and in a view. The Shadows panel and the lessons share them.

use super::pen::Pen;
use super::{theme, widgets};
use crate::geometry::sat::{AxisTable, Shadows};
use crate::geometry::{Obb, Vec3, across};
use bevy_egui::egui::{self, Align, Color32, Rect, RichText, Ui};

/// The widths of the names and of the figures, in type sizes. The bars get the rest.
const NAME_EMS: f32 = 5.4;
const FIGURE_EMS: f32 = 7.2;
/// A shadow with no length is still drawn this many points wide.
const THINNEST_BAR: f32 = 1.5;
/// The axis is drawn this share of the view to one side of the pair, and the separating plane is as large.
const ASIDE: f64 = 0.27;
/// A corner that is more than this many times as far off as the axis gets no line.
const FURTHEST_CORNER: f64 = 2.5;
/// A dashed line starts at the corner that casts the shadow's end. Of corners that tie, it takes the nearest.
const CASTING_WEIGHT: f64 = 1e4;

/// The overlap of two shadows, or their gap.
pub fn figure(shadows: &Shadows, length: &dyn Fn(f64) -> String) -> String {
    if shadows.has_gap() { format!("gap {}", length(-shadows.overlap())) } else { length(shadows.overlap().max(0.0)) }
}

/// Directions whose cosine is above this are one axis.
const SAME_AXIS: f64 = 1.0 - 1e-9;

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

/// The rows that have the same direction as this one, in order.
pub fn alike(table: &AxisTable, row: usize) -> Vec<usize> {
    let direction = |index: usize| table.axes[index].shadows.map(|shadows| shadows.direction);
    let is_alike =
        |&other: &usize| direction(row).zip(direction(other)).is_some_and(|(a, b)| a.dot(b).abs() > SAME_AXIS);
    (0..table.axes.len()).filter(is_alike).collect()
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
            let rows = if look.is_folded { alike(table, index) } else { vec![index] };
            if rows.first() != Some(&index) {
                continue;
            }
            let repeats = if rows.len() > 1 { format!(" +{}", rows.len() - 1) } else { String::new() };
            let name = axis.label() + &repeats;
            let mut response =
                widgets::row(ui, em + 8.0, &format!("Axis {name}"), chosen.is_some_and(|row| rows.contains(&row)));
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
                None => RichText::new("parallel").weak(),
                Some(_) if index >= revealed => RichText::new("?").weak(),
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
        widgets::hint(ui, &format!("▶ The boxes part soonest along {name}, with a push of {push}."));
    }
    clicked
}

/// From the lower end of either shadow to the upper end of either.
fn extent(shadows: &Shadows) -> [f64; 2] {
    [shadows.a[0].min(shadows.b[0]), shadows.a[1].max(shadows.b[1])]
}

/// A above B, on one scale.
fn draw_bars(ui: &Ui, rect: Rect, shadows: &Shadows, colours: [Color32; 2]) {
    let [low, high] = extent(shadows);
    let x = |along: f64| rect.min.x + ((along - low) / (high - low).max(f64::EPSILON)) as f32 * rect.width();
    let lanes = <[Rect; 2]>::from(rect.split_top_bottom_at_fraction(0.5));
    for (([from, to], lane), colour) in [shadows.a, shadows.b].into_iter().zip(lanes).zip(colours) {
        let bar = Rect::from_x_y_ranges(x(from)..=x(to).max(x(from) + THINNEST_BAR), lane.shrink(0.5).y_range());
        ui.painter().rect_filled(bar, 1, colour);
    }
}

/// An axis through `near` with both shadows on it, and the separating plane if they have a gap.
/// With no `caption`, the plane is left out too, since it gives the answer away.
pub fn shadows_on_axis(pen: &Pen, boxes: [(&Obb, Color32); 2], shadows: &Shadows, near: Vec3, caption: Option<&str>) {
    let direction = shadows.direction;
    let [right, up, forward] = pen.lens.axes;
    let point = pen.lens.scale_at(near);
    let aside = point * f64::from(pen.lens.rect.size().min_elem()) * ASIDE;
    // The axis goes below the pair, or to its right if it is upright.
    let side = direction.cross(forward).try_normalize().unwrap_or(right);
    let side = if side.dot(right * 0.2 - up) < 0.0 { -side } else { side };
    let base = near + side * aside;
    let at = |along: f64| base + direction * (along - base.dot(direction));
    let [low, high] = extent(shadows);
    pen.arrow([at(low - 30.0 * point), at(high + 40.0 * point)], 1.4, pen.colours.text);
    for (index, (span, (obb, colour))) in [shadows.a, shadows.b].into_iter().zip(boxes).enumerate() {
        let lift = side * point * if index == 0 { -5.0 } else { 5.0 };
        pen.line(span.map(|end| at(end) + lift), 7.0, colour);
        for end in span {
            let cost = |corner: &Vec3| (corner.dot(direction) - end).abs() * CASTING_WEIGHT + corner.distance(at(end));
            let corner = obb.corners().into_iter().min_by(|p, q| cost(p).total_cmp(&cost(q))).unwrap_or(obb.center);
            // The corner of a long beam may be far out of view.
            let beside = near + direction * (end - near.dot(direction));
            pen.dashed(
                [if corner.distance(beside) < FURTHEST_CORNER * aside { corner } else { beside }, at(end)],
                1.0,
                colour,
            );
        }
    }
    let Some(caption) = caption else { return };
    let middle = shadows.a[0].max(shadows.b[0]).midpoint(shadows.a[1].min(shadows.b[1]));
    if shadows.has_gap() {
        let center = near + direction * (middle - near.dot(direction));
        let [u, v] = across(direction).map(|way| way * aside);
        pen.sheet(&[center - u - v, center + u - v, center + u + v, center - u + v], theme::GOOD);
    }
    pen.label(at(middle) + side * point * 26.0, caption, if shadows.has_gap() { theme::GOOD } else { theme::HARD });
}
