//! Reading a whole model: the shape and the facts of each product, and a note of all that could not be made.

use super::facts::Reader;
use super::loaded::Loaded;
use super::preparing::{Prepared, Preparer};
use super::products::{Classes, Meaning};
use super::screen;
use crate::formats::ifc::lite;
use crate::formats::ifc::placement::Placements;
use crate::formats::ifc::relations::Relations;
use crate::formats::ifc::shape::{ProductShape, Representations, Shaper};
use crate::formats::ifc::step::StepFile;
use crate::formats::ifc::units::Units;
use crate::geometry::{Quat, Soup};
use crate::model::{Model, RawProvision, RawSpace, Skipped};
use crate::words::{abridged, counted};
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};
use std::panic::{AssertUnwindSafe, catch_unwind};

/// Products are made this many at a time, so that copies are dropped before they fill the memory.
const BATCH: usize = 1024;
/// A warning names this many elements.
const NAMED: usize = 5;

pub fn read(step: &StepFile, progress: &(dyn Fn(f32) + Sync)) -> Result<Loaded, String> {
    let mut placements = Placements::new(step, Units::read(step)?);
    let classes = Classes::new(step);
    let relations = Relations::read(step);
    let withheld = screen::withheld(step);
    let shaper = Shaper::new(step, &relations, &withheld);
    let site = step.first("IFCSITE").and_then(|site| placements.world(step.get(site).at(5)).ok()?);
    let turn = site.map_or(Quat::IDENTITY, |site| site.rotation);
    let mut preparer = Preparer::new(&classes, &relations, &shaper, placements.clone(), turn);
    let mut store = Store::new(Reader::new(placements.clone(), &classes, &relations), turn);

    let is_provision = |product: &u32| classes.meaning(&relations, *product) == Meaning::Provision;
    let (provisions, products): (Vec<u32>, Vec<u32>) = classes.products().into_par_iter().partition(is_provision);
    let mut civil = Vec::new();
    for (index, batch) in products.chunks(BATCH).enumerate() {
        for (&product, prepared) in batch.iter().zip(preparer.prepare(batch)) {
            if prepared.is_civil { civil.push(product) } else { store.add(product, prepared, &preparer) }
        }
        progress((index * BATCH + batch.len()) as f32 / products.len() as f32);
    }
    if !civil.is_empty() {
        for (&product, shape) in civil.iter().zip(civil_shapes(step, &relations, &civil)?) {
            let prepared = preparer.prepare_shape(product, shape);
            store.add(product, prepared, &preparer);
        }
        let count = counted(civil.len(), "element");
        store.warnings.push(format!("the curves of {count} along an alignment may be more than 0.5 mm off"));
    }
    for product in classes.unknown_products() {
        store
            .reader
            .skip(product, &format!("its class, {} #{product}, is in no version of IFC", step.type_of(product)));
    }

    let mut loaded = store.finish();
    loaded.model.georeference.site = site.map(|site| (site.translation.to_array(), site.rotation.to_array()));
    for product in provisions {
        let shape = catch_unwind(AssertUnwindSafe(|| shaper.shape(&mut placements, product))).unwrap_or_default();
        add_provision(&mut loaded.model, step, product, shape);
    }
    for space in step.of_type("IFCSPACE") {
        let shape = catch_unwind(AssertUnwindSafe(|| shaper.shape(&mut placements, space))).unwrap_or_default();
        loaded.model.spaces.extend(raw_space(step, space, shape));
    }
    loaded.model.skipped.extend(step.sequel().map(|line| Skipped {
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
fn add_provision(model: &mut Model, step: &StepFile, product: u32, shape: ProductShape) {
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

/// `None` for a space with no body. Its long name says what it is, and its name is mostly its number.
fn raw_space(step: &StepFile, space: u32, shape: ProductShape) -> Option<RawSpace> {
    let Soup { vertices, triangles } = shape.body;
    if triangles.is_empty() {
        return None;
    }
    let attributes = step.get(space);
    let [id, number, purpose] = [0, 2, 7].map(|attribute| attributes.at(attribute).text().trim());
    let name = match (purpose, number) {
        ("", "") => id.into(),
        _ if purpose.contains(number) => purpose.into(),
        _ if number.contains(purpose) => number.into(),
        _ => format!("{purpose} {number}"),
    };
    Some(RawSpace { name, vertices: vertices.into_iter().map(|vertex| vertex.to_array()).collect(), triangles })
}

/// Has ifc-lite make these products. All other shapes are hidden from it.
fn civil_shapes(step: &StepFile, relations: &Relations, products: &[u32]) -> Result<Vec<ProductShape>, String> {
    let cutters = relations.voids.iter().filter(|(_, host)| products.binary_search(host).is_ok());
    let wanted = products.iter().chain(cutters.map(|(opening, _)| opening));
    let bodies: FxHashSet<u32> = wanted.flat_map(|&product| Representations::of(step, product).bodies).collect();
    let used = step.of_type("IFCPRODUCTDEFINITIONSHAPE").flat_map(|shape| step.references(shape));
    let is_alignment = |id: &u32| step.get(*id).at(2).text().contains("Curve");
    let hidden = used.filter(|id| !bodies.contains(id) && !is_alignment(id));
    let mut meshed = lite::mesh(&step.text_with_lists_emptied(hidden, 3))?;
    let shape = |product: &u32| match meshed.remove(product).unwrap_or(Err("it gave no triangles".into())) {
        Ok(body) => ProductShape { body, ..ProductShape::default() },
        Err(cause) => ProductShape::failed(format!("it follows an alignment, and could not be made: {cause}")),
    };
    Ok(products.iter().map(shape).collect())
}

/// Gathers the products in order, with one shape for all copies.
struct Store<'a> {
    reader: Reader<'a>,
    loaded: Loaded,
    by_key: FxHashMap<u128, u32>,
    cut_away: Vec<u32>,
    /// Each names an element, and says why its shape is in doubt.
    doubts: Vec<String>,
    warnings: Vec<String>,
}

impl<'a> Store<'a> {
    fn new(reader: Reader<'a>, turn: Quat) -> Self {
        let loaded = Loaded { turn: turn.to_array(), ..Loaded::default() };
        Self {
            reader,
            loaded,
            by_key: FxHashMap::default(),
            cut_away: Vec::new(),
            doubts: Vec::new(),
            warnings: Vec::new(),
        }
    }

    fn add(&mut self, product: u32, prepared: Prepared, preparer: &Preparer) {
        match (&prepared.fault, &prepared.place) {
            (Some(fault), Some(_)) => self.reader.skip(product, &format!("only part of it is checked: {fault}")),
            (Some(fault), None) => self.reader.skip(product, fault),
            (None, _) => self.cut_away.extend(prepared.is_cut_away.then_some(product)),
        }
        let Some((key, origin)) = prepared.place else { return };
        let Some(solid) = &preparer.solids[&key] else { return self.reader.skip(product, "its shape has no surface") };
        let index = *self.by_key.entry(key).or_insert_with(|| {
            self.loaded.shapes.push(solid.clone());
            self.loaded.shapes.len() as u32 - 1
        });
        self.loaded.placements.push((index, origin.to_array()));
        let facts = self.reader.add(product, prepared.colour);
        self.doubts.extend(prepared.doubt.map(|doubt| format!("{} ({doubt})", facts.label())));
    }

    fn finish(mut self) -> Loaded {
        if let Some(first) = self.cut_away.first() {
            let count = counted(self.cut_away.len(), "element");
            self.warnings.push(format!("openings or cuts leave nothing of {count}, such as #{first}"));
        }
        if !self.doubts.is_empty() {
            let count = counted(self.doubts.len(), "element");
            let named = abridged(&self.doubts, NAMED);
            self.warnings.push(format!("{count} may be longer than what is checked: {named}"));
        }
        let mut model = self.reader.finish();
        model.warnings.extend(self.warnings);
        Loaded { model, ..self.loaded }
    }
}
