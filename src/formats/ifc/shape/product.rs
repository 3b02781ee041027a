//! The shape of one product: its bodies in place, with its openings cut, and its access zone.

use super::booleans;
use super::colours::Colours;
use super::entity::{Entity, Fault, Source};
use super::items::{Item, Items};
use super::representations::Representations;
use crate::formats::ifc::placement::Placements;
use crate::formats::ifc::relations::Relations;
use crate::formats::ifc::step::StepFile;
use crate::geometry::modelling::boolean::Operator;
use crate::geometry::modelling::{MAX_TRIANGLES, TOO_MANY_TRIANGLES};
use crate::geometry::{Affine, Soup, Vec3};
use crate::model::length::LONGEST;
use rustc_hash::FxHashMap;
use xxhash_rust::xxh3::xxh3_128;

/// The geometry of roads and railways, which is left to ifc-lite.
const CIVIL: [&str; 5] = [
    "IFCSECTIONEDSOLIDHORIZONTAL",
    "IFCCURVESEGMENT",
    "IFCGRADIENTCURVE",
    "IFCSEGMENTEDREFERENCECURVE",
    "IFCOFFSETCURVEBYDISTANCES",
];

/// In the file's coordinates.
#[derive(Clone, Default)]
pub struct ProductShape {
    pub body: Soup,
    pub zone: Soup,
    /// That of its items.
    pub colour: Option<[u8; 4]>,
    /// The first corner of its first triangle, in its own frame and before any opening is cut.
    pub first_corner: Option<Vec3>,
    pub is_terrain: bool,
    /// Why some or all of it is missing.
    pub fault: Option<String>,
    /// Why it may be less than its exporter meant.
    pub doubt: Option<String>,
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

/// A product that is ready to be made.
pub struct Outline {
    product: u32,
    representations: Representations,
    pub frame: Affine,
}

pub struct Shaper<'a> {
    step: &'a StepFile,
    relations: &'a Relations,
    /// By representation, why it must not be made.
    withheld: &'a FxHashMap<u32, String>,
    /// By element, its openings in order.
    openings: FxHashMap<u32, Vec<u32>>,
    items: Items,
}

impl<'a> Shaper<'a> {
    pub fn new(step: &'a StepFile, relations: &'a Relations, withheld: &'a FxHashMap<u32, String>) -> Self {
        let mut openings = FxHashMap::<u32, Vec<u32>>::default();
        for (&opening, &host) in &relations.voids {
            openings.entry(host).or_default().push(opening);
        }
        openings.values_mut().for_each(|own| own.sort_unstable());
        Self { step, relations, withheld, openings, items: Items::new(Colours::read(step)) }
    }

    pub fn shape(&self, placements: &mut Placements, product: u32) -> ProductShape {
        match self.outline(placements, product) {
            Ok(outline) => self.make(placements, &outline),
            Err(unmade) => *unmade,
        }
    }

    /// What a product is made of and where it stands, or else the shape that says why there is nothing to make.
    pub fn outline(&self, placements: &mut Placements, product: u32) -> Result<Outline, Box<ProductShape>> {
        let representations = Representations::of(self.step, product);
        let [placement, definition] = self.step.pick(product, [5, 6]);
        let roots = placement.reference().into_iter().chain(definition.reference());
        if definition.reference().is_some()
            && let Some(missing) = self.step.missing_under(roots)
        {
            let cause = format!("its shape or placement refers to #{missing}, which is not in the file");
            return Err(ProductShape::failed(cause).into());
        }
        if representations.bodies.is_empty() && representations.zones.is_empty() && representations.sketch.is_none() {
            return Err(Box::default());
        }
        match placements.frame(&placement) {
            Ok(Some(frame)) => Ok(Outline { product, representations, frame }),
            Ok(None) => Err(ProductShape { is_civil: true, ..ProductShape::default() }.into()),
            Err(cause) => Err(ProductShape::failed(cause).into()),
        }
    }

