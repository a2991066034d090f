//! The menu that adds an object.

use egui::Ui;

use super::Desk;
use super::purpose::Purpose;
use super::theme::{Icon, worded};
use crate::editor::commands::SceneCommand;
use crate::forces::{Force, ForceKind};
use crate::geometry::{Ray, Shape, Vec3, turn_about};
use crate::material::Srgb;
use crate::scene::{Action, BodyKind, LevelRole, Light, LightKind, Occasion, Properties, SideOn, Sound, Trigger};
use crate::sound::BuiltIn;

/// What is chosen goes onto what the ray meets.
pub fn show(ui: &mut Ui, desk: &mut Desk, onto: Ray) {
    ui.set_width(300.0);
    ui.columns_const(|columns: &mut [Ui; 2]| {
        let groups = [[shapes(), forces_and_bodies()], [things_to_do(), lights_and_start()]];
        for (ui, groups) in columns.iter_mut().zip(groups) {
            for (index, group) in groups.into_iter().enumerate() {
                if index > 0 {
                    ui.separator();
                }
                for (icon, properties) in group {
                    if ui.button(worded(icon, &properties.name)).clicked() {
                        desk.send(SceneCommand::add(properties, onto));
                    }
                }
            }
        }
    });
    ui.separator();
    if ui.button(worded(Icon::FolderOpen, "Model…")).clicked() {
        desk.browse(Purpose::Import { onto });
    }
    if ui.button(worded(Icon::LibraryBig, "A shelf of models…")).clicked() {
        desk.browse(Purpose::Shelf);
    }
}

pub fn icon_of_shape(shape: &Shape) -> Icon {
    match shape {
        Shape::Sphere { .. } => Icon::Circle,
        Shape::Box { .. } => Icon::Box,
        Shape::Capsule { .. } => Icon::Pill,
        Shape::Plane { .. } => Icon::Square,
        Shape::Torus { .. } => Icon::Torus,
    }
}

fn solid(name: &str, shape: Shape, color: u32) -> Properties {
    Properties { shape: Some(shape), color: Srgb::hex(color), ..Properties::named(name) }
}

fn shapes() -> Vec<(Icon, Properties)> {
    Shape::ALL.iter().map(|shape| (icon_of_shape(shape), solid(shape.label(), *shape, 0xc9cede))).collect()
}

fn forces_and_bodies() -> Vec<(Icon, Properties)> {
    let cube = |side: f32| Shape::Box { size: [side; 3] };
    let alone = |name: &str, force: Force| Properties { forces: vec![force], ..Properties::named(name) };
    let zone = Force { kind: ForceKind::Zone, shape: Some(cube(4.0)), preview: true, ..Force::default() };
    let planet = solid("Planet", Shape::Sphere { radius: 3.0 }, 0x88aa66);
    vec![
        (Icon::Globe, Properties { forces: vec![Force { falloff: 3.0, ..Force::default() }], ..planet }),
        (Icon::Package, Properties { body: BodyKind::Dynamic, ..solid("Crate", cube(0.8), 0xc08a52) }),
        (Icon::Magnet, alone("Zone", zone.clone())),
        (Icon::ArrowUpDown, alone("Gravity field", Force { direction: Vec3::y(), overrides: true, ..zone })),
        (Icon::Magnet, alone("Point force", Force { kind: ForceKind::Point, preview: true, ..Force::default() })),
        (Icon::ArrowDown, alone("Global gravity", Force { kind: ForceKind::Global, ..Force::default() })),
        (Icon::GalleryHorizontal, Properties { side_on: Some(SideOn::default()), ..Properties::named("Side-on area") }),
    ]
}

fn things_to_do() -> Vec<(Icon, Properties)> {
    let with_role = |role, own: Properties| Properties { role: Some(role), body: BodyKind::None, ..own };
    let gold = |name: &str, radius: f32| Properties {
        metallic: Some(0.8),
        roughness: Some(0.3),
        ..solid(name, Shape::Sphere { radius }, 0xffc94d)
    };
    let beam =
        Properties { opacity: 0.4, ..solid("Checkpoint", Shape::Capsule { radius: 0.5, height: 3.0 }, 0xdfe8ff) };
    let trigger = |on, action| vec![Trigger { on, once: false, actions: vec![action] }];
    let switch = solid("Switch", Shape::Box { size: [0.4, 1.1, 0.4] }, 0xff8ad8);
    let haze =
        Properties { body: BodyKind::None, opacity: 0.2, ..solid("Trigger", Shape::Box { size: [2.0; 3] }, 0xff8ad8) };
    vec![
        (
            Icon::Gem,
            with_role(LevelRole::Pickup, Properties { scale: Vec3::new(1.0, 1.0, 0.25), ..gold("Pickup", 0.35) }),
        ),
        (Icon::Flame, with_role(LevelRole::Hazard, solid("Hazard", Shape::Box { size: [1.5, 0.2, 1.5] }, 0xff3b2e))),
        (Icon::Flag, with_role(LevelRole::Checkpoint, beam)),
        (Icon::Trophy, with_role(LevelRole::Goal, gold("Goal", 0.8))),
        (
            Icon::ToggleRight,
            Properties { trigger: trigger(Occasion::Use, Action::Sound(Sound::built_in(BuiltIn::Switch))), ..switch },
        ),
        (Icon::Zap, Properties { trigger: trigger(Occasion::Enter, Action::Say { text: "Hello".into() }), ..haze }),
        (Icon::Volume2, Properties { sound: Some(Sound::built_in(BuiltIn::Hum)), ..Properties::named("Sound") }),
    ]
}

fn lights_and_start() -> Vec<(Icon, Properties)> {
    let lamp = Light { color: Srgb::hex(0xffe2b8), ..Light::default() };
    let spot =
        Light { kind: LightKind::Spot, intensity: 20.0, inner_angle: 25.0, outer_angle: 35.0, ..Light::default() };
    let down = turn_about(Vec3::x(), -std::f32::consts::FRAC_PI_2);
    vec![
        (Icon::Lightbulb, Properties { light: Some(lamp), ..Properties::named("Lamp") }),
        (Icon::Flashlight, Properties { light: Some(spot), rotation: down, ..Properties::named("Spotlight") }),
        (Icon::PersonStanding, Properties { start: true, ..Properties::named("Player's start") }),
    ]
}
