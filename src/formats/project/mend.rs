//! Opening a project whose numbers are past the limit, as the first release could write them.
//!
//! That happened when a far object was attached to a tiny parent. Such an object is detached, which keeps it where it
//! was in the world. Any other number is cut back to the limit.

use serde_json::Value;

use crate::checked::LARGEST;
use crate::geometry::Vec3;
use crate::scene::{Layout, Scene};

/// A project's description with every number within the limit.
pub struct Mended {
    pub scene_text: String,
    pub contents: Vec<u8>,
    /// As they were stored.
    far_objects: Vec<FarObject>,
    /// The names of all else that had a number cut back.
    cut_back: Vec<String>,
}

struct FarObject {
    name: String,
    position: Option<Vec3>,
    scale: Option<Vec3>,
}

impl Mended {
    /// `None` if no number is past the limit, or the description cannot be parsed at all.
    pub fn new(scene_text: &str, contents: &[u8]) -> Option<Self> {
        let mut scene: Value = toml::from_str(scene_text).ok()?;
        let mut contents: Value = serde_json::from_slice(contents).ok()?;
        let (mut far_objects, mut cut_back) = (Vec::new(), Vec::new());
        let name_of = |keys: &Value| keys["name"].as_str().unwrap_or_default().to_owned();

        for object in items(&mut scene, "object") {
            let vector = |key: &str| serde_json::from_value::<[f32; 3]>(object[key].clone()).ok().map(Vec3::from);
            let (position, scale) = (vector("position"), vector("scale"));
            let is_far = [position, scale].iter().flatten().any(|vector| vector.amax() > LARGEST);
            let was_clamped = clamp(object);
            if is_far && object["parent"].is_string() {
                far_objects.push(FarObject { name: name_of(object), position, scale });
            } else if was_clamped {
                cut_back.push(name_of(object));
            }
        }
        for key in ["player", "camera"] {
            if scene.get_mut(key).is_some_and(clamp) {
                cut_back.push(format!("the {key}"));
            }
        }
        for model in contents.get_mut("models")?.as_object_mut()?.values_mut() {
            for keys in items(model, "nodes").filter_map(|node| node.get_mut("keys")) {
                if clamp(keys) {
                    cut_back.push(name_of(keys));
                }
            }
        }
        if far_objects.is_empty() && cut_back.is_empty() {
            return None;
        }
        let (scene_text, contents) = (toml::to_string(&scene).ok()?, serde_json::to_vec(&contents).ok()?);
        Some(Self { scene_text, contents, far_objects, cut_back })
    }

    /// Takes the scene that was read from this description, and returns a warning for each change.
    pub fn finish(self, scene: &mut Scene) -> Vec<String> {
        let mut as_stored = scene.clone();
        let mut far_ids = Vec::new();
        for FarObject { name, position, scale } in &self.far_objects {
            let Some(id) = as_stored.find(name).ok().map(|object| object.id) else { continue };
            if let Some(object) = as_stored.edit(id) {
                object.properties.position = position.unwrap_or(object.properties.position);
                object.properties.scale = scale.unwrap_or(object.properties.scale);
                far_ids.push(id);
            }
        }
        let mut warnings = Vec::new();
        let mut cut_back = self.cut_back;
        for id in far_ids {
            let in_world = Layout::set_placement(&as_stored, id).affine().decomposed();
            let Some(object) = scene.edit(id) else { continue };
            if in_world.is_sane() {
                object.parent = None;
                object.properties.set_transform(in_world);
                let name = object.name();
                warnings.push(format!(
                    "{name} was beyond the limit of {LARGEST:e} in its parent's space, so it is detached where it was"
                ));
            } else {
                cut_back.push(object.name().into());
            }
        }
        let warn =
            |name: String| format!("{name} had a number beyond the limit of {LARGEST:e}, which is cut back to it");
        warnings.extend(cut_back.into_iter().map(warn));
        warnings
    }
}

fn items<'a>(holder: &'a mut Value, key: &str) -> impl Iterator<Item = &'a mut Value> + use<'a> {
    holder.get_mut(key).and_then(Value::as_array_mut).into_iter().flatten()
}

/// Returns whether any number in it was past the limit.
fn clamp(value: &mut Value) -> bool {
    let within: Vec<&mut Value> = match value {
        Value::Array(items) => items.iter_mut().collect(),
        Value::Object(keys) => keys.values_mut().collect(),
        _ => {
            let largest = f64::from(LARGEST);
            let past = value.as_f64().filter(|number| value.is_f64() && number.abs() > largest);
            if let Some(number) = past {
                *value = largest.copysign(number).into();
            }
            return past.is_some();
        }
    };
    within.into_iter().fold(false, |was_past, value| clamp(value) | was_past)
}
