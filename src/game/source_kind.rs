//! The ways in which plumb64 reaches RDRAM.

use serde::Serialize;

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, schemars::JsonSchema, strum::IntoStaticStr)]
#[strum(serialize_all = "lowercase")]
#[serde(rename_all = "lowercase")]
pub enum SourceKind {
    /// The memory of an emulator's process.
    Process,
    /// RetroArch's network commands.
    RetroArch,
    /// An emulator's GDB server.
    Gdb,
    /// A dump or a save state.
    #[default]
    File,
}

impl SourceKind {
    /// The name in messages and in JSON.
    pub fn name(self) -> &'static str {
        self.into()
    }
}
