//! An explanation, and the wording that they all share.

use crate::explore::body::Body;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum WhyVerdict {
    /// He gets up it, along it or across it.
    Passes,
    /// He does not, or it does not hold him.
    Stops,
    /// There is nothing to judge.
    Unknown,
}

impl WhyVerdict {
    pub fn passes(self) -> Option<bool> {
        (self != Self::Unknown).then_some(self == Self::Passes)
    }
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Why {
    pub verdict: WhyVerdict,
    pub words: String,
}

pub(super) fn passes(words: impl Into<String>) -> Why {
    Why { verdict: WhyVerdict::Passes, words: words.into() }
}

pub(super) fn stops(words: impl Into<String>) -> Why {
    Why { verdict: WhyVerdict::Stops, words: words.into() }
}

pub(super) fn unknown(words: impl Into<String>) -> Why {
    Why { verdict: WhyVerdict::Unknown, words: words.into() }
}

pub(super) fn link(body: Body) -> &'static str {
    match body {
        Body::Adult => "adult Link",
        Body::Child => "child Link",
        Body::Human => "human Link",
        Body::Deku => "Deku Link",
        Body::Goron => "Goron Link",
        Body::Zora => "Zora Link",
        Body::Deity => "Fierce Deity",
    }
}

/// The slope of a plane whose normal has this stored y.
pub(super) fn degrees(normal_y: f32) -> f32 {
    (normal_y / f32::from(i16::MAX)).clamp(-1.0, 1.0).acos().to_degrees()
}

/// To a tenth, and with no ".0".
pub(super) fn tenths(number: f32) -> f32 {
    (number * 10.0).round() / 10.0 + 0.0
}

/// A whole number, unless that would hide which side of `limit` it is on.
pub(super) fn beside(number: f32, limit: f32) -> f32 {
    if (number - limit).abs() < 1.0 { tenths(number) } else { number.round() + 0.0 }
}
