//! The brush and the eraser as the user has set them, and the presets to choose from.

mod destination;
mod library;

use std::sync::Arc;

use anyhow::{Result, anyhow};
pub use destination::Destination;
pub use library::{Entry, Library};
use serde::{Deserialize, Serialize};

use crate::checked::{self, Patchable};
use crate::geometry::Vec3;
use crate::material::Srgb;
use crate::paint::{Brush, BrushKind, Ink, PaintMaterial, Preset, Recipe, Region, Tip};
use crate::scene::ObjectId;

const MOST_RECENT_COLORS: usize = 12;

pub type BrushPatch = <Brush as Patchable>::Patch;

/// What a stroke or a paintball leaves, and where.
#[derive(Clone)]
pub struct Paint {
    pub ink: Ink,
    /// `None` for the active channel.
    pub destination: Option<&'static Destination>,
    /// It is laid in place of the brush's colour.
    pub material: Option<Arc<PaintMaterial>>,
}

impl Paint {
    /// The colour that stands for it.
    pub fn shown_color(&self) -> Srgb {
        match self.destination {
            _ if self.ink.kind == BrushKind::Eraser || self.ink.kind.retouches() => Srgb::hex(0xd8dbe6),
            Some(destination) => destination.shown_color,
            None => self.material.as_ref().map_or(self.ink.brush.color, |material| material.mean_color()),
        }
    }
}

#[derive(Clone, Default, Serialize, Deserialize)]
struct Setting {
    brush: Brush,
    /// The image that `brush.tip` names.
    #[serde(skip)]
    tip: Option<Arc<Tip>>,
    /// Until the user gives it a size, it fits itself to what is painted.
    is_sized: bool,
}

/// What a project remembers of the brushes.
#[derive(Serialize, Deserialize)]
pub struct BrushesInHand {
    tool: BrushKind,
    brush: Setting,
    eraser: Setting,
    recent_colors: Vec<Srgb>,
    /// The last one, and whether it is in hand.
    #[serde(default)]
    pub material: Option<(Recipe, bool)>,
}

pub struct Brushes {
    pub kind: BrushKind,
    /// The fill and the eyedropper share these.
    brush: Setting,
    eraser: Setting,
    /// It is kept while one channel is painted alone.
    material: Arc<PaintMaterial>,
    holds_material: bool,
    /// The latest first.
    recent_colors: Vec<Srgb>,
    presets: Vec<Preset>,
    /// Where a clone takes its paint from, in the world.
    pub source: Option<Vec3>,
    /// What strokes on one object are limited to.
    pub limit: Option<(ObjectId, Arc<Region>)>,
}

impl Default for Brushes {
    fn default() -> Self {
        Self {
            kind: BrushKind::default(),
            brush: Setting::default(),
            eraser: Setting::default(),
            material: Arc::new(PaintMaterial::usual()),
            holds_material: false,
            recent_colors: Vec::new(),
            presets: Preset::built_in(),
            source: None,
            limit: None,
        }
    }
}

impl Brushes {
    fn setting(&self, kind: BrushKind) -> &Setting {
        if kind == BrushKind::Eraser { &self.eraser } else { &self.brush }
    }

    fn in_hand_mut(&mut self) -> &mut Setting {
        if self.kind == BrushKind::Eraser { &mut self.eraser } else { &mut self.brush }
    }

    pub fn of_kind(&self, kind: BrushKind) -> &Brush {
        &self.setting(kind).brush
    }

    pub fn in_hand(&self) -> &Brush {
        self.of_kind(self.kind)
    }

