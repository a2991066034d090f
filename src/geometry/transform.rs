//! Where things are: rigid poses, the transforms that users set, and what a chain of those adds up to.

use std::ops::Mul;

use nalgebra::Rotation3;

use super::{Mat3, Mat4, Quat, Ray, Vec3, flatten, is_finite, smoothstep, unit};

/// A position and a rotation. An unrotated pose looks along -Z.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Pose {
    pub position: Vec3,
    pub rotation: Quat,
}

impl Pose {
    pub fn new(position: Vec3, rotation: Quat) -> Self {
        Self { position, rotation }
    }

    pub fn point(&self, local: Vec3) -> Vec3 {
        self.position + self.rotation * local
    }

    pub fn local_point(&self, world: Vec3) -> Vec3 {
        self.rotation.inverse_transform_vector(&(world - self.position))
    }

    pub fn inverse(&self) -> Self {
        Self::new(self.local_point(Vec3::zeros()), self.rotation.inverse())
    }

    pub fn forward(&self) -> Vec3 {
        self.rotation * -Vec3::z()
    }

    pub fn up(&self) -> Vec3 {
        self.rotation * Vec3::y()
    }

    pub fn right(&self) -> Vec3 {
        self.rotation * Vec3::x()
    }

    /// Which way is up, to an eye with this pose, for writing on a surface. On a wall that is the world's up, from
    /// whatever side it is seen. On a floor, or to an eye that does not stand upright, it is the eye's own.
    pub fn upright_on(&self, normal: Vec3) -> Vec3 {
        let stands_upright = self.right().y.abs() < 0.3 && self.up().y > 0.0;
        if stands_upright { Vec3::y().lerp(&self.up(), smoothstep((normal.y.abs() - 0.5) / 0.4)) } else { self.up() }
    }

    pub fn ray(&self) -> Ray {
        Ray::new(self.position, self.forward())
    }

    pub fn affine(&self) -> Affine {
        Affine { linear: self.rotation.to_rotation_matrix().into_inner(), translation: self.position }
    }

    pub fn blend(&self, other: &Self, share: f32) -> Self {
        let rotation = self.rotation.try_slerp(&other.rotation, share, 1e-6).unwrap_or(other.rotation);
        Self::new(self.position.lerp(&other.position, share), rotation)
    }
}

impl Mul for Pose {
    type Output = Self;
    fn mul(self, inner: Self) -> Self {
        Self::new(self.point(inner.position), self.rotation * inner.rotation)
    }
}

impl From<Pose> for parry3d::math::Pose {
    fn from(pose: Pose) -> Self {
        Self::from_parts(pose.position.into(), pose.rotation.into())
    }
}

impl From<parry3d::math::Pose> for Pose {
    fn from(pose: parry3d::math::Pose) -> Self {
        Self::new(pose.translation.into(), pose.rotation.into())
    }
}

/// Scale, then rotation, then position.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Transform {
    pub position: Vec3,
    pub rotation: Quat,
    pub scale: Vec3,
}

impl Default for Transform {
    fn default() -> Self {
        Self::even(Pose::default(), 1.0)
    }
}

impl Transform {
    pub fn even(pose: Pose, scale: f32) -> Self {
        Self { position: pose.position, rotation: pose.rotation, scale: Vec3::repeat(scale) }
    }

    pub fn point(&self, local: Vec3) -> Vec3 {
        self.position + self.rotation * self.scale.component_mul(&local)
    }

    pub fn pose(&self, local: Pose) -> Pose {
        Pose::new(self.point(local.position), self.rotation * local.rotation)
    }

    pub fn is_sane(&self) -> bool {
        self.position
            .iter()
            .chain(&self.scale)
            .chain(&self.rotation.coords)
            .all(|value| value.abs() <= crate::checked::LARGEST)
    }

    /// Shifted so that the `local` point lies at `target`.
    pub fn pinned(mut self, local: Vec3, target: Vec3) -> Self {
        self.position += target - self.point(local);
        self
    }

