//! An experiment: a scenario, what is measured, how often, and what is varied.

use std::collections::BTreeMap;

use super::sweep::{build_points, format_values};
use super::{MAX_TRIALS, Measure, Point, TrialCount, TrialRunner, Variation, compute_trial_seed};
use crate::number_format;
use crate::scenario::{Direction, GraphSource, GraphTransform, Scenario, ScenarioError};

/// The options of an experiment, by the keys of [`crate::scenario::EXPERIMENT_KEYS`], as they were written.
pub type Fields = BTreeMap<String, String>;

/// The value of `trials` that asks for the default.
const AUTOMATIC: &str = "auto";

/// A validated experiment.
#[derive(Clone, Debug, PartialEq)]
pub struct Experiment {
    /// What the points vary. It has no demonstration.
    pub scenario: Scenario,
    /// What each trial measures.
    pub measure: Measure,
    /// The number of trials at each point.
    pub trial_count: TrialCount,
    /// The last step of a trial. Without it, a trial ends at the default work limit.
    pub max_steps: Option<u128>,
    /// What is done to the graph of every point.
    pub transform: GraphTransform,
    /// The first runs along the x axis, and the others make the series.
    pub variations: Vec<Variation>,
    /// Every combination of the variations' values. The first variation changes fastest.
    pub points: Vec<Point>,
}

impl Experiment {
    /// Parses `fields`, and validates the settings of every point. No graph is built.
    ///
    /// A demonstration is removed from `scenario`, since its forced schedule is not what the scenario does.
    pub fn new(mut scenario: Scenario, fields: &Fields) -> Result<Self, ScenarioError> {
        scenario.settings = scenario.settings.without_demonstration();
        let variations = parse_variations(fields, &scenario)?;
        let points =
            build_points(&scenario, &variations).map_err(|cause| ScenarioError::for_field("vary", cause))?;
        let measure = match get_field(fields, "measure") {
            None => Measure::Convergence,
            Some(text) => Measure::parse(text, &points[0].protocol.definition().program)
                .map_err(|cause| ScenarioError::for_field("measure", cause))?,
        };
        Ok(Self {
            measure,
            trial_count: parse_trial_count(fields, points.len())?,
            max_steps: get_field(fields, "max-steps")
                .map(|text| parse_count("max-steps", text))
                .transpose()?,
            transform: parse_transform(fields, &scenario.graph)?,
            scenario,
            variations,
            points,
        })
    }

    /// Returns the fields from which [`Self::new`] gives this experiment again.
    pub fn to_fields(&self) -> Fields {
        let variations: Vec<String> = self.variations.iter().map(Variation::to_string).collect();
        let trial_count = match self.trial_count {
            TrialCount::Automatic => AUTOMATIC.to_owned(),
            TrialCount::Fixed(count) => count.to_string(),
        };
        let GraphTransform { direction, keeps_largest_component } = self.transform;
        let has_other_direction = direction != get_default_direction(&self.scenario.graph);
        let entries = [
            ("measure", Some(self.measure.to_string())),
            ("trials", Some(trial_count)),
            ("max-steps", self.max_steps.map(|steps| steps.to_string())),
            ("vary", variations.first().cloned()),
            ("compare", (variations.len() > 1).then(|| variations[1..].join(";"))),
            ("direction", has_other_direction.then(|| <&str>::from(direction).to_owned())),
            ("component", keeps_largest_component.then(|| "largest".to_owned())),
        ];
        entries.into_iter().filter_map(|(key, text)| Some((key.to_owned(), text?))).collect()
    }

    /// Formats the name of what is measured, for a heading.
    pub fn format_title(&self) -> String {
        self.measure.format_title(self.max_steps)
    }

    /// Returns whether anything is varied.
    pub fn is_sweep(&self) -> bool {
        !self.variations.is_empty()
    }

    /// Returns the varied values of `point`, as in `tmax=8, protocol=id`.
    pub fn format_point(&self, point: usize) -> String {
        format_values(&self.variations, &self.points[point].values)
    }

    /// Returns the whole scenario of `point`. It copies the events, and builds the graph if that is transformed.
    pub fn build_scenario(&self, point: usize) -> Result<Scenario, ScenarioError> {
        self.transform.apply(self.points[point].to_scenario(&self.scenario))
    }

