//! The value, unlit, that a surface has in the channel that is being painted.

use crate::editor::project::Project;
use crate::editor::tools::Workbench;
use crate::geometry::{Ray, Vec2, weights_on};
use crate::input::Pointer;
use crate::material::Srgb;
use crate::paint::{Composite, Role};
use crate::scene::canvas;
use crate::scene::{Object, Picked};

/// Of any object, selected or not.
pub fn color_on_surface(bench: &Workbench, picked: Picked, pointer: &Pointer) -> Option<Srgb> {
    let (project, scene) = (&bench.project, bench.scene());
    // A hand's touch has no triangle, so it becomes a short ray.
    let onto = Ray::new(picked.point + picked.normal * pointer.reach, -picked.normal);
    let picked = match picked.triangle {
        Some(_) => picked,
        None => bench.layout().pick(scene, &onto, |object| object.id == picked.object)?,
    };
    let object = scene.get(picked.object)?;
    let owner = scene.get(object.owner())?;
    let (part, triangle) = picked.triangle?;
    let part = &object.parts[part];
    let placement = bench.layout().placement(object.id);
    let vertices = part.mesh.triangles[triangle as usize];
    let weights = weights_on(picked.point, part.mesh.corners(vertices).map(|corner| placement.point(corner)));
    let weighted_uv = |corner: usize| Some(part.mesh.paint_uvs.get(vertices[corner] as usize)? * weights[corner]);
    let uv = (0..3).filter_map(weighted_uv).sum();

    let name = project.active.channel_name(project.selected_owner().unwrap_or(owner));
    let shown = owner.channel(name).and_then(|channel| project.composites().get(owner, channel, part.slot, false));
    // Where it is bare, a texel that several triangles share cannot speak for this one.
    let is_bare = shown.is_some_and(|shown| !shown.covers() && shown.raster.sample(uv)[3] == 0);
    let painted = if is_bare { None } else { value_in_image(project, owner, name, part.slot, uv) };
    color_of(painted.unwrap_or_else(|| owner.underlay(Role::of(name), part.slot).at(&part.mesh, triangle, weights)))
}

/// Of the selection, in the UV view.
pub fn color_in_image(project: &Project, texture_set: usize, uv: Vec2) -> Option<Srgb> {
    let owner = project.selected_owner()?;
    color_of(value_in_image(project, owner, project.active.channel_name(owner), texture_set, uv)?)
}

fn value_in_image(project: &Project, owner: &Object, channel: &str, texture_set: usize, uv: Vec2) -> Option<[u8; 4]> {
    let channel = owner.channel(channel).filter(|channel| texture_set < channel.sizes.len())?;
    let composite = |is_whole| project.composites().get(owner, channel, texture_set, is_whole);
    Some(match composite(false).or_else(|| composite(true)) {
        Some(shown) => Composite::value_at(channel, &shown.base, texture_set, uv),
        None => Composite::value_at(
            channel,
            &canvas::base_layer(project.scene(), owner, channel, texture_set),
            texture_set,
            uv,
        ),
    })
}

/// What is wholly clear has no colour to take.
fn color_of([red, green, blue, alpha]: [u8; 4]) -> Option<Srgb> {
    (alpha > 0).then_some(Srgb([red, green, blue]))
}
