//! The textures and samplers that materials share.

use std::borrow::Cow;
use std::collections::HashMap;
use std::sync::{Arc, Weak};

use image::RgbaImage;
use wgpu::TextureFormat::{Rgba8Unorm, Rgba8UnormSrgb};

use super::cache::Identity;
use super::{Copier, Gpu};
use crate::material::{Image, Sampler, Wrap};

/// The most of a map's texels that are averaged along a slant.
pub const ANISOTROPY: u16 = 8;

/// How a texture holds its images.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Storage {
    Numbers,
    Color,
    /// Each image as a layer, as it is stored and at the size of the largest.
    Layers,
}

pub struct Maps {
    /// A texture lasts as long as a bound material has it.
    textures: HashMap<(Vec<Identity<Image>>, Storage), Weak<wgpu::TextureView>>,
    samplers: HashMap<Sampler, wgpu::Sampler>,
    /// For numbers, then for colour.
    copiers: [Copier; 2],
}

impl Maps {
    pub fn new(gpu: &Gpu) -> Self {
        let copiers = [Rgba8Unorm, Rgba8UnormSrgb].map(|format| Copier::new(gpu, format));
        Self { textures: HashMap::new(), samplers: HashMap::new(), copiers }
    }

    pub fn texture(&mut self, gpu: &Gpu, images: &[&Arc<Image>], storage: Storage) -> Arc<wgpu::TextureView> {
        let known = self.textures.entry((images.iter().copied().map(Identity::of).collect(), storage)).or_default();
        known.upgrade().unwrap_or_else(|| {
            let [numbers, color] = &self.copiers;
            let view = Arc::new(match storage {
                Storage::Numbers => {
                    Gpu::whole_view("material map", &upload(gpu, &images[0].pixels, Rgba8Unorm, numbers))
                }
                Storage::Color => {
                    Gpu::whole_view("material map", &upload(gpu, &images[0].pixels, Rgba8UnormSrgb, color))
                }
                Storage::Layers => Gpu::layered_view("material maps", &stack(gpu, images, numbers)),
            });
            *known = Arc::downgrade(&view);
            view
        })
    }

    pub fn sampler(&mut self, gpu: &Gpu, settings: Sampler) -> wgpu::Sampler {
        self.samplers.entry(settings).or_insert_with(|| sampler(gpu, "material map", settings, ANISOTROPY)).clone()
    }

    pub fn end_frame(&mut self) {
        self.textures.retain(|_, texture| texture.strong_count() > 0);
    }
}

pub fn sampler(gpu: &Gpu, label: &str, settings: Sampler, anisotropy: u16) -> wgpu::Sampler {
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
        anisotropy_clamp: if settings.nearest || gpu.is_software() { 1 } else { anisotropy },
        ..Default::default()
    })
}

/// With room for its mipmaps, and no larger than the device allows or has the memory for.
fn empty_map(gpu: &Gpu, size: [u32; 2], layers: usize, format: wgpu::TextureFormat) -> wgpu::Texture {
    use wgpu::TextureUsages as Usage;
    let skipped = gpu.memory.skipped_levels(size);
    let size = size.map(|side| (side >> skipped).clamp(1, gpu.device.limits().max_texture_dimension_2d));
    let usage = Usage::TEXTURE_BINDING | Usage::COPY_DST | Usage::RENDER_ATTACHMENT;
    let mut descriptor = Gpu::plain_texture("material map", size, format, usage);
    descriptor.mip_level_count = descriptor.size.max_mips(descriptor.dimension);
    descriptor.size.depth_or_array_layers = layers as u32;
    gpu.texture(&descriptor)
}

fn upload(gpu: &Gpu, pixels: &RgbaImage, format: wgpu::TextureFormat, copier: &Copier) -> wgpu::Texture {
    let texture = empty_map(gpu, pixels.dimensions().into(), 1, format);
    let (width, height) = (texture.width(), texture.height());
    let pixels = match pixels.dimensions() == (width, height) {
        true => Cow::Borrowed(pixels),
        false => Cow::Owned(image::imageops::thumbnail(pixels, width, height)),
    };
    let layout = wgpu::TexelCopyBufferLayout { offset: 0, bytes_per_row: Some(width * 4), rows_per_image: None };
    gpu.queue.write_texture(texture.as_image_copy(), &pixels, layout, texture.size());
    copier.make_mipmaps(&texture, 0, None);
    texture
}

fn stack(gpu: &Gpu, images: &[&Arc<Image>], copier: &Copier) -> wgpu::Texture {
    let largest = |side: fn(&RgbaImage) -> u32| images.iter().map(|image| side(&image.pixels)).fold(1, u32::max);
    let texture = empty_map(gpu, [largest(RgbaImage::width), largest(RgbaImage::height)], images.len(), Rgba8Unorm);
    for (image, layer) in images.iter().zip(0..) {
        let own = Gpu::whole_view("material map", &upload(gpu, &image.pixels, Rgba8Unorm, copier));
        copier.make_mipmaps(&texture, layer, Some(&own));
    }
    texture
}
