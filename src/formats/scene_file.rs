//! The TOML scene file. Every error names the file, the line and the object.

use std::collections::{HashMap, HashSet};
use std::ops::Range;
use std::path::Path;
use std::sync::Arc;

use anyhow::{Context, Error, Result, anyhow, ensure};
use serde::de::{DeserializeOwned, IntoDeserializer};
use toml::Spanned;
use toml::de::{DeTable, DeValue};

use super::stage::Stage;
use super::{files, read_model, read_sky};
use crate::checked;
use crate::forces::ForceType;
use crate::jobs::Progress;
use crate::paint::{Channel, Place, SmartMaterial, Wearer};
use crate::scene::limits;
use crate::scene::{CanvasRequest, Object, canvas, links};
use crate::scene::{Lighting, Model, ObjectId, Properties, Scene, SkyName};
use crate::sky::Sky;

const VERSION: i64 = 1;
const SMART_RESOLUTION: u32 = 512;
/// The keys of an object that name something else.
const NAMING_KEYS: [&str; 5] = ["parent", "model", "linked_to", "part", "smart"];

type Value<'a> = Spanned<DeValue<'a>>;
/// Finds a model by its `model` key. It is also told which share of all the loading that model is.
type Load<'a> = dyn FnMut(&str, Range<f32>) -> Result<Arc<Model>> + 'a;

/// A project keeps an action whose object has been deleted, so that work can always be saved.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Origin {
    File,
    Project,
}

struct Reader<'a> {
    origin: Origin,
    path: &'a Path,
    text: &'a str,
    models: HashMap<String, Arc<Model>>,
    /// How many different models the objects name.
    model_count: usize,
    load: &'a mut Load<'a>,
}

/// What can be checked only once every object is in the scene.
struct Links {
    subject: String,
    parent: Option<Spanned<String>>,
    linked_to: Option<Spanned<String>>,
    smart: Option<Spanned<String>>,
    forces: Vec<Range<usize>>,
    trigger: Range<usize>,
}

pub fn read(path: &Path, warnings: &mut Vec<String>, stage: Stage) -> Result<Scene> {
    let text = files::read_text(path).map_err(|error| error.context(path.display().to_string()))?;
    let mut load = |name: &str, shares| read_model(&files::beside(path, name), warnings, stage.part(shares));
    let mut scene = parse(path, &text, &mut load, Origin::File)?;
    limits::check_size(&scene).with_context(|| path.display().to_string())?;
    super::sounds::read_named(&mut scene, path, warnings)?;
    if let SkyName::File(name) = &scene.lighting.environment.sky {
        let image = read_sky(&files::beside(path, name)).with_context(|| format!("{}: its sky", path.display()))?;
        scene.lighting.set_sky(Sky::Image(image));
    }
    for owner in scene.owners() {
        // The model's file may have lost it since, and the scene must still open.
        let variant = owner.properties.variant.as_ref().and_then(|name| owner.check_variant(name).err());
        let clip = owner.properties.animation.as_ref().and_then(|playback| owner.find_clip(&playback.clip).err());
        for error in variant.into_iter().chain(clip) {
            warnings.push(format!("{}: object \"{}\": {error}", path.display(), owner.name()));
        }
    }
    scene.refit_shapes();
    for id in Vec::from_iter(scene.owners().filter(|owner| owner.smart.is_some()).map(|owner| owner.id)) {
        dress(&mut scene, id).with_context(|| path.display().to_string())?;
    }
    note_as_dressed(&mut scene);
    Ok(scene)
}

/// Takes the paint that they now have for all that objects' `smart` keys stand for.
pub fn note_as_dressed(scene: &mut Scene) {
    for id in Vec::from_iter(scene.owners().filter(|owner| owner.smart.is_some()).map(|owner| owner.id)) {
        if let Some(Object { paint, smart: Some((_, as_dressed)), .. }) = scene.edit(id) {
            *as_dressed = paint.clone();
        }
    }
}

