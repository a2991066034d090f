//! GPU copies of shared values, found by the values' identities.

use std::collections::HashMap;
use std::hash::Hash;
use std::sync::Arc;

/// An `Arc` that is equal only to itself. Holding it keeps any other value from taking its address.
pub struct Identity<T>(pub Arc<T>);

impl<T> PartialEq for Identity<T> {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

impl<T> Eq for Identity<T> {}

impl<T> Hash for Identity<T> {
    fn hash<H: std::hash::Hasher>(&self, state: &mut H) {
        Arc::as_ptr(&self.0).hash(state);
    }
}

pub struct Cache<K, V>(HashMap<K, (V, bool)>);

impl<K, V> Default for Cache<K, V> {
    fn default() -> Self {
        Self(HashMap::new())
    }
}

impl<K: Eq + Hash, V> Cache<K, V> {
    pub fn get(&mut self, key: K, make: impl FnOnce() -> V) -> &mut V {
        let (value, is_used) = self.0.entry(key).or_insert_with(|| (make(), true));
        *is_used = true;
        value
    }

    pub fn has(&self, key: &K) -> bool {
        self.0.contains_key(key)
    }

    /// Drops what nobody asked for since the last sweep.
    pub fn sweep(&mut self) {
        self.0.retain(|_, (_, is_used)| std::mem::take(is_used));
    }
}
