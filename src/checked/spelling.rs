//! Messages about names that are not known.

/// A message about a name that is not known, with the nearest one that is.
pub fn unknown<'a>(what: &str, name: &str, known: impl IntoIterator<Item = &'a str>) -> String {
    const MOST_LISTED: usize = 12;
    let known: Vec<&str> = known.into_iter().collect();
    let likeness = |other: &str| strsim::normalized_damerau_levenshtein(&name.to_lowercase(), &other.to_lowercase());
    match known.iter().rev().max_by(|a, b| likeness(a).total_cmp(&likeness(b))) {
        Some(nearest) if likeness(nearest) >= 0.5 => format!("unknown {what} `{name}`; did you mean `{nearest}`?"),
        Some(_) if known.len() <= MOST_LISTED => {
            format!("unknown {what} `{name}`; expected one of {}", known.join(", "))
        }
        Some(nearest) => format!("unknown {what} `{name}`; the nearest is `{nearest}`"),
        None => format!("unknown {what} `{name}`"),
    }
}

/// Rewords serde's list of all that it expected as the one name that was probably meant.
pub fn with_suggestion(message: &str) -> String {
    let mut names = message.split('`').skip(1).step_by(2);
    let kinds = [("unknown field", "key"), ("unknown variant", "name")];
    match (kinds.iter().find(|(start, _)| message.starts_with(start)), names.next()) {
        (Some((_, what)), Some(name)) => unknown(what, name, names),
        _ => message.replace("missing field", "missing key").replace("expected f32", "expected a number"),
    }
}

/// In any letter case, and with `_` for a space.
pub fn is_alike(name: &str, typed: &str) -> bool {
    let plain = |name: &str| name.trim().replace('_', " ").to_lowercase();
    plain(name) == plain(typed)
}
