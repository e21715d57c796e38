//! The graph on a real device: what lasts between frames, what is cut up, and what is refused.

use glam::{UVec2, UVec3, Vec2};

use super::*;
use crate::gpu::shaders::Library;
use crate::gpu::uniform::uniform;
use crate::testing;

const COUNT: &str = "
struct Inner { scale: vec2f, step: u32 }
struct Outer { first: u32, inner: Inner }
override TIMES: u32;
var<uniform> outer: Outer;
var<storage, read_write> counts: array<atomic<u32>>;
var marks: texture_storage_2d<r32uint, read_write>;

@compute @workgroup_size(1)
fn main() { atomicAdd(&counts[0], outer.first + outer.inner.step * TIMES); }

@compute @workgroup_size(1)
fn mark() { textureStore(marks, vec2u(0), textureLoad(marks, vec2u(0)) + 1u); }";

const RAMP: &str = "
struct Pixel { @builtin(position) position: vec4f, @location(0) uv: vec2f }

@vertex
fn vertex(@builtin(vertex_index) index: u32) -> Pixel {
    let uv = vec2f(vec2u(index & 1u, index >> 1u)) * 2.0;
    return Pixel(vec4f(uv * vec2f(2.0, -2.0) + vec2f(-1.0, 1.0), 0.0, 1.0), uv);
}

@fragment
fn main(pixel: Pixel) -> @location(0) vec4f { return vec4f(pixel.uv * 0.25, 0.0, 0.0); }";

uniform! {
    struct Inner {
        scale: Vec2,
        step: u32,
    }
}

uniform! {
    struct Outer {
        first: u32,
        inner: Inner,
    }
}

const OUTER: Outer = Outer { first: 1, inner: Inner { scale: Vec2::ZERO, step: 10 } };
const BYTES: TextureShape = TextureShape::flat(UVec2::splat(32), wgpu::TextureFormat::Rgba8Unorm);

fn runtime() -> Runtime {
    runtime_on(testing::gpu())
}

fn runtime_on(gpu: Gpu) -> Runtime {
    let count = COUNT.replace("inner: Inner", "@align(16) inner: Inner");
    Runtime::new(gpu, Library::of(Default::default()).with("count", &count).with("ramp", RAMP))
}

fn counting<'graph, 'runtime>(
    graph: &'graph mut Graph<'runtime>,
    counts: &mut Buffer,
) -> PassBuilder<'graph, 'runtime> {
    graph.pass("count", "count").uniform("outer", &OUTER).write("counts", counts)
}

#[test]
fn a_persistent_buffer_is_built_on_copied_and_cleared_from_frame_to_frame() {
    let mut runtime = runtime();
    let kept = runtime.graph().persistent_buffer("counts", 16);
    for (clears, expected) in [(false, 63), (false, 126), (true, 63)] {
        let mut graph = runtime.graph();
        let (mut counts, mut copy) = (graph.resume(&kept), graph.buffer("copy", 16));
        if clears {
            graph.clear("clear", &mut counts);
        }
        let workgroups = graph.upload_buffer("workgroups", &[3_u32, 1, 1]);
        counting(&mut graph, &mut counts).constant("TIMES", 2_u32).dispatch_indirect(&workgroups);
        graph.copy("copy", &counts, &mut copy);
        graph.keep(&copy);
        assert_eq!(graph.run().unwrap().read::<u32>(&copy).unwrap()[0], expected);
    }
}

#[test]
fn resumed_textures_keep_what_was_drawn_and_stored_and_are_freed_with_their_holder() {
    let mut runtime = runtime();
    let drawn = runtime.graph().persistent_texture("drawn", BYTES);
    let shape = TextureShape::flat(UVec2::ONE, wgpu::TextureFormat::R32Uint);
    let stored = runtime.graph().persistent_texture("stored", shape);
    for frames in 1..=3 {
        let mut graph = runtime.graph();
        let (mut sum, mut marks) = (graph.resume(&drawn), graph.resume(&stored));
        graph.pass("ramp", "ramp").add_to(&mut sum).draw_fullscreen();
        graph.pass("mark", "count::mark").write("marks", &mut marks).dispatch(UVec3::ONE);
        let frame = graph.run().unwrap();
        assert_eq!(frame.read::<[u8; 4]>(&sum).unwrap()[31][0], 63 * frames);
        assert_eq!(frame.read::<u32>(&marks).unwrap(), [u32::from(frames)]);
    }
    let before = runtime.bytes();
    drop(drawn);
    assert_eq!(before - runtime.bytes(), 32 * 32 * 4);
}

