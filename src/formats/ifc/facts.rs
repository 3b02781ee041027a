//! Reading what a model says about its elements, apart from their shapes.

use super::lite::class_named;
use super::placement::{self, Placements};
use super::properties;
use super::relations::Relations;
use super::step::Step;
use super::value::Value;
use crate::geometry::Vec3;
use crate::model::length::LONGEST;
use crate::model::{Class, Facts, GridAxis, MapConversion, Model, PortJoint, Skipped, Storey};
use rustc_hash::{FxHashMap, FxHashSet};

/// The longest chain of parts within parts.
const MAX_DEPTH: usize = 64;
/// Products that are not material.
const NOT_SOLID: &[&str] = &[
    "IfcFeatureElementSubtraction",
    "IfcSpatialElement",
    "IfcSpatialStructureElement",
    "IfcPort",
    "IfcVirtualElement",
    "IfcAnnotation",
    "IfcGrid",
    "IfcPositioningElement",
    "IfcStructuralItem",
    "IfcStructuralActivity",
];

pub struct Reader<'a> {
    step: &'a Step,
    placements: Placements<'a>,
    relations: Relations,
    model: Model,
    by_name: FxHashMap<&'a str, Class>,
    classes: FxHashMap<(&'a str, String), u32>,
    storeys: FxHashMap<u32, u32>,
    property_sets: FxHashMap<u32, Option<u32>>,
    sound: FxHashSet<u32>,
}

impl<'a> Reader<'a> {
    pub fn new(step: &'a Step) -> Result<Self, String> {
        let placements = Placements::new(step);
        if placements.unit <= 0.0 {
            return Err("its length unit is zero or negative".into());
        }
        let project = step.all().find(|(_, name)| *name == "IFCPROJECT");
        let mut model = Model {
            schema: step.schema.clone(),
            project: project.map(|(id, _)| step.get(id).at(0).text().into()).unwrap_or_default(),
            time_stamp: step.time_stamp.clone(),
            unit: placements.unit,
            ..Model::default()
        };
        if placement::project_unit(step).is_none() {
            model.warnings.push("it names no length unit, so metres are assumed".into());
        }
        let names: FxHashSet<&str> = step.all().map(|(_, name)| name).collect();
        let by_name = names.into_iter().map(|name| (name, class_named(name))).collect();
        let (classes, storeys, property_sets, sound) = Default::default();
        Ok(Self {
            step,
            placements,
            relations: Relations::read(step),
            model,
            by_name,
            classes,
            storeys,
            property_sets,
            sound,
        })
    }

    fn is(&self, id: u32, class: &str) -> bool {
        self.by_name.get(self.step.type_of(id)).is_some_and(|known| known.is(class))
    }

    /// Everything that could be a solid, in order of entity number.
    pub fn products(&self) -> Vec<u32> {
        let solid = self.by_name.iter().filter(|(_, class)| class.is("IfcProduct") && !class.is_any(NOT_SOLID));
        let solid: FxHashSet<&str> = solid.map(|(name, _)| *name).collect();
        let mut found: Vec<u32> = self.step.all().filter(|(_, name)| solid.contains(name)).map(|(id, _)| id).collect();
        found.sort_unstable();
        found
    }

    pub fn representations(&self, product: u32) -> Vec<u32> {
        self.step.follow(self.step.get(product).at(6)).at(2).references().collect()
    }

    /// Whether the file means the product to have a solid shape, and not only lines or symbols.
    pub fn has_body(&self, id: u32) -> bool {
        const DRAWN: [&str; 9] =
            ["axis", "footprint", "annotation", "profile", "plan", "box", "clearance", "lighting", "cog"];
        let product = self.step.get(id);
        let Some(shape) = product.at(6).reference() else { return false };
        let is_solid = |id: u32| {
            let representation = self.step.get(id);
            let kind = representation.at(2).text().to_lowercase();
            !DRAWN.contains(&representation.at(1).text().to_lowercase().as_str())
                && !kind.contains("curve")
                && !kind.contains("point")
        };
        self.step.type_of(shape).is_empty() || self.representations(id).into_iter().any(is_solid)
    }

    /// What makes the product's place or shape untrustworthy, whatever the mesher made of it.
    pub fn fault(&mut self, id: u32) -> Option<String> {
        let product = self.step.get(id);
        if let Err(fault) = self.placements.world(product.at(5)) {
            return Some(fault);
        }
        let mut roots = [5, 6].into_iter().filter(|_| self.step.has_dangling).filter_map(|k| product.at(k).reference());
        let missing = roots.find_map(|root| self.step.dangling_under(root, &mut self.sound))?;
        Some(format!("its shape or placement refers to #{missing}, which is not in the file"))
    }

