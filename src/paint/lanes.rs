//! Arithmetic that the compiler can turn into vector instructions, with the same result on every machine.
//!
//! Only IEEE's exact operations are used: none that is fused or approximate. `f32::min` and `as u8` are avoided too,
//! because what they promise about NaN keeps a loop scalar.

/// Compiles a function once for each width of vector, and picks the widest that the processor has.
macro_rules! vectorised {
    ($function:item) => {
        #[multiversion::multiversion(targets("x86_64+avx512f+avx512bw+avx512dq+avx512vl", "x86_64+avx2"))]
        $function
    };
}
pub(crate) use vectorised;

#[inline(always)]
pub fn min(a: f32, b: f32) -> f32 {
    if a < b { a } else { b }
}

#[inline(always)]
pub fn max(a: f32, b: f32) -> f32 {
    if a > b { a } else { b }
}

/// The nearest whole number, from 0 to 2^22. A float of 2^23 has no bits left for a fraction, so adding that rounds.
#[inline(always)]
pub fn nearest(value: f32) -> u32 {
    (value + 8_388_608.0).to_bits() & 0x3f_ffff
}

/// From 0 to 255.
#[inline(always)]
pub fn unpack(texel: [u8; 4]) -> [f32; 4] {
    let bits = u32::from_le_bytes(texel);
    let part = |shift: u32| (bits >> shift & 255) as i32 as f32;
    [part(0), part(8), part(16), part(24)]
}

/// From 0 to 255. Halves round up, as in image editors.
#[inline(always)]
pub fn pack([red, green, blue, alpha]: [f32; 4]) -> [u8; 4] {
    let byte = |value: f32| nearest(value + 1e-3) & 255;
    (byte(red) | byte(green) << 8 | byte(blue) << 16 | byte(alpha) << 24).to_le_bytes()
}
