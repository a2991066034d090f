use parry3d::query::PointQuery;
use parry3d::shape::Triangle;

use super::*;
use crate::geometry::Affine;

fn random_vector(random: &mut fastrand::Rng, size: f32) -> Vec3 {
    Vec3::from_fn(|_, _| (random.f32() * 2.0 - 1.0) * size)
}

/// The distance to every triangle in turn, by parry's code rather than ours, and the winding number.
fn brute_force(mesh: &Mesh, point: Vec3) -> (f32, f32) {
    mesh.triangles.iter().fold((f32::MAX, 0.0), |(least, winding), &triangle| {
        let [a, b, c] = mesh.corners(triangle);
        let distance = Triangle::new(a.into(), b.into(), c.into()).distance_to_local_point(point.into(), true);
        let [a, b, c] = [a, b, c].map(|corner| (corner - point).normalize());
        let solid_angle = 2.0 * a.dot(&b.cross(&c)).atan2(1.0 + a.dot(&b) + b.dot(&c) + c.dot(&a));
        (least.min(distance), winding + solid_angle / (2.0 * TAU))
    })
}

#[test]
fn closest_points_match_brute_force_on_what_is_drawn_under_any_scale() {
    let mut random = fastrand::Rng::with_seed(4);
    let scales = [[1.0, 1.0, 1.0], [-2.0, -2.0, -2.0], [2.0, 0.5, 1.25], [-1.5, 2.0, 0.75]].map(Vec3::from);
    for (shape, scale) in Shape::ALL.iter().flat_map(|shape| scales.map(|scale| (shape, scale))) {
        let stretch = Mat3::from_diagonal(&scale);
        let drawn = Mesh::merged([(&shape.mesh_under(scale), stretch.into())]);
        let solids = [(Solid::of_shape(shape, &stretch).unwrap(), 0.01), (Solid::of_mesh(&drawn).unwrap(), 1e-4)];
        for _ in 0..16 {
            let point = random_vector(&mut random, 2.0);
            let (distance, winding) = brute_force(&drawn, point);
            for (solid, tolerance) in &solids {
                let found = solid.contact(point, f32::MAX).unwrap();
                assert!((found.distance.abs() - distance).abs() < *tolerance, "{shape:?} {scale:?} {point:?}");
                assert!((found.point + found.outward * found.distance - point).norm() < 1e-4);
                if distance > 0.02 && !matches!(shape, Shape::Plane { .. }) {
                    let is_inside = solid.nearest(point, f32::MAX).unwrap().distance < 0.0;
                    assert_eq!(is_inside, winding > 0.5, "{shape:?} {scale:?} {point:?}");
                }
            }
        }
    }
}

#[test]
fn closest_points_match_brute_force_on_a_soup_of_triangles() {
    let mut random = fastrand::Rng::with_seed(7);
    let positions = (0..300).map(|_| random_vector(&mut random, 3.0)).collect();
    let soup = Mesh::new(positions, (0..100).map(|index| [0, 1, 2].map(|corner| index * 3 + corner)).collect());
    let solid = Solid::of_mesh(&soup).unwrap();
    for _ in 0..300 {
        let point = random_vector(&mut random, 5.0);
        let found = solid.nearest(point, f32::MAX).unwrap();
        assert!((found.distance - brute_force(&soup, point).0).abs() < 1e-4, "an open mesh has no inside");
    }
}

#[test]
fn the_air_of_a_room_is_outside() {
    let mut room = Shape::Box { size: [4.0; 3] }.mesh();
    room.triangles.iter_mut().for_each(|triangle| triangle.swap(1, 2));
    let found = Solid::of_mesh(&room).unwrap().nearest(vector![0.0, -1.5, 0.0], 9.0).unwrap();
    assert_eq!((found.distance, found.outward), (0.5, Vec3::y()));
}

#[test]
fn a_plane_mirrored_in_y_faces_down() {
    let plane = Solid::of_shape(&Shape::ALL[3], &Mat3::from_diagonal(&vector![1.0, -1.0, 1.0])).unwrap();
    assert!(plane.nearest(Vec3::y(), 9.0).is_none());
    assert!((plane.nearest(-Vec3::y(), 9.0).unwrap().outward + Vec3::y()).norm() < 1e-5);
}

#[test]
fn flat_and_single_points_have_a_hull() {
    let quad = Mesh::merged([(&Shape::ALL[3].mesh(), Affine::default())]);
    for points in [&quad.positions[..], &quad.positions[..1]] {
        assert!(Solid::hull(points).unwrap().collider().mass_properties(1.0).mass() > 0.0);
    }
}
