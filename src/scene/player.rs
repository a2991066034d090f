//! The scene's settings for whoever enters it.

use serde::{Deserialize, Serialize};

use crate::checked::{self, Numbers};
use crate::forces::LayerIndex;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Player {
    /// Of the feet. Left out, the walker finds a place to stand.
    pub position: Option<Numbers<3>>,
    #[serde(deserialize_with = "checked::within::<1, 10_000, 100, _>")]
    pub height: f32,
    #[serde(deserialize_with = "checked::positive")]
    pub mass: f32,
    #[serde(deserialize_with = "checked::within::<0, 100, 1, _>")]
    pub walk_speed: f32,
    #[serde(deserialize_with = "checked::within::<0, 100, 1, _>")]
    pub run_speed: f32,
    #[serde(deserialize_with = "checked::within::<0, 1000, 1, _>")]
    pub jump_height: f32,
    /// The share of its grip on the ground that it keeps in the air.
    #[serde(deserialize_with = "checked::share")]
    pub air_control: f32,
    /// Degrees.
    #[serde(deserialize_with = "checked::within::<1, 89, 1, _>")]
    pub slope_limit: f32,
    pub jetpack: bool,
    /// Seconds of flight.
    #[serde(deserialize_with = "checked::positive")]
    pub fuel: f32,
    pub layer: LayerIndex,
}

impl Default for Player {
    fn default() -> Self {
        Self {
            position: None,
            height: 1.8,
            mass: 70.0,
            walk_speed: 3.0,
            run_speed: 6.0,
            jump_height: 1.2,
            air_control: 0.25,
            slope_limit: 50.0,
            jetpack: true,
            fuel: 3.0,
            layer: LayerIndex::default(),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Shot {
    pub eye: Numbers<3>,
    pub target: Numbers<3>,
}
