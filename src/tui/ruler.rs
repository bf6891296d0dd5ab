//! Two points that the user measures between.

#[derive(Debug, Default)]
pub struct Ruler {
    /// While it is, a click sets an end and selects nothing.
    pub is_on: bool,
    /// None, one or two.
    pub ends: Vec<[f32; 3]>,
}
