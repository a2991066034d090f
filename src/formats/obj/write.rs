//! A scene as an OBJ, with its MTL and a PNG for each map. It is all that is shown, at rest, where the user set it.

use std::collections::HashMap;
use std::fmt::Write;
use std::path::Path;

use anyhow::{Result, ensure};
use image::RgbaImage;
use nalgebra::Vector3;

use crate::checked::Names;
use crate::formats::baker::Baker;
use crate::formats::{Engine, ExportPreset, Exported, file_stem_for};
use crate::geometry::{Affine, Mesh, unit};
use crate::jobs::Progress;
use crate::material::{Alpha, MapKind, encode_srgb};
use crate::paint::Role;
use crate::scene::{Layout, Object, Scene, links};

struct Writer<'a> {
    path: &'a Path,
    exported: &'a mut Exported,
    model: String,
    library: String,
    names: Names,
    /// How many positions, UVs and normals have been written.
    counts: [usize; 3],
    /// A scan goes back to its map coordinates.
    origin: Vector3<f64>,
}

/// Readers disagree on spaces and on `#`, so a name has neither.
fn word(name: &str) -> String {
    file_stem_for(name).replace(|letter: char| letter.is_whitespace() || letter == '#', "_")
}

pub fn put_obj(exported: &mut Exported, path: &Path, scene: &Scene, progress: &Progress) -> Result<()> {
    let stem = word(&path.file_stem().unwrap_or_default().to_string_lossy());
    let origin = scene.owners().find_map(|owner| owner.belongings.map_origin).unwrap_or_default().into();
    let (model, library) = (format!("mtllib {stem}.mtl\n"), String::new());
    let mut writer = Writer { path, exported, model, library, names: Names::of_files(), counts: [0; 3], origin };
    let (layout, mut materials) = (Layout::of(scene, |_| None), HashMap::new());
    for (done, owner) in scene.owners().enumerate() {
        progress.reach(done as f32 / scene.objects().len() as f32)?;
        let parts = scene.parts_within(owner.id);
        for slot in 0..owner.slots.len() {
            let baker = Baker::new(scene, owner, slot);
            let nodes = parts.iter().filter(|(_, part, _)| part.slot == slot).map(|(node, ..)| *node);
            for (node, piece) in nodes.zip(baker.pieces()).filter(|(node, _)| scene.is_shown(node)) {
                let is_alike = |twin: &&Object| {
                    twin.properties.finish(twin.material(slot).factors)
                        == owner.properties.finish(owner.material(slot).factors)
                };
                let key =
                    (links::earlier_twin(scene, owner).map(|twin| &**twin).filter(is_alike).unwrap_or(owner).id, slot);
                if let std::collections::hash_map::Entry::Vacant(vacant) = materials.entry(key) {
                    vacant.insert(writer.material(&baker, &stem)?);
                }
                let name = node.identity.as_ref().map(|own| own.name.as_str()).filter(|name| !name.is_empty());
                writeln!(writer.model, "o {}\nusemtl {}", word(name.unwrap_or(node.name())), materials[&key])?;
                writer.mesh(
                    &piece.mesh,
                    layout.placement(owner.id).affine() * piece.placed,
                    !has_map(&baker, Role::BaseColor),
                )?;
            }
        }
        let lost = [
            (owner.belongings.rig.is_some(), "rig and animation"),
            (owner.belongings.carried.is_some(), "tree, cameras and extensions"),
        ];
        let lost =
            lost.into_iter().filter(|(has, _)| *has).map(|(_, what)| what).collect::<Vec<_>>().join(", nor its ");
        writer
            .exported
            .warnings
            .extend((!lost.is_empty()).then(|| format!("{}: an OBJ cannot hold its {lost}", owner.name())));
    }
    ensure!(writer.counts[0] > 0, "{}: nothing that is shown has a surface", path.display());
    let Writer { exported, model, library, .. } = writer;
    exported.put(path, model.as_bytes())?;
    exported.put(&path.with_file_name(stem + ".mtl"), library.as_bytes())
}

fn has_map(baker: &Baker, role: Role) -> bool {
    let own = role.map_kind().and_then(|kind| baker.owner.material(baker.slot).map(kind));
    own.is_some() || baker.painted(role).is_some() || role == Role::Normal && baker.painted(Role::Height).is_some()
}

