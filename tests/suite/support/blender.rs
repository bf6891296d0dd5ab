//! Real Blender with no window, running one of the add-on's scripts against a stand-in.

use super::{PROGRAM, Sandbox, StandIn};
use std::process::Command;

/// `PLUMB64_BLENDER` names another Blender than the one on the path.
pub fn running(script: &str, sandbox: &Sandbox, game: &StandIn) -> Command {
    sandbox.ok("blender add-on.zip");
    let mut blender = sandbox.tool(std::env::var_os("PLUMB64_BLENDER").unwrap_or("blender".into()));
    blender.args(["--background", "--factory-startup", "--python-exit-code", "1", "--python"]);
    blender.arg(format!("{}/blender/tests/{script}", env!("CARGO_MANIFEST_DIR")));
    blender.args(["--", PROGRAM]).arg(sandbox.path("add-on.zip")).arg(game.pid.to_string());
    blender.envs(
        ["BLENDER_USER_SCRIPTS", "BLENDER_USER_CONFIG", "BLENDER_USER_EXTENSIONS"].map(|name| (name, sandbox.path(""))),
    );
    // Debian's Blender takes its Python from the path, and needs Debian's.
    blender.env("PATH", "/usr/bin:/bin").env("PYTHONDONTWRITEBYTECODE", "1").env("PLUMB64_MATCH", "nothing-at-all");
    blender
}
