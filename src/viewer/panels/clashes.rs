//! The clash list, with its search, filters and grouping. Only the visible rows are drawn.

use super::status::overview;
use crate::model::Trade;
use crate::model::length::{Units, counted, grouped};
use crate::narrow_phase::Kind;
use crate::review::Status;
use crate::review::groups::{self, Grouping};
use crate::review::list::{Filter, Order};
use crate::viewer::session::Session;
use crate::viewer::session::list::Row;
use crate::viewer::shell::Viewer;
use crate::viewer::{theme, widgets};
use bevy_egui::egui::{self, RichText, Ui};

/// A drag shows this many of its new clashes above the list.
const NEW_SHOWN: usize = 4;

pub fn show(ui: &mut Ui, viewer: &mut Viewer) {
    let (session, units) = (&mut viewer.session, viewer.settings.units);
    controls(ui, session, units);
    if session.list.shows_topics && !session.workspace.ledger.topics.is_empty() {
        return topics(ui, session);
    }
    for [a, b] in session.balance().into_iter().flat_map(|balance| balance.new).take(NEW_SHOWN) {
        let text =
            RichText::new(format!("New: {} × {}", session.name(a), session.name(b))).color(theme::ink(ui, theme::HARD));
        ui.add(egui::Label::new(text).truncate());
    }
    if session.list.rows.is_empty() {
        let (complete, scene) = (overview(session).is_complete, &session.workspace.scene);
        return widgets::hint(
            ui,
            match () {
                () if scene.building().elements.is_empty() => "Open a model to see its clashes here.",
                () if scene.is_pending() => "Checking…",
                () if session.list.filter.is_narrowed() => "No clash matches the search and filters.",
                () if !scene.clashes().is_empty() => "These clashes are listed when the drag ends.",
                () if complete => "No clashes.",
                () => "No clashes were found, but the check is incomplete. The Rules tab says why.",
            },
        );
    }
    ui.spacing_mut().item_spacing.y = 0.0;
    let mut area = egui::ScrollArea::vertical().auto_shrink(false);
    if let Some(row) = session.list.scroll_to.take() {
        area = area.vertical_scroll_offset((row as f32 * theme::TALL_ROW - ui.available_height() * 0.4).max(0.0));
    }
    let clicked = area.show_rows(ui, theme::TALL_ROW, session.list.rows.len(), |ui, visible| {
        let rows = session.list.rows[visible].to_vec();
        let draw = |row: Row| match row {
            Row::Group(group) => group_row(ui, session, group),
            Row::Clash(record, nested) => clash_row(ui, session, record, nested, units).then(|| vec![record]),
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
            session.show_clashes(records, &viewer.settings);
        }
        None => {}
    }
}

fn controls(ui: &mut Ui, session: &mut Session, units: Units) {
    let (open, topics, half) =
        (overview(session).open, session.workspace.ledger.topics.len(), (ui.available_width() - 8.0) / 2.0);
    let list = &mut session.list;
    ui.horizontal(|ui| {
        ui.add(
            egui::TextEdit::singleline(&mut list.filter.search)
                .hint_text("Search clashes")
                .desired_width(ui.available_width() - 80.0),
        );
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
    fn toggles<T: Copy + PartialEq>(ui: &mut Ui, chosen: &mut Vec<T>, all: &[T], name: fn(T) -> &'static str) {
        ui.horizontal_wrapped(|ui| {
            for &value in all {
                if ui.add(egui::Button::new(name(value)).small().selected(chosen.contains(&value))).clicked() {
                    if chosen.contains(&value) { chosen.retain(|other| *other != value) } else { chosen.push(value) }
                }
            }
        });
    }
    let overview = overview(session);
    let (filter, rules) = (&mut session.list.filter, &session.workspace.scene.rules().rules);
    toggles(ui, &mut filter.kinds, &Kind::ALL, Kind::name);
    toggles(ui, &mut filter.statuses, &Status::ALL, Status::name);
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
    ui.horizontal(|ui| {
        ui.label("At least");
        filter.least_size = widgets::size_field(ui, "The least depth or distance", filter.least_size, units)
            .unwrap_or(filter.least_size);
        if ui.add_enabled(filter.is_narrowed(), egui::Button::new("Clear filters")).clicked() {
            *filter = Filter { order: filter.order, ..Filter::default() };
        }
    });
}

fn clash_row(ui: &mut Ui, session: &Session, index: usize, nested: bool, units: Units) -> bool {
    let (scene, record, colours) =
        (&session.workspace.scene, &session.workspace.ledger.records[index], theme::palette(ui));
    let live = record.both().and_then(|[a, b]| scene.clashes().get(crate::model::pair(a, b)));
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
    widgets::left_and_right(ui, indent(top), (format!("{}  {a}", record.number), colours.text), (size, colours.text));
    let place =
        [groups::storey(scene.building(), record), &scene.building().grid_crossing(record.point.into())].join(" ");
    let after_status = indent(bottom).with_max_x(
        bottom.max.x - 8.0 - widgets::text_in(ui, bottom, egui::Align::Max, RichText::new(status).small(), colour),
    );
    widgets::left_and_right(
        ui,
        after_status,
        (RichText::new(&b).small(), colours.quiet),
        (RichText::new(place.trim()).small(), colours.quiet),
    );
    response.on_hover_text(format!("{a}\n{b}\n{place}")).clicked()
}

fn group_row(ui: &mut Ui, session: &mut Session, index: usize) -> Option<Vec<usize>> {
    let (group, colours) = (session.list.groups.get(index)?, theme::palette(ui));
    let (first, records) = (group.records[0], &session.workspace.ledger.records);
    let title = group.title.split(" × ").map(widgets::short_name).collect::<Vec<_>>();
    let response = widgets::row(
        ui,
        theme::TALL_ROW,
        &title.join(" × "),
        session.chosen.len() == group.records.len() && session.chosen.contains(&first),
    );
    let (top, bottom) = widgets::two_lines(response.rect.with_min_x(response.rect.min.x + 17.0));
    let open = group.records.iter().filter(|&&record| records[record].status.is_open()).count();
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
        (RichText::new(format!("{open} open")).small(), colours.quiet),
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
    let chosen = response.clicked().then(|| group.records.clone());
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

fn topics(ui: &mut Ui, session: &mut Session) {
    let mut wanted = None;
    egui::ScrollArea::vertical().id_salt("topics").auto_shrink(false).show(ui, |ui| {
        for topic in &session.workspace.ledger.topics {
            widgets::section(ui, &topic.title);
            let facts = [
                topic.status.clone(),
                topic.assignee.clone(),
                topic.due.map(|due| format!("due {due}")).unwrap_or_default(),
                topic.description.clone(),
            ];
            widgets::hint(ui, &facts.into_iter().filter(|fact| !fact.is_empty()).collect::<Vec<_>>().join(" · "));
            topic.comments.iter().for_each(|comment| super::clash::comment(ui, comment));
            ui.horizontal_wrapped(|ui| {
                for (number, view) in (1..).zip(&topic.viewpoints) {
                    if ui
                        .button(format!("Viewpoint {number}"))
                        .on_hover_text("Go to its camera and selection")
                        .clicked()
                    {
                        wanted = Some(view.clone());
                    }
                }
            });
            ui.separator();
        }
    });
    wanted.iter().for_each(|view| session.show_viewpoint(view));
}
