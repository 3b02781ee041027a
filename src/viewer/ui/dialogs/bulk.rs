//! What a decision about many clashes will take, and its reason.

use super::modal::{Answer, Modal, answer, closing};
use crate::viewer::dialog::{BulkDecision, Dialog, DialogAction, Verdict};
use crate::viewer::review::Decision;
use crate::viewer::ui::controls::Controls;
use crate::viewer::widgets;
use bevy_egui::egui::{self, Key, TextEdit, Ui};

const WIDTH: f32 = 600.0;
/// The lines scroll if they are taller than this.
const TALLEST: f32 = 260.0;

pub fn show(ui: &Ui, controls: &Controls, before: &BulkDecision) {
    let (title, label) = match before.verdict {
        Verdict::Status(status) => (format!("Mark these as {}?", status.name()), "Mark them"),
        Verdict::Aside => ("Set aside as a fault of the modelling?".into(), "Set it aside"),
    };
    let confirm = match before.is_complete() {
        true => answer(label, Decision::Confirmed(Box::new(before.clone()))),
        false => Answer { label, actions: Vec::new() },
    };
    Modal { title: &title, width: WIDTH, answers: vec![confirm, closing("Cancel")] }.show(ui, controls, |ui| {
        let mut decision = before.clone();
        what_it_takes(ui, &mut decision);
        ui.add_space(6.0);
        let hint = if decision.needs_reason() { "The reason" } else { "The reason, if you like" };
        ui.add(TextEdit::singleline(&mut decision.reason).hint_text(hint).desired_width(f32::INFINITY)).request_focus();
        if decision.is_complete() && ui.input(|input| input.key_pressed(Key::Enter)) {
            controls.send(DialogAction::Close);
            controls.send(Decision::Confirmed(Box::new(decision)));
        } else if decision != *before {
            controls.send(DialogAction::Open(Dialog::Decide(Box::new(decision))));
        }
    });
}

fn what_it_takes(ui: &mut Ui, decision: &mut BulkDecision) {
    let taken = decision.taken().in_words();
    if decision.offers.is_empty() {
        ui.label(format!("It takes {taken}. Untick what does not belong."));
    } else if !decision.lines.is_empty() {
        ui.radio_value(&mut decision.subject, None, format!("What is chosen: {taken}"));
    }
    ui.add_enabled_ui(decision.subject.is_none(), |ui| {
        egui::ScrollArea::vertical().id_salt("lines").max_height(TALLEST).auto_shrink([false, true]).show(ui, |ui| {
            ui.indent("lines", |ui| {
                for line in &mut decision.lines {
                    ui.checkbox(&mut line.is_taken, &line.words);
                }
            });
        });
    });
    for (subject, words) in &decision.offers {
        ui.radio_value(&mut decision.subject, Some(subject.clone()), words);
    }
    if decision.subject.is_some() {
        widgets::hint(ui, "Whatever it clashes with later, in a new export too, is set aside as well.");
    }
}
