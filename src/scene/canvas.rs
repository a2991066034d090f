//! Giving a model somewhere to put paint: UVs for it, and a channel.

use std::collections::HashMap;
use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::{Object, ObjectId, Scene, Slot, Stance};
use crate::geometry::uv::{self, Patch, Verdict};
use crate::geometry::{Mesh, Vec3, unwrap};
use crate::jobs::Progress;
use crate::material::MapKind;
use crate::paint::{self, Atlas, BaseLayer, Channel, MAX_RESOLUTION, PaintStack, Piece, Raster, Role, TextureSet};
use crate::scene::{Layout, links, udim};

const DEFAULT_RESOLUTION: u32 = 2048;

/// Where the paint on one material lies.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum PaintUvs {
    Own,
    /// The user's own copy of the model lacks them.
    New,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum UvChoice {
    Auto,
    Keep,
    Unwrap,
    /// Keeps them, with a texture set for each UDIM tile.
    Udim,
}

/// What is left out stays as it is, or gets its default in a new channel.
#[derive(Clone, Debug)]
pub struct CanvasRequest {
    pub channel: String,
    /// A new channel is the height, whatever its name.
    pub is_height: bool,
    pub resolution: Option<u32>,
    pub uv: Option<UvChoice>,
    /// No material is split into UDIM tiles.
    pub keeps_slots: bool,
    /// The longest side that the graphics device can hold.
    pub largest: u32,
}

impl CanvasRequest {
    pub fn of(channel: &str) -> Self {
        Self {
            channel: channel.into(),
            is_height: false,
            resolution: None,
            uv: None,
            keeps_slots: false,
            largest: MAX_RESOLUTION,
        }
    }

    pub fn check(&self) -> Result<()> {
        let side = self.resolution.unwrap_or(1);
        ensure!((1..=MAX_RESOLUTION).contains(&side), "the resolution must be from 1 to {MAX_RESOLUTION}");
        ensure!(side <= self.largest, "this graphics card cannot hold a resolution above {}", self.largest);
        Channel::check_name(&self.channel)
    }

    /// That of the material's own map where the paint lies on that map's UVs.
    fn size_for(&self, slot: &Slot, uvs: PaintUvs) -> [u32; 2] {
        let own = Role::of(&self.channel)
            .map_kind()
            .and_then(|kind| slot.material.map(kind))
            .filter(|_| uvs == PaintUvs::Own);
        let size = self.resolution.map(|side| [side; 2]).or(own.map(|map| map.image.pixels.dimensions().into()));
        size.unwrap_or([DEFAULT_RESOLUTION; 2]).map(|side| side.min(self.largest).min(MAX_RESOLUTION))
    }
}

/// New meshes and channels for one object, made away from the frame.
pub struct Prepared {
    before: Vec<Arc<Object>>,
    after: Vec<Arc<Object>>,
    pub findings: Vec<UvFinding>,
}

/// What was made of one material's own UVs, when its paint got UVs.
pub struct UvFinding {
    pub slot: usize,
    pub verdict: Verdict,
    pub is_replaced: bool,
}

/// The parts of an owner that use one of its materials, as paint sees them.
pub fn pieces(scene: &Scene, owner: ObjectId, slot: usize) -> Vec<Piece> {
    let parts = scene.parts_within(owner).into_iter().filter(|(_, part, _)| part.slot == slot);
    parts.map(|(_, part, placed)| Piece { mesh: part.mesh.clone(), placed }).collect()
}

/// Those pieces with the UVs that the paint has; or, before there is any paint, with the material's own.
pub fn pieces_with_uvs(scene: &Scene, owner: &Object, slot: usize) -> Vec<Piece> {
    let pieces = pieces(scene, owner.id, slot);
    if owner.slots[slot].paint_uvs.is_some() || owner.properties.shape.is_some() {
        return pieces;
    }
    let meshes = on_own_uvs(patches(&owner.slots[slot], &pieces));
    pieces.iter().zip(meshes).map(|(piece, mesh)| Piece { mesh, placed: piece.placed }).collect()
}