/// Lays the smart material that an object's `smart` key names.
fn dress(scene: &mut Scene, id: ObjectId) -> Result<()> {
    // A twin has dressed it already.
    if let Some(owner) = scene.get(id).filter(|owner| owner.link.is_some() && !owner.paint.channels.is_empty()) {
        let name_of = |owner: &Object| owner.smart.as_ref().map(|(name, _)| name.clone());
        let mut twins = scene.owners().filter(|twin| twin.link == owner.link && twin.smart.is_some());
        let is_agreed = twins.all(|twin| name_of(twin) == name_of(owner));
        ensure!(
            is_agreed,
            "object \"{}\": linked objects share their paint, so their `smart` must agree",
            owner.name()
        );
        return Ok(());
    }
    let request = CanvasRequest { resolution: Some(SMART_RESOLUTION), ..CanvasRequest::of(Channel::BASE_COLOR) };
    canvas::adopt(scene, &canvas::prepare_canvas(scene, id, &request, &Progress::default())?)?;
    let (scale, radius) = canvas::size_of(scene, id);
    let Some(Object { paint, smart: Some((name, _)), .. }) = scene.edit(id) else { return Ok(()) };
    let (sizes, bottom) =
        (paint.finest_sizes(), paint.layers.top().last().map_or(Place::Top, |base| Place::Above(base.id)));
    let wearer = Wearer { scale, radius, sizes: &sizes, read: &super::read_material };
    SmartMaterial::find(SmartMaterial::built_in(), name)?.lay(Arc::make_mut(paint), bottom, &wearer)?;
    links::share(scene, id);
    Ok(())
}

/// The scene's shapes have no meshes yet, and a sky's file is not read.
pub fn parse(path: &Path, text: &str, load: &mut Load, origin: Origin) -> Result<Scene> {
    Reader { origin, path, text, models: HashMap::new(), model_count: 0, load }.scene()
}

impl<'a> Reader<'a> {
    fn error(&self, span: Range<usize>, subject: &str, cause: impl std::fmt::Display) -> Error {
        let line = files::line_at(self.text, span.start);
        anyhow!("{}, line {line}: {subject}{cause:#}", self.path.display())
    }

    fn parse<T: DeserializeOwned>(&self, value: Value<'a>, subject: &str) -> Result<T> {
        let whole = value.span();
        serde_path_to_error::deserialize(value.into_deserializer()).map_err(|error| {
            let (key, message) = (error.path().to_string(), checked::with_suggestion(error.inner().message()));
            let key = key.rsplit("].").next().filter(|key| *key != "." && !message.starts_with("unknown key"));
            let cause = key.map_or_else(|| message.clone(), |key| format!("{key}: {message}"));
            self.error(error.inner().span().unwrap_or(whole), subject, cause)
        })
    }

