//! Arithmetic that a GPU's compiler makes cheap, and lavapipe's leaves dear. It divides even by a
//! constant, and casts floats to integers one lane at a time. Each such expression becomes a call of
//! a small function, within the accuracy that WGSL allows it.

use naga::proc::ExpressionKindTracker;
use naga::valid::FunctionInfo;
use naga::{
    Arena, BinaryOperator, Block, Expression, Function, Handle, MathFunction, Module, Range,
    Scalar, ScalarKind, Span, Statement,
};

use crate::gpu::program::Program;

#[derive(Clone, Copy, PartialEq)]
enum Operation {
    Divide,
    Normalize,
    ToSigned,
    ToUnsigned,
}

/// An operation, and the components of its operands.
type Kind = (Operation, u8);

/// An expression that is replaced, and its operands.
struct Site {
    expression: Handle<Expression>,
    kind: Kind,
    operands: Vec<Handle<Expression>>,
}

pub(super) fn lowered(program: &Program) -> Module {
    let (mut ir, info) = (program.ir.clone(), &program.info);
    let functions = ir.functions.iter().map(|(handle, it)| (it, &info[handle]));
    let entries = ir.entry_points.iter().enumerate();
    let all =
        functions.chain(entries.map(|(index, it)| (&it.function, info.get_entry_point(index))));
    let sites = Vec::from_iter(all.map(|(function, info)| sites(&ir, function, info)));

    // A function has to come before those that call it.
    let mut own = ir.functions.take();
    let mut helpers = Vec::new();
    for &Site { kind, .. } in sites.iter().flatten() {
        if helpers.iter().all(|(known, _)| *known != kind) {
            helpers.push((kind, add_helper(&mut ir, kind)));
        }
    }
    let moved = Vec::from_iter(own.drain().map(|(_, it, span)| ir.functions.append(it, span)));
    let functions = ir.functions.iter_mut().skip(helpers.len()).map(|(_, it)| it);
    let all = functions.chain(ir.entry_points.iter_mut().map(|it| &mut it.function));
    for (function, sites) in all.zip(&sites) {
        for (_, expression) in function.expressions.iter_mut() {
            if let Expression::CallResult(called) = expression {
                *called = moved[called.index()];
            }
        }
        let calls = Calls { sites, helpers: &helpers, moved: &moved };
        calls.rewrite(&mut function.body, &mut function.expressions);
    }
    ir
}

/// In the order of their handles.
fn sites(ir: &Module, function: &Function, info: &FunctionInfo) -> Vec<Site> {
    let kinds = ExpressionKindTracker::from_arena(&function.expressions);
    let width = |operand: Handle<Expression>| {
        let (size, scalar) = info[operand].ty.inner_with(&ir.types).vector_size_and_scalar()?;
        (scalar == Scalar::F32).then(|| size.map_or(1, u8::from))
    };
    let at_run_time = function.expressions.iter().filter(|it| !kinds.is_const_or_override(it.0));
    let found = at_run_time.filter_map(|(expression, it)| {
        let (operation, operands) = match *it {
            Expression::Binary { op: BinaryOperator::Divide, left, right } => {
                (Operation::Divide, vec![left, right])
            }
            Expression::Math { fun: MathFunction::Normalize, arg, .. } => {
                (Operation::Normalize, vec![arg])
            }
            Expression::As { expr, kind: ScalarKind::Sint, convert: Some(4) } => {
                (Operation::ToSigned, vec![expr])
            }
            Expression::As { expr, kind: ScalarKind::Uint, convert: Some(4) } => {
                (Operation::ToUnsigned, vec![expr])
            }
            _ => return None,
        };
        let kind = (operation, width(operands[0])?);
        operands.iter().all(|&it| width(it) == Some(kind.1)).then_some(Site {
            expression,
            kind,
            operands,
        })
    });
    found.collect()
}

fn source((operation, width): Kind) -> String {
    let [float, signed, unsigned] = ["f32", "i32", "u32"].map(|scalar| match width {
        1 => scalar.to_owned(),
        _ => format!("vec{width}<{scalar}>"),
    });
    // The mantissa, shifted by the exponent.
    let truncated = |least| {
        format!(
            "let bits = bitcast<{unsigned}>(clamp(x, {float}({least}), {float}({most})));
             let exponent = (bits >> {unsigned}(23)) & {unsigned}(255);
             let mantissa = (bits << {unsigned}(8)) | {unsigned}(0x80000000);
             let whole = select(mantissa >> (158 - exponent), {unsigned}(0), exponent < {unsigned}(127));",
            most = if least == "0.0" { "4294967040.0" } else { "2147483520.0" },
        )
    };
    match operation {
        Operation::Divide => {
            format!("fn divide(a: {float}, b: {float}) -> {float} {{ return a * (1.0 / b); }}")
        }
        Operation::Normalize => {
            format!("fn unit(v: {float}) -> {float} {{ return v * inverseSqrt(dot(v, v)); }}")
        }
        Operation::ToSigned => format!(
            "fn to_signed(x: {float}) -> {signed} {{
                {}
                return bitcast<{signed}>(select(whole, 0 - whole, x < {float}(0.0)));
            }}",
            truncated("-2147483648.0")
        ),
        Operation::ToUnsigned => {
            format!(
                "fn to_unsigned(x: {float}) -> {unsigned} {{ {} return whole; }}",
                truncated("0.0")
            )
        }
    }
}

