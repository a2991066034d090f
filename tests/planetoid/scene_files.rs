use crate::common::*;

#[test]
fn a_fault_is_named_with_its_file_line_and_object() {
    for (line, wanted) in [
        ("direction = [0, 0, 0]", "direction: a direction cannot be zero"),
        ("range = -2", "range: -2 is out of range"),
        ("strength = nan", "NaN is not a finite number"),
        ("falloff = inf", "inf is not a finite number"),
        ("type = 'impuls'", "did you mean `impulse`?"),
        ("kind = 'zoen'", "did you mean `zone`?"),
        ("strenght = 3", "did you mean `strength`?"),
        ("layers = [40]", "layers go from 0 to 31"),
        ("model = 'gone.obj'", "gone.obj: no such file"),
    ] {
        let folder = Folder::new();
        let error =
            planetoid::Session::open(&[folder.scene(&format!("{CUBE}[[object.force]]\nenabled = true\n{line}\n"))])
                .err()
                .unwrap()
                .to_string();
        assert!(error.contains("scene.toml, line 7: object \"Cube\": ") && error.contains(wanted), "{error}");
    }
}

#[test]
fn files_as_people_save_them_read_like_clean_ones() {
    let folder = Folder::new();
    std::fs::create_dir(folder.path("мои models")).unwrap();
    folder.write("мои models/Tri.OBJ", "\u{feff}v 0 0 0\r\nv 2 0 0 # a corner\r\n\r\nv 0 2 0\r\nf 1 2 3");
    let scene = folder.write("Scene.TOML", "\u{feff}version = 1\r\n\r\n[[object]]\r\nname = 'A'\r\nmodel = 'мои models\\Tri.OBJ'\r\nforce = [{ strength = 5 }]");
    assert_near(App::open(&[scene]).probe([0.5, 0.5, 1.0]), [0.0, 0.0, -5.0], 1e-5);
}

#[test]
fn the_camera_frames_a_model_of_any_size() {
    for side in [0.05, 500.0] {
        let mut app = App::of(&format!(
            "[[object]]\nname = 'Cube'\ncolor = '#ff0000'\nposition = [{side}, 0, 0]\nshape = {{ kind = 'box', size = {:?} }}\n",
            [side; 3]
        ));
        let picture = app.screenshot();
        let rows: Vec<u32> = picture
            .enumerate_pixels()
            .filter(|(x, _, pixel)| (200..980).contains(x) && is_red(pixel))
            .map(|(_, y, _)| y)
            .collect();
        let (top, bottom) = (rows[0], rows[rows.len() - 1]);
        assert!(top > 45 && bottom < 685 && bottom - top > 400, "{side} m spans {top} to {bottom}");
    }
}
