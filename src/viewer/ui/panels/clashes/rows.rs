//! One row of the clash list.

use crate::model::Nature;
use crate::narrow_phase::Kind;
use crate::review::listing::Item;
use crate::review::listing::groups::Group;
use crate::review::listing::headline::headline;
use crate::review::listing::issue_fields::{IssueFields, today};
use crate::review::listing::severity::shared;
use crate::review::meeting::Subject;
use crate::review::openings::Openings;
use crate::review::{Record, Status, Topic};
use crate::scene::{Check, Clash};
use crate::viewer::list::{Row, ShownRow, quiet};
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
const ABOVE_HEADING: f32 = 12.0;
const ROUND_THUMBNAIL: f32 = 2.0;
const THUMBNAIL_WIDTH: f32 = 52.0;
const THUMBNAIL_PIXELS: usize = 128;

pub struct Rows<'a> {
    pub controls: &'a Controls<'a, 'a>,
    pub context: &'a SelectionContext<'a>,
    pub check: &'a Check<'a>,
    pub openings: &'a Openings,
    pub is_dragging: bool,
}

/// What a row says.
struct Words<'a> {
    title: &'a str,
    /// Its number and its place.
    detail: String,
    size: String,
    status: (&'a str, Color32),
    issue_fields: Option<IssueFields<'a>>,
    /// For a screen reader.
    label: String,
}

impl Words<'_> {
    fn show(self, ui: &mut Ui, row: Row, is_chosen: bool) -> ShownRow {
        let Self { title, detail, size, status: (status, colour), issue_fields, mut label } = self;
        let figures = [small(size), small(status).color(colour)];
        let mut row = row.line(title).line_with(quiet(ui, detail), figures);
        if let Some(issue_fields) = issue_fields.filter(|issue_fields| !issue_fields.is_blank()) {
            let facts = [issue_fields.owner(), issue_fields.priority.into(), issue_fields.labels.join(", ")];
            let facts = Vec::from_iter(facts.into_iter().filter(|fact| !fact.is_empty())).join(" · ");
            let due = issue_fields.due.map(|due| format!("due {}", due.strftime("%-d %b %Y"))).unwrap_or_default();
            label = format!("{label}; {facts} {due}");
            let is_overdue = issue_fields.is_overdue(today());
            let due = if is_overdue { small(due).color(theme::ink(ui, theme::HARD)) } else { small(due) };
            row = row.line_with(small(facts), [due]);
        }
        row.show(ui, label.trim_end(), is_chosen)
    }
}

fn small(text: impl Into<String>) -> RichText {
    RichText::new(text).small()
}

/// Paints a mark before the words of a row that is set in by `inset`.
fn paint_mark(ui: &Ui, row: &ShownRow, inset: f32, mark: impl Into<RichText>, colour: Color32) {
    widgets::text_in(ui, row.first_line.with_min_x(row.first_line.min.x + inset), Align::Min, mark, colour);
}

