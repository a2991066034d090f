//! Baking a map for an object. It is kept as a layer, at the bottom of the channel of its name.

use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use image::RgbaImage;

use super::{CanvasRequest, Layout, Object, ObjectId, Prepared, Scene, canvas, links};
use crate::geometry::{Affine, Bounds};
use crate::jobs::Progress;
use crate::paint::{Content, Layer, MeshMap, Oven, PaintStack, Piece, Place, Raster, Role, Shell, Sitter};

/// For an object that has no channel yet.
const USUAL_RESOLUTION: u32 = 1024;

#[derive(Clone, Copy)]
pub struct BakeRequest {
    pub owner: ObjectId,
    pub map: MeshMap,
    pub from: Option<ObjectId>,
    pub resolution: Option<u32>,
    /// The longest side that the graphics device can hold.
    pub largest: u32,
    pub samples: u32,
    pub distance: Option<f32>,
    /// No other object occludes it.
    pub is_alone: bool,
}

/// An object that is ready to be baked.
pub struct Bake {
    owner: ObjectId,
    canvas: Prepared,
    /// With the canvas.
    scene: Scene,
    pub oven: Oven,
    pub samples: u32,
    /// For each material.
    pub sizes: Vec<[u32; 2]>,
}

/// An object's meshes, where they were set in the world.
pub fn sitter_of(scene: &Scene, owner: &Object) -> Sitter {
    let texture_sets = (0..owner.slots.len()).map(|slot| canvas::pieces(scene, owner.id, slot));
    Sitter::new(texture_sets.collect(), Layout::set_placement(scene, owner.id).affine())
}

/// The meshes of these objects that reach into `within`, where they were set in the world.
pub fn shell_of<'a>(scene: &Scene, objects: impl Iterator<Item = &'a Object>, within: Option<Bounds>) -> Shell {
    let layout = Layout::of(scene, |_| None);
    let pieces = objects.flat_map(|object| {
        let placed = layout.placement(object.id).affine();
        object.parts.iter().map(move |part| Piece { mesh: part.mesh.clone(), placed })
    });
    let is_near =
        |piece: &Piece| within.is_none_or(|within| within.overlaps(&piece.mesh.bounds().transformed(&piece.placed)));
    Shell::new(pieces.filter(is_near), Affine::default())
}

fn layer_name(map: MeshMap) -> String {
    format!("Baked {}", <&str>::from(map).replace('_', " "))
}

impl Bake {
    pub fn prepare(mut scene: Scene, request: BakeRequest, progress: &Progress) -> Result<Self> {
        let BakeRequest { owner: id, map, samples, distance, .. } = request;
        let (stack, name): (_, &str) = (scene.get(id).context("the object is gone")?.paint.clone(), map.into());
        let known = stack.channel(name).map(|channel| channel.sizes.clone()).unwrap_or_else(|| stack.finest_sizes());
        let usual = known.iter().flatten().max().copied().unwrap_or(USUAL_RESOLUTION);
        // Paint that the user has put in that channel keeps its size.
        let has_paint = stack.channel(name).is_some_and(|channel| {
            let mut others = stack.layers.all().filter(|layer| layer.name != layer_name(map));
            others.any(|layer| {
                layer.sheet(channel.id).is_some_and(|sheet| sheet.rasters.iter().any(|raster| !raster.is_empty()))
            })
        });
        let resolution = request.resolution.or(stack.channel(name).is_none().then_some(usual)).filter(|_| !has_paint);
        let wanted = CanvasRequest { resolution, largest: request.largest, ..CanvasRequest::of(name) };
        let canvas = canvas::prepare_canvas(&scene, id, &wanted, progress)?;
        canvas::adopt(&mut scene, &canvas)?;
        let owner = scene.get(id).context("the object is gone")?;
        let sizes = owner.paint.channel(name).context("the channel is gone")?.sizes.iter();
        let sizes = sizes.map(|size| request.resolution.map_or(*size, |side| [side; 2])).collect();
        let sitter = sitter_of(&scene, owner);
        let dense = request.from.map(|from| {
            let members =
                scene.objects().iter().filter(|object| scene.is_within(object.id, from) && object.owner() != id);
            shell_of(&scene, members.map(|object| &**object), None)
        });
        ensure!(
            dense.as_ref().is_none_or(|dense| !dense.mesh.triangles.is_empty()),
            "there is no other surface to bake from"
        );
        let surroundings = (map == MeshMap::Occlusion && dense.is_none()).then(|| {
            let reach = distance.unwrap_or(Oven::usual_distance(map, sitter.shell.radius()));
            let shown = scene.objects().iter().map(|object| &**object).filter(|object| match object.owner() == id {
                true => scene.is_shown(object) || !scene.is_shown(owner),
                false => scene.is_shown(object) && !request.is_alone,
            });
            shell_of(&scene, shown, Some(sitter.shell.mesh.bounds().grown(reach)))
        });
        Ok(Self { owner: id, canvas, oven: Oven { map, sitter, dense, surroundings, distance }, samples, sizes, scene })
    }

