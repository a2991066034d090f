//! The brush and all that share its cursor, on the model and in the UV view; and the marks of paintballs.

mod cursor;
mod eyedropper;
mod gesture;
mod limit;
mod plan;
mod targets;

use anyhow::{Context, Result, ensure};
use cursor::Cursor;
use gesture::{Brief, BrushGesture, InputSample};
use targets::Targets;

use super::{Claim, Hint, Mode, Remark, Tool, WorkSlice, Workbench};
use crate::editor::brushes::Paint;
use crate::editor::project::{PaintScope, Selection};
use crate::editor::simulation::Splash;
use crate::forces::Field;
use crate::geometry::{Affine, Ray, Vec2, Vec3};
use crate::input::Pointer;
use crate::paint::BrushKind;
use crate::render::DrawList;
use crate::scene::{EditKind, Object, ObjectId, Picked, UndoGroup};

#[derive(Default)]
pub struct BrushTool {
    gesture: Option<BrushGesture>,
    targets: Targets,
    /// Input that came after a stroke ended, while its dabs were still being laid.
    waiting: Vec<Pointer>,
    /// The last sample of the pointer, if it was pressed.
    pressed: Option<Pointer>,
    /// What makes one undo step of the strokes of one press, as a path goes from object to object.
    press: Option<UndoGroup>,
    /// The rest of this press does nothing.
    is_spent: bool,
    /// While a straight line is being aimed: its start.
    line: Option<Pointer>,
    /// Where the last stroke ended, on the surface.
    last_end: Option<Vec3>,
    cursor: Option<Cursor>,
    /// While a press chooses a limit: whether it adds to it.
    is_adding: Option<bool>,
}

impl Tool for BrushTool {
    fn claim(&self, bench: &Workbench) -> Claim {
        if bench.mode() == Mode::Paint { Claim::Mode } else { Claim::None }
    }

    /// Losing the pointer ends a stroke, and keeps it.
    fn point(&mut self, bench: &mut Workbench, pointer: Option<&Pointer>) {
        let may_press = self.is_in_gesture() || bench.project.is_free();
        let pressed = pointer.copied().filter(|pointer| pointer.is_pressed && may_press);
        let is_picking = self.gesture.is_none()
            && (bench.brushes.kind == BrushKind::Eyedropper || pointer.is_some_and(|pointer| pointer.modifiers.snap));
        self.cursor = pointer.and_then(|pointer| {
            Some(Cursor::new(bench, pointer, self.find_under(bench, pointer, is_picking)?, self.cursor))
        });
        if self.gesture.as_ref().is_some_and(|gesture| !gesture.is_held || gesture.brief.texture_set.is_some()) {
            if pressed.is_some() || self.waiting.last().is_some_and(|last| last.is_pressed) {
                self.waiting.push(pointer.copied().unwrap_or(Pointer::along(Ray::new(Vec3::zeros(), Vec3::y()))));
            }
            return;
        }
        let earlier = std::mem::replace(&mut self.pressed, pressed);
        let Some(pointer) = pressed else { return self.release(bench, earlier) };
        if earlier.is_none() {
            (self.press, self.is_adding) = (Some(UndoGroup::fresh()), None);
        }
        let (kind, under) =
            (bench.brushes.kind, self.cursor.filter(|cursor| cursor.takes_paint).map(|cursor| cursor.picked));
        if kind == BrushKind::Limit {
            self.is_adding =
                under.and_then(|picked| limit::choose(bench, picked, &pointer, self.is_adding)).or(self.is_adding);
        } else if kind == BrushKind::Clone && (is_picking || bench.brushes.source.is_none()) {
            bench.brushes.source = under.map(|picked| picked.point).or(bench.brushes.source);
            self.is_spent = true;
        } else if is_picking && self.line.is_none() {
            self.pick_color(bench, &pointer);
        } else if earlier.is_none() && pointer.modifiers.straight && !self.is_spent {
            self.line = Some(pointer);
        } else if !self.is_spent && self.line.is_none() {
            if let (None, Some(Cursor { picked, takes_paint: false, .. })) = (earlier, self.cursor) {
                let owner = bench.scene().get(picked.object).map(Object::owner);
                let is_other_part = owner == bench.project.selected().map(Object::owner);
                bench
                    .remarks
                    .extend(owner.map(|owner| Remark::NotSelected(if is_other_part { picked.object } else { owner })));
            }
            self.advance(bench, earlier, pointer);
        }
    }

