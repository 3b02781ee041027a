//! The separating axis test for two oriented boxes, with its working kept as data.

use super::{Obb, Vec3};

/// Below this sine, two edges are parallel and their cross product is rounding noise.
pub(super) const PARALLEL: f64 = 1e-7;
/// Shadows that miss by less than this touch: it absorbs rounding, even at survey coordinates.
const ROUNDING: f64 = 1e-8;
/// Directions whose cosine is above this are one axis.
const SAME_AXIS: f64 = 1.0 - 1e-9;

/// Which axes to test.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum AxisSet {
    /// The four edge normals of two rectangles.
    Plan,
    /// The six face normals alone. This is not enough, which a lesson shows.
    Faces,
    /// All fifteen.
    Space,
}

impl AxisSet {
    fn slots(self) -> &'static [usize] {
        match self {
            Self::Plan => &[0, 1, 3, 4],
            Self::Faces => &[0, 1, 2, 3, 4, 5],
            Self::Space => &[0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14],
        }
    }

    /// The names of the axes of A, which is side 0, or of B.
    pub fn names_of(self, side: usize) -> Vec<String> {
        self.slots().iter().filter(|&slot| slot / 3 == side).map(|&slot| self.name(slot)).collect()
    }

    fn name(self, slot: usize) -> String {
        const LETTERS: [char; 3] = ['x', 'y', 'z'];
        let owner = if slot < 3 { 'A' } else { 'B' };
        match (self, slot) {
            (Self::Plan, _) => format!("{owner}{}", slot % 3 + 1),
            (_, 0..6) => format!("{owner}{}", LETTERS[slot % 3]),
            _ => format!("A{} x B{}", LETTERS[slot / 3 - 2], LETTERS[slot % 3]),
        }
    }
}

/// The shadows of two solids on one unit axis.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Shadows {
    pub direction: Vec3,
    pub a: [f64; 2],
    pub b: [f64; 2],
}

impl Shadows {
    #[inline]
    pub fn of_boxes(a: &Obb, b: &Obb, direction: Vec3) -> Self {
        let shadow = |obb: &Obb| {
            let middle = obb.center.dot(direction);
            let radius = obb.radius(direction);
            [middle - radius, middle + radius]
        };
        Self { direction, a: shadow(a), b: shadow(b) }
    }

    /// The length that the shadows share; negative for a gap.
    pub fn overlap(&self) -> f64 {
        self.a[1].min(self.b[1]) - self.a[0].max(self.b[0])
    }

    /// How far one shadow must slide to leave the other; negative for a gap.
    #[inline]
    pub fn push(&self) -> f64 {
        (self.a[1] - self.b[0]).min(self.b[1] - self.a[0])
    }

    /// From the lower end of either shadow to the upper end of either.
    pub fn extent(&self) -> [f64; 2] {
        [self.a[0].min(self.b[0]), self.a[1].max(self.b[1])]
    }

    /// How far apart the shadows' middles are: |d · L|.
    pub fn separation(&self) -> f64 {
        (self.a[0].midpoint(self.a[1]) - self.b[0].midpoint(self.b[1])).abs()
    }

    pub fn has_gap(&self) -> bool {
        self.push() < -ROUNDING
    }

    /// The unit direction in which A leaves B soonest on this axis.
    pub fn way_out(&self) -> Vec3 {
        if self.b[1] - self.a[0] <= self.a[1] - self.b[0] + ROUNDING { self.direction } else { -self.direction }
    }

    /// Whether this axis frees the pair sooner than `other`. Ties go to the more vertical axis,
    /// since services are moved up and down more readily than sideways.
    fn beats(&self, other: &Self) -> bool {
        let saved = other.push() - self.push();
        saved > ROUNDING || (saved > -ROUNDING && self.direction.z.abs() > other.direction.z.abs() + ROUNDING)
    }
}

