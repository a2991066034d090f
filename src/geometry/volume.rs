//! A shape or a mesh with a place of its own on an object: one piece of a collider, or of the space that a force keeps to.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::{Affine, Mat3, Mesh, Placement, Quat, Shape, Solid, Transform, Vec3};
use crate::checked;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Volume {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub shape: Option<Shape>,
    /// The name of one of the scene's stand-ins.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub model: Option<String>,
    /// The mesh stands for its convex hull.
    pub convex: bool,
    #[serde(with = "checked::vector")]
    pub position: Vec3,
    #[serde(with = "checked::rotation")]
    pub rotation: Quat,
    #[serde(with = "checked::vector")]
    pub scale: Vec3,
}

impl Default for Volume {
    fn default() -> Self {
        let Transform { position, rotation, scale } = Transform::default();
        Self { shape: None, model: None, convex: false, position, rotation, scale }
    }
}

impl Volume {
    pub fn transform(&self) -> Transform {
        Transform { position: self.position, rotation: self.rotation, scale: self.scale }
    }

    pub fn at(self, Transform { position, rotation, scale }: Transform) -> Self {
        Self { position, rotation, scale, ..self }
    }

    fn is_convex(&self) -> bool {
        self.shape.map_or(self.convex, |shape| !matches!(shape, Shape::Plane { .. } | Shape::Torus { .. }))
    }
}

/// Each volume comes with its stand-in, if it names one. With `convex`, each is taken as its hull. Otherwise one
/// that is hollow makes a single mesh of them all, because a union cannot hold meshes.
pub fn solid_of(volumes: &[(Volume, Option<Arc<Mesh>>)], stretch: Mat3, convex: bool) -> Option<Solid> {
    let placement = |volume: &Volume| Placement { stretch, ..Placement::default() }.child(&volume.transform());
    let mesh_of = |(volume, mesh): &(Volume, Option<Arc<Mesh>>)| {
        mesh.clone().or(volume.shape.map(|shape| Arc::new(shape.mesh_under(placement(volume).scale()))))
    };
    if !convex && !volumes.iter().all(|(volume, _)| volume.is_convex()) {
        let meshes: Vec<(Arc<Mesh>, Affine)> =
            volumes.iter().filter_map(|each| Some((mesh_of(each)?, placement(&each.0).affine()))).collect();
        return Solid::of_mesh(&Mesh::merged(meshes.iter().map(|(mesh, placed)| (&**mesh, *placed))));
    }
    let piece = |each: &(Volume, Option<Arc<Mesh>>)| {
        let Placement { pose, stretch } = placement(&each.0);
        let exact = each
            .0
            .shape
            .and_then(|shape| Solid::of_shape(&shape, &stretch))
            .filter(|solid| solid.collider().is_convex());
        let hull =
            || Solid::hull(&mesh_of(each)?.positions.iter().map(|position| stretch * position).collect::<Vec<_>>());
        Some((pose, exact.or_else(hull)?))
    };
    Solid::union(volumes.iter().filter_map(piece).collect())
}
