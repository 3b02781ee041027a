//! Reading what a model says about its elements, apart from their shapes.

use super::products::Classes;
use super::properties::Properties;
use super::systems::Systems;
use super::{georeference, storeys};
use crate::formats::ifc::grid;
use crate::formats::ifc::lite::{class_named, usual_colour};
use crate::formats::ifc::placement::Placements;
use crate::formats::ifc::relations::Relations;
use crate::formats::ifc::shape::{Representations, Source};
use crate::formats::ifc::step::StepFile;
use crate::formats::ifc::value::Value;
use crate::model::trades::vocabulary::class_in_name;
use crate::model::{Class, Facts, Model, PortJoint, Skipped};
use rayon::prelude::*;
use rustc_hash::FxHashMap;

/// What tells one of a model's classes from another.
#[derive(PartialEq, Eq, Hash)]
struct ClassKey<'a> {
    written: &'a str,
    /// The narrower class that its type or its name implies.
    implied: String,
    is_by_name: bool,
    wholes: Vec<&'a str>,
}

pub struct Reader<'a> {
    step: &'a StepFile,
    placements: Placements<'a>,
    classes: &'a Classes<'a>,
    relations: &'a Relations,
    systems: Systems<'a>,
    model: Model,
    class_indices: FxHashMap<ClassKey<'a>, u32>,
    /// By entity, an index into the model's storeys.
    storeys: FxHashMap<u32, u32>,
    properties: Properties,
}

impl<'a> Reader<'a> {
    pub fn new(mut placements: Placements<'a>, classes: &'a Classes<'a>, relations: &'a Relations) -> Self {
        let step = placements.step;
        let (storey_ids, storeys): (Vec<u32>, _) = storeys::read(&mut placements, relations).into_iter().unzip();
        let mut model = Model {
            schema: step.schema().into(),
            project: step.first("IFCPROJECT").map(|id| step.get(id).at(0).text().into()).unwrap_or_default(),
            time_stamp: step.time_stamp().into(),
            unit: placements.units.metres(),
            storeys,
            ..Model::default()
        };
        if placements.units.length.is_none() {
            model.warnings.push("it names no length unit, so metres are assumed".into());
        }
        Self {
            step,
            placements,
            classes,
            relations,
            systems: Systems::new(classes, step, relations),
            model,
            class_indices: FxHashMap::default(),
            storeys: storey_ids.into_iter().zip(0..).collect(),
            properties: Properties::default(),
        }
    }

    pub fn skip(&mut self, id: u32, reason: &str) {
        let product = self.step.get(id);
        self.model.skipped.push(Skipped {
            id: product.at(0).text().into(),
            name: product.at(2).text().into(),
            reason: reason.into(),
        });
    }

    pub fn add(&mut self, entity: u32, colour: Option<[u8; 4]>) -> &Facts {
        let step = self.step;
        let relations = self.relations;
        let [id, name, object_type, tag, own_kind] = step.pick(entity, [0, 2, 4, 7, 8]);
        let type_id = relations.typed_by.get(&entity).copied();
        let [type_name, type_kind] = type_id.map(|id| step.pick(id, [2, 9])).unwrap_or_default();
        let wholes: Vec<u32> =
            relations.wholes(entity).take_while(|&whole| self.classes.is(whole, "IfcElement")).collect();
        if !wholes.is_empty() {
            self.model.wholes.insert(entity, wholes.iter().map(|&whole| step.get(whole).at(0).text().into()).collect());
        }
        let lineage = [&[entity], &wholes[..]].concat();
        let property_sets = self.property_sets(&lineage);
        let predefined = [&own_kind, &type_kind]
            .into_iter()
            .find(|value| matches!(value, Value::Enum(word) if word != "NOTDEFINED"));
        let type_name = [&type_name, &object_type].into_iter().map(Value::text).find(|name| !name.is_empty());
        let property = |name: &str| self.properties.value(&property_sets, name);
        let system = self.systems.kind(&lineage, property);
        let facts = Facts {
            id: Some(id.text()).filter(|id| !id.is_empty()).map_or_else(|| format!("#{entity}"), String::from),
            entity,
            name: name.text().trim().into(),
            tag: if self.classes.is(entity, "IfcElement") { tag.text().into() } else { String::new() },
            predefined_type: predefined.map_or("", Value::text).into(),
            type_name: type_name.unwrap_or_default().into(),
            system: self.systems.name(&lineage, property),
            system_trade: system.trade,
            system_kind: system.service,
            assembly: wholes.last().or(relations.nested_in.get(&entity)).copied(),
            covers: relations.covers.get(&entity).copied(),
            fills: relations.fills.get(&entity).and_then(|opening| relations.voids.get(opening)).copied(),
            storey: relations.surroundings(entity).find_map(|id| self.storeys.get(&id)).copied(),
            class: self.class(entity, type_id, name.text(), &wholes),
            colour: colour.unwrap_or_else(|| usual_colour(step.type_of(entity))),
            property_sets,
        };
        self.model.facts.push_mut(facts)
    }

