//! The semantics of valid sources, and the diagnostics for invalid ones.

use tenure::protocol::ProtocolKind;

use crate::common::collect_states;
use crate::{find_error, start_simulation};

/// The four lines that precede the body of an interaction.
const PREAMBLE: &str =
    "variable a in -100..100\nvariable b in -100..100\nleader when a = -100\ninteraction\n";

/// Returns the values of x and y after one interaction with `body`, in which every variable starts at 0.
fn interact_once(body: &str) -> Vec<Vec<i128>> {
    let mut simulation =
        start_simulation(&format!("{PREAMBLE}{body}\nstart zeros: a <- b <- 0"), "graph=path:2&start=zeros");
    simulation.step_once();
    simulation.last_interaction().unwrap().after.to_vec()
}

/// Adds `x.b`, which is 0, to each number in `expression`, so that the compiled code evaluates it and not the compiler.
fn make_non_constant(expression: &str) -> String {
    let is_non_digit = |character: char| !character.is_ascii_digit();
    let mut result = String::new();
    for piece in expression.split_inclusive(is_non_digit) {
        let digits = piece.trim_end_matches(is_non_digit);
        if !digits.is_empty() {
            result += &format!("({digits} + x.b)");
        }
        result += &piece[digits.len()..];
    }
    result
}

#[test]
fn line_endings_whitespace_and_aliases_do_not_affect_the_result() {
    let sample = "# Two leaders meet and the responder gives way. Followers count down.\nparameter top = 2 * N\n\
        variable boss in 0..1\nvariable timer in 0..top\nleader when boss = 1\n\ninteraction\n  \
        if x.boss = 1 and y.boss = 1 then\n    y.boss <- 0\n  else if x.boss = 0 and y.boss = 0 then\n    \
        x.timer <- y.timer <- max(x.timer - 1, y.timer - 1, 0)\n  end\n";
    let encodings = [
        sample.to_owned(),
        format!("\u{feff}{}", sample.replace('\n', "\r\n")),
        sample.replace('\n', "\r").replace("  ", "\t"),
        sample.replace("<-", "←").replace(" - ", "\u{a0}− ").replace('*', "×").trim_end().to_owned(),
        sample.replace("  ", "").replace('\n', "  // so\n\n"),
    ];
    let digests = encodings.map(|source| {
        assert_eq!(start_simulation(&source, "graph=complete:9").list_leaders().len(), 9);
        let mut simulation = start_simulation(&source, "graph=complete:9&start=random&top=5000");
        simulation.advance(tenure::simulation::StopCondition::at_step(3000), u64::MAX);
        assert_eq!(simulation.list_leaders().len(), 1);
        simulation.compute_digest()
    });
    assert!(digests.iter().all(|digest| *digest == digests[0]));
}

#[test]
fn operators_bind_and_round_as_documented() {
    let cases = [
        ("1 + 2 * 3", 7),
        ("(1 + 2) * 3", 9),
        ("10 - 3 - 2", 5),
        ("24 / 4 / 2", 3),
        ("-7 / 2", -4),
        ("7 / -2", -4),
        ("-7 mod 3", 2),
        ("7 % -3", -2),
        ("2 * 7 mod 4", 2),
        ("min(3, 1, 2) + max(3, 9, 2)", 10),
        ("abs(3 - 8)", 5),
        ("not 1 = 2 and 1 > 2", 0),
        ("1 = 1 or 1 = 2 and 1 = 3", 1),
        ("(2 ≥ 2) + (2 != 2) + (1 <= 2)", 2),
    ];
    for (expression, expected) in cases {
        let non_constant = make_non_constant(expression);
        assert_eq!(
            interact_once(&format!("x.a <- {expression}\ny.a <- {non_constant}")),
            [[expected, 0]; 2],
            "{expression}"
        );
    }
    let constants = [
        ("-2^2", -4),
        ("2^3^0", 2),
        ("1e2 - 1_000 / 100", 90),
        ("10^30 / 10^29", 10),
        ("n + N + m + Δ + δ", 10),
    ];
    let rounded = [
        ("ceil_log(8)", 3),
        ("ceil_log(1)", 0),
        ("ceil_log2(8)", 3),
        ("ceil_log2(9)", 4),
        ("ceil_sqrt(17)", 5),
        ("ceil_sqrt(16)", 4),
    ];
    for (expression, expected) in constants.into_iter().chain(rounded) {
        assert_eq!(interact_once(&format!("x.a <- {expression}"))[0][0], expected, "{expression}");
    }
}

