//! Reusable controls and text formatting, from which the panels are built.

mod button;
mod context_restore;
mod element_size;
mod field;
mod icon;
mod menu;
mod output;
mod pseudocode;
mod select;
mod text;

pub use button::{IconButton, ToggleLabels, render_toggle};
pub use context_restore::use_context_restore_count;
pub use element_size::use_element_size;
pub use field::{Field, SettingField, render_setting_error};
pub use icon::Icon;
pub use menu::Menu;
pub use output::{ReadoutValue, render_error, render_plot, render_readout};
pub use pseudocode::{is_keyword, render_pseudocode};
pub use select::{OptionGroup, Select};
pub use text::{render_notation, render_parameter_symbol, render_protocol_title, render_questions};