    pub fn skip(&mut self, id: u32, reason: &str) {
        let product = self.step.get(id);
        self.model.skipped.push(Skipped {
            id: product.at(0).text().into(),
            name: product.at(2).text().into(),
            reason: reason.into(),
        });
    }

    pub fn add(&mut self, entity: u32, colour: [u8; 4]) {
        let (step, product) = (self.step, self.step.get(entity));
        let type_id = self.relations.typed_by.get(&entity).copied();
        let of_type = type_id.map_or(Value::Null, |id| step.get(id));
        let own_sets = self.relations.properties.get(&entity).cloned().unwrap_or_default();
        let sets = own_sets.into_iter().chain(of_type.at(5).references());
        let property_sets: Vec<u32> = sets.filter_map(|set| self.property_set(set)).collect();
        let predefined = [product.at(8), of_type.at(9)]
            .into_iter()
            .find(|value| matches!(value, Value::Enum(word) if word != "NOTDEFINED"));
        let type_name = [of_type.at(2), product.at(4)].into_iter().map(Value::text).find(|name| !name.is_empty());
        let wholes = std::iter::successors(Some(entity), |part| self.relations.parent.get(part).copied())
            .skip(1)
            .take(MAX_DEPTH);
        let wholes: Vec<u32> = wholes.take_while(|&whole| self.is(whole, "IfcElement")).collect();
        if !wholes.is_empty() {
            self.model.wholes.insert(entity, wholes.iter().map(|&whole| step.get(whole).at(0).text().into()).collect());
        }
        let facts = Facts {
            id: Some(product.at(0).text())
                .filter(|id| !id.is_empty())
                .map_or_else(|| format!("#{entity}"), String::from),
            entity,
            name: product.at(2).text().trim().into(),
            tag: if self.is(entity, "IfcElement") { product.at(7).text().into() } else { String::new() },
            predefined_type: predefined.map_or("", Value::text).into(),
            type_name: type_name.unwrap_or_default().into(),
            system: self.system(entity, &property_sets),
            assembly: wholes.last().copied(),
            covers: self.relations.covers.get(&entity).copied(),
            fills: self.relations.fills.get(&entity).and_then(|opening| self.relations.voids.get(opening)).copied(),
            storey: self.storey(entity),
            class: self.class(entity, type_id, product.at(2).text()),
            colour,
            property_sets,
        };
        self.model.facts.push(facts);
    }

    /// The class as written, which also counts as the narrower class that its type or name implies.
    fn class(&mut self, entity: u32, type_id: Option<u32>, name: &str) -> u32 {
        let written = self.step.type_of(entity);
        let by_type =
            type_id.and_then(|id| self.step.type_of(id).strip_suffix("TYPE")).filter(|implied| *implied != written);
        let by_name = || {
            let ending = written.strip_prefix("IFCFLOW").filter(|ending| matches!(*ending, "SEGMENT" | "FITTING"))?;
            let kinds = [("duct", "DUCT"), ("pipe", "PIPE"), ("tray", "CABLECARRIER"), ("conduit", "CABLECARRIER")];
            kinds
                .iter()
                .find(|(word, _)| name.to_lowercase().contains(word))
                .map(|(_, kind)| format!("IFC{kind}{ending}"))
        };
        let implied = by_type.map(String::from).or_else(by_name).unwrap_or_default();
        let (own, classes) = (&self.by_name[written], &mut self.model.classes);
        *self.classes.entry((written, implied)).or_insert_with_key(|(_, implied)| {
            let narrower = Some(class_named(implied)).filter(|class| class.is(&own.name));
            classes.push(Class {
                name: own.name.clone(),
                lineage: narrower.map_or_else(|| own.lineage.clone(), |class| class.lineage),
            });
            classes.len() as u32 - 1
        })
    }

    fn property_set(&mut self, id: u32) -> Option<u32> {
        *self.property_sets.entry(id).or_insert_with(|| {
            self.model.property_sets.push(properties::read(self.step, id)?);
            Some(self.model.property_sets.len() as u32 - 1)
        })
    }

    fn system(&self, entity: u32, property_sets: &[u32]) -> String {
        let groups =
            self.relations.systems.get(&entity).into_iter().flatten().filter(|&&group| self.is(group, "IfcSystem"));
        let names: Vec<String> = groups.map(|&group| self.step.get(group).at(2).text().to_owned()).collect();
        let mut values = property_sets.iter().flat_map(|&set| &self.model.property_sets[set as usize].values);
        // Revit's IFC2X3 exports often give the system only as a property.
        let by_property = || values.find(|(name, _)| name == "System Name").map(|(_, value)| value.clone());
        (!names.is_empty()).then(|| names.join(", ")).or_else(by_property).unwrap_or_default()
    }

