// The finite-volume scheme for the shallow-water equations: MUSCL-Hancock with minmod slopes (Toro 2001), hydrostatic
// reconstruction (Audusse and others 2004) with the step term of Chen and Noelle (2017), and HLL fluxes.
// crates/render/src/solver/tests/twin.rs is the same step on the CPU.

#import flow/lib/grid

// A cell is flat along an axis where a neighbour holds less than this share of its depth. Otherwise the slope of a thin
// sheet that runs over a pit would drive all the water in the pit.
const LEAST_NEIGHBOUR = 0.25;
// A fall steeper than this pushes no harder: water that drops off a roof gains no speed along the ground.
const STEEPEST_FALL = 1.0;
// Keeps the sum of a cell's four allowances under its depth, whatever the rounding.
const ALLOWANCE = 0.999;
const TINY = 1e-20;

// A cell half a step on, with how surface, depth and velocity change from its middle to its east and south faces.
struct Profile {
    surface: i32,
    // Metres that the surface has risen in the half step.
    lift: f32,
    depth: f32,
    velocity: vec2f,
    to_east: vec4f,
    to_south: vec4f,
    // The quanta that may leave by the west, east, north and south faces.
    allowances: vec4f,
}

fn change(before: Cell, after: Cell) -> vec4f {
    let rise = f32(after.surface - before.surface) * grid.quantum;
    return vec4f(rise, after.depth - before.depth, after.velocity - before.velocity);
}

fn half_slopes(before: Cell, cell: Cell, after: Cell) -> vec4f {
    let a = change(before, cell);
    let b = change(cell, after);
    let minmod = max(min(a, b), min(max(a, b), vec4f(0.0)));
    let is_smooth = cell.depth > 0.0 && min(before.depth, after.depth) >= LEAST_NEIGHBOUR * cell.depth;
    return minmod * select(0.0, 0.5, is_smooth);
}

// Manning's law: friction slows water by this times its speed squared.
fn friction(drag: f32, depth: f32) -> f32 {
    return drag * pow(max(depth, DRY_DEPTH), -4.0 / 3.0);
}

fn predict(cell: Cell, west: Cell, east: Cell, north: Cell, south: Cell, drag: f32, seconds: f32) -> Profile {
    let to_east = half_slopes(west, cell, east);
    let to_south = half_slopes(north, cell, south);
    // Half a step of the equations in primitive form; the slopes are over half a cell.
    let x = to_east * (seconds / grid.cell_size.x);
    let z = to_south * (seconds / grid.cell_size.y);
    let u = cell.velocity;
    let lift = -(u.x * x.y + u.y * z.y + cell.depth * (x.z + z.w));
    let gain = -(u.x * x.zw + u.y * z.zw + GRAVITY * vec2f(x.x, z.x));
    // Where friction acts within a step, the velocity is already in balance, and the prediction fades out.
    let slowing = friction(drag, cell.depth) * seconds;
    let speed = length(u);
    let stiffness = 1.0 + slowing * (speed + abs(gain.x) + abs(gain.y));
    let velocity = u + (gain - 0.5 * slowing * speed * u) / (stiffness * stiffness);

    // Each face may take a share of the water, the more so downstream, so no depth ever falls below zero.
    let claims = max(vec4f(-u.x, u.x, -u.y, u.y), vec4f(0.0)) + 0.5 * sqrt(GRAVITY * cell.depth);
    let allowances = claims * (ALLOWANCE * f32(cell.quanta) / (dot(claims, vec4f(1.0)) + TINY));
    return Profile(cell.surface, lift, cell.depth + lift, velocity, to_east, to_south, allowances);
}

// The water on one side of a face.
struct Side {
    surface: i32,
    lift: f32,
    depth: f32,
    // Through the face, and along it.
    velocity: vec2f,
    allowance: f32,
}

fn side(cell: Profile, offset: vec4f, allowance: f32) -> Side {
    let depth = max(cell.depth + offset.y, 0.0);
    return Side(cell.surface, cell.lift + offset.x, depth, cell.velocity + offset.zw, allowance);
}

