//! GPU copies of shared values, found by the values' identities.

use std::collections::HashMap;
use std::hash::Hash;
use std::sync::{Arc, Weak};

/// How much a cache of meshes, of materials or of paint keeps of what is out of sight.
pub const IDLE_BYTES: u64 = 256 << 20;
/// The least that an entry counts for, so that a budget bounds how many there are too.
pub const LEAST_BYTES: u64 = 16 << 10;

/// Equal only for the same `Arc`. Holding it keeps any other value from taking that address, but not the value alive.
pub struct Identity<T>(Weak<T>);

impl<T> Identity<T> {
    pub fn of(value: &Arc<T>) -> Self {
        Self(Arc::downgrade(value))
    }

    /// Whether anything still has the value: the scene, say, or its history.
    pub fn is_alive(&self) -> bool {
        self.0.strong_count() > 0
    }
}

impl<T> PartialEq for Identity<T> {
    fn eq(&self, other: &Self) -> bool {
        Weak::ptr_eq(&self.0, &other.0)
    }
}

impl<T> Eq for Identity<T> {}

impl<T> Hash for Identity<T> {
    fn hash<H: std::hash::Hasher>(&self, state: &mut H) {
        self.0.as_ptr().hash(state);
    }
}

struct Entry<V> {
    value: V,
    /// The last frame that asked for it.
    used: u64,
}

/// Keeps all that this frame and the last one asked for, and as much of the rest as fits a budget, the latest first.
pub struct Cache<K, V> {
    entries: HashMap<K, Entry<V>>,
    frame: u64,
    idle_bytes: u64,
}

impl<K: Eq + Hash, V> Cache<K, V> {
    pub fn new(idle_bytes: u64) -> Self {
        Self { entries: HashMap::new(), frame: 0, idle_bytes }
    }

    pub fn get(&mut self, key: K, make: impl FnOnce() -> V) -> &mut V {
        let entry = self.entries.entry(key).or_insert_with(|| Entry { value: make(), used: 0 });
        entry.used = self.frame;
        &mut entry.value
    }

    pub fn has(&self, key: &K) -> bool {
        self.entries.contains_key(key)
    }

    /// Drops what can never be asked for again, and what the budget has no room for.
    pub fn end_frame(&mut self, can_return: impl Fn(&K) -> bool, bytes_of: impl Fn(&V) -> u64) {
        let frame = self.frame;
        self.frame += 1;
        let is_idle = |entry: &Entry<V>| frame - entry.used > 1;
        let weight_of = |entry: &Entry<V>| bytes_of(&entry.value).max(LEAST_BYTES);

        self.entries.retain(|key, entry| entry.used == frame || can_return(key));
        let idle_bytes: u64 = self.entries.values().filter(|entry| is_idle(entry)).map(weight_of).sum();
        if idle_bytes <= self.idle_bytes {
            return;
        }
        let mut idle: Vec<_> = self.entries.extract_if(|_, entry| is_idle(entry)).collect();
        idle.sort_unstable_by_key(|(_, entry)| std::cmp::Reverse(entry.used));
        let mut room = self.idle_bytes;
        for (key, entry) in idle {
            if let Some(left) = room.checked_sub(weight_of(&entry)) {
                room = left;
                self.entries.insert(key, entry);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Each key is its own size, in units of the least.
    fn frame(cache: &mut Cache<u64, u64>, keys: &[u64]) -> Vec<u64> {
        for &key in keys {
            cache.get(key, || key * LEAST_BYTES);
        }
        cache.end_frame(|_| true, |bytes| *bytes);
        (0..100).filter(|key| cache.has(key)).collect()
    }

    #[test]
    fn what_is_out_of_sight_stays_while_there_is_room_and_the_oldest_goes_first() {
        let cache = &mut Cache::new(10 * LEAST_BYTES);
        for keys in [[3], [4], [5], [1]] {
            frame(cache, &keys);
        }
        assert_eq!(frame(cache, &[1]), [1, 4, 5]);
        assert!((0..1000).all(|_| frame(cache, &[1]) == [1, 4, 5]));
    }

    #[test]
    fn what_is_larger_than_the_budget_outlasts_one_frame_and_pushes_nothing_out() {
        let cache = &mut Cache::new(10 * LEAST_BYTES);
        frame(cache, &[2]);
        frame(cache, &[99]);
        assert_eq!([frame(cache, &[]), frame(cache, &[])], [vec![2, 99], vec![2]]);
    }

    #[test]
    fn the_copy_of_a_value_goes_with_the_value() {
        let (mut cache, value) = (Cache::new(IDLE_BYTES), Arc::new("mesh"));
        let identity = Identity::of(&value);
        cache.get(Identity::of(&value), || "copy");
        cache.end_frame(Identity::is_alive, |_| 0);
        drop(value);
        cache.end_frame(Identity::is_alive, |_| 0);
        assert!(!cache.has(&identity));
    }
}
