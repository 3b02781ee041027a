//! Topics imported from other tools.

use crate::review::Topic;
use crate::viewer::ui::controls::Controls;
use crate::viewer::ui::panels::thread;
use crate::viewer::widgets;
use bevy_egui::egui::{self, Ui};

pub fn show(ui: &mut Ui, controls: &Controls, topics: &[Topic]) {
    egui::ScrollArea::vertical().id_salt("topics").auto_shrink(false).show(ui, |ui| {
        for topic in topics {
            widgets::section(ui, &topic.title);
            let due = topic.due.map(|due| format!("due {due}")).unwrap_or_default();
            let facts = [topic.status.as_str(), &topic.assignee, &due, &topic.description];
            widgets::hint(ui, &facts.into_iter().filter(|fact| !fact.is_empty()).collect::<Vec<_>>().join(" · "));
            thread::comments(ui, &topic.comments);
            thread::from_other_tools(ui, controls, Some(&topic.details), &topic.viewpoints);
            ui.separator();
        }
    });
}
