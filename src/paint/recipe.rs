//! A material as steps and files have it: a table of keys, whose images may not have been read yet.

use std::convert::Infallible;
use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Context, Result, anyhow, bail, ensure};
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use serde_json::{Value, json};

use super::{ChannelValue, PaintMaterial, Pattern, Role, Tiling, height, library};
use crate::checked::{self, Keys, json_number};
use crate::material::Srgb;

const COMPONENTS: [&str; 3] = ["red", "green", "blue"];

#[derive(Clone, Debug, PartialEq)]
pub enum ImageSource {
    File(PathBuf),
    Pattern(Arc<Pattern>),
}

#[derive(Clone, Debug, PartialEq)]
pub struct Recipe(pub PaintMaterial<ImageSource>);

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct TilingKeys {
    image: String,
    #[serde(default = "one_metre", deserialize_with = "checked::positive")]
    size: f32,
    depth: Option<f32>,
    tint: Option<Srgb>,
    component: Option<String>,
    #[serde(default)]
    invert: bool,
}

fn one_metre() -> f32 {
    1.0
}

impl Recipe {
    pub fn of(material: &PaintMaterial) -> Self {
        let Ok(named) = material.with_images(|_, image| Ok::<_, Infallible>(ImageSource::Pattern(image.clone())));
        Self(named)
    }

    /// The material, if none of its images has to be read or made first.
    pub fn ready(&self) -> Option<PaintMaterial> {
        let pattern = |_, source: &ImageSource| match source {
            ImageSource::Pattern(pattern) if pattern.is_ready() => Ok(pattern.clone()),
            _ => Err(()),
        };
        self.0.with_images(pattern).ok()
    }

    pub fn from_keys(keys: &Keys) -> Result<Self> {
        let mut material = PaintMaterial::of([]);
        for (key, value) in keys.iter().filter(|(_, value)| !value.is_null()) {
            if key == "off" {
                let names = Vec::<String>::deserialize(value).context("off")?;
                material.switched_off = names.iter().map(|name| role_named(name)).collect::<Result<_>>()?;
            } else {
                let role = role_named(key)?;
                material.values.insert(role, value_of(role, value).with_context(|| key.clone())?);
            }
        }
        ensure!(material.laid().next().is_some(), "a material needs a channel that is switched on");
        Ok(Self(material))
    }

    pub fn to_keys(&self) -> Keys {
        let value = |value: &ChannelValue<ImageSource>| match value {
            ChannelValue::Color(color) => json!(color),
            ChannelValue::Number(number) => json_number(*number),
            ChannelValue::Image(tiling) => keys_of_tiling(tiling).into(),
        };
        let mut keys: Keys = self.0.values.iter().map(|(role, own)| (role.name().into(), value(own))).collect();
        if !self.0.switched_off.is_empty() {
            keys.insert("off".into(), self.0.switched_off.iter().map(|role| role.name()).collect());
        }
        keys
    }
}

fn role_named(name: &str) -> Result<Role> {
    let role = Role::DRIVING.into_iter().find(|role| role.name() == name);
    role.ok_or_else(|| anyhow!(checked::unknown("channel", name, Role::DRIVING.map(Role::name))))
}

fn metres_of_height(metres: f32) -> Result<f32> {
    let most = height::MOST_METRES;
    ensure!(metres.abs() <= most, "{metres} is out of range: it must be from -{most} to {most} metres");
    Ok(metres)
}

fn value_of(role: Role, value: &Value) -> Result<ChannelValue<ImageSource>> {
    Ok(match role {
        _ if value.is_object() => ChannelValue::Image(tiling_of(value)?),
        Role::Height => ChannelValue::Number(metres_of_height(checked::finite(value)?)?),
        _ if role.is_scalar() => ChannelValue::Number(checked::share(value)?),
        _ if value.is_string() => ChannelValue::Color(Srgb::deserialize(value)?),
        _ => bail!("{value} is not a colour; write it as \"#rrggbb\""),
    })
}

fn tiling_of(value: &Value) -> Result<Tiling<ImageSource>> {
    let keys: TilingKeys = serde_path_to_error::deserialize(value).map_err(|error| {
        let (key, message) = (error.path().to_string(), checked::with_suggestion(&error.inner().to_string()));
        anyhow!(if key == "." || message.starts_with("unknown key") { message } else { format!("{key}: {message}") })
    })?;
    let of_library = library::pattern(&keys.image);
    ensure!(of_library.is_some() || !keys.image.starts_with("library:"), "{} is not in the library", keys.image);
    let image = of_library.map_or_else(|| ImageSource::File(checked::typed_path(&keys.image)), ImageSource::Pattern);
    let component = |name: String| {
        let index = COMPONENTS.iter().position(|known| *known == name);
        index.ok_or_else(|| anyhow!(checked::unknown("component", &name, COMPONENTS)))
    };
    let plain = Tiling::new(image, keys.size);
    Ok(Tiling {
        depth: keys.depth.map(metres_of_height).transpose().context("depth")?.unwrap_or(plain.depth),
        tint: keys.tint.unwrap_or(plain.tint),
        component: keys.component.map(component).transpose()?,
        is_inverted: keys.invert,
        ..plain
    })
}

/// Without those that are at their defaults.
fn keys_of_tiling(tiling: &Tiling<ImageSource>) -> Keys {
    let name = match &tiling.image {
        ImageSource::File(path) => path.to_string_lossy().into_owned(),
        ImageSource::Pattern(pattern) => pattern.name.clone(),
    };
    let plain = Tiling::new((), tiling.size);
    let mut keys = checked::keys(json!({
        "image": name,
        "size": json_number(tiling.size),
        "depth": (tiling.depth != plain.depth).then(|| json_number(tiling.depth)),
        "tint": (tiling.tint != plain.tint).then_some(tiling.tint),
        "component": tiling.component.map(|index| COMPONENTS[index]),
        "invert": tiling.is_inverted.then_some(true),
    }));
    keys.retain(|_, value| !value.is_null());
    keys
}

impl Serialize for Recipe {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        self.to_keys().serialize(to)
    }
}

impl<'de> Deserialize<'de> for Recipe {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        Self::from_keys(&Keys::deserialize(from)?).map_err(|error| serde::de::Error::custom(format!("{error:#}")))
    }
}
