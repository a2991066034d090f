//! What only Planetoid reads back: each object's own keys, and the scene's.

use serde_json::{Value, json};

use super::Writer;
use super::meshes;
use crate::checked;
use crate::forces::{Force, ForceTypes};
use crate::formats::scene_text::environment_keys;
use crate::geometry::{Transform, Vec3, Volume};
use crate::scene::{ColliderKind, Object, Player, Properties, Scene, SkyName, SunSettings};
use crate::sky::BuiltIn;

/// Whether an owner's own node would say nothing.
pub fn is_bare(scene: &Scene, owner: &Object) -> bool {
    let own = &owner.properties;
    let is_unmoved = own.transform() == Transform::default() && own.shear == Vec3::zeros();
    own_keys(scene, owner).is_none() && is_unmoved && own.visible && !own.start
}

/// `None` for a node, and for a lone model that is as it was opened, which should come back as one plain model. Neither
/// gets a collider or gravity.
pub fn own_keys(scene: &Scene, owner: &Object) -> Option<Value> {
    if owner.model.is_some() {
        return None;
    }
    let (plain, mut kept) = (Properties::default(), owner.properties.clone());
    (kept.name, kept.visible, kept.start) = (String::new(), true, false);
    kept.set_transform(plain.transform());
    kept.shear = plain.shear;
    kept.sound_paths().for_each(|path| *path = path.rsplit(['/', '\\']).next().unwrap_or_default().into());
    if owner.is_model || owner.is_painted() {
        // These are in its materials now.
        (kept.color, kept.opacity, kept.roughness, kept.metallic) = (plain.color, plain.opacity, None, None);
        kept.variant = None;
    }
    // A painted shape comes back as a mesh, which still pulls and collides as the shape did.
    if let Some(shape) = kept.shape.take_if(|_| owner.is_painted()) {
        let unshaped =
            kept.forces.iter_mut().filter(|force| force.has_shape() && force.model.is_none() && force.paint.is_none());
        unshaped.for_each(|force| _ = force.shape.get_or_insert(shape));
        if kept.collider == ColliderKind::Auto && kept.collider_shapes.is_empty() {
            kept.collider_shapes.push(Volume { shape: Some(shape), ..Volume::default() });
        }
    }
    let like_it = |forces| Properties { forces, animation: kept.animation.clone(), ..plain.clone() };
    let is_plain = [Vec::new(), vec![Force::plain_gravity()]].map(like_it).contains(&kept);
    let is_lone = owner.is_model && scene.owners().nth(1).is_none();
    (!is_plain || !is_lone).then(|| checked::difference(&plain, &kept).into())
}

pub fn scene_extras(writer: &mut Writer) -> Value {
    let scene = writer.scene;
    let named =
        scene.owners().flat_map(|owner| owner.properties.clone().stand_ins().map(std::mem::take).collect::<Vec<_>>());
    let stand_in = |name: String| Some((meshes::plain_mesh(writer, &scene.stand_ins.get(&name)?.mesh)?, name));
    let stand_ins: serde_json::Map<_, _> = named.filter_map(stand_in).map(|(mesh, name)| (name, mesh.into())).collect();
    let types: Vec<_> =
        scene.force_types.all().iter().filter(|own| !ForceTypes::default().all().contains(own)).collect();
    let player = checked::difference(&Player::default(), &scene.player);
    let mut extras = json!({ "player": player, "force_types": types, "stand_ins": stand_ins });
    if let Some((owner, origin)) = scene.owners().find_map(|owner| Some((owner, owner.belongings.map_origin?))) {
        extras["map_origin"] = json!(origin);
        writer.warn_once(format!(
            "{}: it is written near the origin; add {origin:?} for its map coordinates",
            owner.name()
        ));
    }
    // An image of a sky would outweigh most models, and no other program would use it.
    if let Some(image) = scene.lighting.sky.image() {
        writer.warnings.push(format!("the sky {} is left out, and the studio takes its place", image.source.display()));
    }
    let sky = SkyName::BuiltIn(scene.lighting.sky.built_in().unwrap_or(BuiltIn::Studio));
    let mut environment = environment_keys(scene, sky);
    // An exposure that suited an image does not suit the studio.
    environment.retain(|key, _| key != "exposure" || scene.lighting.sky.image().is_none());
    extras["environment"] = environment.into();
    extras["sun"] = checked::difference(&SunSettings::default(), &scene.lighting.sun).into();
    extras
}
