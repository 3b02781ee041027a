//! The chosen issues: what they are, and what is decided about them.

mod form;

use super::{snapshot, thread};
use crate::review::listing::headline::headline;
use crate::review::listing::issue_fields::{IssueFields, Vocabulary, comments_on};
use crate::review::listing::severity::shared;
use crate::review::meeting::Subject;
use crate::review::{Choice, Entry, Ledger, Record, Status, Topic};
use crate::viewer::command::Command;
use crate::viewer::review::{Decision, Overview};
use crate::viewer::selection::SelectionContext;
use crate::viewer::settings::SettingsAction;
use crate::viewer::ui::controls::Controls;
use crate::viewer::{theme, widgets};
use crate::words::counted;
use bevy::ecs::prelude::*;
use bevy_egui::egui::{self, RichText, Ui};

const EMPTY: &str =
    "Click an issue in the list, or press N, to give it an owner and a date. Shift + click chooses a range.";
const SNAPSHOT_PIXELS: usize = 640;
const SNAPSHOT_HEIGHT: f32 = 170.0;

pub fn show(InMut(ui): InMut<Ui>, controls: Controls, context: SelectionContext, overview: Res<Overview>) {
    if context.selection.has_issues() {
        chosen(ui, &controls, &context, &overview.vocabulary);
    } else if controls.now.is_in_meeting() {
        widgets::hint(ui, "Press N for the next issue.");
    } else {
        widgets::hint(ui, EMPTY);
        controls.row_of_buttons(ui, &[Command::Raise, Command::Owners]);
    }
}

/// The title that someone gave the record's issue, or else what the issue is in words.
pub fn title_of_issue(controls: &Controls, ledger: &Ledger, record: &Record) -> String {
    let indices = Subject::around(record).records(ledger);
    let members: Vec<&Record> = indices.into_iter().map(|index| &ledger.records[index]).collect();
    match IssueFields::of(ledger, &members).title {
        "" if members.is_empty() => headline(&controls.layout.building, &[record], controls.units()),
        "" => headline(&controls.layout.building, &members, controls.units()),
        title => title.into(),
    }
}

pub fn chosen(ui: &mut Ui, controls: &Controls, context: &SelectionContext, known: &Vocabulary) {
    let ledger = &*context.ledger;
    let subjects = context.selection.subjects(ledger);
    let records: Vec<&Record> = context.selection.clashes.iter().map(|&index| &ledger.records[index]).collect();
    let topic = context.selection.topic_in_view(ledger);
    let (issue_fields, title) = match (topic, records.first()) {
        (Some(topic), _) => (IssueFields::of_topic(topic), topic.title.clone()),
        (None, Some(first)) => (IssueFields::of(ledger, &records), title_of_issue(controls, ledger, first)),
        (None, None) => return,
    };
    let is_one = subjects.len() == 1;
    let noun = if subjects.iter().all(|subject| matches!(subject, Subject::Clash(_))) { "clash" } else { "issue" };
    let heading = if is_one { format!("{}: {title}", subjects[0]) } else { counted(subjects.len(), noun) };
    ui.add(egui::Label::new(RichText::new(heading).heading()).wrap());
    match topic {
        Some(topic) if is_one => about_topic(ui, topic),
        Some(_) => {}
        None if is_one => about_clashes(ui, controls, &records),
        None if records.len() == subjects.len() => widgets::hint(ui, &format!("In view is {}: {title}", subjects[0])),
        None => widgets::hint(ui, &format!("{}. In view is {}: {title}", counted(records.len(), "clash"), subjects[0])),
    }
    controls.row_of_buttons(ui, &[Command::MarkNew, Command::MarkActive, Command::MarkReviewed, Command::MarkApproved]);
    // What is chosen is part of each field's identity, so half-typed text never lands on the next issue.
    ui.push_id((subjects[0], records.first().map(|record| record.number)), |ui| {
        form::show(ui, controls, known, &issue_fields, is_one.then_some(title.as_str()));
        match topic {
            Some(topic) if is_one => thread::comments(ui, &topic.comments),
            Some(_) => {}
            None => thread::comments(ui, &comments_on(&records)),
        }
        let typed = widgets::text_field(ui, "Add a comment, then Enter", "", ui.available_width() - 8.0);
        if let Some(text) = typed.filter(|text| !text.is_empty()) {
            controls.send(Decision::Comment(text));
        }
        if !controls.now.is_in_meeting() {
            preparation(ui, controls, records.first().copied());
        }
    });
    match (topic, records.first()) {
        _ if controls.now.is_in_meeting() => {}
        (Some(topic), _) => {
            thread::from_other_tools(ui, controls, None, &topic.viewpoints);
            history(ui, &topic.history);
        }
        (None, Some(record)) => {
            thread::from_other_tools(ui, controls, record.decided.details.as_deref(), &record.decided.viewpoints);
            history(ui, &ledger.history_of(record));
        }
        (None, None) => {}
    }
}

