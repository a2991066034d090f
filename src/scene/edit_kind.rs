//! What a step of the history did.

/// Each is shown beside Undo and Redo, and answered to scripts, by its name or by the words given here.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::IntoStaticStr)]
pub enum EditKind {
    /// The whole scene gave way to another.
    Open,
    Import,
    #[strum(to_string = "Reload model")]
    Reload,

    Add,
    Change,
    Delete,
    Duplicate,
    Cut,
    Paste,
    Group,
    #[strum(to_string = "Mark the start")]
    MarkStart,
    #[strum(to_string = "Make unique")]
    MakeUnique,
    Attach,
    #[strum(to_string = "Make a planet")]
    MakePlanet,
    Animate,
    Units,
    Scatter,
    #[strum(to_string = "Erase scattered")]
    Unscatter,
    Player,
    Environment,
    Sun,
    Keep,

    Move,
    Scale,
    Turn,
    Stretch,
    Carry,

    #[strum(to_string = "Add force")]
    AddForce,
    #[strum(to_string = "Change force")]
    ChangeForce,
    #[strum(to_string = "Remove force")]
    RemoveForce,
    Flip,
    #[strum(to_string = "Force type")]
    ForceType,

    Canvas,
    #[strum(to_string = "Rename channel")]
    RenameChannel,
    #[strum(to_string = "Delete channel")]
    DeleteChannel,
    #[strum(to_string = "Add layer")]
    AddLayer,
    #[strum(to_string = "Add image")]
    AddImage,
    #[strum(to_string = "Change layer")]
    ChangeLayer,
    #[strum(to_string = "Duplicate layer")]
    DuplicateLayer,
    #[strum(to_string = "Delete layer")]
    DeleteLayer,
    #[strum(to_string = "Move layer")]
    MoveLayer,
    Merge,
    Mask,
    Bake,
    #[strum(to_string = "Move decal")]
    MoveDecal,

    Paint,
    Erase,
    Fill,
    Smudge,
    Blur,
    Clone,
    Paintballs,
}

impl EditKind {
    pub fn label(self) -> &'static str {
        self.into()
    }
}
