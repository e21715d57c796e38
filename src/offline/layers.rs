//! A picture as data, in one part of an OpenEXR file.

use std::io::{self, Cursor};
use std::path::Path;

use exr::prelude::{AnyChannel, AnyChannels, FlatSamples, Image, WritableImage};

use crate::diagnostic::Result;
use crate::inputs::Inputs;
use crate::output::write_whole;
use crate::renderer::Layers;

pub(super) fn save_exr(
    Layers { light, z, water }: Layers,
    path: &Path,
    inputs: &Inputs,
) -> Result<()> {
    let color = |index: usize| Vec::from_iter(light.pixels().map(|pixel| pixel[index]));
    let named = [("R", color(0)), ("G", color(1)), ("B", color(2)), ("Z", z), ("water", water)];
    let channels = named.map(|(name, values)| AnyChannel::new(name, FlatSamples::F32(values)));
    let size = (light.width() as usize, light.height() as usize);
    let image = Image::from_channels(size, AnyChannels::sort(channels.into_iter().collect()));
    write_whole(path, inputs, |file| {
        let mut bytes = Cursor::new(Vec::new());
        image.write().to_buffered(&mut bytes).map_err(io::Error::other)?;
        file.write_all(bytes.get_ref())
    })
}
