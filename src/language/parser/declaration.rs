//! Parses a whole program: a sequence of declarations, each of which opens with its own keyword.

use super::listing::{assign_bit_indices, attach_sentences};
use super::state::{ParseResult, Parser, Scope, check_limit};
use crate::language::ast::{
    DisplayVariables, Domain, Expr, ExprKind, Formula, Program, VariableDeclaration, list_expressions,
};
use crate::language::diagnostic::{Diagnostic, SourceLocation};
use crate::language::lexer::{DECLARATION_KEYWORDS, Token, TokenKind};
use crate::language::limits::{
    MAX_NAMED_VALUES, MAX_PARAMETERS, MAX_SOURCE_BYTES, MAX_TITLE_LENGTH, MAX_VARIABLES,
};
use crate::language::preset::{FaultPreset, StartPreset};
use crate::language::typography::check_unambiguous;
use crate::number_format;

/// The keys that a scenario has beside its parameters, so that no parameter may be named like one.
const SCENARIO_FIELDS: [&str; 4] = ["protocol", "graph", "start", "seed"];
/// The declarations that may occur at most once.
const UNIQUE_DECLARATIONS: [&str; 5] = ["protocol", "leader", "correct", "safe", "interaction"];

impl Program {
    /// Parses and checks `source`, whose lines must end with `\n` alone, as
    /// [`normalize_source`](crate::language::normalize_source) leaves them. Returns the first error, if any.
    ///
    /// ```
    /// use tenure::language::Program;
    ///
    /// let source = "variable boss in 0..1\nleader when boss\ninteraction\n  if x.boss then y.boss <- 0";
    /// let program = Program::parse(source).unwrap();
    /// assert_eq!(program.variables[0].name, "boss");
    ///
    /// let error = Program::parse(&source.replace("<-", "=")).unwrap_err();
    /// assert_eq!(error.to_string(), "line 4, column 25: expected `←` or `<-`, but found `=`");
    /// ```
    pub fn parse(source: &str) -> Result<Self, Diagnostic> {
        if source.len() > MAX_SOURCE_BYTES {
            let limit = number_format::format_grouped(MAX_SOURCE_BYTES as u128);
            return Err(SourceLocation::START
                .to_diagnostic(format!("the text is longer than the limit of {limit} bytes")));
        }
        check_unambiguous(source)?;
        let mut parser = Parser::new(source);
        parser.parse_declarations()?;
        let mut program = parser.program;
        program.summary = extract_summary(source);
        assign_bit_indices(&mut program.listing);
        attach_sentences(&mut program, source);
        if program.display == DisplayVariables::default() {
            program.display = choose_default_display(&program);
        }
        Ok(program)
    }
}

/// Returns the first paragraph of the comment that opens `source` or follows its title.
fn extract_summary(source: &str) -> String {
    let paragraph: Vec<&str> = source
        .lines()
        .map(str::trim)
        .skip_while(|line| line.is_empty() || line.starts_with("protocol"))
        .map_while(|line| line.strip_prefix('#').or(line.strip_prefix("//")))
        .map(str::trim)
        .take_while(|comment| !comment.is_empty())
        .collect();
    paragraph.join(" ")
}

/// Chooses the display of a program without `show`: the first timer as the ring, and the first other variable
/// that is not a flag as the colour. Without a leader, a flag will do.
fn choose_default_display(program: &Program) -> DisplayVariables {
    let variables = &program.variables;
    let ring = variables.iter().position(|variable| variable.name.starts_with("timer"));
    let mut candidates = (0..variables.len()).filter(|&index| Some(index) != ring);
    let mut colour = candidates.clone().find(|&index| !matches!(variables[index].domain, Domain::Flag));
    if colour.is_none() && !program.has_leader {
        colour = candidates.next();
    }
    DisplayVariables { ring, colour, ..DisplayVariables::default() }
}

