//! Putting a mesh's arrays where the old ones lay. The game loads a scene's file whole, so one that held its
//! collision twice might not fit in memory.

use std::ops::Range;

const ALIGNMENT: usize = 4;
/// Exporters align an array to at most this.
const PADDING: usize = 8;

/// Stretches of a file that nothing needs any longer, in their order.
#[derive(Default)]
pub(super) struct FreeSpace(Vec<Range<usize>>);

/// An array of the old mesh.
pub(super) struct OldArray {
    pub span: Range<usize>,
    /// No header counts it, so a bad index makes it seem longer than it is.
    pub is_uncounted: bool,
}

impl FreeSpace {
    /// `others` are the offsets of all else that is known to be in the file. An array that one of them lies in is kept.
    pub fn of(mut arrays: Vec<OldArray>, others: &[usize]) -> Self {
        arrays.retain(|array| !array.span.is_empty());
        arrays.sort_by_key(|array| array.span.start);
        let mut free: Vec<Range<usize>> = Vec::new();
        for (number, OldArray { span, is_uncounted }) in arrays.iter().enumerate() {
            let mut neighbours = arrays[..number].iter().chain(&arrays[number + 1..]).map(|array| &array.span);
            let mut starts = others.iter().copied().chain(neighbours.clone().map(|other| other.start));
            let is_shared = others.iter().any(|at| span.contains(at))
                || neighbours.any(|other| other.start < span.end && span.start < other.end);
            if is_shared || (*is_uncounted && !starts.any(|at| (span.end..span.end + PADDING).contains(&at))) {
                continue;
            }
            match free.last_mut() {
                Some(last)
                    if span.start < last.end + PADDING
                        && !others.iter().any(|at| (last.end..span.start).contains(at)) =>
                {
                    last.end = span.end
                }
                _ => free.push(span.clone()),
            }
        }
        Self(free)
    }

    /// Writes an array into the first stretch that it fits, or else at the end of the file. Returns its offset.
    pub fn place(&mut self, array: &[u8], file: &mut Vec<u8>) -> usize {
        let fits = |span: &&mut Range<usize>| span.start.next_multiple_of(ALIGNMENT) + array.len() <= span.end;
        let Some(span) = self.0.iter_mut().find(fits) else {
            file.resize(file.len().next_multiple_of(PADDING), 0);
            file.extend(array);
            return file.len() - array.len();
        };
        let at = span.start.next_multiple_of(ALIGNMENT);
        span.start = at + array.len();
        file[at..span.start].copy_from_slice(array);
        at
    }
}
