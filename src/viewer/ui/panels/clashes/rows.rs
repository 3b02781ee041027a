//! One row of the clash list.

use crate::model::Nature;
use crate::review::listing::Item;
use crate::review::listing::groups::Group;
use crate::review::listing::headline::headline;
use crate::review::listing::issue_fields::{IssueFields, today};
use crate::review::listing::severity::shared;
use crate::review::meeting::Subject;
use crate::review::openings::Openings;
use crate::review::{Record, Status, Topic};
use crate::scene::{Check, Clash};
use crate::viewer::review::{ListAction, RowKey};
use crate::viewer::selection::SelectionContext;
use crate::viewer::ui::controls::Controls;
use crate::viewer::ui::panels::snapshot;
use crate::viewer::{theme, widgets};
use crate::words::{counted, grouped};
use bevy_egui::egui::{self, Align, Color32, Rect, Response, RichText, Ui};
use egui_phosphor::regular as icons;

/// The room for a row's mark, and how far a group's members are set in.
const MARK: f32 = 17.0;
const NESTING: f32 = 14.0;
const GAP: f32 = 8.0;
/// A row is this much taller when it is a pattern, or has an owner, a date, a priority or labels.
pub const THIRD_LINE: f32 = 16.0;
const THUMBNAIL_WIDTH: f32 = 52.0;
const THUMBNAIL_PIXELS: usize = 128;

