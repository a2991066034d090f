//! Giving a model somewhere to put paint.

use std::collections::HashMap;
use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use image::RgbaImage;
use serde::{Deserialize, Serialize};

use super::{Object, ObjectId, Scene};
use crate::geometry::Mesh;
use crate::geometry::uv::{self, Patch, Verdict};
use crate::jobs::Progress;
use crate::material::MapKind;
use crate::paint::{self, Layer, MAX_RESOLUTION, Piece, Sheet};

const DEFAULT_RESOLUTION: u32 = 2048;

/// The paint on one material of one object. It lies over the material's own look, which it leaves alone.
#[derive(Clone)]
pub struct Canvas {
    pub layer: Arc<Layer>,
    /// The paint lies on new UVs, which the user's own copy of the model lacks.
    pub unwrapped: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum UvChoice {
    Auto,
    Keep,
    Unwrap,
}

/// What is left out stays as it is, or gets its default in a new canvas.
#[derive(Clone, Copy, Debug, Default)]
pub struct CanvasRequest {
    pub resolution: Option<u32>,
    pub uv: Option<UvChoice>,
}

/// New meshes and canvases for one object, made away from the frame.
pub struct Prepared {
    before: Vec<Arc<Object>>,
    after: Vec<Arc<Object>>,
    /// For each material that got a new canvas, what its own UVs were like, and whether they were replaced.
    pub verdicts: Vec<(Verdict, bool)>,
}

impl Scene {
    /// The parts of an owner that use one of its materials, as paint sees them.
    fn pieces(&self, owner: ObjectId, slot: usize) -> Vec<Piece> {
        let parts = self.parts_within(owner).into_iter().filter(|(_, part, _)| part.slot == slot);
        parts.map(|(_, part, placed)| Piece { mesh: part.mesh.clone(), placed }).collect()
    }

    /// A sheet for each material, without hidden nodes. `None` until every material has a canvas.
    pub fn sheets(&self, owner: ObjectId) -> Option<Vec<Sheet>> {
        let sheet = |(index, slot): (usize, &super::Slot)| {
            let parts = self
                .parts_within(owner)
                .into_iter()
                .filter(|(object, part, _)| part.slot == index && self.is_shown(object));
            let pieces = parts.map(|(_, part, placed)| Piece { mesh: part.mesh.clone(), placed }).collect();
            Some(Sheet { pieces, size: slot.canvas.as_ref()?.layer.size(), double_sided: slot.material.double_sided })
        };
        self.get(owner)?.slots.iter().enumerate().map(sheet).collect()
    }

    /// One material's look with its paint, and with the object's colour if `finished`.
    pub fn bake(&self, owner: &Object, slot: usize, finished: bool) -> Option<RgbaImage> {
        let (material, canvas) = (&owner.slots[slot].material, owner.slots[slot].canvas.as_ref()?);
        let factors = if finished { owner.properties.finish(material.factors) } else { material.factors };
        Some(paint::bake(
            &self.pieces(owner.id, slot),
            &canvas.layer,
            &factors,
            material.map(MapKind::BaseColor),
            !canvas.unwrapped,
        ))
    }