#[test]
fn a_bake_runs_again_only_for_new_inputs_or_if_its_frame_never_ran() {
    let (mut runtime, mut bake) = (runtime(), Bake::default());
    let mut frame = |input: u32, runs: bool| {
        let mut graph = runtime.graph();
        let result = bake.get(&mut graph, input, |graph, &times| {
            let mut counts = graph.buffer("counts", 16);
            graph.clear("clear", &mut counts);
            counting(graph, &mut counts).constant("TIMES", times).dispatch(UVec3::ONE);
            counts
        });
        let bakes = !graph.nodes.is_empty();
        (bakes, runs.then(|| graph.run().unwrap().read::<u32>(&result).unwrap()[0]))
    };
    assert_eq!(frame(1, false), (true, None));
    assert_eq!(frame(1, true), (true, Some(11)));
    assert_eq!(frame(1, true), (false, Some(11)));
    assert_eq!(frame(2, true), (true, Some(21)));
}

#[test]
fn large_draws_and_cuts_make_more_submissions_and_the_same_picture() {
    let mut runtime = runtime();
    let mut frame = |most_pixels: u64, cuts: bool| {
        runtime.submission_pixels = most_pixels;
        let mut graph = runtime.graph();
        let mut sum = graph.texture("sum", BYTES);
        for name in ["first", "second"] {
            graph.pass(name, "ramp").add_to(&mut sum).draw_fullscreen();
            if cuts {
                graph.cut();
            }
        }
        graph.keep(&sum);
        let frame = graph.run().unwrap();
        (frame.submissions, frame.read::<u8>(&sum).unwrap())
    };
    let [whole, cut, banded] = [frame(1 << 20, false), frame(1 << 20, true), frame(512, false)];
    assert_eq!([whole.0, cut.0, banded.0], [1, 2, 4]);
    assert!(whole.1 == cut.1 && whole.1 == banded.1 && whole.1[31 * 4] == 126);
}

#[test]
fn a_pass_that_disagrees_with_its_shader_is_refused_by_name() {
    uniform! {
        struct Swapped {
            step: Vec2,
            scale: u32,
        }
    }
    uniform! {
        struct Wrong {
            first: u32,
            inner: Swapped,
        }
    }
    let mut runtime = runtime();
    let mut refusal = |amend: for<'a, 'b> fn(PassBuilder<'a, 'b>) -> PassBuilder<'a, 'b>| {
        let mut graph = runtime.graph();
        let mut counts = graph.buffer("counts", 16);
        amend(counting(&mut graph, &mut counts)).dispatch(UVec3::ONE);
        graph.keep(&counts);
        graph.run().err().unwrap().to_string()
    };
    assert!(refusal(|pass| pass).contains("uses `TIMES`"));
    assert!(
        refusal(|pass| pass.constant("TIMES", true).constant("TIMSE", true)).contains("no `TIMSE`")
    );
    let mut graph = runtime.graph();
    let mut counts = graph.buffer("counts", 16);
    let wrong = Wrong { first: 0, inner: Swapped { step: Vec2::ZERO, scale: 0 } };
    let pass = graph.pass("count", "count").uniform("outer", &wrong).constant("TIMES", true);
    pass.write("counts", &mut counts).dispatch(UVec3::ONE);
    graph.keep(&counts);
    let nested = graph.run().err().unwrap().to_string();
    assert!(nested.contains("`outer.inner.step`"), "{nested}");
}

/// Draws the ramp through the bake cache, and says whether that had to run it.
fn cached_ramp(folder: &std::path::Path, inputs: u32) -> (Vec<u8>, bool) {
    let (mut runtime, mut has_baked) = (runtime(), false);
    runtime.bake_cache = BakeCache::in_folder(folder.to_owned(), &runtime.gpu);
    let mut graph = runtime.graph();
    let ramp = graph.cached("ramp", BYTES, inputs, |graph, ramp| {
        has_baked = true;
        graph.pass("ramp", "ramp").target(ramp).draw_fullscreen();
    });
    (graph.run().unwrap().read(&ramp).unwrap(), has_baked)
}

#[test]
fn a_bake_comes_back_from_disk_unless_its_inputs_differ_or_its_file_is_damaged() {
    let folder = tempfile::tempdir().unwrap();
    let (texels, has_baked) = cached_ramp(folder.path(), 1);
    assert!(has_baked && texels.contains(&63));
    assert_eq!(cached_ramp(folder.path(), 1), (texels.clone(), false));

    let file = folder.path().read_dir().unwrap().next().unwrap().unwrap().path();
    let whole = std::fs::read(&file).unwrap();
    for damaged in [whole[..100].to_vec(), [&[9], &whole[1..]].concat()] {
        std::fs::write(&file, damaged).unwrap();
        assert_eq!(cached_ramp(folder.path(), 1), (texels.clone(), true));
    }
    assert!(cached_ramp(folder.path(), 2).1);
    // A file is no folder, so nothing can be kept there.
    assert_eq!(cached_ramp(&file, 1), (texels, true));
}

