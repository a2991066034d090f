//! Materials and their images on the GPU.

use std::borrow::Cow;
use std::collections::HashMap;
use std::sync::Arc;

use bytemuck::{Pod, Zeroable};
use image::RgbaImage;
use wgpu::TextureFormat::{Rgba8Unorm, Rgba8UnormSrgb};

use super::cache::{Cache, Identity};
use super::{Copier, Gpu};
use crate::material::{Image, Map, MapKind, Material, Sampler, Wrap};

#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C)]
struct MapPlacement {
    matrix: [[f32; 2]; 2],
    offset: [f32; 2],
    uv_set: u32,
    is_present: u32,
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct MaterialUniform {
    maps: [MapPlacement; 5],
    emissive: [f32; 4],
    normal_scale: f32,
    occlusion_strength: f32,
    is_unlit: u32,
    spare: u32,
}

impl MaterialUniform {
    fn of(material: &Material) -> Self {
        let place = |map: &Map| MapPlacement {
            matrix: map.uv_matrix().into(),
            offset: map.offset.into(),
            uv_set: map.uv_set as u32,
            is_present: 1,
        };
        let [red, green, blue] = material.emissive;
        Self {
            maps: material.maps.each_ref().map(|map| map.as_ref().map(place).unwrap_or_default()),
            emissive: [red, green, blue, 0.0],
            normal_scale: material.normal_scale,
            occlusion_strength: material.occlusion_strength,
            is_unlit: material.unlit.into(),
            spare: 0,
        }
    }
}

pub struct Materials {
    bound: Cache<Identity<Material>, wgpu::BindGroup>,
    /// By image, and whether it holds colour.
    textures: Cache<(Identity<Image>, bool), wgpu::TextureView>,
    samplers: HashMap<Sampler, wgpu::Sampler>,
    /// Stands in for a map that a material lacks.
    white: Map,
    /// For numbers, then for colour.
    shrinkers: [Copier; 2],
}

impl Materials {
    pub fn new(gpu: &Gpu) -> Self {
        Self {
            bound: Cache::default(),
            textures: Cache::default(),
            samplers: HashMap::new(),
            white: Map::new(Arc::new(Image { pixels: RgbaImage::from_pixel(1, 1, [255; 4].into()), file: None })),
            shrinkers: [Rgba8Unorm, Rgba8UnormSrgb].map(|format| Copier::new(gpu, format)),
        }
    }

    pub fn bind(&mut self, gpu: &Gpu, layout: &wgpu::BindGroupLayout, material: &Arc<Material>) -> wgpu::BindGroup {
        let make = || {
            let maps = MapKind::ALL.map(|kind| {
                let (map, is_color) = (material.map(kind).unwrap_or(&self.white), kind.is_color());
                let upload = || upload(gpu, &map.image.pixels, is_color, &self.shrinkers[usize::from(is_color)]);
                let texture = self.textures.get((Identity(map.image.clone()), is_color), upload).clone();
                (texture, self.samplers.entry(map.sampler).or_insert_with(|| sampler(gpu, map.sampler)).clone())
            });
            let uniform = gpu.buffer(wgpu::BufferUsages::UNIFORM, &[MaterialUniform::of(material)]);
            let maps = maps.iter().flat_map(|(texture, sampler)| {
                [wgpu::BindingResource::TextureView(texture), wgpu::BindingResource::Sampler(sampler)]
            });
            gpu.bind(layout, std::iter::once(uniform.as_entire_binding()).chain(maps))
        };
        self.bound.get(Identity(material.clone()), make).clone()
    }

    /// A bind group keeps its own textures alive, so those are shared only among materials that arrive together.
    pub fn sweep(&mut self) {
        self.bound.sweep();
        self.textures.sweep();
    }
}

pub fn sampler(gpu: &Gpu, settings: Sampler) -> wgpu::Sampler {
    let [address_mode_u, address_mode_v] = settings.wrap.map(|wrap| match wrap {
        Wrap::Repeat => wgpu::AddressMode::Repeat,
        Wrap::Mirror => wgpu::AddressMode::MirrorRepeat,
        Wrap::Clamp => wgpu::AddressMode::ClampToEdge,
    });
    gpu.device.create_sampler(&wgpu::SamplerDescriptor {
        address_mode_u,
        address_mode_v,
        mag_filter: if settings.nearest { wgpu::FilterMode::Nearest } else { wgpu::FilterMode::Linear },
        min_filter: wgpu::FilterMode::Linear,
        mipmap_filter: wgpu::MipmapFilterMode::Linear,
        anisotropy_clamp: if settings.nearest || gpu.is_software() { 1 } else { 8 },
        ..Default::default()
    })
}

fn upload(gpu: &Gpu, pixels: &RgbaImage, is_color: bool, shrinker: &Copier) -> wgpu::TextureView {
    use wgpu::TextureUsages as Usage;
    let size = <[u32; 2]>::from(pixels.dimensions()).map(|side| side.min(gpu.device.limits().max_texture_dimension_2d));
    let fits = pixels.dimensions() == size.into();
    let pixels =
        if fits { Cow::Borrowed(pixels) } else { Cow::Owned(image::imageops::thumbnail(pixels, size[0], size[1])) };
    let format = if is_color { Rgba8UnormSrgb } else { Rgba8Unorm };
    let mut descriptor =
        Gpu::plain_texture(size, format, Usage::TEXTURE_BINDING | Usage::COPY_DST | Usage::RENDER_ATTACHMENT);
    descriptor.mip_level_count = descriptor.size.max_mips(descriptor.dimension);
    let texture = gpu.device.create_texture(&descriptor);
    let layout = wgpu::TexelCopyBufferLayout { offset: 0, bytes_per_row: Some(size[0] * 4), rows_per_image: None };
    gpu.queue.write_texture(texture.as_image_copy(), &pixels, layout, descriptor.size);
    let level = |base_mip_level| {
        texture.create_view(&wgpu::TextureViewDescriptor {
            base_mip_level,
            mip_level_count: Some(1),
            ..Default::default()
        })
    };
    let mut encoder = gpu.device.create_command_encoder(&Default::default());
    for smaller in 1..descriptor.mip_level_count {
        shrinker.copy(&mut encoder, &level(smaller - 1), &level(smaller));
    }
    gpu.queue.submit([encoder.finish()]);
    texture.create_view(&Default::default())
}
