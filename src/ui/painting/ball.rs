//! A material as a ball in the studio's light.
//!
//! It is shaded here, a pixel at a time, and not by the renderer: the panels know no GPU, and a ball is a few thousand pixels.

use std::f32::consts::PI;
use std::sync::{Arc, Mutex};

use anyhow::Result;
use egui::{Color32, ColorImage, Rect, TextureHandle, TextureOptions, Ui};

use super::WHOLE_IMAGE;
use crate::formats;
use crate::geometry::{Vec3, flatten, perpendicular};
use crate::jobs::Job;
use crate::material::{Srgb, encode_srgb};
use crate::paint::{
    ChannelValue, Generator, GeneratorKind, Noise, PaintMaterial, Projected, Recipe, Role, SmartLayer, SmartMaterial,
};
use crate::sky::{BuiltIn, Sky};
use crate::ui::{Desk, theme};

const SIDE: usize = 96;

/// One fill, with its opacity and the generators that it lies under.
type Coat = (Recipe, f32, Vec<Generator>);

/// The last ball stays on show while the next is made.
#[derive(Clone, Default)]
struct Kept {
    coats: Vec<Coat>,
    texture: Option<TextureHandle>,
    coming: Arc<Mutex<Option<Job<ColorImage>>>>,
}

pub fn show(ui: &Ui, desk: &Desk, rect: Rect, id: egui::Id, recipe: &Recipe) {
    show_coats(ui, desk, rect, id, vec![(recipe.clone(), 1.0, Vec::new())]);
}

pub fn show_smart(ui: &Ui, desk: &Desk, rect: Rect, id: egui::Id, smart: &SmartMaterial) {
    fn coats_of(layers: &[SmartLayer], around: &[Generator]) -> Vec<Coat> {
        let of_layer = |layer: &SmartLayer| {
            let generators = Vec::from_iter(around.iter().copied().chain(layer.generator));
            let own = layer.fill.clone().filter(|fill| fill.0.laid_value(Role::BaseColor).is_some());
            own.map_or_else(
                || coats_of(&layer.layers, &generators),
                |fill| vec![(fill, layer.opacity, generators.clone())],
            )
        };
        layers.iter().rev().flat_map(of_layer).collect()
    }
    let mut bare = PaintMaterial::usual();
    bare.set_color(Srgb::hex(0x6d7486));
    let coats =
        [(Recipe::of(&bare), 1.0, Vec::new())].into_iter().chain(coats_of(&smart.layers, smart.generator.as_slice()));
    show_coats(ui, desk, rect, id, coats.collect());
}

/// The lowest first.
fn show_coats(ui: &Ui, desk: &Desk, rect: Rect, id: egui::Id, coats: Vec<Coat>) {
    let mut kept: Kept = ui.data(|data| data.get_temp(id)).unwrap_or_default();
    if let Ok(mut coming) = kept.coming.clone().lock() {
        if coming.is_none() && kept.coats != coats {
            kept.coats.clone_from(&coats);
            let coats = coats.clone();
            *coming = Some(Job::spawn(move |_| picture(&coats)));
        }
        if let Some(job) = coming.take_if(|job| job.is_finished() || !desk.bench.project.composites.may_lag) {
            kept.texture = job.wait().ok().map(|image| ui.ctx().load_texture("ball", image, TextureOptions::LINEAR));
        }
        if coming.is_some() || kept.coats != coats {
            ui.ctx().request_repaint_after_secs(0.05);
        }
    }
    match &kept.texture {
        Some(texture) => ui.painter().image(texture.id(), rect, WHOLE_IMAGE, Color32::WHITE),
        None => ui.painter().circle_filled(rect.center(), rect.width() / 2.0 - 1.0, theme::WELL),
    };
    ui.data_mut(|data| _ = data.insert_temp(id, kept));
}

/// What a generator would find if the ball had a groove round its waist, with a lip to each side.
fn generated(generator: &Generator, noise: &Noise, normal: Vec3) -> f32 {
    let from_groove = (normal.y + 0.15 - normal.x * 0.25).abs();
    let signal = match generator.kind {
        GeneratorKind::Edges => 1.0 - ((from_groove - 0.16).abs() / 0.14).min(1.0),
        GeneratorKind::Cavities => 1.0 - (from_groove / 0.13).min(1.0),
        GeneratorKind::Noise => 1.0,
        GeneratorKind::Settled => (normal.y + 0.35).clamp(0.0, 1.0),
        GeneratorKind::Runoff => {
            noise.at(Vec3::new(normal.x * 3.0, normal.y * 0.2, 0.0), normal).powi(2) * f32::from(normal.y < -0.1)
        }
    };
    generator.value(signal, noise.at(normal, normal))
}

