//! Typed access to the memory that holds the agents of one engine.

use std::rc::Rc;

use super::host::WasmInstance;
use super::program::LoadedProgram;
use crate::backend::layout::{
    ARC_SIZE, CRASHED_FLAGS, HeaderCell, I64_SIZE, LEADER_FLAGS, MemoryLayout, U8_SIZE, U16_SIZE, U32_SIZE,
};
use crate::backend::wasm::EntryPoint;
use crate::graph::{Agent, Pair};
use crate::language::Diagnostic;

/// The state of one engine. It moves into a WebAssembly instance when compiled code first needs it, so an engine that is
/// interpreted, or only serves as a checkpoint, has no instance.
pub(super) struct EngineMemory {
    program: Rc<LoadedProgram>,
    /// The state, while `instance` is `None`.
    detached_bytes: Vec<u8>,
    instance: Option<Box<dyn WasmInstance>>,
}

impl EngineMemory {
    /// Creates a memory that is all zeros.
    pub fn new(program: Rc<LoadedProgram>) -> Self {
        Self { detached_bytes: vec![0; program.layout.arcs_offset as usize], program, instance: None }
    }

    /// Moves the state into an instance, unless it is in one. The parts for a batch exist only from then on.
    #[inline]
    pub fn attach_instance(&mut self) -> Result<(), Diagnostic> {
        if self.instance.is_none() {
            let instance = self.instance.insert(self.program.acquire_instance()?);
            let bytes = std::mem::take(&mut self.detached_bytes);
            instance.memory_mut()[..bytes.len()].copy_from_slice(&bytes);
        }
        Ok(())
    }

    /// Calls `entry_point` with `start` and `end`. Requires [`Self::attach_instance`].
    #[inline]
    pub fn call(&mut self, entry_point: EntryPoint, start: u32, end: u32) -> Result<u32, Diagnostic> {
        let instance = self.instance.as_deref_mut().expect("an instance is attached");
        self.program.call(instance, entry_point, start, end)
    }

    /// The address of the memory as compiled code sees it. Requires [`Self::attach_instance`].
    #[inline]
    pub fn base_address(&self) -> u32 {
        self.instance.as_ref().expect("an instance is attached").base_address()
    }

    /// Returns a view for reading, which asks the runtime for the memory only once.
    #[inline]
    pub fn view(&self) -> MemoryView<'_, &[u8]> {
        let bytes = self.instance.as_ref().map_or(&self.detached_bytes[..], |instance| instance.memory());
        MemoryView { bytes, layout: &self.program.layout }
    }

    /// Returns a view for reading and writing.
    #[inline]
    pub fn view_mut(&mut self) -> MemoryView<'_, &mut [u8]> {
        let bytes =
            self.instance.as_mut().map_or(&mut self.detached_bytes[..], |instance| instance.memory_mut());
        MemoryView { bytes, layout: &self.program.layout }
    }

    /// The header and the records.
    fn state_bytes(&self) -> &[u8] {
        &self.view().bytes[..self.program.layout.arcs_offset as usize]
    }

    /// Copies the state of `source`, which must have the same program, but not its hash tables.
    pub fn copy_from(&mut self, source: &Self) {
        self.view_mut().write_bytes(0, source.state_bytes());
    }
}

impl Clone for EngineMemory {
    /// Copies the state, but not the hash tables.
    fn clone(&self) -> Self {
        Self { program: self.program.clone(), detached_bytes: self.state_bytes().to_vec(), instance: None }
    }
}

impl Drop for EngineMemory {
    fn drop(&mut self) {
        if let Some(instance) = self.instance.take() {
            self.program.release_instance(instance);
        }
    }
}

/// Access to an [`EngineMemory`] through its bytes `B`.
pub(super) struct MemoryView<'a, B> {
    bytes: B,
    pub layout: &'a MemoryLayout,
}

