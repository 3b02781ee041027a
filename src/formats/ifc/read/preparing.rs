//! Making the shapes of many products on all cores, and that of identical products only once.

use super::products::{Classes, Meaning};
use super::raw_shape::RawShape;
use crate::formats::ifc::placement::Placements;
use crate::formats::ifc::relations::Relations;
use crate::formats::ifc::shape::{Outline, ProductShape, Shaper};
use crate::geometry::faces::is_only_flat_pieces;
use crate::geometry::{Quat, Solid, Substance, Vec3};
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};
use std::panic::{AssertUnwindSafe, catch_unwind};

/// One product, ready to be stored.
#[derive(Default)]
pub struct Prepared {
    /// The key of its shape, and where that shape's origin is.
    pub place: Option<(u128, Vec3)>,
    pub colour: Option<[u8; 4]>,
    pub fault: Option<String>,
    pub doubt: Option<String>,
    pub is_civil: bool,
    pub is_cut_away: bool,
}

/// All that decides a product's shape, apart from its place.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Recipe {
    items: u128,
    meaning: Meaning,
    is_run: bool,
}

/// What a recipe gave without any fault.
struct Original {
    key: u128,
    /// The shape's origin in the product's frame.
    first_corner: Vec3,
    colour: Option<[u8; 4]>,
}

struct Order {
    product: u32,
    meaning: Meaning,
    outline: Result<Outline, Box<ProductShape>>,
    recipe: Option<Recipe>,
}

struct Made {
    prepared: Prepared,
    shape: Option<RawShape>,
    first_corner: Option<Vec3>,
}

pub struct Preparer<'a> {
    classes: &'a Classes<'a>,
    relations: &'a Relations,
    shaper: &'a Shaper<'a>,
    placements: Placements<'a>,
    turn: Quat,
    originals: FxHashMap<Recipe, Original>,
    /// By key. `None` for one that has no surface.
    pub solids: FxHashMap<u128, Option<Solid>>,
}

impl<'a> Preparer<'a> {
    pub fn new(
        classes: &'a Classes<'a>,
        relations: &'a Relations,
        shaper: &'a Shaper<'a>,
        placements: Placements<'a>,
        turn: Quat,
    ) -> Self {
        Self { classes, relations, shaper, placements, turn, originals: Default::default(), solids: Default::default() }
    }

    /// In the order of `products`. The first with each recipe is the one that is made, on any number of threads.
    pub fn prepare(&mut self, products: &[u32]) -> Vec<Prepared> {
        let order = |placements: &mut Placements, &product: &u32| self.order(placements, product);
        let orders: Vec<Order> = products.par_iter().map_init(|| self.placements.clone(), order).collect();
        let mut taken = FxHashSet::default();
        let is_new = |order: &Order| {
            order.recipe.is_none_or(|recipe| !self.originals.contains_key(&recipe) && taken.insert(recipe))
        };
        let are_new: Vec<bool> = orders.iter().map(is_new).collect();
        let mut made: Vec<Option<Made>> = orders.iter().map(|_| None).collect();
        self.make_some(&orders, &mut made, &are_new);
        for (order, made) in orders.iter().zip(&made) {
            self.originals.extend(order.recipe.zip(made.as_ref().and_then(Made::as_original)));
        }
        // A fault names the product's own entities, so each product with a faulty recipe is made.
        let is_faulty = |(order, is_new): (&Order, &bool)| !is_new && self.copy(order).is_none();
        let are_faulty: Vec<bool> = orders.iter().zip(&are_new).map(is_faulty).collect();
        self.make_some(&orders, &mut made, &are_faulty);
        self.fit_boxes(made.iter_mut().flatten());

        let prepared = |(order, made): (&Order, Option<Made>)| {
            let prepared = made.map(|made| made.prepared).or_else(|| self.copy(order)).unwrap_or_default();
            Prepared { colour: prepared.colour.or_else(|| self.shaper.colour_of_material(order.product)), ..prepared }
        };
        orders.iter().zip(made).map(prepared).collect()
    }

    /// The same for a product whose shape was made elsewhere.
    pub fn prepare_shape(&mut self, product: u32, shape: ProductShape) -> Prepared {
        let mut made = self.finish(product, self.classes.meaning(self.relations, product), shape);
        self.fit_boxes([&mut made]);
        made.prepared
    }

