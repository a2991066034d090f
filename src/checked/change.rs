//! Changing some of a struct's fields and leaving the rest, as steps and panels do.
//!
//! A command may wait in a queue while others change the same struct, so it cannot carry the whole of one.

use std::fmt::Debug;

use anyhow::Result;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Deserializer, Serialize};

use super::{Keys, patched};

/// Derived with `#[macro_rules_derive(Patchable!)]`.
pub trait Patchable: Clone + Serialize + DeserializeOwned {
    /// The same fields, each in an `Option`.
    type Patch: Clone + Debug + Default + PartialEq;

    /// The fields of `after` that differ from these, and those that pass `is_named` even if they do not.
    fn patch_to(&self, after: Self, is_named: impl Fn(&str) -> bool) -> Self::Patch;

    fn with_patch(&self, patch: Self::Patch) -> Self;
}

macro_rules! derive_patchable {
    ($(#[$_outer:meta])* pub struct $name:ident { $($(#[$_inner:meta])* pub $field:ident: $type:ty),* $(,)? }) => {
        const _: () = {
            #[derive(Clone, Debug, Default, PartialEq)]
            pub struct Patch {
                $(pub $field: Option<$type>),*
            }

            impl $crate::checked::Patchable for $name {
                type Patch = Patch;

                fn patch_to(&self, after: Self, is_named: impl Fn(&str) -> bool) -> Patch {
                    Patch {
                        $($field: (after.$field != self.$field || is_named(stringify!($field))).then_some(after.$field)),*
                    }
                }

                fn with_patch(&self, patch: Patch) -> Self {
                    Self { $($field: patch.$field.unwrap_or_else(|| Clone::clone(&self.$field))),* }
                }
            }
        };
    };
}
pub(crate) use derive_patchable as Patchable;

#[derive(Clone, Debug, PartialEq)]
pub enum Change<T: Patchable> {
    /// As a step gave them. They are checked when they are applied, as the same keys in a file would be.
    Keys(Keys),
    Fields(Box<T::Patch>),
}

impl<T: Patchable> Change<T> {
    pub fn of(set: impl FnOnce(&mut T::Patch)) -> Self {
        let mut patch = T::Patch::default();
        set(&mut patch);
        Self::Fields(Box::new(patch))
    }

    pub fn between(before: &T, after: T) -> Self {
        Self::Fields(Box::new(before.patch_to(after, |_| false)))
    }

    /// The fields that it sets in `current`.
    pub fn patch_for(&self, current: &T) -> Result<T::Patch> {
        match self {
            Self::Keys(keys) => Ok(current.patch_to(patched(current, keys)?, |field| keys.contains_key(field))),
            Self::Fields(patch) => Ok(T::Patch::clone(patch)),
        }
    }

    pub fn applied_to(&self, current: &T) -> Result<T> {
        Ok(current.with_patch(self.patch_for(current)?))
    }

    /// The keys as a step spelled them. A panel has none, since it offers only fields that can be set.
    pub fn keys(&self) -> Option<&Keys> {
        if let Self::Keys(keys) = self { Some(keys) } else { None }
    }
}

impl<T: Patchable> Default for Change<T> {
    fn default() -> Self {
        Self::Fields(Box::default())
    }
}

impl<'de, T: Patchable> Deserialize<'de> for Change<T> {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        Keys::deserialize(from).map(Self::Keys)
    }
}

#[cfg(test)]
mod tests {
    use macro_rules_attribute::macro_rules_derive;
    use serde_json::json;

    use super::*;
    use crate::checked::keys;

    #[macro_rules_derive(Patchable!)]
    #[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
    pub struct Size {
        pub width: u8,
        pub height: u8,
    }

    #[test]
    fn two_changes_made_from_one_value_both_last() {
        let start = Size { width: 1, height: 1 };
        let wider = Change::between(&start, Size { width: 2, ..start });
        let taller = Change::between(&start, Size { height: 3, ..start });
        assert_eq!(taller.applied_to(&wider.applied_to(&start).unwrap()).unwrap(), Size { width: 2, height: 3 });
    }

    #[test]
    fn a_key_counts_as_set_even_at_its_present_value() {
        let patch = Change::Keys(keys(json!({ "width": 1 }))).patch_for(&Size { width: 1, height: 1 }).unwrap();
        assert_eq!((patch.width, patch.height), (Some(1), None));
    }
}