    /// With its canvas.
    pub fn owner(&self) -> Result<&Object> {
        self.scene.get(self.owner).context("the object is gone")
    }

    /// Images, one for each material, as its channel holds them.
    pub fn rasters_of(&self, images: &[RgbaImage]) -> Vec<Arc<Raster>> {
        let channel = self.scene.get(self.owner).and_then(|owner| owner.paint.channel(self.oven.map.into()));
        let sized = channel.into_iter().flat_map(|channel| images.iter().zip(&channel.sizes));
        sized
            .map(|(image, &size)| {
                Arc::new(if self.is_of_nothing() { Raster::new(size) } else { Raster::of_image(image, size) })
            })
            .collect()
    }

    /// Normals from no other mesh are flat, and would only hide the model's own.
    pub fn is_of_nothing(&self) -> bool {
        self.oven.map == MeshMap::Normal && self.oven.dense.is_none()
    }

    /// In place of the last bake of this map. Returns its layer's name.
    pub fn keep(&self, scene: &mut Scene, rasters: Vec<Arc<Raster>>) -> Result<String> {
        let (map, name) = (self.oven.map, layer_name(self.oven.map));
        let is_new = scene.get(self.owner).is_some_and(|owner| owner.paint.channel(map.into()).is_none());
        ensure!(!scene.is_locked(self.owner), "it is locked");
        canvas::adopt(scene, &self.canvas)?;
        links::edit_paint(scene, self.owner, |stack: &mut PaintStack| {
            let channel = stack.channel(map.into()).context("the channel is gone")?.clone();
            let own = || stack.layers.all().filter(|layer| layer.has(channel.id));
            let earlier =
                own().find(|layer| layer.content == Content::Pixels && layer.name == name).map(|layer| layer.id);
            let (first, last) = (own().next().map(|layer| layer.id), own().last());
            let place =
                last.filter(|layer| layer.content == Content::Base).map_or(Place::Bottom, |base| Place::Above(base.id));
            let fresh = Layer::in_channel(&name, Content::Pixels, &channel);
            let id = earlier.unwrap_or(fresh.id);
            if earlier.is_none() {
                stack.layers.insert(fresh, place)?;
            }
            // A new canvas comes with an empty layer, which only a map that is drawn needs, for touching it up.
            match first.filter(|_| is_new) {
                Some(empty) if channel.role == Role::Free => _ = stack.layers.remove(empty)?,
                Some(empty) => stack.layers.shift(empty, Place::Above(id))?,
                None => {}
            }
            stack.layers.check_unlocked(id)?;
            stack.layers.get_mut(id)?.sheet_mut(channel.id).context("the channel is gone")?.rasters = rasters;
            Ok(name)
        })
    }
}
