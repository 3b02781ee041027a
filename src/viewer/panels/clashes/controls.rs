//! The search, filters, grouping and order of the clash list.

use crate::model::Trade;
use crate::model::length::Units;
use crate::narrow_phase::Kind;
use crate::review::Status;
use crate::review::groups::Grouping;
use crate::review::list::{Filter, Order};
use crate::viewer::session::Session;
use crate::viewer::widgets;
use crate::words::{counted, grouped};
use bevy_egui::egui::{self, Ui};

pub fn show(ui: &mut Ui, session: &mut Session, units: Units) {
    let (open, topics, half) =
        (session.overview().open, session.workspace.ledger.topics.len(), (ui.available_width() - 8.0) / 2.0);
    let list = &mut session.list;
    ui.horizontal(|ui| {
        ui.add(
            egui::TextEdit::singleline(&mut list.filter.search)
                .hint_text("Search clashes")
                .desired_width(ui.available_width() - 80.0),
        )
        .on_hover_text("Words from names, ids, numbers, assignees and comments");
        ui.toggle_value(&mut list.shows_filters, if list.filter.is_narrowed() { "Filter ●" } else { "Filter" })
            .on_hover_text("Filter by rule, kind, status, storey, trade and size");
    });
    ui.horizontal(|ui| {
        let name = |&grouping: &Grouping| {
            if grouping == Grouping::None { "Not grouped".into() } else { format!("Group by {}", grouping.name()) }
        };
        widgets::choice(ui, "How to group the clashes", half, &mut list.grouping, Grouping::ALL, name);
        widgets::choice(ui, "How to sort the clashes", half, &mut list.filter.order, Order::ALL, |order| {
            format!("Sort by {}", order.name())
        });
    });
    if list.shows_filters {
        filters(ui, session, half, units);
    }
    let list = &mut session.list;
    ui.horizontal(|ui| {
        let groups = if list.grouping == Grouping::None {
            String::new()
        } else {
            format!(" in {}", counted(list.groups.len(), "group"))
        };
        ui.weak(format!("{} listed{groups} · {} open", grouped(list.shown_count as u64), grouped(open as u64)));
    });
    if topics > 0 {
        ui.toggle_value(&mut list.shows_topics, counted(topics, "imported topic"))
            .on_hover_text("Topics from other tools");
    }
}

fn filters(ui: &mut Ui, session: &mut Session, half: f32, units: Units) {
    let overview = session.overview();
    let (filter, rules) = (&mut session.list.filter, &session.workspace.scene.rules().rules);
    widgets::toggles(ui, &mut filter.kinds, Kind::ALL, Kind::name, "List only this kind");
    widgets::toggles(ui, &mut filter.statuses, Status::ALL, Status::name, "List only this status");
    ui.horizontal(|ui| {
        for (tip, trade) in ["The trade of one element", "The trade of the other"].into_iter().zip(&mut filter.trades) {
            widgets::choice(
                ui,
                tip,
                half,
                trade,
                [None].into_iter().chain(overview.trades.iter().copied().map(Some)),
                |trade| trade.map_or("Any trade", Trade::name).into(),
            );
        }
    });
    ui.horizontal(|ui| {
        let names = rules.iter().map(|rule| Some(rule.name.clone()));
        widgets::choice(
            ui,
            "The rule that is broken",
            half,
            &mut filter.rule,
            [None].into_iter().chain(names),
            |name| name.clone().unwrap_or("Any rule".into()),
        );
        let names = overview.storeys.iter().cloned().map(Some);
        widgets::choice(ui, "The storey", half, &mut filter.storey, [None].into_iter().chain(names), |name| {
            name.clone().unwrap_or("Any storey".into())
        });
    });
    ui.checkbox(&mut filter.only_approximate, "Only approximate")
        .on_hover_text("Clashes with an open mesh, whose inside is inferred");
    ui.horizontal(|ui| {
        ui.label("At least");
        filter.least_size = widgets::size_field(ui, "The least depth or distance", filter.least_size, units)
            .unwrap_or(filter.least_size);
        if widgets::button(ui, filter.is_narrowed(), "Clear filters", "List every clash again").clicked() {
            *filter = Filter { order: filter.order, ..Filter::default() };
        }
    });
}
