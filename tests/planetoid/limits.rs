//! Past each limit the refusal names it, in a program that may take no more than 2 GB.

#![cfg(target_os = "linux")]

use std::ffi::OsStr;
use std::io::Write;
use std::process::Command;

use crate::common::*;

/// What it prints on standard error.
fn capped(arguments: &[&dyn AsRef<OsStr>]) -> String {
    let mut command = Command::new("sh");
    command.args(["-c", "ulimit -v 2000000 && exec \"$@\"", "sh", env!("CARGO_BIN_EXE_planetoid")]);
    // Each thread's stack and arena count as address space, so a machine with many cores would have none left.
    command.env("RAYON_NUM_THREADS", "2").env("MALLOC_ARENA_MAX", "2");
    let output = command.args(arguments.iter().map(|argument| argument.as_ref())).output().unwrap();
    assert!(matches!(output.status.code(), Some(0 | 1)), "{output:?}");
    String::from_utf8(output.stderr).unwrap()
}

fn gltf(mut keys: Value) -> String {
    keys["asset"] = json!({"version": "2.0"});
    keys.to_string()
}

#[test]
fn a_file_past_a_limit_is_refused() {
    let folder = Folder::new();
    let sparse = |name: &str, bytes: u64| {
        std::fs::File::create(folder.path(name)).unwrap().set_len(bytes).unwrap();
        folder.path(name)
    };
    let mesh = |vertices: u32, corners: u32| {
        let accessors = [(vertices, "VEC3", 5126), (corners, "SCALAR", 5125)];
        gltf(json!({
            "nodes": [{"mesh": 0}],
            "meshes": [{"primitives": [{"attributes": {"POSITION": 0}, "indices": 1}]}],
            "accessors": accessors.map(|(count, shape, kind)| json!({"count": count, "type": shape, "componentType": kind})),
        }))
    };
    let chain: Vec<_> = (1..1002).map(|child| json!({"children": [child]})).chain([json!({})]).collect();
    image::GrayImage::new(16_385, 1).save(folder.path("wide.png")).unwrap();
    image::GrayImage::new(4096, 4096).save(folder.path("large.png")).unwrap();
    folder.write("wide.mtl", "newmtl skin\nmap_Kd wide.png");
    let each = |item: &dyn Fn(usize) -> Value| (0..257).map(item).collect::<Vec<_>>();
    let album = gltf(json!({
        "nodes": [{"mesh": 0}],
        "meshes": [{"primitives": each(&|index| json!({"attributes": {"POSITION": 0}, "material": index}))}],
        "accessors": [{"count": 3, "type": "VEC3", "componentType": 5126}],
        "materials": each(&|index| json!({"emissiveTexture": {"index": index}})),
        "textures": each(&|index| json!({"source": index})),
        "images": each(&|_| json!({"uri": "large.png"})),
    }));
    let fan = format!("f{}\n", " 1".repeat(50_002));
    let objects: String = (0..200_001).map(|index| format!("[[object]]\nname='{index}'\n")).collect();
    folder.write("hill.obj", format!("v 0 0 0\nv 1 0 0\nv 0 1 0\n{}", "f 1 2 3\n".repeat(30_300)));
    let hills: String = (0..1000).map(|index| format!("[[object]]\nname='{index}'\nmodel='hill.obj'\n")).collect();
    let tori: String = (0..50_000)
        .map(|index| format!("[[object]]\nname='{index}'\nshape={{kind='torus',radius=1,tube=0.2}}\n"))
        .collect();
    for (path, limit) in [
        (folder.write("tori.toml", format!("version = 1\n{tori}")), "30000000 triangles"),
        (folder.write("hills.toml", format!("version = 1\n{hills}")), "30000000 triangles"),
        (sparse("long.glb", (4 << 30) + 1), "4294967296 bytes in a file"),
        (sparse("long.toml", (64 << 20) + 1), "67108864 bytes in a scene file"),
        (folder.write("triangles.gltf", mesh(3, 90_000_003)), "30000000 triangles"),
        (folder.write("vertices.gltf", mesh(40_000_001, 3)), "40000000 vertices"),
        (folder.write("triangles.obj", format!("v 0 0 0\n{}", fan.repeat(601))), "30000000 triangles"),
        (folder.write("corners.obj", format!("v 0 0 0\nf{}", " 1".repeat(100_001))), "100000 corners"),
        (folder.write("nodes.gltf", gltf(json!({"nodes": vec![json!({}); 200_001]}))), "200000 nodes"),
        (folder.scene(&objects), "200000 nodes"),
        (folder.write("deep.gltf", gltf(json!({"nodes": chain}))), "1000 levels of nesting"),
        (folder.write("values.gltf", format!("[{}0]", "0,".repeat(8_000_001))), "8000000 values"),
        (folder.write("wide.obj", "mtllib wide.mtl\nusemtl skin\nv 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3"), "16384 pixels"),
        (folder.write("album.gltf", album), "4294967296 pixels in all"),
        (folder.write("bomb.planetoid", archive_stating(3, 0xf000_0000)), "8589934592 bytes once unpacked"),
        (folder.write("entry.planetoid", archive_stating(1, 0x1000_0001)), "268435456 bytes in a project's"),
    ] {
        let errors = capped(&[&"inspect", &path]);
        assert!(
            errors.contains(&format!("the limit of {limit}")) && errors.contains(&*path.to_string_lossy()),
            "{errors}"
        );
    }
}

