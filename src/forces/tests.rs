use std::sync::Arc;

use serde_json::{Value, json};

use super::*;
use crate::geometry::{Mat3, Pose, Shape, Solid, Vec3, is_finite};

const STEP: f32 = 0.01;

fn field_with(types: &ForceTypes, forces: &[Value]) -> Field {
    let place = |keys: &Value| {
        let force =
            crate::checked::patched(&Force { strength: 10.0, ..Force::default() }, keys.as_object().unwrap()).unwrap();
        let solid = force.shape.and_then(|shape| Solid::of_shape(&shape, &Mat3::identity())).map(Arc::new);
        Producer::new(force.clone(), types.index_of(&force.type_name).unwrap(), solid, Pose::default(), 1.0)
    };
    Field::new(forces.iter().map(place).collect(), types)
}

fn pull(field: &Field, receiver: Receiver, point: [f32; 3]) -> Vec3 {
    field.pull(point.into(), &receiver, STEP, &mut Neighbourhood::default()).total
}

#[track_caller]
fn expect(forces: &[Value], point: [f32; 3], wanted: [f32; 3]) {
    let found = pull(&field_with(&ForceTypes::default(), forces), Receiver::default(), point);
    assert!((found - Vec3::from(wanted)).norm() < 1e-4, "{found:?} is not {wanted:?}");
}

fn with(mut force: Value, key: &str, value: impl Into<Value>) -> Value {
    force[key] = value.into();
    force
}

fn global() -> Value {
    json!({"kind": "global"})
}

/// A ball of radius 1.
fn zone(direction: [f32; 3], importance: i32) -> Value {
    json!({"kind": "zone", "direction": direction, "importance": importance, "shape": {"kind": "sphere", "radius": 1}})
}

#[test]
fn a_point_fades_into_global_gravity() {
    let point = json!({"kind": "point", "range": 2, "falloff": 4});
    expect(&[point.clone(), global()], [4.0, 0.0, 0.0], [-5.0, -5.0, 0.0]);
    expect(&[with(point.clone(), "additive", true), global()], [4.0, 0.0, 0.0], [-5.0, -10.0, 0.0]);
    expect(&[with(point.clone(), "invert", true), global()], [4.0, 0.0, 0.0], [5.0, -5.0, 0.0]);
    expect(&[point], [0.0; 3], [0.0; 3]);
}

#[test]
fn each_takes_its_weight_of_what_is_left() {
    let zones = [global(), with(zone([0.0, 0.0, 1.0], 2), "falloff", 6), with(zone([1.0, 0.0, 0.0], 1), "falloff", 4)];
    expect(&zones, [4.0, 0.0, 0.0], [2.5, -3.75, 3.75]);
}

#[test]
fn override_comes_first_then_positive_negative_and_zero_importance() {
    let (x, z) = (zone([1.0, 0.0, 0.0], 2), zone([0.0, 0.0, 1.0], -1));
    expect(&[global(), z.clone(), x.clone()], [0.0; 3], [10.0, 0.0, 0.0]);
    expect(&[global(), z.clone()], [0.0; 3], [0.0, 0.0, 10.0]);
    expect(&[global(), x, with(z.clone(), "override", true)], [0.0; 3], [0.0, 0.0, 10.0]);
    expect(&[zone([1.0, 0.0, 0.0], -2), z], [0.0; 3], [0.0, 0.0, 10.0]);
}

#[test]
fn ties_go_to_the_nearest_and_then_to_the_first() {
    let ball =
        |radius: f32, strength: f32| json!({"shape": {"kind": "sphere", "radius": radius}, "strength": strength});
    expect(&[ball(1.0, 1.0), ball(2.0, 2.0), ball(2.0, 3.0)], [0.0, 3.0, 0.0], [0.0, -2.0, 0.0]);
}

#[test]
fn a_sphere_pulls_to_its_surface_from_outside_and_inwards_from_inside() {
    let sphere = [json!({"shape": {"kind": "sphere", "radius": 5}, "range": 2, "falloff": 2})];
    for (y, wanted) in [(8.0, -5.0), (4.0, -10.0), (0.5, 0.0)] {
        expect(&sphere, [0.0, y, 0.0], [0.0, wanted, 0.0]);
    }
}

#[test]
fn a_capsule_pulls_to_its_cap() {
    let capsule = json!({"shape": {"kind": "capsule", "radius": 1, "height": 6}, "range": 2, "falloff": 4});
    expect(&[capsule], [3.0, 6.0, 0.0], [-3.0, -4.0, 0.0]);
}

#[test]
fn a_plane_acts_only_above_its_rectangle() {
    let plane = [json!({"shape": {"kind": "plane", "size": [2, 2]}, "range": 5})];
    expect(&plane, [0.0, 3.0, 0.0], [0.0, -10.0, 0.0]);
    expect(&plane, [0.0, -1.0, 0.0], [0.0; 3]);
    expect(&plane, [1.5, 1.0, 0.0], [0.0; 3]);
}

