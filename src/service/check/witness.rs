//! Prepares a counterexample or a worst start for display: its drawing, its table of states and its link.

use super::message::{CheckAction, CheckRequest, StateRow, WatchTarget, Witness, WitnessDrawing};
use crate::editor::{EditorState, GraphDocument};
use crate::graph::{Agent, Point, Population};
use crate::limits::MAX_LINK_LENGTH;
use crate::protocol::Variable;
use crate::render::{DARK, LIGHT, Palette, Scene};
use crate::scenario::{GraphSource, Link, Scenario, ScenarioError, View};
use crate::simulation::{Simulation, StateGroup};

/// The most agents plus edges that are drawn.
const MAX_DRAWN_ELEMENTS: usize = 1500;
/// The area into which the graph is fitted, in CSS pixels. The drawing is cropped to the graph.
const VIEWPORT_SIZE: Point = [400.0, 380.0];

/// Returns the fragment that opens the start of `scenario` in the Watch view, paused at step 0.
pub(super) fn format_watch_fragment(scenario: &Scenario) -> String {
    Link::format_fragment(scenario, &View { at: Some(0), ..View::default() })
}

/// The start of a scenario, with what a result says about it.
pub(super) struct WitnessSource<'a> {
    pub title: &'a str,
    pub scenario: &'a Scenario,
    /// The request that it answers.
    pub request: &'a CheckRequest,
    /// The agents that keep it from converging.
    pub blocking_agents: &'a [Agent],
    pub sentences: Vec<String>,
}

impl<'a> WitnessSource<'a> {
    /// Creates a source without blocking agents or sentences.
    pub fn new(title: &'a str, scenario: &'a Scenario, request: &'a CheckRequest) -> Self {
        Self { title, scenario, request, blocking_agents: &[], sentences: Vec::new() }
    }

    /// Builds the graph and the configuration, and draws them. Takes O(n + m) beside the layout of a small graph.
    pub fn into_witness(self) -> Result<Witness, ScenarioError> {
        let document = match &self.scenario.graph {
            GraphSource::Generated(generator) => GraphDocument::from_generator(0, generator.clone())?,
            GraphSource::Explicit(population) => {
                GraphDocument::from_imported(0, String::new(), Population::clone(population))
            }
        };
        let run = self.scenario.settings.create_run(&document.population)?;
        let variables = run.engine().variables().to_vec();
        let groups = run.group_states(self.blocking_agents);
        let rows = groups.iter().map(|group| create_row(group, &variables, &document.population)).collect();
        let fragment = format_watch_fragment(self.scenario);
        let is_page_instance =
            self.request.action != CheckAction::RunReduced && !self.request.setup.mode.enumerates_graphs();
        let target = if fragment.len() > MAX_LINK_LENGTH && is_page_instance {
            WatchTarget::Start(self.scenario.settings.start.clone())
        } else {
            WatchTarget::Fragment(fragment)
        };
        let drawing = self.draw_configuration(document, &run);
        Ok(Witness {
            title: self.title.to_owned(),
            sentences: self.sentences,
            variables,
            rows,
            drawing,
            target,
        })
    }

    fn draw_configuration(&self, document: GraphDocument, run: &Simulation) -> Option<WitnessDrawing> {
        if document.element_count() > MAX_DRAWN_ELEMENTS {
            return None;
        }
        let mut editor = EditorState::new(document);
        editor.set_read_only(true);
        while editor.advance_layout(false) {}
        editor.resize_viewport(VIEWPORT_SIZE);
        let styles = run.engine().compute_styles(self.scenario.settings.protocol.find_colour_variable(None));
        let draw_svg = |palette: &'static Palette| {
            let scene = Scene {
                editor: &editor,
                styles: &styles,
                leaders: &[],
                interaction: None,
                palette,
                is_interactive: false,
            };
            let mut figure = scene.to_figure(MAX_DRAWN_ELEMENTS)?;
            scene.highlight_agents(&mut figure, self.blocking_agents);
            Some(figure.to_svg())
        };
        Some(WitnessDrawing { light_svg: draw_svg(&LIGHT)?, dark_svg: draw_svg(&DARK)? })
    }
}

fn create_row(group: &StateGroup, variables: &[Variable], population: &Population) -> StateRow {
    let values = variables.iter().zip(&group.values).map(|(variable, &value)| variable.format_value(value));
    StateRow {
        agents: group.format_agents(population),
        values: values.collect(),
        is_blocking: group.is_marked,
    }
}
