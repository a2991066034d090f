//! Every key and every named value that a file of version 1 can hold. Each file here is read and written back, and must
//! come out as it went in, or for a project's paint as version 2 has it. So renaming a field or a variant in the program fails these tests. Never change them to fit.

use crate::common::*;
use crate::saving::{archive, entry};

const SCENE: &str = r##"version = 1

[player]
position = [1.0, 2.0, 3.0]
height = 2.0
mass = 80.0
walk_speed = 4.0
run_speed = 7.0
jump_height = 1.5
air_control = 0.5
slope_limit = 40.0
jetpack = false
fuel = 5.0
layer = 2

[camera]
eye = [0.0, 1.0, 5.0]
target = [0.0, 1.0, 0.0]

[[force_type]]
name = "wind"
color = "#102030"
mode = "force"
gravity = true
masked_by = ["acceleration", "force", "impulse", "velocity_change"]

[[object]]
name = "All"
shape = { kind = "sphere", radius = 2.0 }
position = [1.0, 2.0, 3.0]
rotation = [0.0, 1.0, 0.0, 0.0]
scale = [2.0, 2.0, 2.0]
visible = false
locked = true
color = "#405060"
opacity = 0.5
roughness = 0.25
metallic = 0.75
body = "dynamic"
collider = "mesh"
collider_shapes = [{ model = "card.obj", convex = true, position = [1.0, 0.0, 0.0], rotation = [0.0, 0.0, 0.0, 1.0], scale = [1.0, 2.0, 1.0] }]
mass = 3.0
friction = 0.5
bounce = 0.25
velocity = [1.0, 0.0, 0.0]
layer = 3
receives_forces = false
ignore_masks = true
spin = [0.0, 10.0, 0.0]
travel = [0.0, 0.0, 2.0]
period = 4.0
side_on = { size = [1.0, 2.0, 3.0], camera = [0.0, 0.0, 4.0] }
light = { kind = "spot", color = "#708090", intensity = 5.0, range = 6.0, inner_angle = 10.0, outer_angle = 20.0 }
start = true

[[object.force]]
kind = "zone"
type = "wind"
strength = 2.0
range = 3.0
falloff = 4.0
curve = "inverse_square"
importance = -2
override = true
additive = true
invert = true
enabled = false
preview = true
direction = [1.0, 0.0, 0.0]
world_axes = true
layers = [0, 2]
shape = { kind = "box", size = [1.0, 2.0, 3.0] }
within = [{ shape = { kind = "capsule", radius = 1.0, height = 3.0 }, convex = false, position = [0.0, 0.0, 0.0], rotation = [0.0, 0.0, 0.0, 1.0], scale = [1.0, 1.0, 1.0] }]

[[object.force]]
kind = "surface"
paint = "gravity"

[[object.force]]
kind = "surface"
model = "card.obj"

[[object.force]]
kind = "collider"

[[object.force]]
kind = "point"

[[object.force]]
kind = "global"

[[object]]
name = "Card"
parent = "All"
model = "card.obj"
body = "kinematic"
collider = "hull"

[[object]]
name = "Twin"
linked_to = "Card"
model = "card.obj"
body = "none"
collider = "compound"

[[object]]
name = "Plane"
shape = { kind = "plane", size = [1.0, 2.0] }
collider = "box"
light = { kind = "point", color = "#ffffff", intensity = 10.0, range = 0.0, inner_angle = 0.0, outer_angle = 45.0 }

[[object]]
name = "Torus"
shape = { kind = "torus", radius = 2.0, tube = 0.5 }
collider = "sphere"
light = { kind = "directional", color = "#ffffff", intensity = 10.0, range = 0.0, inner_angle = 0.0, outer_angle = 45.0 }

[[object]]
name = "Empty"
collider = "capsule"
"##;

/// The scene file as it is saved again.
fn resaved(text: &str) -> String {
    let folder = Folder::new();
    folder.write("card.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n");
    let again = folder.path("again.toml");
    App::open(&[folder.write("scene.toml", text)]).step(json!({"do": "save", "path": again}));
    std::fs::read_to_string(again).unwrap()
}

#[test]
fn a_scene_file_keeps_its_keys_and_values() {
    assert_eq!(resaved(SCENE), SCENE);
    for mode in ["impulse", "velocity_change", "none"] {
        let text = format!("version = 1\n\n[[force_type]]\nname = \"wind\"\nmode = \"{mode}\"\n");
        assert_eq!(resaved(&text), text);
    }
    // Defaults are read by their names too, though they are never written.
    let defaults = "version = 1\nforce_type = [{ name = 'wind', mode = 'acceleration' }]\n[[object]]\nname = 'A'\n\
                    body = 'fixed'\ncollider = 'auto'\nforce = [{ kind = 'point', curve = 'linear' }]";
    let wanted = "version = 1\n\n[[force_type]]\nname = \"wind\"\n\n[[object]]\nname = \"A\"\n\n[[object.force]]\nkind = \"point\"\n";
    assert_eq!(resaved(defaults), wanted);
}