fn add_helper(ir: &mut Module, kind: Kind) -> Handle<Function> {
    let mut helper = naga::front::wgsl::parse_str(&source(kind)).expect("a test parses each");
    let (_, mut function, _) = helper.functions.drain().next().expect("each has one function");
    let of_values = function.expressions.iter_mut().filter_map(|(_, it)| match it {
        Expression::Compose { ty, .. } | Expression::ZeroValue(ty) => Some(ty),
        _ => None,
    });
    let of_arguments = function.arguments.iter_mut().map(|it| &mut it.ty);
    for ty in of_values.chain(of_arguments).chain(function.result.iter_mut().map(|it| &mut it.ty)) {
        *ty = ir.types.insert(helper.types[*ty].clone(), Span::UNDEFINED);
    }
    ir.functions.append(function, Span::UNDEFINED)
}

/// What one function's calls are to become.
struct Calls<'a> {
    sites: &'a [Site],
    helpers: &'a [(Kind, Handle<Function>)],
    /// The new handle of each of the module's own functions.
    moved: &'a [Handle<Function>],
}

impl Calls<'_> {
    fn rewrite(&self, block: &mut Block, expressions: &mut Arena<Expression>) {
        for (mut statement, span) in std::mem::take(block).span_into_iter() {
            let inner = match &mut statement {
                Statement::Block(inner) => vec![inner],
                Statement::If { accept, reject, .. } => vec![accept, reject],
                Statement::Loop { body, continuing, .. } => vec![body, continuing],
                Statement::Switch { cases, .. } => {
                    cases.iter_mut().map(|it| &mut it.body).collect()
                }
                Statement::Call { function, .. } => {
                    *function = self.moved[function.index()];
                    Vec::new()
                }
                Statement::Emit(range) => {
                    *range = self.call_within(range, block, expressions);
                    Vec::new()
                }
                _ => Vec::new(),
            };
            inner.into_iter().for_each(|it| self.rewrite(it, expressions));
            block.push(statement, span);
        }
    }

    /// Evaluates a range of expressions up to its last site, with a call for each site. Gives the rest.
    fn call_within(
        &self,
        range: &Range<Expression>,
        block: &mut Block,
        expressions: &mut Arena<Expression>,
    ) -> Range<Expression> {
        let mut rest = range.index_range();
        let place = |index| self.sites.partition_point(|it| (it.expression.index() as u32) < index);
        for Site { expression, kind, operands } in &self.sites[place(rest.start)..place(rest.end)] {
            let Some(&(_, function)) = self.helpers.iter().find(|it| it.0 == *kind) else {
                continue;
            };
            let index = expression.index() as u32;
            let before = Range::from_index_range(rest.start..index, expressions);
            block.push(Statement::Emit(before), Span::UNDEFINED);
            let (arguments, result) = (operands.clone(), Some(*expression));
            block.push(Statement::Call { function, arguments, result }, Span::UNDEFINED);
            expressions[*expression] = Expression::CallResult(function);
            rest.start = index + 1;
        }
        Range::from_index_range(rest, expressions)
    }
}

#[cfg(test)]
mod tests {
    use glam::UVec3;

    use super::*;
    use crate::gpu::shaders::Library;
    use crate::graph::Runtime;
    use crate::testing;

    #[test]
    fn each_helper_parses() {
        let casts = [Operation::Divide, Operation::ToSigned, Operation::ToUnsigned];
        let kinds = (1..=4).flat_map(|width| casts.map(|it| (it, width)));
        for kind in kinds.chain((2..=4).map(|width| (Operation::Normalize, width))) {
            let mut ir = Module::default();
            add_helper(&mut ir, kind);
            crate::gpu::program::validate(&ir).unwrap();
        }
    }

    #[test]
    fn casts_are_exact_and_quotients_close() {
        const SHADER: &str = "
var<storage> values: array<f32>;
var<storage, read_write> results: array<vec4u>;
fn third(x: f32) -> f32 { return x / 3.0; }
@compute @workgroup_size(1)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let x = values[id.x];
    results[id.x] = vec4u(bitcast<u32>(i32(x)), vec2u(vec2f(x)).y, bitcast<u32>(third(x)), 0u);
}";
        let values =
            [0.0, 0.999, 1.0, -1.0, -1.5, 7.9, 8_388_607.5, 16_777_216.0, -2.1e9, 2.1e9_f32];
        let mut runtime =
            Runtime::new(testing::gpu(), Library::of(Default::default()).with("casts", SHADER));
        let mut graph = runtime.graph();
        let given = graph.upload_buffer("values", &values);
        let mut results = graph.buffer("results", 16 * values.len());
        let pass = graph.pass("casts", "casts").read("values", &given);
        pass.write("results", &mut results).dispatch(UVec3::new(values.len() as u32, 1, 1));
        graph.keep(&results);
        let results: Vec<[u32; 4]> = graph.run().unwrap().read(&results).unwrap();
        for (x, [signed, unsigned, third, _]) in values.into_iter().zip(results) {
            assert_eq!((signed as i32, unsigned), (x as i32, x as u32), "{x}");
            assert!((f32::from_bits(third) - x / 3.0).abs() <= 1e-7 * x.abs(), "{x}");
        }
    }
}
