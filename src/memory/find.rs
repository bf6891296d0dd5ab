//! Finding everything that looks like RDRAM in a process, by the console's exception vectors.

use crate::files::MIB;
use crate::formats::ByteOrder;
use crate::formats::image::{self, HEAD, JUMP, VECTORS};
use crate::formats::rom::Identity;
use crate::os::{Host, Region};
use memchr::memmem::Finder;
use std::collections::BTreeSet;
use std::io;
use std::ops::Range;

/// Most emulators put RDRAM on such a boundary.
pub const ALIGNMENT: u64 = 0x1_0000;
/// mupen64plus and its forks keep the cartridge this far after RDRAM, as the console does.
const CARTRIDGE: Range<u64> = 0x1000_0000..0x1400_0000;
const PAGE: usize = 4096;
const CHUNK: usize = 256 << 10;
const MOST_CANDIDATES: usize = 256;

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Candidate {
    pub base: u64,
    pub order: ByteOrder,
    pub size: usize,
    shared: Option<(u64, u64)>,
}

impl Candidate {
    /// RDRAM that another plumb64 has found.
    pub fn new(base: u64, order: ByteOrder, size: usize) -> Self {
        Self { base, order, size, shared: None }
    }
}

#[derive(Debug, Default)]
pub struct Survey {
    pub candidates: Vec<Candidate>,
    /// Look-alikes, each with why it is not RDRAM.
    pub rejected: Vec<(u64, &'static str)>,
    pub rom: Option<Identity>,
    /// The regions that are large enough, with the bytes in use in each.
    pub regions: Vec<(Range<u64>, u64)>,
}

pub fn survey(host: &dyn Host) -> io::Result<Survey> {
    let mut survey = Survey::default();
    let large = host.regions()?.into_iter().filter(|region| region.span.end - region.span.start >= 4 * MIB as u64);
    let regions: Vec<(Region, Vec<Range<u64>>)> =
        large.map(|region| (region.clone(), host.touched(&region.span))).collect();
    survey.regions = regions
        .iter()
        .map(|(region, runs)| (region.span.clone(), runs.iter().map(|run| run.end - run.start).sum()))
        .collect();

    // The largest region first: that is where mupen64plus has it, and then nothing else needs reading.
    let mut by_size: Vec<_> = regions.iter().collect();
    by_size.sort_by_key(|(region, _)| std::cmp::Reverse(region.span.end - region.span.start));
    for (region, runs) in by_size {
        for at in
            runs.iter().flat_map(|run| (run.start.next_multiple_of(ALIGNMENT)..run.end).step_by(ALIGNMENT as usize))
        {
            let Some(head) = read_head(host, at)? else { continue };
            if !survey.consider(host, region, at, &head)
                || !runs.iter().any(|run| run.contains(&(at + CARTRIDGE.start)))
            {
                continue;
            }
            if let Some(rom) = read_head(host, at + CARTRIDGE.start)?.and_then(|head| Identity::parse(&head)) {
                survey.rom = Some(rom);
                survey.keep(|candidate| candidate.base == at, "a copy: another has the cartridge beside it");
                return Ok(survey);
            }
        }
    }
    let mut roms = Vec::new();
    for (region, runs) in &regions {
        let sightings = search(host, runs)?;
        roms.extend(sightings.roms);
        for at in sightings.bases {
            if at % ALIGNMENT != 0
                && region.span.contains(&at)
                && let Some(head) = read_head(host, at)?
            {
                survey.consider(host, region, at, &head);
            }
        }
    }
    survey.rom = survey.only_rom(roms);
    Ok(survey)
}

/// What may be the start of a ROM.
struct RomHeader {
    at: u64,
    identity: Identity,
}

struct Sightings {
    /// Every address that has a vector's jump in the place of one of its first two vectors.
    bases: BTreeSet<u64>,
    roms: Vec<RomHeader>,
}

impl Survey {
    /// The ROM, if all that were seen are the same. Its first word is also an address, so those in RDRAM do not count.
    fn only_rom(&self, mut roms: Vec<RomHeader>) -> Option<Identity> {
        let is_in_rdram =
            |at: u64| self.candidates.iter().any(|ram| (ram.base..ram.base + ram.size as u64).contains(&at));
        roms.retain(|rom| !is_in_rdram(rom.at));
        let last = roms.pop()?.identity;
        roms.iter().all(|other| other.identity == last).then_some(last)
    }

