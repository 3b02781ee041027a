//! What a model's `IfcRel…` entities link.

use super::step::Step;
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

    pub fn read(step: &Step) -> Self {
        let mut all = Self::default();
        for (id, name) in step.all().filter(|(_, name)| name.starts_with("IFCREL")) {
            let relation = step.get(id);
            let links = |from: usize, to: usize| {
                let targets: Vec<u32> = relation.at(to).references().collect();
                relation
                    .at(from)
                    .references()
                    .flat_map(|from| targets.iter().map(move |&to| (from, to)))
                    .collect::<Vec<_>>()
            };
            let append = |map: &mut FxHashMap<u32, Vec<u32>>, links: Vec<(u32, u32)>| {
                links.into_iter().for_each(|(from, to)| map.entry(from).or_default().push(to));
            };
            match name {
                "IFCRELAGGREGATES" => all.parent.extend(links(5, 4)),
                "IFCRELCONTAINEDINSPATIALSTRUCTURE" => all.container.extend(links(4, 5)),
                "IFCRELDEFINESBYTYPE" => all.typed_by.extend(links(4, 5)),
                "IFCRELDEFINESBYPROPERTIES" => append(&mut all.properties, links(4, 5)),
                "IFCRELASSIGNSTOGROUP" => append(&mut all.systems, links(4, 6)),
                "IFCRELCOVERSBLDGELEMENTS" => all.covers.extend(links(5, 4)),
                "IFCRELFILLSELEMENT" => all.fills.extend(links(5, 4)),
                "IFCRELVOIDSELEMENT" => all.voids.extend(links(5, 4)),
                "IFCRELCONNECTSPORTTOELEMENT" => all.port_owner.extend(links(4, 5)),
                "IFCRELNESTS" => all
                    .port_owner
                    .extend(links(5, 4).into_iter().filter(|(port, _)| step.type_of(*port) == "IFCDISTRIBUTIONPORT")),
                "IFCRELCONNECTSPORTS" => all.connections.extend(links(4, 5).into_iter().map(<[u32; 2]>::from)),
                _ => {}
            }
        }
        all.with_parts = all.parent.values().copied().collect();
        all
    }
}
