//! The catalogue of graph families, for menus and messages.

/// The description of a family of graphs.
#[derive(Debug, PartialEq, Eq)]
pub struct Family {
    /// Its name in menus.
    pub title: &'static str,
    /// A member, written as in a link.
    pub example: &'static str,
    /// What the arguments mean.
    pub arguments: &'static str,
    /// Whether a member depends on a seed.
    pub is_random: bool,
}

impl Family {
    const fn deterministic(title: &'static str, example: &'static str, arguments: &'static str) -> Self {
        Self { title, example, arguments, is_random: false }
    }

    const fn seeded(title: &'static str, example: &'static str, arguments: &'static str) -> Self {
        Self { title, example, arguments, is_random: true }
    }

    /// Finds the family with this name, ignoring ASCII case.
    pub(crate) fn from_name(name: &str) -> Option<&'static Self> {
        FAMILIES.iter().find(|family| family.name().eq_ignore_ascii_case(name))
    }

    /// Returns the word before the colon in a generator.
    pub fn name(&self) -> &'static str {
        self.example.split_once(':').map_or(self.example, |(name, _)| name)
    }
}

/// Every family, in the order of the page's menu.
pub const FAMILIES: [Family; 15] = [
    Family::deterministic("Ring", "ring:12", "agents"),
    Family::deterministic("Path", "path:12", "agents"),
    Family::deterministic("Star", "star:12", "agents"),
    Family::deterministic("Complete", "complete:12", "agents"),
    Family::deterministic("Grid", "grid:4x5", "rows x columns"),
    Family::deterministic("Torus", "torus:4x5", "rows x columns"),
    Family::deterministic("Hypercube", "hypercube:4", "dimensions"),
    Family::deterministic("Barbell", "barbell:5", "agents in each bell"),
    Family::deterministic("Lollipop", "lollipop:5,4", "agents in the head, in the tail"),
    Family::deterministic("Directed ring", "directed-ring:12", "agents"),
    Family::seeded("Tree", "tree:50", "agents"),
    Family::seeded("Regular", "regular:50,3", "agents, neighbours"),
    Family::seeded("G(n, p)", "gnp:50,0.1", "agents, probability"),
    Family::seeded("Joined G(n, p)", "joined-gnp:50,0.1", "agents, probability"),
    Family::seeded("Flock", "flock:50", "agents"),
];

/// Joins the names of all families with commas.
pub(super) fn list_names() -> String {
    FAMILIES.map(|family| family.name()).join(", ")
}
