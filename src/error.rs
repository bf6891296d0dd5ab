//! The one error type: a message for a person, and a kind for the code that reacts to it.

use std::fmt;

/// Why something could not be done. The message names what was found and what to do next.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Error {
    kind: Kind,
    message: String,
}

/// The failures that a caller treats differently from the rest.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    NoEmulator,
    Denied,
    NoRom,
    NoScene,
    /// The emulator, or its RDRAM, is gone.
    Lost,
    /// The game changed between planning and writing; planning again may work.
    Changed,
    /// The game's thread did not wait when a plan needed it to; a plan for a busy game may work.
    Busy,
    /// The same request will work once the game has run for a moment.
    Paused,
    /// The same request may work once something else has changed in the game, or it is free.
    Later,
    /// The game's heap has no room for it.
    HeapFull,
    /// A decompilation's C needs a file that its build extracts from a ROM.
    NotExtracted,
    Other,
}

impl Kind {
    /// The same request may work in a moment, with nothing changed by the user.
    pub fn may_pass(self) -> bool {
        matches!(self, Self::Paused | Self::Later | Self::Changed | Self::Busy | Self::NoScene)
    }
}

pub type Result<T> = std::result::Result<T, Error>;

impl Error {
    #[doc(hidden)]
    pub fn new(kind: Kind, message: impl Into<String>) -> Self {
        Self { kind, message: message.into() }
    }

    #[doc(hidden)]
    pub fn kind(&self) -> Kind {
        self.kind
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)
    }
}

impl std::error::Error for Error {}

/// Builds an [`Error`] from a format string, with an optional leading [`Kind`].
macro_rules! error {
    ($kind:ident, $($text:tt)+) => { $crate::error::Error::new($crate::error::Kind::$kind, format!($($text)+)) };
    ($($text:tt)+) => { $crate::error::Error::new($crate::error::Kind::Other, format!($($text)+)) };
}

macro_rules! bail {
    ($($text:tt)+) => { return Err(error!($($text)+)) };
}

/// Puts the name of the file, process or step in front of a failure.
pub trait Context<T> {
    fn context(self, what: impl fmt::Display) -> Result<T>;
}

impl<T> Context<T> for Result<T> {
    fn context(self, what: impl fmt::Display) -> Result<T> {
        self.map_err(|cause| Error::new(cause.kind, format!("{what}: {cause}")))
    }
}

impl<T> Context<T> for std::io::Result<T> {
    fn context(self, what: impl fmt::Display) -> Result<T> {
        self.map_err(|cause| error!("{what}: {cause}"))
    }
}
