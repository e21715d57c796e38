//! What Mesa's software driver needs, since Debian 12 ships its version 22.3. Effects and shaders
//! see none of this: it is done to a program as it is compiled, and only on that driver.
//!
//! When a uniform decides a branch, that version notes it in a table with the wrong stride.
//!
//! - For a program's fourth uniform buffer, and any after its tenth (its seventh, in compute), the
//!   note lands outside the table, and the process later crashes. So the fourth is a spacer that no
//!   shader reads, and those past the last safe place become storage buffers.
//! - For the others, it folds the buffer's first word into the shader. If the shader reads that
//!   word, it is compiled afresh at every draw, and never freed. So every struct that is bound as a
//!   uniform begins [`LEAD_BYTES`] into its buffer.

mod arithmetic;

use naga::{AddressSpace, StorageAccess, TypeInner};

use super::program::Program;

pub(super) const LEAD_BYTES: u32 = 16;

/// Version 22 sums every texel under a pixel's ellipse, which can take minutes for one picture. 26 does not, and
/// those between are untried.
pub(super) fn has_quick_anisotropy(driver_info: &str) -> bool {
    let major = driver_info.strip_prefix("Mesa ").and_then(|it| it.split('.').next()?.parse().ok());
    major >= Some(26_u32)
}

/// The program's module as the driver can run it, and the spacer's binding number if it needs one.
pub(super) fn adapted(program: &Program) -> (naga::Module, Option<u32>) {
    let mut ir = arithmetic::lowered(program);
    for name in &program.module.uniform_structs {
        let found = ir.types.iter().find(|(_, found)| found.name.as_ref() == Some(name));
        let Some((handle, mut led)) = found.map(|(handle, found)| (handle, found.clone())) else {
            continue;
        };
        if let TypeInner::Struct { members, span } = &mut led.inner {
            members.iter_mut().for_each(|member| member.offset += LEAD_BYTES);
            *span += LEAD_BYTES;
            ir.types.replace(handle, led);
        }
    }

    let safe_places = if program.vertex_entry.is_some() { 9 } else { 6 };
    let globals = ir.global_variables.iter_mut().map(|(_, global)| global);
    let mut uniforms = Vec::from_iter(globals.filter(|it| it.space == AddressSpace::Uniform));
    uniforms.sort_by_key(|global| global.binding);
    for global in uniforms.iter_mut().skip(safe_places) {
        global.space = AddressSpace::Storage { access: StorageAccess::LOAD };
    }
    // The library gives out odd binding numbers only.
    let spacer = uniforms.get(3).and_then(|fourth| fourth.binding).map(|it| it.binding - 1);
    (ir, spacer)
}

#[cfg(test)]
mod tests {
    #[test]
    fn only_a_recent_version_filters_anisotropically() {
        let versions = ["Mesa 22.3.6 (LLVM 15.0.6)", "Mesa 26.2.0 (LLVM 21.1.0)", ""];
        assert_eq!(versions.map(super::has_quick_anisotropy), [false, true, false]);
    }
}