#[test]
fn branches_end_as_documented() {
    let cases = [
        ("if false then x.a <- 1, x.b <- 1", [0, 0]),
        ("if false then x.a <- 1\nx.b <- 1", [0, 1]),
        ("if false then x.a <- 1 else x.a <- 2 endif; x.b <- 1", [2, 1]),
        ("if false then x.a <- 1\nelse if false then x.a <- 2\nelse x.a <- 3\nx.b <- 1", [3, 1]),
        ("if true then\n  if false then x.a <- 1\nelse\n  x.b <- 1\nend if", [0, 0]),
        ("if true then\nif false then x.a <- 1\nelse\nx.b <- 1\nend", [0, 0]),
        ("if true then\n  if false then x.a <- 1\n  else x.b <- 1\nend", [0, 1]),
        ("if true then\n  x.a <- 1\nelse x.a <- 2\nend\nx.b <- 1\nend", [1, 1]),
        ("9: if true\n10: and false then\n11: x.a <- 1\n12: end if", [0, 0]),
        ("with probability 0: x.a <- 1\nwith probability 1: x.b <- 1", [0, 1]),
        ("with probability 0/5 then\n x.a <- 1\nelse\n x.a <- 2\nend", [2, 0]),
        ("x.a <- 5\nlet old = x.a\nx.a <- x.b <- x.a + 1\nx.b <- x.b * old", [6, 30]),
        ("if x.b != 0 and 1 / x.b = 1 or n > 2 and N / (n - 2) = 1 then x.a <- 1", [0, 0]),
    ];
    for (body, expected) in cases {
        assert_eq!(interact_once(body)[0], expected, "{body}");
    }
}

#[test]
fn diagnostic_has_the_location_and_the_cause() {
    let interaction_bodies = [
        ("x.a = 1", "5, column 5: expected `←` or `<-`, but found `=`"),
        ("x.a <- ", "5, column 8: expected a number, a name or `(`, but found the end of the text"),
        ("x.a ← 2N", "5, column 8: expected the end of the line, but found `N`; a product"),
        ("x.c <- 1", "5, column 3: `c` is not a variable that is declared above; expected one of a, b"),
        ("a <- 1", "5, column 1: specify the agent: `x.a` or `y.a`"),
        ("z.a <- 1", "5, column 1: expected the initiator `x` or the responder `y`"),
        ("x.a <- top", "5, column 8: `top` is not declared above"),
        ("x.a <- 0.5", "5, column 8: `0.5` is not a whole number"),
        ("if x.a then x.a <- 1", "5, column 4: expected a condition"),
        (
            "if x.a<-1 then x.a <- 1",
            "5, column 7: expected a comparison, such as `=`, but found `<-`; to compare",
        ),
        ("if 0 < x.a < 3 then x.a <- 1", "5, column 12: comparisons do not chain"),
        ("if x.a = 1\n x.a <- 1\nend", "5, column 11: expected `then`, but found the end of the line"),
        ("if x.a = 1 then\n x.a <- 1\n", "7, column 1: expected `end` for the `if` of line 5"),
        (
            "while x.a > 0",
            "5, column 1: expected an assignment, `if`, `with probability` or `let`, but found `while`; the language has no loops",
        ),
        ("with probability N: x.a <- 1", "5, column 18: expected a probability"),
        ("with probability (1/2 + 1)/3: x.a <- 1", "5, column 18: expected a probability"),
        ("with probability 1/x.a: x.a <- 1", "5, column 20: `x` belongs to an agent"),
        ("with probability 3/2: x.a <- 1", "5, column 18: the probability 3/2 is not between 0 and 1"),
        ("x.a <- count(a = 1)", "5, column 8: `count` can be used only in `safe when`"),
        ("x.a <- 2^x.a", "5, column 9: `^` takes only parameters and constants"),
        ("if true then let t = 1\nx.a <- t", "6, column 8: `t` is not declared above"),
        ("x.a <- 1 $", "5, column 10: expected the end of the line, but found `$`"),
        ("interaction", "5, column 1: a protocol has only one `interaction`"),
        ("safe when a = 1", "5, column 11: `a` belongs to an agent; use it inside all"),
        ("safe when all(1 / a = 1)", "5, column 17: a condition or a count must have a value in every state"),
        ("variable a in 0..1", "5, column 10: `a` is already defined"),
        ("variable c in 3..n", "5, column 10: c would range from 3 to 2, which is empty"),
        (
            "variable c in 0..10^36 + 1",
            "5, column 10: c would range from 0 to 1000000000000000000000000000000000001, but the limits of a variable",
        ),
        ("parameter k = 1 - n", "5, column 17: the value is -1, but a parameter cannot be negative"),
        ("parameter k = 10^36 + 1", "5, column 21: `10^36 + 1` is above the limit"),
        ("parameter k = n^200", "5, column 16: `n^200` is above the limit"),
        (
            "parameter k = 1 / n^200",
            "5, column 20: integer overflow: `2 ^ 200` exceeds the signed 128-bit range",
        ),
        ("parameter k = 2^(1 - n)", "5, column 16: the exponent -1 is negative"),
        ("parameter k = ceil_sqrt(-n)", "5, column 15: the operand -2 of a square root is negative"),
        ("parameter k = ceil_log(0)", "5, column 15: the operand 0 of a logarithm is less than 1"),
        (
            "start all-leaders: a <- random(n, 1)",
            "5, column 25: for agent 0, the range of `random(2, 1)` is empty",
        ),
        ("let t = 1\nt <- 2", "6, column 1: `t` is bound by `let`, and cannot be assigned"),
        ("x.a <- 2^63", "5, column 9: the constant 9223372036854775808 exceeds the signed 64-bit range"),
        ("parameter seed = 1", "5, column 11: `seed` is a field of a scenario"),
        ("start all-leaders: a <- 101", "5, column 20: for agent 0, a would be 101"),
    ];
    let whole_sources = [
        ("", "1, column 1: expected a variable"),
        (
            "varible a in 0..1",
            "1, column 1: expected a line that begins with one of protocol, parameter, variable",
        ),
        (
            "variable a in 0..9\nleader when a * a = 4\ninteraction",
            "2, column 19: for agent 0, no state of a leader follows",
        ),
    ];
    let cases = interaction_bodies.map(|(body, expected)| (format!("{PREAMBLE}{body}"), expected));
    for (source, expected) in
        cases.into_iter().chain(whole_sources.map(|(source, expected)| (source.to_owned(), expected)))
    {
        let message = find_error(&source, "graph=path:2").unwrap_or_default();
        assert!(message.contains(&format!("line {expected}")), "{source}\n{message}");
    }
}

