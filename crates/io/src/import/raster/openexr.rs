//! OpenEXR heightmaps: one channel of the first layer, in half or full floats.

use exr::meta::{Headers, MetaData};
use exr::prelude::{ReadChannels, ReadLayers, ReadSpecificChannel, Vec2};

use super::{Format, Raster, Samples, Storage};
use crate::diagnostic::{Error, Result};
use crate::import::source::Source;

/// The channels that hold heights, best first. Failing these, any but alpha will do.
const CHANNELS: [&str; 3] = ["R", "Y", "Z"];

fn explain(source: &Source, cause: exr::error::Error) -> Error {
    match cause {
        exr::error::Error::NotSupported(what) => source.error(format!(
            "this kind of EXR is not read ({what}); save it flat, with ZIP or PIZ compression"
        )),
        cause => source.damaged(cause),
    }
}

fn headers(source: &Source) -> Result<Headers> {
    let read = MetaData::read_from_buffered(source.open()?, false);
    let headers = read.map_err(|cause| explain(source, cause))?.headers;
    for header in &headers {
        source.check_header(header.layer_size.0 as u64, header.layer_size.1 as u64)?;
    }
    Ok(headers)
}

pub(super) fn open(source: &Source) -> Result<Raster> {
    let Vec2(columns, rows) = headers(source)?.first().map_or(Vec2(0, 0), |it| it.layer_size);
    Raster::new(source, [columns as u64, rows as u64], Format::Exr)
}

pub(super) fn read(source: &Source) -> Result<Samples> {
    let headers = headers(source)?;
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
        .map_err(|cause| explain(source, cause))?;
    if headers.first().is_none_or(|first| first.layer_size != image.layer_data.size) {
        return Err(source.error("its first layer is not flat; save it with that layer alone"));
    }
    Ok(Samples { values: image.layer_data.channel_data.pixels.1, storage: Storage::Float })
}
