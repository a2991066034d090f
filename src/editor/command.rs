//! Everything that can be asked of the editor. Panels, shortcuts and script steps all send these.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use super::layering::{LayerKeys, MoveLayer, NewLayer, OfLayer};
use crate::checked::{self, Keys, Numbers};
use crate::forces::LayerIndex;
use crate::paint::BrushKind;
use crate::scene::{Shot, UvChoice};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Mode {
    #[default]
    Edit,
    Walk,
    Paint,
}

/// Objects are named, as people and scripts name them. `Keys` are those of the scene file, and change only what they name.
#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
pub enum Command {
    Mode {
        mode: Mode,
    },
    Select(Select),
    Camera(Shot),
    Frame {},
    View(Keys),
    Settings(Keys),
    Vr {
        on: bool,
    },

    FrameOptions(Keys),
    Drag(Drag),
    Cancel {},
    Undo {},
    Redo {},

    Add(Keys),
    Set(ObjectKeys),
    /// Without `object`, these three are for the selection.
    Delete {
        object: Option<String>,
    },
    Duplicate {
        object: Option<String>,
        #[serde(default)]
        linked: bool,
    },
    MakeUnique {
        object: Option<String>,
    },
    Reparent {
        object: String,
        parent: Option<String>,
    },
    MakePlanet {
        object: String,
        #[serde(default)]
        toward: super::Toward,
    },
    AddForce(ObjectKeys),
    Force(ForceKeys),
    RemoveForce {
        object: String,
        #[serde(default)]
        index: usize,
    },
    Flip {
        object: String,
        #[serde(default)]
        index: usize,
    },
    ForceType(Keys),
    Player(Keys),

    Canvas {
        object: Option<String>,
        channel: Option<String>,
        resolution: Option<u32>,
        uv: Option<UvChoice>,
    },
    RenameChannel {
        channel: Option<String>,
        name: String,
    },
    DeleteChannel {
        channel: Option<String>,
    },
    AddLayer(NewLayer),
    SelectLayer {
        layer: String,
    },
    SetLayer(LayerKeys),
    DuplicateLayer(OfLayer),
    DeleteLayer(OfLayer),
    MergeDown(OfLayer),
    MoveLayer(MoveLayer),
    Layers {},
    Brush(BrushKeys),
    Preset {
        name: String,
    },
    SavePreset {
        name: String,
    },
    DeletePreset {
        name: String,
    },
    UvDrag(UvDrag),

    Walk(Walk),
    Wait {
        #[serde(deserialize_with = "duration")]
        seconds: f32,
    },
    Simulate {
        on: bool,
    },
    Reset {},
    Keep {},
    Restart {},
    PlayFromHere {
        position: Option<Numbers<3>>,
    },
    ReverseGravity {},
    Push {
        object: String,
        vector: Numbers<3>,
        #[serde(rename = "type")]
        type_name: Option<String>,
    },

    /// Without `object`, what the walker looks at.
    PickUp {
        object: Option<String>,
    },
    TurnHeld {
        degrees: Numbers<3>,
    },
    Throw {
        velocity: Option<Numbers<3>>,
    },
    PutDown {},
    Launcher {
        on: bool,
    },
    Shoot {
        from: Numbers<3>,
        velocity: Numbers<3>,
    },
    Tour {
        #[serde(default)]
        action: super::TourAction,
    },
    Probe(Probe),
    Report {},

    Open {
        #[serde(deserialize_with = "checked::path")]
        path: PathBuf,
    },
    New {},
    Save {
        #[serde(default, deserialize_with = "checked::optional_path")]
        path: Option<PathBuf>,
        /// Done only if the save works.
        #[serde(skip)]
        then: Option<Box<Command>>,
    },
    Recover {},
    DeclineRecovery {
        #[serde(default)]
        discard: bool,
    },
    Import {
        #[serde(deserialize_with = "checked::path")]
        path: PathBuf,
    },
    Reload {
        object: Option<String>,
    },
    Example {
        name: String,
    },
    Export {
        #[serde(deserialize_with = "checked::path")]
        path: PathBuf,
        #[serde(default)]
        pack: bool,
        #[serde(default)]
        selection: bool,
    },
    ExportAgain {},
    Screenshot {
        #[serde(deserialize_with = "checked::path")]
        path: PathBuf,
    },
    Quit {},
}

