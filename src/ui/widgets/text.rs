//! Formatting of mathematical notation, protocol titles and lists of questions.

use yew::prelude::*;

use crate::protocol::{ProtocolKind, get_parameter_symbol};
use crate::scenario::Tab;

/// Renders `text`, in which `_` starts a subscript that extends over the ASCII letters and digits after it.
pub fn render_notation(text: &str) -> Html {
    let mut parts = text.split('_');
    let prefix = parts.next().unwrap_or_default();
    let subscripted_parts = parts.map(|part| {
        let subscript_length = part.find(|c: char| !c.is_ascii_alphanumeric()).unwrap_or(part.len());
        let (subscript, suffix) = part.split_at(subscript_length);
        html! { <><sub>{subscript}</sub>{suffix}</> }
    });
    html! { <>{prefix}{for subscripted_parts}</> }
}

/// Renders the parameter `name` as a formula shows it.
pub fn render_parameter_symbol(name: &str) -> Html {
    render_notation(get_parameter_symbol(name))
}

/// Renders the title of `protocol`. Only a title that starts with `P_` gets a subscript.
pub fn render_protocol_title(protocol: &ProtocolKind) -> Html {
    let text = &*protocol.description().title;
    if text.starts_with("P_") { render_notation(text) } else { text.into() }
}

/// Renders `questions`, each with the fragment of the scenario that answers it in the view `tab`, as links.
pub fn render_questions(questions: &[(&'static str, &str)], tab: Tab) -> Html {
    let items = questions.iter().map(|&(question, fragment)| {
        html! { <li><a href={format!("#{fragment}&view={}", tab.name())}>{question}</a></li> }
    });
    html! { <ul>{for items}</ul> }
}
