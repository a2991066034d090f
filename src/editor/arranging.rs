//! Commands that select objects, copy them, attach them to others, and make worlds of them.

use anyhow::{Context, Result, ensure};
use serde::Deserialize;
use serde_json::json;

use super::{Editor, Select};
use crate::checked::{Keys, keys};
use crate::editor::tools::Selection;
use crate::forces::{Force, ForceKind};
use crate::geometry::{Ray, Vec3};
use crate::scene::{BodyKind, Layout, Object, Properties};

/// A planet is made at least this many metres across, at its longest.
const PLANET_SIZE: f32 = 20.0;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Toward {
    #[default]
    Surface,
    Centre,
}

impl Editor {
    pub(super) fn select(&mut self, Select { object, objects, toggle }: &Select) -> Result<()> {
        let named = objects
            .iter()
            .chain(object)
            .map(|name| self.scene().find(name).map(|object| object.id))
            .collect::<Result<Selection>>()?;
        if *toggle {
            named.all().iter().for_each(|&id| self.selection.toggle(id))
        } else {
            self.selection = named
        }
        self.fit_brushes();
        Ok(())
    }

    /// The object of this name, or else the selection.
    pub(super) fn subjects(&self, name: Option<&str>) -> Result<Selection> {
        let subjects = name.map_or_else(
            || Ok(self.selection.clone()),
            |name| self.scene().find(name).map(|object| Selection::of(object.id)),
        )?;
        ensure!(subjects.active().is_some(), "nothing is selected");
        Ok(subjects)
    }

    fn owners_of(&self, name: Option<&str>) -> Result<Selection> {
        Ok(self.subjects(name)?.all().iter().filter_map(|&id| self.scene().get(id)).map(Object::owner).collect())
    }

    /// With all below it. Unless it is linked, the copy shares meshes and paint only until one of the two changes.
    pub(super) fn duplicate(&mut self, name: Option<&str>, is_linked: bool) -> Result<Keys> {
        let (scene, chosen) = (self.scene(), self.owners_of(name)?);
        let originals: Vec<_> =
            scene.objects().iter().filter(|object| chosen.covers(scene, object.id)).cloned().collect();
        let copies = self.edit("Duplicate", None, |scene| {
            let copies = scene.add_copies(&originals);
            for (original, &copy) in originals.iter().zip(&copies) {
                if is_linked && original.model.is_none() {
                    scene.link(copy, original.id)?;
                }
                if original.properties.start {
                    scene.edit(copy).context("the object is gone")?.properties.start = false;
                }
            }
            Ok(copies)
        })?;
        self.selection = originals
            .iter()
            .zip(copies)
            .filter(|(original, _)| chosen.contains(original.id))
            .map(|(_, copy)| copy)
            .collect();
        Ok(keys(json!({ "name": self.selected().map(|object| object.name()) })))
    }

    pub(super) fn make_unique(&mut self, name: Option<&str>) -> Result<()> {
        let chosen = self.owners_of(name)?;
        self.edit("Make unique", None, |scene| {
            chosen
                .all()
                .iter()
                .try_for_each(|&id| scene.edit(id).context("the object is gone").map(|owner| owner.link = None))
        })
    }

    /// It stays where it is in the world, as far as a scale without shear allows.
    pub(super) fn reparent(&mut self, name: &str, parent: Option<&str>) -> Result<()> {
        let (object, parent) = (self.scene().find(name)?, parent.map(|parent| self.scene().find(parent)).transpose()?);
        ensure!(object.model.is_none(), "{name} is a node, and stays in its model");
        let set = Layout::of(self.scene(), |_| None);
        let (own, above) =
            (set.placement(object.id), parent.map(|parent| set.placement(parent.id)).unwrap_or_default());
        let mut local = above.local(own.pose, Vec3::repeat(1.0));
        local.scale = own.scale().component_div(&above.child(&local).scale());
        ensure!(crate::geometry::is_finite(&local.scale), "an object that is scaled to nothing cannot be a parent");
        let (id, parent) = (object.id, parent.map(|parent| parent.id));
        self.edit("Attach", None, |scene| {
            scene.set_parent(id, parent)?;
            scene.edit(id).context("the object is gone").map(|object| object.properties.set_transform(local))
        })
    }

    /// Gives it gravity in place of its own forces, at a size worth walking, and puts the player's start on top.
    pub(super) fn make_planet(&mut self, name: &str, toward: Toward) -> Result<()> {
        let id = self.scene().find(name)?.owner();
        let (bounds, set) = (self.scene().own_bounds(id), Layout::of(self.scene(), |_| None));
        let stretch = set.placement(id).scale().abs();
        let size = bounds.half_size().component_mul(&stretch).max() * 2.0;
        ensure!(!bounds.is_empty() && size > 0.0, "{name} has no surface to stand on");
        let growth = (PLANET_SIZE / size).max(1.0);
        let reach = size * growth / 2.0;
        self.edit("Make a planet", None, |scene| {
            let properties = &mut scene.edit(id).context("the object is gone")?.properties;
            (properties.scale, properties.body, properties.forces) =
                (properties.scale * growth, BodyKind::Fixed, Vec::new());
            if toward == Toward::Surface {
                properties.forces.push(Force { range: reach, falloff: reach, ..Force::default() });
            } else {
                // A Point pulls to an origin, and a model's own need not be in its middle.
                let pull = Force {
                    kind: ForceKind::Point,
                    range: 3.0 * reach / (stretch.max() * growth),
                    falloff: reach,
                    ..Force::default()
                };
                let core = scene.add(
                    Properties {
                        position: bounds.centre(),
                        forces: vec![pull],
                        ..Properties::named(&format!("{name} core"))
                    },
                    None,
                );
                scene.set_parent(core, Some(id))?;
            }
            let layout = Layout::of(scene, |_| None);
            let above = layout.placement(id).point(bounds.centre()) + Vec3::y() * reach * 2.0;
            let is_own = |object: &Object| object.owner() == id;
            let top = layout
                .pick(scene, &Ray::new(above, -Vec3::y()), is_own)
                .or_else(|| layout.touch(scene, above, reach * 4.0, false, is_own));
            scene.player.position = top.map(|top| top.point.into());
            scene.move_start_marker();
            Ok(())
        })?;
        self.selection = Selection::of(id);
        self.refresh();
        self.frame_selection();
        Ok(())
    }
}
