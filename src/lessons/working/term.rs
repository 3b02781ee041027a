//! Arithmetic that is written out with as many digits as it takes to get the printed result from the printed numbers.

use crate::geometry::Vec3;
use crate::model::length::{round_to, rounded};
use std::ops::{Add, Div, Mul, Sub};

/// A result has this many decimals, and its operands at least as many.
const DECIMALS: usize = 3;
const MOST_DECIMALS: usize = 12;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Operator {
    Plus,
    Minus,
    Times,
    Over,
}

#[derive(Clone, Debug)]
pub enum Term {
    Number(f64),
    Joined(Box<Term>, Operator, Box<Term>),
    Abs(Box<Term>),
    Square(Box<Term>),
    Root(Box<Term>),
    Least(Vec<Term>),
    Greatest(Vec<Term>),
}

pub fn number(value: f64) -> Term {
    Term::Number(value)
}

/// A number with a real minus sign, and no trailing zeros.
pub fn written(value: f64, decimals: usize) -> String {
    rounded(value, decimals).replace('-', "−")
}

/// Whether people would differ on how to round it.
fn is_halfway(value: f64, decimals: usize) -> bool {
    ((value * 10f64.powi(decimals as i32)).abs().fract() - 0.5).abs() < 1e-3
}

fn decimals_of(result: f64) -> usize {
    if is_halfway(result, DECIMALS) { DECIMALS + 1 } else { DECIMALS }
}

/// A result as it is written.
pub fn figure(result: f64) -> String {
    written(result, decimals_of(result))
}

impl Term {
    pub fn sum(terms: impl IntoIterator<Item = Self>) -> Self {
        terms.into_iter().reduce(Add::add).unwrap_or(number(0.0))
    }

    /// The dot product, in the first `count` coordinates.
    pub fn dot(a: Vec3, b: Vec3, count: usize) -> Self {
        Self::sum((0..count).map(|axis| number(a[axis]) * number(b[axis])))
    }

    pub fn length(vector: Vec3) -> Self {
        Self::Root(Self::sum(vector.to_array().map(|part| number(part).squared())).into())
    }

    pub fn least(values: impl IntoIterator<Item = f64>) -> Self {
        Self::Least(values.into_iter().map(number).collect())
    }

    pub fn greatest(values: impl IntoIterator<Item = f64>) -> Self {
        Self::Greatest(values.into_iter().map(number).collect())
    }

    pub fn abs(self) -> Self {
        Self::Abs(self.into())
    }

    pub fn squared(self) -> Self {
        Self::Square(self.into())
    }

    /// The sum and its `result`, which is the engine's and is never replaced by the sum's own value.
    pub fn giving(&self, result: f64) -> String {
        let wanted = decimals_of(result);
        let agrees = |&decimals: &usize| {
            let value = self.value(decimals);
            !is_halfway(value, wanted) && round_to(value, wanted) == round_to(result, wanted)
        };
        let decimals = (DECIMALS..MOST_DECIMALS).find(agrees).unwrap_or(MOST_DECIMALS);
        format!("{} = {}", self.text(decimals), figure(result))
    }

    /// What someone gets who has only so many decimals of each number.
    fn value(&self, decimals: usize) -> f64 {
        let of = |term: &Self| term.value(decimals);
        match self {
            Self::Number(value) => round_to(*value, decimals),
            Self::Joined(left, Operator::Plus, right) => of(left) + of(right),
            Self::Joined(left, Operator::Minus, right) => of(left) - of(right),
            Self::Joined(left, Operator::Times, right) => of(left) * of(right),
            Self::Joined(left, Operator::Over, right) => of(left) / of(right),
            Self::Abs(term) => of(term).abs(),
            Self::Square(term) => of(term).powi(2),
            Self::Root(term) => of(term).sqrt(),
            Self::Least(terms) => terms.iter().map(of).fold(f64::INFINITY, f64::min),
            Self::Greatest(terms) => terms.iter().map(of).fold(f64::NEG_INFINITY, f64::max),
        }
    }

    fn is_sum(&self) -> bool {
        matches!(self, Self::Joined(_, Operator::Plus | Operator::Minus, _))
    }

    fn text(&self, decimals: usize) -> String {
        let list = |terms: &[Self]| Vec::from_iter(terms.iter().map(|term| term.text(decimals))).join(", ");
        match self {
            Self::Number(value) => written(*value, decimals),
            Self::Joined(left, operator, right) => {
                let (sign, binds_left, binds_right) = match operator {
                    Operator::Plus => ("+", false, false),
                    Operator::Minus => ("−", false, right.is_sum()),
                    Operator::Times => ("×", left.is_sum(), right.is_sum()),
                    Operator::Over => ("/", left.is_sum(), matches!(**right, Self::Joined(..))),
                };
                let left = if binds_left { format!("({})", left.text(decimals)) } else { left.text(decimals) };
                format!("{left} {sign} {}", right.operand(decimals, binds_right))
            }
            Self::Abs(term) => format!("|{}|", term.text(decimals)),
            Self::Square(term) => format!("{}²", term.operand(decimals, matches!(**term, Self::Joined(..)))),
            Self::Root(term) => format!("√({})", term.text(decimals)),
            Self::Least(terms) => format!("min({})", list(terms)),
            Self::Greatest(terms) => format!("max({})", list(terms)),
        }
    }

    /// Its text in brackets, if it is bound to an operator or would put two signs side by side.
    fn operand(&self, decimals: usize, is_bound: bool) -> String {
        match self {
            Self::Joined(left, Operator::Times, right) if !is_bound => {
                format!("{} × {}", left.operand(decimals, left.is_sum()), right.operand(decimals, right.is_sum()))
            }
            _ => {
                let text = self.text(decimals);
                if is_bound || text.starts_with('−') { format!("({text})") } else { text }
            }
        }
    }
}

macro_rules! operator {
    ($name:ident, $method:ident, $operator:ident) => {
        impl $name for Term {
            type Output = Self;

            fn $method(self, right: Self) -> Self {
                Self::Joined(self.into(), Operator::$operator, right.into())
            }
        }
    };
}

operator!(Add, add, Plus);
operator!(Sub, sub, Minus);
operator!(Mul, mul, Times);
operator!(Div, div, Over);
