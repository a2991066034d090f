//! The box around the selection: where its handles are, which one a pointer has, and how it looks.

use std::sync::LazyLock;

use crate::geometry::{Affine, Bounds, Mesh, Placement, Pose, Shape, Transform, Vec3, circle, unit};
use crate::input::Pointer;
use crate::material::Srgb;
use crate::render::Overlay;
use crate::scene::{Layout, ObjectId, Scene};
use crate::tools::ACCENT;

/// How many times its drawn size a handle is to a pointer, and how many once it is hovered, so that a trembling hand keeps it.
const GRIP: [f32; 2] = [1.8, 2.6];
const AXIS_COLORS: [Srgb; 3] = [Srgb::hex(0xff7a85), Srgb::hex(0x8ee37a), Srgb::hex(0x6cb6ff)];

/// Named by where it sits: -1, 0 or 1 along each of the box's axes.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Handle(pub Vec3);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Scale,
    Turn { axis: usize },
    Stretch { axis: usize },
}

impl Handle {
    pub fn role(self) -> Role {
        match self.0.abs().sum() as u8 {
            3 => Role::Scale,
            2 => Role::Turn { axis: self.0.iamin() },
            _ => Role::Stretch { axis: self.0.iamax() },
        }
    }
}

#[derive(Clone, Copy)]
pub struct Frame {
    pub placement: Placement,
    /// In the object's own space.
    pub bounds: Bounds,
}

impl Frame {
    /// An object that draws nothing is framed by its side-on area or its zone. A locked one has no frame.
    pub fn around(scene: &Scene, layout: &Layout, id: ObjectId) -> Option<Self> {
        let properties = &scene.get(id).filter(|_| !scene.is_locked(id))?.properties;
        let area = || properties.side_on.map(|area| area.bounds());
        let zone = || properties.forces.iter().find_map(|force| force.shape).map(|shape| shape.mesh().bounds());
        let bounds = Some(scene.own_bounds(id)).filter(|bounds| !bounds.is_empty()).or_else(area).or_else(zone);
        Some(Self { placement: layout.placement(id), bounds: bounds.unwrap_or(Bounds::EMPTY).or_unit() })
    }

    /// In the world, for a place from -1 to 1 on each axis.
    pub fn at(&self, place: Vec3) -> Vec3 {
        self.placement.point(self.bounds.at(place))
    }

    pub fn axis(&self, axis: usize) -> Vec3 {
        self.placement.pose.rotation * Vec3::ith(axis, 1.0)
    }

    fn half_size(&self) -> Vec3 {
        self.bounds.half_size().component_mul(&self.placement.scale()).abs()
    }

    /// Each handle with its place in the world. A flat box has no second set of handles on top of the first, and those
    /// that turn it stand a little outside, clear of the others.
    fn handles(&self, pointer: &Pointer) -> impl Iterator<Item = (Handle, Vec3)> {
        let half_size = self.half_size();
        let is_flat = half_size.map(|side| side <= half_size.max() * 1e-3);
        let places = (0..27_u8)
            .map(|index| Vec3::from([index % 3, index / 3 % 3, index / 9].map(|digit| f32::from(digit) - 1.0)));
        places.filter(|place| *place != Vec3::zeros()).map(Handle).filter_map(move |handle| {
            (0..3).all(|axis| !is_flat[axis] || handle.0[axis] >= 0.0).then_some(())?;
            let point = self.at(handle.0);
            match handle.role() {
                Role::Stretch { axis } if is_flat[axis] => None,
                Role::Turn { .. } if is_flat.iter().any(|flat| *flat) => {
                    Some((handle, point + unit(point - self.at(Vec3::zeros()))? * size_at(point, pointer) * 5.0))
                }
                _ => Some((handle, point)),
            }
        })
    }

    /// The handle nearest to a hand's tip.
    pub fn touched(&self, pointer: &Pointer, hovered: Option<Handle>) -> Option<(Handle, Vec3)> {
        let (tip, reach) = (pointer.tip?, pointer.reach.min(self.half_size().max() * 0.4));
        let within = self
            .handles(pointer)
            .filter(|(handle, point)| (point - tip).norm() <= reach * if hovered == Some(*handle) { 1.4 } else { 1.0 });
        within.min_by(|a, b| (a.1 - tip).norm().total_cmp(&(b.1 - tip).norm()))
    }

    /// The first handle on a ray. One that the ray really meets comes before one that it only passes closely.
    pub fn pointed_at(&self, pointer: &Pointer, hovered: Option<Handle>) -> Option<(Handle, Vec3)> {
        let ray = pointer.ray?;
        let rank = |(handle, point): (Handle, Vec3)| {
            let along = (point - ray.origin).dot(&ray.direction);
            let miss = (point - ray.at(along)).norm() / size_at(point, pointer);
            let order = if miss <= 1.0 { (false, along) } else { (true, miss) };
            (along > 0.0 && miss <= GRIP[usize::from(hovered == Some(handle))])
                .then_some(((order.0, order.1.to_bits()), (handle, point)))
        };
        self.handles(pointer).filter_map(rank).min_by_key(|(order, _)| *order).map(|(_, found)| found)
    }

    /// While a handle is `held`, it is the only one.
    pub fn draw(&self, overlay: &mut Overlay, pointer: &Pointer, lit: Option<Handle>, held: bool) {
        static CUBE: LazyLock<Mesh> = LazyLock::new(|| Shape::Box { size: [1.7; 3] }.mesh());
        static BALL: LazyLock<Mesh> = LazyLock::new(|| Mesh::of_ball(1.0, 3));
        for edge in self.bounds.edges() {
            overlay.line(edge.map(|end| self.placement.point(end)), ACCENT.linear(0.9), 1.5);
        }
        for (handle, point) in self.handles(pointer).filter(|(handle, _)| !held || lit == Some(*handle)) {
            let is_lit = lit == Some(handle);
            let (mesh, shape, color) = match handle.role() {
                Role::Scale => (&*CUBE, Vec3::repeat(1.0), ACCENT),
                Role::Turn { axis } => (&*BALL, Vec3::repeat(1.0), AXIS_COLORS[axis]),
                Role::Stretch { axis } => (&*CUBE, Vec3::repeat(1.1) - Vec3::ith(axis, 0.7), AXIS_COLORS[axis]),
            };
            let pose = Pose::new(point, self.placement.pose.rotation);
            let scale = shape * size_at(point, pointer) * if is_lit { 1.4 } else { 1.0 };
            let placed: Affine = Transform { scale, ..Transform::even(pose, 1.0) }.affine();
            overlay.solid(mesh, &placed, if is_lit { Srgb::WHITE } else { color }.linear(1.0), pointer.eye);
            let centre = self.at(Vec3::zeros());
            match handle.role() {
                Role::Turn { axis } if is_lit => {
                    overlay.line(circle(centre, self.axis(axis), (point - centre).norm()), color.linear(1.0), 2.0)
                }
                _ if is_lit => overlay.line([self.at(-handle.0), point], color.linear(1.0), 2.0),
                _ => {}
            }
        }
    }
}

/// Half a handle's width, which looks the same at any distance.
fn size_at(point: Vec3, pointer: &Pointer) -> f32 {
    (point - pointer.eye).norm() * pointer.handle_angle
}
