//! The flags that choose a shot, which the window and every command that draws have in common.

use std::path::PathBuf;

use clap::Args;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use glam::UVec2;

use crate::diagnostic::Result;
use crate::quality::Quality;
use crate::renderer::LARGEST_PICTURE;
use crate::scene::Effects;
use crate::scene::schema::number;
use crate::shot::Shot;
use crate::world::World;

pub(crate) const DEFAULT_SIZE: UVec2 = UVec2::new(1280, 720);

#[derive(Args, Default)]
pub(crate) struct Options {
    /// Size of the window or picture [default: 1280x720]
    #[arg(long, value_name = "WxH", value_parser = size)]
    pub size: Option<UVec2>,
    /// Scene time of the still, or of frame 0
    #[arg(long, value_name = "SECONDS", default_value_t = 0.0, allow_negative_numbers = true)]
    #[arg(value_parser = within(-1e12, 1e12))]
    pub time: f64,
    /// Start from a named view of the scene
    #[arg(long, value_name = "NAME")]
    pub view: Option<String>,
    /// Default: high for render, medium for bench, and what suits the adapter in the window
    #[arg(long, value_parser = quality())]
    pub quality: Option<Quality>,
    /// Effects to turn on, separated by commas
    #[arg(long, value_name = "LIST", value_delimiter = ',')]
    #[arg(value_parser = PossibleValuesParser::new(Effects::NAMES))]
    pub on: Vec<String>,
    /// Effects to turn off
    #[arg(long, value_name = "LIST", value_delimiter = ',', hide_possible_values = true)]
    #[arg(value_parser = PossibleValuesParser::new(Effects::NAMES))]
    pub off: Vec<String>,
    /// Show a frame graph texture in place of the picture: reflection, refraction, ripples, storm...
    #[arg(long, value_name = "TEXTURE")]
    pub show: Option<String>,
    /// Take the shaders from this folder; the window reloads them as they change
    #[arg(long, value_name = "DIR")]
    pub shaders: Option<PathBuf>,
}

impl Options {
    pub(crate) fn shot(&self, world: &World, default_quality: Quality) -> Result<Shot> {
        let size = self.size.unwrap_or(DEFAULT_SIZE);
        let mut shot = Shot::new(world, self.view.as_deref())?
            .at_time(self.time)
            .with_size(size.x, size.y)
            .with_quality(self.quality.unwrap_or(default_quality));
        shot.camera = world.view(self.view.as_deref(), self.time)?.camera;
        shot.show.clone_from(&self.show);
        for (name, is_on) in self.switches() {
            shot.effects.set(name, is_on);
        }
        Ok(shot)
    }

    /// What `--on` and `--off` ask for, to be applied in order.
    pub(crate) fn switches(&self) -> impl Iterator<Item = (&str, bool)> {
        let on = self.on.iter().map(|name| (name.as_str(), true));
        on.chain(self.off.iter().map(|name| (name.as_str(), false)))
    }
}

fn quality() -> impl TypedValueParser<Value = Quality> {
    PossibleValuesParser::new(Quality::ALL.map(Quality::name)).try_map(|name| {
        Quality::ALL.into_iter().find(|quality| quality.name() == name).ok_or("unknown quality")
    })
}

pub(crate) fn within(least: f64, most: f64) -> impl Fn(&str) -> Result<f64, String> + Clone {
    move |text| {
        let value = text.parse().ok().filter(|value| (least..=most).contains(value));
        value.ok_or_else(|| format!("give a number from {} to {}", number(least), number(most)))
    }
}

pub(crate) fn pair(text: &str, separator: &str) -> Option<(u32, u32)> {
    let (first, second) = text.split_once(separator)?;
    Some((first.parse().ok()?, second.parse().ok()?))
}

fn size(text: &str) -> Result<UVec2, String> {
    let size = UVec2::from(pair(&text.to_lowercase(), "x").ok_or("write it like 1280x720")?);
    if size.min_element() == 0 || size.max_element() > LARGEST_PICTURE {
        return Err("a picture is from 1 pixel to the limit of 8,192 pixels a side".to_owned());
    }
    Ok(size)
}
