//! What graphs cost, in counts that do not depend on the machine.

use wgpu::PrimitiveTopology;

use super::bindings::Value;
use super::execute::Planned;
use super::merge::share_a_pass;
use super::pass::{Pass, Work};
use super::resource::Shape;
use super::{Job, Node, Resource};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Budget {
    /// Times that the CPU blocked on the GPU.
    pub waits: u64,
    /// Render passes, compute passes, copies and clears.
    pub passes: u64,
    pub draws: u64,
    pub triangles: u64,
    /// The textures that each pass writes, and those that it reads unless they are baked.
    pub traffic_bytes: u64,
}

/// All of a texture, one mip, or one layer of the largest.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Part {
    All,
    Mip(u32),
    Layer,
}

impl Budget {
    /// Of frames that differ because some passes skip frames. It rounds up, so that no wait is lost.
    pub fn mean(frames: &[Self]) -> Self {
        let mean = |count: fn(&Self) -> u64| {
            frames.iter().map(count).sum::<u64>().div_ceil(frames.len().max(1) as u64)
        };
        Self {
            waits: mean(|it| it.waits),
            passes: mean(|it| it.passes),
            draws: mean(|it| it.draws),
            triangles: mean(|it| it.triangles),
            traffic_bytes: mean(|it| it.traffic_bytes),
        }
    }

    pub(super) fn add(&mut self, graph: &Planned) {
        let nodes = Vec::from_iter(graph.plan.passes.iter().map(|&number| &graph.nodes[number]));
        for group in nodes.chunk_by(|a, b| share_a_pass(a, b)) {
            self.passes += 1;
            group.iter().filter_map(|node| node.pass()).for_each(|pass| self.add_draws(pass));
            let mut uses = Vec::from_iter(group.iter().flat_map(|node| uses(node)));
            uses.sort();
            uses.dedup();
            for (index, part, is_written) in uses {
                let Resource { shape, is_baked, .. } = graph.resources[index];
                if let Shape::Texture(shape) = shape
                    && (is_written || !is_baked)
                {
                    self.traffic_bytes += match part {
                        Part::All => shape.bytes(),
                        Part::Mip(mip) => shape.mip_bytes(mip),
                        Part::Layer => shape.mip_bytes(0) / u64::from(shape.size.z),
                    };
                }
            }
        }
    }

    fn add_draws(&mut self, pass: &Pass) {
        let (Work::Draw(draws), Some(raster)) = (&pass.work, &pass.pipeline.raster) else { return };
        for draw in draws.iter().filter(|it| !it.elements.is_empty() && !it.instances.is_empty()) {
            let triangles = match raster.primitive.topology {
                PrimitiveTopology::TriangleList => draw.elements.len() / 3,
                PrimitiveTopology::TriangleStrip => draw.elements.len().saturating_sub(2),
                _ => 0,
            };
            self.draws += 1;
            self.triangles += triangles as u64 * draw.instances.len() as u64;
        }
    }
}

/// Each resource, the part of it, and whether that is written.
fn uses(node: &Node) -> Vec<(usize, Part, bool)> {
    let pass = match node.job {
        Job::Pass(ref pass) => pass,
        Job::Copy { from, to } => {
            return vec![(from, Part::Mip(0), false), (to, Part::Mip(0), true)];
        }
        Job::Clear(_) => return Vec::new(),
    };
    let bound = pass.values.iter().flatten().filter_map(|value| match *value {
        Value::Resource { index, mip, written } => {
            Some((index, mip.map_or(Part::All, Part::Mip), written))
        }
        _ => None,
    });
    let attached = pass.attachments.colors.iter().chain(&pass.attachments.depth);
    bound.chain(attached.map(|&index| (index, Part::Layer, true))).collect()
}