/// A texture set of its size for each material. Hidden nodes are spared, and so are those that fail `takes_paint`.
/// The pieces are in the pose that the brush sees, and keep their UVs, so the paint stays with the surface.
pub fn texture_sets(
    scene: &Scene,
    (owner, stance): (&Object, Option<&Stance>),
    sizes: &[[u32; 2]],
    takes_paint: impl Fn(ObjectId) -> bool,
) -> Vec<TextureSet> {
    let bare = |(slot, &size): (&Slot, _)| TextureSet {
        pieces: Vec::new(),
        nodes: Vec::new(),
        size,
        double_sided: slot.material.double_sided,
    };
    let mut sets: Vec<TextureSet> = owner.slots.iter().zip(sizes).map(bare).collect();
    let parts = scene.parts_within(owner.id);
    for (of_node, index) in parts.chunk_by(|(a, ..), (b, ..)| a.id == b.id).zip(0..) {
        let (node, ..) = of_node[0];
        let is_paintable = scene.is_shown(node) && takes_paint(node.id);
        for &(_, part, placed) in of_node {
            let posed = stance.and_then(|stance| stance.surface(node.id, &part.mesh));
            let (mesh, placed) = posed.unwrap_or_else(|| (part.mesh.clone(), placed));
            sets[part.slot].pieces.push(Piece { mesh, placed });
            sets[part.slot].nodes.push(is_paintable.then_some(index));
        }
    }
    sets
}

pub fn base_layer(scene: &Scene, owner: &Object, channel: &Channel, slot: usize) -> BaseLayer {
    BaseLayer::new(owner.underlay(channel.role, slot), pieces(scene, owner.id, slot), channel.sizes[slot])
}

/// Its scale, and the radius that that gives it.
pub fn size_of(scene: &Scene, owner: ObjectId) -> (Vec3, f32) {
    let scale = Layout::set_placement(scene, owner).scale();
    (scale, scene.own_bounds(owner).or_unit().half_size().component_mul(&scale).norm().max(1e-6))
}

/// Works out the UVs and the channel that are asked for. Paint that is there already moves to the new size or UVs.
pub fn prepare_canvas(
    scene: &Scene,
    owner: ObjectId,
    request: &CanvasRequest,
    progress: &Progress,
) -> Result<Prepared> {
    let root = scene.get(owner).context("the object is gone")?;
    ensure!(!scene.parts_within(owner).is_empty(), "{} has no surface to paint", root.name());
    request.check()?;
    let (before, mut split) = (scene.members(owner).to_vec(), scene.clone());
    if !request.keeps_slots {
        udim::split(&mut split, owner, request.uv).with_context(|| root.name().to_owned())?;
    }
    let (scene, root) = (&split, split.get(owner).context("the object is gone")?);
    let mut prepared = Prepared { before, after: scene.members(owner).to_vec(), findings: Vec::new() };
    let (mut stack, mut sizes) = (PaintStack::clone(&root.paint), Vec::new());
    let (parts, mut all_pieces) = (scene.parts_within(owner), vec![Vec::new(); root.slots.len()]);
    let triangles = parts.iter().map(|(_, part, _)| part.mesh.triangles.len()).sum();
    parts
        .into_iter()
        .for_each(|(_, part, placed)| all_pieces[part.slot].push(Piece { mesh: part.mesh.clone(), placed }));
    let laid_out =
        lay_out_all(root, &all_pieces, triangles, request, progress).with_context(|| root.name().to_owned())?;
    for (index, ((slot, pieces), relaid)) in root.slots.iter().zip(all_pieces).zip(laid_out).enumerate() {
        progress.reach(0.9)?;
        if let Some((verdict, uvs, moved)) = &relaid {
            prepared.findings.push(UvFinding { slot: index, verdict: *verdict, is_replaced: *uvs == PaintUvs::New });
            let parts = prepared
                .after
                .iter_mut()
                .flat_map(|member| &mut Arc::make_mut(member).parts)
                .filter(|part| part.slot == index);
            parts.zip(moved).for_each(|(part, piece)| part.mesh = piece.mesh.clone());
            Arc::make_mut(&mut prepared.after[0]).slots[index].paint_uvs = Some(*uvs);
        }
        carry_over(&mut stack, index, request, &pieces, relaid.as_ref().map(|(.., moved)| &moved[..]), progress)?;
        sizes.push(request.size_for(slot, prepared.after[0].slots[index].paint_uvs.unwrap_or(PaintUvs::Own)));
    }
    if stack.channel(&request.channel).is_none() {
        let role = if request.is_height { Role::Height } else { Role::of(&request.channel) };
        ensure!(role == Role::Free || stack.channel_of(role).is_none(), "{} has a height channel", root.name());
        stack.add_canvas(Channel::new(&request.channel, role, sizes))?;
    }
    if stack != *root.paint {
        Arc::make_mut(&mut prepared.after[0]).paint = Arc::new(stack);
    }
    Ok(prepared)
}

