//! Staying attached: through scene changes, loaded states, a closed ROM and a restarted emulator.

use crate::error::{Error, Kind, Result};
use crate::game::attach::{self, Source};
use crate::game::{AttachedGame, Chain, FrameStatus, Origin, PAUSED_AFTER, Profiles};
use crate::memory::Medium;
use std::rc::Rc;
use std::time::{Duration, Instant};

const SEARCH_EVERY: Duration = Duration::from_millis(500);

pub struct Connection {
    source: Source,
    pub profiles: Rc<Profiles>,
    game: Option<AttachedGame>,
    /// Why there is no scene, while there is none.
    failure: Option<Error>,
    frames: u32,
    ticked: Instant,
    polled: Instant,
    search_at: Instant,
    /// The emulators that ran beside a chosen one. When that closes, only a newcomer takes its place.
    bystanders: Option<Vec<u32>>,
    /// The game that was found first, or that the user has chosen since.
    chosen: Option<Origin>,
    /// It has ended, or the process that was named has. Whatever is found after it may be another hack.
    pub chosen_game_has_ended: bool,
}

impl Connection {
    pub fn new(source: Source, profiles: Rc<Profiles>) -> Self {
        let (now, failure) = (Instant::now(), Some(error!(NoEmulator, "looking for the game")));
        Self {
            source,
            profiles,
            game: None,
            failure,
            frames: 0,
            ticked: now,
            polled: now,
            search_at: now,
            bystanders: None,
            chosen: None,
            chosen_game_has_ended: false,
        }
    }

    pub fn set_source(&mut self, source: Source) {
        *self = Self::new(source, self.profiles.clone());
    }

    /// The game that is attached now, or else the next, becomes the chosen one.
    pub fn choose_this_game(&mut self) {
        self.chosen = self.game.as_ref().map(|game| game.origin.clone());
        self.chosen_game_has_ended = false;
    }

    /// A rebuilt ROM in the same emulator is the same game, and keeps its name.
    fn compare_with_chosen(&mut self) {
        let Some(origin) = self.game.as_ref().map(|game| &game.origin) else { return };
        let chosen = self.chosen.get_or_insert_with(|| origin.clone());
        let is_another_rom =
            chosen.rom.as_ref().zip(origin.rom.as_ref()).is_some_and(|(old, new)| old.name != new.name);
        self.chosen_game_has_ended |= chosen.pid != origin.pid || is_another_rom;
    }

    /// The game, while a scene is in play.
    pub fn game(&self) -> Option<&AttachedGame> {
        self.game.as_ref().filter(|_| self.failure.is_none())
    }

    /// The game, for writing. A still game may be the remains of a closed ROM, so the search is made again first.
    pub fn game_for_writing(&mut self) -> Result<AttachedGame> {
        if self.poll()?.still > PAUSED_AFTER && self.look_again() {
            bail!(Changed, "the game has moved to other memory; nothing was written");
        }
        self.game().cloned().ok_or_else(|| error!(NoScene, "no scene is in play"))
    }

    pub fn poll(&mut self) -> Result<FrameStatus> {
        let fresh = self.failure.is_some();
        let frames = match self.game().map(AttachedGame::frames) {
            Some(Ok(frames)) => Ok((frames, false)),
            Some(Err(failure)) => self.recover(failure).map(|frames| (frames, true)),
            None => self
                .recover(self.failure.clone().unwrap_or_else(|| error!(NoEmulator, "no game")))
                .map(|frames| (frames, true)),
        };
        self.failure = frames.clone().err();
        self.compare_with_chosen();
        let (frames, found) = frames?;
        // Fast-forward runs at most this fast; a larger step, or one back, is a load.
        let most = 20 + (self.polled.elapsed().as_secs_f32() * 1200.0) as u32;
        let entered = fresh || found || frames.wrapping_sub(self.frames) > most;
        self.polled = Instant::now();
        if entered || frames != self.frames {
            (self.frames, self.ticked) = (frames, self.polled);
            self.search_at = self.polled + 2 * SEARCH_EVERY;
        } else if self.polled >= self.search_at && self.look_again() {
            return self.poll();
        }
        Ok(FrameStatus { frames, entered, still: self.ticked.elapsed() })
    }

    /// Searches the same process for a copy of RDRAM that runs. `true` if the game turns out to be there.
    fn look_again(&mut self) -> bool {
        let Some((old, pid)) = self.game.as_ref().and_then(|game| Some((game.origin.clone(), game.origin.pid?))) else {
            return false;
        };
        let start = Instant::now();
        let found = attach::attach(&Source::Pid(pid), &self.profiles, Some(&old));
        // The longer a pause lasts, and the more a search costs, the rarer the searches.
        self.search_at = Instant::now() + (start.elapsed() * 2500).min(self.ticked.elapsed() * 4).max(2 * SEARCH_EVERY);
        let moved = match found {
            Ok(game) if game.origin.base != old.base => Some(game),
            Err(failure) if failure.kind() == Kind::NoRom => None,
            _ => return false,
        };
        (self.game, self.failure) = (moved, Some(error!(NoScene, "the game has moved to other memory")));
        true
    }

    fn recover(&mut self, failure: Error) -> Result<u32> {
        // The next scene's PlayState is nearly always where the last one's was.
        if let Some(game) = &mut self.game {
            match Chain::confirm(&game.ram.view(), game.chain.context, Some(game.chain.segment_table)) {
                Ok(chain) => {
                    game.chain = chain;
                    return game.frames();
                }
                Err(lost) if lost.kind() == Kind::Lost => {
                    (self.game, self.search_at) = (None, Instant::now() + SEARCH_EVERY);
                    return Err(lost);
                }
                Err(_) => {}
            }
        }
        let start = Instant::now();
        if start < self.search_at {
            return Err(failure);
        }
        // A debug server takes one client at a time.
        self.game.take_if(|game| game.ram.medium == Medium::Network);
        // While this emulator is only between scenes, another one's game must not take its place.
        let same = self
            .game
            .as_ref()
            .and_then(|game| game.origin.pid)
            .map(|pid| attach::attach(&Source::Pid(pid), &self.profiles, None));
        let has_game = |found: &Result<AttachedGame>| {
            found.as_ref().err().is_none_or(|failure| matches!(failure.kind(), Kind::NoScene | Kind::Later))
        };
        let found = same.filter(has_game).unwrap_or_else(|| attach::attach(&self.source, &self.profiles, None));
        self.search_at = Instant::now() + SEARCH_EVERY.max(start.elapsed() * 4);
        let is_gone = found.as_ref().is_err_and(|failure| failure.kind() == Kind::NoEmulator);
        self.chosen_game_has_ended |= is_gone && matches!(self.source, Source::Pid(_));
        match (&found, &self.source, &self.bystanders) {
            (Ok(_), Source::Pid(_) | Source::Family(_), None) => {
                self.bystanders = Some(attach::emulators(&self.profiles).iter().map(|process| process.pid).collect());
            }
            (_, _, Some(except)) if is_gone => self.source = Source::Search { except: except.clone() },
            _ => {}
        }
        // "The emulator has closed" stays on the screen until another is seen.
        let game = found.map_err(|new| {
            if (failure.kind(), new.kind()) == (Kind::Lost, Kind::NoEmulator) { failure } else { new }
        })?;
        self.game.insert(game).frames()
    }
}
