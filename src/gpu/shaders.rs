//! The shader library: WGSL files and a tiny importer.
//!
//! Two things are added to WGSL. `#import lib/sky` pastes a file in, once. A `var` at the start of
//! a line is given a binding number, since resources are bound by name.

use std::collections::BTreeMap;
use std::fmt::Write;
use std::path::Path;
use std::sync::Arc;

use include_dir::{Dir, include_dir};

use super::program::{Module, Program, validate};
use crate::diagnostic::{Error, Result};
use crate::hashing::HashMap;

static EMBEDDED: Dir = include_dir!("$CARGO_MANIFEST_DIR/shaders");

/// The program that runs a scene's own post pass, its file, and the one that the user's replaces.
pub(crate) const USER_PASS: &str = "user/pass::eyewall";
const USER_FILES: [&str; 2] = ["user/pass", "user/lib/post"];

pub(crate) struct Library {
    /// By path, without the extension.
    files: BTreeMap<String, String>,
    modules: HashMap<String, Arc<Module>>,
    programs: HashMap<&'static str, Arc<Program>>,
}

impl Library {
    pub(crate) fn embedded() -> Self {
        let mut files = BTreeMap::new();
        let mut folders = vec![&EMBEDDED];
        while let Some(folder) = folders.pop() {
            folders.extend(folder.dirs());
            for file in folder.files() {
                let name = file.path().with_extension("").to_string_lossy().replace('\\', "/");
                files.insert(name, file.contents_utf8().unwrap_or_default().to_owned());
            }
        }
        Self::of(files)
    }

    /// The embedded files' namesakes in a folder, and all that they import, read and checked.
    pub(crate) fn from_folder(folder: &Path) -> Result<Self> {
        let mut wanted = Vec::from_iter(Self::embedded().files.into_keys());
        let mut files = BTreeMap::new();
        while let Some(name) = wanted.pop() {
            if files.contains_key(&name) {
                continue;
            }
            let path = folder.join(format!("{name}.wgsl"));
            crate::inputs::note(&path);
            let bytes = std::fs::read(&path)
                .map_err(|cause| Error::new(format!("{}: {cause}", path.display())))?;
            let text = encoding_rs::UTF_8.decode(&bytes).0.into_owned();
            let imports = text.lines().filter_map(|line| line.strip_prefix("#import "));
            wanted.extend(imports.map(|name| name.trim().to_owned()));
            files.insert(name, text);
        }
        let mut library = Self::of(files);
        library.all_modules()?;
        Ok(library)
    }

    /// With one more file, for a test to call a library's functions from.
    #[cfg(test)]
    pub(crate) fn with(mut self, name: &str, text: &str) -> Self {
        self.files.insert(name.to_owned(), text.to_owned());
        self
    }

    /// Takes the user's own pass from the text of `file`, unless it is broken. Says whether it is new.
    pub(crate) fn set_user_pass(&mut self, file: &str, text: &str) -> Result<bool> {
        let [runner, own] = USER_FILES;
        if self.files.get(own).is_some_and(|known| known == text) {
            return Ok(false);
        }
        let mut trial = Self::of(self.files.clone());
        trial.files.insert(own.to_owned(), text.to_owned());
        let program = trial.program(USER_PASS).map_err(|error| {
            let message = error.to_string();
            Error::new(match message.strip_prefix(&format!("{own}.wgsl")) {
                Some(rest) => format!("{file}{rest}"),
                None => {
                    let cause = message.lines().next().and_then(|it| it.split_once(": ")).map_or(&*message, |it| it.1);
                    format!("{file}: it must define `fn post(uv: vec2f) -> vec3f`, and leave `picture`, `depth`, `time` and `size` as they are ({cause})")
                }
            })
        })?;
        let is_foreign = |name: &&String| !name.starts_with("eyewall_") && *name != "clamped";
        if let Some(name) = program.slots.iter().map(|slot| &slot.name).find(is_foreign) {
            let line =
                text.lines().position(|it| it.contains("var") && it.contains(name)).unwrap_or(0)
                    + 1;
            return Err(Error::new(format!(
                "{file}:{line}: nothing is bound to `{name}`; read `picture(uv)` and `depth(uv)`"
            )));
        }
        self.files = trial.files;
        self.modules.remove(runner);
        self.programs.insert(USER_PASS, program);
        Ok(true)
    }

    fn of(files: BTreeMap<String, String>) -> Self {
        Self { files, modules: HashMap::default(), programs: HashMap::default() }
    }

    /// Every file that is not only there to be imported, parsed and validated.
    pub(crate) fn all_modules(&mut self) -> Result<Vec<Arc<Module>>> {
        let names: Vec<_> =
            self.files.keys().filter(|name| !name.contains("lib/")).cloned().collect();
        names.iter().map(|name| self.module(name)).collect()
    }

    /// `name` is `file` or `file::entry`; the entry point is `main` unless named.
    pub(crate) fn program(&mut self, name: &'static str) -> Result<Arc<Program>> {
        if let Some(program) = self.programs.get(name) {
            return Ok(program.clone());
        }
        let (file, entry) = name.split_once("::").unwrap_or((name, "main"));
        let program = Arc::new(Program::new(name, self.module(file)?, entry)?);
        self.programs.insert(name, program.clone());
        Ok(program)
    }

