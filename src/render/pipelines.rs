//! Shaders, and the one description of a pipeline that every kind of drawing varies.

use std::collections::HashMap;

use super::Gpu;

pub const DEPTH_FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Depth32Float;
pub const BOTH_EYES: Option<std::num::NonZeroU32> = std::num::NonZeroU32::new(0b11);

/// Cleared to infinitely far away, which is 0 because depth is reversed.
pub fn depth_attachment(view: &wgpu::TextureView, store: wgpu::StoreOp) -> wgpu::RenderPassDepthStencilAttachment<'_> {
    let depth_ops = Some(wgpu::Operations { load: wgpu::LoadOp::Clear(0.0), store });
    wgpu::RenderPassDepthStencilAttachment { view, depth_ops, stencil_ops: None }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Shader {
    Mesh,
    Screen,
    Overlay,
    Panel,
}

impl Shader {
    pub fn source(self, multiview: bool) -> String {
        let views = if multiview {
            include_str!("../../shaders/multiview.wgsl")
        } else {
            include_str!("../../shaders/one_view.wgsl")
        };
        let own = match self {
            Self::Mesh => concat!(include_str!("../../shaders/cursor.wgsl"), include_str!("../../shaders/mesh.wgsl")),
            Self::Screen => include_str!("../../shaders/screen.wgsl"),
            Self::Overlay => include_str!("../../shaders/overlay.wgsl"),
            Self::Panel => include_str!("../../shaders/panel.wgsl"),
        };
        [include_str!("../../shaders/common.wgsl"), views, own].concat()
    }
}

/// What a pass draws into.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Output {
    OneView,
    BothEyes,
    Shadow,
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub struct PipelineKey {
    pub shader: Shader,
    pub output: Output,
    pub vertex: &'static str,
    pub fragment: Option<&'static str>,
    /// The shader's overridable constants, in hundredths.
    pub constants: Vec<(&'static str, u8)>,
    pub buffers: &'static [Option<wgpu::VertexBufferLayout<'static>>],
    pub primitive: wgpu::PrimitiveState,
    pub depth_test: wgpu::CompareFunction,
    pub writes_depth: bool,
    pub blends: bool,
}

impl PipelineKey {
    /// Opaque triangles from the entry points `vertex` and `fragment`.
    pub fn new(shader: Shader, output: Output) -> Self {
        Self {
            shader,
            output,
            vertex: "vertex",
            fragment: Some("fragment"),
            constants: Vec::new(),
            buffers: &[],
            primitive: wgpu::PrimitiveState::default(),
            depth_test: wgpu::CompareFunction::GreaterEqual,
            writes_depth: true,
            blends: false,
        }
    }

    /// Blended over all that is there, however near that is.
    pub fn over_all(shader: Shader, output: Output) -> Self {
        Self { depth_test: wgpu::CompareFunction::Always, blends: true, ..Self::new(shader, output) }
    }
}

/// The bind group layouts. Each lists its resources in the order of their bindings.
pub struct Layouts {
    pub frame: wgpu::BindGroupLayout,
    /// The frame without the shadow maps, for drawing into them.
    pub shadow_frame: wgpu::BindGroupLayout,
    pub material: wgpu::BindGroupLayout,
    pub paint: wgpu::BindGroupLayout,
    pub picture: wgpu::BindGroupLayout,
}

impl Layouts {
    fn new(device: &wgpu::Device) -> Self {
        use wgpu::{BindingType, SamplerBindingType, TextureSampleType, TextureViewDimension};
        let layout = |label: &str, types: &[BindingType]| {
            let entry = |(&ty, binding)| wgpu::BindGroupLayoutEntry {
                binding,
                visibility: wgpu::ShaderStages::VERTEX_FRAGMENT,
                ty,
                count: None,
            };
            let entries: Vec<_> = types.iter().zip(0..).map(entry).collect();
            device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor { label: Some(label), entries: &entries })
        };
        let texture =
            |sample_type, view_dimension| BindingType::Texture { sample_type, view_dimension, multisampled: false };
        let uniform = BindingType::Buffer {
            ty: wgpu::BufferBindingType::Uniform,
            has_dynamic_offset: false,
            min_binding_size: None,
        };
        let picture = [
            texture(TextureSampleType::Float { filterable: true }, TextureViewDimension::D2),
            BindingType::Sampler(SamplerBindingType::Filtering),
        ];
        let shadows = texture(TextureSampleType::Depth, TextureViewDimension::D2Array);
        Self {
            frame: layout(
                "frame",
                &[uniform, shadows, BindingType::Sampler(SamplerBindingType::Comparison), picture[0], picture[1]],
            ),
            shadow_frame: layout("shadow frame", &[uniform]),
            material: layout("material", &[&[uniform], picture.repeat(5).as_slice()].concat()),
            paint: layout("paint", &[[picture[0]; 7].as_slice(), &picture[1..]].concat()),
            picture: layout("picture", &picture),
        }
    }
}

