//! A brush's settings, and the marks that they make of one point of a stroke.

use macro_rules_attribute::macro_rules_derive;
use serde::{Deserialize, Serialize};

use crate::checked::{self, Patchable};
use crate::geometry::Vec2;
use crate::material::Srgb;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum BrushKind {
    #[default]
    Brush,
    Eraser,
    Fill,
    Eyedropper,
    Smudge,
    Blur,
    Clone,
    /// It chooses the islands or faces that the others are limited to.
    Limit,
}

impl BrushKind {
    /// Whether it moves the paint that is there, and has none of its own.
    pub fn retouches(self) -> bool {
        matches!(self, Self::Smudge | Self::Blur | Self::Clone)
    }

    pub fn lays_dabs(self) -> bool {
        self.retouches() || matches!(self, Self::Brush | Self::Eraser)
    }

    pub fn other(self) -> Self {
        if self == Self::Eraser { Self::Brush } else { Self::Eraser }
    }
}

/// How far a fill goes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Extent {
    Object,
    /// One node of a model.
    Part,
    Material,
    Island,
    Face,
    /// All that is like the colour under the pointer, joined to it or not.
    Color,
}

/// How a dab meets the model.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Align {
    /// It lies on the surface, and wraps round it.
    Surface,
    /// It is projected along the pointer's ray, onto what that can see.
    View,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Axis {
    X,
    Y,
    Z,
}

#[macro_rules_derive(Patchable!)]
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Brush {
    pub color: Srgb,
    /// The diameter in metres.
    #[serde(deserialize_with = "checked::positive")]
    pub size: f32,
    /// The diameter in the UV view, in texels.
    #[serde(deserialize_with = "checked::within::<1, 16384, 1, _>")]
    pub uv_size: f32,
    /// 0 is a smoothstep from the centre; 1 is a hard, antialiased edge.
    #[serde(deserialize_with = "checked::share")]
    pub hardness: f32,
    /// The most that one stroke can cover.
    #[serde(deserialize_with = "checked::share")]
    pub opacity: f32,
    /// How much each dab adds.
    #[serde(deserialize_with = "checked::share")]
    pub flow: f32,
    /// The share of the diameter between dabs; 0 is one dab for each input sample.
    #[serde(deserialize_with = "checked::within::<0, 10, 1, _>")]
    pub spacing: f32,
    /// A built-in tip's name, or an image's path. Left out, the tip is round.
    pub tip: Option<String>,
    /// Degrees anticlockwise, before the tip is squashed.
    #[serde(deserialize_with = "checked::finite")]
    pub tip_rotation: f32,
    /// The tip's height as a share of its length.
    #[serde(deserialize_with = "checked::within::<1, 100, 100, _>")]
    pub width: f32,
    /// Degrees anticlockwise, after the tip is squashed.
    #[serde(deserialize_with = "checked::finite")]
    pub angle: f32,
    /// The angle counts from the stroke's direction.
    pub follow: bool,
    /// In diameters, each way.
    #[serde(deserialize_with = "checked::within::<0, 10, 1, _>")]
    pub scatter_across: f32,
    #[serde(deserialize_with = "checked::within::<0, 10, 1, _>")]
    pub scatter_along: f32,
    /// Dabs at each point.
    #[serde(deserialize_with = "checked::count::<1, 32, _>")]
    pub count: u8,
    /// Each takes away up to this share of its setting; for the two angles, turns by up to this share of a half turn.
    #[serde(deserialize_with = "checked::share")]
    pub jitter_size: f32,
    #[serde(deserialize_with = "checked::share")]
    pub jitter_width: f32,
    #[serde(deserialize_with = "checked::share")]
    pub jitter_hardness: f32,
    #[serde(deserialize_with = "checked::share")]
    pub jitter_angle: f32,
    #[serde(deserialize_with = "checked::share")]
    pub jitter_tip_rotation: f32,
    #[serde(deserialize_with = "checked::share")]
    pub jitter_count: f32,
    pub pressure_size: bool,
    pub pressure_flow: bool,
    /// Pressure is raised to this power: below 1 a light touch does more.
    #[serde(deserialize_with = "checked::within::<1, 100, 10, _>")]
    pub pressure_curve: f32,
    /// The brush trails the pointer by this many diameters.
    #[serde(deserialize_with = "checked::within::<0, 20, 1, _>")]
    pub stabiliser: f32,
    pub symmetry: Vec<Axis>,
    pub fill: Extent,
    /// For a fill by colour: the most that a colour may differ, where black and white differ by 1.
    #[serde(deserialize_with = "checked::share", skip_serializing_if = "is_default_tolerance")]
    pub tolerance: f32,
    /// Left out, dabs are projected; and a preset leaves it as it is.
    pub align: Option<Align>,
    /// How far the paint runs, in metres.
    #[serde(deserialize_with = "checked::within::<0, 1000, 1, _>", skip_serializing_if = "is_dry")]
    pub drip: f32,
    /// Set by the Gravity preset. No stroke reads it: the editor turns it into a channel to paint and a force to add.
    pub gravity: bool,
}

