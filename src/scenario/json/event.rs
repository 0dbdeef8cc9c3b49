//! An event as JSON: `{"at": 120, "kind": "crash", "agent": 3}`.

use serde::Deserialize;
use serde_json::{Value, json};

use super::integer::{Integer, StateJson, integer_to_json, state_from_json, state_to_json};
use crate::graph::Agent;
use crate::limits::MAX_COUNT;
use crate::protocol::{FaultPreset, ProtocolKind};
use crate::scenario::ScenarioError;
use crate::simulation::{Event, EventKind};

const VALID_FORMS: &str = "`scramble` takes `agents` or nothing; `set` takes `agent` and `state`; `leader`, \
                           `false-id`, `virus` and `crash` take `agent`; `interact` takes `arc`, and may take `count`";

/// The fields that an event can have. Their names are a stored format.
#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "an event, which is an object with `at` and `kind`")]
pub(super) struct EventJson {
    at: Integer<u128>,
    kind: String,
    agent: Option<Integer<Agent>>,
    agents: Option<Vec<Integer<Agent>>>,
    state: Option<StateJson>,
    arc: Option<[Integer<Agent>; 2]>,
    count: Option<Integer<u128>>,
    #[serde(default, rename = "demonstration")]
    pub(super) is_demonstration: bool,
}

impl EventJson {
    /// Checks that the fields fit the kind of event.
    pub(super) fn into_event(self, protocol: &ProtocolKind) -> Result<Event, ScenarioError> {
        let Self { at: Integer(at), kind, agent, agents, state, arc, count, .. } = self;
        let kind = kind.to_ascii_lowercase();
        let agent = agent.map(|agent| agent.0);
        let agents = agents.map(|agents| agents.into_iter().map(|agent| agent.0).collect());
        let count = count.map(|count| count.0);
        if at.max(count.unwrap_or(0)) > MAX_COUNT {
            return Err(ScenarioError::for_field("events", "a step or a count is above the limit of 10^36"));
        }
        let preset = FaultPreset::ALL.into_iter().find(|preset| preset.name() == kind);
        let act = match (kind.as_str(), agent, agents, state, arc, count) {
            ("scramble", None, agents, None, None, None) => Some(EventKind::Scramble(agents)),
            ("set", Some(agent), None, Some(state), None, None) => {
                Some(EventKind::Set(agent, state_from_json(state, protocol)))
            }
            ("crash", Some(agent), None, None, None, None) => Some(EventKind::Crash(agent)),
            ("interact", None, None, None, Some(arc), count) => {
                Some(EventKind::Interact { arc: arc.map(|agent| agent.0), count: count.unwrap_or(1) })
            }
            (_, Some(agent), None, None, None, None) => preset.map(|preset| EventKind::Preset(agent, preset)),
            _ => None,
        };
        let Some(act) = act else {
            let message = format!("the `{kind}` at step {at} is not understood: {VALID_FORMS}");
            return Err(ScenarioError::for_field("events", message));
        };
        Ok(Event { step: at, kind: act })
    }
}

/// Returns `event` as a scenario file lists it.
pub(crate) fn event_to_json(Event { step: at, kind: act }: &Event) -> Value {
    let mut object = match act {
        EventKind::Scramble(None) => json!({ "kind": "scramble" }),
        EventKind::Scramble(Some(agents)) => json!({ "kind": "scramble", "agents": agents }),
        EventKind::Set(agent, state) => {
            json!({ "kind": "set", "agent": agent, "state": state_to_json(state) })
        }
        EventKind::Preset(agent, preset) => json!({ "kind": preset.name(), "agent": agent }),
        EventKind::Crash(agent) => json!({ "kind": "crash", "agent": agent }),
        EventKind::Interact { arc, count } => {
            json!({ "kind": "interact", "arc": arc, "count": integer_to_json(*count as i128) })
        }
    };
    object["at"] = at.to_string().into();
    object
}
