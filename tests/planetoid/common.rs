use std::path::{Path, PathBuf};

use image::RgbaImage;
pub use nalgebra::vector;
pub use serde_json::{Value, json};

pub type Vec3 = nalgebra::Vector3<f32>;
pub type Quat = nalgebra::UnitQuaternion<f32>;

pub const CUBE: &str = "[[object]]\nname = 'Cube'\nshape = { kind = 'box', size = [2, 2, 2] }\n";
pub const FLOOR: &str = "[[object]]\nname = 'Floor'\nshape = { kind = 'box', size = [60, 1, 60] }\nposition = [0, -0.5, 0]\nforce = [{ kind = 'global' }]\n";
pub const AT_ORIGIN: &str = "[player]\nposition = [0, 0, 0]\n";

pub struct Folder(tempfile::TempDir);

impl Folder {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) -> PathBuf {
        std::fs::write(self.path(name), contents).unwrap();
        self.path(name)
    }

    pub fn scene(&self, toml: &str) -> PathBuf {
        self.write("scene.toml", format!("version = 1\n{toml}"))
    }
}

/// Whatever takes script steps: a session, or the program in a window.
pub trait Steps {
    fn answer(&mut self, step: Value) -> Value;
    fn folder(&self) -> &Folder;

    #[track_caller]
    fn step(&mut self, step: Value) -> Value {
        let answer = self.answer(step.clone());
        assert_eq!(answer["ok"], true, "{step} gave {answer}");
        answer
    }

    #[track_caller]
    fn refusal(&mut self, step: Value) -> String {
        let answer = self.answer(step.clone());
        assert_eq!(answer["ok"], false, "{step} gave {answer}");
        answer["error"].as_str().unwrap().into()
    }

    fn act(&mut self, name: &str) -> Value {
        self.step(json!({"do": name}))
    }

    fn mode(&mut self, mode: &str) {
        self.step(json!({"do": "mode", "mode": mode}));
    }

    fn select(&mut self, name: &str) {
        self.step(json!({"do": "select", "object": name}));
    }

    fn camera(&mut self, eye: [f32; 3], target: [f32; 3]) {
        self.step(json!({"do": "camera", "eye": eye, "target": target}));
    }

    fn wait(&mut self, seconds: f32) -> Player {
        self.step(json!({"do": "wait", "seconds": seconds}));
        self.player()
    }

    fn walk(&mut self, movement: [f32; 2], seconds: f32) -> Player {
        self.step(json!({"do": "walk", "move": movement, "seconds": seconds}));
        self.player()
    }

    fn jump(&mut self, seconds: f32) -> Player {
        self.step(json!({"do": "walk", "jump": true, "seconds": seconds}));
        self.player()
    }

    /// With rays from one eye through each of the points.
    fn drag_from(&mut self, eye: [f32; 3], points: &[[f32; 3]]) {
        let ray = |point: &[f32; 3]| [eye, (Vec3::from(*point) - Vec3::from(eye)).into()].concat();
        self.step(json!({"do": "drag", "rays": points.iter().map(ray).collect::<Vec<_>>()}));
    }

    fn probe(&mut self, point: [f32; 3]) -> Vec3 {
        vec3(&self.step(json!({"do": "probe", "point": point}))["acceleration"])
    }

    fn object(&mut self, name: &str) -> Placed {
        let report = self.act("report");
        let object = report["objects"].as_array().unwrap().iter().find(|object| object["name"] == name).expect(name);
        let turn: [f32; 4] = serde_json::from_value(object["rotation"].clone()).unwrap();
        let rotation = Quat::new_unchecked(turn.into());
        Placed {
            position: vec3(&object["position"]),
            rotation,
            scale: vec3(&object["scale"]),
            is_asleep: object["asleep"] == true,
        }
    }

    fn player(&mut self) -> Player {
        let player = &self.act("report")["player"];
        let [feet, up, forward] = ["position", "up", "forward"].map(|key| vec3(&player[key]));
        Player {
            feet,
            up,
            forward,
            is_grounded: player["grounded"] == true,
            fuel: player["fuel"].as_f64().unwrap() as f32,
        }
    }

    fn screenshot(&mut self) -> RgbaImage {
        let path = self.folder().path("screenshot.png");
        self.step(json!({"do": "screenshot", "path": path}));
        read_png(path)
    }

