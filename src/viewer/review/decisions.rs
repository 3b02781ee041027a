//! Deciding about the chosen clashes. Each decision is one undo step.

use crate::review::{Cause, Choice, Comment, Entry, Record};
use crate::viewer::notice::Notice;
use crate::viewer::selection::Selection;
use crate::viewer::settings::Settings;
use crate::words::counted;
use crate::workspace::Editor;
use bevy::ecs::prelude::*;

#[derive(Event, Clone, Debug)]
pub enum Decision {
    Set(Choice),
    Comment(String),
}

pub(super) fn decide(
    decision: On<Decision>,
    mut commands: Commands,
    mut editor: Editor,
    selection: Res<Selection>,
    settings: Res<Settings>,
) {
    let chosen = &selection.clashes;
    let set = |choice: &Choice| {
        let entry = Entry::now(&settings.author, choice.clone(), Cause::Decision);
        move |record: &mut Record| _ = record.decide(entry.clone())
    };
    match decision.event() {
        Decision::Set(choice @ Choice::Status(status)) => {
            let records = selection.awaiting_status(editor.ledger());
            let label = format!("Mark {} as {}", counted(records.len(), "clash"), status.name());
            change(&mut editor, &label, &records, set(choice));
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
        Decision::Set(choice) => change(&mut editor, "Group", chosen, set(choice)),
        Decision::Comment(text) => {
            let comment = Comment::now(&settings.author, text);
            change(&mut editor, "Comment", chosen, |record| record.comments.push(comment.clone()));
        }
    }
}

fn change(editor: &mut Editor, label: &str, records: &[usize], change: impl Fn(&mut Record)) {
    editor.review(label, records, |ledger| {
        for &index in records {
            change(&mut ledger.records[index]);
        }
    });
}
