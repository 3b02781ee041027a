//! Several files federated in one frame.

use super::joints::{self, Joints};
use super::{Class, Facts, Model, Role, Spine, Storey, Trade, spine};
use crate::geometry::lines::closest_on_segment;
use crate::geometry::{Aabb, Pose, Solid, Vec3};
use parry3d::partitioning::{Bvh, BvhBuildStrategy};
use rayon::prelude::*;
use std::path::PathBuf;
use std::sync::{Arc, OnceLock};

/// An index into [`Building::elements`].
pub type ElementId = u32;
/// Two elements, lower id first.
pub type Pair = [ElementId; 2];

pub fn pair(a: ElementId, b: ElementId) -> Pair {
    [a.min(b), a.max(b)]
}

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

    pub fn is_typed(&self) -> bool {
        self.fingerprint.is_none()
    }

    pub fn name(&self) -> String {
        self.path.file_name().map_or("Typed-in elements".into(), |name| name.to_string_lossy().into_owned())
    }
}

#[derive(Clone, Debug)]
pub struct Element {
    pub file: u32,
    /// An index into the file's [`Model::facts`].
    pub facts: u32,
    /// Where its file puts it.
    pub solid: Solid,
    pub trade: Trade,
    pub role: Role,
    pub spine: Option<Spine>,
    /// For insulation, what it covers.
    pub host: Option<ElementId>,
}

/// Everything that is fixed at load.
#[derive(Clone, Debug, Default)]
pub struct Building {
    pub files: Vec<Arc<File>>,
    pub elements: Vec<Element>,
    pub joints: Arc<Joints>,
    /// A warning for each file whose extent meets no other's.
    pub distant_files: Vec<String>,
    index: OnceLock<Arc<Bvh>>,
}

impl Building {
    /// `files` holds each file with the solids of its facts, in the file's own coordinates.
    pub fn new(files: Vec<(File, Vec<Solid>)>) -> Self {
        let mut building = Self::default();
        for (file, solids) in files {
            let index = building.files.len() as u32;
            let place = |(facts, solid): (usize, Solid)| {
                let solid =
                    if file.world_from_file == Pose::IDENTITY { solid } else { solid.placed(&file.world_from_file) };
                classified(&file.model, index, facts, solid)
            };
            let mut found: Vec<(Element, bool)> = solids.into_par_iter().enumerate().map(place).collect();
            // A service of no known trade most likely belongs to the trade that fills its file.
            let count = |trade: &Trade| found.iter().filter(|(element, _)| element.trade == *trade).count();
            let usual = Trade::ALL.into_iter().filter(|trade| trade.is_service() && count(trade) > 0).max_by_key(count);
            found.iter_mut().filter(|(_, known)| !known).for_each(|(e, _)| e.trade = usual.unwrap_or(Trade::Other));
            building.elements.extend(found.into_iter().map(|(element, _)| element));
            building.files.push(Arc::new(file));
        }
        building.joints = Arc::new(joints::connect(&mut building));
        building.distant_files = building.find_distant_files();
        building
    }

    /// Adds a typed-in element. It has no joints.
    pub fn add_typed(&mut self, facts: Facts, class: Class, solid: Solid) -> ElementId {
        let index = self.files.iter().position(|file| file.is_typed()).unwrap_or_else(|| {
            self.files.push(Arc::new(File::typed(PathBuf::new(), Model::default())));
            self.files.len() - 1
        });
        let model = &mut Arc::make_mut(&mut self.files[index]).model;
        model.facts.push(Facts { class: model.classes.len() as u32, ..facts });
        model.classes.push(class);
        let (mut element, _) = classified(model, index as u32, model.facts.len() - 1, solid);
        spine::settle_spine(&mut element, &[]);
        self.elements.push(element);
        self.index.take();
        self.elements.len() as ElementId - 1
    }

    pub fn ids(&self) -> std::ops::Range<ElementId> {
        0..self.elements.len() as ElementId
    }

    #[inline]
    pub fn element(&self, id: ElementId) -> &Element {
        &self.elements[id as usize]
    }

    #[inline]
    pub fn file(&self, id: ElementId) -> &File {
        &self.files[self.element(id).file as usize]
    }

    #[inline]
    pub fn facts(&self, id: ElementId) -> &Facts {
        &self.file(id).model.facts[self.element(id).facts as usize]
    }

    #[inline]
    pub fn class(&self, id: ElementId) -> &Class {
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
        Aabb::of_boxes(self.elements.iter().map(|element| element.solid.obb.aabb()))
    }

    pub fn file_bounds(&self) -> Vec<Aabb> {
        let mut bounds = vec![Aabb::EMPTY; self.files.len()];
        for element in &self.elements {
            bounds[element.file as usize] = bounds[element.file as usize].union(&element.solid.obb.aabb());
        }
        bounds
    }

    /// The trades that have any element.
    pub fn trades(&self) -> Vec<Trade> {
        let mut present = [false; Trade::ALL.len()];
        self.elements.iter().for_each(|element| present[element.trade as usize] = true);
        Trade::ALL.into_iter().filter(|&trade| present[trade as usize]).collect()
    }

    pub fn skipped_count(&self) -> usize {
        self.files.iter().map(|file| file.model.skipped.len()).sum()
    }

    /// The elements whose original box, and every box above it in an index, passes `accept`.
    pub fn search<'a>(&'a self, accept: impl Fn(&Aabb) -> bool + 'a) -> impl Iterator<Item = ElementId> + 'a {
        let index = self.index.get_or_init(|| {
            let leaf = |bounds: Aabb| parry3d::bounding_volume::Aabb::new(bounds.min, bounds.max);
            let leaves = self.elements.iter().map(|element| leaf(element.solid.obb.aabb()));
            Arc::new(Bvh::from_iter(BvhBuildStrategy::Binned, leaves.enumerate()))
        });
        index.leaves(move |node| accept(&Aabb { min: node.mins(), max: node.maxs() }))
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
        let meets = |i: usize, j: usize| i != j && bounds[i].grown(1e-3).overlaps(&bounds[j]);
        let alone = present.iter().filter(|&&i| present.len() > 1 && !present.iter().any(|&j| meets(i, j)));
        let warning = |&i: &usize| {
            let path = self.files[i].path.display();
            format!("{path}: its extent meets no other file's; check that the models share an origin and units")
        };
        alone.map(warning).collect()
    }
}

/// An element with its role and trade, and whether the trade is known.
fn classified(model: &Model, file: u32, index: usize, solid: Solid) -> (Element, bool) {
    let facts = &model.facts[index];
    let class = &model.classes[facts.class as usize];
    let (role, trade) = (Role::of(class, facts), Trade::of(class, facts));
    let element = Element {
        file,
        facts: index as u32,
        solid,
        trade: trade.unwrap_or(Trade::Other),
        role,
        spine: None,
        host: None,
    };
    (element, trade.is_some())
}
