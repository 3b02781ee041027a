//! What to check against what, and what to leave out.

use super::set::{NamedSets, Set};
use crate::model::{Building, ElementId, Facts, FamilyNature, FixLimits, Nature, OpeningRules, Role};
use crate::narrow_phase::Limits;
use serde::{Deserialize, Serialize};

/// Each element keeps one bit a rule.
pub const MAX_RULES: usize = 64;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Rules {
    /// Used with no rules, and by a rule that has no tolerance or clearance of its own.
    pub limits: Limits,
    /// Unless one of them keeps its clearance all round, everything is also checked against everything.
    pub rules: Vec<Rule>,
    pub sets: NamedSets,
    pub ignore: IgnoreRules,
    pub natures: Vec<FamilyNature>,
    pub openings: OpeningRules,
    pub fixes: FixLimits,
}

impl Rules {
    /// Whether the two find the same clashes, whatever they make of them.
    pub fn checks_as(&self, other: &Self) -> bool {
        (self.limits, &self.rules, &self.sets, self.ignore) == (other.limits, &other.rules, &other.sets, other.ignore)
    }

    pub fn checks_everything(&self) -> bool {
        self.rules.iter().all(|rule| rule.keeps != Keep::AllRound)
    }

    /// Gives a named set another name, in every set that refers to it too.
    pub fn rename_set(&mut self, old: &str, new: &str) {
        let Some(set) = self.sets.remove(old) else { return };
        self.sets.insert(new.into(), set);
        for set in self.rules.iter_mut().flat_map(|rule| &mut rule.sets).chain(self.sets.values_mut()) {
            set.rename_reference(old, new);
        }
    }

    /// How many of the rules, and of the other named sets, refer to a named set.
    pub fn uses_of(&self, name: &str) -> usize {
        let in_rules = self.rules.iter().filter(|rule| rule.sets.iter().any(|set| set.refers_to(name))).count();
        in_rules + self.sets.values().filter(|set| set.refers_to(name)).count()
    }

    /// The nature that the user has set for two families.
    pub fn nature_of(&self, families: [&str; 2]) -> Option<Nature> {
        self.natures.iter().rev().find(|set| set.is_for(families)).map(|set| set.nature)
    }

    /// `None` leaves their clashes to be judged again.
    pub fn set_nature(&mut self, families: [&str; 2], nature: Option<Nature>) {
        self.natures.retain(|set| !set.is_for(families));
        self.natures.extend(nature.map(|nature| FamilyNature { families: families.map(String::from), nature }));
    }

    pub fn widest_clearance(&self) -> f64 {
        self.rules.iter().filter_map(|rule| rule.clearance).fold(self.limits.clearance, f64::max)
    }
}

/// Where a rule's clearance is kept.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Keep {
    #[default]
    AllRound,
    /// Only straight above the elements of the first set.
    Above,
    Below,
    /// Above floors, of what hangs over them.
    Headroom,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Rule {
    pub name: String,
    pub sets: [Set; 2],
    pub tolerance: Option<f64>,
    pub clearance: Option<f64>,
    pub keeps: Keep,
    /// For headroom, words in the names of the rooms that need it. With none, it is needed everywhere.
    pub rooms: Vec<String>,
    /// Pairs within one file are left out.
    pub between_files: bool,
}

/// A kind of intended contact.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ignore {
    Joined,
    Insulation,
    Filler,
    Assembly,
    Demolished,
}

impl Ignore {
    pub const ALL: [Self; 5] = [Self::Joined, Self::Insulation, Self::Filler, Self::Assembly, Self::Demolished];

    pub fn name(self) -> &'static str {
        match self {
            Self::Joined => "joined",
            Self::Insulation => "insulation",
            Self::Filler => "fillers",
            Self::Assembly => "assemblies",
            Self::Demolished => "demolished",
        }
    }

    pub fn description(self) -> &'static str {
        match self {
            Self::Joined => "Elements joined in a run",
            Self::Insulation => "Insulation on its own host",
            Self::Filler => "A door or window in its own host",
            Self::Assembly => "Parts of one assembly",
            Self::Demolished => "What is to be demolished",
        }
    }
}

/// Which ignore rules are on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct IgnoreRules {
    pub joined: bool,
    pub insulation: bool,
    pub fillers: bool,
    pub assemblies: bool,
    pub demolished: bool,
}

impl Default for IgnoreRules {
    fn default() -> Self {
        Self { joined: true, insulation: true, fillers: true, assemblies: true, demolished: true }
    }
}

impl IgnoreRules {
    pub const NONE: Self =
        Self { joined: false, insulation: false, fillers: false, assemblies: false, demolished: false };

    pub fn switch(&mut self, rule: Ignore) -> &mut bool {
        match rule {
            Ignore::Joined => &mut self.joined,
            Ignore::Insulation => &mut self.insulation,
            Ignore::Filler => &mut self.fillers,
            Ignore::Assembly => &mut self.assemblies,
            Ignore::Demolished => &mut self.demolished,
        }
    }

    /// The rule, if any, by which contact between two elements may be intended. `joined` says whether a
    /// joint holds two elements together as they stand.
    pub fn dropping(
        &self,
        building: &Building,
        [a, b]: [ElementId; 2],
        joined: impl Fn(ElementId, ElementId) -> bool,
    ) -> Option<Ignore> {
        if self.demolished && building.is_either_demolished([a, b]) {
            return Some(Ignore::Demolished);
        }
        if self.joined && joined(a, b) {
            return Some(Ignore::Joined);
        }
        // Insulation also laps over whatever its host is joined to, and that element's insulation.
        let [host_a, host_b] = [a, b].map(|id| building.host_or_self(id));
        if self.insulation && [host_a, host_b] != [a, b] && (host_a == host_b || joined(host_a, host_b)) {
            return Some(Ignore::Insulation);
        }
        if building.element(a).file != building.element(b).file {
            return None;
        }
        let [of_a, of_b] = [a, b].map(|id| building.facts(id));
        let names =
            |host: Option<u32>, facts: &Facts| host.is_some() && (host == Some(facts.entity) || host == facts.assembly);
        // A new part has the facts of the whole straight, of which it covers only its own piece.
        let insulates = |id: ElementId| building.element(id).role == Role::Insulation && !building.is_part(id);
        if self.insulation && ((insulates(a) && names(of_a.covers, of_b)) || (insulates(b) && names(of_b.covers, of_a)))
        {
            Some(Ignore::Insulation)
        } else if self.fillers && (names(of_a.fills, of_b) || names(of_b.fills, of_a)) {
            Some(Ignore::Filler)
        } else {
            (self.assemblies && (names(of_a.assembly, of_b) || names(of_b.assembly, of_a))).then_some(Ignore::Assembly)
        }
    }
}
