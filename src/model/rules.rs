//! What to check against what, and what to leave out.

use super::pattern::Pattern;
use super::{Building, ElementId, Trade};
use crate::narrow_phase::Limits;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

/// Each element keeps one bit a rule.
pub const MAX_RULES: usize = 64;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Rules {
    /// Used with no rules, and by a rule that has no tolerance or clearance of its own.
    pub limits: Limits,
    /// With none, everything is checked against everything.
    pub rules: Vec<Rule>,
    pub ignore: IgnoreRules,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Rule {
    pub name: String,
    pub sets: [Set; 2],
    pub tolerance: Option<f64>,
    pub clearance: Option<f64>,
}

/// Elements that match every filled-in field, and any entry within a field.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Set {
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub files: Vec<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub trades: Vec<Trade>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub classes: Vec<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub systems: Vec<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub storeys: Vec<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub names: Vec<String>,
    /// Each is `Name`, `Name=value` or `Set.Name=value`.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub properties: Vec<String>,
}

impl Set {
    pub fn of_trade(trade: Trade) -> Self {
        Self { trades: vec![trade], ..Self::default() }
    }

    /// By element, whether it is in the set.
    pub fn members(&self, building: &Building) -> Vec<bool> {
        let compile =
            |texts: &[String], how: fn(&str) -> Pattern| texts.iter().map(|text| how(text)).collect::<Vec<_>>();
        let [files, classes, storeys] =
            [&self.files, &self.classes, &self.storeys].map(|texts| compile(texts, Pattern::whole));
        let [systems, names] = [&self.systems, &self.names].map(|texts| compile(texts, Pattern::part));
        let any = |patterns: &[Pattern], text: &str| {
            patterns.is_empty() || patterns.iter().any(|pattern| pattern.matches(text))
        };
        let properties: Vec<[Pattern; 2]> = (self.properties.iter())
            .map(|test| <[&str; 2]>::from(test.split_once('=').unwrap_or((test, "*"))).map(Pattern::whole))
            .collect();

        // Files, classes and property sets are few, so each is judged once.
        let judge = |file: &std::sync::Arc<super::File>| {
            let names = [file.key.clone(), file.name(), format!("{}.ifc", file.key), file.path.display().to_string()];
            let class_fits =
                |class: &super::Class| classes.is_empty() || class.lineage.iter().any(|name| any(&classes, name));
            let set_fits = |set: &super::PropertySet| {
                let fits = |[name, value]: &[Pattern; 2], (key, text): &(String, String)| {
                    value.matches(text) && (name.matches(key) || name.matches(&format!("{}.{key}", set.name)))
                };
                properties.iter().any(|test| set.values.iter().any(|property| fits(test, property)))
            };
            let by_class: Vec<bool> = file.model.classes.iter().map(class_fits).collect();
            let by_set: Vec<bool> = file.model.property_sets.iter().map(set_fits).collect();
            (names.iter().any(|name| any(&files, name)), by_class, by_set)
        };
        let judged: Vec<_> = building.files.iter().map(judge).collect();
        let is_member = |id: ElementId| {
            let (element, facts) = (building.element(id), building.facts(id));
            let (file_fits, by_class, by_set) = &judged[element.file as usize];
            *file_fits
                && by_class[facts.class as usize]
                && (self.trades.is_empty() || self.trades.contains(&element.trade))
                && any(&systems, &facts.system)
                && any(&storeys, building.storey_name(id))
                && any(&names, facts.label())
                && (properties.is_empty() || facts.property_sets.iter().any(|&set| by_set[set as usize]))
        };
        building.ids().into_par_iter().map(is_member).collect()
    }
}

/// A kind of intended contact.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ignore {
    Joined,
    Insulation,
    Filler,
    Assembly,
}

impl Ignore {
    pub const ALL: [Self; 4] = [Self::Joined, Self::Insulation, Self::Filler, Self::Assembly];

    pub fn name(self) -> &'static str {
        ["joined", "insulation", "fillers", "assemblies"][self as usize]
    }

    pub fn description(self) -> &'static str {
        [
            "Elements joined in a run",
            "Insulation on its own host",
            "A door or window in its own host",
            "Parts of one assembly",
        ][self as usize]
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
}

impl Default for IgnoreRules {
    fn default() -> Self {
        Self { joined: true, insulation: true, fillers: true, assemblies: true }
    }
}

impl IgnoreRules {
    pub const NONE: Self = Self { joined: false, insulation: false, fillers: false, assemblies: false };

    pub fn switch(&mut self, rule: Ignore) -> &mut bool {
        match rule {
            Ignore::Joined => &mut self.joined,
            Ignore::Insulation => &mut self.insulation,
            Ignore::Filler => &mut self.fillers,
            Ignore::Assembly => &mut self.assemblies,
        }
    }

    /// The rule, if any, by which contact between two elements is intended.
    pub fn dropping(&self, building: &Building, a: ElementId, b: ElementId) -> Option<Ignore> {
        let (one, other, joints) = (building.element(a), building.element(b), &building.joints);
        if self.joined && joints.joins(a, b) {
            return Some(Ignore::Joined);
        }
        // Insulation also laps over whatever its host is joined to, and that element's insulation.
        let (host_a, host_b) = (building.carrier(a), building.carrier(b));
        if self.insulation && (host_a, host_b) != (a, b) && (host_a == host_b || joints.joins(host_a, host_b)) {
            return Some(Ignore::Insulation);
        }
        if one.file != other.file {
            return None;
        }
        let (of_a, of_b) = (building.facts(a), building.facts(b));
        let names = |host: Option<u32>, facts: &super::Facts| {
            host.is_some() && (host == Some(facts.entity) || host == facts.assembly)
        };
        let insulates = |id: ElementId| building.element(id).role == super::Role::Insulation;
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
