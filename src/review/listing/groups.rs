//! Gathering clashes into the decisions that they call for.

use super::headline::headline;
use super::patterns::{self, Pattern};
use super::severity::severity;
use crate::model::length::Units;
use crate::model::{Building, ElementId};
use crate::review::{Identity, Ledger, Record};
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};
use strum::VariantArray;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, strum::IntoStaticStr, VariantArray)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum Grouping {
    #[default]
    None,
    /// Issues, with those that repeat gathered into patterns.
    Pattern,
    /// The conflicts that one decision would settle. Clashes of other natures stay alone.
    Issue,
    /// One run against one obstacle.
    Cause,
    /// One run against every obstacle of one class.
    Run,
    /// One family of elements against another, wherever they meet.
    Families,
    Element,
    Storey,
    Room,
    /// By the group name given to each clash.
    Hand,
    /// This and the following list issues under headings.
    Owner,
    Priority,
    Label,
    Due,
}

impl Grouping {
    pub const ALL: &[Self] = Self::VARIANTS;

    pub fn name(self) -> &'static str {
        self.into()
    }

    pub fn has_headings(self) -> bool {
        matches!(self, Self::Owner | Self::Priority | Self::Label | Self::Due)
    }

    pub fn is_by_issue(self) -> bool {
        matches!(self, Self::Pattern | Self::Issue) || self.has_headings()
    }
}

#[derive(Clone, Debug)]
pub struct Group {
    pub title: String,
    /// Its number, if it is an issue.
    pub issue: Option<u32>,
    /// Someone has named it.
    pub is_by_hand: bool,
    /// Indices into [`Ledger::records`]. Never empty.
    pub records: Vec<usize>,
    pub pattern: Option<Pattern>,
    /// Those of a pattern, of which it has the records in turn.
    pub issues: Vec<Group>,
}

impl Group {
    fn of_pattern(pattern: &Pattern, issues: Vec<Self>, ledger: &Ledger, building: &Building) -> Self {
        let records: Vec<usize> = issues.iter().flat_map(|issue| &issue.records).copied().collect();
        let members = Vec::from_iter(records.iter().map(|&index| &ledger.records[index]));
        let title = pattern.title(building, &members, Units::Millimetres);
        Self { title, issue: None, is_by_hand: false, records, pattern: Some(pattern.clone()), issues }
    }

    /// `Pattern 3` or `Issue 12`, if it is either.
    pub fn name(&self) -> Option<String> {
        let of_pattern = self.pattern.as_ref().map(|pattern| format!("Pattern {}", pattern.number));
        of_pattern.or(self.issue.map(|number| format!("Issue {number}")))
    }

    /// Its title, with any sizes in these units.
    pub fn title_in(&self, units: Units, ledger: &Ledger, building: &Building) -> String {
        let members = Vec::from_iter(self.members(ledger));
        match &self.pattern {
            Some(pattern) => pattern.title(building, &members, units),
            None if self.issue.is_some() && members.iter().all(|record| ledger.heading_of(record).title.is_empty()) => {
                headline(building, &members, units)
            }
            None => self.title.clone(),
        }
    }

    pub fn is_settled(&self, ledger: &Ledger) -> bool {
        self.members(ledger).all(|record| record.status.is_settled())
    }

    /// Whether a title that was given to its clashes is its own. A group of another kind may hold several issues.
    pub fn takes_title(&self) -> bool {
        self.issue.is_some() || (self.records.len() == 1 && !self.is_by_hand)
    }

    pub fn members<'a>(&self, ledger: &'a Ledger) -> impl Iterator<Item = &'a Record> {
        self.records.iter().map(|&index| &ledger.records[index])
    }
}

