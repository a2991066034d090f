//! Adding a layer: of pixels, from an image, a fill, a decal, a smart material or a folder.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use image::RgbaImage;
use image::imageops::FilterType;
use serde::Deserialize;

use super::{DecalKeys, LayerCommand, MaterialChoice, Outcome, channels, decal, stacking};
use crate::checked::{self, Change, Names};
use crate::editor::tools::Workbench;
use crate::formats;
use crate::geometry::Vec3;
use crate::material::Srgb;
use crate::paint::{
    Channel, Content, Layer, LayerSettings, PaintStack, Place, Raster, Role, SmartMaterial, Wearer, height,
};
use crate::scene::{EditKind, canvas};

#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
pub struct NewLayer {
    #[serde(default)]
    pub folder: bool,
    /// It is stretched over the image of one material.
    #[serde(default, deserialize_with = "checked::optional_path")]
    pub image: Option<PathBuf>,
    #[serde(default)]
    pub material: usize,
    pub fill: Option<MaterialChoice>,
    /// It is laid in the material of `fill`.
    pub decal: Option<Box<DecalKeys>>,
    pub smart: Option<Box<str>>,
    /// What it is called, unless it is given a name.
    #[serde(skip)]
    pub stem: Option<Box<str>>,
    #[serde(flatten)]
    pub change: Change<LayerSettings>,
}

impl NewLayer {
    /// For before its material is read, which loses the material's name.
    pub(super) fn settle_material(&mut self, bench: &Workbench) {
        if let Some(keys) = &mut self.decal {
            let given = self.fill.take().or(keys.material.take());
            self.fill = Some(given.unwrap_or_else(|| MaterialChoice::Ready(keys.usual_material(bench))));
            let of_image =
                keys.image.as_ref().and_then(|path| path.file_stem()).map(|stem| stem.to_string_lossy().into());
            self.stem = of_image.or(Some("Text".into()));
        }
        self.stem = self.stem.take().or(self.fill.as_ref().and_then(MaterialChoice::name).map(Into::into));
    }

    fn settings(&self) -> Result<LayerSettings> {
        let kinds = [self.folder, self.image.is_some(), self.fill.is_some(), self.smart.is_some()];
        ensure!(
            kinds.iter().filter(|is_asked| **is_asked).count() < 2,
            "a layer is only one of `folder`, `image`, `smart`, and `fill` or `decal`"
        );
        let of_image =
            self.image.as_ref().and_then(|path| path.file_stem()).map(|stem| stem.to_string_lossy().into_owned());
        let plain = if self.folder { "Folder" } else { self.fill.as_ref().map_or("Layer", |_| "Fill") };
        let name = of_image.or(self.stem.clone().map(Into::into)).unwrap_or(plain.into());
        let settings = self.change.applied_to(&LayerSettings { name, ..LayerSettings::default() })?;
        ensure!(!settings.name.trim().is_empty(), "a layer needs a name");
        Ok(settings)
    }

