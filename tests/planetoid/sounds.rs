//! What the player hears.

use crate::common::*;

/// The root mean square in the left ear and in the right.
fn listen(app: &mut App, seconds: f32) -> [f32; 2] {
    let path = app.folder().path("heard.wav");
    app.step(json!({"do": "listen", "path": path, "seconds": seconds}));
    let samples: Vec<i16> = hound::WavReader::open(path).unwrap().samples().map(Result::unwrap).collect();
    assert!((samples.len() as f32 / 96_000.0 - seconds).abs() < 0.02);
    let power = |ear: usize| {
        samples.iter().skip(ear).step_by(2).map(|&level| (f32::from(level) / 32_768.0).powi(2)).sum::<f32>()
    };
    [0, 1].map(|ear| (power(ear) * 2.0 / samples.len() as f32).sqrt())
}

fn beside(x: f32, sound: &str) -> String {
    format!("[[object]]\nname = 'Radio'\nposition = [{x}, 0, 0]\nsound = {{ {sound} }}\n")
}

#[test]
fn a_sound_on_the_left_is_louder_in_the_left_ear_also_upside_down() {
    let planet = "[[object]]\nname = 'Planet'\nshape = { kind = 'sphere', radius = 2 }\nforce = [{}]\n";
    for (y, x) in [(2.0, -8.0), (2.0, 8.0), (-2.0, -8.0), (-2.0, 8.0)] {
        let start = format!("[[object]]\nname = 'Start'\nstart = true\nposition = [0, {y}, 0]\n");
        let mut app = App::on_foot(&format!("{planet}{start}{}", beside(x, "name = 'hum'")));
        let walker = app.wait(1.0);
        assert!(walker.up.y * y > 1.9);
        let [left, right] = listen(&mut app, 0.5);
        let (near, far) = if walker.forward.cross(&walker.up).x * x < 0.0 { (left, right) } else { (right, left) };
        assert!(near > far * 1.5 && far > 0.0, "{left} {right} at {y}, {x}");
    }
}

#[test]
fn standing_is_silent_a_landing_is_not_and_the_volume_counts() {
    let mut app = App::on_foot(&format!("{AT_ORIGIN}{FLOOR}"));
    app.wait(0.5);
    assert_eq!(listen(&mut app, 0.3), [0.0; 2]);
    let [loud, soft] = [1.0, 0.25].map(|volume| {
        app.step(json!({"do": "settings", "volume": volume}));
        app.jump(0.05);
        app.wait(0.5);
        listen(&mut app, 1.0)[0]
    });
    assert!(loud > 0.003 && (loud / soft - 4.0).abs() < 0.2, "{loud} {soft}");
}

#[test]
fn a_users_sound_is_kept_in_the_project_and_one_that_is_damaged_or_elsewhere_is_a_warning() {
    let mut app = App::on_foot(&format!("{AT_ORIGIN}{FLOOR}{}", beside(3.0, "name = 'hum'")));
    listen(&mut app, 1.0);
    let (folder, outside) = (Folder::new(), app.folder().path("heard.wav"));
    std::fs::copy(&outside, folder.path("own.wav")).unwrap();
    folder.write("damaged.ogg", "OggS");
    for (path, warning) in
        [("damaged.ogg", Some("damaged.ogg")), (outside.to_str().unwrap(), Some("outside")), ("own.wav", None)]
    {
        let scene =
            folder.scene(&format!("{AT_ORIGIN}{FLOOR}{}", beside(3.0, &format!("path = '{path}', music = true"))));
        let warnings = app.step(json!({"do": "open", "path": scene}))["warnings"].to_string();
        assert!(warnings.contains(warning.unwrap_or("[]")), "{warnings}");
        assert_eq!(listen(&mut app, 0.3)[1] > 0.01, warning.is_none());
    }
    app.step(json!({"do": "save", "path": folder.path("kept.planetoid")}));
    std::fs::remove_file(folder.path("own.wav")).unwrap();
    assert!(listen(&mut App::open(&[folder.path("kept.planetoid")]), 0.3)[1] > 0.01);
}
