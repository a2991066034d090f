//! PLY, with vertex colours, and with textures as MeshLab and photogrammetry programs name them.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::path::Path;

use anyhow::{Context, Result, anyhow, ensure};
use ply_rs_bw::parser::{Parser, Reader};
use ply_rs_bw::ply::{ElementDef, Header, Property, PropertyAccess, PropertyAccessResult};

use super::stage::Stage;
use super::{far, files, images, polygons};
use crate::geometry::{Mesh, Vec2, Vec3};
use crate::limits;
use crate::material::{Map, MapKind, Material};
use crate::scene::Model;

#[derive(Default)]
struct Vertex {
    position: [f64; 3],
    normal: Vec3,
    /// sRGB.
    color: Option<Vec3>,
    uv: Option<Vec2>,
}

/// Any other element is read as one of these too, and dropped.
#[derive(Default)]
struct Face {
    vertices: Vec<u32>,
    /// Two numbers for each corner.
    uvs: Vec<f32>,
    texture: usize,
}

impl PropertyAccess for Vertex {
    fn new() -> Self {
        Self::default()
    }

    fn set_property(&mut self, name: &str, property: Property) -> PropertyAccessResult {
        let Some(number) = property.to_f32_lossy() else { return PropertyAccessResult::Ignored };
        let exact = if let Property::Double(exact) = property { exact } else { number.into() };
        let share = match property {
            Property::Float(_) | Property::Double(_) if number <= 1.0 => number,
            Property::UShort(_) => number / 65535.0,
            _ => number / 255.0,
        };
        let place = |names: &[&str]| names.iter().position(|own| *own == name.trim_start_matches("diffuse_"));
        if let Some(axis) = place(&["x", "y", "z"]) {
            self.position[axis] = exact;
        } else if let Some(axis) = place(&["nx", "ny", "nz"]) {
            self.normal[axis] = number;
        } else if let Some(part) = place(&["red", "green", "blue", "r", "g", "b"]) {
            self.color.get_or_insert_default()[part % 3] = share;
        } else if let Some(axis) = place(&["s", "t", "u", "v", "texture_u", "texture_v"]) {
            self.uv.get_or_insert_default()[axis % 2] = number;
        }
        PropertyAccessResult::Set
    }
}

impl PropertyAccess for Face {
    fn new() -> Self {
        Self::default()
    }

    fn set_property(&mut self, name: &str, property: Property) -> PropertyAccessResult {
        match (name, property) {
            ("vertex_indices" | "vertex_index", list) => {
                self.vertices = list.to_u32_list().unwrap_or(vec![u32::MAX; 3])
            }
            ("texcoord", Property::ListFloat(uvs)) => self.uvs = uvs,
            ("texcoord", Property::ListDouble(uvs)) => self.uvs = uvs.into_iter().map(|part| part as f32).collect(),
            ("texnumber", number) => self.texture = number.to_f32_lossy().unwrap_or_default() as usize,
            _ => return PropertyAccessResult::Ignored,
        }
        PropertyAccessResult::Set
    }
}

pub fn read(path: &Path, warnings: &mut Vec<String>, stage: Stage) -> Result<Model> {
    let (header, vertices, faces) = parse(&files::read(path)?)?;
    stage.reach(0.4)?;
    let (positions, map_origin) =
        far::bring_points_near(&Vec::from_iter(vertices.iter().map(|vertex| vertex.position)))?;
    let mut whole = Mesh::new(positions, Vec::new());
    whole.normals = vertices.iter().map(|vertex| vertex.normal).collect();
    whole.colors = vertices.iter().filter_map(|vertex| vertex.color.as_ref()).map(polygons::linear_color).collect();
    // A list in the place of a number leaves some vertices without it.
    ensure!([0, vertices.len()].contains(&whole.colors.len()), "only some of its vertices have a colour");
    if faces.iter().all(|face| face.vertices.len() < 3) {
        warnings.push("it has points and no faces, so it cannot be walked on or painted".into());
        let mut points = Mesh::of_points(whole.positions);
        points.colors = whole.colors;
        return Ok(polygons::model_of(vec![(points, Material::default())], map_origin));
    }
    let materials = materials(path, &header, warnings, stage.part(0.4..0.6))?;
    let mut by_texture = BTreeMap::<usize, Vec<&Face>>::new();
    for face in faces.iter().filter(|face| face.vertices.len() >= 3) {
        by_texture.entry(face.texture.min(materials.len() - 1)).or_default().push(face);
    }
    let surface =
        |(texture, faces): (usize, Vec<&Face>)| Ok((mesh(&whole, &vertices, &faces)?, materials[texture].clone()));
    Ok(polygons::model_of(by_texture.into_iter().map(surface).collect::<Result<_>>()?, map_origin))
}

