//! The levels of the floors, and which storey a point is in.

use crate::geometry::{Aabb, Vec3};

/// Two files' levels for one floor can differ by this, as a slab's top and its finish do.
const SAME_FLOOR: f64 = 0.3;
/// A point this little below a floor is on it.
const ON_FLOOR: f64 = 0.001;
/// A file's storeys hold for this far beyond its elements in plan.
const BEYOND_EXTENT: f64 = 2.0;

/// A storey whose level is known.
#[derive(Clone, Debug)]
pub struct Floor {
    pub name: String,
    /// World Z.
    pub level: f64,
    /// No file gives the level. It is where most doors, or else most walls, of storeys with its name begin.
    pub is_guessed: bool,
    pub(super) file: u32,
    /// Its index among its file's storeys.
    pub(super) storey: u32,
    /// In plan, the building that it is a floor of, as far as its file has it.
    pub(super) plan: Aabb,
}

/// Lowest first.
#[derive(Debug, Default)]
pub struct Floors(Vec<Floor>);

impl Floors {
    pub(super) fn new(mut floors: Vec<Floor>) -> Self {
        floors.sort_by(|a, b| a.level.total_cmp(&b.level));
        Self(floors)
    }

    pub fn of_file(&self, file: u32) -> impl Iterator<Item = &Floor> {
        self.0.iter().filter(move |floor| floor.file == file)
    }

    /// The highest floor at or under a point, or else the lowest. Where several files have it, the earliest of
    /// `preferred` gives its name.
    pub fn at(&self, point: Vec3, preferred: &[u32]) -> Option<&Floor> {
        let is_there = |floor: &&Floor| floor.plan.grown(BEYOND_EXTENT).contains(point.with_z(floor.plan.center().z));
        let there = || self.0.iter().filter(is_there);
        let nearest = there().rfind(|floor| floor.level <= point.z + ON_FLOOR).or_else(|| there().next())?;
        let same = there().filter(|floor| (floor.level - nearest.level).abs() <= SAME_FLOOR);
        let rank = |floor: &Floor| preferred.iter().position(|file| *file == floor.file).unwrap_or(usize::MAX);
        let distance = |floor: &Floor| (floor.level - nearest.level).abs();
        same.min_by(|a, b| rank(a).cmp(&rank(b)).then(distance(a).total_cmp(&distance(b))))
    }

    /// One for each level, lowest first. Files seldom agree on a level to the millimetre, or on its name.
    pub fn distinct(&self) -> Vec<&Floor> {
        let mut floors = Vec::from_iter(&self.0);
        floors.dedup_by(|later, first| later.level - first.level <= SAME_FLOOR);
        floors
    }

    /// Sorts storeys by height. Those of no known height come last, by name.
    pub fn sort_key<'a>(&self, name: &'a str) -> (usize, &'a str) {
        (self.0.iter().position(|floor| floor.name == name).unwrap_or(usize::MAX - usize::from(!name.is_empty())), name)
    }
}
