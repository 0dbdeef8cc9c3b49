//! Parses `symmetric if`, which becomes a conditional in which each branch is followed by its mirror image.

use super::name::report_misuse;
use super::state::{ParseResult, Parser, Scope};
use crate::language::ast::{Branch, Expr, ExprKind, Guard, INITIATOR, RESPONDER, Statement};

impl Parser<'_> {
    /// Parses `symmetric` and the conditional after it. A final `else` is not mirrored.
    pub(super) fn parse_symmetric_conditional(&mut self) -> ParseResult<Statement> {
        let keyword = self.next_token();
        if self.scope != Scope::Interaction || self.is_in_symmetric_rule {
            return Err(report_misuse(
                keyword,
                "can be used only in the interaction, and not inside another",
            ));
        }
        self.is_in_symmetric_rule = true;
        let written_branches = self.parse_branches()?;
        self.is_in_symmetric_rule = false;

        let mut branches = Vec::new();
        for mut branch in written_branches {
            branches.push(branch.clone());
            match branch.guard {
                Guard::If(_) => {
                    self.mirror_branch(&mut branch)?;
                    branches.push(branch);
                }
                Guard::Coin(_) => {
                    let message =
                        "a branch of `symmetric if` needs a condition; put `with probability` inside one";
                    return Err(branch.location.to_diagnostic(message));
                }
                Guard::Else => {}
            }
        }
        Ok(Statement::Conditional(branches))
    }

    /// Exchanges x and y in `branch`, and gives it coins of its own.
    fn mirror_branch(&mut self, branch: &mut Branch) -> ParseResult<()> {
        match &mut branch.guard {
            Guard::If(condition) => mirror_expression(condition),
            Guard::Coin(index) => {
                *index = self.add_coin(self.program.coins[*index].clone(), branch.location)?
            }
            Guard::Else => {}
        }
        for statement in &mut branch.body {
            match statement {
                Statement::Assign { targets, value } => {
                    for (target, _) in targets {
                        exchange_agent(&mut target.agent);
                    }
                    mirror_expression(value);
                }
                Statement::Let { value, .. } => mirror_expression(value),
                Statement::Conditional(branches) => {
                    for inner_branch in branches {
                        self.mirror_branch(inner_branch)?;
                    }
                }
            }
        }
        Ok(())
    }
}

fn mirror_expression(expr: &mut Expr) {
    expr.update_leaves(&mut |leaf| match leaf {
        ExprKind::Id(agent) => exchange_agent(agent),
        ExprKind::Variable(reference) => exchange_agent(&mut reference.agent),
        _ => {}
    });
}

fn exchange_agent(agent: &mut usize) {
    *agent = if *agent == INITIATOR { RESPONDER } else { INITIATOR };
}
