//! The example scenarios of the page's menu.

use super::{Link, ObservableSetup, Scenario, Settings, Tab, View};
use crate::protocol::ProtocolGroup;
use crate::simulation::Speed;

/// A scenario that shows one phenomenon, with its explanation.
#[derive(Debug, PartialEq)]
pub struct Example {
    /// Its name in the menu.
    pub title: &'static str,
    /// What to watch for. `_` starts a subscript.
    pub description: &'static str,
    json: &'static str,
    presentation: Presentation,
    /// The settings that the description does not depend on, or invites the reader to change.
    free_keys: &'static [&'static str],
}

/// The view that an example opens in.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Presentation {
    /// Its run plays at this speed.
    Watch(Speed),
    /// Its run plays at this speed, above the space-time diagram of the variable with this name.
    SpaceTime(Speed, &'static str),
    /// Every configuration is checked.
    Check,
}

impl Example {
    fn to_view(&self) -> View {
        match self.presentation {
            Presentation::Watch(speed) => View { speed: Some(speed), ..View::default() },
            Presentation::SpaceTime(speed, name) => {
                let observables =
                    ObservableSetup { diagram_variable: Some(name.to_owned()), ..Default::default() };
                View { speed: Some(speed), observables, ..View::default() }
            }
            Presentation::Check => View { tab: Tab::Check, ..View::default() },
        }
    }

    /// Returns whether its description is about what `tab` shows.
    pub fn is_described_in(&self, tab: Tab) -> bool {
        (tab == Tab::Check) == (self.presentation == Presentation::Check)
    }

    fn to_scenario(&self) -> Scenario {
        Scenario::from_json_text(self.json).expect("the JSON of an example is valid")
    }

    /// Returns the group of its protocol, under which the menu has it.
    pub fn find_group(&self) -> ProtocolGroup {
        self.to_scenario().settings.protocol.description().group.expect("an example has a bundled protocol")
    }

    /// Returns the fragment of its link, without the `#`.
    pub fn to_fragment(&self) -> String {
        Link::format_fragment(&self.to_scenario(), &self.to_view())
    }

    /// Returns whether the description, which is about the example's `original` settings, also holds for `settings`.
    pub fn describes(&self, original: &Settings, settings: &Settings) -> bool {
        let mut expected = original.clone();
        let can_follow = self
            .free_keys
            .iter()
            .all(|key| expected.set_field(key, &settings.get_field(key).unwrap_or_default()).is_ok());
        can_follow && expected == *settings
    }

    /// Returns the example that `link` opens, if any.
    pub fn from_link(link: &Link) -> Option<&'static Self> {
        let has_same_view = |example: &&Self| match example.presentation {
            Presentation::Watch(speed) => link.view.speed == Some(speed),
            Presentation::SpaceTime(..) => link.view.observables == example.to_view().observables,
            Presentation::Check => link.view.tab == Tab::Check,
        };
        EXAMPLES.iter().filter(has_same_view).find(|example| {
            let Scenario { graph, settings } = example.to_scenario();
            link.graph == Some(graph) && link.settings == settings
        })
    }
}

