//! What a file is being chosen for.

use std::path::PathBuf;
use std::sync::Arc;

use super::painting::decal;
use super::painting::material::{self, Holder};
use super::texture_export;
use crate::checked::Change;
use crate::editor::Command;
use crate::editor::commands::{
    BakeCommand, BakeKeys, BrushCommand, DecalKeys, FileCommand, ForceChange, ForceCommand, LayerCommand, MapFolder,
    MaterialChoice, NewLayer,
};
use crate::editor::project::Project;
use crate::forces::Force;
use crate::formats::{self, ExportPreset};
use crate::geometry::Ray;
use crate::paint::{Brush, LayerId, PaintMaterial, Role};

#[derive(Clone, Debug, PartialEq)]
pub enum Purpose {
    Open,
    /// With what was waiting for the save.
    Save {
        then: Option<Box<Command>>,
    },
    SaveScene,
    Import {
        onto: Ray,
    },
    StandIn {
        object: String,
        index: usize,
    },
    Sky,
    Tip,
    ImageLayer {
        material: usize,
    },
    MaterialImage {
        holder: Holder,
        material: Arc<PaintMaterial>,
        role: Role,
    },
    MapFolder(Holder),
    /// For a decal that there is, or else for a new one.
    Decal(Option<LayerId>),
    Bake(BakeKeys),
    ExportTextures,
    ExportPng,
    ExportOra,
    ExportGlb,
    ExportVrm,
    ExportObj,
    ExportSelection,
    ExportFolder,
}

impl Purpose {
    pub fn title(&self) -> &'static str {
        match self {
            Self::Open => "Open a model, a scene or a project",
            Self::Save { .. } => "Save the project",
            Self::SaveScene => "Save the scene as TOML",
            Self::Import { .. } => "Add a model to the scene",
            Self::StandIn { .. } => "Choose a mesh to stand in",
            Self::Sky => "Choose an image for the sky",
            Self::Tip => "Choose an image for the brush's tip",
            Self::ImageLayer { .. } => "Add an image as a layer",
            Self::MaterialImage { .. } => "Choose an image for the material",
            Self::MapFolder(_) => "Go into a folder of maps",
            Self::Decal(_) => "Choose an image for the decal",
            Self::Bake(_) => "Bake the map to a PNG",
            Self::ExportTextures => "Export a set of textures for an engine",
            Self::ExportPng => "Export this channel as PNG",
            Self::ExportOra => "Export this channel with its layers",
            Self::ExportGlb => "Export the scene as GLB",
            Self::ExportVrm => "Export the avatar as VRM",
            Self::ExportObj => "Export the scene as OBJ, with its MTL and maps",
            Self::ExportSelection => "Export the selection as GLB",
            Self::ExportFolder => "Export all paint into a folder",
        }
    }

    /// The extension of what it writes, if it writes.
    pub fn writes(&self) -> Option<&'static str> {
        match self {
            Self::Open
            | Self::Import { .. }
            | Self::StandIn { .. }
            | Self::Sky
            | Self::Tip
            | Self::MaterialImage { .. }
            | Self::MapFolder(_)
            | Self::Decal(_)
            | Self::ImageLayer { .. } => None,
            Self::ExportOra => Some("ora"),
            Self::Save { .. } => Some(formats::PROJECT),
            Self::SaveScene => Some("toml"),
            Self::ExportPng | Self::Bake(_) => Some("png"),
            Self::ExportGlb | Self::ExportSelection => Some("glb"),
            Self::ExportVrm => Some("vrm"),
            Self::ExportObj => Some("obj"),
            Self::ExportFolder | Self::ExportTextures => Some(""),
        }
    }

    /// Of the name that is suggested.
    pub fn ending(&self) -> &'static str {
        match self {
            Self::Save { .. } | Self::SaveScene => "scene",
            Self::ExportTextures => "textures",
            Self::Bake(keys) => keys.map.into(),
            _ => "painted",
        }
    }

    pub fn command(self, path: PathBuf, pack: bool, preset: ExportPreset, project: &Project) -> Command {
        let name = path.to_string_lossy().into_owned();
        let export = |path, pack, selection| FileCommand::export_to(path, pack, selection).into();
        match self {
            Self::Open | Self::Sky => Command::open(path),
            Self::Import { onto } => FileCommand::Import { path, onto: Some(onto) }.into(),
            Self::Save { then } => FileCommand::Save { path: Some(path), then }.into(),
            Self::SaveScene => FileCommand::Save { path: Some(path), then: None }.into(),
            Self::StandIn { object, index } => {
                let change = Change::<Force>::of(|force| {
                    force.model = Some(Some(name));
                    force.shape = Some(None);
                });
                ForceCommand::Force(ForceChange { object, index, change }).into()
            }
            Self::Tip => BrushCommand::change(Change::<Brush>::of(|brush| brush.tip = Some(Some(name)))).into(),
            Self::ImageLayer { material } => {
                LayerCommand::AddLayer(NewLayer { image: Some(path), material, ..NewLayer::default() }).into()
            }
            Self::ExportPng | Self::ExportOra | Self::ExportGlb | Self::ExportVrm | Self::ExportObj => {
                export(path, false, false)
            }
            Self::MaterialImage { holder, material, role } => {
                holder.command(material::with_image(&material, role, path))
            }
            Self::MapFolder(holder) => {
                let folder = path.parent().filter(|_| path.is_file()).unwrap_or(&path);
                holder.command(MaterialChoice::Folder(MapFolder::at(folder.to_owned())))
            }
            Self::Decal(layer) => decal::command(layer, DecalKeys { image: Some(path), ..DecalKeys::default() }).into(),
            Self::Bake(keys) => BakeCommand::Bake(BakeKeys { path: Some(path), ..keys }).into(),
            Self::ExportTextures => texture_export::command(preset, path, project).into(),
            Self::ExportSelection => export(path, false, true),
            Self::ExportFolder => export(path.join(""), pack, false),
        }
    }
}