impl Writer<'_> {
    /// Returns its name.
    fn material(&mut self, baker: &Baker, stem: &str) -> Result<String> {
        let material = baker.owner.material(baker.slot);
        let name = word(&self.names.claim(&word(&baker.owner.slots[baker.slot].name())));
        let size = ExportPreset { engine: Engine::Gltf, resolution: None, with_height: false }.size_for(baker);
        let (mut factors, mut glow) = (baker.owner.properties.finish(material.factors), material.emissive);
        let mut maps: Vec<(&[&str], &str, RgbaImage)> = Vec::new();
        if has_map(baker, Role::BaseColor) {
            let image = baker.image(Role::BaseColor, size);
            let is_clear = factors.alpha != Alpha::Opaque || material.map(MapKind::BaseColor).is_none();
            let is_cut_out = is_clear && image.pixels().any(|pixel| pixel[3] < u8::MAX);
            maps.push((if is_cut_out { &["map_Kd", "map_d"] } else { &["map_Kd"] }, "color", image));
            factors.base_color = [1.0; 4];
        }
        for (role, key) in [(Role::Roughness, &["map_Pr"]), (Role::Metallic, &["map_Pm"])] {
            maps.extend(has_map(baker, role).then(|| (key.as_slice(), role.name(), baker.image(role, size))));
        }
        maps.extend(
            has_map(baker, Role::Normal).then(|| (["norm", "map_Bump"].as_slice(), "normal", baker.normals(size))),
        );
        if has_map(baker, Role::Emissive) {
            let (image, strength) = baker.emission(size);
            maps.push((&["map_Ke"], "emission", image));
            glow = [strength; 3];
        }
        let ([red, green, blue, opacity], shininess) = (factors.base_color, 1000.0 * (1.0 - factors.roughness).powi(2));
        writeln!(self.library, "newmtl {name}\nKd {red} {green} {blue}\nd {opacity}\nNs {shininess}")?;
        writeln!(
            self.library,
            "Pr {}\nPm {}\nKe {} {} {}",
            factors.roughness, factors.metallic, glow[0], glow[1], glow[2]
        )?;
        for (keys, ending, image) in maps {
            let file = format!("{stem}_{name}_{ending}.png");
            self.exported.put_png(&self.path.with_file_name(&file), &image)?;
            keys.iter().try_for_each(|key| writeln!(self.library, "{key} {file}"))?;
        }
        self.library.push('\n');
        Ok(name)
    }

    /// A base colour map has the vertices' colours baked in.
    fn mesh(&mut self, mesh: &Mesh, placed: Affine, with_colors: bool) -> Result<()> {
        for (vertex, &position) in mesh.positions.iter().enumerate() {
            let [x, y, z] = <[f64; 3]>::from(placed.point(position).cast() + self.origin);
            write!(self.model, "v {x:.6} {y:.6} {z:.6}")?;
            for &part in mesh.colors.get(vertex).filter(|_| with_colors).into_iter().flat_map(|color| &color[..3]) {
                write!(self.model, " {:.4}", f32::from(encode_srgb(part)) / 255.0)?;
            }
            self.model.push('\n');
        }
        for uv in mesh.paint_uvs.iter().map(|uv| uv.map(|part| if part.is_finite() { part } else { 0.0 })) {
            writeln!(self.model, "vt {} {}", uv.x, 1.0 - uv.y)?;
        }
        let to_world = placed.normal_matrix();
        for normal in mesh.normals.iter().map(|normal| unit(to_world * normal).unwrap_or_default()) {
            writeln!(self.model, "vn {:.4} {:.4} {:.4}", normal.x, normal.y, normal.z)?;
        }
        let lengths = [mesh.positions.len(), mesh.paint_uvs.len(), mesh.normals.len()];
        for &[a, b, c] in &mesh.triangles {
            self.model.push('f');
            for vertex in if placed.mirrors() { [a, c, b] } else { [a, b, c] } {
                let index =
                    |list: usize| (lengths[list] > 0).then(|| (self.counts[list] + vertex as usize + 1).to_string());
                let corner = [0, 1, 2].map(|list| index(list).unwrap_or_default()).join("/");
                write!(self.model, " {}", corner.trim_end_matches('/'))?;
            }
            self.model.push('\n');
        }
        (0..3).for_each(|list| self.counts[list] += lengths[list]);
        Ok(())
    }
}
