//! A short-lived reader that fetches each page once, so that following pointers costs few round trips.

use super::{Addr, Medium, Rdram};
use crate::Result;
use crate::formats::records::Fields;
use rustc_hash::FxHashMap;
use std::cell::RefCell;
use std::collections::hash_map::Entry;

pub struct View<'a> {
    pub ram: &'a Rdram,
    page: usize,
    pages: RefCell<FxHashMap<usize, Vec<u8>>>,
}

impl Rdram {
    pub fn view(&self) -> View<'_> {
        View { ram: self, page: if self.medium == Medium::Network { 0x2000 } else { 0x200 }, pages: RefCell::default() }
    }
}

impl View<'_> {
    pub fn bytes(&self, at: Addr, length: usize) -> Result<Vec<u8>> {
        if length > self.page || !self.ram.holds(at, length) {
            return self.ram.read(at, length);
        }
        let (mut pages, mut bytes) = (self.pages.borrow_mut(), Vec::with_capacity(length));
        while bytes.len() < length {
            let offset = at.offset() + bytes.len();
            let page = match pages.entry(offset / self.page) {
                Entry::Occupied(known) => known.into_mut(),
                Entry::Vacant(new) => {
                    new.insert(self.ram.read(Addr::BASE + offset / self.page * self.page, self.page)?)
                }
            };
            let rest = &page[offset % self.page..];
            bytes.extend(&rest[..rest.len().min(length - bytes.len())]);
        }
        Ok(bytes)
    }

    /// As many of `length` bytes as lie in RDRAM, which may be none.
    pub fn up_to(&self, at: Addr, length: usize) -> Result<Vec<u8>> {
        self.bytes(at, length.min(self.ram.size.saturating_sub(at.offset())))
    }

    pub fn word(&self, at: Addr) -> Result<u32> {
        Ok(self.bytes(at, 4)?.u32_at(0))
    }

    /// Whether a word could point to a record in RDRAM.
    pub fn is_pointer(&self, word: u32) -> bool {
        word.is_multiple_of(2) && word != Addr::BASE.0 && self.ram.holds(Addr(word), 4)
    }
}