fn about_topic(ui: &mut Ui, topic: &Topic) {
    let details = topic.details.in_words();
    if !details.is_empty() {
        widgets::hint(ui, &details);
    }
    if !topic.description.is_empty() {
        ui.add(egui::Label::new(&topic.description).wrap());
    }
    if let Some(texture) = snapshot::of(ui, topic, SNAPSHOT_PIXELS) {
        let room = egui::vec2(ui.available_width(), SNAPSHOT_HEIGHT);
        ui.add(egui::Image::new(&texture).fit_to_exact_size(room).alt_text("Its snapshot"));
    }
}

/// The first record is the one in view.
fn about_clashes(ui: &mut Ui, controls: &Controls, records: &[&Record]) {
    let building = &controls.layout.building;
    let left: Vec<&Record> = records.iter().copied().filter(|record| !record.status.is_gone()).collect();
    let worst = left.iter().map(|record| shared(building, record)).fold(0.0, f64::max);
    let all = counted(records.len(), "clash");
    let facts = [
        if left.len() == records.len() { all } else { format!("{} of {all} left", left.len()) },
        if worst > 0.0 { format!("up to {}", controls.length(worst)) } else { String::new() },
        records[0].storey(building).into(),
        records[0].room(building).into(),
        building.grid_crossing(records[0].seen.point.into()),
    ];
    widgets::hint(ui, &Vec::from_iter(facts.into_iter().filter(|fact| !fact.is_empty())).join(" · "));
    match records.iter().map(|record| record.status).min() {
        _ if !left.is_empty() => {}
        Some(Status::Missing) => widgets::warning(ui, "Missing: an element is gone, and nobody proposed that."),
        Some(status) => widgets::signal(ui, widgets::bold(format!("✓ {}", status.word())), theme::GOOD),
        None => {}
    }
    // The Clash tab, which names the two, is not shown in a meeting.
    if controls.now.is_in_meeting() {
        for side in [&records[0].a, &records[0].b] {
            ui.add(egui::Label::new(widgets::short_name(side.label())).wrap());
        }
    }
}

/// What is done before a meeting and not in it.
fn preparation(ui: &mut Ui, controls: &Controls, record: Option<&Record>) {
    controls.row_of_buttons(ui, &[Command::OnAgenda, Command::Owners]);
    widgets::section(ui, "Its view");
    ui.horizontal_wrapped(|ui| controls.pens(ui));
    controls.row_of_buttons(ui, &[Command::KeepView, Command::ResetView]);
    ui.add_space(6.0);
    let width = ui.available_width() - 84.0;
    egui::Grid::new("names").num_columns(2).show(ui, |ui| {
        if let Some(record) = record {
            ui.weak("Group");
            if let Some(name) = widgets::text_field(ui, "A name groups clashes by hand", &record.decided.group, width) {
                controls.send(Decision::Set(Choice::Group(name)));
            }
            ui.end_row();
        }
        ui.weak("Your name");
        if let Some(name) = widgets::text_field(ui, "Signs your comments", &controls.settings.author, width) {
            controls.send(SettingsAction::Author(name));
        }
        ui.end_row();
    });
}

fn history(ui: &mut Ui, entries: &[Entry]) {
    if !entries.is_empty() {
        widgets::section(ui, "History");
    }
    for entry in entries.iter().rev() {
        widgets::hint(ui, &entry.to_string());
    }
}
