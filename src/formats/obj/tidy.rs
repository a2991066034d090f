//! OBJ as programs really write it, turned into the subset that tobj reads correctly.

use anyhow::{Context, Result, ensure};

/// Joins continued lines, and drops comments, points and lines. Starts a new group wherever faces gain or lose UVs or
/// normals, because tobj would give that group too few of them. Checks what tobj would refuse without naming a line.
pub fn tidy(text: &str) -> Result<String> {
    let mut tidied = String::with_capacity(text.len());
    let (mut group, mut face_form, mut joined) = (String::from("g"), None, String::new());
    let mut counts = [0; 3];
    for (line, number) in text.lines().flat_map(|line| line.split('\r')).chain([""]).zip(1..) {
        let line = line.trim();
        let names_a_file = line.starts_with("mtllib") || line.starts_with("usemtl");
        let line = if names_a_file { line } else { line.split('#').next().unwrap_or_default() };
        if let Some(start) = line.strip_suffix('\\') {
            joined.extend([start, " "]);
            continue;
        }
        joined.push_str(line);
        let mut words = joined.split_whitespace();
        let mut keeps = true;
        match words.next().unwrap_or_default() {
            kind @ ("v" | "vt" | "vn") => {
                let (list, least) = if kind == "vt" { (1, 2) } else { (if kind == "v" { 0 } else { 2 }, 3) };
                let numbers = words.take(least).filter(|word| word.parse::<f32>().is_ok()).count();
                ensure!(numbers == least, "line {number}: `{kind}` needs {least} numbers");
                counts[list] += 1;
            }
            "f" => {
                let corners: Vec<&str> = words.collect();
                ensure!(corners.len() >= 3, "line {number}: a face needs three corners");
                let form = face_form_of(&corners, counts).with_context(|| format!("line {number}"))?;
                if face_form.replace(form).is_some_and(|before| before != form) {
                    tidied.extend([&group, "\n"]);
                }
            }
            "g" | "o" => (group, face_form) = (joined.clone(), None),
            "usemtl" | "mtllib" => keeps = words.next().is_some(),
            _ => keeps = false,
        }
        if keeps {
            tidied.extend([&joined, "\n"]);
        }
        joined.clear();
    }
    Ok(tidied)
}

/// Which of position, UV and normal a face's corners have.
fn face_form_of(corners: &[&str], counts: [u64; 3]) -> Result<[bool; 3]> {
    let mut form = [false; 3];
    for corner in corners {
        for (list, index) in corner.split('/').take(3).enumerate().filter(|(_, index)| !index.is_empty()) {
            let index: i64 = index.parse().ok().with_context(|| format!("`{corner}` is not a corner of a face"))?;
            // Some exporters write indices of UVs or normals that they then leave out altogether.
            let is_left_out = list > 0 && counts[list] == 0;
            let exists = (1..=counts[list]).contains(&index.unsigned_abs());
            ensure!(
                exists || is_left_out,
                "`{corner}` refers to a {} that does not exist",
                ["vertex", "UV", "normal"][list]
            );
            form[list] |= exists;
        }
    }
    Ok(form)
}
