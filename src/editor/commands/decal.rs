//! A decal's keys, which are in the world, and the decal that they make on an object.

use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Context, Result, bail, ensure};
use serde::{Deserialize, Deserializer};
use serde_json::{Value, json};

use super::MaterialChoice;
use crate::checked::{self, Numbers};
use crate::editor::tools::Workbench;
use crate::formats;
use crate::geometry::{Affine, Quat, Ray, Transform, Vec3, looking};
use crate::material::Srgb;
use crate::paint::{Artwork, ChannelValue, Decal, PaintMaterial, Role};

/// What is left out stays as it is, or in a new decal suits the view.
#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct DecalKeys {
    #[serde(deserialize_with = "checked::optional_path")]
    pub image: Option<PathBuf>,
    pub text: Option<String>,
    pub position: Option<Numbers<3>>,
    #[serde(deserialize_with = "given_rotation")]
    pub rotation: Option<Quat>,
    pub size: Option<Numbers<2>>,
    /// How far it reaches, before and behind its position.
    #[serde(deserialize_with = "checked::optional_not_negative")]
    pub depth: Option<f32>,
    /// The same as the layer's `fill`.
    pub material: Option<MaterialChoice>,
}

fn given_rotation<'de, D: Deserializer<'de>>(from: D) -> Result<Option<Quat>, D::Error> {
    checked::rotation::deserialize(from).map(Some)
}

/// Where a new decal on the selection goes: in the middle of the view, or else as near to that as the object comes. Its
/// scale has only its longer side.
pub fn place_in_view(bench: &Workbench) -> Option<Transform> {
    let (owner, eye) = (bench.project.selected_owner()?, bench.eye());
    let bounds = bench.layout().bounds_of_members(bench.scene(), owner.id).or_unit();
    let meet = |ray: Ray| bench.layout().pick(bench.scene(), &ray, |object| object.owner() == owner.id);
    let met = meet(eye.ray()).or_else(|| meet(Ray::new(eye.position, bounds.centre() - eye.position)));
    let met = met.or_else(|| {
        bench.layout().touch(bench.scene(), eye.position, f32::MAX, false, |object| object.owner() == owner.id)
    })?;
    let side = (bounds.radius() * 0.6).min((met.point - eye.position).norm() * 0.3);
    Some(Transform {
        position: met.point,
        rotation: looking(-met.normal, eye.upright_on(met.normal)),
        scale: Vec3::repeat(side),
    })
}

impl DecalKeys {
    pub fn changes_artwork(&self) -> bool {
        self.image.is_some() || self.text.is_some()
    }

    /// Slow, for an image.
    fn artwork(&self) -> Result<Option<Arc<Artwork>>> {
        Ok(match (&self.image, &self.text) {
            (Some(_), Some(_)) => bail!("a decal has an `image` or a `text`, not both"),
            (Some(path), None) => Some(Arc::new(formats::read_artwork(path)?)),
            (None, Some(text)) => Some(Arc::new(Artwork::of_text(text)?)),
            (None, None) => None,
        })
    }

    pub fn made(&self, in_view: Option<Transform>, to_world: &Affine) -> Result<Decal> {
        let artwork = self.artwork()?.context("a decal needs an `image` or a `text`")?;
        let usual = in_view.unwrap_or_default();
        let size = Vec3::new(1.0, artwork.aspect(), 0.0) / artwork.aspect().max(1.0) * usual.scale.x;
        let depth = self.size.map_or(size.max(), |size| size.vector().max()) / 2.0;
        let rotation = if self.position.is_some() { Quat::identity() } else { usual.rotation };
        Decal::new(artwork, &self.placing(Transform { scale: size.xy().push(depth), rotation, ..usual })?, to_world)
    }

    /// New text keeps the height of its letters, unless it is given a size.
    pub fn applied_to(&self, decal: &Decal, to_world: &Affine) -> Result<Decal> {
        let (mut placed, artwork) = (decal.placed(to_world), self.artwork()?);
        if let Some(artwork) = artwork.as_ref().filter(|new| new.text().is_some() && decal.artwork.text().is_some()) {
            placed.scale.x *= decal.artwork.aspect() / artwork.aspect();
        }
        let moved = decal.moved(&self.placing(placed)?, to_world)?;
        Ok(Decal { artwork: artwork.unwrap_or_else(|| decal.artwork.clone()), ..moved })
    }

    fn placing(&self, before: Transform) -> Result<Transform> {
        // On a mirrored object its width is below zero.
        let size = self.size.map_or(before.scale.xy(), |size| size.vector().zip_map(&before.scale.xy(), f32::copysign));
        let placed = Transform {
            position: self.position.map_or(before.position, Numbers::vector),
            rotation: self.rotation.unwrap_or(before.rotation),
            scale: size.push(self.depth.unwrap_or(before.scale.z)),
        };
        let is_given_sound = self.size.is_none_or(|size| size.vector().min() >= 1e-6) && placed.scale.z >= 1e-6;
        ensure!(is_given_sound, "a decal's `size` and `depth` must be above 0");
        Ok(placed)
    }

    /// An image has its own colours, which the material's would multiply. Text is laid in what the brush holds.
    pub fn usual_material(&self, bench: &Workbench) -> Arc<PaintMaterial> {
        let color = if self.image.is_some() { Srgb::WHITE } else { bench.brushes.paint().ink.brush.color };
        let mut material = bench.brushes.material().map_or(PaintMaterial::of([]), |held| PaintMaterial::clone(held));
        if self.image.is_some() || material.values.is_empty() {
            material.set(Role::BaseColor, ChannelValue::Color(color));
        }
        Arc::new(material)
    }
}

/// So that an image shows in a material that says nothing of colour.
pub fn showing(decal: &Decal, mut material: Arc<PaintMaterial>) -> Arc<PaintMaterial> {
    if decal.artwork.image().is_some() && !material.values.contains_key(&Role::BaseColor) {
        Arc::make_mut(&mut material).set(Role::BaseColor, ChannelValue::Color(Srgb::WHITE));
    }
    material
}

/// As a step would give it.
pub fn describe(decal: &Decal, to_world: &Affine) -> Value {
    let Transform { position, rotation, scale } = decal.placed(to_world);
    let mut described = json!({
        "position": checked::json_numbers(&position),
        "rotation": checked::json_numbers(&rotation.coords),
        "size": checked::json_numbers(&scale.xy().abs()),
        "depth": checked::json_number(scale.z),
    });
    match decal.artwork.image() {
        Some(image) => described["image"] = image.name.as_str().into(),
        None => described["text"] = decal.artwork.text().into(),
    }
    described
}
