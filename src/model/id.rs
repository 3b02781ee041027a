//! How elements are referred to while a project is open.

/// An element's place in its [`Building`](super::Building). Only a part that a preview
/// showed hands it on to another element. It means nothing once the project is closed.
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

/// An IFC GlobalId that follows from `key` alone.
pub fn global_id(key: &str) -> String {
    const DIGITS: &[u8] = b"0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz_$";
    let hash = xxhash_rust::xxh3::xxh3_128(key.as_bytes());
    (0..22).rev().map(|place| char::from(DIGITS[(hash >> (6 * place)) as usize % 64])).collect()
}
