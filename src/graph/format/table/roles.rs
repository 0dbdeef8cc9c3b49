//! Infers which columns are nodes, from their headings and their sampled cells.
//!
//! The columns of nodes are those that share values: the two ends of the edges, or a node and its neighbours.

use super::columns::Columns;
use super::delimiter::Delimiter;
use super::heading::find_endpoint_columns;
use super::preamble::Dialect;
use super::profile::MIN_EPOCH_TIME;
use crate::graph::format::error::ImportErrorKind;
use crate::graph::format::options::ColumnRole;

/// The least similarity at which two columns of numbers are taken to name the same nodes.
const MIN_SIMILARITY: f64 = 0.2;
/// The same for the overlap of their ranges, which is the evidence in a small sample of a large graph.
const MIN_RANGE_OVERLAP: f64 = 0.5;
/// The most columns of integers that an edge has without a header: two ends, a weight and a time.
const MAX_EDGE_COLUMNS: usize = 4;

/// The assignments of roles that account for the columns.
pub(super) struct Inference {
    pub candidates: Vec<Vec<ColumnRole>>,
    /// Whether the user must confirm even a single candidate.
    pub needs_confirmation: bool,
}

impl Inference {
    pub fn from_certain(roles: Vec<ColumnRole>) -> Self {
        Self { candidates: vec![roles], needs_confirmation: false }
    }

    fn from_uncertain(candidates: Vec<Vec<ColumnRole>>) -> Self {
        Self { candidates, needs_confirmation: true }
    }
}

