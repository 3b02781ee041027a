//! Which of a model's entities are checked, and as what.

use crate::formats::ifc::lite::class_named;
use crate::formats::ifc::relations::Relations;
use crate::formats::ifc::step::StepFile;
use crate::formats::ifc::value::Value;
use crate::model::Class;

/// Products that are not material.
const NOT_SOLID: &[&str] = &[
    "IfcFeatureElementSubtraction",
    "IfcSpatialElement",
    "IfcSpatialStructureElement",
    "IfcPort",
    "IfcAnnotation",
    "IfcGrid",
    "IfcPositioningElement",
    "IfcLinearElement",
    "IfcStructuralItem",
    "IfcStructuralActivity",
];

/// What a product's body stands for.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Meaning {
    Material,
    Terrain,
    AccessZone,
    /// A request for an opening.
    Provision,
    /// A boundary between spaces.
    Nothing,
}

/// The class of each type name that a model uses.
pub struct Classes<'a> {
    step: &'a StepFile,
    /// By the step's kinds.
    by_kind: Vec<Class>,
}

impl<'a> Classes<'a> {
    pub fn new(step: &'a StepFile) -> Self {
        Self { step, by_kind: step.kinds().map(|(name, _)| class_named(name)).collect() }
    }

    pub fn of(&self, id: u32) -> Option<&Class> {
        self.by_kind.get(self.step.kind_of(id)?)
    }

    pub fn is(&self, id: u32, class: &str) -> bool {
        self.of(id).is_some_and(|known| known.is(class))
    }

    fn entities(&self, accept: impl Fn(&Class) -> bool) -> Vec<u32> {
        let kinds = self.step.kinds().zip(&self.by_kind).filter(|(_, class)| accept(class));
        let mut found: Vec<u32> = kinds.flat_map(|((_, ids), _)| ids).copied().collect();
        found.sort_unstable();
        found
    }

    /// Everything that could be a solid, in order of entity number.
    pub fn products(&self) -> Vec<u32> {
        self.entities(|class| class.is("IfcProduct") && !class.is_any(NOT_SOLID))
    }

    /// The entities that have a shape as a product has, and a class that no version of IFC has.
    pub fn unknown_products(&self) -> Vec<u32> {
        let has_shape = |&id: &u32| self.step.references(id).any(|other| self.is(other, "IfcProductRepresentation"));
        let is_unknown = |class: &Class| class.lineage.len() == 1 && !class.name.chars().any(char::is_lowercase);
        self.entities(is_unknown).into_iter().filter(has_shape).collect()
    }

    pub fn meaning(&self, relations: &Relations, product: u32) -> Meaning {
        let is_virtual = self.is(product, "IfcVirtualElement");
        let may_be_marker = is_virtual || self.is(product, "IfcBuildingElementProxy") || self.is(product, "IfcProxy");
        if self.is(product, "IfcGeographicElement") {
            return Meaning::Terrain;
        }
        if !may_be_marker {
            return Meaning::Material;
        }
        let attributes = self.step.get(product);
        let of_type = relations.typed_by.get(&product).map(|&id| self.step.get(id)).unwrap_or_default();
        // Where its version of IFC has no such predefined type, a file says it in the object's or the type's text.
        let says = |word: &str| {
            let letters = |value: &Value| value.text().replace([' ', '_', '-'], "");
            let places = [attributes.at(8), attributes.at(4), of_type.at(9), of_type.at(8)];
            places.into_iter().any(|value| letters(value).eq_ignore_ascii_case(word))
        };
        // A Pset_ProvisionForVoid proves nothing, since Revit gives one to real equipment too.
        if says("CLEARANCE") && is_virtual || says("PROVISIONFORSPACE") {
            Meaning::AccessZone
        } else if says("PROVISIONFORVOID") {
            Meaning::Provision
        } else if is_virtual {
            Meaning::Nothing
        } else if says("TERRAIN") {
            Meaning::Terrain
        } else {
            Meaning::Material
        }
    }
}
