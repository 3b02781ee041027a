//! One row of the clash list.

use crate::model::length::Units;
use crate::model::pair;
use crate::review::{Status, groups};
use crate::viewer::session::Session;
use crate::viewer::{theme, widgets};
use crate::words::grouped;
use bevy_egui::egui::{self, RichText, Ui};

/// Returns whether it was clicked.
pub fn clash(ui: &mut Ui, session: &Session, index: usize, nested: bool, units: Units) -> bool {
    let (scene, record, colours) =
        (&session.workspace.scene, &session.workspace.ledger.records[index], theme::palette(ui));
    let live = record.both().and_then(|[a, b]| scene.clashes().get(pair(a, b)));
    // The ledger waits for a drag to end, but the row follows the scene meanwhile.
    let (status, colour) = match live {
        None if scene.is_pending() && record.status.is_open() => ("pending", theme::ink(ui, theme::PENDING)),
        None if session.drag.is_some() && record.status.is_open() => ("cleared", theme::ink(ui, theme::GOOD)),
        Some(_) if session.drag.is_some() && record.status == Status::FixProposed => {
            ("back", theme::ink(ui, theme::HARD))
        }
        _ => (record.status.name(), theme::status(ui, record.status)),
    };
    let size =
        live.map_or(String::new(), |clash| clash.measure.map_or("…".into(), |measure| units.show(measure.size())));
    let (tint, mark) = live.map_or((theme::GOOD, "✓"), |clash| theme::kind(clash.kind()));
    let (tint, mark) =
        if live.is_none() && matches!(status, "missing" | "pending") { (colours.quiet, "?") } else { (tint, mark) };
    let [a, b] = [&record.a, &record.b].map(|side| widgets::short_name(side.label()));
    let response = widgets::row(
        ui,
        theme::TALL_ROW,
        &format!("#{} {a} × {b}: {status}", record.number),
        session.chosen.contains(&index),
    );
    let (top, bottom) =
        widgets::two_lines(response.rect.with_min_x(response.rect.min.x + if nested { 14.0 } else { 0.0 }));
    widgets::text_in(ui, top, egui::Align::Min, mark, theme::ink(ui, tint));
    let indent = |rect: egui::Rect| rect.with_min_x(rect.min.x + 17.0);
    let before_size =
        indent(top).with_max_x(top.max.x - 8.0 - widgets::text_in(ui, top, egui::Align::Max, size, colours.text));
    widgets::name_in(ui, before_size, &format!("{}  {a}", record.number), |text| RichText::new(text), colours.text);
    let place =
        [groups::storey(scene.building(), record), &scene.building().grid_crossing(record.point.into())].join(" ");
    let after_status = indent(bottom).with_max_x(
        bottom.max.x - 8.0 - widgets::text_in(ui, bottom, egui::Align::Max, RichText::new(status).small(), colour),
    );
    let small = |text: &str| RichText::new(text).small();
    let place_room = after_status.with_min_x(after_status.center().x + 20.0);
    let taken = widgets::text_in(ui, place_room, egui::Align::Max, small(place.trim()), colours.quiet);
    widgets::name_in(ui, after_status.with_max_x(after_status.max.x - taken - 8.0), &b, small, colours.quiet);
    response.on_hover_text(format!("{a}\n{b}\n{place}")).clicked()
}

/// Returns its records if it was clicked.
pub fn group(ui: &mut Ui, session: &mut Session, index: usize) -> Option<Vec<usize>> {
    let (group, colours) = (session.list.groups.get(index)?, theme::palette(ui));
    let (first, records) = (group.records[0], &session.workspace.ledger.records);
    let statuses = || group.records.iter().map(|&record| records[record].status);
    let (status, colour) = match records[first].status {
        status if statuses().all(|other| other == status) => (status.name().into(), theme::status(ui, status)),
        _ => {
            let open: Vec<Status> = statuses().filter(|status| status.is_open()).collect();
            let shared = open.first().filter(|&first| open.iter().all(|other| other == first));
            (format!("{} {}", open.len(), shared.map_or("open", |status| status.name())), colours.quiet)
        }
    };
    let title = group.title.split(" × ").map(widgets::short_name).collect::<Vec<_>>();
    let response = widgets::row(
        ui,
        theme::TALL_ROW,
        &format!("{}: {status}", title.join(" × ")),
        session.chosen.len() == group.records.len() && session.chosen.contains(&first),
    );
    let (top, bottom) = widgets::two_lines(response.rect.with_min_x(response.rect.min.x + 17.0));
    widgets::left_and_right(
        ui,
        top,
        (widgets::bold(&title[0]), colours.text),
        (grouped(group.records.len() as u64), colours.text),
    );
    widgets::left_and_right(
        ui,
        bottom,
        (RichText::new(title[1..].join(" × ")).small(), colours.quiet),
        (RichText::new(&status).small(), colour),
    );
    let (fold, is_open) =
        (response.rect.with_max_x(response.rect.min.x + 22.0), session.list.unfolded.contains(&first));
    widgets::text_in(
        ui,
        fold,
        egui::Align::Center,
        RichText::new(if is_open { "▼" } else { "▶" }).size(9.0),
        colours.quiet,
    );
    let chosen = response.on_hover_text(title.join("\n")).clicked().then(|| group.records.clone());
    if ui.interact(fold, ui.id().with(first), egui::Sense::click()).on_hover_text("Show or hide its clashes").clicked()
    {
        if is_open {
            session.list.unfolded.remove(&first)
        } else {
            session.list.unfolded.insert(first)
        };
        session.list.lay_out();
    }
    chosen
}
