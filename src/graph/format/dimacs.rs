//! Reads DIMACS: a problem line `p edge n m`, then a line for each edge (`e`) or arc (`a`).

use super::attributes::AttributeKey;
use super::builder::GraphBuilder;
use super::descriptor::ImportFormat;
use super::error::{ImportErrorKind, Result};
use super::text::{enumerate_lines, is_digits, matches_any, parse_count};
use crate::number_format::format_count;

pub(super) const FORMAT: ImportFormat = ImportFormat { name: "dimacs", title: "DIMACS", detect, read };

/// The problem types on directed graphs: shortest paths, flows and assignments.
const DIRECTED_PROBLEMS: &[&str] = &["sp", "max", "min", "asn"];
const UNDIRECTED_PROBLEMS: &[&str] = &["edge", "edges", "col", "clq", "mat", "tw", "td", "ds", "cep"];
/// The problem type of a Boolean formula, which is detected only to be rejected with a specific message.
const FORMULA_PROBLEM: &str = "cnf";

/// Returns the lines that are not comments, with their line numbers.
fn enumerate_statements(text: &str) -> impl Iterator<Item = (usize, &str)> {
    enumerate_lines(text).filter(|(_, line)| !line.starts_with(['c', 'C', '#', '%']))
}

/// Also accepts edge lines without a problem line, which as an edge list would be a weighted star around `e`.
fn detect(text: &str) -> bool {
    // A fifth token is enough to show that a line is too long.
    let mut lines =
        enumerate_statements(text).map(|(_, line)| line.split_whitespace().take(5).collect::<Vec<_>>());
    let is_edge = |tokens: &[&str]| matches!(tokens, ["e", a, b] if is_digits(a) && is_digits(b));
    let is_known_problem = |problem: &str| {
        [DIRECTED_PROBLEMS, UNDIRECTED_PROBLEMS, &[FORMULA_PROBLEM]]
            .iter()
            .any(|known| matches_any(problem, known))
    };
    let first = lines.next().unwrap_or_default();
    let second = lines.next().unwrap_or_default();
    match first[..] {
        ["p" | "P", problem, _, ..] if is_known_problem(problem) => true,
        ["p" | "P", _, _, _] => is_edge(&second),
        _ => is_edge(&first) && is_edge(&second) && lines.all(|tokens| is_edge(&tokens)),
    }
}

fn read(text: &str, builder: &mut GraphBuilder) -> Result {
    let mut lines = enumerate_statements(text);
    let (problem_line_number, problem_line) = lines.next().ok_or(ImportErrorKind::Empty)?;
    let declared =
        read_problem_line(problem_line, builder).map_err(|kind| kind.at_line(problem_line_number))?;
    for (line_number, line) in lines {
        read_line(line, builder).map_err(|kind| kind.at_line(line_number))?;
    }
    // Some benchmark files count each edge in both directions, but list it once.
    let found = builder.edge_count() as u128;
    if found < declared && 2 * found != declared {
        return Err(
            ImportErrorKind::WrongCount { items: "edges", declared, found }.at_line(problem_line_number)
        );
    }
    if found != declared {
        builder
            .notes
            .push(format!("line {problem_line_number} declares {}", format_count(declared as u64, "edge")));
    }
    Ok(())
}

/// Adds the declared nodes to `builder`, and returns the declared number of edges.
fn read_problem_line(line: &str, builder: &mut GraphBuilder) -> Result<u128, ImportErrorKind> {
    let mut tokens = line.split_whitespace();
    let (Some("p" | "P"), Some(problem)) = (tokens.next(), tokens.next()) else {
        return Err(ImportErrorKind::expected("the problem line `p edge NODES EDGES`", line));
    };
    if problem.eq_ignore_ascii_case(FORMULA_PROBLEM) {
        return Err(ImportErrorKind::Unsupported(
            "the file contains a formula: give a graph, whose problem line is `p edge`",
        ));
    }
    builder.is_directed = matches_any(problem, DIRECTED_PROBLEMS);
    let node_count = parse_count(tokens.next(), "the number of nodes")?;
    let edge_count = parse_count(tokens.next(), "the number of edges")?;
    builder.add_numbered_nodes(1, node_count, edge_count)?;
    Ok(edge_count)
}

fn read_line(line: &str, builder: &mut GraphBuilder) -> Result<(), ImportErrorKind> {
    let mut tokens = line.split_whitespace().peekable();
    // The PACE challenges write an edge without its `e`.
    match tokens.next_if(|token| !is_digits(token)).unwrap_or("e") {
        kind @ ("e" | "E" | "a" | "A") => {
            builder
                .add_edge(builder.parse_numbered_edge(&mut tokens)?, Some(kind.eq_ignore_ascii_case("a")))?;
            // An arc with several numbers has bounds and a cost, of which none is a weight.
            if let (Some(weight), None) = (tokens.next(), tokens.next()) {
                builder.set_last_weight(weight);
            }
            Ok(())
        }
        "v" => {
            // Only the form `v node x y` identifies the node of the coordinates.
            if let [node, x, y] = tokens.take(4).collect::<Vec<_>>()[..]
                && let Ok(agent) = builder.parse_node_number(Some(node))
            {
                builder.attributes_mut(agent).set(AttributeKey::X, x)?;
                builder.attributes_mut(agent).set(AttributeKey::YUp, y)?;
            }
            Ok(())
        }
        // Node weights, dimensions, parameters, fixed colours, sources and sinks are ignored.
        "n" | "d" | "x" | "f" | "s" | "t" => Ok(()),
        _ => Err(ImportErrorKind::expected("an edge `e A B`, an arc `a A B` or a comment `c`", line)),
    }
}
