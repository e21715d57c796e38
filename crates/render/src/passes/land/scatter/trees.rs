//! Trees about 1 tall: limbs of bark, hung with cards that each show a sprig. A card's normals are
//! those of the crown around it, so that foliage is lit as a mass and not as so many flakes.

use std::f32::consts::TAU;

use glam::{FloatExt, Vec2, Vec3};

use super::mesh::{Dice, GOLDEN_ANGLE, Material, Mesh, Vertex, on_sphere};

/// A spire of drooping boughs.
pub(super) struct Spire {
    pub boughs: u32,
    /// The height of the lowest.
    pub foot: f32,
    pub radius: f32,
    pub droop: f32,
}

/// A trunk that forks into lobes of foliage.
pub(super) struct Crown {
    pub material: Material,
    pub trunk_radius: f32,
    /// The height of the crown's middle, and its radius across and up.
    pub middle: f32,
    pub radii: Vec2,
    pub lobes: u32,
    pub lobe_radii: Vec2,
    pub cards_a_lobe: u32,
    pub card_radius: f32,
}

impl Spire {
    pub(super) fn grow(&self, dice: &mut Dice) -> Mesh {
        let mut mesh = Mesh::default();
        let trunk = [(-0.05, 0.022), (0.03, 0.013), (0.5, 0.008), (0.97, 0.0008)];
        mesh.limb(7, &trunk.map(|(height, radius)| (Vec3::Y * height, radius)));
        for number in 0..self.boughs {
            let roll = dice.roll();
            let up = (number as f32 / (self.boughs - 1) as f32).powf(0.9);
            let out = on_sphere(number as f32 * GOLDEN_ANGLE + roll.x * 0.7, 0.0);
            let taper = (1.0 - up).powf(0.85) * (0.75 + 2.5 * up).min(1.0);
            let length = self.radius * taper * (0.7 + 0.45 * roll.y) + 0.025;
            let climb = (-self.droop).lerp(0.7, up * up * up) + (roll.z - 0.5) * 0.25;
            let root = Vec3::Y * self.foot.lerp(0.97, up);
            let light = (0.62 + 0.38 * up) * (0.85 + 0.3 * roll.w);
            bough(&mut mesh, root, (out + Vec3::Y * climb) * length, light);
        }
        mesh
    }

    /// Three bells, one over another.
    pub(super) fn cartoon(&self) -> Mesh {
        const PROFILE: [(f32, f32); 5] =
            [(0.0, 0.06), (0.85, 0.0), (1.0, 0.1), (0.55, 0.5), (0.0, 1.0)];
        let mut mesh = Mesh::default();
        mesh.limb(7, &[(Vec3::Y * -0.05, 0.05), (Vec3::Y * 0.3, 0.03)]);
        for tier in [0.0, 1.0, 2.0] {
            let (radius, foot) = (self.radius * (1.35 - 0.33 * tier), 0.17 + 0.22 * tier);
            mesh.lathe(12, PROFILE.len() as u32, |round, ring| {
                let (out, (reach, rise)) = (on_sphere(round * TAU, 0.0), PROFILE[ring as usize]);
                let position = out * reach * radius + Vec3::Y * (foot + rise * 0.4);
                let normal = out + Vec3::Y * if ring < 2 { -1.0 } else { 0.3 + rise };
                Vertex::new(position, normal, Vec2::ZERO, 0.55 + rise, Material::Plain)
            });
        }
        mesh
    }
}

/// A kite whose sides hang from its spine.
fn bough(mesh: &mut Mesh, root: Vec3, reach: Vec3, light: f32) {
    let (out, across) = (reach.with_y(0.0).normalize(), reach.cross(Vec3::Y).normalize());
    // Each corner's place across and along, and how far it hangs.
    let corners: [(f32, f32, f32); 5] =
        [(0.0, 0.0, 0.0), (-1.0, 0.6, 0.36), (0.0, 0.6, 0.03), (1.0, 0.6, 0.36), (0.0, 1.0, 0.0)];
    let vertices = corners.map(|(side, along, hang)| {
        let position =
            root + reach * along + (across * side * 0.36 - Vec3::Y * hang) * reach.length();
        let normal = out * 0.8 + across * side * 0.4 + Vec3::Y * (0.75 - hang * 1.4);
        let exposure = light * (0.15 + 0.95 * along - hang * 0.4);
        Vertex::new(position, normal, Vec2::new(0.5 + 0.5 * side, along), exposure, Material::Bough)
    });
    mesh.add(vertices, &[0, 1, 2, 0, 2, 3, 1, 4, 2, 2, 4, 3]);
}

