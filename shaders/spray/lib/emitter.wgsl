// A pass's own range of the frame's particles.

#import spray/lib/particle

struct ParticleRange {
    first: u32,
    count: u32,
}

var<uniform> particle_range: ParticleRange;
var<storage, read_write> particles: array<Particle>;

fn emit(number: u32, particle: Particle) {
    if number < particle_range.count {
        particles[particle_range.first + number] = particle;
    }
}