    fn storey(&mut self, entity: u32) -> Option<u32> {
        let above = |id: &u32| self.relations.container.get(id).or_else(|| self.relations.parent.get(id)).copied();
        let id = std::iter::successors(Some(entity), above)
            .take(MAX_DEPTH)
            .find(|&id| self.step.type_of(id) == "IFCBUILDINGSTOREY")?;
        Some(*self.storeys.entry(id).or_insert_with(|| {
            let storey = self.step.get(id);
            let placed = self.placements.world(storey.at(5)).ok().flatten().map(|pose| pose.translation.z);
            let stated = storey.at(9).number().map(|elevation| elevation * self.placements.unit);
            // The placement is in world terms; the attribute is only relative to the building.
            let has_own_height = self.placements.axes(self.step.follow(storey.at(5)).at(1)).translation.z != 0.0;
            let elevation = if has_own_height {
                placed.or(stated)
            } else {
                stated.map(|stated| stated + placed.unwrap_or_default())
            };
            self.model.storeys.push(Storey { name: storey.at(2).text().into(), elevation });
            self.model.storeys.len() as u32 - 1
        }))
    }

    pub fn finish(mut self) -> Model {
        for ports in std::mem::take(&mut self.relations.connections) {
            let [Some(&a), Some(&b)] = ports.map(|port| self.relations.port_owner.get(&port)) else { continue };
            let place = |port: u32| {
                self.placements
                    .world(Some(self.step.get(port).at(5)).filter(|value| value.reference().is_some())?)
                    .ok()?
            };
            let point = ports.into_iter().find_map(place).map(|pose| pose.translation.to_array());
            self.model.ports.extend((a != b).then_some(PortJoint { entities: [a, b], point }));
        }
        for (id, name) in self.step.all() {
            match name {
                "IFCGRID" => self.read_grid(id),
                "IFCSITE" if self.has_body(id) => {
                    self.model.warnings.push("the site's terrain is not an element, and is not checked".into())
                }
                "IFCMAPCONVERSION" | "IFCMAPCONVERSIONSCALED" if self.model.map.is_none() => {
                    self.model.map = self.map_conversion(id)
                }
                _ => {}
            }
        }
        self.model
    }

    fn map_conversion(&self, id: u32) -> Option<MapConversion> {
        let conversion = self.step.get(id);
        let system = self.step.follow(conversion.at(1));
        let unit = system
            .at(6)
            .reference()
            .and_then(|unit| placement::length_unit(self.step, unit))
            .unwrap_or(self.model.unit);
        let number = |index: usize| conversion.at(index).number();
        let origin = [number(2)?, number(3)?, number(4).unwrap_or_default()].map(|part| part * unit);
        let angle = number(6).unwrap_or_default().atan2(number(5).unwrap_or(1.0));
        origin.iter().all(|part| part.abs() < LONGEST).then(|| MapConversion {
            origin,
            angle,
            system: system.at(0).text().into(),
        })
    }

    fn read_grid(&mut self, id: u32) {
        let (step, grid) = (self.step, self.step.get(id));
        let Ok(Some(pose)) = self.placements.world(grid.at(5)) else { return };
        for family in 0..3 {
            for axis in grid.at(7 + usize::from(family)).references().map(|axis| step.get(axis)) {
                let local = axis.at(1).reference().map(|curve| curve_points(step, curve)).unwrap_or_default();
                let points: Vec<_> =
                    local.into_iter().map(|point| pose.transform_point(point * self.model.unit).to_array()).collect();
                self.model.grid.extend((points.len() > 1).then(|| GridAxis {
                    name: axis.at(0).text().into(),
                    points,
                    family,
                }));
            }
        }
    }
}

/// The corners of a curve made of straight pieces, in file units.
pub fn curve_points(step: &Step, id: u32) -> Vec<Vec3> {
    let curve = step.get(id);
    let point = |value: &Value| placement::vector(step, value);
    match step.type_of(id) {
        "IFCPOLYLINE" => curve.at(0).items().iter().filter_map(point).collect(),
        "IFCTRIMMEDCURVE" => [1, 2].iter().filter_map(|&end| curve.at(end).items().iter().find_map(point)).collect(),
        "IFCINDEXEDPOLYCURVE" => {
            let corner = |parts: &Value| Vec3::from_array([0, 1, 2].map(|k| parts.at(k).number().unwrap_or_default()));
            step.follow(curve.at(0)).at(0).items().iter().map(corner).collect()
        }
        _ => Vec::new(),
    }
}
