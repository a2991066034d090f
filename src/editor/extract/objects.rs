//! The scene's own meshes, in its own light.

use std::sync::{Arc, LazyLock};

use super::lighting;
use crate::editor::project::{Composites, PaintScope, Subject};
use crate::editor::tools::{Mode, Workbench};
use crate::geometry::{Affine, Mesh, Pose, Quat, Transform, Vec3, turn_about};
use crate::material::{Alpha, Material, Srgb};
use crate::paint::{Channel, Role, height};
use crate::render::{DrawList, MeshDraw, PaintDraw};
use crate::scene::{Layout, LevelRole, Object, Part, Scene, Stance};

/// With no handles, previews or figure.
pub fn scene_alone(scene: &Scene, layout: &Layout, composites: &Composites) -> DrawList {
    let stage = Stage { scene, layout, composites };
    let alone = layout.shown(scene).flat_map(|object| stage.meshes(object, None));
    stage.lit_list(alone.chain(stage.crowds()).collect(), Quat::identity())
}

/// While painting, the selection may be shown alone, and with one channel flat. The brush's cursor lies on `brushed`.
pub fn as_edited(bench: &Workbench, brushed: Option<PaintScope>) -> DrawList {
    let (project, scene, options) = (&bench.project, bench.scene(), &bench.viewpoint.options);
    let stage = Stage { scene, layout: bench.layout(), composites: &project.composites };
    let selected = project.selected().map(Object::owner);
    let isolated = project.paint_scope().filter(|_| bench.is_isolated());
    let flat = project.composites.alone().filter(|alone| options.flat || matches!(alone, Subject::Mask(_)));
    let mut meshes = Vec::new();
    let objects: Vec<&Object> = match &isolated {
        Some(scope) => scene.shown().filter(|object| scope.contains(scene, object)).collect(),
        None => {
            meshes.extend(stage.crowds());
            let is_for_player = |object: &&Object| !object.properties.is_only_for_editing();
            stage.layout.shown(scene).filter(|object| !bench.simulation.is_on_foot() || is_for_player(object)).collect()
        }
    };
    for object in objects {
        let takes_cursor = brushed.as_ref().is_some_and(|scope| scope.contains(scene, object));
        let own = stage.meshes(object, flat.filter(|_| selected == Some(object.owner())));
        meshes.extend(own.map(|draw| in_play(bench, object, MeshDraw { takes_cursor, ..draw })));
        if options.wireframe && (selected.is_none() || project.selection.covers(scene, object.id)) {
            let placed = stage.layout.placement(object.id).affine();
            let posed = |draw| MeshDraw { posing: stage.layout.posing(object.id).cloned(), ..draw };
            meshes.extend(object.parts.iter().map(|part| posed(wireframe(&part.mesh, placed))));
        }
    }
    stage.lit_list(meshes, bench.viewpoint.upright(&bench.simulation))
}

/// While the user walks, pickups turn, and the checkpoint that counts is green.
fn in_play(bench: &Workbench, object: &Object, mut draw: MeshDraw) -> MeshDraw {
    let (level, owner) = (&bench.simulation.level, object.owner());
    match bench.scene().get(owner).and_then(|owner| owner.properties.role).filter(|_| bench.mode() == Mode::Walk) {
        Some(LevelRole::Pickup) if bench.simulation.world().holdable(owner).is_none() => {
            let middle = bench.layout().placement(owner).pose.position;
            let turn = turn_about(
                bench.simulation.world().up_at(middle, Vec3::y(), &bench.scene().player),
                bench.simulation.gait().seconds() * 2.0,
            );
            draw.placed = Transform::even(Pose::new(middle - turn * middle, turn), 1.0).affine() * draw.placed;
        }
        Some(LevelRole::Checkpoint) if level.checkpoint() == Some(owner) => {
            draw.factors.base_color = Srgb::hex(0x5fe38a).linear(draw.factors.base_color[3])
        }
        _ => {}
    }
    draw
}

/// A model's meshes in a stance of their own, with `placed` taking the model into the world.
pub fn posed_model(bench: &Workbench, model: &Object, stance: Option<&Stance>, placed: Affine) -> Vec<MeshDraw> {
    let scene = bench.scene();
    let stage = Stage { scene, layout: bench.layout(), composites: &bench.project.composites };
    let is_shown = |node: &Object| {
        scene.lineage(node.id).take_while(|above| above.id != model.id).all(|own| own.properties.visible)
    };
    let Some(stance) = stance else {
        let parts = scene.parts_within(model.id).into_iter().filter(|(node, ..)| is_shown(node));
        return parts.map(|(_, part, own)| stage.lit(model, part, placed * own)).collect();
    };
    let nodes = stance.nodes().zip(stance.places()).filter(|((node, ..), _)| !node.parts.is_empty() && is_shown(node));
    let draws = nodes.flat_map(|((node, _, posing), own)| {
        node.parts.iter().map(move |part| MeshDraw { posing: posing.cloned(), ..stage.lit(model, part, placed * *own) })
    });
    draws.collect()
}

