//! Planting linked copies of an object over a surface.

use std::collections::HashSet;
use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};

use super::{BodyKind, Layout, Object, ObjectId, Scene, hierarchy};
use crate::geometry::{Mesh, Placement, Pose, Vec2, Vec3, face_normal, turn_about, turn_between};
use crate::limits;

/// Which way the copies stand.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Upright {
    /// Against the field, and only where the ground is no steeper than the walker can climb.
    #[default]
    Gravity,
    Surface,
}

#[derive(Clone, Copy)]
pub struct Planting {
    pub original: ObjectId,
    /// The least metres between two copies. Without it, most of a copy's width.
    pub spacing: Option<f32>,
    /// The least and the most, as factors on the original's size.
    pub scale: [f32; 2],
    pub up: Upright,
    /// The copies have the original's body. Otherwise they have none.
    pub is_solid: bool,
}

/// A place on a surface, in the world as it was set.
pub struct Spot {
    pub point: Vec3,
    pub normal: Vec3,
}

/// An object's triangles, for drawing places evenly from them.
pub struct Ground<'a> {
    /// Each with the area of it and all before it, its slot, its mesh and its vertices.
    triangles: Vec<(f64, usize, &'a Mesh, [u32; 3])>,
    corners: Vec<[Vec3; 3]>,
}

impl<'a> Ground<'a> {
    /// `None` if it has no area.
    pub fn of(scene: &'a Scene, id: ObjectId) -> Option<Self> {
        let (to_world, mut area) = (Layout::set_placement(scene, id).affine(), 0.0);
        let mut ground = Self { triangles: Vec::new(), corners: Vec::new() };
        for (_, part, placed) in scene.parts_within(id) {
            let placed = to_world * placed;
            for vertices in
                part.mesh.triangles.iter().map(|&[a, b, c]| if placed.mirrors() { [a, c, b] } else { [a, b, c] })
            {
                let corners @ [a, b, c] = part.mesh.corners(vertices).map(|corner| placed.point(corner));
                area += f64::from((b - a).cross(&(c - a)).norm());
                ground.triangles.push((area, part.slot, &part.mesh, vertices));
                ground.corners.push(corners);
            }
        }
        area.is_normal().then_some(ground)
    }

    pub fn area(&self) -> f32 {
        self.triangles[self.triangles.len() - 1].0 as f32 / 2.0
    }

    /// With its slot, and where it is in that slot's paint.
    pub fn draw(&self, random: &mut fastrand::Rng) -> (Spot, usize, Vec2) {
        let wanted = random.f64() * self.triangles[self.triangles.len() - 1].0;
        let index = self.triangles.partition_point(|(area, ..)| *area < wanted);
        let ((_, slot, mesh, vertices), corners) = (self.triangles[index], self.corners[index]);
        let (root, share) = (random.f32().sqrt(), random.f32());
        let weights = [1.0 - root, root * (1.0 - share), root * share];
        let uv = |corner: usize| {
            mesh.paint_uvs.get(vertices[corner] as usize).copied().unwrap_or_default() * weights[corner]
        };
        let point = (0..3).map(|corner| corners[corner] * weights[corner]).sum();
        (Spot { point, normal: face_normal(corners).unwrap_or(Vec3::y()) }, slot, (0..3).map(uv).sum())
    }
}

/// Points in cells as wide as the spacing, so that only neighbouring cells have to be looked through.
struct Taken {
    spacing: f32,
    cells: foldhash::HashMap<[i32; 3], Vec<Vec3>>,
}

impl Taken {
    fn cell_of(&self, point: Vec3) -> [i32; 3] {
        point.map(|along| (along / self.spacing).floor().clamp(-1e9, 1e9) as i32).into()
    }

    fn has_room(&self, point: Vec3) -> bool {
        let [x, y, z] = self.cell_of(point);
        let cells =
            (0..27).filter_map(|index| self.cells.get(&[x + index % 3 - 1, y + index / 3 % 3 - 1, z + index / 9 - 1]));
        cells.flatten().all(|other| (other - point).norm() >= self.spacing)
    }

    fn add(&mut self, point: Vec3) {
        self.cells.entry(self.cell_of(point)).or_default().push(point);
    }
}

/// Where an object stands, in its own space.
fn foot_of(scene: &Scene, id: ObjectId) -> Vec3 {
    Some(scene.own_bounds(id)).filter(|own| !own.is_empty()).map_or(Vec3::zeros(), |own| own.at(-Vec3::y()))
}

/// The scattered copies of an object, or with none of any, each with where it stands.
pub fn planted(scene: &Scene, original: Option<ObjectId>) -> Vec<(ObjectId, Vec3)> {
    let (layout, link) = (Layout::of(scene, |_| None), original.map(|id| scene.get(id).and_then(|own| own.link)));
    let is_wanted = |owner: &&Arc<Object>| {
        owner.properties.scattered
            && Some(owner.id) != original
            && link.is_none_or(|link| link.is_some() && link == owner.link)
    };
    let mut feet = foldhash::HashMap::default();
    let foot = |owner: &Arc<Object>| {
        let own = *feet.entry(owner.link.unwrap_or(owner.id)).or_insert_with(|| foot_of(scene, owner.id));
        (owner.id, layout.placement(owner.id).point(own))
    };
    scene.owners().filter(is_wanted).map(foot).collect()
}

