//! Generates the functions of one entry point, and wraps them in a module. Parameters are constants in the code.

use wasm_encoder::{
    CodeSection, ExportKind, ExportSection, Function, FunctionSection, ImportSection, MemoryType, Module,
    TypeSection, ValType,
};

use super::function_builder::{CURSOR, FunctionBuilder};
use super::functions::ModuleFunction;
use super::hash_table::{UPDATE_TABLE_PARAMETERS, build_update_table_function};
use super::interface::{EXPORT_NAME, EntryPoint, IMPORT_MODULE, IMPORT_NAME, TimeoutWatch};
use crate::backend::layout::MemoryLayout;
use crate::protocol::BoundProgram;

/// The indices in the type section.
const UPDATE_TABLE_TYPE: u32 = 0;
const RANGE_FUNCTION_TYPE: u32 = 1;

/// Returns the module of `entry_point`. `bound` must have the narrow width.
pub(crate) fn compile(
    bound: &BoundProgram,
    layout: &MemoryLayout,
    timeout_watch: Option<TimeoutWatch>,
    entry_point: EntryPoint,
) -> Vec<u8> {
    let exported = match entry_point {
        EntryPoint::Steps | EntryPoint::StepsWithoutCrashes => ModuleFunction::Driver,
        EntryPoint::Recount => ModuleFunction::Recount,
        EntryPoint::RecountAgent => ModuleFunction::RecountAgent,
    };
    let build = |function| {
        let mut builder = FunctionBuilder::new(bound, layout, entry_point != EntryPoint::StepsWithoutCrashes);
        match function {
            ModuleFunction::UpdateTable => return build_update_table_function(),
            ModuleFunction::Recount => builder.emit_recount(),
            ModuleFunction::RecountAgent => builder.emit_agent_recount(),
            ModuleFunction::Driver => builder.emit_driver(timeout_watch),
            ModuleFunction::SafetyTest => builder.emit_safety_test(),
            ModuleFunction::FastLoop(variant) if variant.is_applicable(bound) => {
                builder.emit_fast_loop(variant)
            }
            ModuleFunction::FastLoop(_) => _ = builder.emit().local_get(CURSOR),
        }
        builder.finish()
    };
    let bodies: Vec<Function> =
        ModuleFunction::ALL.into_iter().take(exported.to_index() as usize + 1).map(build).collect();
    encode_module(&bodies, exported)
}

/// Encodes a module that imports its memory, and has `bodies` as a prefix of [`ModuleFunction::ALL`].
fn encode_module(bodies: &[Function], exported: ModuleFunction) -> Vec<u8> {
    let mut types = TypeSection::new();
    types.ty().function(UPDATE_TABLE_PARAMETERS, []);
    types.ty().function([ValType::I32; 3], [ValType::I32]);

    let mut imports = ImportSection::new();
    let memory =
        MemoryType { minimum: 0, maximum: None, memory64: false, shared: false, page_size_log2: None };
    imports.import(IMPORT_MODULE, IMPORT_NAME, memory);

    let mut functions = FunctionSection::new();
    let mut code = CodeSection::new();
    for (function, body) in ModuleFunction::ALL.into_iter().zip(bodies) {
        let is_table_update = function == ModuleFunction::UpdateTable;
        functions.function(if is_table_update { UPDATE_TABLE_TYPE } else { RANGE_FUNCTION_TYPE });
        code.function(body);
    }
    let mut exports = ExportSection::new();
    exports.export(EXPORT_NAME, ExportKind::Func, exported.to_index());

    let mut module = Module::new();
    module.section(&types).section(&imports).section(&functions).section(&exports).section(&code);
    module.finish()
}