    /// Returns the scenario that replays `trial`, counted from 0, of `point`.
    pub fn build_trial_scenario(&self, point: usize, trial: u32) -> Result<Scenario, ScenarioError> {
        let mut scenario = self.build_scenario(point)?;
        scenario.settings.seed = compute_trial_seed(scenario.settings.seed, trial);
        Ok(scenario)
    }

    /// Sets up `point` for its trials. Takes O(n + m).
    pub fn create_runner(&self, point: usize) -> Result<TrialRunner, ScenarioError> {
        self.build_scenario(point)
            .and_then(|scenario| TrialRunner::new(&scenario, self.measure.clone(), self.max_steps))
            .map_err(|error| self.add_point_context(point, error))
    }

    /// Finds the point of `other` that has the same trials as `point`, without building a graph.
    pub fn find_same_point(&self, point: usize, other: &Self) -> Option<usize> {
        let are_comparable = self.measure == other.measure
            && self.max_steps == other.max_steps
            && self.transform == other.transform
            && self.scenario.settings.events == other.scenario.settings.events;
        if !are_comparable {
            return None;
        }
        let own = &self.points[point];
        other.points.iter().position(|candidate| own.has_same_run(&self.scenario, candidate, &other.scenario))
    }

    /// In a sweep, prefixes `error` with the values of `point`.
    pub(super) fn add_point_context(&self, point: usize, error: ScenarioError) -> ScenarioError {
        if self.is_sweep() {
            ScenarioError::new(format!("with {}: {error}", self.format_point(point)))
        } else {
            error
        }
    }
}

/// Returns the trimmed text of `key`, unless it is missing or empty.
fn get_field<'a>(fields: &'a Fields, key: &str) -> Option<&'a str> {
    fields.get(key).map(|text| text.trim()).filter(|text| !text.is_empty())
}

fn parse_count(key: &str, text: &str) -> Result<u128, ScenarioError> {
    number_format::parse_count(text).map_err(|error| ScenarioError::for_field(key, error))
}

fn parse_variations(fields: &Fields, scenario: &Scenario) -> Result<Vec<Variation>, ScenarioError> {
    let mut variations: Vec<Variation> = Vec::new();
    for key in ["vary", "compare"] {
        for text in get_field(fields, key).into_iter().flat_map(|text| text.split(';')) {
            let variation = Variation::parse(text, &scenario.settings.protocol)
                .map_err(|cause| ScenarioError::for_field(key, cause))?;
            if variations.iter().any(|earlier| earlier.scenario_key() == variation.scenario_key()) {
                return Err(ScenarioError::for_field(key, format!("{} is varied twice", variation.key)));
            }
            variations.push(variation);
        }
    }
    Ok(variations)
}

fn parse_trial_count(fields: &Fields, point_count: usize) -> Result<TrialCount, ScenarioError> {
    let count = match get_field(fields, "trials") {
        None | Some(AUTOMATIC) => return Ok(TrialCount::Automatic),
        Some(text) => parse_count("trials", text)?,
    };
    if count == 0 {
        return Err(ScenarioError::for_field("trials", "there must be at least one"));
    }
    if count.saturating_mul(point_count as u128) > MAX_TRIALS.into() {
        let limit = number_format::format_grouped(MAX_TRIALS.into());
        return Err(ScenarioError::for_field(
            "trials",
            format!("an experiment has at most {limit}, over all its points"),
        ));
    }
    Ok(TrialCount::Fixed(count as u32))
}

/// A listed graph that is directed is compared with directed graphs.
fn get_default_direction(graph: &GraphSource) -> Direction {
    match graph {
        GraphSource::Explicit(population) if population.graph.is_directed() => Direction::Directed,
        _ => Direction::Unchanged,
    }
}

fn parse_transform(fields: &Fields, graph: &GraphSource) -> Result<GraphTransform, ScenarioError> {
    let direction = match get_field(fields, "direction") {
        None => get_default_direction(graph),
        Some(text) => text.parse().map_err(|_| {
            ScenarioError::for_field(
                "direction",
                format!("`{text}` is not one of directed, undirected, unchanged"),
            )
        })?,
    };
    let keeps_largest_component = match get_field(fields, "component") {
        None | Some("all") => false,
        Some("largest") => true,
        Some(text) => {
            return Err(ScenarioError::for_field(
                "component",
                format!("`{text}` is neither largest nor all"),
            ));
        }
    };
    Ok(GraphTransform { direction, keeps_largest_component })
}
