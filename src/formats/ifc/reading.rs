//! Reading a whole model: the shape and the facts of each product, and a note of all that could not be made.

use super::facts::Reader;
use super::lite;
use super::loaded::{Loaded, RawShape};
use super::placement::Placements;
use super::products::{Classes, Meaning};
use super::relations::Relations;
use super::screen;
use super::shape::{ProductShape, Representations, Shaper};
use super::step::Step;
use super::units::Units;
use crate::geometry::faces::is_only_flat_pieces;
use crate::geometry::{Quat, Soup, Substance, Vec3};
use crate::model::{Model, RawProvision, Skipped};
use crate::words::counted;
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};
use std::panic::{AssertUnwindSafe, catch_unwind};

/// Products are made this many at a time, so that copies are dropped before they fill the memory.
const BATCH: usize = 1024;

/// One product, ready to be stored.
struct Prepared {
    /// With its origin.
    shape: Option<(RawShape, Vec3)>,
    /// The same for copies.
    key: u128,
    colour: Option<[u8; 4]>,
    fault: Option<String>,
    is_civil: bool,
    is_cut_away: bool,
}

struct Reading<'a> {
    classes: &'a Classes<'a>,
    relations: &'a Relations,
    turn: Quat,
}

pub fn read(step: &Step, progress: &(dyn Fn(f32) + Sync)) -> Result<Loaded, String> {
    let mut placements = Placements::new(step, Units::read(step)?);
    let classes = Classes::new(step);
    let relations = Relations::read(step);
    let withheld = screen::withheld(step);
    let shaper = Shaper::new(step, &relations, &withheld);
    let site = step.first("IFCSITE").and_then(|site| placements.world(step.get(site).at(5)).ok()?);
    let reading =
        Reading { classes: &classes, relations: &relations, turn: site.map_or(Quat::IDENTITY, |site| site.rotation) };
    let mut store = Store::new(Reader::new(placements.clone(), &classes, &relations), reading.turn);

    let is_provision = |product: &u32| classes.meaning(&relations, *product) == Meaning::Provision;
    let (provisions, products): (Vec<u32>, Vec<u32>) = classes.products().into_par_iter().partition(is_provision);
    let mut civil = Vec::new();
    for (index, batch) in products.chunks(BATCH).enumerate() {
        let prepare = |placements: &mut Placements, &product: &u32| {
            let meaning = classes.meaning(&relations, product);
            let make = || {
                if meaning == Meaning::Nothing { ProductShape::default() } else { shaper.shape(placements, product) }
            };
            let shape =
                catch_unwind(AssertUnwindSafe(make)).unwrap_or_else(|_| ProductShape::failed("it could not be meshed"));
            reading.prepare(product, meaning, shape)
        };
        let prepared: Vec<Prepared> = batch.par_iter().map_init(|| placements.clone(), prepare).collect();
        for (&product, prepared) in batch.iter().zip(prepared) {
            if prepared.is_civil { civil.push(product) } else { store.add(product, prepared) }
        }
        progress((index * BATCH + batch.len()) as f32 / products.len() as f32);
    }
    if !civil.is_empty() {
        reading.add_civil(step, &civil, &mut store)?;
    }
    for product in classes.unknown_products() {
        store
            .reader
            .skip(product, &format!("its class, {} #{product}, is in no version of IFC", step.type_of(product)));
    }

    let mut loaded = store.finish();
    for product in provisions {
        let shape = catch_unwind(AssertUnwindSafe(|| shaper.shape(&mut placements, product))).unwrap_or_default();
        add_provision(&mut loaded.model, step, product, shape);
    }
    loaded.model.skipped.extend(step.sequel.map(|line| Skipped {
        id: format!("line {line}"),
        name: "The text after the file's end".into(),
        reason: "more entities follow END-ISO-10303-21, as if two files were pasted together; save each alone".into(),
    }));
    if loaded.model.facts.is_empty() && loaded.model.skipped.is_empty() && loaded.model.provisions.is_empty() {
        return Err("it has no elements with 3D shapes to check; export it again with geometry".into());
    }
    Ok(loaded)
}

/// One that cannot be made leaves nothing unchecked, so it is only warned of.
fn add_provision(model: &mut Model, step: &Step, product: u32, shape: ProductShape) {
    let attributes = step.get(product);
    let [id, name] = [0, 2].map(|attribute| attributes.at(attribute).text().to_owned());
    let Soup { vertices, triangles } = shape.body;
    if triangles.is_empty() {
        let cause = shape.fault.unwrap_or("it has no body".into());
        return model.warnings.push(format!("the provision for a void {id} is left out: {cause}"));
    }
    let vertices = vertices.into_iter().map(|vertex| vertex.to_array()).collect();
    model.provisions.push(RawProvision { id, name, vertices, triangles });
}

