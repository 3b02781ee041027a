//! The kinds of value that flags take.

use crate::geometry::Vec3;
use crate::model::length;
use clap::ValueEnum;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use std::time::Duration;

#[derive(Clone, Copy, Default, PartialEq, Eq, ValueEnum)]
pub enum Format {
    #[default]
    Table,
    Json,
}

/// A parser for one of `all`, by its name.
pub fn one_of<T: Copy + Send + Sync + 'static>(
    all: &'static [T],
    name: fn(T) -> &'static str,
) -> impl TypedValueParser<Value = T> {
    let by_name = move |text: String| {
        all.iter().copied().find(|&value| name(value) == text).expect("clap admits only these names")
    };
    PossibleValuesParser::new(all.iter().map(|&value| name(value))).map(by_name)
}

pub(super) fn size(text: &str) -> std::result::Result<f64, String> {
    length::parse(text, None)
        .and_then(|metres| if metres < 0.0 { Err(format!("`{text}` is negative")) } else { Ok(metres) })
}

pub(super) fn signed_length(text: &str) -> std::result::Result<f64, String> {
    length::parse(text, None)
}

/// A bare number is seconds.
pub(super) fn duration(text: &str) -> std::result::Result<Duration, String> {
    let with_unit = if text.parse::<f64>().is_ok() { format!("{text}s") } else { text.into() };
    let parsed = with_unit.parse::<jiff::SignedDuration>().and_then(Duration::try_from);
    parsed.map_err(|_| format!("`{text}` is no length of time; write 90s, 2m or 1h"))
}

pub fn offset(text: &str) -> std::result::Result<Vec3, String> {
    length::parse_vector(text, 1.0)
}
