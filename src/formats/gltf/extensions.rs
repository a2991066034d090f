//! Which extensions Planetoid reads, and which it only carries from a file to its export.

use serde_json::Value;

use crate::formats::material_keys;

/// Besides [`material_keys::EXTENSIONS`].
const READ: [&str; 18] = [
    "KHR_draco_mesh_compression",
    "EXT_meshopt_compression",
    "KHR_meshopt_compression",
    "KHR_mesh_quantization",
    "KHR_texture_basisu",
    "EXT_texture_webp",
    "KHR_texture_transform",
    "EXT_mesh_gpu_instancing",
    "KHR_lights_punctual",
    "KHR_materials_unlit",
    "KHR_materials_emissive_strength",
    "KHR_materials_pbrSpecularGlossiness",
    "KHR_node_visibility",
    "OMI_physics_shape",
    "OMI_physics_body",
    "OMI_physics_gravity",
    "OMI_spawn_point",
    "GODOT_single_root",
];

/// These say nothing about how a model looks at rest, so nobody misses them in the view.
const UNSEEN: [&str; 8] = [
    "KHR_xmp",
    "KHR_xmp_json_ld",
    "KHR_animation_pointer",
    "MSFT_lod",
    "VRM",
    "VRMC_vrm",
    "VRMC_springBone",
    "VRMC_node_constraint",
];

/// These point to vertices, accessors or nodes outside the scene, none of which an export keeps in its place.
const NOT_CARRIED: [&str; 5] =
    ["MSFT_lod", "KHR_animation_pointer", "EXT_structural_metadata", "EXT_instance_features", "EXT_mesh_features"];

/// One of them makes a file an avatar.
pub const AVATARS: [&str; 2] = ["VRM", "VRMC_vrm"];

pub fn is_read(name: &str) -> bool {
    READ.contains(&name) || material_keys::EXTENSIONS.contains(&name)
}

pub fn is_missed_in_view(name: &str) -> bool {
    !is_read(name) && !UNSEEN.contains(&name)
}

pub fn is_carried(name: &str, content: &Value) -> bool {
    let names_accessor = |value: &Value| {
        value.as_object().is_some_and(|keys| keys.keys().any(|key| key.to_lowercase().contains("accessor")))
    };
    !is_read(name) && !NOT_CARRIED.contains(&name) && !has_within(content, &names_accessor)
}

/// Whether it has a whole number anywhere, which may be an index.
pub fn may_point(content: &Value) -> bool {
    has_within(content, &Value::is_u64)
}

fn has_within(value: &Value, test: &impl Fn(&Value) -> bool) -> bool {
    test(value)
        || match value {
            Value::Array(items) => items.iter().any(|item| has_within(item, test)),
            Value::Object(keys) => keys.values().any(|item| has_within(item, test)),
            _ => false,
        }
}

/// Every value under this key, at any depth, but for those in `extras`.
pub fn visit(value: &mut Value, key: &str, change: &mut impl FnMut(&mut Value)) {
    match value {
        Value::Array(items) => items.iter_mut().for_each(|item| visit(item, key, change)),
        Value::Object(keys) => {
            for (own, item) in keys.iter_mut().filter(|(own, _)| *own != "extras") {
                if own == key {
                    change(item);
                }
                visit(item, key, change);
            }
        }
        _ => {}
    }
}
