//! Deciding about the chosen clashes. Each decision is one undo step.

use crate::review::{Comment, Record, Status};
use crate::viewer::notice::Notice;
use crate::viewer::selection::Selection;
use crate::viewer::settings::Settings;
use crate::words::counted;
use crate::workspace::Editor;
use bevy::ecs::prelude::*;

#[derive(Event, Clone, Debug)]
pub enum Decision {
    Status(Status),
    Assignee(String),
    Due(Option<jiff::civil::Date>),
    Group(String),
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
    match decision.event() {
        Decision::Status(status) => {
            let records = selection.awaiting_status(editor.ledger());
            let label = format!("Mark {} as {}", counted(records.len(), "clash"), status.name());
            change(&mut editor, &label, &records, |record| record.set_status(*status));
            let kept = chosen.len() - records.len();
            if kept > 0 {
                let name = status.name();
                commands.trigger(Notice::News(format!(
                    "Only the open clashes are now {name}. The other {kept} keep their status."
                )));
            }
        }
        Decision::Assignee(name) => change(&mut editor, "Assign", chosen, |record| record.assignee.clone_from(name)),
        Decision::Due(date) => change(&mut editor, "Set the due date", chosen, |record| record.due = *date),
        Decision::Group(name) => change(&mut editor, "Group", chosen, |record| record.group.clone_from(name)),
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
