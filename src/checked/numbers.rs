//! Serde helpers that refuse bad numbers as they are read, so scene files and script steps share one set of checks.

use nalgebra::{Quaternion, SVector};
use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

/// Beyond this, `f32` cannot tell centimetres apart by a wide margin, and squares of products overflow.
pub const LARGEST: f32 = 1e9;
/// Of exposure, either way. It brings a light of [`LARGEST`] down to 1.
pub const MOST_STOPS: f32 = 30.0;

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

pub fn optional_not_negative<'de, D: Deserializer<'de>>(from: D) -> Result<Option<f32>, D::Error> {
    Option::<f32>::deserialize(from)?.map(|value| check(value, value >= 0.0, "0 or more, not negative")).transpose()
}

pub fn optional_stops<'de, D: Deserializer<'de>>(from: D) -> Result<Option<f32>, D::Error> {
    let stops = |value: f32| check(value, value.abs() <= MOST_STOPS, &format!("from -{MOST_STOPS} to {MOST_STOPS}"));
    Option::<f32>::deserialize(from)?.map(stops).transpose()
}

pub fn optional_direction<'de, D: Deserializer<'de>>(from: D) -> Result<Option<Numbers<3>>, D::Error> {
    match Option::<Numbers<3>>::deserialize(from)? {
        Some(direction) if direction.vector().norm() <= 1e-12 => Err(Error::custom("a direction cannot be zero")),
        direction => Ok(direction),
    }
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
        // One that was taken out of a badly sheared matrix can be a little long or short.
        to.collect_seq(&normalised(**rotation).unwrap_or(*rotation).coords)
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(from: D) -> Result<UnitQuaternion<f32>, D::Error> {
        normalised(Quaternion::from(Numbers::<4>::deserialize(from)?.0))
            .ok_or_else(|| Error::custom("a rotation cannot be all zeros"))
    }

    fn normalised(quaternion: Quaternion<f32>) -> Option<UnitQuaternion<f32>> {
        // Normalising twice moves the last bit, which would look like an edit.
        if (quaternion.norm() - 1.0).abs() < 1e-6 {
            return Some(UnitQuaternion::new_unchecked(quaternion));
        }
        UnitQuaternion::try_new(quaternion, 1e-12)
    }

    #[test]
    fn a_rotation_is_written_as_it_will_be_read() {
        let long = UnitQuaternion::new_unchecked(Quaternion::new(0.50001, 0.50001, 0.50001, 0.50001));
        let written = serialize(&long, serde_json::value::Serializer).unwrap();
        assert_eq!(serialize(&deserialize(&written).unwrap(), serde_json::value::Serializer).unwrap(), written);
    }
}
