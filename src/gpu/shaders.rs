//! The shader library: WGSL files, a tiny importer, and what naga can tell about each entry point.
//!
//! Two things are added to WGSL. `#import lib/sky` pastes a file in, once. A `var` at the start of
//! a line is given a binding number, since resources are bound by name.

use std::collections::BTreeMap;
use std::fmt::Write;
use std::path::Path;
use std::sync::Arc;

use include_dir::{Dir, include_dir};
use naga::valid::{Capabilities, ValidationFlags, Validator};

use crate::diagnostic::{Error, Result};
use crate::hashing::HashMap;

static EMBEDDED: Dir = include_dir!("$CARGO_MANIFEST_DIR/shaders");

pub(crate) struct Library {
    /// By path, without the extension.
    files: BTreeMap<String, String>,
    modules: HashMap<String, Arc<Module>>,
    programs: HashMap<&'static str, Arc<Program>>,
}

pub(crate) struct Module {
    pub name: String,
    pub source: String,
    pub ir: naga::Module,
    pub info: naga::valid::ModuleInfo,
}

/// The entry points that a pass runs, and all that they need.
pub(crate) struct Program {
    pub name: &'static str,
    pub module: Arc<Module>,
    /// The compute or fragment entry point; a pass that only writes depth has none.
    pub entry: Option<String>,
    pub vertex_entry: Option<String>,
    pub workgroup_size: [u32; 3],
    pub slots: Vec<Slot>,
    pub vertex_streams: Vec<VertexStream>,
}

/// A resource that a program uses.
pub(crate) struct Slot {
    pub name: String,
    pub binding: u32,
    pub global: naga::Handle<naga::GlobalVariable>,
    pub kind: SlotKind,
}

pub(crate) enum SlotKind {
    /// With the name and offset of each field, if it is a struct.
    Buffer {
        layout: Vec<(String, usize)>,
    },
    Texture {
        dimension: wgpu::TextureViewDimension,
        class: naga::ImageClass,
    },
    Sampler,
}

/// A vertex entry point's `vertex` or `instance` parameter: a struct, tightly packed in its buffer.
pub(crate) struct VertexStream {
    pub step: wgpu::VertexStepMode,
    pub stride: u64,
    pub attributes: Vec<wgpu::VertexAttribute>,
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

    fn of(files: BTreeMap<String, String>) -> Self {
        Self { files, modules: HashMap::default(), programs: HashMap::default() }
    }

    /// Every file that is not only there to be imported, parsed and validated.
    pub(crate) fn all_modules(&mut self) -> Result<Vec<Arc<Module>>> {
        let names: Vec<_> =
            self.files.keys().filter(|name| !name.contains("lib/")).cloned().collect();
        names.iter().map(|name| self.module(name)).collect()
    }

    /// `name` is `file` or `file::entry`; the entry point is `main` unless named. Its vertex stage
    /// is `<entry>_vertex` or, failing that, `vertex`.
    pub(crate) fn program(&mut self, name: &'static str) -> Result<Arc<Program>> {
        if let Some(program) = self.programs.get(name) {
            return Ok(program.clone());
        }
        let (file, entry) = name.split_once("::").unwrap_or((name, "main"));
        let program = Arc::new(reflect(name, self.module(file)?, entry)?);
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
            text.blame(error.location(&text.source), error.emit_to_string(&text.source))
        })?;
        let baseline = Capabilities::default() | Capabilities::SHADER_FLOAT16_IN_FLOAT32;
        let info =
            Validator::new(ValidationFlags::all(), baseline).validate(&ir).map_err(|error| {
                text.blame(error.location(&text.source), error.emit_to_string(&text.source))
            })?;
        let module = Arc::new(Module { name: name.to_owned(), source: text.source, ir, info });
        self.modules.insert(name.to_owned(), module.clone());
        Ok(module)
    }
}

/// A file with its imports pasted in.
#[derive(Default)]
struct Expansion<'a> {
    source: String,
    /// The file and line that each line came from.
    origins: Vec<(&'a str, usize)>,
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
            self.origins.push((name, index + 1));
        }
        Ok(())
    }

    fn blame(&self, location: Option<naga::SourceLocation>, report: String) -> Error {
        let origin =
            location.and_then(|location| self.origins.get(location.line_number as usize - 1));
        let (file, line) = origin.copied().unwrap_or((self.pasted[0], 1));
        Error::new(format!("{file}.wgsl:{line}: {}", report.trim_end()))
    }
}

