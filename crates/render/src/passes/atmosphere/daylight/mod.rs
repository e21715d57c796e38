//! The light of the sky, computed or photographed, in one form: a panorama and a sun.

mod atmosphere;

use std::f32::consts::{PI, TAU};

use glam::{UVec2, Vec3};
use half::f16;
use image::Rgb32FImage;
use rayon::prelude::*;

use crate::camera::direction;
use crate::math::ramp;
use crate::passes::Memo;
use crate::world::{Shared, SunAngles, World};

/// Above the air. It makes white that faces a high sun about 1.
const SUN_IRRADIANCE: f32 = 3.6;
/// Far brighter than the real moon: night as the adapted eye remembers it.
const MOON_IRRADIANCE: Vec3 = Vec3::new(0.030, 0.040, 0.062);
/// Of an overcast at sunset: away from the sun, and low down toward it.
const DUSK_TINTS: [Vec3; 2] = [Vec3::new(0.74, 0.8, 1.0), Vec3::new(2.7, 1.4, 0.7)];
const LUMINANCE: Vec3 = Vec3::new(0.2126, 0.7152, 0.0722);

pub(crate) struct Daylight {
    /// Toward the sun or, at night, the moon.
    pub toward_sun: Vec3,
    /// Irradiance on a surface that faces it, at the ground.
    pub sunlight: Vec3,
    /// The same above the clouds.
    pub high_sunlight: Vec3,
    /// The radiance of level white ground that only the sky lights.
    pub skylight: Vec3,
    /// 0 by day, 1 at night.
    pub night: f32,
    /// The share of the sky under cloud.
    pub cloud_cover: f32,
    pub exposure: f32,
    pub(crate) panorama: Shared<Panorama>,
}

/// Equirectangular, with north in the middle.
pub(crate) struct Panorama {
    pub size: UVec2,
    pub texels: Vec<[f16; 4]>,
}

pub(crate) type State = Memo<Source, Daylight>;

#[derive(PartialEq)]
pub(crate) enum Source {
    Computed { sun: SunAngles, cloud_cover: f32 },
    Photographed(Shared<Rgb32FImage>),
}

impl Daylight {
    pub(crate) fn of(
        state: &mut State,
        world: &World,
        sun: SunAngles,
        cloud_cover: f32,
    ) -> Shared<Self> {
        let computed = Source::Computed { sun, cloud_cover };
        let source = world.panorama.clone().map_or(computed, Source::Photographed);
        state.get(source, |source| match source {
            Source::Computed { sun, cloud_cover } => Self::computed(*sun, *cloud_cover),
            Source::Photographed(image) => Self::photographed(image),
        })
    }

    fn computed(sun: SunAngles, cloud_cover: f32) -> Self {
        let toward_sun = direction(sun.azimuth.to_radians(), sun.elevation.to_radians());
        let moon_elevation = (-sun.elevation).clamp(18.0, 90.0);
        let toward_moon =
            direction((sun.azimuth + 180.0).to_radians(), moon_elevation.to_radians());
        let night = ramp(-1.0, -7.0, sun.elevation);
        let clear = |ray: Vec3| {
            let ray = ray.with_y(ray.y.max(0.0) * 0.98 + 0.028).normalize();
            let moonlit = if night > 0.0 {
                atmosphere::radiance(ray, toward_moon) * MOON_IRRADIANCE * night
            } else {
                Vec3::ZERO
            };
            atmosphere::radiance(ray, toward_sun) * SUN_IRRADIANCE * 1.45 + moonlit * 1.6
        };
        // One light casts shadows. It changes over while both are dark.
        let (toward_light, irradiance) = match sun.elevation < -1.0 {
            true => (toward_moon, MOON_IRRADIANCE * night),
            false => (toward_sun, Vec3::splat(SUN_IRRADIANCE * ramp(-1.0, 0.5, sun.elevation))),
        };
        let sunlight = irradiance * atmosphere::transmittance(300.0, toward_light.y);
        let high_sunlight = irradiance * atmosphere::transmittance(3000.0, toward_light.y);

        // Thick cloud turns sun and sky into one grey glow, brightest overhead and toward the sun.
        let overcast = ramp(0.65, 1.0, cloud_cover);
        let above = clear(Vec3::Y) * 1.5 + high_sunlight * toward_light.y.max(0.0) / PI;
        let grey = Vec3::new(0.86, 1.0, 1.24) * above.dot(LUMINANCE) * 0.5;
        // A low sun shines in under the cloud, which is warm on its side and blue on the other.
        let dusk = ramp(14.0, 3.0, sun.elevation) * ramp(-3.0, 1.5, sun.elevation);
        let (panorama, skylight) = Panorama::paint(UVec2::new(192, 192), |ray| {
            let sunward = (0.5 + 0.5 * ray.dot(toward_sun)).powi(3) * ramp(0.7, 0.0, ray.y);
            let tint = Vec3::ONE.lerp(DUSK_TINTS[0].lerp(DUSK_TINTS[1], sunward), dusk);
            let glow = grey * tint * (0.75 + 0.35 * ray.y.max(0.0) + 0.2 * ray.dot(toward_light));
            clear(ray).lerp(glow, overcast * (0.9 + 0.1 * ramp(0.0, 0.2, ray.y)))
        });
        let sunlight = sunlight * (1.0 - overcast * 0.985);
        // About sunset the sky is far brighter than the ground that it lights.
        let glare = ramp(14.0, 3.0, sun.elevation) * (1.0 - night) * (1.0 - overcast);
        let glare = glare.max(0.5 * dusk);
        Self {
            toward_sun: toward_light,
            sunlight,
            high_sunlight,
            skylight,
            night,
            cloud_cover,
            exposure: exposure(sunlight, toward_light, skylight) * (1.0 - 0.4 * glare),
            panorama: Shared::new(panorama),
        }
    }