    /// Works out canvases for all of an owner's materials. Paint that is there already moves to the new size or UVs.
    pub fn prepare_canvas(&self, owner: ObjectId, request: CanvasRequest, progress: &Progress) -> Result<Prepared> {
        let root = self.get(owner).context("the object is gone")?;
        ensure!(!self.parts_within(owner).is_empty(), "{} has no surface to paint", root.name());
        ensure!(
            request.resolution.is_none_or(|side| (1..=MAX_RESOLUTION).contains(&side)),
            "the resolution must be from 1 to {MAX_RESOLUTION}"
        );
        let mut after: Vec<Arc<Object>> = self.members(owner).to_vec();
        let mut verdicts = Vec::new();
        for (index, slot) in root.slots.iter().enumerate() {
            let (pieces, base) = (self.pieces(owner, index), slot.material.map(MapKind::BaseColor));
            let own_uvs = |mesh: &Mesh| base.map_or_else(|| mesh.uvs[0].clone(), |base| base.uvs_on(mesh));
            let patches: Vec<Patch> = pieces
                .iter()
                .map(|piece| Patch { mesh: &piece.mesh, placed: piece.placed, uvs: own_uvs(&piece.mesh) })
                .collect();
            let is_shape = root.properties.shape.is_some();
            let verdict = if is_shape || patches.is_empty() { Verdict::Sound } else { uv::judge(&patches) };
            let unwrapped = match (request.uv, &slot.canvas) {
                _ if is_shape || patches.is_empty() => false,
                (None, Some(canvas)) => canvas.unwrapped,
                (None | Some(UvChoice::Auto), _) => !matches!(verdict, Verdict::Sound | Verdict::Overlapping),
                (Some(UvChoice::Unwrap), _) => true,
                (Some(UvChoice::Keep), _) => {
                    ensure!(verdict != Verdict::Missing, "{} has no UVs to keep", root.name());
                    false
                }
            };
            let kept = slot.canvas.as_ref().filter(|canvas| canvas.unwrapped == unwrapped);
            let of_source = base
                .filter(|_| !unwrapped)
                .map(|base| <[u32; 2]>::from(base.image.pixels.dimensions()).map(|side| side.min(MAX_RESOLUTION)));
            let size = request
                .resolution
                .map(|side| [side; 2])
                .or(kept.map(|canvas| canvas.layer.size()))
                .or(of_source)
                .unwrap_or([DEFAULT_RESOLUTION; 2]);
            if kept.is_some_and(|canvas| canvas.layer.size() == size) {
                continue;
            }
            let meshes: Vec<Arc<Mesh>> = if kept.is_some() || is_shape {
                pieces.iter().map(|piece| piece.mesh.clone()).collect()
            } else if unwrapped {
                uv::unwrap(&patches, size[0], progress)
                    .with_context(|| root.name().to_owned())?
                    .into_iter()
                    .map(Arc::new)
                    .collect()
            } else {
                on_own_uvs(patches)
            };
            meshes.iter().for_each(|mesh| _ = mesh.surface());
            progress.reach((index + 1) as f32 / root.slots.len() as f32)?;
            let moved: Vec<Piece> = pieces
                .iter()
                .zip(&meshes)
                .map(|(piece, mesh)| Piece { mesh: mesh.clone(), placed: piece.placed })
                .collect();
            let layer = slot
                .canvas
                .as_ref()
                .map_or_else(|| Layer::new(size), |canvas| paint::transfer(&canvas.layer, &pieces, &moved, size));
            let parts =
                after.iter_mut().flat_map(|member| &mut Arc::make_mut(member).parts).filter(|part| part.slot == index);
            parts.zip(meshes).for_each(|(part, mesh)| part.mesh = mesh);
            Arc::make_mut(&mut after[0]).slots[index].canvas = Some(Canvas { layer: Arc::new(layer), unwrapped });
            verdicts.extend(kept.is_none().then_some((verdict, unwrapped)));
        }
        Ok(Prepared { before: self.members(owner).to_vec(), after, verdicts })
    }

    /// Takes on prepared canvases, unless the meshes or the paint that they were made from have changed since.
    pub fn adopt(&mut self, prepared: &Prepared) -> Result<()> {
        let is_current = |before: &Arc<Object>| {
            self.get(before.id).is_some_and(|now| {
                now.is_same(&Object { properties: now.properties.clone(), parent: now.parent, ..Object::clone(before) })
            })
        };
        ensure!(prepared.before.iter().all(is_current), "the object changed while its canvas was being made");
        for after in &prepared.after {
            // Not `edit`: new UVs alone do not make a model differ from its file.
            if let Some(index) = self.index_of(after.id) {
                let object = Arc::make_mut(&mut self.objects[index]);
                (object.parts, object.slots) = (after.parts.clone(), after.slots.clone());
            }
        }
        Ok(())
    }
}

/// Copies of the meshes with the paint on their own UVs. Instances of one mesh stay instances.
fn on_own_uvs(patches: Vec<Patch>) -> Vec<Arc<Mesh>> {
    let mut copies = HashMap::new();
    let copy = |patch: Patch| {
        let make = || {
            let mut mesh = patch.mesh.clone();
            mesh.paint_uvs = patch.uvs;
            Arc::new(mesh)
        };
        copies.entry(std::ptr::from_ref(patch.mesh)).or_insert_with(make).clone()
    };
    patches.into_iter().map(copy).collect()
}
