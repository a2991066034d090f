//! What is shown besides the scene.

use macro_rules_attribute::macro_rules_derive;
use serde::{Deserialize, Serialize};

use crate::checked::Patchable;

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

#[macro_rules_derive(Patchable!)]
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct ViewOptions {
    pub third_person: bool,
    /// Every force shows its preview, and not only those that ask for one.
    pub previews: bool,
    /// In Edit, where jumps from the point under the pointer would go.
    pub jumps: bool,
    pub field: bool,
    /// The one type that the field view shows. Left out, all that move things.
    pub field_type: Option<String>,
    pub frame_times: bool,
    /// In a headset that can show it, the user's room takes the place of the sky.
    pub passthrough: bool,
    /// The edges of the selection, or with none of everything, are drawn over it.
    pub wireframe: bool,
    /// While painting, all but the selection is hidden.
    pub isolate: bool,
    /// While painting, the selection shows its active channel alone, unlit.
    pub flat: bool,
    /// While painting, the selection shows the active layer's mask alone, if it has one.
    pub mask: bool,
    pub uv: bool,
    /// The UV view shows the image alone.
    pub hide_uv_lines: bool,
    pub uv_component: Component,
    /// Which material's image the UV view shows.
    pub uv_material: usize,
}
