//! One row of the clash list.

use crate::model::Nature;
use crate::review::groups::{self, Group};
use crate::review::headline::headline;
use crate::review::openings::Openings;
use crate::review::severity::shared;
use crate::review::{Record, Status};
use crate::scene::{Check, Clash};
use crate::viewer::review::{ListAction, Trades};
use crate::viewer::selection::{SelectionAction, Sight};
use crate::viewer::ui::controls::Controls;
use crate::viewer::{theme, widgets};
use crate::words::{counted, grouped};
use bevy_egui::egui::{self, Align, Color32, Rect, Response, RichText, Ui};

/// The room for a row's mark, and how far a group's members are set in.
const MARK: f32 = 17.0;
const NESTING: f32 = 14.0;
const GAP: f32 = 8.0;

pub struct Rows<'a> {
    pub controls: &'a Controls<'a, 'a>,
    pub sight: &'a Sight<'a>,
    pub check: &'a Check<'a>,
    pub openings: &'a Openings,
    pub is_dragging: bool,
}

fn small(text: &str) -> RichText {
    RichText::new(text).small()
}

/// Paints `text` at the right of `rect`, and returns what is left of that.
fn at_right(ui: &Ui, rect: Rect, text: impl Into<RichText>, colour: Color32) -> Rect {
    rect.with_max_x(rect.max.x - GAP - widgets::text_in(ui, rect, Align::Max, text, colour))
}

fn fold_mark(ui: &Ui, rect: Rect, is_unfolded: bool, colour: Color32) {
    widgets::text_in(ui, rect, Align::Min, RichText::new(if is_unfolded { "▼" } else { "▶" }).size(9.0), colour);
}

fn names(record: &Record) -> [String; 2] {
    [&record.a, &record.b].map(|side| widgets::short_name(side.label()))
}

