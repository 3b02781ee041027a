//! Asking for a name, for words to write on the view, and for a new issue.

use super::modal::{Answer, Modal, answer, closing};
use crate::review::Ledger;
use crate::viewer::action::Action;
use crate::viewer::dialog::{Dialog, DialogAction, Naming, NewIssue};
use crate::viewer::review::FilterAction;
use crate::viewer::ui::controls::Controls;
use crate::viewer::views::{MarkAction, ViewAction};
use crate::viewer::widgets;
use bevy_egui::egui::{self, Key, TextEdit, Ui};

const WIDTH: f32 = 420.0;

/// The button does nothing until something is typed.
fn answers(label: &'static str, typed: &str, action: Action) -> Vec<Answer> {
    let first = if typed.trim().is_empty() { Answer { label, actions: Vec::new() } } else { answer(label, action) };
    vec![first, closing("Cancel")]
}

fn finish(controls: &Controls, typed: &str, action: Action) {
    if !typed.trim().is_empty() {
        controls.send(DialogAction::Close);
        controls.send(action);
    }
}

pub fn name(ui: &Ui, controls: &Controls, ledger: &Ledger, what: Naming, typed: &str) {
    let action = |typed: &str| match what {
        Naming::View => Action::from(ViewAction::Save(typed.trim().into())),
        Naming::Filter => Action::from(FilterAction::Save(typed.trim().into())),
        Naming::Text => Action::from(MarkAction::Write(typed.trim().into())),
    };
    let (title, hint, is_taken) = match what {
        Naming::View => ("Save the view", "Its name", ledger.meeting.view_named(typed.trim()).is_some()),
        Naming::Filter => {
            ("Save the filter", "Its name", ledger.meeting.filters.iter().any(|own| own.name == typed.trim()))
        }
        Naming::Text => ("Write on the view", "A few words", false),
    };
    Modal { title, width: WIDTH, answers: answers("OK", typed, action(typed)) }.show(ui, controls, |ui| {
        let mut typed = typed.to_owned();
        let field = ui.add(TextEdit::singleline(&mut typed).hint_text(hint).desired_width(f32::INFINITY));
        field.request_focus();
        if is_taken {
            widgets::warning(ui, "This replaces the one of that name.");
        }
        if ui.input(|input| input.key_pressed(Key::Enter)) {
            finish(controls, &typed, action(&typed));
        } else if field.changed() {
            controls.send(DialogAction::Open(Dialog::Name(what, typed)));
        }
    });
}

pub fn raise(ui: &Ui, controls: &Controls, before: &NewIssue) {
    let answers = answers("Raise it", &before.title, ViewAction::Raise(before.clone()).into());
    Modal { title: "Raise an issue", width: WIDTH, answers }.show(ui, controls, |ui| {
        widgets::hint(ui, "It keeps this view, with its marks and measurements.");
        let mut issue = before.clone();
        let title = ui.add(TextEdit::singleline(&mut issue.title).hint_text("Its title").desired_width(f32::INFINITY));
        let description =
            TextEdit::multiline(&mut issue.description).hint_text("What is wrong, if the title is not enough");
        ui.add(description.desired_rows(3).desired_width(f32::INFINITY));
        ui.add(egui::Checkbox::new(&mut issue.is_on_agenda, "Put it on the agenda"));
        if title.lost_focus() && ui.input(|input| input.key_pressed(Key::Enter)) {
            finish(controls, &issue.title, ViewAction::Raise(issue.clone()).into());
        } else if issue != *before {
            controls.send(DialogAction::Open(Dialog::Raise(issue)));
        } else if issue.title.is_empty() && ui.memory(|memory| memory.focused().is_none()) {
            title.request_focus();
        }
    });
}
