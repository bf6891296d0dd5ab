//! The views of the dashboard.

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Tab {
    #[default]
    Map,
    Orbit,
    Triangles,
    Findings,
    History,
    Incidents,
    Chain,
}

impl Tab {
    pub const ALL: [Self; 7] =
        [Self::Map, Self::Orbit, Self::Triangles, Self::Findings, Self::History, Self::Incidents, Self::Chain];

    pub fn name(self) -> &'static str {
        ["Map", "3D", "Triangles", "Findings", "History", "Incidents", "Chain"][self as usize]
    }

    pub fn is_picture(self) -> bool {
        matches!(self, Self::Map | Self::Orbit)
    }
}
