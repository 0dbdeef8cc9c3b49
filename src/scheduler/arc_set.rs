//! Uniform sampling from the arcs of a graph, whether they are listed or computed.
//!
//! Released links replay only as long as this file yields the same arcs.

use std::hint::cold_path;

use crate::graph::{Graph, Pair, sort_ends};
use crate::rng::SeededRng;

/// Arcs are drawn in groups of this size, which the compiler unrolls.
pub(super) const GROUP_SIZE: usize = 8;
/// With at most this many arcs, 32 bits yield two draws, and are rejected with a probability below 1/256.
const MAX_ARCS_FOR_DOUBLE_DRAW: u64 = 4096;
/// With at most this many arcs, 32 bits yield one draw, and are rejected with a probability below 1/16. Only an
/// implicit clique has more, and each of its draws takes 64 bits.
const MAX_ARCS_FOR_SINGLE_DRAW: u64 = 1 << 28;

/// The arcs of a graph in sorted order. A draw does not depend on the variant.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum ArcSet {
    /// Those of a listed graph, or of a clique so small that a list is faster.
    Listed(Vec<Pair>),
    /// Those of this implicit clique.
    Computed(Graph),
}

impl ArcSet {
    /// Takes O(1) for an implicit clique, and otherwise O(n + m).
    pub fn new(graph: &Graph) -> Self {
        if graph.is_implicit_clique() && graph.arc_count() > MAX_ARCS_FOR_DOUBLE_DRAW {
            Self::Computed(graph.clone())
        } else {
            Self::Listed(graph.to_arcs())
        }
    }

    /// Fills `output`, whose length is a multiple of [`GROUP_SIZE`], with uniform and independent arcs.
    pub fn sample_arcs(&self, rng: SeededRng, output: &mut [Pair]) {
        match self {
            Self::Listed(arcs) => {
                let arcs = arcs.as_slice();
                sample_indices(rng, arcs.len() as u32, output, |index| arcs[index as usize]);
            }
            Self::Computed(clique) => sample_clique_arcs(rng, clique, output),
        }
    }

    /// Returns the arc that [`Self::sample_arcs`] would put at `offset` of `buffer`, which is overwritten.
    pub fn sample_arc_at(&self, rng: SeededRng, buffer: &mut [Pair], offset: usize) -> Pair {
        let length = (offset / GROUP_SIZE + 1) * GROUP_SIZE;
        match self {
            // Looking up only one index avoids a cache miss for each of the others.
            Self::Listed(arcs) => {
                let indices = &mut buffer.as_flattened_mut()[..length];
                sample_indices(rng, arcs.len() as u32, indices, |index| index);
                arcs[indices[offset] as usize]
            }
            Self::Computed(clique) => {
                sample_clique_arcs(rng, clique, &mut buffer[..length]);
                buffer[offset]
            }
        }
    }
}

/// Fills `output` with `map_index` of uniform indices below `bound`.
#[inline(always)]
fn sample_indices<T>(rng: SeededRng, bound: u32, output: &mut [T], map_index: impl Fn(u32) -> T) {
    let draw = |bits: &mut u32| map_index(extract_digit(bits, bound));
    if u64::from(bound) <= MAX_ARCS_FOR_DOUBLE_DRAW {
        sample_half_words::<2, T>(rng, bound, output, draw);
    } else {
        sample_half_words::<1, T>(rng, bound, output, draw);
    }
}

fn sample_clique_arcs(rng: SeededRng, clique: &Graph, output: &mut [Pair]) {
    let node_count = clique.node_count();
    let arc_count = clique.arc_count();
    if arc_count > MAX_ARCS_FOR_SINGLE_DRAW {
        sample_distinct_agents(rng, node_count, output);
        if clique.is_directed() {
            for arc in output {
                *arc = sort_ends(*arc);
            }
        }
    } else if clique.is_directed() {
        let draw = |bits: &mut u32| clique.get_edge(extract_digit(bits, arc_count as u32).into());
        sample_half_words::<1, Pair>(rng, arc_count as u32, output, draw);
    } else {
        // These are the two digits of the arc's index in the mixed radix (n, n − 1), so no division is needed.
        let draw = |bits: &mut u32| {
            let initiator = extract_digit(bits, node_count);
            to_complete_arc(initiator, extract_digit(bits, node_count - 1))
        };
        sample_half_words::<1, Pair>(rng, arc_count as u32, output, draw);
    }
}

