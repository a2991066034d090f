//! Planetoid's side of `scripts/compare.py`: `cargo bench --features internals --bench speed -- CASE` prints JSON.

mod bake;
mod common;
mod frames;
mod geometry;
mod paint;
mod render;
mod scaling;
mod scan;
mod spot;

use anyhow::{Result, bail};

fn main() -> Result<()> {
    let arguments: Vec<String> = std::env::args().skip(1).filter(|argument| argument != "--bench").collect();
    let report = match arguments.iter().map(String::as_str).collect::<Vec<_>>()[..] {
        ["paint"] => paint::strokes()?,
        ["surface"] => paint::on_surface()?,
        ["layers"] => paint::among_layers()?,
        ["material"] => paint::of_material()?,
        ["fill"] => frames::changing_a_fill()?,
        ["bake", folder] => bake::maps(folder.as_ref())?,
        ["export"] => paint::export()?,
        ["bandwidth"] => paint::bandwidth(),
        ["import"] => geometry::imports()?,
        ["import", file] => geometry::import(file)?,
        ["scans", folder] => scan::all(folder.as_ref())?,
        ["first-stroke", file] => scan::first_stroke(file.as_ref())?,
        ["closest"] => geometry::closest()?,
        ["unwrap"] => geometry::unwrap()?,
        ["frames"] => frames::walking_and_painting()?,
        ["drag"] => frames::dragging()?,
        ["trigger"] => frames::shooting()?,
        ["trees"] => frames::scattering()?,
        ["mages"] => frames::playing_clips()?,
        ["render"] => render::eyes()?,
        ["scaling"] => scaling::all()?,
        ["scaling", kind, count] => scaling::one(kind, count.parse()?)?,
        _ => bail!(
            "name a case: paint, surface, layers, material, fill, bake, export, bandwidth, import, scans, closest, unwrap, frames, drag, trigger, mages, trees, render or scaling"
        ),
    };
    println!("{report}");
    Ok(())
}
