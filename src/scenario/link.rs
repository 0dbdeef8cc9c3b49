//! Links: typed, as in `#protocol=random&graph=ring:12&tmax=40`, or packed into one key.

use percent_encoding::{AsciiSet, CONTROLS, utf8_percent_encode};

use super::link_text::{Entry, normalize_link, split_entries};
use super::migration::{migrate_experiment_fields, migrate_graph, parse_version};
use super::packed::{PACKED_KEY, Unpacked, pack, unpack};
use super::view::list_view_keys;
use super::{GraphSource, Scenario, ScenarioError, Settings, Tab, View};
use crate::protocol::ProtocolKind;

/// The characters that would end a value, or that mail and chat programs alter.
const ESCAPED_CHARACTERS: &AsciiSet =
    &CONTROLS.add(b' ').add(b'"').add(b'#').add(b'%').add(b'&').add(b'<').add(b'>').add(b'`');

/// The first key of a link is within this many bytes.
const DETECTION_LENGTH: usize = 2000;

/// The values of a link that are valid, and an error for each that is not.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Link {
    /// The graph, if the link has a valid one.
    pub graph: Option<GraphSource>,
    /// The settings, with defaults for what the link omits.
    pub settings: Settings,
    /// The view, with defaults for what the link omits.
    pub view: View,
    /// Each invalid value as it was written, with its error.
    pub errors: Vec<(String, ScenarioError)>,
}

impl Link {
    /// Parses a whole link, or its fragment with or without the `#`. Typed keys override packed ones.
    /// What mail, Markdown or a PDF did to `text` is undone first.
    ///
    /// ```
    /// let link = tenure::scenario::Link::parse("#graph=ring:12&seed=7&tmax=many");
    /// assert_eq!((link.settings.seed, link.errors.len()), (7, 1));
    /// ```
    pub fn parse(text: &str) -> Self {
        Self::parse_with_protocol(text, None)
    }

    /// Parses as [`Self::parse`] does. `protocol`, if given, replaces the link's own.
    pub fn parse_with_protocol(text: &str, protocol: Option<ProtocolKind>) -> Self {
        let entries = normalize_link(text);
        let find_value = |key: &str| entries.iter().find(|entry| entry.key == key).map(|entry| &entry.value);
        let is_version_1 = find_value("version").is_some_and(|text| parse_version(text) == Ok(1));
        let mut link = Self::default();
        match find_value(PACKED_KEY).map(|value| unpack(value)) {
            Some(Ok(unpacked)) => link.apply_packed(unpacked),
            Some(Err(error)) => link.errors.push((String::new(), error)),
            None => {}
        }
        link.apply_typed(entries, protocol);
        if is_version_1 {
            link.migrate_from_version_1();
        }
        link
    }

    /// Returns whether `text` has the form of a link or of its fragment, whether or not its values are valid.
    pub fn is_link(text: &str) -> bool {
        normalize_link(text).first().is_some_and(|entry| {
            let is_key = |key: &str| key == entry.key;
            !entry.value.is_empty()
                && (list_link_keys().any(is_key) || Settings::list_standard_keys().any(is_key))
        })
    }

    /// Returns the normalized fragment of `text`, if that is a link and not a file that has a `#` and a `=`.
    pub fn find_fragment(text: &str) -> Option<String> {
        let start = &text[..text.floor_char_boundary(DETECTION_LENGTH)];
        // In Markdown's `[link](link)`, the second copy may be cut off before its first key.
        let first_copy = start.split("](").next()?;
        if !Self::is_link(start) && !Self::is_link(first_copy) {
            return None;
        }
        let entries = normalize_link(text);
        let is_one_word = !text.trim().contains(char::is_whitespace);
        let has_graph = entries.iter().any(|entry| entry.key == "graph" || entry.key == PACKED_KEY);
        let is_certain = is_one_word
            || start.trim_start().split('#').next()?.contains("://")
            || (has_graph && !start.trim_start().starts_with("# "));
        is_certain
            .then(|| join_entries(entries.iter().map(|entry| (&*entry.key, entry.value.clone())).collect()))
    }

    /// Returns the error of a packed scenario that cannot be read. Nothing of such a link should be opened.
    pub fn find_unpack_error(&self) -> Option<&ScenarioError> {
        self.errors.iter().map(|(_, error)| error).find(|error| error.is_for_field(PACKED_KEY))
    }

