//! Writing a fix's parts as segments, fittings and coverings. Each has the name, properties, storey and
//! system of what it replaces, so every rule that saw that sees the part.

use super::part_shape;
use super::patches::Patches;
use super::quantities::{Dimensions, Resize};
use super::relocation::{PLACEMENT, pose_of};
use super::reshape::Reshaper;
use super::writer::{Ref, escaped, list, quoted};
use crate::formats::ifc::placement::Placements;
use crate::formats::ifc::relations::Relations;
use crate::formats::ifc::shape::Representations;
use crate::formats::ifc::value::Value;
use crate::geometry::{Pose, Quat};
use crate::model::{ElementId, Part, PartKind, Role, Trade, global_id};
use crate::scene::Layout;
use rustc_hash::FxHashMap;
use std::collections::BTreeMap;

/// The relationships that a part joins in its origin's place, each with the attribute that lists its members.
const MEMBERSHIPS: [(&str, usize); 7] = [
    ("IFCRELCONTAINEDINSPATIALSTRUCTURE", 4),
    ("IFCRELAGGREGATES", 5),
    ("IFCRELASSIGNSTOGROUP", 4),
    ("IFCRELASSOCIATESMATERIAL", 4),
    ("IFCRELASSOCIATESCLASSIFICATION", 4),
    ("IFCRELASSOCIATESDOCUMENT", 4),
    (TYPING, 4),
];
const TYPING: &str = "IFCRELDEFINESBYTYPE";
const OWN_SET: &str = "Plenum_Part";
/// Attributes of a product.
const OWNER: usize = 1;
const NAME: usize = 2;
const DESCRIPTION: usize = 3;
const TAG: usize = 7;
const PREDEFINED_TYPE: usize = 8;

/// A part that has been written.
#[derive(Clone, Copy)]
pub(in crate::formats::ifc) struct Written {
    pub product: Ref,
    pub placement: Ref,
    /// In the world.
    pub frame: Pose,
}

pub(in crate::formats::ifc) struct PartWriter<'a, 'p> {
    pub layout: &'a Layout,
    pub relations: &'a Relations,
    pub reshaper: &'a Reshaper<'p>,
    pub placements: &'a mut Placements<'p>,
    pub patches: &'a mut Patches<'p>,
    pub written: BTreeMap<ElementId, Written>,
}

impl PartWriter<'_, '_> {
    /// `parts` are all of one file.
    pub fn write(&mut self, parts: &[ElementId]) -> Result<(), String> {
        for &id in parts {
            let Some(part) = self.layout.part(id) else { continue };
            let written = self.product(id, &part)?;
            self.written.insert(id, written);
            self.properties(id, &part, written.product);
        }
        self.join_memberships()?;
        self.type_fittings();
        self.cover();
        Ok(())
    }

    /// An entity whose GlobalId follows from the part's, its class and `key`. `rest` starts at its name.
    pub fn rooted(&mut self, id: ElementId, class: &str, key: &str, rest: &str) -> Ref {
        let facts = self.layout.building.facts(id);
        let own = global_id(&format!("{} {class} {key}", facts.id));
        let owner = self.patches.step.attribute_text(facts.entity, OWNER);
        self.patches.writer.add(format!("{class}('{own}',{owner},{rest})"))
    }

    fn product(&mut self, id: ElementId, part: &Part) -> Result<Written, String> {
        let building = &self.layout.building;
        let step = self.patches.step;
        let facts = building.facts(id);
        let origin = facts.entity;
        let frame = Pose::from_parts(part.ports[0].center, Quat::from_mat3(&part.ports[0].axes()).normalize());
        let storey = self.relations.surroundings(origin).find(|&whole| step.type_of(whole) == "IFCBUILDINGSTOREY");
        let parent = storey.and_then(|storey| step.get(storey).at(PLACEMENT).reference());
        let world_from_parent = building.file(id).world_from_file() * pose_of(self.placements, parent)?;
        let placement = self.patches.writer.placement(parent.map(Ref), &world_from_parent.inv_mul(&frame));

        let old_body = Representations::of(step, origin).bodies.first().copied().ok_or("a straight has no body")?;
        let (kind, item) = part_shape::body(&mut self.patches.writer, step, part, self.layout.solid(id), &frame);
        self.reshaper.dress_like(self.patches, origin, item)?;
        let writer = &mut self.patches.writer;
        let body = writer
            .add(format_args!("IFCSHAPEREPRESENTATION({},'Body','{kind}',({item}))", step.attribute_text(old_body, 0)));
        let shape = writer.add(format_args!("IFCPRODUCTDEFINITIONSHAPE($,$,({body}))"));

        let class = building.class(id).name.to_uppercase();
        let mut attributes: Vec<String> = step.attribute_texts(origin).iter().map(|text| escaped(text)).collect();
        attributes.resize(attributes.len().max(PREDEFINED_TYPE), "$".into());
        // One piece of a straight keeps its GlobalId and its Tag, as when an authoring tool splits it.
        let is_successor = self.layout.successor(building.origin(id)) == Some(id);
        if !is_successor {
            attributes[0] = quoted(&facts.id);
            attributes[TAG] = "$".into();
        }
        attributes[DESCRIPTION] = quoted(&facts.name);
        attributes[PLACEMENT..TAG].clone_from_slice(&[placement.to_string(), shape.to_string()]);
        if class == "IFCFLOWFITTING" {
            attributes.truncate(PREDEFINED_TYPE);
        } else if let Some((_, shape)) = self.fitting_type(id, part)
            && class.ends_with("FITTING")
        {
            attributes[PREDEFINED_TYPE..].fill(shape.into());
        }
        let product = self.patches.writer.add(format_args!("{class}({})", attributes.join(",")));
        Ok(Written { product, placement, frame })
    }

