//! sRGB colours, as people pick and write them.

use std::sync::LazyLock;

use serde::{Deserialize, Serialize};

use crate::geometry::Vec3;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct Srgb(pub [u8; 3]);

impl Srgb {
    pub const WHITE: Self = Self([255; 3]);

    pub const fn hex(rgb: u32) -> Self {
        let [_, red, green, blue] = rgb.to_be_bytes();
        Self([red, green, blue])
    }

    /// Linear RGBA.
    pub fn linear(self, alpha: f32) -> [f32; 4] {
        let [red, green, blue] = self.0.map(decode_srgb);
        [red, green, blue, alpha]
    }

    pub fn linear_rgb(self) -> Vec3 {
        self.0.map(decode_srgb).into()
    }
}

impl TryFrom<String> for Srgb {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        let digits: Option<Vec<u32>> =
            text.trim().trim_start_matches('#').chars().map(|digit| digit.to_digit(16)).collect();
        match digits.as_deref() {
            Some(&[red, green, blue]) => Ok(Self([red, green, blue].map(|digit| digit as u8 * 17))),
            Some(digits @ [_, _, _, _, _, _]) => Ok(Self::hex(digits.iter().fold(0, |rgb, digit| rgb * 16 + digit))),
            _ => Err(format!("\"{text}\" is not a colour; write it as \"#rrggbb\"")),
        }
    }
}

impl From<Srgb> for String {
    fn from(Srgb([red, green, blue]): Srgb) -> Self {
        format!("#{red:02x}{green:02x}{blue:02x}")
    }
}

pub fn decode_srgb(stored: u8) -> f32 {
    static TABLE: LazyLock<[f32; 256]> = LazyLock::new(|| {
        std::array::from_fn(|stored| match stored as f32 / 255.0 {
            dark @ ..=0.04045 => dark / 12.92,
            light => ((light + 0.055) / 1.055).powf(2.4),
        })
    });
    TABLE[usize::from(stored)]
}

pub fn encode_srgb(linear: f32) -> u8 {
    // Fine enough that every stored value comes back from `decode_srgb` unchanged.
    const STEPS: f32 = 16383.0;
    static TABLE: LazyLock<Vec<u8>> = LazyLock::new(|| {
        let encode =
            |linear: f32| if linear <= 0.003_130_8 { linear * 12.92 } else { 1.055 * linear.powf(1.0 / 2.4) - 0.055 };
        (0..=STEPS as u32).map(|step| (encode(step as f32 / STEPS) * 255.0).round() as u8).collect()
    });
    TABLE[(linear.clamp(0.0, 1.0) * STEPS + 0.5) as usize]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_stored_value_survives_decoding() {
        assert!((0..=255).all(|stored| encode_srgb(decode_srgb(stored)) == stored));
    }

    #[test]
    fn colours_read_as_people_type_them() {
        for text in ["#88aa66", "88AA66", " #8a6 "] {
            assert_eq!(Srgb::try_from(text.to_owned()), Ok(Srgb([0x88, 0xaa, 0x66])));
        }
        assert!(Srgb::try_from("#88aa6é".to_owned()).is_err());
    }
}