    fn is_in_gesture(&self) -> bool {
        self.gesture.is_some() || !self.waiting.is_empty()
    }

    fn cancel(&mut self, bench: &mut Workbench) {
        self.waiting.clear();
        self.line = None;
        self.is_spent = self.pressed.is_some();
        bench.simulation.paintballs.forget_splashes();
        if self.gesture.take().is_some() {
            bench.project.document.roll_back();
        }
    }

    fn draw(&self, bench: &Workbench, list: &mut DrawList) {
        if bench.mode() == Mode::Paint {
            cursor::draw_mirrors(bench, &mut list.overlay);
            limit::draw(bench, &mut list.overlay);
        }
        let Some(cursor) = &self.cursor else { return };
        Cursor { takes_paint: self.refusal(bench).is_none(), ..*cursor }.draw(bench, self.pressed.is_some(), list);
        let end = cursor.picked.point;
        let start_of = |start: Pointer| start.tip.or(start.ray.map(|ray| ray.at((end - ray.origin).norm())));
        if let Some(start) = self.line.and_then(start_of) {
            cursor::outline(&mut list.overlay, &[start, end]);
        }
    }

    fn hint(&self, bench: &Workbench) -> Hint {
        let project = &bench.project;
        let is_on_mask = project.active_layer().is_some_and(|layer| project.active.edits_mask_of(layer));
        let action = match bench.brushes.kind {
            BrushKind::Brush if is_on_mask && bench.brushes.destination().is_none() => "Drag to reveal the layer",
            BrushKind::Eraser if is_on_mask && bench.brushes.destination().is_none() => "Drag to hide the layer",
            BrushKind::Brush => bench.brushes.destination().map_or("Drag to paint", |destination| destination.hint),
            BrushKind::Eraser => "Drag to erase",
            BrushKind::Fill => "Click or drag to fill",
            BrushKind::Eyedropper => "Click to pick a colour",
            BrushKind::Smudge => "Drag to smudge",
            BrushKind::Blur => "Drag to blur",
            BrushKind::Clone if bench.brushes.source.is_none() => "Click where the clone is to take its paint from",
            BrushKind::Clone => "Drag to clone; Ctrl+click for another source",
            BrushKind::Limit => "Click or drag over what the tools are to keep to",
        };
        let keys = if bench.simulation.is_on_foot() {
            "<smaller_brush> <larger_brush>: size     <eraser>: eraser     Shift: straight line     Ctrl: pick a colour     <walking>: walk     Right drag: look"
        } else {
            "<smaller_brush> <larger_brush>: size     <eraser>: eraser     <symmetry>: symmetry     Shift: straight line     Ctrl: pick a colour     Right or Alt drag: orbit     Wheel: zoom"
        };
        Hint::new(self.refusal(bench).unwrap_or(action.into()), keys)
    }

    fn is_touching(&self) -> bool {
        self.pressed.is_some() && self.gesture.is_some() && self.cursor.is_some_and(|cursor| cursor.takes_paint)
    }

    fn work(&mut self, bench: &mut Workbench, slice: &WorkSlice) {
        self.lay_paint(bench, slice);
        while slice.may_begin
            && slice.has_time()
            && !self.is_in_gesture()
            && let Some(splash) = bench.simulation.paintballs.take_splash()
        {
            self.begin_mark(bench, splash);
            self.lay_paint(bench, slice);
        }
    }

    fn progress(&self) -> Option<(&'static str, f32)> {
        Some(("Getting ready to paint", self.gesture.as_ref()?.preparing()?))
    }
}

impl BrushTool {
    /// Whether a stroke in the UV view is waiting for its next points.
    pub fn is_held_in_image(&self) -> bool {
        self.gesture.as_ref().is_some_and(|gesture| gesture.is_held && gesture.brief.texture_set.is_some())
    }

    /// Whether paintballs have landed whose marks are not laid yet.
    pub fn is_splashing(&self, bench: &Workbench) -> bool {
        bench.simulation.paintballs.has_splashes()
            || self.gesture.as_ref().is_some_and(|gesture| gesture.brief.burst.is_some())
    }

