//! The discharge across a line.

use super::*;

#[test]
fn a_section_counts_what_crosses_it_towards_its_right() {
    let site = Site::new([30, 8], 5.0, |place| -0.01 * place.x);
    let sections = [
        ("[[0, 900], [0, -900]]", 1.0),
        ("[[30, -20], [11, 3], [-24, 20]]", -1.0),
        ("[[13, 8], [17, -4]]", 0.3),
        ("[[75, 20], [75, -20]]", 1.0),
        ("[[0, 0], [9, 9], [20, -9], [0, 0]]", 0.0),
    ];
    let keys = sections
        .iter()
        .zip(0..)
        .map(|((line, _), name)| format!("[[flow.section]]\nname = '{name}'\nline = {line}\n"));
    let report = site.run(&format!(
        "duration = 600\nedges = {{ west = 'closed', north = 'closed', south = 'closed' }}\n\
         [[flow.source]]\nline = [[-72, -19], [-72, 19]]\nrate = 8\n{}",
        String::from_iter(keys)
    ));
    for ((line, share), section) in sections.iter().zip(&report.sections) {
        let last = f64::from(section.discharges[report.times.len() - 1]);
        assert!((last - 8.0 * share).abs() < 0.01, "{line}: {last}");
    }
    assert_near(report.sections[1].peak.into(), -8.0, 0.12);
    assert_near(report.sections[3].volume, report.volume.lost, 1e-5);
}

#[test]
fn a_short_section_has_all_of_a_channel_that_is_narrower_than_a_cell() {
    let is_channel = |place: DVec2| (2.0..6.0).contains(&place.y);
    let site = Site::new([80, 20], 2.0, |it| -0.005 * it.x - 3.0 * f64::from(is_channel(it)));
    let report = site.run(
        "duration = 900\ncell_size = 20\n[[flow.source]]\nat = [-75, 3]\nrate = 2\n\
         [[flow.section]]\nname = 'ford'\nline = [[7, 7], [7, 1]]",
    );
    assert_near(report.sections[0].discharges[report.times.len() - 1].into(), 2.0, 0.01);
}
