//! Planning: which passes run, what they load and store, and which resources share memory.
//! It is a pure function of what each pass reads and writes, and needs no device.

/// What the planner knows of a resource.
#[derive(Clone, Debug)]
pub(super) struct Entry<Shape> {
    /// Only resources of one shape can share memory.
    pub shape: Shape,
    /// It already has contents, and memory of its own.
    pub imported: bool,
    /// It is wanted after the frame.
    pub kept: bool,
}

/// The resources that one pass uses, by index.
#[derive(Clone, Debug, Default)]
pub(super) struct Access {
    pub reads: Vec<usize>,
    pub writes: Vec<usize>,
}

#[derive(Debug, PartialEq)]
pub(super) struct UnwrittenRead {
    pub pass: usize,
    pub resource: usize,
}

#[derive(Debug)]
pub(super) struct Plan {
    /// The passes that run, in order.
    pub passes: Vec<usize>,
    /// For each resource that is used, the first and last pass that uses it.
    pub lifetimes: Vec<Option<(usize, usize)>>,
    /// For each resource that needs memory, the resource whose memory it takes: an earlier one, or itself.
    pub owners: Vec<Option<usize>>,
}

pub(super) fn plan<Shape: PartialEq>(
    resources: &[Entry<Shape>],
    accesses: &[Access],
) -> Result<Plan, UnwrittenRead> {
    let passes = cull(resources, accesses);
    let mut lifetimes = vec![None; resources.len()];
    let mut births = Vec::new();
    for &pass in &passes {
        let Access { reads, writes } = &accesses[pass];
        if let Some(&resource) =
            reads.iter().find(|&&read| lifetimes[read].is_none() && !resources[read].imported)
        {
            return Err(UnwrittenRead { pass, resource });
        }
        for &resource in reads.iter().chain(writes) {
            let (_, last) = lifetimes[resource].get_or_insert_with(|| {
                births.push((resource, pass));
                (pass, pass)
            });
            *last = pass;
        }
    }

    let mut owners = vec![None; resources.len()];
    // Each piece of memory: its first resource, and the last pass of its latest one.
    let mut memory: Vec<(usize, usize)> = Vec::new();
    for (resource, first) in
        births.into_iter().filter(|&(resource, _)| !resources[resource].imported)
    {
        let Entry { shape, kept, .. } = &resources[resource];
        let last = lifetimes[resource].map_or(first, |(_, last)| last);
        let free = memory
            .iter_mut()
            .find(|(owner, busy_until)| *busy_until < first && resources[*owner].shape == *shape);
        owners[resource] = Some(match free {
            _ if *kept => resource,
            Some((owner, busy_until)) => {
                *busy_until = last;
                *owner
            }
            None => {
                memory.push((resource, last));
                resource
            }
        });
    }
    Ok(Plan { passes, lifetimes, owners })
}

/// Walks back from what is kept, taking each pass that writes something wanted.
fn cull<Shape>(resources: &[Entry<Shape>], accesses: &[Access]) -> Vec<usize> {
    let mut wanted: Vec<bool> = resources.iter().map(|resource| resource.kept).collect();
    let mut passes = Vec::new();
    for (pass, Access { reads, writes }) in accesses.iter().enumerate().rev() {
        if writes.iter().any(|&resource| wanted[resource]) {
            passes.push(pass);
            // A write builds on earlier ones, as a depth test does, so those are wanted too.
            reads.iter().chain(writes).for_each(|&resource| wanted[resource] = true);
        }
    }
    passes.reverse();
    passes
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn resources(kept: &[bool]) -> Vec<Entry<u8>> {
        kept.iter().map(|&kept| Entry { shape: 0, imported: false, kept }).collect()
    }

    fn access(reads: &[usize], writes: &[usize]) -> Access {
        Access { reads: reads.to_vec(), writes: writes.to_vec() }
    }

    #[test]
    fn a_chain_drops_its_unread_branch_and_alternates_between_two_textures() {
        let passes = [
            access(&[], &[0]),
            access(&[0], &[4]),
            access(&[0], &[1]),
            access(&[1], &[2]),
            access(&[2], &[3]),
        ];
        let plan = plan(&resources(&[false, false, false, true, false]), &passes).unwrap();
        assert_eq!(plan.passes, [0, 2, 3, 4]);
        assert_eq!(plan.owners, [Some(0), Some(1), Some(0), Some(3), None]);
    }

    #[test]
    fn reading_before_writing_is_refused() {
        let refused = plan(&resources(&[false, true]), &[access(&[0], &[1]), access(&[], &[0])]);
        assert_eq!(refused.unwrap_err(), UnwrittenRead { pass: 0, resource: 0 });
    }

    /// Runs passes on numbers instead of textures, each resource in the cell that `home` gives it.
    fn simulate(accesses: &[Access], passes: &[usize], home: impl Fn(usize) -> usize) -> [u64; 10] {
        let (mut cells, mut written) = ([0_u64; 10], [false; 10]);
        for &pass in passes {
            let Access { reads, writes } = &accesses[pass];
            let inputs = reads.iter().chain(writes).filter(|&&resource| written[resource]);
            let result = inputs.fold(pass as u64 + 1, |sum, &input| {
                sum.wrapping_mul(1_000_003) ^ cells[home(input)]
            });
            for &resource in writes {
                (cells[home(resource)], written[resource]) = (result, true);
            }
        }
        cells
    }

    proptest! {
        #![proptest_config(crate::testing::seeded(512))]

        #[test]
        fn culling_and_sharing_never_change_what_is_kept(
            shapes in prop::collection::vec((0..2_u8, prop::bool::weighted(0.2)), 10),
            uses in prop::collection::vec((prop::collection::vec(0..10_usize, 0..3), prop::collection::vec(0..10_usize, 1..3)), 1..16),
        ) {
            let resources: Vec<_> = shapes.iter().map(|&(shape, kept)| Entry { shape, imported: false, kept }).collect();
            let mut accesses: Vec<Access> = Vec::new();
            for (mut reads, writes) in uses {
                reads.retain(|read| accesses.iter().any(|earlier| earlier.writes.contains(read)));
                accesses.push(Access { reads, writes });
            }
            let plan = plan(&resources, &accesses).unwrap();
            let plain = simulate(&accesses, &Vec::from_iter(0..accesses.len()), |resource| resource);
            let planned = simulate(&accesses, &plan.passes, |resource| plan.owners[resource].unwrap());
            for (index, resource) in resources.iter().enumerate() {
                prop_assert!(!resource.kept || planned[index] == plain[index]);
                prop_assert!(plan.owners[index].is_none_or(|owner| resources[owner].shape == resource.shape));
            }
        }
    }
}
