//! Deciding about the chosen clashes. Each decision is one undo step.

use super::list::{ClashList, MOST_UNFOLDED};
use super::openings::ShownSchedule;
use crate::model::Nature;
use crate::review::{Cause, Choice, Comment, Entry, Record, Status};
use crate::viewer::dialog::{Dialog, DialogAction};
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
}

pub(super) fn decide(
    decision: On<Decision>,
    mut commands: Commands,
    mut editor: Editor,
    selection: Res<Selection>,
    settings: Res<Settings>,
    list: Res<ClashList>,
    shown: Res<ShownSchedule>,
) {
    let chosen = &selection.clashes;
    let set = |choice: &Choice| {
        let entry = Entry::now(&settings.author, choice.clone(), Cause::Decision);
        move |record: &mut Record| _ = record.decide(entry.clone())
    };
    match decision.event() {
        Decision::Set(Choice::Status(status)) => {
            let records = selection.awaiting_status(editor.ledger());
            if are_in_sight(&records, &list, &shown, &settings) {
                commands.trigger(Decision::Confirmed(*status));
            } else {
                commands.trigger(DialogAction::Open(Dialog::Decide { status: *status, count: records.len() }));
            }
        }
        Decision::Confirmed(status) => {
            let records = selection.awaiting_status(editor.ledger());
            let label = format!("Mark {} as {}", counted(records.len(), "clash"), status.name());
            change(&mut editor, &label, &records, set(&Choice::Status(*status)));
            let kept = chosen.len() - records.len();
            if kept > 0 {
                let name = status.name();
                commands.trigger(Notice::News(format!(
                    "Only the open clashes are now {name}. The other {kept} keep their status."
                )));
            }
        }
        Decision::Set(choice @ Choice::Assignee(_)) => change(&mut editor, "Assign", chosen, set(choice)),
        Decision::Set(choice @ Choice::Due(_)) => change(&mut editor, "Set the due date", chosen, set(choice)),
        Decision::Set(choice @ Choice::Nature(_)) => change(&mut editor, "Set the nature", chosen, set(choice)),
        Decision::FamilyNature(families, nature) => {
            let mut rules = editor.layout().rules().clone();
            rules.set_nature(families.each_ref().map(String::as_str), *nature);
            editor.change_rules("Set the nature of two families", rules, false);
        }
        Decision::Set(choice) => change(&mut editor, "Group", chosen, set(choice)),
        Decision::Comment(text) => {
            let comment = Comment::now(&settings.author, text);
            change(&mut editor, "Comment", chosen, |record| record.comments.push(comment.clone()));
        }
    }
}

/// One clash is in the view. Of several, each must have its row, or be in the opening that is drawn.
fn are_in_sight(records: &[usize], list: &ClashList, shown: &ShownSchedule, settings: &Settings) -> bool {
    let are_shown = || match settings.left {
        LeftTab::Clashes => !list.shows_topics && records.iter().all(|&index| list.has_row_for(index)),
        LeftTab::Openings => {
            shown.schedule.entries.iter().any(|entry| records.iter().all(|own| entry.records.contains(own)))
        }
        _ => false,
    };
    records.len() <= 1 || (records.len() <= MOST_UNFOLDED && are_shown())
}

fn change(editor: &mut Editor, label: &str, records: &[usize], change: impl Fn(&mut Record)) {
    editor.review(label, records, |ledger| {
        for &index in records {
            change(&mut ledger.records[index]);
        }
    });
}