fn picture(coats: &[Coat]) -> Result<ColorImage> {
    let materials: Vec<PaintMaterial> =
        coats.iter().map(|(recipe, ..)| formats::read_material(recipe)).collect::<Result<_>>()?;
    let radius = materials
        .iter()
        .flat_map(PaintMaterial::tilings)
        .map(|tiling| tiling.size * 0.22)
        .reduce(f32::max)
        .unwrap_or(0.1);
    let noise = |own: &Generator| Noise::new(own.pattern, 0.3, own.seed, Vec3::y());
    let noises = Vec::from_iter(coats.iter().map(|(.., generators)| Vec::from_iter(generators.iter().map(noise))));
    let light_at = |normal: Vec3| {
        materials.iter().zip(coats).zip(&noises).fold(
            Vec3::zeros(),
            |under, ((material, (_, opacity, generators)), noises)| {
                let share =
                    generators.iter().zip(noises).map(|(own, noise)| generated(own, noise, normal)).product::<f32>()
                        * opacity;
                if share > 0.0 { under.lerp(&Ball { material, radius }.light_at(normal), share) } else { under }
            },
        )
    };
    let pixel = |index: usize| {
        let [x, y] = [index % SIDE, index / SIDE].map(|along| (along as f32 + 0.5) / (SIDE / 2) as f32 - 1.0);
        let covered = ((1.0 - x.hypot(y)) * (SIDE / 2) as f32).clamp(0.0, 1.0);
        if covered == 0.0 {
            return Color32::TRANSPARENT;
        }
        let light = light_at(Vec3::new(x, -y, (1.0 - x * x - y * y).sqrt())).add_scalar(-0.025);
        let [red, green, blue] = (light / light.max().max(1.0)).map(encode_srgb).into();
        Color32::from_rgba_unmultiplied(red, green, blue, (covered * 255.0) as u8)
    };
    Ok(ColorImage::new([SIDE; 2], (0..SIDE * SIDE).map(pixel).collect()))
}

struct Ball<'a> {
    material: &'a PaintMaterial,
    /// In metres.
    radius: f32,
}

impl Ball<'_> {
    fn pixel_size(&self) -> f32 {
        2.0 * self.radius / SIDE as f32
    }

    /// Where it faces this way: a stored colour, a number in each part, or a tilt.
    fn value(&self, role: Role, normal: Vec3) -> Option<Vec3> {
        Some(match self.material.laid_value(role)? {
            ChannelValue::Color(_) if role == Role::Normal => return None,
            ChannelValue::Color(color) => Vec3::from(color.0.map(f32::from)) / 255.0,
            ChannelValue::Number(number) => Vec3::repeat(*number),
            ChannelValue::Image(tiling) => {
                let projected = Projected { tiling: tiling.clone(), role, scale: Vec3::repeat(1.0) };
                projected.value_at(projected.level_for(self.pixel_size()), normal * self.radius, normal)
            }
        })
    }

    fn bumped(&self, normal: Vec3) -> Vec3 {
        let (across, step) = (perpendicular(normal), self.pixel_size());
        let height = |way: Vec3| self.value(Role::Height, normal + way * step / self.radius).unwrap_or_default().x;
        let rise: Vec3 =
            [across, normal.cross(&across)].map(|way| way * (height(way) - height(-way)) / (2.0 * step)).iter().sum();
        (normal - rise + flatten(self.value(Role::Normal, normal).unwrap_or_default(), normal)).normalize()
    }

    fn light_at(&self, smooth: Vec3) -> Vec3 {
        let color = |role: Role| {
            self.value(role, smooth).map(|stored| Srgb(stored.map(|part| (part * 255.0) as u8).into()).linear_rgb())
        };
        let number = |role: Role, usual: f32| self.value(role, smooth).map_or(usual, |value| value.x.clamp(0.0, 1.0));
        let (albedo, normal) = (color(Role::BaseColor).unwrap_or(Vec3::repeat(0.45)), self.bumped(smooth));
        let (roughness, metallic) = (number(Role::Roughness, 0.5), number(Role::Metallic, 0.0));
        let (sky, sun) = (Sky::BuiltIn(BuiltIn::Studio), BuiltIn::Studio.sun());
        // The studio is even from every side, which would leave a matt ball flat.
        let matt = sky.filtered().light_from(normal, None) * 0.45
            + sun.illuminance * 1.7 / PI * normal.dot(&sun.direction).max(0.0);
        let mirrored = sky.filtered().light_from(normal * 2.0 * normal.z - Vec3::z(), Some(roughness));
        let head_on = Vec3::repeat(0.04).lerp(&albedo, metallic);
        let fresnel = head_on.lerp(&Vec3::repeat(1.0), (1.0 - normal.z.max(0.0)).powi(5) * (1.0 - roughness).powi(2));
        let lit = albedo.component_mul(&matt) * (1.0 - metallic) + fresnel.component_mul(&mirrored) * 0.8;
        lit * number(Role::Occlusion, 1.0) + color(Role::Emissive).unwrap_or_default()
    }
}
