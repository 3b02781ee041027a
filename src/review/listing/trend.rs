//! How the number of open conflicts has gone, worked out from the rounds and each clash's history.

use super::issue_fields::IssueFields;
use super::list::fields_of_issues;
use crate::model::{Nature, Trade};
use crate::review::{Cause, Choice, Entry, Ledger, Record, Round};
use jiff::Timestamp;
use jiff::civil::Date;
use jiff::tz::TimeZone;

/// The state at the start, just after a round of exports, or now.
#[derive(Clone, Debug, PartialEq)]
pub struct Point {
    pub name: String,
    pub date: Date,
    /// Open conflicts by the trade that would move, in the order of [`Trade::ALL`].
    pub open: [usize; Trade::ALL.len()],
    /// Those of them that were past their due date.
    pub overdue: usize,
}

impl Point {
    fn new(name: String, date: Date) -> Self {
        Self { name, date, open: Default::default(), overdue: 0 }
    }

    pub fn total(&self) -> usize {
        self.open.iter().sum()
    }

    fn count(&mut self, record: &Record, due: Option<Date>) {
        self.open[record.seen.trade.unwrap_or(Trade::Other) as usize] += 1;
        self.overdue += usize::from(due.is_some_and(|due| due < self.date));
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Trend {
    /// The start, each round, and now.
    pub points: Vec<Point>,
    /// Open issues that are past their due date now, topics too.
    pub overdue_issues: usize,
}

impl Trend {
    pub fn of(ledger: &Ledger, today: Date) -> Self {
        let day = |time: Timestamp| time.to_zoned_datetime(TimeZone::system()).date();
        let mut start = Point::new("Start".into(), ledger.started.map_or(today, day));
        let numbered = (1..).zip(&ledger.rounds);
        let mut rounds: Vec<Point> =
            numbered.map(|(number, round)| Point::new(format!("Round {number}"), day(round.date))).collect();
        let mut now = Point::new("Now".into(), today);
        let issues = fields_of_issues(ledger);
        for (_, record) in ledger.listed().filter(|(_, record)| record.seen.nature == Nature::Conflict) {
            if record.status.is_open() {
                now.count(record, record.decided.due.or_else(|| issues.get(&record.issue?)?.due));
            }
            // What only a proposal has made was never in the models.
            if record.made_here {
                continue;
            }
            if ledger.rounds.iter().all(|round| !round.new.contains(&record.number)) {
                start.count(record, None);
            }
            count_in_rounds(record, &ledger.rounds, &mut rounds);
        }
        let all = issues.into_values().chain(ledger.topics.iter().map(IssueFields::of_topic));
        let overdue_issues = all.filter(|issue| issue.is_overdue(today)).count();
        Self { points: [vec![start], rounds, vec![now]].concat(), overdue_issues }
    }

    /// Those that ever had an open conflict.
    pub fn trades(&self) -> Vec<Trade> {
        Trade::ALL.into_iter().filter(|&trade| self.points.iter().any(|point| point.open[trade as usize] > 0)).collect()
    }

    /// At most `count` points: the start and the latest.
    pub fn latest(&self, count: usize) -> Vec<&Point> {
        let skipped = self.points.len().saturating_sub(count);
        self.points.iter().take(1).chain(self.points.iter().skip(1 + skipped)).collect()
    }

    pub fn most(&self) -> usize {
        self.points.iter().map(Point::total).max().unwrap_or_default()
    }
}

/// Of a trade's part of a bar. Red is kept for what is overdue.
pub fn colour(trade: Trade) -> [u8; 3] {
    match trade {
        Trade::Ducts => [74, 144, 217],
        Trade::Pipes => [63, 174, 134],
        Trade::Electrical => [227, 179, 65],
        Trade::Structure => [112, 118, 130],
        Trade::Architecture => [178, 160, 140],
        Trade::Other => [160, 130, 200],
    }
}

/// Plays a conflict's decisions and the rounds in the order in which they came.
fn count_in_rounds(record: &Record, rounds: &[Round], points: &mut [Point]) {
    let number = record.number;
    let first = rounds.iter().position(|round| round.new.contains(&number)).unwrap_or_default();
    // What an export did to the status is in its round.
    let counts = |entry: &&Entry| entry.cause != Cause::Export || entry.set.is_duty();
    let mut decisions = record.decided.history.iter().filter(counts).peekable();
    let mut is_open = true;
    let mut due = None;
    for (round, point) in rounds.iter().zip(points).skip(first) {
        while let Some(entry) = decisions.next_if(|entry| entry.date <= round.date) {
            match entry.set {
                Choice::Status(status) => is_open = status.is_open(),
                Choice::Due(date) => due = date,
                _ => {}
            }
        }
        is_open |= round.reopened.contains(&number);
        is_open &= !round.resolved.contains(&number) && !round.missing.contains(&number);
        if is_open {
            point.count(record, due);
        }
    }
}
