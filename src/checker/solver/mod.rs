//! Solves the linear system of one strongly connected component, without subtraction.
//!
//! The probability of leaving a component can be 10⁻¹⁰⁰ a step, which is lost in 1 − p. So it is kept as a number of
//! its own, and all operations are sums, products and quotients of non-negative numbers.

mod elimination;
mod iteration;
mod number;
mod pivots;
mod strategy;
mod system;

pub(super) use number::{Number, OutOfRange};
pub(super) use strategy::solve_system;
pub(super) use system::{RowBuilder, System};
