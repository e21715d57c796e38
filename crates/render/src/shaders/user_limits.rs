//! Limits on a scene's own post pass, past which a compiler would run out of stack or memory.

use naga::{AddressSpace, Block, Handle, Module, Statement, Type};

use crate::import::packed::without_comments;

/// Compilers recurse on each operator of an expression, and on each link of a chain.
const MAX_NESTING: usize = 256;
const MAX_STATEMENTS: usize = 2000;
/// WebGPU promises 8 KiB of variables to a function, and as much again to a module.
const MAX_VARIABLE_BYTES: u64 = 16 << 10;
/// Drivers inline every call.
const MAX_INLINED_EXPRESSIONS: u64 = 100_000;

/// An expression between brackets, as far as it has been read.
#[derive(Default)]
struct Bracket {
    /// In the argument that is being read.
    operators: usize,
    inner_depth: usize,
    /// Of the arguments before it.
    earlier_depth: usize,
}

impl Bracket {
    fn depth(&self) -> usize {
        self.earlier_depth.max(self.operators + self.inner_depth)
    }
}

/// To be checked before it is parsed. The error has the line.
pub(super) fn check_text(text: &str) -> Result<(), (usize, String)> {
    let (mut current, mut outer) = (Bracket::default(), Vec::new());
    let (mut statements, mut branches, mut last) = (0, 0, ' ');
    for (line, code) in (1..).zip(without_comments(text).lines()) {
        let past = |limit, what| Err((line, format!("it is past the limit of {limit} {what}")));
        branches += code.split(|it: char| !it.is_alphanumeric()).filter(|it| *it == "else").count();
        for letter in code.chars() {
            match letter {
                '(' | '[' => outer.push(std::mem::take(&mut current)),
                ')' | ']' => {
                    let depth = 1 + current.depth();
                    current = outer.pop().unwrap_or_default();
                    current.inner_depth = current.inner_depth.max(depth);
                }
                ',' => current = Bracket { earlier_depth: current.depth(), ..Bracket::default() },
                ';' | '{' | '}' => current = Bracket::default(),
                _ => current.operators += usize::from("+-*/%&|^<>!~".contains(letter)),
            }
            statements += usize::from(matches!(letter, ';' | '{'));
            // Taking a member or an element nests too, but a decimal point does not.
            current.operators +=
                usize::from(letter == ']' || (last == '.' && letter.is_alphabetic()));
            last = if letter.is_whitespace() { last } else { letter };
            if outer.len() + current.depth() > MAX_NESTING {
                return past(MAX_NESTING, "operators in one expression; split it up with `let`");
            }
        }
        if branches > MAX_NESTING {
            return past(MAX_NESTING, "uses of `else`");
        }
        if statements > MAX_STATEMENTS {
            return past(MAX_STATEMENTS, "statements");
        }
    }
    Ok(())
}

/// To be checked before a driver compiles it.
pub(super) fn check_module(module: &Module) -> Result<(), String> {
    let bytes = |ty: Handle<Type>| u64::from(module.types[ty].inner.size(module.to_ctx()));
    let functions = module.functions.iter().map(|(_, function)| function);
    let locals = functions.flat_map(|it| it.local_variables.iter()).map(|(_, local)| local.ty);
    let globals = module.global_variables.iter().map(|(_, global)| global);
    let globals = globals.filter(|it| it.space == AddressSpace::Private).map(|global| global.ty);
    let variables: u64 = locals.chain(globals).map(bytes).sum();
    let largest = module.types.iter().map(|(ty, _)| bytes(ty)).max().unwrap_or(0);
    if variables.max(largest) > MAX_VARIABLE_BYTES {
        return Err(format!(
            "its variables take {} bytes, past the limit of 16 KiB; make its arrays smaller",
            variables.max(largest)
        ));
    }
    // A function comes after those that it calls.
    let mut sizes = Vec::new();
    for (_, function) in module.functions.iter() {
        let size = function.expressions.len() as u64 + called(&function.body, &sizes);
        if size > MAX_INLINED_EXPRESSIONS {
            return Err(format!(
                "with its calls written out, `{}` is past the limit of 100,000 expressions; use a loop",
                function.name.as_deref().unwrap_or_default()
            ));
        }
        sizes.push(size);
    }
    Ok(())
}

/// The sum of the `sizes` of the functions that a block calls.
fn called(block: &Block, sizes: &[u64]) -> u64 {
    let of = |statement: &Statement| match statement {
        Statement::Call { function, .. } => 1 + sizes[function.index()],
        Statement::Block(inner) => called(inner, sizes),
        Statement::If { accept: a, reject: b, .. }
        | Statement::Loop { body: a, continuing: b, .. } => called(a, sizes) + called(b, sizes),
        Statement::Switch { cases, .. } => cases.iter().map(|it| called(&it.body, sizes)).sum(),
        _ => 0,
    };
    block.iter().map(of).sum()
}

#[cfg(test)]
mod tests {
    use crate::shaders::{builtin, set_user_pass};

    fn verdict(above: &str, body: &str) -> Result<bool, String> {
        let text = format!("{above}\nfn post(uv: vec2f) -> vec3f {{ {body}; return vec3f(x); }}");
        set_user_pass(&mut builtin(), "mine.wgsl", &text).map_err(|error| error.to_string())
    }

    fn chain(count: usize, link: impl Fn(usize) -> String) -> String {
        (1..=count).map(link).collect()
    }

    #[test]
    fn a_pass_that_would_exhaust_a_compiler_is_refused() {
        let doubling =
            chain(40, |n| format!("fn g{n}() -> f32 {{ return g{0}() + g{0}(); }}", n - 1));
        for (above, body, words) in [
            (String::new(), format!("let x = uv.x{}", " + uv.y".repeat(20_000)), "mine.wgsl:2: "),
            (String::new(), format!("let x = uv{}.x", ".yx".repeat(20_000)), "one expression"),
            (String::new(), format!("let x = {}1.0", "(".repeat(20_000)), "one expression"),
            (String::new(), format!("if true {{}}{}", " else if true {}".repeat(999)), "`else`"),
            (chain(9000, |n| format!("const a{n} = a{};", n + 1)), String::new(), "statements"),
            (
                String::new(),
                "var a: array<vec4f, 4000000>; let x = a[u32(uv.x)].x".into(),
                "16 KiB",
            ),
            (
                format!("fn g0() -> f32 {{ return 1.0; }}{doubling}"),
                "let x = g40()".into(),
                "use a loop",
            ),
        ] {
            let message = verdict(&above, &body).unwrap_err();
            assert!(message.contains(words), "{message}");
        }
    }

    #[test]
    fn a_pass_at_the_limits_is_taken() {
        let table =
            format!("// {}\nconst T = array({}0.0);", "-".repeat(999), "-0.5, ".repeat(999));
        assert_eq!(verdict(&table, "let x = T[u32(uv.x)]"), Ok(true));
        assert_eq!(
            verdict("", &format!("let y = uv.y; let x = y{}", " + y".repeat(250))),
            Ok(true)
        );
        let constants = chain(1900, |n| format!("const a{n} = a{};", n + 1)) + "const a1901 = 1.0;";
        assert_eq!(verdict(&constants, "let x = a1"), Ok(true));
    }
}
