//! The layout of the memory that holds the agents, which compiled code shares with its host. Offsets are in bytes, from
//! the base address that each call receives.
//!
//! ```text
//! header cells | agent records | arcs | coin outcomes | events | hash tables
//! ```
//!
//! The first two parts are the state of a simulation, so a copy needs nothing else. The next three belong to one batch.

use crate::graph::Agent;
use crate::language::Interval;
use crate::language::ast::{Aggregate, ExprKind};
use crate::protocol::BoundProgram;
use crate::scheduler::BLOCK_SIZE;

pub(crate) const U8_SIZE: u32 = 1;
pub(crate) const U16_SIZE: u32 = 2;
pub(crate) const U32_SIZE: u32 = 4;
/// The bytes of a header cell, and of a word of counts.
pub(crate) const I64_SIZE: u32 = 8;
const I128_SIZE: u32 = 16;
/// The bytes of an arc: the [record address](MemoryLayout::compute_record_address) of the initiator, then that of the
/// responder. The coin outcomes of a step have the same stride.
pub(crate) const ARC_SIZE: u32 = 2 * U32_SIZE;
/// The bytes of an event: a `u32` for each [`EventField`].
pub(crate) const EVENT_SIZE: u32 = 4 * U32_SIZE;
/// The bytes of a hash table slot: a value, then one more than the number of agents that hold it, or 0 if vacant.
pub(super) const SLOT_SIZE: u32 = 2 * I64_SIZE;

/// Up to this many agents, a field has at least 32 bits, which a processor passes fastest from one step to the next.
/// With more agents it matters more that the records fit its caches.
const MAX_WORD_ALIGNED_NODE_COUNT: u32 = 1024;

/// The flags of an agent that is a leader. Those of a follower are 0.
pub(crate) const LEADER_FLAGS: u8 = 1;
/// The flags of an agent that has crashed.
pub(crate) const CRASHED_FLAGS: u8 = 2;

/// A recount of the aggregates, or a search for a witness, adds its cost to a debt, and each step repays 1. While the debt exceeds this, the
/// aggregates are maintained even if no term needs them. So recounts take O(1) amortized time for each step.
pub(crate) const MAX_RECOUNT_DEBT: u32 = BLOCK_SIZE as u32;
/// Clearing this many slots of a hash table takes as long as counting one agent.
const SLOTS_PER_AGENT_COST: u32 = 4;

/// A `u32` of an event, in order.
#[derive(Clone, Copy, Debug)]
pub(crate) enum EventField {
    /// The number of steps of the batch up to and including the event's.
    StepCount,
    LeaderCount,
    /// As the header cell of this name.
    LeaderAddressSum,
    /// A bit for each [`EventBit`].
    Bits,
}

/// A bit of an event, in order.
#[derive(Clone, Copy, Debug)]
pub(crate) enum EventBit {
    InitiatorReleases,
    ResponderReleases,
    Timeout,
    AwaitsSafeSet,
    /// The lowest bit of [`HeaderCell::Conditions`], whose others follow.
    Conditions,
}

/// A 64-bit cell of the header. The host sets those before `Witness` for each call.
#[derive(Clone, Copy, Debug)]
pub(crate) enum HeaderCell {
    LeaderCount,
    /// The sum of the leaders' record addresses, modulo 2^32. It identifies the leader if there is exactly one.
    LeaderAddressSum,
    /// The minimum of `LeaderCount` since the extremes were reset.
    MinLeaderCount,
    /// The maximum of `LeaderCount` since the extremes were reset.
    MaxLeaderCount,
    /// The minimum of the ring variable since the extremes were reset.
    MinTimer,
    /// The number of agents that have not crashed.
    SurvivorCount,
    /// The smallest identifier of a survivor.
    MinId,
    /// The largest identifier of a survivor.
    MaxId,
    /// 1 if there is one leader, whose term is not yet safe.
    AwaitsSafeSet,
    /// The mask of the watched conditions that hold.
    Conditions,
    /// 1 if the aggregates are current. They must be if a condition is watched.
    HasAggregates,
    /// The debt that [`MAX_RECOUNT_DEBT`] describes.
    RecountDebt,
    /// 1 if steps with or without a sole leader run in the guarded loop.
    IsGuarded {
        is_in_term: bool,
    },
    /// The number of steps with or without a sole leader at which a fast loop has returned, but that had no event.
    NeedlessExitCount {
        is_in_term: bool,
    },
    /// 1 if a timeout is an event.
    ReportsTimeouts,
    /// 1 if the call must return after its first event.
    StopsAtEvent,
    /// The number of events that the call has written.
    EventCount,
    /// 1 if the step at which the call returned has a runtime error.
    HasFailed,
    /// The index of the agent that was last found to keep the configuration out of the safe set.
    Witness,
    /// The word with this index of the `count` aggregates.
    CountWord(usize),
    /// The number of distinct values in the hash table with this index.
    DistinctCount(usize),
    /// The number of occupied slots in the hash table with this index.
    OccupiedSlots(usize),
}