pub struct Rows<'a> {
    pub controls: &'a Controls<'a, 'a>,
    pub context: &'a SelectionContext<'a>,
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
    /// A conflict that a drag has made into something harmless is gone.
    fn live(&self, record: &Record) -> Option<&Clash> {
        let clash = record.both().and_then(|both| self.check.clashes.between(&self.context.layout, both));
        clash.filter(|clash| record.seen.nature != Nature::Conflict || clash.nature() == Nature::Conflict)
    }

    fn is_adrift(&self, record: &Record) -> bool {
        record.both().is_some_and(|both| self.context.layout.building.are_adrift(both))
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
            _ => self.controls.length(shared(&self.context.layout.building, record)),
        }
    }

    fn place(&self, record: &Record) -> String {
        let building = &self.context.layout.building;
        [record.storey(building), &building.grid_crossing(record.seen.point.into())].join(" ").trim().into()
    }

    pub fn heading(&self, ui: &mut Ui, heading: &str, count: usize, is_unfolded: bool) {
        let colours = theme::palette(ui);

        let response = widgets::row(ui, theme::TALL_ROW, heading, false);
        let line = response.rect.shrink2(egui::vec2(6.0, 0.0)).with_min_y(response.rect.min.y + 12.0);
        ui.painter().hline(response.rect.x_range(), response.rect.max.y - 1.0, (1.0, colours.rule));
        fold_mark(ui, line, is_unfolded, colours.quiet);
        let figure = (grouped(count as u64), colours.quiet);
        widgets::left_and_right(ui, line.with_min_x(line.min.x + MARK), (widgets::bold(heading), colours.text), figure);
        if response.on_hover_text("Show or hide these issues").clicked() {
            self.controls.send(ListAction::ToggleHeading(heading.into()));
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

    /// Makes a row, and paints its third line if it has one. Returns it with the place for the other two.
    fn row(&self, ui: &mut Ui, label: &str, is_chosen: bool, issue_fields: Option<&IssueFields>) -> (Response, Rect) {
        let Some(issue_fields) = issue_fields.filter(|issue_fields| !issue_fields.is_blank()) else {
            let response = widgets::row(ui, theme::TALL_ROW, label, is_chosen);
            let rect = response.rect;
            return (response, rect);
        };
        let facts = [issue_fields.owner(), issue_fields.priority.into(), issue_fields.labels.join(", ")];
        let words = Vec::from_iter(facts.into_iter().filter(|fact| !fact.is_empty())).join(" · ");
        let due = issue_fields.due.map(|due| format!("due {}", due.strftime("%-d %b %Y"))).unwrap_or_default();
        let label = format!("{label}; {words} {due}");
        let response = widgets::row(ui, theme::TALL_ROW + THIRD_LINE, label.trim_end(), is_chosen);
        let (upper, lower) = response.rect.split_top_bottom_at_y(response.rect.min.y + theme::TALL_ROW);
        let line = lower.translate(egui::vec2(0.0, -3.0)).shrink2(egui::vec2(6.0, 0.0));
        let text = theme::palette(ui).text;
        let due_colour = if issue_fields.is_overdue(today()) { theme::ink(ui, theme::HARD) } else { text };
        widgets::left_and_right(
            ui,
            line.with_min_x(line.min.x + MARK),
            (small(&words), text),
            (small(&due), due_colour),
        );
        (response, upper)
    }

    /// Its number, after a sign if it is on the agenda.
    fn badge(&self, subject: Subject, words: String) -> String {
        let is_on_agenda = self.context.ledger.meeting.agenda.contains(&subject);
        if is_on_agenda { format!("{} {words}", icons::PUSH_PIN) } else { words }
    }

    pub fn clash(&self, ui: &mut Ui, index: usize, depth: u8) -> Response {
        let is_in_group = depth > 0;
        let ledger = &self.context.ledger;
        let record = &ledger.records[index];
        let status = self.status(ui, record);
        let [a, b] = names(record);
        let title = match self.context.ledger.heading_of(record).title.as_str() {
            own if is_in_group || own.is_empty() => {
                headline(&self.context.layout.building, &[record], self.controls.units())
            }
            own => own.into(),
        };
        let place = self.place(record);

        let label = format!("{title}, #{} {a} × {b}: {}", record.number, status.0);
        let issue_fields = (!is_in_group).then(|| IssueFields::of(ledger, &[record]));
        let (response, rect) =
            self.row(ui, &label, self.context.selection.clashes.contains(&index), issue_fields.as_ref());
        let rect = rect.with_min_x(rect.min.x + NESTING * f32::from(depth));
        let detail = self.badge(Subject::Clash(record.number), format!("#{} · {place}", record.number));
        let spot = self.two_lines(ui, rect, [&title, &self.size(record)], &detail, status);
        let (tint, mark) = self.mark(ui, record);
        widgets::text_in(ui, spot, Align::Min, mark, tint);
        response.on_hover_text(format!("{title}\n{a}\n{b}\n{place}"))
    }

    /// `prefix` stands before the title. A group that cannot be unfolded has no `is_unfolded`.
    pub fn item(&self, ui: &mut Ui, item: &Item, prefix: &str, is_unfolded: Option<bool>) -> Response {
        match item {
            Item::Clashes(group) if group.pattern.is_some() => self.pattern(ui, group, is_unfolded == Some(true)),
            Item::Clashes(group) => self.group(ui, group, prefix, is_unfolded, 0),
            Item::Topic(index) => self.topic(ui, &self.context.ledger.topics[*index], prefix),
        }
    }

    fn topic(&self, ui: &mut Ui, topic: &Topic, prefix: &str) -> Response {
        let status = topic.standing();
        let title = format!("{prefix}{}", topic.title);
        let label = format!("Issue {}: {title}: {}", topic.number, status.name());
        let is_chosen = self.context.selection.topics.contains(&topic.number);
        let (response, mut rect) = self.row(ui, &label, is_chosen, Some(&IssueFields::of_topic(topic)));
        if let Some(texture) = snapshot::of(ui, topic, THUMBNAIL_PIXELS) {
            let (rest, room) = rect.split_left_right_at_x(rect.max.x - THUMBNAIL_WIDTH - GAP / 2.0);
            let room = room.shrink(GAP / 4.0);
            let size = texture.size_vec2() * (room.size() / texture.size_vec2()).min_elem();
            egui::Image::new(&texture).paint_at(ui, Rect::from_center_size(room.center(), size));
            rect = rest;
        }
        let detail = self.badge(Subject::Issue(topic.number), format!("Issue {}", topic.number));
        let spot = self.two_lines(ui, rect, [&title, ""], &detail, (status.name(), theme::status(ui, status)));
        widgets::text_in(ui, spot, Align::Min, icons::FLAG, theme::palette(ui).quiet);
        response.on_hover_text(format!("{}\n{}", topic.title, topic.description).trim_end())
    }

    /// The status that all of the group have, or else how many are open.
    fn group_status(&self, ui: &Ui, members: &[&Record]) -> (String, Color32) {
        let first = self.status(ui, members[0]);
        if members.iter().all(|record| self.status(ui, record).0 == first.0) {
            return (first.0.into(), first.1);
        }
        let is_open = |record: &&&Record| record.status.is_open() && (self.live(record).is_some() || !self.is_dragging);
        let open: Vec<Status> = members.iter().filter(is_open).map(|record| record.status).collect();
        let shared = open.first().filter(|first| !self.is_dragging && open.iter().all(|other| other == *first));
        (format!("{} {}", open.len(), shared.map_or("open", |status| status.name())), theme::palette(ui).quiet)
    }

    fn is_chosen(&self, group: &Group) -> bool {
        let chosen = &self.context.selection.clashes;
        let ends = [group.records[0], group.records[group.records.len() - 1]];
        chosen.len() >= group.records.len() && ends.iter().all(|record| chosen.contains(record))
    }

    /// Its title is a sentence, and has two lines to itself.
    fn pattern(&self, ui: &mut Ui, group: &Group, is_unfolded: bool) -> Response {
        let SelectionContext { ledger, layout, .. } = self.context;
        let members: Vec<&Record> = group.members(ledger).collect();
        let title = group.title_in(self.controls.units(), ledger, &layout.building);
        let name = group.name().unwrap_or_default();
        let (status, status_colour) = self.group_status(ui, &members);
        let contents = format!("{}, {}", counted(group.issues.len(), "issue"), counted(members.len(), "clash"));
        let label = format!("{name}: {title}, {contents}: {status}");
        let response = widgets::row(ui, theme::TALL_ROW + THIRD_LINE, &label, self.is_chosen(group));

        let colours = theme::palette(ui);
        let width = widgets::two_lines(response.rect).0.width() - MARK;
        let font = egui::TextStyle::Body.resolve(ui.style());
        let mut job = egui::text::LayoutJob::simple(title.clone(), font, colours.text, width);
        job.wrap.max_rows = 2;
        let galley = ui.painter().layout_job(job);
        // A title of one line leaves the spare line half above the row's text and half below.
        let spare = if galley.rows.len() > 1 { 0.0 } else { THIRD_LINE / 2.0 };
        let last_lines = response.rect.with_min_y(response.rect.min.y + THIRD_LINE).translate(egui::vec2(0.0, -spare));
        let (upper, lower) = widgets::two_lines(last_lines);
        let corner = egui::pos2(upper.min.x + MARK, upper.max.y - galley.size().y);
        let first_line = upper.translate(egui::vec2(0.0, corner.y - upper.min.y));
        ui.painter().galley(corner, galley, colours.text);
        let lower = at_right(ui, lower.with_min_x(corner.x), small(&status), status_colour);
        widgets::text_in(ui, lower, Align::Min, small(&format!("{name} · {contents}")), colours.quiet);

        let standing = members.iter().find(|record| self.live(record).is_some()).unwrap_or(&members[0]);
        fold_mark(ui, first_line, is_unfolded, self.mark(ui, standing).0);
        self.fold_switch(ui, &response, group, 0.0);
        response.on_hover_text(format!("{title}\n{contents}"))
    }

    pub fn group(&self, ui: &mut Ui, group: &Group, prefix: &str, is_unfolded: Option<bool>, depth: u8) -> Response {
        let members: Vec<&Record> = group.members(&self.context.ledger).collect();
        let building = &self.context.layout.building;
        let issue_fields = IssueFields::of(&self.context.ledger, &members);
        let (status, status_colour) = self.group_status(ui, &members);
        let count = counted(members.len(), "clash");
        let live = members.iter().copied().filter(|record| self.live(record).is_some());
        let worst = live.max_by(|a, b| shared(building, a).total_cmp(&shared(building, b))).unwrap_or(members[0]);
        let title = match group.issue {
            Some(_) => group.title_in(self.controls.units(), &self.context.ledger, building),
            None => group.title.split(" × ").map(widgets::short_name).collect::<Vec<_>>().join(" × "),
        };
        let title = format!("{prefix}{title}");
        let detail = match group.issue {
            Some(number) => self.badge(Subject::Issue(number), format!("Issue {number} · {}", self.place(worst))),
            None => count.clone(),
        };
        let contents = match members[..] {
            [record] => format!("#{} {}", record.number, names(record).join(" × ")),
            _ => count,
        };

        let label = match group.issue {
            Some(number) => format!("Issue {number}: {title}, {contents}: {status}"),
            None => format!("{title}: {status}"),
        };
        let (response, rect) = self.row(ui, &label, self.is_chosen(group), Some(&issue_fields));
        let inset = NESTING * f32::from(depth);
        let rect = rect.with_min_x(rect.min.x + inset);
        let size = if group.issue.is_some() { self.size(worst) } else { String::new() };
        let spot = self.two_lines(ui, rect, [&title, &size], &detail, (&status, status_colour));
        let (tint, mark) = self.mark(ui, worst);
        match is_unfolded.filter(|_| members.len() > 1) {
            Some(is_unfolded) => {
                fold_mark(ui, spot, is_unfolded, tint);
                self.fold_switch(ui, &response, group, inset);
            }
            None => _ = widgets::text_in(ui, spot, Align::Min, mark, tint),
        }
        response.on_hover_text(format!("{title}\n{contents}\n{}", self.place(worst)))
    }

    fn fold_switch(&self, ui: &Ui, row: &Response, group: &Group, inset: f32) {
        let key = RowKey::of(group);
        let switch =
            ui.interact(row.rect.with_max_x(row.rect.min.x + inset + 22.0), ui.id().with(key), egui::Sense::click());
        let tip = if group.pattern.is_some() { "Show or hide its issues" } else { "Show or hide its clashes" };
        if switch.on_hover_text(tip).clicked() {
            self.controls.send(ListAction::ToggleFold(key));
        }
    }
}
