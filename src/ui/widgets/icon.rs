//! Line icons as SVG paths in a 20 × 20 view box.

use yew::prelude::*;

/// An icon of the user interface.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Icon {
    /// A triangle that points right.
    Play,
    /// Two vertical bars.
    Pause,
    /// A triangle that points right, at a bar.
    Step,
    /// A triangle that points left, at a bar.
    Back,
    /// An anticlockwise arrow.
    Restart,
    /// A chevron that points down.
    ChevronDown,
    /// A die.
    Dice,
    /// Arrows in four directions.
    Move,
    /// A cursor in a dashed rectangle.
    Select,
    /// A pencil.
    Draw,
    /// An arrow that turns left.
    Undo,
    /// An arrow that turns right.
    Redo,
    /// A plus sign.
    Plus,
    /// A minus sign.
    Minus,
    /// The corners of a frame.
    Fit,
    /// Two sparkles.
    Tidy,
    /// A list with two columns.
    List,
    /// A pushpin.
    Pin,
    /// Two nodes and an edge.
    Join,
    /// Two opposite arrows.
    Reverse,
    /// A waste bin.
    Delete,
    /// A cross.
    Close,
    /// An arrow out of a tray.
    Open,
    /// Two chain links.
    Link,
}

impl Icon {
    /// Renders the icon as an inline SVG that is hidden from assistive technology.
    pub fn render(self) -> Html {
        let path = match self {
            Self::Play => "M6.5 4v12l10-6z",
            Self::Pause => "M5.5 4.5h2.5v11H5.5zM12 4.5h2.5v11H12z",
            Self::Step => "M5 5v10l7.5-5zM15 5v10",
            Self::Back => "M15 5v10l-7.5-5zM5 5v10",
            Self::Restart => "M4.5 7.5A6 6 0 1 1 4 11M4 3.5v4h4",
            Self::ChevronDown => "M6.5 8.5L10 12l3.5-3.5",
            Self::Dice => {
                "M6 3.5h8A2.5 2.5 0 0 1 16.5 6v8a2.5 2.5 0 0 1-2.5 2.5H6A2.5 2.5 0 0 1 3.5 14V6A2.5 2.5 0 0 1 6 3.5zM6.8 7h.4M9.8 10h.4M12.8 13h.4"
            }
            Self::Move => "M10 2.5v15M2.5 10h15M8 4.5l2-2 2 2M8 15.5l2 2 2-2M4.5 8l-2 2 2 2M15.5 8l2 2-2 2",
            Self::Select => {
                "M3.5 6V3.5H6M9 3.5h2M14 3.5h2.5V6M3.5 9v2M3.5 14v2.5H6M9.5 9.5l8 3-3.5 1.5-1.5 3.5z"
            }
            Self::Draw => "M3.5 16.5l1-4 9-9 3 3-9 9zM11.5 5.5l3 3",
            Self::Undo => "M7 4L3.5 7.5 7 11M3.5 7.5H12a4.25 4.25 0 0 1 0 8.5H8",
            Self::Redo => "M13 4l3.5 3.5L13 11M16.5 7.5H8A4.25 4.25 0 0 0 8 16h4",
            Self::Plus => "M10 4.5v11M4.5 10h11",
            Self::Minus => "M4.5 10h11",
            Self::Fit => "M3.5 7.5v-4h4M12.5 3.5h4v4M16.5 12.5v4h-4M7.5 16.5h-4v-4",
            Self::Tidy => {
                "M8.5 4.5l1.6 4.4 4.4 1.6-4.4 1.6-1.6 4.4-1.6-4.4-4.4-1.6 4.4-1.6zM15 2.5v4M13 4.5h4"
            }
            Self::List => "M4 5h3M10 5h6M4 10h3M10 10h6M4 15h3M10 15h6",
            Self::Pin => "M7 3.5h6M8 3.5V8l-2.5 4h9L12 8V3.5M10 12v5",
            Self::Join => "M6.5 13.5l7-7M3 15a2 2 0 1 0 4 0 2 2 0 1 0-4 0M13 5a2 2 0 1 0 4 0 2 2 0 1 0-4 0",
            Self::Reverse => "M4 7h12l-3-3M16 13H4l3 3",
            Self::Delete => "M4 6h12M8 6V3.5h4V6M5.5 6l.7 10.5h7.6L14.5 6",
            Self::Close => "M5.5 5.5l9 9M14.5 5.5l-9 9",
            Self::Open => "M10 12.5v-9M6.5 7L10 3.5 13.5 7M3.5 12.5v4h13v-4",
            Self::Link => {
                "M8.5 11.5a3.2 3.2 0 0 0 4.5 0L15.8 8.7a3.2 3.2 0 0 0-4.5-4.5L10.3 5.2M11.5 8.5a3.2 3.2 0 0 0-4.5 0L4.2 11.3a3.2 3.2 0 0 0 4.5 4.5l1-1"
            }
        };
        html! { <svg class="icon" viewBox="0 0 20 20" aria-hidden="true"><path d={path} /></svg> }
    }
}
