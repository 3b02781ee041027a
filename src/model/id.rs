//! How elements are referred to while a project is open.

/// An element's place in its [`Building`](super::Building). It is never given to another element,
/// and means nothing once the project is closed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ElementId(pub u32);

impl ElementId {
    #[inline]
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

/// Two elements, lower id first.
pub type Pair = [ElementId; 2];

pub fn pair(a: ElementId, b: ElementId) -> Pair {
    [a.min(b), a.max(b)]
}
