// The finite-volume scheme for the shallow-water equations: MUSCL-Hancock with minmod slopes (Toro 2001), hydrostatic
// reconstruction (Audusse and others 2004) with the step term of Chen and Noelle (2017), and HLL fluxes.
// crates/render/src/solver/tests/twin.rs is the same step on the CPU.

#import flow/lib/terraces

// A cell is flat along an axis where a neighbour holds less than this share of its depth. Otherwise the slope of a thin
// sheet that runs over a pit would drive all the water in the pit.
const LEAST_NEIGHBOUR = 0.25;
// A fall steeper than this pushes no harder: water that drops off a roof gains no speed along the ground.
const STEEPEST_FALL = 1.0;
// Keeps the sum of a cell's four allowances under its volume, whatever the rounding.
const ALLOWANCE = 0.999;
// A face begins to act as a weir when its wet area is the first share of a cell's, and wholly does at the second.
const CONTRACTION = vec2f(0.6, 0.3);
const WALL_CONTRACTION = vec2f(1.0, 0.75);
// A drowned weir evens out no more than this share of the two levels' difference in a step, or they would oscillate.
const LEVELLING = 0.2;
const FILLING = 0.3;
// A cell is stable if its faces are on average no larger than itself, and the largest times this is not either.
const LARGEST_FACE = 0.7;
const TINY = 1e-20;

// The water at a cell's middle half a step on, or on one side of a face.
struct Water {
    surface: i32,
    // Metres that the surface stands above that.
    lift: f32,
    depth: f32,
    // At a face: through it, and along it.
    velocity: vec2f,
    // Of the cell as a whole: its mean depth over its depth, its `wet_share` and its `friction`.
    fullness: f32,
    wet: f32,
    friction: f32,
}

struct Prediction {
    middle: Water,
    // How surface, depth and velocity change from the middle to the east and south faces.
    to_east: vec4f,
    to_south: vec4f,
    // The quanta that may leave by the west, east, north and south faces.
    allowances: vec4f,
}

fn change(before: Cell, after: Cell) -> vec4f {
    let rise = f32(after.surface - before.surface) * grid.quantum;
    return vec4f(rise, after.depth - before.depth, after.velocity - before.velocity);
}

// Beyond an open edge, the water goes on as it comes.
fn half_slopes(before: Cell, cell: Cell, after: Cell, spacing: f32) -> vec4f {
    let is_open = vec2i(before.quanta, after.quanta) == vec2i(BEYOND_OPEN_EDGE);
    let a = select(change(before, cell), change(cell, after), is_open.x);
    let b = select(change(cell, after), change(before, cell), is_open.y);
    let depths = select(vec2f(before.depth, after.depth), vec2f(after.depth, before.depth), is_open);
    let minmod = max(min(a, b), min(max(a, b), vec4f(0.0)));
    let is_smooth = min(depths.x, depths.y) >= LEAST_NEIGHBOUR * cell.depth;
    // There, no second side says whether a step is a slope.
    let is_step = any(is_open) && (abs(minmod.y) > 0.5 * cell.depth || abs(minmod.x) > STEEPEST_FALL * spacing);
    return minmod * select(0.0, 0.5, is_smooth && !is_step);
}