/// Each is made when it is first needed.
pub struct Pipelines {
    pub layouts: Layouts,
    device: wgpu::Device,
    pub format: wgpu::TextureFormat,
    pub samples: u32,
    modules: HashMap<(Shader, bool), wgpu::ShaderModule>,
    /// Without multisampling, and with it.
    made: [HashMap<PipelineKey, wgpu::RenderPipeline>; 2],
}

impl Pipelines {
    pub fn new(gpu: &Gpu, format: wgpu::TextureFormat, samples: u32) -> Self {
        let device = gpu.device.clone();
        Self {
            layouts: Layouts::new(&device),
            device,
            format,
            samples,
            modules: HashMap::new(),
            made: Default::default(),
        }
    }

    pub fn get(&mut self, key: &PipelineKey) -> &wgpu::RenderPipeline {
        let kind = usize::from(self.samples > 1 && key.output != Output::Shadow);
        if !self.made[kind].contains_key(key) {
            let pipeline = self.make(key);
            self.made[kind].insert(key.clone(), pipeline);
        }
        &self.made[kind][key]
    }

    fn make(&mut self, key: &PipelineKey) -> wgpu::RenderPipeline {
        let (multiview, is_shadow) = (key.output == Output::BothEyes, key.output == Output::Shadow);
        let shader_name = format!("{:?}", key.shader);
        let label = format!("{shader_name}: {} into {:?}", key.fragment.unwrap_or(key.vertex), key.output);
        let module = self.modules.entry((key.shader, multiview)).or_insert_with(|| {
            let source = wgpu::ShaderSource::Wgsl(key.shader.source(multiview).into());
            self.device.create_shader_module(wgpu::ShaderModuleDescriptor { label: Some(&shader_name), source })
        });
        let Layouts { frame, shadow_frame, material, paint, picture } = &self.layouts;
        let bind_group_layouts: &[_] = match key.shader {
            Shader::Mesh => &[Some(if is_shadow { shadow_frame } else { frame }), Some(material), Some(paint)],
            Shader::Panel => &[Some(frame), Some(picture)],
            Shader::Screen | Shader::Overlay => &[Some(frame)],
        };
        let layout = self.device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
            label: Some(&label),
            bind_group_layouts,
            ..Default::default()
        });
        let constants: Vec<_> = key.constants.iter().map(|&(name, value)| (name, f64::from(value) / 100.0)).collect();
        let options = wgpu::PipelineCompilationOptions { constants: &constants, ..Default::default() };
        let blend = key.blends.then_some(wgpu::BlendState::PREMULTIPLIED_ALPHA_BLENDING);
        let color = [Some(wgpu::ColorTargetState { blend, ..self.format.into() })];
        self.device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
            label: Some(&label),
            layout: Some(&layout),
            vertex: wgpu::VertexState {
                module,
                entry_point: Some(key.vertex),
                compilation_options: options.clone(),
                buffers: key.buffers,
            },
            fragment: key.fragment.map(|entry| wgpu::FragmentState {
                module,
                entry_point: Some(entry),
                compilation_options: options.clone(),
                targets: if is_shadow { &[] } else { &color },
            }),
            primitive: key.primitive,
            depth_stencil: Some(wgpu::DepthStencilState {
                format: DEPTH_FORMAT,
                depth_write_enabled: Some(key.writes_depth),
                depth_compare: Some(key.depth_test),
                stencil: Default::default(),
                bias: Default::default(),
            }),
            multisample: wgpu::MultisampleState {
                count: if is_shadow { 1 } else { self.samples },
                ..Default::default()
            },
            multiview_mask: BOTH_EYES.filter(|_| multiview),
            cache: None,
        })
    }
}
