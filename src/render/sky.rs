//! The sky on the GPU: its backdrop, and an atlas of its reflections.

use bytemuck::{Pod, Zeroable};

use super::errand::Errand;
use super::output::{LIGHT_FORMAT, Output};
use super::pipeline_key::{PipelineKey, Shader};
use super::pipelines::Pipelines;
use super::{Gpu, brdf_table, maps};
use crate::geometry::{Mat4, Quat, Vec3};
use crate::material::{Sampler, Wrap};
use crate::sky::{BuiltIn, HalfImage, Sky, Sun};

#[derive(Clone)]
pub struct SkyDraw {
    pub sky: Sky,
    /// From the sky's axes to the world's.
    pub turn: Quat,
    /// Of the sky without its sun.
    pub intensity: f32,
    pub sun: Option<Sun>,
    /// What all light is multiplied by.
    pub exposure: f32,
    pub backdrop: Backdrop,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Backdrop {
    Sky,
    Blurred,
    /// Linear, and shown as it is.
    Color(Vec3),
    /// Nothing, with an alpha of 0.
    Clear,
}

impl Default for SkyDraw {
    fn default() -> Self {
        let sky = Sky::default();
        Self { sun: sky.sun(), sky, turn: Quat::identity(), intensity: 1.0, exposure: 1.0, backdrop: Backdrop::Sky }
    }
}

/// `Sky` in `common.wgsl`.
#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C)]
pub(super) struct SkyUniform {
    from_world: Mat4,
    to_sun: Vec3,
    sun_radius: f32,
    sunlight: Vec3,
    intensity: f32,
    plain_color: [f32; 4],
    has_stars: f32,
    exposure: f32,
    spare: [f32; 2],
}

impl SkyDraw {
    /// In the world, if it shines at all.
    pub(super) fn to_sun(&self) -> Option<Vec3> {
        self.sun.filter(|sun| sun.illuminance.max() > 0.0).map(|sun| self.turn * sun.direction)
    }

    pub(super) fn uniform(&self) -> SkyUniform {
        SkyUniform {
            from_world: self.turn.inverse().to_homogeneous(),
            to_sun: self.to_sun().unwrap_or(Vec3::y()),
            sun_radius: self.sun.map_or(Sun::REAL_RADIUS, |sun| sun.radius),
            sunlight: self.sun.map(|sun| sun.illuminance * self.exposure).unwrap_or_default(),
            intensity: self.intensity * self.exposure,
            plain_color: if let Backdrop::Color(color) = self.backdrop { color.push(1.0).into() } else { [0.0; 4] },
            has_stars: self.sky.built_in().is_some_and(BuiltIn::has_stars).into(),
            exposure: self.exposure,
            spare: [0.0; 2],
        }
    }
}

#[derive(Clone)]
pub(super) struct SkyTextures {
    pub sky: Sky,
    pub atlas: wgpu::TextureView,
    backdrop: wgpu::BindGroup,
}

impl SkyTextures {
    fn new(gpu: &Gpu, layout: &wgpu::BindGroupLayout, sky: Sky) -> Self {
        let filtered = sky.filtered();
        let tiles: Vec<&HalfImage> = filtered.reflections.iter().chain([&*brdf_table::TABLE]).collect();
        let backdrop = in_a_row(gpu, "sky backdrop", &[&filtered.backdrop]);
        let sampler =
            maps::sampler(gpu, "sky backdrop", Sampler { wrap: [Wrap::Repeat, Wrap::Clamp], nearest: false }, 1);
        let resources = [wgpu::BindingResource::TextureView(&backdrop), wgpu::BindingResource::Sampler(&sampler)];
        Self { atlas: in_a_row(gpu, "sky atlas", &tiles), backdrop: gpu.bind("sky backdrop", layout, resources), sky }
    }

    /// Those of the backdrops, and the veil's.
    pub fn pipeline_keys(output: Output) -> [PipelineKey; 5] {
        let [sky, with_sun, blurred, plain, veil] = ["sky", "sky_with_sun", "blurred_sky", "plain_color", "veil"]
            .map(|entry| PipelineKey::covering(Shader::Screen, entry, output));
        [sky, with_sun, blurred, plain, PipelineKey { depth_test: wgpu::CompareFunction::Always, blends: true, ..veil }]
    }

    pub fn draw(&self, pass: &mut wgpu::RenderPass, pipelines: &mut Pipelines, output: Output, backdrop: Backdrop) {
        let [sky, with_sun, blurred, plain, _] = Self::pipeline_keys(output);
        let key = match backdrop {
            Backdrop::Sky if self.sky.built_in().is_some_and(BuiltIn::shows_sun) => with_sun,
            Backdrop::Sky => sky,
            Backdrop::Blurred => blurred,
            Backdrop::Color(_) | Backdrop::Clear => plain,
        };
        pipelines.cover(pass, &key, &self.backdrop);
    }

    pub fn draw_veil(&self, pass: &mut wgpu::RenderPass, pipelines: &mut Pipelines, output: Output) {
        let [.., veil] = Self::pipeline_keys(output);
        pipelines.cover(pass, &veil, &self.backdrop);
    }
}

/// One texture with the images side by side, their tops level.
fn in_a_row(gpu: &Gpu, label: &'static str, images: &[&HalfImage]) -> wgpu::TextureView {
    let size = images.iter().fold([0, 0], |[width, height], image| [width + image.size[0], image.size[1].max(height)]);
    let usage = wgpu::TextureUsages::TEXTURE_BINDING | wgpu::TextureUsages::COPY_DST;
    let texture = gpu.texture(&Gpu::plain_texture(label, size, LIGHT_FORMAT, usage));
    let mut x = 0;
    for HalfImage { size: [width, height], texels } in images {
        gpu.queue.write_texture(
            wgpu::TexelCopyTextureInfo { origin: wgpu::Origin3d { x, y: 0, z: 0 }, ..texture.as_image_copy() },
            bytemuck::cast_slice(texels),
            wgpu::TexelCopyBufferLayout { bytes_per_row: Some(width * 8), ..Default::default() },
            wgpu::Extent3d { width: *width, height: *height, depth_or_array_layers: 1 },
        );
        x += width;
    }
    Gpu::whole_view(label, &texture)
}

/// The sky that is on the GPU, and the one that is on its way there.
pub(super) struct Skies {
    shown: Option<SkyTextures>,
    coming: Errand<SkyTextures>,
}

impl Skies {
    pub fn new() -> Self {
        Self { shown: None, coming: Errand::idle() }
    }

    /// A frame that may not wait keeps the sky that it had, until the new one has been filtered and sent.
    pub fn get(&mut self, gpu: &Gpu, layout: &wgpu::BindGroupLayout, sky: &Sky, may_wait: bool) -> SkyTextures {
        self.shown = self.coming.take_if_done().or(self.shown.take());
        self.shown.take_if(|shown| may_wait && shown.sky != *sky);
        let shown = self.shown.get_or_insert_with(|| SkyTextures::new(gpu, layout, sky.clone()));
        if shown.sky != *sky && self.coming.is_idle() {
            let (gpu, layout, sky) = (gpu.clone(), layout.clone(), sky.clone());
            self.coming = Errand::start(move || SkyTextures::new(&gpu, &layout, sky));
        }
        shown.clone()
    }
}
