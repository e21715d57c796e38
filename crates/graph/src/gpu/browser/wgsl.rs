//! A browser takes shaders only as text, and its compiler is stricter than naga's about how that is
//! written. So it gets the text that naga writes, and whatever runs on the desktop runs there.

use naga::back::wgsl::{WriterFlags, write_string};

use crate::Result;
use crate::gpu::program::validate;

/// A browser refuses a derivative under any branch that it cannot prove uniform; naga does not.
const DIRECTIVE: &str = "diagnostic(off, derivative_uniformity);\n";

/// naga may change names, so each `override` gets its place in the module as its `@id`.
pub fn wgsl(module: &naga::Module) -> Result<String> {
    let mut module = module.clone();
    for (id, (_, constant)) in (0..).zip(module.overrides.iter_mut()) {
        constant.id = Some(id);
    }
    let text = write_string(&module, &validate(&module)?, WriterFlags::empty())?;
    Ok(format!("{DIRECTIVE}{text}"))
}
