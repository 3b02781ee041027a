//! The shadows of a pair on each axis. The lessons use the same table.

use crate::geometry::sat::{AxisTable, Shadows};
use crate::viewer::commands::{self, Menu};
use crate::viewer::shell::Viewer;
use crate::viewer::{theme, widgets};
use bevy_egui::egui::{self, Align, Rect, RichText, Ui};

pub fn show(ui: &mut Ui, viewer: &mut Viewer) {
    let (session, units) = (&mut viewer.session, viewer.settings.units);
    let (Some(pair), Some(explanation)) = (session.pair(), session.explanation()) else {
        return widgets::hint(
            ui,
            &widgets::for_platform(
                ui,
                "Click a clash, or Ctrl + click any two elements, to see their shadows on each of the fifteen axes.",
            ),
        );
    };
    for ((side, id), colour) in ["A", "B"].into_iter().zip(pair).zip(theme::SIDES) {
        ui.add(
            egui::Label::new(RichText::new(format!("{side}  {}", session.name(id))).color(theme::ink(ui, colour)))
                .truncate(),
        );
    }
    ui.add(egui::Label::new(explanation.sentence(|length| units.show(length))).wrap());
    if let Some(rule) = session.workspace.scene.clashes().dropped_by(crate::model::pair(pair[0], pair[1])) {
        widgets::hint(ui, &format!("Not listed, as intended contact: {}.", rule.description().to_lowercase()));
    }
    if let Some(row) =
        table(ui, &explanation.table, session.shown_axis, explanation.table.axes.len(), &|length| units.show(length))
    {
        session.shown_axis = Some(row).filter(|&row| session.shown_axis != Some(row));
    }
    widgets::hint(ui, "Click a row to draw it in the view.");
    commands::button(ui, viewer, Menu::Review, "Explain this clash");
}

/// The overlap of two shadows, or their gap.
pub fn figure(shadows: &Shadows, length: &dyn Fn(f64) -> String) -> String {
    if shadows.has_gap() { format!("gap {}", length(-shadows.overlap())) } else { length(shadows.overlap().max(0.0)) }
}

/// A row for each axis, of which the first `revealed` show their result. Returns the row clicked.
pub fn table(
    ui: &mut Ui,
    table: &AxisTable,
    chosen: Option<usize>,
    revealed: usize,
    length: &dyn Fn(f64) -> String,
) -> Option<usize> {
    let (colours, em, deciding) =
        (theme::palette(ui), egui::TextStyle::Body.resolve(ui.style()).size, table.deciding().0);
    let is_decided = revealed >= table.axes.len() || table.first_gap().is_some_and(|row| row < revealed);
    let mut clicked = None;
    ui.scope(|ui| {
        ui.spacing_mut().item_spacing.y = 0.0;
        let (heading, _) = ui.allocate_exact_size(egui::vec2(ui.available_width(), em + 4.0), egui::Sense::hover());
        let quiet = |text: &str| (RichText::new(text).small(), colours.quiet);
        widgets::left_and_right(
            ui,
            heading.with_min_x(heading.min.x + em).with_max_x(heading.max.x - 3.0),
            quiet("Axis"),
            quiet("Overlap"),
        );
        for (index, axis) in table.axes.iter().enumerate() {
            let name = axis.label();
            let response = widgets::row(ui, em + 8.0, &format!("Axis {name}"), chosen == Some(index));
            let (names, rest) = response.rect.split_left_right_at_x(response.rect.min.x + 5.4 * em);
            let (bars, values) = rest.split_left_right_at_x(rest.max.x - 7.2 * em);
            widgets::text_in(ui, names.with_min_x(names.min.x + em), Align::Min, name, colours.text);
            if is_decided && index == deciding {
                widgets::text_in(ui, names, Align::Min, RichText::new("▶").size(0.75 * em), colours.text);
            }
            let value = match axis.shadows {
                None => RichText::new("parallel").weak(),
                Some(_) if index >= revealed => RichText::new("?").weak(),
                Some(shadows) => {
                    draw_bars(ui, bars.shrink2(egui::vec2(2.0, 4.0)), &shadows);
                    let text = RichText::new(figure(&shadows, length));
                    if shadows.has_gap() { text.family(theme::bold()).color(theme::ink(ui, theme::GOOD)) } else { text }
                }
            };
            ui.new_child(
                egui::UiBuilder::new()
                    .max_rect(values.shrink2(egui::vec2(3.0, 0.0)))
                    .layout(egui::Layout::right_to_left(Align::Center)),
            )
            .add(egui::Label::new(value).extend());
            let push = axis
                .shadows
                .filter(|shadows| index < revealed && !shadows.has_gap())
                .map(|shadows| format!("Push {}", length(shadows.push().max(0.0))));
            let response = if let Some(push) = push { response.on_hover_text(push) } else { response };
            clicked = response.clicked().then_some(index).or(clicked);
        }
    });
    if is_decided && table.first_gap().is_none() {
        let (name, push) = (table.axes[deciding].label(), length(table.deciding().1.push().max(0.0)));
        widgets::hint(ui, &format!("▶ The boxes part soonest along {name}, with a push of {push}."));
    }
    clicked
}

/// A above B, on one scale.
fn draw_bars(ui: &Ui, rect: Rect, shadows: &Shadows) {
    let (low, high) = (shadows.a[0].min(shadows.b[0]), shadows.a[1].max(shadows.b[1]));
    let x = |along: f64| rect.min.x + ((along - low) / (high - low).max(1e-9)) as f32 * rect.width();
    let lanes = <[Rect; 2]>::from(rect.split_top_bottom_at_fraction(0.5));
    for ((span, lane), colour) in [shadows.a, shadows.b].into_iter().zip(lanes).zip(theme::SIDES) {
        ui.painter().rect_filled(
            Rect::from_x_y_ranges(x(span[0])..=x(span[1]).max(x(span[0]) + 1.5), lane.shrink(0.5).y_range()),
            1,
            colour,
        );
    }
}