fn fold_mark(is_unfolded: bool) -> RichText {
    RichText::new(if is_unfolded { "▼" } else { "▶" }).size(9.0)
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
            _ => {
                let what = if record.seen.kind == Kind::Clearance { "gap" } else { "shares" };
                format!("{what} {}", self.controls.length(shared(&self.context.layout.building, record)))
            }
        }
    }

    fn place(&self, record: &Record) -> String {
        let building = &self.context.layout.building;
        [record.storey(building), &building.grid_crossing(record.seen.point.into())].join(" ").trim().into()
    }

    pub fn heading(&self, ui: &mut Ui, heading: &str, count: usize, is_unfolded: bool) {
        let colours = theme::palette(ui);
        ui.add_space(ABOVE_HEADING);
        let figure = RichText::new(grouped(count as u64)).color(colours.quiet);
        let row = Row::between(MARK, 0.0).line_with(widgets::bold(heading), [figure]).show(ui, heading, false);
        ui.painter().hline(row.response.rect.x_range(), row.response.rect.max.y - 1.0, (1.0, colours.rule));
        paint_mark(ui, &row, 0.0, fold_mark(is_unfolded), colours.quiet);
        if row.response.on_hover_text("Show or hide these issues").clicked() {
            self.controls.send(ListAction::ToggleHeading(heading.into()));
        }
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
        let words = Words {
            title: &title,
            detail: self.badge(Subject::Clash(record.number), format!("#{} · {}", record.number, self.place(record))),
            size: self.size(record),
            status,
            issue_fields: (!is_in_group).then(|| IssueFields::of(ledger, &[record])),
            label: format!("{title}, #{} {a} × {b}: {}", record.number, status.0),
        };
        let inset = NESTING * f32::from(depth);
        let row = words.show(ui, Row::between(inset + MARK, 0.0), self.context.selection.clashes.contains(&index));
        let (tint, mark) = self.mark(ui, record);
        paint_mark(ui, &row, inset, mark, tint);
        row.response.on_hover_text(format!("{a}\n{b}"))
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
        let words = Words {
            title: &title,
            detail: self.badge(Subject::Issue(topic.number), format!("Issue {}", topic.number)),
            size: String::new(),
            status: (status.name(), theme::status(ui, status)),
            issue_fields: Some(IssueFields::of_topic(topic)),
            label: format!("Issue {}: {title}: {}", topic.number, status.name()),
        };
        let thumbnail = snapshot::of(ui, topic, THUMBNAIL_PIXELS);
        let row = Row::between(MARK, if thumbnail.is_some() { THUMBNAIL_WIDTH } else { 0.0 });
        let row = words.show(ui, row, self.context.selection.topics.contains(&topic.number));
        if let Some(texture) = thumbnail {
            let room = row.response.rect.with_min_x(row.response.rect.max.x - THUMBNAIL_WIDTH).shrink(ROUND_THUMBNAIL);
            let size = texture.size_vec2() * (room.size() / texture.size_vec2()).min_elem();
            egui::Image::new(&texture).paint_at(ui, Rect::from_center_size(room.center(), size));
        }
        paint_mark(ui, &row, 0.0, icons::FLAG, theme::palette(ui).quiet);
        row.response.on_hover_text(format!("{}\n{}", topic.title, topic.description).trim_end())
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

    fn pattern(&self, ui: &mut Ui, group: &Group, is_unfolded: bool) -> Response {
        let SelectionContext { ledger, layout, .. } = self.context;
        let members: Vec<&Record> = group.members(ledger).collect();
        let title = group.title_in(self.controls.units(), ledger, &layout.building);
        let name = group.name().unwrap_or_default();
        let (status, status_colour) = self.group_status(ui, &members);
        let contents = format!("{}, {}", counted(group.issues.len(), "issue"), counted(members.len(), "clash"));
        let words = Words {
            title: &title,
            detail: format!("{name} · {contents}"),
            size: String::new(),
            status: (&status, status_colour),
            issue_fields: Some(IssueFields::of(ledger, &members)),
            label: format!("{name}: {title}, {contents}: {status}"),
        };
        let row = words.show(ui, Row::between(MARK, 0.0), self.is_chosen(group));
        let standing = members.iter().find(|record| self.live(record).is_some()).unwrap_or(&members[0]);
        paint_mark(ui, &row, 0.0, fold_mark(is_unfolded), self.mark(ui, standing).0);
        self.fold_switch(ui, &row.response, group, 0.0);
        row.response
    }

    pub fn group(&self, ui: &mut Ui, group: &Group, prefix: &str, is_unfolded: Option<bool>, depth: u8) -> Response {
        let members: Vec<&Record> = group.members(&self.context.ledger).collect();
        let building = &self.context.layout.building;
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
        let words = Words {
            title: &title,
            detail,
            size: if group.issue.is_some() { self.size(worst) } else { String::new() },
            status: (&status, status_colour),
            issue_fields: Some(IssueFields::of(&self.context.ledger, &members)),
            label,
        };
        let inset = NESTING * f32::from(depth);
        let row = words.show(ui, Row::between(inset + MARK, 0.0), self.is_chosen(group));
        let (tint, mark) = self.mark(ui, worst);
        match is_unfolded {
            Some(is_unfolded) if members.len() > 1 => {
                paint_mark(ui, &row, inset, fold_mark(is_unfolded), tint);
                self.fold_switch(ui, &row.response, group, inset);
            }
            _ => paint_mark(ui, &row, inset, mark, tint),
        }
        row.response.on_hover_text(contents)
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
