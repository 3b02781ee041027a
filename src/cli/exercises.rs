//! `plenum exercises`.

use super::outcome::Outcome;
use super::output;
use super::values::Format;
use crate::error::{Error, Result};
use crate::formats::files;
use crate::formats::write_output;
use crate::lessons::exercises::{Answer, Exercise, ExerciseSheet, MOST_EXERCISES, Mark, Topic};
use crate::lessons::worksheet;
use crate::words::counted;
use clap::Args;
use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};
use serde_json::json;
use std::path::{Path, PathBuf};
use strum::VariantArray;

#[derive(Args)]
pub struct ExercisesArgs {
    /// The same seed gives the same exercises
    #[arg(long, value_name = "S", default_value_t = ExerciseSheet::default().seed)]
    seed: u32,
    /// How many exercises
    #[arg(long, value_name = "N", default_value_t = ExerciseSheet::default().count, value_parser = clap::value_parser!(u32).range(1..=i64::from(MOST_EXERCISES)))]
    count: u32,
    /// Keep to one topic; otherwise the first eight take turns
    #[arg(long, value_parser = topics())]
    topic: Option<Topic>,
    /// Check an answer and show its working; repeat it for more
    #[arg(long, value_name = "NUMBER=VALUE", value_parser = answer, conflicts_with_all = ["key", "output"])]
    answer: Vec<(u32, String)>,
    /// Print the answers and the working too
    #[arg(long, conflicts_with = "no_key")]
    key: bool,
    /// Write a worksheet to print (.html), with its key on pages of its own
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Leave the key out of the worksheet
    #[arg(long, requires = "output")]
    no_key: bool,
    /// How to print the result
    #[arg(long, value_enum, default_value_t)]
    format: Format,
}

fn topics() -> impl TypedValueParser<Value = Topic> {
    let names = Topic::VARIANTS.iter().map(|topic| PossibleValue::new(topic.name()).help(topic.title()));
    PossibleValuesParser::new(names).try_map(|name| name.parse::<Topic>())
}

fn answer(text: &str) -> std::result::Result<(u32, String), String> {
    let parts = text.split_once('=').and_then(|(number, value)| Some((number.trim().parse().ok()?, value.to_owned())));
    parts.ok_or_else(|| "write the exercise's number and then its answer, like 3=0.25".into())
}

/// An exercise as it is to be printed.
struct Shown {
    number: u32,
    topic: Topic,
    exercise: Exercise,
    has_key: bool,
    mark: Option<Mark>,
}

pub fn run(args: &ExercisesArgs) -> Result<Outcome> {
    let sheet = ExerciseSheet { seed: args.seed, count: args.count, topic: args.topic };
    if let Some(path) = &args.output {
        return write(&sheet, path, !args.no_key, args.format).map(|()| Outcome::Clean);
    }
    let plain = |number: u32| Shown {
        number,
        topic: sheet.topic_of(number),
        exercise: sheet.exercise(number),
        has_key: args.key,
        mark: None,
    };
    let marked = |(number, value): &(u32, String)| {
        if !(1..=sheet.count).contains(number) {
            return Err(Error::Request(format!("there is no exercise {number}; the sheet has {}", sheet.count)));
        }
        let shown = plain(*number);
        let mark =
            shown.exercise.answer.mark(value).map_err(|cause| Error::Request(format!("exercise {number}: {cause}")))?;
        Ok(Shown { has_key: true, mark: Some(mark), ..shown })
    };
    let shown: Vec<Shown> = if args.answer.is_empty() {
        (1..=sheet.count).map(plain).collect()
    } else {
        args.answer.iter().map(marked).collect::<Result<_>>()?
    };
    let json = json!({"seed": sheet.seed, "exercises": Vec::from_iter(shown.iter().map(Shown::json))});
    output::result(args.format, &json, || Vec::from_iter(shown.iter().map(Shown::text)).join("\n"))?;
    let has_wrong = shown.iter().any(|shown| matches!(shown.mark, Some(Mark::Wrong(_))));
    Ok(if has_wrong { Outcome::Findings } else { Outcome::Clean })
}

fn write(sheet: &ExerciseSheet, path: &Path, has_key: bool, format: Format) -> Result<()> {
    if !["html", "htm"].contains(&files::extension(path).as_str()) {
        return Err(Error::file(path, "a worksheet's name must end in .html; print it from a browser"));
    }
    write_output(path, &worksheet::write(sheet, has_key))?;
    let json = json!({"seed": sheet.seed, "count": sheet.count, "key": has_key, "file": path.to_string_lossy()});
    let key = if has_key { "and the key on pages of its own" } else { "and no key" };
    output::result(format, &json, || {
        format!("{}: {}, {key}.\n", path.display(), counted(sheet.count as usize, "exercise"))
    })
}

impl Shown {
    fn working(&self) -> impl Iterator<Item = &str> {
        self.exercise.working.iter().map(|line| line.full.as_str())
    }

    fn json(&self) -> serde_json::Value {
        let exercise = &self.exercise;
        let mut entry = json!({
            "number": self.number,
            "topic": self.topic.name(),
            "givens": exercise.givens,
            "question": exercise.task(),
            "unit": exercise.answer.unit(),
        });
        if self.has_key {
            match &exercise.answer {
                Answer::Amount(amount) => {
                    entry["answer"] = output::metres(amount.value).into();
                    entry["tolerance"] = amount.measure.tolerance().into();
                }
                Answer::Proof(proof) => {
                    entry["answer"] = proof.verdict().into();
                    entry["axes"] = proof.right_axes.clone().into();
                }
            }
            entry["working"] = self.working().collect();
        }
        if let Some(mark) = self.mark {
            entry["right"] = (mark == Mark::Right).into();
            entry["remark"] = mark.sentence().into();
        }
        entry
    }

    fn text(&self) -> String {
        let mut lines = self.exercise.givens.clone();
        lines.push(self.exercise.task());
        if self.has_key {
            let remark = self.mark.map(|mark| mark.sentence() + " ").unwrap_or_default();
            lines.push(format!("{remark}The answer is {}.", self.exercise.answer.key()));
            lines.extend(self.working().map(|line| format!("  {line}")));
        }
        format!("{}. {}\n   {}\n", self.number, self.topic.title(), lines.join("\n   "))
    }
}
