//! What a brush lays or a fill covers with: a value or an image for each of some channels.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use super::{Pattern, Role, pattern};
use crate::geometry::Vec2;
use crate::material::Srgb;

/// `I` is how it has its images: as patterns, or still [by name](super::Recipe).
#[derive(Clone, Debug, PartialEq)]
pub struct PaintMaterial<I = Arc<Pattern>> {
    pub values: BTreeMap<Role, ChannelValue<I>>,
    /// These keep their values, and are not laid.
    pub switched_off: BTreeSet<Role>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum ChannelValue<I = Arc<Pattern>> {
    Color(Srgb),
    /// From 0 to 1; or for height, metres.
    Number(f32),
    Image(Tiling<I>),
}

/// An image that is projected from three sides.
#[derive(Clone, Debug, PartialEq)]
pub struct Tiling<I = Arc<Pattern>> {
    pub image: I,
    /// The metres after which it repeats, across.
    pub size: f32,
    /// For height, the metres from black to white. Mid-grey is level.
    pub depth: f32,
    /// For a colour, what it is multiplied by.
    pub tint: Srgb,
    /// For one number, whether it is the red (0), the green or the blue. Left out, it is the grey.
    pub component: Option<usize>,
    /// A gloss map for roughness, or a normal map whose green points down.
    pub is_inverted: bool,
}

impl<I> Tiling<I> {
    pub fn new(image: I, size: f32) -> Self {
        Self { image, size, depth: size / 100.0, tint: Srgb::WHITE, component: None, is_inverted: false }
    }

    pub fn with_image<J>(&self, image: J) -> Tiling<J> {
        let Self { size, depth, tint, component, is_inverted, .. } = *self;
        Tiling { image, size, depth, tint, component, is_inverted }
    }
}

impl<I> ChannelValue<I> {
    /// What a channel starts with when it is switched on.
    pub fn usual(role: Role) -> Self {
        match role {
            Role::BaseColor | Role::Free => Self::Color(Srgb::hex(0xe5484d)),
            Role::Emissive => Self::Color(Srgb::hex(0xffc46b)),
            Role::Normal => Self::Color(Srgb::hex(0x8080ff)),
            Role::Roughness => Self::Number(0.5),
            Role::Metallic => Self::Number(0.0),
            Role::Occlusion => Self::Number(1.0),
            Role::Height => Self::Number(0.002),
        }
    }
}

impl PaintMaterial {
    /// What stands for it on a cursor or a paintball.
    pub fn mean_color(&self) -> Srgb {
        match self.laid_value(Role::BaseColor).or(self.laid_value(Role::Emissive)) {
            Some(ChannelValue::Color(color)) => *color,
            Some(ChannelValue::Image(Tiling { image, tint, .. })) => {
                let mean = pattern::sample(image.level_for(1.0), Vec2::zeros());
                Srgb(std::array::from_fn(|part| (mean[part] * f32::from(tint.0[part])) as u8))
            }
            Some(ChannelValue::Number(_)) | None => Srgb::hex(0xb4b8c8),
        }
    }
}

impl<I> PaintMaterial<I> {
    pub fn of(values: impl IntoIterator<Item = (Role, ChannelValue<I>)>) -> Self {
        Self { values: values.into_iter().collect(), switched_off: BTreeSet::new() }
    }

    /// Paint, as a person's brush starts with.
    pub fn usual() -> Self {
        Self::of([Role::BaseColor, Role::Roughness, Role::Metallic].map(|role| (role, ChannelValue::usual(role))))
    }

    /// Those that are switched on.
    pub fn laid(&self) -> impl Iterator<Item = (Role, &ChannelValue<I>)> {
        self.values.iter().map(|(role, value)| (*role, value)).filter(|(role, _)| !self.switched_off.contains(role))
    }

    pub fn laid_value(&self, role: Role) -> Option<&ChannelValue<I>> {
        self.values.get(&role).filter(|_| !self.switched_off.contains(&role))
    }

    /// Gives a channel a value, and switches it on.
    pub fn set(&mut self, role: Role, value: ChannelValue<I>) {
        self.values.insert(role, value);
        self.switched_off.remove(&role);
    }

    pub fn tilings(&self) -> impl Iterator<Item = &Tiling<I>> {
        self.values
            .values()
            .filter_map(|value| if let ChannelValue::Image(tiling) = value { Some(tiling) } else { None })
    }

    pub fn images(&self) -> impl Iterator<Item = &I> {
        self.tilings().map(|tiling| &tiling.image)
    }

    /// Its base colour, or the tint of that.
    pub fn color(&self) -> Option<Srgb> {
        match self.values.get(&Role::BaseColor)? {
            ChannelValue::Color(color) | ChannelValue::Image(Tiling { tint: color, .. }) => Some(*color),
            ChannelValue::Number(_) => None,
        }
    }

    pub fn set_color(&mut self, color: Srgb) {
        if let Some(ChannelValue::Color(own) | ChannelValue::Image(Tiling { tint: own, .. })) =
            self.values.get_mut(&Role::BaseColor)
        {
            *own = color;
        }
    }

    pub fn with_images<J, E>(&self, mut convert: impl FnMut(Role, &I) -> Result<J, E>) -> Result<PaintMaterial<J>, E> {
        let value = |(&role, value): (&Role, &ChannelValue<I>)| {
            let converted = match value {
                ChannelValue::Color(color) => ChannelValue::Color(*color),
                ChannelValue::Number(number) => ChannelValue::Number(*number),
                ChannelValue::Image(tiling) => ChannelValue::Image(tiling.with_image(convert(role, &tiling.image)?)),
            };
            Ok((role, converted))
        };
        let values = self.values.iter().map(value).collect::<Result<_, E>>()?;
        Ok(PaintMaterial { values, switched_off: self.switched_off.clone() })
    }
}
