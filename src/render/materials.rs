//! Materials on the GPU.

use std::sync::Arc;

use bytemuck::{Pod, Zeroable};
use image::RgbaImage;

use super::Gpu;
use super::cache::{Cache, IDLE_BYTES, Identity};
use super::gpu::mipmapped_bytes;
use super::maps::{Maps, Storage};
use crate::material::{Image, Map, MapKind, Material, Sampler};

#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C)]
struct MapPlacement {
    matrix: [[f32; 2]; 2],
    offset: [f32; 2],
    uv_set: u32,
    is_present: u32,
    wrap: [u32; 2],
    layer: u32,
    spare: u32,
}

/// `Material` in `surface.wgsl`.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct MaterialUniform {
    maps: [MapPlacement; MapKind::COUNT],
    emissive: [f32; 3],
    normal_scale: f32,
    specular_color: [f32; 3],
    specular: f32,
    sheen_color: [f32; 3],
    sheen_roughness: f32,
    absorption: [f32; 3],
    thickness: f32,
    occlusion_strength: f32,
    ior: f32,
    transmission: f32,
    anisotropy: f32,
    clearcoat: f32,
    clearcoat_roughness: f32,
    clearcoat_normal_scale: f32,
    anisotropy_rotation: f32,
    iridescence: f32,
    iridescence_ior: f32,
    film_range: [f32; 2],
}

impl MaterialUniform {
    /// `layers` are the images of its extensions' maps.
    fn of(material: &Material, layers: &[&Arc<Image>]) -> Self {
        let place = |map: &Map| MapPlacement {
            matrix: map.uv_matrix().into(),
            offset: map.offset.into(),
            uv_set: map.uv_set as u32,
            is_present: 1,
            wrap: map.sampler.wrap.map(|wrap| wrap as u32),
            layer: layers.iter().position(|layer| Arc::ptr_eq(layer, &map.image)).unwrap_or_default() as u32,
            spare: 0,
        };
        let own = &material.extensions;
        let absorbed = |left: f32| match own.attenuation_distance {
            0.0 => 0.0,
            distance => (-left.max(1e-6).ln() / distance).min(1e12),
        };
        Self {
            maps: material.maps.each_ref().map(|map| map.as_ref().map(place).unwrap_or_default()),
            emissive: material.emissive,
            normal_scale: material.normal_scale,
            specular_color: own.specular_color,
            specular: own.specular,
            sheen_color: own.sheen_color,
            sheen_roughness: own.sheen_roughness,
            absorption: own.attenuation_color.map(absorbed),
            thickness: own.thickness,
            occlusion_strength: material.occlusion_strength,
            ior: own.ior,
            transmission: own.transmission,
            anisotropy: own.anisotropy,
            clearcoat: own.clearcoat,
            clearcoat_roughness: own.clearcoat_roughness,
            clearcoat_normal_scale: own.clearcoat_normal_scale,
            anisotropy_rotation: own.anisotropy_rotation,
            iridescence: own.iridescence,
            iridescence_ior: own.iridescence_ior,
            film_range: [own.thinnest_film, own.thickest_film],
        }
    }
}

/// Unless it is the red of the metallic-roughness map, laid in the same way.
pub fn own_occlusion_map(material: &Material) -> Option<&Map> {
    let placing = |map: &Map| (Arc::as_ptr(&map.image), map.sampler, map.uv_set, map.offset, map.uv_matrix());
    let packed = material.map(MapKind::MetallicRoughness).map(placing);
    material.map(MapKind::Occlusion).filter(|own| Some(placing(own)) != packed)
}

struct BoundMaterial {
    group: wgpu::BindGroup,
    textures: Vec<Arc<wgpu::TextureView>>,
}

impl BoundMaterial {
    /// `white` stands in for the maps that it lacks.
    fn new(gpu: &Gpu, layout: &wgpu::BindGroupLayout, maps: &mut Maps, material: &Material, white: &Map) -> Self {
        let (mut textures, mut samplers) = (Vec::new(), Vec::new());
        for kind in [MapKind::BaseColor, MapKind::MetallicRoughness, MapKind::Normal, MapKind::Emissive] {
            let map = material.map(kind).unwrap_or(white);
            textures.push(maps.texture(
                gpu,
                &[&map.image],
                if kind.is_color() { Storage::Color } else { Storage::Numbers },
            ));
            samplers.push(maps.sampler(gpu, map.sampler));
        }
        let mut layers: Vec<&Arc<Image>> = Vec::new();
        for map in MapKind::of_extensions().filter_map(|kind| material.map(kind)).chain(own_occlusion_map(material)) {
            if !layers.iter().any(|layer| Arc::ptr_eq(layer, &map.image)) {
                layers.push(&map.image);
            }
        }
        if layers.is_empty() {
            layers.push(&white.image);
        }
        textures.push(maps.texture(gpu, &layers, Storage::Layers));
        samplers.push(maps.sampler(gpu, Sampler::default()));

        let uniform = gpu.buffer("material", wgpu::BufferUsages::UNIFORM, &[MaterialUniform::of(material, &layers)]);
        let mut resources = vec![uniform.as_entire_binding()];
        for (texture, sampler) in textures.iter().zip(&samplers) {
            resources.push(wgpu::BindingResource::TextureView(texture));
            resources.push(wgpu::BindingResource::Sampler(sampler));
        }
        Self { group: gpu.bind("material", layout, resources), textures }
    }

    /// A texture that materials share counts in each, which errs on the side of keeping less.
    fn bytes(&self) -> u64 {
        self.textures.iter().map(|view| mipmapped_bytes(view.texture())).sum()
    }
}

pub struct Materials {
    bound: Cache<Identity<Material>, BoundMaterial>,
    maps: Maps,
    white: Map,
}

impl Materials {
    pub fn new(gpu: &Gpu) -> Self {
        Self {
            bound: Cache::new(IDLE_BYTES),
            maps: Maps::new(gpu),
            white: Map::new(Arc::new(Image { pixels: RgbaImage::from_pixel(1, 1, [255; 4].into()), file: None })),
        }
    }

    pub fn bind(&mut self, gpu: &Gpu, layout: &wgpu::BindGroupLayout, material: &Arc<Material>) -> wgpu::BindGroup {
        let make = || BoundMaterial::new(gpu, layout, &mut self.maps, material, &self.white);
        self.bound.get(Identity::of(material), make).group.clone()
    }

    pub fn end_frame(&mut self) {
        self.bound.end_frame(Identity::is_alive, BoundMaterial::bytes);
        self.maps.end_frame();
    }
}
