//! Video, through shell scripts that stand in for ffmpeg, and through the real one if it is there.

use std::fs;
use std::io::Write;
use std::os::unix::process::ExitStatusExt;
use std::process::{Command, Stdio};

use crate::folder::{Folder, TINY, finish, names, run};

/// Has an `ffmpeg` that runs `trial` when an encoder is tried, and otherwise copies the frames to
/// its output and then runs `ending`.
fn install(folder: &Folder, trial: &str, ending: &str) {
    let script = format!(
        "for last; do :; done; /bin/cat >\"./$last\"; if [ \"$last\" = - ]; then {trial}; else {ending}; fi"
    );
    // Written by another process, since a file that this one has had open may be too busy to run.
    let mut shell = Command::new("sh");
    shell.args(["-c", "printf '#!/bin/sh\n%s' \"$0\" >ffmpeg && chmod +x ffmpeg", &script]);
    assert!(shell.current_dir(folder.path("")).status().unwrap().success());
}

fn render(folder: &Folder, frames: &str) -> Command {
    let mut command =
        folder.eyewall(&format!("render scene.toml {TINY} --frames {frames} -o out/-a:b.mp4"));
    command.env("PATH", folder.path(""));
    command
}

#[test]
fn a_video_appears_whole_or_not_at_all() {
    let folder = Folder::with_scene("");
    assert!(finish(&mut render(&folder, "2..5"), 1).contains("install"));
    install(&folder, ":", "exit 1");
    assert!(finish(&mut render(&folder, "2..5"), 1).contains("ffmpeg failed"));
    assert!(names(&folder, "out").is_empty());

    install(&folder, "case $* in *libx264*) exit 8; esac", ":");
    let output = render(&folder, "2..5").output().unwrap();
    let message = String::from_utf8_lossy(&output.stderr);
    assert!(output.status.success() && message.contains("made with libopenh264"), "{message}");

    // As ffmpeg 5 does on a full disk.
    install(&folder, ":", "echo '[error] Error writing trailer: No space left' >&2");
    assert!(finish(&mut render(&folder, "0..1"), 1).contains("No space left"));
    assert_eq!(names(&folder, "out"), ["-a:b.mp4"]);
    assert_eq!(fs::read(folder.path("out/-a:b.mp4")).unwrap().len(), 3 * 48 * 27 * 4);
}

/// As SIGHUP is when the tests run under `nohup`.
fn is_ignored(signal: i32) -> bool {
    Command::new("sh").args(["-c", &format!("kill -{signal} $$")]).status().unwrap().success()
}

#[test]
fn a_signal_leaves_no_draft() {
    let folder = Folder::with_scene("");
    install(&folder, ":", ":");
    fs::create_dir(folder.path("out")).unwrap();
    // SIGTERM and SIGHUP.
    for signal in [15, 1].into_iter().filter(|&it| !is_ignored(it)) {
        let mut eyewall = render(&folder, "0..1000000").stderr(Stdio::null()).spawn().unwrap();
        let has_draft = |hidden: &String| folder.path(&format!("out/{hidden}/draft")).exists();
        while !names(&folder, "out").iter().any(has_draft) {
            assert!(eyewall.try_wait().unwrap().is_none());
            std::thread::sleep(std::time::Duration::from_millis(20));
        }
        let kill = format!("kill -{signal} {}", eyewall.id());
        Command::new("sh").args(["-c", &kill]).status().unwrap();
        assert_eq!(eyewall.wait().unwrap().signal(), Some(signal));
        assert!(names(&folder, "out").is_empty());
    }
}

#[test]
fn an_odd_size_gains_no_black_line_and_the_colours_are_tagged() {
    if Command::new("ffmpeg").arg("-version").output().is_err() {
        // Written directly, since the harness hides what a passing test prints.
        writeln!(std::io::stderr(), "no real video made: ffmpeg is absent").unwrap();
        return;
    }
    let folder = Folder::with_scene("camera = { position = [0, 9, 0], look_at = [0, 19, -9] }");
    run(&folder, "render scene.toml --size 47x27 --quality low --frames 0..2 -o a.mp4");
    let mut decode = Command::new("ffmpeg");
    decode.args(["-i", "a.mp4", "-frames:v", "1", "a.png"]).current_dir(folder.path(""));
    let report = String::from_utf8(decode.output().unwrap().stderr).unwrap();
    assert!(report.contains("yuv420p(tv, bt709, "), "{report}");
    let picture = folder.picture("a.png");
    assert_eq!(picture.dimensions(), (48, 28));
    for (added, last) in [((47, 9), (46, 9)), ((9, 27), (9, 26))] {
        assert!(picture[last][2] > 60 && picture[added][2].abs_diff(picture[last][2]) < 12);
    }
}
