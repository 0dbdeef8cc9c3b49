//! Builds scenarios, and checks them.

use tenure::checker::{
    CheckError, CheckLimits, CheckOptions, CheckReport, GraphRange, GraphsReport, Time, plan_graphs,
    run_check,
};
use tenure::protocol::ProtocolKind;
use tenure::scenario::{Link, Scenario, Settings};

use crate::common::unwrap_scenario;

pub const EVERY_START: CheckOptions = CheckOptions { from_start: false, false_id_count: 1 };
pub const FROM_START: CheckOptions = CheckOptions { from_start: true, ..EVERY_START };

/// Returns the scenario of the link `fragment`, with `source` as its protocol.
pub fn create_scenario(source: &str, fragment: &str) -> Scenario {
    let protocol = ProtocolKind::from_source(source).unwrap_or_else(|error| panic!("{error}\n{source}"));
    unwrap_scenario(Link::parse_with_protocol(fragment, Some(protocol)))
}

pub fn try_check(scenario: &Scenario, options: CheckOptions) -> Result<CheckReport, CheckError> {
    run_check(scenario, options, CheckLimits::COMMAND_LINE, &mut |_| {})
}

pub fn check_scenario(scenario: &Scenario, options: CheckOptions) -> CheckReport {
    try_check(scenario, options).unwrap_or_else(|error| panic!("{error}"))
}

/// Checks `settings` on every connected graph of up to `max_node_count` agents.
pub fn check_graphs(
    settings: &Settings,
    max_node_count: u32,
    is_directed: bool,
    options: CheckOptions,
) -> GraphsReport {
    let range = GraphRange { max_node_count, is_directed };
    plan_graphs(settings, range, options, CheckLimits::COMMAND_LINE).unwrap().run(&mut |_| {}).unwrap()
}

/// Asserts that both are infinite, or that they differ by at most the relative `tolerance`.
#[track_caller]
pub fn assert_time(actual: Time, expected: f64, tolerance: f64, context: &str) {
    let is_close = match actual {
        Time::Infinite => expected.is_infinite(),
        Time::Finite(steps) => {
            expected.is_finite() && (steps.to_f64() - expected).abs() <= tolerance * expected
        }
    };
    assert!(is_close, "{}, expected {expected}: {context}", actual.to_f64());
}
