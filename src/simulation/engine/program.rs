//! A per-thread cache of bound programs with their proofs and modules, which cost far more than a short simulation.

use std::cell::{Cell, OnceCell, RefCell};
use std::rc::Rc;
use std::sync::Arc;

use super::host::{WasmInstance, get_runtime};
use crate::backend::layout::MemoryLayout;
use crate::backend::state_table::StateTable;
use crate::backend::wasm::{ENTRY_POINT_COUNT, EntryPoint, TimeoutWatch, compile};
use crate::language::arithmetic::Width;
use crate::language::{Diagnostic, SourceLocation};
use crate::protocol::analysis::{QuietProof, QuietProver, prove_reference_quiet};
use crate::protocol::{BoundProgram, Identifiers, PlotSet, ProtocolDefinition};

/// Each thread keeps this many of the programs that it used last.
const CACHE_CAPACITY: usize = 32;
/// A released instance is kept for reuse if its memory has at most this many bytes.
const MAX_IDLE_INSTANCE_BYTES: u32 = 1 << 20;

thread_local! {
    /// The least recently used program comes first.
    static CACHE: RefCell<Vec<Rc<LoadedProgram>>> = RefCell::default();
}

/// A bound program, with everything that its engines share.
pub(super) struct LoadedProgram {
    pub bound: BoundProgram,
    pub layout: MemoryLayout,
    pub plot_set: PlotSet,
    pub prover: QuietProver,
    /// The proof for a sample of the agents under one leader.
    pub reference_proof: Option<Rc<QuietProof>>,
    /// `None` for a program with a timer, whose quiet steps have a faster loop.
    pub state_table: Option<StateTable>,
    /// The number of steps and agents that the interpreter has processed, over all its engines.
    pub interpreted_count: Cell<u64>,
    /// The module of each entry point that has been requested.
    modules: [OnceCell<Vec<u8>>; ENTRY_POINT_COUNT],
    /// A released instance. A new one can cost more than a short simulation.
    idle_instance: RefCell<Option<Box<dyn WasmInstance>>>,
}

impl LoadedProgram {
    /// Returns the cached program for these inputs, or else binds it. `ids` are those of the whole population.
    pub fn load(
        definition: &Arc<ProtocolDefinition>,
        constants: Vec<i128>,
        ids: &Identifiers,
        watched_predicates: u32,
    ) -> Result<Rc<Self>, Diagnostic> {
        CACHE.with_borrow_mut(|cache| {
            let cached_index = cache.iter().rposition(|program| {
                let bound = &program.bound;
                bound.constants == constants
                    && bound.watched_predicates == watched_predicates
                    && bound.id_range == ids.range()
                    && bound.definition == *definition
            });
            let program = match cached_index {
                Some(index) => cache.remove(index),
                None => {
                    let mut bound =
                        BoundProgram::new(definition.clone(), constants, ids.range(), ids.count() as u32)?;
                    bound.bind_conditions(watched_predicates);
                    Rc::new(Self::new(bound, ids))
                }
            };
            if cache.len() == CACHE_CAPACITY {
                cache.remove(0);
            }
            cache.push(program.clone());
            Ok(program)
        })
    }

    fn new(bound: BoundProgram, ids: &Identifiers) -> Self {
        let prover = QuietProver::default();
        let reference_proof = prove_reference_quiet(&bound, ids, &prover).ok();
        Self {
            layout: MemoryLayout::new(&bound),
            plot_set: PlotSet::new(&bound),
            state_table: if reference_proof.is_some() { None } else { StateTable::new(&bound) },
            reference_proof,
            interpreted_count: Cell::new(0),
            modules: Default::default(),
            idle_instance: RefCell::default(),
            prover,
            bound,
        }
    }

    /// Returns the test for a timeout, if the protocol has a timer.
    pub fn find_timeout_watch(&self) -> Option<TimeoutWatch> {
        let proof = self.reference_proof.as_ref()?;
        Some(TimeoutWatch { timer: proof.timer, max_level: proof.timeout_level + 1 })
    }

    /// Returns whether it fits 64 bits, and a runtime is registered.
    pub fn can_compile(&self) -> bool {
        self.bound.width == Width::Narrow && get_runtime().is_some()
    }

    /// Returns the idle instance or a new one, whose state may hold the data of an earlier user. Requires
    /// [`Self::can_compile`].
    pub fn acquire_instance(&self) -> Result<Box<dyn WasmInstance>, Diagnostic> {
        let create_instance = get_runtime().expect("a runtime is registered");
        self.idle_instance
            .take()
            .map_or_else(|| create_instance(self.layout.size as usize).map_err(report_runtime_error), Ok)
    }

    /// Keeps `instance` for reuse if it is small, and otherwise drops it.
    pub fn release_instance(&self, instance: Box<dyn WasmInstance>) {
        if self.layout.size <= MAX_IDLE_INSTANCE_BYTES {
            self.idle_instance.replace(Some(instance));
        }
    }

    /// Calls `entry_point` on `instance` with `start` and `end`, after compiling it if this is the first call.
    #[inline]
    pub fn call(
        &self,
        instance: &mut dyn WasmInstance,
        entry_point: EntryPoint,
        start: u32,
        end: u32,
    ) -> Result<u32, Diagnostic> {
        let index = entry_point as usize;
        loop {
            if let Some(result) = instance.call(index, start, end) {
                return Ok(result);
            }
            let module = self.modules[index]
                .get_or_init(|| compile(&self.bound, &self.layout, self.find_timeout_watch(), entry_point));
            instance.load_function(index, module).map_err(report_runtime_error)?;
        }
    }
}

fn report_runtime_error(cause: String) -> Diagnostic {
    SourceLocation::START.to_diagnostic(format!("the WebAssembly engine cannot run this protocol: {cause}"))
}
