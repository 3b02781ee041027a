//! The one list of levels that the whole project has, and which of them a point is on.

use crate::geometry::{Aabb, Vec3};
use crate::words::free_name;

/// Two files' levels for one floor can differ by this, as a slab's top and its finish do.
pub(super) const SAME_FLOOR: f64 = 0.3;
/// A point this little below a floor is on it.
const ON_FLOOR: f64 = 0.001;
/// A file's storeys hold for this far beyond its elements in plan.
const BEYOND_EXTENT: f64 = 2.0;

/// A level as the user gives it.
#[derive(Clone, Debug, PartialEq)]
pub struct Level {
    pub name: String,
    /// World Z.
    pub elevation: f64,
}

#[derive(Clone, Debug)]
pub struct Floor {
    pub name: String,
    /// World Z.
    pub level: f64,
    /// Neither a file nor the user gives the level. It is where slabs end and doors begin.
    pub is_guessed: bool,
    /// In plan, the building that it is a floor of. With none, it holds everywhere.
    pub(super) plan: Option<Aabb>,
}

impl Floor {
    fn holds_at(&self, point: Vec3) -> bool {
        self.plan.is_none_or(|plan| plan.grown(BEYOND_EXTENT).contains(point.with_z(plan.center().z)))
    }
}

/// A storey whose elevation a file gives.
#[derive(Clone, Debug)]
pub(super) struct StatedStorey {
    pub file: u32,
    /// Its index among its file's storeys.
    pub index: u32,
    pub floor: Floor,
}

#[derive(Debug, Default)]
pub struct Floors {
    /// Lowest first.
    levels: Vec<Floor>,
    stated: Vec<StatedStorey>,
    /// The user's list, if there is one. It replaces all that the files say.
    chosen: Vec<Level>,
}

impl Floors {
    pub(super) fn new(mut levels: Vec<Floor>, stated: Vec<StatedStorey>, chosen: Vec<Level>) -> Self {
        levels.sort_by(|a, b| a.level.total_cmp(&b.level));
        Self { levels, stated, chosen }
    }

    pub fn chosen(&self) -> &[Level] {
        &self.chosen
    }

    /// The storeys whose elevations a file gives.
    pub fn stated_in(&self, file: u32) -> impl Iterator<Item = &Floor> {
        self.stated.iter().filter(move |storey| storey.file == file).map(|storey| &storey.floor)
    }

    /// What the heights in a storey are measured from, if its file gives its elevation. That is the storey itself, since its
    /// author types heights from it, unless the user has set the levels.
    pub(super) fn of_storey(&self, file: u32, index: u32) -> Option<&Floor> {
        let own = &self.stated.iter().find(|storey| (storey.file, storey.index) == (file, index))?.floor;
        if self.chosen.is_empty() {
            return Some(own);
        }
        self.levels.iter().find(|floor| (floor.level - own.level).abs() <= SAME_FLOOR)
    }

    /// The highest floor at or under a point, or else the lowest.
    pub fn at(&self, point: Vec3) -> Option<&Floor> {
        let there = || self.levels.iter().filter(|floor| floor.holds_at(point));
        there().rfind(|floor| floor.level <= point.z + ON_FLOOR).or_else(|| there().next())
    }

    /// Lowest first. Two buildings' floors at one height count once.
    pub fn distinct(&self) -> Vec<&Floor> {
        let mut floors = Vec::from_iter(&self.levels);
        if self.chosen.is_empty() {
            floors.dedup_by(|later, first| later.level - first.level <= SAME_FLOOR);
        }
        floors
    }

    /// The list as it stands, for the user to correct. Each has a name of its own, which the storeys of two wings may not.
    pub fn to_levels(&self) -> Vec<Level> {
        let mut levels: Vec<Level> = Vec::new();
        for floor in self.distinct() {
            let stem = if floor.name.trim().is_empty() { "Level" } else { &floor.name };
            let name = free_name(stem, |name| levels.iter().any(|level| level.name == name));
            levels.push(Level { name, elevation: floor.level });
        }
        levels
    }

    /// Sorts storeys by height. Those of no known height come last, by name.
    pub fn sort_key<'a>(&self, name: &'a str) -> (usize, &'a str) {
        let place = self.levels.iter().position(|floor| floor.name == name);
        (place.unwrap_or(usize::MAX - usize::from(!name.is_empty())), name)
    }
}