/// One row of the test.
#[derive(Clone, Debug)]
pub struct Axis {
    pub name: String,
    /// Which axis of A and which of B it comes from. An edge axis has both.
    pub sources: [Option<usize>; 2],
    /// `None` when the two edges are parallel and give no axis.
    pub shadows: Option<Shadows>,
}

impl Axis {
    /// The name with a real multiplication sign. `name` is plain ASCII, for scripts.
    pub fn label(&self) -> String {
        self.name.replace(" x ", " × ")
    }
}

/// Every axis of one pair, in test order.
#[derive(Clone, Debug)]
pub struct AxisTable {
    pub axes: Vec<Axis>,
}

impl AxisTable {
    pub fn new(a: &Obb, b: &Obb, set: AxisSet) -> Self {
        let row = |&slot: &usize| Axis {
            name: set.name(slot),
            sources: sources_of_slot(slot),
            shadows: shadows_in_slot(a, b, slot),
        };
        Self { axes: set.slots().iter().map(row).collect() }
    }

    pub fn first_gap(&self) -> Option<usize> {
        self.axes.iter().position(|axis| axis.shadows.is_some_and(|shadows| shadows.has_gap()))
    }

    /// The rows that have the same direction as this one, in order.
    pub fn alike(&self, row: usize) -> Vec<usize> {
        let direction = |index: usize| self.axes[index].shadows.map(|shadows| shadows.direction);
        let is_alike =
            |&other: &usize| direction(row).zip(direction(other)).is_some_and(|(a, b)| a.dot(b).abs() > SAME_AXIS);
        (0..self.axes.len()).filter(is_alike).collect()
    }

    /// The first row of each direction, with its shadows.
    pub fn distinct(&self) -> impl Iterator<Item = (usize, Shadows)> {
        let firsts = (0..self.axes.len()).filter(|&row| self.alike(row).first() == Some(&row));
        firsts.filter_map(|row| Some((row, self.axes[row].shadows?)))
    }

    /// The axis that settles the test: the first gap, or else the least push.
    pub fn deciding(&self) -> (usize, Shadows) {
        let tested = || self.axes.iter().enumerate().filter_map(|(row, axis)| Some((row, axis.shadows?)));
        let least = || tested().reduce(|best, next| if next.1.beats(&best.1) { next } else { best });
        tested().find(|(_, shadows)| shadows.has_gap()).or_else(least).expect("face axes are never skipped")
    }
}

fn sources_of_slot(slot: usize) -> [Option<usize>; 2] {
    match slot {
        0..3 => [Some(slot), None],
        3..6 => [None, Some(slot - 3)],
        _ => [Some(slot / 3 - 2), Some(slot % 3)],
    }
}

#[inline]
fn shadows_in_slot(a: &Obb, b: &Obb, slot: usize) -> Option<Shadows> {
    let direction = match slot {
        0..3 => a.axis(slot),
        3..6 => b.axis(slot - 3),
        _ => {
            let cross = a.axis(slot / 3 - 2).cross(b.axis(slot % 3));
            let length = cross.length();
            (length > PARALLEL).then(|| cross / length)?
        }
    };
    Some(Shadows::of_boxes(a, b, direction))
}

/// The shadows on each axis that is not skipped, in test order.
pub fn shadows<'a>(a: &'a Obb, b: &'a Obb, set: AxisSet) -> impl Iterator<Item = Shadows> + 'a {
    set.slots().iter().filter_map(move |&slot| shadows_in_slot(a, b, slot))
}

/// Whether the push exceeds `least` on every axis. The first axis that fails ends the test.
pub fn pushes_exceed(a: &Obb, b: &Obb, set: AxisSet, least: f64) -> bool {
    shadows(a, b, set).all(|shadows| shadows.push() > least)
}

/// The axis with the least push, and the least overlap on any axis.
pub fn least_push(axes: impl Iterator<Item = Shadows>) -> (Shadows, f64) {
    axes.map(|shadows| (shadows, shadows.overlap()))
        .reduce(|(best, least), (next, overlap)| (if next.beats(&best) { next } else { best }, least.min(overlap)))
        .expect("a solid has faces")
}