    fn order(&self, placements: &mut Placements, product: u32) -> Order {
        let meaning = self.classes.meaning(self.relations, product);
        let outline = match meaning {
            Meaning::Nothing => Err(Box::default()),
            _ => catch_unwind(AssertUnwindSafe(|| self.shaper.outline(placements, product)))
                .unwrap_or_else(|_| Err(crashed().into())),
        };
        let items = outline.as_ref().ok().and_then(|outline| self.shaper.recipe(outline));
        let recipe = items.map(|items| Recipe { items, meaning, is_run: self.is_run(product) });
        Order { product, meaning, outline, recipe }
    }

    fn is_run(&self, product: u32) -> bool {
        self.classes.of(product).is_some_and(|class| class.is_any(&["IfcFlowSegment", "IfcFlowFitting"]))
    }

    fn make_some(&self, orders: &[Order], made: &mut [Option<Made>], are_due: &[bool]) {
        let due = orders.iter().zip(made).zip(are_due).filter(|(_, is_due)| **is_due);
        let due: Vec<(&Order, &mut Option<Made>)> = due.map(|(job, _)| job).collect();
        let make = |placements: &mut Placements, (order, made): (&Order, &mut Option<Made>)| {
            let shape = match &order.outline {
                Ok(outline) => catch_unwind(AssertUnwindSafe(|| self.shaper.make(placements, outline)))
                    .unwrap_or_else(|_| crashed()),
                Err(unmade) => ProductShape::clone(unmade),
            };
            *made = Some(self.finish(order.product, order.meaning, shape));
        };
        due.into_par_iter().for_each_init(|| self.placements.clone(), make);
    }

    fn copy(&self, order: &Order) -> Option<Prepared> {
        let original = self.originals.get(&order.recipe?)?;
        let origin = order.outline.as_ref().ok()?.frame.transform_point3(original.first_corner);
        Some(Prepared { place: Some((original.key, origin)), colour: original.colour, ..Prepared::default() })
    }

    fn finish(&self, product: u32, meaning: Meaning, shape: ProductShape) -> Made {
        let ProductShape {
            mut body,
            mut zone,
            colour,
            first_corner,
            is_terrain,
            mut fault,
            doubt,
            is_civil,
            is_cut_away,
        } = shape;
        let substance = if meaning == Meaning::AccessZone || body.triangles.is_empty() {
            body.append(&std::mem::take(&mut zone));
            Substance::Zone
        } else if meaning == Meaning::Terrain || is_terrain {
            Substance::Sheet
        } else {
            Substance::Material
        };
        if self.is_run(product) && fault.is_none() && is_only_flat_pieces(&body) {
            fault = Some("its body is only flat faces, such as its two ends, with no wall between them".into());
        }
        let shape = (!body.triangles.is_empty()).then(|| RawShape::new(&body, &zone, substance, self.turn));
        let place = shape.as_ref().map(|(shape, origin)| (shape.key(), *origin));
        let prepared = Prepared { place, colour, fault, doubt, is_civil, is_cut_away };
        Made { prepared, shape: shape.map(|(shape, _)| shape), first_corner }
    }

    /// Makes a solid of each shape that is not a copy of an earlier one.
    fn fit_boxes<'m>(&mut self, made: impl IntoIterator<Item = &'m mut Made>) {
        let mut fresh = Vec::new();
        for made in made {
            if let Some(((key, _), shape)) = made.prepared.place.zip(made.shape.take())
                && !self.solids.contains_key(&key)
            {
                self.solids.insert(key, None);
                fresh.push((key, shape));
            }
        }
        self.solids.par_extend(fresh.into_par_iter().map(|(key, shape)| (key, shape.into_solid())));
    }
}

impl Made {
    fn as_original(&self) -> Option<Original> {
        if self.prepared.fault.is_some() || self.prepared.doubt.is_some() {
            return None;
        }
        let (key, _) = self.prepared.place?;
        Some(Original { key, first_corner: self.first_corner?, colour: self.prepared.colour })
    }
}

fn crashed() -> ProductShape {
    ProductShape::failed("it could not be meshed")
}