#[test]
fn graphs_that_wait_for_pipelines_run_in_their_order_and_never_block() {
    let mut runtime = runtime_on(Gpu::headless().unwrap());
    runtime.compiles_in_background = true;
    runtime.begin_budget();
    let kept = runtime.graph().persistent_buffer("counts", 16);
    let sums = [1_u32, 2, 1].map(|times| {
        let mut graph = runtime.graph();
        let mut counts = graph.resume(&kept);
        counting(&mut graph, &mut counts).constant("TIMES", times).dispatch(UVec3::ONE);
        let sum = graph.read_later::<u32>(&counts);
        graph.submit().unwrap();
        sum
    });
    while !sums[2].has_arrived() {
        runtime.poll().unwrap();
    }
    assert_eq!(sums.map(|sum| sum.get().unwrap()[0]), [11, 32, 43]);
    assert_eq!((runtime.end_budget().waits, runtime.is_compiling()), (0, false));
}

#[test]
fn a_dry_graph_compiles_its_pipelines_and_replaces_no_bake() {
    let (mut runtime, mut bake) = (runtime(), Bake::default());
    let mut declare = |graph: &mut Graph, times: u32| {
        bake.get(graph, times, |graph, &times| {
            let mut counts = graph.buffer("counts", 16);
            counting(graph, &mut counts).constant("TIMES", times).dispatch(UVec3::ONE);
            counts
        });
        graph.nodes.len()
    };
    let mut graph = runtime.graph();
    declare(&mut graph, 1);
    graph.run().unwrap();
    let mut graph = runtime.dry_graph();
    assert_eq!(declare(&mut graph, 2), 1);
    graph.compile().unwrap();
    assert_eq!((runtime.pipelines.count(), declare(&mut runtime.graph(), 1)), (2, 0));
}

#[test]
fn the_budget_counts_the_passes_that_run_and_every_wait() {
    let mut runtime = runtime_on(Gpu::headless().unwrap());
    runtime.begin_budget();
    let mut graph = runtime.graph();
    let [mut sum, mut copy, mut unused] =
        ["sum", "copy", "unused"].map(|it| graph.texture(it, BYTES));
    graph.pass("ramp", "ramp").add_to(&mut sum).draw(0..6, 0..5);
    graph.pass("ramp", "ramp").add_to(&mut sum).draw_quads(3);
    graph.pass("dropped", "ramp").target(&mut unused).draw_fullscreen();
    graph.copy("copy", &sum, &mut copy);
    graph.keep(&copy);
    graph.run().unwrap().read::<u8>(&copy).unwrap();
    let traffic_bytes = 3 * 32 * 32 * 4;
    let counted = Budget { waits: 1, passes: 2, draws: 2, triangles: 16, traffic_bytes };
    assert_eq!(runtime.end_budget(), counted);
}

#[test]
fn draws_merge_across_other_work_unless_that_reads_what_they_drew() {
    let mut runtime = runtime_on(Gpu::headless().unwrap());
    for (is_copied, order, passes) in
        [(false, ["other", "first", "last"], 2), (true, ["first", "other", "last"], 3)]
    {
        runtime.begin_budget();
        let mut graph = runtime.graph();
        let [mut sum, mut other] = ["sum", "other"].map(|it| graph.texture(it, BYTES));
        graph.pass("first", "ramp").add_to(&mut sum).draw_fullscreen();
        match is_copied {
            true => graph.copy("other", &sum, &mut other),
            false => graph.pass("other", "ramp").target(&mut other).draw_fullscreen(),
        }
        graph.pass("last", "ramp").add_to(&mut sum).draw_fullscreen();
        assert_eq!(Vec::from_iter(graph.nodes.iter().map(|node| node.name)), order);
        graph.keep(&sum);
        graph.keep(&other);
        let done = graph.run().unwrap();
        let [sum, other] = [sum, other].map(|it| done.read::<[u8; 4]>(&it).unwrap()[31][0]);
        assert_eq!((sum, other, runtime.end_budget().passes), (126, 63, passes));
    }
}

#[test]
fn a_frames_times_include_the_work_before_it() {
    let mut runtime = runtime();
    runtime.timings.is_on = true;
    for (name, is_aside) in [("before", true), ("frame", false)] {
        let mut graph = if is_aside { runtime.side_graph() } else { runtime.graph() };
        let mut sum = graph.texture("sum", BYTES);
        graph.pass(name, "ramp").target(&mut sum).draw_fullscreen();
        graph.keep(&sum);
        graph.run().unwrap();
    }
    let names = Vec::from_iter(runtime.wait_for_times().unwrap().into_iter().map(|(name, _)| name));
    assert_eq!(names, if runtime.gpu.has_timestamps() { &["before", "frame"][..] } else { &[] });
}
