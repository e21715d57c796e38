//! The program, driven as users drive it. The tests are one binary, since each takes time to link.

mod cli;
mod clips;
#[cfg(target_os = "linux")]
mod desktop;
mod export;
mod folder;
mod gis;
#[cfg(unix)]
mod inputs;
mod samples;
mod simulate;
mod tutorial;
#[cfg(unix)]
mod video;
#[cfg(target_os = "linux")]
mod window;
