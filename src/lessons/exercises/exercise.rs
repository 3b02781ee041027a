//! One exercise.

use super::answer::Answer;
use crate::geometry::{Obb, Vec3};
use crate::lessons::working::Line;

/// What is drawn beside an exercise.
#[derive(Clone, Default)]
pub struct Figure {
    pub boxes: Vec<(String, Obb)>,
    pub lines: Vec<(String, [Vec3; 2])>,
    pub is_plan: bool,
}

impl Figure {
    pub fn points(&self) -> Vec<Vec3> {
        let corners = self.boxes.iter().flat_map(|(_, obb)| obb.corners());
        corners.chain(self.lines.iter().flat_map(|(_, ends)| *ends)).collect()
    }
}

pub struct Exercise {
    pub givens: Vec<String>,
    pub question: String,
    pub answer: Answer,
    pub working: Vec<Line>,
    pub figure: Figure,
}

impl Exercise {
    /// The question, with how to give its answer.
    pub fn task(&self) -> String {
        match self.answer.instruction() {
            Some(instruction) => format!("{} {instruction}", self.question),
            None => self.question.clone(),
        }
    }
}
