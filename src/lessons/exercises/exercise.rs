//! One exercise, and the marking of an answer to it.

use crate::geometry::{Obb, Vec3};
use crate::lessons::working::{Line, figure};
use crate::model::length;

/// An answer that is off by exactly the tolerance is right, however its decimals fall in binary.
const ROUNDING: f64 = 1e-6;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Measure {
    Metres,
    Millimetres,
    Count,
}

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
    pub measure: Measure,
    /// In its measure.
    pub answer: f64,
    /// What common mistakes give, each with what to tell someone who gets that.
    pub slips: Vec<(f64, &'static str)>,
    pub working: Vec<Line>,
    pub figure: Figure,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mark {
    Right,
    /// With a hint, if the answer is that of a common mistake.
    Wrong(Option<&'static str>),
}

impl Mark {
    pub fn sentence(self) -> String {
        match self {
            Self::Right => "Right.".into(),
            Self::Wrong(None) => "Not right.".into(),
            Self::Wrong(Some(hint)) => format!("Not right. {hint}"),
        }
    }
}

impl Exercise {
    /// Empty for a count.
    pub fn unit(&self) -> &'static str {
        match self.measure {
            Measure::Metres => "m",
            Measure::Millimetres => "mm",
            Measure::Count => "",
        }
    }

    /// How far off an answer may be. It is a whole last digit, since the student rounds on the way too.
    pub fn tolerance(&self) -> f64 {
        match self.measure {
            Measure::Metres => 0.01,
            Measure::Millimetres => 1.0,
            Measure::Count => 0.0,
        }
    }

    /// The question, with how to give its answer.
    pub fn task(&self) -> String {
        match self.measure {
            Measure::Metres => format!("{} Answer in metres, to two decimals.", self.question),
            Measure::Millimetres => format!("{} Answer in whole millimetres.", self.question),
            Measure::Count => self.question.clone(),
        }
    }

    pub fn key(&self) -> String {
        format!("{} {}", figure(self.answer), self.unit()).trim_end().into()
    }

    /// A length may come in any unit. The error says why `text` is no answer at all.
    pub fn mark(&self, text: &str) -> Result<Mark, String> {
        let given = match self.measure {
            Measure::Metres => length::parse(text, Some(1.0))?,
            Measure::Millimetres => length::parse(text, Some(0.001))? * 1000.0,
            Measure::Count => {
                f64::from(text.trim().parse::<u32>().map_err(|_| format!("`{}` is not a whole number", text.trim()))?)
            }
        };
        let is_near = |value: f64| (given - value).abs() <= self.tolerance() + ROUNDING;
        if is_near(self.answer) {
            return Ok(Mark::Right);
        }
        Ok(Mark::Wrong(self.slips.iter().find(|slip| is_near(slip.0)).map(|slip| slip.1)))
    }
}
