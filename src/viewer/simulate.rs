//! `simulate` from the window: one case or both, and their figures as a table.

use std::path::{Path, PathBuf};

use serde_json::Value;

use super::session::Session;
use crate::diagnostic::Result;
use crate::offline::{self, Progress};
use crate::world::{FlowSection, Gauge, World};

/// Each run is this many steps of the job's progress.
const STEPS: u64 = 1000;

/// What was found.
#[derive(Clone)]
pub(super) struct Figures {
    subject: Vec<Subject>,
    /// The other case's comes first.
    pub runs: Vec<Run>,
}

#[derive(Clone)]
pub(super) struct Run {
    pub caption: Option<String>,
    pub folder: PathBuf,
    /// As `simulate --json` prints it.
    report: Value,
}

/// A line of the table: a heading if it has no cells.
pub(super) type Row = (String, Vec<String>);

/// A case's flow, and where it is read.
type Subject = (Option<u64>, Vec<Gauge>, Vec<FlowSection>);

fn subject(world: &World) -> Vec<Subject> {
    let cases = [world].into_iter().chain(world.compared.as_ref().map(|it| &it.world));
    cases
        .map(|it| (it.flow.as_ref().map(|flow| flow.id), it.gauges.clone(), it.sections.clone()))
        .collect()
}

/// Writes into `folder`. If there is another case, that goes into `other` first, and is the run
/// to compare with; if not, `picture.against` is.
pub(super) fn run(
    world: &World,
    [other, folder]: [&Path; 2],
    progress: Progress,
) -> Result<Figures> {
    let compared = world.compared.as_ref().map(|it| &it.world).filter(|it| it.flow.is_some());
    let named = world.scene.keys.picture.against.as_ref().map(|it| world.scene.locate(it));
    let against = compared.map(|_| world.scene.inputs().on_disk(other)).or(named);
    let cases = Vec::from_iter(compared.map(|it| (it, other, None)).into_iter().chain([(
        world,
        folder,
        against.as_ref(),
    )]));
    let mut runs = Vec::new();
    for (number, &(world, folder, against)) in (0..).zip(&cases) {
        let progress = &mut |done: u64, steps: u64| {
            progress(number * STEPS + done * STEPS / steps.max(1), cases.len() as u64 * STEPS)
        };
        let report = offline::simulate(world, folder, against, None, progress)?.json();
        runs.push(Run { caption: world.caption.clone(), folder: folder.to_owned(), report });
    }
    Ok(Figures { subject: subject(world), runs })
}

impl Figures {
    /// Whether the cases that were run are still as they were.
    pub(super) fn are_of(&self, world: &World) -> bool {
        self.subject.iter().zip(subject(world)).all(|(then, now)| *then == now)
    }

    /// With a cell for each run.
    pub(super) fn rows(&self) -> Vec<Row> {
        type Write = fn(f64) -> String;
        let Some(this) = self.runs.last() else { return Vec::new() };
        let row = |name: &str, find: &dyn Fn(&Value) -> Option<f64>, write: Write| {
            let cell = |run: &Run| find(&run.report).map_or("–".to_owned(), write);
            (name.to_owned(), self.runs.iter().map(cell).collect())
        };
        let mut rows = vec![row("Flooded", &|it| it["flooded_area"].as_f64(), area)];
        if this.report["buildings"].is_object() {
            rows.push(row("Wet buildings", &|it| it["buildings"]["flooded"].as_f64(), |it| {
                it.to_string()
            }));
        }
        let metres: Write = |it| format!("{it:.2} m");
        type Figure = (&'static str, &'static str, Write);
        let lists: [(&str, &[Figure]); 2] = [
            (
                "gauges",
                &[
                    ("Peak depth", "peak_depth", metres),
                    ("Peak level", "peak_level", metres),
                    ("Reached at", "arrival", super::ui::clock),
                ],
            ),
            (
                "sections",
                &[
                    ("Peak", "peak", |it| format!("{it:.1} m³/s")),
                    ("Volume", "volume", |it| super::ui::measure(it, 3)),
                ],
            ),
        ];
        for (list, fields) in lists {
            for name in this.report[list].as_array().into_iter().flatten().map(|it| &it["name"]) {
                rows.push((name.as_str().unwrap_or_default().to_owned(), Vec::new()));
                rows.extend(fields.iter().map(|&(label, field, write)| {
                    let find = |it: &Value| {
                        let entry = it[list].as_array()?.iter().find(|it| it["name"] == *name)?;
                        // The level of a gauge that stayed dry is only that of its ground.
                        entry[field]
                            .as_f64()
                            .filter(|_| field != "peak_level" || entry["peak_depth"] != 0.0)
                    };
                    row(label, &find, write)
                }));
            }
        }
        rows
    }
}

pub(super) fn area(square_metres: f64) -> String {
    match square_metres {
        ..1e4 => format!("{square_metres:.0} m²"),
        ..1e7 => format!("{:.1} ha", square_metres / 1e4),
        _ => format!("{:.1} km²", square_metres / 1e6),
    }
}

impl Session {
    /// A map of change that is on show moves on to the other case's new run.
    pub(super) fn take_figures(&mut self, figures: Figures) -> Result<()> {
        let other =
            figures.runs.first().filter(|_| figures.runs.len() > 1).map(|it| it.folder.clone());
        self.flow.simulated = Some(figures);
        let other = other.filter(|_| self.keys().picture.against.is_some());
        other.map_or(Ok(()), |folder| self.add_file("picture.against", &folder))
    }
}

#[cfg(test)]
mod tests {
    use crate::viewer::job::{Job, JobRequest};
    use crate::viewer::session::tests::settle;
    use crate::viewer::tools::Tool;
    use crate::viewer::tools::flood::tests::{draw, plain};

    #[test]
    fn one_job_runs_both_cases_and_this_one_against_the_other() {
        let folder = tempfile::tempdir().unwrap();
        let session = &mut plain(&folder);
        draw(session, Tool::Source, &[[-39.0, -36.0], [39.0, -36.0]]);
        draw(session, Tool::Wall, &[[-45.0, 0.0], [45.0, 0.0]]);
        draw(session, Tool::Gauge, &[[0.0, 20.0]]);
        let changes = [("flow.duration", 90.into()), ("compare.without", "flow.wall".into())];
        session.edit(&changes.map(|(key, value)| (key.to_owned(), value))).unwrap();
        settle(session);

        let mut job = Job::start(session, JobRequest::FIGURES).unwrap();
        while job.poll().map(Result::unwrap).is_none() {
            std::thread::sleep(std::time::Duration::from_millis(5));
        }
        assert_eq!(job.share_done(), 1.0);
        let figures = job.figures().unwrap();
        let rows = figures.rows();
        let cells = |name: &str| rows.iter().find(|row| row.0 == name).unwrap().1.clone();
        assert!(
            cells("gauge 1").is_empty() && cells("Flooded")[0] != cells("Flooded")[1],
            "{rows:?}"
        );
        assert!(
            cells("Peak depth")[0] != "0.00 m" && cells("Peak depth")[1] == "0.00 m",
            "{rows:?}"
        );
        assert_eq!([&cells("Reached at")[1], &cells("Peak level")[1]], ["–"; 2]);
        assert!(folder.path().join("plain.results/change.tif").is_file());

        session.edit(&[("flow.speed".to_owned(), 3.into())]).unwrap();
        settle(session);
        assert!(figures.are_of(&session.world));
        draw(session, Tool::Culvert, &[[0.0, -5.0], [0.0, 5.0]]);
        assert!(!figures.are_of(&session.world));
    }
}
