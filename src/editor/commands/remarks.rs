//! What the brush has found, in words and with the command that would mend it.

use super::{Command, LayerCommand, Notice, Severity};
use crate::geometry::uv::Verdict;
use crate::scene::UvChoice;

pub fn not_selected(name: &str) -> Notice {
    Notice::new(Severity::Info, format!("Only the selection takes paint, and {name} is not selected"))
        .offering("Select it", Command::select(name))
}

pub fn unusable_triangles(count: usize) -> Notice {
    Notice::new(Severity::Warning, format!("{count} triangles have broken UVs and cannot take paint"))
}

/// Each verdict is on one material's own UVs, with whether they were replaced.
pub fn on_uvs(name: &str, verdicts: &[(Verdict, bool)]) -> Option<Notice> {
    let was_kept = |verdict: Verdict| verdicts.contains(&(verdict, false));
    let was_replaced = |verdict: Verdict| verdicts.contains(&(verdict, true));
    let choose = |uv| LayerCommand::Canvas { object: Some(name.into()), channel: None, resolution: None, uv: Some(uv) };
    let replaced =
        |why: &str| Notice::new(Severity::Info, format!("{name} {why}, so the paint got a UV set of its own"));
    if was_kept(Verdict::Collapsed) {
        let text =
            format!("{name}'s own UVs have next to no area, so most paint cannot lie on them. Undo takes this back");
        Some(Notice::new(Severity::Warning, text))
    } else if was_replaced(Verdict::Missing) {
        Some(replaced("has no UVs"))
    } else if was_replaced(Verdict::Tiling) {
        Some(replaced("has tiling UVs").offering("Keep the old UVs", choose(UvChoice::Keep)))
    } else if was_replaced(Verdict::Collapsed) {
        Some(replaced("has collapsed UVs").offering("Keep the old UVs", choose(UvChoice::Keep)))
    } else if was_kept(Verdict::Overlapping) {
        let text = format!("{name} has UVs that overlap, so paint can show in more than one place");
        Some(Notice::new(Severity::Warning, text).offering("Unwrap", choose(UvChoice::Unwrap)))
    } else {
        None
    }
}
