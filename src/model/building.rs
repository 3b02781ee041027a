//! Several files federated in one frame.

use super::floors::{Floor, Floors, SAME_FLOOR};
use super::network::{ChosenJoints, Network, Service};
use super::placing::adrift;
use super::placing::rating::Rating;
use super::proposal::addition::{Additions, Piece};
use super::rooms::{Room, Rooms};
use super::{
    Addition, ChosenTrades, Class, Construct, Edit, Element, ElementId, Facts, File, Model, Pair, Part, Placement,
    Profile, Provision, Role, Side, Storey, Trade, pair,
};
use crate::geometry::{Aabb, Pose, Solid, Vec3};
use parry3d::partitioning::{Bvh, BvhBuildStrategy};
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
    pub network: Arc<Network>,
    pub(super) chosen_joints: Arc<ChosenJoints>,
    /// By system, what its pipes carry. It is judged on first use.
    pub(super) services: Arc<OnceLock<FxHashMap<ElementId, Service>>>,
    pub floors: Arc<Floors>,
    pub rooms: Arc<Rooms>,
    /// By file, the bounds of its loaded elements.
    pub(super) extents: Vec<Aabb>,
    /// By file, what an element is likely to be when nothing else says.
    usual_sides: Vec<Side>,
    pub(super) provisions: Arc<Vec<Provision>>,
    /// The models that meet no other, and that nobody has placed or confirmed.
    pub(super) adrift: Vec<u32>,
    /// They are rated on first use.
    pub(super) misplaced: Arc<OnceLock<Vec<(u32, Rating)>>>,
    pub(super) chosen_trades: Arc<ChosenTrades>,
    /// File by file, in the order of each file's facts.
    pub(super) loaded: Arc<Vec<Element>>,
    /// By file, the id of its first loaded element.
    pub(super) file_starts: Vec<usize>,
    pub(super) added: Additions,
    pub(super) trades: BTreeSet<Trade>,
    /// Over the loaded elements, and built on first use.
    index: Arc<OnceLock<Bvh>>,
    /// The ids that more than one loaded element has, with those elements. Also built on first use.
    repeated_ids: Arc<OnceLock<FxHashMap<String, Vec<ElementId>>>>,
}

impl Building {
    pub fn chosen_trades(&self) -> &ChosenTrades {
        &self.chosen_trades
    }

