//! A folder of models as small pictures, to click or to drag into the scene.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use egui::{Color32, ColorImage, LayerId, Order, Rect, Sense, TextureHandle, Ui, Vec2};

use super::dropped::Dropped;
use super::painting::{WHOLE_IMAGE, library};
use super::theme::{self, Icon};
use super::{Desk, form};
use crate::editor::commands::{DressingCommand, FileCommand};
use crate::editor::project::jobs;
use crate::geometry::{Pose, Ray, Vec2 as Uv, Vec3, looking, vector};
use crate::jobs::Job;
use crate::material::MapKind;
use crate::scene::{Layout, Picked, Scene};

pub const HEIGHT: f32 = 88.0;
const SIDE: usize = 96;

#[derive(Default)]
pub struct Shelf {
    /// Or why there is none.
    pictures: HashMap<PathBuf, Result<TextureHandle, String>>,
    /// One at a time, and only of what is in view.
    drawing: Option<(PathBuf, Job<ColorImage>)>,
    dropped: Dropped<PathBuf>,
}

pub fn show(ui: &mut Ui, desk: &mut Desk) {
    let shelf = &mut desk.panels.shelf;
    if let Some((path, job)) = shelf.drawing.take_if(|(_, job)| job.is_finished()) {
        let picture = job.wait().map(|image| ui.ctx().load_texture("model", image, Default::default()));
        shelf.pictures.insert(path, picture.map_err(|error| format!("{error:#}")));
    }
    ui.style_mut().always_scroll_the_only_direction = true;
    ui.horizontal_top(|ui| {
        if form::icon_button(ui, Icon::X, "Put the shelf away", true) {
            desk.panels.shelf = Shelf::default();
            desk.send(DressingCommand::Shelf { path: None });
        }
        egui::ScrollArea::horizontal().show(ui, |ui| {
            ui.spacing_mut().item_spacing.x = 0.0;
            desk.bench.shelf.iter().for_each(|path| cell(ui, desk, path));
        });
    });
    if let Some((path, ray)) = desk.panels.shelf.dropped.land(ui.ctx(), || desk.editor.tools.pointer()?.ray) {
        desk.send(FileCommand::Import { path, onto: Some(ray) });
    }
    if desk.panels.shelf.drawing.is_some() {
        ui.ctx().request_repaint_after_secs(0.05);
    }
}

fn cell(ui: &mut Ui, desk: &mut Desk, path: &Path) {
    let name = path.file_stem().unwrap_or_default().to_string_lossy();
    let (response, place) = library::cell(ui, desk, &name, false, Sense::click_and_drag());
    let shelf = &mut desk.panels.shelf;
    match shelf.pictures.get(path) {
        Some(Ok(picture)) => {
            ui.painter().image(picture.id(), place, WHOLE_IMAGE, Color32::WHITE);
            if let Some(pointer) = response.interact_pointer_pos().filter(|_| response.dragged()) {
                let above = ui.ctx().layer_painter(LayerId::new(Order::Tooltip, response.id));
                above.image(
                    picture.id(),
                    Rect::from_center_size(pointer, Vec2::splat(56.0)),
                    WHOLE_IMAGE,
                    Color32::WHITE,
                );
            }
        }
        Some(Err(cause)) => {
            ui.painter().text(
                place.center(),
                egui::Align2::CENTER_CENTER,
                "?",
                egui::FontId::proportional(24.0),
                theme::ERROR,
            );
            response.clone().on_hover_text(cause);
        }
        None if shelf.drawing.is_none() && ui.is_rect_visible(place) => {
            let paths = [path.to_owned()];
            shelf.drawing =
                Some((path.into(), Job::spawn(move |progress| Ok(picture_of(&jobs::open(&paths, progress)?.scene)))));
        }
        None => {}
    }
    if response.drag_stopped() {
        shelf.dropped = Dropped::new(path.into());
    } else if response.clicked() {
        desk.send(FileCommand::Import { path: path.into(), onto: Some(desk.bench.eye().ray()) });
    }
}

/// From the front, the right and above, with a ray for each pixel.
fn picture_of(scene: &Scene) -> ColorImage {
    let layout = Layout::of(scene, |_| None);
    let (bounds, back) = (layout.whole_bounds(scene).or_unit(), vector![0.55, 0.5, 0.8].normalize());
    let eye = Pose::new(bounds.centre() + back * bounds.radius() * 1.1, looking(-back, Vec3::y()));
    let reach = [eye.right(), eye.up()].map(|axis| axis.abs().dot(&bounds.half_size())).into_iter().fold(0.0, f32::max);
    let pixel = |index: usize| {
        let [x, y] = [index % SIDE, index / SIDE].map(|along| ((along as f32 + 0.5) / SIDE as f32 * 2.0 - 1.0) * reach);
        let met = layout.pick(scene, &Ray::new(eye.point(vector![x, -y, 0.0]), -back), |_| true)?;
        let light = 0.35 + 0.75 * met.normal.dot(&vector![0.2, 0.8, 0.56]).max(0.0);
        let color = color_at(scene, &layout, &met)? * light;
        Some(egui::Rgba::from_rgb(color.x.min(1.0), color.y.min(1.0), color.z.min(1.0)).into())
    };
    ColorImage::new([SIDE; 2], (0..SIDE * SIDE).map(|index| pixel(index).unwrap_or(Color32::TRANSPARENT)).collect())
}

fn color_at(scene: &Scene, layout: &Layout, met: &Picked) -> Option<Vec3> {
    let (object, (part, triangle)) = (scene.get(met.object)?, met.triangle?);
    let (part, own) = (&object.parts[part], layout.placement(met.object).affine().inverse()?.point(met.point));
    let (material, vertices) = (scene.material_of(object, part), *part.mesh.triangles.get(triangle as usize)?);
    let corners = layout.mesh(object, part).corners(vertices).map(|corner| corner - own);
    let areas = [0, 1, 2].map(|corner| corners[(corner + 1) % 3].cross(&corners[(corner + 2) % 3]).norm() + 1e-20);
    let weights = vertices.into_iter().zip(areas.map(|area| area / areas.iter().sum::<f32>()));
    let rgb = |[red, green, blue, _]: [f32; 4]| vector![red, green, blue];
    let tint: Vec3 = weights
        .clone()
        .map(|(vertex, weight)| rgb(*part.mesh.colors.get(vertex as usize).unwrap_or(&[1.0; 4])) * weight)
        .sum();
    let texel = material.map(MapKind::BaseColor).map_or(Vec3::repeat(1.0), |map| {
        let uv: Uv = weights
            .filter_map(|(vertex, weight)| Some(part.mesh.uvs.get(map.uv_set)?.get(vertex as usize)? * weight))
            .sum();
        map.value_at(uv, true).xyz()
    });
    Some(rgb(material.factors.base_color).component_mul(&tint).component_mul(&texel))
}
