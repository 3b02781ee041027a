//! The last lines of our topics' descriptions, which say what was exported.
//!
//! Other tools hand them back untouched. So an import can tell what somebody changed from what they left alone.

use super::xml::xml_text;
use crate::geometry::Vec3;
use crate::model::length::rounded;
use crate::narrow_phase::Kind;
use crate::review::listing::issue_fields::IssueFields;
use crate::review::{Choice, Fields, Hole, Ledger, Record, Seen, Status};
use crate::scene::Layout;
use jiff::Timestamp;
use jiff::civil::Date;

const MEMBERS: &str = "Plenum clashes: ";
const EXPORTED: &str = "Exported as: ";
const DECIDED: &str = "Decided at: ";
const FOUND: &str = "Found as: ";
const TITLED: &str = "Titled as: ";
const HEADED: &str = "Headed as: ";
const RANKED: &str = "Ranked as: ";
const LABELLED: &str = "Labelled as: ";
const VIEWED: &str = "Viewed at: ";
const TOPIC: &str = "Known as: ";
const STARTS: [&str; 10] = [TOPIC, MEMBERS, EXPORTED, DECIDED, FOUND, TITLED, HEADED, RANKED, LABELLED, VIEWED];
/// The dates of this many fields come before the modified date, and the rest follow only if there are any.
const FIRST_FIELDS: usize = 3;
/// Stands for a date that there is none of.
const NEVER: &str = "-";

/// What a topic says for all of its clashes. It has room for one owner.
pub fn summary(ledger: &Ledger, records: &[&Record]) -> Fields<Choice> {
    let IssueFields { title, status, priority, labels, owners, due, .. } = IssueFields::of(ledger, records);
    let line = |text: &str| xml_text(text).replace('\n', " ");
    [
        Choice::Status(status),
        Choice::Assignee(line(owners.first().copied().unwrap_or_default())),
        Choice::Due(due),
        Choice::Title(line(title)),
        Choice::Priority(line(priority)),
        Choice::Labels(labels.iter().map(|label| line(label)).collect()),
    ]
}

/// A clash as it was when it was exported, which is what an approval that comes back is of.
#[derive(Clone, Copy)]
pub struct Found {
    pub kind: Kind,
    pub size: f64,
    pub point: [f64; 3],
    pub hole: Option<Hole>,
}

impl Found {
    fn of(record: &Record, layout: &Layout) -> Self {
        let Seen { kind, size, point, .. } = record.seen;
        let both = if !record.status.is_gone() { record.both() } else { None };
        Self {
            kind,
            size,
            point,
            hole: both.and_then(|both| Hole::between(kind, size, both.map(|id| layout.solid(id)))),
        }
    }

    /// A hole follows the point as nine numbers: the way from there to its centre, its half sizes and its angles.
    fn words(&self) -> String {
        let Self { kind, size, point: [x, y, z], hole } = *self;
        let of_hole = hole.into_iter().flat_map(|hole| {
            [(Vec3::from(hole.center) - Vec3::from(self.point)).into(), hole.half_size, hole.rotation]
        });
        let of_hole: String = of_hole.flatten().map(|number| format!(" {}", rounded(number, 3))).collect();
        format!("{} {size} {x} {y} {z}{of_hole}", kind.name())
    }
}

#[derive(Default)]
pub struct Note {
    /// Stands for the GUID that the topic left with.
    pub topic: String,
    /// The numbers of a group's clashes.
    pub members: Vec<u32>,
    pub exported: Option<Fields<Choice>>,
    /// When a person had last set each field, if it stands for all of the clashes.
    pub decided: Fields<Option<Timestamp>>,
    /// The topic's modified date as it was written.
    pub modified: Option<Timestamp>,
    /// One for each clash.
    pub found: Vec<Found>,
    /// Stands for the title that Plenum made up, where people could give one instead.
    pub headed: String,
    /// When the topic's own view was set up. `None` if Plenum chose it.
    pub viewed: Option<Timestamp>,
}

impl Note {
    pub fn of(
        ledger: &Ledger,
        layout: &Layout,
        records: &[&Record],
        exported: Fields<Choice>,
        modified: Option<Timestamp>,
    ) -> Self {
        let decided = exported.each_ref().map(|choice| {
            let holders = || records.iter().map(|record| ledger.holder(record, choice));
            let stands = holders().all(|holder| holder.choices().contains(choice));
            if stands { holders().filter_map(|holder| holder.last_decided(choice)).max() } else { None }
        });
        Self {
            members: if records.len() > 1 { records.iter().map(|record| record.number).collect() } else { Vec::new() },
            exported: Some(exported),
            decided,
            modified,
            found: records.iter().map(|record| Found::of(record, layout)).collect(),
            ..Self::default()
        }
    }

