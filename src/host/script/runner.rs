//! Feeding a script to the editor one step at a time, and printing the answers.

use std::io::{BufRead, BufReader, Read, Write};
use std::path::Path;
use std::sync::mpsc::{Receiver, sync_channel};

use anyhow::{Context, Result};

use super::answer;
use crate::checked::Keys;
use crate::editor::{Command, Editor, Origin};
use crate::formats;

/// Lines are read on a thread of their own, because standard input may keep a window waiting.
pub struct Runner {
    lines: Receiver<(usize, String)>,
    name: String,
    /// The line whose answer is still to come.
    pending: Option<usize>,
    pub has_failed: bool,
}

impl Runner {
    /// `-` is standard input. `wake` is called whenever there is a new line.
    pub fn open(path: &Path, wake: impl Fn() + Send + 'static) -> Result<Self> {
        let named = || path.display().to_string();
        let source: Box<dyn Read + Send> = match path.metadata() {
            _ if path == "-" => Box::new(std::io::stdin()),
            Ok(pipe) if !pipe.is_file() && !pipe.is_dir() => {
                Box::new(std::fs::File::open(path).map_err(formats::plain).with_context(named)?)
            }
            _ => Box::new(std::io::Cursor::new(formats::read_long_text(path).with_context(named)?)),
        };
        let (sender, lines) = sync_channel(1);
        std::thread::spawn(move || {
            let mut source = BufReader::new(source);
            for (line, number) in std::iter::from_fn(|| next_line(&mut source)).zip(1..) {
                if !line.trim().is_empty() && sender.send((number, line)).is_err() {
                    break;
                }
                wake();
            }
        });
        let name = if path == "-" { "standard input".into() } else { named() };
        Ok(Self { lines, name, pending: None, has_failed: false })
    }

    pub fn is_waiting(&self) -> bool {
        self.pending.is_some()
    }

    /// Prints the pending step's answer, if it has come.
    pub fn collect(&mut self, editor: &mut Editor) {
        if let Some(result) = editor.outbox.answers.pop_front() {
            self.print(result);
        }
    }

    /// Starts the next step, unless one is pending. Returns whether it did. With `block`, waits for a line.
    pub fn feed(&mut self, editor: &mut Editor, block: bool) -> bool {
        if self.is_waiting() {
            return false;
        }
        let next = if block { self.lines.recv().ok() } else { self.lines.try_recv().ok() };
        let Some((number, line)) = next else { return false };
        self.pending = Some(number);
        match Command::parse(&line) {
            Ok(command) => editor.send(command, Origin::Script),
            Err(error) => self.print(Err(error)),
        }
        self.collect(editor);
        true
    }

    fn print(&mut self, result: Result<Keys>) {
        if let (Some(number), Err(error)) = (self.pending.take(), &result) {
            self.has_failed = true;
            eprintln!("error: {}, line {number}: {error:#}", self.name);
        }
        // Whoever stops listening still gets the rest of the script carried out.
        _ = writeln!(std::io::stdout(), "{}", answer(result));
    }
}

/// Of a line past the limit, only enough is kept to show that it is.
fn next_line(source: &mut impl BufRead) -> Option<String> {
    let mut bytes = Vec::new();
    source
        .by_ref()
        .take(crate::limits::LINE_BYTES.most + 4)
        .read_until(b'\n', &mut bytes)
        .ok()
        .filter(|count| *count > 0)?;
    if !bytes.ends_with(b"\n") {
        source.skip_until(b'\n').ok()?;
    }
    Some(encoding_rs::UTF_8.decode(&bytes).0.into_owned())
}
