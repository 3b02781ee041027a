//! Several files federated in one frame.

use super::joints::{self, Joints};
use super::{Addition, Class, Element, ElementId, Facts, Model, Pair, Role, Storey, Trade};
use crate::geometry::lines::closest_on_segment;
use crate::geometry::{Aabb, Pose, Solid, Vec3};
use parry3d::partitioning::{Bvh, BvhBuildStrategy};
use rayon::prelude::*;
use rustc_hash::FxHashMap;
use std::collections::BTreeSet;
use std::path::PathBuf;
use std::sync::{Arc, OnceLock};

/// Files whose extents come this close meet, so that rounding does not part two that touch.
const FILES_MEET: f64 = 0.001;

#[derive(Clone, Debug)]
pub struct File {
    /// The name that the project knows it by, which outlives a change of file name.
    pub key: String,
    /// As the user gave it.
    pub path: PathBuf,
    pub model: Model,
    pub world_from_file: Pose,
    /// A hash of the contents; `None` for typed-in elements.
    pub fingerprint: Option<u64>,
}

impl File {
    pub fn typed(path: PathBuf, model: Model) -> Self {
        Self { key: String::new(), path, model, world_from_file: Pose::IDENTITY, fingerprint: None }
    }

    /// Whether its elements were typed into a project, and not read from IFC.
    pub fn is_typed(&self) -> bool {
        self.model.schema.is_empty()
    }

    pub fn name(&self) -> String {
        self.path.file_name().map_or("Typed-in elements".into(), |name| name.to_string_lossy().into_owned())
    }
}

/// The elements of the loaded files, and after them those that proposals have added. A copy costs only
/// as much as the additions.
#[derive(Clone, Debug, Default)]
pub struct Building {
    pub files: Vec<Arc<File>>,
    /// The joints that the files have. A layout knows which of them still hold.
    pub joints: Arc<Joints>,
    /// A warning for each file whose extent meets no other's.
    pub distant_files: Vec<String>,
    /// File by file, in the order of each file's facts.
    loaded: Arc<Vec<Element>>,
    /// By file, the id of its first loaded element.
    file_starts: Vec<usize>,
    added: Vec<Arc<Addition>>,
    trades: BTreeSet<Trade>,
    /// Over the loaded elements, and built on first use.
    index: Arc<OnceLock<Bvh>>,
    /// The ids that more than one loaded element has, with those elements. Also built on first use.
    repeated_ids: Arc<OnceLock<FxHashMap<String, Vec<ElementId>>>>,
}

impl Building {
    /// `files` holds each file with the solids of its facts, in the file's own coordinates.
    pub fn new(files: Vec<(File, Vec<Solid>)>) -> Self {
        let mut building = Self::default();
        for (file, solids) in files {
            let elements = elements_of(&file, building.files.len() as u32, solids);
            building.push_file(file);
            building.loaded_mut().extend(elements);
        }
        building.joints = Arc::new(joints::connect(&mut building));
        building.distant_files = building.find_distant_files();
        building.trades = Trade::ALL.into_iter().filter(|&trade| building.has_loaded(trade)).collect();
        building
    }

    fn push_file(&mut self, file: File) {
        self.file_starts.push(self.loaded.len());
        self.files.push(Arc::new(file));
    }

    fn has_loaded(&self, trade: Trade) -> bool {
        self.loaded.iter().any(|element| element.trade == trade)
    }

    /// For finishing the elements while the building is being made.
    pub(super) fn loaded_mut(&mut self) -> &mut Vec<Element> {
        Arc::make_mut(&mut self.loaded)
    }

    /// The index of the file for boxes that are drawn here, which is made if there is none.
    pub fn typed_file(&mut self) -> u32 {
        if !self.files.iter().any(|file| file.is_typed()) {
            self.push_file(File::typed(PathBuf::new(), Model::default()));
        }
        self.files.iter().take_while(|file| !file.is_typed()).count() as u32
    }

    /// Gives an element an id. It stands in the building only while a proposal adds it.
    pub fn add(&mut self, addition: Addition) -> ElementId {
        let id = ElementId(self.id_count() as u32);
        self.trades.insert(addition.element.trade);
        self.added.push(Arc::new(addition));
        id
    }

    /// How many ids are given out, to elements that are present or not.
    pub fn id_count(&self) -> usize {
        self.loaded.len() + self.added.len()
    }

    pub fn ids(&self) -> impl Iterator<Item = ElementId> + Clone + use<> {
        (0..self.id_count() as u32).map(ElementId)
    }

    pub fn added_ids(&self) -> impl Iterator<Item = ElementId> + use<> {
        (self.loaded.len() as u32..self.id_count() as u32).map(ElementId)
    }

    /// The elements of the files, by id.
    pub fn loaded(&self) -> &[Element] {
        &self.loaded
    }

    pub fn is_added(&self, id: ElementId) -> bool {
        id.index() >= self.loaded.len()
    }

