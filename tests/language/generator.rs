//! Generates random protocols that parse, with values at the limits of 32 and 64 bits.

use tenure::rng::SeededRng;

/// The source of the inclusive range of a variable.
#[derive(Clone, Copy)]
struct Range {
    min: &'static str,
    max: &'static str,
}

/// The number of small ranges at the start of [`RANGES`].
const SMALL_RANGE_COUNT: usize = 5;
const RANGES: [Range; 9] = [
    Range { min: "0", max: "1" },
    Range { min: "0", max: "3" },
    Range { min: "-4", max: "4" },
    Range { min: "1", max: "N" },
    Range { min: "-1", max: "0" },
    Range { min: "-2147483648", max: "2147483647" },
    Range { min: "0", max: "2147483648" },
    Range { min: "-9223372036854775808", max: "9223372036854775807" },
    Range { min: "-9223372036854775808", max: "-9223372036854775806" },
];
/// The most coins that the language allows.
const MAX_COINS: usize = 32;
const NUMBERS: [&str; 11] =
    ["0", "1", "1", "2", "3", "(-1)", "n", "min_id", "max_id", "4294967296", "9223372036854775807"];

/// Each `generate_` method returns the source of one construct. `depth` limits its nesting.
pub struct ProtocolGenerator {
    rng: SeededRng,
    /// The range of each variable `v0`, `v1` and so on.
    ranges: Vec<Range>,
    /// The number of locals `t0`, `t1` and so on that are in scope.
    local_count: usize,
    coin_count: usize,
    /// Whether expressions refer to x and y, and not to a single agent.
    is_interaction: bool,
}

impl ProtocolGenerator {
    /// If it `has_observables`, it has predicates and any specification, and otherwise is an election.
    pub fn generate_protocol(rng: SeededRng, has_observables: bool) -> String {
        let mut generator =
            Self { rng, ranges: Vec::new(), local_count: 0, coin_count: 0, is_interaction: false };
        let mut source = String::new();
        // Half of the protocols have only small ranges, so that the leaders and the safe condition change often.
        let range_count = generator.choose(&[SMALL_RANGE_COUNT, RANGES.len()]);
        for index in 0..1 + generator.sample_index(3) {
            let range @ Range { min, max } = generator.choose(&RANGES[..range_count]);
            generator.ranges.push(range);
            source += &format!("variable v{index} in {min}..{max}\n");
        }
        let leader = match generator.sample_index(4) {
            0 => "id = max_id".to_owned(),
            1 => generator.generate_condition(1),
            _ => format!("v0 = {}", generator.ranges[0].max),
        };
        source += &format!("leader when {leader}\nshow v0 as ring\n");
        if generator.sample_index(4) > 0 {
            source += &format!(
                "safe when {} {} {}\n",
                generator.generate_aggregate(),
                generator.choose(&["and", "or"]),
                generator.generate_aggregate()
            );
        }
        generator.is_interaction = true;
        source += "interaction\n";
        source += &generator.generate_block(2);
        generator.is_interaction = false;
        if has_observables { generator.add_observables(source) } else { source }
    }

    /// Adds predicates to `source`, and may give it another specification than an election.
    fn add_observables(&mut self, mut source: String) -> String {
        if self.sample_index(2) == 0 && !source.contains("Ω?") {
            source = source.replace("leader when", "# leader when");
        }
        if self.sample_index(3) == 0 {
            source += &format!("correct when {}\n", self.generate_aggregate());
        }
        for index in 0..self.sample_index(3) {
            let second_operand = match self.sample_index(3) {
                0 => format!("count(is_id({})) > 1", self.generate_variable().0),
                1 if index > 0 => "not p0".to_owned(),
                _ => self.generate_aggregate(),
            };
            let operator = self.choose(&["and", "or"]);
            source += &format!(
                "predicate p{index} when {} {operator} {second_operand}\n",
                self.generate_aggregate()
            );
        }
        source
    }

    fn sample_index(&mut self, bound: usize) -> usize {
        self.rng.sample_below(bound as u32) as usize
    }

    fn choose<T: Copy>(&mut self, options: &[T]) -> T {
        options[self.sample_index(options.len())]
    }