impl Reading<'_> {
    fn prepare(&self, product: u32, meaning: Meaning, shape: ProductShape) -> Prepared {
        let ProductShape { mut body, mut zone, colour, is_terrain, mut fault, is_civil, is_cut_away } = shape;
        let substance = if meaning == Meaning::AccessZone || body.triangles.is_empty() {
            body.append(&std::mem::take(&mut zone));
            Substance::Zone
        } else if meaning == Meaning::Terrain || is_terrain {
            Substance::Sheet
        } else {
            Substance::Material
        };
        let is_run = ["IfcFlowSegment", "IfcFlowFitting"].iter().any(|class| self.classes.is(product, class));
        if is_run && fault.is_none() && is_only_flat_pieces(&body) {
            fault = Some("its body is only flat faces, such as its two ends, with no wall between them".into());
        }
        let shape = (!body.triangles.is_empty()).then(|| RawShape::new(&body, &zone, substance, self.turn));
        let key = shape.as_ref().map_or(0, |(shape, _)| shape.key());
        Prepared { shape, key, colour, fault, is_civil, is_cut_away }
    }

    /// Has ifc-lite make these products. All other shapes are hidden from it.
    fn add_civil(&self, step: &Step, products: &[u32], store: &mut Store) -> Result<(), String> {
        let cutters = self.relations.voids.iter().filter(|(_, host)| products.binary_search(host).is_ok());
        let wanted = products.iter().chain(cutters.map(|(opening, _)| opening));
        let bodies: FxHashSet<u32> = wanted.flat_map(|&product| Representations::of(step, product).bodies).collect();
        let used = step.of_type("IFCPRODUCTDEFINITIONSHAPE").flat_map(|shape| step.references(shape));
        let is_alignment = |id: &u32| step.get(*id).at(2).text().contains("Curve");
        let hidden = used.filter(|id| !bodies.contains(id) && !is_alignment(id));
        let mut meshed = lite::mesh(&step.text_with_lists_emptied(hidden, 3))?;
        for &product in products {
            let made: Result<Soup, String> = meshed.remove(&product).unwrap_or(Err("it gave no triangles".into()));
            let shape = match made {
                Ok(body) => ProductShape { body, ..ProductShape::default() },
                Err(cause) => ProductShape::failed(format!("it follows an alignment, and could not be made: {cause}")),
            };
            store.add(product, self.prepare(product, self.classes.meaning(self.relations, product), shape));
        }
        let count = counted(products.len(), "element");
        store.warnings.push(format!("the curves of {count} along an alignment may be more than 0.5 mm off"));
        Ok(())
    }
}

/// Gathers the products in order, with one shape for all copies.
struct Store<'a> {
    reader: Reader<'a>,
    loaded: Loaded,
    by_key: FxHashMap<u128, u32>,
    cut_away: Vec<u32>,
    warnings: Vec<String>,
}

impl<'a> Store<'a> {
    fn new(reader: Reader<'a>, turn: Quat) -> Self {
        let loaded = Loaded { turn: turn.to_array(), ..Loaded::default() };
        Self { reader, loaded, by_key: FxHashMap::default(), cut_away: Vec::new(), warnings: Vec::new() }
    }

    fn add(&mut self, product: u32, prepared: Prepared) {
        match (&prepared.fault, &prepared.shape) {
            (Some(fault), Some(_)) => self.reader.skip(product, &format!("only part of it is checked: {fault}")),
            (Some(fault), None) => self.reader.skip(product, fault),
            (None, _) => self.cut_away.extend(prepared.is_cut_away.then_some(product)),
        }
        let Some((shape, origin)) = prepared.shape else { return };
        let index = *self.by_key.entry(prepared.key).or_insert_with(|| {
            self.loaded.shapes.push(shape);
            self.loaded.shapes.len() as u32 - 1
        });
        self.loaded.placements.push((index, origin.to_array()));
        self.reader.add(product, prepared.colour);
    }

    fn finish(mut self) -> Loaded {
        if let Some(first) = self.cut_away.first() {
            let count = counted(self.cut_away.len(), "element");
            self.warnings.push(format!("openings or cuts leave nothing of {count}, such as #{first}"));
        }
        let mut model = self.reader.finish();
        model.warnings.extend(self.warnings);
        Loaded { model, ..self.loaded }
    }
}
