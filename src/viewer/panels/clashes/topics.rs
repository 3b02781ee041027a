//! Topics imported from other tools.

use crate::viewer::session::Session;
use crate::viewer::widgets;
use bevy_egui::egui::{self, Ui};

pub fn show(ui: &mut Ui, session: &mut Session) {
    let mut wanted = None;
    egui::ScrollArea::vertical().id_salt("topics").auto_shrink(false).show(ui, |ui| {
        for topic in &session.workspace.ledger.topics {
            widgets::section(ui, &topic.title);
            let facts = [
                topic.status.clone(),
                topic.assignee.clone(),
                topic.due.map(|due| format!("due {due}")).unwrap_or_default(),
                topic.description.clone(),
            ];
            widgets::hint(ui, &facts.into_iter().filter(|fact| !fact.is_empty()).collect::<Vec<_>>().join(" · "));
            topic.comments.iter().for_each(|comment| crate::viewer::panels::clash::comment(ui, comment));
            ui.horizontal_wrapped(|ui| {
                for (number, view) in (1..).zip(&topic.viewpoints) {
                    if ui
                        .button(format!("Viewpoint {number}"))
                        .on_hover_text("Go to its camera and selection")
                        .clicked()
                    {
                        wanted = Some(view.clone());
                    }
                }
            });
            ui.separator();
        }
    });
    if let Some(view) = wanted {
        session.show_viewpoint(&view);
    }
}