#[test]
fn a_projects_description_keeps_its_keys_and_values() {
    // A node's numbers have the digits of an `f64`, and all others those of an `f32`.
    let light = |kind: &str| json!({"kind": kind, "color": "#102030", "intensity": 0.1_f32, "range": 2.0, "inner_angle": 3.0, "outer_angle": 4.0});
    let nodes = json!([
        {"keys": {"name": "Top", "position": [0.1_f32, 0.0, 0.0], "rotation": [0.0, 1.0, 0.0, 0.0], "scale": [2.0, 1.0, 1.0],
                  "visible": false, "light": light("spot"), "start": true},
         "parent": null, "parts": [["meshes/0.bin", 0]], "wires": ["meshes/0.bin"]},
        {"keys": {"name": "Lamp", "light": light("point")}, "parent": 0, "parts": []},
        {"keys": {"name": "Sun", "light": light("directional")}, "parent": 1, "parts": []},
    ]);
    let material = |alpha: Value, wrap: [&str; 2]| {
        let map = json!({"image": "images/1.png", "sampler": {"wrap": wrap, "nearest": true}, "uv_set": 1,
                         "offset": [0.1, 0.2], "rotation": 0.3, "scale": [2.0, 3.0]});
        json!({"name": "skin", "factors": {"base_color": [0.1, 0.2, 0.3, 0.4], "metallic": 0.5, "roughness": 0.6, "alpha": alpha},
               "emissive": [1.0, 2.0, 3.0], "normal_scale": 0.7, "occlusion_strength": 0.8, "double_sided": true,
               "unlit": false, "maps": [null, map, null, null, null]})
    };
    let materials = [
        material(json!("opaque"), ["repeat", "mirror"]),
        material(json!({"mask": 0.3}), ["clamp", "repeat"]),
        material(json!("blend"), ["mirror", "clamp"]),
    ];
    let layer = |blend: &str, content: Value| {
        let settings = json!({"name": blend, "visible": true, "locked": false, "opacity": 0.3, "alpha_lock": true, "blend": blend});
        json!({"settings": settings, "content": content})
    };
    let layers = [
        layer("add", json!({"pixels": [{"image": "layers/2.png", "tiles": [1]}, null, null]})),
        layer("overlay", json!({"folder": [layer("screen", json!("look")), layer("multiply", json!("look"))]})),
        layer("normal", json!("look")),
    ];
    let contents = json!({
        "version": 1,
        "models": {"model 0": {"nodes": nodes, "materials": materials, "source": ["/gone/thing.glb", 2], "rigged": true}},
        "stand_ins": {"hull": "meshes/0.bin"},
        "paint": {"Thing": {"uvs": ["own", "new", null],
                            "channels": [{"name": "moss", "sizes": [[128, 64], [1, 1], [1, 1]], "layers": layers}]}},
    });
    let scene = "version = 1\n\n[[object]]\nname = \"Thing\"\nmodel = \"model 0\"\n\n[[object.force]]\nkind = \"surface\"\nmodel = \"hull\"\n";
    let mut png = std::io::Cursor::new(Vec::new());
    image::RgbaImage::from_pixel(64, 64, [9; 4].into()).write_to(&mut png, image::ImageFormat::Png).unwrap();
    let positions: [f32; 9] = [0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 1.0, 0.0];
    let mut arrays: [&[u8]; 8] = [&[]; 8];
    (arrays[0], arrays[7]) = (bytemuck::cast_slice(&positions), bytemuck::cast_slice(&[0_u32, 1, 2]));
    let mesh = arrays.map(|array| [&(array.len() as u64).to_le_bytes(), array].concat()).concat();
    let project = archive(&[
        ("scene.toml", scene.as_bytes()),
        ("contents.json", contents.to_string().as_bytes()),
        ("meshes/0.bin", &mesh),
        ("images/1.png", png.get_ref()),
        ("layers/2.png", png.get_ref()),
    ]);
    let folder = Folder::new();
    let again = folder.path("again.planetoid");
    App::open(&[folder.write("all.planetoid", project)]).step(json!({"do": "save", "path": again}));

    // A stand-in is read as a mesh of its own, which takes the next number.
    let mut migrated = contents;
    migrated["version"] = 2.into();
    let layer = |blend: &str, content: Value, rasters: Option<Value>| {
        let mut sheet = json!({"channel": 0, "blend": blend});
        rasters.into_iter().for_each(|rasters| sheet["rasters"] = rasters);
        json!({"name": blend, "visible": true, "locked": false, "opacity": 0.3, "alpha_lock": true, "sheets": [sheet], "content": content})
    };
    let layers = [
        layer("add", json!("pixels"), Some(json!([{"image": "layers/2.png", "tiles": [1]}, null, null]))),
        layer(
            "overlay",
            json!({"folder": [layer("screen", json!("look"), None), layer("multiply", json!("look"), None)]}),
            None,
        ),
        layer("normal", json!("look"), None),
    ];
    let channel = json!({"name": "moss", "role": "free", "sizes": [[128, 64], [1, 1], [1, 1]]});
    migrated["paint"]["Thing"] = json!({"uvs": ["own", "new", null], "channels": [channel], "layers": layers});
    let wanted =
        migrated.to_string().replace(r#""hull":"meshes/0"#, r#""hull":"meshes/2"#).replace("layers/2", "layers/3");
    assert_eq!((entry(&again, "scene.toml"), entry(&again, "contents.json")), (scene.into(), wanted));
}

#[test]
fn the_paint_of_version_2_keeps_its_keys_and_values() {
    let roles = ["base_color", "emissive", "roughness", "metallic", "occlusion", "normal", "height", "free"];
    let blends = ["darken", "lighten", "soft_light", "color_dodge", "color_burn", "subtract", "color", "normal"];
    let channels = roles.map(|role| json!({"name": role, "role": role, "sizes": [[64, 64]]}));
    let mut sheets: Vec<Value> =
        blends.iter().zip(0..).map(|(blend, channel)| json!({"channel": channel, "blend": blend})).collect();
    sheets[0]["adjustment"] =
        json!({"black_point": 0.1, "white_point": 0.9, "gamma": 2.0, "hue": 30.0, "saturation": 0.5});
    let image = json!({"image": "patterns/1.png", "source": "/gone/grit.png", "size": 0.5, "depth": 0.01, "tint": [1, 2, 3], "component": 1, "inverted": true});
    let values = json!({"base_color": {"color": [4, 5, 6]}, "roughness": {"number": 0.5}, "height": {"image": image}});
    let mask = json!({"white": true, "enabled": false, "sizes": [[64, 64]], "rasters": [{"image": "layers/0.png", "tiles": [0]}]});
    let fill = json!({"name": "Grit", "visible": true, "locked": false, "opacity": 1.0, "alpha_lock": false, "mask": mask, "sheets": sheets,
                      "content": {"fill": {"values": values, "off": ["roughness"], "scale": [1.0, 2.0, 3.0]}}});
    let contents = json!({"version": 2, "models": {}, "stand_ins": {}, "paint": {"Ball": {"uvs": [null], "channels": channels, "layers": [fill]}}});
    let mut png = std::io::Cursor::new(Vec::new());
    image::RgbaImage::from_pixel(64, 64, [9; 4].into()).write_to(&mut png, image::ImageFormat::Png).unwrap();
    let project = archive(&[
        ("scene.toml", b"version = 1\n[[object]]\nname = 'Ball'\nshape = { kind = 'sphere' }\n"),
        ("contents.json", contents.to_string().as_bytes()),
        ("layers/0.png", png.get_ref()),
        ("patterns/1.png", png.get_ref()),
    ]);
    let folder = Folder::new();
    let again = folder.path("again.planetoid");
    App::open(&[folder.write("all.planetoid", project)]).step(json!({"do": "save", "path": again}));
    assert_eq!(entry(&again, "contents.json"), contents.to_string());
}

#[test]
#[cfg(target_os = "linux")]
fn a_preset_keeps_its_keys_and_values() {
    for (fill, gravity) in [("object", true), ("island", false), ("face", false)] {
        let brush = format!(
            "[brush]\ncolor = \"#ffffff\"\nsize = 0.25\nuv_size = 16.0\nhardness = 0.5\nopacity = 0.75\nflow = 0.5\n\
             spacing = 0.25\ntip = \"square\"\ntip_rotation = 10.0\nwidth = 0.5\nangle = 20.0\nfollow = true\n\
             scatter_across = 1.0\nscatter_along = 2.0\ncount = 3\njitter_size = 0.125\njitter_width = 0.25\n\
             jitter_hardness = 0.375\njitter_angle = 0.5\njitter_tip_rotation = 0.625\njitter_count = 0.75\n\
             pressure_size = false\npressure_flow = false\npressure_curve = 2.0\nstabiliser = 1.5\n\
             symmetry = [\"x\", \"y\", \"z\"]\nfill = \"{fill}\"\ngravity = {gravity}\n"
        );
        let file = |name: &str| format!("version = 1\nname = \"{name}\"\n\n{brush}");
        let folder = Folder::new();
        std::fs::create_dir_all(folder.path("planetoid/presets")).unwrap();
        folder.write("planetoid/presets/First.toml", file("First"));
        let steps = [
            json!({"do": "preset", "name": "First"}),
            // Choosing a preset leaves these two as the painter has them.
            json!({"do": "brush", "symmetry": ["x", "y", "z"], "fill": fill}),
            json!({"do": "save_preset", "name": "Second"}),
        ];
        let output = std::process::Command::new(env!("CARGO_BIN_EXE_planetoid"))
            .args(["--headless", "--script"])
            .arg(folder.write("steps", steps.map(|step| format!("{step}\n")).concat()))
            .env("XDG_CONFIG_HOME", folder.path(""))
            .output()
            .unwrap();
        assert!(output.status.success(), "{output:?}");
        assert_eq!(std::fs::read_to_string(folder.path("planetoid/presets/Second.toml")).unwrap(), file("Second"));
    }
}
