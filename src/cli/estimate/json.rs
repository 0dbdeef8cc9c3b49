//! The report of `tenure estimate --json`. `docs/estimate.md` lists its fields.

use serde_json::{Value, json};

use crate::estimate::{
    EstimateResult, HoldingTime, NoEstimateReason, Report, SimulatedTime, TmaxAdvice, WorstLeader,
};
use crate::protocol::EstimateCoverage;

/// Returns the report as one line of JSON.
pub(super) fn format_report(report: &Report, failure_link: Option<String>) -> String {
    let site = report.failure_site.as_ref();
    let mut object = encode_holding_time(&report.holding);
    object["leader"] = json!(report.leader);
    object["timer_parameter"] = json!(report.timer_parameter);
    object["coverage"] = json!(match report.coverage {
        EstimateCoverage::Complete => "complete",
        EstimateCoverage::UpperBound(_) => "upper bound",
        EstimateCoverage::LowerBound(_) => "lower bound",
    });
    object["caveat"] = json!(report.coverage.describe_caveat());
    object["worst"] = json!(report.worst_leader.as_ref().map(encode_worst_leader));
    object["paper_tmax"] = encode_tmax(report.paper_tmax);
    object["weak_spot"] = json!(site.map(|site| &site.agents));
    object["cause"] = json!(site.map(|site| <&str>::from(site.cause)));
    if let Some(link) = failure_link {
        object["failure"] = json!(link);
    }
    if !report.curve.is_empty() {
        let encode_point = |holding: &HoldingTime| {
            let mut point = encode_holding_time(holding);
            point["simulated"] = encode_simulated_time(report.find_simulated_time(holding.tmax));
            point
        };
        object["curve"] = report.curve.iter().map(encode_point).collect();
    }
    if let Some(advice) = &report.advice {
        object["design"] = encode_advice(advice);
    }
    format!("{object}\n")
}

/// A tmax is a string, since it may exceed 2⁵³.
fn encode_tmax(tmax: Option<u128>) -> Value {
    json!(tmax.map(|tmax| tmax.to_string()))
}

fn encode_simulated_time(time: Option<SimulatedTime>) -> Value {
    json!(time.map(|time| json!({ "log10_steps": time.log10, "interval": time.interval })))
}

fn encode_holding_time(holding: &HoldingTime) -> Value {
    let reason = match holding.result {
        EstimateResult::BoundsOnly(reason) => Some(reason.describe()),
        _ => None,
    };
    json!({
        "tmax": encode_tmax(Some(holding.tmax)),
        "log10_steps": if holding.result == EstimateResult::Infinite { json!("infinite") } else { json!(holding.log10()) },
        "interval": holding.interval(),
        "floor": holding.floor,
        "ceiling": holding.ceiling,
        "extrapolated": matches!(holding.result, EstimateResult::Estimate { is_extrapolated: true, .. }),
        "doubt": reason,
    })
}

fn encode_worst_leader(worst: &WorstLeader) -> Value {
    let mut object = encode_holding_time(&worst.holding);
    object["leader"] = json!(worst.agent);
    object["exhaustive"] = json!(worst.is_exhaustive);
    object["floor_for_any_leader"] = json!(worst.floor);
    object
}

fn encode_advice(advice: &TmaxAdvice) -> Value {
    json!({
        "wanted": advice.target_log10,
        "tmax": encode_tmax(advice.tmax),
        "too_small": encode_tmax(advice.too_small),
        "limited_by": advice.constraint.map(<&str>::from),
        "doubt": advice.undecided_reason.map(NoEstimateReason::describe),
        "proved_tmax": encode_tmax(advice.proved_tmax),
        "convergence": encode_simulated_time(advice.convergence),
        "paper_convergence": encode_simulated_time(advice.paper_convergence),
    })
}
