//! Feeding a script to the sandbox one step at a time, and printing the answers.

use std::io::{BufRead, BufReader, Read, Write};
use std::path::Path;
use std::sync::mpsc::{Receiver, sync_channel};

use anyhow::{Context, Result};

use super::{answer, parse};
use crate::checked::Keys;
use crate::formats;
use crate::sandbox::{Origin, Sandbox};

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
        let source: Box<dyn Read + Send> = if path == "-" {
            Box::new(std::io::stdin())
        } else {
            Box::new(std::io::Cursor::new(formats::read_text(path).with_context(|| path.display().to_string())?))
        };
        let (sender, lines) = sync_channel(1);
        std::thread::spawn(move || {
            for (bytes, number) in BufReader::new(source).split(b'\n').map_while(Result::ok).zip(1..) {
                let line = encoding_rs::UTF_8.decode(&bytes).0.trim().to_owned();
                if !line.is_empty() && sender.send((number, line)).is_err() {
                    break;
                }
                wake();
            }
        });
        let name = if path == "-" { "standard input".into() } else { path.display().to_string() };
        Ok(Self { lines, name, pending: None, has_failed: false })
    }

    pub fn is_waiting(&self) -> bool {
        self.pending.is_some()
    }

    /// Prints the pending step's answer, if it has come.
    pub fn collect(&mut self, sandbox: &mut Sandbox) {
        if let Some(result) = sandbox.answers.pop_front() {
            self.print(result);
        }
    }

    /// Starts the next step, unless one is pending. Returns whether it did. With `block`, waits for a line.
    pub fn feed(&mut self, sandbox: &mut Sandbox, block: bool) -> bool {
        if self.is_waiting() {
            return false;
        }
        let next = if block { self.lines.recv().ok() } else { self.lines.try_recv().ok() };
        let Some((number, line)) = next else { return false };
        self.pending = Some(number);
        match parse(&line) {
            Ok(command) => sandbox.send(command, Origin::Script),
            Err(error) => self.print(Err(error)),
        }
        self.collect(sandbox);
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