    /// Uses the tool on one material's image of the selection. With `hold`, the next call goes on with the same stroke.
    pub fn drag_in_image(
        &mut self,
        bench: &mut Workbench,
        texture_set: usize,
        points: &[(Vec2, f32)],
        is_curved: bool,
        hold: bool,
    ) -> Result<()> {
        let is_for_model = matches!(bench.brushes.kind, BrushKind::Clone | BrushKind::Limit);
        ensure!(
            !is_for_model || points.is_empty() || self.is_held_in_image(),
            "this tool works on the model, and not in the UV view"
        );
        if bench.brushes.kind == BrushKind::Eyedropper && !self.is_held_in_image() {
            bench.project.selected_owner().context("nothing is selected")?;
            if let Some(&(uv, _)) = points.last() {
                eyedropper::pick_in_image(bench, texture_set, uv);
            }
            if !hold {
                bench.brushes.kind = BrushKind::Brush;
            }
            return Ok(());
        }
        if self.gesture.is_none() && !points.is_empty() {
            let owner = bench.project.selected_owner().context("nothing is selected")?;
            ensure!(texture_set < owner.slots.len(), "it has no material at index {texture_set}");
            self.begin_stroke(bench, owner.id, Some(texture_set))?;
        }
        if let Some(gesture) = &mut self.gesture {
            for &(uv, pressure) in points {
                gesture.take(InputSample::InImage { uv, pressure, is_curved }, &mut self.targets);
            }
            gesture.is_held = hold;
        }
        Ok(())
    }

    /// Why the surface under the cursor would take no paint, if it would not.
    pub fn refusal(&self, bench: &Workbench) -> Option<String> {
        let (cursor, project) = (self.cursor?, &bench.project);
        let object = bench.scene().get(cursor.picked.object)?;
        let owner = bench.scene().get(object.owner())?;
        if !cursor.takes_paint {
            let is_other_part = project.selected().is_some_and(|selected| selected.owner() == owner.id);
            return Some(format!(
                "{} is not selected, so it takes no paint",
                if is_other_part { object } else { owner }.name()
            ));
        }
        if matches!(bench.brushes.kind, BrushKind::Eyedropper | BrushKind::Limit) || bench.modifiers.snap {
            return None;
        }
        if bench.scene().is_locked(owner.id) {
            return Some(format!("{} is locked", owner.name()));
        }
        let name =
            bench.brushes.destination().map_or(project.active.channel_name(owner), |destination| destination.channel);
        plan::layer_for(&bench.brushes.paint(), owner, owner.paint.channel(name)?, &project.active)
            .err()
            .map(|error| error.to_string())
    }

    /// What the cursor's dab would reach.
    pub fn scope_under_cursor(&self, bench: &Workbench) -> Option<PaintScope> {
        Some(scope_of(bench, bench.scene().get(self.cursor?.picked.object)?.owner()))
    }

    /// All that takes paint, if that is settled. Paint with a destination of its own goes wherever it is pointed, and so
    /// does the first stroke while several models are selected.
    fn only(&self, bench: &Workbench) -> Option<PaintScope> {
        let active = bench.project.selected().map(Object::owner);
        let is_other = |&id: &ObjectId| bench.scene().get(id).map(Object::owner) != active;
        let roams = bench.brushes.destination().is_some() || bench.project.selection.all().iter().any(is_other);
        if roams && !bench.is_isolated() {
            self.gesture.as_ref().map(|gesture| gesture.brief.scope.clone())
        } else {
            bench.project.paint_scope()
        }
    }

    /// What is under the brush, and whether paint can go there.
    fn find_under(&self, bench: &Workbench, pointer: &Pointer, is_picking: bool) -> Option<(Picked, bool)> {
        let only = self.only(bench).filter(|_| !is_picking || bench.is_isolated());
        match bench
            .under(pointer, false, |object| only.as_ref().is_none_or(|only| only.contains(bench.scene(), object)))
        {
            Some(wanted) => Some((wanted, true)),
            None if only.is_none() || bench.is_isolated() => None,
            None => bench.under(pointer, false, |_| true).map(|other| (other, false)),
        }
    }

    fn pick_color(&mut self, bench: &mut Workbench, pointer: &Pointer) {
        if let Some(Cursor { picked, takes_paint: true, .. }) = self.cursor {
            eyedropper::pick_on_surface(bench, picked, pointer);
        }
        self.is_spent = true;
    }

