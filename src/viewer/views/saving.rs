//! Keeping the view under a name, or as a new issue.

use super::active_viewpoint::ActiveViewpoint;
use super::look::Look;
use crate::review::Topic;
use crate::review::meeting::Holder;
use crate::viewer::dialog::NewIssue;
use crate::viewer::measure::MeasureAction;
use crate::viewer::notice::Notice;
use crate::viewer::selection::{Selection, SelectionAction};
use crate::viewer::settings::{RightTab, Settings, SettingsAction};
use crate::workspace::Editor;
use bevy::ecs::prelude::*;

#[derive(Event, Clone, Debug)]
pub enum ViewAction {
    Save(String),
    Show(String),
    Delete(String),
    /// The issue in view takes what the window shows as its view, wherever that is.
    Keep,
    /// The issue in view forgets its view and its marks.
    Reset,
    Raise(NewIssue),
}

pub(super) fn act(
    action: On<ViewAction>,
    mut commands: Commands,
    mut editor: Editor,
    look: Look,
    settings: Res<Settings>,
    mut active_viewpoint: ResMut<ActiveViewpoint>,
) {
    match action.event() {
        ViewAction::Save(name) => {
            let view = look.saved_apart(editor.layout(), editor.ledger());
            let holder = Holder::View(name.clone());
            editor.review("Save the view", &[], |ledger| {
                ledger.meeting.save_view(name, view);
                ledger.meeting.pass_marks(&active_viewpoint.holder, &holder);
            });
            if active_viewpoint.subject().is_none() {
                *active_viewpoint = ActiveViewpoint::to(holder);
            }
            commands.trigger(Notice::News(format!("Saved the view “{name}”.")));
        }
        ViewAction::Show(name) => {
            let Some(view) = editor.ledger().meeting.view_named(name) else { return };
            commands.trigger(SelectionAction::ChooseIssues { records: Vec::new(), topics: Vec::new() });
            *active_viewpoint = ActiveViewpoint::to(Holder::View(name.clone()));
            active_viewpoint.take_up(view, &mut commands);
        }
        ViewAction::Delete(name) => {
            editor.review("Delete the view", &[], |ledger| ledger.meeting.delete_view(name));
        }
        ViewAction::Keep => {
            let Some(subject) = active_viewpoint.subject() else { return };
            let view = active_viewpoint.view(&look, editor.layout());
            editor.review("Keep the view", &[], |ledger| ledger.remember(subject, Some(view)));
            commands.trigger(Notice::News(format!("{subject} now opens in this view.")));
        }
        ViewAction::Reset => {
            let Some(subject) = active_viewpoint.subject() else { return };
            editor.review("Reset the view", &[], |ledger| ledger.forget_view(subject));
            commands.trigger(MeasureAction::Clear);
            commands.trigger(showing_again(&look.selection));
        }
        ViewAction::Raise(NewIssue { title, description, is_on_agenda }) => {
            let view = look.saved_apart(editor.layout(), editor.ledger());
            let topic =
                Topic { description: description.trim().into(), ..Topic::raised(&settings.author, title.trim()) };
            editor.review("Raise an issue", &[], |ledger| {
                let subject = ledger.raise(topic);
                ledger.remember(subject, Some(view));
                ledger.meeting.pass_marks(&active_viewpoint.holder, &Holder::Subject(subject));
                ledger.meeting.put_on_agenda(is_on_agenda.then_some(subject));
            });
            commands.trigger(SelectionAction::ShowTopic(editor.ledger().last_issue));
            commands.trigger(SettingsAction::Right(RightTab::Issue));
        }
    }
}

fn showing_again(selection: &Selection) -> SelectionAction {
    match selection.topics.first() {
        Some(&number) if selection.clashes.is_empty() => SelectionAction::ShowTopic(number),
        _ => SelectionAction::ShowClashes(selection.clashes.clone()),
    }
}
