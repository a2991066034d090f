//! A file of JSON steps, and their answers.

mod runner;

use anyhow::Result;
pub use runner::Runner;
use serde_json::Value;

use crate::checked::Keys;

/// One line of JSON, without its end.
pub fn answer(result: Result<Keys>) -> String {
    let mut answer = Keys::from_iter([("ok".into(), result.is_ok().into())]);
    answer.extend(result.unwrap_or_else(|error| Keys::from_iter([("error".into(), format!("{error:#}").into())])));
    Value::Object(answer).to_string()
}