    pub fn lines(&self) -> Vec<String> {
        let mut lines = Vec::new();
        if !self.topic.is_empty() {
            lines.push(format!("{TOPIC}{}", self.topic));
        }
        if !self.members.is_empty() {
            lines.push(format!("{MEMBERS}{}", self.members.iter().map(u32::to_string).collect::<Vec<_>>().join(" ")));
        }

        if !self.found.is_empty() {
            lines.push(format!("{FOUND}{}", self.found.iter().map(Found::words).collect::<Vec<_>>().join("; ")));
        }
        let (first, rest) = self.decided.split_at(FIRST_FIELDS);
        let rest = if rest.iter().any(Option::is_some) { rest } else { &[] };
        let dates = first.iter().chain([&self.modified]).chain(rest);
        let dates: Vec<String> = dates.map(|date| date.map_or(NEVER.into(), |date| date.to_string())).collect();
        lines.extend(dates.iter().any(|date| date != NEVER).then(|| format!("{DECIDED}{}", dates.join(" "))));
        lines.extend(self.viewed.map(|date| format!("{VIEWED}{date}")));
        if !self.headed.is_empty() {
            lines.push(format!("{HEADED}{}", self.headed));
        }
        for choice in self.exported.iter().flatten().filter(|choice| !choice.is_blank()) {
            match choice {
                Choice::Title(title) => lines.push(format!("{TITLED}{title}")),
                Choice::Priority(priority) => lines.push(format!("{RANKED}{priority}")),
                Choice::Labels(labels) => lines.push(format!("{LABELLED}{}", serde_json::json!(labels))),
                _ => {}
            }
        }
        if let Some([Choice::Status(status), Choice::Assignee(assignee), Choice::Due(due), ..]) = &self.exported {
            let due = due.map(|due| format!(", due {due}")).unwrap_or_default();
            let assignee = if assignee.is_empty() { String::new() } else { format!(", for {assignee}") };
            lines.push(format!("{EXPORTED}{}{due}{assignee}", status.word()));
        }
        lines
    }

    /// Whatever of it a description still has.
    pub fn read(description: &str) -> Self {
        let line = |start: &str| {
            description.lines().rev().find_map(|line| line.trim().strip_prefix(start)).unwrap_or_default()
        };
        let dates: Vec<Option<Timestamp>> = line(DECIDED).split_whitespace().map(|date| date.parse().ok()).collect();
        let date = |place: usize| dates.get(place).copied().flatten();
        let exported = read_exported(line(EXPORTED)).map(|[status, assignee, due]| {
            let labels = Choice::Labels(serde_json::from_str(line(LABELLED)).unwrap_or_default());
            [status, assignee, due, Choice::Title(line(TITLED).into()), Choice::Priority(line(RANKED).into()), labels]
        });
        Self {
            topic: line(TOPIC).into(),
            members: line(MEMBERS).split_whitespace().filter_map(|number| number.parse().ok()).collect(),
            exported,
            decided: std::array::from_fn(|field| date(field + usize::from(field >= FIRST_FIELDS))),
            modified: date(FIRST_FIELDS),
            headed: line(HEADED).into(),
            viewed: line(VIEWED).parse().ok(),
            found: line(FOUND).split(';').map_while(read_found).collect(),
        }
    }

    /// The title that a topic has been given by people: here before the export, or by another tool after it.
    pub fn given_title(&self, title: &str) -> Option<String> {
        let had_one =
            self.exported.iter().flatten().any(|choice| matches!(choice, Choice::Title(own) if !own.is_empty()));
        (had_one || (!self.headed.is_empty() && self.headed != heading_hash(title))).then(|| title.into())
    }

    /// The same for every copy of one export, and for no other export that differs from it.
    pub fn fingerprint(&self) -> String {
        format!("{:016x}", xxhash_rust::xxh3::xxh3_64(self.lines().concat().as_bytes()))
    }
}

/// A description as it was before a note was added to it.
pub fn without_note(description: &str) -> String {
    if Note::read(description).exported.is_none() {
        return description.into();
    }
    let is_of_note = |line: &&str| STARTS.iter().any(|start| line.trim().starts_with(start));
    description.lines().filter(|line| !is_of_note(line)).collect::<Vec<_>>().join("\n")
}

/// Tools are free with white space, so that does not count.
pub fn heading_hash(title: &str) -> String {
    let letters: String = xml_text(title).split_whitespace().collect();
    format!("{:08x}", xxhash_rust::xxh3::xxh3_64(letters.as_bytes()) as u32)
}

fn read_exported(line: &str) -> Option<[Choice; FIRST_FIELDS]> {
    let (rest, assignee) = line.split_once(", for ").unwrap_or((line, ""));
    let (status, due) = rest.split_once(", due ").unwrap_or((rest, ""));
    Some([
        Choice::Status(Status::from_word(status)?),
        Choice::Assignee(assignee.into()),
        Choice::Due(due.parse::<Date>().ok()),
    ])
}

fn read_found(text: &str) -> Option<Found> {
    let mut words = text.split_whitespace();
    let name = words.next()?;
    let numbers = words.map(|word| word.parse().ok().filter(|number: &f64| number.is_finite()));
    let numbers = numbers.collect::<Option<Vec<f64>>>()?;
    let (&size, triples) = numbers.split_first()?;
    let (point, hole) = match *triples.as_chunks().0 {
        [point] => (point, None),
        [point, way, half_size, rotation] => {
            (point, Some(Hole { center: (Vec3::from(point) + Vec3::from(way)).into(), half_size, rotation }))
        }
        _ => return None,
    };
    Some(Found { kind: Kind::ALL.into_iter().find(|kind| kind.name() == name)?, size, point, hole })
}
