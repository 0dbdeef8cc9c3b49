//! Variants of the paper's protocols, as a researcher would write them.

use tenure::protocol::ProtocolKind;

/// Returns the source of the bundled protocol `name`, without the declarations of its theorem, with each replacement
/// applied in order. Panics if one of them matches nothing.
pub fn edit_source(name: &str, replacements: &[(&str, &str)]) -> String {
    let original = ProtocolKind::from_name(name).unwrap().definition().source.clone();
    let is_kept = |line: &&str| {
        !line.trim_start().starts_with("##") && !line.starts_with("assume") && !line.starts_with("bound")
    };
    let mut source: String = original.lines().filter(is_kept).map(|line| format!("{line}\n")).collect();
    for (old_text, new_text) in replacements {
        assert!(source.contains(old_text), "{name} has no `{old_text}`");
        source = source.replace(old_text, new_text);
    }
    source
}

/// The replacements that exchange x and y.
const EXCHANGED_ROLES: [(&str, &str); 3] = [("x.", "z."), ("y.", "x."), ("z.", "y.")];

/// P_ID without `else`, with `let`, and with the timer's maximum spelled out in arithmetic.
const RESTRUCTURED_P_ID: &str = "
parameter tmax = 8 * N * Delta
variable timer in 0..tmax
variable lid in identifiers
leader when id = lid
safe when all(lid = min_id and 2 * timer > tmax)

interaction
  x.lid <- min(x.lid, id(x))
  let best = min(x.lid, y.lid)
  let larger = (x.timer + y.timer + abs(x.timer - y.timer)) / 2
  if x.lid != best then x.timer <- y.timer
  if x.lid - y.lid = 0 then x.timer <- larger
  if x.timer > 0 then x.timer <- x.timer - 1
  x.lid <- y.lid <- best
  if x.timer < 1 and not (best = id(x) or best = id(y)) then x.lid <- y.lid <- min(id(x), id(y))
  if x.lid = id(x) or y.lid = id(y) then x.timer <- tmax
  y.timer <- x.timer

start all-leaders: lid <- id, timer <- tmax
start safe: lid <- min_id, timer <- tmax
";

/// P_ID with a timer that counts up.
const P_ID_COUNTING_UP: &str = "
parameter tmax = 8 * N * Delta
variable lid in identifiers
variable age in 0..tmax
leader when lid = id
safe when all(lid = min_id and 2 * age < tmax)
show age as ring

interaction
  if x.lid > id(x) then x.lid <- id(x)
  if x.lid < y.lid then y.lid <- x.lid, y.age <- x.age
  else if y.lid < x.lid then x.lid <- y.lid, x.age <- y.age
  x.age <- y.age <- min(min(x.age, y.age) + 1, tmax)
  if id(x) = x.lid or id(y) = y.lid then x.age <- y.age <- 0
  else if x.age = tmax then x.lid <- y.lid <- min(id(x), id(y)), x.age <- y.age <- 0

start all-leaders: lid <- id
start safe: lid <- min_id
";

/// Returns each variant of P_ID with its description. All have the holding time of P_ID, with a parameter `tmax`.
pub fn list_p_id_variants() -> Vec<(&'static str, String)> {
    let mut exchanged = EXCHANGED_ROLES.to_vec();
    exchanged.extend([("id(x)", "id(z)"), ("id(y)", "id(x)"), ("id(z)", "id(y)")]);
    let largest_wins = [
        ("x.lid > id(x)", "x.lid < id(x)"),
        ("y.lid > id(y)", "y.lid < id(y)"),
        (" 2: if x.lid < y.lid", " 2: if y.lid < x.lid"),
        ("else if x.lid > y.lid", "else if x.lid < y.lid"),
        ("min(id(x), id(y))", "max(id(x), id(y))"),
        ("min_id", "max_id"),
    ];
    let extra_variable = [
        ("variable lid", "variable timeouts in 0..1000\nvariable colour in 0..100\nvariable lid"),
        ("15:   x.timer", "      x.timeouts <- min(x.timeouts + 1, 1000)\n15:   x.timer"),
        ("start safe:", "start safe: colour <- id mod 100,"),
    ];
    vec![
        (
            "renamed variables",
            edit_source(
                "id",
                &[("timer", "fuse"), ("lid", "boss"), ("show boss as colour, fuse as ring", "")],
            ),
        ),
        ("restructured statements", RESTRUCTURED_P_ID.to_owned()),
        ("a timer that counts up", P_ID_COUNTING_UP.to_owned()),
        ("exchanged roles", edit_source("id", &exchanged)),
        ("the largest identifier wins", edit_source("id", &largest_wins)),
        ("extra variables", edit_source("id", &extra_variable)),
    ]
}

/// Returns each variant of P_RD with its description. On an undirected graph, all have the holding time of P_RD.
pub fn list_p_rd_variants() -> Vec<(&'static str, String)> {
    let named_values = [
        ("variable alive in 0..1", "variable doa in {DEAD, ALIVE}"),
        ("alive <- true", "doa <- ALIVE"),
        ("alive <- false", "doa <- DEAD"),
        ("alive <- id = min_id", "doa <- id = min_id"),
        ("alive", "doa = ALIVE"),
    ];
    let reordered = [
        (" 8: x.timerV <- y.timerV <- max(x.timerV - 1, y.timerV - 1, 0)\n", ""),
        (" 9: x.timerS <- max(0, x.timerS - 1)\n", ""),
        (
            " 1: x.timerL",
            "if x.timerS != 0 then x.timerS <- x.timerS - 1\nlet v = max(y.timerV, x.timerV)\n\
             if v >= 1 then y.timerV <- x.timerV <- v - 1\n 1: x.timerL",
        ),
    ];
    vec![
        (
            "renamed variables",
            edit_source(
                "random",
                &[("timerL", "life"), ("timerV", "germ"), ("timerS", "armour"), ("alive", "up")],
            ),
        ),
        ("named values", edit_source("random", &named_values)),
        ("reordered statements", edit_source("random", &reordered)),
        ("exchanged roles", edit_source("random", &EXCHANGED_ROLES)),
    ]
}
