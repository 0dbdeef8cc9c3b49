//! The worker of the Check view: exact checks, searches for the worst start, and the export for PRISM.

mod exact;
mod message;
mod outcome;
mod reporter;
mod search;
#[cfg(test)]
mod tests;
mod witness;

pub use message::{
    CheckAction, CheckOutcome, CheckPlan, CheckProgress, CheckReply, CheckRequest, OutcomeKind, Quantity,
    QuantityKind, ReducedInstance, StateRow, WatchTarget, Witness, WitnessDrawing,
};

use super::host::{Host, Service};
use crate::checker::export_prism;
use crate::scenario::CheckMode;
use reporter::Reporter;

/// The worker of the Check view. It has no state, since it handles each request to its end.
#[derive(Default)]
pub struct CheckService;

impl Service for CheckService {
    const NAME: &str = "check";
    type Request = CheckRequest;
    type Reply = CheckReply;

    fn handle_request(&mut self, request: CheckRequest, host: &impl Host<CheckReply>) {
        let send_reply = |reply| host.send_reply(reply);
        let reporter = &mut Reporter::new(host, &send_reply);
        let result = if request.action == CheckAction::ExportPrism {
            let model = export_prism(&request.scenario, exact::to_options(request.setup));
            model.map_err(|error| error.to_string()).map(|model| {
                host.send_text_file("model.prism", "text/plain", &model);
                None
            })
        } else if request.setup.mode == CheckMode::Search {
            search::search_worst_start(&request, reporter).map_err(|error| error.to_string())
        } else {
            exact::check_exactly(&request, reporter).map_err(|error| error.to_string())
        };
        host.send_reply(match result {
            Ok(Some(outcome)) => CheckReply::Finished(Box::new(outcome)),
            Ok(None) => CheckReply::Idle,
            Err(message) => CheckReply::Failed(message),
        });
    }
}
