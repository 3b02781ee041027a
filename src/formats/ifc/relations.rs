//! What a model's `IfcRel…` entities link.

use super::step::StepFile;
use rustc_hash::{FxHashMap, FxHashSet};

/// The longest chain of parts within parts.
const MAX_DEPTH: usize = 64;

/// The relationships of a model, by entity number.
#[derive(Default)]
pub struct Relations {
    parent: FxHashMap<u32, u32>,
    with_parts: FxHashSet<u32>,
    container: FxHashMap<u32, u32>,
    pub typed_by: FxHashMap<u32, u32>,
    pub properties: FxHashMap<u32, Vec<u32>>,
    pub systems: FxHashMap<u32, Vec<u32>>,
    pub covers: FxHashMap<u32, u32>,
    /// By an element that is fixed to another, as an actuator is to its damper, that other.
    pub nested_in: FxHashMap<u32, u32>,
    pub fills: FxHashMap<u32, u32>,
    /// By opening, the element that it is cut in.
    pub voids: FxHashMap<u32, u32>,
    /// By port, its element.
    pub port_owner: FxHashMap<u32, u32>,
    pub connections: Vec<[u32; 2]>,
}

impl Relations {
    /// What a product is a part of, from the innermost whole outward.
    pub fn wholes(&self, product: u32) -> impl Iterator<Item = u32> + '_ {
        std::iter::successors(Some(product), |part| self.parent.get(part).copied()).skip(1).take(MAX_DEPTH)
    }

    pub fn has_parts(&self, product: u32) -> bool {
        self.with_parts.contains(&product)
    }

    /// The storey that a product is in, and so on up to the site.
    pub fn surroundings(&self, product: u32) -> impl Iterator<Item = u32> + '_ {
        let above = |id: &u32| self.container.get(id).or_else(|| self.parent.get(id)).copied();
        std::iter::successors(Some(product), above).take(MAX_DEPTH)
    }

    pub fn read(step: &StepFile) -> Self {
        let mut all = Self::default();
        let append = |map: &mut FxHashMap<u32, Vec<u32>>, links: Vec<(u32, u32)>| {
            for (from, to) in links {
                map.entry(from).or_default().push(to);
            }
        };
        let reversed = |name: &str| links(step, name, [4, 5]).into_iter().map(|(from, to)| (to, from));
        all.parent.extend(reversed("IFCRELAGGREGATES"));
        all.container.extend(links(step, "IFCRELCONTAINEDINSPATIALSTRUCTURE", [4, 5]));
        all.typed_by.extend(links(step, "IFCRELDEFINESBYTYPE", [4, 5]));
        append(&mut all.properties, links(step, "IFCRELDEFINESBYPROPERTIES", [4, 5]));
        append(&mut all.systems, links(step, "IFCRELASSIGNSTOGROUP", [4, 6]));
        all.covers.extend(reversed("IFCRELCOVERSBLDGELEMENTS"));
        all.fills.extend(reversed("IFCRELFILLSELEMENT"));
        all.voids.extend(reversed("IFCRELVOIDSELEMENT"));
        all.port_owner.extend(links(step, "IFCRELCONNECTSPORTTOELEMENT", [4, 5]));
        for (nested, host) in reversed("IFCRELNESTS") {
            match step.type_of(nested) {
                "IFCDISTRIBUTIONPORT" => _ = all.port_owner.insert(nested, host),
                _ => _ = all.nested_in.insert(nested, host),
            }
        }
        all.connections.extend(links(step, "IFCRELCONNECTSPORTS", [4, 5]).into_iter().map(<[u32; 2]>::from));
        all.with_parts = all.parent.values().copied().collect();
        // A projection is a part of its element, which still needs a body of its own.
        all.parent.extend(reversed("IFCRELPROJECTSELEMENT"));
        all
    }
}

/// For each relationship of one type, each entity in its first attribute with each in its second.
fn links(step: &StepFile, name: &str, attributes: [usize; 2]) -> Vec<(u32, u32)> {
    let mut found = Vec::new();
    for id in step.of_type(name) {
        let [sources, targets] = step.pick(id, attributes);
        found.extend(sources.references().flat_map(|from| targets.references().map(move |to| (from, to))));
    }
    found
}
