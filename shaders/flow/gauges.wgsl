// Fills the rows of the table that the last step has reached: a gauge's depth at each row's time, and the quanta that
// have crossed a section since the row before.

#import flow/lib/grid

struct Column {
    // A gauge's cell, or the range of a section's terms.
    place: vec2i,
    // The rows that it has filled, and the last step that it has counted.
    rows: u32,
    step: u32,
}

// A count in `controls`, and the share of it that crosses the section.
struct Term {
    place: u32,
    share: f32,
}

struct Table {
    gauges: u32,
    sections: u32,
    rows: u32,
}

var<uniform> table: Table;
var<storage, read_write> clock: Clock;
var<storage, read_write> columns: array<Column>;
var<storage, read_write> values: array<f32>;
var<storage> terms: array<Term>;
var<storage> ticks: array<u32>;
var<storage> controls: array<i32>;
var before: texture_2d<u32>;
var after: texture_2d<u32>;

// How far through the step a tick is.
fn progress(tick: u32) -> f32 {
    return f32(clamp(tick, clock.start, clock.end) - clock.start) / f32(clock.end - clock.start);
}

// Each of these gives the rows that are now full. `first` is the place of the column's first value.
fn read_gauge(column: Column, first: u32) -> u32 {
    let quanta = vec2i(load_cell(before, column.place).quanta, load_cell(after, column.place).quanta);
    let ends = vec2f(quanta) * grid.quantum;
    var row = column.rows;
    for (; row < table.rows && ticks[row] <= clock.end; row++) {
        values[first + row] = mix(ends.x, ends.y, progress(ticks[row]));
    }
    return row;
}

fn count_section(column: Column, first: u32) -> u32 {
    var quanta = 0.0;
    for (var term = column.place.x; term < column.place.y; term++) {
        quanta += terms[term].share * f32(controls[terms[term].place]);
    }
    var row = column.rows;
    for (var counted = 0.0; row < table.rows; row++) {
        values[first + row] += quanta * (progress(ticks[row]) - counted);
        counted = progress(ticks[row]);
        if ticks[row] > clock.end {
            break;
        }
    }
    return row;
}

@compute @workgroup_size(32)
fn main(@builtin(global_invocation_id) id: vec3u) {
    if id.x >= table.gauges + table.sections || columns[id.x].step == clock.step {
        return;
    }
    if id.x < table.gauges {
        columns[id.x].rows = read_gauge(columns[id.x], id.x * table.rows);
    } else {
        columns[id.x].rows = count_section(columns[id.x], id.x * table.rows);
    }
    columns[id.x].step = clock.step;
}
