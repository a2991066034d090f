//! Shadow maps, as layers of one texture. The sun has two: one around where the user is looking, and one of everything.
//! Each lamp that casts shadows has one more, with the six faces of a cube side by side.
//!
//! Cascades that follow the frustum would have to be drawn again whenever the head turns. These depend only on the
//! focus and on what casts shadows, so in a still scene they cost nothing.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::Arc;

use bytemuck::{Pod, Zeroable};

use super::frame::{FrameBinding, FrameUniform};
use super::lights::{Lamps, LightUniform};
use super::meshes::{Batch, Item};
use super::output::{DEPTH_FORMAT, Layered, Output, cleared, depth_attachment};
use super::pipelines::Pipelines;
use super::variant::Drawing;
use super::{DrawList, Focus, Gpu, MeshDraw, Slab, View};
use crate::geometry::{Bounds, Mat4, Pose, Vec2, Vec3, looking, vector};

const SUN_LAYERS: usize = 2;
pub const MOST_LAMP_SHADOWS: usize = 4;
const LAYERS: usize = SUN_LAYERS + MOST_LAMP_SHADOWS;
/// A little more than a right angle needs, so that filtering never reads the next face. `shadows.wgsl` has the same.
const FACE_TANGENT: f32 = 1.02;
/// From a face's middle to its corner, in radians.
const FACE_ANGLE: f32 = 0.97;
/// What is nearer to a lamp than this many metres casts no shadow.
const LAMP_NEAR: f32 = 0.01;

/// `Shadows` in `common.wgsl`.
#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C)]
pub struct ShadowUniform {
    from_world: [Mat4; LAYERS],
    texels: [[f32; 4]; LAYERS],
    lamp_count: u32,
    near: f32,
    spare: [u32; 2],
}

/// What goes into one layer.
struct Plan<'a> {
    /// Each with its place: left, top, width and height, as shares of the layer.
    views: Vec<(View, [f32; 4])>,
    lamp: Option<&'a LightUniform>,
}

struct Layer {
    target: wgpu::TextureView,
    /// One for each view.
    frames: Vec<FrameBinding>,
    /// A digest of what it shows.
    drawn: Option<u64>,
}

pub struct Shadows {
    side: u32,
    layers: Vec<Layer>,
    pub maps: wgpu::TextureView,
    pub uniform: ShadowUniform,
}

impl Shadows {
    pub fn new(gpu: &Gpu, side: u32, lamp_count: usize) -> Self {
        let count = (SUN_LAYERS + lamp_count) as u32;
        let size = wgpu::Extent3d { width: side, height: side, depth_or_array_layers: count };
        let texture = Layered::texture(gpu, "shadow maps", size, DEPTH_FORMAT, 1);
        let layer = |index| Layer { target: texture.create_view(&Gpu::layer(index)), frames: Vec::new(), drawn: None };
        let maps = Gpu::layered_view("shadow maps", &texture);
        Self { side, layers: (0..count).map(layer).collect(), maps, uniform: ShadowUniform::default() }
    }

    /// Returns how many draw calls it took.
    pub fn update(
        &mut self,
        gpu: &Gpu,
        encoder: &mut wgpu::CommandEncoder,
        pipelines: &mut Pipelines,
        (list, batch): (&DrawList, &Batch),
        lamps: &Lamps,
    ) -> usize {
        if self.layers.len() < SUN_LAYERS + lamps.shadow_count {
            *self = Self::new(gpu, self.side, lamps.shadow_count);
        }
        self.uniform.lamp_count = lamps.shadow_count as u32;
        self.uniform.near = LAMP_NEAR;
        let casters: Vec<_> =
            list.meshes.iter().filter(|draw| draw.casts_shadow).map(|draw| (draw.bounds(), digest_of(draw))).collect();
        let mut calls = 0;
        for (index, plan) in plans(list, lamps, casters.iter().map(|(bounds, _)| bounds)).iter().enumerate() {
            let Some((first, _)) = plan.views.first() else { continue };
            self.uniform.from_world[index] = first.uniform().clip_from_world;
            self.uniform.texels[index][0] = first.most.x * 2.0 / self.side as f32;

            let mut digest = DefaultHasher::new();
            batch.len().hash(&mut digest);
            plan.views.iter().for_each(|(view, _)| bytemuck::bytes_of(&view.uniform()).hash(&mut digest));
            let within =
                casters.iter().filter(|(bounds, _)| plan.views.iter().any(|(view, _)| plan.shows(view, bounds)));
            within.for_each(|(_, own)| own.hash(&mut digest));
            let (layer, misses) = (&mut self.layers[index], pipelines.misses());
            if layer.drawn != Some(digest.finish()) {
                calls += layer.draw(gpu, encoder, pipelines, batch, plan);
                layer.drawn = Some(digest.finish()).filter(|_| pipelines.misses() == misses);
            }
        }
        calls
    }
}

