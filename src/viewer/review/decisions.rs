//! Deciding about the chosen clashes and topics. Each decision is one undo step.

use super::list::{ClashList, MOST_UNFOLDED};
use super::openings::ShownSchedule;
use crate::model::{Nature, Trade};
use crate::review::{Choice, Comment, Ledger, Status};
use crate::viewer::dialog::{Dialog, DialogAction};
use crate::viewer::meeting_mode::MeetingMode;
use crate::viewer::notice::Notice;
use crate::viewer::selection::Selection;
use crate::viewer::settings::{LeftTab, Settings};
use crate::words::counted;
use crate::workspace::Editor;
use bevy::ecs::prelude::*;

#[derive(Event, Clone, Debug)]
pub enum Decision {
    /// A status is asked about first, if it would go to clashes that are out of sight.
    Set(Choice),
    Confirmed(Status),
    FamilyNature([String; 2], Option<Nature>),
    Comment(String),
    /// An empty name leaves the trade without one.
    DefaultOwner(Trade, String),
    AddOwner(String),
    RemoveOwner(String),
}

pub(super) fn decide(
    decision: On<Decision>,
    mut commands: Commands,
    mut editor: Editor,
    selection: Res<Selection>,
    settings: Res<Settings>,
    mode: Res<MeetingMode>,
    (list, shown): (Res<ClashList>, Res<ShownSchedule>),
) {
    let chosen = selection.scope(editor.ledger());
    let awaiting = |status: Status, ledger: &Ledger| ledger.affected_by(&Choice::Status(status), &chosen.records);
    match decision.event() {
        Decision::Set(Choice::Status(status)) => {
            let records = awaiting(*status, editor.ledger());
            // A meeting decides whole issues, and its panel says how many clashes that is.
            let is_before_meeting = mode.0 && selection.subjects(editor.ledger()).len() == 1;
            if is_before_meeting || are_in_sight(&records, &list, &shown, &settings) {
                commands.trigger(Decision::Confirmed(*status));
            } else {
                commands.trigger(DialogAction::Open(Dialog::Decide { status: *status, count: records.len() }));
            }
        }
        Decision::Confirmed(status) => {
            let count = awaiting(*status, editor.ledger()).len();
            let what = if count == 0 { counted(chosen.topics.len(), "issue") } else { counted(count, "clash") };
            let name = status.name();
            editor.decide(&format!("Mark {what} as {name}"), &chosen, &settings.author, &Choice::Status(*status));
            let kept = chosen.records.len() - count;
            if kept > 0 {
                commands.trigger(Notice::News(format!(
                    "Only the open clashes are now {name}. The other {kept} keep their status."
                )));
            }
        }
        Decision::Set(choice) => _ = editor.decide(label_of(choice), &chosen, &settings.author, choice),
        Decision::FamilyNature(families, nature) => {
            let mut rules = editor.layout().rules().clone();
            rules.set_nature(families.each_ref().map(String::as_str), *nature);
            editor.change_rules("Set the nature of two families", rules, false);
        }
        Decision::Comment(text) => _ = editor.comment(&chosen, &Comment::now(&settings.author, text)),
        Decision::DefaultOwner(trade, name) => {
            editor.review("Set a default owner", &[], |ledger| ledger.meeting.set_default_owner(*trade, name));
        }
        Decision::AddOwner(name) => {
            editor.review("Add an owner", &[], |ledger| {
                ledger.meeting.owners.retain(|own| own != name);
                ledger.meeting.owners.push(name.clone());
            });
        }
        Decision::RemoveOwner(name) => {
            editor.review("Remove an owner", &[], |ledger| {
                ledger.meeting.owners.retain(|own| own != name);
                ledger.meeting.default_owners.retain(|_, own| own != name);
            });
        }
    }
}

fn label_of(choice: &Choice) -> &'static str {
    match choice {
        Choice::Status(_) => "Set the status",
        Choice::Assignee(_) => "Assign",
        Choice::Due(_) => "Set the due date",
        Choice::Nature(_) => "Set the nature",
        Choice::Group(_) => "Group",
        Choice::Title(_) => "Set the title",
        Choice::Priority(_) => "Set the priority",
        Choice::Labels(_) => "Set the labels",
        Choice::Withdrawn(_) => "Take back a comment",
    }
}

/// One clash is in the view. Of several, each must have its row, or be in the opening that is drawn.
fn are_in_sight(records: &[usize], list: &ClashList, shown: &ShownSchedule, settings: &Settings) -> bool {
    let are_shown = || match settings.left {
        LeftTab::Clashes => records.iter().all(|&index| list.has_row_for(index)),
        LeftTab::Openings => {
            shown.schedule.entries.iter().any(|entry| records.iter().all(|own| entry.records.contains(own)))
        }
        _ => false,
    };
    records.len() <= 1 || (records.len() <= MOST_UNFOLDED && are_shown())
}
