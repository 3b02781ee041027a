//! A comment on a clash or on another tool's topic.

use crate::review::Comment;
use bevy_egui::egui::{self, RichText, Ui};

pub fn show(ui: &mut Ui, comment: &Comment) {
    ui.label(RichText::new(format!("{} {}", comment.date.strftime("%F"), comment.author)).small().weak());
    ui.add(egui::Label::new(&comment.text).wrap());
}
