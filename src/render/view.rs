//! One eye: where it is and how much it sees.

use bytemuck::{Pod, Zeroable};

use crate::geometry::{Bounds, Mat3, Mat4, Pose, Ray, Vec2, Vec3, vector};

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct View {
    pub pose: Pose,
    /// The tangents of the angles to the left and bottom edges, which are negative, and to the right and top ones.
    pub least: Vec2,
    pub most: Vec2,
    pub near: f32,
    /// With one, rays are parallel, and `least` and `most` are in metres.
    pub orthographic: Option<Slab>,
}

/// How far behind its eye and ahead of it an orthographic view sees.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Slab {
    pub behind: f32,
    pub ahead: f32,
}

#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C)]
pub(super) struct ViewUniform {
    pub clip_from_world: Mat4,
    direction_from_screen: Mat4,
    world_from_view: Mat4,
    eye: [f32; 4],
    forward: [f32; 4],
    lens: [f32; 4],
    range: [f32; 4],
}

impl View {
    pub fn symmetric(pose: Pose, vertical_angle: f32, aspect: f32, near: f32) -> Self {
        let most = vector![aspect, 1.0] * (vertical_angle / 2.0).tan();
        Self { pose, least: -most, most, near, orthographic: None }
    }

    /// With parallel rays, and things at `distance` as large as they were.
    pub fn flattened(self, distance: f32, slab: Slab) -> Self {
        Self { least: self.least * distance, most: self.most * distance, near: 0.0, orthographic: Some(slab), ..self }
    }

    /// A wider view, whose top `share` shows what all of this one does.
    pub fn squeezed_upwards(self, share: f32) -> Self {
        let bottom = self.most.y - (self.most.y - self.least.y) / share;
        Self { least: vector![self.least.x / share, bottom], most: vector![self.most.x / share, self.most.y], ..self }
    }

    /// The ray through a place on the screen, from (-1, -1) at the bottom left to (1, 1).
    pub fn ray(&self, place: Vec2) -> Ray {
        if let Some(slab) = self.orthographic {
            let across = (self.most + self.least + (self.most - self.least).component_mul(&place)) / 2.0;
            return Ray::new(self.pose.point(across.push(slab.behind)), self.pose.forward());
        }
        Ray::new(self.pose.position, (self.direction_from_screen() * place.push(1.0)).normalize())
    }

    fn direction_from_screen(&self) -> Mat3 {
        let (middle, half) = ((self.most + self.least) / 2.0, (self.most - self.least) / 2.0);
        // Parallel rays would all see one speck of the sky, so it is drawn as a camera would see it.
        let (middle, half) =
            if self.orthographic.is_some() { (Vec2::zeros(), half / half.y / 2.0) } else { (middle, half) };
        let columns = [Vec3::x() * half.x, Vec3::y() * half.y, middle.push(-1.0)];
        Mat3::from_columns(&columns.map(|column| self.pose.rotation * column))
    }

    /// Whether any of a box may be seen.
    pub(super) fn sees(&self, bounds: &Bounds) -> bool {
        let (centre, radius) = (self.pose.local_point(bounds.centre()), bounds.radius());
        let within = |across: f32, edge: f32| match self.orthographic {
            Some(_) => across - edge <= radius,
            None => across + centre.z * edge <= radius * edge.hypot(1.0),
        };
        (0..2).all(|axis| within(centre[axis], self.most[axis]) && within(-centre[axis], -self.least[axis]))
    }

    /// Whether all of a box lies within half a pixel, in a picture of this height.
    pub(super) fn finds_tiny(&self, bounds: &Bounds, pixels: u32) -> bool {
        let ahead = -self.pose.local_point(bounds.centre()).z - bounds.radius();
        let height = (self.most.y - self.least.y) * if self.orthographic.is_some() { 1.0 } else { ahead };
        bounds.radius() * 4.0 * (pixels as f32) < height
    }

    pub(super) fn uniform(&self) -> ViewUniform {
        let (middle, half) = ((self.most + self.least) / 2.0, (self.most - self.least) / 2.0);
        let projection = match self.orthographic {
            // Depth is near / distance: 1 at the near plane, and 0 infinitely far away, where floats are finest.
            None => nalgebra::matrix![
                1.0 / half.x, 0.0, middle.x / half.x, 0.0;
                0.0, 1.0 / half.y, middle.y / half.y, 0.0;
                0.0, 0.0, 0.0, self.near;
                0.0, 0.0, -1.0, 0.0
            ],
            Some(Slab { behind, ahead }) => nalgebra::matrix![
                1.0 / half.x, 0.0, 0.0, -middle.x / half.x;
                0.0, 1.0 / half.y, 0.0, -middle.y / half.y;
                0.0, 0.0, 1.0 / (behind + ahead), ahead / (behind + ahead);
                0.0, 0.0, 0.0, 1.0
            ],
        };
        let eye =
            if self.orthographic.is_some() { (-self.pose.forward()).push(0.0) } else { self.pose.position.push(1.0) };
        ViewUniform {
            clip_from_world: projection * self.pose.inverse().affine().matrix(),
            direction_from_screen: self.direction_from_screen().to_homogeneous(),
            eye: eye.into(),
            world_from_view: self.pose.rotation.to_homogeneous(),
            forward: self.pose.forward().push(-self.pose.forward().dot(&self.pose.position)).into(),
            lens: [middle.x, middle.y, half.x, half.y],
            range: match self.orthographic {
                Some(Slab { behind, ahead }) => [ahead, behind + ahead, 0.0, 0.0],
                None => [self.near, 0.0, 0.0, 0.0],
            },
        }
    }
}
