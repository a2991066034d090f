//! Selecting with a box that is dragged across the view, and with a click on what has no surface.

use crate::editor::tools::{ACCENT, Workbench};
use crate::geometry::{Pose, Ray, Vec2, Vec3};
use crate::input::Pointer;
use crate::render::Overlay;
use crate::scene::{Layout, Object, ObjectId, Player, Scene};

pub struct Marquee {
    /// Its sides run along this pose's X and Y.
    view: Pose,
    rays: [Ray; 2],
    /// How far ahead it is drawn.
    depth: f32,
}

impl Marquee {
    pub fn begin(pointer: &Pointer) -> Option<Self> {
        let ray = pointer.ray?;
        Some(Self { view: Pose::new(ray.origin, pointer.facing), rays: [ray; 2], depth: 0.1 + pointer.reach * 20.0 })
    }

    pub fn extend(&mut self, pointer: &Pointer) {
        self.rays[1] = pointer.ray.unwrap_or(self.rays[1]);
    }

    /// Its two corners at some depth, in the view's axes.
    fn corners(&self, depth: f32) -> Option<[Vec2; 2]> {
        let corner = |ray: Ray| {
            let distance = ray.meet_plane(self.view.point(-Vec3::z() * depth), self.view.forward())?;
            Some(self.view.local_point(ray.at(distance)).xy())
        };
        Some([corner(self.rays[0])?, corner(self.rays[1])?])
    }

    /// Whether it is more than the shake of a click.
    pub fn is_open(&self, pointer: &Pointer) -> bool {
        let is_orthographic = self.rays[0].direction == self.rays[1].direction;
        let shake = if is_orthographic { pointer.handle_size(self.view.position) } else { pointer.handle_angle };
        self.corners(1.0).is_some_and(|[from, to]| (to - from).norm() > shake)
    }

    /// The objects whose middles it holds.
    pub fn catch<'a>(&'a self, scene: &'a Scene, layout: &'a Layout) -> impl Iterator<Item = ObjectId> + 'a {
        let holds = move |owner: &Object| {
            let bounds = Some(scene.own_bounds(owner.id)).filter(|bounds| !bounds.is_empty());
            let middle = bounds.map(|bounds| bounds.centre()).or(owner.has_marker().then(Vec3::zeros))?;
            let seen = self.view.local_point(layout.placement(owner.id).point(middle));
            let [from, to] = self.corners(-seen.z)?;
            Some(seen.xy() >= from.inf(&to) && seen.xy() <= from.sup(&to))
        };
        let free = scene.owners().filter(|owner| owner.properties.visible && !owner.properties.locked);
        free.filter(move |owner| holds(owner) == Some(true)).map(|owner| owner.id)
    }

    pub fn draw(&self, overlay: &mut Overlay) {
        let Some([from, to]) = self.corners(self.depth) else { return };
        let corners = [from, Vec2::new(to.x, from.y), to, Vec2::new(from.x, to.y), from];
        overlay.line(corners.map(|corner| self.view.point(corner.push(-self.depth))), ACCENT.linear(1.0), 1.5);
    }
}

/// How far along the pointer's ray it meets the figure of a start that stands here.
pub fn start_figure_under(start: Pose, player: &Player, pointer: &Pointer) -> Option<f32> {
    let chest = start.point(Vec3::y() * player.height * 0.6);
    let (along, miss) = pointer.miss(chest)?;
    (miss * pointer.handle_size(chest) < player.radius() * 1.5).then_some(along)
}

/// The nearest light, start or force that the pointer is on, and where that is. Of two in one place, the selected.
pub fn marker_under(bench: &Workbench, pointer: &Pointer) -> Option<(ObjectId, Vec3)> {
    let (scene, layout) = (bench.scene(), bench.layout());
    let marked = scene.notable().filter(|object| object.has_marker() && !scene.is_locked(object.id));
    let places = marked
        .filter(|object| scene.is_shown(object))
        .map(|object| (object.id, layout.placement(object.id).pose.position));
    let is_under = |&(id, point): &(ObjectId, Vec3)| {
        pointer.tip.is_some_and(|tip| (tip - point).norm() <= pointer.reach)
            || pointer.miss(point).is_some_and(|(_, miss)| miss <= 2.5)
            || scene.get(id).is_some_and(|object| object.properties.start)
                && start_figure_under(layout.placement(id).pose, &scene.player, pointer).is_some()
    };
    let rank = |&(id, point): &(ObjectId, Vec3)| {
        ((point - pointer.eye).norm().to_bits(), !bench.project.selection.covers(scene, id))
    };
    places.filter(is_under).min_by_key(rank)
}
