//! The shape of one product: its bodies in place, with its openings cut, and its access zone.

use super::booleans;
use super::colours::Colours;
use super::entity::{Entity, Fault, Source};
use super::items::{Item, Items};
use super::representations::Representations;
use crate::formats::ifc::placement::Placements;
use crate::formats::ifc::relations::Relations;
use crate::formats::ifc::step::Step;
use crate::geometry::modelling::boolean::Operator;
use crate::geometry::modelling::{MAX_TRIANGLES, TOO_MANY_TRIANGLES};
use crate::geometry::{Affine, Soup};
use crate::model::length::LONGEST;
use rustc_hash::FxHashMap;

/// The geometry of roads and railways, which is left to ifc-lite.
const CIVIL: [&str; 5] = [
    "IFCSECTIONEDSOLIDHORIZONTAL",
    "IFCCURVESEGMENT",
    "IFCGRADIENTCURVE",
    "IFCSEGMENTEDREFERENCECURVE",
    "IFCOFFSETCURVEBYDISTANCES",
];

/// In the file's coordinates.
#[derive(Default)]
pub struct ProductShape {
    pub body: Soup,
    pub zone: Soup,
    pub colour: Option<[u8; 4]>,
    pub is_terrain: bool,
    /// Why some or all of it is missing.
    pub fault: Option<String>,
    /// It follows an alignment, so it has not been made.
    pub is_civil: bool,
    /// It had material, and its own cuts took all of it.
    pub is_cut_away: bool,
}

impl ProductShape {
    pub fn failed(cause: impl Into<String>) -> Self {
        Self { fault: Some(cause.into()), ..Self::default() }
    }
}

pub struct Shaper<'a> {
    step: &'a Step,
    relations: &'a Relations,
    /// By representation, why it must not be made.
    withheld: &'a FxHashMap<u32, String>,
    /// By element, its openings in order.
    openings: FxHashMap<u32, Vec<u32>>,
    items: Items,
}

impl<'a> Shaper<'a> {
    pub fn new(step: &'a Step, relations: &'a Relations, withheld: &'a FxHashMap<u32, String>) -> Self {
        let mut openings = FxHashMap::<u32, Vec<u32>>::default();
        for (&opening, &host) in &relations.voids {
            openings.entry(host).or_default().push(opening);
        }
        openings.values_mut().for_each(|own| own.sort_unstable());
        Self { step, relations, withheld, openings, items: Items::new(Colours::read(step)) }
    }

    pub fn shape(&self, placements: &mut Placements, product: u32) -> ProductShape {
        let representations = Representations::of(self.step, product);
        let attributes = self.step.get(product);
        let roots = [5, 6].into_iter().filter_map(|attribute| attributes.at(attribute).reference());
        if let Some(missing) = self.step.missing_under(roots.filter(|_| attributes.at(6).reference().is_some())) {
            return ProductShape::failed(format!(
                "its shape or placement refers to #{missing}, which is not in the file"
            ));
        }
        if representations.bodies.is_empty() && representations.zones.is_empty() && representations.sketch.is_none() {
            return ProductShape::default();
        }
        let frame = match placements.frame(attributes.at(5)) {
            Ok(Some(frame)) => frame,
            Ok(None) => return ProductShape { is_civil: true, ..ProductShape::default() },
            Err(cause) => return ProductShape::failed(cause),
        };
        let source = Source::new(self.step, placements.units);
        let items = self.items(&source, &representations.bodies, &frame);
        let zone = Soup::of_all(self.items(&source, &representations.zones, &frame).iter().map(|item| &item.soup));

        let of_largest = items.iter().filter(|item| item.colour.is_some()).max_by_key(|item| item.soup.triangles.len());
        let of_material = |id: &u32| self.items.colours.of_item(*id);
        let of_type = || self.relations.typed_by.get(&product).and_then(of_material);
        let colour = of_largest.and_then(|item| item.colour).or_else(|| of_material(&product)).or_else(of_type);
        let is_terrain = items.iter().any(|item| item.is_terrain);
        let had_material = !items.is_empty();
        let body = self.opened(&source, placements, product, items);

        let faults = source.faults.take();
        let sketch = || {
            let (id, identifier) = representations.sketch.as_ref().filter(|_| !self.relations.has_parts(product))?;
            Some(format!("it has no Body, only the {identifier} representation #{id}"))
        };
        let empty = || {
            let first =
                representations.bodies.first().filter(|_| !had_material && !self.relations.has_parts(product))?;
            Some(format!("its Body #{first} has no surface"))
        };
        let is_in_range =
            |soup: &Soup| soup.vertices.iter().all(|vertex| vertex.abs().cmplt([LONGEST; 3].into()).all());
        if !is_in_range(&body) || !is_in_range(&zone) {
            return ProductShape::failed("its coordinates are not finite, or are too large");
        }
        if body.triangles.len() > MAX_TRIANGLES {
            return ProductShape::failed(format!("it {TOO_MANY_TRIANGLES}"));
        }
        ProductShape {
            is_civil: !faults.is_empty() && faults.iter().all(|fault| CIVIL.contains(&fault.kind.as_str())),
            is_cut_away: had_material && body.triangles.is_empty() && faults.is_empty(),
            fault: summary(&faults).or_else(sketch).or_else(empty),
            body,
            zone,
            colour,
            is_terrain,
        }
    }

    fn items(&self, source: &Source, representations: &[u32], frame: &Affine) -> Vec<Item> {
        let mut items = Vec::new();
        for representation in representations.iter().filter_map(|&id| source.survive(source.entity(id))) {
            match self.withheld.get(&representation.id) {
                Some(cause) => source.faults.borrow_mut().push(representation.fault(cause)),
                None => items.extend(self.items.of(&representation)),
            }
        }
        items.into_iter().map(|item| Item { soup: item.soup.mapped(frame), ..item }).collect()
    }

    /// The items with the openings cut: the product's own, and those of any element that it is a part of.
    fn opened(&self, source: &Source, placements: &mut Placements, product: u32, items: Vec<Item>) -> Soup {
        let hosts = std::iter::once(product).chain(self.relations.wholes(product));
        let ids = hosts.filter_map(|host| self.openings.get(&host)).flatten().filter(|_| !items.is_empty());
        let openings: Vec<Entity> = ids.filter_map(|&id| source.survive(source.entity(id))).collect();
        let mut cutters = Vec::new();
        for opening in &openings {
            let frame = placements.frame(opening.at(5)).and_then(|frame| frame.ok_or("it follows an alignment".into()));
            if let Some(frame) = source.survive(frame.map_err(|cause| opening.fault(format!("is not cut: {cause}")))) {
                let bodies = Representations::of(self.step, opening.id).bodies;
                let parts = self.items(source, &bodies, &frame);
                cutters.extend(parts.into_iter().map(|part| (opening, part.soup.bounds(), part.soup)));
            }
        }
        let mut body = Soup::default();
        for Item { soup, .. } in items {
            let reach = soup.bounds();
            let near = cutters.iter().filter(|(_, bounds, _)| bounds.overlaps(&reach));
            let steps: Vec<_> =
                near.map(|(opening, _, cutter)| (*opening, Operator::Difference, cutter.clone())).collect();
            body.append(&booleans::apply(soup, &steps));
        }
        body
    }
}

fn summary(faults: &[Fault]) -> Option<String> {
    let first = faults.first()?;
    let others = faults.iter().filter(|fault| fault.entity != first.entity).count();
    Some(if others == 0 { first.to_string() } else { format!("{first}, and {others} more failed") })
}
