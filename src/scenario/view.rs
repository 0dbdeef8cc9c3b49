//! The keys of a link that say how a run is shown, and which experiment or check is set up.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use strum::IntoStaticStr;

use super::ScenarioError;
use super::check_setup::{CHECK_KEYS, CheckSetup};
use super::error::{parse_choice, parse_count};
use super::observable_setup::{OBSERVABLE_KEYS, ObservableSetup};
use crate::graph::Agent;
use crate::graph::Point;
use crate::limits::MAX_COUNT;
use crate::number_format::parse_real;
use crate::simulation::Speed;

/// The keys of an experiment. [`crate::experiment::Experiment::new`] and the charts parse their values.
pub const EXPERIMENT_KEYS: [&str; 8] =
    ["measure", "trials", "max-steps", "vary", "compare", "direction", "component", "axes"];
/// The keys that say how a run is shown.
const DISPLAY_KEYS: [&str; 10] =
    ["view", "at", "speed", "skip", "embed", "scale", "unit", "agent", "colour", "frame"];
/// The bound on the magnitude of each number of a `frame`.
const MAX_FRAME_COORDINATE: f32 = 1e9;

/// Returns every key of a [`View`].
pub(super) fn list_view_keys() -> impl Iterator<Item = &'static str> {
    DISPLAY_KEYS.into_iter().chain(OBSERVABLE_KEYS).chain(EXPERIMENT_KEYS).chain(CHECK_KEYS)
}

/// One of the page's views.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, IntoStaticStr)]
#[strum(serialize_all = "lowercase")]
pub enum Tab {
    /// One run.
    #[default]
    Watch,
    /// Trials and sweeps.
    Experiment,
    /// The exact check, and the search for the worst start.
    Check,
    /// The editor of the protocol's text.
    Protocol,
}

impl Tab {
    /// Every view, in the order of the page's header.
    pub const ALL: [Self; 4] = [Self::Watch, Self::Experiment, Self::Check, Self::Protocol];

    /// Returns its value of the key `view`.
    pub fn name(self) -> &'static str {
        self.into()
    }

    /// Returns whether it displays the run.
    pub fn shows_run(self) -> bool {
        matches!(self, Self::Watch | Self::Protocol)
    }
}

/// How a link asks for its run to be shown.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct View {
    /// The view that is open.
    pub tab: Tab,
    /// The values of [`EXPERIMENT_KEYS`], as they were written.
    pub experiment: BTreeMap<String, String>,
    /// The options of the Check view. A stored bookmark may lack them.
    #[serde(default)]
    pub check: CheckSetup,
    /// The space-time diagram and the predicates of the Watch view. A stored bookmark may lack them.
    #[serde(default)]
    pub observables: ObservableSetup,
    /// The step to seek to and pause at.
    pub at: Option<u128>,
    /// The playback speed. Without it, the page chooses one from the graph's size.
    pub speed: Option<Speed>,
    /// Whether quiet stretches are skipped.
    pub skip: bool,
    /// Whether the compact view for a frame is shown.
    pub embed: bool,
    /// Whether the charts have a logarithmic time axis. Without it, the page chooses.
    pub logarithmic: Option<bool>,
    /// Whether the charts count steps divided by n.
    pub parallel_time: bool,
    /// The selected agent.
    pub agent: Option<Agent>,
    /// The variable that colours the agents.
    pub colour: Option<String>,
    /// The visible rectangle of the drawing.
    pub frame: Option<Frame>,
}

/// A rectangle in the drawing's coordinates. A link writes it as `x,y,width,height`.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Frame {
    /// The centre.
    pub centre: Point,
    /// The width and the height, both positive.
    pub size: Point,
}

impl Default for View {
    fn default() -> Self {
        Self {
            tab: Tab::Watch,
            experiment: BTreeMap::new(),
            check: CheckSetup::default(),
            observables: ObservableSetup::default(),
            at: None,
            speed: None,
            skip: true,
            embed: false,
            logarithmic: None,
            parallel_time: false,
            agent: None,
            colour: None,
            frame: None,
        }
    }
}

