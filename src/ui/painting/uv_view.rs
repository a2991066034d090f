//! The active channel as an image, with the mesh's UV lines over it. It pans, zooms and takes paint.

use std::collections::HashSet;
use std::sync::Arc;

use egui::{
    Color32, ColorImage, Event, Id, PointerButton, Pos2, Rect, Response, Sense, Stroke, TextureHandle, TextureOptions,
    Ui, Vec2, pos2,
};

use super::{WHOLE_IMAGE, checks, color_of};
use crate::checked::Numbers;
use crate::editor::commands::{LayerCommand, ToolCommand, UvDrag, ViewCommand};
use crate::editor::view::{Component, ViewOptions};
use crate::geometry::Mesh;
use crate::paint::{Raster, TILE};
use crate::scene::Object;
use crate::scene::canvas;
use crate::ui::theme::{self, Icon};
use crate::ui::{Desk, form};

/// A mesh with more edges than this shows only the outlines of its islands.
const MOST_LINES: usize = 20_000;

/// The UV in the middle of the view, and how many times larger than fitting the image is.
#[derive(Clone, Copy)]
pub struct Lens {
    middle: Pos2,
    zoom: f32,
    /// The primary button pans, for those who have no other.
    is_panning: bool,
    is_painting: bool,
    pub is_hovered: bool,
}

impl Default for Lens {
    fn default() -> Self {
        Self { middle: pos2(0.5, 0.5), zoom: 1.0, is_panning: false, is_painting: false, is_hovered: false }
    }
}

pub fn show(ui: &mut Ui, desk: &mut Desk) {
    let Some(owner) = desk.bench.project.selected_owner() else {
        ui.weak("Select an object to see its channel as an image.");
        return;
    };
    let (options, mut lens) = (&desk.bench.viewpoint.options, desk.panels.lens);
    let texture_set = options.uv_material.min(owner.slots.len() - 1);
    ui.horizontal_wrapped(|ui| {
        desk.change(options, |_, options| bar(ui, owner, options, &mut lens), ViewCommand::View)
    });
    let composites = &desk.bench.project.composites;
    let Some(raster) = composites.alone().and_then(|subject| composites.raster(owner, subject, texture_set)) else {
        if ui.button(format!("Make a canvas for {}", owner.name())).clicked() {
            desk.send(LayerCommand::Canvas { object: None, channel: None, resolution: None, uv: None, height: false });
        }
        return;
    };
    let (rect, response) = ui.allocate_exact_size(ui.available_size().max(Vec2::splat(40.0)), Sense::click_and_drag());
    response.widget_info(|| egui::WidgetInfo::labeled(egui::Role::Image, true, "The channel's image"));
    let texels = Vec2::from(raster.size().map(|side| side as f32));
    let image = steer(ui, &response, &mut lens, texels * (rect.size() / texels).min_elem() * 0.96);
    let ui = &mut ui.new_child(egui::UiBuilder::new().max_rect(rect));
    ui.shrink_clip_rect(rect);
    ui.painter().rect_filled(rect, 4.0, theme::WELL);
    checks(ui, image, 8.0);
    ui.painter().image(texture(ui, raster, options.uv_component).id(), image, WHOLE_IMAGE, Color32::WHITE);
    let meshes =
        || canvas::pieces(desk.bench.scene(), owner.id, texture_set).into_iter().map(|piece| piece.mesh).collect();
    let lines = if options.hide_uv_lines { Lines::default() } else { lines(ui, meshes()) };
    for ends in lines.iter() {
        let ends = ends.map(|uv| image.lerp_inside(uv));
        if rect.intersects(Rect::from_two_pos(ends[0], ends[1])) {
            ui.painter().line_segment(ends, Stroke::new(0.6, Color32::from_rgba_unmultiplied(70, 130, 200, 150)));
        }
    }
    paint(ui, desk, &response, &mut lens, image, texture_set);
    let tool = &desk.bench.brushes;
    if let Some(place) = response.hover_pos().filter(|_| !lens.is_panning && tool.kind.lays_dabs()) {
        let radius = tool.in_hand().uv_size / 2.0 * image.width() / texels.x;
        [(3.0, Color32::from_black_alpha(150)), (1.0, Color32::WHITE)]
            .into_iter()
            .for_each(|stroke| _ = ui.painter().circle_stroke(place, radius, stroke));
    }
    desk.panels.lens = Lens { is_hovered: response.hovered(), ..lens };
}

