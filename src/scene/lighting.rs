//! A scene's sky, sun and exposure.

use std::path::Path;

use macro_rules_attribute::macro_rules_derive;
use serde::{Deserialize, Serialize};
use strum::VariantArray;

use crate::checked::{self, Numbers, Patchable};
use crate::geometry::{Vec3, unit};
use crate::material::{Srgb, encode_srgb};
use crate::sky::{BuiltIn, Sky, Sun};

#[derive(Clone, Default, PartialEq)]
pub struct Lighting {
    pub environment: Environment,
    pub sun: SunSettings,
    /// What `environment.sky` names.
    pub sky: Sky,
}

#[macro_rules_derive(Patchable!)]
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Environment {
    pub sky: SkyName,
    /// Degrees about Y.
    #[serde(deserialize_with = "checked::finite")]
    pub rotation: f32,
    #[serde(deserialize_with = "checked::not_negative")]
    pub intensity: f32,
    /// In stops. `None` draws as 0, and is metered when the scene is opened.
    #[serde(deserialize_with = "checked::optional_stops")]
    pub exposure: Option<f32>,
    pub background: Background,
}

/// Each key that is left out is as the sky has it.
#[macro_rules_derive(Patchable!)]
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct SunSettings {
    /// Towards it, in the sky's axes.
    #[serde(deserialize_with = "checked::optional_direction")]
    pub direction: Option<Numbers<3>>,
    pub color: Option<Srgb>,
    /// Lux.
    #[serde(deserialize_with = "checked::optional_not_negative")]
    pub intensity: Option<f32>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub enum SkyName {
    BuiltIn(BuiltIn),
    File(String),
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub enum Background {
    #[default]
    Sky,
    Blurred,
    Color(Srgb),
}

impl Default for Environment {
    fn default() -> Self {
        let sky = SkyName::BuiltIn(BuiltIn::Space);
        Self { sky, rotation: 0.0, intensity: 1.0, exposure: None, background: Background::Sky }
    }
}

impl Lighting {
    pub fn under(sky: Sky) -> Self {
        let mut lighting = Self::default();
        lighting.set_sky(sky);
        lighting
    }

    /// With the sky that the keys name, if that is built in. One from a file is for the caller to read and set.
    pub fn of_keys(environment: Environment, sun: SunSettings) -> Self {
        let sky =
            if let SkyName::BuiltIn(built_in) = environment.sky { Sky::BuiltIn(built_in) } else { Sky::default() };
        Self { environment, sun, sky }
    }

    pub fn set_sky(&mut self, sky: Sky) {
        self.environment.sky = match &sky {
            Sky::BuiltIn(built_in) => SkyName::BuiltIn(*built_in),
            Sky::Image(image) => SkyName::File(image.source.to_string_lossy().into()),
        };
        self.sky = sky;
    }

    /// The sky's own sun, as the settings change it. A sky without one gets one as soon as any key is set.
    pub fn shining_sun(&self) -> Option<Sun> {
        let own = self.sky.sun().or((self.sun != SunSettings::default()).then(|| BuiltIn::Day.sun()))?;
        let color = self.sun.color.map_or(own.illuminance / own.illuminance.max(), Srgb::linear_rgb);
        Some(Sun {
            direction: self.sun.direction.and_then(|direction| unit(direction.vector())).unwrap_or(own.direction),
            illuminance: color * self.sun.intensity.unwrap_or(own.illuminance.max() * self.environment.intensity),
            radius: own.radius,
        })
    }

    /// The sun's direction, colour and lux, whether they are set or are the sky's.
    pub fn sun_keys(&self) -> (Vec3, Srgb, f32) {
        let sun = self.shining_sun().unwrap_or(Sun { illuminance: Vec3::zeros(), ..BuiltIn::Day.sun() });
        let lux = sun.illuminance.max();
        let tint = if lux > 0.0 { Srgb((sun.illuminance / lux).map(encode_srgb).into()) } else { Srgb::WHITE };
        (sun.direction, self.sun.color.unwrap_or(tint), self.sun.intensity.unwrap_or(lux))
    }
}

impl TryFrom<String> for SkyName {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        match text.trim().to_lowercase().parse() {
            Ok(built_in) => Ok(Self::BuiltIn(built_in)),
            Err(_) if Path::new(&text).extension().is_some() => Ok(Self::File(text)),
            Err(_) => Err(checked::unknown("sky", &text, BuiltIn::VARIANTS.iter().map(|sky| sky.name()))),
        }
    }
}

impl From<SkyName> for String {
    fn from(name: SkyName) -> Self {
        match name {
            SkyName::BuiltIn(built_in) => built_in.name().into(),
            SkyName::File(path) => path,
        }
    }
}

impl TryFrom<String> for Background {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        match text.trim() {
            "sky" => Ok(Self::Sky),
            "blurred" => Ok(Self::Blurred),
            other => Srgb::try_from(other.to_owned())
                .map(Self::Color)
                .map_err(|_| format!("\"{other}\" is not `sky`, `blurred` or a colour such as \"#303030\"")),
        }
    }
}

impl From<Background> for String {
    fn from(background: Background) -> Self {
        match background {
            Background::Sky => "sky".into(),
            Background::Blurred => "blurred".into(),
            Background::Color(color) => color.into(),
        }
    }
}