/// Enough for the shading that is painted into one colour of a palette.
const DEFAULT_TOLERANCE: f32 = 0.3;

fn is_default_tolerance(tolerance: &f32) -> bool {
    *tolerance == DEFAULT_TOLERANCE
}

fn is_dry(drip: &f32) -> bool {
    *drip == 0.0
}

impl Default for Brush {
    fn default() -> Self {
        Self {
            color: Srgb::hex(0xe5484d),
            size: 0.1,
            uv_size: 32.0,
            hardness: 0.8,
            opacity: 1.0,
            flow: 1.0,
            spacing: 0.1,
            tip: None,
            tip_rotation: 0.0,
            width: 1.0,
            angle: 0.0,
            follow: false,
            scatter_across: 0.0,
            scatter_along: 0.0,
            count: 1,
            jitter_size: 0.0,
            jitter_width: 0.0,
            jitter_hardness: 0.0,
            jitter_angle: 0.0,
            jitter_tip_rotation: 0.0,
            jitter_count: 0.0,
            pressure_size: true,
            pressure_flow: true,
            pressure_curve: 1.0,
            stabiliser: 0.0,
            symmetry: Vec::new(),
            fill: Extent::Object,
            tolerance: DEFAULT_TOLERANCE,
            align: None,
            drip: 0.0,
            gravity: false,
        }
    }
}

/// One dab's share of a brush. Angles are in radians.
#[derive(Clone, Copy)]
pub(super) struct Mark {
    pub size: f32,
    pub width: f32,
    pub hardness: f32,
    pub flow: f32,
    pub angle: f32,
    pub tip_rotation: f32,
    /// Along the stroke and across it.
    pub offset: Vec2,
}

impl Brush {
    pub fn follows_surface(&self) -> bool {
        self.align == Some(Align::Surface)
    }

    /// At full pressure, with nothing left to chance.
    pub(super) fn plain_mark(&self) -> Mark {
        let Self { size, width, hardness, flow, .. } = *self;
        let (angle, tip_rotation) = (self.angle.to_radians(), self.tip_rotation.to_radians());
        Mark { size, width, hardness, flow, angle, tip_rotation, offset: Vec2::zeros() }
    }

    fn pressed(&self, pressure: f32) -> f32 {
        pressure.clamp(0.0, 1.0).powf(self.pressure_curve)
    }

    pub(super) fn size_under(&self, pressure: f32) -> f32 {
        self.size * if self.pressure_size { 0.25 + 0.75 * self.pressed(pressure) } else { 1.0 }
    }

    /// Chance is seeded by the point's index in its stroke, so a stroke is the same at any speed.
    pub(super) fn marks(&self, pressure: f32, index: u64) -> impl Iterator<Item = Mark> {
        let mut random = fastrand::Rng::with_seed(index);
        let (size, flow) =
            (self.size_under(pressure), self.flow * if self.pressure_flow { self.pressed(pressure) } else { 1.0 });
        let count = (f32::from(self.count) * (1.0 - self.jitter_count * random.f32())).ceil() as u8;
        (0..count).map(move |_| {
            let [smaller, thinner, softer] =
                [self.jitter_size, self.jitter_width, self.jitter_hardness].map(|jitter| 1.0 - jitter * random.f32());
            let [angle, tip_rotation, along, across] =
                [self.jitter_angle * 180.0, self.jitter_tip_rotation * 180.0, self.scatter_along, self.scatter_across]
                    .map(|most| most * (random.f32() * 2.0 - 1.0));
            Mark {
                size: size * smaller.max(0.02),
                width: (self.width * thinner).max(0.01),
                hardness: self.hardness * softer,
                flow,
                angle: (self.angle + angle).to_radians(),
                tip_rotation: (self.tip_rotation + tip_rotation).to_radians(),
                offset: Vec2::new(along, across) * size,
            }
        })
    }
}
