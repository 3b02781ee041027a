//! What an exercise comes to, and the marking of a student's answer.

use crate::lessons::working::figure;
use crate::model::length;

/// An answer that is off by exactly the tolerance is right, however its decimals fall in binary.
const ROUNDING: f64 = 1e-6;
const CLASH: &str = "clash";
const APART: &str = "apart";
/// An answer with one of these words would be read as its opposite. `t` is what is left of `don't` or `aren't`.
const DENIALS: [&str; 6] = ["no", "not", "t", "dont", "doesnt", "arent"];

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

pub enum Answer {
    Amount(Amount),
    Proof(Proof),
}

impl Answer {
    /// Empty unless it is a length.
    pub fn unit(&self) -> &'static str {
        match self {
            Self::Amount(amount) => amount.measure.unit(),
            Self::Proof(_) => "",
        }
    }

    /// How to write it, if that needs saying.
    pub fn instruction(&self) -> Option<&'static str> {
        match self {
            Self::Amount(Amount { measure: Measure::Metres, .. }) => Some("Answer in metres, to two decimals."),
            Self::Amount(Amount { measure: Measure::Millimetres, .. }) => Some("Answer in whole millimetres."),
            Self::Amount(Amount { measure: Measure::Count, .. }) => None,
            Self::Proof(_) => Some("Answer with clash or apart, and then the axis."),
        }
    }

    pub fn key(&self) -> String {
        match self {
            Self::Amount(amount) => format!("{} {}", figure(amount.value), self.unit()).trim_end().into(),
            Self::Proof(proof) => proof.key(),
        }
    }

    /// The error says why `text` is no answer at all.
    pub fn mark(&self, text: &str) -> Result<Mark, String> {
        match self {
            Self::Amount(amount) => amount.mark(text),
            Self::Proof(proof) => proof.mark(text),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Measure {
    Metres,
    Millimetres,
    Count,
}

impl Measure {
    fn unit(self) -> &'static str {
        match self {
            Self::Metres => "m",
            Self::Millimetres => "mm",
            Self::Count => "",
        }
    }

    /// How far off an answer may be. It is a whole last digit, since the student rounds on the way too.
    pub fn tolerance(self) -> f64 {
        match self {
            Self::Metres => 0.01,
            Self::Millimetres => 1.0,
            Self::Count => 0.0,
        }
    }
}

/// A length or a count.
pub struct Amount {
    pub measure: Measure,
    /// In its measure.
    pub value: f64,
    /// What common mistakes give, each with what to tell someone who gets that.
    pub slips: Vec<(f64, &'static str)>,
}

impl Amount {
    /// A length may come in any unit.
    fn mark(&self, text: &str) -> Result<Mark, String> {
        let given = match self.measure {
            Measure::Metres => length::parse(text, Some(1.0))?,
            Measure::Millimetres => length::parse(text, Some(0.001))? * 1000.0,
            Measure::Count => {
                f64::from(text.trim().parse::<u32>().map_err(|_| format!("`{}` is not a whole number", text.trim()))?)
            }
        };
        let is_near = |value: f64| (given - value).abs() <= self.measure.tolerance() + ROUNDING;
        if is_near(self.value) {
            return Ok(Mark::Right);
        }
        Ok(Mark::Wrong(self.slips.iter().find(|slip| is_near(slip.0)).map(|slip| slip.1)))
    }
}

/// A verdict, with the axis that settles it.
pub struct Proof {
    pub is_apart: bool,
    /// Each axis with a gap, or else the one with the least push.
    pub right_axes: Vec<String>,
    pub all_axes: Vec<String>,
}

impl Proof {
    pub fn verdict(&self) -> &'static str {
        if self.is_apart { APART } else { CLASH }
    }

    fn key(&self) -> String {
        format!("{} on {}", self.verdict(), self.right_axes.join(" or "))
    }

    /// Other words may stand round the verdict and the axes, as in `they are apart on B1`.
    fn mark(&self, text: &str) -> Result<Mark, String> {
        let words = Vec::from_iter(text.split(|letter: char| !letter.is_alphanumeric()).map(str::to_lowercase));
        let says = |wanted: &str| words.contains(&wanted.to_lowercase());
        let axes = Vec::from_iter(self.all_axes.iter().filter(|axis| says(axis)));
        let is_denied = DENIALS.into_iter().any(says);
        if says(APART) == says(CLASH) || is_denied || axes.is_empty() {
            return Err(format!("`{}` is not clash or apart and then an axis, such as `apart B1`", text.trim()));
        }
        let hint = match (says(APART), self.is_apart) {
            (true, false) => "The shadows on that axis overlap.",
            (false, true) => "An overlap proves nothing alone, so try every axis.",
            _ if axes.iter().all(|axis| self.right_axes.contains(axis)) => return Ok(Mark::Right),
            (true, true) => "They are apart, but the shadows on that axis overlap.",
            (false, false) => "They do clash, but another axis has a smaller push.",
        };
        Ok(Mark::Wrong(Some(hint)))
    }
}
