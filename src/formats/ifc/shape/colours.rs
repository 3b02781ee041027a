//! The colours that a file gives to items and materials.

use crate::formats::ifc::step::StepFile;
use rustc_hash::FxHashMap;

/// The most entities between a use of a colour and the colour: from a layer set's usage down to its material, or
/// from a material's representation down to its surface's shading.
const MAX_LINKS: u32 = 6;

type Colour = [u8; 4];

pub struct Colours {
    /// By item, and by product or type for those that come from a material.
    by_entity: FxHashMap<u32, Colour>,
}

impl Colours {
    pub fn read(step: &StepFile) -> Self {
        let mut by_entity = FxHashMap::default();
        let mut associations = Vec::new();
        for (id, kind) in step.all() {
            let (owner, styles) = match kind {
                "IFCSTYLEDITEM" => (0, 1),
                "IFCMATERIALDEFINITIONREPRESENTATION" => (3, 2),
                "IFCINDEXEDCOLOURMAP" => (0, 2),
                "IFCRELASSOCIATESMATERIAL" => {
                    associations.push(id);
                    continue;
                }
                _ => continue,
            };
            let entity = step.get(id);
            let colour = entity.at(styles).references().find_map(|style| search(step, style, 0, &|id| shade(step, id)));
            by_entity.extend(entity.at(owner).reference().zip(colour));
        }
        for association in associations.into_iter().map(|id| step.get(id)) {
            let of_material = |id: u32| by_entity.get(&id).copied();
            if let Some(colour) = association.at(5).reference().and_then(|id| search(step, id, 0, &of_material)) {
                by_entity.extend(association.at(4).references().map(|product| (product, colour)));
            }
        }
        Self { by_entity }
    }

    pub fn of_item(&self, id: u32) -> Option<Colour> {
        self.by_entity.get(&id).copied()
    }
}

/// The first colour that is found at an entity or under it.
fn search(step: &StepFile, id: u32, depth: u32, found: &impl Fn(u32) -> Option<Colour>) -> Option<Colour> {
    /// A style or a set of layers lists few things, and a damaged one must not take long.
    const MAX_BRANCHES: usize = 6;
    let mut below = step.references(id).take(if depth < MAX_LINKS { MAX_BRANCHES } else { 0 });
    found(id).or_else(|| below.find_map(|next| search(step, next, depth + 1, found)))
}

fn shade(step: &StepFile, id: u32) -> Option<Colour> {
    let byte = |share: f64| (share * 255.0).round() as u8;
    let (parts, transparency) = match step.type_of(id) {
        "IFCSURFACESTYLERENDERING" | "IFCSURFACESTYLESHADING" => {
            let shading = step.get(id);
            let colour = step.follow(shading.at(0));
            ([1, 2, 3].map(|part| colour.at(part).number()), shading.at(1).number().unwrap_or_default())
        }
        "IFCCOLOURRGBLIST" => {
            let list = step.get(id);
            ([0, 1, 2].map(|part| list.at(0).at(0).at(part).number()), 0.0)
        }
        _ => return None,
    };
    Some([byte(parts[0]?), byte(parts[1]?), byte(parts[2]?), byte(1.0 - transparency)])
}
