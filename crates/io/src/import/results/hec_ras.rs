//! HEC-RAS's plan file: a level for each cell of each 2D area, and the velocity across each face.

use glam::{DVec2, Mat2, Vec2};

use super::hdf5::Hdf5;
use super::{Adapted, Frame, Frames, Mesh, narrowed, times};
use crate::diagnostic::Result;
use crate::geo::{Crs, FOOT};

const GEOMETRY: &str = "Geometry/2D Flow Areas";
const SERIES: &str = "Results/Unsteady/Output/Output Blocks/Base Output/Unsteady Time Series";
/// A face that carries nothing may be dry, and so says little of the current beside it.
const STILL_FACE_WEIGHT: f32 = 0.1;

/// The volume in each cell of a sub-grid model, against its level.
#[derive(Clone, Debug, Default)]
pub struct VolumeCurves {
    /// Where each cell's points begin, and where the last one's end.
    pub(super) starts: Vec<u32>,
    pub(super) points: Vec<[f32; 2]>,
}

impl VolumeCurves {
    fn of(&self, cell: usize) -> &[[f32; 2]] {
        let points = |ends: &[u32]| self.points.get(ends[0] as usize..ends[1] as usize);
        self.starts.get(cell..cell + 2).and_then(points).unwrap_or_default()
    }

    fn push(&mut self, points: impl IntoIterator<Item = [f32; 2]>) {
        self.starts.extend(self.starts.is_empty().then_some(0));
        self.points.extend(points);
        self.starts.push(self.points.len() as u32);
    }

    /// The volume and the wet area at a level, in a cell of this whole area. None with no curve.
    pub fn at(&self, cell: usize, level: f32, area: f32) -> Option<[f32; 2]> {
        let points = self.of(cell);
        let [top, full] = *points.last()?;
        let found = match points.partition_point(|point| point[0] < level) {
            0 => [0.0, 0.0],
            next if next == points.len() => [full + area * (level - top), area],
            next => {
                let [[low, least], [high, most]] = [points[next - 1], points[next]];
                let wet = (most - least) / (high - low);
                [least + wet * (level - low), wet.min(area)]
            }
        };
        Some(found).filter(|it| it.iter().all(|it| (0.0..1e15).contains(it)))
    }

    pub(super) fn in_metres(mut self, unit: f32) -> Self {
        self.points.iter_mut().for_each(|it| *it = [it[0] * unit, it[1] * unit.powi(3)]);
        self
    }

    pub(super) fn of_cells(&self, cells: &[u32]) -> Self {
        let mut part = Self::default();
        for &cell in cells.iter().filter(|_| !self.points.is_empty()) {
            part.push(self.of(cell as usize).iter().copied());
        }
        part
    }
}

struct Face {
    cells: [u32; 2],
    normal: Vec2,
    length: f32,
}

struct Area {
    results: String,
    cells: usize,
    faces: Vec<Face>,
}

struct Plan {
    file: Hdf5,
    areas: Vec<Area>,
    has_velocity: bool,
}

pub(super) fn is_of(file: &Hdf5) -> bool {
    file.text("/", "File Type").is_some_and(|it| it.contains("HEC-RAS"))
        || file.groups("/").iter().any(|it| it == "Geometry")
}

pub(super) fn open(file: Hdf5) -> Result<Adapted> {
    let names = file.groups(&format!("{SERIES}/2D Flow Areas"));
    let results = |name: &str| format!("{SERIES}/2D Flow Areas/{name}");
    let all_have = |dataset: &str| {
        names.iter().all(|name| file.shape(&format!("{}/{dataset}", results(name))).is_some())
    };
    if names.is_empty() || !all_have("Water Surface") {
        return Err(file.source.error(
            "it has no 2D results; give the plan's file, such as river.p01.hdf, of an unsteady run \
             that has a 2D flow area",
        ));
    }
    let has_velocity = all_have("Face Velocity");
    let (mut nodes, mut polygons, mut beds) = (Vec::new(), Vec::new(), Vec::new());
    let (mut areas, mut curves) = (Vec::new(), VolumeCurves::default());
    for name in &names {
        let path = |dataset: &str| format!("{GEOMETRY}/{name}/{dataset}");
        if file.shape(&path("Cells FacePoint Indexes")).is_none() {
            return Err(file.source.error(format!(
                "it lacks the mesh of the 2D area {name:?}, under `{GEOMETRY}`; run the plan again"
            )));
        }
        let (corners, most) = file.table(&path("Cells FacePoint Indexes"), 1)?;
        let cells = corners.len() / most;
        polygons.push((corners, most, nodes.len() as f64));
        let (points, width) = file.table(&path("FacePoints Coordinate"), 2)?;
        nodes.extend(points.chunks(width).map(DVec2::from_slice));
        beds.extend(narrowed(file.numbers(&path("Cells Minimum Elevation"), None)?));
        read_curves(&file, &path("Cells Volume Elevation"), cells, &mut curves)?;
        let has_faces = has_velocity && file.shape(&path("Faces Cell Indexes")).is_some();
        let faces = if has_faces { read_faces(&file, &path("Faces"))? } else { Vec::new() };
        areas.push(Area { results: results(name), cells, faces });
    }
    let has_velocity = areas.iter().all(|area| !area.faces.is_empty());
    let polygons = polygons.iter().flat_map(|(corners, most, first)| {
        let node = move |corner: &f64| (first + corner) as u32;
        corners.chunks(*most).map(move |cell| cell.iter().filter(|&&it| it >= 0.0).map(node))
    });
    let mesh = Mesh::of_polygons(nodes, polygons);

    let time = format!("{SERIES}/Time");
    let unit = file.text(&time, "Time").and_then(|it| times::seconds_in(&it)).unwrap_or(86_400.0);
    let mut seconds = Vec::from_iter(file.numbers(&time, None)?.iter().map(|it| it * unit));
    let reached = file.number(&time, "Number of actual Time Steps").filter(|&it| it >= 1.0);
    seconds.iter_mut().skip(reached.unwrap_or(f64::MAX) as usize).for_each(|it| *it = f64::NAN);
    let stamp = file.first_string(&format!("{SERIES}/Time Date Stamp"));
    let start = stamp.and_then(|it| Some(times::hec_date(&it)? - seconds.first()?));
    let crs = file.text("/", "Projection").and_then(|it| Crs::parse(&it).0);
    let is_metric = file.text("/", "Units System").map(|it| it.trim_start().starts_with("SI"));

    let mut adapted = Adapted::new("hec-ras", mesh, seconds, Plan { file, areas, has_velocity });
    let header = &mut adapted.header;
    (header.start, header.crs, header.has_velocity, header.is_subgrid) =
        (start, crs, has_velocity, true);
    let unit = is_metric.map(|is_metric| if is_metric { 1.0 } else { FOOT });
    Ok(Adapted { beds, curves, unit, ..adapted })
}