fn predict(cell: Cell, around: array<Cell, 4>, site: Site, seconds: f32) -> Prediction {
    let terraces = load_storage(site);
    if cell.depth == 0.0 {
        let share = wet_share(terraces, 0.0);
        return Prediction(Water(cell.surface, 0.0, 0.0, vec2f(0.0), share, share, 0.0), vec4f(), vec4f(), vec4f());
    }
    // On uneven ground, depth and velocity vary from cell to cell with the terraces and not with the flow.
    let mean = mean_depth(terraces, cell.depth);
    let fullness = select(wet_share(terraces, 0.0), mean / cell.depth, !is_flat(terraces));
    let trust = vec4f(1.0, vec3f(square(min(fullness, 1.0))));
    let to_east = f32(!site.is_ponded.x) * trust * half_slopes(around[0], cell, around[1], grid.cell_size.x);
    let to_south = f32(!site.is_ponded.y) * trust * half_slopes(around[2], cell, around[3], grid.cell_size.y);
    // Half a step of the equations in primitive form; the slopes are over half a cell.
    let x = to_east * (seconds * grid.per_metre.x);
    let z = to_south * (seconds * grid.per_metre.y);
    let u = cell.velocity;
    let lift = -(u.x * x.y + u.y * z.y + cell.depth * (x.z + z.w));
    let gain = -(u.x * x.zw + u.y * z.zw + GRAVITY * vec2f(x.x, z.x));
    // Where friction acts within a step, the velocity is already in balance, and the prediction fades out.
    let own_friction = friction(terraces, site.drag, cell.depth);
    let slowing = own_friction * seconds;
    let speed = length(u);
    let stiffness = 1.0 + slowing * (speed + abs(gain.x) + abs(gain.y));
    let velocity = u + (gain - 0.5 * slowing * speed * u) / (stiffness * stiffness);

    // Each face may take a share of the water, the more so downstream, so no depth ever falls below zero.
    let claims = max(vec4f(-u.x, u.x, -u.y, u.y), vec4f(0.0)) + 0.5 * sqrt(GRAVITY * cell.depth);
    let allowances = claims * (ALLOWANCE * mean * grid.quanta_per_metre / (dot(claims, vec4f(1.0)) + TINY));
    let wet = wet_share(terraces, cell.depth);
    let middle = Water(cell.surface, lift, cell.depth + lift, velocity, fullness, wet, own_friction);
    return Prediction(middle, to_east, to_south, allowances);
}

// `offset` is from the middle to the face.
fn at_face(middle: Water, offset: vec4f, axis: u32) -> Water {
    var side = middle;
    side.lift += offset.x;
    side.depth = max(middle.depth + offset.y, 0.0);
    let velocity = middle.velocity + offset.zw;
    side.velocity = select(velocity, velocity.yx, axis == 1u);
    return side;
}

// Through a face, for each metre of its whole width.
struct Flux {
    discharge: f32,
    // For the cell before and the cell after, each less its own pressure.
    momentum: vec2f,
    // The share of the face that is under the water of each.
    widths: vec2f,
    // The mean depth of that water, or UNBOUNDED if the face is as open as its cells.
    areas: vec2f,
}

const UNBOUNDED = vec2f(1e9);

// How deep a side's water stands over a sill, or how far under it.
fn over_sill(side: Water, sill: i32) -> f32 {
    let above = f32(side.surface - sill) * grid.quantum + side.lift;
    return select(side.depth, min(side.depth, above), HAS_SUBGRID && sill > 0);
}

// How a face acts as a weir.
struct Crest {
    // Its length for each metre of the face.
    facing: f32,
    is_wall: bool,
}

const GROUND_CREST = Crest(1.0, false);