    /// Returns the fragment of a link, without its `#`. It is typed if possible, and otherwise packed.
    pub fn format_fragment(scenario: &Scenario, view: &View) -> String {
        Self::format_typed_fragment(scenario, view)
            .unwrap_or_else(|| format!("{PACKED_KEY}={}", pack(scenario, &join_entries(view.to_entries()))))
    }

    /// Returns the typed fragment, or `None` if the scenario has a listed graph or start, a text or events.
    fn format_typed_fragment(Scenario { graph, settings }: &Scenario, view: &View) -> Option<String> {
        let generator = graph.as_generator()?;
        if settings.start.name().is_none()
            || settings.protocol.is_user_defined()
            || !settings.events.is_empty()
        {
            return None;
        }
        let keys = settings.list_keys().into_iter();
        let mut entries: Vec<_> = keys.filter_map(|key| Some((key, settings.get_field(key)?))).collect();
        // The protocol comes first.
        entries.insert(1, ("graph", generator.to_string()));
        entries.extend(view.to_entries());
        Some(join_entries(entries))
    }

    fn apply_packed(&mut self, Unpacked { version, scenario, view_keys }: Unpacked) {
        self.graph = Some(scenario.graph);
        self.settings = scenario.settings;
        self.apply_entries(split_entries(&view_keys));
        if version == 1 {
            self.migrate_from_version_1();
        }
    }

    fn migrate_from_version_1(&mut self) {
        let Some(graph) = &mut self.graph else { return };
        migrate_graph(graph);
        if self.view.tab == Tab::Experiment || !self.view.experiment.is_empty() {
            migrate_experiment_fields(&mut self.view.experiment, graph);
        }
    }

    fn apply_typed(&mut self, mut entries: Vec<Entry>, protocol: Option<ProtocolKind>) {
        // The protocol is set first, since it decides which other keys are valid.
        let protocol_entries = entries.extract_if(.., |entry| entry.key == "protocol").collect();
        match protocol {
            Some(protocol) => self.settings.set_protocol(protocol),
            None => self.apply_entries(protocol_entries),
        }
        let setting_keys = self.settings.list_keys();
        let is_ambiguous = |entry: &mut Entry| {
            setting_keys.contains(&entry.key.as_str()) && list_link_keys().any(|key| key == entry.key)
        };
        for Entry { key, value } in entries.extract_if(.., is_ambiguous) {
            let message = format!(
                "`{key}` is both a key of links and a parameter of this protocol; rename the parameter, or set it in a scenario file"
            );
            self.errors.push((value, ScenarioError::new(message)));
        }
        self.apply_entries(entries);
    }

    fn apply_entries(&mut self, entries: Vec<Entry>) {
        let mut seen_keys = Vec::new();
        for Entry { key, value } in entries {
            let valid_keys: Vec<&str> = self
                .settings
                .list_keys()
                .into_iter()
                .chain(list_link_keys().map(|key| key as &str))
                .collect();
            let result = if !valid_keys.contains(&key.as_str()) {
                let message =
                    format!("`{key}` is not a key of a link; the keys are {}", valid_keys.join(", "));
                Err(ScenarioError::new(message))
            } else if seen_keys.contains(&key) {
                Err(ScenarioError::for_field(&key, "the link gives it twice"))
            } else if value.is_empty() {
                Err(ScenarioError::for_field(&key, "the link gives it no value"))
            } else {
                seen_keys.push(key.clone());
                self.set_field(&key, &value)
            };
            if let Err(error) = result {
                self.errors.push((value, error));
            }
        }
    }

    fn set_field(&mut self, key: &str, value: &str) -> Result<(), ScenarioError> {
        match key {
            "graph" => self.graph = Some(GraphSource::Generated(value.parse()?)),
            "version" => _ = parse_version(value)?,
            PACKED_KEY => {}
            _ if list_view_keys().any(|view_key| view_key == key) => self.view.set_field(key, value)?,
            _ => self.settings.set_field(key, value)?,
        }
        Ok(())
    }
}

/// Returns the keys that a link has besides those of its [`Settings`].
fn list_link_keys() -> impl Iterator<Item = &'static str> {
    ["graph", "version", PACKED_KEY].into_iter().chain(list_view_keys())
}

fn join_entries(entries: Vec<(&str, String)>) -> String {
    let format_entry =
        |(key, value): (&str, String)| format!("{key}={}", utf8_percent_encode(&value, ESCAPED_CHARACTERS));
    entries.into_iter().map(format_entry).collect::<Vec<_>>().join("&")
}
