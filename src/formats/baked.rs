//! Channels as the images that leave the program.

use image::{RgbaImage, imageops};

use crate::paint::{self, Channel, Role};
use crate::scene::canvas;
use crate::scene::{Object, Scene};

pub const PACKED_ROLES: [Role; 3] = [Role::Occlusion, Role::Roughness, Role::Metallic];

pub fn baked(scene: &Scene, owner: &Object, channel: &Channel, slot: usize) -> RgbaImage {
    paint::bake(channel, &canvas::base_layer(scene, owner, channel, slot), slot)
}

/// The channel of this role, if it makes the material look other than it did.
pub fn painted(owner: &Object, role: Role, slot: usize) -> Option<&Channel> {
    owner.channels.iter().map(|channel| &**channel).find(|channel| channel.role() == role && channel.changes(slot))
}

/// Occlusion, roughness and metallic in red, green and blue, as glTF has them, at the size of the largest that is
/// painted. The others are the material's own. `None` if none is painted.
pub fn packed(scene: &Scene, owner: &Object, slot: usize) -> Option<RgbaImage> {
    let largest = PACKED_ROLES
        .into_iter()
        .filter_map(|role| painted(owner, role, slot))
        .max_by_key(|channel| channel.sizes[slot])?;
    let [width, height] = largest.sizes[slot];
    let parts = PACKED_ROLES.map(|role| {
        let bare = Channel::new(Role::DRIVING[role as usize].1, largest.sizes.clone());
        let image = baked(scene, owner, painted(owner, role, slot).unwrap_or(&bare), slot);
        if image.dimensions() == (width, height) {
            image
        } else {
            imageops::resize(&image, width, height, imageops::FilterType::Triangle)
        }
    });
    Some(RgbaImage::from_fn(width, height, |x, y| {
        [parts[0][(x, y)][0], parts[1][(x, y)][0], parts[2][(x, y)][0], 255].into()
    }))
}
