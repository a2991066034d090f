//! A seeded monkey: random commands, mouse input and headset input, in every mode.
//!
//! It runs in rounds of 500 steps, each from an example, and saves and reopens on the way and at the end.
//! `MONKEY_STEPS` sets how many steps there are in all, and `MONKEY_SEED` the first round.

use fastrand::Rng;
use peak_alloc::PeakAlloc;
use planetoid::Session;
use planetoid::internals::{
    Command, Cursor, Editor, Hand, Headset, Input, Modifiers, Origin, Pose, Progress, Quat, Steering, Vec2, Vec3,
    editor_of, open, save,
};
use serde_json::{Value, json};

const ROUND: u64 = 500;
const UNDO_BUDGET: usize = 2;
/// The most that a round may hold at once, and may leave behind, in bytes.
const MEMORY_BUDGET: usize = 1 << 30;
const LEFT_BEHIND: usize = 64 << 20;

#[global_allocator]
static HEAP: PeakAlloc = PeakAlloc;

struct Monkey {
    random: Rng,
    input: Input,
}

impl Monkey {
    fn number(&mut self, most: f32) -> f32 {
        (self.random.f32() * 2.0 - 1.0)
            * most
            * if self.random.u8(..60) == 0 { self.pick(&[0.0, 1e-4, 300.0]) } else { 1.0 }
    }

    fn point(&mut self, most: f32) -> [f32; 3] {
        [(); 3].map(|()| self.number(most))
    }

    fn pick<T: Clone>(&mut self, choices: &[T]) -> T {
        choices[self.random.usize(..choices.len())].clone()
    }

