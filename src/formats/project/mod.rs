//! The project file. `docs/files.md` describes it.

mod faults;
mod lesson;
mod models;
mod parts;
mod proposals;
mod trades;
mod typed;
mod values;

pub use lesson::LessonEntry;
pub use models::ModelEntry;
pub use parts::{HolderEntry, JointEntry, PartEntry, RefitEntry};
pub use proposals::{MoveEntry, OperationEntry, ProposalEntry};
pub use trades::TradeEntry;
pub use typed::{TYPED_COLOUR, TypedElement, typed_model};
pub use values::Length;

use super::{files, json, writing};
use crate::error::{Error, InFile, Result};
use crate::model::length::{LONGEST, unit_size};
use crate::model::rules::{IgnoreRules, MAX_RULES, Rule, Rules, Set};
use crate::model::{FamilyNature, FixLimits, MapConversion, OpeningRules};
use crate::narrow_phase::Limits;
use crate::review::meeting::{Meeting, RememberedView};
use crate::review::{Identity, Record, Remembered, Round, Status, Topic};
use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize};
use std::path::Path;

/// Version 2 only adds keys to version 1.
pub const VERSION: u32 = 2;

/// With its number, the name of a rule that was given none.
const UNNAMED_RULE: &str = "Rule ";

/// A project in memory: lengths are in metres, and model paths work from the current folder.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Project {
    version: Option<u32>,
    units: Option<String>,
    #[serde(skip_serializing_if = "Vec::is_empty", deserialize_with = "models::list")]
    pub models: Vec<ModelEntry>,
    /// Where on the map the project's coordinates are.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub frame: Option<MapConversion>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub elements: Vec<TypedElement>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub tolerance: Option<Length>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub clearance: Option<Length>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub rules: Vec<RuleEntry>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub ignore: Option<IgnoreRules>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub natures: Vec<FamilyNature>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub opening_oversize: Option<Length>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub opening_merge: Option<Length>,
    /// In metres, whatever the project's units.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub fix_limits: Option<FixLimits>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub locked: Vec<Identity>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub trades: Vec<TradeEntry>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub moves: Vec<MoveEntry>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub proposals: Vec<ProposalEntry>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub started: Option<jiff::Timestamp>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub rounds: Vec<Round>,
    pub last_clash_number: u32,
    pub last_issue_number: u32,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub clashes: Vec<Record>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub topics: Vec<Topic>,
    #[serde(skip_serializing_if = "Meeting::is_empty")]
    pub meeting: Meeting,
    /// How issues and clashes were last seen.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub views: Vec<RememberedView>,
    #[serde(skip_serializing_if = "Option::is_none")]
    lesson: Option<LessonEntry>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct RuleEntry {
    name: String,
    a: Set,
    b: Set,
    #[serde(skip_serializing_if = "Option::is_none")]
    tolerance: Option<Length>,
    #[serde(skip_serializing_if = "Option::is_none")]
    clearance: Option<Length>,
}

impl RuleEntry {
    /// Whether the two check the same, under one name or with a name on only one of them.
    fn repeats(&self, other: &Self) -> bool {
        let is_unnamed = self.name.is_empty() || other.name.is_empty();
        *self == Self { name: if is_unnamed { self.name.clone() } else { other.name.clone() }, ..other.clone() }
    }
}

impl Project {
    /// Adds another file's rules. One that is here already is not added again, and one with the name of a
    /// rule here is a new edition of that.
    pub fn add_rules(&mut self, rules: Vec<RuleEntry>) {
        let own = self.rules.len();
        for rule in rules {
            let is_named = !rule.name.is_empty() && !rule.name.starts_with(UNNAMED_RULE);
            let known = &mut self.rules[..own];
            if known.iter().any(|known| known.repeats(&rule)) {
                continue;
            }
            match known.iter_mut().find(|known| is_named && known.name == rule.name && !self.models.is_empty()) {
                Some(known) => *known = rule,
                None => self.rules.push(rule),
            }
        }
    }

    pub fn of_lesson(lesson: LessonEntry, elements: Vec<TypedElement>) -> Self {
        Self { lesson: Some(lesson.saved_with(&elements)), elements, ..Self::default() }
    }

    /// The lesson that the window opens in its place, if it is still no more than that lesson's scene.
    pub fn lesson(&self) -> Option<&LessonEntry> {
        let is_only_a_scene = self.models.is_empty() && !self.has_decisions();
        self.lesson.as_ref().filter(|lesson| is_only_a_scene && lesson.stands_for(&self.elements))
    }

    pub fn read(path: &Path) -> Result<Self> {
        Self::of_file(path, &files::read(path)?)
    }

