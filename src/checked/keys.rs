//! A struct's keys as JSON, which is how steps give them and how they are answered.

use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

use super::with_suggestion;

/// Some of the keys of a struct, with new values. `null` puts a key back to its default.
pub type Keys = serde_json::Map<String, Value>;

/// The keys of a `json!({..})`.
pub fn keys(object: Value) -> Keys {
    if let Value::Object(keys) = object { keys } else { Keys::new() }
}

/// With the few digits that tell an `f32` from its neighbours, rather than all those of the `f64` that JSON makes of it.
pub fn json_number(value: f32) -> Value {
    (value + 0.0).to_string().parse::<f64>().map_or(Value::Null, Value::from)
}

pub fn json_numbers<'a>(values: impl IntoIterator<Item = &'a f32>) -> Value {
    values.into_iter().copied().map(json_number).collect()
}

fn keys_of(value: &impl Serialize) -> Keys {
    serde_json::to_value(value).and_then(serde_json::from_value).unwrap_or_default()
}

pub fn key_names<T: Serialize + Default>() -> impl Iterator<Item = String> {
    keys_of(&T::default()).into_iter().map(|(key, _)| key)
}

/// `value` with these keys changed, and checked as if it had been read from a file.
pub fn patched<T: Serialize + DeserializeOwned>(value: &T, changes: &Keys) -> anyhow::Result<T> {
    let mut keys = keys_of(value);
    keys.extend(changes.clone());
    keys.retain(|_, value| !value.is_null());
    serde_path_to_error::deserialize(Value::Object(keys)).map_err(|error| {
        let (key, message) = (error.path().to_string(), with_suggestion(&error.inner().to_string()));
        anyhow::anyhow!(if message.starts_with("unknown key") { message } else { format!("{key}: {message}") })
    })
}

/// With the digits of the `f32` that each number is.
pub fn shortened(value: Value) -> Value {
    match value {
        Value::Number(number) if number.is_f64() => json_number(number.as_f64().unwrap_or_default() as f32),
        Value::Array(items) => items.into_iter().map(shortened).collect(),
        Value::Object(keys) => keys.into_iter().map(|(key, value)| (key, shortened(value))).collect(),
        other => other,
    }
}

/// Tells a null from a key that is left out.
pub fn given<'de, T: serde::Deserialize<'de>, D: serde::Deserializer<'de>>(
    from: D,
) -> Result<Option<Option<T>>, D::Error> {
    serde::Deserialize::deserialize(from).map(Some)
}

/// The keys that turn `before` into `after`.
pub fn difference<T: Serialize>(before: &T, after: &T) -> Keys {
    let (before, mut after) = (keys_of(before), keys_of(after));
    before.keys().for_each(|key| _ = after.entry(key).or_insert(Value::Null));
    after.retain(|key, value| before.get(key) != Some(value));
    after
}
