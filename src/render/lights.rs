//! Punctual lights as the shader takes them, and the choice of those that matter.

use bytemuck::{Pod, Zeroable};

use crate::geometry::{Bounds, Pose, Vec3};

pub const MOST_LIGHTS: usize = 16;

#[derive(Clone, Copy)]
pub struct LightDraw {
    pub(super) uniform: LightUniform,
    casts_shadows: bool,
}

/// `Light` in `common.wgsl`.
#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C)]
pub(super) struct LightUniform {
    pub position: Vec3,
    /// 0 for a light without end, and -1 for one that is infinitely far away.
    inverse_range: f32,
    pub direction: Vec3,
    /// With `cone_offset`, takes the cosine from the axis to 0 at the outer angle and 1 at the inner.
    cone_scale: f32,
    color: Vec3,
    cone_offset: f32,
}

impl LightDraw {
    /// `color` is linear, in lux.
    pub fn directional(pose: Pose, color: Vec3) -> Self {
        let mut light = Self::point(pose, color, 0.0);
        light.uniform.inverse_range = -1.0;
        light
    }

    /// `color` is linear, in candelas. A range of 0 has no end.
    pub fn point(pose: Pose, color: Vec3, range: f32) -> Self {
        let uniform = LightUniform {
            position: pose.position,
            inverse_range: if range > 0.0 { range.recip() } else { 0.0 },
            direction: pose.forward(),
            cone_scale: 0.0,
            color,
            cone_offset: 1.0,
        };
        Self { uniform, casts_shadows: false }
    }

    /// In radians from its axis.
    pub fn within_cone(mut self, inner: f32, outer: f32) -> Self {
        self.uniform.cone_scale = (inner.cos() - outer.cos()).max(1e-3).recip();
        self.uniform.cone_offset = -outer.cos() * self.uniform.cone_scale;
        self
    }

    pub fn casting_shadows(self, casts_shadows: bool) -> Self {
        Self { casts_shadows, ..self }
    }
}

impl LightUniform {
    pub fn is_directional(&self) -> bool {
        self.inverse_range < 0.0
    }

    pub fn reaches(&self, bounds: &Bounds) -> bool {
        ((bounds.centre() - self.position).norm() - bounds.radius()) * self.inverse_range < 1.0
    }

    /// Whether it shines on anything within `angle` of this direction.
    pub fn shines_near(&self, direction: Vec3, angle: f32) -> bool {
        let nearest = (self.direction.angle(&direction) - angle).max(0.0);
        nearest.cos() * self.cone_scale + self.cone_offset > 0.0
    }
}

/// Those that shine most on where the user is looking, times the exposure.
pub(super) struct Lamps {
    pub all: Vec<LightUniform>,
    /// So many of the first cast shadows.
    pub shadow_count: usize,
}

impl Lamps {
    pub fn choose(lights: &[LightDraw], focus: Vec3, exposure: f32, most_shadows: usize) -> Self {
        let strength = |LightDraw { uniform, .. }: &LightDraw| {
            let falloff =
                if uniform.is_directional() { 1.0 } else { (uniform.position - focus).norm_squared().max(1.0) };
            uniform.color.max() / falloff
        };
        let mut lights: Vec<_> = lights.iter().copied().filter(|light| strength(light) > 0.0).collect();
        lights.sort_by(|a, b| strength(b).total_cmp(&strength(a)));
        lights.truncate(MOST_LIGHTS);
        lights.sort_by_key(|light| !light.casts_shadows);
        let exposed = |light: &LightDraw| LightUniform { color: light.uniform.color * exposure, ..light.uniform };
        Self {
            shadow_count: lights.iter().filter(|light| light.casts_shadows).count().min(most_shadows),
            all: lights.iter().map(exposed).collect(),
        }
    }
}
