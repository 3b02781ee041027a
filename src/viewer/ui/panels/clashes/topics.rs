//! Topics imported from other tools.

use crate::review::Topic;
use crate::viewer::selection::SelectionAction;
use crate::viewer::ui::controls::Controls;
use crate::viewer::ui::panels::comment;
use crate::viewer::widgets;
use bevy_egui::egui::{self, Ui};

pub fn show(ui: &mut Ui, controls: &Controls, topics: &[Topic]) {
    egui::ScrollArea::vertical().id_salt("topics").auto_shrink(false).show(ui, |ui| {
        for topic in topics {
            widgets::section(ui, &topic.title);
            let due = topic.due.map(|due| format!("due {due}")).unwrap_or_default();
            let facts = [topic.status.as_str(), &topic.assignee, &due, &topic.description];
            widgets::hint(ui, &facts.into_iter().filter(|fact| !fact.is_empty()).collect::<Vec<_>>().join(" · "));
            for note in &topic.comments {
                comment::show(ui, note);
            }
            ui.horizontal_wrapped(|ui| {
                for (number, view) in (1..).zip(&topic.viewpoints) {
                    if ui
                        .button(format!("Viewpoint {number}"))
                        .on_hover_text("Go to its camera and selection")
                        .clicked()
                    {
                        controls.send(SelectionAction::ShowViewpoint(view.clone()));
                    }
                }
            });
            ui.separator();
        }
    });
}
