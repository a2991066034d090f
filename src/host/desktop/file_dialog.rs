//! The system's own file dialog. It is waited for on another thread, so the window goes on drawing.

use std::path::PathBuf;
use std::pin::Pin;
use std::sync::mpsc::{Receiver, channel};
use std::time::{Duration, Instant};

use rfd::{AsyncFileDialog, FileHandle};
use winit::window::Window;

use super::Waker;
use crate::editor::Editor;
use crate::ui::{Choice, FileQuestion, Panels};

/// A desktop with no dialog answers as Cancel does, but sooner than a person could.
const QUICKEST_CANCEL: Duration = Duration::from_millis(500);

enum Answer {
    Chosen(Option<PathBuf>),
    NoDialog,
}

pub struct FileDialog {
    waker: Waker,
    answer: Option<Receiver<Answer>>,
}

impl FileDialog {
    pub fn new(waker: Waker) -> Self {
        Self { waker, answer: None }
    }

    /// Asks what the panels want to know, and tells them the answer once there is one.
    pub fn serve(&mut self, window: &Window, panels: &mut Panels, editor: &Editor) {
        if let Some(question) = panels.browser.take_question() {
            self.ask(window, question);
        }
        self.answer.take_if(|_| !panels.browser.awaits_answer());
        match self.answer.as_ref().and_then(|answer| answer.try_recv().ok()) {
            Some(Answer::Chosen(path)) => panels.browser.answer(path, editor),
            Some(Answer::NoDialog) => panels.browser.list_instead(),
            None => return,
        }
        self.waker.wake();
    }

    fn ask(&mut self, window: &Window, FileQuestion { title, choice, folder, extensions }: FileQuestion) {
        let mut dialog = AsyncFileDialog::new().set_parent(window).set_title(title).set_directory(folder);
        if choice != Choice::Folder {
            // A Linux desktop tells the cases apart.
            let capitals = extensions.iter().filter(|_| cfg!(target_os = "linux")).map(|own| own.to_uppercase());
            let all = Vec::from_iter(extensions.iter().map(|own| own.to_string()).chain(capitals));
            dialog = dialog.add_filter(extensions.join(", "), &all);
        }
        let start = Instant::now();
        // macOS wants it begun on this thread.
        let chosen: Pin<Box<dyn Future<Output = Option<FileHandle>> + Send>> = match choice {
            Choice::File => Box::pin(dialog.pick_file()),
            Choice::Folder => Box::pin(dialog.pick_folder()),
            Choice::NewFile { name } => Box::pin(dialog.set_file_name(name).save_file()),
        };
        let ((sender, receiver), waker) = (channel(), self.waker.clone());
        self.answer = Some(receiver);
        std::thread::spawn(move || {
            let path = pollster::block_on(chosen).map(PathBuf::from);
            let has_failed = path.is_none() && start.elapsed() < QUICKEST_CANCEL;
            _ = sender.send(if has_failed { Answer::NoDialog } else { Answer::Chosen(path) });
            waker.wake();
        });
    }
}
