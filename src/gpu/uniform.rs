//! Rust structs laid out by WGSL's rules, so that neither side needs padding fields.

use glam::{IVec2, Mat4, UVec2, UVec3, Vec2, Vec3, Vec4};

/// A type that a uniform's field can have.
pub(crate) trait Field {
    const ALIGN: usize;
    const SIZE: usize;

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

    fn write(&self, bytes: &mut [u8]) {
        for (index, element) in self.iter().enumerate() {
            element.write(&mut bytes[index * T::SIZE.next_multiple_of(16)..]);
        }
    }
}

/// A struct declared with [`uniform!`].
pub(crate) trait Uniform: Field {
    /// Each field's name and offset. The graph compares them with the shader's when it binds one.
    const LAYOUT: &[(&str, usize)];
}

/// Places fields, given as (name, alignment, size); also returns the size of the whole.
pub(crate) const fn lay_out<const N: usize>(
    fields: [(&str, usize, usize); N],
) -> ([(&str, usize); N], usize) {
    let mut layout = [("", 0); N];
    let mut end: usize = 0;
    let mut index = 0;
    while index < N {
        let (name, align, size) = fields[index];
        layout[index] = (name, end.next_multiple_of(align));
        end = layout[index].1 + size;
        index += 1;
    }
    (layout, end.next_multiple_of(16))
}

/// Declares a struct that a shader reads as the WGSL struct with the same fields.
macro_rules! uniform {
    ($(#[$meta:meta])* $visibility:vis struct $name:ident {
        $($(#[$field_meta:meta])* $field_visibility:vis $field:ident: $type:ty,)*
    }) => {
        $(#[$meta])*
        $visibility struct $name {
            $($(#[$field_meta])* $field_visibility $field: $type,)*
        }

        const _: () = {
            use $crate::gpu::uniform::{Field, Uniform, lay_out};

            const PLACED: ([(&str, usize); [$(stringify!($field)),*].len()], usize) =
                lay_out([$((stringify!($field), <$type>::ALIGN, <$type>::SIZE)),*]);

            impl Uniform for $name {
                const LAYOUT: &[(&str, usize)] = &PLACED.0;
            }

            impl Field for $name {
                const ALIGN: usize = 16;
                const SIZE: usize = PLACED.1;

                fn write(&self, bytes: &mut [u8]) {
                    let mut offsets = Self::LAYOUT.iter().map(|(_, offset)| *offset);
                    $(Field::write(&self.$field, &mut bytes[offsets.next().unwrap_or(0)..]);)*
                }
            }
        };
    };
}

pub(crate) use uniform;
