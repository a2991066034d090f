//! A list of files to open from and export to. It is our own, so that it works in a headset, with no keyboard.

use std::path::{Path, PathBuf};

use egui::{Align, Button, Layout, Ui};

use super::purpose::Purpose;
use super::theme::{self, Icon, worded};
use super::{Desk, form, texture_export};
use crate::editor::Editor;
use crate::formats::{self, ExportPreset};

#[derive(Default)]
pub struct Browsing {
    pub open: Option<Browser>,
    /// Where the user last chose a file to read, and one to export.
    pub read_from: Option<PathBuf>,
    exported_to: Option<PathBuf>,
    pack: bool,
    preset: ExportPreset,
}

impl Browsing {
    /// A project belongs beside the user's other projects, and not among the models that it was made from.
    pub fn begin(&mut self, purpose: Purpose, editor: &Editor) {
        let own = editor.bench.project.file().and_then(Path::parent);
        let folder = match purpose.writes() {
            None => self.read_from.as_deref().or(own),
            Some("toml" | formats::PROJECT) => {
                let recent = editor.preferences.recent_files.iter().find(|file| formats::is_saveable(file));
                own.or(recent.and_then(|file| file.parent()))
            }
            Some(_) => self.exported_to.as_deref().or(own).or(self.read_from.as_deref()),
        };
        self.open = Some(Browser::new(purpose, editor, folder.filter(|folder| folder.is_dir())));
    }

    fn remember(&mut self, purpose: &Purpose, chosen: &Path) {
        let folder = chosen.parent().map(Path::to_owned);
        match purpose.writes() {
            None => self.read_from = folder,
            Some("toml" | formats::PROJECT) => {}
            Some(_) => self.exported_to = folder,
        }
    }
}

pub struct Browser {
    purpose: Purpose,
    folder: PathBuf,
    /// Folders first. Each with whether it is one.
    entries: Result<Vec<(bool, PathBuf)>, String>,
    /// A name in `folder`, or a whole path.
    name: String,
    is_new: bool,
}

impl Browser {
    fn new(purpose: Purpose, editor: &Editor, folder: Option<&Path>) -> Self {
        let mut browser =
            Self { purpose, folder: PathBuf::new(), entries: Ok(Vec::new()), name: String::new(), is_new: true };
        browser.enter(folder.map_or_else(|| std::env::current_dir().unwrap_or_default(), Path::to_owned));
        if let Some(extension) = browser.purpose.writes() {
            let is_whole = matches!(extension, "toml" | formats::PROJECT) || browser.purpose == Purpose::ExportGame;
            let subject = editor
                .bench
                .project
                .selected_owner()
                .filter(|_| !is_whole)
                .or_else(|| editor.scene().owners().next().map(|owner| &**owner));
            let channel = editor
                .bench
                .project
                .active_channel()
                .map(|(_, channel)| channel.name.as_str())
                .filter(|name| *name != "base_color" && matches!(extension, "png" | "ora"));
            let stem = [subject.map_or("scene", |owner| owner.name()), channel.unwrap_or(browser.purpose.ending())]
                .map(formats::file_stem_for)
                .join("-");
            let names = (1..).map(|number| if number == 1 { stem.clone() } else { format!("{stem}-{number}") });
            let mut names = names.map(|stem| if extension.is_empty() { stem } else { format!("{stem}.{extension}") });
            browser.name = names.find(|name| !browser.folder.join(name).exists()).unwrap_or_default();
        }
        browser
    }

