//! `tenure link`: prints the link that opens a scenario in the page.

use super::error::Error;
use super::input::ScenarioOptions;
use crate::limits::MAX_LINK_LENGTH;
use crate::number_format::{self, format_grouped};
use crate::scenario::Link;

#[derive(clap::Args)]
pub(super) struct Arguments {
    #[command(flatten)]
    input: ScenarioOptions,
    /// Open paused at this step
    #[arg(long, value_name = "STEP", value_parser = number_format::parse_count)]
    at: Option<u128>,
    /// Open in the compact view, for a frame or a slide
    #[arg(long)]
    embed: bool,
    /// The address of the page, to put before the fragment
    #[arg(long, value_name = "URL", default_value = "")]
    page: String,
}

/// Runs the command, and returns its output.
pub(super) fn execute(arguments: &Arguments, as_json: bool) -> Result<String, Error> {
    let (scenario, mut view) = arguments.input.read_scenario_for_link()?;
    // A scenario that cannot start is rejected here, rather than by whoever opens the link.
    scenario.create_run()?;
    view.at = arguments.at.or(view.at);
    view.embed |= arguments.embed;
    let fragment = Link::format_fragment(&scenario, &view);
    if fragment.len() > MAX_LINK_LENGTH {
        eprintln!(
            "This link has {} characters, and may be cut off when it is sent. A scenario file is safer.",
            format_grouped(fragment.len() as u128)
        );
    }
    Ok(if as_json {
        format!("{}\n", serde_json::json!({ "fragment": fragment }))
    } else {
        format!("{}#{fragment}\n", arguments.page)
    })
}