    /// `bytes` are those of the file at `path`.
    pub fn of_file(path: &Path, bytes: &[u8]) -> Result<Self> {
        let text = files::text(bytes);
        if let Some(what) = files::foreign(path, text.as_bytes()) {
            return Err(Error::file(path, what));
        }
        let mut project = Self::parse(&text).in_file(path)?;
        let folder = path.parent().unwrap_or(Path::new(""));
        for model in &mut project.models {
            // A project typed on Windows must open elsewhere too.
            model.path = folder.join(model.path.to_string_lossy().replace('\\', "/"));
        }
        Ok(project)
    }

    pub fn parse(text: &str) -> std::result::Result<Self, String> {
        // The version is read alone first, so that a newer file is called that, and not misspelt.
        #[derive(Deserialize)]
        struct Header {
            version: Option<u32>,
            stats: Option<serde::de::IgnoredAny>,
        }
        let explain = |error: serde_json::Error| faults::explain(&error, text);
        if !text.trim_start().starts_with('{') {
            return Err("this is not a project: it does not start with `{`".into());
        }
        let header = serde_json::from_str::<Header>(text).map_err(explain)?;
        match header.version {
            _ if header.stats.is_some() => {
                return Err("this is a report from `plenum check`, not a project; make one with --save".into());
            }
            None | Some(1..=VERSION) => {}
            Some(0) => return Err("there is no project version 0; the first is 1".into()),
            Some(newer) => {
                return Err(format!(
                    "it is a version {newer} project, from a newer Plenum; this one reads up to version {VERSION}"
                ));
            }
        }
        let mut project: Self = serde_json::from_str(text).map_err(explain)?;
        project.settle()?;
        Ok(project)
    }

    /// Turns every length into metres, and checks what the types cannot.
    fn settle(&mut self) -> std::result::Result<(), String> {
        let units = self.units.take().unwrap_or("m".into());
        let unit =
            unit_size(units.trim()).ok_or_else(|| format!("unknown units `{units}`; use mm, cm, m, in or ft"))?;
        let is_version_1 = self.version.take() == Some(1);
        for model in &mut self.models {
            model.is_from_version_1 = is_version_1 && !model.fingerprint.is_empty();
            let numbers = model.placement.iter().flat_map(|placement| placement.by.into_iter().chain([placement.turn]));
            if numbers.into_iter().any(|number| number.abs() > LONGEST) {
                return Err(format!("the placement of {} is too far away", model.path.display()));
            }
        }
        self.trades.iter().try_for_each(TradeEntry::check)?;
        let of_rules = self.rules.iter_mut().flat_map(|rule| [&mut rule.tolerance, &mut rule.clearance]);
        for limit in [&mut self.tolerance, &mut self.clearance].into_iter().chain(of_rules).flatten() {
            if limit.settle(unit)? < 0.0 {
                return Err("a tolerance or clearance is negative".into());
            }
        }
        for length in [&mut self.opening_oversize, &mut self.opening_merge].into_iter().flatten() {
            if length.settle(unit)? < 0.0 {
                return Err("`opening_oversize` or `opening_merge` is negative".into());
            }
        }
        self.fix_limits.iter().try_for_each(FixLimits::check)?;
        if self.rules.len() > MAX_RULES {
            return Err(format!("it has {} rules, and the limit is {MAX_RULES}", self.rules.len()));
        }
        let mut ids = FxHashSet::default();
        for (index, element) in self.elements.iter_mut().enumerate() {
            element.settle(index, unit)?;
            if !ids.insert(element.id.clone()) {
                return Err(format!("two elements have the id `{}`", element.id));
            }
        }
        if let (Some(flat), Some(solid)) =
            (self.elements.iter().find(|one| one.is_plan()), self.elements.iter().find(|one| !one.is_plan()))
        {
            return Err(format!(
                "element `{}` has two coordinates and `{}` has three; a scene is all plan or all 3D",
                flat.id, solid.id
            ));
        }
        let mut numbers = FxHashSet::default();
        if let Some(record) = self.clashes.iter().find(|record| !numbers.insert(record.number)) {
            return Err(format!("two clashes have the number {}", record.number));
        }
        let issues = self.clashes.iter().filter_map(|record| record.issue).chain([self.last_issue_number]);
        let issues = issues.chain(self.topics.iter().map(|topic| topic.number));
        if numbers.into_iter().chain([self.last_clash_number]).chain(issues).any(|number| number > u32::MAX / 2) {
            return Err("a clash or issue number is too large".into());
        }
        if self.frame.as_ref().is_some_and(|frame| frame.origin.iter().any(|part| part.abs() > LONGEST)) {
            return Err("the origin of `frame` is too far away".into());
        }
        if self.frame.as_ref().is_some_and(|frame| frame.scale.iter().any(|part| !(0.5..2.0).contains(part))) {
            return Err("the scale of `frame` is not that of a map".into());
        }
        self.moves.iter().try_for_each(MoveEntry::check)?;
        self.proposals.iter_mut().try_for_each(ProposalEntry::settle)
    }

