//! Moving a prop over the surface that it stands on, upright against gravity.

use super::handle::Frame;
use crate::editor::tools::Workbench;
use crate::editor::tools::grabbed::Held;
use crate::geometry::{Pose, Ray, Transform, Vec3, turn_between, unit};
use crate::input::Pointer;
use crate::scene::{Object, Picked, hierarchy};

/// With `foot`, a point of the world that goes with the object, on the ground there.
pub fn stood_on(bench: &Workbench, Held { world, parent, local }: Held, foot: Vec3, ground: &Picked) -> Transform {
    let up = bench.simulation.world().up_at(ground.point, ground.normal, &bench.scene().player);
    let rotation = turn_between(world.pose.up(), up, world.pose.forward()) * world.pose.rotation;
    let pose = Pose::new(ground.point - rotation * world.pose.local_point(foot), rotation);
    parent.local(pose, hierarchy::kept_scale(&parent, pose, world.scale(), local.scale))
}

fn is_ground(bench: &Workbench, object: &Object) -> bool {
    !bench.project.selection.covers(bench.scene(), object.id)
        && !object.parts.is_empty()
        && bench.scene().can_be_stood_on(object)
}

/// Where the selection stands on something, if it is one prop and does.
pub fn foot_of(bench: &Workbench, frame: &Frame) -> Option<Vec3> {
    let (scene, selected) = (bench.scene(), bench.project.selected()?);
    let is_alone = bench.project.selection.all().len() == 1 && selected.model.is_none();
    if !bench.frame_options.slide || !is_alone || selected.properties.is_world() {
        return None;
    }
    let underside = if selected.properties.start { frame.placement.pose.position } else { frame.at(-Vec3::y()) };
    let (up, height) = (frame.axis(1), (frame.at(Vec3::y()) - frame.at(-Vec3::y())).norm().max(0.05));
    let ground =
        bench.layout().pick(scene, &Ray::new(underside + up * height * 0.4, -up), |object| is_ground(bench, object))?;
    (ground.distance < height * 0.55).then_some(ground.point)
}

/// The ground that is seen behind a point.
pub fn ground_behind(bench: &Workbench, point: Vec3, pointer: &Pointer) -> Option<Picked> {
    let ray = Ray::new(pointer.eye, unit(point - pointer.eye)?);
    bench.layout().pick(bench.scene(), &ray, |object| is_ground(bench, object))
}

pub fn ground_near(bench: &Workbench, point: Vec3, reach: f32) -> Option<Picked> {
    bench.layout().touch(bench.scene(), point, reach, false, |object| is_ground(bench, object))
}