    /// Returns a reference to a variable, and that variable's index.
    fn generate_variable(&mut self) -> (String, usize) {
        let index = self.sample_index(self.ranges.len());
        let agent = self.choose(&["x.", "y."]);
        (format!("{}v{index}", if self.is_interaction { agent } else { "" }), index)
    }

    fn generate_aggregate(&mut self) -> String {
        match self.sample_index(5) {
            0 => format!("all({})", self.generate_condition(1)),
            1 => format!("any({})", self.generate_condition(1)),
            2 => format!("count({}) mod 3 = 1", self.generate_condition(0)),
            3 => format!("distinct({})", self.generate_variable().0),
            _ => format!("distinct({}) = {}", self.generate_variable().0, 1 + self.sample_index(3)),
        }
    }

    fn generate_integer(&mut self, depth: usize) -> String {
        match self.sample_index(if depth == 0 { 6 } else { 14 }) {
            0 if self.is_interaction && self.local_count > 0 => {
                format!("t{}", self.sample_index(self.local_count))
            }
            0 => if self.is_interaction { self.choose(&["id(x)", "y.id"]) } else { "id" }.to_owned(),
            1 | 2 => self.choose(&NUMBERS).to_owned(),
            3..=5 => self.generate_variable().0,
            6 => format!("abs({})", self.generate_integer(depth - 1)),
            7 => format!(
                "{}({}, {})",
                self.choose(&["min", "max"]),
                self.generate_integer(depth - 1),
                self.generate_integer(depth - 1)
            ),
            8 => format!("({})", self.generate_condition(depth - 1)),
            _ => {
                let operator =
                    self.choose(&["+", "-", "*", "/", "mod"][..if self.is_interaction { 5 } else { 2 }]);
                format!(
                    "({} {operator} {})",
                    self.generate_integer(depth - 1),
                    self.generate_integer(depth - 1)
                )
            }
        }
    }

    fn generate_condition(&mut self, depth: usize) -> String {
        match self.sample_index(if depth == 0 { 5 } else { 9 }) {
            0 if self.is_interaction => self.choose(&["Ω?", "directed"]).to_owned(),
            0..=5 => format!(
                "{} {} {}",
                self.generate_integer(depth),
                self.choose(&["=", "≠", "<", "<=", ">", "≥"]),
                self.generate_integer(depth)
            ),
            6 => format!("not ({})", self.generate_condition(depth - 1)),
            _ => format!(
                "({} {} {})",
                self.generate_condition(depth - 1),
                self.choose(&["and", "or"]),
                self.generate_condition(depth - 1)
            ),
        }
    }

    fn generate_block(&mut self, depth: usize) -> String {
        let outer_count = self.local_count;
        let block = (0..1 + self.sample_index(3)).map(|_| self.generate_statement(depth) + "\n").collect();
        self.local_count = outer_count;
        block
    }

    fn generate_statement(&mut self, depth: usize) -> String {
        match self.sample_index(if depth == 0 { 5 } else { 9 }) {
            0 => {
                let value = self.generate_integer(2);
                self.local_count += 1;
                format!("let t{} = {value}", self.local_count - 1)
            }
            1..=4 => {
                let (target, index) = self.generate_variable();
                let value = self.generate_integer(2);
                let Range { min, max } = self.ranges[index];
                match self.sample_index(12) {
                    0 => format!("{target} <- {} <- {value}", self.generate_variable().0),
                    1..=5 if max.len() == 1 => {
                        format!("{target} <- {min} + {value} mod ({max} - {min} + 1)")
                    }
                    _ => format!("{target} <- max({min}, min({max}, {value}))"),
                }
            }
            5 if self.coin_count < MAX_COINS => {
                self.coin_count += 1;
                format!(
                    "with probability {} then\n{}end",
                    self.choose(&["1/2", "0.9", "1/N", "2/300"]),
                    self.generate_block(depth - 1)
                )
            }
            6 => format!("if {} then\n{}end", self.generate_condition(1), self.generate_block(depth - 1)),
            _ => {
                let [first, second] = [(); 2].map(|()| {
                    format!("if {} then\n{}", self.generate_condition(1), self.generate_block(depth - 1))
                });
                format!("{first}else {second}else\n{}end", self.generate_block(depth - 1))
            }
        }
    }
}