    /// What is far brighter than the rest of the photograph is taken out of it and becomes the sun.
    fn photographed(image: &Rgb32FImage) -> Self {
        const WIDEST: u32 = 4096;
        let shrink = image.width().max(image.height()).div_ceil(WIDEST);
        let size = (UVec2::from(image.dimensions()) / shrink).max(UVec2::ONE);
        let texel = |x: u32, y: u32| {
            let block = (0..shrink * shrink).filter_map(|i| {
                image.get_pixel_checked(x * shrink + i % shrink, y * shrink + i / shrink)
            });
            block.map(|pixel| Vec3::from(pixel.0).min(Vec3::splat(1e12))).sum::<Vec3>()
                / (shrink * shrink) as f32
        };
        let texels = || {
            (0..size.y)
                .flat_map(|y| (0..size.x).map(move |x| (x, y)))
                .map(|(x, y)| (Panorama::ray(size, x, y), texel(x, y)))
        };
        let mean = texels().map(|(_, light)| f64::from(light.dot(LUMINANCE))).sum::<f64>()
            / f64::from(size.element_product());
        // Photographs come in any unit.
        let gain = 0.16 / (mean as f32).max(1e-12);
        let dim = |light: Vec3| light * gain / (light.dot(LUMINANCE) * gain / 4.0).max(1.0);

        let (mut sunlight, mut toward_sun) = (Vec3::ZERO, Vec3::ZERO);
        for (ray, light) in texels() {
            let excess = (light * gain - dim(light)) * Panorama::solid_angle(size, ray);
            sunlight += excess;
            toward_sun += ray * excess.dot(LUMINANCE);
        }
        let toward_sun = toward_sun.normalize_or(Vec3::Y);
        let (panorama, skylight) =
            Panorama::collect(size, texels().map(|(ray, light)| (ray, dim(light))));
        Self {
            toward_sun,
            sunlight,
            high_sunlight: sunlight,
            skylight,
            night: 0.0,
            cloud_cover: 0.0,
            exposure: exposure(sunlight, toward_sun, skylight),
            panorama: Shared::new(panorama),
        }
    }
}

impl Panorama {
    fn ray(size: UVec2, x: u32, y: u32) -> Vec3 {
        direction(
            ((x as f32 + 0.5) / size.x as f32 - 0.5) * TAU,
            (0.5 - (y as f32 + 0.5) / size.y as f32) * PI,
        )
    }

    fn solid_angle(size: UVec2, ray: Vec3) -> f32 {
        TAU * PI / size.element_product() as f32 * ray.x.hypot(ray.z)
    }

    /// Paints the sky, and repeats its horizon below.
    fn paint(size: UVec2, radiance: impl Fn(Vec3) -> Vec3 + Sync) -> (Self, Vec3) {
        let sky: Vec<_> = (0..size.x * size.y / 2)
            .into_par_iter()
            .map(|i| radiance(Self::ray(size, i % size.x, i / size.x)))
            .collect();
        let texels = (0..size.element_product()).map(|i| (i % size.x, i / size.x));
        Self::collect(
            size,
            texels.map(|(x, y)| {
                (Self::ray(size, x, y), sky[(y.min(size.y / 2 - 1) * size.x + x) as usize])
            }),
        )
    }

    /// Also returns the radiance of level white ground under it.
    fn collect(size: UVec2, rays_and_light: impl Iterator<Item = (Vec3, Vec3)>) -> (Self, Vec3) {
        let mut skylight = Vec3::ZERO;
        let texels = rays_and_light.map(|(ray, light)| {
            skylight += light * ray.y.max(0.0) * Self::solid_angle(size, ray) / PI;
            light.extend(1.0).to_array().map(f16::from_f32)
        });
        (Self { size, texels: texels.collect() }, skylight)
    }
}

/// Adapts to the light only in part, so that dusk stays darker than noon. It depends on no earlier frame.
fn exposure(sunlight: Vec3, toward_sun: Vec3, skylight: Vec3) -> f32 {
    let white = (sunlight * (0.35 + 0.65 * toward_sun.y.max(0.0)) / PI + skylight).dot(LUMINANCE);
    1.3 / white.max(0.004).powf(0.62)
}
