//! STL, binary and as text. Its normals are ignored, since they are flat and often wrong.

use std::path::Path;

use anyhow::{Context, Result, ensure};

use super::stage::Stage;
use super::{far, files, polygons};
use crate::geometry::Mesh;
use crate::limits;
use crate::material::Material;
use crate::scene::Model;

const HEADER_BYTES: usize = 84;
const FACET_BYTES: usize = 50;

pub fn read(path: &Path, stage: Stage) -> Result<Model> {
    let bytes = files::read(path)?;
    ensure!(!bytes.is_empty(), "the file is empty");
    // Many binary files begin with `solid` too. But text has no zero bytes, and a count of triangles has one.
    let is_binary = bytes.get(HEADER_BYTES - 4..HEADER_BYTES).is_some_and(|count| count[3] < b'\t')
        && encoding_rs::Encoding::for_bom(&bytes).is_none();
    let corners = if is_binary { binary_corners(&bytes)? } else { text_corners(&encoding_rs::UTF_8.decode(&bytes).0)? };
    ensure!(!corners.is_empty(), "it has no triangles");
    stage.reach(0.4)?;
    let (positions, map_origin) = far::bring_points_near(&corners)?;
    let welded = Mesh::welded(positions.iter().copied());
    let mesh = Mesh::new(positions, welded.as_chunks().0.to_vec());
    stage.reach(0.6)?;
    Ok(polygons::model_of(vec![(mesh, Material::default())], map_origin))
}

fn binary_corners(bytes: &[u8]) -> Result<Vec<[f64; 3]>> {
    let count = bytemuck::pod_read_unaligned::<u32>(&bytes[HEADER_BYTES - 4..HEADER_BYTES]) as usize;
    limits::TRIANGLES.check(count)?;
    let facets = bytes[HEADER_BYTES..].as_chunks::<FACET_BYTES>().0;
    let facets =
        facets.get(..count).with_context(|| format!("it is cut off after {} of {count} triangles", facets.len()))?;
    let corners = facets.iter().flat_map(|facet| bytemuck::pod_read_unaligned::<[[f32; 3]; 3]>(&facet[12..48]));
    Ok(corners.map(|corner| corner.map(f64::from)).collect())
}

fn text_corners(text: &str) -> Result<Vec<[f64; 3]>> {
    let (mut corners, mut has_ended) = (Vec::new(), false);
    ensure!(text.trim_start().get(..5).is_some_and(|word| word.eq_ignore_ascii_case("solid")), "it is not an STL file");
    for (line, number) in files::lines(text).zip(1_u64..) {
        let mut words = line.split_whitespace();
        match words.next().map(str::to_ascii_lowercase).as_deref() {
            Some("vertex") => {
                let mut number_in_line = || words.next()?.parse().ok();
                let corner = (|| Some([number_in_line()?, number_in_line()?, number_in_line()?]))();
                corners.push(corner.with_context(|| format!("line {number}: `vertex` needs 3 numbers"))?);
                has_ended = false;
                limits::TRIANGLES.check(corners.len() / 3)?;
            }
            Some("endloop") => ensure!(corners.len() % 3 == 0, "line {number}: a facet needs three vertices"),
            Some("endfacet") => has_ended = true,
            _ => {}
        }
    }
    ensure!(corners.is_empty() || has_ended && corners.len() % 3 == 0, "it is cut off in the middle of a facet");
    Ok(corners)
}
