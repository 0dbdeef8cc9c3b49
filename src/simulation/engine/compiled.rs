//! Executes steps with compiled code: it exchanges the engine's status with the header, and relays the events.

use std::ops::Range;

use super::batch::{Batch, StepEvent};
use super::memory::MemoryView;
use super::state::Engine;
use super::status::{Aggregates, LeaderCounters};
use crate::backend::layout::{
    ARC_SIZE, AggregateLocation, EVENT_SIZE, EventBit, EventField, HashTable, HeaderCell,
};
use crate::backend::wasm::EntryPoint;
use crate::graph::Agent;
use crate::language::{Diagnostic, Specification};
use crate::protocol::SAFE_BIT;
use crate::simulation::leader_status::LeaderStatus;
use crate::statistics::Bounds;

impl Engine {
    /// Executes `batch` from `position`, and updates that.
    pub(super) fn run_compiled_steps<F: FnMut(StepEvent) -> bool + ?Sized>(
        &mut self,
        batch: &Batch,
        position: &mut usize,
        observer: &mut F,
    ) -> Result<(), Diagnostic> {
        self.memory.attach_instance()?;
        let base_address = self.memory.base_address();
        let mut view = self.memory.view_mut();
        view.write_arcs(*position, &batch.arcs[*position..], base_address);
        for success in batch.coin_successes {
            let offset = view.layout.coins_offset + ARC_SIZE * success.step_index;
            view.write_u32(offset, view.read_u32(offset) | 1 << success.coin_index);
        }

        let mut result = Ok(false);
        while *position < batch.arcs.len() && matches!(result, Ok(false)) {
            result = self.call_step_loop(batch, position, observer);
        }

        if !batch.coin_successes.is_empty() {
            let mut view = self.memory.view_mut();
            for success in batch.coin_successes {
                view.write_u32(view.layout.coins_offset + ARC_SIZE * success.step_index, 0);
            }
        }
        result.map(drop)
    }

    /// Executes the batch in memory from `position` until the loop returns, and updates `position`. Returns whether
    /// `observer` has stopped the batch.
    #[inline]
    fn call_step_loop<F: FnMut(StepEvent) -> bool + ?Sized>(
        &mut self,
        batch: &Batch,
        position: &mut usize,
        observer: &mut F,
    ) -> Result<bool, Diagnostic> {
        self.drop_unusable_aggregates();
        if self.bound().has_watched_conditions() && matches!(self.aggregates, Aggregates::Stale) {
            self.recount_compiled_aggregates()?;
        }
        let start = *position;
        self.write_status();
        self.write_options(batch);
        let entry_point =
            if self.crashed_agents.is_empty() { EntryPoint::StepsWithoutCrashes } else { EntryPoint::Steps };
        *position = self.memory.call(entry_point, start as u32, batch.arcs.len() as u32)? as usize;
        let step_count = *position - start;
        self.read_counters();

        let view = self.memory.view();
        self.guard_policy.record_call(step_count, |is_in_term| {
            view.read_cell(HeaderCell::NeedlessExitCount { is_in_term }) as usize
        });
        let base_address = self.memory.base_address();
        let mut should_stop = false;
        let mut status = self.status;
        for index in 0..view.read_cell(HeaderCell::EventCount) as u32 {
            let event = read_event(&view, index, base_address, status);
            status = event.status;
            should_stop = observer(event);
        }
        // Every change of safety is an event, but the number of leaders can have changed after the last one.
        self.status =
            self.leaders.to_status(view.layout, status.specification, self.conditions, status.is_safe);
        let has_failed = view.read_cell(HeaderCell::HasFailed) != 0;
        self.repay_recount_debt(step_count);
        if has_failed {
            let (_, error) = self.trace_step(batch.arcs[*position], batch.find_coin_mask(*position));
            return Err(error.expect("the interpreter fails wherever compiled code does"));
        }
        Ok(should_stop && batch.may_stop)
    }

    /// Marks the aggregates as stale if they are the interpreter's, or if a hash table has too few vacant slots.
    #[inline]
    fn drop_unusable_aggregates(&mut self) {
        let is_full = |table: &HashTable| {
            self.memory.view().read_cell(HeaderCell::OccupiedSlots(table.index))
                > table.max_occupied_slots.into()
        };
        if !matches!(self.aggregates, Aggregates::Compiled) || self.program.layout.tables.iter().any(is_full)
        {
            self.aggregates = Aggregates::Stale;
        }
    }

    /// Recomputes the aggregates in memory. Takes O(n).
    pub(super) fn recount_compiled_aggregates(&mut self) -> Result<(), Diagnostic> {
        self.call_recount(EntryPoint::Recount, 0..self.node_count())?;
        self.set_recounted_aggregates(Aggregates::Compiled);
        Ok(())
    }

    /// Calls `entry_point`, which is one of the recounts, on `agents`.
    pub(super) fn call_recount(
        &mut self,
        entry_point: EntryPoint,
        agents: Range<Agent>,
    ) -> Result<(), Diagnostic> {
        self.memory.attach_instance()?;
        self.write_status();
        self.memory.call(entry_point, agents.start, agents.end).map(drop)
    }