impl HeaderCell {
    #[inline]
    pub fn offset(self) -> u32 {
        /// The last three kinds of cells are interleaved from here.
        const INDEXED_START: usize = 21;
        let cell_index = match self {
            Self::LeaderCount => 0,
            Self::LeaderAddressSum => 1,
            Self::Witness => 2,
            Self::MinLeaderCount => 3,
            Self::MaxLeaderCount => 4,
            Self::MinTimer => 5,
            Self::SurvivorCount => 6,
            Self::MinId => 7,
            Self::MaxId => 8,
            Self::AwaitsSafeSet => 9,
            Self::HasAggregates => 10,
            Self::RecountDebt => 11,
            Self::IsGuarded { is_in_term } => 12 + usize::from(is_in_term),
            Self::NeedlessExitCount { is_in_term } => 14 + usize::from(is_in_term),
            Self::ReportsTimeouts => 16,
            Self::StopsAtEvent => 17,
            Self::EventCount => 18,
            Self::HasFailed => 19,
            Self::Conditions => 20,
            Self::CountWord(index) => INDEXED_START + 3 * index,
            Self::DistinctCount(index) => INDEXED_START + 3 * index + 1,
            Self::OccupiedSlots(index) => INDEXED_START + 3 * index + 2,
        };
        I64_SIZE * cell_index as u32
    }
}

/// A signed integer in an agent's record.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Field {
    /// The offset from the start of the record.
    pub offset: u32,
    /// 1, 2, 4, 8 or 16 bytes.
    pub size: u32,
    /// The values that it can hold.
    pub range: Interval,
}

impl Field {
    /// Creates the smallest field for `range` that has at least `min_size` bytes.
    fn new(range: Interval, min_size: u32) -> Self {
        let fits = |&size: &u32| {
            let max = i128::MAX >> (i128::BITS - u8::BITS * size);
            range.is_within(Interval { min: -max - 1, max })
        };
        let size = [U8_SIZE, U16_SIZE, U32_SIZE, I64_SIZE].into_iter().find(fits).unwrap_or(I128_SIZE);
        Self { offset: 0, size: size.max(min_size), range }
    }
}

/// The open-addressing hash table of a `distinct` aggregate, from each value to the number of agents that hold it.
/// A slot stays occupied until the next recount, even if no agent holds its value any more.
#[derive(Clone, Copy, Debug)]
pub(crate) struct HashTable {
    /// Its index among the tables.
    pub index: usize,
    pub variable_index: usize,
    /// The offset of the first slot.
    pub offset: u32,
    /// A power of two.
    pub slot_count: u32,
    /// With more occupied slots than this, the host must recount before the next batch.
    pub max_occupied_slots: u32,
}

/// Where the value of an aggregate is kept.
#[derive(Clone, Copy, Debug)]
pub(crate) enum AggregateLocation {
    /// In `MemoryLayout::count_bits` bits of a word. Each agent's record has its own contribution to that word, so one
    /// addition updates all the counts in it.
    Count { word_index: usize, shift: u32 },
    /// In the header cell of the table with this index.
    Distinct { table_index: usize },
}

/// The offsets and sizes of everything in the memory of one bound program.
#[derive(Clone, Debug)]
pub(crate) struct MemoryLayout {
    /// The variables, then the identifier if compiled code reads it, the flags, and the contribution to each word of counts.
    pub fields: Vec<Field>,
    /// The index of the identifier in `fields`.
    pub id_field: Option<usize>,
    /// The index in `fields` of 0, [`LEADER_FLAGS`] or [`CRASHED_FLAGS`].
    pub flags_field: usize,
    /// The index in `fields` of the contribution to the first word of counts.
    pub first_count_field: usize,
    pub aggregates: Vec<AggregateLocation>,
    /// The bits of one count.
    pub count_bits: u32,
    pub record_size: u32,
    pub records_offset: u32,
    /// This is also the size of the state.
    pub arcs_offset: u32,
    /// The offset of a `u32` for each step, in which bit k is set if coin k succeeds. It is all zeros between batches.
    pub coins_offset: u32,
    pub events_offset: u32,
    pub tables_offset: u32,
    pub tables: Vec<HashTable>,
    /// The cost of a recount of the aggregates, in agents.
    pub recount_cost: u32,
    /// The total number of bytes.
    pub size: u32,
}