impl Rows<'_> {
    fn choose(&self, ui: &Ui, records: Vec<usize>) {
        if ui.input(|input| input.modifiers.command) && !self.sight.selection.clashes.is_empty() {
            self.controls.send(SelectionAction::ToggleClashes(records));
        } else {
            self.controls.send(ListAction::Open(records));
        }
    }

    /// A conflict that a drag has made into something harmless is gone.
    fn live(&self, record: &Record) -> Option<&Clash> {
        let clash = record.both().and_then(|both| self.check.clashes.between(&self.sight.layout, both));
        clash.filter(|clash| record.nature != Nature::Conflict || clash.nature() == Nature::Conflict)
    }

    fn is_adrift(&self, record: &Record) -> bool {
        record.both().is_some_and(|both| self.sight.layout.building.are_adrift(both))
    }

    /// The ledger waits for a drag to end, but the row follows the scene meanwhile.
    fn status(&self, ui: &Ui, record: &Record) -> (&'static str, Color32) {
        match self.live(record) {
            None if self.check.is_pending() && record.status.is_open() => ("pending", theme::ink(ui, theme::PENDING)),
            None if self.is_dragging && record.status.is_open() && !self.is_adrift(record) => {
                ("cleared", theme::ink(ui, theme::GOOD))
            }
            Some(_) if self.is_dragging && record.status == Status::FixProposed => {
                ("back", theme::ink(ui, theme::HARD))
            }
            _ => (record.status.name(), theme::status(ui, record.status)),
        }
    }

    fn mark(&self, ui: &Ui, record: &Record) -> (Color32, &'static str) {
        let is_waiting = self.check.is_pending() && record.status.is_open();
        let (tint, mark) = match self.live(record) {
            Some(clash) if clash.nature() == Nature::Conflict => theme::kind(clash.kind()),
            Some(_) => return (theme::palette(ui).quiet, "○"),
            None if record.status == Status::Missing || self.is_adrift(record) || is_waiting => {
                (theme::palette(ui).quiet, "?")
            }
            None => (theme::GOOD, "✓"),
        };
        (theme::ink(ui, tint), mark)
    }

    fn size(&self, record: &Record) -> String {
        let Some(clash) = self.live(record) else { return String::new() };
        let opening = self.openings.for_clash(clash.judgement.elements);
        match (opening, clash.measure) {
            (Some(opening), _) => opening.show_size(self.controls.units()),
            (_, None) => "…".into(),
            (_, Some(measure)) if measure.out_of_zone.is_some() => "in zone".into(),
            _ => self.controls.length(shared(&self.sight.layout.building, record)),
        }
    }

    fn place(&self, record: &Record) -> String {
        let building = &self.sight.layout.building;
        [groups::storey(building, record), &building.grid_crossing(record.point.into())].join(" ").trim().into()
    }

    pub fn heading(&self, ui: &mut Ui, trades: Trades, count: usize, is_unfolded: bool) {
        let colours = theme::palette(ui);
        let title = match trades {
            Some([a, b]) => {
                format!("{} and {}", a.name(), if a == b { "each other".into() } else { b.name().to_lowercase() })
            }
            None => "Elements that are gone".into(),
        };
        let response = widgets::row(ui, theme::TALL_ROW, &title, false);
        let line = response.rect.shrink2(egui::vec2(6.0, 0.0)).with_min_y(response.rect.min.y + 12.0);
        ui.painter().hline(response.rect.x_range(), response.rect.max.y - 1.0, (1.0, colours.rule));
        fold_mark(ui, line, is_unfolded, colours.quiet);
        let figure = (grouped(count as u64), colours.quiet);
        widgets::left_and_right(ui, line.with_min_x(line.min.x + MARK), (widgets::bold(&title), colours.text), figure);
        if response.on_hover_text("Show or hide these issues").clicked() {
            self.controls.send(ListAction::ToggleHeading(trades));
        }
    }

    /// Paints all but the mark, whose place it returns.
    fn two_lines(&self, ui: &Ui, rect: Rect, top: [&str; 2], bottom: &str, status: (&str, Color32)) -> Rect {
        let colours = theme::palette(ui);
        let (upper, lower) = widgets::two_lines(rect);
        let [title, size] = top;
        widgets::text_in(ui, upper.with_min_x(upper.min.x + MARK), Align::Min, title, colours.text);
        let lower = at_right(ui, lower.with_min_x(lower.min.x + MARK), small(status.0), status.1);
        widgets::left_and_right(ui, lower, (small(bottom), colours.quiet), (small(size), colours.text));
        upper
    }

    pub fn clash(&self, ui: &mut Ui, index: usize, is_in_group: bool) {
        let record = &self.sight.ledger.records[index];
        let status = self.status(ui, record);
        let [a, b] = names(record);
        let title = headline(&self.sight.layout.building, &[record], self.controls.units());
        let place = self.place(record);

        let label = format!("{title}, #{} {a} × {b}: {}", record.number, status.0);
        let response = widgets::row(ui, theme::TALL_ROW, &label, self.sight.selection.clashes.contains(&index));
        let rect = response.rect.with_min_x(response.rect.min.x + if is_in_group { NESTING } else { 0.0 });
        let spot =
            self.two_lines(ui, rect, [&title, &self.size(record)], &format!("#{} · {place}", record.number), status);
        let (tint, mark) = self.mark(ui, record);
        widgets::text_in(ui, spot, Align::Min, mark, tint);
        if response.on_hover_text(format!("{title}\n{a}\n{b}\n{place}")).clicked() {
            self.choose(ui, vec![index]);
        }
    }

    /// The status that all of the group have, or else how many are open.
    fn group_status(&self, ui: &Ui, members: &[&Record]) -> (String, Color32) {
        let first = self.status(ui, members[0]);
        if members.iter().all(|record| self.status(ui, record).0 == first.0) {
            return (first.0.into(), first.1);
        }
        let is_open = |record: &&&Record| record.status.is_open() && (self.live(record).is_some() || !self.is_dragging);
        let open: Vec<Status> = members.iter().filter(is_open).map(|record| record.status).collect();
        let shared = open.first().filter(|first| open.iter().all(|other| other == *first));
        (format!("{} {}", open.len(), shared.map_or("open", |status| status.name())), theme::palette(ui).quiet)
    }

    pub fn group(&self, ui: &mut Ui, group: &Group, is_unfolded: bool) {
        let members: Vec<&Record> = group.members(&self.sight.ledger).collect();
        let building = &self.sight.layout.building;
        let (status, status_colour) = self.group_status(ui, &members);
        let count = counted(members.len(), "clash");
        let live = members.iter().copied().filter(|record| self.live(record).is_some());
        let worst = live.max_by(|a, b| shared(building, a).total_cmp(&shared(building, b))).unwrap_or(members[0]);
        let (title, detail) = match group.issue {
            Some(number) => {
                (headline(building, &members, self.controls.units()), format!("Issue {number} · {}", self.place(worst)))
            }
            None => (group.title.split(" × ").map(widgets::short_name).collect::<Vec<_>>().join(" × "), count.clone()),
        };
        let contents = match members[..] {
            [record] => format!("#{} {}", record.number, names(record).join(" × ")),
            _ => count,
        };
        let chosen = &self.sight.selection.clashes;
        let is_chosen = chosen.len() == group.records.len() && chosen.contains(&group.records[0]);
        let label = match group.issue {
            Some(number) => format!("Issue {number}: {title}, {contents}: {status}"),
            None => format!("{title}: {status}"),
        };
        let response = widgets::row(ui, theme::TALL_ROW, &label, is_chosen);
        let size = if group.issue.is_some() { self.size(worst) } else { String::new() };
        let spot = self.two_lines(ui, response.rect, [&title, &size], &detail, (&status, status_colour));
        let (tint, mark) = self.mark(ui, worst);
        let response = response.on_hover_text(format!("{title}\n{contents}\n{}", self.place(worst)));
        if response.clicked() {
            self.choose(ui, group.records.clone());
        }
        if members.len() == 1 {
            widgets::text_in(ui, spot, Align::Min, mark, tint);
        } else {
            fold_mark(ui, spot, is_unfolded, tint);
            self.fold_switch(ui, &response, group.records[0]);
        }
    }

    fn fold_switch(&self, ui: &Ui, row: &Response, first: usize) {
        let switch = ui.interact(row.rect.with_max_x(row.rect.min.x + 22.0), ui.id().with(first), egui::Sense::click());
        if switch.on_hover_text("Show or hide its clashes").clicked() {
            self.controls.send(ListAction::ToggleGroup(first));
        }
    }
}