    fn module(&mut self, name: &str) -> Result<Arc<Module>> {
        if let Some(module) = self.modules.get(name) {
            return Ok(module.clone());
        }
        let mut text = Expansion::default();
        text.paste(&self.files, name)?;
        let ir = naga::front::wgsl::parse_str(&text.source).map_err(|error| {
            let labels = error.labels().map(|(_, label)| label).filter(|label| !label.is_empty());
            let mut causes = vec![error.message().to_owned()];
            causes.extend(labels.map(str::to_owned));
            causes.dedup();
            let span = error.labels().map(|(span, _)| span).find(naga::Span::is_defined);
            text.blame(span.map(|span| span.location(&text.source)), &causes)
        })?;
        validate(&ir).map_err(|error| {
            let first: &dyn std::error::Error = error.as_inner();
            let causes = std::iter::successors(Some(first), |cause| cause.source());
            // The last span is the narrowest.
            let location = error.spans().last().map(|(span, _)| span.location(&text.source));
            text.blame(location, &Vec::from_iter(causes.map(ToString::to_string)))
        })?;
        let module = Arc::new(Module::new(name, ir));
        self.modules.insert(name.to_owned(), module.clone());
        Ok(module)
    }
}

/// A file with its imports pasted in.
#[derive(Default)]
struct Expansion<'a> {
    source: String,
    /// For each line: the file that it came from, and its number and text there.
    origins: Vec<(&'a str, usize, &'a str)>,
    pasted: Vec<&'a str>,
    bindings: u32,
}

impl<'a> Expansion<'a> {
    fn paste(&mut self, files: &'a BTreeMap<String, String>, name: &str) -> Result<()> {
        let (name, text) = files
            .get_key_value(name)
            .ok_or_else(|| Error::new(format!("there is no shader {name}.wgsl")))?;
        if self.pasted.contains(&name.as_str()) {
            return Ok(());
        }
        self.pasted.push(name);
        for (index, line) in text.lines().enumerate() {
            if let Some(import) = line.strip_prefix("#import ") {
                self.paste(files, import.trim())?;
                continue;
            }
            if ["var ", "var<uniform", "var<storage"].iter().any(|start| line.starts_with(start)) {
                let _ = write!(self.source, "@group(0) @binding({}) ", 2 * self.bindings + 1);
                self.bindings += 1;
            }
            let _ = writeln!(self.source, "{line}");
            self.origins.push((name, index + 1, line));
        }
        Ok(())
    }

    /// naga's own report would number the lines of the pasted text, which is in no file.
    fn blame(&self, location: Option<naga::SourceLocation>, causes: &[String]) -> Error {
        let origin =
            location.and_then(|location| self.origins.get(location.line_number as usize - 1));
        let (file, number, line) = origin.copied().unwrap_or((self.pasted[0], 1, ""));
        Error::new(format!("{file}.wgsl:{number}: {}\n    {}", causes.join(": "), line.trim()))
    }
}

#[cfg(test)]
mod tests {
    use naga::back::{hlsl, msl, pipeline_constants, spv};

    use naga::{AddressSpace, Expression, Handle, Statement, TypeInner};

    use super::*;
    use crate::gpu::program::SlotKind;

    #[test]
    fn every_shader_translates_to_spirv_msl_and_hlsl() {
        let modules = Library::embedded().all_modules().unwrap();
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
                Statement::Switch { cases, .. } => {
                    cases.iter().all(|it| check(&it.body, is_computed))
                }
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
                    !whole.is_some_and(|it| {
                        matches!(it.inner_with(&ir.types), TypeInner::Array { .. })
                    })
                })
            })
        };
        for module in Library::embedded().all_modules().unwrap() {
            assert!(passes(&module.ir), "{}", module.name);
        }
        let refused = "fn f() { var v: vec3f; for (var i = 0; i < 3; i++) { v[i] = 1.0; } }";
        assert!(!passes(&naga::front::wgsl::parse_str(refused).unwrap()));
    }

    #[test]
    fn no_line_passes_120_columns() {
        for (name, text) in Library::embedded().files {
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
        let mut library = Library::embedded();
        for name in
            ["water/surface::above", "water/surface::below", "water/surface::toon", "deferred"]
        {
            let program = library.program(name).unwrap();
            let named = |space| {
                let slots = program.slots.iter().filter(|it| !matches!(it.kind, SlotKind::Sampler));
                let alike =
                    slots.filter(|it| program.ir.global_variables[it.global].space == space);
                Vec::from_iter(alike.map(|slot| &slot.name))
            };
            let (textures, uniforms) = (named(AddressSpace::Handle), named(AddressSpace::Uniform));
            assert!(
                textures.len() <= most && uniforms.len() <= 9,
                "{name}: {textures:?} {uniforms:?}"
            );
        }
    }

    #[test]
    fn an_error_in_an_import_names_that_file_and_line_and_no_other() {
        for fault in ["fn f( {", "fn f() -> f32 { return true; }", "fn f() { _ = missing; }"] {
            let broken = format!("// fine\n{fault}");
            let pass = "// one\n// two\n// three\n// four\n// five\n#import lib/broken";
            let files = [("lib/broken", broken.as_str()), ("pass", pass)];
            let mut library =
                Library::of(files.map(|(name, text)| (name.into(), text.into())).into());
            let message = library.program("pass").err().unwrap().to_string();
            assert!(message.starts_with("lib/broken.wgsl:2:"), "{message}");
            assert!(message.ends_with(fault) && !message.contains('7'), "{message}");
        }
    }
}
