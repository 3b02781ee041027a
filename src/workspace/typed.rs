//! Adding and saving typed-in elements.

use super::Workspace;
use crate::formats::project::{TYPED_COLOUR, TypedElement};
use crate::geometry::Solid;
use crate::model::{Class, Edit, ElementId, Facts};

impl Workspace {
    /// Adds typed-in elements as one undo step. Each is named by its stem and the first free number.
    pub fn add_typed(&mut self, label: &str, elements: Vec<(String, Class, Solid)>) -> Vec<ElementId> {
        let mut added = Vec::new();
        for (stem, class, solid) in elements {
            let typed = self.scene.building().files.iter().filter(|file| file.is_typed());
            let is_free =
                |name: &String| typed.clone().flat_map(|file| &file.model.facts).all(|facts| facts.id != *name);
            let name = (1..).map(|number| format!("{stem} {number}")).find(is_free).unwrap_or_default();
            let facts = Facts { id: name.clone(), name, colour: TYPED_COLOUR, ..Facts::default() };
            added.push(self.scene.add_removed(facts, class, solid));
        }
        self.apply(label, added.iter().map(|&id| (id, Edit::NONE)));
        added
    }

    /// The typed-in elements that are present, as a project file has them.
    pub(super) fn typed_elements(&self) -> impl Iterator<Item = TypedElement> + '_ {
        let building = self.scene.building();
        building.ids().filter(|&id| building.file(id).is_typed() && !self.scene.edit(id).removed).map(|id| {
            let (facts, resized) = (building.facts(id), self.scene.edit(id).half.is_some());
            let solid = if resized { self.scene.solid(id) } else { building.element(id).solid.clone() };
            let as_typed = self.definitions.get(&id).filter(|_| !resized).cloned();
            as_typed.unwrap_or_else(|| TypedElement::of(&facts.id, &facts.name, &building.class(id).name, &solid))
        })
    }
}
