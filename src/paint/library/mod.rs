//! The materials that are built in. Their images are made by code, when they are first needed.

mod noise;
mod surfaces;

use std::sync::{Arc, LazyLock};

use image::{DynamicImage, ImageBuffer, Luma, RgbImage};
use surfaces::Spot;

use super::{ChannelValue, PaintMaterial, Pattern, Role, Tiling};
use crate::geometry::Vec2;
use crate::material::Srgb;

const SIDE: u32 = 512;

type Entry = (&'static str, PaintMaterial);

pub fn built_in() -> &'static [Entry] {
    static ALL: LazyLock<Vec<Entry>> = LazyLock::new(|| {
        vec![
            plain("Steel", 0xc4c6c8, 0.3, 1.0),
            patterned("Brushed aluminium", surfaces::brushed_aluminium, 0.25, 0.00004, Some(1.0)),
            plain("Gold", 0xffdb93, 0.18, 1.0),
            plain("Copper", 0xf5b598, 0.28, 1.0),
            patterned("Cast iron", surfaces::cast_iron, 0.25, 0.0004, Some(1.0)),
            patterned("Rusty iron", surfaces::rusty_iron, 0.6, 0.0012, None),
            plain("Gloss paint", 0x1f6fb5, 0.14, 0.0),
            plain("Plastic", 0xf0a81f, 0.4, 0.0),
            plain("Rubber", 0x2a2a2c, 0.85, 0.0),
            patterned("Oak", surfaces::oak, 0.5, 0.0002, Some(0.0)),
            patterned("Planks", surfaces::planks, 0.9, 0.005, Some(0.0)),
            patterned("Granite", surfaces::granite, 0.3, 0.0001, Some(0.0)),
            patterned("Marble", surfaces::marble, 0.8, 0.0, Some(0.0)),
            patterned("Concrete", surfaces::concrete, 0.8, 0.002, Some(0.0)),
            patterned("Canvas", surfaces::canvas, 0.15, 0.0008, Some(0.0)),
            patterned("Leather", surfaces::leather, 0.25, 0.0004, Some(0.0)),
        ]
    });
    &ALL
}

/// One of their images, by a name such as `library:Oak:roughness`.
pub(super) fn pattern(name: &str) -> Option<Arc<Pattern>> {
    built_in().iter().flat_map(|(_, material)| material.images()).find(|pattern| pattern.name == name).cloned()
}

fn plain(name: &'static str, color: u32, roughness: f32, metallic: f32) -> Entry {
    let material = PaintMaterial::of([
        (Role::BaseColor, ChannelValue::Color(Srgb::hex(color))),
        (Role::Roughness, ChannelValue::Number(roughness)),
        (Role::Metallic, ChannelValue::Number(metallic)),
    ]);
    (name, material)
}

/// `size` and `depth` are in metres. Without `metallic`, that varies too.
fn patterned(name: &'static str, surface: fn(Vec2) -> Spot, size: f32, depth: f32, metallic: Option<f32>) -> Entry {
    let image = |role: Role| {
        let make = move || draw(surface, role);
        let pattern = Pattern::new(format!("library:{name}:{}", role.name()), None, [SIDE; 2], make);
        let plain = Tiling::new(Arc::new(pattern), size);
        (role, ChannelValue::Image(if role == Role::Height { Tiling { depth, ..plain } } else { plain }))
    };
    let metallic = metallic.map_or_else(|| image(Role::Metallic), |even| (Role::Metallic, ChannelValue::Number(even)));
    let height = (depth > 0.0).then(|| image(Role::Height));
    (name, PaintMaterial::of([image(Role::BaseColor), image(Role::Roughness), metallic].into_iter().chain(height)))
}

fn draw(surface: fn(Vec2) -> Spot, role: Role) -> DynamicImage {
    let spot = |x: u32, y: u32| surface(Vec2::new(x as f32 + 0.5, y as f32 + 0.5) / SIDE as f32);
    let greys = |part: fn(Spot) -> f32| {
        ImageBuffer::from_fn(SIDE, SIDE, |x, y| Luma([(part(spot(x, y)) * 65535.0) as u16])).into()
    };
    match role {
        Role::Roughness => greys(|spot| spot.roughness),
        Role::Metallic => greys(|spot| spot.metallic),
        Role::Height => greys(|spot| spot.height),
        _ => RgbImage::from_fn(SIDE, SIDE, |x, y| image::Rgb(spot(x, y).color.map(|part| (part * 255.0) as u8).into()))
            .into(),
    }
}
