//! Opens and plays a generated run of a million cells and 500 times, which takes 2 GB of disk.

use std::error::Error;
use std::fs::File;
use std::io::{BufWriter, Write};
use std::path::Path;
use std::time::Instant;

use eyewall::{Quality, Renderer, Scene, Shot, World};

const SIDE: u32 = 1000;
const CELL_M: f32 = 10.0;
const TIMES: u32 = 500;
const INTERVAL_S: f32 = 600.0;

/// A winding valley that falls to the east.
fn bed(x: f32, y: f32) -> f32 {
    let across = y - 5000.0 - 1200.0 * (x / 1100.0).sin();
    100.0 - x / 2000.0 + across.abs() / 400.0 + 0.3 * (x / 90.0).sin() * (y / 70.0).sin()
}

/// A flood wave that passes down it, and covers over half of the cells.
fn level(x: f32, time: u32) -> f32 {
    let phase = time as f32 / TIMES as f32 - 0.4 - x / 5e4;
    101.0 - x / 2000.0 + 7.0 * (-16.0 * phase * phase).exp()
}

/// In the layout of SFINCS, as classic NetCDF.
fn write_run(path: &Path) -> std::io::Result<()> {
    const FLOAT: u32 = 5;
    let name = |it: &str| {
        [
            it.len() as u32,
            u32::from_be_bytes(std::array::from_fn(|at| *it.as_bytes().get(at).unwrap_or(&0))),
        ]
    };
    let mut header = vec![u32::from_be_bytes(*b"CDF\x01"), TIMES, 10, 3];
    for (dimension, size) in [("time", 0), ("y", SIDE), ("x", SIDE)] {
        header.extend(name(dimension).into_iter().chain([size]));
    }
    let variables: [(&str, &[u32], u32); 5] = [
        ("x", &[2], SIDE),
        ("y", &[1], SIDE),
        ("zb", &[1, 2], SIDE * SIDE),
        ("time", &[0], 1),
        ("zs", &[0, 1, 2], SIDE * SIDE),
    ];
    header.extend([0, 0, 11, variables.len() as u32]);
    let mut start =
        4 * (header.len() + variables.iter().map(|it| 8 + it.1.len()).sum::<usize>()) as u32;
    for (variable, dimensions, count) in variables {
        header.extend(
            [
                &name(variable)[..],
                &[dimensions.len() as u32],
                dimensions,
                &[0, 0, FLOAT, 4 * count, start],
            ]
            .concat(),
        );
        start += 4 * count;
    }
    let mut file = BufWriter::new(File::create(path)?);
    header.iter().try_for_each(|word| file.write_all(&word.to_be_bytes()))?;
    let bytes = |values: &[f32]| Vec::from_iter(values.iter().flat_map(|it| it.to_be_bytes()));
    let axis = Vec::from_iter((0..SIDE).map(|it| (it as f32 + 0.5) * CELL_M));
    let beds = Vec::from_iter(axis.iter().flat_map(|&y| axis.iter().map(move |&x| bed(x, y))));
    file.write_all(&bytes(&[&axis[..], &axis, &beds].concat()))?;
    for time in 0..TIMES {
        file.write_all(&bytes(&[time as f32 * INTERVAL_S]))?;
        let row = bytes(&Vec::from_iter(axis.iter().map(|&x| level(x, time))));
        (0..SIDE).try_for_each(|_| file.write_all(&row))?;
    }
    file.flush()
}

/// The most memory that the process has held, where Linux says. A software driver's textures are in it.
fn peak_memory() -> String {
    let status = std::fs::read_to_string("/proc/self/status").unwrap_or_default();
    let kibibytes = status
        .lines()
        .find_map(|it| it.strip_prefix("VmHWM:")?.split_whitespace().next()?.parse::<u64>().ok());
    kibibytes.map_or("unknown".into(), |it| format!("{} MB", it * 1024 / 1_000_000))
}

fn timed<T>(what: &str, work: impl FnOnce() -> T) -> T {
    let start = Instant::now();
    let result = work();
    println!("{what:44} {:6.2} s   {} at most", start.elapsed().as_secs_f64(), peak_memory());
    result
}

fn main() -> Result<(), Box<dyn Error>> {
    let folder = tempfile::tempdir()?;
    let path = folder.path().join("sfincs_map.nc");
    write_run(&path)?;
    let world = timed("opening it", || World::load(&Scene::open(&path)?))?;
    let shot = Shot::new(&world, None)?.with_size(640, 360).with_quality(Quality::Medium);
    let mut renderer = Renderer::new()?;
    let mut draw = |index: u32| {
        let shot = shot.clone().at_time(f64::from((index as f32 + 0.5) * INTERVAL_S));
        renderer.render(&world, &shot).map(drop)
    };
    timed("the first picture, with its shaders", || draw(0))?;
    timed("the same picture again", || draw(0))?;
    timed("to the end, reading all for the peaks", || draw(TIMES - 2))?;
    for (what, index) in
        [("back to the middle", 250), ("back by 100", 150), ("forward by 100", 250)]
    {
        timed(what, || draw(index))?;
    }
    for first in [251, 311, 371] {
        timed("a picture of each of the next 60 times", || {
            (first..first + 60).try_for_each(&mut draw)
        })?;
    }
    Ok(())
}
