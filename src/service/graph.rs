//! The worker that generates, lays out, measures and stores graphs.

use serde::{Deserialize, Serialize};

use super::host::{Host, NextWork, SLICE_MS, Service};
use super::throttle::{Throttle, ThrottleLimits};
use crate::editor::GraphDocument;
use crate::graph::{DiameterSearch, Point, Population};
use crate::layout::Layout;
use crate::scenario::{GraphSource, ScenarioError};
use crate::statistics::Bounds;
use crate::storage::{OpenResult, Opened, RequestId, StorageReply, StorageRequest};

/// Units of work between reads of the clock.
const WORK_PER_CHUNK: u64 = 300_000;
/// The most agents for which the page's thread builds a graph itself. It takes less than a frame at any density.
const MAX_INLINE_AGENTS: u32 = 200;
/// The largest count of agents plus edges for which the page's thread computes a diameter itself.
const MAX_INLINE_ELEMENTS: usize = 2000;
const REPORT_LIMITS: ThrottleLimits = ThrottleLimits { min_interval_ms: 60.0, cost_ratio: 40.0 };

/// What the page asks of the graph worker.
#[derive(Debug, Serialize, Deserialize)]
pub enum GraphRequest {
    /// Builds a graph.
    Open {
        /// Identifies the reply.
        request_id: RequestId,
        /// The key of the new document.
        key: u64,
        /// The graph. Any positions are in the layout's units.
        source: GraphSource,
    },
    /// Lays the graph out if it is large and unsettled, then finds its diameter. It cancels the previous analysis.
    Analyze(RequestId, Box<GraphDocument>),
    /// Reads or writes stored documents.
    Storage(StorageRequest),
}

/// What the graph worker replies.
#[derive(Debug, Serialize, Deserialize)]
pub enum GraphReply {
    /// The outcome of [`GraphRequest::Open`].
    Opened(RequestId, OpenResult),
    /// The layout so far.
    Positions {
        /// The ID of the analysis.
        request_id: RequestId,
        /// The position of each agent.
        points: Vec<Point>,
        /// Whether these positions are final.
        is_settled: bool,
    },
    /// The lower and the upper bound on the diameter so far.
    Diameter(RequestId, Bounds<u32>),
    /// The outcome of [`GraphRequest::Storage`].
    Storage(StorageReply),
}

/// The state of the graph worker.
#[derive(Default)]
pub struct GraphService {
    analysis: Option<Analysis>,
}

/// A [`GraphRequest::Analyze`] in progress.
struct Analysis {
    request_id: RequestId,
    drawing: GraphDocument,
    phase: Phase,
    report_throttle: Throttle,
}

enum Phase {
    Layout(Box<Layout>),
    Diameter { search: DiameterSearch, remaining_work: u64 },
}

impl Service for GraphService {
    const NAME: &str = "graph";
    type Request = GraphRequest;
    type Reply = GraphReply;

    fn handle_request(&mut self, request: GraphRequest, host: &impl Host<GraphReply>) {
        match request {
            GraphRequest::Open { request_id, key, source } => {
                host.send_reply(open_graph(request_id, key, source))
            }
            GraphRequest::Storage(request) => host.start_storage_request(request, GraphReply::Storage),
            GraphRequest::Analyze(request_id, drawing) => {
                // Frees the previous analysis before the new one allocates.
                self.analysis = None;
                let phase = Phase::start_layout(&drawing).or_else(|| Phase::start_diameter(&drawing));
                self.analysis = phase.map(|phase| Analysis {
                    request_id,
                    drawing: *drawing,
                    phase,
                    report_throttle: Throttle::default(),
                });
            }
        }
    }

    fn work(&mut self, host: &impl Host<GraphReply>) -> NextWork {
        self.analysis = self.analysis.take().and_then(|analysis| analysis.advance(host));
        if self.analysis.is_some() { NextWork::Now } else { NextWork::OnRequest }
    }
}

impl GraphRequest {
    /// Returns the reply if the request is so cheap that the page needs no worker for it.
    pub fn try_handle_inline(&self) -> Option<GraphReply> {
        match *self {
            Self::Open { request_id, key, ref source } => {
                let is_small = match source {
                    GraphSource::Generated(generator) => generator.node_count() <= MAX_INLINE_AGENTS,
                    GraphSource::Explicit(population) => {
                        population.graph.listed_edges().len() <= MAX_INLINE_ELEMENTS
                            && population.graph.node_count() <= MAX_INLINE_AGENTS
                    }
                };
                is_small.then(|| open_graph(request_id, key, source.clone()))
            }
            Self::Analyze(request_id, ref drawing) if drawing.element_count() <= MAX_INLINE_ELEMENTS => {
                let bounds = match Phase::start_diameter(drawing) {
                    Some(Phase::Diameter { mut search, remaining_work }) => {
                        search.advance(remaining_work);
                        search.bounds()
                    }
                    _ => drawing.metrics.diameter_bounds,
                };
                Some(GraphReply::Diameter(request_id, bounds))
            }
            Self::Analyze(..) | Self::Storage(_) => None,
        }
    }
}

