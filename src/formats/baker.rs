//! One material's paint, as the images that leave the program.

use std::cell::{OnceCell, RefCell};
use std::sync::Arc;

use image::{GrayImage, ImageBuffer, Luma, RgbaImage, imageops};

use crate::geometry::Placement;
use crate::material::{Material, decode_srgb, encode_srgb};
use crate::paint::{self, Atlas, BaseLayer, Channel, Piece, Ply, Role, Underlay, height};
use crate::scene::{Layout, Object, Scene, canvas};

pub const PACKED_ROLES: [Role; 3] = [Role::Occlusion, Role::Roughness, Role::Metallic];

pub struct HeightMap {
    pub greys: ImageBuffer<Luma<u16>, Vec<u16>>,
    /// The metres for which black and white stand. They are equally far from zero, so mid-grey is level.
    pub range: [f32; 2],
}

pub struct Baker<'a> {
    scene: &'a Scene,
    pub owner: &'a Object,
    pub slot: usize,
    pieces: OnceCell<Vec<Piece>>,
    /// Held so that the channels of one size share one.
    atlases: RefCell<Vec<Arc<Atlas>>>,
}

impl<'a> Baker<'a> {
    pub fn new(scene: &'a Scene, owner: &'a Object, slot: usize) -> Self {
        Self { scene, owner, slot, pieces: OnceCell::new(), atlases: RefCell::default() }
    }

    pub fn pieces(&self) -> &[Piece] {
        self.pieces.get_or_init(|| canvas::pieces_with_uvs(self.scene, self.owner, self.slot))
    }

    fn base_of(&self, underlay: Underlay, size: [u32; 2]) -> BaseLayer {
        let base = BaseLayer::new(underlay, self.pieces().to_vec(), size);
        self.atlases.borrow_mut().push(base.atlas.clone());
        base
    }

    fn base(&self, role: Role, size: [u32; 2]) -> BaseLayer {
        self.base_of(self.owner.underlay(role, self.slot), size)
    }

    pub fn plies(&self, channel: &Channel) -> Vec<Ply> {
        self.owner.paint.plies(channel, self.slot)
    }

    fn placement(&self) -> Placement {
        Layout::set_placement(self.scene, self.owner.id)
    }

