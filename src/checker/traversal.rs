//! Computes expected rewards until a target is reached, one strongly connected component at a time.
//!
//! Tarjan's algorithm finishes a component after all that it can reach, which is the order in which they can be solved.

use super::error::CheckError;
use super::magnitude::Magnitude;
use super::progress::ProgressReporter;
use super::solver::{Number, OutOfRange, RowBuilder, System, solve_system};
use super::space::{ConfigurationIndex, Space, Transition};
use super::value_table::{Slot, ValueTable};

/// The memory of the solver for each member of a component, beside that of the stacks.
const SOLVER_BYTES_PER_MEMBER: u64 = 128;
/// The same for each transition.
const SOLVER_BYTES_PER_TRANSITION: u64 = 16;

/// The quantity that a traversal computes.
#[derive(Clone, Copy, Debug)]
pub(super) struct Query {
    /// The reward of each step. The value of the target that is reached is added to the total.
    pub step_reward: f64,
    /// Whether a step that changes the leaders reaches a target of value 0.
    pub stops_at_leader_change: bool,
    /// Whether finite values are computed. Otherwise each is recorded as 0.
    pub computes_values: bool,
}

/// A configuration on the path of the depth-first search.
struct Frame {
    /// Its position in [`Traversal::members`].
    position: u32,
    /// The least position that it is known to reach.
    low_link: u32,
    /// The indices of its transitions that have yet to be followed.
    transitions_left: std::ops::Range<u32>,
}

/// A depth-first search that fills a [`ValueTable`].
pub(super) struct Traversal<'a, 'callback> {
    space: &'a mut dyn Space,
    pub values: ValueTable,
    pub progress: &'a mut ProgressReporter<'callback>,
    max_bytes: u64,
    /// The memory of everything but `values` and the unfinished components.
    fixed_bytes: u64,
    path: Vec<Frame>,
    /// Tarjan's stack: the configurations whose components are unfinished.
    members: Vec<ConfigurationIndex>,
    /// For each of `members`, the index of its first transition.
    first_transitions: Vec<u32>,
    /// The transitions of each of `members` in turn.
    transitions: Vec<Transition>,
}

impl<'a, 'callback> Traversal<'a, 'callback> {
    /// Creates a traversal in which all configurations are unvisited.
    pub fn new(
        space: &'a mut dyn Space,
        max_bytes: u64,
        progress: &'a mut ProgressReporter<'callback>,
    ) -> Self {
        Self {
            values: ValueTable::new(space.configuration_count()),
            // The analysis keeps one byte of status for each configuration.
            fixed_bytes: space.count_bytes() as u64 + u64::from(space.configuration_count()),
            space,
            progress,
            max_bytes,
            path: Vec::new(),
            members: Vec::new(),
            first_transitions: Vec::new(),
            transitions: Vec::new(),
        }
    }

    pub fn space(&self) -> &dyn Space {
        self.space
    }

    /// Gives a value to `root` and to every unvisited configuration that it reaches before a target.
    ///
    /// `on_closed` receives each component from which no step leads out.
    #[inline]
    pub fn evaluate(
        &mut self,
        root: ConfigurationIndex,
        query: Query,
        on_closed: &mut dyn FnMut(&[ConfigurationIndex]),
    ) -> Result<(), CheckError> {
        if self.values.get(root) == Slot::Unvisited {
            self.visit(root, query)?;
        }
        while let Some(frame) = self.path.last_mut() {
            if let Some(index) = frame.transitions_left.next() {
                let transition = self.transitions[index as usize];
                match get_target_slot(&self.values, transition, query) {
                    Slot::Unvisited => self.visit(transition.target, query)?,
                    Slot::OnStack(position) => frame.low_link = frame.low_link.min(position),
                    _ => {}
                }
                continue;
            }
            let Frame { position, low_link, .. } = self.path.pop().expect("the path has a frame");
            if low_link == position {
                self.finish_component(position as usize, query, on_closed);
            } else {
                let parent = self.path.last_mut().expect("the root is the first member of its component");
                parent.low_link = parent.low_link.min(low_link);
            }
        }
        Ok(())
    }

    /// Returns a member of a closed component that `root` reaches. All configurations must be unvisited.
    pub fn find_closed_component(
        &mut self,
        root: ConfigurationIndex,
    ) -> Result<ConfigurationIndex, CheckError> {
        let query = Query { step_reward: 0.0, stops_at_leader_change: false, computes_values: false };
        let mut member = root;
        self.evaluate(root, query, &mut |members| member = members[0])?;
        Ok(member)
    }

    /// Generates the transitions of `configuration`. Computes its value if all their targets have small ones, as is
    /// usual, and otherwise pushes it.
    #[inline]
    fn visit(&mut self, configuration: ConfigurationIndex, query: Query) -> Result<(), CheckError> {
        let first_transition = self.transitions.len();
        self.space.append_transitions(configuration, &mut self.transitions);
        self.progress.finish_item(self.transitions.len() - first_transition + 1);
        if self.solve_single(configuration, first_transition, query) {
            self.transitions.truncate(first_transition);
            return Ok(());
        }

        let position = self.members.len() as u32;
        self.values.set(configuration, Slot::OnStack(position));
        self.members.push(configuration);
        self.first_transitions.push(first_transition as u32);
        let transitions_left = first_transition as u32..self.transitions.len() as u32;
        self.path.push(Frame { position, low_link: position, transitions_left });
        if self.count_bytes(query) > self.max_bytes {
            return Err(CheckError::for_memory(
                "Configurations that can all reach one another",
                self.max_bytes,
            ));
        }
        Ok(())
    }

