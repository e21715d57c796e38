//! Pass merging. A render pass loads and stores its attachments, so draws onto the same ones are
//! recorded as one pass, and work that lies between them goes first if it can.

use super::Node;
use super::pass::Work;
use super::plan::Access;

/// Neighbours with the same attachments are recorded as one pass, which a tiled GPU keeps on its chip.
pub(super) fn share_a_pass(a: &Node, b: &Node) -> bool {
    let attachments = a.pass().zip(b.pass()).map(|(a, b)| a.attachments == b.attachments);
    a.submission == b.submission && attachments == Some(true)
}

/// Moves the last draws onto the attachments of `next` to the end, if nothing since depends on them.
pub(super) fn make_way(nodes: &mut [Node], next: &Node) {
    if !next.pass().is_some_and(|pass| matches!(pass.work, Work::Draw(_))) {
        return;
    }
    let is_alike = |node: &Node| share_a_pass(node, next);
    let end = nodes.iter().rposition(is_alike).map(|last| last + 1);
    let Some(end) = end.filter(|&end| end < nodes.len()) else { return };
    let start = nodes[..end].iter().rposition(|node| !is_alike(node)).map_or(0, |other| other + 1);
    let draws = Vec::from_iter(nodes[start..end].iter().map(Node::access));
    let mut since = nodes[end..].iter().map(Node::access);
    if since.all(|later| draws.iter().all(|draw| are_independent(draw, &later))) {
        nodes[start..].rotate_left(end - start);
    }
}

fn are_independent(a: &Access, b: &Access) -> bool {
    let disturbs = |one: &Access, other: &Access| {
        one.writes.iter().any(|it| other.reads.contains(it) || other.writes.contains(it))
    };
    !disturbs(a, b) && !disturbs(b, a)
}