    /// The eraser works wherever the brush does.
    pub fn destination(&self) -> Option<&'static Destination> {
        Destination::of(&self.brush.brush)
    }

    /// The one in hand. Without one, the brush paints its colour into the active channel.
    pub fn material(&self) -> Option<&Arc<PaintMaterial>> {
        self.holds_material.then_some(&self.material)
    }

    /// If the clone is in hand.
    pub fn clone_source(&self) -> Option<Vec3> {
        self.source.filter(|_| self.kind == BrushKind::Clone)
    }

    pub fn last_material(&self) -> &Arc<PaintMaterial> {
        &self.material
    }

    pub fn hold(&mut self, material: Option<Arc<PaintMaterial>>) {
        self.holds_material = material.is_some();
        self.material = material.unwrap_or_else(|| self.material.clone());
    }

    /// What the tool in hand leaves.
    pub fn paint(&self) -> Paint {
        let Setting { brush, tip, .. } = self.setting(self.kind);
        let destination = self.destination();
        let color = destination.map_or(brush.color, |destination| destination.value);
        let brush = Brush { color, ..brush.clone() };
        let material = self.material().filter(|_| destination.is_none()).cloned();
        Paint { ink: Ink { brush, kind: self.kind, tip: tip.clone(), alpha_lock: false }, destination, material }
    }

    /// Takes up a tool and changes its settings. `tip` is the image that the patch names, if it names one.
    pub fn change(&mut self, kind: BrushKind, patch: BrushPatch, tip: Option<Arc<Tip>>) {
        let (before, is_sized) = (self.destination(), patch.size.is_some());
        // An eraser has no use for a colour of its own.
        if let Some(color) = patch.color {
            self.set_color(color);
        }
        self.kind = kind;
        let setting = self.in_hand_mut();
        if patch.tip.is_some() {
            setting.tip = tip;
        }
        setting.brush = setting.brush.with_patch(patch);
        self.share_with_other();
        self.note_size(before, is_sized);
    }

    /// The user's own comes before a built-in one of the same name.
    pub fn apply_preset(&mut self, name: &str) -> Result<()> {
        let names = || self.presets.iter().map(|preset| preset.name.as_str());
        let preset = self.presets.iter().rfind(|preset| preset.name == name).cloned();
        let Preset { brush, tip, is_own, .. } =
            preset.ok_or_else(|| anyhow!(checked::unknown("preset", name, names())))?;
        let before = self.destination();
        if self.kind != BrushKind::Eraser || Destination::of(&brush).is_some() {
            self.kind = BrushKind::Brush;
        }
        let setting = self.in_hand_mut();
        let Brush { color, size, uv_size, symmetry, fill, tolerance, align, .. } = setting.brush.clone();
        let brush = Brush { symmetry, fill, tolerance, align: brush.align.or(align), ..brush };
        setting.brush = if is_own { brush } else { Brush { color, size, uv_size, ..brush } };
        setting.tip = tip;
        if is_own && self.kind == BrushKind::Brush {
            self.set_color(self.brush.brush.color);
        }
        self.share_with_other();
        self.note_size(before, is_own);
        Ok(())
    }

    /// The brush and the eraser have one symmetry, and meet the model in one way, so each can undo the other's work.
    fn share_with_other(&mut self) {
        let Brush { symmetry, align, .. } = self.in_hand().clone();
        for Setting { brush, .. } in [&mut self.brush, &mut self.eraser] {
            brush.symmetry.clone_from(&symmetry);
            brush.align = align;
        }
    }

    pub fn snapshot(&self) -> BrushesInHand {
        let Self { kind, brush, eraser, recent_colors, .. } = self;
        BrushesInHand {
            tool: *kind,
            brush: brush.clone(),
            eraser: eraser.clone(),
            recent_colors: recent_colors.clone(),
            material: (self.holds_material || *self.material != PaintMaterial::usual())
                .then(|| (Recipe::of(&self.material), self.holds_material)),
        }
    }

    /// But for the material. A brush whose tip cannot be read becomes round.
    pub fn restore(&mut self, saved: BrushesInHand, mut read_tip: impl FnMut(&str) -> Option<Arc<Tip>>) {
        for (setting, saved) in [(&mut self.brush, saved.brush), (&mut self.eraser, saved.eraser)] {
            let tip = saved.brush.tip.as_deref().and_then(&mut read_tip);
            let (name, align) = (tip.as_ref().and(saved.brush.tip.clone()), saved.brush.align.or(setting.brush.align));
            *setting = Setting { brush: Brush { tip: name, align, ..saved.brush }, tip, ..saved };
        }
        self.set_color(self.brush.brush.color);
        self.kind = saved.tool;
        self.recent_colors = saved.recent_colors;
        self.recent_colors.truncate(MOST_RECENT_COLORS);
        self.share_with_other();
    }

    /// Goes back to painting the active channel.
    pub fn leave_destination(&mut self) {
        let before = self.destination();
        Destination::remove_from(&mut self.brush.brush);
        if before.is_some() {
            self.note_size(before, self.brush.is_sized);
        }
    }

    /// A size that was chosen for one destination does not suit another: a path is far wider than a line.
    fn note_size(&mut self, destination_before: Option<&Destination>, is_sized: bool) {
        if destination_before == self.destination() {
            self.in_hand_mut().is_sized |= is_sized;
        } else {
            self.brush.is_sized = is_sized;
            self.eraser.is_sized = false;
        }
    }

    pub fn scale_size(&mut self, factor: f32) {
        let setting = self.in_hand_mut();
        setting.brush.size = (setting.brush.size * factor).clamp(1e-4, 1e3);
        setting.is_sized = true;
    }

    /// Gives about this size, as a round number, to those that the user has not sized.
    pub fn fit(&mut self, size: f32) {
        let digit = 10_f32.powf(size.log10().floor());
        for setting in [&mut self.brush, &mut self.eraser].into_iter().filter(|setting| !setting.is_sized) {
            setting.brush.size = (size / digit).round() * digit;
        }
    }

    /// Of the material in hand too.
    pub fn set_color(&mut self, color: Srgb) {
        self.brush.brush.color = color;
        if self.holds_material {
            Arc::make_mut(&mut self.material).set_color(color);
        }
    }

    pub fn recent_colors(&self) -> &[Srgb] {
        &self.recent_colors
    }

    /// For when a stroke begins.
    pub fn remember_color(&mut self) {
        let color = self.material().map_or(Some(self.brush.brush.color), |material| material.color());
        if let Some(color) =
            color.filter(|_| self.destination().is_none() && self.kind != BrushKind::Eraser && !self.kind.retouches())
        {
            self.recent_colors.retain(|recent| *recent != color);
            self.recent_colors.insert(0, color);
            self.recent_colors.truncate(MOST_RECENT_COLORS);
        }
    }

    pub fn presets(&self) -> &[Preset] {
        &self.presets
    }

    /// The tool in hand as a preset of the user's own.
    pub fn as_preset(&self, name: &str) -> Preset {
        let Setting { brush, tip, .. } = self.setting(self.kind);
        Preset { name: name.into(), brush: brush.clone(), tip: tip.clone(), is_own: true }
    }

    pub fn add_preset(&mut self, preset: Preset) {
        self.presets.push(preset);
    }

    pub fn remove_own_preset(&mut self, name: &str) {
        self.presets.retain(|preset| !preset.is_own || preset.name != name);
    }
}
