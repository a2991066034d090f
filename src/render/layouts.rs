//! The bind group layouts. Each lists its resources in the order of their bindings.
//!
//! A mesh's groups have sixteen textures between them, which is all that wgpu promises a shader.

use wgpu::{BindingType, BufferBindingType, SamplerBindingType, ShaderStages, TextureSampleType, TextureViewDimension};

pub struct Layouts {
    pub frame: wgpu::BindGroupLayout,
    /// The frame without its textures, for the passes that draw into those.
    pub bare_frame: wgpu::BindGroupLayout,
    pub material: wgpu::BindGroupLayout,
    pub paint: wgpu::BindGroupLayout,
    pub skinning: wgpu::BindGroupLayout,
    pub picture: wgpu::BindGroupLayout,
    /// A picture with a layer for each view.
    pub layered: wgpu::BindGroupLayout,
    pub survey: wgpu::BindGroupLayout,
}

impl Layouts {
    pub fn new(device: &wgpu::Device) -> Self {
        let buffer = |ty| BindingType::Buffer { ty, has_dynamic_offset: false, min_binding_size: None };
        let (uniform, storage) =
            (buffer(BufferBindingType::Uniform), buffer(BufferBindingType::Storage { read_only: true }));
        let layout_for = |stage: ShaderStages, label: &str, types: &[BindingType]| {
            let entry = |(&ty, binding)| wgpu::BindGroupLayoutEntry {
                binding,
                visibility: if ty == uniform { ShaderStages::VERTEX_FRAGMENT } else { stage },
                ty,
                count: None,
            };
            let entries: Vec<_> = types.iter().zip(0..).map(entry).collect();
            device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor { label: Some(label), entries: &entries })
        };
        let layout = |label: &str, types: &[BindingType]| layout_for(ShaderStages::FRAGMENT, label, types);
        let texture =
            |sample_type, view_dimension| BindingType::Texture { sample_type, view_dimension, multisampled: false };
        let flat = texture(TextureSampleType::Float { filterable: true }, TextureViewDimension::D2);
        let layered = texture(TextureSampleType::Float { filterable: true }, TextureViewDimension::D2Array);
        let depths = texture(TextureSampleType::Depth, TextureViewDimension::D2Array);
        let [sampler, comparer] =
            [SamplerBindingType::Filtering, SamplerBindingType::Comparison].map(BindingType::Sampler);
        Self {
            frame: layout("frame", &[uniform, sampler, flat, depths, comparer, layered, storage]),
            bare_frame: layout("bare frame", &[uniform, sampler]),
            material: layout(
                "material",
                &[&[uniform], [flat, sampler].repeat(4).as_slice(), &[layered, sampler]].concat(),
            ),
            paint: layout("paint", &[[flat; 8].as_slice(), &[sampler]].concat()),
            skinning: layout_for(ShaderStages::VERTEX, "skinning", &[storage, storage]),
            picture: layout("picture", &[flat, sampler]),
            layered: layout("layered picture", &[layered]),
            survey: layout("survey", &[depths, layered, layered]),
        }
    }
}