/// An hour at most, so that a slip of the keyboard cannot stall a script for days.
fn duration<'de, D: serde::Deserializer<'de>>(from: D) -> Result<f32, D::Error> {
    checked::within::<0, 3600, 1, D>(from)
}

#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Drag {
    pub rays: Vec<Numbers<6>>,
    pub points: Vec<Numbers<3>>,
    pub pressures: Vec<f32>,
    pub from_centre: bool,
    pub snap: bool,
    pub straight: bool,
    /// To the selection.
    pub add: bool,
}

#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Select {
    pub object: Option<String>,
    pub objects: Vec<String>,
    /// The rest of the selection stays, and each of these joins it or leaves it.
    pub toggle: bool,
}

#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct UvDrag {
    /// From (0, 0) at the image's top left to (1, 1).
    pub points: Vec<Numbers<2>>,
    pub pressures: Vec<f32>,
    pub material: usize,
    /// The next `UvDrag` goes on with the same stroke.
    #[serde(skip)]
    pub hold: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Component {
    #[default]
    All,
    Red,
    Green,
    Blue,
    Alpha,
}

#[derive(Clone, Debug, PartialEq, Deserialize)]
pub struct ObjectKeys {
    pub object: String,
    #[serde(flatten)]
    pub keys: Keys,
}

#[derive(Clone, Debug, PartialEq, Deserialize)]
pub struct ForceKeys {
    pub object: String,
    #[serde(default)]
    pub index: usize,
    #[serde(flatten)]
    pub keys: Keys,
}

#[derive(Clone, Debug, PartialEq, Deserialize)]
pub struct BrushKeys {
    pub tool: Option<BrushKind>,
    #[serde(flatten)]
    pub keys: Keys,
}

#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Walk {
    #[serde(rename = "move")]
    pub movement: Option<Numbers<2>>,
    #[serde(deserialize_with = "checked::finite")]
    pub turn: f32,
    #[serde(deserialize_with = "checked::finite")]
    pub look: f32,
    pub jump: bool,
    pub run: bool,
    #[serde(deserialize_with = "duration")]
    pub seconds: f32,
}

#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Probe {
    pub point: Numbers<3>,
    #[serde(rename = "type")]
    pub type_name: Option<String>,
    #[serde(default)]
    pub layer: LayerIndex,
}

/// What is shown besides the scene.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct ViewOptions {
    pub third_person: bool,
    /// Of every producer, and not only of those that ask for one.
    pub previews: bool,
    pub field: bool,
    /// The one type that the field view shows. Left out, all that move things.
    pub field_type: Option<String>,
    pub frame_times: bool,
    /// The rest apply while painting. With this, all but the selection is hidden.
    pub isolate: bool,
    /// The selection shows its active channel alone, unlit.
    pub flat: bool,
    pub uv: bool,
    pub uv_component: Component,
    /// Which material's image the UV view shows.
    pub uv_material: usize,
}

impl Command {
    pub fn select(name: &str) -> Self {
        Self::Select(Select { object: Some(name.into()), ..Select::default() })
    }

    /// Whether it can be carried out in the middle of a gesture, or while a file is on its way in.
    pub(super) fn is_harmless(&self) -> bool {
        use Command::*;
        matches!(
            self,
            Cancel {}
                | Report {}
                | Probe(_)
                | Wait { .. }
                | Screenshot { .. }
                | Quit {}
                | Brush(_)
                | View(_)
                | Settings(_)
                | Vr { .. }
                | Launcher { .. }
                | PutDown {}
        )
    }

    /// Whether a person should be asked first, if there is unsaved work.
    pub fn leaves_scene(&self) -> bool {
        matches!(
            self,
            Self::Open { .. }
                | Self::Example { .. }
                | Self::New {}
                | Self::Tour { action: super::TourAction::Start }
                | Self::Quit {}
        )
    }

    /// Whether it must wait until every collider and producer is built.
    pub(super) fn needs_world(&self) -> bool {
        use Command::*;
        matches!(
            self,
            Mode { mode: self::Mode::Walk }
                | Report {}
                | Probe(_)
                | Wait { .. }
                | Walk(_)
                | Push { .. }
                | PickUp { .. }
                | Shoot { .. }
                | PlayFromHere { .. }
                | Screenshot { .. }
        )
    }
}
