//! The sets of elements that a rule checks against each other.

use super::pattern::Pattern;
use crate::model::{Building, Class, ElementId, File, PropertySet, Trade};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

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
        let matcher = Matcher::new(self);
        // Files, classes and property sets are few, so each is judged once.
        let files: Vec<Judged> = building.files.iter().map(|file| Judged::of(file, &matcher)).collect();
        let is_member = |id: ElementId| {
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

    pub fn holds(&self, building: &Building, id: ElementId) -> bool {
        Matcher::new(self).holds(building, id)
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
    trades: &'a [Trade],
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
            trades: &set.trades,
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
        (self.trades.is_empty() || self.trades.contains(&building.element(id).trade))
            && admits(&self.systems, &facts.system)
            && admits(&self.storeys, building.storey_name(id))
            && admits(&self.names, facts.label())
            && (self.properties.is_empty() || facts.property_sets.iter().any(|&set| set_fits(set as usize)))
    }
}