impl View {
    /// Sets `key`, which must be one of [`list_view_keys`], from `text`.
    pub(super) fn set_field(&mut self, key: &str, text: &str) -> Result<(), ScenarioError> {
        let parse_flag = |off: &'static str, on: &'static str| {
            parse_choice(key, text, [false, true], |is_on| if is_on { on } else { off })
        };
        match key {
            "view" => self.tab = parse_choice(key, text, Tab::ALL, Tab::name)?,
            "at" => self.at = Some(parse_count(key, text)?),
            "speed" => self.speed = Some(parse_speed(text)?),
            "skip" => self.skip = parse_flag("off", "on")?,
            "embed" => self.embed = parse_flag("0", "1")?,
            "scale" => self.logarithmic = Some(parse_flag("linear", "log")?),
            "unit" => self.parallel_time = parse_flag("steps", "parallel")?,
            "agent" => self.agent = Some(parse_count(key, text)?.try_into().unwrap_or(Agent::MAX)),
            "colour" => self.colour = Some(text.to_owned()),
            "frame" => self.frame = Some(parse_frame(text)?),
            _ if OBSERVABLE_KEYS.contains(&key) => self.observables.set_field(key, text)?,
            _ if CHECK_KEYS.contains(&key) => self.check.set_field(key, text)?,
            _ => _ = self.experiment.insert(key.to_owned(), text.to_owned()),
        }
        Ok(())
    }

    /// Returns the key and the text of each field that differs from its default.
    pub(super) fn to_entries(&self) -> Vec<(&'static str, String)> {
        let format_speed = |speed| match speed {
            Speed::Rate(rate) => rate.to_string(),
            Speed::Max => "max".to_owned(),
        };
        let entries = [
            ("view", (self.tab != Tab::Watch).then(|| self.tab.name().to_owned())),
            ("at", self.at.map(|step| step.to_string())),
            ("speed", self.speed.map(format_speed)),
            ("skip", (!self.skip).then(|| "off".to_owned())),
            ("embed", self.embed.then(|| "1".to_owned())),
            ("scale", self.logarithmic.map(|is_log| if is_log { "log" } else { "linear" }.to_owned())),
            ("unit", self.parallel_time.then(|| "parallel".to_owned())),
            ("agent", self.agent.map(|agent| agent.to_string())),
            ("colour", self.colour.clone()),
            ("frame", self.frame.map(format_frame)),
        ];
        let experiment = EXPERIMENT_KEYS.map(|key| (key, self.experiment.get(key).cloned()));
        let all_entries = entries
            .into_iter()
            .chain(self.observables.to_entries())
            .chain(experiment)
            .chain(self.check.to_entries());
        all_entries.filter_map(|(key, text)| Some((key, text?))).collect()
    }
}

fn format_frame(Frame { centre: [x, y], size: [width, height] }: Frame) -> String {
    format!("{x:.2},{y:.2},{width:.2},{height:.2}")
}

fn parse_frame(text: &str) -> Result<Frame, ScenarioError> {
    let parse_number =
        |word: &str| word.parse().ok().filter(|number: &f32| number.abs() < MAX_FRAME_COORDINATE);
    let numbers: Option<Vec<f32>> = text.split(',').map(parse_number).collect();
    match numbers.as_deref() {
        Some(&[x, y, width, height]) if width > 0.0 && height > 0.0 => {
            Ok(Frame { centre: [x, y], size: [width, height] })
        }
        _ => Err(ScenarioError::for_field("frame", format!("`{text}` is not x,y,width,height"))),
    }
}

fn parse_speed(text: &str) -> Result<Speed, ScenarioError> {
    match parse_real(text) {
        _ if text == "max" => Ok(Speed::Max),
        Some(rate) if rate > 0.0 && rate <= MAX_COUNT as f64 => Ok(Speed::Rate(rate)),
        _ => Err(ScenarioError::for_field(
            "speed",
            format!("`{text}` is neither max nor a number of steps a second"),
        )),
    }
}
