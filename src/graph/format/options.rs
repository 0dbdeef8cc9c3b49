//! What a user can settle about a file: its format, its columns and its header.

use serde::{Deserialize, Serialize};
use strum::{EnumString, IntoStaticStr, VariantArray};

const HEADER_PREFIX: &str = "header:";
const NO_HEADER_PREFIX: &str = "no-header:";

/// What the cells of a column are.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, EnumString, IntoStaticStr, VariantArray,
)]
#[strum(serialize_all = "lowercase", ascii_case_insensitive)]
pub enum ColumnRole {
    /// An end of the row's edge.
    End,
    /// A neighbour of the row's end, or nothing. As the last role, it also applies to all further columns.
    #[strum(to_string = "neighbour", serialize = "neighbor")]
    Neighbour,
    /// The weight of the edge.
    Weight,
    /// The time of the contact. Two such columns are a date and a time of day.
    Time,
    /// Nothing that is read.
    #[strum(to_string = "ignored", serialize = "ignore", serialize = "-")]
    Ignored,
}

impl ColumnRole {
    /// Returns its name in `--columns`.
    pub fn name(self) -> &'static str {
        self.into()
    }
}

/// Which columns of a table have the edges.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum ColumnSelection {
    /// The role of each column.
    Roles(Vec<ColumnRole>),
    /// The source and the target, each as a heading or as a column number from 1.
    Ends([String; 2]),
}

/// How to read a file. What is `None` is inferred from the content.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct ImportOptions {
    /// The name of a format in [`list_import_formats`](super::list_import_formats).
    pub format: Option<String>,
    /// The columns of a table.
    pub columns: Option<ColumnSelection>,
    /// Whether a table has a row of headings or counts above its data.
    pub has_header: Option<bool>,
    /// The name of a file in a zip archive, or of a sheet in a workbook.
    pub member: Option<String>,
    /// `Some(true)` makes each edge an arc from source to target, and `Some(false)` discards all directions.
    pub directed: Option<bool>,
}

impl ImportOptions {
    /// Sets the columns and the header from a value of `--columns`: `time,end,end`, `header:end,end`,
    /// `Mentor,Mentee` or `2,3`.
    pub fn set_columns(&mut self, text: &str) -> Result<(), String> {
        let mut list = text;
        if let Some(rest) = text.strip_prefix(HEADER_PREFIX) {
            self.has_header = Some(true);
            list = rest;
        } else if let Some(rest) = text.strip_prefix(NO_HEADER_PREFIX) {
            self.has_header = Some(false);
            list = rest;
        }
        let items: Vec<&str> = list.split(',').map(str::trim).collect();
        let roles = items.iter().map(|item| item.parse()).collect();
        self.columns = Some(match (roles, &items[..]) {
            (Ok(roles), _) => ColumnSelection::Roles(roles),
            (Err(_), &[source, target]) => ColumnSelection::Ends([source.to_owned(), target.to_owned()]),
            (Err(_), _) => {
                return Err(format!(
                    "`{text}` is neither a role for each column (end, neighbour, weight, time or ignored), \
                     nor the headings or numbers of two columns"
                ));
            }
        });
        Ok(())
    }

    /// Returns the role of each column, if they are given as roles.
    pub fn get_roles(&self) -> Option<&[ColumnRole]> {
        match &self.columns {
            Some(ColumnSelection::Roles(roles)) => Some(roles),
            _ => None,
        }
    }

    /// Returns the arguments of the command line that select these options, apart from the direction.
    pub fn format_flags(&self) -> String {
        let mut flags = Vec::new();
        if let Some(member) = &self.member {
            let printable = member.replace(char::is_control, "?");
            flags.push(format!("--member '{}'", printable.replace('\'', "'\\''")));
        }
        if let Some(format) = &self.format {
            flags.push(format!("--format {format}"));
        }
        if let Some(roles) = self.get_roles() {
            let prefix = match self.has_header {
                Some(true) => HEADER_PREFIX,
                Some(false) => NO_HEADER_PREFIX,
                None => "",
            };
            let names: Vec<&str> = roles.iter().map(|role| role.name()).collect();
            flags.push(format!("--columns {prefix}{}", names.join(",")));
        }
        flags.join(" ")
    }
}

/// One way to read a file that leaves several open.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Reading {
    /// The options that select it.
    pub options: ImportOptions,
    /// What it takes the file for, and the numbers of agents and edges that it gives.
    pub description: String,
}