    /// The file's contents, with model paths relative to `folder`.
    pub fn to_bytes(&self, folder: &Path) -> Vec<u8> {
        let mut saved = Self { version: Some(VERSION), units: Some("m".into()), ..self.clone() };
        saved.models.iter_mut().for_each(|model| model.path = files::relative(&model.path, folder).into());
        json::to_bytes(&saved, 2)
    }

    /// Refuses a path that no project may be saved as.
    pub fn check_name(path: &Path) -> Result<()> {
        files::refuse_model(path)?;
        if files::is_project(path) {
            Ok(())
        } else {
            Err(Error::file(path, "a project's name must end in .plenum or .json"))
        }
    }

    pub fn save(&self, path: &Path) -> Result<()> {
        Self::check_name(path)?;
        let mut ids = FxHashSet::default();
        if let Some(twice) = self.elements.iter().find(|element| !ids.insert(&element.id)) {
            return Err(Error::file(
                path,
                format!("two of the open projects have an element `{}`, so they cannot be saved as one", twice.id),
            ));
        }
        writing::write(path, &self.to_bytes(files::resolved(path).parent().unwrap_or(Path::new(""))))
    }

    /// Every element that it remembers.
    pub fn remembered(&self) -> Vec<Remembered<'_>> {
        let operations = || self.proposals.iter().flat_map(|proposal| &proposal.operations);
        let removals = operations().filter(|operation| matches!(operation, OperationEntry::Remove { .. }));
        let to_go: FxHashSet<u64> = removals.flat_map(OperationEntry::identities).map(Identity::present_key).collect();
        let remember = |identity, proposed, was_there: bool| {
            let is_expected = was_there && !to_go.contains(&Identity::present_key(identity)) && !identity.removed;
            Remembered { identity, proposed, is_expected }
        };
        let of_clashes = self.clashes.iter().flat_map(|record| {
            [&record.a, &record.b].map(|identity| remember(identity, None, record.status != Status::Missing))
        });
        let of_moves = self.moves.iter().map(|entry| remember(&entry.element, entry.to, true));
        let others = operations().flat_map(OperationEntry::identities).chain(&self.locked);
        let others = others.chain(self.trades.iter().filter_map(|entry| entry.element.as_ref()));
        of_clashes.chain(of_moves).chain(others.map(|identity| remember(identity, None, true))).collect()
    }

    /// Whether it holds anything that a person decided.
    pub fn has_decisions(&self) -> bool {
        let has_proposals = !self.moves.is_empty() || !self.proposals.is_empty();
        let is_set_up = !self.trades.is_empty()
            || !self.natures.is_empty()
            || self.models.iter().any(|model| model.placement.is_some() || model.trade.is_some());
        let is_prepared = !self.topics.is_empty() || !self.meeting.is_empty() || !self.views.is_empty();
        has_proposals || is_set_up || is_prepared || self.clashes.iter().any(Record::has_decisions)
    }

    pub fn rule_set(&self) -> Rules {
        let metres = |length: Option<Length>| length.map(Length::metres);
        let rule = |(index, entry): (usize, &RuleEntry)| Rule {
            name: if entry.name.is_empty() { format!("{UNNAMED_RULE}{}", index + 1) } else { entry.name.clone() },
            sets: [entry.a.clone(), entry.b.clone()],
            tolerance: metres(entry.tolerance),
            clearance: metres(entry.clearance),
        };
        let usual = Limits::default();
        let limits = Limits {
            tolerance: metres(self.tolerance).unwrap_or(usual.tolerance),
            clearance: metres(self.clearance).unwrap_or(usual.clearance),
        };
        Rules {
            limits,
            rules: self.rules.iter().enumerate().map(rule).collect(),
            ignore: self.ignore.unwrap_or_default(),
            natures: self.natures.clone(),
            openings: OpeningRules {
                oversize: metres(self.opening_oversize).unwrap_or(OpeningRules::default().oversize),
                merge: metres(self.opening_merge).unwrap_or(OpeningRules::default().merge),
            },
            fixes: self.fix_limits.clone().unwrap_or_default(),
        }
    }

    pub fn set_rules(&mut self, rules: &Rules) {
        let entry = |rule: &Rule| {
            let [a, b] = rule.sets.clone();
            RuleEntry {
                name: rule.name.clone(),
                a,
                b,
                tolerance: rule.tolerance.map(Length::Metres),
                clearance: rule.clearance.map(Length::Metres),
            }
        };
        self.tolerance = Some(Length::Metres(rules.limits.tolerance));
        self.clearance = Some(Length::Metres(rules.limits.clearance));
        self.rules = rules.rules.iter().map(entry).collect();
        self.ignore = Some(rules.ignore);
        self.natures.clone_from(&rules.natures);
        self.opening_oversize = Some(Length::Metres(rules.openings.oversize));
        self.opening_merge = Some(Length::Metres(rules.openings.merge));
        self.fix_limits = Some(rules.fixes.clone()).filter(|limits| *limits != FixLimits::default());
    }
}

#[cfg(test)]
mod tests;
