//! What people have added to a clash or to another tool's topic.

use crate::review::meeting::SavedView;
use crate::review::viewpoint::Viewpoint;
use crate::review::{Comment, Details};
use crate::viewer::selection::SelectionAction;
use crate::viewer::ui::controls::Controls;
use crate::viewer::widgets;
use bevy_egui::egui::{self, RichText, Ui};

pub fn comments(ui: &mut Ui, comments: &[Comment]) {
    for comment in comments.iter().filter(|comment| !comment.text.is_empty()) {
        let edited = if comment.edited.is_some() { ", edited" } else { "" };
        ui.label(RichText::new(format!("{} {}{edited}", comment.date.strftime("%F"), comment.author)).small().weak());
        ui.add(egui::Label::new(&comment.text).wrap());
    }
}

pub fn from_other_tools(ui: &mut Ui, controls: &Controls, details: Option<&Details>, viewpoints: &[Viewpoint]) {
    if let Some(words) = details.map(Details::in_words).filter(|words| !words.is_empty()) {
        widgets::hint(ui, &words);
    }
    if viewpoints.is_empty() {
        return;
    }
    ui.horizontal_wrapped(|ui| {
        for (number, view) in (1..).zip(viewpoints) {
            if ui.button(format!("Viewpoint {number}")).on_hover_text("Go to its camera").clicked() {
                controls.send(SelectionAction::ShowView(Box::new(SavedView::of_viewpoint(view))));
            }
        }
    });
}
