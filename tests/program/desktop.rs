//! The viewer in a real window, on an X server of its own, driven with xdotool.

use std::fs::{self, File};
use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use image::RgbImage;

use crate::folder::Folder;

/// Only a failing test waits this long. A loaded machine compiles shaders very slowly.
const PATIENCE: Duration = Duration::from_secs(300);

struct Process(Child);

impl Drop for Process {
    fn drop(&mut self) {
        self.terminate();
    }
}

impl Process {
    /// Asked, not killed, so that Xvfb takes its socket away with it.
    fn terminate(&mut self) {
        if self.0.try_wait().is_ok_and(|status| status.is_none()) {
            self.signal("TERM");
            let _ = self.0.wait();
        }
    }

    fn signal(&self, name: &str) {
        let id = self.0.id().to_string();
        let _ = Command::new("sh").args(["-c", "kill -s $0 $1", name, &id]).status();
    }
}

pub struct Desktop {
    viewer: Process,
    _server: Process,
    pub folder: Folder,
    display: String,
    pub window: String,
}

impl Desktop {
    /// Returns once the scene is on screen and has the keyboard.
    pub fn open(scene: &str, arguments: &str) -> Self {
        Self::open_in(Folder::with_scene(scene), arguments)
    }

    pub fn open_in(folder: Folder, arguments: &str) -> Self {
        let mut xvfb = Command::new("Xvfb");
        xvfb.args([
            "-displayfd",
            "1",
            "-nolisten",
            "tcp",
            "-noreset",
            "-nocursor",
            "-screen",
            "0",
            "640x480x24",
        ]);
        xvfb.arg("-fbdir").arg(folder.path("")).stdout(Stdio::piped()).stderr(Stdio::null());
        let mut server =
            Process(xvfb.spawn().expect("these tests need Xvfb, which scripts/test installs"));
        let number =
            BufReader::new(server.0.stdout.take().unwrap()).lines().next().unwrap().unwrap();
        let display = format!(":{number}");

        let mut command = folder.eyewall(arguments);
        command.env("DISPLAY", &display).env("WINIT_X11_SCALE_FACTOR", "1");
        let viewer =
            Process(command.stderr(File::create(folder.path("log")).unwrap()).spawn().unwrap());
        let mut desktop = Self { viewer, _server: server, folder, display, window: String::new() };
        let search = |desktop: &Self| desktop.xdotool("search --name ^eyewall.-");
        desktop.wait_until("the window opens", |desktop| !search(desktop).is_empty());
        desktop.window = search(&desktop);
        desktop.xdotool(&format!("windowfocus --sync {}", desktop.window));
        desktop
    }

    pub fn xdotool(&self, arguments: &str) -> String {
        let output = Command::new("xdotool")
            .args(arguments.split(' '))
            .env("DISPLAY", &self.display)
            .output();
        let output = output.expect("these tests need xdotool, which scripts/test installs");
        String::from_utf8_lossy(&output.stdout).trim().to_owned()
    }

    /// All of it reaches the viewer at once, as it would after a very slow frame.
    pub fn xdotool_between_frames(&self, arguments: &str) {
        self.viewer.signal("STOP");
        self.xdotool(arguments);
        self.viewer.signal("CONT");
    }

    pub fn title(&self) -> String {
        self.xdotool(&format!("getwindowname {}", self.window))
    }

    pub fn log(&self) -> String {
        self.folder.text("log")
    }

    pub fn wait_until(&mut self, what: &str, mut is_so: impl FnMut(&Self) -> bool) {
        let began = Instant::now();
        while !is_so(self) {
            let is_running = self.viewer.0.try_wait().unwrap().is_none();
            assert!(
                is_running && began.elapsed() < PATIENCE,
                "waiting until {what}:\n{}",
                self.log()
            );
            std::thread::sleep(Duration::from_millis(100));
        }
    }

    /// Presses keys that end in one that saves something, and gives the file's name.
    pub fn save_with(&mut self, keys: &str) -> String {
        self.save_by(&format!("key {keys}"))
    }

    /// The same, for any of xdotool's commands.
    pub fn save_by(&mut self, commands: &str) -> String {
        let saved = |desktop: &Self| {
            let log = desktop.log();
            let lines = log
                .split_inclusive('\n')
                .filter_map(|line| line.strip_prefix("saved ")?.strip_suffix('\n'));
            lines.map(str::to_owned).collect::<Vec<_>>()
        };
        let count = saved(self).len();
        self.xdotool(commands);
        self.wait_until("it is saved", |desktop| saved(desktop).len() > count);
        saved(self).remove(count)
    }

    /// Presses keys, and then takes a screenshot.
    pub fn picture_after(&mut self, keys: &str) -> RgbImage {
        let name = self.save_with(format!("{keys} F12").trim());
        self.folder.picture(&name)
    }

    /// The X server's own pixels, which it keeps in a file in the XWD format.
    pub fn screen(&self) -> RgbImage {
        let file = fs::read(self.folder.path("Xvfb_screen0")).unwrap();
        let field = |number: usize| u32::from_be_bytes(file[number * 4..][..4].try_into().unwrap());
        let (header, width, height, row, colors) =
            (field(0), field(4), field(5), field(12), field(19));
        RgbImage::from_fn(width, height, |x, y| {
            let pixel = &file[(header + colors * 12 + y * row + x * 4) as usize..];
            [pixel[2], pixel[1], pixel[0]].into()
        })
    }

    /// Sends the viewer SIGTERM, and waits until it has gone.
    pub fn terminate(&mut self) {
        self.viewer.terminate();
    }

    pub fn expect_clean_exit(&mut self) {
        let began = Instant::now();
        while self.viewer.0.try_wait().unwrap().is_none() {
            assert!(began.elapsed() < PATIENCE, "it does not quit:\n{}", self.log());
            std::thread::sleep(Duration::from_millis(100));
        }
        assert!(self.viewer.0.wait().unwrap().success(), "{}", self.log());
    }
}