    #[inline]
    fn addition(&self, id: ElementId) -> &Addition {
        &self.added[id.index() - self.loaded.len()]
    }

    #[inline]
    pub fn element(&self, id: ElementId) -> &Element {
        self.loaded.get(id.index()).unwrap_or_else(|| &self.addition(id).element)
    }

    #[inline]
    pub fn file(&self, id: ElementId) -> &File {
        &self.files[self.element(id).file as usize]
    }

    #[inline]
    pub fn facts(&self, id: ElementId) -> &Facts {
        match self.loaded.get(id.index()).map(|element| element.file as usize) {
            Some(file) => &self.files[file].model.facts[id.index() - self.file_starts[file]],
            None => &self.addition(id).facts,
        }
    }

    #[inline]
    pub fn class(&self, id: ElementId) -> &Class {
        if self.is_added(id) {
            return &self.addition(id).class;
        }
        &self.file(id).model.classes[self.facts(id).class as usize]
    }

    pub fn same_class(&self, [a, b]: [ElementId; 2]) -> bool {
        self.class(a).name == self.class(b).name
    }

    /// The service that a piece of insulation rides on; for any other element, itself.
    pub fn carrier(&self, id: ElementId) -> ElementId {
        self.element(id).host.unwrap_or(id)
    }

    pub fn label(&self, id: ElementId) -> &str {
        self.facts(id).label()
    }

    fn storey(&self, id: ElementId) -> Option<&Storey> {
        self.facts(id).storey.map(|storey| &self.file(id).model.storeys[storey as usize])
    }

    pub fn storey_name(&self, id: ElementId) -> &str {
        self.storey(id).map_or("", |storey| &storey.name)
    }

    /// The world Z of the element's floor, if its file gives one.
    pub fn floor_level(&self, id: ElementId) -> Option<f64> {
        Some(self.storey(id)?.elevation? + self.file(id).world_from_file.translation.z)
    }

    /// The pair with the element that is more readily moved first: services before fabric, and
    /// structure last.
    pub fn movable_first(&self, [a, b]: Pair) -> [ElementId; 2] {
        let rank = |id: ElementId| match self.element(id) {
            Element { role: Role::Straight, .. } => 0,
            Element { role: Role::Flexible | Role::Fitting | Role::Insulation, .. } => 1,
            Element { role: Role::Equipment, .. } => 2,
            Element { trade: Trade::Other, .. } => 3,
            Element { trade: Trade::Structure, .. } => 5,
            _ => 4,
        };
        if rank(b) < rank(a) { [b, a] } else { [a, b] }
    }

    pub fn bounds(&self) -> Aabb {
        Aabb::of_boxes(self.ids().map(|id| self.element(id).solid.obb.aabb()))
    }

    pub fn file_bounds(&self) -> Vec<Aabb> {
        let mut bounds = vec![Aabb::EMPTY; self.files.len()];
        for element in self.ids().map(|id| self.element(id)) {
            bounds[element.file as usize] = bounds[element.file as usize].union(&element.solid.obb.aabb());
        }
        bounds
    }

    /// The trades that have any element.
    pub fn trades(&self) -> Vec<Trade> {
        self.trades.iter().copied().collect()
    }

    pub fn skipped_count(&self) -> usize {
        self.files.iter().map(|file| file.model.skipped.len()).sum()
    }

    /// Does now the work that the first [`Building::search`] would have to do.
    pub fn build_index(&self) -> &Bvh {
        self.index.get_or_init(|| {
            let leaf = |bounds: Aabb| parry3d::bounding_volume::Aabb::new(bounds.min, bounds.max);
            let leaves = self.loaded.iter().map(|element| leaf(element.solid.obb.aabb()));
            Bvh::from_iter(BvhBuildStrategy::Binned, leaves.enumerate())
        })
    }

    /// In order, the loaded elements that have this element's id, itself included. Empty if it is the only one.
    pub fn sharing_id_with(&self, id: ElementId) -> &[ElementId] {
        let repeated = self.repeated_ids.get_or_init(|| {
            let mut firsts = FxHashMap::default();
            let mut repeated = FxHashMap::<String, Vec<ElementId>>::default();
            for id in self.ids().filter(|&id| !self.is_added(id)) {
                let name = &self.facts(id).id;
                let first = *firsts.entry(name).or_insert(id);
                if first != id {
                    repeated.entry(name.clone()).or_insert_with(|| vec![first]).push(id);
                }
            }
            repeated
        });
        repeated.get(&self.facts(id).id).filter(|_| !self.is_added(id)).map_or(&[], Vec::as_slice)
    }

