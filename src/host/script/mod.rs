//! JSON steps into commands, and their answers.

mod runner;

use anyhow::{Context, Result, anyhow, bail};
pub use runner::Runner;
use serde_json::{Value, json};

use crate::checked::{self, Keys};
use crate::editor::Command;

/// Reads `{"do": "name", ...keys}`.
pub fn parse(line: &str) -> Result<Command> {
    crate::limits::LINE_BYTES.check(line.len())?;
    let Value::Object(mut keys) = serde_json::from_str(line).context("this is not JSON")? else {
        bail!("a step is a JSON object, such as {{\"do\": \"report\"}}");
    };
    let Some(Value::String(name)) = keys.remove("do") else { bail!("a step needs `do`, with the step's name") };
    // As `{"name": {...keys}}`, serde knows the variant before it reads a key, and can say which key is wrong.
    serde_path_to_error::deserialize(json!({ &name: keys })).map_err(|error| {
        let message = checked::with_suggestion(&error.inner().to_string());
        match error.path().to_string().split_once('.').filter(|_| !message.starts_with("unknown key")) {
            Some(("", _)) => anyhow!(message.replacen("unknown name", "unknown step", 1)),
            Some((_, key)) => anyhow!("{key}: {message}"),
            None => anyhow!(message),
        }
    })
}

/// One line of JSON, without its end.
pub fn answer(result: Result<Keys>) -> String {
    let mut answer = Keys::from_iter([("ok".into(), result.is_ok().into())]);
    answer.extend(result.unwrap_or_else(|error| Keys::from_iter([("error".into(), format!("{error:#}").into())])));
    Value::Object(answer).to_string()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_bad_step_is_told_what_is_wrong_with_it() {
        for (line, wanted) in [
            (r#"{"do": "slect"}"#, "unknown step `slect`; did you mean `select`?"),
            (r#"{"do": "wait", "second": 1}"#, "unknown key `second`; did you mean `seconds`?"),
            (r#"{"do": "wait", "seconds": -1}"#, "seconds: -1 is out of range: it must be from 0 to 3600"),
            (r#"{"do": "mode", "mode": "pain"}"#, "mode: unknown name `pain`; did you mean `paint`?"),
            (r#"{"do": "probe", "point": [1, 2]}"#, "point: expected 3 numbers, not 2"),
            (r#"{"do": "probe"}"#, "missing key `point`"),
            (r#"{"mode": "walk"}"#, "a step needs `do`, with the step's name"),
        ] {
            assert_eq!(parse(line).unwrap_err().to_string(), wanted);
        }
    }
}
