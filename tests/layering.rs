//! Each top-level module imports only from those before it in `docs/architecture.md`.
#![cfg(not(target_arch = "wasm32"))]

use std::fs;
use std::path::{Path, PathBuf};

const ARCHITECTURE: &str = include_str!("../docs/architecture.md");

/// Returns the modules in the order of the table "Modules".
fn list_layers() -> Vec<&'static str> {
    let section = ARCHITECTURE.split("\n## ").find(|section| section.starts_with("Modules")).unwrap();
    let first_cells = section.lines().filter_map(|line| line.strip_prefix("| `")?.split_once("` |"));
    first_cells.flat_map(|(cell, _)| cell.split("`, `")).collect()
}

fn list_source_files(path: &Path) -> Vec<PathBuf> {
    if path.is_dir() {
        return fs::read_dir(path)
            .unwrap()
            .flat_map(|entry| list_source_files(&entry.unwrap().path()))
            .collect();
    }
    if path.extension().is_some_and(|extension| extension == "rs") {
        vec![path.to_owned()]
    } else {
        Vec::new()
    }
}

/// Returns the top-level modules that `source` names, apart from its comments and its unit tests.
fn list_imported_modules(source: &str) -> Vec<&str> {
    let production_code = source.split("#[cfg(test)]\nmod ").next().unwrap();
    let code_lines = production_code.lines().filter(|line| !line.trim_start().starts_with("//"));
    let paths = code_lines.flat_map(|line| line.split("crate::").skip(1));
    paths
        .map(|path| {
            path.split(|character: char| !character.is_alphanumeric() && character != '_').next().unwrap()
        })
        .collect()
}

#[test]
fn modules_import_only_from_earlier_layers() {
    let layers = list_layers();
    let source_directory = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let mut violations = Vec::new();
    for file in list_source_files(&source_directory) {
        let relative_path = file.strip_prefix(&source_directory).unwrap();
        let module = Path::new(relative_path.iter().next().unwrap()).file_stem().unwrap().to_str().unwrap();
        if ["lib", "bin"].contains(&module) {
            continue;
        }
        let layer_index = layers.iter().position(|&layer| layer == module);
        let allowed_modules = &layers[..=layer_index.unwrap_or_else(|| panic!("the table lacks `{module}`"))];
        for imported_module in list_imported_modules(&fs::read_to_string(&file).unwrap()) {
            if !allowed_modules.contains(&imported_module) {
                violations.push(format!("{} imports `{imported_module}`", relative_path.display()));
            }
        }
    }
    assert_eq!(violations, Vec::<String>::new());
}

#[test]
fn imports_are_found_in_code_alone() {
    let source = "use crate::graph::Graph;\n// crate::cli\nlet seed = crate::rng::mix(1);\n#[cfg(test)]\nmod tests { use crate::ui; }";
    assert_eq!(list_imported_modules(source), ["graph", "rng"]);
}