impl Columns<'_> {
    /// Returns the roles that the columns can have. Fails if no two of them can be nodes.
    pub fn infer_roles(&self) -> Result<Inference, ImportErrorKind> {
        if self.table.preamble.is_adjacency_list || matches!(self.table.delimiter, Delimiter::Colon { .. }) {
            return Ok(Inference::from_certain(self.assign_neighbours(&[0, 1])));
        }
        if self.table.preamble.dialect == Some(Dialect::Konect) {
            let roles = [ColumnRole::End, ColumnRole::End, ColumnRole::Weight, ColumnRole::Time];
            return Ok(Inference::from_certain(roles.into_iter().take(self.profiles.len()).collect()));
        }
        if let Some([source, target]) = self.header.and_then(find_endpoint_columns) {
            // `Target` may go on as `Target 2`.
            let mut nodes = self.list_siblings(target);
            nodes.insert(0, source);
            let mut roles = if nodes.len() > 2 {
                self.assign_neighbours(&nodes)
            } else {
                self.assign_ends([source, target])
            };
            // A cell beyond such a header is a name that a separator has split.
            roles.truncate(self.header.map_or(0, |header| header.cells.len()));
            return Ok(Inference::from_certain(roles));
        }
        let nodes = self.list_node_columns();
        match nodes[..] {
            [] | [_] => Err(ImportErrorKind::Ambiguous(
                "the table has no two columns of nodes: give a table of edges, or name its columns",
            )),
            _ if self.is_closed_neighbour_list(&nodes) => {
                Ok(Inference::from_certain(self.assign_neighbours(&nodes)))
            }
            [source, target] => Ok(self.infer_pair([source, target])),
            _ => Ok(self.infer_from_headings(&nodes).unwrap_or_else(|| self.infer_from_values(&nodes))),
        }
    }

    /// Infers the roles where only the two columns `ends` can be nodes.
    fn infer_pair(&self, ends: [usize; 2]) -> Inference {
        let [sources, targets] = ends.map(|column| &self.profiles[column]);
        // A table of nodes has each once, beside a label or a number.
        let may_list_nodes = self.is_text(ends[0]) != self.is_text(ends[1])
            && sources.is_distinct()
            && self.rows.len() > 2
            && !self.are_linked(ends[0], ends[1])
            && !targets.lists_names_of(sources);
        Inference { candidates: vec![self.assign_ends(ends)], needs_confirmation: may_list_nodes }
    }

    /// Infers the roles from headings such as `node1` and `node2`, or `Friend 1` and `Friend 2`.
    fn infer_from_headings(&self, nodes: &[usize]) -> Option<Inference> {
        let mut groups = nodes.iter().map(|&column| self.list_siblings(column)).enumerate();
        let (index, siblings) = groups.find(|(_, siblings)| siblings.len() > 1)?;
        let is_head = |&head: &usize| {
            let listed = [&[head], &siblings[..]].concat();
            siblings.iter().any(|&sibling| self.are_linked(head, sibling))
                && (self.is_text(head) || self.has_distinct_neighbours(&listed))
        };
        match (&nodes[..index], &siblings[..]) {
            (&[head], _) if is_head(&head) => {
                Some(Inference::from_certain(self.assign_neighbours(&[&[head], &siblings[..]].concat())))
            }
            (earlier, &[source, target]) => {
                let is_attribute = |&column: &usize| {
                    !self.is_text(column) || !self.is_text(source) || self.profiles[column].is_categorical()
                };
                // `Name,Choice 1,Choice 2` has its nodes in all three columns.
                let is_followed_by_nodes = earlier.len() == 1
                    && self.is_text(source)
                    && self.is_text(earlier[0])
                    && self.are_linked(earlier[0], target);
                (earlier.iter().all(is_attribute) && !is_followed_by_nodes)
                    .then(|| Inference::from_certain(self.assign_ends([source, target])))
            }
            _ => None,
        }
    }

    /// Infers the roles from the values that three or more `nodes` share.
    fn infer_from_values(&self, nodes: &[usize]) -> Inference {
        let (texts, integers): (Vec<usize>, Vec<usize>) =
            nodes.iter().partition(|&&column| self.is_text(column));
        let starts_with_integers = !self.is_text(nodes[0]) && !self.is_text(nodes[1]);
        let has_text_edges =
            self.find_linked_pair(&texts).is_some_and(|pair| self.count_self_loops(pair) == 0);
        let has_integer_edges = self.find_linked_pair(&integers).is_some()
            && !(integers.len() == 2 && self.profiles[nodes[0]].is_counter());
        if texts.len() > 1 && (!starts_with_integers || (has_text_edges && !has_integer_edges)) {
            return self.infer_among_texts(&texts);
        }
        match (nodes, &integers[..]) {
            (_, &[source, target]) if starts_with_integers => {
                Inference::from_certain(self.assign_ends([source, target]))
            }
            _ if starts_with_integers => self.infer_among_integers(&integers),
            // `1 knows 2`
            (&[first, relation, ..], &[source, target, ..])
                if first == source
                    && self.profiles[relation].is_categorical()
                    && self.are_linked(source, target) =>
            {
                let listed = if self.compute_length_spread(&integers) > 0 {
                    self.assign_neighbours(&integers)
                } else {
                    self.assign_ends([source, target])
                };
                Inference::from_certain(listed)
            }
            // One column of names has numbers among them.
            (&[source, target, ..], _) if self.are_linked(source, target) => self.infer_among_integers(nodes),
            _ => Inference::from_uncertain(vec![
                self.assign_ends([nodes[0], nodes[1]]),
                self.assign_ends([integers[0], integers[1]]),
            ]),
        }
    }

    /// Returns the first two of `columns` that share a value, and mostly differ within a row.
    fn find_linked_pair(&self, columns: &[usize]) -> Option<[usize; 2]> {
        let pairs = columns
            .iter()
            .enumerate()
            .flat_map(|(index, &first)| columns[index + 1..].iter().map(move |&second| [first, second]));
        pairs
            .filter(|&[first, second]| self.are_linked(first, second))
            .find(|&pair| 2 * self.count_self_loops(pair) <= self.rows.len())
    }

    /// Infers the roles of two or more columns of text, in which a shared value is strong evidence.
    fn infer_among_texts(&self, texts: &[usize]) -> Inference {
        let is_category = |column: usize| self.profiles[column].is_categorical();
        let Some([source, target]) = self.find_linked_pair(texts) else {
            // The graph is bipartite, or too small to tell.
            let names: Vec<usize> =
                texts.iter().copied().filter(|&column| column == texts[0] || !is_category(column)).collect();
            return match (texts, &names[..]) {
                (&[source, target], _) | (_, &[source, target]) => {
                    Inference::from_certain(self.assign_ends([source, target]))
                }
                _ => Inference::from_uncertain(vec![
                    self.assign_ends([texts[0], texts[1]]),
                    self.assign_ends([texts[0], texts[2]]),
                    self.assign_neighbours(texts),
                ]),
            };
        };
        let ends = self.assign_ends([source, target]);
        let is_linked = |column: usize| self.are_linked(source, column) || self.are_linked(target, column);
        let is_attribute = |column: usize| {
            let profile = &self.profiles[column];
            let is_remark = profile.is_prose() && !self.profiles[source].is_prose();
            let is_class =
                is_category(column) || (!profile.is_distinct() && !self.profiles[source].is_distinct());
            !is_linked(column) && (is_remark || is_class)
        };
        if texts.iter().any(|&column| column < source && !is_attribute(column)) {
            let listed = if texts[0] < source { self.assign_neighbours(texts) } else { ends.clone() };
            return Inference::from_uncertain(vec![ends, self.assign_ends([texts[0], texts[1]]), listed]);
        }
        // A column between the ends is their relation, unless it names nodes too.
        let is_node = |&column: &usize| {
            column == source
                || column == target
                || (column > source && is_linked(column))
                || (column > target && !is_attribute(column))
        };
        let mut nodes: Vec<usize> = texts.iter().copied().filter(is_node).collect();
        if nodes.len() == 2 {
            return Inference::from_certain(ends);
        }
        let has_relation =
            texts.iter().any(|column| (source..target).contains(column) && !nodes.contains(column));
        let is_evident =
            nodes.iter().any(|&column| column != source && column != target && is_linked(column))
                && if has_relation {
                    self.header.is_none()
                } else {
                    self.table.is_separated() && self.profiles[source].is_distinct()
                };
        if self.header.is_none() {
            // The last columns of a list have too few cells to classify.
            nodes.extend(texts.iter().filter(|&&column| column > target && self.profiles[column].has_gaps));
            nodes.sort_unstable();
            nodes.dedup();
        }
        let neighbours = self.assign_neighbours(&nodes);
        if is_evident {
            Inference::from_certain(neighbours)
        } else {
            Inference::from_uncertain(vec![neighbours, ends])
        }
    }

    /// Infers the roles of three or more columns of integers, in which a weight or a time can equal a name by chance.
    fn infer_among_integers(&self, integers: &[usize]) -> Inference {
        let [first, second, third] = [integers[0], integers[1], integers[2]];
        let ends = self.assign_ends([first, second]);
        let neighbours = self.assign_neighbours(integers);
        let has_distinct_neighbours = self.has_distinct_neighbours(integers);
        match self.compute_length_spread(integers) {
            2.. if has_distinct_neighbours => return Inference::from_certain(neighbours),
            // A separated table shows a missing weight as an empty cell.
            1.. if has_distinct_neighbours
                || self.rows.iter().any(|row| row.cells.len() != self.rows[0].cells.len()) =>
            {
                return Inference::from_uncertain(vec![ends, neighbours]);
            }
            _ => {}
        }

        let [leading, middle, trailing] = [first, second, third].map(|column| &self.profiles[column]);
        let first_similarity = leading.compute_similarity(middle);
        let second_similarity = middle.compute_similarity(trailing);
        let self_loop_count = self.count_self_loops([second, third]);
        let may_be_later_ends = leading.distinct_count() > 1
            && !ends.contains(&ColumnRole::Time)
            && self_loop_count <= self.rows.len() / 50
            && (second_similarity >= MIN_SIMILARITY
                || middle.compute_range_overlap(trailing) > MIN_RANGE_OVERLAP);
        let largest_name = middle.compute_max().max(trailing.compute_max());
        let has_long_duration = leading.compute_max() > 2.0 * largest_name;
        let has_repeated_contacts = self.has_repeated_pairs([second, third]);
        // The more the rows look like contacts, the less the similarity has to show.
        let required_ratio = if has_long_duration && has_repeated_contacts { 2.0 } else { 4.0 };
        let runs_past_names = leading.is_ascending()
            && (has_long_duration || has_repeated_contacts)
            && second_similarity > required_ratio * first_similarity;
        let is_time_first = leading.compute_min() > largest_name || runs_past_names;
        let mut later_ends = self.assign_ends([second, third]);
        if self.header.is_none()
            && (leading.is_ascending() || leading.is_epoch_time())
            && !leading.is_counter()
        {
            later_ends[first] = ColumnRole::Time;
        }
        let is_epoch_first =
            leading.is_epoch_time() && leading.is_ascending() && largest_name < MIN_EPOCH_TIME;
        if self_loop_count == 0 && (is_epoch_first || (may_be_later_ends && is_time_first)) {
            return Inference::from_certain(later_ends);
        }

        let mut candidates = vec![ends];
        let is_simple =
            self.count_self_loops([first, second]) == 0 && !self.has_repeated_pairs([first, second]);
        let is_more_similar =
            second_similarity > 2.0 * first_similarity || (leading.is_ascending() && !is_simple);
        if may_be_later_ends && is_more_similar && second_similarity >= MIN_SIMILARITY {
            candidates.push(later_ends);
        }
        let names_nodes = 2 * trailing.count_shared(leading).max(trailing.count_shared(middle))
            >= trailing.distinct_count()
            || trailing.compute_range_overlap(middle) > MIN_RANGE_OVERLAP;
        if has_distinct_neighbours && names_nodes && !trailing.is_categorical() && self.rows.len() > 2 {
            candidates.push(neighbours);
        }
        Inference {
            candidates,
            needs_confirmation: self.header.is_none() && integers.len() > MAX_EDGE_COLUMNS,
        }
    }
}
