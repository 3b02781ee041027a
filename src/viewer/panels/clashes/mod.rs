//! The clash list. Only the visible rows are drawn.

mod controls;
mod rows;
mod topics;

use crate::viewer::session::list::Row;
use crate::viewer::shell::Viewer;
use crate::viewer::{theme, widgets};
use bevy_egui::egui::{self, RichText, Ui};

/// A drag shows this many of its new clashes above the list.
const NEW_SHOWN: usize = 4;

pub fn show(ui: &mut Ui, viewer: &mut Viewer) {
    let (session, units) = (&mut viewer.session, viewer.settings.units);
    let grouping = session.list.grouping;
    controls::show(ui, session, units);
    if session.list.grouping != grouping {
        viewer.settings.grouping = session.list.grouping;
    }
    if session.list.shows_topics && !session.workspace.ledger.topics.is_empty() {
        return topics::show(ui, session);
    }
    for [a, b] in session.balance().into_iter().flat_map(|balance| balance.new).take(NEW_SHOWN) {
        let hit = if session.drag.as_ref().is_some_and(|drag| drag.touched.contains(&a)) { b } else { a };
        let text = RichText::new(format!("New clash with {}", session.name(hit))).color(theme::ink(ui, theme::HARD));
        ui.add(egui::Label::new(text).truncate());
    }
    if session.list.rows.is_empty() {
        let (complete, scene) = (session.overview().is_complete, &session.workspace.scene);
        return widgets::hint(
            ui,
            match () {
                () if scene.building().elements.is_empty() => "Open a model to see its clashes here.",
                () if scene.is_pending() => "Checking…",
                () if session.list.filter.is_narrowed() => "No clash matches the search and filters.",
                () if !scene.clashes().is_empty() => "These clashes are listed when the drag ends.",
                () if complete => "No clashes.",
                () => "No clashes were found, but the check is incomplete. F2 says why.",
            },
        );
    }
    ui.spacing_mut().item_spacing.y = 0.0;
    let mut area = egui::ScrollArea::vertical().id_salt("clashes").auto_shrink(false);
    if let Some(row) = session.list.scroll_to.take() {
        area = widgets::scrolled_to(ui, area, row, theme::TALL_ROW);
    }
    let clicked = area.show_rows(ui, theme::TALL_ROW, session.list.rows.len(), |ui, visible| {
        let rows = session.list.rows[visible].to_vec();
        let draw = |row: Row| match row {
            Row::Group(group) => rows::group(ui, session, group),
            Row::Clash(record, nested) => rows::clash(ui, session, record, nested, units).then(|| vec![record]),
        };
        rows.into_iter().filter_map(draw).fold(None, |_, records| Some(records))
    });
    match clicked.inner {
        Some(records) if ui.input(|input| input.modifiers.command) && !session.chosen.is_empty() => {
            let were_chosen = records.iter().all(|record| session.chosen.contains(record));
            session.chosen.retain(|record| !records.contains(record));
            session.chosen.extend(records.into_iter().filter(|_| !were_chosen));
        }
        Some(records) => {
            session.list.mark(records[0]);
            session.show_row(records, &viewer.settings);
        }
        None => {}
    }
}
