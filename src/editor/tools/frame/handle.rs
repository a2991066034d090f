//! The box around the selection: where its handles are, and how it looks.

use std::sync::LazyLock;

use crate::editor::project::Selection;
use crate::editor::tools::ACCENT;
use crate::editor::tools::AXIS_COLORS;
use crate::geometry::shape;
use crate::geometry::{Affine, Bounds, Mesh, Placement, Pose, Shape, Transform, Vec3, circle, flatten, unit};
use crate::input::Pointer;
use crate::material::Srgb;
use crate::render::Overlay;
use crate::scene::{Layout, ObjectId, Scene};

/// In handles' sizes: the least that handles stand from the middle, along the box's longest side and along any.
const LEAST_ROOM: [f32; 2] = [7.0, 2.5];

/// No handle stands over the middle of the frame: this many handles' sizes across, or this share of its longest side.
const MIDDLE: (f32, f32) = (4.0, 0.3);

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
    /// A light or a marker has no size to change.
    can_scale: bool,
}

impl Frame {
    /// Several objects share a box along the world's axes. What is locked has no frame.
    pub fn around(scene: &Scene, layout: &Layout, selection: &Selection) -> Option<Self> {
        let frames = selection.roots(scene).filter_map(|id| Self::of_object(scene, layout, id));
        let in_world = |frame: Self| frame.bounds.transformed(&frame.placement.affine());
        frames.reduce(|a, b| Self {
            placement: Placement::default(),
            bounds: in_world(a).union(in_world(b)),
            can_scale: true,
        })
    }

    /// Round a square of one unit.
    pub fn flat(placed: &Transform) -> Self {
        let bounds = Bounds::around(Vec3::zeros(), Vec3::new(0.5, 0.5, 0.0));
        Self { placement: Placement::default().child(placed), bounds, can_scale: true }
    }

    /// An object that draws nothing is framed by its side-on area, its zone, what it holds, or the walker that starts
    /// there.
    pub fn of_object(scene: &Scene, layout: &Layout, id: ObjectId) -> Option<Self> {
        let properties = &scene.get(id).filter(|_| !scene.is_locked(id))?.properties;
        let area = || properties.side_on.map(|area| area.bounds());
        let zone = || properties.forces.iter().find_map(|force| force.shape).map(|shape| shape.bounds());
        let walker = || properties.start.then(|| scene.player.bounds());
        let below = || {
            let to_own = layout.placement(id).affine().inverse()?;
            let members = layout.shown(scene).filter(|object| scene.is_within(object.id, id));
            Some(layout.bounds(members)).filter(|bounds| !bounds.is_empty()).map(|bounds| bounds.transformed(&to_own))
        };
        let sized =
            Some(scene.own_bounds(id)).filter(|bounds| !bounds.is_empty()).or_else(area).or_else(zone).or_else(below);
        let can_scale = sized.is_some() || properties.light.is_none() && !properties.start;
        Some(Self {
            placement: layout.placement(id),
            bounds: sized.or_else(walker).unwrap_or(Bounds::EMPTY).or_unit(),
            can_scale,
        })
    }

    fn middle_radius(&self, pointer: &Pointer) -> f32 {
        (pointer.handle_size(self.at(Vec3::zeros())) * MIDDLE.0).max(self.half_size().max() * MIDDLE.1)
    }