    pub fn chosen_joints(&self) -> &ChosenJoints {
        &self.chosen_joints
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
                Some(place) => self.added.change(place, |addition| addition.element.trade = trade),
                None => self.loaded_mut()[id.index()].trade = trade,
            }
        }
        self.trades = trades.into_iter().collect();
        self.chosen_trades = Arc::new(chosen);
        self.services = Arc::default();
    }

    pub(super) fn push_file(&mut self, file: File, elements: &[Element]) {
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
        self.added.set(self.added.count(), addition);
        id
    }

    /// Gives the id of an added element that nothing refers to any more to another.
    pub fn replace(&mut self, id: ElementId, addition: Addition) {
        self.added.set(id.index() - self.loaded.len(), addition);
    }

    /// How many ids are given out, to elements that are present or not.
    pub fn id_count(&self) -> usize {
        self.loaded.len() + self.added.count()
    }

    pub fn ids(&self) -> impl Iterator<Item = ElementId> + Clone + use<> {
        (0..self.id_count() as u32).map(ElementId)
    }

    pub fn loaded_ids(&self) -> impl Iterator<Item = ElementId> + use<> {
        (0..self.loaded.len() as u32).map(ElementId)
    }

    pub fn added_ids(&self) -> impl Iterator<Item = ElementId> + use<> {
        (self.loaded.len() as u32..self.id_count() as u32).map(ElementId)
    }

    /// The element of a file that this one is, or is a piece or the insulation of.
    pub fn whole(&self, id: ElementId) -> ElementId {
        self.origin(self.host_or_self(id))
    }

    /// The new parts that are pieces of an element, whether they are present or not.
    pub fn parts_of(&self, origin: ElementId) -> impl Iterator<Item = ElementId> {
        self.added.parts_of(origin).map(|place| ElementId((self.loaded.len() + place) as u32))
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
        self.added.get(id.index() - self.loaded.len()).expect("the id is one of this building")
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

    /// The section to make new parts of a straight with, and the direction of its width. `solid` is that straight as it stands.
    pub fn profile(&self, id: ElementId, solid: &Solid, axis: Vec3) -> (Profile, Vec3) {
        let (measured, across) = Profile::of(solid, axis);
        match self.element(id).size {
            Some(size) if size.is_round && measured.is_circle() => {
                (Profile { width: size.width, height: size.height, ..measured }, across)
            }
            _ => (measured, across),
        }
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
    pub fn insulation_on(&self, id: ElementId) -> &[ElementId] {
        self.piece(id).map_or_else(|| self.network.insulation_on(id), |piece| &piece.insulation)
    }

    /// One id for all the parts that hang together with this one, up to but not through plant. Insulation has its host's.
    pub fn system(&self, id: ElementId) -> ElementId {
        self.network.system(self.origin(id))
    }

    #[inline]
    pub fn element(&self, id: ElementId) -> &Element {
        self.loaded.get(id.index()).unwrap_or_else(|| &self.addition(id).element)
    }

    #[inline]
    pub fn both(&self, ids: [ElementId; 2]) -> [&Element; 2] {
        ids.map(|id| self.element(id))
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

    pub fn side(&self, id: ElementId) -> Side {
        let element = self.element(id);
        Side::of(element, self.class(id), self.facts(id), self.usual_sides[element.file as usize])
    }

    pub fn provisions(&self) -> &[Provision] {
        &self.provisions
    }

    pub fn same_class(&self, [a, b]: [ElementId; 2]) -> bool {
        self.class(a).name == self.class(b).name
    }

    /// Insulation goes with its host.
    pub fn is_demolished(&self, id: ElementId) -> bool {
        self.element(id).is_demolished || self.element(self.host_or_self(id)).is_demolished
    }

    pub fn is_either_demolished(&self, [a, b]: [ElementId; 2]) -> bool {
        self.is_demolished(a) || self.is_demolished(b)
    }

    /// The service that a piece of insulation rides on; for any other element, itself.
    pub fn host_or_self(&self, id: ElementId) -> ElementId {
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

    /// The floor that an element's heights are measured from: its storey's if that has an elevation, or else the one under it.
    pub fn floor(&self, id: ElementId) -> Option<&Floor> {
        let element = self.element(id);
        let of_storey = self.facts(id).storey.and_then(|storey| self.floors.of_storey(element.file, storey));
        // What is sunk into a floor belongs to that floor.
        of_storey.or_else(|| self.floors.at(element.solid.obb.center + Vec3::Z * SAME_FLOOR))
    }

    /// The room that a point is in, in the wall of, or in the ceiling void of.
    pub fn room_at(&self, point: Vec3) -> Option<&Room> {
        self.rooms.at(point, self.floors.at(point).map(|floor| floor.level))
    }

    /// Empty outside every room.
    pub fn room_name(&self, point: Vec3) -> &str {
        self.room_at(point).map_or("", |room| &room.name)
    }

    /// The indices of the files, the likeliest to be the architect's first: by their doors, and then by how many storeys
    /// their walls and slabs are in.
    pub(super) fn files_by_fabric(&self) -> Vec<u32> {
        let mut counts = vec![(0, 0); self.files.len()];
        for element in self.loaded.iter() {
            let (doors, surfaces) = &mut counts[element.file as usize];
            *doors += usize::from(element.construct == Construct::Door);
            *surfaces += usize::from(element.construct.is_flat_host());
        }
        let mut files = Vec::from_iter(0..self.files.len() as u32);
        files.sort_by_key(|&file| {
            let (doors, surfaces) = counts[file as usize];
            std::cmp::Reverse((doors, self.files[file as usize].model.storeys.len().min(surfaces), surfaces))
        });
        files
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
        match repeated.get(&self.facts(id).id) {
            Some(others) if !self.is_added(id) => others,
            _ => &[],
        }
    }

    /// Takes the coordinates of the first model, as its file has them, to those of the building.
    pub fn world_from_first_file(&self) -> Pose {
        self.files.first().map_or(Pose::IDENTITY, |file| file.world_from_file())
    }

    /// The loaded elements whose original box, and every box above it in an index, passes `accept`.
    pub fn search<'a>(&'a self, accept: impl Fn(&Aabb) -> bool + 'a) -> impl Iterator<Item = ElementId> + 'a {
        self.build_index().leaves(move |node| accept(&Aabb { min: node.mins(), max: node.maxs() })).map(ElementId)
    }
}