    fn consider(&mut self, host: &dyn Host, region: &Region, base: u64, head: &[u8]) -> bool {
        let Some((order, size)) = image::recognise(head, (region.span.end - base) as usize) else {
            self.rejected.extend(image::recognise(head, usize::MAX).map(|_| (base, "fewer than 4 MiB follow it")));
            return false;
        };
        let shared = region.shared.map(|(object, offset)| (object, offset + base - region.span.start));
        let is_its_twin =
            |known: &Candidate| known.shared == shared && host.is_same_memory([known.base, base], known.size.min(size));
        if shared.is_some() && self.candidates.iter().any(is_its_twin) {
            self.rejected.push((base, "a second mapping of the same memory"));
            return false;
        }
        let has_room = self.candidates.len() < MOST_CANDIDATES;
        self.candidates.extend(has_room.then_some(Candidate { base, order, size, shared }));
        has_room
    }

    fn keep(&mut self, keep: impl Fn(&Candidate) -> bool, why_not: &'static str) {
        let dropped = self.candidates.extract_if(.., |candidate| !keep(candidate));
        self.rejected.extend(dropped.map(|candidate| (candidate.base, why_not)));
    }
}

/// Whether the read worked. A guard page is passed over; a refusal or a dead process ends the search.
fn try_read(host: &dyn Host, at: u64, buffer: &mut [u8]) -> io::Result<bool> {
    match host.read(at, buffer) {
        Err(failure) if failure.kind() == io::ErrorKind::PermissionDenied || crate::os::is_gone(&failure) => {
            Err(failure)
        }
        result => Ok(result.is_ok()),
    }
}

fn read_head(host: &dyn Host, at: u64) -> io::Result<Option<[u8; HEAD]>> {
    let mut head = [0; HEAD];
    Ok(try_read(host, at, &mut head)?.then_some(head))
}

/// Reads every touched page once, for RDRAM at any alignment and for the ROM, which Project64 starts on any page.
fn search(host: &dyn Host, runs: &[Range<u64>]) -> io::Result<Sightings> {
    let jumps = [JUMP.to_vec(), ByteOrder::WordSwapped.swapped(&JUMP)];
    let finders = jumps.each_ref().map(Finder::new);
    let (mut bases, mut roms) = (BTreeSet::new(), Vec::new());
    let mut buffer = vec![0; CHUNK + PAGE];
    for run in runs {
        for start in run.clone().step_by(CHUNK) {
            let chunk = &mut buffer[..(CHUNK + PAGE).min((run.end - start) as usize)];
            if !try_read(host, start, chunk)? {
                for (page, at) in chunk.chunks_mut(PAGE).zip((start..).step_by(PAGE)) {
                    if !try_read(host, at, page)? {
                        page.fill(0);
                    }
                }
            }
            for (page, at) in chunk.chunks(PAGE).zip((start..).step_by(PAGE)).take(CHUNK / PAGE) {
                if let Some(identity) = Identity::parse(page).filter(|_| roms.len() < MOST_CANDIDATES) {
                    roms.push(RomHeader { at, identity });
                }
            }
            for hit in finders.iter().flat_map(|finder| finder.find_iter(chunk)) {
                // Three of the four vectors are enough, so one of the first two is there.
                let places =
                    VECTORS[..2].iter().filter_map(|vector| (start + hit as u64).checked_sub(*vector as u64 + 8));
                bases.extend(places.take((64 * MOST_CANDIDATES).saturating_sub(bases.len())));
            }
        }
    }
    Ok(Sightings { bases, roms })
}
