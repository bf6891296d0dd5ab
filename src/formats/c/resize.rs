//! Adding records to the end of an array in an author's C, and taking them off again. New ones are spelled as its last.

use super::expression::{CValue, Parser, Scalar};
use super::lexer::{SourceSpan, Token};
use super::read::CFile;
use super::table;
use super::unit::Declaration;
use super::write::{TextChange, respell};
use crate::Result;

/// An array that a header of the build declares with its old length gets this after its name, or it would not compile.
const RENAMED: &str = "_mended";

type PointerAndCount = (Scalar, Option<Scalar>);

/// A record's text, and where the next one would begin.
struct RecordText {
    span: SourceSpan,
    /// The end of its line, if it has that and a comma to itself.
    line_end: Option<u32>,
}

impl CFile {
    /// `pointer` is the header's, and `scalars` are all that the array has now. `new` are all its new numbers.
    pub(super) fn resize(
        &self,
        pointer: Scalar,
        scalars: &[Scalar],
        old: &[i64],
        new: &[i64],
    ) -> Result<Vec<TextChange>> {
        let array = if let CValue::Name(name) = pointer.value { self.unit.find(name) } else { None };
        let changes = array.and_then(|array| {
            let width = array.kind.width();
            let mut changes = vec![self.records_changed(array, scalars, old, new)?];
            let more = (new.len() as i64 - old.len() as i64) / width as i64;
            changes.extend(self.length_changed(array, pointer, more));
            Some(changes)
        });
        changes.ok_or_else(|| {
            error!("this edit changes the length of an array that is empty or comes from a macro; `export` a new file")
        })
    }

    fn records_changed(&self, array: &Declaration, scalars: &[Scalar], old: &[i64], new: &[i64]) -> Option<TextChange> {
        let (sources, width) = (&self.unit.sources, array.kind.width());
        let record_before = |end: usize| self.record_text(array, scalars.get(end.checked_sub(width)?..end)?);
        let last = record_before(old.len())?;
        if new.len() < old.len() {
            let kept = record_before(new.len())?;
            let (start, end) = kept.line_end.zip(last.line_end).unwrap_or((kept.span.end, last.span.end));
            return (kept.span.source == last.span.source)
                .then_some((SourceSpan { start, end, ..last.span }, Vec::new()));
        }
        let file = &sources.files[usize::from(last.span.source)].bytes;
        let line = file[..last.span.start as usize].rsplit(|byte| b"\r\n".contains(byte)).next()?;
        let indent = &line[..line.iter().take_while(|byte| byte.is_ascii_whitespace()).count()];
        let ending: &[u8] = if memchr::memmem::find(file, b"\r\n").is_some() { b"\r\n" } else { b"\n" };
        let mut text = Vec::new();
        for numbers in new[old.len()..].chunks(width) {
            let (mut record, mut done) = (Vec::new(), last.span.start as usize);
            for ((scalar, old), &new) in scalars[old.len() - width..].iter().zip(&old[old.len() - width..]).zip(numbers)
            {
                record.extend(file.get(done..scalar.site.start as usize)?);
                let spelled = sources.text(scalar.site);
                record.extend(if *old == new { spelled.to_vec() } else { respell(spelled, new).into() });
                done = scalar.site.end as usize;
            }
            record.extend(file.get(done..last.span.end as usize)?);
            let [before, after]: [&[u8]; 2] = if last.line_end.is_some() { [b"", b","] } else { [b",", b""] };
            text.extend([before, ending, indent, &record, after].concat());
        }
        let at = last.line_end.unwrap_or(last.span.end);
        Some((SourceSpan { start: at, end: at, ..last.span }, text))
    }

