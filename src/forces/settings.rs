//! What a designer sets: the keys of a force, and the types that forces come in.

use anyhow::{Result, anyhow, ensure};
use macro_rules_attribute::macro_rules_derive;
use serde::{Deserialize, Serialize};

use crate::checked::{self, Patchable};
use crate::geometry::{Shape, Vec3, Volume};
use crate::material::Srgb;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum ForceKind {
    Surface,
    Collider,
    Zone,
    Point,
    Global,
}

/// How the weight falls beyond the full-strength range.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Curve {
    Linear,
    /// `(range / distance)²`, without end, or cut off at `range + falloff` if `falloff` is not 0.
    InverseSquare,
}

/// One of the 32 layers that a body can be on.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(try_from = "i64")]
pub struct LayerIndex(u8);

impl LayerIndex {
    pub fn all() -> impl Iterator<Item = Self> {
        (0..32).map(Self)
    }

    pub fn number(self) -> u8 {
        self.0
    }

    pub(super) fn bit(self) -> u32 {
        1 << self.0
    }
}

impl TryFrom<i64> for LayerIndex {
    type Error = String;

    fn try_from(number: i64) -> Result<Self, String> {
        (0..32)
            .contains(&number)
            .then_some(Self(number as u8))
            .ok_or_else(|| format!("there is no layer {number}; layers go from 0 to 31"))
    }
}

#[macro_rules_derive(Patchable!)]
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Force {
    pub kind: ForceKind,
    #[serde(rename = "type")]
    pub type_name: String,
    #[serde(deserialize_with = "checked::finite")]
    pub strength: f32,
    #[serde(deserialize_with = "checked::not_negative")]
    pub range: f32,
    #[serde(deserialize_with = "checked::not_negative")]
    pub falloff: f32,
    pub curve: Curve,
    /// Left out, it depends on the kind.
    pub importance: Option<i32>,
    #[serde(rename = "override")]
    pub overrides: bool,
    pub additive: bool,
    pub invert: bool,
    pub enabled: bool,
    pub preview: bool,
    #[serde(with = "checked::direction")]
    pub direction: Vec3,
    /// `direction` does not turn with the object.
    pub world_axes: bool,
    /// The layer mask. Left out, all layers.
    pub layers: Option<Vec<LayerIndex>>,
    pub shape: Option<Shape>,
    /// A model file that stands in for the object's shape.
    pub model: Option<String>,
    /// A Surface pulls only where its object has paint in this channel.
    pub paint: Option<String>,
    /// If there are any, it acts only inside these.
    pub within: Vec<Volume>,
}

impl Default for Force {
    fn default() -> Self {
        Self {
            kind: ForceKind::Surface,
            type_name: "acceleration".into(),
            strength: 9.81,
            range: 5.0,
            falloff: 0.0,
            curve: Curve::Linear,
            importance: None,
            overrides: false,
            additive: false,
            invert: false,
            enabled: true,
            preview: false,
            direction: -Vec3::y(),
            world_axes: false,
            layers: None,
            shape: None,
            model: None,
            paint: None,
            within: Vec::new(),
        }
    }
}

impl Force {
    /// Gravity that stays down however its object is turned.
    pub fn plain_gravity() -> Self {
        Self { kind: ForceKind::Global, world_axes: true, ..Self::default() }
    }

    /// The pull of a path that someone of this height can walk, whichever way it faces.
    pub fn of_paint(channel: &str, height: f32) -> Self {
        Self {
            paint: Some(channel.into()),
            overrides: true,
            range: height * 0.9,
            falloff: height * 0.45,
            ..Self::default()
        }
    }

    pub fn importance(&self) -> i32 {
        self.importance.unwrap_or(i32::from(self.kind != ForceKind::Global))
    }

    /// Lower ranks win: overrides first; then importances of 1, 2, 3, ..., then -1, -2, ..., and 0 last.
    pub fn rank(&self) -> u64 {
        let importance = self.importance();
        let group: u64 = match importance {
            1.. => 0,
            ..0 => 1,
            0 => 2,
        };
        u64::from(!self.overrides) << 40 | group << 36 | u64::from(importance.unsigned_abs())
    }

    pub fn has_direction(&self) -> bool {
        matches!(self.kind, ForceKind::Zone | ForceKind::Global)
    }

