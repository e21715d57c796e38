//! The program, driven as users drive it. The tests are one binary, since each takes time to link.

mod cli;
#[cfg(target_os = "linux")]
mod desktop;
mod export;
mod folder;
mod samples;
#[cfg(target_os = "linux")]
mod window;
