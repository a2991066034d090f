//! Shaders, and the one description of a pipeline that every kind of drawing varies.

use super::output::Output;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, strum::VariantArray)]
pub enum Shader {
    Mesh,
    Screen,
    Overlay,
    Panel,
    Occlusion,
    Pyramid,
}

macro_rules! wgsl {
    ($($name:literal),*) => { concat!($(include_str!(concat!("../../shaders/", $name, ".wgsl"))),*) };
}

impl Shader {
    pub fn source(self, is_stereo: bool) -> String {
        let views = if is_stereo { wgsl!("multiview") } else { wgsl!("one_view") };
        let own = match self {
            Self::Mesh => wgsl!("sky", "brdf", "shadows", "surface", "lighting", "cursor", "skinning", "mesh"),
            Self::Screen => wgsl!("sky", "screen"),
            Self::Overlay => wgsl!("overlay"),
            Self::Panel => wgsl!("panel"),
            Self::Occlusion => wgsl!("covering", "occlusion"),
            Self::Pyramid => wgsl!("covering", "pyramid"),
        };
        [wgsl!("common"), views, own].concat()
    }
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

    /// One triangle that covers the view, and leaves its depth alone.
    pub fn covering(shader: Shader, fragment: &'static str, output: Output) -> Self {
        Self { fragment: Some(fragment), writes_depth: false, ..Self::new(shader, output) }
    }

    /// How unlike a mesh would look if this drew it in the place of `wanted`. `None` if it cannot.
    pub fn distance_from(&self, wanted: &Self) -> Option<usize> {
        let is_posed = |key: &Self| key.constants.contains(&("is_posed", 100));
        let kind = |key: &Self| (key.shader, key.output, key.primitive.topology);
        let switches = self.constants.iter().zip(&wanted.constants).filter(|(own, other)| own != other).count();
        let state = usize::from(self.primitive != wanted.primitive) + usize::from(self.blends != wanted.blends);
        let can_draw = kind(self) == kind(wanted) && (is_posed(wanted) || !is_posed(self));
        (self.shader == Shader::Mesh && can_draw).then_some(switches + 4 * state)
    }
}