#[test]
fn a_box_pulls_to_its_faces_and_edges() {
    let slab = [json!({"shape": {"kind": "box", "size": [10, 2, 10]}, "range": 6})];
    expect(&slab, [3.0, 2.0, 0.0], [0.0, -10.0, 0.0]);
    expect(&slab, [8.0, 5.0, 0.0], [-6.0, -8.0, 0.0]);
}

#[test]
fn a_torus_pulls_to_its_ring() {
    let torus = [json!({"shape": {"kind": "torus", "radius": 4, "tube": 1}, "range": 5})];
    expect(&torus, [7.0, 4.0, 0.0], [-6.0, -8.0, 0.0]);
    expect(&torus, [1.0, 0.0, 0.0], [10.0, 0.0, 0.0]);
    expect(&torus, [0.0; 3], [10.0, 0.0, 0.0]);
}

#[test]
fn strength_zero_still_masks_and_disabled_does_not() {
    expect(&[global(), with(zone([1.0, 0.0, 0.0], 1), "strength", 0)], [0.0; 3], [0.0; 3]);
    expect(&[global(), with(zone([1.0, 0.0, 0.0], 1), "enabled", false)], [0.0; 3], [0.0, -10.0, 0.0]);
}

#[test]
fn inverse_square_quarters_at_twice_the_range_and_ends_at_its_falloff() {
    let star = json!({"kind": "point", "range": 2, "curve": "inverse_square"});
    expect(std::slice::from_ref(&star), [4.0, 0.0, 0.0], [-2.5, 0.0, 0.0]);
    expect(std::slice::from_ref(&star), [200.0, 0.0, 0.0], [-0.001, 0.0, 0.0]);
    expect(&[with(star, "falloff", 1)], [4.0, 0.0, 0.0], [0.0; 3]);
}

#[test]
fn each_mode_has_its_own_gain() {
    for (name, wanted) in [("force", 5.0), ("acceleration", 10.0), ("impulse", 500.0), ("velocity_change", 1000.0)] {
        let field = field_with(&ForceTypes::default(), &[with(global(), "type", name)]);
        assert_eq!(pull(&field, Receiver { mass: 2.0, ..Receiver::default() }, [0.0; 3]).y, -wanted);
    }
}

#[test]
fn a_type_is_masked_only_by_those_it_lists_and_may_move_nothing() {
    let mut types = ForceTypes::default();
    types.define(ForceType { masked_by: Some(vec!["shelter".into()]), ..ForceType::named("wind") }).unwrap();
    types.define(ForceType { mode: ForceMode::None, ..ForceType::named("shelter") }).unwrap();
    let wind = json!({"kind": "global", "type": "wind", "direction": [1, 0, 0]});
    let field = field_with(&types, &[global(), wind, with(zone([0.0, 0.0, 1.0], 1), "type", "shelter")]);
    let (receiver, near) = (&Receiver::default(), &mut Neighbourhood::default());
    let outside = field.pull(Vec3::x() * 5.0, receiver, STEP, near);
    assert_eq!(outside, Pull { total: [10.0, -10.0, 0.0].into(), gravity: Vec3::y() * -10.0 });
    assert_eq!(field.pull(Vec3::zeros(), receiver, STEP, near).total, Vec3::y() * -10.0);
    assert_eq!(field.value(Vec3::zeros(), receiver, 5, near), Vec3::z() * 10.0);
}

#[test]
fn a_layer_mask_binds_all_but_those_who_ignore_it() {
    let field = field_with(&ForceTypes::default(), &[with(global(), "layers", json!([3, 31]))]);
    let on =
        |layer: i64, ignores_masks| Receiver { layer: layer.try_into().unwrap(), ignores_masks, ..Receiver::default() };
    assert_eq!(
        [on(0, false), on(31, false), on(0, true)].map(|receiver| pull(&field, receiver, [0.0; 3]).y),
        [0.0, -10.0, -10.0]
    );
}

#[test]
fn no_point_in_space_gives_nan() {
    let places = [0.0, 1e-30, 0.35, 0.5, 1.0, -1.0, 1e9, -1e30];
    let mut random = fastrand::Rng::with_seed(1);
    for (shape, kind) in Shape::ALL.iter().flat_map(|shape| ["surface", "zone", "point"].map(|kind| (shape, kind))) {
        for curve in ["linear", "inverse_square"] {
            let field = field_with(&ForceTypes::default(), &[json!({"kind": kind, "shape": shape, "curve": curve})]);
            for _ in 0..400 {
                let point = [(); 3].map(|()| random.choice(places).unwrap());
                assert!(is_finite(&pull(&field, Receiver::default(), point)), "{kind} {shape:?} {point:?}");
            }
        }
    }
}

#[test]
fn a_kept_neighbourhood_answers_as_a_fresh_one() {
    let field = field_with(&ForceTypes::default(), &[json!({"kind": "point", "range": 1, "falloff": 1}), global()]);
    let mut kept = Neighbourhood::default();
    for step in -100..100 {
        let point = [step as f32 * 0.07, 0.3, 0.0];
        assert_eq!(
            field.pull(point.into(), &Receiver::default(), STEP, &mut kept).total,
            pull(&field, Receiver::default(), point)
        );
    }
}