    fn enter(&mut self, folder: PathBuf) {
        let is_listed = |path: &Path| match self.purpose.writes() {
            Some(extension) => !extension.is_empty() && formats::extension_of(path) == extension,
            None if matches!(self.purpose, Purpose::Tip | Purpose::Decal(_) | Purpose::ImageLayer { .. }) => {
                formats::PATTERNS.iter().any(|known| *known != "exr" && *known == formats::extension_of(path))
            }
            None if matches!(self.purpose, Purpose::MaterialImage { .. } | Purpose::MapFolder(_)) => {
                formats::PATTERNS.contains(&formats::extension_of(path).as_str())
            }
            None if matches!(self.purpose, Purpose::Sound { .. }) => {
                formats::SOUNDS.contains(&formats::extension_of(path).as_str())
            }
            None if self.purpose == Purpose::Sky => formats::is_sky(path),
            None => formats::OPENABLE.contains(&formats::extension_of(path).as_str()),
        };
        self.entries = std::fs::read_dir(&folder).map_err(|error| formats::plain(error).to_string()).map(|entries| {
            let shown = entries
                .flatten()
                .filter(|entry| !entry.file_name().to_string_lossy().starts_with('.'))
                .map(|entry| entry.path());
            let mut entries: Vec<_> = shown
                .map(|path| (path.is_dir(), path))
                .filter(|(is_folder, path)| *is_folder || is_listed(path))
                .collect();
            entries.sort_by_cached_key(|(is_folder, path)| (!is_folder, path.to_string_lossy().to_lowercase()));
            entries
        });
        self.folder = folder;
    }

    fn path(&self) -> PathBuf {
        let mut path = self.folder.join(self.name.trim().trim_matches('"'));
        if let Some(extension) = self
            .purpose
            .writes()
            .filter(|extension| !extension.is_empty() && formats::extension_of(&path) != *extension && !path.is_dir())
        {
            path.add_extension(extension);
        }
        path
    }

    fn places(&mut self, ui: &mut Ui) {
        ui.horizontal(|ui| {
            let home = directories::UserDirs::new().map(|folders| folders.home_dir().to_owned());
            for (icon, words, folder) in [
                (Icon::ArrowUp, "Up one folder", self.folder.parent().map(Path::to_owned)),
                (Icon::House, "Home folder", home),
            ] {
                if form::icon_button(ui, icon, words, folder.is_some()) {
                    self.enter(folder.unwrap_or_default());
                }
            }
            ui.add(egui::Label::new(egui::RichText::new(self.folder.to_string_lossy()).weak()).truncate());
        });
    }

    /// Returns whether a file was double-clicked.
    fn list(&mut self, ui: &mut Ui, height: f32) -> bool {
        let mut clicked = None;
        egui::Frame::new().fill(theme::WELL).corner_radius(4).inner_margin(4).show(ui, |ui| {
            let entries = self.entries.as_deref().unwrap_or_default();
            ui.spacing_mut().item_spacing.y = 1.0;
            let list = egui::ScrollArea::vertical()
                .id_salt(&self.folder)
                .auto_shrink(false)
                .max_height(height)
                .min_scrolled_height(height);
            list.show_rows(ui, 22.0, entries.len(), |ui, range| {
                if entries.is_empty() {
                    ui.weak(self.entries.as_ref().err().map_or("Nothing of this kind is here", String::as_str));
                }
                ui.with_layout(Layout::top_down_justified(Align::Min), |ui| {
                    for (is_folder, path) in &entries[range] {
                        let name = path.file_name().unwrap_or_default().to_string_lossy();
                        let words = worded(if *is_folder { Icon::Folder } else { Icon::File }, &name);
                        let response = ui.add(Button::selectable(name == self.name, words).truncate());
                        if response.clicked() {
                            clicked = Some((
                                is_folder.then(|| path.clone()),
                                response.double_clicked() && name == self.name,
                                name.into_owned(),
                            ));
                        }
                    }
                });
            });
        });
        match clicked {
            Some((Some(folder), ..)) => self.enter(folder),
            Some((None, is_double, name)) => {
                self.name = name;
                return is_double && self.purpose.writes().is_none();
            }
            None => {}
        }
        false
    }
}