/// The header and the data, as the parser wants them: in UTF-8, and with a line feed after each line of text.
fn split(bytes: &[u8]) -> Result<(String, Cow<'_, [u8]>)> {
    ensure!(!bytes.is_empty(), "the file is empty");
    // The header is text, but its comments can be in any encoding, and the data may follow its last line at once.
    let end =
        bytes.windows(10).position(|word| word == b"end_header").context("it is not a PLY file, or is cut off")?;
    let line_end = if bytes[..end].contains(&b'\n') { b'\n' } else { b'\r' };
    let text = files::names_text(&bytes[..end]);
    let lines: Vec<&str> = text.split(char::from(line_end)).map(str::trim).filter(|line| !line.is_empty()).collect();
    let mut data = Cow::from(bytes[end..].splitn(2, |byte| *byte == line_end).nth(1).unwrap_or_default());
    if line_end == b'\r' && lines.iter().any(|line| line.split_whitespace().take(2).eq(["format", "ascii"])) {
        data.to_mut().iter_mut().filter(|byte| **byte == b'\r').for_each(|byte| *byte = b'\n');
    }
    Ok((lines.join("\n") + "\nend_header\n", data))
}

fn parse(bytes: &[u8]) -> Result<(Header, Vec<Vertex>, Vec<Face>)> {
    let (header, data) = split(bytes)?;
    let mut reader = Reader::new(std::io::Read::chain(header.as_bytes(), &*data));
    let header = Parser::<Face>::new().read_header(&mut reader).map_err(|error| {
        // After its first line, the message is the parser's own state.
        anyhow!("its header is damaged: {}", error.to_string().lines().next().unwrap_or_default())
    })?;
    let count = |name: &str| header.elements.get(name).map_or(0, |element| element.count);
    limits::VERTICES.check(count("vertex")).and(limits::TRIANGLES.check(count("face")))?;
    ensure!(count("vertex") > 0, "it has no vertices");
    let (mut vertices, mut faces) = (Vec::new(), Vec::new());
    let is_needed = |element: &ElementDef| ["vertex", "face"].contains(&element.name.as_str());
    for element in
        header.elements.values().take(header.elements.values().rposition(is_needed).map_or(0, |last| last + 1))
    {
        let cut_off = || format!("its {} list is damaged or cut off", element.name);
        ensure!(element.count == 0 || !element.properties.is_empty() && element.count <= data.len(), cut_off());
        limits::VERTICES.check(element.count)?;
        if element.name == "vertex" {
            vertices = Parser::new().read_payload_for_element(&mut reader, element, &header).with_context(cut_off)?;
        } else {
            let read =
                Parser::<Face>::new().read_payload_for_element(&mut reader, element, &header).with_context(cut_off)?;
            faces.extend(read.into_iter().filter(|_| element.name == "face"));
        }
    }
    limits::TRIANGLES.check(faces.iter().map(|face| face.vertices.len().saturating_sub(2)).sum::<usize>())?;
    Ok((header, vertices, faces))
}

/// One for each texture that the header names, and at least one.
fn materials(path: &Path, header: &Header, warnings: &mut Vec<String>, stage: Stage) -> Result<Vec<Material>> {
    let file_in = |comment: &'_ String| {
        let (key, name) = comment.trim().split_once(char::is_whitespace)?;
        key.eq_ignore_ascii_case("TextureFile").then(|| name.trim().to_owned())
    };
    let names: Vec<String> = header.comments.iter().filter_map(file_in).collect();
    let decoded = images::decode_all(names.iter().map(|name| files::read(&files::find_beside(path, name)?)), stage)?;
    let mut materials = vec![Material::default(); names.len().max(1)];
    for ((material, image), name) in materials.iter_mut().zip(decoded).zip(names) {
        match image {
            Ok(image) => material.maps[MapKind::BaseColor as usize] = Some(Map::new(image)),
            Err(error) => warnings.push(format!("a texture is left out: {name}: {error:#}")),
        }
        material.name = Path::new(&name).file_stem().unwrap_or_default().to_string_lossy().into();
    }
    Ok(materials)
}

/// A vertex is split where faces give it different UVs.
fn mesh(whole: &Mesh, vertices: &[Vertex], faces: &[&Face]) -> Result<Mesh> {
    let (mut sources, mut uvs, mut positions) = (Vec::new(), Vec::new(), Vec::new());
    let (mut known, mut triangles, mut corners) = (foldhash::HashMap::default(), Vec::new(), Vec::new());
    for face in faces {
        limits::FACE_CORNERS.check(face.vertices.len())?;
        corners.clear();
        for (corner, &source) in face.vertices.iter().enumerate() {
            let vertex = vertices.get(source as usize).context("a face uses a vertex that does not exist")?;
            let uv = face.uvs.as_chunks().0.get(corner).map(|&uv: &[f32; 2]| Vec2::from(uv)).or(vertex.uv);
            corners.push(*known.entry((source, uv.map(|uv| uv.map(f32::to_bits)))).or_insert_with(|| {
                sources.push(source);
                uvs.push(uv);
                positions.push(whole.positions[source as usize]);
                sources.len() as u32 - 1
            }));
        }
        polygons::cut(&positions, &corners, &mut triangles);
    }
    let mut mesh = whole.reindexed(&sources, triangles);
    if uvs.iter().any(Option::is_some) {
        // V points up in PLY and down in glTF.
        mesh.uvs[0] = uvs.into_iter().map(Option::unwrap_or_default).map(|uv| Vec2::new(uv.x, 1.0 - uv.y)).collect();
    }
    Ok(mesh)
}
