//! The values, unlit, that a surface has in the channels that are being painted.

use std::sync::Arc;

use crate::editor::tools::Workbench;
use crate::geometry::{Ray, Vec2, Vec3, weights_on};
use crate::input::Pointer;
use crate::material::Srgb;
use crate::paint::{self, BaseLayer, Channel, ChannelValue, PaintMaterial, Ply, Role, height};
use crate::scene::{Object, Part, Picked, canvas};

/// A place on an object.
struct Spot<'a> {
    bench: &'a Workbench,
    owner: &'a Object,
    texture_set: usize,
    uv: Vec2,
    /// The triangle and its corners' weights, if it was picked on the model.
    on_mesh: Option<(&'a Part, u32, Vec3)>,
}

/// From any object, selected or not.
pub fn pick_on_surface(bench: &mut Workbench, picked: Picked, pointer: &Pointer) {
    let found = Spot::on_surface(bench, picked, pointer).and_then(|spot| spot.sample());
    take_up(bench, found);
}

/// From the selection, in the UV view.
pub fn pick_in_image(bench: &mut Workbench, texture_set: usize, uv: Vec2) {
    let owner = bench.project.selected_owner().filter(|owner| texture_set < owner.slots.len());
    let found = owner.and_then(|owner| Spot { bench, owner, texture_set, uv, on_mesh: None }.sample());
    take_up(bench, found);
}

enum Sample {
    Color(Srgb),
    Material(PaintMaterial),
}

fn take_up(bench: &mut Workbench, found: Option<Sample>) {
    match found {
        Some(Sample::Color(color)) => bench.brushes.set_color(color),
        Some(Sample::Material(material)) => {
            material.color().into_iter().for_each(|color| bench.brushes.set_color(color));
            bench.brushes.hold(Some(Arc::new(material)));
        }
        None => {}
    }
}

impl<'a> Spot<'a> {
    fn on_surface(bench: &'a Workbench, picked: Picked, pointer: &Pointer) -> Option<Self> {
        let scene = bench.scene();
        // A hand's touch has no triangle, so it becomes a short ray.
        let onto = Ray::new(picked.point + picked.normal * pointer.reach, -picked.normal);
        let picked = match picked.triangle {
            Some(_) => picked,
            None => bench.layout().pick(scene, &onto, |object| object.id == picked.object)?,
        };
        let object = scene.get(picked.object)?;
        let (part, triangle) = picked.triangle?;
        let part = &object.parts[part];
        let placement = bench.layout().placement(object.id);
        let vertices = part.mesh.triangles[triangle as usize];
        let weights = weights_on(
            picked.point,
            bench.layout().mesh(object, part).corners(vertices).map(|corner| placement.point(corner)),
        );
        let weighted_uv = |corner: usize| Some(part.mesh.paint_uvs.get(vertices[corner] as usize)? * weights[corner]);
        let (owner, uv) = (scene.get(object.owner())?, (0..3).filter_map(weighted_uv).sum());
        Some(Self { bench, owner, texture_set: part.slot, uv, on_mesh: Some((part, triangle, weights)) })
    }

    /// With a material in hand, each of its channels takes the value here and keeps its switch.
    fn sample(&self) -> Option<Sample> {
        let Some(held) = self.bench.brushes.material() else {
            let project = &self.bench.project;
            let name = project.active.channel_name(project.selected_owner().unwrap_or(self.owner));
            let channel = self.owner.paint.channel(name);
            return Some(Sample::Color(match self.value(channel.map_or(Role::of(name), |own| own.role), channel)? {
                ChannelValue::Color(color) => color,
                ChannelValue::Number(metres) if channel.is_some_and(|own| own.role == Role::Height) => {
                    Srgb([height::grey_of(metres); 3])
                }
                ChannelValue::Number(share) => Srgb([(share * 255.0).round() as u8; 3]),
                ChannelValue::Image(_) => return None,
            }));
        };
        let mut material = PaintMaterial::clone(held);
        for (role, value) in &mut material.values {
            *value = match role {
                // Its value means a tilt only on this one island.
                Role::Normal => ChannelValue::usual(Role::Normal),
                _ => self.value(*role, self.owner.paint.channel_of(*role)).unwrap_or(value.clone()),
            };
        }
        Some(Sample::Material(material))
    }

    /// `None` where there is nothing to take, as where it is wholly clear.
    fn value(&self, role: Role, channel: Option<&Channel>) -> Option<ChannelValue> {
        let bare = || {
            let (underlay, on_mesh) = (self.owner.underlay(role, self.texture_set), self.on_mesh);
            on_mesh.map(|(part, triangle, weights)| underlay.at(&part.mesh, triangle, weights))
        };
        let texel = match channel {
            Some(channel) => {
                let plies = self.owner.paint.plies(channel, self.texture_set);
                let base = canvas::base_layer(self.bench.scene(), self.owner, channel, self.texture_set);
                // Where it is bare, a texel that several triangles share cannot speak for this one.
                let is_bare = Ply::lie_on_base(&plies) && paint::value_at(&plies, &base, true, self.uv)[3] == 0;
                bare().filter(|_| is_bare).unwrap_or_else(|| paint::value_at(&plies, &base, false, self.uv))
            }
            None => bare().unwrap_or_else(|| {
                let pieces = canvas::pieces_with_uvs(self.bench.scene(), self.owner, self.texture_set);
                let base = BaseLayer::new(self.owner.underlay(role, self.texture_set), pieces, [2048; 2]);
                paint::value_at(&Ply::of_base(), &base, false, self.uv)
            }),
        };
        let [red, green, blue, alpha] = texel;
        match role {
            Role::Height => {
                let unit = height::metres_per_unit(self.bench.layout().placement(self.owner.id).scale());
                Some(ChannelValue::Number(
                    (height::of_texel(texel) * unit).clamp(-height::MOST_METRES, height::MOST_METRES),
                ))
            }
            _ if alpha == 0 => None,
            _ if role.is_scalar() => Some(ChannelValue::Number(f32::from(red) / 255.0)),
            _ => Some(ChannelValue::Color(Srgb([red, green, blue]))),
        }
    }
}
