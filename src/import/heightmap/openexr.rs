//! OpenEXR heightmaps: one channel of the first layer, in half or full floats.

use exr::meta::MetaData;
use exr::prelude::{ReadChannels, ReadLayers, ReadSpecificChannel, Vec2};

use super::{Raster, Storage};
use crate::diagnostic::Result;
use crate::import::source::Source;

/// The channels that hold heights, best first. Failing these, any but alpha will do.
const CHANNELS: [&str; 3] = ["R", "Y", "Z"];

pub(super) fn read(source: &Source) -> Result<Raster> {
    let explain = |cause| match cause {
        exr::error::Error::NotSupported(what) => source.error(format!(
            "this kind of EXR is not read ({what}); save it flat, with ZIP or PIZ compression"
        )),
        cause => source.damaged(cause),
    };
    let headers = MetaData::read_from_buffered(source.open()?, false).map_err(explain)?.headers;
    for header in &headers {
        source.check_header(header.layer_size.0 as u64, header.layer_size.1 as u64)?;
    }
    let names = headers.iter().take(1).flat_map(|header| &header.channels.list);
    let rank = |name: &String| {
        let last = name.rsplit('.').next().unwrap_or_default();
        (last == "A", CHANNELS.iter().position(|&known| known == last).unwrap_or(CHANNELS.len()))
    };
    let channel = names.map(|channel| channel.name.to_string()).min_by_key(rank);
    let channel = channel.and_then(exr::prelude::Text::new_or_none);

    let image = exr::prelude::read()
        .no_deep_data()
        .largest_resolution_level()
        .specific_channels()
        .required(channel.ok_or_else(|| source.damaged("it has no channels"))?)
        .collect_pixels(
            |size: Vec2<usize>, _| (size.0, vec![0.0; size.area()]),
            |(columns, values): &mut (usize, Vec<f32>), at: Vec2<usize>, (value,): (f32,)| {
                values[at.1 * *columns + at.0] = value;
            },
        )
        .first_valid_layer()
        .all_attributes()
        .from_buffered(source.open()?)
        .map_err(explain)?;
    let Vec2(columns, rows) = image.layer_data.size;
    let values = image.layer_data.channel_data.pixels.1;
    Ok(Raster { columns, rows, values, storage: Storage::Float, scale: None, placement: None })
}
