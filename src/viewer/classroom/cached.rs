//! A figure that is worked out again only when a lesson's scene has changed.

use std::sync::Arc;

#[derive(Clone)]
pub struct Cached<K, V>(Option<(K, Arc<V>)>);

impl<K, V> Default for Cached<K, V> {
    fn default() -> Self {
        Self(None)
    }
}

impl<K: PartialEq, V> Cached<K, V> {
    pub fn get(&mut self, key: K, make: impl FnOnce() -> V) -> Arc<V> {
        self.0.take_if(|(known, _)| *known != key);
        self.0.get_or_insert_with(|| (key, Arc::new(make()))).1.clone()
    }
}
