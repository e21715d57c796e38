//! Pipelines, compiled on first use and kept.

use super::shaders::{Module, Program};
use crate::hashing::HashMap;

/// The fixed-function state of a draw.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct RasterState {
    pub targets: Vec<Option<wgpu::ColorTargetState>>,
    pub depth: Option<wgpu::DepthStencilState>,
    pub primitive: wgpu::PrimitiveState,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct PipelineKey {
    pub program: &'static str,
    /// Values of `override` constants.
    pub constants: Vec<(&'static str, u32)>,
    /// None for compute.
    pub raster: Option<RasterState>,
}

#[derive(Clone)]
pub(crate) enum Pipeline {
    Compute(wgpu::ComputePipeline),
    Render(wgpu::RenderPipeline),
}

impl Pipeline {
    pub(crate) fn layout(&self) -> wgpu::BindGroupLayout {
        match self {
            Self::Compute(pipeline) => pipeline.get_bind_group_layout(0),
            Self::Render(pipeline) => pipeline.get_bind_group_layout(0),
        }
    }
}

#[derive(Default)]
pub(crate) struct Pipelines {
    modules: HashMap<String, wgpu::ShaderModule>,
    pipelines: HashMap<PipelineKey, (usize, Pipeline)>,
}

impl Pipelines {
    /// The pipeline, with a number that no other has.
    pub(crate) fn get(
        &mut self,
        device: &wgpu::Device,
        program: &Program,
        key: &PipelineKey,
    ) -> (usize, Pipeline) {
        if let Some(found) = self.pipelines.get(key) {
            return found.clone();
        }
        log::debug!("compiling {} {:?}", program.name, key.constants);
        let module = self
            .modules
            .entry(program.module.name.clone())
            .or_insert_with(|| load(device, &program.module));
        let made = (self.pipelines.len(), compile(device, module, program, key));
        self.pipelines.insert(key.clone(), made.clone());
        made
    }

    #[cfg(test)]
    pub(crate) fn count(&self) -> usize {
        self.pipelines.len()
    }
}

fn load(device: &wgpu::Device, module: &Module) -> wgpu::ShaderModule {
    let descriptor = wgpu::ShaderModuleDescriptor {
        label: Some(&module.name),
        source: wgpu::ShaderSource::Wgsl(module.source.as_str().into()),
    };
    let checks = wgpu::ShaderRuntimeChecks {
        force_loop_bounding: false,
        ..wgpu::ShaderRuntimeChecks::checked()
    };
    // SAFETY: every loop in the shaders counts up to a bound. wgpu's own guard against endless
    // loops, the only check left out, keeps drivers from unrolling them.
    unsafe { device.create_shader_module_trusted(descriptor, checks) }
}

fn compile(
    device: &wgpu::Device,
    module: &wgpu::ShaderModule,
    program: &Program,
    key: &PipelineKey,
) -> Pipeline {
    let constants: Vec<_> =
        key.constants.iter().map(|&(name, value)| (name, f64::from(value))).collect();
    let options = wgpu::PipelineCompilationOptions {
        constants: &constants,
        zero_initialize_workgroup_memory: false,
    };
    let layout = super::layout::create(device, program);
    let Some(raster) = &key.raster else {
        return Pipeline::Compute(device.create_compute_pipeline(
            &wgpu::ComputePipelineDescriptor {
                label: Some(program.name),
                layout: Some(&layout),
                module,
                entry_point: program.entry.as_deref(),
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
        layout: Some(&layout),
        vertex: wgpu::VertexState {
            module,
            entry_point: program.vertex_entry.as_deref(),
            compilation_options: options.clone(),
            buffers: &buffers,
        },
        primitive: raster.primitive,
        depth_stencil: raster.depth.clone(),
        multisample: Default::default(),
        fragment: program.entry.as_deref().map(|entry| wgpu::FragmentState {
            module,
            entry_point: Some(entry),
            compilation_options: options,
            targets: &raster.targets,
        }),
        multiview_mask: None,
        cache: None,
    }))
}