/// Takes away the copies that pass `is_doomed`, which is given each with where it stands. Returns how many.
pub fn erase(
    scene: &mut Scene,
    original: Option<ObjectId>,
    is_doomed: impl Fn(&Scene, ObjectId, Vec3) -> bool,
) -> usize {
    let all = planted(scene, original).into_iter();
    let doomed: HashSet<ObjectId> = all.filter(|(id, foot)| is_doomed(scene, *id, *foot)).map(|(id, _)| id).collect();
    scene.remove_owners(&doomed);
    doomed.len()
}

impl Planting {
    pub fn spacing_in(&self, scene: &Scene) -> f32 {
        let size = scene
            .own_bounds(self.original)
            .or_unit()
            .half_size()
            .component_mul(&Layout::set_placement(scene, self.original).scale());
        self.spacing.unwrap_or(size.xz().amax() * 2.0)
    }

    /// Plants up to `count` copies on such of the spots as have room, and attaches them to `holder`. `up_at` gives the way
    /// up at a spot. What is attached to the original comes along.
    pub fn plant(
        &self,
        scene: &mut Scene,
        holder: ObjectId,
        (spots, count): (impl Iterator<Item = Spot>, usize),
        up_at: impl Fn(&Spot) -> Vec3,
        random: &mut fastrand::Rng,
    ) -> Result<Vec<ObjectId>> {
        ensure!(!scene.is_within(holder, self.original), "an object cannot be scattered on itself");
        let template = self.template(scene)?;
        let triangles: usize = template.iter().flat_map(|own| &own.parts).map(|part| part.mesh.triangles.len()).sum();
        limits::NODES.check(count.saturating_mul(template.len()))?;
        limits::TRIANGLES.check(scene.triangle_count() + count * triangles)?;
        let mut taken = Taken { spacing: self.spacing_in(scene).max(1e-4), cells: Default::default() };
        planted(scene, Some(self.original)).into_iter().for_each(|(_, foot)| taken.add(foot));
        let (own, above) = (Layout::set_placement(scene, self.original), Layout::set_placement(scene, holder));
        let (foot, steepest) = (foot_of(scene, self.original), scene.player.slope_limit.to_radians().cos());
        taken.add(own.point(foot));
        let (mut names, mut copies) = (scene.names(), Vec::new());
        for spot in spots {
            if copies.len() == count {
                break;
            }
            let up = if !taken.has_room(spot.point) {
                continue;
            } else if self.up == Upright::Gravity {
                up_at(&spot)
            } else {
                spot.normal
            };
            if up.dot(&spot.normal) < steepest {
                continue;
            }
            taken.add(spot.point);
            let rotation =
                turn_between(Vec3::y(), up, Vec3::z()) * turn_about(Vec3::y(), random.f32() * std::f32::consts::TAU);
            let stretch = own.stretch * (self.scale[0] + (self.scale[1] - self.scale[0]) * random.f32());
            let placement = Placement { pose: Pose::new(spot.point - rotation * (stretch * foot), rotation), stretch };
            let first = scene.objects.len();
            copies.push(scene.add_named_copies(&template, &mut names)[0]);
            for (copy, original) in scene.objects[first..].iter_mut().zip(&template) {
                Arc::make_mut(copy).link = original.link;
            }
            let (root, (local, shear)) =
                (Arc::make_mut(&mut scene.objects[first]), hierarchy::exactly_under(&above, &placement));
            root.properties.set_transform(local);
            (root.parent, root.properties.shear) = (Some(holder), shear);
        }
        Ok(copies)
    }

    /// The original and all below it, as each copy is to have them. The original comes first.
    fn template(&self, scene: &mut Scene) -> Result<Vec<Arc<Object>>> {
        hierarchy::free_number(scene, self.original);
        let mut owners =
            Vec::from_iter(scene.owners().map(|owner| owner.id).filter(|id| scene.is_within(*id, self.original)));
        owners.sort_by_key(|id| *id != self.original);
        let mut template = Vec::new();
        for id in owners {
            if scene.get(id).is_some_and(|owner| owner.link.is_none()) {
                scene.edit(id).context("the object is gone")?.link = Some(ObjectId::fresh());
            }
            let first = template.len();
            template.extend(scene.members(id).iter().cloned());
            let own = &mut Arc::make_mut(&mut template[first]).properties;
            own.forces.clear();
            (own.scattered, own.start, own.locked, own.avatar) = (true, false, false, None);
            own.visible |= id == self.original;
            own.body = if self.is_solid { own.body } else { BodyKind::None };
        }
        Ok(template)
    }
}