    fn tables(&self, value: Option<Value<'a>>, key: &str) -> Result<Vec<Value<'a>>> {
        let Some(value) = value else { return Ok(Vec::new()) };
        match value.get_ref() {
            DeValue::Array(items) if items.iter().all(|item| item.get_ref().is_table()) => Ok(items.to_vec()),
            _ => Err(self.error(value.span(), "", format!("write each one under [[{key}]], with double brackets"))),
        }
    }

    fn scene(mut self) -> Result<Scene> {
        let parsed = DeTable::parse(self.text);
        let mut top =
            parsed.map_err(|error| self.error(error.span().unwrap_or_default(), "", error.message()))?.into_inner();
        let keys = ["version", "player", "camera", "environment", "sun", "force_type", "object"];
        let [version, player, camera, environment, sun, force_types, objects] = keys.map(|key| top.remove(key));
        let version = version.ok_or_else(|| self.error(0..0, "", "a scene file starts with `version = 1`"))?;
        let (span, version) = (version.span(), self.parse::<i64>(version, "version: ")?);
        if version != VERSION {
            return Err(self.error(
                span,
                "",
                format!("this is version {version}, and this Planetoid reads version {VERSION}"),
            ));
        }
        if let Some(key) = top.keys().next() {
            return Err(self.error(key.span(), "", checked::unknown("key", key.get_ref(), keys)));
        }
        let mut scene = Scene::default();
        let mut avatar = None;
        if let Some(mut player) = player {
            avatar = self.take::<String>(&mut player, "avatar", "player: ")?;
            scene.player = self.parse(player, "player: ")?;
        }
        scene.camera = camera.map(|camera| self.parse(camera, "camera: ")).transpose()?;
        scene.lighting = Lighting::of_keys(
            environment.map(|table| self.parse(table, "environment: ")).transpose()?.unwrap_or_default(),
            sun.map(|table| self.parse(table, "sun: ")).transpose()?.unwrap_or_default(),
        );
        self.define_types(&mut scene, self.tables(force_types, "force_type")?)?;
        self.add_objects(&mut scene, self.tables(objects, "object")?)?;
        if let Some(name) = avatar {
            let model = self.model(name.get_ref(), name.span(), "player: ")?;
            let (properties, model) = super::as_avatar(&model, Path::new(name.get_ref()))
                .map_err(|error| self.error(name.span(), "player: ", error))?;
            scene.add(properties, Some(model));
        }
        Ok(scene)
    }

    fn define_types(&self, scene: &mut Scene, tables: Vec<Value<'a>>) -> Result<()> {
        let types = Arc::make_mut(&mut scene.force_types);
        let mut defined = Vec::new();
        for table in tables {
            let (span, subject) = (table.span(), subject_of("force type", &table));
            let force_type: ForceType = self.parse(table, &subject)?;
            types.define(force_type.clone()).map_err(|error| self.error(span.clone(), &subject, error))?;
            defined.push((span, subject, force_type));
        }
        defined.into_iter().try_for_each(|(span, subject, defined)| {
            types.check(&defined).map_err(|error| self.error(span, &subject, error))
        })
    }

    fn add_objects(&mut self, scene: &mut Scene, tables: Vec<Value<'a>>) -> Result<()> {
        crate::limits::NODES.check(tables.len()).map_err(|error| self.error(0..0, "", error))?;
        let model_names = tables.iter().filter_map(|table| table.get_ref().get("model")?.get_ref().as_str());
        self.model_count = model_names.collect::<HashSet<_>>().len();
        let known: Vec<String> = checked::key_names::<Properties>().chain(NAMING_KEYS.map(String::from)).collect();
        let (mut objects, mut all_links) = (Vec::new(), Vec::new());
        let mut names = HashSet::new();
        for mut table in tables {
            let (span, subject) = (table.span(), subject_of("object", &table));
            let [parent, model, linked_to, smart] =
                ["parent", "model", "linked_to", "smart"].map(|key| self.take::<String>(&mut table, key, &subject));
            let part = self.take::<usize>(&mut table, "part", &subject)?;
            let forces = self.tables(table.get_ref().get("force").cloned(), "object.force")?;
            // A misspelt key is found here, where the keys that were taken out can be suggested too.
            let mut keys = table.get_ref().as_table().into_iter().flat_map(|table| table.keys());
            if let Some(key) = keys.find(|key| !known.iter().any(|known| known == key.get_ref())) {
                return Err(self.error(
                    key.span(),
                    &subject,
                    checked::unknown("key", key.get_ref(), known.iter().map(String::as_str)),
                ));
            }
            let trigger = span_of(&table, "trigger");
            let mut properties: Properties = self.parse(table, &subject)?;
            properties.check().map_err(|error| self.error(span.clone(), &subject, error))?;
            if !names.insert(properties.name.clone()) {
                return Err(self.error(span, &subject, "another object has this name"));
            }
            let mut model = model?.map(|name| self.model(name.get_ref(), name.span(), &subject)).transpose()?;
            if let Some(part) = part {
                let found = model.and_then(|model| model.part(*part.get_ref()));
                model = Some(Arc::new(
                    found.ok_or_else(|| self.error(part.span(), &subject, "its `model` has no such `part`"))?,
                ));
            }
            // A position may undo a model's map coordinates, which reading the model has done already.
            let origin = model.as_ref().and_then(|model| {
                model.belongings.map_origin.filter(|_| model.source.as_ref().is_some_and(|own| own.is_intact))
            });
            let undone = origin.map(|origin| properties.transform().point(origin.map(|part| part as f32).into()));
            properties.position =
                undone.filter(|own| own.norm() * 10.0 < properties.position.norm()).unwrap_or(properties.position);
            if model.is_some() && properties.shape.is_some() {
                return Err(self.error(span, &subject, "an object takes `shape` or `model`, not both"));
            }
            for (force, table) in properties.forces.iter().zip(&forces) {
                if let Some(name) = &force.model {
                    let stand_in = self.model(name, span_of(table, "model"), &subject)?;
                    scene.stand_ins.entry(name.clone()).or_insert_with(|| stand_in.stand_in());
                }
            }
            for name in properties.stand_ins().filter(|name| !scene.stand_ins.contains_key(*name)).collect::<Vec<_>>() {
                scene.stand_ins.insert(name.clone(), self.model(name, span.clone(), &subject)?.stand_in());
            }
            for (force, table) in properties.forces.iter().zip(&forces) {
                let known_type = scene.force_types.index_of(&force.type_name);
                known_type.map_err(|error| self.error(span_of(table, "type"), &subject, error))?;
            }
            all_links.push(Links {
                subject,
                parent: parent?,
                linked_to: linked_to?,
                smart: smart?,
                forces: forces.iter().map(Spanned::span).collect(),
                trigger,
            });
            objects.push((properties, model));
        }
        let ids = scene.add_all(objects);
        self.join(scene, ids, all_links)
    }

    fn join(&self, scene: &mut Scene, ids: Vec<ObjectId>, all_links: Vec<Links>) -> Result<()> {
        let by_name: HashMap<String, ObjectId> =
            scene.objects().iter().map(|object| (object.name().into(), object.id)).collect();
        // The scene's own search is slow, but its error suggests the name that was meant.
        let find = |scene: &Scene, name: &str| match by_name.get(name) {
            Some(&id) => Ok(id),
            None => scene.find(name).map(|object| object.id),
        };
        for (id, Links { subject, parent, linked_to, smart, forces, trigger }) in ids.into_iter().zip(all_links) {
            for action in scene
                .get(id)
                .filter(|_| self.origin == Origin::File)
                .into_iter()
                .flat_map(|own| own.properties.actions())
            {
                action
                    .check_in(scene)
                    .map_err(|error| self.error(trigger.clone(), &subject, error.context("trigger")))?;
            }
            if let Some((name, object)) = smart.zip(scene.edit(id)) {
                SmartMaterial::find(SmartMaterial::built_in(), name.get_ref())
                    .map_err(|error| self.error(name.span(), &subject, error))?;
                object.smart = Some((name.into_inner(), Arc::default()));
            }
            if let Some(name) = linked_to {
                let linked = find(scene, name.get_ref()).and_then(|original| links::link(scene, id, original));
                linked.map_err(|error| self.error(name.span(), &subject, error))?;
            }
            if let Some(name) = parent {
                let attached = find(scene, name.get_ref()).and_then(|parent| scene.set_parent(id, Some(parent)));
                attached.map_err(|error| self.error(name.span(), &subject, error))?;
            }
            for (force, span) in scene.get(id).into_iter().flat_map(|object| &object.properties.forces).zip(forces) {
                scene.check_force(id, force).map_err(|error| self.error(span, &subject, error))?;
            }
        }
        Ok(())
    }

    fn take<T: DeserializeOwned>(&self, table: &mut Value<'a>, key: &str, subject: &str) -> Result<Option<Spanned<T>>> {
        let DeValue::Table(table) = table.get_mut() else { return Ok(None) };
        let text = |value: Value<'a>| Ok(Spanned::new(value.span(), self.parse(value, &format!("{subject}{key}: "))?));
        table.remove(key).map(text).transpose()
    }

    fn model(&mut self, name: &str, span: Range<usize>, subject: &str) -> Result<Arc<Model>> {
        if !self.models.contains_key(name) {
            let (done, count) = (self.models.len() as f32, self.model_count.max(1) as f32);
            let model = (self.load)(name, done / count..(done + 1.0) / count)
                .map_err(|error| self.error(span, subject, error))?;
            self.models.insert(name.into(), model);
        }
        Ok(self.models[name].clone())
    }
}

fn subject_of(what: &str, table: &Value) -> String {
    let name = table.get_ref().get("name").and_then(|name| name.get_ref().as_str());
    name.map_or_else(|| format!("{what}: "), |name| format!("{what} \"{name}\": "))
}

fn span_of(table: &Value, key: &str) -> Range<usize> {
    table.get_ref().get(key).unwrap_or(table).span()
}