fn flux_between(before: Water, after: Water, section: Section, crest: Crest, spacing: f32, seconds: f32) -> Flux {
    // Only water above the higher bed can cross. Written with the surfaces' difference, which is exact at rest.
    let rise = f32(after.surface - before.surface) * grid.quantum + (after.lift - before.lift);
    let above_bed = vec2f(after.depth - rise, before.depth + rise);
    let h = max(min(above_bed, vec2f(over_sill(before, section.sill), over_sill(after, section.sill))), vec2f(0.0));
    let fall = clamp(-above_bed.yx, vec2f(0.0), vec2f(STEEPEST_FALL * spacing));

    // The slowest and fastest waves; a front runs onto dry ground at u + 2c.
    let u = vec2f(before.velocity.x, after.velocity.x);
    let c = sqrt(GRAVITY * h);
    let is_wet = h > vec2f(0.0);
    let backward = select(u.y - 2.0 * c.y, select(u.x - c.x, min(u.x - c.x, u.y - c.y), is_wet.y), is_wet.x);
    let forward = select(u.x + 2.0 * c.x, select(u.y + c.y, max(u.x + c.x, u.y + c.y), is_wet.x), is_wet.y);
    let slow = min(backward, 0.0);
    let fast = max(forward, 0.0);

    let terraces = section.terraces;
    let area = vec2f(mean_depth(terraces, h.x), mean_depth(terraces, h.y));
    let q = area * u;
    let pressure = pressure_rise(terraces, h);
    let scale = 1.0 / (fast - slow + TINY);
    let discharge = scale * (fast * q.x - slow * q.y + slow * fast * (area.y - area.x));
    let pushed = scale * (fast * q.x * u.x - slow * (q.y * u.y + pressure) + slow * fast * (q.y - q.x));
    let momentum = pushed - vec2f(0.0, pressure) - GRAVITY * area * fall;
    let widths = select(vec2f(0.0), vec2f(wet_share(terraces, h.x), wet_share(terraces, h.y)), is_wet);
    if !HAS_SUBGRID || (section.sill == 0 && is_flat(terraces) && min(before.fullness, after.fullness) >= 1.0) {
        return Flux(discharge, momentum, widths, UNBOUNDED);
    }
    // Beside a sliver of a cell, a face is made smaller, or it alone would set the length of every step.
    let held = vec2f(before.fullness * before.depth, after.fullness * after.depth);
    let ratios = max(widths / vec2f(before.wet, after.wet), area / (held + TINY));
    let choke = min(grid.most_narrowing / (LARGEST_FACE * max(ratios.x, ratios.y) + TINY), 1.0);
    let open = Flux(choke * discharge, choke * momentum, choke * widths, choke * area);
    return contracted(open, before, after, h, terraces, crest, spacing, seconds);
}

// Over a crest or through a gap, water speeds up within the cell, which the Riemann problem cannot see. Each terrace is
// then a broad-crested weir, free or drowned, by Bernoulli's equation.
fn contracted(
    open: Flux, before: Water, after: Water, h: vec2f, terraces: Terraces, crest: Crest, spacing: f32, seconds: f32,
) -> Flux {
    let approach = max(vec2f(before.velocity.x, -after.velocity.x), vec2f(0.0)) * sign(h);
    let heads = h + approach * approach / (2.0 * GRAVITY);
    // From here on, x is upstream and y is downstream.
    let is_back = heads.y > heads.x;
    let depths = select(h, h.yx, is_back);
    let speed = select(approach.x, approach.y, is_back);
    let fullness = vec2f(before.fullness, after.fullness);
    let held = fullness * vec2f(before.depth, after.depth);
    let area = mean_depth(terraces, depths.x);

    let upstream = depths_on(terraces, depths.x);
    let downstream = depths_on(terraces, depths.y);
    let head = upstream + sign(upstream) * speed * speed / (2.0 * GRAVITY);
    let throat = min(max(downstream, head * (2.0 / 3.0)), upstream);
    let lossless = dot(terraces.shares, throat * sqrt(2.0 * GRAVITY * max(head - max(throat, downstream), vec4f(0.0))));
    let critical = dot(terraces.shares, head * sqrt(head)) * sqrt(8.0 / 27.0 * GRAVITY);
    // The friction of half a cell upstream counts, and that downstream as far as the weir is drowned.
    let drowning = saturate(3.0 * depths.y / (depths.x + TINY) - 2.0);
    let shares = min(area / (held + TINY), vec2f(1.0));
    let counted = select(vec2f(1.0, drowning), vec2f(drowning, 1.0), is_back);
    let loss = spacing * dot(vec2f(before.friction, after.friction), shares * shares * counted);
    let levelling = LEVELLING * min(fullness.x, fullness.y) * (depths.x - depths.y) * spacing / seconds;
    let arriving = speed * select(area, select(held.x, held.y, is_back), crest.is_wall);
    // A sliver of a cell must not be filled past the level that feeds it. It takes only what it passes on, and a share
    // of the room that is left, since three faces may feed it at once.
    let room = FILLING * select(after.wet, before.wet, is_back) * abs(heads.x - heads.y) * spacing / seconds;
    let onward = min(speed, length(select(after.velocity, before.velocity, is_back)));
    let passing = grid.most_narrowing / LARGEST_FACE * select(held.y, held.x, is_back) * onward;
    let stable = min(max(arriving + levelling, 0.0) + (1.0 - drowning) * critical, room + passing);
    let size = min(crest.facing * lossless * inverseSqrt(1.0 + loss), stable);

    // It leaves with the upstream cell's velocity, and arrives as a jet. A wall's plunges, and so regains no head.
    let pool = select(held.y, held.x, is_back) * f32(crest.is_wall);
    let jet = size / (max(dot(terraces.shares, throat), pool) + TINY);
    let direction = select(1.0, -1.0, is_back);
    let momentum = size * select(vec2f(before.velocity.x, jet), vec2f(jet, -after.velocity.x), is_back);
    // No section passes more than its critical flow. Water that is held back keeps its momentum.
    let excess = max(direction * open.discharge - critical, 0.0);
    let share = ramp_over(select(CONTRACTION, WALL_CONTRACTION, crest.is_wall), min(shares.x, shares.y));
    return Flux(
        direction * mix(direction * open.discharge - excess, size, share),
        mix(open.momentum - excess * speed, momentum, share),
        open.widths,
        open.areas,
    );
}

