//! Runs the program as a user does, in a folder of its own.

use std::path::PathBuf;
use std::process::Command;

use image::RgbImage;
use serde_json::Value;

/// The options of a picture that is quick to draw.
pub const TINY: &str = "--size 48x27 --quality low";

/// With the program that is run in it.
pub struct Folder(tempfile::TempDir, PathBuf);

impl Folder {
    /// With one file in it, `scene.toml`.
    pub fn with_scene(text: &str) -> Self {
        let folder = Self(tempfile::tempdir().unwrap(), env!("CARGO_BIN_EXE_eyewall").into());
        folder.write("scene.toml", text);
        folder
    }

    #[cfg(target_os = "linux")]
    pub fn running(self, program: &std::path::Path) -> Self {
        Self(self.0, program.to_owned())
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, text: &str) {
        std::fs::write(self.path(name), text).unwrap();
    }

    /// Into a folder called `shaders`.
    #[cfg(unix)]
    pub fn copy_shaders(&self) {
        let mut copy = Command::new("cp");
        copy.args(["-R", concat!(env!("CARGO_MANIFEST_DIR"), "/shaders")]).arg(self.0.path());
        assert!(copy.status().unwrap().success());
    }

    pub fn text(&self, name: &str) -> String {
        std::fs::read_to_string(self.path(name)).unwrap()
    }

    pub fn picture(&self, name: &str) -> RgbImage {
        image::open(self.path(name)).unwrap().into_rgb8()
    }

    /// The program with arguments that are separated by spaces, and with no display.
    pub fn eyewall(&self, arguments: &str) -> Command {
        let mut command = Command::new(&self.1);
        command.args(arguments.split_whitespace()).current_dir(self.0.path());
        command.env_remove("DISPLAY").env_remove("WAYLAND_DISPLAY").env_remove("WAYLAND_SOCKET");
        // Every login has one. Without it, Mesa prints an error as it looks for a compositor.
        command.env("XDG_RUNTIME_DIR", self.0.path());
        // The list of recent files is the test's own.
        command.env("XDG_DATA_HOME", self.path("data"));
        command.env("EYEWALL_CACHE", concat!(env!("CARGO_TARGET_TMPDIR"), "/bakes"));
        command
    }
}

/// Checks the exit status, and gives stdout on success and stderr otherwise.
pub fn finish(command: &mut Command, status: i32) -> String {
    let output = command.output().unwrap();
    let [stdout, stderr] =
        [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    assert_eq!(output.status.code(), Some(status), "{command:?}\n{stderr}");
    if status == 0 {
        return stdout;
    }
    assert_eq!(stdout, "", "{command:?}");
    stderr
}

pub fn run(folder: &Folder, arguments: &str) -> String {
    finish(&mut folder.eyewall(arguments), 0)
}

pub fn json(folder: &Folder, arguments: &str) -> Value {
    serde_json::from_str(&run(folder, arguments)).unwrap()
}

pub fn names(folder: &Folder, within: &str) -> Vec<String> {
    let entries = std::fs::read_dir(folder.path(within)).unwrap();
    let mut names: Vec<_> =
        entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
    names.sort();
    names
}
