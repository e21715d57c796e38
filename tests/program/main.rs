//! The program, driven as users drive it. The tests are one binary, since each takes time to link.

mod cli;
mod clips;
mod compare;
#[cfg(target_os = "linux")]
mod desktop;
#[cfg(target_os = "linux")]
mod effect_tutorial;
mod engine;
#[cfg(target_os = "linux")]
mod engineer;
mod export;
mod figures;
mod floods;
mod folder;
mod gdal;
mod gis;
#[cfg(unix)]
mod inputs;
mod modules;
#[cfg(target_os = "linux")]
mod newcomer;
mod packs;
mod results;
mod samples;
mod simulate;
mod towns;
mod tutorial;
#[cfg(unix)]
mod video;
#[cfg(target_os = "linux")]
mod window;
