//! Generates the code that maintains the hash table of a `distinct` aggregate.

use wasm_encoder::{BlockType, Function, ValType};

use super::dataflow::{IntegerType, Value};
use super::emit::create_memarg;
use super::function_builder::{BASE, FunctionBuilder};
use super::functions::ModuleFunction;
use crate::backend::layout::{HashTable, HeaderCell, I64_SIZE, SLOT_SIZE};
use crate::rng::GOLDEN_RATIO_64;

/// The parameters of a table's update: the addresses of the table and of its aggregate's cell, the index mask, the value, and ±1.
pub(super) const UPDATE_TABLE_PARAMETERS: [ValType; 5] =
    [ValType::I32, ValType::I32, ValType::I32, ValType::I64, ValType::I64];
/// A hash is the high 24 bits of a product, which can index the largest table.
const HASH_SHIFT: i64 = 40;

impl FunctionBuilder<'_> {
    /// Adds `change`, 1 or −1, to the count of `value` in `table`.
    pub fn emit_table_update(&mut self, table: HashTable, value: Value, change: i64) {
        for offset in [table.offset, HeaderCell::DistinctCount(table.index).offset()] {
            self.emit().local_get(BASE).i32_const(offset as i32).i32_add();
        }
        self.emit().i32_const(table.slot_count as i32 - 1);
        self.push(value, IntegerType::I64);
        self.emit().i64_const(change).call(ModuleFunction::UpdateTable.to_index());
    }
}

/// Returns the function that changes the count of one value in a table, and updates the number of distinct values.
/// It uses Fibonacci hashing and linear probing.
pub(super) fn build_update_table_function() -> Function {
    // Parameters.
    const TABLE: u32 = 0;
    const AGGREGATE: u32 = 1;
    const INDEX_MASK: u32 = 2;
    const VALUE: u32 = 3;
    const CHANGE: u32 = 4;
    // Locals. A slot's count is biased by 1, so that 0 marks a vacant slot.
    const INDEX: u32 = 5;
    const SLOT: u32 = 6;
    const OLD_COUNT: u32 = 7;

    let create_i64_memarg = |offset| create_memarg(offset, I64_SIZE);
    let slot_value = create_i64_memarg(0);
    let slot_count = create_i64_memarg(I64_SIZE);
    let distinct_count = create_i64_memarg(0);
    let occupied_count =
        create_i64_memarg(HeaderCell::OccupiedSlots(0).offset() - HeaderCell::DistinctCount(0).offset());
    let mut function = Function::new([(2, ValType::I32), (1, ValType::I64)]);
    let mut sink = function.instructions();

    // INDEX = hash(VALUE)
    sink.local_get(VALUE).i64_const(GOLDEN_RATIO_64 as i64).i64_mul().i64_const(HASH_SHIFT).i64_shr_u();
    sink.i32_wrap_i64().local_set(INDEX);

    // Probe until SLOT holds VALUE.
    sink.loop_(BlockType::Empty);
    sink.local_get(INDEX).local_get(INDEX_MASK).i32_and().i32_const(SLOT_SIZE as i32).i32_mul();
    sink.local_get(TABLE).i32_add().local_tee(SLOT);
    sink.i64_load(slot_count).local_tee(OLD_COUNT).i64_eqz().if_(BlockType::Empty);
    // The slot is vacant, so VALUE occupies it.
    sink.local_get(SLOT).local_get(VALUE).i64_store(slot_value).i64_const(1).local_set(OLD_COUNT);
    sink.local_get(AGGREGATE).local_get(AGGREGATE).i64_load(occupied_count);
    sink.i64_const(1).i64_add().i64_store(occupied_count).end();
    sink.local_get(INDEX).i32_const(1).i32_add().local_set(INDEX);
    sink.local_get(SLOT).i64_load(slot_value).local_get(VALUE).i64_ne().br_if(0).end();

    // count = OLD_COUNT + CHANGE
    sink.local_get(SLOT).local_get(OLD_COUNT).local_get(CHANGE).i64_add().i64_store(slot_count);

    // distinct_count += (no agent held VALUE before) − (no agent holds it now)
    sink.local_get(AGGREGATE).local_get(AGGREGATE).i64_load(distinct_count);
    sink.local_get(OLD_COUNT).i64_const(1).i64_eq();
    sink.local_get(SLOT).i64_load(slot_count).i64_const(1).i64_eq();
    sink.i32_sub().i64_extend_i32_s().i64_add().i64_store(distinct_count).end();
    function
}
