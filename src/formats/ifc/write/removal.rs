//! Taking entities out of a model so that what is left is still valid IFC.
//!
//! A product goes with the placement and shape that only it used. Whatever referred to anything that
//! goes then loses that reference, and a relationship that is left with nothing to relate goes too.

use super::patches::Patches;
use super::writer::{Ref, list};
use rustc_hash::FxHashSet;

/// The attributes of a product that hold its placement and its shape.
const PLACEMENT_AND_SHAPE: [usize; 2] = [5, 6];

/// The starts of the names of entities that only say something about a shape, and so do not keep it.
const DESCRIBING: [&str; 7] = [
    "IFCSTYLEDITEM",
    "IFCPRESENTATIONLAYER",
    "IFCSHAPEASPECT",
    "IFCINDEXEDCOLOURMAP",
    "IFCINDEXEDTRIANGLETEXTUREMAP",
    "IFCINDEXEDPOLYGONALTEXTUREMAP",
    "IFCTEXTUREMAP",
];

/// The one optional reference to a product that a relationship has: the element that makes a connection.
const REALIZING_ELEMENT: (&str, usize) = ("IFCRELCONNECTSPORTS", 6);

/// The relationships whose sixth attribute is nothing without them, unless something else uses it.
const GIVING: [&str; 2] = ["IFCRELASSOCIATESMATERIAL", "IFCRELDEFINESBYPROPERTIES"];

fn only_describes(type_name: &str) -> bool {
    DESCRIBING.iter().any(|start| type_name.starts_with(start))
}

/// Takes out `products` and `relationships`, and whatever the patches so far have left unused.
pub(in crate::formats::ifc) fn remove(
    patches: &mut Patches,
    products: &[u32],
    relationships: &[u32],
) -> Result<(), String> {
    let step = patches.step;
    let own = products.iter().flat_map(|&product| {
        let attributes = step.get(product);
        PLACEMENT_AND_SHAPE.map(|attribute| attributes.at(attribute).reference())
    });
    let mut released: Vec<u32> = own.flatten().chain(patches.former_references()).collect();
    let giving = relationships.iter().filter(|&&id| GIVING.contains(&step.type_of(id)));
    released.extend(giving.filter_map(|&id| step.attribute(id, 5).reference()));
    patches.gone.extend(products.iter().chain(relationships));
    let mut newly_gone: FxHashSet<u32> = patches.gone.iter().copied().collect();
    while !(newly_gone.is_empty() && released.is_empty()) {
        newly_gone.extend(unused(patches, std::mem::take(&mut released)));
        patches.gone.extend(&newly_gone);
        let refers =
            |id: &u32| !patches.gone.contains(id) && step.references(*id).any(|other| newly_gone.contains(&other));
        let referrers: Vec<u32> = step.all().map(|(id, _)| id).filter(refers).collect();
        newly_gone.clear();
        for id in referrers {
            if !drop_references(patches, id)? {
                newly_gone.insert(id);
                match step.type_of(id) {
                    // The representations of an aspect of a shape belong to nothing else.
                    "IFCSHAPEASPECT" => released.extend(step.attribute(id, 0).references()),
                    // In IFC2X3 a group must have members.
                    "IFCRELASSIGNSTOGROUP" if step.is_ifc2x3() => newly_gone.extend(emptied_group(patches, id)),
                    kind if GIVING.contains(&kind) => released.extend(step.attribute(id, 5).references()),
                    _ => {}
                }
            }
        }
        patches.gone.extend(&newly_gone);
    }
    Ok(())
}

/// The group of an assignment that goes, unless another gives it members.
fn emptied_group(patches: &Patches, assignment: u32) -> Option<u32> {
    let group = patches.step.attribute(assignment, 6).reference()?;
    let gives_members = |other: u32| {
        let other = patches.get(other);
        other.at(6).reference() == Some(group) && other.at(4).references().any(|member| !patches.gone.contains(&member))
    };
    (!patches.step.of_type("IFCRELASSIGNSTOGROUP").any(gives_members)).then_some(group)
}

/// Takes the references to what is gone out of an entity's attributes. Returns whether it can stay.
fn drop_references(patches: &mut Patches, id: u32) -> Result<bool, String> {
    let step = patches.step;
    let type_name = step.type_of(id);
    let is_link = type_name.starts_with("IFCREL") || only_describes(type_name);
    for (attribute, value) in patches.get(id).items().iter().enumerate() {
        if !value.references().any(|other| patches.gone.contains(&other)) {
            continue;
        }
        let kept: Vec<Ref> = value.references().filter(|other| !patches.gone.contains(other)).map(Ref).collect();
        // One relationship refers to another only in an optional attribute, as paired space boundaries do.
        let is_optional = (type_name, attribute) == REALIZING_ELEMENT
            || value.references().all(|other| step.type_of(other).starts_with("IFCREL"));
        if kept.is_empty() && is_link && !is_optional {
            return Ok(false);
        }
        patches.set(id, attribute, if kept.is_empty() { "$".into() } else { list(kept) })?;
    }
    Ok(true)
}

/// Of the `released` entities and all that they are made from, those that nothing else uses.
fn unused(patches: &Patches, released: Vec<u32>) -> FxHashSet<u32> {
    let theirs = reachable(patches, released);
    if theirs.is_empty() {
        return theirs;
    }
    let is_user =
        |(id, name): &(u32, &str)| !theirs.contains(id) && !patches.gone.contains(id) && !only_describes(name);
    let used = patches.step.all().filter(is_user).flat_map(|(id, _)| patches.references(id));
    let shared = used.chain(patches.new_references()).filter(|id| theirs.contains(id));
    &theirs - &reachable(patches, shared.collect())
}

/// The entities in `open` and all that they are made from. A context belongs to the project, and ends the search.
fn reachable(patches: &Patches, mut open: Vec<u32>) -> FxHashSet<u32> {
    let mut found = FxHashSet::default();
    while let Some(id) = open.pop() {
        let type_name = patches.step.type_of(id);
        if !type_name.is_empty() && !type_name.ends_with("CONTEXT") && found.insert(id) {
            open.extend(patches.references(id));
        }
    }
    found
}
