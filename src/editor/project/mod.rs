//! The user's work: the document, their place in it, its file, and the jobs that open, save, export and reload it.

mod active_layers;
mod composites;
mod generators;
pub mod jobs;
mod live_composite;
mod live_link;
mod recovery;
mod selection;

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Instant;

pub use active_layers::ActiveLayers;
use anyhow::{Context, Result, ensure};
pub use composites::{Composites, Subject};
pub use generators::Generators;
pub use live_link::LiveLink;
pub use recovery::Recovery;
use recovery::Unsaved;
pub use selection::{PaintScope, Selection};

use crate::formats::{self, Export};
use crate::paint::{Channel, Layer, MAX_RESOLUTION};
use crate::scene::{CanvasRequest, Document, EditKind, Object, Scene, UndoGroup};

pub struct Project {
    pub document: Document,
    pub selection: Selection,
    pub active: ActiveLayers,
    pub recovery: Recovery,
    pub live_link: LiveLink,
    pub composites: Composites,
    pub generators: Generators,
    /// The open transaction only shows what a job is about to do.
    is_previewing: bool,
    /// The file that was last opened or saved.
    source: Option<PathBuf>,
    pub left_off: LeftOff,
    /// The scene as it was opened or saved. `None` if no file has it.
    stored: Option<Scene>,
    pub last_export: Option<Export>,
    /// The longest side of a texture that the graphics device can hold.
    pub largest_texture: u32,
    /// Each reservation holds a clone.
    reservations: Arc<()>,
}

/// Where the user was when the project's file was saved. Both are the text of a workspace.
#[derive(Default)]
pub struct LeftOff {
    pub stored: Option<String>,
    /// The editor just after the file was opened or saved. While it stays so, a save keeps what is stored.
    pub untouched: Option<String>,
}

/// While one is alive, a job is about to change the scene or the file that it belongs to, and other edits wait.
pub struct Reservation {
    _count: Arc<()>,
}

impl Project {
    pub fn new(scene: Scene) -> Self {
        Self {
            stored: Some(scene.clone()),
            document: Document::new(scene),
            selection: Selection::default(),
            active: ActiveLayers::default(),
            recovery: Recovery::default(),
            live_link: LiveLink::default(),
            composites: Composites::default(),
            generators: Generators::default(),
            is_previewing: false,
            source: None,
            left_off: LeftOff::default(),
            last_export: None,
            largest_texture: MAX_RESOLUTION,
            reservations: Arc::default(),
        }
    }

    pub fn scene(&self) -> &Scene {
        &self.document.scene
    }

    /// One undo step; or, if it fails, no change at all.
    pub fn edit<T>(
        &mut self,
        kind: EditKind,
        group: Option<UndoGroup>,
        change: impl FnOnce(&mut Scene) -> Result<T>,
    ) -> Result<T> {
        self.end_preview();
        self.document.begin();
        let result = change(&mut self.document.scene).inspect_err(|_| self.document.roll_back())?;
        self.document.scene.refit_shapes();
        self.document.commit(kind, group)?;
        Ok(result)
    }

    /// Shows a change for as long as the project is reserved.
    pub fn preview<T>(&mut self, change: impl FnOnce(&mut Scene) -> Result<T>) -> Result<T> {
        self.document.begin();
        self.is_previewing = true;
        change(&mut self.document.scene)
    }

    fn end_preview(&mut self) {
        if std::mem::take(&mut self.is_previewing) {
            self.document.roll_back();
        }
    }

    pub fn replace_scene(&mut self, kind: EditKind, scene: Scene) -> Result<()> {
        self.document.begin();
        self.document.scene = scene;
        self.document.commit(kind, None)
    }

    pub fn reserve(&self) -> Reservation {
        Reservation { _count: self.reservations.clone() }
    }

    pub fn is_reserved(&self) -> bool {
        Arc::strong_count(&self.reservations) > 1
    }

    /// Whether a gesture may begin: there is one transaction, and neither another gesture nor a job has it.
    pub fn is_free(&self) -> bool {
        !self.is_reserved() && !self.document.is_in_transaction()
    }

