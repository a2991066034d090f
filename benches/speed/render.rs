//! Two eyes of a headset, with the draw calls and the time of each pass.
//!
//! A pass is timed by waiting for frames with and without it, which works on every adapter.

use anyhow::Result;
use planetoid::internals::{
    DrawList, Gpu, PICTURE_FORMAT, Pose, Quality, RenderTarget, Renderer, Vec3, View, editor_of,
};
use serde_json::{Value, json};

use crate::common::*;

const EYE: [u32; 2] = [2064, 2208];

pub fn eyes() -> Result<Value> {
    let gpu = Gpu::open(Gpu::new_instance(), None)?;
    let (texture, mut report) =
        (gpu.picture("eyes", EYE, 2, PICTURE_FORMAT)?, json!({"adapter": gpu.adapter.get_info().name}));
    for (name, files, mode) in [
        ("welcome", vec![], "walk"),
        ("Zdm2Level", vec![shared(LEVEL)], "walk"),
        ("spheres", vec![shared(SPHERES)], "edit"),
    ] {
        let mut session = open(&files)?;
        step(&mut session, json!({"do": "mode", "mode": mode}))?;
        step(&mut session, json!({"do": "wait", "seconds": 0.1}))?;
        let (editor, aspect) = (editor_of(&mut session), EYE[0] as f32 / EYE[1] as f32);
        let (View { pose, near, .. }, mut list) = (editor.view(), editor.draw_list());
        let (angle, apart) = if mode == "walk" { (1.7, 0.032) } else { (0.9, near) };
        let views = [-apart, apart]
            .map(|x| View::symmetric(Pose::new(pose.point(Vec3::x() * x), pose.rotation), angle, aspect, near));
        for (level, quality) in [("high", Quality::High), ("low", Quality::Low)] {
            let mut renderer = Renderer::new(&gpu, PICTURE_FORMAT);
            renderer.set_quality(quality);
            let mut draw = |list: &DrawList| {
                let target = RenderTarget {
                    texture: &texture,
                    depth: None,
                    views: &views,
                    pixels_per_point: 2.0,
                    billboards: &[],
                };
                let mut submitting = 0.0;
                let time = seconds(|| {
                    submitting = seconds(|| {
                        renderer.draw(list, &target);
                        Ok(())
                    })?;
                    gpu.finish()
                })?;
                anyhow::Ok((time * 1e3, submitting * 1e3, renderer.draw_calls))
            };
            let sky = median_of(|| Ok(draw(&DrawList::default())?.0))?;
            let calls = draw(&list)?.2;
            let (still, submitting) = (median_of(|| Ok(draw(&list)?.0))?, draw(&list)?.1);
            let moving = median_of(|| {
                list.meshes[0].placed.translation.x += 1e-5;
                Ok(draw(&list)?.0)
            })?;
            report[name][level] = json!({
                "shadow_calls": calls.shadows, "shadow_ms": moving - still, "survey_calls": calls.survey,
                "eye_calls": calls.views, "eye_ms": still,
                "sky_alone_ms": sky, "submit_ms": submitting,
            });
        }
    }
    Ok(report)
}
