//! What the user sets about how the frame behaves.

use anyhow::{Result, ensure};
use macro_rules_attribute::macro_rules_derive;
use serde::{Deserialize, Serialize};

use crate::checked::{self, Patchable};
use crate::input::Pointer;
use crate::paint::Axis;

/// The point that stays where it is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Pivot {
    /// The opposite corner or face. A turn has none, and goes about the centre.
    Opposite,
    Centre,
    Origin,
}

/// The axes that arrows, planes and locks go by.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Space {
    World,
    Own,
    /// The object's own, tipped until +Y is against gravity.
    Gravity,
}

#[macro_rules_derive(Patchable!)]
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct FrameOptions {
    /// The snapping modifier turns this over.
    pub snap: bool,
    #[serde(deserialize_with = "checked::positive")]
    pub snap_factor: f32,
    #[serde(deserialize_with = "checked::positive")]
    pub snap_degrees: f32,
    #[serde(deserialize_with = "checked::positive")]
    pub snap_metres: f32,
    pub pivot: Pivot,
    /// The frame has arrows and squares beside it, a group is dragged by any member, and the start even where it is no
    /// object.
    pub movers: bool,
    pub space: Space,
    /// A move keeps to this axis.
    pub axis: Option<Axis>,
    /// The same, until the next drag ends.
    pub lock: Option<Axis>,
    /// What stands on a surface slides over it, and is attached to what it ends on. A world does not.
    pub slide: bool,
    /// A move slides the object over what is under the pointer, standing up against gravity.
    pub drop: bool,
    #[serde(deserialize_with = "checked::positive")]
    pub smallest: f32,
    #[serde(deserialize_with = "checked::positive")]
    pub largest: f32,
}

impl Default for FrameOptions {
    fn default() -> Self {
        Self {
            snap: false,
            snap_factor: 0.1,
            snap_degrees: 15.0,
            snap_metres: 0.25,
            pivot: Pivot::Opposite,
            movers: false,
            space: Space::World,
            axis: None,
            lock: None,
            slide: false,
            drop: false,
            smallest: 1e-3,
            largest: 1e5,
        }
    }
}

impl FrameOptions {
    pub fn check(&self) -> Result<()> {
        ensure!(self.smallest <= self.largest, "`smallest` cannot be above `largest`");
        Ok(())
    }

    /// To the nearest step, if snapping is on.
    pub fn snapped(&self, value: f32, step: f32, pointer: &Pointer) -> f32 {
        if pointer.modifiers.snap != self.snap { (value / step).round() * step } else { value }
    }

    /// `factor`, as far as it keeps a scale of this size within the limits, or at least no further outside them.
    pub fn limit(&self, factor: f32, size: f32) -> f32 {
        factor.clamp((self.smallest / size.abs()).min(1.0), (self.largest / size.abs()).max(1.0))
    }
}
