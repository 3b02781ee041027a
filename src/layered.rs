//! A map whose copy costs only as much as what has changed lately.

use rustc_hash::FxHashMap;
use std::hash::Hash;
use std::sync::Arc;

/// This many changes may always wait, and one more for each few entries that are shared.
const WAITING: usize = 64;
const SHARED_PER_WAITING: usize = 8;

/// Whether the `own` changes are to go into the `shared` entries, of which there are `count`. That is free while nobody
/// shares them, and otherwise worth a copy only once the changes are many.
pub fn is_due<T>(shared: &Arc<T>, count: usize, own: usize) -> bool {
    Arc::strong_count(shared) == 1 || own > WAITING + count / SHARED_PER_WAITING
}

#[derive(Clone, Debug)]
pub struct Layered<Key, Value> {
    shared: Arc<FxHashMap<Key, Value>>,
    own: FxHashMap<Key, Value>,
}

impl<Key, Value> Default for Layered<Key, Value> {
    fn default() -> Self {
        Self { shared: Arc::default(), own: FxHashMap::default() }
    }
}

impl<Key: Copy + Eq + Hash, Value: Clone> Layered<Key, Value> {
    #[inline]
    pub fn get(&self, key: Key) -> Option<&Value> {
        self.own.get(&key).or_else(|| self.shared.get(&key))
    }

    pub fn insert(&mut self, key: Key, value: Value) {
        self.own.insert(key, value);
        if is_due(&self.shared, self.shared.len(), self.own.len()) {
            Arc::make_mut(&mut self.shared).extend(std::mem::take(&mut self.own));
        }
    }
}

impl<Key: Copy + Eq + Hash, Item: Clone> Layered<Key, Vec<Item>> {
    pub fn list(&self, key: Key) -> &[Item] {
        self.get(key).map_or(&[], Vec::as_slice)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn copies_change_apart_as_plain_maps_do() {
        let mut random = fastrand::Rng::with_seed(1);
        let mut maps = vec![(Layered::default(), FxHashMap::default())];
        for value in 0..5000 {
            let place = random.usize(..maps.len());
            match random.u32(..200) {
                0 => maps.push(maps[place].clone()),
                1 if maps.len() > 1 => drop(maps.remove(place)),
                _ => {
                    let key = random.u32(..300);
                    maps[place].0.insert(key, value);
                    maps[place].1.insert(key, value);
                }
            }
        }
        for (layered, plain) in &maps {
            assert!((0..300).all(|key| layered.get(key) == plain.get(&key)));
        }
    }
}
