// Notes each gauge's depth at those of the table's times that the last step has passed.

#import flow/lib/grid

struct Gauge {
    cell: vec2i,
    // Rows of the table that it has filled.
    rows: u32,
    // Where its column of the table begins.
    first: u32,
}

struct Table {
    gauges: u32,
    rows: u32,
}

var<uniform> table: Table;
var<storage, read_write> clock: Clock;
var<storage, read_write> gauges: array<Gauge>;
var<storage> ticks: array<u32>;
var<storage, read_write> depths: array<f32>;
var before: texture_2d<u32>;
var after: texture_2d<u32>;

@compute @workgroup_size(32)
fn main(@builtin(global_invocation_id) id: vec3u) {
    if id.x >= table.gauges {
        return;
    }
    let gauge = gauges[id.x];
    let ends = vec2f(vec2i(load_cell(before, gauge.cell).quanta, load_cell(after, gauge.cell).quanta)) * grid.quantum;
    var row = gauge.rows;
    for (; row < table.rows && ticks[row] <= clock.end; row++) {
        depths[gauge.first + row] = mix(ends.x, ends.y, f32(ticks[row] - clock.start) / f32(clock.end - clock.start));
    }
    gauges[id.x].rows = row;
}
