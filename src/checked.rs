//! Serde helpers that refuse bad numbers as they are read, so scene files and script steps share one set of checks.

use nalgebra::{Quaternion, SVector};
use serde::de::{DeserializeOwned, Error};
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use serde_json::Value;

/// Beyond this, `f32` cannot tell centimetres apart by a wide margin, and squares of products overflow.
pub const LARGEST: f32 = 1e9;

fn check<E: Error>(value: f32, is_good: bool, wanted: &str) -> Result<f32, E> {
    if !value.is_finite() {
        Err(E::custom(format!("{value} is not a finite number")))
    } else if value.abs() > LARGEST {
        Err(E::custom(format!("{value:e} is beyond the limit of {LARGEST:e}")))
    } else if is_good {
        Ok(value)
    } else {
        Err(E::custom(format!("{value} is out of range: it must be {wanted}")))
    }
}

pub fn finite<'de, D: Deserializer<'de>>(from: D) -> Result<f32, D::Error> {
    check(f32::deserialize(from)?, true, "")
}

pub fn positive<'de, D: Deserializer<'de>>(from: D) -> Result<f32, D::Error> {
    f32::deserialize(from).and_then(|value| check(value, value > 0.0, "more than 0"))
}

pub fn not_negative<'de, D: Deserializer<'de>>(from: D) -> Result<f32, D::Error> {
    f32::deserialize(from).and_then(|value| check(value, value >= 0.0, "0 or more, not negative"))
}

/// From `LOW` to `HIGH`, both counted in `1 / PER`.
pub fn within<'de, const LOW: u16, const HIGH: u16, const PER: u16, D: Deserializer<'de>>(
    from: D,
) -> Result<f32, D::Error> {
    let [low, high] = [LOW, HIGH].map(|end| f32::from(end) / f32::from(PER));
    f32::deserialize(from)
        .and_then(|value| check(value, (low..=high).contains(&value), &format!("from {low} to {high}")))
}

pub fn count<'de, const LOW: u8, const HIGH: u8, D: Deserializer<'de>>(from: D) -> Result<u8, D::Error> {
    let value = f32::deserialize(from)?;
    let is_good = value.fract() == 0.0 && (f32::from(LOW)..=f32::from(HIGH)).contains(&value);
    check(value, is_good, &format!("a whole number from {LOW} to {HIGH}")).map(|value| value as u8)
}

pub fn share<'de, D: Deserializer<'de>>(from: D) -> Result<f32, D::Error> {
    within::<0, 1, 1, D>(from)
}

pub fn optional_share<'de, D: Deserializer<'de>>(from: D) -> Result<Option<f32>, D::Error> {
    Option::<f32>::deserialize(from)?.map(|value| check(value, (0.0..=1.0).contains(&value), "from 0 to 1")).transpose()
}

pub fn sizes<'de, const N: usize, D: Deserializer<'de>>(from: D) -> Result<[f32; N], D::Error> {
    let sizes = Numbers::<N>::deserialize(from)?.0;
    sizes.iter().try_for_each(|&size| check(size, size > 0.0, "more than 0").map(drop)).map(|()| sizes)
}

/// Exactly `N` finite numbers.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Numbers<const N: usize>(pub [f32; N]);

impl<const N: usize> Numbers<N> {
    pub fn vector(self) -> SVector<f32, N> {
        self.0.into()
    }
}

impl<const N: usize> From<SVector<f32, N>> for Numbers<N> {
    fn from(vector: SVector<f32, N>) -> Self {
        Self(vector.into())
    }
}

impl<'de, const N: usize> Deserialize<'de> for Numbers<N> {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        let values = Vec::<f32>::deserialize(from)?;
        values.iter().try_for_each(|&value| check(value, true, "").map(drop))?;
        let count = values.len();
        values.try_into().map(Self).map_err(|_| Error::custom(format!("expected {N} numbers, not {count}")))
    }
}

impl<const N: usize> Serialize for Numbers<N> {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        to.collect_seq(self.0)
    }
}

pub mod vector {
    use super::*;

    pub fn serialize<S: Serializer>(vector: &SVector<f32, 3>, to: S) -> Result<S::Ok, S::Error> {
        to.collect_seq(vector)
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(from: D) -> Result<SVector<f32, 3>, D::Error> {
        Numbers::deserialize(from).map(Numbers::vector)
    }
}

pub mod direction {
    pub use super::vector::serialize;
    use super::*;

    pub fn deserialize<'de, D: Deserializer<'de>>(from: D) -> Result<SVector<f32, 3>, D::Error> {
        let direction = vector::deserialize(from)?;
        (direction.norm() > 1e-12).then_some(direction).ok_or_else(|| Error::custom("a direction cannot be zero"))
    }
}

/// `[x, y, z, w]`, of any length but zero.
pub mod rotation {
    use nalgebra::UnitQuaternion;