    /// Above the active layer, or at the top of the active folder. The active channel is made first if need be.
    pub(super) fn run(mut self, bench: &mut Workbench) -> Result<Outcome> {
        let smart = self.smart.as_ref().map(|name| bench.library.find_smart(name)).transpose()?.cloned();
        self.stem = smart.as_ref().map(|smart| smart.name.as_str().into()).or(self.stem);
        let in_view = self.decal.as_ref().and_then(|_| decal::place_in_view(bench));
        let to_world =
            bench.project.selected_owner().map(|owner| bench.layout().placement(owner.id).affine()).unwrap_or_default();
        let project = &mut bench.project;
        let (mut settings, owner) = (self.settings()?, project.selected_owner().context("nothing is selected")?);
        ensure!(self.material < owner.slots.len(), "{} has no material at index {}", owner.name(), self.material);
        let Some(channel) = project.active_channel().map(|(_, channel)| channel.clone()) else {
            let (request, then) = (project.canvas_request(Channel::BASE_COLOR), LayerCommand::AddLayer(self).into());
            return Ok(channels::make_canvas(project, owner.id, project.selection.clone(), request, Some(then)));
        };
        let place = project.active_layer().map_or(Place::Top, |active| {
            let is_open = active.is_folder() && owner.paint.layers.check_unlocked(active.id).is_ok();
            // Over all of one channel's layers is over all, or those of other channels would hide it there.
            let is_first = owner.paint.layers.all().find(|layer| layer.shares_channel_with(active)) == Some(active);
            match is_open && !self.folder && smart.is_none() && !is_made(active) {
                true => Place::Into(active.id),
                false if is_first && active.has(channel.id) => Place::Top,
                false => Place::Above(active.id),
            }
        });
        let (scale, radius) = canvas::size_of(project.scene(), owner.id);
        if let Some(smart) = smart {
            return stacking::rework(project, EditKind::AddLayer, move |stack, _| {
                let wearer = Wearer { scale, radius, sizes: &channel.sizes, read: &formats::read_material };
                let id = SmartMaterial { name: settings.name.clone(), ..smart }.lay(stack, place, &wearer)?;
                let folder = stack.layers.get_mut(id)?;
                folder.set(Some(channel.id), LayerSettings { name: folder.name.clone(), ..settings });
                Ok((id, Vec::new()))
            });
        }
        let content = if self.folder { Content::Folder(Vec::new()) } else { Content::Pixels };
        let mut layer = if self.fill.is_some() {
            settings.name = Names::of(owner.paint.layers.all().map(|layer| layer.name.as_str())).claim(&settings.name);
            Layer::new(&settings.name, content)
        } else {
            Layer::in_channel("", content, &channel)
        };
        layer.set(Some(channel.id), settings.clone());
        let id = layer.id;
        if let Some(path) = self.image {
            return stacking::rework(project, EditKind::AddImage, move |stack, _| {
                let raster = raster_of(&path, channel.role, channel.sizes[self.material], scale)?;
                layer.sheets[0].rasters[self.material] = Arc::new(raster);
                stack.layers.insert(layer, place).map(|()| (id, Vec::new()))
            });
        }
        let is_slow = self.decal.is_some();
        let add = move |stack: &mut PaintStack| {
            let decal = self.decal.map(|keys| keys.made(in_view, &to_world)).transpose()?;
            stack.layers.insert(Layer { decal: decal.clone(), ..layer }, place)?;
            let Some(fill) = self.fill else { return Ok(()) };
            stack.fill(
                id,
                decal.iter().fold(fill.ready()?, |material, decal| decal::showing(decal, material)),
                scale,
                &channel.sizes,
            )?;
            let layer = stack.layers.get_mut(id)?;
            layer.set(Some(channel.id), LayerSettings { name: layer.name.clone(), ..settings });
            Ok(())
        };
        if is_slow {
            return stacking::rework(project, EditKind::AddLayer, move |stack, _| {
                add(stack).map(|()| (id, Vec::new()))
            });
        }
        stacking::edit(project, EditKind::AddLayer, None, add)?;
        Ok(Outcome::Done(stacking::activate(project, id)))
    }
}

/// Whether a folder is a smart material's, which a new layer goes over and not into.
fn is_made(folder: &Layer) -> bool {
    Layer::walk(folder.children()).any(|(layer, _)| layer.mask.as_ref().is_some_and(|mask| mask.generator.is_some()))
}

fn raster_of(path: &Path, role: Role, size: [u32; 2], scale: Vec3) -> Result<Raster> {
    if role == Role::Height {
        let greys =
            formats::read_deep_image(path)?.resize_exact(size[0], size[1], FilterType::Triangle).to_luma_alpha32f();
        let texel = |x: u32, y: u32| {
            let [grey, alpha] = greys[(x, y)].0;
            height::texel_of(height::of_grey(grey * 255.0) * alpha / height::metres_per_unit(scale)).into()
        };
        return Ok(Raster::of_image(&RgbaImage::from_fn(size[0], size[1], texel), size));
    }
    let mut image = formats::read_image(path)?;
    for image::Rgba([red, green, blue, _]) in image.pixels_mut() {
        Srgb([*red, *green, *blue]) = role.ink(Srgb([*red, *green, *blue]));
    }
    Ok(Raster::of_image(&image, size))
}