// What crosses a face in a step.
struct Transfer {
    quanta: i32,
    // Mean depth times velocity through the face, for the cell before and the cell after.
    momentum: vec2f,
    // The same of the velocity along the face.
    along: f32,
    // As in `Flux`.
    widths: vec2f,
    areas: vec2f,
}

// The whole part of a number from 0 to 2^31. A cast must also saturate, which lavapipe does a lane at a time.
fn truncated(number: f32) -> i32 {
    let bits = bitcast<u32>(number);
    return select(i32(((bits << 8u) | 0x80000000u) >> (158u - (bits >> 23u))), 0, number < 1.0);
}

// Rounds a flux to quanta, within the allowances of the cells before and after.
fn transfer(flux: Flux, before: Water, after: Water, allowances: vec2f, courant: f32, dither: f32) -> Transfer {
    let wanted = courant * flux.discharge;
    let is_forward = wanted > 0.0;
    let allowance = select(allowances.y, allowances.x, is_forward);
    let quanta = min(abs(wanted) * grid.quanta_per_metre, allowance);
    let whole = truncated(min(quanta + dither, allowance));
    let moved = select(-quanta, quanta, is_forward) * grid.quantum;
    // Water that is held back keeps its momentum.
    let carried = select(after.velocity, before.velocity, is_forward);
    var momentum = courant * flux.momentum - (wanted - moved) * carried.x;
    // A sliver of a cell may hold far less than its face could pass, and a jet with no water in it pushes nothing.
    if HAS_SUBGRID && min(before.fullness, after.fullness) < 1.0 && abs(wanted) > allowance * grid.quantum {
        momentum = courant * flux.momentum * (moved / wanted);
    }
    return Transfer(select(-whole, whole, is_forward), momentum, moved * carried.y, flux.widths, flux.areas);
}

// Friction over a step, implicit and solved exactly (Xia and Liang 2018), so that a thin sheet cannot overshoot.
fn slowed(velocity: vec2f, friction: f32, seconds: f32) -> vec2f {
    return velocity * (2.0 / (1.0 + sqrt(1.0 + 4.0 * seconds * friction * length(velocity))));
}
