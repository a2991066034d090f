//! About how large a scene is once it is stored.

use std::sync::Arc;

use super::{Belongings, Carried, Object, Rig, Scene};
use crate::paint::Tile;

/// What objects share counts once, as a project stores it once.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct StoredSize {
    /// Of meshes, images, paint and their description.
    pub bytes: u64,
    /// Of the description alone.
    pub description_bytes: u64,
    /// In the materials' images.
    pub pixels: u64,
}

/// Generous allowances for the text that describes each thing, besides its name.
mod text_bytes {
    pub const OWNER: usize = 700;
    pub const NODE: usize = 300;
    pub const FORCE: usize = 400;
    pub const VOLUME: usize = 250;
    pub const MATERIAL: usize = 300;
    pub const MAP: usize = 200;
    pub const LAYER: usize = 150;
    pub const ENTRY_NAME: usize = 40;
    pub const TILE_NUMBER: usize = 6;
}

#[derive(Default)]
struct Tally {
    size: StoredSize,
    /// The addresses of what has been counted.
    seen: foldhash::HashSet<usize>,
}

pub fn stored_size(scene: &Scene) -> StoredSize {
    let mut tally = Tally::default();
    for object in scene.objects() {
        tally.keys(object);
        tally.paint(object);
        // A shape's mesh is made again from its keys.
        if object.model.is_some() || object.is_model {
            tally.look(object);
        }
    }
    for stand_in in scene.stand_ins.values() {
        tally.store(&stand_in.mesh, stand_in.mesh.byte_size());
    }
    for sample in scene.sounds.values() {
        tally.store(sample, sample.file.as_ref().map_or(0, |(_, bytes)| bytes.len()));
    }
    if let Some(sky) = scene.lighting.sky.image() {
        tally.store(sky, sky.file.len());
    }
    tally.size
}

impl Tally {
    /// Returns whether the value is new.
    fn store<T>(&mut self, value: &Arc<T>, bytes: usize) -> bool {
        let is_new = self.seen.insert(Arc::as_ptr(value).addr());
        if is_new {
            self.size.bytes += bytes as u64;
        }
        is_new
    }

    /// For a value that is slow to measure.
    fn store_with<T>(&mut self, value: &Arc<T>, bytes: impl Fn(&T) -> usize) {
        if self.store(value, 0) {
            self.size.bytes += bytes(value) as u64;
        }
    }

    fn describe(&mut self, bytes: usize) {
        self.size.description_bytes += bytes as u64;
        self.size.bytes += bytes as u64;
    }

    fn keys(&mut self, object: &Object) {
        let own = &object.properties;
        let volumes = own.collider_shapes.len() + own.forces.iter().map(|force| force.within.len()).sum::<usize>();
        self.describe(own.name.len() + if object.model.is_some() { text_bytes::NODE } else { text_bytes::OWNER });
        self.describe(own.forces.len() * text_bytes::FORCE + volumes * text_bytes::VOLUME);
    }

    fn look(&mut self, object: &Object) {
        for mesh in object.meshes() {
            self.describe(text_bytes::ENTRY_NAME);
            self.store(mesh, mesh.byte_size());
        }
        let Belongings { rig, carried, .. } = &object.belongings;
        rig.iter().for_each(|rig| self.store_with(rig, Rig::byte_size));
        carried.iter().for_each(|carried| self.store_with(carried, Carried::byte_size));
        for slot in &object.slots {
            for material in slot.material.with_variants() {
                self.describe(text_bytes::MATERIAL + material.name.len());
            }
            for image in slot.material.images() {
                self.describe(text_bytes::MAP);
                // One without a file of its own becomes a PNG, which at its worst is as large as its pixels.
                if self.store(image, image.file.as_ref().map_or(image.pixels.len(), Vec::len)) {
                    self.size.pixels += u64::from(image.pixels.width()) * u64::from(image.pixels.height());
                }
            }
        }
    }

    fn paint(&mut self, owner: &Object) {
        if owner.link.is_some() && !self.store(&owner.paint, 0) {
            return;
        }
        for pattern in owner.paint.patterns() {
            self.describe(text_bytes::MAP + pattern.name.len());
            if self.store(pattern, pattern.file.as_ref().map_or(pattern.byte_size(), Vec::len)) {
                self.size.pixels += pattern.pixel_count();
            }
        }
        for layer in owner.paint.layers.all() {
            self.describe(text_bytes::LAYER * (1 + layer.sheets.len()) + layer.name.len());
            for raster in layer.rasters() {
                let tiles = raster.tiles().iter().flatten().count();
                self.describe(if tiles == 0 { 0 } else { text_bytes::ENTRY_NAME });
                self.describe((tiles + 1) * text_bytes::TILE_NUMBER);
                self.store(raster, tiles * size_of::<Tile>());
            }
        }
    }
}