#[derive(Clone, Copy)]
struct Stage<'a> {
    scene: &'a Scene,
    layout: &'a Layout,
    composites: &'a Composites,
}

impl<'a> Stage<'a> {
    fn lit_list(self, meshes: Vec<MeshDraw>, upright: Quat) -> DrawList {
        let (lights, sky) = (lighting::lamps(self.scene, self.layout), lighting::sky(&self.scene.lighting, upright));
        DrawList { meshes, lights, sky, ..DrawList::default() }
    }

    /// Each crowd as its sample's meshes, with all the places of its copies.
    fn crowds(self) -> impl Iterator<Item = MeshDraw> {
        self.layout.crowds().flat_map(move |(crowd, to_world)| {
            let to_sample = self.layout.placement(crowd.sample).affine().inverse().unwrap_or_default();
            let parts = self.scene.parts_within(crowd.sample);
            let members = self.scene.members(crowd.sample).iter().filter(move |member| self.scene.is_shown(member));
            members.flat_map(move |member| self.meshes(member, None).map(move |draw| (member, draw))).map(
                move |(member, draw)| {
                    // Worked out from the sample's own keys where it can be, so that it is the same in every frame.
                    let own = parts.iter().find(|(node, ..)| node.id == member.id);
                    let placed = own.map_or(to_sample * draw.placed, |&(.., placed)| placed);
                    MeshDraw { placed, copies: Some((crowd.copies.clone(), to_world)), ..draw }
                },
            )
        })
    }

    /// With a `flat` image, that alone and unlit.
    fn meshes(self, object: &'a Object, flat: Option<Subject>) -> impl Iterator<Item = MeshDraw> {
        let owner = self.scene.get(object.owner()).unwrap_or(object);
        let placed = self.layout.placement(object.id).affine();
        let surfaces = object.parts.iter().map(move |part| match flat {
            Some(subject) => {
                let mut draw = MeshDraw { casts_shadow: true, ..unlit(&part.mesh, placed) };
                draw.paint[Role::BaseColor as usize] = self.composites.draw(owner, subject, part.slot);
                draw
            }
            None => self.lit(owner, part, placed),
        });
        let draws = surfaces.chain(object.wires.iter().map(move |wire| unlit(wire, placed)));
        draws.map(move |draw| MeshDraw { posing: self.layout.posing(object.id).cloned(), ..draw })
    }

    fn lit(self, owner: &Object, part: &Part, placed: Affine) -> MeshDraw {
        let image = |channel: &Channel| self.composites.draw(owner, Subject::Channel(channel.id), part.slot);
        let paint = Role::DRIVING.map(|role| {
            let draw = image(owner.paint.channel_of(role)?)?;
            Some(PaintDraw {
                metres_per_unit: height::metres_per_unit(self.layout.placement(owner.id).scale()),
                ..draw
            })
        });
        let pulling = owner.pulling_channels().filter_map(|name| owner.paint.channel(name));
        let mut factors = self.scene.factors_of(owner, part);
        // Base colour has an alpha, even where the material had no use for one.
        if factors.alpha == Alpha::Opaque && paint[Role::BaseColor as usize].as_ref().is_some_and(|paint| paint.covers)
        {
            factors.alpha = Alpha::Mask(0.5);
        }
        MeshDraw {
            mesh: part.mesh.clone(),
            placed,
            posing: None,
            copies: None,
            material: owner.material(part.slot).clone(),
            factors,
            paint,
            glow: pulling.filter(|channel| channel.role != Role::Height).find_map(image),
            casts_shadow: true,
            takes_cursor: false,
        }
    }
}

fn wireframe(mesh: &Mesh, placed: Affine) -> MeshDraw {
    let mut draw = unlit(mesh.wireframe(), placed);
    draw.factors.base_color = Srgb::hex(0x30364d).linear(1.0);
    draw
}

fn unlit(mesh: &Arc<Mesh>, placed: Affine) -> MeshDraw {
    static UNLIT: LazyLock<Arc<Material>> = LazyLock::new(|| Arc::new(Material { unlit: true, ..Material::default() }));
    MeshDraw {
        mesh: mesh.clone(),
        placed,
        posing: None,
        copies: None,
        material: UNLIT.clone(),
        factors: UNLIT.factors,
        paint: Default::default(),
        glow: None,
        casts_shadow: false,
        takes_cursor: false,
    }
}
