//! The packed form of a link: the version, a dot, and in URL-safe base64 the gzip of a line of view keys and a
//! scenario file.
//!
//! The gzip checksum covers both, so a truncated or altered link is rejected rather than opened as another one.

use std::io::{self, Read, Write};
use std::sync::Arc;

use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;
use flate2::Compression;
use flate2::read::GzDecoder;
use flate2::write::GzEncoder;

use super::migration::CURRENT_VERSION;
use super::{GraphSource, Scenario, ScenarioError};
use crate::graph::Population;
use crate::limits::MAX_BYTES;

/// The key of a link that holds the packed scenario.
pub(super) const PACKED_KEY: &str = "scenario";

/// Positions are rounded to about a pixel of a view of the whole graph. That is 1/100 of an edge up to this many
/// agents, and 1/20 beyond.
const SMALL_GRAPH_NODE_COUNT: u32 = 50;
const SMALL_GRAPH_RESOLUTION: f32 = 100.0;
const LARGE_GRAPH_RESOLUTION: f32 = 20.0;

/// The content of a packed link.
pub(super) struct Unpacked {
    /// The format version that it was written in. The scenario has been migrated, and the view keys have not.
    pub version: u32,
    pub scenario: Scenario,
    /// As in a typed link.
    pub view_keys: String,
}

/// Returns the value of [`PACKED_KEY`] for `scenario` and the single line `view_keys`.
pub(super) fn pack(scenario: &Scenario, view_keys: &str) -> String {
    let mut scenario = scenario.clone();
    if let GraphSource::Explicit(population) = &mut scenario.graph {
        round_positions(Arc::make_mut(population));
    }
    let mut encoder = GzEncoder::new(Vec::new(), Compression::best());
    let bytes = write!(encoder, "{view_keys}\n{}", scenario.to_json()).and_then(|()| encoder.finish());
    format!("{CURRENT_VERSION}.{}", URL_SAFE_NO_PAD.encode(bytes.expect("writing to a Vec cannot fail")))
}

fn round_positions(population: &mut Population) {
    let is_small = population.graph.node_count() <= SMALL_GRAPH_NODE_COUNT;
    let resolution = if is_small { SMALL_GRAPH_RESOLUTION } else { LARGE_GRAPH_RESOLUTION };
    for coordinate in population.positions.iter_mut().flatten().flatten() {
        *coordinate = (*coordinate * resolution).round() / resolution;
    }
}

/// Decodes the value of [`PACKED_KEY`]. Every error belongs to that key.
pub(super) fn unpack(text: &str) -> Result<Unpacked, ScenarioError> {
    let reject = |message: &str| ScenarioError::for_field(PACKED_KEY, message);
    let damaged = || {
        reject(
            "this link is cut off or damaged, so it was not opened; ask for the whole link, or for a scenario file",
        )
    };
    let (version, digits) = text.split_once('.').ok_or_else(damaged)?;
    let version = match version.parse() {
        Ok(version @ 1..=CURRENT_VERSION) => version,
        Ok(1..) => {
            return Err(reject("this link was made by a newer release of Tenure, so it was not opened"));
        }
        _ => return Err(damaged()),
    };
    let compressed = URL_SAFE_NO_PAD.decode(digits).map_err(|_| damaged())?;
    // The size is measured first, so that a small link cannot allocate more than the limit.
    let open_decoder = || GzDecoder::new(&compressed[..]).take(MAX_BYTES as u64 + 1);
    if io::copy(&mut open_decoder(), &mut io::sink()).map_err(|_| damaged())? > MAX_BYTES as u64 {
        return Err(reject("this link unpacks to more than the limit of 100 MB"));
    }
    let content = io::read_to_string(open_decoder()).map_err(|_| damaged())?;
    let (view_keys, json) = content.split_once('\n').ok_or_else(damaged)?;
    let scenario = Scenario::from_json_text(json).map_err(|error| reject(&error.to_string()))?;
    Ok(Unpacked { version, scenario, view_keys: view_keys.to_owned() })
}