    /// Takes the stroke from one pressed pointer on to the next, and begins it once it meets something.
    fn advance(&mut self, bench: &mut Workbench, from: Option<Pointer>, to: Pointer) {
        let only = self.only(bench);
        let is_wanted = |object: &Object| only.as_ref().is_none_or(|only| only.contains(bench.scene(), object));
        let met = bench.under(&to, false, is_wanted);
        self.last_end = met.map(|picked| picked.point).or(self.last_end);
        let roams = bench.brushes.destination().is_some();
        let is_new = self.gesture.is_none();
        if is_new {
            // A quick stroke can cross a thing between two samples that both miss it.
            let crossed =
                || rays_between(&from?, &to).find_map(|ray| bench.layout().pick(bench.scene(), &ray, is_wanted));
            let first = met.filter(|_| roams).or_else(crossed).or(met);
            let Some(object) = first.and_then(|picked| bench.scene().get(picked.object)) else { return };
            if let Err(error) = self.begin_stroke(bench, object.owner(), None) {
                bench.remarks.push(Remark::Refused(error));
                self.is_spent = true;
            }
        }
        let Some(gesture) = &mut self.gesture else { return };
        let owner = gesture.brief.scope.owner;
        let (start, now) = (gesture.brief.start.pose, bench.layout().placement(owner).pose);
        let back = if now == start { Affine::default() } else { (start * now.inverse()).affine() };
        // A dragged fill takes in all that the pointer passes over, however fast it goes.
        let swept = from.filter(|_| to.is_curved && gesture.brief.paint.ink.kind == BrushKind::Fill);
        let swept =
            swept.into_iter().flat_map(|from| rays_between(&from, &to)).map(|ray| Pointer { ray: Some(ray), ..to });
        for pointer in from.filter(|_| is_new).into_iter().chain(swept).chain([to]) {
            let (ray, tip) = (pointer.ray.map(|ray| back.ray(&ray)), pointer.tip.map(|tip| back.point(tip)));
            gesture.take(InputSample::OnModel(Pointer { ray, tip, ..pointer }), &mut self.targets);
        }
        // A path that has come to another object ends on this one, and takes up the same pointer again there.
        let is_on_another = || {
            let front = bench.under(&to, false, |_| true).and_then(|picked| bench.scene().get(picked.object));
            front.is_some_and(|object| object.owner() != owner && !bench.scene().is_locked(object.id))
        };
        if roams && !bench.is_isolated() && self.pressed.is_some() && is_on_another() {
            gesture.is_held = false;
            self.pressed = from.or(self.pressed);
            self.waiting.push(to);
        }
    }

    /// A straight line is laid now. One that was only a click goes on from the last stroke's end.
    fn release(&mut self, bench: &mut Workbench, last: Option<Pointer>) {
        if let Some((start, end)) = self.line.take().zip(last) {
            let onto = |point: Vec3| Pointer {
                ray: end.ray.map(|ray| Ray::new(ray.origin, (point - ray.origin).normalize())),
                tip: end.tip.map(|_| point),
                ..end
            };
            let is_click = (start.ray, start.tip) == (end.ray, end.tip);
            let start = self.last_end.filter(|_| is_click).map_or(start, onto);
            self.advance(bench, Some(start), end);
        }
        if std::mem::take(&mut self.is_spent) && bench.brushes.kind == BrushKind::Eyedropper {
            bench.brushes.kind = BrushKind::Brush;
        }
        if let Some(gesture) = &mut self.gesture {
            gesture.is_held = false;
        }
    }

    fn begin_stroke(&mut self, bench: &mut Workbench, owner: ObjectId, texture_set: Option<usize>) -> Result<()> {
        self.open(bench, scope_of(bench, owner), bench.brushes.paint(), texture_set)?;
        bench.brushes.remember_color();
        if let Some(destination) = bench.brushes.destination() {
            bench.project.active.choose_channel(owner, destination.channel);
        }
        if bench.project.selected().map(Object::owner) != Some(owner) {
            let is_member = |id: &ObjectId| bench.scene().get(*id).is_some_and(|object| object.owner() == owner);
            let members: Selection = bench.project.selection.all().iter().copied().filter(is_member).collect();
            bench.project.selection = if members.all().is_empty() { Selection::of(owner) } else { members };
        }
        Ok(())
    }

    /// A gesture of one dab. What is gone or locked takes none, silently.
    fn begin_mark(&mut self, bench: &mut Workbench, Splash { landing, paint, burst }: Splash) {
        let Some(owner) = bench.scene().get(landing.object).map(Object::owner) else { return };
        let (point, normal) = landing.placed(bench.layout());
        let ray = Ray::new(point + normal * (paint.ink.brush.size / 2.0), -normal);
        if self.open(bench, PaintScope::whole(owner), paint, None).is_ok()
            && let Some(gesture) = &mut self.gesture
        {
            gesture.take(InputSample::OnModel(Pointer::along(ray)), &mut self.targets);
            gesture.is_held = false;
            gesture.brief.burst = Some(burst);
        }
    }