#[test]
fn source_over_a_limit_is_rejected_with_that_limit() {
    let repeat_numbered = |count, line: &str| {
        (0..count).map(|index: u32| line.replace('K', &index.to_string())).collect::<String>()
    };
    let cases = [
        ("#".repeat(32_000), "32,000 bytes"),
        (format!("x.a <- {}1", "(".repeat(20_000)), "100 levels"),
        (format!("x.a <- {}1", "- ".repeat(10_000)), "100 levels"),
        (format!("x.a <- {}1", "1+".repeat(10_000)), "100 levels"),
        (format!("x.a <- {}1", "1^".repeat(10_000)), "100 levels"),
        (format!("x.a <- max({}1)", "1,".repeat(10_000)), "100 levels"),
        ("if true then ".repeat(2000), "100 levels"),
        (repeat_numbered(251, "x.a <- 1\n"), "250 lines"),
        (repeat_numbered(33, "with probability 1/2: x.a <- 1\n"), "32 coins"),
        (repeat_numbered(31, "variable vK in 0..1\n"), "32 variables"),
        (repeat_numbered(65, "parameter pK = 1\n"), "64 parameters"),
        (format!("safe when {}true", repeat_numbered(65, "all(a = K) and ")), "64 counts"),
        (repeat_numbered(17, "predicate pK when true\n"), "16 predicates"),
        (repeat_numbered(17, "plot \"K\" = 1\n"), "16 plots"),
    ];
    for (body, limit) in cases {
        let error = ProtocolKind::from_source(&format!("{PREAMBLE}{body}")).unwrap_err();
        assert!(error.message.contains(&format!("limit of {limit}")), "{error}");
    }
    let quotients = format!(
        "{PREAMBLE}{}",
        repeat_numbered(250, "x.a <- 1 / x.a / x.a / x.a / x.a / x.b / x.b / x.b / x.b / y.a\n")
    );
    assert!(find_error(&quotients, "graph=path:2").unwrap().contains("division by zero"));
    let coins = repeat_numbered(31, "with probability 0: x.a <- 9\n") + "with probability 1: y.a <- 7\n";
    assert_eq!(interact_once(&(coins + &repeat_numbered(218, "x.b <- K mod 100\n"))), [[0, 17], [7, 0]]);
}

#[test]
fn preset_starts_are_inferred_from_the_leader_condition() {
    let cases = [
        ("variable leader in 0..1\nleader when leader", [1, 0]),
        ("variable state in {IDLE, BOSS, DONE}\nleader when state = BOSS", [1, 0]),
        ("variable rank in [0, 5]\nleader when v.rank = 0", [0, 5]),
        ("variable level in 2..7\nleader when level > 4", [7, 2]),
    ];
    for (declarations, [leader, follower]) in cases {
        for (start, expected) in [
            ("all-leaders", [leader; 3]),
            ("no-leader", [follower; 3]),
            ("safe", [leader, follower, follower]),
        ] {
            let simulation = start_simulation(
                &format!("{declarations}\ninteraction"),
                &format!("graph=path:3&start={start}"),
            );
            assert_eq!(collect_states(&simulation).concat(), expected, "{declarations} from {start}");
        }
    }
}
