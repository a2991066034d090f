//! Commands on an object's forces, and on the types that forces come in.

use std::sync::Arc;

use anyhow::{Context, Result, bail};
use serde::Deserialize;
use serde_json::Value;
use strum::VariantNames;

use super::Outcome;
use super::checking::{check_object, with_named_files};
use crate::checked::{Change, Keys};
use crate::editor::project::Project;
use crate::editor::tools::Workbench;
use crate::forces::{Force, ForceType};
use crate::scene::{EditKind, UndoGroup};

#[derive(Clone, Debug, PartialEq, Deserialize, VariantNames)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
#[strum(serialize_all = "snake_case")]
pub enum ForceCommand {
    AddForce(NewForce),
    Force(ForceChange),
    RemoveForce {
        object: String,
        #[serde(default)]
        index: usize,
    },
    Flip {
        object: String,
        #[serde(default)]
        index: usize,
    },
    ForceType(TypeChange),
}

#[derive(Clone, Debug, PartialEq, Deserialize)]
pub struct NewForce {
    pub object: String,
    #[serde(flatten)]
    pub change: Change<Force>,
}

#[derive(Clone, Debug, PartialEq, Deserialize)]
pub struct ForceChange {
    pub object: String,
    #[serde(default)]
    pub index: usize,
    #[serde(flatten)]
    pub change: Change<Force>,
}

/// Of the type of this name, which is made if there is none.
#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(try_from = "Keys")]
pub struct TypeChange {
    pub name: String,
    pub change: Change<ForceType>,
}

impl TryFrom<Keys> for TypeChange {
    type Error = &'static str;

    fn try_from(keys: Keys) -> Result<Self, Self::Error> {
        let name = keys.get("name").and_then(Value::as_str).ok_or("a force type needs a `name`")?;
        Ok(Self { name: name.into(), change: Change::Keys(keys) })
    }
}

impl ForceCommand {
    pub(super) fn run(self, bench: &mut Workbench, group: Option<UndoGroup>) -> Result<Outcome> {
        match self {
            Self::AddForce(NewForce { object, change }) => {
                edit_forces(bench, EditKind::AddForce, None, object, |forces| {
                    forces.push(change.applied_to(&Force::default())?);
                    Ok(())
                })
            }
            Self::Force(ForceChange { object, index, change }) => {
                edit_forces(bench, EditKind::ChangeForce, group, object, |forces| {
                    let force = force_at(forces, index)?;
                    *force = change.applied_to(force)?;
                    Ok(())
                })
            }
            Self::RemoveForce { object, index } => edit_forces(bench, EditKind::RemoveForce, None, object, |forces| {
                force_at(forces, index)?;
                forces.remove(index);
                Ok(())
            }),
            Self::Flip { object, index } => edit_forces(bench, EditKind::Flip, None, object, |forces| {
                force_at(forces, index)?.invert ^= true;
                Ok(())
            }),
            Self::ForceType(change) => define_type(&mut bench.project, &change, group).map(|()| Outcome::done()),
        }
    }
}

fn edit_forces(
    bench: &mut Workbench,
    kind: EditKind,
    group: Option<UndoGroup>,
    name: String,
    change: impl FnOnce(&mut Vec<Force>) -> Result<()>,
) -> Result<Outcome> {
    let id = bench.scene().find(&name)?.owner();
    let mut properties = bench.scene().get(id).context("the object is gone")?.properties.clone();
    change(&mut properties.forces).with_context(|| name.clone())?;
    with_named_files(bench, properties, move |bench, properties, files| {
        let edited = bench.project.edit(kind, group, |scene| {
            files.add_to(scene);
            scene.edit(id).context("the object is gone")?.properties.forces = properties.forces;
            check_object(scene, id)
        });
        edited.context(name).map(|()| Keys::new())
    })
}

fn force_at(forces: &mut [Force], index: usize) -> Result<&mut Force> {
    if forces.is_empty() {
        bail!("it has no force");
    }
    forces.get_mut(index).with_context(|| format!("it has no force at index {index}"))
}

fn define_type(
    project: &mut Project,
    TypeChange { name, change }: &TypeChange,
    group: Option<UndoGroup>,
) -> Result<()> {
    project.edit(EditKind::ForceType, group, |scene| {
        let types = Arc::make_mut(&mut scene.force_types);
        let known = types.index_of(name).map_or_else(|_| ForceType::named(name), |index| types.all()[index].clone());
        let defined = change.applied_to(&known)?;
        types.define(defined.clone())?;
        types.check(&defined)
    })
}
