//! The sets of elements that a rule checks against each other.

use super::pattern::Pattern;
use crate::model::naming::noun;
use crate::model::{Building, Class, ElementId, File, PropertySet, Trade};
use rayon::prelude::*;
use std::collections::BTreeMap;

/// A size that is measured within this of a limit counts as at the limit.
const AT_SIZE: f64 = 0.0005;

/// By name. None of them refers to itself, directly or through others.
pub type NamedSets = BTreeMap<String, Set>;

/// Elements that match every filled-in field, and any entry within a field.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Set {
    /// A named set that they must be in.
    pub within: Option<String>,
    pub files: Vec<String>,
    pub trades: Vec<Trade>,
    /// What Plenum calls them, such as `tray` or `sprinkler`.
    pub kinds: Vec<String>,
    pub classes: Vec<String>,
    pub systems: Vec<String>,
    pub storeys: Vec<String>,
    pub names: Vec<String>,
    /// Each is `Name`, `Name=value` or `Set.Name=value`.
    pub properties: Vec<String>,
    /// Limits on [`Building::service_size`].
    pub size_from: Option<f64>,
    pub size_below: Option<f64>,
    /// What is left out. One with no field filled in leaves nothing out.
    pub except: Option<Box<Set>>,
}

/// The fields of a set that hold words.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Field {
    Kinds,
    Files,
    Systems,
    Storeys,
    Classes,
    Names,
    Properties,
}

impl Field {
    pub const ALL: [Self; 7] =
        [Self::Kinds, Self::Files, Self::Systems, Self::Storeys, Self::Classes, Self::Names, Self::Properties];

    /// What one entry of it is.
    pub fn noun(self) -> &'static str {
        match self {
            Self::Kinds => "kind",
            Self::Files => "file",
            Self::Systems => "system",
            Self::Storeys => "storey",
            Self::Classes => "class",
            Self::Names => "name",
            Self::Properties => "property",
        }
    }
}

impl Set {
    pub fn of_trade(trade: Trade) -> Self {
        Self { trades: vec![trade], ..Self::default() }
    }

    pub fn of_entries(field: Field, entries: &[&str]) -> Self {
        let mut set = Self::default();
        *set.entries_mut(field) = entries.iter().copied().map(String::from).collect();
        set
    }

    pub fn entries(&self, field: Field) -> &[String] {
        match field {
            Field::Kinds => &self.kinds,
            Field::Files => &self.files,
            Field::Systems => &self.systems,
            Field::Storeys => &self.storeys,
            Field::Classes => &self.classes,
            Field::Names => &self.names,
            Field::Properties => &self.properties,
        }
    }

    pub fn entries_mut(&mut self, field: Field) -> &mut Vec<String> {
        match field {
            Field::Kinds => &mut self.kinds,
            Field::Files => &mut self.files,
            Field::Systems => &mut self.systems,
            Field::Storeys => &mut self.storeys,
            Field::Classes => &mut self.classes,
            Field::Names => &mut self.names,
            Field::Properties => &mut self.properties,
        }
    }

    /// Itself, what it leaves out, what that leaves out, and so on.
    pub fn with_exceptions(&self) -> impl Iterator<Item = &Self> {
        std::iter::successors(Some(self), |set| set.except.as_deref())
    }

    pub fn refers_to(&self, name: &str) -> bool {
        self.with_exceptions().any(|set| set.within.as_deref() == Some(name))
    }

    pub(super) fn rename_reference(&mut self, old: &str, new: &str) {
        if self.within.as_deref() == Some(old) {
            self.within = Some(new.into());
        }
        if let Some(except) = &mut self.except {
            except.rename_reference(old, new);
        }
    }

    /// The named set that its members must be in, and the set that they must not be in.
    fn bounds<'a>(&'a self, named: &'a NamedSets) -> [Option<&'a Self>; 2] {
        let except = self.except.as_deref().filter(|except| **except != Self::default());
        [self.within.as_ref().and_then(|name| named.get(name)), except]
    }

    /// By element, whether it is in the set.
    pub fn members(&self, building: &Building, named: &NamedSets) -> Vec<bool> {
        let [within, except] = self.bounds(named).map(|set| set.map(|set| set.members(building, named)));
        let matcher = Matcher::new(self);
        // Files, classes and property sets are few, so each is judged once.
        let files: Vec<Judged> = building.files.iter().map(|file| Judged::of(file, &matcher)).collect();
        let is_member = |id: ElementId| {
            let is_among = |members: &Vec<bool>| members[id.index()];
            if !within.as_ref().is_none_or(is_among) || except.as_ref().is_some_and(is_among) {
                return false;
            }
            if building.is_added(id) {
                return matcher.holds(building, id);
            }
            let judged = &files[building.element(id).file as usize];
            judged.file
                && judged.classes[building.facts(id).class as usize]
                && matcher.fits_facts(building, id, |set| judged.property_sets[set])
        };
        (0..building.id_count() as u32).into_par_iter().map(ElementId).map(is_member).collect()
    }

    pub fn holds(&self, building: &Building, named: &NamedSets, id: ElementId) -> bool {
        let [within, except] = self.bounds(named).map(|set| set.map(|set| set.holds(building, named, id)));
        within != Some(false) && except != Some(true) && Matcher::new(self).holds(building, id)
    }
}