    /// With its braces, if it has any.
    fn record_text(&self, array: &Declaration, scalars: &[Scalar]) -> Option<RecordText> {
        let (sources, body) = (&self.unit.sources, &array.body);
        let (site, text) = (|token: &Token| sources.site(token), |token: &Token| sources.text(token.text()));
        let (from, to) = (scalars.first()?.site, scalars.last()?.site);
        let mut first =
            body.iter().rposition(|token| (site(token).source, site(token).start) == (from.source, from.start))?;
        let mut last = body.iter().rposition(|token| (site(token).source, site(token).end) == (to.source, to.end))?;
        while first > 1 && text(&body[first - 1]) == b"{" {
            first -= 1;
        }
        let count = |mark: &[u8], last: usize| body[first..=last].iter().filter(|token| text(token) == mark).count();
        while count(b"{", last) > count(b"}", last) && last + 2 < body.len() {
            last += 1;
        }
        let span = SourceSpan { end: site(&body[last]).end, ..site(&body[first]) };
        let comma = body
            .get(last + 1)
            .filter(|token| text(token) == b",")
            .map(site)
            .filter(|comma| comma.source == span.source);
        let line_end = comma.and_then(|comma| {
            let rest = &sources.files[usize::from(span.source)].bytes[comma.end as usize..];
            let line = &rest[..memchr::memchr2(b'\r', b'\n', rest).unwrap_or(rest.len())];
            let after = line.trim_ascii();
            let is_a_comment = after.starts_with(b"//") || (after.starts_with(b"/*") && after.ends_with(b"*/"));
            (after.is_empty() || is_a_comment).then_some(comma.end + line.len() as u32)
        });
        (site(&body[last]).source == span.source).then_some(RecordText { span, line_end })
    }

    /// The `4` of `name[4]`, wherever this file says it.
    fn length_changed(&self, array: &Declaration, pointer: Scalar, more: i64) -> Vec<TextChange> {
        let (sources, mut changes) = (&self.unit.sources, Vec::new());
        let uses = self.uses_of(array.name);
        let mut is_stated_elsewhere = false;
        for (span, length) in uses.iter().filter_map(|&name| table::length_after(&self.unit, name)) {
            let is_in_this_file = span.source == array.name.source;
            is_stated_elsewhere |= !is_in_this_file;
            // An array of plain words states each of them.
            let unit = if array.records == 0 && sources.text(pointer.site).starts_with(b"(") {
                array.kind.width() as i64
            } else {
                1
            };
            changes.extend(
                is_in_this_file.then(|| (span, respell(sources.text(span), length as i64 + more * unit).into())),
            );
        }
        let own_uses = uses.into_iter().filter(|name| is_stated_elsewhere && name.source == array.name.source);
        changes.extend(own_uses.map(|name| (SourceSpan { start: name.end, ..name }, RENAMED.into())));
        changes
    }

    /// Each place in any of the sources where a name stands as a whole word.
    fn uses_of(&self, name: SourceSpan) -> Vec<SourceSpan> {
        let (word, mut uses) = (self.unit.sources.text(name), Vec::new());
        for (file, source) in self.unit.sources.files.iter().zip(0..) {
            let is_of_a_name = |at: Option<usize>| {
                at.and_then(|at| file.bytes.get(at))
                    .is_some_and(|byte| byte.is_ascii_alphanumeric() || b"_./\"".contains(byte))
            };
            let found = memchr::memmem::find_iter(&file.bytes, word);
            let whole = found.filter(|&at| !is_of_a_name(at.checked_sub(1)) && !is_of_a_name(Some(at + word.len())));
            uses.extend(whole.map(|at| SourceSpan { source, start: at as u32, end: (at + word.len()) as u32 }));
        }
        uses
    }

    /// The header's pointer to each of the arrays of [`super::read::Scalars`], and its count if it has one.
    pub(super) fn pointers(&self, header: &Declaration) -> Result<[Option<PointerAndCount>; 5]> {
        let h = Parser::initialiser(&self.unit, header)?;
        Ok([None, Some((h[7], Some(h[6]))), Some((h[9], Some(h[8]))), Some((h[10], None)), Some((h[13], Some(h[12])))])
    }
}