#[derive(PartialEq, Eq, Hash)]
enum Key<'a> {
    Alone(usize),
    Issue(u32),
    Named(&'a str),
    Element(ElementId),
    Cause([Whole; 2]),
    /// Everything of one class against one run, or one larger piece of fabric.
    Class(&'a str, Whole),
    Families([&'a str; 2]),
}

/// A run, an assembly, or an element that belongs to neither.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
enum Whole {
    Run(ElementId),
    Assembly(u32, u32),
}

fn whole(building: &Building, id: ElementId) -> Whole {
    match building.facts(id).assembly {
        Some(assembly) => Whole::Assembly(building.element(id).file, assembly),
        None => Whole::Run(building.system(id)),
    }
}

/// Revit names an element `Family:Type:id`. A name of another form may be one of a kind, so its class stands in.
fn family(element: &Identity) -> &str {
    element.name.split_once(':').map_or(&element.class, |(family, _)| family.trim())
}

/// Groups the records at `indices`, keeping their order. A group made by hand holds under any grouping but none.
pub fn group(
    ledger: &Ledger,
    building: &Building,
    indices: impl IntoIterator<Item = usize>,
    grouping: Grouping,
) -> Vec<Group> {
    let grouping = if grouping.is_by_issue() { Grouping::Issue } else { grouping };
    let mut groups = Vec::<Group>::new();
    let mut places = FxHashMap::<Key, usize>::default();
    for index in indices {
        let record = &ledger.records[index];
        let key = key(building, index, record, grouping);
        let title = || match key {
            Key::Named("") if grouping == Grouping::Storey => "No storey".into(),
            Key::Named("") if grouping == Grouping::Room => "No room".into(),
            Key::Named("") => "Not grouped".into(),
            Key::Named(name) => name.into(),
            Key::Element(id) => building.label(id).into(),
            Key::Families(_) => format!("{} × {}", family(&record.a), family(&record.b)),
            Key::Class(class, _) if grouping == Grouping::Run && class == record.b.class => {
                let system = record.live.elements[0]
                    .map(|id| building.facts(id).system.as_str())
                    .filter(|name| !name.is_empty());
                // A system has many runs, so one of this run's elements is named as well.
                let member = if record.a.tag.is_empty() { record.a.label() } else { &record.a.tag };
                let run = system.map_or(record.a.label().into(), |system| format!("{system}, at {member}"));
                format!("{run} × every {class}")
            }
            _ => pair_title(record),
        };
        let place = places.get(&key).copied().unwrap_or_else(|| {
            let issue = if let Key::Issue(number) = key { Some(number) } else { None };
            groups.push(Group {
                title: title(),
                issue,
                is_by_hand: grouping != Grouping::None && !record.decided.group.is_empty(),
                records: Vec::new(),
                pattern: None,
                issues: Vec::new(),
            });
            groups.len() - 1
        });
        places.insert(key, place);
        groups[place].records.push(index);
    }
    if matches!(grouping, Grouping::Run | Grouping::Families) {
        for group in groups.iter_mut().filter(|group| group.records.len() == 1) {
            let record = &ledger.records[group.records[0]];
            if record.decided.group.is_empty() {
                group.title = pair_title(record);
            }
        }
    }
    for group in groups.iter_mut().filter(|group| group.issue.is_some()) {
        group.title = headline(building, &Vec::from_iter(group.members(ledger)), Units::Millimetres);
    }
    for group in groups.iter_mut().filter(|group| group.takes_title()) {
        let given = &ledger.heading_of(&ledger.records[group.records[0]]).title;
        if !given.is_empty() {
            group.title.clone_from(given);
        }
    }
    groups
}

/// Puts the issues of each pattern together, in the place of its first. A pattern with one issue here stays that issue.
pub fn gather_patterns(groups: Vec<Group>, ledger: &Ledger, building: &Building) -> Vec<Group> {
    let patterns = patterns::find(ledger, building);
    let of_issues: FxHashMap<u32, &Pattern> =
        patterns.iter().flat_map(|pattern| pattern.issues.iter().map(move |&issue| (issue, pattern))).collect();
    let mut sets: Vec<(Option<&Pattern>, Vec<Group>)> = Vec::new();
    let mut places = FxHashMap::<u32, usize>::default();
    for group in groups {
        let pattern = group.issue.and_then(|issue| of_issues.get(&issue).copied());
        let place = pattern.map_or(sets.len(), |pattern| *places.entry(pattern.number).or_insert(sets.len()));
        if place == sets.len() {
            sets.push((pattern, Vec::new()));
        }
        sets[place].1.push(group);
    }
    let mut gathered = Vec::new();
    for (pattern, issues) in sets {
        match pattern {
            Some(pattern) if issues.len() > 1 => gathered.push(Group::of_pattern(pattern, issues, ledger, building)),
            _ => gathered.extend(issues),
        }
    }
    gathered
}

/// What is settled goes last. An approved clash adds nothing to the severity of its group.
pub fn sort_worst_first(groups: &mut [Group], ledger: &Ledger, building: &Building) {
    groups.sort_by_cached_key(|group| {
        let is_settled = group.is_settled(ledger);
        let counted = group.members(ledger).filter(|record| is_settled || !record.status.is_settled());
        (is_settled, std::cmp::Reverse(severity(building, counted).to_bits()), group.issue)
    });
}

fn pair_title(record: &Record) -> String {
    format!("{} × {}", record.a.label(), record.b.label())
}

fn key<'a>(building: &'a Building, index: usize, record: &'a Record, grouping: Grouping) -> Key<'a> {
    match (grouping, record.both()) {
        (Grouping::None, _) => Key::Alone(index),
        _ if grouping == Grouping::Hand || !record.decided.group.is_empty() => Key::Named(&record.decided.group),
        (Grouping::Issue, _) => record.issue_now().map_or(Key::Alone(index), Key::Issue),
        (Grouping::Storey, _) => Key::Named(record.storey(building)),
        (Grouping::Room, _) => Key::Named(record.room(building)),
        (Grouping::Element, Some([a, _])) => Key::Element(a),
        (Grouping::Families, _) => {
            let mut families = [&record.a, &record.b].map(family);
            families.sort_unstable();
            Key::Families(families)
        }
        (Grouping::Run, Some([a, b])) if building.element(a).trade.is_service() => {
            Key::Class(&building.class(b).name, whole(building, a))
        }
        (_, Some([a, b])) if building.element(a).trade.is_service() => {
            let mut wholes = [a, b].map(|id| whole(building, id));
            wholes.sort();
            Key::Cause(wholes)
        }
        (_, Some([a, b])) => {
            let size = |id: ElementId| building.element(id).solid.obb.half.length();
            let (small, large) = if size(a) < size(b) { (a, b) } else { (b, a) };
            Key::Class(&building.class(small).name, whole(building, large))
        }
        (_, None) => Key::Alone(index),
    }
}
