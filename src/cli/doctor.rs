//! `doctor`: each step of attaching, fit to paste into a bug report.

use super::args::Common;
use super::output::Output;
use super::subject;
use crate::game::attach::{AttachStep, Search};
use crate::game::{AttachedGame, Profiles};
use crate::{Result, patch, text};
use serde_json::{Value, json};

pub fn doctor(common: &Common, profiles: &Profiles) -> Output {
    let system =
        format!("plumb64 {} on {} {}", env!("CARGO_PKG_VERSION"), std::env::consts::OS, std::env::consts::ARCH);
    let mut steps = vec![AttachStep { name: "system", ok: true, detail: system }];
    let outcome = examine(common, profiles, &mut steps);
    let next = outcome.as_ref().map_or_else(ToString::to_string, |()| {
        "all is well; `plumb64` opens the dashboard, and `check` looks for faults".into()
    });
    steps.push(AttachStep { name: "next step", ok: outcome.is_ok(), detail: next });
    let lines = steps.iter().map(|step| {
        format!("{} {:<14} {}\n", if step.ok { "ok" } else { "NO" }, step.name, text::one_line(&step.detail))
    });
    let facts: Value =
        steps.iter().map(|step| json!({"step": step.name, "ok": step.ok, "detail": step.detail})).collect();
    Output::new(lines.collect(), json!({"steps": facts})).with_status(if outcome.is_ok() { 0 } else { 2 })
}

fn examine(common: &Common, profiles: &Profiles, steps: &mut Vec<AttachStep>) -> Result<()> {
    let Some(document) = subject::document(common)? else {
        let mut search = Search::run(&common.source(), profiles);
        let game = search.choose(None);
        steps.append(&mut search.steps);
        return follow(&game?, profiles, steps);
    };
    if let Some(game) = subject::game(common, Some(&document), profiles)? {
        return follow(&game, profiles, steps);
    }
    for choice in document.choices(&common.choice()) {
        let file = document.mesh(&choice)?;
        steps.push(AttachStep {
            name: "file",
            ok: true,
            detail: format!("{}: {}", file.kind, text::count(file.mesh.triangles.len(), "triangle")),
        });
    }
    Ok(())
}

fn follow(game: &AttachedGame, profiles: &Profiles, steps: &mut Vec<AttachStep>) -> Result<()> {
    let mut step = |name: &'static str, ok: bool, detail: String| steps.push(AttachStep { name, ok, detail });
    let (chain, (profile, scene_name)) = (game.chain, profiles.identify(&game.ram, &game.chain));
    let place = game.origin.base.map_or(String::new(), |base| format!(" at {base:#x}"));
    step(
        "rdram",
        true,
        format!("{}{place}: {} MiB, {}", game.origin.describe(), game.ram.size >> 20, game.ram.order.name()),
    );
    step(
        "game",
        true,
        format!(
            "{}; {}",
            chain.layout.engine.title(),
            profile.as_deref().unwrap_or("no profile fits, so all was found by structure")
        ),
    );
    step("segment table", true, chain.segment_table.to_string());
    step("scene", true, format!("{:#04X} at {} {}", chain.scene_id, chain.scene_base, scene_name.unwrap_or_default()));
    step("play state", true, format!("{}, {}", chain.play, if game.wait_for_tick()? { "running" } else { "paused" }));
    let table = if chain.layout.has_check_table() { "with" } else { "without" };
    step("context", true, format!("{}, {} slots, {table} a polyCheckTbl", chain.context, chain.layout.slots));
    if patch::unfinished(game) {
        step("journal", false, "an earlier edit is unfinished; the next editing command rolls it back".into());
    }
    let scene = game.scene()?;
    step(
        "header",
        true,
        format!(
            "{}: {} vertices, {} triangles",
            scene.context.header,
            scene.mesh.vertices.len(),
            scene.mesh.triangles.len()
        ),
    );
    step(
        "lookup",
        true,
        format!(
            "{} of {} nodes in a {} grid",
            scene.context.used,
            scene.context.capacity,
            text::join(scene.context.grid.cells, "x")
        ),
    );
    let player = game.actors(&scene)?.1;
    let about = player.map(|player| player.at.to_string());
    step("player", player.is_some(), about.unwrap_or("not found, so `warp`, `load` and `record` will not work".into()));
    if let Some(player) = player {
        step("player fields", player.fields.unknown().is_empty(), player.fields.describe());
    }
    let heap = game
        .heap(&game.ram.view())
        .map(|heap| format!("{} blocks, {} KiB free", heap.nodes.len(), heap.free_bytes() >> 10));
    step("heap", heap.is_ok(), heap.unwrap_or_else(|failure| failure.to_string()));
    Ok(())
}
