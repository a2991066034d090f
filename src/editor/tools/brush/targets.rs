//! What strokes need, kept from one to the next.

use crate::paint::{PaintTarget, TextureSet};

/// More than a stroke can have resolutions.
const MOST_MODELS: usize = 8;

#[derive(Default)]
pub struct Targets {
    /// The latest last. Paintballs go from one object to another all the time.
    models: Vec<PaintTarget>,
    /// For the UV view, one for each pass of the stroke.
    images: Vec<PaintTarget>,
}

impl Targets {
    /// Makes these the latest, in this order. Only they keep their texels, which is most of the memory.
    pub fn put_last(&mut self, models: Vec<PaintTarget>) {
        let is_replaced =
            |old: &PaintTarget| models.iter().any(|new| TextureSet::are_same(&new.texture_sets, &old.texture_sets));
        self.models.retain(|old| !is_replaced(old));
        self.models.iter_mut().for_each(PaintTarget::forget_texels);
        self.models.drain(..(self.models.len() + models.len()).saturating_sub(MOST_MODELS));
        self.models.extend(models);
    }

    /// Returns whether there is one for each pass's texture sets.
    pub fn choose(&mut self, passes: &[Vec<TextureSet>]) -> bool {
        let find = |models: &[PaintTarget], sets: &[TextureSet]| {
            models.iter().position(|model| TextureSet::are_same(sets, &model.texture_sets))
        };
        let has_all = passes.iter().all(|sets| find(&self.models, sets).is_some());
        if has_all {
            let chosen = passes.iter().filter_map(|sets| Some(self.models.remove(find(&self.models, sets)?))).collect();
            self.put_last(chosen);
        }
        has_all
    }

    pub fn choose_images(&mut self, sizes: impl Iterator<Item = [u32; 2]>) {
        let mut kept = std::mem::take(&mut self.images);
        let image = |size: [u32; 2]| match kept.iter().position(|image| image.texture_sets[0].size == size) {
            Some(index) => Some(kept.swap_remove(index)),
            None => PaintTarget::flat(size),
        };
        self.images = sizes.filter_map(image).collect();
    }

    /// Those that were last chosen, for a stroke of so many passes.
    pub fn in_use(&mut self, is_flat: bool, passes: usize) -> &mut [PaintTarget] {
        let all = if is_flat { &mut self.images } else { &mut self.models };
        let first = all.len().saturating_sub(passes);
        &mut all[first..]
    }
}