/// Applies Lemire's method to each 32-bit half of each word, for a value below `bound^DRAWS`. Each call of `draw`
/// extracts a digit in base `bound` from the half.
#[inline(never)]
fn sample_half_words<const DRAWS: usize, T>(
    mut rng: SeededRng,
    bound: u32,
    output: &mut [T],
    draw: impl Fn(&mut u32) -> T,
) {
    let rejection_threshold = compute_rejection_threshold(bound.pow(DRAWS as u32));
    for group in output.as_chunks_mut::<GROUP_SIZE>().0 {
        for word_output in group.chunks_exact_mut(2 * DRAWS) {
            let halves = split_word(rng.next_u64());
            for (half_output, mut bits) in word_output.as_chunks_mut::<DRAWS>().0.iter_mut().zip(halves) {
                loop {
                    for slot in half_output.iter_mut() {
                        *slot = draw(&mut bits);
                    }
                    if bits >= rejection_threshold {
                        break;
                    }
                    cold_path();
                    bits = rng.next_u64() as u32;
                }
            }
        }
    }
}

/// Fills `output` with uniform ordered pairs of distinct agents, by Lemire's method on one half of a word for each agent.
#[inline(never)]
fn sample_distinct_agents(mut rng: SeededRng, node_count: u32, output: &mut [Pair]) {
    let initiator_threshold = compute_rejection_threshold(node_count);
    let responder_threshold = compute_rejection_threshold(node_count - 1);
    for group in output.as_chunks_mut::<GROUP_SIZE>().0 {
        for arc in group {
            loop {
                let [mut low, mut high] = split_word(rng.next_u64());
                *arc = to_complete_arc(
                    extract_digit(&mut low, node_count),
                    extract_digit(&mut high, node_count - 1),
                );
                // Both thresholds are below `node_count`, so one comparison accepts nearly every draw.
                if low.min(high) >= node_count {
                    break;
                }
                cold_path();
                if low >= initiator_threshold && high >= responder_threshold {
                    break;
                }
            }
        }
    }
}

/// Returns the arc from `initiator` to the agent with `rank` among the others.
#[inline(always)]
fn to_complete_arc(initiator: u32, rank: u32) -> Pair {
    [initiator, rank + u32::from(rank >= initiator)]
}

/// Multiplies the binary fraction `bits` by `base`. Returns the integer part, and leaves the fractional part in `bits`.
#[inline(always)]
fn extract_digit(bits: &mut u32, base: u32) -> u32 {
    let [fraction, digit] = split_word(u64::from(*bits) * u64::from(base));
    *bits = fraction;
    digit
}

/// Returns 2^32 mod `range`. A value below `range` is unbiased if the fraction that it leaves is at least that.
fn compute_rejection_threshold(range: u32) -> u32 {
    range.wrapping_neg() % range
}

/// Returns the low and the high half.
#[inline(always)]
fn split_word(word: u64) -> [u32; 2] {
    [word as u32, (word >> 32) as u32]
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rng::Stream;

    fn sample(arcs: &ArcSet, count: usize) -> Vec<Pair> {
        let mut output = vec![[0; 2]; count];
        arcs.sample_arcs(SeededRng::new(1, Stream::Arcs), &mut output);
        output
    }

    #[test]
    fn computed_and_listed_arcs_give_the_same_draws() {
        for node_count in [37, 64, 65, 91, 92, 700] {
            for is_directed in [false, true] {
                let clique = Graph::new_clique(node_count, is_directed).unwrap();
                let expected = sample(&ArcSet::Listed(clique.to_arcs()), 1 << 16);
                assert!(sample(&ArcSet::new(&clique), 1 << 16) == expected, "{node_count} {is_directed}");
            }
        }
    }

    #[test]
    fn distinct_agents_are_uniform() {
        let mut arcs = vec![[0; 2]; 60_000];
        sample_distinct_agents(SeededRng::new(1, Stream::Arcs), 3, &mut arcs);
        for arc in Graph::new_clique(3, false).unwrap().to_arcs() {
            // The standard deviation is 91.
            assert!(arcs.iter().filter(|&&other| other == arc).count().abs_diff(10_000) < 400, "{arc:?}");
        }
    }

    #[test]
    fn draws_from_the_largest_cliques_are_arcs_and_can_be_repeated() {
        for is_directed in [false, true] {
            let clique = Graph::new_clique(1_000_000, is_directed).unwrap();
            let arcs = ArcSet::new(&clique);
            let draws = sample(&arcs, 1024);
            assert!(draws.iter().all(|&arc| clique.has_arc(arc)));
            let repeated = arcs.sample_arc_at(SeededRng::new(1, Stream::Arcs), &mut [[0; 2]; 1024], 1023);
            assert_eq!(repeated, draws[1023]);
        }
    }
}
