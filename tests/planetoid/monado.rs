//! Monado with a headset and two controllers that a test moves. `scripts/with-headset` says where it is.

use std::io::{Read, Write};
use std::net::TcpStream;
use std::process::{Command, Stdio};

use image::RgbaImage;

use crate::common::*;
use crate::live::*;

const PACKET_BYTES: usize = 376;
const REMOTE_PORT: u16 = 4242;

#[derive(Clone, Copy, Default)]
pub struct Controller {
    pub position: Vec3,
    pub rotation: Quat,
    pub trigger: f32,
    pub grip: f32,
    /// The fingers lie round it without squeezing.
    pub is_held: bool,
    /// Of a bare hand, from the little finger to the thumb.
    pub curls: Option<[f32; 5]>,
    pub stick: [f32; 2],
    pub a: bool,
    pub b: bool,
    pub is_lost: bool,
}

impl Controller {
    pub fn at(position: [f32; 3]) -> Self {
        Self { position: position.into(), ..Self::default() }
    }

    pub fn aim_at(&mut self, target: impl Into<Vec3>) {
        self.rotation = Quat::rotation_between(&-Vec3::z(), &(target.into() - self.position)).unwrap();
    }

    fn write(&self, bytes: &mut [u8]) {
        put(bytes, 0, &[self.rotation.coords.as_slice(), self.position.as_slice()].concat());
        put(bytes, 72, &[self.trigger, self.grip.max(self.is_held.into()), self.grip, self.stick[0], self.stick[1]]);
        put(bytes, 52, &self.curls.unwrap_or_default());
        for (offset, is_on) in
            [(104, self.curls.is_some()), (105, !self.is_lost), (108, self.a), (110, self.b), (112, self.trigger > 0.7)]
        {
            bytes[offset] = is_on.into();
        }
    }
}

fn put(bytes: &mut [u8], offset: usize, values: &[f32]) {
    bytes[offset..][..values.len() * 4].copy_from_slice(bytemuck::cast_slice(values));
}

/// In stage space. The runtime holds what was last sent.
pub struct Monado {
    pub head: Controller,
    pub left: Controller,
    pub right: Controller,
    service: Option<(Running, TcpStream)>,
    display: (Running, String),
    folder: Folder,
}

impl Monado {
    pub fn new() -> Option<Self> {
        if std::env::var_os("XR_EXEC").is_none() {
            skip("the headset tests run through scripts/with-headset, which needs root or sudo");
            return None;
        }
        let [head, left, right] = [[0.0, 1.6, 0.0], [-0.3, 0.9, 0.1], [0.2, 1.3, -0.3]].map(Controller::at);
        let mut monado =
            Self { head, left, right, service: None, display: start_display("1920x1080")?, folder: Folder::new() };
        monado.start();
        Some(monado)
    }

    /// For a program that talks to this runtime.
    pub fn command(&self, program: impl AsRef<std::ffi::OsStr>) -> Command {
        let mut command = Command::new(std::env::var_os("XR_EXEC").unwrap());
        command.arg(program).env("XDG_RUNTIME_DIR", self.folder.path("")).env("XDG_CONFIG_HOME", self.folder.path(""));
        command
    }

    fn own(&self, program: &str) -> Command {
        let mut command = self.command(std::path::Path::new(&std::env::var_os("XR_BIN").unwrap()).join(program));
        command.stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null());
        command
    }

    pub fn start(&mut self) {
        let scale = std::env::var("XR_SCALE").unwrap_or("40".into());
        let settings = [
            ("XRT_NO_STDIN", "1"),
            ("P_OVERRIDE_ACTIVE_CONFIG", "remote"),
            ("XRT_COMPOSITOR_FORCE_XCB", "1"),
            ("XRT_COMPOSITOR_SCALE_PERCENTAGE", &scale),
        ];
        let service =
            Running(self.own("monado-service").envs(settings).env("DISPLAY", &self.display.1).spawn().unwrap());
        let mut remote = None;
        eventually("Monado's start", || {
            remote = remote.take().or_else(|| TcpStream::connect(("127.0.0.1", REMOTE_PORT)).ok());
            remote.is_some() && self.folder.path("monado_comp_ipc").exists()
        });
        let mut remote = remote.unwrap();
        remote.set_nodelay(true).unwrap();
        remote.read_exact(&mut [0; 2 * PACKET_BYTES]).unwrap();
        self.service = Some((service, remote));
        self.send();
    }

    pub fn kill(&mut self) {
        if let Some((mut service, remote)) = self.service.take() {
            // Closed from this side first, or the port would stay taken for a minute.
            drop(remote);
            service.0.kill().unwrap();
        }
        _ = std::fs::remove_file(self.folder.path("monado_comp_ipc"));
    }

    pub fn send(&mut self) {
        let mut packet = [0; PACKET_BYTES];
        packet[..8].copy_from_slice(b"mndrmt3\0");
        put(&mut packet, 104, &[self.head.rotation.coords.as_slice(), self.head.position.as_slice()].concat());
        self.left.write(&mut packet[136..]);
        self.right.write(&mut packet[256..]);
        self.service.as_mut().unwrap().1.write_all(&packet).unwrap();
    }

    pub fn recentre(&self) {
        assert!(self.own("monado-ctl").arg("-c").status().unwrap().success());
    }

    /// Both eyes, side by side, as the runtime shows them.
    pub fn picture(&self) -> RgbaImage {
        let path = self.folder.path("eyes.png");
        assert!(
            Command::new("import")
                .args(["-display", &self.display.1, "-window", "root", "-crop", "960x540+0+0"])
                .arg(&path)
                .status()
                .unwrap()
                .success()
        );
        read_png(path)
    }
}

impl Drop for Monado {
    fn drop(&mut self) {
        self.kill();
    }
}
