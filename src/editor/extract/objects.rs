//! The scene's own meshes, in its own light.

use std::sync::{Arc, LazyLock};

use super::lighting;
use crate::editor::project::{Composites, PaintScope, Subject};
use crate::editor::tools::Workbench;
use crate::geometry::{Affine, Mesh, Quat};
use crate::material::{Alpha, Material, Srgb};
use crate::paint::{Channel, Role, height};
use crate::render::{DrawList, MeshDraw, PaintDraw};
use crate::scene::{Layout, Object, Part, Scene};

/// With no handles, previews or figure.
pub fn scene_alone(scene: &Scene, layout: &Layout, composites: &Composites) -> DrawList {
    let stage = Stage { scene, layout, composites };
    stage.lit_list(scene.shown().flat_map(|object| stage.meshes(object, None)).collect(), Quat::identity())
}

/// While painting, the selection may be shown alone, and with one channel flat. The brush's cursor lies on `brushed`.
pub fn as_edited(bench: &Workbench, brushed: Option<PaintScope>) -> DrawList {
    let (project, scene, options) = (&bench.project, bench.scene(), &bench.viewpoint.options);
    let stage = Stage { scene, layout: bench.layout(), composites: &project.composites };
    let selected = project.selected().map(Object::owner);
    let isolated = project.paint_scope().filter(|_| bench.is_isolated());
    let flat = project.composites.alone().filter(|alone| options.flat || matches!(alone, Subject::Mask(_)));
    let mut meshes = Vec::new();
    for object in scene.shown().filter(|object| isolated.as_ref().is_none_or(|scope| scope.contains(scene, object))) {
        let takes_cursor = brushed.as_ref().is_some_and(|scope| scope.contains(scene, object));
        let own = stage.meshes(object, flat.filter(|_| selected == Some(object.owner())));
        meshes.extend(own.map(|draw| MeshDraw { takes_cursor, ..draw }));
        if options.wireframe && (selected.is_none() || project.selection.covers(scene, object.id)) {
            let placed = stage.layout.placement(object.id).affine();
            let posed = |draw| MeshDraw { posing: stage.layout.posing(object.id).cloned(), ..draw };
            meshes.extend(object.parts.iter().map(|part| posed(wireframe(&part.mesh, placed))));
        }
    }
    stage.lit_list(meshes, bench.viewpoint.upright(&bench.simulation))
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
        material: UNLIT.clone(),
        factors: UNLIT.factors,
        paint: Default::default(),
        glow: None,
        casts_shadow: false,
        takes_cursor: false,
    }
}