    /// Whether a handle here would be seen over the middle, which is for moving the object.
    pub fn is_over_middle(&self, point: Vec3, pointer: &Pointer) -> bool {
        let sight = unit(point - pointer.eye).unwrap_or_default();
        flatten(self.at(Vec3::zeros()) - pointer.eye, sight).norm() < self.middle_radius(pointer)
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

    /// Half the size of the box that the handles stand on. Round a speck or a pole, it is wider than the frame.
    pub fn room(&self, pointer: &Pointer) -> Vec3 {
        let (half_size, size) = (self.half_size(), pointer.handle_size(self.at(Vec3::zeros())));
        let growth = (size * LEAST_ROOM[0] / half_size.max().max(f32::MIN_POSITIVE)).max(1.0);
        half_size
            .map(|side| if side <= half_size.max() * 1e-3 { side } else { (side * growth).max(size * LEAST_ROOM[1]) })
    }

    /// The middle of a box that is too small to aim at, if the ray passes between its handles.
    pub fn speck_under(&self, pointer: &Pointer) -> Option<Vec3> {
        let middle = self.at(Vec3::zeros());
        let is_speck = self.half_size().max() < pointer.handle_size(middle) * LEAST_ROOM[0];
        (is_speck && pointer.miss(middle)?.1 < LEAST_ROOM[0]).then_some(middle)
    }

    /// Where a place from -1 to 1 on each axis lies on the box of the handles.
    fn clear_of(&self, place: Vec3, pointer: &Pointer) -> Vec3 {
        let margin = (self.room(pointer) - self.half_size()).component_mul(&self.placement.scale().map(f32::signum));
        self.at(place) + self.placement.pose.rotation * margin.component_mul(&place)
    }

    /// Each handle with its place in the world. A flat box has no second set of handles on top of the first, and those
    /// that turn it stand a little outside, clear of the others.
    pub fn handles(&self, pointer: &Pointer) -> impl Iterator<Item = (Handle, Vec3)> {
        let half_size = self.half_size();
        let is_flat = half_size.map(|side| side <= half_size.max() * 1e-3);
        let places = (0..27_u8)
            .map(|index| Vec3::from([index % 3, index / 3 % 3, index / 9].map(|digit| f32::from(digit) - 1.0)));
        places.filter(|place| *place != Vec3::zeros()).map(Handle).filter_map(move |handle| {
            (0..3).all(|axis| !is_flat[axis] || handle.0[axis] >= 0.0).then_some(())?;
            let point = self.clear_of(handle.0, pointer);
            match handle.role() {
                Role::Scale | Role::Stretch { .. } if !self.can_scale => None,
                Role::Stretch { axis } if is_flat[axis] => None,
                Role::Stretch { .. } => {
                    let outward = point - self.at(Vec3::zeros());
                    Some((
                        handle,
                        point + unit(outward)? * (self.middle_radius(pointer) * 1.3 - outward.norm()).max(0.0),
                    ))
                }
                Role::Turn { .. } if is_flat.iter().any(|flat| *flat) => {
                    Some((handle, point + unit(point - self.at(Vec3::zeros()))? * pointer.handle_size(point) * 5.0))
                }
                _ => Some((handle, point)),
            }
        })
    }

    pub fn outline(&self, overlay: &mut Overlay, opacity: f32) {
        for edge in self.bounds.edges() {
            overlay.line(edge.map(|end| self.placement.point(end)), ACCENT.linear(opacity), 1.5);
        }
    }

    /// While a handle is `held`, it is the only one.
    pub fn draw(&self, overlay: &mut Overlay, pointer: &Pointer, lit: Option<Handle>, held: bool) {
        static CUBE: LazyLock<Mesh> = LazyLock::new(|| Shape::Box { size: [1.7; 3] }.mesh());
        static BALL: LazyLock<Mesh> = LazyLock::new(|| shape::ball_mesh(1.0, 3));
        self.outline(overlay, 0.9);
        if !held && self.room(pointer) != self.half_size() {
            for edge in Bounds::around(Vec3::zeros(), Vec3::repeat(1.0)).edges() {
                overlay.line(edge.map(|end| self.clear_of(end, pointer)), ACCENT.linear(0.25), 1.0);
            }
        }
        for (handle, point) in self
            .handles(pointer)
            .filter(|(handle, point)| lit == Some(*handle) || !held && !self.is_over_middle(*point, pointer))
        {
            let is_lit = lit == Some(handle);
            let (mesh, shape, color) = match handle.role() {
                Role::Scale => (&*CUBE, Vec3::repeat(1.0), ACCENT),
                Role::Turn { axis } => (&*BALL, Vec3::repeat(1.0), AXIS_COLORS[axis]),
                Role::Stretch { axis } => (&*CUBE, Vec3::repeat(1.1) - Vec3::ith(axis, 0.7), AXIS_COLORS[axis]),
            };
            let pose = Pose::new(point, self.placement.pose.rotation);
            let scale = shape * pointer.handle_size(point) * if is_lit { 1.4 } else { 1.0 };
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
