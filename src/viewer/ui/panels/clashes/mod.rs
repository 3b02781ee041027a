//! The clash list. Only the visible rows are drawn.

mod filters;
mod natures;
mod rows;
mod topics;

use crate::model::Nature;
use crate::review::openings::Openings;
use crate::scene::Check;
use crate::viewer::drag::{Drag, Tally};
use crate::viewer::review::{ClashList, ListAction, Overview, Row};
use crate::viewer::selection::Sight;
use crate::viewer::ui::controls::Controls;
use crate::viewer::{theme, widgets};
use bevy::ecs::prelude::*;
use bevy_egui::egui::{self, RichText, Ui};

/// A drag shows this many of its new clashes above the list.
const NEW_SHOWN: usize = 4;

pub fn show(
    InMut(ui): InMut<Ui>,
    controls: Controls,
    sight: Sight,
    check: Check,
    list: Res<ClashList>,
    (overview, openings): (Res<Overview>, Res<Openings>),
    (drag, tally): (Option<Res<Drag>>, Option<Res<Tally>>),
) {
    let topics = &sight.ledger.topics;
    natures::show(ui, &controls, &list.filter, &overview);
    filters::show(ui, &controls, &list, &overview, &sight.ledger);
    if list.shows_topics && !topics.is_empty() {
        return topics::show(ui, &controls, topics);
    }
    if let Some(tally) = tally.filter(|_| drag.is_some()) {
        for [a, b] in tally.balance(&controls.layout, &check.clashes).new.into_iter().take(NEW_SHOWN) {
            let hit = if tally.touched.contains(&a) { b } else { a };
            let text =
                RichText::new(format!("New conflict with {}", controls.name(hit))).color(theme::ink(ui, theme::HARD));
            ui.add(egui::Label::new(text).truncate());
        }
    }
    if list.rows.is_empty() {
        return widgets::hint(ui, why_empty(&check, &list, &overview));
    }
    ui.spacing_mut().item_spacing.y = 0.0;
    let mut area = egui::ScrollArea::vertical().id_salt("clashes").auto_shrink(false);
    if let Some(row) = list.scroll_to {
        area = widgets::scrolled_to(ui, area, row, theme::TALL_ROW);
        controls.send(ListAction::Scrolled);
    }
    let rows = rows::Rows {
        controls: &controls,
        sight: &sight,
        check: &check,
        openings: &openings,
        is_dragging: drag.is_some(),
    };
    area.show_rows(ui, theme::TALL_ROW, list.rows.len(), |ui, visible| {
        for &row in &list.rows[visible] {
            match row {
                Row::Heading(trades, count) => rows.heading(ui, trades, count, !list.folded_headings.contains(&trades)),
                Row::Group(index) => rows.group(ui, &list.groups[index], list.is_unfolded(&list.groups[index])),
                Row::Clash { record, is_in_group } => rows.clash(ui, record, is_in_group),
            }
        }
    });
}

fn why_empty(check: &Check, list: &ClashList, overview: &Overview) -> &'static str {
    if check.layout.present_count() == 0 {
        "Open a model to see its clashes here."
    } else if check.is_pending() {
        "Checking…"
    } else if list.filter.is_narrowed() {
        "No clash matches the search and filters."
    } else if list.filter.nature.map_or(check.clashes.len(), |nature| check.clashes.count_of(nature)) > 0 {
        "These clashes are listed when the drag ends."
    } else {
        match (check.clashes.is_empty(), list.filter.nature, overview.is_complete) {
            (true, _, true) => "No clashes.",
            (true, _, false) => "No clashes were found, but the check is incomplete. F2 says why.",
            (false, Some(Nature::Conflict), true) => "No conflicts. The switches above list the other clashes.",
            (false, Some(Nature::Conflict), false) => {
                "No conflicts were found, but the check is incomplete. F2 says why."
            }
            (false, ..) => "No clashes of this nature.",
        }
    }
}
