//! What a project holds.

use super::proposals::{CoarseMove, ConfirmedRemoval};
use super::rules::UNNAMED_RULE;
use super::{
    AsideEntry, Length, LessonEntry, LevelEntry, ModelEntry, MoveEntry, OperationEntry, ProposalEntry, RuleEntry,
    SetEntry, TieEntry, TradeEntry, TypedElement, clashes, models,
};
use crate::model::rules::{IgnoreRules, Rules};
use crate::model::{FamilyNature, FixLimits, MapConversion, OpeningRules};
use crate::narrow_phase::Limits;
use crate::review::meeting::{Meeting, Numbered, RememberedView};
use crate::review::{Identity, Issues, Record, Remembered, Round, Status, Topic, is_default};
use crate::words::free_name;
use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

/// A project in memory: lengths are in metres, and model paths work from the current folder.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Project {
    pub(super) version: Option<u32>,
    pub(super) units: Option<String>,
    /// A job that is opened with it takes what it holds, and is never saved to it.
    #[serde(skip_serializing_if = "is_default")]
    pub template: bool,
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
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub sets: BTreeMap<String, SetEntry>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub levels: Vec<LevelEntry>,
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
    pub joints: Vec<TieEntry>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub aside: Vec<AsideEntry>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub moves: Vec<MoveEntry>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub proposals: Vec<ProposalEntry>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub confirmed_removals: Vec<ConfirmedRemoval>,
    /// Only until the project has been opened with its models.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub coarse_moves: Vec<CoarseMove>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub started: Option<jiff::Timestamp>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub rounds: Vec<Round>,
    pub last_clash_number: u32,
    pub last_issue_number: u32,
    #[serde(skip_serializing_if = "Issues::is_empty")]
    pub issues: Issues,
    #[serde(skip_serializing_if = "Vec::is_empty", with = "clashes")]
    pub clashes: Vec<Record>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub topics: Vec<Topic>,
    #[serde(skip_serializing_if = "Meeting::is_empty")]
    pub meeting: Meeting,
    /// How issues and clashes were last seen.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub views: Vec<RememberedView>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) lesson: Option<LessonEntry>,
}

impl Project {
    /// Takes another file's named sets. One with the name of a different set here gets another name, so that no rule here comes
    /// to check something else.
    fn take_sets(&mut self, other: &mut Self) {
        // A renaming can make a set that refers to the renamed one differ too.
        let is_other = |(name, set): &(&String, &SetEntry)| self.sets.get(*name).is_some_and(|own| own != *set);
        while let Some(old) = other.sets.iter().find(is_other).map(|(name, _)| name.clone()) {
            let new = free_name(&old, |name| self.sets.contains_key(name) || other.sets.contains_key(name));
            let moved = other.sets.remove(&old);
            other.sets.extend(moved.map(|set| (new.clone(), set)));
            for set in other.rules.iter_mut().flat_map(|rule| [&mut rule.a, &mut rule.b]).chain(other.sets.values_mut())
            {
                set.rename_reference(&old, &new);
            }
        }
        self.sets.append(&mut other.sets);
    }

    /// Takes another file's rules and sets. A rule that is here already is not added again, and one with the name of a
    /// rule here is a new edition of that.
    pub fn take_rules(&mut self, other: &mut Self) {
        self.take_sets(other);
        let replaces = other.template || !self.models.is_empty();
        let own = self.rules.len();
        for rule in std::mem::take(&mut other.rules) {
            let is_named = !rule.name.is_empty() && !rule.name.starts_with(UNNAMED_RULE);
            let known = &mut self.rules[..own];
            if known.iter().any(|known| known.repeats(&rule)) {
                continue;
            }
            match known.iter_mut().find(|known| is_named && known.name == rule.name && replaces) {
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

    /// Every element that it remembers.
    pub fn remembered(&self) -> Vec<Remembered<'_>> {
        let covered = || self.proposals.iter().flat_map(|proposal| &proposal.covered);
        let operations = || {
            let in_force = self.proposals.iter().flat_map(|proposal| &proposal.operations);
            in_force.chain(covered().flat_map(|covered| &covered.operations))
        };
        let to_go: FxHashSet<u64> =
            operations().flat_map(OperationEntry::taken_out).map(Identity::present_key).collect();
        let remember = |identity, proposed, was_there: bool| {
            let is_expected = was_there && !to_go.contains(&Identity::present_key(identity)) && !identity.removed;
            Remembered { identity, proposed, is_expected }
        };
        let of_clashes = self.clashes.iter().flat_map(|record| {
            [&record.a, &record.b].map(|identity| remember(identity, None, record.status != Status::Missing))
        });
        let moves = self.moves.iter().chain(covered().flat_map(|covered| &covered.moves));
        let of_moves = moves.map(|entry| remember(&entry.element, entry.to, true));
        let others = operations().flat_map(OperationEntry::identities).chain(&self.locked);
        let others = others.chain(self.trades.iter().filter_map(|entry| entry.element.as_ref()));
        let others = others.chain(self.joints.iter().flat_map(TieEntry::identities));
        let others = others.chain(self.aside.iter().filter_map(|entry| entry.element.as_ref()));
        let others = others.chain(self.models.iter().flat_map(|model| &model.landmarks));
        of_clashes.chain(of_moves).chain(others.map(|identity| remember(identity, None, true))).collect()
    }

    /// Whether it holds anything that a person decided.
    pub fn has_decisions(&self) -> bool {
        let has_proposals = !self.moves.is_empty() || !self.proposals.is_empty();
        let is_set_up = !self.trades.is_empty()
            || !self.joints.is_empty()
            || !self.aside.is_empty()
            || !self.natures.is_empty()
            || !self.levels.is_empty()
            || self.models.iter().any(|model| model.placement.is_some() || model.trade.is_some());
        let is_prepared = !self.topics.is_empty() || !self.meeting.is_empty() || !self.views.is_empty();
        has_proposals || is_set_up || is_prepared || self.is_reviewed()
    }

    /// Whether a person has decided anything about its clashes.
    pub fn is_reviewed(&self) -> bool {
        self.clashes.iter().any(Record::has_decisions)
            || self.issues.all().iter().any(|issue| !is_default(&issue.heading))
    }

    pub fn numbered(&self) -> Numbered<'_> {
        Numbered { records: &self.clashes, issues: &self.issues, topics: &self.topics }
    }

    pub fn rule_set(&self) -> Rules {
        let metres = |length: Option<Length>| length.map(Length::metres);
        let usual = Limits::default();
        let limits = Limits {
            tolerance: metres(self.tolerance).unwrap_or(usual.tolerance),
            clearance: metres(self.clearance).unwrap_or(usual.clearance),
        };
        Rules {
            limits,
            rules: self.rules.iter().enumerate().map(|(index, entry)| entry.to_rule(index)).collect(),
            sets: self.sets.iter().map(|(name, entry)| (name.clone(), entry.to_set())).collect(),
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
        self.tolerance = Some(Length::Metres(rules.limits.tolerance));
        self.clearance = Some(Length::Metres(rules.limits.clearance));
        self.rules = rules.rules.iter().map(RuleEntry::of).collect();
        self.sets = rules.sets.iter().map(|(name, set)| (name.clone(), SetEntry::of(set))).collect();
        self.ignore = Some(rules.ignore);
        self.natures.clone_from(&rules.natures);
        self.opening_oversize = Some(Length::Metres(rules.openings.oversize));
        self.opening_merge = Some(Length::Metres(rules.openings.merge));
        self.fix_limits = Some(rules.fixes.clone()).filter(|limits| *limits != FixLimits::default());
    }
}