impl Layer {
    fn draw(
        &mut self,
        gpu: &Gpu,
        encoder: &mut wgpu::CommandEncoder,
        pipelines: &mut Pipelines,
        batch: &Batch,
        plan: &Plan,
    ) -> usize {
        let count = plan.views.len().max(self.frames.len());
        self.frames.resize_with(count, || FrameBinding::new(gpu, pipelines.layouts()));
        let mut pass = Output::SHADOW.begin_pass("shadow map", encoder, &[], depth_attachment(&self.target, cleared()));
        let mut calls = 0;
        for ((view, place), frame) in plan.views.iter().zip(&self.frames) {
            let [left, top, width, height] = place.map(|share| share * self.target.texture().width() as f32);
            frame.write(gpu, &FrameUniform::of_shadow_map(view));
            pass.set_viewport(left, top, width, height, 0.0, 1.0);
            pass.set_bind_group(0, &frame.bare, &[]);
            let falls_on_map = |item: &Item| item.casts_shadow && plan.shows(view, &item.bounds);
            calls += batch.draw(&mut pass, pipelines, Drawing::plain(Output::SHADOW), falls_on_map);
        }
        calls
    }
}

impl Plan<'_> {
    fn shows(&self, view: &View, bounds: &Bounds) -> bool {
        view.sees(bounds) && self.lamp.is_none_or(|lamp| lamp.reaches(bounds))
    }
}

/// One for each layer. With no sun, the first two are empty.
fn plans<'a, 'b>(
    list: &DrawList,
    lamps: &'a Lamps,
    casters: impl Iterator<Item = &'b Bounds> + Clone,
) -> Vec<Plan<'a>> {
    let whole_layer = |view: View| (view, [0.0, 0.0, 1.0, 1.0]);
    let of_sun = |focus: Option<Focus>| {
        let view = list.sky.to_sun().map(|to_sun| parallel_view(-to_sun, casters.clone(), focus));
        Plan { views: Vec::from_iter(view.map(whole_layer)), lamp: None }
    };
    let of_lamp = |lamp: &'a LightUniform| match lamp.is_directional() {
        true => Plan { views: vec![whole_layer(parallel_view(lamp.direction, casters.clone(), None))], lamp: None },
        false => Plan { views: cube_faces(lamp), lamp: Some(lamp) },
    };
    [of_sun(list.focus), of_sun(None)].into_iter().chain(lamps.all[..lamps.shadow_count].iter().map(of_lamp)).collect()
}

/// Along `way`, of the focus or else of everything. Its size and place change only in steps of whole texels, so that
/// edges do not crawl.
fn parallel_view<'a>(way: Vec3, casters: impl Iterator<Item = &'a Bounds>, focus: Option<Focus>) -> View {
    let rotation = looking(way, Vec3::y());
    let to_light = Pose::new(Vec3::zeros(), rotation).inverse().affine();
    let all = casters.map(|bounds| bounds.transformed(&to_light)).fold(Bounds::EMPTY, Bounds::union).or_unit();
    let whole = (all.centre(), all.half_size().xy().max());
    let close = focus.filter(|focus| focus.radius < whole.1).map(|focus| (to_light.point(focus.centre), focus.radius));
    let (centre, radius) = close.unwrap_or(whole);

    let stepped = |length: f32| ((length.max(1e-4) * 1.15).log2() * 2.0).ceil().exp2().sqrt();
    let (radius, depth) = (stepped(radius), stepped(all.half_size().z.max(radius)));
    let snap = |value: f32, size: f32| (value / (size / 8.0)).round() * (size / 8.0);
    let middle = vector![snap(centre.x, radius), snap(centre.y, radius), snap(all.centre().z, depth)];
    View {
        pose: Pose::new(rotation * middle, rotation),
        least: Vec2::repeat(-radius),
        most: Vec2::repeat(radius),
        near: 0.0,
        orthographic: Some(Slab { behind: depth, ahead: depth }),
    }
}

/// As `lamp_visibility` in `shadows.wgsl` finds them. A spot has only those that its cone touches.
fn cube_faces(lamp: &LightUniform) -> Vec<(View, [f32; 4])> {
    let face = |index: usize| {
        let (axis, row) = (index % 3, (index / 3) as f32);
        let forward = Vec3::ith(axis, 1.0 - 2.0 * row);
        let pose = Pose::new(lamp.position, looking(forward, Vec3::ith((axis + 1) % 3, 1.0)));
        let view = View::symmetric(pose, 2.0 * FACE_TANGENT.atan(), 1.0, LAMP_NEAR);
        lamp.shines_near(forward, FACE_ANGLE).then_some((view, [axis as f32 / 3.0, row / 2.0, 1.0 / 3.0, 0.5]))
    };
    (0..6).filter_map(face).collect()
}

/// Of all that decides a mesh's shadow.
fn digest_of(draw: &MeshDraw) -> u64 {
    let digest = &mut DefaultHasher::new();
    Arc::as_ptr(&draw.mesh).hash(digest);
    Arc::as_ptr(&draw.material).hash(digest);
    draw.factors.base_color[3].to_bits().hash(digest);
    bytemuck::bytes_of(&draw.placed.matrix()).hash(digest);
    if let Some((copies, to_world)) = &draw.copies {
        (Arc::as_ptr(copies), bytemuck::bytes_of(to_world)).hash(digest);
    }
    if let Some(posing) = draw.pose() {
        bytemuck::cast_slice::<_, u8>(&posing.joints).hash(digest);
        bytemuck::cast_slice::<_, u8>(&posing.weights).hash(digest);
    }
    // Paint that takes the place of the base colour can cut holes.
    let cutting = draw.paint[0].as_ref().filter(|paint| paint.covers);
    cutting.is_some().hash(digest);
    if let Some(paint) = cutting {
        for tile in paint.raster.tiles().iter().flatten() {
            Arc::as_ptr(tile).hash(digest);
        }
    }
    digest.finish()
}