    /// The class of a fitting's type, and its predefined type. IFC has none for a conveyor's.
    fn fitting_type(&self, id: ElementId, part: &Part) -> Option<(&'static str, &'static str)> {
        let building = &self.layout.building;
        let class = building.class(building.origin(id));
        if building.element(id).role != Role::Fitting || class.is("IfcConveyorSegment") {
            return None;
        }
        let shape = if part.kind == PartKind::Transition { ".TRANSITION." } else { ".BEND." };
        Some(match building.element(id).trade {
            _ if class.is("IfcPipeSegment") => ("IFCPIPEFITTINGTYPE", shape),
            _ if class.is("IfcDuctSegment") => ("IFCDUCTFITTINGTYPE", shape),
            _ if class.is("IfcCableSegment") && !self.patches.step.is_ifc2x3() => {
                ("IFCCABLEFITTINGTYPE", ".CONNECTOR.")
            }
            Trade::Ducts if !class.is("IfcCableCarrierSegment") => ("IFCDUCTFITTINGTYPE", shape),
            Trade::Pipes if !class.is("IfcCableCarrierSegment") => ("IFCPIPEFITTINGTYPE", shape),
            _ => ("IFCCABLECARRIERFITTINGTYPE", ".BEND."),
        })
    }

    fn properties(&mut self, id: ElementId, part: &Part, product: Ref) {
        let building = &self.layout.building;
        let step = self.patches.step;
        let facts = building.facts(id);
        let mut sets = self.relations.properties.get(&facts.entity).cloned().unwrap_or_default();
        // A fitting cannot be of a straight's type, so it takes that type's sets as its own.
        if let Some(&old_type) = self.relations.typed_by.get(&facts.entity)
            && building.element(id).role == Role::Fitting
        {
            let own: Vec<Value> = sets.iter().map(|&set| step.attribute(set, NAME)).collect();
            sets.extend(
                step.attribute(old_type, 5).references().filter(|&set| !own.contains(&step.attribute(set, NAME))),
            );
        }
        let from = Dimensions::of(building.element(building.origin(id)));
        let resize = Resize { from, to: Dimensions::of_part(part), unit: self.placements.units.metres() };
        for set in sets.into_iter().filter(|&set| step.attribute(set, NAME).text() != OWN_SET) {
            resize.give_copy(self.patches, set, product, &facts.id);
        }
        let origin = quoted(&building.facts(building.origin(id)).id);
        let replaces = self.patches.writer.share(format!("IFCPROPERTYSINGLEVALUE('Replaces',$,IFCLABEL({origin}),$)"));
        let set = self.rooted(id, "IFCPROPERTYSET", "", &format!("'{OWN_SET}',$,({replaces})"));
        self.rooted(id, "IFCRELDEFINESBYPROPERTIES", "", &format!("$,$,({product}),{set}"));
    }

    fn join_memberships(&mut self) -> Result<(), String> {
        let building = &self.layout.building;
        let step = self.patches.step;
        let mut successors = FxHashMap::<u32, Vec<(Ref, Role)>>::default();
        for (&id, written) in &self.written {
            successors.entry(building.facts(id).entity).or_default().push((written.product, building.element(id).role));
        }
        if !successors.is_empty() {
            for (kind, attribute) in MEMBERSHIPS {
                for relation in step.of_type(kind) {
                    let members: Vec<u32> = self.patches.get(relation).at(attribute).references().collect();
                    let theirs = members.iter().filter_map(|member| successors.get(member)).flatten();
                    let new: Vec<Ref> = theirs
                        .filter(|(_, role)| kind != TYPING || *role != Role::Fitting)
                        .map(|(new, _)| *new)
                        .collect();
                    if !new.is_empty() {
                        self.patches.set(relation, attribute, list(members.into_iter().map(Ref).chain(new)))?;
                    }
                }
            }
        }
        Ok(())
    }

    fn type_fittings(&mut self) {
        let mut types = BTreeMap::<_, Vec<ElementId>>::new();
        for &id in self.written.keys() {
            if let Some(kind) = self.layout.part(id).and_then(|part| self.fitting_type(id, &part)) {
                types.entry(kind).or_default().push(id);
            }
        }
        for ((class, shape), fittings) in types {
            let name = if shape == ".TRANSITION." { "Transition" } else { "Elbow" };
            let own = self.rooted(fittings[0], class, "", &format!("'{name}',$,$,$,$,$,$,{shape}"));
            let products = list(fittings.iter().map(|id| self.written[id].product));
            self.rooted(fittings[0], TYPING, "", &format!("$,$,{products},{own}"));
        }
    }

    fn cover(&mut self) {
        let building = &self.layout.building;
        for (id, Written { product, .. }) in self.written.clone() {
            let host = building.element(id).host.and_then(|host| self.written.get(&host).copied());
            if let Some(host) = host
                && building.class(id).is("IfcCovering")
            {
                self.rooted(id, "IFCRELCOVERSBLDGELEMENTS", "", &format!("$,$,{},({product})", host.product));
            }
        }
    }
}