fn reflect(name: &'static str, module: Arc<Module>, entry: &str) -> Result<Program> {
    let ir = &module.ir;
    let find = |name: &str| ir.entry_points.iter().position(|point| point.name == name);
    let main = find(entry);
    let computes =
        main.is_some_and(|index| ir.entry_points[index].stage == naga::ShaderStage::Compute);
    let own_vertex = find(&format!("{entry}_vertex"));
    if main.or(own_vertex).is_none() {
        return Err(Error::new(format!("{}.wgsl has no entry point `{entry}`", module.name)));
    }
    let vertex = own_vertex.or_else(|| find("vertex")).filter(|_| !computes);

    let used = |global: naga::Handle<naga::GlobalVariable>| {
        main.iter()
            .chain(&vertex)
            .any(|&index| !module.info.get_entry_point(index)[global].is_empty())
    };
    let slots = ir
        .global_variables
        .iter()
        .filter(|(handle, _)| used(*handle))
        .filter_map(|(handle, global)| {
            let kind = slot_kind(&ir.types[global.ty].inner);
            Some(Slot {
                name: global.name.clone()?,
                binding: global.binding?.binding,
                global: handle,
                kind,
            })
        })
        .collect();
    let parameters = vertex.iter().flat_map(|&index| &ir.entry_points[index].function.arguments);
    Ok(Program {
        name,
        entry: main.map(|_| entry.to_owned()),
        vertex_entry: vertex.map(|index| ir.entry_points[index].name.clone()),
        workgroup_size: main.map_or([1; 3], |index| ir.entry_points[index].workgroup_size),
        slots,
        vertex_streams: parameters.filter_map(|parameter| vertex_stream(ir, parameter)).collect(),
        module: module.clone(),
    })
}

fn slot_kind(inner: &naga::TypeInner) -> SlotKind {
    use wgpu::TextureViewDimension as View;
    match inner {
        naga::TypeInner::Sampler { .. } => SlotKind::Sampler,
        naga::TypeInner::Image { dim, arrayed, class } => {
            let dimension = match (dim, arrayed) {
                (naga::ImageDimension::D3, _) => View::D3,
                (_, true) => View::D2Array,
                _ => View::D2,
            };
            SlotKind::Texture { dimension, class: *class }
        }
        naga::TypeInner::Struct { members, .. } => SlotKind::Buffer {
            layout: members
                .iter()
                .map(|field| (field.name.clone().unwrap_or_default(), field.offset as usize))
                .collect(),
        },
        _ => SlotKind::Buffer { layout: Vec::new() },
    }
}

fn vertex_stream(ir: &naga::Module, parameter: &naga::FunctionArgument) -> Option<VertexStream> {
    use wgpu::VertexFormat::*;
    let naga::TypeInner::Struct { members, .. } = &ir.types[parameter.ty].inner else {
        return None;
    };
    let step = match parameter.name.as_deref()? {
        "instance" => wgpu::VertexStepMode::Instance,
        _ => wgpu::VertexStepMode::Vertex,
    };
    let mut stream = VertexStream { step, stride: 0, attributes: Vec::new() };
    for member in members {
        let Some(naga::Binding::Location { location, .. }) = member.binding else { continue };
        let (size, scalar) = ir.types[member.ty].inner.vector_size_and_scalar()?;
        let formats = match scalar.kind {
            naga::ScalarKind::Uint => [Uint32, Uint32x2, Uint32x3, Uint32x4],
            naga::ScalarKind::Sint => [Sint32, Sint32x2, Sint32x3, Sint32x4],
            _ => [Float32, Float32x2, Float32x3, Float32x4],
        };
        let format = formats[size.map_or(0, |size| size as usize - 1)];
        stream.attributes.push(wgpu::VertexAttribute {
            format,
            offset: stream.stride,
            shader_location: location,
        });
        stream.stride += format.size();
    }
    Some(stream)
}

#[cfg(test)]
mod tests {
    use naga::back::{hlsl, msl, pipeline_constants, spv};

    use super::*;

    #[test]
    fn every_shader_translates_to_spirv_msl_and_hlsl() {
        let modules = Library::embedded().all_modules().unwrap();
        assert!(!modules.is_empty());
        for module in modules {
            for point in &module.ir.entry_points {
                let entry = Some((point.stage, point.name.as_str()));
                let (ir, info) = pipeline_constants::process_overrides(
                    &module.ir,
                    &module.info,
                    entry,
                    &Default::default(),
                )
                .unwrap();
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

    #[test]
    fn an_error_in_an_import_names_that_file_and_line() {
        let files =
            [("lib/broken", "// fine\nfn f( {"), ("pass", "// one\n// two\n#import lib/broken")];
        let mut library = Library::of(files.map(|(name, text)| (name.into(), text.into())).into());
        let message = library.program("pass").err().unwrap().to_string();
        assert!(message.starts_with("lib/broken.wgsl:2:"), "{message}");
    }
}