    pub fn affine(&self) -> Affine {
        let turn = self.rotation.to_rotation_matrix().into_inner();
        Affine { linear: turn * Mat3::from_diagonal(&self.scale), translation: self.position }
    }
}

/// Any linear map and a translation.
#[derive(Clone, Copy, Debug, PartialEq, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
pub struct Affine {
    pub linear: Mat3,
    pub translation: Vec3,
}

impl Default for Affine {
    fn default() -> Self {
        Mat3::identity().into()
    }
}

impl From<Mat3> for Affine {
    fn from(linear: Mat3) -> Self {
        Self { linear, translation: Vec3::zeros() }
    }
}

impl From<Mat4> for Affine {
    fn from(matrix: Mat4) -> Self {
        Self { linear: matrix.fixed_view::<3, 3>(0, 0).into(), translation: matrix.column(3).xyz() }
    }
}

impl Affine {
    /// Shear is lost.
    pub fn decomposed(&self) -> Transform {
        let mut scale = Vec3::from_fn(|axis, _| self.linear.column(axis).norm());
        scale.x = scale.x.copysign(self.linear.determinant());
        let axis = |axis: usize| (scale[axis] != 0.0).then(|| self.linear.column(axis) / scale[axis]);
        // An axis that is scaled to nothing follows from the other two.
        let basis = [0, 1, 2].map(|own| {
            axis(own).or_else(|| Some(axis((own + 1) % 3)?.cross(&axis((own + 2) % 3)?))).unwrap_or(Vec3::ith(own, 1.0))
        });
        let rotation = Quat::try_new(*Quat::from_basis_unchecked(&basis), 1e-9).unwrap_or_default();
        Transform { position: self.translation, rotation, scale }
    }

    /// As a transform, and the [shear](Placement::sheared_child) that that leaves over. `None` if it is flat.
    pub fn with_shear(&self) -> Option<(Transform, Vec3)> {
        let [x, y, z] = [0, 1, 2].map(|axis| self.linear.column(axis).into_owned());
        let right = unit(if self.mirrors() { -x } else { x })?;
        let up = unit(flatten(y, right))?;
        let rotation = Quat::from_basis_unchecked(&[right, up, right.cross(&up)]);
        let scale = Vec3::new(x.dot(&right), y.dot(&up), z.dot(&right.cross(&up)));
        let shear = Vec3::new(y.dot(&right) / scale.y, z.dot(&right) / scale.z, z.dot(&up) / scale.z);
        is_finite(&shear).then_some((Transform { position: self.translation, rotation, scale }, shear))
    }

    /// An outer transform and a rotation within it, which together keep any shear.
    pub fn as_two(&self) -> (Transform, Quat) {
        let Some(inner) = self.linear.try_svd(false, true, f32::EPSILON, 100).and_then(|svd| svd.v_t) else {
            return (self.decomposed(), Quat::identity());
        };
        let inner = inner * inner.determinant().signum();
        let rotation = Quat::new_normalize(*Quat::from_rotation_matrix(&Rotation3::from_matrix_unchecked(inner)));
        ((*self * inner.transpose().into()).decomposed(), rotation)
    }

    pub fn point(&self, local: Vec3) -> Vec3 {
        self.linear * local + self.translation
    }

    pub fn ray(&self, local: &Ray) -> Ray {
        Ray::new(self.point(local.origin), self.linear * local.direction)
    }

    /// The inverse. An axis that is scaled to nothing is taken as very thin, so flattened objects can still be hit.
    pub fn inverse(&self) -> Option<Self> {
        let thickened = || {
            let normal = self.normal_matrix();
            (self.linear + normal * (1e-4 * self.linear.norm() / normal.norm())).try_inverse()
        };
        let linear = self.linear.try_inverse().or_else(thickened)?;
        linear.iter().all(|value| value.is_finite()).then(|| Self { linear, translation: -(linear * self.translation) })
    }

    pub fn mirrors(&self) -> bool {
        self.linear.determinant() < 0.0
    }

