//! One line of working, with its answer and without.

use super::term::{Term, figure, written};
use crate::geometry::{Aabb, Vec3};

/// Enough for dot products that are good to the three decimals of a result.
const VECTOR_DECIMALS: usize = 4;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tone {
    Plain,
    /// It is about A, which is 0, or about B.
    Side(usize),
    Clear,
    Clash,
}

#[derive(Clone, Debug)]
pub struct Line {
    /// What is shown while the answer is hidden: the method, and none of what it gives.
    pub open: String,
    pub full: String,
    pub tone: Tone,
}

impl Line {
    /// Something that the student is told.
    pub fn given(text: impl Into<String>) -> Self {
        let text = text.into();
        Self { open: text.clone(), full: text, tone: Tone::Plain }
    }

    /// `lead = value`.
    pub fn equals(lead: &str, value: impl AsRef<str>) -> Self {
        Self { open: format!("{lead} = ?"), full: format!("{lead} = {}", value.as_ref()), tone: Tone::Plain }
    }

    /// `lead = term = result`.
    pub fn sum(lead: &str, term: &Term, result: f64) -> Self {
        Self::equals(lead, term.giving(result))
    }

    pub fn asking(question: &str, answer: impl AsRef<str>) -> Self {
        Self { open: question.into(), full: format!("{question}  {}", answer.as_ref()), tone: Tone::Plain }
    }

    /// Adds a unit or a conclusion to the answer.
    pub fn then(mut self, words: impl AsRef<str>) -> Self {
        self.full += words.as_ref();
        self
    }

    /// For a line that would give something away just by being there.
    pub fn only_with_answer(self) -> Self {
        Self { open: String::new(), ..self }
    }

    pub fn toned(self, tone: Tone) -> Self {
        Self { tone, ..self }
    }

    /// Toned by what it finds.
    pub fn finding(self, is_clear: bool) -> Self {
        self.toned(if is_clear { Tone::Clear } else { Tone::Clash })
    }
}

/// The first `count` coordinates of a point or a direction.
pub fn point(vector: Vec3, count: usize) -> String {
    let parts = vector.to_array().map(|part| written(part, VECTOR_DECIMALS));
    format!("({})", parts[..count].join(", "))
}

/// `2 to 2.4`.
fn span(bounds: &Aabb, axis: usize) -> String {
    format!("{} to {}", figure(bounds.min[axis]), figure(bounds.max[axis]))
}

/// `X 2 to 2.4, Y −1 to 2`, on the first `count` axes.
pub fn spans(bounds: &Aabb, count: usize) -> String {
    Vec::from_iter((0..count).map(|axis| format!("{} {}", ["X", "Y", "Z"][axis], span(bounds, axis)))).join(", ")
}