    /// The active one of the selection.
    pub fn selected(&self) -> Option<&Object> {
        self.scene().get(self.selection.active()?)
    }

    /// The selection, or the model that it is a node of.
    pub fn selected_owner(&self) -> Option<&Object> {
        self.scene().get(self.selected()?.owner())
    }

    /// What is selected of that model.
    pub fn paint_scope(&self) -> Option<PaintScope> {
        Some(PaintScope::selected(self.scene(), &self.selection, self.selected()?.owner()))
    }

    /// The object of this name, or else the selection.
    pub fn named_or_selected(&self, name: Option<&str>) -> Result<Selection> {
        let chosen = match name {
            Some(name) => Selection::of(self.scene().find(name)?.id),
            None => self.selection.clone(),
        };
        ensure!(chosen.active().is_some(), "nothing is selected");
        Ok(chosen)
    }

    pub fn active_channel(&self) -> Option<(&Object, &Channel)> {
        let owner = self.selected_owner()?;
        Some((owner, owner.paint.channel(self.active.channel_name(owner))?))
    }

    /// The same, or why there is none.
    pub fn channel_in_hand(&self) -> Result<(&Object, &Channel)> {
        let owner = self.selected_owner().context("nothing is selected")?;
        self.active_channel()
            .with_context(|| format!("{} has no channel yet; paint on it, or use `canvas`", owner.name()))
    }

    pub fn active_layer(&self) -> Option<&Layer> {
        self.active.layer(self.selected_owner()?)
    }

    pub fn canvas_request(&self, channel: &str) -> CanvasRequest {
        CanvasRequest { largest: self.largest_texture, ..CanvasRequest::of(channel) }
    }

    /// Brings the selection, the generators and the composites up to date. Of the selection, the active layer's mask may be on show alone,
    /// or else the active channel.
    pub fn refresh(&mut self, shows_mask: bool, shows_channel: bool) {
        if !self.is_reserved() {
            self.end_preview();
        }
        if self.is_free() {
            self.generators.follow(&mut self.document.scene, self.composites.may_lag);
        }
        self.selection.forget_missing(&self.document.scene);
        let masked = self.active_layer().filter(|layer| shows_mask && layer.mask.is_some());
        let channel =
            self.active_channel().filter(|_| shows_channel).map(|(_, channel)| Subject::WholeChannel(channel.id));
        let alone =
            self.selected_owner().map(|owner| owner.id).zip(masked.map(|layer| Subject::Mask(layer.id)).or(channel));
        self.composites.follow(&self.document.scene, alone);
    }

    /// Where Save writes. A model's file is not such a place.
    pub fn file(&self) -> Option<&Path> {
        self.source.as_deref().filter(|file| formats::is_saveable(file))
    }

    /// For the window's title bar.
    pub fn title(&self) -> String {
        let name =
            self.source.as_deref().and_then(Path::file_name).map_or("Untitled".into(), |name| name.to_string_lossy());
        format!("{name}{} - Planetoid", if self.is_unsaved() { "*" } else { "" })
    }

    pub fn is_unsaved(&self) -> bool {
        self.stored.as_ref().is_none_or(|stored| !stored.is_same(self.scene()))
    }

    /// Says which file the scene belongs to, and what that file holds.
    pub fn belong_to(&mut self, file: Option<&Path>, stored: Option<Scene>) {
        self.source = file.map(Path::to_owned);
        self.stored = stored;
    }

    fn unsaved(&self, workspace: Option<String>) -> Option<Unsaved> {
        self.is_unsaved().then(|| Unsaved {
            scene: self.scene().clone(),
            workspace,
            file: self.file().map(Path::to_owned),
        })
    }

    /// Keeps the recovery copy up to date. It fails once for each copy that could not be written.
    pub fn autosave(&mut self, workspace: Option<String>, now: Instant) -> Result<()> {
        self.recovery.keep_up(self.unsaved(workspace), now)
    }

    /// Writes the recovery copy at once, because the program is about to end. Returns it, if there was unsaved work.
    pub fn rescue(&mut self, workspace: Option<String>) -> Result<Option<PathBuf>> {
        self.recovery.write_now(self.unsaved(workspace))
    }
}