    /// Starts a gesture, and its transaction.
    fn open(
        &mut self,
        bench: &mut Workbench,
        scope: PaintScope,
        paint: Paint,
        texture_set: Option<usize>,
    ) -> Result<()> {
        let id = scope.owner;
        let destination = paint.destination;
        let start = bench.layout().placement(id);
        let stance = bench.layout().stance(id).cloned();
        let region = bench.brushes.limit.clone().filter(|(owner, _)| *owner == id).map(|(_, region)| region);
        let source = bench.brushes.source.filter(|_| paint.ink.kind == BrushKind::Clone);
        let bounds = bench.layout().bounds_of_members(bench.scene(), id);
        ensure!(
            source.is_none_or(|source| bounds.grown(bounds.radius() * 0.1).contains(source)),
            "the clone's source is not on this object"
        );
        let field = || Field::new(bench.simulation.world().field().producers().to_vec(), &bench.scene().force_types);
        let gravity =
            (paint.ink.brush.drip > 0.0 && paint.ink.kind == BrushKind::Brush).then(|| field().into_gravity());
        let project = &mut bench.project;
        let owner = project.scene().get(id).context("the object is gone")?;
        let channel = destination.map_or(project.active.channel_name(owner), |destination| destination.channel);
        let walker_height = project.scene().player.height;
        let force =
            destination.and_then(|destination| destination.missing_force(&owner.properties.forces, walker_height));
        let brief = Brief {
            scope,
            request: project.canvas_request(channel),
            paint,
            start,
            stance,
            texture_set,
            burst: None,
            region,
            gravity,
            source,
        };
        self.gesture = Some(BrushGesture::begin(brief, project.scene(), &project.active, &mut self.targets)?);
        project.document.begin();
        if let Some(force) = force {
            project.document.scene.edit(id).context("the object is gone")?.properties.forces.push(force);
        }
        Ok(())
    }

    /// Lays queued paint for as long as there is time, and commits a stroke that has ended.
    fn lay_paint(&mut self, bench: &mut Workbench, slice: &WorkSlice) {
        let Some(gesture) = self.gesture.take() else { return };
        let scene = &mut bench.project.document.scene;
        let worked = gesture
            .when_prepared(scene, &bench.project.active, &mut self.targets, &mut bench.remarks)
            .and_then(|mut gesture| Ok((gesture.work(scene, &mut self.targets, || slice.has_time())?, gesture)));
        match worked {
            Ok((false, gesture)) => self.gesture = Some(gesture),
            Ok((true, BrushGesture { brief, .. })) => {
                let kind = match brief.paint.ink.kind {
                    _ if brief.burst.is_some() => EditKind::Paintballs,
                    BrushKind::Eraser => EditKind::Erase,
                    BrushKind::Fill => EditKind::Fill,
                    BrushKind::Smudge => EditKind::Smudge,
                    BrushKind::Blur => EditKind::Blur,
                    BrushKind::Clone => EditKind::Clone,
                    BrushKind::Brush | BrushKind::Eyedropper | BrushKind::Limit => EditKind::Paint,
                };
                bench.commit(kind, brief.burst.or(self.press.filter(|_| brief.texture_set.is_none())));
                for pointer in std::mem::take(&mut self.waiting) {
                    self.point(bench, Some(&pointer));
                }
            }
            Err(error) => {
                bench.remarks.push(Remark::Refused(error));
                self.cancel(bench);
                bench.project.document.roll_back();
            }
        }
    }
}

/// A painted path goes over all of a model, whichever part is selected.
fn scope_of(bench: &Workbench, owner: ObjectId) -> PaintScope {
    if bench.brushes.destination().is_some() && !bench.is_isolated() {
        PaintScope::whole(owner)
    } else {
        PaintScope::selected(bench.scene(), &bench.project.selection, owner)
    }
}

fn rays_between(from: &Pointer, to: &Pointer) -> impl Iterator<Item = Ray> + use<> {
    const RAYS: u8 = 64;
    let part = |(from, to): (Ray, Ray)| {
        let shares = (0..RAYS).map(|ray| f32::from(ray) / f32::from(RAYS));
        shares
            .map(move |share| Ray::new(from.origin.lerp(&to.origin, share), from.direction.lerp(&to.direction, share)))
    };
    from.ray.zip(to.ray).filter(|(from, to)| from != to).into_iter().flat_map(part)
}
