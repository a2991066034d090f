//! What a file is being chosen for.

use std::path::PathBuf;
use std::sync::Arc;

use super::painting::decal;
use super::painting::material::{self, Holder};
use super::texture_export;
use crate::checked::Change;
use crate::editor::Command;
use crate::editor::commands::{
    BakeCommand, BakeKeys, BrushCommand, DecalKeys, DressingCommand, FileCommand, ForceChange, ForceCommand,
    LayerCommand, MapFolder, MaterialChoice, NewLayer, SceneCommand,
};
use crate::editor::project::Project;
use crate::forces::Force;
use crate::formats::{self, ExportPreset};
use crate::geometry::Ray;
use crate::paint::{Brush, LayerId, PaintMaterial, Role};
use crate::scene::Action;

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
    Avatar,
    /// For an object itself, or for an action of one of its triggers.
    Sound {
        object: String,
        action: Option<[usize; 2]>,
    },
    Shelf,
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
    ExportGame,
}

impl Purpose {
    pub fn title(&self) -> &'static str {
        match self {
            Self::Open => "Open a model, a scene or a project",
            Self::Save { .. } => "Save the project",
            Self::SaveScene => "Save the scene as TOML",
            Self::Import { .. } => "Add a model to the scene",
            Self::StandIn { .. } => "Choose a mesh to stand in",
            Self::Avatar => "Choose a model for the player's figure",
            Self::Sound { .. } => "Choose a WAV, Ogg or MP3",
            Self::Shelf => "Go into a folder of models",
            Self::ExportGame => "Export a folder that plays the level",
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
            | Self::Avatar
            | Self::Sound { .. }
            | Self::Shelf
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
            Self::ExportFolder | Self::ExportTextures | Self::ExportGame => Some(""),
        }
    }

    /// Of the files that are listed.
    pub fn extensions(&self) -> Vec<&'static str> {
        match (self.writes(), self) {
            (Some(""), _) => Vec::new(),
            (Some(extension), _) => vec![extension],
            (_, Self::Tip | Self::Decal(_) | Self::ImageLayer { .. }) => {
                formats::PATTERNS.into_iter().filter(|extension| *extension != "exr").collect()
            }
            (_, Self::MaterialImage { .. } | Self::MapFolder(_)) => formats::PATTERNS.into(),
            (_, Self::Sound { .. }) => formats::SOUNDS.into(),
            (_, Self::Sky) => formats::SKIES.into(),
            _ => formats::OPENABLE.into(),
        }
    }

    /// Whether there is more to choose than the system's dialog can ask, such as a preset or a new folder's name.
    pub fn has_options(&self, project: &Project) -> bool {
        let has_materials = project.selected_owner().is_some_and(|owner| owner.slots.len() > 1);
        self.writes() == Some("") || matches!(self, Self::ImageLayer { .. }) && has_materials
    }

    /// Whether the folder that is open can be the answer.
    pub fn takes_folder(&self) -> bool {
        matches!(self, Self::MapFolder(_) | Self::Shelf)
    }

    /// Of the name that is suggested.
    pub fn ending(&self) -> &'static str {
        match self {
            Self::Save { .. } | Self::SaveScene => "scene",
            Self::ExportTextures => "textures",
            Self::ExportGame => "game",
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
            Self::Avatar => SceneCommand::avatar(Some(name)).into(),
            Self::Sound { object, action } => {
                let before = project.scene().find(&object).map(|own| own.properties.clone()).unwrap_or_default();
                let mut after = before.clone();
                let sound = match action.map(|[trigger, index]| after.trigger.get_mut(trigger)?.actions.get_mut(index))
                {
                    Some(Some(Action::Sound(sound))) => sound,
                    _ => after.sound.get_or_insert_default(),
                };
                (sound.name, sound.path) = (None, Some(name));
                SceneCommand::set(&object, Change::between(&before, after)).into()
            }
            Self::Shelf => {
                DressingCommand::Shelf { path: Some(path.parent().filter(|_| path.is_file()).unwrap_or(&path).into()) }
                    .into()
            }
            Self::ExportGame => FileCommand::export_game(path).into(),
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