    use super::*;

    pub fn serialize<S: Serializer>(rotation: &UnitQuaternion<f32>, to: S) -> Result<S::Ok, S::Error> {
        to.collect_seq(&rotation.coords)
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(from: D) -> Result<UnitQuaternion<f32>, D::Error> {
        let quaternion = Quaternion::from(Numbers::<4>::deserialize(from)?.0);
        // Normalising twice moves the last bit, which would look like an edit.
        if (quaternion.norm() - 1.0).abs() < 1e-6 {
            return Ok(UnitQuaternion::new_unchecked(quaternion));
        }
        UnitQuaternion::try_new(quaternion, 1e-12).ok_or_else(|| Error::custom("a rotation cannot be all zeros"))
    }
}

/// Some of the keys of a struct, with new values. `null` puts a key back to its default.
pub type Keys = serde_json::Map<String, Value>;

/// The keys of a `json!({..})`.
pub fn keys(object: Value) -> Keys {
    if let Value::Object(keys) = object { keys } else { Keys::new() }
}

/// With the few digits that tell an `f32` from its neighbours, rather than all those of the `f64` that JSON makes of it.
pub fn json_number(value: f32) -> Value {
    (value + 0.0).to_string().parse::<f64>().map_or(Value::Null, Value::from)
}

pub fn json_numbers<'a>(values: impl IntoIterator<Item = &'a f32>) -> Value {
    values.into_iter().copied().map(json_number).collect()
}

fn keys_of(value: &impl Serialize) -> Keys {
    serde_json::to_value(value).and_then(serde_json::from_value).unwrap_or_default()
}

pub fn key_names<T: Serialize + Default>() -> impl Iterator<Item = String> {
    keys_of(&T::default()).into_iter().map(|(key, _)| key)
}

/// `value` with these keys changed, and checked as if it had been read from a file.
pub fn patched<T: Serialize + DeserializeOwned>(value: &T, changes: &Keys) -> anyhow::Result<T> {
    let mut keys = keys_of(value);
    keys.extend(changes.clone());
    keys.retain(|_, value| !value.is_null());
    serde_path_to_error::deserialize(Value::Object(keys)).map_err(|error| {
        let (key, message) = (error.path().to_string(), with_suggestion(&error.inner().to_string()));
        anyhow::anyhow!(if message.starts_with("unknown key") { message } else { format!("{key}: {message}") })
    })
}

/// The keys that turn `before` into `after`.
pub fn difference<T: Serialize>(before: &T, after: &T) -> Keys {
    let (before, mut after) = (keys_of(before), keys_of(after));
    before.keys().for_each(|key| _ = after.entry(key).or_insert(Value::Null));
    after.retain(|key, value| before.get(key) != Some(value));
    after
}

/// `Tree` for `Tree 2`, and `None` for a name that does not end in a number.
pub fn without_number(name: &str) -> Option<&str> {
    name.rsplit_once(' ').filter(|(_, number)| number.parse::<u32>().is_ok()).map(|(stem, _)| stem)
}

/// A message about a name that is not known, with the nearest one that is.
pub fn unknown<'a>(what: &str, name: &str, known: impl IntoIterator<Item = &'a str>) -> String {
    const MOST_LISTED: usize = 12;
    let known: Vec<&str> = known.into_iter().collect();
    let likeness = |other: &str| strsim::normalized_damerau_levenshtein(&name.to_lowercase(), &other.to_lowercase());
    match known.iter().rev().max_by(|a, b| likeness(a).total_cmp(&likeness(b))) {
        Some(nearest) if likeness(nearest) >= 0.5 => format!("unknown {what} `{name}`; did you mean `{nearest}`?"),
        Some(_) if known.len() <= MOST_LISTED => {
            format!("unknown {what} `{name}`; expected one of {}", known.join(", "))
        }
        Some(nearest) => format!("unknown {what} `{name}`; the nearest is `{nearest}`"),
        None => format!("unknown {what} `{name}`"),
    }
}

/// Rewords serde's list of all that it expected as the one name that was probably meant.
pub fn with_suggestion(message: &str) -> String {
    let mut names = message.split('`').skip(1).step_by(2);
    let kinds = [("unknown field", "key"), ("unknown variant", "name")];
    match (kinds.iter().find(|(start, _)| message.starts_with(start)), names.next()) {
        (Some((_, what)), Some(name)) => unknown(what, name, names),
        _ => message.replace("missing field", "missing key").replace("expected f32", "expected a number"),
    }
}