    /// The elements that these GlobalIds or Tags mean, in order. An assembly's GlobalId means its parts.
    pub fn named(&self, names: &[String]) -> Vec<ElementId> {
        let names: BTreeSet<&str> = names.iter().map(String::as_str).filter(|name| !name.is_empty()).collect();
        let is_named = |&id: &ElementId| {
            let facts = self.facts(id);
            let wholes = self.file(id).model.wholes.get(&facts.entity).into_iter().flatten();
            wholes.chain([&facts.id]).map(String::as_str).chain([facts.authoring_id()]).any(|name| names.contains(name))
        };
        self.ids().filter(is_named).collect()
    }

    /// Takes the coordinates of the first model, as its file has them, to those of the building.
    pub fn world_from_first_file(&self) -> Pose {
        self.files.first().map_or(Pose::IDENTITY, |file| file.world_from_file)
    }

    /// The loaded elements whose original box, and every box above it in an index, passes `accept`.
    pub fn search<'a>(&'a self, accept: impl Fn(&Aabb) -> bool + 'a) -> impl Iterator<Item = ElementId> + 'a {
        self.build_index().leaves(move |node| accept(&Aabb { min: node.mins(), max: node.maxs() })).map(ElementId)
    }

    /// The grid crossing nearest to `point`, such as `B-3`; empty where no file has a grid.
    pub fn grid_crossing(&self, point: Vec3) -> String {
        let mut nearest: [Option<(f64, &str)>; 3] = [None; 3];
        for file in &self.files {
            let spot = file.world_from_file.inverse_transform_point(point).with_z(0.0);
            for axis in &file.model.grid {
                let to_side = |side: &[[f64; 3]]| {
                    closest_on_segment(spot, [side[0], side[1]].map(|end| Vec3::from_array(end).with_z(0.0)))
                        .distance(spot)
                };
                let distance = axis.points.windows(2).map(to_side).fold(f64::INFINITY, f64::min);
                let best = &mut nearest[usize::from(axis.family)];
                if best.is_none_or(|(least, _)| distance < least) {
                    *best = Some((distance, &axis.name));
                }
            }
        }
        let mut names: Vec<&str> = nearest.iter().flatten().map(|(_, name)| *name).take(2).collect();
        names.sort_by_key(|name| name.starts_with(|first: char| first.is_ascii_digit()));
        names.join("-")
    }

    /// The elements that `name` could mean: `ID` or `FILE#ID`, by id, or else by name, or else by Tag.
    pub fn find(&self, name: &str) -> Vec<ElementId> {
        let among = |file: Option<&str>, name: &str| {
            let in_file = |id: &ElementId| {
                let own = self.file(*id);
                file.is_none_or(|file| own.path.as_os_str() == file || own.name() == file || own.key == file)
            };
            let keys: [fn(&Facts) -> &str; 3] = [|facts| &facts.id, |facts| &facts.name, Facts::authoring_id];
            let by = |key: fn(&Facts) -> &str| {
                self.ids().filter(|&id| key(self.facts(id)) == name).filter(in_file).collect()
            };
            keys.into_iter().map(by).find(|found: &Vec<ElementId>| !name.is_empty() && !found.is_empty())
        };
        let in_a_file = || name.match_indices('#').find_map(|(at, _)| among(Some(&name[..at]), &name[at + 1..]));
        among(None, name).or_else(in_a_file).unwrap_or_default()
    }

    fn find_distant_files(&self) -> Vec<String> {
        let bounds = self.file_bounds();
        let present: Vec<usize> = (0..bounds.len()).filter(|&i| !bounds[i].is_empty()).collect();
        let meets = |i: usize, j: usize| i != j && bounds[i].grown(FILES_MEET).overlaps(&bounds[j]);
        let alone = present.iter().filter(|&&i| present.len() > 1 && !present.iter().any(|&j| meets(i, j)));
        let warning = |&i: &usize| {
            let path = self.files[i].path.display();
            format!("{path}: its extent meets no other file's; check that the models share an origin and units")
        };
        alone.map(warning).collect()
    }
}

/// A file's elements in the frame of the world, each with its role and trade.
fn elements_of(file: &File, index: u32, solids: Vec<Solid>) -> Vec<Element> {
    let model = &file.model;
    let class_of = |facts: &Facts| &model.classes[facts.class as usize];
    let trades: Vec<Option<Trade>> = model.facts.par_iter().map(|facts| Trade::of(class_of(facts), facts)).collect();

    // A service of no known trade most likely belongs to the trade that fills its file.
    let count = |trade: &Trade| trades.iter().flatten().filter(|known| *known == trade).count();
    let services = Trade::ALL.into_iter().filter(|trade| trade.is_service() && count(trade) > 0);
    let usual = services.max_by_key(count).unwrap_or(Trade::Other);

    let element = |((solid, facts), trade): ((Solid, &Facts), &Option<Trade>)| {
        let solid = if file.world_from_file == Pose::IDENTITY { solid } else { solid.placed(&file.world_from_file) };
        Element::new(index, solid, Role::of(class_of(facts), facts), trade.unwrap_or(usual))
    };
    solids.into_par_iter().zip(&model.facts).zip(&trades).map(element).collect()
}