fn open_graph(request_id: RequestId, key: u64, source: GraphSource) -> GraphReply {
    let drawing = create_drawing(key, source, |population| {
        GraphDocument::new(key, "From a link".to_owned(), population)
    });
    let result = drawing.map(|drawing| Some(Box::new(Opened { drawing, settings: None, summary: None })));
    GraphReply::Opened(request_id, result)
}

/// Runs the generator of `source`, or passes its explicit population to `from_population`.
pub(super) fn create_drawing(
    key: u64,
    source: GraphSource,
    from_population: impl FnOnce(Population) -> GraphDocument,
) -> Result<GraphDocument, ScenarioError> {
    match source {
        GraphSource::Generated(generator) => Ok(GraphDocument::from_generator(key, generator)?),
        explicit => explicit.into_population().map(from_population),
    }
}

impl Phase {
    /// Returns `None` if `drawing` is settled, or is small enough for the page to lay out.
    fn start_layout(drawing: &GraphDocument) -> Option<Self> {
        drawing.needs_worker_layout().then(|| Self::Layout(Box::new(drawing.start_layout())))
    }

    /// Returns `None` if the diameter is known, or no run is possible on the graph.
    fn start_diameter(drawing: &GraphDocument) -> Option<Self> {
        let is_known = drawing.metrics.diameter_bounds.get_exact().is_some();
        (!is_known && drawing.find_run_error().is_none()).then(|| Self::Diameter {
            search: DiameterSearch::new(drawing.graph()),
            remaining_work: DiameterSearch::compute_work_limit(drawing.graph()),
        })
    }

    fn is_done(&self) -> bool {
        match self {
            Self::Layout(layout) => layout.is_settled(),
            Self::Diameter { search, remaining_work } => {
                search.get_exact_diameter().is_some() || *remaining_work == 0
            }
        }
    }

    fn advance(&mut self) {
        match self {
            Self::Layout(layout) => layout.advance(WORK_PER_CHUNK),
            Self::Diameter { search, remaining_work } => {
                *remaining_work = remaining_work.saturating_sub(search.advance(WORK_PER_CHUNK));
            }
        }
    }

    fn build_report(&self, request_id: RequestId) -> GraphReply {
        match self {
            Self::Layout(layout) => GraphReply::Positions {
                request_id,
                points: layout.positions().to_vec(),
                is_settled: layout.is_settled(),
            },
            Self::Diameter { search, .. } => GraphReply::Diameter(request_id, search.bounds()),
        }
    }
}

impl Analysis {
    /// Works for one slice, and reports if that is due. Returns `None` when the last phase has ended.
    fn advance(mut self, host: &impl Host<GraphReply>) -> Option<Self> {
        let deadline_ms = host.now_ms() + SLICE_MS;
        while !self.phase.is_done() && host.now_ms() < deadline_ms {
            self.phase.advance();
        }
        let is_done = self.phase.is_done();
        if is_done || self.report_throttle.is_due(host) {
            self.report_throttle
                .run(host, REPORT_LIMITS, || host.send_reply(self.phase.build_report(self.request_id)));
        }
        if !is_done {
            return Some(self);
        }
        let Phase::Layout(layout) = self.phase else { return None };
        // Frees the layout before the search allocates.
        drop(layout);
        Some(Self { phase: Phase::start_diameter(&self.drawing)?, ..self })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::service::test_host::TestHost;

    #[test]
    fn only_small_graphs_are_opened_inline() {
        let create_request = |generator: &str| GraphRequest::Open {
            request_id: 1,
            key: 1,
            source: GraphSource::Generated(generator.parse().unwrap()),
        };
        assert!(matches!(
            create_request("ring:200").try_handle_inline(),
            Some(GraphReply::Opened(1, Ok(Some(_))))
        ));
        assert!(create_request("ring:201").try_handle_inline().is_none());
    }

    #[test]
    fn analysis_reports_the_exact_diameter_and_ends() {
        let mut drawing = GraphDocument::from_generator(1, "ring:10".parse().unwrap()).unwrap();
        drawing.metrics.diameter_bounds = Bounds { lower: 1, upper: 9 };
        let host = TestHost::new();
        let mut service = GraphService::default();
        service.handle_request(GraphRequest::Analyze(3, Box::new(drawing)), &host);
        assert_eq!(service.work(&host), NextWork::OnRequest);
        assert!(matches!(host.pop_reply(), Some(GraphReply::Diameter(3, Bounds { lower: 5, upper: 5 }))));
    }
}