/// Takes on what was prepared, unless the meshes or the paint that it was made from have changed since.
pub fn adopt(scene: &mut Scene, prepared: &Prepared) -> Result<()> {
    let is_current = |before: &Arc<Object>| {
        scene.get(before.id).is_some_and(|now| {
            now.is_same(&Object {
                properties: now.properties.clone(),
                parent: now.parent,
                link: now.link,
                ..Object::clone(before)
            })
        })
    };
    ensure!(prepared.before.iter().all(is_current), "the object changed while its canvas was being made");
    for after in &prepared.after {
        // Not `edit`: new UVs alone do not make a model differ from its file.
        if let Some(index) = scene.index_of(after.id) {
            let object = Arc::make_mut(&mut scene.objects[index]);
            (object.parts, object.slots, object.paint) =
                (after.parts.clone(), after.slots.clone(), after.paint.clone());
        }
    }
    prepared.after.first().into_iter().for_each(|owner| links::share(scene, owner.id));
    Ok(())
}

/// What was made of a material's own UVs, which UVs its paint gets, and its pieces with those.
type Relaid = (Verdict, PaintUvs, Vec<Piece>);

/// Materials without maps that each lie on one instance of the same mesh are laid out once.
fn lay_out_all(
    root: &Object,
    all_pieces: &[Vec<Piece>],
    model_triangles: usize,
    request: &CanvasRequest,
    progress: &Progress,
) -> Result<Vec<Option<Relaid>>> {
    let mut known = HashMap::new();
    let first_alike = |(index, (slot, pieces)): (usize, (&Slot, &Vec<Piece>))| match &pieces[..] {
        [Piece { mesh, placed }] if slot.paint_uvs.is_none() && slot.material.images().next().is_none() => {
            *known.entry((Arc::as_ptr(mesh), placed.linear.map(f32::to_bits))).or_insert(index)
        }
        _ => index,
    };
    let firsts: Vec<usize> = root.slots.iter().zip(all_pieces).enumerate().map(first_alike).collect();
    let own = |(index, &first): (usize, &usize)| match index == first {
        true => lay_out(root, &root.slots[index], &all_pieces[index], model_triangles, request, progress),
        false => Ok(None),
    };
    let laid_out: Vec<_> = firsts.par_iter().enumerate().map(own).collect::<Result<_>>()?;
    let taken_over = |(&first, pieces): (&usize, &Vec<Piece>)| {
        let (verdict, uvs, moved) = laid_out[first].as_ref()?;
        let moved = moved.iter().zip(pieces).map(|(moved, own)| Piece { mesh: moved.mesh.clone(), placed: own.placed });
        Some((*verdict, *uvs, moved.collect()))
    };
    Ok(firsts.iter().zip(all_pieces).map(taken_over).collect())
}

