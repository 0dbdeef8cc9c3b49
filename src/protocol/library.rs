//! The list of bundled sources. Links refer to their names, so the behaviour of a source must never change.

use strum::VariantArray;

use super::parameters::ParameterKey;

/// Where the page offers a protocol.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Listing {
    /// As one of the main choices.
    Featured,
    /// In the menu of other protocols.
    Listed,
    /// Nowhere: it is the user's own, or a second name of a featured one.
    Unlisted,
}

/// A section of the library. The variants are in the order of the menus.
#[derive(Clone, Copy, Debug, PartialEq, Eq, VariantArray)]
pub enum ProtocolGroup {
    /// P_ID and P_RD.
    Paper,
    /// The later protocols of the paper's authors for the same problem.
    Successors,
    /// Elections on any graph, or on trees.
    GeneralGraphs,
    /// Elections on directed rings.
    DirectedRings,
    /// Elections on complete graphs.
    CompleteGraphs,
    /// Protocols that elect nobody.
    OtherProblems,
}

impl ProtocolGroup {
    /// Returns its heading.
    pub fn title(self) -> &'static str {
        match self {
            Self::Paper => "The paper",
            Self::Successors => "Its successors",
            Self::GeneralGraphs => "Elections on graphs and trees",
            Self::DirectedRings => "Elections on directed rings",
            Self::CompleteGraphs => "Elections on complete graphs",
            Self::OtherProblems => "Other problems",
        }
    }

    /// Returns the entries of the library that are in it.
    pub fn list_entries(self) -> impl Iterator<Item = &'static LibraryEntry> {
        LIBRARY.iter().filter(move |entry| entry.group == self)
    }
}

/// A bundled source, with what is known of it without parsing it.
#[derive(Debug)]
pub struct LibraryEntry {
    /// Its name in scenarios and links.
    pub name: &'static str,
    pub(super) source: &'static str,
    /// Its section of the library.
    pub group: ProtocolGroup,
    /// Where the page offers it.
    pub listing: Listing,
    /// The parameters that a scenario may set, whether or not the source declares them.
    pub(super) accepted_parameters: &'static [ParameterKey],
}

impl LibraryEntry {
    /// Returns the title of its source, which is the first string there.
    pub fn title(&self) -> &'static str {
        self.source.split('"').nth(1).expect("a bundled source begins with its title")
    }

    /// Creates the entry of a protocol of the paper. The two accept each other's parameters, so that one link or
    /// sweep can compare them.
    const fn from_paper(name: &'static str, source: &'static str, listing: Listing) -> Self {
        Self { name, source, group: ProtocolGroup::Paper, listing, accepted_parameters: &ParameterKey::ALL }
    }
}

/// Creates the entry of the file `library/NAME.protocol`, in the given variant of [`ProtocolGroup`].
macro_rules! include_entry {
    ($name:literal, $group:ident) => {
        LibraryEntry {
            name: $name,
            source: include_str!(concat!("library/", $name, ".protocol")),
            group: ProtocolGroup::$group,
            listing: Listing::Listed,
            accepted_parameters: &[],
        }
    };
}

const P_ID_SOURCE: &str = include_str!("library/id.protocol");
const P_RD_SOURCE: &str = include_str!("library/random.protocol");

/// The bundled sources, in the order of their groups. The first is the default protocol.
pub static LIBRARY: &[LibraryEntry] = &[
    LibraryEntry::from_paper("id", P_ID_SOURCE, Listing::Featured),
    LibraryEntry::from_paper("random", P_RD_SOURCE, Listing::Featured),
    LibraryEntry::from_paper("id-text", P_ID_SOURCE, Listing::Unlisted),
    LibraryEntry::from_paper("random-text", P_RD_SOURCE, Listing::Unlisted),
    include_entry!("random-as-printed", Paper),
    include_entry!("same-speed", Successors),
    include_entry!("anonymous", Successors),
    include_entry!("tokens", GeneralGraphs),
    include_entry!("walking-leader", GeneralGraphs),
    include_entry!("tree-oracle", GeneralGraphs),
    include_entry!("bullets", DirectedRings),
    include_entry!("distance", DirectedRings),
    include_entry!("elimination", CompleteGraphs),
    include_entry!("leader-minion", CompleteGraphs),
    include_entry!("timer", CompleteGraphs),
    include_entry!("ranking", CompleteGraphs),
    include_entry!("oracle", CompleteGraphs),
    include_entry!("epidemic", OtherProblems),
    include_entry!("majority", OtherProblems),
    include_entry!("exact-majority", OtherProblems),
    include_entry!("phase-clock", OtherProblems),
];