/// Shows the browser, if one is open, with a list of this height.
pub fn show(ui: &mut Ui, desk: &mut Desk, height: f32) {
    let Some(mut browser) = desk.panels.browser.open.take() else { return };
    ui.strong(browser.purpose.title());
    browser.places(ui);
    let has_textures = browser.purpose == Purpose::ExportTextures;
    let has_keys = desk.panels.is_on_wrist && browser.purpose.writes().is_some() && !has_textures;
    let height = if has_textures { (height - texture_export::HEIGHT).max(44.0) } else { height };
    let mut is_chosen = browser.list(ui, if has_keys { (height - 108.0).max(22.0) } else { height });
    if has_keys {
        keyboard(ui, &mut browser.name, browser.purpose.writes().unwrap_or_default());
    }
    let typing = egui::TextEdit::singleline(&mut browser.name)
        .hint_text("A file's name or path")
        .desired_width(f32::INFINITY)
        .show(ui);
    if std::mem::take(&mut browser.is_new) {
        form::select_all(ui, typing.response.id, &browser.name);
        typing.response.request_focus();
    }
    is_chosen |= typing.response.lost_focus() && ui.input(|input| input.key_pressed(egui::Key::Enter));
    if let (Purpose::ImageLayer { material }, Some(owner)) = (&mut browser.purpose, desk.bench.project.selected_owner())
        && owner.slots.len() > 1
    {
        let names = Vec::from_iter(owner.slots.iter().map(|slot| slot.name()));
        form::choice(ui, "For material", material, &Vec::from_iter(names.iter().map(String::as_str).enumerate()));
    }
    let (path, mut is_cancelled) = (browser.path(), false);
    if has_textures {
        texture_export::show(ui, &mut desk.panels.browser.preset, &path, &desk.bench.project);
    }
    let takes_this_folder = browser.purpose.takes_folder();
    ui.horizontal(|ui| {
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            let verb = match browser.purpose.writes() {
                Some(_) if path.is_file() => "Replace",
                Some("toml" | formats::PROJECT) => "Save",
                Some(_) => "Export",
                None if takes_this_folder => "Use this folder",
                None => "Open",
            };
            is_chosen |= ui
                .add_enabled(
                    takes_this_folder || has_textures || !browser.name.trim().is_empty(),
                    Button::new(verb).selected(true),
                )
                .clicked();
            is_cancelled = ui.button("Cancel").clicked();
            if browser.purpose == Purpose::ExportFolder {
                ui.checkbox(&mut desk.panels.browser.pack, "Pack ORM")
                    .on_hover_text("Occlusion, roughness and metallic in one image, as glTF has them");
            }
        });
    });
    if is_chosen && path.is_dir() && browser.purpose.writes() != Some("") && !takes_this_folder {
        browser.enter(path.canonicalize().unwrap_or(path));
        (browser.name, browser.is_new) = (String::new(), true);
    } else if is_chosen {
        desk.panels.browser.remember(&browser.purpose, &path);
        let Browsing { pack, preset, .. } = desk.panels.browser;
        return desk.send(browser.purpose.command(path, pack, preset, &desk.bench.project));
    }
    desk.panels.browser.open = (!is_cancelled).then_some(browser);
}

/// Keys for a name, which go in front of its extension.
fn keyboard(ui: &mut Ui, name: &mut String, extension: &str) {
    let ending = if extension.is_empty() { String::new() } else { format!(".{extension}") };
    let stem = name.strip_suffix(&ending).unwrap_or(name).to_owned();
    for row in ["1234567890", "qwertyuiop", "asdfghjkl-", "zxcvbnm_"] {
        ui.horizontal(|ui| {
            ui.spacing_mut().item_spacing.x = 2.0;
            for key in row
                .chars()
                .filter(|key| ui.add_sized([30.0, 22.0], Button::new(key.to_string())).clicked())
                .collect::<Vec<_>>()
            {
                *name = format!("{stem}{key}{ending}");
            }
            if row.starts_with('z') && form::icon_button(ui, Icon::Delete, "Take the last letter away", true) {
                *name = format!("{}{ending}", &stem[..stem.floor_char_boundary(stem.len().saturating_sub(1))]);
            }
            if row.starts_with('z') && form::icon_button(ui, Icon::X, "Clear the name", true) {
                name.clone_from(&ending);
            }
        });
    }
}