fn bar(ui: &mut Ui, owner: &Object, options: &mut ViewOptions, lens: &mut Lens) {
    ui.spacing_mut().item_spacing.x = 2.0;
    for (component, words) in [
        (Component::All, "All"),
        (Component::Red, "R"),
        (Component::Green, "G"),
        (Component::Blue, "B"),
        (Component::Alpha, "A"),
    ] {
        ui.selectable_value(&mut options.uv_component, component, words);
    }
    ui.separator();
    options.hide_uv_lines ^=
        ui.selectable_label(!options.hide_uv_lines, "Lines").on_hover_text("Show the mesh's edges").clicked();
    ui.toggle_value(&mut lens.is_panning, theme::worded(Icon::Hand, "Pan"))
        .on_hover_text("Drag to pan. The right and middle buttons always do");
    if form::icon_button(ui, Icon::Maximize, "Fit the image", true) {
        *lens = Lens::default();
    }
    if owner.slots.len() > 1 {
        let name = |index: usize| owner.slots.get(index).map(|slot| slot.name()).unwrap_or_default();
        let list =
            egui::ComboBox::from_id_salt("material").selected_text(name(options.uv_material)).width(100.0).truncate();
        list.show_ui(ui, |ui| {
            (0..owner.slots.len())
                .for_each(|index| _ = ui.selectable_value(&mut options.uv_material, index, name(index)))
        });
    }
    options.uv ^= form::icon_button(ui, Icon::X, "Close the UV view (<uv_view>)", true);
}

/// Pans and zooms. Returns where the image lies.
fn steer(ui: &Ui, response: &Response, lens: &mut Lens, fitted: Vec2) -> Rect {
    let modifiers = ui.input(|input| input.modifiers);
    let mut zoom = if response.hovered() {
        ui.input(|input| (input.smooth_scroll_delta.y / 250.0).exp2() * input.zoom_delta())
    } else {
        1.0
    };
    if response.dragged() && modifiers.alt && modifiers.command {
        zoom *= (-response.drag_delta().y / 150.0).exp2();
    } else if response.dragged() && (lens.is_panning || modifiers.alt || !response.dragged_by(PointerButton::Primary)) {
        lens.middle -= response.drag_delta() / fitted / lens.zoom;
    }
    let (pivot, zoomed) = (
        response.hover_pos().unwrap_or(response.rect.center()) - response.rect.center(),
        (lens.zoom * zoom).clamp(0.5, 400.0),
    );
    lens.middle =
        (lens.middle + pivot / fitted * (1.0 / lens.zoom - 1.0 / zoomed)).clamp(pos2(-0.5, -0.5), pos2(1.5, 1.5));
    lens.zoom = zoomed;
    Rect::from_min_size(response.rect.center() - lens.middle.to_vec2() * fitted * zoomed, fitted * zoomed)
}

fn paint(ui: &Ui, desk: &mut Desk, response: &Response, lens: &mut Lens, image: Rect, material: usize) {
    let (events, modifiers) = ui.input(|input| (input.events.clone(), input.modifiers));
    let held = UvDrag { material, curved: true, hold: true, ..UvDrag::default() };
    let (mut drag, mut force) = (held.clone(), 1.0);
    for event in events {
        let place = match event {
            Event::Touch { force: pen, .. } => {
                force = pen.unwrap_or(1.0).clamp(0.0, 1.0);
                continue;
            }
            Event::PointerButton { pos, button: PointerButton::Primary, pressed: true, .. } => {
                lens.is_painting = response.rect.contains(pos)
                    && ui.ctx().layer_id_at(pos) == Some(ui.layer_id())
                    && !lens.is_panning
                    && !modifiers.alt;
                pos
            }
            Event::PointerButton { button: PointerButton::Primary, .. } | Event::PointerGone if lens.is_painting => {
                lens.is_painting = false;
                desk.send(ToolCommand::UvDrag(UvDrag { hold: false, ..std::mem::replace(&mut drag, held.clone()) }));
                continue;
            }
            Event::PointerMoved(pos) => pos,
            _ => continue,
        };
        if lens.is_painting {
            drag.points.push(Numbers(
                ((place - image.min) / image.size()).clamp(Vec2::splat(-50.0), Vec2::splat(50.0)).into(),
            ));
            drag.pressures.push(force);
        }
    }
    desk.send_any((!drag.points.is_empty()).then_some(ToolCommand::UvDrag(drag)));
}