/// Whether a file, and each of its classes and property sets, fits a set.
struct Judged {
    file: bool,
    classes: Vec<bool>,
    property_sets: Vec<bool>,
}

impl Judged {
    fn of(file: &File, matcher: &Matcher) -> Self {
        Self {
            file: matcher.fits_file(file),
            classes: file.model.classes.iter().map(|class| matcher.fits_class(class)).collect(),
            property_sets: file.model.property_sets.iter().map(|set| matcher.fits_properties(set)).collect(),
        }
    }
}

/// A set with its patterns compiled.
struct Matcher<'a> {
    set: &'a Set,
    kinds: Vec<Pattern>,
    files: Vec<Pattern>,
    classes: Vec<Pattern>,
    storeys: Vec<Pattern>,
    systems: Vec<Pattern>,
    names: Vec<Pattern>,
    /// Each a name and a value.
    properties: Vec<[Pattern; 2]>,
}

/// An empty field lets everything through.
fn admits(patterns: &[Pattern], text: &str) -> bool {
    patterns.is_empty() || patterns.iter().any(|pattern| pattern.matches(text))
}

impl<'a> Matcher<'a> {
    fn new(set: &'a Set) -> Self {
        let compile = |texts: &[String], how: fn(&str) -> Pattern| texts.iter().map(|text| how(text)).collect();
        let property = |test: &String| {
            let (name, value) = test.split_once('=').unwrap_or((test, "*"));
            [Pattern::whole(name), Pattern::whole(value)]
        };
        Self {
            set,
            kinds: compile(&set.kinds, Pattern::whole),
            files: compile(&set.files, Pattern::whole),
            classes: compile(&set.classes, Pattern::whole),
            storeys: compile(&set.storeys, Pattern::whole),
            systems: compile(&set.systems, Pattern::part),
            names: compile(&set.names, Pattern::part),
            properties: set.properties.iter().map(property).collect(),
        }
    }

    /// A new part is in the sets of the straight that it replaces, so that no fix leaves a run unchecked.
    fn holds(&self, building: &Building, id: ElementId) -> bool {
        let id = building.origin(id);
        let file = building.file(id);
        self.fits_file(file)
            && self.fits_class(building.class(id))
            && self.fits_facts(building, id, |set| self.fits_properties(&file.model.property_sets[set]))
    }

    fn fits_file(&self, file: &File) -> bool {
        let names = [file.key.clone(), file.name(), format!("{}.ifc", file.key), file.path.display().to_string()];
        names.iter().any(|name| admits(&self.files, name))
    }

    fn fits_class(&self, class: &Class) -> bool {
        self.classes.is_empty() || class.lineage.iter().chain(&class.wholes).any(|name| admits(&self.classes, name))
    }

    fn fits_properties(&self, set: &PropertySet) -> bool {
        let fits = |[name, value]: &[Pattern; 2], (key, text): &(String, String)| {
            value.matches(text) && (name.matches(key) || name.matches(&format!("{}.{key}", set.name)))
        };
        self.properties.iter().any(|test| set.values.iter().any(|property| fits(test, property)))
    }

    /// `set_fits` judges a property set of the element's file, by its index.
    fn fits_facts(&self, building: &Building, id: ElementId, set_fits: impl Fn(usize) -> bool) -> bool {
        let facts = building.facts(id);
        (self.set.trades.is_empty() || self.set.trades.contains(&building.element(id).trade))
            && admits(&self.systems, &facts.system)
            && admits(&self.storeys, building.storey_name(id))
            && admits(&self.names, facts.label())
            && (self.properties.is_empty() || facts.property_sets.iter().any(|&set| set_fits(set as usize)))
            && (self.kinds.is_empty() || self.fits_kind(building, id))
            && self.fits_size(building, id)
    }

    /// Insulation is of its host's kind too.
    fn fits_kind(&self, building: &Building, id: ElementId) -> bool {
        let host = building.element(id).host;
        host.into_iter().chain([id]).any(|id| admits(&self.kinds, &noun(building, id)))
    }

    fn fits_size(&self, building: &Building, id: ElementId) -> bool {
        let Set { size_from, size_below, .. } = *self.set;
        if size_from.is_none() && size_below.is_none() {
            return true;
        }
        let range = size_from.unwrap_or(0.0)..size_below.unwrap_or(f64::INFINITY);
        building.service_size(id).is_some_and(|size| range.contains(&(size + AT_SIZE)))
    }
}