fn read_curves(file: &Hdf5, path: &str, cells: usize, curves: &mut VolumeCurves) -> Result<()> {
    let table = |part: &str| match file.shape(&format!("{path} {part}")) {
        Some(_) => file.table(&format!("{path} {part}"), 2),
        None => Ok((Vec::new(), 2)),
    };
    let ((ranges, width), (values, columns)) = (table("Info")?, table("Values")?);
    let mut ranges = ranges.chunks(width);
    // A damaged file could give every cell all of the points.
    let mut left = values.len() / columns;
    for _ in 0..cells {
        let (first, count) = ranges.next().map_or((0, 0), |it| (it[0] as usize, it[1] as usize));
        let count = count.min(left);
        left -= count;
        let points = values.chunks(columns).skip(first).take(count);
        curves.push(points.map(|it| [it[0] as f32, it[1] as f32]));
    }
    Ok(())
}

fn read_faces(file: &Hdf5, path: &str) -> Result<Vec<Face>> {
    let (cells, width) = file.table(&format!("{path} Cell Indexes"), 2)?;
    let (normals, columns) = file.table(&format!("{path} NormalUnitVector and Length"), 3)?;
    let face = |(cells, normal): (&[f64], &[f64])| Face {
        cells: [cells[0], cells[1]].map(|it| if it < 0.0 { u32::MAX } else { it as u32 }),
        normal: DVec2::from_slice(normal).as_vec2(),
        length: normal[2] as f32,
    };
    Ok(cells.chunks(width).zip(normals.chunks(columns)).map(face).collect())
}

impl Frames for Plan {
    fn read(&self, index: usize) -> Result<Frame> {
        let mut frame = Frame::default();
        for area in &self.areas {
            let row = |name| self.file.numbers(&format!("{}/{name}", area.results), Some(index));
            frame.levels.extend(narrowed(row("Water Surface")?));
            if self.has_velocity {
                for velocity in area.cell_velocities(&row("Face Velocity")?) {
                    frame.velocities[0].push(velocity.x);
                    frame.velocities[1].push(velocity.y);
                }
            }
        }
        // Even a dry cell has a level, so this row was never written.
        if index > 0 && frame.levels.iter().all(|&it| it == 0.0 || it.is_nan()) {
            return Err(self.file.source.damaged("the run did not reach this time"));
        }
        Ok(frame)
    }
}

impl Area {
    /// The velocities that best fit those across each cell's faces, by least squares.
    fn cell_velocities(&self, across: &[f64]) -> impl Iterator<Item = Vec2> + use<> {
        let mut sums = vec![(Mat2::ZERO, Vec2::ZERO); self.cells];
        for (&Face { cells, normal, length }, &speed) in self.faces.iter().zip(across) {
            let speed = if speed.is_finite() { speed as f32 } else { 0.0 };
            let weighted = normal * length * if speed == 0.0 { STILL_FACE_WEIGHT } else { 1.0 };
            for cell in cells {
                if let Some((matrix, sum)) = sums.get_mut(cell as usize) {
                    *matrix += Mat2::from_cols(weighted * normal.x, weighted * normal.y);
                    *sum += weighted * speed;
                }
            }
        }
        sums.into_iter().map(|(matrix, sum)| matrix.inverse_or_zero() * sum)
    }
}