    /// Estimates the memory in use, with what `query` needs to solve the unfinished components.
    fn count_bytes(&self, query: Query) -> u64 {
        let stack_bytes = size_of_val(&*self.path)
            + size_of_val(&*self.members)
            + size_of_val(&*self.first_transitions)
            + size_of_val(&*self.transitions);
        let mut bytes = self.fixed_bytes + (self.values.count_bytes() + stack_bytes) as u64;
        if query.computes_values {
            bytes += self.members.len() as u64 * SOLVER_BYTES_PER_MEMBER
                + self.transitions.len() as u64 * SOLVER_BYTES_PER_TRANSITION;
        }
        bytes
    }

    /// Sets the value of `configuration`, whose transitions are the last from `first_transition`, and returns true,
    /// if it and the values of all their targets are small.
    #[inline]
    fn solve_single(
        &mut self,
        configuration: ConfigurationIndex,
        first_transition: usize,
        query: Query,
    ) -> bool {
        let mut reward = query.step_reward;
        let mut exit = 0.0;
        for &transition in &self.transitions[first_transition..] {
            let Slot::Small(value) = get_target_slot(&self.values, transition, query) else { return false };
            reward += transition.probability * value;
            exit += transition.probability;
        }
        let value = if query.computes_values { reward / exit } else { 0.0 };
        let is_solved = exit > 0.0 && value.is_in_range();
        if is_solved {
            self.values.set(configuration, Slot::Small(value));
        }
        is_solved
    }

    /// Gives values to the members from `first_position`, which are a component, and pops them.
    fn finish_component(
        &mut self,
        first_position: usize,
        query: Query,
        on_closed: &mut dyn FnMut(&[ConfigurationIndex]),
    ) {
        let configuration = self.members[first_position];
        let first_transition = self.first_transitions[first_position] as usize;
        let is_single = first_position + 1 == self.members.len();
        if !(is_single && self.solve_single(configuration, first_transition, query)) {
            let mut can_reach_target = false;
            let mut can_miss_target = false;
            for &transition in &self.transitions[first_transition..] {
                let slot = get_target_slot(&self.values, transition, query);
                can_reach_target |= matches!(slot, Slot::Small(_) | Slot::Large(_) | Slot::Infinite);
                can_miss_target |= matches!(slot, Slot::Infinite | Slot::Unreachable);
            }
            if !can_reach_target && !can_miss_target {
                on_closed(&self.members[first_position..]);
            }
            if !can_reach_target {
                self.fill_component(first_position, Slot::Unreachable);
            } else if can_miss_target {
                self.fill_component(first_position, Slot::Infinite);
            } else if !query.computes_values {
                self.fill_component(first_position, Slot::Small(0.0));
            } else if self.solve_component::<f64>(first_position, query).is_err() {
                self.solve_component::<Magnitude>(first_position, query)
                    .expect("a magnitude is always in range");
            }
        }
        self.members.truncate(first_position);
        self.first_transitions.truncate(first_position);
        self.transitions.truncate(first_transition);
    }

    fn fill_component(&mut self, first_position: usize, slot: Slot) {
        for &member in &self.members[first_position..] {
            self.values.set(member, slot);
        }
    }

    /// Solves the component from `first_position`, all of whose exits lead to finite values.
    ///
    /// The rows are in the reverse order of discovery, so that a configuration tends to follow its successors.
    fn solve_component<N: Number>(&mut self, first_position: usize, query: Query) -> Result<(), OutOfRange> {
        let members = &self.members[first_position..];
        let last_position = self.members.len() as u32 - 1;
        let mut system = System::new();
        let mut builder = RowBuilder::<N>::new(members.len());
        let mut end = self.transitions.len();
        for &start in self.first_transitions[first_position..].iter().rev() {
            builder.reward = query.step_reward.into();
            for &transition in &self.transitions[start as usize..end] {
                let probability = N::from(transition.probability);
                let value = match get_target_slot(&self.values, transition, query) {
                    Slot::OnStack(position) => {
                        builder.add_weight(last_position - position, probability);
                        continue;
                    }
                    Slot::Small(value) => value.into(),
                    _ => N::from_magnitude(self.values.get_finite(transition.target).expect("it is finite")),
                };
                builder.reward = builder.reward + probability * value;
                builder.exit = builder.exit + probability;
            }
            builder.finish_row(&mut system)?;
            end = start as usize;
        }
        drop(builder);

        let free_bytes =
            self.max_bytes.saturating_sub(self.count_bytes(query)).try_into().unwrap_or(usize::MAX);
        let solution = solve_system(&system, free_bytes, self.progress)?;
        for (&member, value) in members.iter().rev().zip(solution) {
            self.values.set_finite(member, value.into());
        }
        Ok(())
    }
}

#[inline]
fn get_target_slot(values: &ValueTable, transition: Transition, query: Query) -> Slot {
    if query.stops_at_leader_change && transition.changes_leaders {
        Slot::Small(0.0)
    } else {
        values.get(transition.target)
    }
}
