//! What a finding gets when it is put into its scene's list.

use std::fmt;

/// Six hex digits that stay the same for as long as it is the same finding.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct FindingId(u32);

/// It is empty for a finding that comes straight from a rule or a walk.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Listing {
    pub id: FindingId,
    /// For a leak: the rule's finding that is shown with it, as its cause.
    pub cause: Option<FindingId>,
    /// For that finding: the leaks that it is shown with.
    pub leads_to: Vec<FindingId>,
    /// If only a part of it is new, or has gone: a point of that part.
    pub new_part: Option<[f32; 3]>,
}

impl FindingId {
    pub const DIGITS: usize = 6;

    pub(crate) fn from_hash(hash: u32) -> Self {
        Self(hash >> (32 - 4 * Self::DIGITS))
    }
}

impl fmt::Display for FindingId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:01$x}", self.0, Self::DIGITS)
    }
}