/// Only the tiles that changed are sent again.
fn texture(ui: &Ui, raster: &Arc<Raster>, component: Component) -> TextureHandle {
    let (id, options) = (
        Id::unique("uv image"),
        TextureOptions { magnification: egui::TextureFilter::Nearest, ..TextureOptions::LINEAR },
    );
    let part = |[left, top]: [u32; 2], size: [u32; 2]| {
        let pixel = |index: u32| match (raster.texel(left + index % size[0], top + index / size[0]), component) {
            (texel, Component::All) => color_of(texel),
            (texel, alone) => Color32::from_gray(texel[alone as usize - 1]),
        };
        ColorImage::new(size.map(|side| side as usize), (0..size[0] * size[1]).map(pixel).collect())
    };
    let kept = ui.data(|data| data.get_temp::<(Arc<Raster>, Component, TextureHandle)>(id));
    let texture = match kept.filter(|(sent, shown, _)| sent.size() == raster.size() && *shown == component) {
        Some((sent, _, mut texture)) => {
            for origin in (0..raster.tiles().len())
                .filter(|&tile| !raster.shares_tile(&sent, tile))
                .map(|tile| raster.origin_of(tile))
            {
                texture.set_partial(
                    origin.map(|start| start as usize),
                    part(origin, [0, 1].map(|axis| TILE.min(raster.size()[axis] - origin[axis]))),
                    options,
                );
            }
            texture
        }
        None => ui.ctx().load_texture("uv image", part([0, 0], raster.size()), options),
    };
    ui.data_mut(|data| data.insert_temp(id, (raster.clone(), component, texture.clone())));
    texture
}

type Lines = Arc<Vec<[Vec2; 2]>>;

fn lines(ui: &Ui, meshes: Vec<Arc<Mesh>>) -> Lines {
    let id = Id::unique("uv lines");
    let is_current =
        |(kept, _): &(Vec<Arc<Mesh>>, Lines)| kept.iter().map(Arc::as_ptr).eq(meshes.iter().map(Arc::as_ptr));
    if let Some((_, lines)) = ui.data(|data| data.get_temp(id)).filter(is_current) {
        return lines;
    }
    let (mut all, mut outline) = (HashSet::new(), HashSet::new());
    for (mesh, triangle) in meshes
        .iter()
        .filter(|mesh| !mesh.paint_uvs.is_empty())
        .flat_map(|mesh| mesh.triangles.iter().map(move |triangle| (mesh, triangle)))
    {
        let uvs = triangle.map(|vertex| mesh.paint_uvs[vertex as usize]);
        let repeat = ((uvs[0] + uvs[1] + uvs[2]) / 3.0).map(f32::floor);
        let [a, b, c] = uvs.map(|uv| <[f32; 2]>::from(uv - repeat).map(f32::to_bits));
        for edge in [[a, b], [b, c], [c, a]].map(|[from, to]| [from.min(to), from.max(to)]) {
            if all.insert(edge) {
                outline.insert(edge)
            } else {
                outline.remove(&edge)
            };
        }
    }
    let edges = if all.len() > MOST_LINES { outline } else { all };
    let ends = edges.into_iter().map(|edge| edge.map(|end| Vec2::from(end.map(f32::from_bits))));
    let lines: Lines = Arc::new(ends.filter(|ends| ends.iter().all(|end| end.is_finite())).collect());
    ui.data_mut(|data| data.insert_temp(id, (meshes, lines.clone())));
    lines
}
