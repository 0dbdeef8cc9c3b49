//! A view of one connected component, which is the input of each layout stage.

use std::ops::Range;

use super::geometry::SAMPLE_SIZE;
use super::job::JobContext;
use crate::graph::{Adjacency, BreadthFirstSearch};

/// The units of breadth-first search between two checks of the job's budget.
const SEARCH_SLICE: u64 = 1024;

/// A connected, undirected graph whose nodes are numbered from 0.
#[derive(Clone, Copy)]
pub(super) struct Component<'a> {
    adjacency: &'a Adjacency,
    /// The index in `adjacency` of the list of node 0.
    start: u32,
    /// One past the index in `adjacency` of the list of the last node.
    end: u32,
}

impl<'a> Component<'a> {
    /// Views the lists `range` of `adjacency`. Each must be sorted, and number its nodes from `range.start` as 0.
    pub fn new(adjacency: &'a Adjacency, range: Range<u32>) -> Self {
        Self { adjacency, start: range.start, end: range.end }
    }

    /// Returns the number of nodes.
    pub fn node_count(self) -> usize {
        (self.end - self.start) as usize
    }

    /// Returns the number of undirected edges.
    pub fn edge_count(self) -> usize {
        self.adjacency.get_entry_range(self.start..self.end).len() / 2
    }

    /// Returns the number of neighbours of `node`.
    #[inline]
    pub fn degree(self, node: usize) -> usize {
        self.adjacency.degree(self.start + node as u32)
    }

    /// Returns the neighbours of `node` in increasing order.
    #[inline]
    pub fn neighbours(self, node: usize) -> impl ExactSizeIterator<Item = usize> {
        self.adjacency.neighbours(self.start + node as u32).iter().map(|&neighbour| neighbour as usize)
    }

    /// Returns each node's distance in hops from `source`. Takes O(n + m).
    pub async fn compute_distances(self, source: usize, context: &JobContext) -> Vec<u32> {
        let get_neighbours = |node| self.adjacency.neighbours(self.start + node);
        let mut search = BreadthFirstSearch::new(self.end - self.start, vec![source as u32]);
        while !search.is_done() {
            let work = search.advance_with(get_neighbours, SEARCH_SLICE, |_, _| {});
            context.spend(work as usize).await;
        }
        search.into_distances()
    }

    /// Returns every edge in both directions, or an evenly spaced sample of those if the component is large.
    pub fn sample_edges(self) -> impl Iterator<Item = [usize; 2]> {
        // An odd stride is coprime to the degree 4 of a grid, so the sample includes every direction.
        let stride = (self.edge_count() / SAMPLE_SIZE) | 1;
        self.adjacency.get_entry_range(self.start..self.end).step_by(stride).map(move |index| {
            let [list_index, neighbour] = self.adjacency.get_entry(index);
            [(list_index - self.start) as usize, neighbour as usize]
        })
    }
}
