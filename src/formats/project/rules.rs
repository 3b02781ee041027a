//! The rules and their sets, as a project has them.

use super::values::Length;
use crate::model::Trade;
use crate::model::rules::{Keep, Rule, Set};
use crate::review::is_default;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

/// With its number, the name of a rule that was given none.
pub(super) const UNNAMED_RULE: &str = "Rule ";

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct SetEntry {
    #[serde(skip_serializing_if = "is_default")]
    set: Option<String>,
    #[serde(skip_serializing_if = "is_default")]
    files: Vec<String>,
    #[serde(skip_serializing_if = "is_default")]
    trades: Vec<Trade>,
    #[serde(skip_serializing_if = "is_default")]
    kinds: Vec<String>,
    #[serde(skip_serializing_if = "is_default")]
    classes: Vec<String>,
    #[serde(skip_serializing_if = "is_default")]
    systems: Vec<String>,
    #[serde(skip_serializing_if = "is_default")]
    storeys: Vec<String>,
    #[serde(skip_serializing_if = "is_default")]
    names: Vec<String>,
    #[serde(skip_serializing_if = "is_default")]
    properties: Vec<String>,
    #[serde(skip_serializing_if = "is_default")]
    size_from: Option<Length>,
    #[serde(skip_serializing_if = "is_default")]
    size_below: Option<Length>,
    #[serde(skip_serializing_if = "is_default")]
    except: Option<Box<SetEntry>>,
}

impl SetEntry {
    pub(super) fn of(set: &Set) -> Self {
        let Set { within, files, trades, kinds, classes, systems, storeys, names, properties, .. } = set.clone();
        let [size_from, size_below] = [set.size_from, set.size_below].map(|size| size.map(Length::Metres));
        let except = set.except.as_deref().map(Self::of).map(Box::new);
        Self {
            set: within,
            files,
            trades,
            kinds,
            classes,
            systems,
            storeys,
            names,
            properties,
            size_from,
            size_below,
            except,
        }
    }

    pub(super) fn to_set(&self) -> Set {
        let Self { set, files, trades, kinds, classes, systems, storeys, names, properties, .. } = self.clone();
        let [size_from, size_below] = [self.size_from, self.size_below].map(|size| size.map(Length::metres));
        let except = self.except.as_deref().map(Self::to_set).map(Box::new);
        Set {
            within: set,
            files,
            trades,
            kinds,
            classes,
            systems,
            storeys,
            names,
            properties,
            size_from,
            size_below,
            except,
        }
    }

    pub(super) fn settle(&mut self, unit: f64) -> Result<(), String> {
        for size in [&mut self.size_from, &mut self.size_below].into_iter().flatten() {
            if size.settle(unit)? < 0.0 {
                return Err("`size_from` or `size_below` is negative".into());
            }
        }
        self.except.iter_mut().try_for_each(|except| except.settle(unit))
    }

    pub(super) fn rename_reference(&mut self, old: &str, new: &str) {
        if self.set.as_deref() == Some(old) {
            self.set = Some(new.into());
        }
        if let Some(except) = &mut self.except {
            except.rename_reference(old, new);
        }
    }

    /// Fails unless each set that it refers to is in `named`, and none of them leads back to one on the `way` here.
    pub(super) fn check_references(&self, named: &BTreeMap<String, Self>, way: &[&str]) -> Result<(), String> {
        if let Some(name) = self.set.as_deref() {
            if way.contains(&name) {
                return Err(format!("the set `{name}` refers to itself"));
            }
            let known = named.get(name).ok_or_else(|| format!("there is no set `{name}` in `sets`"))?;
            known.check_references(named, &[way, &[name]].concat())?;
        }
        self.except.iter().try_for_each(|except| except.check_references(named, way))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Direction {
    Above,
    Below,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct RuleEntry {
    pub(super) name: String,
    pub(super) a: SetEntry,
    pub(super) b: SetEntry,
    #[serde(skip_serializing_if = "is_default")]
    tolerance: Option<Length>,
    #[serde(skip_serializing_if = "is_default")]
    clearance: Option<Length>,
    #[serde(skip_serializing_if = "is_default")]
    direction: Option<Direction>,
    #[serde(skip_serializing_if = "is_default")]
    headroom: Option<Length>,
    #[serde(skip_serializing_if = "is_default")]
    rooms: Vec<String>,
    #[serde(skip_serializing_if = "is_default")]
    between_files: bool,
}

impl RuleEntry {
    pub(super) fn of(rule: &Rule) -> Self {
        let mut entry = Self {
            name: rule.name.clone(),
            a: SetEntry::of(&rule.sets[0]),
            b: SetEntry::of(&rule.sets[1]),
            tolerance: rule.tolerance.map(Length::Metres),
            clearance: rule.clearance.map(Length::Metres),
            between_files: rule.between_files,
            ..Self::default()
        };
        match rule.keeps {
            Keep::AllRound => {}
            Keep::Above => entry.direction = Some(Direction::Above),
            Keep::Below => entry.direction = Some(Direction::Below),
            Keep::Headroom => {
                entry.headroom = entry.clearance.take().or(Some(Length::Metres(0.0)));
                entry.rooms.clone_from(&rule.rooms);
            }
        }
        entry
    }

    /// `index` is its place among the rules.
    pub(super) fn to_rule(&self, index: usize) -> Rule {
        Rule {
            name: if self.name.is_empty() { format!("{UNNAMED_RULE}{}", index + 1) } else { self.name.clone() },
            sets: [&self.a, &self.b].map(SetEntry::to_set),
            tolerance: self.tolerance.map(Length::metres),
            clearance: self.headroom.or(self.clearance).map(Length::metres),
            keeps: match self.direction {
                Some(Direction::Above) => Keep::Above,
                Some(Direction::Below) => Keep::Below,
                None if self.headroom.is_some() => Keep::Headroom,
                None => Keep::AllRound,
            },
            rooms: self.rooms.clone(),
            between_files: self.between_files,
        }
    }

    pub(super) fn settle(&mut self, unit: f64, named: &BTreeMap<String, SetEntry>) -> Result<(), String> {
        for limit in [&mut self.tolerance, &mut self.clearance, &mut self.headroom].into_iter().flatten() {
            if limit.settle(unit)? < 0.0 {
                return Err("a tolerance or clearance is negative".into());
            }
        }
        if self.headroom.is_some() && (self.clearance.is_some() || self.direction.is_some()) {
            return Err(format!(
                "the rule `{}` has `headroom`, so it can have no `clearance` or `direction`",
                self.name
            ));
        }
        if self.headroom.is_none() && !self.rooms.is_empty() {
            return Err(format!("the rule `{}` has `rooms`, which only a rule with `headroom` can have", self.name));
        }
        for set in [&mut self.a, &mut self.b] {
            set.settle(unit)?;
            set.check_references(named, &[])?;
        }
        Ok(())
    }

    /// Whether the two check the same, under one name or with a name on only one of them.
    pub(super) fn repeats(&self, other: &Self) -> bool {
        let is_unnamed = self.name.is_empty() || other.name.is_empty();
        *self == Self { name: if is_unnamed { self.name.clone() } else { other.name.clone() }, ..other.clone() }
    }
}
