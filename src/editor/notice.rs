//! What the editor has to tell the user, and to ask of the host.

use std::path::PathBuf;

use super::Command;
use crate::editor::tools::Remark;
use crate::geometry::uv::Verdict;
use crate::profile::Settings;
use crate::scene::{Scene, UvChoice};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Severity {
    Info,
    Warning,
    Error,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Notice {
    pub severity: Severity,
    pub text: String,
    /// A button's words, and what it does.
    pub offer: Option<(&'static str, Command)>,
}

impl Notice {
    pub fn new(severity: Severity, text: impl Into<String>) -> Self {
        Self { severity, text: text.into(), offer: None }
    }

    pub fn error(error: &anyhow::Error) -> Self {
        Self::new(Severity::Error, format!("{error:#}"))
    }

    pub(super) fn of_remark(scene: &Scene, remark: Remark) -> Option<Self> {
        let name = |id| scene.get(id).map(|object| object.name());
        match remark {
            Remark::NotSelected(id) => {
                let text = format!("Only the selection takes paint, and {} is not selected", name(id)?);
                Some(Self { offer: Some(("Select it", Command::select(name(id)?))), ..Self::new(Severity::Info, text) })
            }
            Remark::Refused(error) => Some(Self::error(&error)),
            Remark::Dropper(_) => None,
            Remark::UnusableTriangles(count) => {
                Some(Self::new(Severity::Warning, format!("{count} triangles have broken UVs and cannot take paint")))
            }
            Remark::Prepared(id, verdicts) => {
                let (name, has) = (name(id)?, |wanted: (Verdict, bool)| verdicts.contains(&wanted));
                if has((Verdict::Collapsed, false)) {
                    let text = format!(
                        "{name}'s own UVs have next to no area, so most paint cannot lie on them. Undo takes this back"
                    );
                    return Some(Self::new(Severity::Warning, text));
                }
                let reasons = [
                    (Verdict::Missing, "has no UVs"),
                    (Verdict::Tiling, "has tiling UVs"),
                    (Verdict::Collapsed, "has collapsed UVs"),
                ];
                if let Some((verdict, reason)) = reasons.into_iter().find(|(verdict, _)| has((*verdict, true))) {
                    let keep = Command::Canvas {
                        object: Some(name.into()),
                        channel: None,
                        resolution: None,
                        uv: Some(UvChoice::Keep),
                    };
                    let offer = (verdict != Verdict::Missing).then_some(("Keep the old UVs", keep));
                    return Some(Self {
                        offer,
                        ..Self::new(Severity::Info, format!("{name} {reason}, so the paint got a UV set of its own"))
                    });
                }
                let unwrap = Command::Canvas {
                    object: Some(name.into()),
                    channel: None,
                    resolution: None,
                    uv: Some(UvChoice::Unwrap),
                };
                let text = format!("{name} has UVs that overlap, so paint can show in more than one place");
                has((Verdict::Overlapping, false))
                    .then(|| Self { offer: Some(("Unwrap", unwrap)), ..Self::new(Severity::Warning, text) })
            }
        }
    }
}

/// What only the host can do.
#[derive(Clone, Debug, PartialEq)]
pub enum Request {
    /// To be answered through `Editor::conclude`, as is `Vr`.
    Screenshot(PathBuf, super::Origin),
    Vr(bool, super::Origin),
    KeepSettings(Settings),
    /// For the list of recent files.
    Remember(PathBuf),
    /// The tool hand is 0. The strength is from 0 to 1.
    Pulse {
        hand: usize,
        strength: f32,
    },
    Quit,
}
