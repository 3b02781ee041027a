//! Taking entities out of a model so that what is left is still valid IFC.
//!
//! A product goes with the placement and shape that only it used. Whatever referred to anything that
//! goes then loses that reference, and a relationship that is left with nothing to relate goes too.

use super::step::Step;
use super::writer::{Ref, list};
use rustc_hash::FxHashSet;
use std::collections::{BTreeMap, BTreeSet};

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

fn only_describes(type_name: &str) -> bool {
    DESCRIBING.iter().any(|start| type_name.starts_with(start))
}

/// Returns every entity that goes when `products` and `relationships` do. Those that must change
/// instead are put in `rewritten`, as the texts of their attributes.
pub(super) fn remove(
    step: &Step,
    products: &[u32],
    relationships: &[u32],
    rewritten: &mut BTreeMap<u32, Vec<String>>,
) -> BTreeSet<u32> {
    let mut gone: BTreeSet<u32> = products.iter().chain(relationships).copied().collect();
    gone.extend(used_only_by(step, products));
    let mut newly_gone: FxHashSet<u32> = gone.iter().copied().collect();
    while !newly_gone.is_empty() {
        let refers = |id: &u32| !gone.contains(id) && step.references(*id).any(|other| newly_gone.contains(&other));
        let referrers: Vec<u32> = step.all().map(|(id, _)| id).filter(refers).collect();
        newly_gone.clear();
        for id in referrers {
            let texts = rewritten.entry(id).or_insert_with(|| step.attribute_texts(id));
            if !drop_references(step, id, &gone, texts) {
                newly_gone.insert(id);
            }
        }
        gone.extend(&newly_gone);
    }
    rewritten.retain(|id, _| !gone.contains(id));
    gone
}

/// Takes the references to `gone` out of an entity's attributes. Returns whether it can stay.
fn drop_references(step: &Step, id: u32, gone: &BTreeSet<u32>, texts: &mut [String]) -> bool {
    let type_name = step.type_of(id);
    let is_link = type_name.starts_with("IFCREL") || only_describes(type_name);
    for (attribute, (value, text)) in step.get(id).items().iter().zip(texts).enumerate() {
        if !value.references().any(|other| gone.contains(&other)) {
            continue;
        }
        let kept: Vec<Ref> = value.references().filter(|other| !gone.contains(other)).map(Ref).collect();
        // One relationship refers to another only in an optional attribute, as paired space boundaries do.
        let is_optional = (type_name, attribute) == REALIZING_ELEMENT
            || value.references().all(|other| step.type_of(other).starts_with("IFCREL"));
        if !kept.is_empty() {
            *text = list(kept);
        } else if is_link && !is_optional {
            return false;
        } else {
            *text = "$".into();
        }
    }
    true
}

/// The parts of the products' placements and shapes that nothing else is made from.
fn used_only_by(step: &Step, products: &[u32]) -> FxHashSet<u32> {
    let own = products.iter().flat_map(|&product| {
        let attributes = step.get(product);
        PLACEMENT_AND_SHAPE.map(|attribute| attributes.at(attribute).reference())
    });
    let theirs = reachable(step, own.flatten().collect());
    let products: FxHashSet<u32> = products.iter().copied().collect();
    let others =
        step.all().filter(|(id, name)| !theirs.contains(id) && !products.contains(id) && !only_describes(name));
    let shared = others.flat_map(|(id, _)| step.references(id)).filter(|id| theirs.contains(id));
    &theirs - &reachable(step, shared.collect())
}

/// The entities in `open` and all that they are made from. A context belongs to the project, and ends the search.
fn reachable(step: &Step, mut open: Vec<u32>) -> FxHashSet<u32> {
    let mut found = FxHashSet::default();
    while let Some(id) = open.pop() {
        let type_name = step.type_of(id);
        if !type_name.is_empty() && !type_name.ends_with("CONTEXT") && found.insert(id) {
            open.extend(step.references(id));
        }
    }
    found
}