    /// The channel of this role, if it makes the material look other than it did.
    pub fn painted(&self, role: Role) -> Option<&'a Channel> {
        self.owner.paint.channel_of(role).filter(|channel| self.owner.paint.changes(channel, self.slot))
    }

    /// Of the largest of these that is painted.
    pub fn painted_size(&self, roles: &[Role]) -> Option<[u32; 2]> {
        roles.iter().filter_map(|role| self.painted(*role)).map(|channel| channel.sizes[self.slot]).max()
    }

    /// At its own size.
    pub fn channel(&self, channel: &Channel) -> RgbaImage {
        paint::bake(&self.plies(channel), &self.base(channel.role, channel.sizes[self.slot]))
    }

    /// Painted or not.
    pub fn image(&self, role: Role, size: [u32; 2]) -> RgbaImage {
        match self.painted(role) {
            Some(channel) => resized(self.channel(channel), size),
            None => paint::bake(&Ply::of_base(), &self.base(role, size)),
        }
    }

    /// Occlusion, roughness and metallic in red, green and blue, as glTF has them.
    pub fn packed(&self, size: [u32; 2]) -> RgbaImage {
        let [mut packed, roughness, metallic] = PACKED_ROLES.map(|role| self.image(role, size));
        for ((pixel, roughness), metallic) in packed.pixels_mut().zip(roughness.pixels()).zip(metallic.pixels()) {
            pixel.0 = [pixel[0], roughness[0], metallic[0], 255];
        }
        packed
    }

    /// The model's own normal map, any painted normals and the height's slope together.
    pub fn normals(&self, size: [u32; 2]) -> RgbaImage {
        let Some(channel) = self.painted(Role::Height) else { return self.image(Role::Normal, size) };
        let (base, placement) = (self.base(Role::Height, channel.sizes[self.slot]), self.placement());
        let in_height_units = placement.affine().linear / height::metres_per_unit(placement.scale());
        let heights = paint::flatten(&self.plies(channel), &base, false);
        let mut normals = self.image(Role::Normal, size.max(base.size()));
        paint::lay_slopes(&mut normals, &paint::tangent_slopes(&heights, &base.atlas, &in_height_units));
        resized(normals, size)
    }

    /// With the strength that it is to be multiplied by. Paint glows at a strength of 1, and beside it the material's own
    /// glow, which may be far stronger, stays as it was.
    pub fn emission(&self, size: [u32; 2]) -> (RgbaImage, f32) {
        let own = self.owner.underlay(Role::Emissive, self.slot);
        let (strength, channel) = (own.material.emissive.into_iter().fold(1.0, f32::max), self.painted(Role::Emissive));
        if strength == 1.0 || channel.is_some_and(|channel| !Ply::lie_on_base(&self.plies(channel))) {
            return (self.image(Role::Emissive, size), 1.0);
        }
        let dimmed =
            Material { emissive: own.material.emissive.map(|part| part / strength), ..Material::clone(&own.material) };
        let mut image =
            paint::bake(&Ply::of_base(), &self.base_of(Underlay { material: Arc::new(dimmed), ..own }, size));
        if channel.is_some() {
            let (shown, coverage) = (self.image(Role::Emissive, size), self.coverage(&[Role::Emissive], size));
            for ((pixel, shown), covered) in image.pixels_mut().zip(shown.pixels()).zip(coverage.iter()) {
                for part in 0..if *covered == 0 { 0 } else { 3 } {
                    let excess = (decode_srgb(pixel[part]) * strength - 1.0).max(0.0) * f32::from(!covered) / 255.0;
                    pixel[part] = encode_srgb((decode_srgb(shown[part]) + excess) / strength);
                }
            }
        }
        (image, strength)
    }

    /// How much the paint of any of these channels covers the material's own look.
    pub fn coverage(&self, roles: &[Role], size: [u32; 2]) -> GrayImage {
        let mut coverage = GrayImage::new(size[0], size[1]);
        for channel in roles.iter().filter_map(|role| self.painted(*role)) {
            let paint = self.paint_alone(channel);
            // Height has no alpha, but fades towards a dab's rim as that would.
            let relief = |pixel: &image::Rgba<u8>| height::of_texel(pixel.0).abs();
            let highest = (channel.role == Role::Height).then(|| paint.pixels().map(relief).fold(1e-12, f32::max));
            let alpha = |pixel: &image::Rgba<u8>| highest.map_or(pixel[3], |most| (relief(pixel) / most * 255.0) as u8);
            let own = GrayImage::from_fn(paint.width(), paint.height(), |x, y| Luma([alpha(&paint[(x, y)])]));
            coverage.iter_mut().zip(resized(own, size).iter()).for_each(|(most, own)| *most = (*most).max(*own));
        }
        coverage
    }

    /// Clear wherever the material's own look is bare.
    pub fn paint_alone(&self, channel: &Channel) -> RgbaImage {
        let plies = self.plies(channel);
        paint::flatten(&plies, &self.base(channel.role, channel.sizes[self.slot]), Ply::lie_on_base(&plies)).to_image()
    }

    pub fn heights(&self, channel: &Channel, size: [u32; 2]) -> HeightMap {
        let (texels, unit) = (self.channel(channel), height::metres_per_unit(self.placement().scale()));
        let metres = |pixel: &image::Rgba<u8>| height::of_texel(pixel.0) * unit;
        let most = texels.pixels().map(|pixel| metres(pixel).abs()).fold(1e-6, f32::max);
        let grey = |x, y| Luma([(32768.0 + 32767.5 * metres(&texels[(x, y)]) / most) as u16]);
        HeightMap {
            greys: resized(ImageBuffer::from_fn(texels.width(), texels.height(), grey), size),
            range: [-most, most],
        }
    }
}

fn resized<P: image::Pixel + 'static>(
    image: ImageBuffer<P, Vec<P::Subpixel>>,
    [width, height]: [u32; 2],
) -> ImageBuffer<P, Vec<P::Subpixel>> {
    if image.dimensions() == (width, height) {
        image
    } else {
        imageops::resize(&image, width, height, imageops::FilterType::Triangle)
    }
}