impl<B: AsRef<[u8]>> MemoryView<'_, B> {
    #[inline]
    pub fn read_bytes<const COUNT: usize>(&self, offset: u32) -> [u8; COUNT] {
        *self.bytes.as_ref()[offset as usize..].first_chunk().expect("the layout is within the memory")
    }

    #[inline]
    fn compute_field_offset(&self, agent: Agent, field_index: usize) -> u32 {
        self.layout.records_offset + agent * self.layout.record_size + self.layout.fields[field_index].offset
    }

    #[inline]
    pub fn read_u32(&self, offset: u32) -> u32 {
        u32::from_le_bytes(self.read_bytes(offset))
    }

    #[inline]
    pub fn read_cell(&self, cell: HeaderCell) -> i64 {
        i64::from_le_bytes(self.read_bytes(cell.offset()))
    }

    #[inline]
    pub fn read_field(&self, agent: Agent, field_index: usize) -> i128 {
        let offset = self.compute_field_offset(agent, field_index);
        match self.layout.fields[field_index].size {
            U8_SIZE => i8::from_le_bytes(self.read_bytes(offset)).into(),
            U16_SIZE => i16::from_le_bytes(self.read_bytes(offset)).into(),
            U32_SIZE => i32::from_le_bytes(self.read_bytes(offset)).into(),
            I64_SIZE => i64::from_le_bytes(self.read_bytes(offset)).into(),
            _ => i128::from_le_bytes(self.read_bytes(offset)),
        }
    }

    /// Copies each variable of `agent` to `values`.
    #[inline]
    pub fn read_values(&self, agent: Agent, values: &mut [i128]) {
        for (field_index, value) in values.iter_mut().enumerate() {
            *value = self.read_field(agent, field_index);
        }
    }

    #[inline]
    fn read_flags(&self, agent: Agent) -> u8 {
        self.bytes.as_ref()[self.compute_field_offset(agent, self.layout.flags_field) as usize]
    }

    /// Returns whether `agent` is a leader that has not crashed.
    #[inline]
    pub fn is_leader(&self, agent: Agent) -> bool {
        self.read_flags(agent) == LEADER_FLAGS
    }

    #[inline]
    pub fn has_crashed(&self, agent: Agent) -> bool {
        self.read_flags(agent) == CRASHED_FLAGS
    }
}

impl MemoryView<'_, &mut [u8]> {
    #[inline]
    fn write_bytes(&mut self, offset: u32, bytes: &[u8]) {
        self.bytes[offset as usize..][..bytes.len()].copy_from_slice(bytes);
    }

    #[inline]
    pub fn write_u32(&mut self, offset: u32, value: u32) {
        self.write_bytes(offset, &value.to_le_bytes());
    }

    /// Writes `arcs` as the steps of the batch from `first_step_index`, for a memory at `base_address`.
    pub fn write_arcs(&mut self, first_step_index: usize, arcs: &[Pair], base_address: u32) {
        let layout = self.layout;
        let bytes = &mut self.bytes[layout.arcs_offset as usize + ARC_SIZE as usize * first_step_index..];
        for (slot, &agent) in bytes.as_chunks_mut().0.iter_mut().zip(arcs.as_flattened()) {
            *slot = layout.compute_record_address(base_address, agent).to_le_bytes();
        }
    }

    #[inline]
    pub fn write_cell(&mut self, cell: HeaderCell, value: i64) {
        self.write_bytes(cell.offset(), &value.to_le_bytes());
    }

    /// Sets a field of `agent` to `value`, which must be within the field's range.
    #[inline]
    pub fn write_field(&mut self, agent: Agent, field_index: usize, value: i128) {
        let offset = self.compute_field_offset(agent, field_index);
        match self.layout.fields[field_index].size {
            U8_SIZE => self.write_bytes(offset, &(value as i8).to_le_bytes()),
            U16_SIZE => self.write_bytes(offset, &(value as i16).to_le_bytes()),
            U32_SIZE => self.write_bytes(offset, &(value as i32).to_le_bytes()),
            I64_SIZE => self.write_bytes(offset, &(value as i64).to_le_bytes()),
            _ => self.write_bytes(offset, &value.to_le_bytes()),
        }
    }

    /// Sets each variable of `agent`.
    #[inline]
    pub fn write_values(&mut self, agent: Agent, values: &[i128]) {
        for (field_index, &value) in values.iter().enumerate() {
            self.write_field(agent, field_index, value);
        }
    }

    /// Sets the flags of `agent` to 0, [`LEADER_FLAGS`] or [`CRASHED_FLAGS`].
    #[inline]
    pub fn write_flags(&mut self, agent: Agent, flags: u8) {
        self.write_bytes(self.compute_field_offset(agent, self.layout.flags_field), &[flags]);
    }
}
