//! Rust structs laid out by WGSL's rules, so that neither side needs padding fields.

use glam::{IVec2, Mat4, UVec2, UVec3, Vec2, Vec3, Vec4};

/// A type that a uniform's field can have.
pub trait Field {
    const ALIGN: usize;
    const SIZE: usize;
    /// Its own fields or, if it is an array, those of each element.
    const MEMBERS: &[Member] = &[];

    fn write(&self, bytes: &mut [u8]);
}

macro_rules! plain_fields {
    ($($type:ty: $align:literal,)*) => {$(
        impl Field for $type {
            const ALIGN: usize = $align;
            const SIZE: usize = size_of::<Self>();

            fn write(&self, bytes: &mut [u8]) {
                bytes[..Self::SIZE].copy_from_slice(bytemuck::bytes_of(self));
            }
        }
    )*};
}

plain_fields! {
    f32: 4, u32: 4, i32: 4, Vec2: 8, UVec2: 8, IVec2: 8, Vec3: 16, UVec3: 16, Vec4: 16, Mat4: 16,
}

/// A `u32` in WGSL.
impl Field for bool {
    const ALIGN: usize = 4;
    const SIZE: usize = 4;

    fn write(&self, bytes: &mut [u8]) {
        u32::from(*self).write(bytes);
    }
}

impl<T: Field, const N: usize> Field for [T; N] {
    const ALIGN: usize = 16;
    const SIZE: usize = T::SIZE.next_multiple_of(16) * N;
    const MEMBERS: &[Member] = T::MEMBERS;

    fn write(&self, bytes: &mut [u8]) {
        for (index, element) in self.iter().enumerate() {
            element.write(&mut bytes[index * T::SIZE.next_multiple_of(16)..]);
        }
    }
}

/// A struct declared with [`uniform!`].
pub trait Uniform: Field {}

/// A field in its place. The graph compares these with the shader's when it binds a uniform.
#[derive(Clone, Copy, Debug)]
pub struct Member {
    pub name: &'static str,
    pub offset: usize,
    pub size: usize,
    pub members: &'static [Member],
    align: usize,
}

impl Member {
    pub const fn of<T: Field>(name: &'static str) -> Self {
        Self { name, offset: 0, size: T::SIZE, members: T::MEMBERS, align: T::ALIGN }
    }
}

/// Gives each field its offset; also returns the size of the whole.
pub const fn lay_out<const N: usize>(mut members: [Member; N]) -> ([Member; N], usize) {
    let mut end: usize = 0;
    let mut index = 0;
    while index < N {
        members[index].offset = end.next_multiple_of(members[index].align);
        end = members[index].offset + members[index].size;
        index += 1;
    }
    (members, end.next_multiple_of(16))
}

/// The path of the first field, at any depth, that differs from the WGSL type's in name, offset or size.
pub fn first_difference(
    members: &[Member],
    ir: &naga::Module,
    declared: naga::Handle<naga::Type>,
) -> Option<String> {
    let theirs = match &ir.types[declared].inner {
        naga::TypeInner::Struct { members, .. } => members.as_slice(),
        naga::TypeInner::Array { base, .. } => return first_difference(members, ir, *base),
        _ => &[],
    };
    (0..members.len().max(theirs.len())).find_map(|index| {
        let (Some(ours), Some(theirs)) = (members.get(index), theirs.get(index)) else {
            let ours = members.get(index).map(|ours| ours.name.to_owned());
            return ours.or_else(|| theirs[index].name.clone());
        };
        let inner = &ir.types[theirs.ty].inner;
        // A struct's size shows in the offset of whatever follows it.
        let is_struct = matches!(inner, naga::TypeInner::Struct { .. });
        let agrees = theirs.name.as_deref() == Some(ours.name)
            && theirs.offset as usize == ours.offset
            && (is_struct || inner.size(ir.to_ctx()) as usize == ours.size);
        match agrees {
            true => {
                Some(format!("{}.{}", ours.name, first_difference(ours.members, ir, theirs.ty)?))
            }
            false => Some(ours.name.to_owned()),
        }
    })
}

/// Declares a struct that a shader reads as the WGSL struct with the same fields.
#[macro_export]
macro_rules! uniform {
    ($(#[$meta:meta])* $visibility:vis struct $name:ident {
        $($(#[$field_meta:meta])* $field_visibility:vis $field:ident: $type:ty,)*
    }) => {
        $(#[$meta])*
        $visibility struct $name {
            $($(#[$field_meta])* $field_visibility $field: $type,)*
        }

        const _: () = {
            use $crate::gpu::uniform::{Field, Member, Uniform, lay_out};

            const PLACED: ([Member; [$(stringify!($field)),*].len()], usize) =
                lay_out([$(Member::of::<$type>(stringify!($field))),*]);

            impl Uniform for $name {}

            impl Field for $name {
                const ALIGN: usize = 16;
                const SIZE: usize = PLACED.1;
                const MEMBERS: &[Member] = &PLACED.0;

                fn write(&self, bytes: &mut [u8]) {
                    let mut offsets = Self::MEMBERS.iter().map(|member| member.offset);
                    $(Field::write(&self.$field, &mut bytes[offsets.next().unwrap_or(0)..]);)*
                }
            }
        };
    };
}

pub use uniform;
