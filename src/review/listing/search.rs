//! Finding clashes by any words that their rows show.

use super::headline::headline;
use super::patterns;
use super::severity::shared;
use crate::model::Building;
use crate::model::length::Units;
use crate::model::naming::noun;
use crate::model::rules::pattern::Pattern as Word;
use crate::review::{Heading, Ledger, Record, Topic};
use rustc_hash::FxHashMap;

enum Query {
    Clash(u32),
    Issue(u32),
    Pattern(u32),
    /// All of them must be found.
    Words(Vec<Word>),
}

/// What the rows above an issue's clashes say.
#[derive(Default)]
struct IssueRow {
    titles: Vec<String>,
    pattern: Option<u32>,
}

pub(super) struct Search<'a> {
    text: &'a str,
    query: Query,
}

impl<'a> Search<'a> {
    pub fn new(text: &'a str) -> Self {
        let words: Vec<&str> = text.split_whitespace().collect();
        let numbered = match words[..] {
            [kind, number] => number.trim_start_matches('#').parse().ok().map(|number| (kind.to_lowercase(), number)),
            _ => None,
        };
        let query = match numbered {
            Some((kind, number)) if kind == "clash" => Query::Clash(number),
            Some((kind, number)) if kind == "issue" => Query::Issue(number),
            Some((kind, number)) if kind == "pattern" => Query::Pattern(number),
            _ => Query::Words(words.into_iter().map(Word::part).collect()),
        };
        Self { text: text.trim(), query }
    }

    pub fn finds_topic(&self, topic: &Topic) -> bool {
        let mentions = |word: &Word| {
            let comments = topic.comments.iter().map(|comment| &comment.text);
            let texts = [&topic.title, &topic.description, &topic.assignee].into_iter().chain(&topic.details.labels);
            texts.chain(comments).any(|text| word.matches(text))
        };
        match &self.query {
            Query::Issue(number) => *number == topic.number,
            Query::Words(words) => words.iter().all(mentions) || self.text == topic.number.to_string(),
            Query::Clash(_) | Query::Pattern(_) => false,
        }
    }

    /// The test for a record. Sizes are sought as they read in `units`.
    pub fn test(
        self,
        ledger: &'a Ledger,
        building: &'a Building,
        units: Units,
    ) -> impl Fn(&Record) -> bool + Sync + use<'a> {
        let rows = if self.text.is_empty() { FxHashMap::default() } else { issue_rows(ledger, building, units) };
        move |record| {
            let row = record.issue_now().and_then(|issue| rows.get(&issue));
            match &self.query {
                Query::Clash(number) => *number == record.number,
                Query::Issue(number) => record.issue_now() == Some(*number),
                Query::Pattern(number) => row.is_some_and(|row| row.pattern == Some(*number)),
                Query::Words(words) if words.is_empty() => true,
                Query::Words(words) => {
                    let shown = shown_for(building, record, units);
                    let above = row.iter().flat_map(|row| &row.titles);
                    let texts: Vec<&String> =
                        written_on(record, ledger.heading_of(record)).chain(&shown).chain(above).collect();
                    words.iter().all(|word| texts.iter().any(|text| word.matches(text)))
                        || record.issue_now().is_some_and(|issue| self.text == issue.to_string())
                }
            }
        }
    }
}

fn written_on<'a>(record: &'a Record, heading: &'a Heading) -> impl Iterator<Item = &'a String> {
    let of_elements =
        [&record.a, &record.b].into_iter().flat_map(|side| [&side.name, &side.id, &side.tag, &side.class]);
    let comments = record.decided.comments.iter().map(|comment| &comment.text);
    of_elements
        .chain([&record.decided.assignee, &record.decided.group, &heading.title, &record.decided.aside])
        .chain(&heading.labels)
        .chain(comments)
}

fn shown_for(building: &Building, record: &Record, units: Units) -> Vec<String> {
    let mut texts = vec![
        format!("#{}", record.number),
        headline(building, &[record], units),
        units.show(shared(building, record)),
        record.storey(building).into(),
        record.room(building).into(),
        building.grid_crossing(record.seen.point.into()),
    ];
    texts.extend(record.live.elements.iter().flatten().map(|&id| noun(building, id)));
    texts
}

fn issue_rows(ledger: &Ledger, building: &Building, units: Units) -> FxHashMap<u32, IssueRow> {
    let members = ledger.by_issue();
    let mut rows = FxHashMap::<u32, IssueRow>::default();
    for (&issue, records) in &members {
        rows.entry(issue).or_default().titles.push(headline(building, records, units));
    }
    for pattern in patterns::find(ledger, building) {
        let records = Vec::from_iter(pattern.issues.iter().filter_map(|issue| members.get(issue)).flatten().copied());
        let title = pattern.title(building, &records, units);
        for &issue in &pattern.issues {
            let row = rows.entry(issue).or_default();
            row.titles.push(title.clone());
            row.pattern = Some(pattern.number);
        }
    }
    rows
}
