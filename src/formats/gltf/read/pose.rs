//! Morph targets and skins, baked into the vertices in their default pose.

use anyhow::{Result, ensure};
use serde_json::Value;

use super::accessors;
use super::meshes::Attributes;
use super::{Asset, index_in, item, list, number};
use crate::geometry::{Affine, Mat3, Mat4, Mesh, Vec3};

#[derive(Default)]
pub struct Posing {
    weights: Vec<f32>,
    /// From the mesh as it is stored to its node's space.
    joints: Vec<Affine>,
}

/// `world` gives each node's place in the model.
pub fn posing(asset: &Asset, node: usize, world: impl Fn(usize) -> Affine) -> Result<Posing> {
    let (own, json) = (&asset.root.nodes[node], &asset.json["nodes"][node]);
    let mesh = own.mesh.map_or(&Value::Null, |mesh| &asset.json["meshes"][mesh.value()]);
    let weights =
        list(json.get("weights").unwrap_or(&mesh["weights"])).iter().map(|weight| number(weight, 0.0)).collect();
    let Some(skin) = own.skin.map(|skin| item(&asset.root.skins, skin, "skin")).transpose()? else {
        return Ok(Posing { weights, joints: Vec::new() });
    };
    let unbind = skin.inverse_bind_matrices.map_or(Ok(Vec::new()), |index| accessors::floats::<16>(asset, index))?;
    // A skin takes no notice of its own node's transform, which is therefore undone here.
    let to_node = world(node).inverse().unwrap_or_default();
    let joint = |(at, joint): (usize, &::gltf::json::Index<_>)| {
        to_node
            * world(joint.value())
            * unbind.get(at).map(|columns| Mat4::from_column_slice(columns).into()).unwrap_or_default()
    };
    Ok(Posing { weights, joints: skin.joints.iter().enumerate().map(joint).collect() })
}

impl Posing {
    pub fn apply(&self, mesh: &mut Mesh, attributes: &Attributes) -> Result<()> {
        for (target, &weight) in
            list(&attributes.json["targets"]).iter().zip(&self.weights).filter(|(_, weight)| **weight != 0.0)
        {
            for (name, values) in [("POSITION", &mut mesh.positions), ("NORMAL", &mut mesh.normals)] {
                let moves = index_in(&target[name])
                    .map_or(Ok(Vec::new()), |index| accessors::floats::<3>(attributes.asset, index))?;
                values.iter_mut().zip(moves).for_each(|(value, by)| *value += Vec3::from(by) * weight);
            }
        }
        if self.joints.is_empty() { Ok(()) } else { self.skin(mesh, attributes) }
    }

    fn skin(&self, mesh: &mut Mesh, attributes: &Attributes) -> Result<()> {
        let mut blends = vec![(Affine::from(Mat3::zeros()), 0.0); mesh.positions.len()];
        for set in (0..).take_while(|set| !attributes.json["attributes"][format!("JOINTS_{set}")].is_null()) {
            let joints: Vec<[f32; 4]> = attributes.read(&format!("JOINTS_{set}"))?;
            let weights: Vec<[f32; 4]> = attributes.read(&format!("WEIGHTS_{set}"))?;
            for ((blend, total), (joints, weights)) in blends.iter_mut().zip(joints.into_iter().zip(weights)) {
                for (joint, weight) in
                    joints.map(|joint| joint as usize).into_iter().zip(weights).filter(|(_, weight)| *weight > 0.0)
                {
                    ensure!(joint < self.joints.len(), "a vertex uses a joint that does not exist");
                    blend.linear += self.joints[joint].linear * weight;
                    blend.translation += self.joints[joint].translation * weight;
                    *total += weight;
                }
            }
        }
        for (vertex, (blend, total)) in blends.into_iter().enumerate().filter(|(_, (_, total))| *total > 0.0) {
            mesh.positions[vertex] = blend.point(mesh.positions[vertex]) / total;
            mesh.normals.get_mut(vertex).into_iter().for_each(|normal| *normal = blend.normal_matrix() * *normal);
            if let Some(tangent) = mesh.tangents.get_mut(vertex) {
                *tangent = (blend.linear * Vec3::from_column_slice(&tangent[..3])).normalize().push(tangent[3]).into();
            }
        }
        Ok(())
    }
}