    /// Carries normals, up to their length. Cofactors need no inverse, so a scale of zero is fine.
    pub fn normal_matrix(&self) -> Mat3 {
        let [x, y, z] = [0, 1, 2].map(|axis| self.linear.column(axis).into_owned());
        Mat3::from_columns(&[y.cross(&z), z.cross(&x), x.cross(&y)]) * if self.mirrors() { -1.0 } else { 1.0 }
    }

    /// As shaders take it.
    pub fn rows(&self) -> [[f32; 4]; 3] {
        [0, 1, 2]
            .map(|row| [self.linear[(row, 0)], self.linear[(row, 1)], self.linear[(row, 2)], self.translation[row]])
    }

    pub fn matrix(&self) -> Mat4 {
        self.linear.to_homogeneous().append_translation(&self.translation)
    }

    /// Equal, but for the rounding that turning an object leaves.
    pub fn is_near(&self, other: &Self) -> bool {
        let size = self.linear.amax();
        (self.linear - other.linear).amax() <= 1e-5 * size
            && (self.translation - other.translation).amax() <= 1e-5 * size.max(self.translation.amax())
    }
}

impl Mul for Affine {
    type Output = Self;
    fn mul(self, inner: Self) -> Self {
        Self { linear: self.linear * inner.linear, translation: self.point(inner.translation) }
    }
}

/// Where a chain of transforms puts an object: a rigid pose, and all the scale and shear that is left over.
///
/// Physics moves the pose and bakes the stretch into shapes. Unlike a decomposed matrix, the two are always defined.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Placement {
    pub pose: Pose,
    pub stretch: Mat3,
}

impl Default for Placement {
    fn default() -> Self {
        Self { pose: Pose::default(), stretch: Mat3::identity() }
    }
}

impl Placement {
    pub fn child(&self, local: &Transform) -> Self {
        let turn = local.rotation.to_rotation_matrix().into_inner();
        let inherited = if self.is_even() { self.stretch } else { turn.transpose() * self.stretch * turn };
        Self {
            pose: Pose::new(self.point(local.position), self.pose.rotation * local.rotation),
            stretch: inherited * Mat3::from_diagonal(&local.scale),
        }
    }

    /// The shear comes between the scale and the rotation: X goes along with Y and with Z, and Y with Z.
    pub fn sheared_child(&self, local: &Transform, shear: Vec3) -> Self {
        if shear == Vec3::zeros() {
            return self.child(local);
        }
        let unscaled = self.child(&Transform { scale: Vec3::repeat(1.0), ..*local });
        let slant = Mat3::new(1.0, shear.x, shear.y, 0.0, 1.0, shear.z, 0.0, 0.0, 1.0);
        Self { stretch: unscaled.stretch * slant * Mat3::from_diagonal(&local.scale), ..unscaled }
    }

    /// Of what lies at `inner` in its space.
    pub fn carrying(&self, inner: &Self) -> Self {
        let unscaled = self.child(&Transform::even(inner.pose, 1.0));
        Self { stretch: unscaled.stretch * inner.stretch, ..unscaled }
    }

    /// Whether it is scaled alike along every axis.
    pub fn is_even(&self) -> bool {
        self.stretch == Mat3::identity() * self.stretch.m11
    }

    /// The transform that puts a child at `pose`, with this local scale.
    pub fn local(&self, pose: Pose, scale: Vec3) -> Transform {
        let position = self.affine().inverse().map_or(pose.position, |inverse| inverse.point(pose.position));
        let rotation = Quat::new_normalize((self.pose.rotation.inverse() * pose.rotation).into_inner());
        Transform { position, rotation, scale }
    }

    pub fn point(&self, local: Vec3) -> Vec3 {
        self.pose.point(self.stretch * local)
    }

    pub fn affine(&self) -> Affine {
        self.pose.affine() * self.stretch.into()
    }

    pub fn scale(&self) -> Vec3 {
        Vec3::from_fn(|axis, _| self.stretch.column(axis).norm().copysign(self.stretch[(axis, axis)]))
    }
}
