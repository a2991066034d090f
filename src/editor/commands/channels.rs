//! Making, renaming and deleting an object's channels.

use anyhow::{Context, Result, anyhow, ensure};
use serde_json::json;

use super::tasks::CommandJob;
use super::{Command, Outcome, Parts, brush, remarks};
use crate::checked::{self, keys};
use crate::editor::brushes::Brushes;
use crate::editor::project::{Project, Selection};
use crate::paint::{Channel, ChannelId};
use crate::scene::canvas;
use crate::scene::links;
use crate::scene::{CanvasRequest, EditKind, ObjectId, Prepared, Scene};

/// Makes the channel that is asked for, or changes its size or UVs, and takes it in hand with this selection.
/// `then` was waiting for that.
pub fn make_canvas(
    project: &Project,
    owner: ObjectId,
    selection: Selection,
    request: CanvasRequest,
    then: Option<Command>,
) -> Outcome {
    let (scene, channel) = (project.scene().clone(), request.channel.clone());
    let finish = move |Parts { bench, outbox, .. }: &mut Parts, prepared: Prepared| {
        bench.project.edit(EditKind::Canvas, None, |scene| canvas::adopt(scene, &prepared))?;
        bench.project.selection = selection;
        if bench.brushes.destination().is_some_and(|destination| destination.channel != channel) {
            brush::alter(bench, Brushes::leave_destination);
        }
        bench.project.active.choose_channel(owner, &channel);
        let notices = remarks::on_uvs(bench.scene(), owner, &prepared.findings);
        let answer = keys(json!({ "warnings": Vec::from_iter(notices.iter().map(|notice| &notice.text)) }));
        outbox.notices.extend(notices);
        Ok(then.map_or(Outcome::Done(answer), Outcome::Then))
    };
    let prepare = move |progress: &_| canvas::prepare_canvas(&scene, owner, &request, progress);
    CommandJob::spawn("Making the canvas", prepare, finish).reserving(project).into()
}

/// The selection, and its channel of this name. Without a name, of the active one.
fn find(project: &Project, name: Option<&str>) -> Result<(ObjectId, ChannelId, String)> {
    let owner = project.selected_owner().context("nothing is selected")?;
    let name = name.unwrap_or(project.active.channel_name(owner));
    let names = owner.paint.channels.iter().map(|channel| channel.name.as_str());
    let channel = owner.paint.channel(name).ok_or_else(|| anyhow!(checked::unknown("channel", name, names)))?;
    Ok((owner.id, channel.id, name.to_owned()))
}

fn is_active(project: &Project, name: &str) -> bool {
    project.active_channel().is_some_and(|(_, channel)| channel.name == name)
}

pub fn rename(project: &mut Project, channel: Option<&str>, new: &str) -> Result<()> {
    let (id, renamed, old) = find(project, channel)?;
    Channel::check_name(new)?;
    ensure!(new == old || find(project, Some(new)).is_err(), "another channel has that name");
    let was_active = is_active(project, &old);
    project.edit(EditKind::RenameChannel, None, |scene| {
        links::edit_paint(scene, id, |stack| stack.rename_channel(renamed, new))?;
        redirect_forces(scene, id, &old, new)
    })?;
    if was_active {
        project.active.choose_channel(id, new);
    }
    Ok(())
}

/// Forces that kept to a channel go on keeping to it under its new name, on every object that shares the paint.
fn redirect_forces(scene: &mut Scene, owner: ObjectId, old: &str, new: &str) -> Result<()> {
    let twins = links::twins(scene, scene.get(owner).context("the object is gone")?).map(|twin| twin.id);
    for id in twins.chain([owner]).collect::<Vec<_>>() {
        let forces = &mut scene.edit(id).context("the object is gone")?.properties.forces;
        for force in forces.iter_mut().filter(|force| force.paint.as_deref() == Some(old)) {
            force.paint = Some(new.into());
        }
    }
    Ok(())
}

pub fn delete(project: &mut Project, channel: Option<&str>) -> Result<()> {
    let (id, doomed, name) = find(project, channel)?;
    let was_active = is_active(project, &name);
    let next = project.edit(EditKind::DeleteChannel, None, |scene| {
        links::edit_paint(scene, id, |stack| {
            stack.remove_channel(doomed);
            Ok(stack.channels.first().map(|first| first.name.clone()))
        })
    })?;
    if was_active {
        project.active.choose_channel(id, next.as_deref().unwrap_or(Channel::BASE_COLOR));
    }
    Ok(())
}