/// The accessors say three vertices, and nothing follows the headers, so only these can have caused the refusal.
#[test]
fn draco_is_held_to_the_limits_by_its_header() {
    let varint =
        |number: u32| [0, 7, 14, 21].map(|shift| (number >> shift) as u8 & 0x7f | if shift < 21 { 0x80 } else { 0 });
    let sequential =
        |triangles, vertices| [&b"DRACO\x02\x02\x01\0\0\0"[..], &varint(triangles), &varint(vertices)].concat();
    let edgebreaker =
        |triangles, vertices| [&b"DRACO\x02\x02\x01\x01\0\0\0"[..], &varint(vertices), &varint(triangles)].concat();
    let cloud = [&b"DRACO\x02\x03\0\0\0\0"[..], &40_000_001_u32.to_le_bytes()].concat();
    let folder = Folder::new();
    for (data, primitives, limit) in [
        (sequential(1, 40_000_001), 1, "40000000 vertices"),
        (sequential(30_000_001, 3), 1, "30000000 triangles"),
        (edgebreaker(20_000_000, 40_000_001), 1, "40000000 vertices"),
        (edgebreaker(30_000_001, 20_000_000), 1, "30000000 triangles"),
        (edgebreaker(16_000_000, 8_000_000), 2, "30000000 triangles"),
        (cloud, 1, "40000000 vertices"),
    ] {
        folder.write("packed.bin", &data);
        let extensions = json!({"KHR_draco_mesh_compression": {"bufferView": 0, "attributes": {"POSITION": 0}}});
        let file = gltf(json!({
            "nodes": [{"mesh": 0}],
            "meshes": [{"primitives": vec![json!({"attributes": {"POSITION": 0}, "extensions": extensions}); primitives]}],
            "accessors": [{"count": 3, "type": "VEC3", "componentType": 5126}],
            "bufferViews": [{"buffer": 0, "byteLength": data.len()}],
            "buffers": [{"uri": "packed.bin", "byteLength": data.len()}],
        }));
        let errors = capped(&[&"inspect", &folder.write("packed.gltf", file)]);
        assert!(errors.contains(&format!("the limit of {limit}")) && errors.contains("packed.gltf"), "{errors}");
    }
}

/// An archive whose directory says that each entry unpacks to this many bytes.
fn archive_stating(entries: usize, size: u32) -> Vec<u8> {
    let mut archive = zip::ZipWriter::new(std::io::Cursor::new(Vec::new()));
    for name in &["scene.toml", "contents.json", "meshes/0.bin"][..entries] {
        archive.start_file(*name, zip::write::SimpleFileOptions::default()).unwrap();
        archive.write_all(&[0; 99]).unwrap();
    }
    let mut bytes = archive.finish().unwrap().into_inner();
    let records: Vec<usize> = (0..bytes.len()).filter(|&at| bytes[at..].starts_with(b"PK\x01\x02")).collect();
    records.into_iter().for_each(|at| bytes[at + 24..at + 28].copy_from_slice(&size.to_le_bytes()));
    bytes
}

#[test]
fn a_step_past_a_limit_is_refused_and_the_script_goes_on() {
    let folder = Folder::new();
    let mut steps = vec![
        json!({"do": "select", "object": "x".repeat(16 << 20)}),
        json!({"do": "drag", "points": vec![[0, 0, 0]; 100_001]}),
        json!({"do": "wait", "seconds": 3601}),
        json!({"do": "canvas", "object": "Cube", "resolution": 8193}),
        json!({"do": "canvas", "object": "Cube", "resolution": 64}),
    ];
    for depth in 0..18 {
        steps.push(json!({"do": "add_layer", "folder": true, "name": depth.to_string()}));
        steps.extend((depth > 0).then(|| json!({"do": "move_layer", "to": "into", "target": (depth - 1).to_string()})));
    }
    steps.push(json!({"do": "select_layer", "layer": "Layer"}));
    steps.extend(vec![json!({"do": "add_layer"}); 1005]);
    let script = folder.write("steps.jsonl", steps.iter().map(|step| format!("{step}\n")).collect::<String>());
    let errors = capped(&[&folder.scene(CUBE), &"--headless", &"--script", &script]);
    let limits =
        ["16777216 bytes in a script's line", "100000 samples", "0 to 3600", "1 to 8192", "16 folders", "1024 layers"];
    assert_eq!(errors.lines().count(), limits.len(), "{errors}");
    errors.lines().zip(limits).for_each(|(error, limit)| assert!(error.contains(limit), "{error}"));
}
