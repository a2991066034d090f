//! What the brush and the readers have found, in words and with the command that would mend it.

use super::{Command, LayerCommand, ModelCommand, Notice, Severity, Unit, UpAxis};
use crate::editor::project::Project;
use crate::formats;
use crate::geometry::uv::Verdict;
use crate::scene::canvas::UvFinding;
use crate::scene::{Object, ObjectId, Scene, UvChoice};

pub fn not_selected(name: &str) -> Notice {
    Notice::new(Severity::Info, format!("Only the selection takes paint, and {name} is not selected"))
        .offering("Select it", Command::select(name))
}

/// For a model that was opened alone.
pub fn on_opening(project: &Project) -> Vec<Notice> {
    let first = project.scene().owners().next().filter(|_| project.file().is_none());
    first.map(|model| on_units(project.scene(), model)).unwrap_or_default()
}

/// If a model that has just been read is far too large, or seems to lie on its back.
pub fn on_units(scene: &Scene, model: &Object) -> Vec<Notice> {
    let (bounds, name) = (scene.own_bounds(model.id), model.name());
    let Some(source) = model.source.as_ref().filter(|_| !bounds.is_empty()) else { return Vec::new() };
    let (size, has_units, mut notices) = (bounds.half_size() * 2.0, formats::has_units(&source.path), Vec::new());
    let set = |unit, up| ModelCommand::Units { object: Some(name.into()), unit, up };
    let is_scan = model.belongings.map_origin.is_some();
    if !is_scan && size.max() > if has_units { 150.0 } else { 20.0 } {
        let notice =
            Notice::new(Severity::Info, format!("{name} is {:.0} m across. Is it in other units?", size.max()));
        let others = Unit::ALL.into_iter().skip(1);
        notices.push(others.fold(notice, |notice, (unit, words)| notice.offering(words, set(Some(unit), None))));
    }
    // A model stands on the plane through its origin, and ground is thin along the way up.
    let stands_on = |axis: usize| bounds.min[axis].abs() < size.max() * 0.01 && size[axis] > 0.0;
    let is_for_printing = formats::extension_of(&source.path) == "stl";
    let seems_z_up = if is_scan { size.z < size.y / 2.0 } else { (stands_on(2) || is_for_printing) && !stands_on(1) };
    if seems_z_up && !has_units {
        let notice = Notice::new(Severity::Info, format!("{name} may be lying on its back"));
        notices.push(notice.offering("Z is up", set(None, Some(UpAxis::Z))));
    }
    notices
}

pub fn unusable_triangles(count: usize) -> Notice {
    Notice::new(Severity::Warning, format!("{count} triangles have broken UVs and cannot take paint"))
}

/// One for each kind of trouble that the model's own UVs have.
pub fn on_uvs(scene: &Scene, owner: ObjectId, findings: &[UvFinding]) -> Vec<Notice> {
    let Some(owner) = scene.get(owner) else { return Vec::new() };
    let choose = |uv| LayerCommand::Canvas {
        object: Some(owner.name().into()),
        channel: None,
        resolution: None,
        uv: Some(uv),
        height: false,
    };
    let notice = |(verdict, is_replaced): (Verdict, bool)| {
        let alike = findings.iter().filter(|finding| (finding.verdict, finding.is_replaced) == (verdict, is_replaced));
        let (name, has) = subject(scene, owner, &Vec::from_iter(alike.map(|finding| finding.slot)))?;
        let replaced = |what: &str| {
            Notice::new(Severity::Info, format!("{name} {has} {what}, so the paint got a UV set of its own"))
        };
        let keep = |notice: Notice| notice.offering("Keep the old UVs", choose(UvChoice::Keep));
        Some(match (verdict, is_replaced) {
            (Verdict::Missing, _) => replaced("no UVs"),
            (Verdict::Tiling, _) => keep(replaced("tiling UVs")),
            (Verdict::Shared, true) => keep(replaced("UVs that use the same texels many times")),
            (Verdict::Collapsed, true) => keep(replaced("collapsed UVs")),
            (Verdict::Collapsed, false) => Notice::new(
                Severity::Warning,
                format!(
                    "{name} {has} UVs with next to no area, so most paint cannot lie on them. Undo takes this back"
                ),
            ),
            _ => Notice::new(
                Severity::Warning,
                format!("{name} {has} UVs that overlap, so paint can show in more than one place"),
            )
            .offering("Unwrap", choose(UvChoice::Unwrap)),
        })
    };
    let replaced =
        [Verdict::Missing, Verdict::Tiling, Verdict::Collapsed, Verdict::Shared].map(|verdict| (verdict, true));
    let kept = [Verdict::Collapsed, Verdict::Overlapping, Verdict::Shared].map(|verdict| (verdict, false));
    replaced.into_iter().chain(kept).filter_map(notice).collect()
}

/// What to call the surfaces of these materials, and "has" or "have" to go with that.
fn subject(scene: &Scene, owner: &Object, slots: &[usize]) -> Option<(String, &'static str)> {
    slots.first()?;
    let parts = scene.parts_within(owner.id);
    let (meant, others) = parts.into_iter().partition::<Vec<_>, _>(|(_, part, _)| slots.contains(&part.slot));
    let mut nodes: Vec<&str> = meant.iter().map(|(node, ..)| node.name()).collect();
    nodes.dedup();
    let are_whole_nodes = others.iter().all(|(node, ..)| !nodes.contains(&node.name()));
    let material = |&slot: &usize| format!("{}'s material {}", owner.name(), owner.slots[slot].material.name);
    let names: Vec<String> = if others.is_empty() {
        vec![owner.name().into()]
    } else if are_whole_nodes {
        nodes.into_iter().map(String::from).collect()
    } else {
        slots.iter().map(material).collect()
    };
    Some(match names.as_slice() {
        [first, second] => (format!("{first} and {second}"), "have"),
        [first, rest @ ..] if !rest.is_empty() => (format!("{first} and {} more", rest.len()), "have"),
        _ => (names.concat(), "has"),
    })
}