fn turned(side: Side) -> Side {
    return Side(side.surface, side.lift, side.depth, side.velocity.yx, side.allowance);
}

// What crosses a face in a step.
struct Transfer {
    quanta: i32,
    // Depth times velocity through the face, for the cell before and the cell after, each less its own pressure.
    before: f32,
    after: f32,
    // The same of the velocity along the face.
    along: f32,
    is_shut: bool,
}

// How deep a side's water stands over a sill; a height of 0 is none.
fn over_sill(side: Side, sill: i32) -> f32 {
    return select(side.depth, min(side.depth, f32(side.surface - sill) * grid.quantum + side.lift), sill > 0);
}

fn transfer(before: Side, after: Side, sill: i32, spacing: f32, seconds: f32, dither: f32) -> Transfer {
    // Only water above the higher bed can cross. Written with the surfaces' difference, which is exact at rest.
    let rise = f32(after.surface - before.surface) * grid.quantum + (after.lift - before.lift);
    let above_bed = vec2f(after.depth - rise, before.depth + rise);
    let h = max(min(above_bed, vec2f(over_sill(before, sill), over_sill(after, sill))), vec2f(0.0));
    let fall = clamp(-above_bed.yx, vec2f(0.0), vec2f(STEEPEST_FALL * spacing));

    // The slowest and fastest waves; a front runs onto dry ground at u + 2c.
    let u = vec2f(before.velocity.x, after.velocity.x);
    let c = sqrt(GRAVITY * h);
    let is_wet = h > vec2f(0.0);
    let backward = select(u.y - 2.0 * c.y, select(u.x - c.x, min(u.x - c.x, u.y - c.y), is_wet.y), is_wet.x);
    let forward = select(u.x + 2.0 * c.x, select(u.y + c.y, max(u.x + c.x, u.y + c.y), is_wet.x), is_wet.y);
    let slow = min(backward, 0.0);
    let fast = max(forward, 0.0);

    let q = h * u;
    let pressure = 0.5 * GRAVITY * (h.y - h.x) * (h.y + h.x);
    let courant = seconds / spacing;
    let scale = courant / (fast - slow + TINY);
    let wanted = scale * (fast * q.x - slow * q.y + slow * fast * (h.y - h.x));
    let pushed = scale * (fast * q.x * u.x - slow * (q.y * u.y + pressure) + slow * fast * (q.y - q.x));

    let is_forward = wanted > 0.0;
    let allowance = select(after.allowance, before.allowance, is_forward);
    let quanta = min(abs(wanted) / grid.quantum, allowance);
    let whole = i32(min(quanta + dither, allowance));
    let moved = select(-quanta, quanta, is_forward) * grid.quantum;
    // Water that is held back keeps its momentum.
    let carried = select(after.velocity, before.velocity, is_forward);
    let momentum = pushed - (wanted - moved) * carried.x;
    let step_term = courant * GRAVITY * h * fall;
    return Transfer(
        select(-whole, whole, is_forward),
        momentum - step_term.x,
        momentum - courant * pressure - step_term.y,
        moved * carried.y,
        !any(is_wet),
    );
}

fn eastward(west: Profile, east: Profile, sill: i32, seconds: f32, dither: f32) -> Transfer {
    let before = side(west, west.to_east, west.allowances.y);
    let after = side(east, -east.to_east, east.allowances.x);
    return transfer(before, after, sill, grid.cell_size.x, seconds, dither);
}

fn southward(north: Profile, south: Profile, sill: i32, seconds: f32, dither: f32) -> Transfer {
    let before = turned(side(north, north.to_south, north.allowances.w));
    let after = turned(side(south, -south.to_south, south.allowances.z));
    return transfer(before, after, sill, grid.cell_size.y, seconds, dither);
}

// Friction over a step, implicit and solved exactly (Xia and Liang 2018), so that a thin sheet cannot overshoot.
fn slowed(velocity: vec2f, drag: f32, depth: f32, seconds: f32) -> vec2f {
    return velocity * (2.0 / (1.0 + sqrt(1.0 + 4.0 * seconds * friction(drag, depth) * length(velocity))));
}