impl Parser<'_> {
    /// Parses declarations up to the end of the source, and checks that the required ones are present.
    fn parse_declarations(&mut self) -> ParseResult<()> {
        let mut seen_keywords = Vec::new();
        while self.peek().kind != TokenKind::End {
            if !DECLARATION_KEYWORDS.contains(&self.peek().canonical) {
                let expected = format!("a line that begins with one of {}", DECLARATION_KEYWORDS.join(", "));
                return Err(self.report_expected(&expected));
            }
            let keyword = self.next_token();
            if UNIQUE_DECLARATIONS.contains(&keyword.canonical) && seen_keywords.contains(&keyword.canonical)
            {
                return Err(keyword
                    .location
                    .to_diagnostic(format!("a protocol has only one `{}`", keyword.text)));
            }
            seen_keywords.push(keyword.canonical);
            self.parse_declaration(keyword)?;
            // A section without `end` has already consumed its last newline.
            if self.peek_previous().kind != TokenKind::Newline {
                self.expect_line_end()?;
            }
        }
        let required =
            [("variable", "a variable, such as `variable boss in 0..1`"), ("interaction", "`interaction`")];
        for (keyword, description) in required {
            if !seen_keywords.contains(&keyword) {
                return Err(self.report_expected(description));
            }
        }
        self.check_oracle_has_leader()
    }

    /// Ω? tells whether there is a leader, so it needs a leader condition.
    fn check_oracle_has_leader(&self) -> ParseResult<()> {
        let expressions = list_expressions(&self.program.interaction);
        match expressions.iter().find(|expr| expr.contains(&|kind| matches!(kind, ExprKind::Oracle))) {
            Some(expr) if !self.program.has_leader => Err(expr
                .location
                .to_diagnostic("`Ω?` tells whether there is a leader, so the text needs `leader when …`")),
            _ => Ok(()),
        }
    }

    /// Parses the rest of the declaration that `keyword` opens.
    fn parse_declaration(&mut self, keyword: Token) -> ParseResult<()> {
        match keyword.canonical {
            "protocol" => self.parse_title()?,
            "parameter" => self.parse_parameter()?,
            "variable" => self.parse_variable_declaration()?,
            "assume" => {
                let assumption = self.parse_formula("", Scope::Theorem, Self::parse_condition)?;
                self.program.assumptions.push(assumption);
            }
            "bound" => self.parse_bound()?,
            "leader" => {
                self.expect("when")?;
                self.program.leader_condition = self.parse_in_scope(Scope::Agent, Self::parse_condition)?;
                self.program.has_leader = true;
            }
            "correct" => self.program.correct_condition = Some(self.parse_population_condition()?),
            "safe" => self.program.safe_condition = Some(self.parse_population_condition()?),
            "predicate" => self.parse_predicate()?,
            "plot" => self.parse_plot()?,
            "show" => self.parse_show()?,
            "start" => self.parse_start()?,
            "plant" => self.parse_fault()?,
            "interaction" => self.program.interaction = self.parse_section(Scope::Interaction)?,
            other => unreachable!("`{other}` is not a declaration keyword"),
        }
        Ok(())
    }

    fn parse_title(&mut self) -> ParseResult<()> {
        let title = self.parse_string("a title")?;
        if !title.is_empty() {
            self.program.title = Some(title);
        }
        Ok(())
    }

    /// Parses a string literal, and returns its trimmed text. `description` names it in an error.
    pub(super) fn parse_string(&mut self, description: &str) -> ParseResult<String> {
        if self.peek().kind != TokenKind::StringLiteral {
            return Err(self.report_expected(&format!("{description} in double quotes")));
        }
        let token = self.next_token();
        let text = token.text.trim_matches('"').replace(char::is_control, " ");
        check_limit(
            text.chars().count(),
            MAX_TITLE_LENGTH,
            &format!("characters in {description}"),
            token.location,
        )?;
        Ok(text.trim().to_owned())
    }

    /// Parses `convergence "notation" = expression`, or the same with `holding`.
    fn parse_bound(&mut self) -> ParseResult<()> {
        let measure = self.peek();
        if !self.accept("convergence") && !self.accept("holding") {
            return Err(self.report_expected("convergence or holding"));
        }
        let notation = self.parse_string("the bound's notation")?;
        self.expect("=")?;
        let formula = self.parse_formula(&notation, Scope::Theorem, Self::parse_expression)?;
        let program = &mut self.program;
        let bound = if measure.canonical == "holding" {
            &mut program.holding_bound
        } else {
            &mut program.convergence_bound
        };
        if bound.replace(formula).is_some() {
            return Err(measure
                .location
                .to_diagnostic(format!("a protocol has only one `bound {}`", measure.text)));
        }
        Ok(())
    }

    /// Parses an expression in `scope` with `parse`, and keeps its source.
    pub(super) fn parse_formula(
        &mut self,
        name: &str,
        scope: Scope,
        parse: fn(&mut Self) -> ParseResult<Expr>,
    ) -> ParseResult<Formula> {
        let start_position = self.position;
        let expr = self.parse_in_scope(scope, parse)?;
        Ok(Formula { name: name.to_owned(), text: self.get_source_since(start_position).to_owned(), expr })
    }

    fn parse_parameter(&mut self) -> ParseResult<()> {
        let name = self.parse_new_name("the parameter's name")?;
        check_limit(self.program.parameters.len() + 1, MAX_PARAMETERS, "parameters", name.location)?;
        if SCENARIO_FIELDS.contains(&name.canonical) {
            let message = format!("`{}` is a field of a scenario; choose another name", name.text);
            return Err(name.location.to_diagnostic(message));
        }
        self.expect("=")?;
        let parameter = self.parse_formula(name.canonical, Scope::Constant, Self::parse_expression)?;
        self.program.parameters.push(parameter);
        Ok(())
    }

    fn parse_variable_declaration(&mut self) -> ParseResult<()> {
        let name = self.parse_new_name("the variable's name")?;
        let index = self.program.variables.len();
        check_limit(index + 1, MAX_VARIABLES, "variables", name.location)?;
        self.expect("in")?;
        // The variable is declared before its domain is parsed, so that no named value can have its name.
        self.program.variables.push(VariableDeclaration {
            name: name.canonical.to_owned(),
            location: name.location,
            domain: Domain::Flag,
        });
        self.program.variables[index].domain = if self.accept("identifiers") {
            Domain::Identifiers
        } else if self.accept("{") {
            self.parse_enumeration(index)?
        } else {
            self.parse_in_scope(Scope::Range, Self::parse_range)?
        };
        Ok(())
    }

    /// Parses `min..max`, or `[min, max]` as in the paper.
    fn parse_range(&mut self) -> ParseResult<Domain> {
        let has_brackets = self.accept("[");
        let min = self.parse_expression()?;
        self.expect(if has_brackets { "," } else { ".." })?;
        let max = self.parse_expression()?;
        if has_brackets {
            self.expect("]")?;
        }
        let is_flag = matches!((&min.kind, &max.kind), (ExprKind::Number(0), ExprKind::Number(1)));
        Ok(if is_flag { Domain::Flag } else { Domain::Range { min, max } })
    }

    /// Parses the named values of the variable at `variable_index`, up to and including the `}`.
    fn parse_enumeration(&mut self, variable_index: usize) -> ParseResult<Domain> {
        let mut names = Vec::new();
        while names.is_empty() || self.accept(",") {
            let name = self.parse_new_name("a name for a value (numbers are written as a range, `0..1`)")?;
            check_limit(names.len() + 1, MAX_NAMED_VALUES, "named values", name.location)?;
            names.push(name.canonical.to_owned());
            // Each name is declared at once, so that the next cannot repeat it.
            self.program.variables[variable_index].domain = Domain::Enumeration(names.clone());
        }
        self.expect("}")?;
        Ok(Domain::Enumeration(names))
    }

    /// Parses `variable as part`, one or more times with commas between.
    fn parse_show(&mut self) -> ParseResult<()> {
        loop {
            let variable = Some(self.parse_variable_name()?);
            self.expect("as")?;
            match self.peek().canonical {
                "colour" | "color" => self.program.display.colour = variable,
                "ring" => self.program.display.ring = variable,
                "virus" => self.program.display.virus = variable,
                "shield" => self.program.display.shield = variable,
                _ => return Err(self.report_expected("colour, ring, virus or shield")),
            }
            self.next_token();
            if !self.accept(",") {
                return Ok(());
            }
        }
    }

    /// Parses ASCII words and numbers that are joined by hyphens. `description` names them in the error.
    fn parse_hyphenated_name(&mut self, description: &str) -> ParseResult<String> {
        let is_segment = |token: Token| {
            matches!(token.kind, TokenKind::Identifier | TokenKind::Keyword | TokenKind::Number)
                && token.text.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_')
        };
        if !is_segment(self.peek()) {
            return Err(self.report_expected(description));
        }
        let mut name = self.next_token().text.to_owned();
        while is_segment(self.peek_nth(1)) && self.accept("−") {
            name.push('-');
            name.push_str(self.next_token().text);
        }
        Ok(name)
    }

    fn parse_start(&mut self) -> ParseResult<()> {
        let location = self.peek().location;
        let name = self.parse_hyphenated_name("the start's name, such as `all-leaders`")?;
        if name == StartPreset::Random.name() || self.program.starts.iter().any(|(other, _)| *other == name) {
            return Err(
                location.to_diagnostic(format!("there is already a start `{name}`; choose another name"))
            );
        }
        let body = self.parse_section(Scope::Start)?;
        self.program.starts.push((name, body));
        Ok(())
    }

    /// Parses a `plant` declaration.
    fn parse_fault(&mut self) -> ParseResult<()> {
        const EXPECTED: &str = "leader, false-id or virus";
        let location = self.peek().location;
        let name = self.parse_hyphenated_name(EXPECTED)?;
        let fault = match name.parse::<FaultPreset>() {
            Ok(fault) if self.program.faults.iter().all(|(other, _)| *other != fault) => fault,
            _ => {
                return Err(location
                    .to_diagnostic(format!("expected {EXPECTED}, each at most once, but found `{name}`")));
            }
        };
        let body = self.parse_section(Scope::Start)?;
        self.program.faults.push((fault, body));
        Ok(())
    }
}
