//! The views of the dashboard.

use strum::{Display, EnumIter, IntoEnumIterator};

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Display, EnumIter)]
pub enum Tab {
    #[default]
    Map,
    #[strum(to_string = "3D")]
    Orbit,
    Triangles,
    Findings,
    History,
    Incidents,
    Chain,
}

impl Tab {
    pub fn next(self) -> Self {
        Self::iter().cycle().skip_while(|&tab| tab != self).nth(1).unwrap_or(self)
    }

    pub fn previous(self) -> Self {
        Self::iter().find(|tab| tab.next() == self).unwrap_or(self)
    }

    pub fn is_picture(self) -> bool {
        matches!(self, Self::Map | Self::Orbit)
    }
}
