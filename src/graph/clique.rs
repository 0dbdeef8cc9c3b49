//! The pairs `[a, b]` of agents with `a < b` in sorted order: their number, their sequence, and random access to it.

use std::ops::Range;

use super::{Agent, Pair};

/// Returns the number of pairs of `node_count` agents.
pub(super) fn count_pairs(node_count: u32) -> u64 {
    u64::from(node_count) * u64::from(node_count.saturating_sub(1)) / 2
}

/// Returns the pairs of `agents`.
pub(super) fn iterate_pairs(agents: Range<Agent>) -> impl Iterator<Item = Pair> {
    let end = agents.end;
    agents.flat_map(move |a| (a + 1..end).map(move |b| [a, b]))
}

/// Returns the pair with `index` among those of `node_count` agents.
pub(super) fn get_pair(node_count: u32, index: u64) -> Pair {
    let later_pair_count = count_pairs(node_count) - 1 - index;
    // The agents after `a` are the most whose own pairs are all later. The radicand is below 2^43, so the integer part
    // of its root is exact.
    let later_agent_count = (((8 * later_pair_count + 1) as f64).sqrt() as u32).div_ceil(2);
    let last_agent = node_count - 1;
    [last_agent - later_agent_count, last_agent - (later_pair_count - count_pairs(later_agent_count)) as u32]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn random_access_equals_iteration() {
        for node_count in [2, 3, 37, 100] {
            let pairs = (0..count_pairs(node_count)).map(|index| get_pair(node_count, index));
            assert!(pairs.eq(iterate_pairs(0..node_count)), "{node_count}");
        }
        let node_count = 1_000_000;
        for a in (1..node_count - 1).step_by(997) {
            let row_start = count_pairs(node_count) - count_pairs(node_count - a);
            assert_eq!(get_pair(node_count, row_start), [a, a + 1]);
            assert_eq!(get_pair(node_count, row_start - 1), [a - 1, node_count - 1]);
        }
    }
}
