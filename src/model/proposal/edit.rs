//! How an element differs from what its file says.

use crate::geometry::{Obb, Pose, Quat, Solid, Vec3};
use crate::model::{Element, Spine};

/// A move or a stretch shorter than this is what rounding leaves of moving there and back.
const DUST: f64 = 1e-9;
/// The same for the sine of half a turn's angle.
const TURN_DUST: f64 = 1e-10;
/// No edge of a bowed duct is longer than its span divided by this.
const BOW_PIECES: f64 = 5.0;

/// The part of an [`Edit`] that a move makes.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Movement {
    pub stretch: Vec3,
    pub bow: Vec3,
    pub turn: Quat,
    pub offset: Vec3,
}

/// All that proposals do to one element. Applied in this order: resize, stretch, turn about the original centre, move.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Edit {
    /// New half sizes for a typed-in box.
    pub half: Option<Vec3>,
    /// How far the second end of the spine moves relative to the first.
    pub stretch: Vec3,
    /// How far the middle of a flexible duct moves relative to its ends.
    pub bow: Vec3,
    pub turn: Quat,
    pub offset: Vec3,
    pub removed: bool,
}

impl Default for Edit {
    fn default() -> Self {
        Self::NONE
    }
}

impl Edit {
    pub const NONE: Self = Self {
        half: None,
        stretch: Vec3::ZERO,
        bow: Vec3::ZERO,
        turn: Quat::IDENTITY,
        offset: Vec3::ZERO,
        removed: false,
    };
    pub const REMOVED: Self = Self { removed: true, ..Self::NONE };

    /// The edit with the dust of moving there and back swept away.
    fn tidied(self) -> Self {
        let tidy = |vector: Vec3| if vector.length() < DUST { Vec3::ZERO } else { vector };
        let turn = if self.turn.xyz().length() < TURN_DUST { Quat::IDENTITY } else { self.turn };
        Self { stretch: tidy(self.stretch), bow: tidy(self.bow), offset: tidy(self.offset), turn, ..self }
    }

    pub fn movement(&self) -> Movement {
        Movement { stretch: self.stretch, bow: self.bow, turn: self.turn, offset: self.offset }
    }

    pub fn set_movement(&mut self, Movement { stretch, bow, turn, offset }: Movement) {
        *self = Self { stretch, bow, turn, offset, ..*self };
    }

    pub fn moved(self, by: Vec3) -> Self {
        Self { offset: self.offset + by, ..self }.tidied()
    }

    /// Moves the two ends of the spine separately.
    pub fn with_ends_moved(self, [first, second]: [Vec3; 2]) -> Self {
        Self { stretch: self.stretch + self.turn.inverse() * (second - first), ..self }.moved(first)
    }

    pub fn bowed(self, by: Vec3) -> Self {
        Self { bow: self.bow + self.turn.inverse() * by, ..self }.tidied()
    }

    /// Whether it changes the shape of the element, and not only its place or its box.
    pub fn deforms(&self) -> bool {
        self.stretch != Vec3::ZERO || self.bow != Vec3::ZERO
    }

    pub fn turned(self, element: &Element, turn: Quat, pivot: Vec3) -> Self {
        let center = element.solid.obb.center;
        let offset = pivot + turn * (center + self.offset - pivot) - center;
        Self { turn: (turn * self.turn).normalize(), offset, ..self }.tidied()
    }

    /// The turn and the move, as a motion of the world.
    pub fn motion(&self, element: &Element) -> Pose {
        let center = element.solid.obb.center;
        Pose::from_parts(center + self.offset - self.turn * center, self.turn)
    }

    /// Where a point of the original element is after stretching alone.
    pub fn stretched(&self, element: &Element, point: Vec3) -> Vec3 {
        let shift = |spine: Spine| self.stretch * spine.weight(point) + self.bow * spine.sag(point);
        match element.spine {
            Some(spine) if self.deforms() => point + shift(spine),
            _ => point,
        }
    }

    /// Where a point of the original element is now.
    pub fn point(&self, element: &Element, point: Vec3) -> Vec3 {
        let center = element.solid.obb.center;
        center + self.offset + self.turn * (self.stretched(element, point) - center)
    }

    pub fn spine(&self, element: &Element) -> Option<Spine> {
        element.spine.map(|spine| Spine { ends: spine.ends.map(|end| self.point(element, end)), ..spine })
    }

    /// Whether the two edits leave the element the same shape.
    pub fn same_shape(&self, other: &Self) -> bool {
        self.half == other.half && self.stretch == other.stretch && self.bow == other.bow
    }

    /// The element's own solid. One that is to be bowed has its long faces divided, so that it can bend.
    pub fn before_deforming(&self, element: &Element) -> Solid {
        match element.spine {
            Some(spine) if self.bow != Vec3::ZERO => element.solid.divided(spine.length() / BOW_PIECES),
            _ => element.solid.clone(),
        }
    }

    pub fn solid(&self, element: &Element) -> Solid {
        let original = &self.before_deforming(element);
        let mut solid = match self.half {
            Some(half) => {
                Solid::of_box(Obb { half, ..original.obb }, original.shape.form).made_of(original.shape.substance, None)
            }
            None => original.clone(),
        };
        if self.deforms() {
            solid = solid.deformed(|point| self.stretched(element, point) - point);
        }
        if self.turn == Quat::IDENTITY { solid.moved(self.offset) } else { solid.placed(&self.motion(element)) }
    }
}
