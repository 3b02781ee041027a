//! Several files federated in one frame.

use super::classify::{self, Evidence};
use super::floors::{Floor, Floors};
use super::joints::{self, Joints};
use super::refit::Piece;
use super::{
    Addition, ChosenTrades, Class, Construct, Edit, Element, ElementId, Facts, File, Model, Pair, Part, Placement,
    Placing, Provision, Role, Side, Storey, Trade, adrift, pair,
};
use crate::geometry::lines::closest_on_segment;
use crate::geometry::{Aabb, Pose, Solid, Vec3};
use parry3d::partitioning::{Bvh, BvhBuildStrategy};
use rayon::prelude::*;
use rustc_hash::FxHashMap;
use std::collections::BTreeSet;
use std::path::PathBuf;
use std::sync::{Arc, OnceLock};

/// The elements of the loaded files, and after them those that proposals have added. A copy costs only
/// as much as the additions.
#[derive(Clone, Debug, Default)]
pub struct Building {
    pub files: Vec<Arc<File>>,
    /// The joints that the files have. A layout knows which of them still hold.
    pub joints: Arc<Joints>,
    pub floors: Arc<Floors>,
    /// By file, the bounds of its loaded elements.
    extents: Vec<Aabb>,
    /// By file, what an element is likely to be when nothing else says.
    usual_sides: Vec<Side>,
    provisions: Arc<Vec<Provision>>,
    /// The models that meet no other, and that nobody has placed or confirmed.
    adrift: Vec<u32>,
    chosen_trades: Arc<ChosenTrades>,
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
        let in_world = |(file, solids): (File, Vec<Solid>)| {
            let pose = file.world_from_file();
            (file, solids.into_iter().map(|solid| solid.placed(&pose)).collect())
        };
        Self::of_placed(files.into_iter().map(in_world))
    }

    /// The same, with the solids in the world.
    fn of_placed(files: impl Iterator<Item = (File, Vec<Solid>)>) -> Self {
        let mut building = Self::default();
        let mut evidence = Vec::new();
        for (file, solids) in files {
            let own = Evidence::in_file(&file);
            let elements = elements_of(&file, building.files.len() as u32, solids, &own);
            Arc::make_mut(&mut building.provisions).extend(Provision::all_in(building.files.len() as u32, &file));
            building.push_file(file, &elements);
            building.loaded_mut().extend(elements);
            evidence.extend(own);
        }
        building.joints = Arc::new(joints::connect(&mut building));
        classify::follow_joints(&mut building, &evidence);
        building.loaded_mut().iter_mut().for_each(|element| element.judged_trade = element.trade);
        building.floors = Arc::new(Floors::new(&building));
        building.adrift = adrift::find(&building.files, &building.extents);
        building.trades = building.loaded.iter().map(|element| element.trade).collect();
        building
    }

    /// The same building, with the same ids, and with one model placed otherwise by hand.
    pub fn with_placement(&self, index: u32, by_hand: Option<Placement>) -> Self {
        let files = (0..).zip(&self.files).zip(&self.file_starts).map(|((own, file), &start)| {
            let placing = if own == index { Placing { by_hand, ..file.placing.clone() } } else { file.placing.clone() };
            let placed = File { placing, ..File::clone(file) };
            let [old, new] = [file.world_from_file(), placed.world_from_file()];
            let motion = new * old.inverse();
            let carry = |element: &Element| match old.rotation == new.rotation {
                true => element.solid.moved(new.translation - old.translation),
                false => element.solid.placed(&motion),
            };
            (placed, self.loaded[start..start + file.model.facts.len()].iter().map(carry).collect())
        });
        let mut building = Self { added: self.added.clone(), ..Self::of_placed(files) };
        let [old, new] = [self, &building].map(|building| building.files[index as usize].world_from_file());
        for addition in building.added.iter_mut().filter(|addition| addition.element.file == index) {
            Arc::make_mut(addition).carry(&(new * old.inverse()));
        }
        building.choose_trades(ChosenTrades::clone(&self.chosen_trades));
        building
    }

    pub fn chosen_trades(&self) -> &ChosenTrades {
        &self.chosen_trades
    }

    /// Puts the user's trades over the judged ones. Insulation goes with its host.
    pub fn choose_trades(&mut self, chosen: ChosenTrades) {
        let own = |id: ElementId| {
            let origin = self.origin(id);
            chosen.elements.get(&origin).or_else(|| chosen.families.get(self.family(origin)))
        };
        let trade = |id: ElementId| {
            let element = self.element(id);
            let choice = own(id).or_else(|| own(element.host?)).or(chosen.files.get(&element.file));
            choice.copied().unwrap_or(element.judged_trade)
        };
        let trades: Vec<Trade> = self.ids().map(trade).collect();
        for (id, &trade) in self.ids().zip(&trades) {
            match id.index().checked_sub(self.loaded.len()) {
                _ if self.element(id).trade == trade => {}
                Some(place) => Arc::make_mut(&mut self.added[place]).element.trade = trade,
                None => self.loaded_mut()[id.index()].trade = trade,
            }
        }
        self.trades = trades.into_iter().collect();
        self.chosen_trades = Arc::new(chosen);
    }

    fn push_file(&mut self, file: File, elements: &[Element]) {
        self.usual_sides.push(if file.is_typed() { Side::Unknown } else { Side::usual_among(elements) });
        self.file_starts.push(self.loaded.len());
        self.files.push(Arc::new(file));
        self.extents.push(Aabb::of_boxes(elements.iter().map(|element| element.solid.obb.aabb())));
    }

    /// For finishing the elements while the building is being made.
    pub(super) fn loaded_mut(&mut self) -> &mut Vec<Element> {
        Arc::make_mut(&mut self.loaded)
    }

    /// The index of the file for boxes that are drawn here, which is made if there is none.
    pub fn typed_file(&mut self) -> u32 {
        if !self.files.iter().any(|file| file.is_typed()) {
            self.push_file(File::typed(PathBuf::new(), Model::default()), &[]);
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

    /// Gives the id of an added element that nothing refers to any more to another.
    pub fn replace(&mut self, id: ElementId, addition: Addition) {
        self.added[id.index() - self.loaded.len()] = Arc::new(addition);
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

    fn piece(&self, id: ElementId) -> Option<&Piece> {
        self.added.get(id.index().checked_sub(self.loaded.len())?)?.piece.as_ref()
    }

    /// A new part as it stands under `edit`; `None` for any other element.
    pub fn part(&self, id: ElementId, edit: &Edit) -> Option<Part> {
        Some(self.piece(id)?.part.edited(self.element(id), edit))
    }

    pub fn is_part(&self, id: ElementId) -> bool {
        self.piece(id).is_some()
    }

    /// The loaded element that a new part is a piece of; for any other element, itself.
    pub fn origin(&self, id: ElementId) -> ElementId {
        self.piece(id).map_or(id, |piece| piece.origin)
    }

    /// The pair that a clash would be of if no straight had been cut into parts.
    pub fn origins(&self, [a, b]: [ElementId; 2]) -> Pair {
        pair(self.origin(a), self.origin(b))
    }

    /// The insulation on an element.
    pub fn riders(&self, id: ElementId) -> &[ElementId] {
        self.piece(id).map_or_else(|| self.joints.riders(id), |piece| &piece.riders)
    }

    /// One id for all the elements joined to this one, up to but not through equipment.
    pub fn run(&self, id: ElementId) -> ElementId {
        self.joints.run(self.origin(id))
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

    pub(super) fn usual_side(&self, id: ElementId) -> Side {
        self.usual_sides[self.element(id).file as usize]
    }

    pub fn provisions(&self) -> &[Provision] {
        &self.provisions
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

    /// Revit names an element `Family:Type:id`. Elsewhere its type, or else its class, stands for its family.
    pub fn family(&self, id: ElementId) -> &str {
        let id = self.origin(id);
        let facts = self.facts(id);
        let in_name = [&facts.name, &facts.type_name].into_iter().find_map(|name| Some(name.split_once(':')?.0.trim()));
        let names = [in_name.unwrap_or_default(), &facts.type_name, &self.class(id).name];
        names.into_iter().find(|name| !name.is_empty()).unwrap_or_default()
    }

    pub(super) fn storey(&self, id: ElementId) -> Option<&Storey> {
        self.facts(id).storey.map(|storey| &self.file(id).model.storeys[storey as usize])
    }

    pub fn storey_name(&self, id: ElementId) -> &str {
        self.storey(id).map_or("", |storey| &storey.name)
    }

    /// The floor that an element's heights are measured from: its storey's, or with no storey the one under it.
    pub fn floor(&self, id: ElementId) -> Option<&Floor> {
        let element = self.element(id);
        match self.storey(id) {
            Some(_) => self.floors.of(self, id),
            None => self.floors.at(element.solid.obb.center, &[element.file]),
        }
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

    /// By file, the bounds of its loaded elements.
    pub fn extents(&self) -> &[Aabb] {
        &self.extents
    }

    /// The models that meet no other, and that nobody has placed or confirmed.
    pub fn adrift(&self) -> &[u32] {
        &self.adrift
    }

    pub fn is_adrift(&self, file: u32) -> bool {
        self.adrift.contains(&file)
    }

    /// Whether a model would be away from the others if it were placed `further`.
    pub fn would_stand_apart(&self, file: u32, further: &Placement) -> bool {
        let now = self.files[file as usize].world_from_file();
        let motion = further.applied_to(&now) * now.inverse();
        let own = self.loaded.iter().filter(|element| element.file == file);
        let mut extents = self.extents.clone();
        extents[file as usize] = Aabb::of_boxes(own.map(|element| element.solid.obb.placed(&motion).aabb()));
        adrift::stands_apart(&self.files, &extents, file as usize)
    }

    /// Whether two elements are of different models, one of which is adrift, so that being apart proves nothing.
    pub fn are_adrift(&self, both: [ElementId; 2]) -> bool {
        let [a, b] = both.map(|id| self.element(id).file);
        a != b && (self.is_adrift(a) || self.is_adrift(b))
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
            let leaves = self.loaded.iter().map(|element| leaf(element.solid.reach()));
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
        if names.is_empty() {
            return Vec::new();
        }
        let is_named = |&id: &ElementId| {
            let facts = self.facts(id);
            let wholes = self.file(id).model.wholes.get(&facts.entity).into_iter().flatten();
            wholes.chain([&facts.id]).map(String::as_str).chain([facts.authoring_id()]).any(|name| names.contains(name))
        };
        self.ids().filter(is_named).collect()
    }

    /// Takes the coordinates of the first model, as its file has them, to those of the building.
    pub fn world_from_first_file(&self) -> Pose {
        self.files.first().map_or(Pose::IDENTITY, |file| file.world_from_file())
    }

    /// The loaded elements whose original box, and every box above it in an index, passes `accept`.
    pub fn search<'a>(&'a self, accept: impl Fn(&Aabb) -> bool + 'a) -> impl Iterator<Item = ElementId> + 'a {
        self.build_index().leaves(move |node| accept(&Aabb { min: node.mins(), max: node.maxs() })).map(ElementId)
    }

    /// The grid crossing nearest to `point`, such as `B-3`; empty where no file has a grid.
    pub fn grid_crossing(&self, point: Vec3) -> String {
        let mut nearest: [Option<(f64, &str)>; 3] = [None; 3];
        for file in &self.files {
            let spot = file.world_from_file().inverse_transform_point(point).with_z(0.0);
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
}

/// A file's elements, each with its role and with the trade that it has until its joints are known.
fn elements_of(file: &File, index: u32, solids: Vec<Solid>, evidence: &[Evidence]) -> Vec<Element> {
    let usual = classify::usual_trade(file, evidence);
    let constructs: Vec<Construct> = file.model.classes.iter().map(Construct::of_class).collect();
    let element = |((solid, facts), evidence): ((Solid, &Facts), &Evidence)| {
        let role =
            if solid.is_zone() { Role::Other } else { Role::of(&file.model.classes[facts.class as usize], facts) };
        let construct = constructs[facts.class as usize].refined(facts, &solid);
        Element::new(index, solid, role, evidence.trade().unwrap_or(usual), construct)
    };
    solids.into_par_iter().zip(&file.model.facts).zip(evidence).map(element).collect()
}
