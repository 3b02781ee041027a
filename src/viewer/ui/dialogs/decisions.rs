//! Dialogs about decisions that come from elsewhere: another person's save, another file, or BCF.

use super::modal::{Modal, answer, closing};
use crate::viewer::action::Action;
use crate::viewer::dialog::{DialogAction, Purpose, Retry};
use crate::viewer::document::DocumentAction;
use crate::viewer::ui::controls::Controls;
use crate::viewer::widgets;
use crate::workspace::Side;
use bevy_egui::egui::{self, Ui};

const WIDTH: f32 = 560.0;
/// Every line is laid out in every frame, so there is a limit.
const MOST_LINES: usize = 500;

fn list(ui: &mut Ui, lines: &[String]) {
    for line in lines.iter().take(MOST_LINES) {
        ui.add(egui::Label::new(format!("• {line}")).wrap());
    }
    if lines.len() > MOST_LINES {
        widgets::hint(ui, &format!("and {} more", lines.len() - MOST_LINES));
    }
}

pub fn conflict(ui: &Ui, controls: &Controls, what: &[String], retry: &Retry) {
    let again = |side: Side| -> Action {
        match retry {
            Retry::Save(path, next) => {
                DialogAction::Use(Purpose::SavePreferring(side, next.clone()), vec![path.clone()]).into()
            }
            Retry::Reload => DocumentAction::Reload(Some(side)).into(),
        }
    };
    let answers =
        vec![answer("Keep mine", again(Side::Ours)), answer("Take theirs", again(Side::Theirs)), closing("Cancel")];
    Modal { title: "Someone else has saved this project", width: WIDTH, answers }.show(ui, controls, |ui| {
        ui.label("You have both changed:");
        list(ui, what);
        widgets::hint(ui, "Everything else is kept from both, and so is each clash's history.");
    });
}

pub fn doubts(ui: &Ui, controls: &Controls, doubts: &[String]) {
    let answers = vec![
        answer("Use it", DocumentAction::SettleDoubts(true)),
        answer("Cancel", DocumentAction::SettleDoubts(false)),
    ];
    Modal { title: "Is this the right file?", width: WIDTH, answers }.show(ui, controls, |ui| {
        for doubt in doubts {
            ui.add(egui::Label::new(format!("{doubt}.")).wrap());
        }
    });
}

pub fn imported(ui: &Ui, controls: &Controls, summary: &str, warnings: &[String], lines: &[String]) {
    Modal { title: "What the import changed", width: WIDTH, answers: vec![closing("Close")] }.show(
        ui,
        controls,
        |ui| {
            ui.label(summary);
            for warning in warnings {
                widgets::warning(ui, warning);
            }
            list(ui, lines);
        },
    );
}
