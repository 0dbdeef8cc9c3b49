//! Gives every column its role, once it is known which columns are nodes.

use super::cell::CellKind;
use super::columns::Columns;
use super::heading::HeadingKind;
use crate::graph::format::options::ColumnRole;

impl Columns<'_> {
    /// Returns the roles in which the first of `nodes` is an end, and the others are its neighbours.
    pub fn assign_neighbours(&self, nodes: &[usize]) -> Vec<ColumnRole> {
        let mut roles = vec![ColumnRole::Ignored; self.profiles.len()];
        for &column in nodes {
            roles[column] = if column == nodes[0] { ColumnRole::End } else { ColumnRole::Neighbour };
        }
        // Without a header, only a column that could be no node ends the list.
        let is_open =
            self.header.is_none() && (nodes.len() == 2 || roles.last() == Some(&ColumnRole::Neighbour));
        if is_open {
            roles.truncate(nodes[1] + 1);
        }
        roles
    }

    /// Returns the roles in which `ends` are the ends. The other columns get theirs by their headings and their kinds.
    pub fn assign_ends(&self, ends: [usize; 2]) -> Vec<ColumnRole> {
        let mut roles = vec![ColumnRole::Ignored; self.profiles.len()];
        let [source, target] = ends;
        roles[source] = ColumnRole::End;
        roles[target] = if self.profiles[target].lists_names_of(&self.profiles[source]) {
            ColumnRole::Neighbour
        } else {
            ColumnRole::End
        };
        let others = || (0..self.profiles.len()).filter(move |column| !ends.contains(column));

        let numbers: Vec<usize> = others().filter(|&column| self.profiles[column].kind.is_number()).collect();
        let is_time = |&column: &usize| {
            let profile = &self.profiles[column];
            // A time comes before the ends or after the weight, unless its size shows it.
            let is_in_time_position = (column < source && !profile.is_counter())
                || (numbers.len() > 1 && column > numbers[0] && numbers[0] > target);
            let is_evident = match profile.kind {
                CellKind::Date | CellKind::Clock => true,
                _ => {
                    profile.is_epoch_time()
                        || (profile.is_ascending()
                            && (is_in_time_position || (column > target && self.has_repeated_pairs(ends))))
                }
            };
            let has_times = match profile.kind {
                CellKind::Date => profile.find_date_order().is_some(),
                kind => kind.is_number() || kind == CellKind::Clock,
            };
            let is_meant = if self.header.is_some() {
                self.get_heading_kind(column) == HeadingKind::Time
            } else {
                is_evident
            };
            is_meant && has_times && !profile.has_gaps
        };
        if let Some(time) = others().find(is_time) {
            let has_kind =
                |column: usize, kind| self.profiles.get(column).is_some_and(|profile| profile.kind == kind);
            // A time of day is nothing without the date before it.
            if !(time > 0 && has_kind(time, CellKind::Clock) && has_kind(time - 1, CellKind::Date)) {
                roles[time] = ColumnRole::Time;
            }
            if has_kind(time, CellKind::Date)
                && has_kind(time + 1, CellKind::Clock)
                && !ends.contains(&(time + 1))
                && is_time(&(time + 1))
            {
                roles[time + 1] = ColumnRole::Time;
            }
        }

        let unused: Vec<usize> =
            numbers.iter().copied().filter(|&column| roles[column] == ColumnRole::Ignored).collect();
        let is_unexplained = |&column: &usize| {
            let is_row_number = column < source && self.profiles[column].is_counter();
            self.get_heading_kind(column) == HeadingKind::Other && !is_row_number
        };
        let headed_weight =
            unused.iter().copied().find(|&column| self.get_heading_kind(column) == HeadingKind::Weight);
        let unexplained: Vec<usize> = unused.iter().copied().filter(is_unexplained).collect();
        let weight = match unexplained[..] {
            _ if headed_weight.is_some() => headed_weight,
            [only] => Some(only),
            [first, _] if self.header.is_none() && first == target + 1 && source == 0 => Some(first),
            _ => None,
        };
        if let Some(weight) = weight {
            roles[weight] = ColumnRole::Weight;
        }
        roles
    }
}
