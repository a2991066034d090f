//! A list of files to open from and export to. It is our own, so that it works in a headset, with no keyboard.
//! At the desk, it hands the question to the system's dialog.

use std::path::{Path, PathBuf};

use egui::{Align, Button, Layout, Ui};

use super::file_question::{Choice, FileQuestion};
use super::purpose::Purpose;
use super::theme::{self, Icon, worded};
use super::{Desk, form, keyboard, texture_export};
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
    /// The host can show the system's dialog.
    pub has_system_dialog: bool,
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
        let is_for_system = self.has_system_dialog && !purpose.has_options(&editor.bench.project);
        let browser = Browser::new(purpose, editor, folder.filter(|folder| folder.is_dir()));
        self.open = Some(Browser { stage: if is_for_system { Stage::ToAsk } else { Stage::Listing }, ..browser });
    }

    /// What the host is to ask through the system's dialog, once.
    pub fn take_question(&mut self) -> Option<FileQuestion> {
        let browser = self.open.as_mut().filter(|browser| browser.stage == Stage::ToAsk)?;
        browser.stage = Stage::Asked;
        let choice = match browser.purpose.writes() {
            None if !browser.purpose.takes_folder() => Choice::File,
            None | Some("") => Choice::Folder,
            Some(_) => Choice::NewFile { name: browser.name.clone() },
        };
        let Browser { purpose, folder, .. } = browser;
        Some(FileQuestion { title: purpose.title(), choice, folder: folder.clone(), extensions: purpose.extensions() })
    }

    pub fn awaits_answer(&self) -> bool {
        self.open.as_ref().is_some_and(|browser| browser.stage == Stage::Asked)
    }

    /// `None` is Cancel. Where there is more to choose than a file, the list comes back.
    pub fn answer(&mut self, chosen: Option<PathBuf>, editor: &Editor) {
        let Some(mut browser) = self.open.take_if(|browser| browser.stage == Stage::Asked) else { return };
        let is_final = !browser.purpose.has_options(&editor.bench.project);
        match &chosen {
            Some(folder) if folder.is_dir() => browser.enter(folder.clone()),
            Some(file) => {
                browser.enter(file.parent().unwrap_or(file).to_owned());
                browser.name = file.file_name().unwrap_or_default().to_string_lossy().into();
            }
            None if is_final => return,
            None => {}
        }
        // An extension that is added may make it the name of another file, which the system has not asked about.
        let path = chosen.map(|chosen| (browser.with_extension(chosen.clone()), chosen));
        let path = path.filter(|(path, chosen)| is_final && (path == chosen || !path.exists()));
        self.open = Some(Browser { stage: path.map_or(Stage::Listing, |(path, _)| Stage::Chosen(path)), ..browser });
    }

    /// The system has no dialog after all.
    pub fn list_instead(&mut self) {
        self.open.iter_mut().for_each(|browser| browser.stage = Stage::Listing);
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

#[derive(PartialEq)]
enum Stage {
    Listing,
    ToAsk,
    Asked,
    Chosen(PathBuf),
}

pub struct Browser {
    stage: Stage,
    drives: Vec<PathBuf>,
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
        let mut browser = Self {
            stage: Stage::Listing,
            drives: formats::drives(),
            purpose,
            folder: PathBuf::new(),
            entries: Ok(Vec::new()),
            name: String::new(),
            is_new: true,
        };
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
        let extensions = self.purpose.extensions();
        let is_listed = |path: &Path| extensions.contains(&formats::extension_of(path).as_str());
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
        self.with_extension(self.folder.join(self.name.trim().trim_matches('"')))
    }

    fn with_extension(&self, mut path: PathBuf) -> PathBuf {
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
        if self.drives.len() > 1 {
            ui.horizontal_wrapped(|ui| {
                for drive in self.drives.clone() {
                    let name = drive.file_name().unwrap_or(drive.as_os_str()).to_string_lossy();
                    if ui.button(worded(Icon::HardDrive, &name)).clicked() {
                        self.enter(drive);
                    }
                }
            });
        }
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
    match browser.stage {
        Stage::Listing => show_list(ui, desk, browser, height),
        Stage::Chosen(path) => choose(desk, browser.purpose, path),
        Stage::ToAsk | Stage::Asked => {
            ui.weak("Choose in the system's dialog.");
            if ui.button("List the files here instead").clicked() {
                browser.stage = Stage::Listing;
            }
            desk.panels.browser.open = Some(browser);
        }
    }
}

fn choose(desk: &mut Desk, purpose: Purpose, path: PathBuf) {
    desk.panels.browser.remember(&purpose, &path);
    let Browsing { pack, preset, .. } = desk.panels.browser;
    desk.send(purpose.command(path, pack, preset, &desk.bench.project));
}

fn show_list(ui: &mut Ui, desk: &mut Desk, mut browser: Browser, height: f32) {
    browser.places(ui);
    let has_textures = browser.purpose == Purpose::ExportTextures;
    let has_keys = desk.panels.is_on_wrist && browser.purpose.writes().is_some() && !has_textures;
    let height = if has_textures { (height - texture_export::HEIGHT).max(44.0) } else { height };
    let mut is_chosen = browser.list(ui, if has_keys { (height - 108.0).max(22.0) } else { height });
    if has_keys {
        keyboard::show(ui, &mut browser.name, browser.purpose.writes().unwrap_or_default());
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
            if desk.panels.browser.has_system_dialog && ui.button("Browse…").clicked() {
                browser.stage = Stage::ToAsk;
            }
            if browser.purpose == Purpose::ExportFolder {
                ui.checkbox(&mut desk.panels.browser.pack, "Pack ORM")
                    .on_hover_text("Occlusion, roughness and metallic in one image, as glTF has them");
            }
        });
    });
    if is_chosen && path.is_dir() && browser.purpose.writes() != Some("") && !takes_this_folder {
        browser.enter(dunce::canonicalize(&path).unwrap_or(path));
        (browser.name, browser.is_new) = (String::new(), true);
    } else if is_chosen {
        return choose(desk, browser.purpose, path);
    }
    desk.panels.browser.open = (!is_cancelled).then_some(browser);
}
