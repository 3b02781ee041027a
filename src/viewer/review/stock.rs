//! The values that the models hold for each field of a set, to pick from.

use crate::model::Building;
use crate::model::naming::{narrowest_family, noun};
use crate::model::rules::Field;
use crate::viewer::document::ProjectOpened;
use bevy::ecs::prelude::*;
use std::collections::BTreeMap;
use std::sync::OnceLock;

/// By value, how many elements have it.
pub type Values = BTreeMap<String, usize>;

/// Each list takes a pass over all the elements, and so is made when it is first opened.
#[derive(Resource, Default)]
pub struct Stock([OnceLock<Values>; Field::ALL.len()]);

impl Stock {
    pub fn of(&self, building: &Building, field: Field) -> &Values {
        self.0[field as usize].get_or_init(|| values(building, field))
    }
}

pub(super) fn forget(_: On<ProjectOpened>, mut stock: ResMut<Stock>) {
    *stock = Stock::default();
}

fn values(building: &Building, field: Field) -> Values {
    let mut values = Values::new();
    let mut count = |value: &str| match values.get_mut(value) {
        Some(count) => *count += 1,
        None if value.is_empty() => {}
        None => _ = values.insert(value.into(), 1),
    };
    for id in building.loaded_ids() {
        let facts = building.facts(id);
        match field {
            Field::Kinds => count(&noun(building, id)),
            Field::Files => count(&building.file(id).name()),
            Field::Systems => count(&facts.system),
            Field::Storeys => count(building.storey_name(id)),
            Field::Classes => count(building.class(id).lineage.first().unwrap_or(&building.class(id).name)),
            Field::Names => count(
                Some(narrowest_family(building, id)).filter(|name| facts.name.contains(name)).unwrap_or(&facts.name),
            ),
            Field::Properties => {
                for &set in &facts.property_sets {
                    for (name, value) in &building.file(id).model.property_sets[set as usize].values {
                        count(&format!("{name}={value}"));
                    }
                }
            }
        }
    }
    values
}
