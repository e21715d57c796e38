//! Every shader validates, translates and keeps within the limits.

use naga::back::{hlsl, msl, pipeline_constants, spv};

use naga::{
    AddressSpace, Binding, Expression, Handle, ImageClass, ShaderStage, Statement, TypeInner,
};

use super::*;
use crate::gpu::program::validate;

#[test]
fn every_shader_translates_to_spirv_msl_and_hlsl() {
    let modules = builtin().all_modules().unwrap();
    assert!(!modules.is_empty());
    for module in modules {
        let info = validate(&module.ir).unwrap();
        let overrides = module.ir.overrides.iter().filter_map(|(_, it)| it.name.clone());
        let ones = overrides.map(|name| (name, 1.0)).collect();
        for point in &module.ir.entry_points {
            let entry = Some((point.stage, point.name.as_str()));
            let (ir, info) =
                pipeline_constants::process_overrides(&module.ir, &info, entry, &ones).unwrap();
            let name = format!("{}::{}", module.name, point.name);

            let words = spv::write_vec(&ir, &info, &Default::default(), None).expect(&name);
            assert!(!words.is_empty(), "{name}");

            let options = msl::Options { lang_version: (2, 4), ..Default::default() };
            let (_, metal) =
                msl::write_string(&ir, &info, &options, &Default::default()).expect(&name);
            assert!(metal.entry_point_names.iter().all(Result::is_ok), "{name}");

            let (mut text, options, pipeline) =
                (String::new(), Default::default(), Default::default());
            let direct3d = hlsl::Writer::new(&mut text, &options, &pipeline)
                .write(&ir, &info, None)
                .expect(&name);
            assert!(direct3d.entry_point_names.iter().all(Result::is_ok), "{name}");
        }
    }
}

/// Direct3D's older compiler, FXC, can refuse that with error X3511.
#[test]
fn no_vector_or_matrix_is_written_at_a_computed_index() {
    fn check(block: &naga::Block, is_computed: &dyn Fn(Handle<Expression>) -> bool) -> bool {
        block.iter().all(|statement| match statement {
            Statement::Store { pointer, .. } => !is_computed(*pointer),
            Statement::Block(inner) => check(inner, is_computed),
            Statement::If { accept: a, reject: b, .. }
            | Statement::Loop { body: a, continuing: b, .. } => {
                check(a, is_computed) && check(b, is_computed)
            }
            Statement::Switch { cases, .. } => cases.iter().all(|it| check(&it.body, is_computed)),
            _ => true,
        })
    }
    let passes = |ir: &naga::Module| {
        let info = validate(ir).unwrap();
        let helpers = ir.functions.iter().map(|(handle, function)| (function, &info[handle]));
        let entries = ir.entry_points.iter().enumerate();
        let entries = entries.map(|(index, it)| (&it.function, info.get_entry_point(index)));
        helpers.chain(entries).all(|(function, info)| {
            check(&function.body, &|pointer| {
                let Expression::Access { base, .. } = function.expressions[pointer] else {
                    return false;
                };
                let whole = info[base].ty.inner_with(&ir.types).pointer_base_type();
                !whole.is_some_and(|it| matches!(it.inner_with(&ir.types), TypeInner::Array { .. }))
            })
        })
    };
    for module in builtin().all_modules().unwrap() {
        assert!(passes(&module.ir), "{}", module.name);
    }
    let refused = "fn f() { var v: vec3f; for (var i = 0; i < 3; i++) { v[i] = 1.0; } }";
    assert!(!passes(&naga::front::wgsl::parse_str(refused).unwrap()));
}

#[test]
fn no_line_passes_120_columns() {
    for (name, text) in builtin().files() {
        let long = text.lines().position(|line| line.chars().count() > 120);
        assert_eq!(long.map(|index| index + 1), None, "{name}.wgsl");
    }
}

/// Whatever a scene has, since a pipeline's layout lists all that any value of an `override` reaches.
#[test]
fn every_entry_point_keeps_within_the_default_limits_of_webgpu() {
    let limits = wgpu::Limits::default();
    for module in builtin().all_modules().unwrap() {
        let (ir, info) = (&module.ir, validate(&module.ir).unwrap());
        let size = |ty: Handle<naga::Type>| ir.types[ty].inner.size(ir.to_ctx());
        let locations = |ty: Handle<naga::Type>| match &ir.types[ty].inner {
            TypeInner::Struct { members, .. } => members
                .iter()
                .filter(|it| matches!(it.binding, Some(Binding::Location { .. })))
                .count(),
            _ => 0,
        } as u32;
        for (index, point) in ir.entry_points.iter().enumerate() {
            let name = format!("{}::{}", module.name, point.name);
            let uses = info.get_entry_point(index);
            let used = ir.global_variables.iter().filter(|(handle, _)| !uses[*handle].is_empty());
            let used = Vec::from_iter(used.map(|(_, global)| global));
            let kind = |it: &naga::GlobalVariable| match (it.space, &ir.types[it.ty].inner) {
                (_, TypeInner::Image { class: ImageClass::Storage { .. }, .. }) => {
                    "storage textures"
                }
                (_, TypeInner::Image { .. }) => "sampled textures",
                (_, TypeInner::Sampler { .. }) => "samplers",
                (AddressSpace::Uniform, _) => "uniforms",
                (AddressSpace::Storage { .. }, _) => "storage buffers",
                (AddressSpace::WorkGroup, _) => "shared",
                _ => "private",
            };
            let of_kind = |wanted| used.iter().filter(move |it| kind(it) == wanted);
            for (kind, most) in [
                ("sampled textures", limits.max_sampled_textures_per_shader_stage),
                ("storage textures", limits.max_storage_textures_per_shader_stage),
                ("samplers", limits.max_samplers_per_shader_stage),
                ("uniforms", limits.max_uniform_buffers_per_shader_stage),
                ("storage buffers", limits.max_storage_buffers_per_shader_stage),
            ] {
                let names = Vec::from_iter(of_kind(kind).flat_map(|it| &it.name));
                assert!(names.len() as u32 <= most, "{name} has over {most} {kind}: {names:?}");
            }

            let largest_uniform = of_kind("uniforms").map(|it| size(it.ty)).max().unwrap_or(0);
            let shared: u32 = of_kind("shared").map(|it| size(it.ty)).sum();
            let [x, y, z] = point.workgroup_size;
            let inputs = point.function.arguments.iter().map(|it| locations(it.ty)).sum();
            let outputs = point.function.result.as_ref().map_or(0, |it| locations(it.ty));
            let [most_inputs, most_outputs] = match point.stage {
                ShaderStage::Vertex => {
                    [limits.max_vertex_attributes, limits.max_inter_stage_shader_variables]
                }
                _ => [limits.max_inter_stage_shader_variables, limits.max_color_attachments],
            };
            for (what, count, most) in [
                (
                    "bytes in a uniform",
                    largest_uniform,
                    limits.max_uniform_buffer_binding_size as u32,
                ),
                ("bytes of workgroup memory", shared, limits.max_compute_workgroup_storage_size),
                (
                    "invocations a workgroup",
                    x * y * z,
                    limits.max_compute_invocations_per_workgroup,
                ),
                ("invocations along z", z, limits.max_compute_workgroup_size_z),
                ("inputs", inputs, most_inputs),
                ("outputs", outputs, most_outputs),
            ] {
                assert!(count <= most, "{name} has {count} {what}, and may have {most}");
            }
        }
    }
}
