//! Two points that the user measures between.

use crate::explore::{Body, Why};

#[derive(Debug, Default)]
pub struct Ruler {
    /// While it is, a click sets an end and selects nothing.
    pub is_on: bool,
    /// None, one or two.
    pub ends: Vec<[f32; 3]>,
    pub reading: Option<Reading>,
}

/// Whether he gets from one end to the other. That takes many frames of play, so it is kept with what it was for.
#[derive(Debug)]
pub struct Reading {
    pub why: Why,
    pub body: Body,
    pub fingerprint: String,
}