    /// The same for products whose items have the same text and colours, and which are turned alike. They differ only
    /// by their places, so one can be made for all. `None` if more than that goes into its shape.
    pub fn recipe(&self, Outline { product, representations, frame }: &Outline) -> Option<u128> {
        let is_cut = self.hosts(*product).any(|host| self.openings.contains_key(&host));
        let is_withheld = representations.bodies.iter().any(|body| self.withheld.contains_key(body));
        if is_cut || is_withheld || !representations.zones.is_empty() || !is_well_in_range(frame.translation) {
            return None;
        }
        let mut recipe = Vec::with_capacity(256);
        recipe.extend_from_slice(bytemuck::cast_slice(&frame.matrix3.to_cols_array()));
        for &body in &representations.bodies {
            for item in self.step.attribute(body, 3).references() {
                let colour = self.items.colours.of_item(item);
                recipe.push(u8::from(colour.is_some()));
                recipe.extend(colour.unwrap_or_default());
                recipe.extend_from_slice(self.step.type_of(item).as_bytes());
                recipe.extend(xxh3_128(self.step.body(item)).to_le_bytes());
            }
        }
        Some(xxh3_128(&recipe))
    }

    /// The colour of a product whose items have none.
    pub fn colour_of_material(&self, product: u32) -> Option<[u8; 4]> {
        let colours = &self.items.colours;
        colours.of_item(product).or_else(|| colours.of_item(*self.relations.typed_by.get(&product)?))
    }

    /// The product, and the elements that it is a part of.
    fn hosts(&self, product: u32) -> impl Iterator<Item = u32> {
        std::iter::once(product).chain(self.relations.wholes(product))
    }

    pub fn make(&self, placements: &mut Placements, outline: &Outline) -> ProductShape {
        let &Outline { product, ref representations, frame } = outline;
        let source = Source::new(self.step, placements.units);
        let items = self.items_at_origin(&source, &representations.bodies);
        let first_corner = items.iter().find_map(|item| Some(item.soup.corners().next()?[0]));
        let items = placed(items, &frame);
        let zone = Soup::of_all(self.items(&source, &representations.zones, &frame).iter().map(|item| &item.soup));

        let of_largest = items.iter().filter(|item| item.colour.is_some()).max_by_key(|item| item.soup.triangles.len());
        let colour = of_largest.and_then(|item| item.colour);
        let is_terrain = items.iter().any(|item| item.is_terrain);
        let had_material = !items.is_empty();
        let body = self.opened(&source, placements, product, items);

        let faults = source.faults.take();
        let sketch = || {
            if self.relations.has_parts(product) {
                return None;
            }
            let (id, identifier) = representations.sketch.as_ref()?;
            Some(format!("it has no Body, only the {identifier} representation #{id}"))
        };
        let empty = || {
            if had_material || self.relations.has_parts(product) {
                return None;
            }
            let first = representations.bodies.first()?;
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
            first_corner: if body.vertices.iter().copied().all(is_well_in_range) { first_corner } else { None },
            fault: summary(&faults).or_else(sketch).or_else(empty),
            doubt: source.doubts.take().first().map(Fault::to_string),
            body,
            zone,
            colour,
            is_terrain,
        }
    }

    fn items(&self, source: &Source, representations: &[u32], frame: &Affine) -> Vec<Item> {
        placed(self.items_at_origin(source, representations), frame)
    }

    fn items_at_origin(&self, source: &Source, representations: &[u32]) -> Vec<Item> {
        let mut items = Vec::new();
        for representation in representations.iter().filter_map(|&id| source.survive(source.entity(id))) {
            match self.withheld.get(&representation.id) {
                Some(cause) => source.faults.borrow_mut().push(representation.fault(cause)),
                None => items.extend(self.items.of(&representation)),
            }
        }
        items
    }

    /// The items with the openings cut: the product's own, and those of any element that it is a part of.
    fn opened(&self, source: &Source, placements: &mut Placements, product: u32, items: Vec<Item>) -> Soup {
        let mut openings: Vec<Entity> = Vec::new();
        if !items.is_empty() {
            let ids = self.hosts(product).filter_map(|host| self.openings.get(&host)).flatten();
            openings.extend(ids.filter_map(|&id| source.survive(source.entity(id))));
        }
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

fn placed(items: Vec<Item>, frame: &Affine) -> Vec<Item> {
    items.into_iter().map(|item| Item { soup: item.soup.mapped(frame), ..item }).collect()
}

/// So far within the range that a copy of what is here can stand anywhere else that is.
fn is_well_in_range(point: Vec3) -> bool {
    point.abs().max_element() < LONGEST / 4.0
}

fn summary(faults: &[Fault]) -> Option<String> {
    let first = faults.first()?;
    let others = faults.iter().filter(|fault| fault.entity != first.entity).count();
    Some(if others == 0 { first.to_string() } else { format!("{first}, and {others} more failed") })
}
