//! Names for nalgebra's types, and the few operations on directions that everything needs.

pub type Vec2 = nalgebra::Vector2<f32>;
pub type Vec3 = nalgebra::Vector3<f32>;
pub type Mat3 = nalgebra::Matrix3<f32>;
pub type Mat4 = nalgebra::Matrix4<f32>;
pub type Quat = nalgebra::UnitQuaternion<f32>;

pub use nalgebra::vector;

/// A half line. Distances along it are in lengths of `direction`, which survives a change of space.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Ray {
    pub origin: Vec3,
    pub direction: Vec3,
}

impl Ray {
    pub fn new(origin: Vec3, direction: Vec3) -> Self {
        Self { origin, direction }
    }

    pub fn at(&self, distance: f32) -> Vec3 {
        self.origin + self.direction * distance
    }

    /// How far along the ray a plane lies, if it lies ahead.
    pub fn meet_plane(&self, point: Vec3, normal: Vec3) -> Option<f32> {
        let distance = (point - self.origin).dot(&normal) / self.direction.dot(&normal);
        (distance.is_finite() && distance >= 0.0).then_some(distance)
    }
}

/// The unit vector along `vector`, unless it is zero or not finite.
pub fn unit(vector: Vec3) -> Option<Vec3> {
    let length = vector.norm();
    (length > 1e-18 && length.is_finite()).then(|| vector / length)
}

pub fn is_finite(vector: &Vec3) -> bool {
    vector.iter().all(|value| value.is_finite())
}

/// The part of `vector` that lies in the plane with this unit normal.
pub fn flatten(vector: Vec3, normal: Vec3) -> Vec3 {
    vector - normal * vector.dot(&normal)
}

/// Some unit vector at right angles to this unit vector.
pub fn perpendicular(normal: Vec3) -> Vec3 {
    flatten(Vec3::ith(normal.iamin(), 1.0), normal).normalize()
}

/// The unit vector in the plane that is nearest to `vector`; any will do when `vector` is the plane's normal.
pub fn tangent(vector: Vec3, normal: Vec3) -> Vec3 {
    flatten(vector, normal).try_normalize(1e-5).unwrap_or_else(|| perpendicular(normal))
}

pub fn turn_about(unit_axis: Vec3, radians: f32) -> Quat {
    Quat::from_scaled_axis(unit_axis * radians)
}

/// The smallest rotation from one unit vector to another. An exact half turn has none, and uses `half_turn_axis`.
pub fn turn_between(from: Vec3, to: Vec3, half_turn_axis: Vec3) -> Quat {
    let (cross, cosine) = (from.cross(&to), from.dot(&to));
    if cosine < 0.0 && cross.norm() < 1e-3 {
        return turn_about(tangent(half_turn_axis, from), std::f32::consts::PI);
    }
    unit(cross).map_or_else(Quat::identity, |axis| turn_about(axis, cross.norm().atan2(cosine)))
}

/// The angle from `from` to `to`, anticlockwise about `axis`. Both must lie in the plane normal to it.
pub fn signed_angle(from: Vec3, to: Vec3, axis: Vec3) -> f32 {
    from.cross(&to).dot(&axis).atan2(from.dot(&to))
}

/// The rotation that points -Z along `forward`, with +Y as near to `up` as it can be.
pub fn looking(forward: Vec3, up: Vec3) -> Quat {
    let forward = unit(forward).unwrap_or(-Vec3::z());
    Quat::face_towards(&-forward, &tangent(up, forward))
}

/// Degrees about X, Y and Z, applied in the order Z, X, Y, so that the commonest turn, about Y, has no limit.
pub fn rotation_of(degrees: Vec3) -> Quat {
    [1, 0, 2]
        .into_iter()
        .map(|axis| turn_about(Vec3::ith(axis, 1.0), degrees[axis].to_radians()))
        .fold(Quat::identity(), |all, turn| all * turn)
}

pub fn degrees_of(rotation: Quat) -> Vec3 {
    let matrix = rotation.to_rotation_matrix().into_inner();
    let pitch = (-matrix.m23).atan2(matrix.m13.hypot(matrix.m33));
    let is_locked = matrix.m23.abs() > 0.99999;
    let (yaw, roll) = if is_locked {
        ((-matrix.m31).atan2(matrix.m11), 0.0)
    } else {
        (matrix.m13.atan2(matrix.m33), matrix.m21.atan2(matrix.m22))
    };
    vector![pitch, yaw, roll].map(f32::to_degrees)
}

/// Moves `from` towards `to` by at most `step`.
pub fn approach(from: Vec3, to: Vec3, step: f32) -> Vec3 {
    from + (to - from).cap_magnitude(step)
}

pub fn smoothstep(share: f32) -> f32 {
    let share = share.clamp(0.0, 1.0);
    share * share * (3.0 - 2.0 * share)
}