    /// Returns the value of each aggregate in memory.
    pub(super) fn read_compiled_aggregates(&self) -> Vec<i64> {
        let view = self.memory.view();
        let read = |&location: &AggregateLocation| match location {
            AggregateLocation::Count { word_index, shift } => {
                view.read_cell(HeaderCell::CountWord(word_index)) >> shift
                    & ((1 << view.layout.count_bits) - 1)
            }
            AggregateLocation::Distinct { table_index } => {
                view.read_cell(HeaderCell::DistinctCount(table_index))
            }
        };
        view.layout.aggregates.iter().map(read).collect()
    }

    #[inline]
    fn write_status(&mut self) {
        let id_range = self.ids.range();
        let awaits_safe_set = self.awaits_safe_set();
        let address_sum = self.leaders.to_address_sum(self.memory.base_address());
        let mut view = self.memory.view_mut();
        view.write_cell(HeaderCell::LeaderCount, self.leaders.count.into());
        view.write_cell(HeaderCell::LeaderAddressSum, address_sum.into());
        view.write_cell(HeaderCell::MinLeaderCount, self.extremes.leader_counts.lower.into());
        view.write_cell(HeaderCell::MaxLeaderCount, self.extremes.leader_counts.upper.into());
        view.write_cell(HeaderCell::MinTimer, self.extremes.min_timer as i64);
        view.write_cell(HeaderCell::SurvivorCount, self.ids.count());
        view.write_cell(HeaderCell::MinId, id_range.min);
        view.write_cell(HeaderCell::MaxId, id_range.max);
        view.write_cell(HeaderCell::AwaitsSafeSet, awaits_safe_set.into());
        view.write_cell(HeaderCell::Conditions, self.conditions.into());
        view.write_cell(HeaderCell::HasAggregates, matches!(self.aggregates, Aggregates::Compiled).into());
        view.write_cell(HeaderCell::RecountDebt, self.recount_debt as i64);
    }

    /// Writes how the next call is to execute `batch`, and clears the results of the last one.
    #[inline]
    fn write_options(&mut self, batch: &Batch) {
        let mut view = self.memory.view_mut();
        for is_in_term in [false, true] {
            view.write_cell(
                HeaderCell::IsGuarded { is_in_term },
                self.guard_policy.is_guarded(is_in_term).into(),
            );
            view.write_cell(HeaderCell::NeedlessExitCount { is_in_term }, 0);
        }
        view.write_cell(HeaderCell::ReportsTimeouts, batch.reports_timeouts.into());
        view.write_cell(HeaderCell::StopsAtEvent, batch.may_stop.into());
        view.write_cell(HeaderCell::EventCount, 0);
        view.write_cell(HeaderCell::HasFailed, 0);
    }

    #[inline]
    fn read_counters(&mut self) {
        let view = self.memory.view();
        self.leaders = LeaderCounters::from_address_sum(
            view.read_cell(HeaderCell::LeaderCount) as u32,
            view.read_cell(HeaderCell::LeaderAddressSum) as u32,
            self.memory.base_address(),
        );
        self.conditions = view.read_cell(HeaderCell::Conditions) as u32;
        self.extremes.leader_counts = Bounds {
            lower: view.read_cell(HeaderCell::MinLeaderCount) as u32,
            upper: view.read_cell(HeaderCell::MaxLeaderCount) as u32,
        };
        self.extremes.min_timer = view.read_cell(HeaderCell::MinTimer).into();
        let has_aggregates = view.read_cell(HeaderCell::HasAggregates) != 0;
        self.aggregates = if has_aggregates { Aggregates::Compiled } else { Aggregates::Stale };
        self.recount_debt = view.read_cell(HeaderCell::RecountDebt) as u64;
    }
}

/// Returns the event with `index` that the last call has written. `previous` is the status before it.
#[inline(always)]
fn read_event(view: &MemoryView<&[u8]>, index: u32, base_address: u32, previous: LeaderStatus) -> StepEvent {
    let bytes: [u8; EVENT_SIZE as usize] = view.read_bytes(view.layout.events_offset + EVENT_SIZE * index);
    let read = |field: EventField| u32::from_le_bytes(bytes.as_chunks().0[field as usize]);
    let bits = read(EventField::Bits);
    let is_set = |bit: EventBit| bits >> bit as u32 & 1 == 1;
    let leaders = LeaderCounters::from_address_sum(
        read(EventField::LeaderCount),
        read(EventField::LeaderAddressSum),
        base_address,
    );
    let conditions = bits >> EventBit::Conditions as u32;
    let is_term_safe = if previous.specification == Specification::Election {
        !is_set(EventBit::AwaitsSafeSet)
    } else {
        previous.is_safe || conditions & SAFE_BIT != 0
    };
    StepEvent {
        step_count: read(EventField::StepCount) as usize,
        status: leaders.to_status(view.layout, previous.specification, conditions, is_term_safe),
        is_timeout: is_set(EventBit::Timeout),
        releases: [is_set(EventBit::InitiatorReleases), is_set(EventBit::ResponderReleases)],
    }
}
