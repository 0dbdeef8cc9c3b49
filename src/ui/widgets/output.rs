//! Read-only elements: error messages, plots and numeric readouts. Each has a `data-testid`.

use yew::prelude::*;

/// Renders `message` as an alert.
pub fn render_error(message: impl ToString) -> Html {
    let message = AttrValue::from(message.to_string());
    html! { <p class="error" role="alert" data-testid="error" data-value={message.clone()}>{message}</p> }
}

/// Renders `svg` as an image with the accessible name `label`.
///
/// `svg` is inserted unchecked, so it must come from [`crate::chart::plot`] or [`crate::render::Figure`], which
/// escape their texts.
pub fn render_plot(test_id: &'static str, label: &str, svg: &str) -> Html {
    let svg = Html::from_html_unchecked(svg.to_owned().into());
    html! { <div class="inline-svg" role="img" aria-label={label.to_owned()} data-testid={test_id}>{svg}</div> }
}

/// A readout's value in both of its forms.
pub struct ReadoutValue {
    /// The unrounded value, for the `data-value` attribute.
    exact: String,
    /// The text that is displayed.
    formatted: String,
}

impl ReadoutValue {
    /// Creates a value that is displayed as `formatted`.
    pub fn new(exact: impl ToString, formatted: String) -> Self {
        Self { exact: exact.to_string(), formatted }
    }
}

/// Renders `value`, or a dash for `None`.
pub fn render_readout(test_id: &'static str, value: Option<ReadoutValue>) -> Html {
    let exact = value.as_ref().map(|value| value.exact.clone());
    let text = value.map_or("–".to_owned(), |value| value.formatted);
    html! { <span class="readout" data-testid={test_id} data-value={exact}>{text}</span> }
}