/// One material's pieces with the UVs that its paint is to have, unless it has those already.
fn lay_out(
    root: &Object,
    slot: &Slot,
    pieces: &[Piece],
    model_triangles: usize,
    request: &CanvasRequest,
    progress: &Progress,
) -> Result<Option<Relaid>> {
    if root.properties.shape.is_some() || pieces.is_empty() || request.uv.is_none() && slot.paint_uvs.is_some() {
        return Ok(None);
    }
    let patches = patches(slot, pieces);
    let verdict = uv::judge(&patches);
    let uvs = match (request.uv, verdict) {
        (Some(UvChoice::Keep), Verdict::Missing) => anyhow::bail!("it has no UVs to keep"),
        (Some(UvChoice::Keep), _)
        | (Some(UvChoice::Udim), Verdict::Sound | Verdict::Overlapping | Verdict::Shared)
        | (None | Some(UvChoice::Auto), Verdict::Sound | Verdict::Overlapping) => PaintUvs::Own,
        _ => PaintUvs::New,
    };
    if slot.paint_uvs == Some(uvs) && request.uv != Some(UvChoice::Unwrap) {
        return Ok(None);
    }
    let meshes: Vec<Arc<Mesh>> = match uvs {
        PaintUvs::Own => on_own_uvs(patches),
        PaintUvs::New => unwrap(&patches, request.size_for(slot, uvs)[0], model_triangles, progress)?
            .into_iter()
            .map(Arc::new)
            .collect(),
    };
    meshes.iter().for_each(|mesh| _ = mesh.surface());
    Ok(Some((
        verdict,
        uvs,
        pieces.iter().zip(meshes).map(|(piece, mesh)| Piece { mesh, placed: piece.placed }).collect(),
    )))
}

/// Each piece with the UVs of its base colour map, or else its first.
fn patches<'a>(slot: &Slot, pieces: &'a [Piece]) -> Vec<Patch<'a>> {
    let own_uvs = |mesh: &Mesh| {
        slot.material.map(MapKind::BaseColor).map_or_else(|| mesh.uvs[0].clone(), |base| base.uvs_on(mesh))
    };
    pieces.iter().map(|piece| Patch { mesh: &piece.mesh, placed: piece.placed, uvs: own_uvs(&piece.mesh) }).collect()
}

/// Moves one material's paint onto the `relaid` UVs, if there are any, and to the resolution that is asked for. Masks
/// grow with the finest channel.
fn carry_over(
    stack: &mut PaintStack,
    texture_set: usize,
    request: &CanvasRequest,
    from: &[Piece],
    relaid: Option<&[Piece]>,
    progress: &Progress,
) -> Result<()> {
    let asked = request.resolution.map(|side| [side; 2]);
    let is_driving = Role::of(&request.channel) != Role::Free || request.is_height;
    let is_driving = stack.channel(&request.channel).map_or(is_driving, |channel| channel.role != Role::Free);
    stack.remake_rasters(|channel, layers| {
        let role = channel.as_ref().map_or(Role::Free, |channel| channel.role);
        let size = match channel {
            Some(channel) => {
                let size = &mut channel.sizes[texture_set];
                *size = asked.filter(|_| channel.name == request.channel).unwrap_or(*size);
                *size
            }
            None => {
                let own = layers.iter().map(|rasters| rasters[texture_set].size());
                own.chain(asked.filter(|_| is_driving)).max().unwrap_or([1; 2])
            }
        };
        let moving = layers.iter_mut().map(|rasters| &mut rasters[texture_set]);
        let moving: Vec<&mut Arc<Raster>> = moving.filter(|raster| relaid.is_some() || raster.size() != size).collect();
        if !moving.is_empty() {
            let rasters: Vec<_> = moving.iter().map(|raster| Arc::clone(raster)).collect();
            let to = Atlas::shared(relaid.unwrap_or(from).to_vec(), size);
            let moved = paint::transfer(&rasters, role, from, &to, progress)?;
            moving.into_iter().zip(moved).for_each(|(raster, moved)| *raster = moved);
        }
        Ok(())
    })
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