    fn command(&mut self, editor: &Editor) -> Value {
        let names: Vec<&str> = editor.scene().objects().iter().map(|object| object.name()).chain(["Nothing"]).collect();
        let (object, other, on) = (self.pick(&names), self.pick(&names), self.random.bool());
        let (point, way, share) = (self.point(8.0), self.point(1.0), self.random.f32());
        let (eye, channel) = (editor.view().pose, self.pick(&["base_color", "gravity", "normal", "roughness", "mask"]));
        let ray =
            |aside: [f32; 3]| [eye.position, eye.forward() + Vec3::from(aside) * 0.3].map(<[f32; 3]>::from).concat();
        let shapes = [
            json!({"kind": "box", "size": way.map(f32::abs)}),
            json!({"kind": "sphere", "radius": share}),
            json!({"kind": "plane", "size": [3, 3]}),
            Value::Null,
        ];
        let (shape, body) = (self.pick(&shapes), self.pick(&["fixed", "dynamic", "kinematic", "none"]));
        let kind = self.pick(&["surface", "collider", "zone", "point", "global"]);
        let plain = [
            "undo",
            "undo",
            "redo",
            "cancel",
            "frame",
            "delete",
            "make_unique",
            "reset",
            "keep",
            "restart",
            "play_from_here",
            "reverse_gravity",
            "pick_up",
            "throw",
            "put_down",
            "duplicate_layer",
            "delete_layer",
            "merge_down",
            "delete_channel",
            "report",
        ];
        match self.random.u8(..51) {
            49 if share < 0.3 => {
                json!({"do": "bind", "shortcut": self.pick(&["undo", "jump", "eraser"]), "key": self.pick(&["E", "Ctrl+K", "none"])})
            }
            49 if share < 0.6 => {
                json!({"do": "set", "object": object, "sound": on.then(|| json!({"name": "hum", "range": 9}))})
            }
            49 => {
                json!({"do": "player", "avatar": on.then_some(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/seeds/rigged.gltf"))})
            }
            50 if share < 0.3 => json!({"do": "predict_jump", "position": point, "forward": way, "run": on}),
            50 if share < 0.6 => {
                json!({"do": "rename_channel", "channel": channel, "name": self.pick(&["mask", "wear"])})
            }
            50 if share < 0.8 => json!({"do": "reload", "object": object}),
            50 => json!({"do": "shelf", "path": on.then_some(concat!(env!("CARGO_MANIFEST_DIR"), "/assets"))}),
            45 => {
                json!({"do": "set", "object": object, "role": self.pick(&["pickup", "hazard", "checkpoint", "goal"])})
            }
            46 => {
                let action = match self.pick(&["flip", "show", "hide", "teleport"]) {
                    "teleport" => json!({"do": "teleport", "to": other}),
                    name => json!({"do": name, "object": other}),
                };
                let occasion = self.pick(&["enter", "leave", "use", "paintball"]);
                json!({"do": "set", "object": object, "trigger": [{"on": occasion, "once": on, "actions": [action]}]})
            }
            47 => json!({"do": "scatter", "object": object, "on": other, "count": 3, "solid": share < 0.2}),
            48 if share < 0.3 => json!({"do": "scatter_brush", "object": on.then_some(object), "radius": 0.5}),
            48 => json!({"do": self.pick(&["use", "unscatter"])}),
            0..3 => json!({"do": "mode", "mode": self.pick(&["edit", "walk", "paint", "paint"])}),
            3..5 => json!({"do": "select", "object": object, "toggle": share < 0.2}),
            5..11 => json!({"do": self.pick(&plain)}),
            11 => {
                json!({"do": "add", "shape": shape, "position": point, "body": body, "spin": way, "start": share < 0.1})
            }
            12 if share < 0.3 => {
                // Attaching a far object to a tiny one asks for a position that no file can hold.
                let (reach, size) = (self.pick(&[1.0, 1e3, 1e5]), self.pick(&[1.0, 1e-4, 1e-7]));
                json!({"do": "set", "object": object, "position": point.map(|part| part * reach), "scale": [size, size, size]})
            }
            12 => {
                json!({"do": "set", "object": object, "position": point, "scale": self.point(2.0), "rotation": [way[0], way[1], way[2], share]})
            }
            13 => {
                json!({"do": "set", "object": object, "body": body, "visible": share < 0.8, "locked": share < 0.1, "collider": self.pick(&["auto", "hull", "box", "sphere", "capsule"])})
            }
            14 => json!({"do": "duplicate", "linked": on}),
            15 => json!({"do": "reparent", "object": object, "parent": on.then_some(other)}),
            16 => {
                json!({"do": "add_force", "object": object, "kind": kind, "strength": self.number(20.0), "direction": way, "additive": on, "falloff": share})
            }
            17 => json!({"do": self.pick(&["flip", "remove_force", "make_planet"]), "object": object}),
            18 => json!({"do": "canvas", "object": object, "channel": channel, "resolution": self.random.u32(1..128)}),
            19 => {
                json!({"do": "add_layer", "folder": share < 0.3, "blend": self.pick(&["normal", "normal", "multiply", "overlay"])})
            }
            20 => json!({"do": "set_layer", "opacity": share, "alpha_lock": share < 0.1, "visible": share < 0.9}),
            21 => json!({"do": "move_layer", "to": self.pick(&["up", "down", "out"])}),
            22 => {
                json!({"do": "brush", "tool": self.pick(&["brush", "brush", "eraser", "fill", "eyedropper"]), "size": share * 2.0 + 0.05, "hardness": share,
                    "align": self.pick(&["surface", "view"]), "fill": self.pick(&["object", "part", "material", "color", "island", "face"])})
            }
            23 => json!({"do": "preset", "name": self.pick(&["Round", "Gravity", "Chisel", "Spatter"])}),
            24 | 25 => {
                json!({"do": "drag", "rays": [ray(way), ray(self.point(1.0))], "snap": share < 0.2, "curved": share > 0.5})
            }
            26 => json!({"do": "uv_drag", "points": [[share, way[0]], [way[1], way[2]]]}),
            27 => json!({"do": self.pick(&["simulate", "launcher"]), "on": on}),
            28 => json!({"do": "shoot", "from": point, "velocity": self.point(10.0)}),
            29 => json!({"do": "push", "object": object, "vector": point}),
            30 => {
                json!({"do": "view", "third_person": on, "field": share < 0.05, "isolate": share > 0.9, "flat": on, "mask": share > 0.5, "uv": share < 0.3})
            }
            31 => {
                json!({"do": "frame_options", "snap": on, "drop": share < 0.3, "pivot": self.pick(&["opposite", "centre", "origin"])})
            }
            32 => json!({"do": "player", "height": share * 3.0 + 0.2, "jetpack": on}),
            33 if on => {
                json!({"do": "environment", "sky": self.pick(&["space", "studio", "day", "sunset"]), "rotation": point[0] * 30.0, "exposure": (share < 0.5).then_some(way[0])})
            }
            33 if share < 0.5 => json!({"do": "sun", "direction": way, "intensity": share * 9.0}),
            33 => json!({"do": "set", "object": object, "light": {"intensity": share * 100.0, "shadows": share < 0.8}}),
            34 => json!({"do": "brush", "material": on.then(|| self.material())}),
            35 => json!({"do": self.pick(&["add_layer", "set_layer"]), "fill": self.material()}),
            36 => json!({"do": "mask", "start": self.pick(&["black", "white"]), "edit": share < 0.7}),
            37 => json!({"do": "mask", self.pick(&["edit", "enabled", "invert", "apply", "remove"]): share < 0.8}),
            38 => {
                json!({"do": "set_layer", "hue": point[0] * 20.0, "black_point": share, "blend": self.pick(&["color", "soft_light", "color_burn", "subtract"])})
            }
            39 if on => json!({"do": "canvas", "height": true, "uv": (share < 0.2).then_some("unwrap")}),
            39 => json!({"do": self.pick(&["merge_down", "duplicate_layer"])}),
            40 if share < 0.3 => json!({"do": "add_layer", "smart": self.pick(&["Snow", "Dust"])}),
            40 => {
                json!({"do": "mask", "generator": on.then(|| json!({"kind": self.pick(&["edges", "cavities", "noise", "settled", "runoff"])}))})
            }
            41 => {
                json!({"do": self.pick(&["add_layer", "set_layer"]), "decal": {"text": object, "position": on.then_some(point), "depth": share}})
            }
            42 if share < 0.5 => {
                json!({"do": "bake", "map": self.pick(&["occlusion", "normal", "curvature", "id"]), "from": on.then_some(object), "resolution": 32, "samples": 16})
            }
            42 if share < 0.6 => json!({"do": "clear_limit"}),
            42 if share < 0.7 => {
                json!({"do": "import", "path": concat!(env!("CARGO_MANIFEST_DIR"), "/tests/seeds/rigged.gltf")})
            }
            42 if share < 0.75 => json!({"do": "units", "object": object, "unit": self.pick(&["m", "cm"]), "up": "z"}),
            42 => {
                json!({"do": "animate", "clip": self.pick(&[Some("Lift"), Some("Swell"), None]), "time": share, "play": on})
            }
            43 => {
                json!({"do": "brush", "tool": self.pick(&["smudge", "blur", "clone", "limit", "brush"]), "source": on.then_some(point), "drip": share})
            }
            _ if share < 0.1 => json!({"do": "resume"}),
            _ if share > 0.6 => json!({"do": self.pick(&["copy", "cut", "paste", "paste", "group", "select_all"])}),
            _ if share < 0.4 => {
                json!({"do": "camera", "view": self.pick(&["front", "left", "top"]), "orthographic": share < 0.3})
            }
            _ => json!({"do": "camera", "eye": self.point(20.0), "target": way}),
        }
    }

    fn material(&mut self) -> Value {
        match self.random.u8(..4) {
            0 => json!(self.pick(&["Gold", "Planks", "Rusty iron"])),
            1 => json!({"height": self.number(0.03)}),
            _ => {
                json!({"base_color": "#3080c0", "roughness": self.random.f32(), "emissive": "#201000", "height": self.number(0.01)})
            }
        }
    }

    fn pose(&mut self, reach: f32) -> Pose {
        Pose::new(Vec3::from(self.point(reach)) + Vec3::y() * 1.4, Quat::from_scaled_axis(Vec3::from(self.point(0.8))))
    }

    fn hand(&mut self) -> Option<Hand> {
        let [pulls, grip, stick_click, lower, upper, is_lost] =
            [2, 4, 12, 12, 12, 20].map(|odds| self.random.u8(..odds) == 0);
        let (aim, stick) = (self.pose(0.5), Vec3::from(self.point(1.0)).xy().map(|part| part.clamp(-1.0, 1.0)));
        (!is_lost).then_some(Hand {
            skeleton: None,
            aim,
            trigger: f32::from(pulls),
            grip,
            stick,
            stick_click,
            lower,
            upper,
        })
    }

    /// Buttons stay as they are for a few frames, or nothing would ever be dragged.
    fn frame(&mut self, in_headset: bool) -> &Input {
        if self.random.u8(..6) == 0 {
            let [run, jump, is_using, is_pressed, from_centre, snap, straight] =
                [3, 5, 4, 2, 8, 8, 8].map(|odds| self.random.u8(..odds) == 0);
            let headset = Headset { head: self.pose(0.2), hands: [self.hand(), self.hand()], ..Headset::default() };
            self.input = Input {
                seconds: self.pick(&[0.011, 0.011, 0.004, 0.05]),
                cursors: vec![Cursor {
                    place: Vec2::new(self.random.f32(), self.random.f32()).add_scalar(-0.5),
                    is_pressed,
                    pressure: self.random.f32(),
                }],
                steering: Steering {
                    turn: Vec3::from(self.point(0.03)).xy(),
                    zoom: self.number(0.02).clamp(-1.0, 1.0),
                    is_turning: snap,
                    ..Steering::default()
                },
                movement: Vec3::from(self.point(1.0)).map(|part| part.clamp(-1.0, 1.0)),
                modifiers: Modifiers { from_centre, snap, straight },
                is_pen_inverted: self.random.u8(..12) == 0,
                headset: in_headset.then_some(headset),
                run,
                jump,
                is_using,
            };
        }
        let nudge = Vec3::from(self.point(0.02));
        self.input.cursors.iter_mut().for_each(|cursor| cursor.place += nudge.xy());
        self.input
            .headset
            .iter_mut()
            .flat_map(|headset| &mut headset.hands)
            .flatten()
            .for_each(|hand| hand.aim.position += nudge);
        &self.input
    }
}

fn take(session: &mut Session, step: Value) -> Value {
    let answer: Value = serde_json::from_str(&session.step(&step.to_string())).unwrap();
    assert_eq!(answer["ok"], true, "{step} gave {answer}");
    answer
}

fn check(editor: &Editor) {
    let (view, list, _) = (editor.view().pose, editor.draw_list(), editor.soundscape());
    assert!(view.affine().matrix().iter().all(|value| value.is_finite()), "the view is {view:?}");
    assert!(
        editor.bench.simulation.on_foot().is_none_or(|walker| (walker.feet() + walker.up()).norm().is_finite()),
        "the walker is lost"
    );
    assert!(
        list.meshes.iter().all(|draw| draw.placed.matrix().iter().all(|value| value.is_finite())),
        "a mesh is nowhere"
    );
    assert!(
        editor.bench.project.document.bytes_before_last_step() <= UNDO_BUDGET << 20
            && editor.bench.simulation.paintballs.count() <= 128
    );
}

#[track_caller]
fn wait(editor: &mut Editor, input: &Input, is_busy: impl Fn(&Editor) -> bool) {
    let start = std::time::Instant::now();
    while is_busy(editor) {
        assert!(start.elapsed().as_secs() < 120, "it is stuck");
        editor.update(input);
        std::thread::sleep(std::time::Duration::from_micros(200));
    }
}

/// Returns how many commands were carried out.
fn round(seed: u64, folder: &std::path::Path) -> usize {
    let mut monkey = Monkey { random: Rng::with_seed(seed), input: Input::default() };
    let mut session = Session::open::<&str>(&[]).unwrap();
    take(
        &mut session,
        json!({"do": "example", "name": monkey.pick(&["welcome", "gallery", "side-on", "orbits", "room"])}),
    );
    take(
        &mut session,
        json!({"do": "settings", "undo_budget": UNDO_BUDGET, "comfort": monkey.pick(&["blink", "smooth", "outside"])}),
    );
    let (editor, mut done) = (editor_of(&mut session), 0);
    editor.bench.project.largest_texture = 128;
    editor.bench.project.composites.may_lag = seed % 2 == 1;
    for step in 0..ROUND {
        if monkey.random.u8(..3) == 0 {
            _ = Command::parse(&monkey.command(editor).to_string()).map(|command| editor.send(command, Origin::Script));
        } else {
            editor.update(monkey.frame((seed + step / 200).is_multiple_of(3)));
        }
        // A job is waited for, so that a seed is the same run on any machine but for how paint is spread over frames.
        let headset = monkey.input.headset.map(|headset| Headset { head: headset.head, ..Headset::default() });
        wait(editor, &Input { headset, ..Input::default() }, |editor| {
            editor.busy().is_some() || !editor.bench.simulation.world().is_ready()
        });
        check(editor);
        for answer in editor.outbox.answers.drain(..) {
            assert!(!format!("{answer:?}").contains("internal error"), "{answer:?}");
            done += usize::from(answer.is_ok());
        }
        assert!(editor.outbox.notices.drain(..).all(|notice| !notice.text.contains("internal error")));
        editor.outbox.requests.clear();
        if step % 50 == 49 && !editor.tools.is_in_gesture() {
            let path = folder.join("midway.planetoid");
            save(editor.scene(), &path, &Progress::default()).unwrap();
            let reopened = open(&[path], &Progress::default()).unwrap();
            let scene = editor.scene();
            assert_eq!(reopened.scene.objects().len(), scene.objects().len());
            // There is one warning for each action that has lost its object, and no other.
            let actions = scene.owners().flat_map(|owner| owner.properties.actions());
            let orphans = actions.filter(|action| action.check_in(scene).is_err()).count();
            assert_eq!(reopened.warnings.len(), orphans, "{:?}", reopened.warnings);
        }
    }
    // Every button is let go, which lays a straight line that was being aimed.
    editor.update(&Input::default());
    wait(editor, &Input::default(), |editor| {
        editor.tools.is_in_gesture() || editor.is_splashing() || editor.has_commands()
    });
    editor.outbox.answers.clear();

    let [first, second] = ["first.planetoid", "second.planetoid"].map(|name| folder.join(name));
    take(&mut session, json!({"do": "save", "path": first}));
    let mut reopened = Session::open(&[&first]).unwrap();
    take(&mut reopened, json!({"do": "save", "path": second}));
    assert!(std::fs::read(&first).unwrap() == std::fs::read(&second).unwrap(), "it reopened as another project");
    let describe = |session: &mut Session| {
        let objects = editor_of(session).scene().objects().iter();
        let mut all: Vec<_> =
            objects.map(|object| (object.name().to_owned(), object.properties.position, object.is_painted())).collect();
        all.sort_by(|a, b| a.0.cmp(&b.0));
        all
    };
    assert_eq!(describe(&mut session), describe(&mut reopened));
    done
}

fn within_memory(seed: u64, folder: &std::path::Path) -> usize {
    HEAP.reset_peak_usage();
    let done = round(seed, folder);
    // Large things are freed on other threads.
    let ended = std::time::Instant::now();
    while HEAP.current_usage() >= LEFT_BEHIND && ended.elapsed().as_secs() < 30 {
        std::thread::sleep(std::time::Duration::from_millis(20));
    }
    let (most, left) = (HEAP.peak_usage(), HEAP.current_usage());
    println!("seed {seed} held {} MiB at most, and left {} KiB", most >> 20, left >> 10);
    assert!(most < MEMORY_BUDGET && left < LEFT_BEHIND, "it took too much memory");
    done
}

#[test]
fn a_monkey_breaks_nothing() {
    let setting = |name: &str, default: u64| std::env::var(name).map_or(default, |value| value.parse().unwrap());
    let (first, rounds, folder) =
        (setting("MONKEY_SEED", 0), setting("MONKEY_STEPS", 5000) / ROUND, tempfile::tempdir().unwrap());
    let results: Vec<_> = (first..first + rounds)
        .map(|seed| std::panic::catch_unwind(|| within_memory(seed, folder.path())).map_err(|_| seed))
        .collect();
    let (done, failed): (usize, Vec<_>) =
        (results.iter().flatten().sum(), results.iter().filter_map(|result| result.err()).collect());
    assert!(failed.is_empty(), "these seeds failed: {failed:?}");
    assert!(done as u64 > rounds * ROUND / 8, "only {done} commands worked");
    println!("{} steps, of which {done} were commands that worked", rounds * ROUND);
}
