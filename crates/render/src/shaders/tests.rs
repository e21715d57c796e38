//! Every shader validates, translates and keeps within the limits.

use naga::back::{hlsl, msl, pipeline_constants, spv};

use naga::{AddressSpace, Expression, Handle, Statement, TypeInner};

use super::*;
use crate::gpu::program::{SlotKind, validate};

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

/// Any adapter has 12 uniforms a stage. Of a desktop's, Metal offers the fewest textures.
#[test]
fn water_and_land_leave_room_for_four_more_textures_and_three_more_uniforms() {
    const METALS_TEXTURES: usize = 31;
    let limits = crate::testing::runtime().gpu.device.limits();
    let most = METALS_TEXTURES.min(limits.max_sampled_textures_per_shader_stage as usize) - 4;
    let mut library = builtin();
    for name in ["water/surface::above", "water/surface::below", "water/surface::toon", "deferred"]
    {
        let program = library.program(name).unwrap();
        let named = |space| {
            let slots = program.slots.iter().filter(|it| !matches!(it.kind, SlotKind::Sampler));
            let alike = slots.filter(|it| program.ir.global_variables[it.global].space == space);
            Vec::from_iter(alike.map(|slot| &slot.name))
        };
        let (textures, uniforms) = (named(AddressSpace::Handle), named(AddressSpace::Uniform));
        assert!(textures.len() <= most && uniforms.len() <= 9, "{name}: {textures:?} {uniforms:?}");
    }
}
