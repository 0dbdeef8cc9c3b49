//! The configuration in which a protocol holds its leader, for the questions that concern no particular run.

use std::rc::Rc;

use super::quiet::QuietProof;
use super::quiet_prover::QuietProver;
use super::summary::ConfigurationSummary;
use super::symbolic::MAX_OPERATION_COUNT;
use crate::language::SourceLocation;
use crate::language::{Diagnostic, Semantics, StartPreset};
use crate::protocol::bound_program::BoundProgram;
use crate::protocol::identifiers::Identifiers;
use crate::protocol::starts::StartInput;
use crate::rng::{SeededRng, Stream};

/// The number of agents in a sample of the population.
const SAMPLE_SIZE: usize = 6;
/// The `degree` of each agent in the `safe` start.
const SAMPLE_DEGREE: u32 = 2;
/// The number of rounds, of a meeting for each ordered pair, in which a sample may become quiet.
const MAX_ROUND_COUNT: usize = 4;

/// Some agents with their states.
#[derive(Clone)]
pub(super) struct Configuration<'a> {
    pub bound: &'a BoundProgram,
    pub ids: Vec<i64>,
    /// The values of each agent in turn.
    pub values: Vec<i128>,
}

impl<'a> Configuration<'a> {
    /// Returns the agents `agent_ids` in the `safe` start, which is inferred if it is not declared. `all_ids` are those
    /// of the whole population.
    pub fn from_safe_start(
        bound: &'a BoundProgram,
        agent_ids: Vec<i64>,
        all_ids: &Identifiers,
    ) -> Result<Self, Diagnostic> {
        let variable_count = bound.ranges.len();
        let mut values = vec![0; agent_ids.len() * variable_count];
        let rng = &mut SeededRng::new(0, Stream::Start);
        for (&id, state) in agent_ids.iter().zip(values.chunks_mut(variable_count)) {
            let agent = StartInput { id, degree: SAMPLE_DEGREE, ids: all_ids };
            bound.apply_start(StartPreset::Safe.name(), agent, rng, state)?;
        }
        Ok(Self { bound, ids: agent_ids, values })
    }

    /// The values of the agent with `index`.
    pub fn state_mut(&mut self, index: usize) -> &mut [i128] {
        let variable_count = self.bound.ranges.len();
        &mut self.values[index * variable_count..][..variable_count]
    }

    pub fn is_leader(&mut self, index: usize) -> bool {
        let bound = self.bound;
        bound.test_agent(&bound.leader_condition, bound.id_range, self.ids[index], self.state_mut(index))
    }

    pub fn summarize(&mut self) -> ConfigurationSummary {
        let mut summary = ConfigurationSummary::new(self.bound, self.bound.id_range);
        for index in 0..self.ids.len() {
            summary.add_agent(self.is_leader(index), self.ids[index], self.state_mut(index));
        }
        summary
    }

    /// Executes the interaction of the agents with the indices `arc`. Bit k of `coin_mask` is set if coin k succeeds.
    pub fn interact(&mut self, arc: [usize; 2], coin_mask: u32) -> Result<(), Diagnostic> {
        let has_leader = (0..self.ids.len()).any(|index| self.is_leader(index));
        let mut values = arc.map(|index| self.state_mut(index).to_vec()).concat();
        let mut interpreter = self.bound.create_interpreter(self.bound.id_range, &mut values);
        interpreter.ids = arc.map(|index| self.ids[index]);
        interpreter.has_leader = has_leader;
        interpreter.coin_mask = coin_mask;
        interpreter.execute(&self.bound.interaction)?;
        for (index, state) in arc.into_iter().zip(values.chunks(self.bound.ranges.len())) {
            self.state_mut(index).copy_from_slice(state);
        }
        Ok(())
    }

    /// Lets each ordered pair of agents interact, without a lucky coin.
    fn run_round(&mut self) -> Result<(), Diagnostic> {
        for initiator in 0..self.ids.len() {
            for responder in (0..self.ids.len()).filter(|&responder| responder != initiator) {
                self.interact([initiator, responder], 0)?;
            }
        }
        Ok(())
    }
}

/// Returns the proof for a sample of the agents `ids` under one leader, or else the line that prevents it. The sample
/// begins in the `safe` start, and may interact for a few rounds. Its cost does not depend on the population.
///
/// The result says what to expect of the protocol. No step is skipped without a proof for the run's own configuration.
pub(crate) fn prove_reference_quiet(
    bound: &BoundProgram,
    ids: &Identifiers,
    prover: &QuietProver,
) -> Result<Rc<QuietProof>, Diagnostic> {
    if !bound.program().has_leader() {
        return Err(SourceLocation::START.to_diagnostic("the text has no `leader when`"));
    }
    let mut sample = Configuration::from_safe_start(bound, ids.list_extremes(SAMPLE_SIZE), ids)?;
    let mut operation_count = 0;
    let prove = |sample: &mut Configuration, operation_count: &mut u64| {
        let attempt = prover.prove(bound, &sample.summarize(), None);
        *operation_count += attempt.operation_count;
        let proof = attempt.result.map_err(|obstacle| obstacle.diagnostic)?;
        proof.irregular_change.clone().map_or(Ok(proof), Err)
    };
    let mut result = prove(&mut sample, &mut operation_count);
    for _ in 0..MAX_ROUND_COUNT {
        if result.is_ok() || operation_count > MAX_OPERATION_COUNT || sample.run_round().is_err() {
            break;
        }
        // The obstacle in the start itself is the easiest to understand.
        result = prove(&mut sample, &mut operation_count).or(result);
    }
    result
}
