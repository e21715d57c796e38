//! Pipelines, compiled once by whichever thread first needs them, and kept.

use std::sync::{Arc, OnceLock};

use super::compiler::Compiler;
use super::program::Program;
use super::{Gpu, lavapipe, layout};
use crate::hashing::HashMap;

/// The folder of shaders that may hold a stranger's code, whose loops might never end.
const UNTRUSTED: &str = "user/";

/// The fixed-function state of a draw.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct RasterState {
    pub targets: Vec<Option<wgpu::ColorTargetState>>,
    pub depth: Option<wgpu::DepthStencilState>,
    pub primitive: wgpu::PrimitiveState,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct PipelineKey {
    pub program: &'static str,
    /// Values of `override` constants.
    pub constants: Vec<(&'static str, u32)>,
    /// None for compute.
    pub raster: Option<RasterState>,
}

pub enum Pipeline {
    Compute(wgpu::ComputePipeline),
    Render(wgpu::RenderPipeline),
}

impl Pipeline {
    pub fn layout(&self) -> wgpu::BindGroupLayout {
        match self {
            Self::Compute(pipeline) => pipeline.get_bind_group_layout(0),
            Self::Render(pipeline) => pipeline.get_bind_group_layout(0),
        }
    }
}

/// A pipeline, ready to be bound.
pub struct Compiled {
    /// No other has the same.
    pub number: usize,
    pub pipeline: Pipeline,
    /// A binding that wants any uniform buffer, and never reads it.
    pub spacer: Option<u32>,
}

/// A program on the device: what all its pipelines share.
struct Loaded {
    module: wgpu::ShaderModule,
    layout: wgpu::PipelineLayout,
    spacer: Option<u32>,
}

/// A pipeline that may have yet to be compiled.
pub(crate) struct LazyPipeline {
    pub(super) gpu: Gpu,
    program: Arc<Program>,
    loaded: Arc<OnceLock<Loaded>>,
    pub(super) key: PipelineKey,
    number: usize,
    compiled: OnceLock<Compiled>,
    /// Whether a worker has begun on it.
    #[cfg(target_arch = "wasm32")]
    pub(super) is_taken: std::sync::atomic::AtomicBool,
}

impl LazyPipeline {
    pub(crate) fn is_compiled(&self) -> bool {
        self.compiled.get().is_some()
    }

    /// Compiles it, or waits for the thread that is doing so.
    pub(crate) fn get(&self) -> &Compiled {
        self.compiled.get_or_init(|| self.create())
    }

    pub(super) fn create(&self) -> Compiled {
        let Self { gpu, program, key, .. } = self;
        log::debug!("compiling {} {:?}", program.name, key.constants);
        let loaded = self.loaded.get_or_init(|| load(gpu, program));
        let pipeline = compile(&gpu.device, loaded, program, key);
        Compiled { number: self.number, pipeline, spacer: loaded.spacer }
    }
}

#[derive(Default)]
pub struct Pipelines {
    compiler: Compiler,
    programs: HashMap<&'static str, Arc<OnceLock<Loaded>>>,
    pipelines: HashMap<PipelineKey, Arc<LazyPipeline>>,
    next_number: usize,
}

impl Pipelines {
    pub(crate) fn find(
        &mut self,
        gpu: &Gpu,
        program: &Arc<Program>,
        key: &PipelineKey,
    ) -> Arc<LazyPipeline> {
        if let Some(found) = self.pipelines.get(key) {
            return found.clone();
        }
        self.next_number += 1;
        let made = Arc::new(LazyPipeline {
            gpu: gpu.clone(),
            program: program.clone(),
            loaded: self.programs.entry(program.name).or_default().clone(),
            key: key.clone(),
            number: self.next_number,
            compiled: OnceLock::new(),
            #[cfg(target_arch = "wasm32")]
            is_taken: false.into(),
        });
        self.pipelines.insert(key.clone(), made.clone());
        made
    }

    /// Has other threads compile them: first if they are urgent, and otherwise last.
    pub(crate) fn enqueue(&mut self, pipelines: &[Option<Arc<LazyPipeline>>], is_urgent: bool) {
        self.compiler.enqueue(pipelines.iter().flatten(), is_urgent);
    }

    /// Keeps those threads going, and says whether any is at work.
    pub fn poll(&mut self) -> bool {
        self.compiler.poll()
    }

    /// For a program whose text has changed.
    pub fn forget(&mut self, program: &str) {
        self.programs.remove(program);
        self.pipelines.retain(|key, _| key.program != program);
    }

    /// Of those that have been asked for.
    pub fn count(&self) -> usize {
        self.pipelines.len()
    }
}

fn load(gpu: &Gpu, program: &Program) -> Loaded {
    let (ir, spacer) =
        if gpu.is_lavapipe { lavapipe::adapted(program) } else { (program.ir.clone(), None) };
    let layout = layout::create(&gpu.device, program, &ir, spacer);
    #[cfg(not(target_arch = "wasm32"))]
    let source = wgpu::ShaderSource::Naga(std::borrow::Cow::Owned(ir));
    #[cfg(target_arch = "wasm32")]
    let source = wgpu::ShaderSource::Wgsl(
        super::browser::wgsl(&ir)
            .inspect_err(|it| _ = gpu.lose(&it.to_string()))
            .unwrap_or_default()
            .into(),
    );
    let descriptor = wgpu::ShaderModuleDescriptor { label: Some(program.name), source };
    let checks = wgpu::ShaderRuntimeChecks {
        force_loop_bounding: program.name.starts_with(UNTRUSTED),
        ..wgpu::ShaderRuntimeChecks::checked()
    };
    // SAFETY: every loop in our own shaders counts up to a bound. wgpu's guard against endless
    // loops, the only check that they go without, keeps drivers from unrolling them.
    let module = unsafe { gpu.device.create_shader_module_trusted(descriptor, checks) };
    Loaded { module, layout, spacer }
}

fn compile(
    device: &wgpu::Device,
    Loaded { module, layout, .. }: &Loaded,
    program: &Program,
    key: &PipelineKey,
) -> Pipeline {
    // The text that a browser gets has numbers for constants, and may have other names for its entry points.
    let is_named = !cfg!(target_arch = "wasm32");
    let names = Vec::from_iter(key.constants.iter().map(|&(name, _)| {
        let id = program.overrides().position(|it| it == name).filter(|_| !is_named);
        id.map_or_else(|| name.to_owned(), |id| id.to_string())
    }));
    let values = key.constants.iter().map(|&(_, value)| f64::from(value));
    let constants = Vec::from_iter(names.iter().map(String::as_str).zip(values));
    let options = wgpu::PipelineCompilationOptions {
        constants: &constants,
        zero_initialize_workgroup_memory: false,
    };
    let Some(raster) = &key.raster else {
        return Pipeline::Compute(device.create_compute_pipeline(
            &wgpu::ComputePipelineDescriptor {
                label: Some(program.name),
                layout: Some(layout),
                module,
                entry_point: program.entry.as_deref().filter(|_| is_named),
                compilation_options: options,
                cache: None,
            },
        ));
    };
    let buffers: Vec<_> = program
        .vertex_streams
        .iter()
        .map(|stream| {
            Some(wgpu::VertexBufferLayout {
                array_stride: stream.stride,
                step_mode: stream.step,
                attributes: &stream.attributes,
            })
        })
        .collect();
    Pipeline::Render(device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
        label: Some(program.name),
        layout: Some(layout),
        vertex: wgpu::VertexState {
            module,
            entry_point: program.vertex_entry.as_deref().filter(|_| is_named),
            compilation_options: options.clone(),
            buffers: &buffers,
        },
        primitive: raster.primitive,
        depth_stencil: raster.depth.clone(),
        multisample: Default::default(),
        fragment: program.entry.as_deref().map(|entry| wgpu::FragmentState {
            module,
            entry_point: is_named.then_some(entry),
            compilation_options: options,
            targets: &raster.targets,
        }),
        multiview_mask: None,
        cache: None,
    }))
}
