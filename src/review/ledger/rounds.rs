//! Rounds of new exports, and what each did to the clashes.

use super::comment::is_default;
use super::record::Record;
use super::status::Status;
use crate::review::matching::identity::Identity;
use crate::words::counted;
use jiff::{SignedDuration, Timestamp};
use serde::{Deserialize, Serialize};
use std::collections::BTreeSet;

/// The trades' files for one round arrive within this long of the first.
const LONGEST_ROUND: SignedDuration = SignedDuration::from_hours(24);

/// What a round of exports changed, in figures.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Summary {
    pub new: usize,
    pub persisting: usize,
    pub resolved: usize,
    pub missing: usize,
    pub reopened: usize,
    pub adopted_moves: usize,
    pub adopted_removals: usize,
}

impl std::fmt::Display for Summary {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        let Self { new, persisting, resolved, missing, reopened, adopted_moves, adopted_removals } = *self;
        write!(f, "{new} new, {persisting} persisting, {resolved} resolved, {missing} missing")?;
        if reopened > 0 {
            write!(f, "; {reopened} reopened")?;
        }
        if adopted_moves > 0 {
            write!(f, "; {} confirmed", counted(adopted_moves, "proposed move"))?;
        }
        if adopted_removals > 0 {
            write!(f, "; {} confirmed", counted(adopted_removals, "proposed removal"))?;
        }
        Ok(())
    }
}

/// One model's part in a round.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Export {
    /// Its key.
    pub model: String,
    /// The name of its new file; empty if it was removed from the project.
    #[serde(default, skip_serializing_if = "is_default")]
    pub file: String,
}

/// Clashes are given by number.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Round {
    pub date: Timestamp,
    pub exports: Vec<Export>,
    pub persisting: usize,
    #[serde(skip_serializing_if = "is_default")]
    pub new: BTreeSet<u32>,
    #[serde(skip_serializing_if = "is_default")]
    pub resolved: BTreeSet<u32>,
    #[serde(skip_serializing_if = "is_default")]
    pub missing: BTreeSet<u32>,
    #[serde(skip_serializing_if = "is_default")]
    pub reopened: BTreeSet<u32>,
    /// Those that persist, and of which an element has another box.
    #[serde(skip_serializing_if = "is_default")]
    pub reshaped: BTreeSet<u32>,
    #[serde(skip_serializing_if = "is_default")]
    pub adopted_moves: usize,
    #[serde(skip_serializing_if = "is_default")]
    pub adopted_removals: usize,
}

/// The new exports that one opening has met.
pub struct Revision {
    pub exports: Vec<Export>,
    pub adopted_moves: usize,
    pub adopted_removals: usize,
    /// The straights in whose place an export has made a proposed offset or resize.
    pub rebuilt: Vec<Identity>,
    /// The records as they were saved, in order of number.
    pub saved: Vec<Record>,
}

impl Revision {
    pub(in crate::review) fn has_rebuilt(&self, element: &Identity) -> bool {
        self.rebuilt.iter().any(|straight| straight.model == element.model && straight.id == element.id)
    }
}

impl Round {
    /// The round that a revision is part of: the last one if that is recent and has none of its models yet.
    pub(in crate::review) fn taking(rounds: &mut Vec<Self>, revision: &Revision) -> Self {
        let now = Timestamp::now();
        let goes_on = |last: &mut Self| {
            let is_repeat = |export: &Export| last.exports.iter().any(|known| known.model == export.model);
            now.duration_since(last.date) < LONGEST_ROUND && !revision.exports.iter().any(is_repeat)
        };
        let mut round = rounds.pop_if(goes_on).unwrap_or(Self { date: now, ..Self::default() });
        round.exports.extend(revision.exports.iter().cloned());
        round.adopted_moves = round.adopted_moves.saturating_add(revision.adopted_moves);
        round.adopted_removals = round.adopted_removals.saturating_add(revision.adopted_removals);
        round.persisting = 0;
        round
    }

    /// Counts one clash, which was `saved` before. What the round itself had done to it may be taken back.
    pub(in crate::review) fn count(&mut self, record: &Record, saved: Option<&Record>) {
        let number = record.number;
        // A clash that a proposed move made is new to the models once an export adopts the move.
        let is_adopted = saved.is_some_and(|saved| saved.made_here && !record.made_here);
        let before = saved.map(|saved| saved.status);
        let had_gone = self.resolved.remove(&number) | self.missing.remove(&number);
        match record.status {
            Status::Resolved | Status::Missing => {
                let is_news = had_gone || before != Some(record.status);
                self.reopened.remove(&number);
                if is_news && !self.new.remove(&number) {
                    if record.status == Status::Resolved { &mut self.resolved } else { &mut self.missing }
                        .insert(number);
                }
            }
            _ if saved.is_none() || is_adopted || self.new.contains(&number) => _ = self.new.insert(number),
            status => {
                self.persisting += 1;
                if saved.is_some_and(|saved| !saved.a.fills_place_of(&record.a) || !saved.b.fills_place_of(&record.b)) {
                    self.reshaped.insert(number);
                }
                if status.is_open() && !had_gone && before.is_some_and(|before| !before.is_open()) {
                    self.reopened.insert(number);
                }
            }
        }
    }

    pub fn summary(&self) -> Summary {
        Summary {
            new: self.new.len(),
            persisting: self.persisting,
            resolved: self.resolved.len(),
            missing: self.missing.len(),
            reopened: self.reopened.len(),
            adopted_moves: self.adopted_moves,
            adopted_removals: self.adopted_removals,
        }
    }
}

impl std::fmt::Display for Round {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        let name = |export: &Export| {
            if export.file.is_empty() { format!("{} removed", export.model) } else { export.file.clone() }
        };
        let files: Vec<String> = self.exports.iter().map(name).collect();
        write!(f, "{}, {}: {}", self.date.strftime("%F"), files.join(", "), self.summary())
    }
}
