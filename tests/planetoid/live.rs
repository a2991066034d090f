//! The program in a real window, taking steps on its standard input.

use std::io::{BufRead, BufReader, Write};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{Receiver, channel};
use std::sync::{Mutex, MutexGuard};
use std::time::{Duration, Instant};

use crate::common::*;

/// Generous, because it only bounds how long a failure takes to show.
const PATIENCE: Duration = Duration::from_secs(120);

/// Software drawing takes every core, so windows take turns.
pub fn take_turn() -> MutexGuard<'static, ()> {
    static TURN: Mutex<()> = Mutex::new(());
    TURN.lock().unwrap_or_else(|poisoned| poisoned.into_inner())
}

/// Says that a test cannot run here. With `CI=true` that is a failure.
pub fn skip(reason: &str) {
    assert!(std::env::var("CI").as_deref() != Ok("true"), "this test must not be skipped in CI: {reason}");
    say(&format!("skipped: {reason}"));
}

#[track_caller]
pub fn eventually(what: &str, mut holds: impl FnMut() -> bool) {
    let start = Instant::now();
    while !holds() {
        assert!(start.elapsed() < PATIENCE, "{what} did not happen");
        std::thread::sleep(Duration::from_millis(20));
    }
}

/// A process that ends with the test.
pub struct Running(pub Child);

impl Drop for Running {
    fn drop(&mut self) {
        // Asked first, so that it can take its sockets and lock files away.
        _ = Command::new("kill").arg(self.0.id().to_string()).stderr(Stdio::null()).status();
        _ = self.0.wait();
    }
}

/// An X server of the test's own, and its name.
pub fn start_display(size: &str) -> Option<(Running, String)> {
    let server = Command::new("Xvfb")
        .args(["-displayfd", "1", "-nolisten", "tcp", "-screen", "0", &format!("{size}x24")])
        .stdout(Stdio::piped())
        .stderr(Stdio::null())
        .spawn();
    let mut server = server.inspect_err(|_| skip("Xvfb is not installed")).ok().map(Running)?;
    let number = BufReader::new(server.0.stdout.take()?).lines().next()?.ok()?;
    Some((server, format!(":{number}")))
}

pub struct Live {
    program: Running,
    answers: Receiver<String>,
    folder: Folder,
}

impl Live {
    pub fn start(mut command: Command, folder: Folder) -> Self {
        let log = std::fs::File::create(folder.path("log")).unwrap();
        // A program that is killed leaves a recovery copy, which must not be offered to the user.
        if command.get_envs().all(|(name, _)| name != "XDG_CONFIG_HOME") {
            command.env("XDG_CONFIG_HOME", folder.path("config"));
        }
        command
            .args(["--script", "-"])
            .env_remove("WAYLAND_DISPLAY")
            .env("WINIT_X11_SCALE_FACTOR", "1")
            .current_dir(folder.path(""));
        let mut program = Running(
            command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(log.try_clone().unwrap()).spawn().unwrap(),
        );
        let ((sender, answers), lines) = (channel(), BufReader::new(program.0.stdout.take().unwrap()).lines());
        // Validation layers write to standard output too.
        std::thread::spawn(move || {
            for line in lines.map_while(Result::ok) {
                if line.starts_with("{\"ok\"") { _ = sender.send(line) } else { _ = writeln!(&log, "{line}") }
            }
        });
        Self { program, answers, folder }
    }

    /// All that it has printed besides answers and Monado's lists of what it offers.
    pub fn log(&self) -> String {
        let log = std::fs::read_to_string(self.folder.path("log")).unwrap();
        log.lines().filter(|line| !line.starts_with('\t') && !line.starts_with("LOG in")).collect::<Vec<_>>().join("\n")
    }

    /// Waits until input that was sent before has been seen and acted on.
    pub fn frames(&mut self, count: u64) {
        let mut frame = || self.act("report")["frame"].as_u64().unwrap();
        let last = frame() + count;
        eventually("the next frame", || frame() >= last);
    }

    #[track_caller]
    pub fn until(&mut self, what: &str, holds: impl Fn(&Value) -> bool) {
        eventually(what, || holds(&self.act("report")));
    }

    /// Returns the exit status, and the whole log.
    pub fn quit(mut self) -> (Option<i32>, String) {
        self.act("quit");
        self.end()
    }

    /// The same, when the system ends it.
    pub fn terminate(self) -> (Option<i32>, String) {
        assert!(Command::new("kill").arg(self.program.0.id().to_string()).status().unwrap().success());
        self.end()
    }

    fn end(mut self) -> (Option<i32>, String) {
        eventually("the end of the program", || self.program.0.try_wait().unwrap().is_some());
        (self.program.0.wait().unwrap().code(), self.log())
    }
}

impl Steps for Live {
    fn answer(&mut self, step: Value) -> Value {
        _ = writeln!(self.program.0.stdin.as_ref().unwrap(), "{step}");
        serde_json::from_str(
            &self.answers.recv_timeout(PATIENCE).unwrap_or_else(|_| panic!("no answer to {step}:\n{}", self.log())),
        )
        .unwrap()
    }

    fn folder(&self) -> &Folder {
        &self.folder
    }
}
