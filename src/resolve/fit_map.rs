//! Where a straight fits: the outcome of each sideways and vertical offset.

use super::{Outcome, Trial};
use crate::geometry::{Vec2, Vec3};

#[derive(Clone, Debug)]
pub struct FitMap {
    /// The directions of the map's right and up.
    pub axes: [Vec3; 2],
    /// The offset between neighbouring cells.
    pub step: f64,
    /// Row by row from the bottom left. `None` is not yet known.
    cells: Vec<Option<Outcome>>,
}

impl FitMap {
    /// Cells on each side of the centre.
    pub const RADIUS: i32 = 40;
    pub const SIDE: usize = 2 * Self::RADIUS as usize + 1;

    pub fn new(axes: [Vec3; 2], reach: f64) -> Self {
        Self { axes, step: reach / f64::from(Self::RADIUS), cells: vec![None; Self::SIDE * Self::SIDE] }
    }

    fn place([x, y]: [i32; 2]) -> Option<usize> {
        let inside = x.abs() <= Self::RADIUS && y.abs() <= Self::RADIUS;
        inside.then(|| (y + Self::RADIUS) as usize * Self::SIDE + (x + Self::RADIUS) as usize)
    }

    pub fn cells() -> impl Iterator<Item = [i32; 2]> {
        (-Self::RADIUS..=Self::RADIUS).flat_map(|y| (-Self::RADIUS..=Self::RADIUS).map(move |x| [x, y]))
    }

    pub fn outcome(&self, cell: [i32; 2]) -> Option<Outcome> {
        self.cells[Self::place(cell)?]
    }

    /// How many cells from the centre the run is known to be able to go.
    pub fn range(&self) -> i32 {
        let is_possible =
            |&cell: &[i32; 2]| self.outcome(cell).is_some_and(|outcome| !matches!(outcome, Outcome::Limited(_)));
        Self::cells().filter(is_possible).map(|[x, y]| x.abs().max(y.abs())).max().unwrap_or_default()
    }

    pub fn offset(&self, [x, y]: [i32; 2]) -> Vec3 {
        (self.axes[0] * f64::from(x) + self.axes[1] * f64::from(y)) * self.step
    }

    /// Where an offset falls on the map, in cells.
    pub fn position(&self, offset: Vec3) -> Vec2 {
        Vec2::new(offset.dot(self.axes[0]), offset.dot(self.axes[1])) / self.step
    }

    /// Fills the map from the centre outward. `progress` is shown it now and then, and returns
    /// false to stop.
    pub fn fill(&mut self, trial: &mut Trial, mut progress: impl FnMut(&Self) -> bool) {
        let mut order: Vec<[i32; 2]> = Self::cells().collect();
        // Ring by ring, and round each ring, so that one cell's blocker is usually the next one's.
        order.sort_by_cached_key(|&[x, y]| (x.abs().max(y.abs()), (f64::from(y).atan2(f64::from(x)) * 1e4) as i64));
        for batch in order.chunks(128) {
            for &cell in batch {
                let place = Self::place(cell).expect("the cell is on the map");
                self.cells[place] = Some(trial.outcome(self.offset(cell), true));
            }
            if !progress(self) {
                return;
            }
        }
    }
}
