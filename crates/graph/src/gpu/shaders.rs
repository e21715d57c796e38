//! The shader library: WGSL files and a tiny importer.
//!
//! Two things are added to WGSL. `#import lib/sky` pastes a file in, once. A `var` at the start of
//! a line is given a binding number, since resources are bound by name.

use std::collections::BTreeMap;
use std::fmt::Write;
use std::sync::Arc;

use super::program::{Module, Program, validate};
use crate::hashing::HashMap;
use crate::{Error, Result};

pub struct Library {
    /// By path, without the extension.
    files: BTreeMap<String, String>,
    modules: HashMap<String, Arc<Module>>,
    programs: HashMap<&'static str, Arc<Program>>,
}

impl Library {
    pub fn of(files: BTreeMap<String, String>) -> Self {
        Self { files, modules: HashMap::default(), programs: HashMap::default() }
    }

    pub fn files(&self) -> &BTreeMap<String, String> {
        &self.files
    }

    /// With one more file, or another text for one.
    #[must_use]
    pub fn with(mut self, name: &str, text: &str) -> Self {
        self.set(name, text);
        self
    }

    /// Adds or replaces a file, and forgets what was compiled from it.
    pub fn set(&mut self, name: &str, text: &str) {
        self.files.insert(name.to_owned(), text.to_owned());
        let files = &self.files;
        self.modules.retain(|module, _| {
            let mut text = Expansion::default();
            text.paste(files, module).is_ok() && !text.pasted.contains(&name)
        });
        let modules = &self.modules;
        self.programs.retain(|program, _| modules.contains_key(file_and_entry(program).0));
    }

    /// Every file that is not only there to be imported, parsed and validated.
    pub fn all_modules(&mut self) -> Result<Vec<Arc<Module>>> {
        let names: Vec<_> =
            self.files.keys().filter(|name| !name.contains("lib/")).cloned().collect();
        names.iter().map(|name| self.module(name)).collect()
    }

    /// `name` is `file` or `file::entry`; the entry point is `main` unless named.
    pub fn program(&mut self, name: &'static str) -> Result<Arc<Program>> {
        if let Some(program) = self.programs.get(name) {
            return Ok(program.clone());
        }
        let (file, entry) = file_and_entry(name);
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

fn file_and_entry(program: &str) -> (&str, &str) {
    program.split_once("::").unwrap_or((program, "main"))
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
            .ok_or_else(|| Error::from(format!("there is no shader {name}.wgsl")))?;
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
        Error::from(format!("{file}.wgsl:{number}: {}\n    {}", causes.join(": "), line.trim()))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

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