    pub fn has_shape(&self) -> bool {
        matches!(self.kind, ForceKind::Surface | ForceKind::Zone)
    }

    /// Checks the keys against each other.
    pub fn check(&self) -> Result<()> {
        ensure!(self.shape.is_none() || self.model.is_none(), "a force takes `shape` or `model`, not both");
        let is_own_surface = self.kind == ForceKind::Surface && self.shape.is_none() && self.model.is_none();
        ensure!(
            self.paint.is_none() || is_own_surface,
            "`paint` is for a `surface` force with no `shape` or `model` of its own"
        );
        let needs_range = self.curve == Curve::InverseSquare && !self.has_direction();
        ensure!(
            !needs_range || self.range > 0.0,
            "an inverse-square force needs a `range` above 0, where it is at full strength"
        );
        Ok(())
    }
}

/// What a type's vector does to a body in one step.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum ForceMode {
    Force,
    #[default]
    Acceleration,
    Impulse,
    VelocityChange,
    /// Nothing: the type is there to be probed.
    None,
}

impl ForceMode {
    /// The acceleration that one unit amounts to, over a step of `seconds`.
    pub fn gain(self, mass: f32, seconds: f32) -> f32 {
        match self {
            Self::Force => 1.0 / mass,
            Self::Acceleration => 1.0,
            Self::Impulse => 1.0 / (mass * seconds),
            Self::VelocityChange => 1.0 / seconds,
            Self::None => 0.0,
        }
    }
}

#[macro_rules_derive(Patchable!)]
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ForceType {
    pub name: String,
    #[serde(default = "ForceType::default_color")]
    pub color: Srgb,
    #[serde(default)]
    pub mode: ForceMode,
    /// The walker stands up against it.
    #[serde(default)]
    pub gravity: bool,
    /// Left out, this type alone.
    #[serde(default)]
    pub masked_by: Option<Vec<String>>,
}

impl ForceType {
    fn default_color() -> Srgb {
        Srgb::hex(0x5fe3c0)
    }

    pub fn named(name: &str) -> Self {
        Self {
            name: name.into(),
            color: Self::default_color(),
            mode: ForceMode::default(),
            gravity: false,
            masked_by: None,
        }
    }

    pub fn is_masked_by(&self, other: &str) -> bool {
        self.masked_by.as_ref().map_or(self.name == other, |names| names.iter().any(|name| name == other))
    }
}

/// The four built-in types, then those of the scene.
#[derive(Clone, Debug, PartialEq)]
pub struct ForceTypes(Vec<ForceType>);

impl Default for ForceTypes {
    fn default() -> Self {
        let built_in = [
            ("acceleration", ForceMode::Acceleration, 0x6cb6ff),
            ("force", ForceMode::Force, 0x8ee37a),
            ("impulse", ForceMode::Impulse, 0xffb454),
            ("velocity_change", ForceMode::VelocityChange, 0xf08be0),
        ];
        let define = |(name, mode, color)| ForceType {
            mode,
            color: Srgb::hex(color),
            gravity: mode == ForceMode::Acceleration,
            ..ForceType::named(name)
        };
        Self(built_in.map(define).into())
    }
}

impl ForceTypes {
    /// Masks are sets of bits.
    const MOST: usize = 64;

    pub fn all(&self) -> &[ForceType] {
        &self.0
    }

    pub fn index_of(&self, name: &str) -> Result<usize> {
        let names = || self.0.iter().map(|known| known.name.as_str());
        names().position(|known| known == name).ok_or_else(|| anyhow!(checked::unknown("force type", name, names())))
    }

    /// Adds a type, or replaces the one of that name.
    pub fn define(&mut self, defined: ForceType) -> Result<()> {
        ensure!(!defined.name.trim().is_empty(), "a force type needs a name");
        match self.index_of(&defined.name) {
            Ok(index) => self.0[index] = defined,
            Err(_) => {
                ensure!(self.0.len() < Self::MOST, "a scene can have at most {} force types", Self::MOST);
                self.0.push(defined);
            }
        }
        Ok(())
    }

    /// Checks that the types which mask this one exist.
    pub fn check(&self, defined: &ForceType) -> Result<()> {
        defined.masked_by.iter().flatten().try_for_each(|name| self.index_of(name).map(drop))
    }
}
