// Fills the rows of the table that the last step has reached: a gauge's depth at each row's time, and the quanta that
// have crossed a section since the row before. It then begins the next step, which saves that a dispatch.

#import flow/lib/clock

struct Table {
    gauges: u32,
    sections: u32,
    rows: u32,
    // Where the rows' ticks and the columns' heads begin in `words`.
    ticks: u32,
    heads: u32,
}

var<uniform> table: Table;
// The values, column by column; the ticks; each column's `Head`; and the sections' terms, of which each is the place
// of a count in `controls` and the share of it that crosses.
var<storage, read_write> words: array<u32>;
// The state before `state`.
var earlier: texture_2d<u32>;

struct Head {
    // A gauge's cell, or the range of a section's terms.
    place: vec2u,
    // The rows that it has filled, and the last step that it has noted.
    rows: u32,
    step: u32,
}

fn tick_of(row: u32) -> u32 {
    return words[table.ticks + row];
}

// How far through the step a row is.
fn progress(row: u32) -> f32 {
    return f32(clamp(tick_of(row), clock.start, clock.end) - clock.start) / f32(clock.end - clock.start);
}

// Each of these gives the rows that are now full. `first` is the place of the column's first value.
fn read_gauge(head: Head, first: u32) -> u32 {
    var row = head.rows;
    for (; row < table.rows && tick_of(row) <= clock.end; row++) {
        let quanta = vec2i(load_cell(earlier, vec2i(head.place)).quanta, load_cell(state, vec2i(head.place)).quanta);
        let ends = vec2f(quanta) * grid.quantum;
        words[first + row] = bitcast<u32>(mix(ends.x, ends.y, progress(row)));
    }
    return row;
}

fn count_section(head: Head, first: u32) -> u32 {
    var quanta = 0.0;
    for (var term = head.place.x; term < head.place.y; term += 2u) {
        quanta += bitcast<f32>(words[term + 1u]) * f32(controls[words[term]]);
    }
    var row = head.rows;
    for (var counted = 0.0; row < table.rows; row++) {
        words[first + row] = bitcast<u32>(bitcast<f32>(words[first + row]) + quanta * (progress(row) - counted));
        counted = progress(row);
        if tick_of(row) > clock.end {
            break;
        }
    }
    return row;
}

// A step that does nothing leaves the clock as it was, so each is noted only once.
fn note(thread: u32) {
    for (var column = thread; column < table.gauges + table.sections; column += THREADS) {
        let at = table.heads + 4u * column;
        let head = Head(vec2u(words[at], words[at + 1u]), words[at + 2u], words[at + 3u]);
        if head.step == clock.step {
            continue;
        }
        if column < table.gauges {
            words[at + 2u] = read_gauge(head, column * table.rows);
        } else {
            words[at + 2u] = count_section(head, column * table.rows);
        }
        words[at + 3u] = clock.step;
    }
}

@compute @workgroup_size(THREADS)
fn main(@builtin(local_invocation_index) thread: u32) {
    note(thread);
    storageBarrier();
    advance(thread);
}

// After the last step of a batch.
@compute @workgroup_size(THREADS)
fn last(@builtin(local_invocation_index) thread: u32) {
    note(thread);
}