    /// The first PNG of the selection.
    fn export(&mut self) -> RgbaImage {
        let path = self.folder().path("paint.png");
        read_png(self.step(json!({"do": "export", "path": path}))["paths"][0].as_str().unwrap())
    }
}

#[derive(Debug, PartialEq)]
pub struct Placed {
    pub position: Vec3,
    pub rotation: Quat,
    pub scale: Vec3,
    pub is_asleep: bool,
}

#[derive(Debug, PartialEq)]
pub struct Player {
    pub feet: Vec3,
    pub up: Vec3,
    pub forward: Vec3,
    pub is_grounded: bool,
    pub fuel: f32,
}

pub struct App(planetoid::Session, Folder);

impl App {
    pub fn open(files: &[PathBuf]) -> Self {
        Self(planetoid::Session::open(files).unwrap(), Folder::new())
    }

    pub fn of(toml: &str) -> Self {
        let folder = Folder::new();
        Self(planetoid::Session::open(&[folder.scene(toml)]).unwrap(), folder)
    }

    #[cfg(feature = "internals")]
    pub fn editor(&mut self) -> &mut planetoid::internals::Editor {
        planetoid::internals::editor_of(&mut self.0)
    }

    pub fn on_foot(toml: &str) -> Self {
        let mut app = Self::of(toml);
        app.mode("walk");
        app.wait(0.5);
        app
    }

    pub fn example(name: &str) -> Self {
        let mut app = Self::open(&[]);
        app.step(json!({"do": "example", "name": name}));
        app
    }
}

impl Steps for App {
    fn answer(&mut self, step: Value) -> Value {
        serde_json::from_str(&self.0.step(&step.to_string())).unwrap()
    }

    fn folder(&self) -> &Folder {
        &self.1
    }
}

pub fn vec3(value: &Value) -> Vec3 {
    serde_json::from_value::<[f32; 3]>(value.clone()).unwrap().into()
}

#[track_caller]
pub fn assert_near(found: Vec3, wanted: impl Into<Vec3>, within: f32) {
    let wanted = wanted.into();
    assert!((found - wanted).norm() <= within, "{found:?} is not within {within} of {wanted:?}");
}

pub fn read_png(path: impl AsRef<Path>) -> RgbaImage {
    image::open(path).unwrap().into_rgba8()
}

pub fn is_red(&image::Rgba([red, green, blue, _]): &image::Rgba<u8>) -> bool {
    red > 110 && green < red / 3 && blue < red / 3
}

pub fn count(image: &RgbaImage, test: impl Fn(&image::Rgba<u8>) -> bool) -> usize {
    image.pixels().filter(|pixel| test(pixel)).count()
}

/// Where a point is in a window of 1280 by 720 whose camera looks at `target`.
pub fn project(eye: [f32; 3], target: [f32; 3], point: [f32; 3]) -> (u32, u32) {
    let seen = nalgebra::Isometry3::look_at_rh(&eye.into(), &target.into(), &Vec3::y()) * nalgebra::Point3::from(point);
    let pixels = 360.0 / 25_f32.to_radians().tan() / -seen.z;
    ((640.0 + seen.x * pixels) as u32, (360.0 - seen.y * pixels) as u32)
}

/// A public sample model. They are not part of the project, so without one the test says that it is skipped. With
/// `REQUIRE_SAMPLE_MODELS=true`, as in `.ci/run`, it fails.
pub fn sample(name: &str) -> Option<PathBuf> {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("../shared/models").join(name);
    if path.exists() {
        return Some(path);
    }
    let reason = format!("../shared/models/{name} is missing");
    assert!(std::env::var("REQUIRE_SAMPLE_MODELS").as_deref() != Ok("true"), "this test must not be skipped: {reason}");
    // The harness names each thread after its test.
    say(&format!("skipped: {}: {reason}", std::thread::current().name().unwrap_or("a test")));
    None
}

/// One of the small files in `../shared/cases`, in the same way.
pub fn case(name: &str) -> Option<PathBuf> {
    sample(&format!("../cases/{name}"))
}

pub fn seed(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/seeds").join(name)
}

/// Past the harness, which hides what a passing test prints.
pub fn say(words: &str) {
    use std::io::Write;
    std::io::stderr().write_all(format!("{words}\n").as_bytes()).unwrap();
}