    /// Those of an element and then of its wholes. Each one's own go before its type's.
    fn property_sets(&mut self, lineage: &[u32]) -> Vec<u32> {
        let mut sets = Vec::new();
        for owner in lineage {
            sets.extend(self.relations.properties.get(owner).into_iter().flatten());
            if let Some(&type_id) = self.relations.typed_by.get(owner) {
                sets.extend(self.step.attribute(type_id, 5).references());
            }
        }
        self.properties.resolve(self.step, sets)
    }

    /// The class as written, which also counts as the narrower class that its type or name implies.
    fn class(&mut self, entity: u32, type_id: Option<u32>, name: &str, wholes: &[u32]) -> u32 {
        let written = self.step.type_of(entity);
        let by_type =
            type_id.and_then(|id| self.step.type_of(id).strip_suffix("TYPE")).filter(|implied| *implied != written);
        let by_name = || {
            let ending = written.strip_prefix("IFCFLOW").filter(|ending| matches!(*ending, "SEGMENT" | "FITTING"))?;
            Some(format!("{}{ending}", class_in_name(name)?))
        };
        let key = ClassKey {
            written,
            implied: by_type.map(String::from).or_else(by_name).unwrap_or_default(),
            is_by_name: by_type.is_none(),
            wholes: wholes.iter().map(|&whole| self.step.type_of(whole)).collect(),
        };
        *self.class_indices.entry(key).or_insert_with_key(|key| {
            let own = class_named(written);
            let narrower = Some(class_named(&key.implied)).filter(|class| class.is(&own.name));
            self.model.classes.push(Class {
                name: own.name,
                is_by_name: key.is_by_name && narrower.is_some(),
                lineage: narrower.map_or(own.lineage, |class| class.lineage),
                wholes: key.wholes.iter().flat_map(|whole| class_named(whole).lineage).collect(),
            });
            self.model.classes.len() as u32 - 1
        })
    }

    pub fn finish(mut self) -> Model {
        let step = self.step;
        let joint = |placements: &mut Placements, ports: &[u32; 2]| {
            let owners = &self.relations.port_owner;
            let entities = [*owners.get(&ports[0])?, *owners.get(&ports[1])?];
            let place = |&port: &u32| {
                placements.frame(&Some(step.attribute(port, 5)).filter(|value| value.reference().is_some())?).ok()?
            };
            let point = ports.iter().find_map(place).map(|frame| frame.translation.to_array());
            (entities[0] != entities[1]).then_some(PortJoint { entities, point })
        };
        let joints = self.relations.connections.par_iter().map_init(|| self.placements.clone(), joint);
        self.model.ports = joints.flatten_iter().collect();
        let source = Source::new(step, self.placements.units);
        for grid in step.of_type("IFCGRID").filter_map(|id| source.entity(id).ok()) {
            if let Ok(Some(frame)) = self.placements.frame(grid.at(5)) {
                self.model.grid.extend(grid::axes(&grid, &frame));
            }
        }
        if step.of_type("IFCSITE").any(|site| !Representations::of(step, site).bodies.is_empty()) {
            self.model.warnings.push("the site's terrain is not an element, and is not checked".into());
        }
        self.model.georeference = georeference::read(step, self.model.unit, &mut self.model.warnings);
        Model { property_sets: self.properties.sets, ..self.model }
    }
}
