//! Materials and their images on the GPU.

use std::borrow::Cow;
use std::collections::HashMap;
use std::sync::{Arc, Weak};

use bytemuck::{Pod, Zeroable};
use image::RgbaImage;
use wgpu::TextureFormat::{Rgba8Unorm, Rgba8UnormSrgb};

use super::cache::{Cache, IDLE_BYTES, Identity};
use super::gpu::mipmapped_bytes;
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

struct BoundMaterial {
    group: wgpu::BindGroup,
    textures: [Arc<wgpu::TextureView>; 5],
}

impl BoundMaterial {
    /// A texture that materials share counts in each, which errs on the side of keeping less.
    fn bytes(&self) -> u64 {
        self.textures.iter().map(|view| mipmapped_bytes(view.texture())).sum()
    }
}

/// The textures and samplers that materials share.
struct Maps {
    /// By image, and whether it holds colour. A texture lasts as long as a bound material has it.
    textures: HashMap<(Identity<Image>, bool), Weak<wgpu::TextureView>>,
    samplers: HashMap<Sampler, wgpu::Sampler>,
    /// For numbers, then for colour.
    shrinkers: [Copier; 2],
}

impl Maps {
    fn texture(&mut self, gpu: &Gpu, image: &Arc<Image>, is_color: bool) -> Arc<wgpu::TextureView> {
        let known = self.textures.entry((Identity::of(image), is_color)).or_default();
        known.upgrade().unwrap_or_else(|| {
            let texture = Arc::new(upload(gpu, &image.pixels, is_color, &self.shrinkers[usize::from(is_color)]));
            *known = Arc::downgrade(&texture);
            texture
        })
    }

    fn sampler(&mut self, gpu: &Gpu, settings: Sampler) -> wgpu::Sampler {
        self.samplers.entry(settings).or_insert_with(|| sampler(gpu, "material map", settings)).clone()
    }
}

pub struct Materials {
    bound: Cache<Identity<Material>, BoundMaterial>,
    maps: Maps,
    /// Stands in for a map that a material lacks.
    white: Map,
}

impl Materials {
    pub fn new(gpu: &Gpu) -> Self {
        let shrinkers = [Rgba8Unorm, Rgba8UnormSrgb].map(|format| Copier::new(gpu, format));
        Self {
            bound: Cache::new(IDLE_BYTES),
            maps: Maps { textures: HashMap::new(), samplers: HashMap::new(), shrinkers },
            white: Map::new(Arc::new(Image { pixels: RgbaImage::from_pixel(1, 1, [255; 4].into()), file: None })),
        }
    }

    pub fn bind(&mut self, gpu: &Gpu, layout: &wgpu::BindGroupLayout, material: &Arc<Material>) -> wgpu::BindGroup {
        let make = || {
            let map_of = |kind| material.map(kind).unwrap_or(&self.white);
            let textures = MapKind::ALL.map(|kind| self.maps.texture(gpu, &map_of(kind).image, kind.is_color()));
            let samplers = MapKind::ALL.map(|kind| self.maps.sampler(gpu, map_of(kind).sampler));
            let uniform = gpu.buffer("material", wgpu::BufferUsages::UNIFORM, &[MaterialUniform::of(material)]);
            let mut resources = vec![uniform.as_entire_binding()];
            for (texture, sampler) in textures.iter().zip(&samplers) {
                resources.push(wgpu::BindingResource::TextureView(texture));
                resources.push(wgpu::BindingResource::Sampler(sampler));
            }
            BoundMaterial { group: gpu.bind("material", layout, resources), textures }
        };
        self.bound.get(Identity::of(material), make).group.clone()
    }

    pub fn end_frame(&mut self) {
        self.bound.end_frame(Identity::is_alive, BoundMaterial::bytes);
        self.maps.textures.retain(|_, texture| texture.strong_count() > 0);
    }
}

pub fn sampler(gpu: &Gpu, label: &str, settings: Sampler) -> wgpu::Sampler {
    let [address_mode_u, address_mode_v] = settings.wrap.map(|wrap| match wrap {
        Wrap::Repeat => wgpu::AddressMode::Repeat,
        Wrap::Mirror => wgpu::AddressMode::MirrorRepeat,
        Wrap::Clamp => wgpu::AddressMode::ClampToEdge,
    });
    gpu.device.create_sampler(&wgpu::SamplerDescriptor {
        label: Some(label),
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
    let mut descriptor = Gpu::plain_texture(
        "material map",
        size,
        format,
        Usage::TEXTURE_BINDING | Usage::COPY_DST | Usage::RENDER_ATTACHMENT,
    );
    descriptor.mip_level_count = descriptor.size.max_mips(descriptor.dimension);
    let texture = gpu.texture(&descriptor);
    let layout = wgpu::TexelCopyBufferLayout { offset: 0, bytes_per_row: Some(size[0] * 4), rows_per_image: None };
    gpu.queue.write_texture(texture.as_image_copy(), &pixels, layout, descriptor.size);
    shrinker.make_mipmaps(&texture);
    Gpu::whole_view("material map", &texture)
}