/// Every example, in the order of the menu, which is that of the groups of their protocols.
pub static EXAMPLES: [Example; 25] = [
    Example {
        title: "A first election",
        description: "Every agent starts as a leader. When two meet, both keep the smaller identifier that they know of. \
                Watch the blue of agent 0 spread until its crown is the only one left.",
        json: r#"{"graph": "regular:14,3@2"}"#,
        presentation: Presentation::Watch(Speed::Rate(5.0)),
        free_keys: &["seed"],
    },
    Example {
        title: "A false identifier dies out",
        description: "Everyone follows −1, which is nobody's identifier, so nobody refills the timers. Watch the rings drain. \
                When they run out the agents elect anew, and agent 0 wins.",
        json: r#"{"graph": "ring:10", "start": "false-id", "parameters": {"tmax": 40}}"#,
        presentation: Presentation::Watch(Speed::Rate(50.0)),
        free_keys: &["seed"],
    },
    Example {
        title: "The virus war",
        description: "These agents cannot read their numbers. Now and then a leader is lucky: it raises a shield and releases a virus, \
                which kills every leader without one. It takes more than one virus here before a single leader is left.",
        json: r#"{"protocol": "random", "graph": "grid:4x5", "parameters": {"tmax": 60, "tvirus": 8, "tshld": 80, "inverse_p": 80}}"#,
        presentation: Presentation::Watch(Speed::Rate(20.0)),
        free_keys: &[],
    },
    Example {
        title: "A leader falls",
        description: "With t_max at 14 in place of 384, a timer on the far side of the ring sometimes runs out, and a rival \
                appears. Each tooth of the holding chart is one term. Raise t_max a little, and terms grow a lot.",
        json: r#"{"graph": "ring:12", "start": "safe", "parameters": {"tmax": 14}}"#,
        presentation: Presentation::Watch(Speed::Rate(200.0)),
        free_keys: &["seed", "tmax"],
    },
    Example {
        title: "The leader crashes",
        description: "Agent 0 crashes at step 100, and nobody is told. Its identifier lives on as a false one until the timers \
                run out. Then agent 1 takes over.",
        json: r#"{"graph": "grid:3x4", "start": "safe", "parameters": {"tmax": 40}, "events": [{"at": 100, "kind": "crash", "agent": 0}]}"#,
        presentation: Presentation::Watch(Speed::Rate(50.0)),
        free_keys: &["seed"],
    },
    Example {
        title: "Timer waves",
        description: "The leader, at the top of the diagram, refills the timers. Each fresh value runs down the path as a slanted \
                wave, and ticks down on its way.",
        json: r#"{"graph": "path:40", "start": "safe"}"#,
        presentation: Presentation::SpaceTime(Speed::Rate(200.0), "timer"),
        free_keys: &["seed"],
    },
    Example {
        title: "A virus circles a ring",
        description: "With the paper's parameters a virus is rare, so the run skips to each. In the diagram it spreads both ways \
                round the ring from the leader, and fades as it ages.",
        json: r#"{"protocol": "random", "graph": "ring:30", "start": "safe"}"#,
        presentation: Presentation::SpaceTime(Speed::Rate(500.0), "timerV"),
        free_keys: &["seed"],
    },
    Example {
        title: "A hub rules for ever",
        description: "The hub of a star takes part in every interaction, so no timer ever ticks down. Even with t_max at 2, \
                it holds until the last step, 10³⁶.",
        json: r#"{"graph": "star:12", "parameters": {"tmax": 2}}"#,
        presentation: Presentation::Watch(Speed::Max),
        free_keys: &["seed"],
    },
    Example {
        title: "A directed graph",
        description: "An arc says who initiates, but both agents learn from a meeting. So the smallest identifier travels against \
                the arrows as well as along them. The theorems do not cover this case, yet agent 0 is elected.",
        json: r#"{"graph": "directed-ring:12"}"#,
        presentation: Presentation::Watch(Speed::Rate(5.0)),
        free_keys: &["seed"],
    },
    Example {
        title: "A flock of a thousand",
        description: "A thousand sensors each reach only their near neighbours. Camps form around small identifiers and swallow \
                one another, until all follow agent 0. Zoom in to see single agents.",
        json: r#"{"graph": "flock:1000"}"#,
        presentation: Presentation::Watch(Speed::Rate(2000.0)),
        free_keys: &["seed"],
    },
    Example {
        title: "Shields that never fall",
        description: "On a directed graph the paper lets a responder run lines 10–12 of P_RD, but not line 9. These two leaders \
                never initiate, so their shields never wear off, and both lead for ever. Choose P_RD, which adds line 9.",
        json: r#"{"protocol": "random-as-printed", "graph": {"nodes": 3, "edges": [[1, 0], [1, 2]], "directed": true},
            "parameters": {"tmax": 8, "tvirus": 4, "tshld": 8, "inverse_p": 30},
            "start": [{"alive": 1, "timerL": 8, "timerV": 0, "timerS": 8}, {"alive": 0, "timerL": 8, "timerV": 0, "timerS": 0},
                      {"alive": 1, "timerL": 8, "timerV": 0, "timerS": 8}]}"#,
        presentation: Presentation::Watch(Speed::Rate(10.0)),
        free_keys: &["seed"],
    },
    Example {
        title: "A check finds the erratum",
        description: "This is P_RD as the paper prints it, on a directed graph of three agents. Nobody says where to look: the \
                check tries every configuration, and finds some that never converge. Choose P_RD, which adds line 9, and all do.",
        json: r#"{"protocol": "random-as-printed", "graph": {"nodes": 3, "edges": [[1, 0], [1, 2]], "directed": true},
            "parameters": {"tmax": 3, "tvirus": 3, "tshld": 2, "inverse_p": 10}}"#,
        presentation: Presentation::Check,
        free_keys: &["seed", "start"],
    },
    Example {
        title: "Timers at one speed",
        description: "The agents of the clique meet far more often than those of the tail. But a timer falls only when its agent meets \
                the same partner twice running, so all rings drain alike, and t_max needs no Δ. Then agent 0 wins.",
        json: r#"{"protocol": "same-speed", "graph": "lollipop:7,5", "start": "false-id", "parameters": {"tmax": 48}}"#,
        presentation: Presentation::Watch(Speed::Rate(100.0)),
        free_keys: &["seed"],
    },
    Example {
        title: "A token in place of a coin",
        description: "There are no identifiers and no coins. Every agent starts with a token, and they walk and merge. When one \
                has rested long enough, the first leader that it visits raises a shield and releases the virus.",
        json: r#"{"protocol": "anonymous", "graph": "grid:3x4",
            "parameters": {"tmax": 100, "tvirus": 16, "tshld": 80, "trest": 60, "ttoken": 200}}"#,
        presentation: Presentation::Watch(Speed::Rate(20.0)),
        free_keys: &[],
    },
    Example {
        title: "Tokens collide",
        description: "Every leader starts with a black token. When two black ones meet, one turns white, and the first leader that \
                gets it resigns. One black token is left in the end, and so is one leader.",
        json: r#"{"protocol": "tokens", "graph": "grid:3x4"}"#,
        presentation: Presentation::Watch(Speed::Rate(5.0)),
        free_keys: &["seed"],
    },
    Example {
        title: "A leader that never settles",
        description: "Crowns walk at random and merge when they meet, so one bit is enough on any graph. The last crown keeps walking: \
                there is always one leader, but not always the same one.",
        json: r#"{"protocol": "walking-leader", "graph": "ring:12"}"#,
        presentation: Presentation::Watch(Speed::Rate(15.0)),
        free_keys: &["seed"],
    },
    Example {
        title: "Crowns climb a tree",
        description: "Each arc points from a parent to a child, and a child hands its crown to its parent. All crowns merge on their \
                way up, and the root, agent 0, keeps the last.",
        json: r#"{"protocol": "tree-oracle", "graph": {"nodes": 15, "directed": true, "edges": [[0, 1], [0, 2], [1, 3], [1, 4],
            [2, 5], [2, 6], [3, 7], [3, 8], [4, 9], [4, 10], [5, 11], [5, 12], [6, 13], [6, 14]]}}"#,
        presentation: Presentation::Watch(Speed::Rate(5.0)),
        free_keys: &["seed"],
    },
    Example {
        title: "Bullets and shields",
        description: "Leaders fire bullets against the arrows, and a bullet kills the first leader that it meets. Shields move along \
                the arrows and absorb bullets. In the end one leader is left, behind a shield that no bullet passes.",
        json: r#"{"protocol": "bullets", "graph": "directed-ring:12"}"#,
        presentation: Presentation::Watch(Speed::Rate(20.0)),
        free_keys: &["seed"],
    },
    Example {
        title: "Too far from a leader",
        description: "Nobody leads, and there is no oracle to say so. But each agent counts its distance from a leader, which grows \
                round the ring. At N an agent knows that there is none, and takes the crown.",
        json: r#"{"protocol": "distance", "graph": "directed-ring:10", "start": "no-leader"}"#,
        presentation: Presentation::Watch(Speed::Rate(10.0)),
        free_keys: &["seed"],
    },
    Example {
        title: "Elimination gets stuck",
        description: "When two leaders meet, one gives way. On a complete graph that leaves one. On this ring the last two are not \
                neighbours, so they never meet. Arbitrary graphs need more: identifiers, or a virus that travels.",
        json: r#"{"protocol": "elimination", "graph": "ring:8", "seed": 8}"#,
        presentation: Presentation::Watch(Speed::Rate(2.0)),
        free_keys: &[],
    },
    Example {
        title: "Leaders and minions",
        description: "Leaders count upwards. One that hears of a higher count becomes a minion, and spreads that count. So the last \
                two leaders need not meet, as they must under elimination.",
        json: r#"{"protocol": "leader-minion", "graph": "complete:24"}"#,
        presentation: Presentation::Watch(Speed::Rate(20.0)),
        free_keys: &["seed"],
    },
    Example {
        title: "An epidemic",
        description: "Agent 0 is infected, and an infected initiator infects its partner. On a grid the front moves at a steady speed. \
                Try complete:144, where the number of infected agents grows exponentially at first.",
        json: r#"{"protocol": "epidemic", "graph": "grid:12x12"}"#,
        presentation: Presentation::Watch(Speed::Rate(200.0)),
        free_keys: &["seed"],
    },
    Example {
        title: "A majority takes over",
        description: "Three in five agents start with opinion A. Two that disagree both become undecided, and the undecided adopt what \
                they hear. That widens the lead of A, until all agree.",
        json: r#"{"protocol": "majority", "graph": "complete:200", "start": "three-to-two"}"#,
        presentation: Presentation::Watch(Speed::Rate(200.0)),
        free_keys: &["seed"],
    },
    Example {
        title: "A majority of one",
        description: "Eight agents say A, and seven say B. Strong opinions cancel in pairs, so one strong A is left, and it walks \
                until it has converted every weak B. That is slow, but never wrong.",
        json: r#"{"protocol": "exact-majority", "graph": "grid:3x5"}"#,
        presentation: Presentation::Watch(Speed::Rate(20.0)),
        free_keys: &["seed"],
    },
    Example {
        title: "A clock made of epidemics",
        description: "Each colour is a phase, which spreads as an epidemic. When its own phase comes back to the driver, the agent \
                with the shield, it starts the next. So the agents keep time together, though none can count.",
        json: r#"{"protocol": "phase-clock", "graph": "complete:200"}"#,
        presentation: Presentation::Watch(Speed::Rate(500.0)),
        free_keys: &["seed"],
    },
];