impl Crown {
    pub(super) fn grow(&self, dice: &mut Dice) -> Mesh {
        let mut mesh = Mesh::default();
        let (girth, bend) = (self.trunk_radius, dice.direction().with_y(0.0) * 0.025);
        let foot = (self.middle - self.radii.y).max(0.1);
        let stem = |height: f32| Vec3::Y * height + bend * (height * 5.0).sin();
        let trunk = [(-0.05, 1.9), (0.04, 1.1), (foot, 0.85), (self.middle, 0.5), (0.88, 0.1)];
        mesh.limb(7, &trunk.map(|(height, share)| (stem(height), girth * share)));
        for number in 0..self.lobes {
            let centre = self.lobe(number, self.lobes, dice);
            let fork =
                stem((centre.y - 0.8 * centre.with_y(0.0).length()).clamp(foot, self.middle));
            let elbow = fork.lerp(centre, 0.55) - Vec3::Y * 0.03 + dice.direction() * 0.02;
            mesh.limb(3, &[(fork, girth * 0.45), (elbow, girth * 0.28), (centre, girth * 0.08)]);
            let light = 0.85 + 0.3 * dice.roll().x;
            for card in 0..self.cards_a_lobe {
                let height = 0.95 - 1.6 * (card as f32 + 0.5) / self.cards_a_lobe as f32;
                let out = on_sphere((card + number) as f32 * GOLDEN_ANGLE, height);
                self.card(&mut mesh, centre, out, light, dice);
            }
        }
        mesh
    }

    /// A stout trunk under a few balls.
    pub(super) fn cartoon(&self, dice: &mut Dice) -> Mesh {
        const BALLS: u32 = 6;
        let mut mesh = Mesh::default();
        let trunk = [(-0.05, 0.085), (0.1, 0.045), (self.middle, 0.03)];
        mesh.limb(8, &trunk.map(|(height, radius)| (Vec3::Y * height, radius)));
        let middle = Vec3::Y * self.middle;
        for number in 0..BALLS {
            let centre = middle.lerp(self.lobe(number, BALLS, dice), 0.7);
            let radius = self.radii.element_sum() * (0.36 + 0.1 * dice.roll().x);
            mesh.ball(14, |out| {
                let position = centre + out * radius * Vec3::new(1.0, 0.85, 1.0);
                let normal = out + (position - middle).normalize();
                Vertex::new(position, normal, Vec2::ZERO, 0.8 + 0.4 * out.y, Material::Plain)
            });
        }
        mesh
    }

    /// The centre of one of `count` lobes, which spiral down from the top.
    fn lobe(&self, number: u32, count: u32, dice: &mut Dice) -> Vec3 {
        let roll = dice.roll();
        let height = 1.0 - 1.75 * (number as f32 + 0.2) / count as f32;
        let out = on_sphere(number as f32 * GOLDEN_ANGLE + roll.x, height);
        Vec3::Y * self.middle + out * stretched(self.radii) * (0.7 + 0.45 * roll.y)
    }

    fn card(&self, mesh: &mut Mesh, lobe: Vec3, out: Vec3, light: f32, dice: &mut Dice) {
        let centre = lobe + out * stretched(self.lobe_radii) * (0.6 + 0.5 * dice.roll().x);
        let facing = (out + dice.direction() * 0.85).normalize();
        let across = facing.cross(dice.direction()).normalize() * self.card_radius;
        let vertices = [Vec2::ZERO, Vec2::X, Vec2::Y, Vec2::ONE].map(|uv| {
            let offset = uv * 2.0 - 1.0;
            let position = centre + across * offset.x + facing.cross(across) * offset.y;
            let in_crown =
                (position - Vec3::Y * self.middle) / stretched(self.radii + self.lobe_radii);
            let in_lobe = (position - lobe).normalize();
            let exposure = 0.1 + 0.5 * in_crown.length() + 0.22 * in_crown.y + 0.25 * in_lobe.y;
            let normal = in_lobe + in_crown + Vec3::Y * 0.35;
            Vertex::new(position, normal, uv, exposure * light, self.material)
        });
        mesh.add(vertices, &[0, 1, 2, 2, 1, 3]);
    }
}

fn stretched(radii: Vec2) -> Vec3 {
    Vec3::new(radii.x, radii.y, radii.x)
}
