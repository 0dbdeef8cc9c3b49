//! The search for the leader with the least expected holding time, by successive halving.

use std::f64::consts::LN_10;
use std::ops::ControlFlow;

use super::candidates::LeaderCandidates;
use crate::estimate::bounds::{LeaderBounds, TermParameters};
use crate::estimate::input::EstimateInput;
use crate::estimate::log_estimate::{LogEstimate, compute_target_error};
use crate::estimate::model::{HoldingModel, Precision, convert_bound};
use crate::estimate::report::{HoldingTime, WorstLeader};
use crate::work::WorkMeter;

/// The number of leaders that rough estimates select for full ones.
const FINALIST_COUNT: usize = 3;
/// Each round keeps one leader in this many.
const ELIMINATION_FACTOR: usize = 3;
/// The work of one round, which its leaders share.
const ROUND_WORK: u64 = 200_000_000;
/// The first round takes no further leaders after this much work.
const MAX_FIRST_ROUND_WORK: u64 = 4_000_000_000;
/// A rough estimate stops at this many times the error of a full one.
const ROUGH_ERROR_MULTIPLE: f64 = 2.0;
/// Where the error of a full estimate exceeds this, the finalists cannot be told apart, and only one is estimated.
const MAX_RESOLVABLE_ERROR: f64 = 2.0;

/// A leader with its rough estimate.
struct Contender<'a> {
    leader: &'a LeaderBounds,
    model: HoldingModel<'a>,
    time: LogEstimate,
}

/// Returns the full estimate for one leader, unless `should_stop` accepts an intermediate one.
pub(in crate::estimate) async fn estimate_leader(
    input: &EstimateInput,
    leader: &LeaderBounds,
    parameters: TermParameters,
    effort: u32,
    should_stop: impl Fn(&HoldingTime) -> bool,
    meter: &WorkMeter,
) -> HoldingTime {
    let mut model = HoldingModel::new(input, leader, parameters.tmax, Precision::Full, meter).await;
    let check_progress = |model: &HoldingModel| {
        if should_stop(&model.report_holding_time(parameters)) {
            ControlFlow::Break(())
        } else {
            ControlFlow::Continue(())
        }
    };
    model.refine(parameters, effort, check_progress).await;
    model.report_holding_time(parameters)
}

/// Returns the leader whose interval reaches lowest. `default_holding` is the full estimate for the agent with the
/// smallest identifier.
pub(in crate::estimate) async fn find_worst_leader(
    input: &EstimateInput,
    candidates: &LeaderCandidates<'_>,
    parameters: TermParameters,
    default_holding: HoldingTime,
    effort: u32,
    meter: &WorkMeter,
) -> WorstLeader {
    let default_agent = input.default_leader.graph.leader;
    let floor = convert_bound(candidates.compute_floor(parameters));
    let mut worst = WorstLeader {
        agent: default_agent,
        holding: default_holding,
        is_exhaustive: candidates.is_complete,
        floor,
    };
    let may_be_worse = |leader: &LeaderBounds, worst: &WorstLeader| {
        leader.graph.leader != default_agent
            && leader.compute_floor(parameters) / LN_10 < worst.holding.lower_end()
    };
    let mut leaders = candidates.sort_by_floor(parameters);
    leaders.retain(|leader| may_be_worse(leader, &worst));
    if leaders.len() > FINALIST_COUNT {
        let selection = select_finalists(input, &leaders, parameters, meter).await;
        worst.is_exhaustive &= selection.is_exhaustive;
        leaders = selection.finalists;
    }
    for leader in leaders {
        if !may_be_worse(leader, &worst) {
            continue;
        }
        let is_clearly_longer = |holding: &HoldingTime| holding.lower_end() > worst.holding.log10_or_floor();
        let holding = estimate_leader(input, leader, parameters, effort, is_clearly_longer, meter).await;
        if holding.lower_end() < worst.holding.lower_end() {
            worst.agent = leader.graph.leader;
            worst.holding = holding;
        }
    }
    worst
}

struct Selection<'a> {
    /// The likeliest to be the worst is first.
    finalists: Vec<&'a LeaderBounds>,
    /// Whether every leader had a rough estimate.
    is_exhaustive: bool,
}

/// Selects those of `leaders`, which are sorted by their floors, whose rough estimates are least.
async fn select_finalists<'a>(
    input: &'a EstimateInput,
    leaders: &[&'a LeaderBounds],
    parameters: TermParameters,
    meter: &'a WorkMeter,
) -> Selection<'a> {
    let work_end = meter.spent() + MAX_FIRST_ROUND_WORK;
    let mut contenders = Vec::new();
    for &leader in leaders {
        if meter.spent() >= work_end {
            break;
        }
        let mut model = HoldingModel::new(input, leader, parameters.tmax, Precision::Rough, meter).await;
        let time =
            model.refine_roughly(parameters, ROUGH_ERROR_MULTIPLE, ROUND_WORK / leaders.len() as u64).await;
        contenders.push(Contender { leader, model, time });
    }
    let is_exhaustive = contenders.len() == leaders.len();
    loop {
        contenders.sort_by(|left, right| left.time.log.total_cmp(&right.time.log));
        if contenders.len() <= ELIMINATION_FACTOR * FINALIST_COUNT / 2 {
            break;
        }
        contenders.truncate(contenders.len().div_ceil(ELIMINATION_FACTOR).max(FINALIST_COUNT + 1));
        let work_limit = ROUND_WORK / contenders.len() as u64;
        for contender in &mut contenders {
            contender.time =
                contender.model.refine_roughly(parameters, ROUGH_ERROR_MULTIPLE, work_limit).await;
        }
    }
    let is_resolvable = compute_target_error(contenders[0].time.log) <= MAX_RESOLVABLE_ERROR;
    let count = if is_resolvable { FINALIST_COUNT } else { 1 };
    let mut finalists: Vec<&LeaderBounds> =
        contenders.iter().take(count).map(|contender| contender.leader).collect();
    // The floor ranks long graphs better than one noisy replicate does.
    if !finalists.iter().any(|finalist| finalist.graph.leader == leaders[0].graph.leader) {
        finalists.push(leaders[0]);
    }
    Selection { finalists, is_exhaustive }
}