impl MemoryLayout {
    pub fn new(bound: &BoundProgram) -> Self {
        let count_bits = bound.node_count.ilog2() + 1;
        let aggregates = locate_aggregates(&bound.aggregates, count_bits);
        let is_id = |kind: &ExprKind| matches!(kind, ExprKind::Id(_));
        let counts_by_id = bound
            .aggregates
            .iter()
            .any(|aggregate| matches!(aggregate, Aggregate::Count(condition) if condition.contains(&is_id)));

        let min_field_size = if bound.node_count <= MAX_WORD_ALIGNED_NODE_COUNT { U32_SIZE } else { U8_SIZE };
        let create_field = |range| Field::new(range, min_field_size);
        let mut fields: Vec<Field> = bound.ranges.iter().map(|&range| create_field(range)).collect();
        let id_field = (bound.reads_identifiers || counts_by_id).then_some(fields.len());
        fields.extend(id_field.map(|_| create_field(bound.id_range.into())));
        let flags_field = fields.len();
        fields.push(create_field(Interval { min: 0, max: CRASHED_FLAGS.into() }));
        let first_count_field = fields.len();
        for location in &aggregates {
            if let &AggregateLocation::Count { word_index, shift } = location {
                fields.truncate(first_count_field + word_index);
                fields.push(create_field(Interval { min: 0, max: (2 << shift) - 1 }));
            }
        }
        let record_size = place_fields(&mut fields);

        let batch_size = BLOCK_SIZE as u32;
        let records_offset = HeaderCell::CountWord(aggregates.len()).offset().next_multiple_of(I128_SIZE);
        let arcs_offset = (records_offset + record_size * bound.node_count).next_multiple_of(I128_SIZE);
        let coins_offset = arcs_offset + ARC_SIZE * batch_size;
        let events_offset = coins_offset + ARC_SIZE * batch_size;
        let tables_offset = events_offset + EVENT_SIZE * batch_size;

        let mut size = tables_offset;
        let mut tables = Vec::new();
        for aggregate in &bound.aggregates {
            let &Aggregate::Distinct(variable_index) = aggregate else { continue };
            // A recount leaves at most n slots occupied. The slack above that amortizes its O(n) cost.
            let max_occupied_slots = bound.node_count + bound.node_count / 4 + batch_size;
            // Each step of a batch occupies at most two more slots, and the load factor stays below 2/3.
            let range = fields[variable_index].range;
            let peak = (range.max - range.min + 1).min((max_occupied_slots + 2 * batch_size).into()) as u32;
            let slot_count = (peak + peak / 2 + 1).next_power_of_two();
            tables.push(HashTable {
                index: tables.len(),
                variable_index,
                offset: size,
                slot_count,
                max_occupied_slots,
            });
            size += SLOT_SIZE * slot_count;
        }
        Self {
            fields,
            id_field,
            first_count_field,
            aggregates,
            count_bits,
            record_size,
            records_offset,
            flags_field,
            arcs_offset,
            coins_offset,
            events_offset,
            tables_offset,
            tables,
            recount_cost: bound.node_count + (size - tables_offset) / SLOT_SIZE / SLOTS_PER_AGENT_COST,
            size,
        }
    }

    /// Returns the address of the record of `agent`, less `records_offset`, if the memory starts at `base_address`.
    #[inline]
    pub fn compute_record_address(&self, base_address: u32, agent: Agent) -> u32 {
        base_address + agent * self.record_size
    }

    /// The number of words of counts.
    pub fn count_word_count(&self) -> usize {
        self.fields.len() - self.first_count_field
    }
}

/// Packs the counts, of `count_bits` each, into the non-negative values of 64-bit words.
fn locate_aggregates(aggregates: &[Aggregate], count_bits: u32) -> Vec<AggregateLocation> {
    let counts_per_word = ((i64::BITS - 1) / count_bits) as usize;
    let mut count_indices = 0..;
    let mut table_indices = 0..;
    let locate = |aggregate: &Aggregate| match aggregate {
        Aggregate::Count(_) => {
            let index: usize = count_indices.next().expect("the range has no end");
            AggregateLocation::Count {
                word_index: index / counts_per_word,
                shift: (index % counts_per_word) as u32 * count_bits,
            }
        }
        Aggregate::Distinct(_) => {
            AggregateLocation::Distinct { table_index: table_indices.next().expect("the range has no end") }
        }
    };
    aggregates.iter().map(locate).collect()
}

/// Sets the offset of each of `fields`, and returns the size of a record. Wider fields come first, so that all are aligned.
fn place_fields(fields: &mut [Field]) -> u32 {
    let mut sorted: Vec<&mut Field> = fields.iter_mut().collect();
    sorted.sort_by_key(|field| std::cmp::Reverse(field.size));
    let alignment = sorted[0].size.min(I64_SIZE);
    let mut size = 0;
    for field in sorted {
        field.offset = size;
        size += field.size;
    }
    size.next_multiple_of(alignment)
}
