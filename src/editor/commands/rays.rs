//! A ray as a step gives it: six numbers, for its origin and its direction.

use anyhow::{Context, Result};
use serde::de::{Deserialize, Deserializer, Error};

use crate::checked::Numbers;
use crate::geometry::{Ray, Vec3, unit};

pub fn ray_of(Numbers([x, y, z, across, up, along]): Numbers<6>) -> Result<Ray> {
    let direction = unit(Vec3::new(across, up, along)).context("a ray's direction cannot be zero")?;
    Ok(Ray::new(Vec3::new(x, y, z), direction))
}

pub fn optional<'de, D: Deserializer<'de>>(from: D) -> Result<Option<Ray>, D::Error> {
    Option::deserialize(from)?.map(ray_of).transpose().map_err(Error::custom)
}
