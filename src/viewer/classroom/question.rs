//! A question for the room about the scene as it stands.

use crate::viewer::{theme, widgets};
use bevy_egui::egui::Ui;

#[derive(Clone, Debug, PartialEq)]
pub struct Question {
    pub text: String,
    pub answers: Vec<String>,
    pub right: usize,
    pub reason: String,
}

impl Question {
    pub fn new(text: impl Into<String>, answers: &[&str], right: usize, reason: impl Into<String>) -> Self {
        let answers = answers.iter().map(|&answer| answer.into()).collect();
        Self { text: text.into(), answers, right, reason: reason.into() }
    }

    pub fn yes_or_no(text: impl Into<String>, is_so: bool, reason: impl Into<String>) -> Self {
        Self::new(text, &["Yes", "No"], usize::from(!is_so), reason)
    }

    /// The choices are a run of numbers that says nothing of which is right.
    pub fn count(text: impl Into<String>, count: usize, reason: impl Into<String>) -> Self {
        const CHOICES: usize = 7;
        let first = count / CHOICES * CHOICES;
        let answers = (first..first + CHOICES).map(|choice| choice.to_string()).collect();
        Self { text: text.into(), answers, right: count - first, reason: reason.into() }
    }
}

/// What the room has said, to the question that it was asked.
#[derive(Default)]
pub struct Vote(Option<(Question, usize)>);

impl Vote {
    pub fn is_on(&self, question: &Question) -> bool {
        self.0.as_ref().is_some_and(|(asked, _)| asked == question)
    }

    /// Takes the room's answer. This is only for while the answer is hidden.
    pub fn ask(&mut self, ui: &mut Ui, question: Question) {
        self.0.take_if(|(asked, _)| *asked != question);
        let mut given = self.0.as_ref().map(|(_, given)| *given);
        ui.label(widgets::bold(&question.text));
        ui.horizontal_wrapped(|ui| {
            for (index, answer) in question.answers.iter().enumerate() {
                ui.radio_value(&mut given, Some(index), answer);
            }
        });
        if given.is_some() {
            widgets::hint(ui, "Show the answer to see whether that is right.");
        }
        self.0 = given.map(|given| (question, given));
    }

    pub fn mark(&self, ui: &mut Ui) {
        let Some((question, given)) = &self.0 else { return };
        widgets::hint(ui, &format!("{} The room said: {}.", question.text, question.answers[*given]));
        if *given == question.right {
            widgets::signal(ui, format!("✓ Right. {}", question.reason), theme::GOOD);
        } else {
            widgets::signal(ui, format!("✗ Not quite. {}", question.reason), theme::WRONG);
        }
    }
}
