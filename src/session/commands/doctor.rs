//! `doctor`: each step of attaching, fit to paste into a bug report.

use crate::game::attach::GameSearch;
use crate::game::{
    AttachedGame, Cameras, EntranceTable, PadManager, ProfileNames, SaveContext, Timing, Transition, Window,
};
use crate::memory::Medium;
use crate::patch::Editor;
use crate::session::documents::{DoctorDocument, DoctorStep};
use crate::session::live::controller::ControllerWatch;
use crate::session::source::OpenSource;
use crate::session::workspace::Workspace;
use crate::{Result, text};

struct Doctor<'a> {
    workspace: &'a Workspace,
    steps: Vec<DoctorStep>,
    about_the_pause: Option<String>,
}

pub fn doctor(workspace: &Workspace) -> DoctorDocument {
    let mut doctor = Doctor { workspace, steps: Vec::new(), about_the_pause: None };
    let (os, arch) = (std::env::consts::OS, std::env::consts::ARCH);
    doctor.passed("system", format!("plumb64 {} on {os} {arch}", env!("CARGO_PKG_VERSION")));
    match doctor.examine_source() {
        Ok(()) => {
            let all_is_well = "all is well; `plumb64` opens the dashboard, and `check` looks for faults";
            let next = doctor.about_the_pause.take().unwrap_or(all_is_well.into());
            doctor.passed("next step", next)
        }
        Err(failure) => doctor.failed("next step", failure.to_string()),
    }
    DoctorDocument { steps: doctor.steps }
}

impl Doctor<'_> {
    fn passed(&mut self, step: &'static str, detail: impl Into<String>) {
        self.steps.push(DoctorStep { step, ok: true, detail: detail.into() });
    }

    fn failed(&mut self, step: &'static str, detail: impl Into<String>) {
        self.steps.push(DoctorStep { step, ok: false, detail: detail.into() });
    }

    fn examine_source(&mut self) -> Result<()> {
        let workspace = self.workspace;
        let Some(path) = workspace.files().first() else {
            let mut search = GameSearch::run(workspace.source()?, &workspace.profiles);
            let game = search.choose(None);
            let steps = search.steps.into_iter();
            self.steps.extend(steps.map(|step| DoctorStep { step: step.name, ok: step.ok, detail: step.detail }));
            return self.examine_game(&game?);
        };
        let source = OpenSource::of_file(workspace, path, &workspace.settings.choice)?;
        if let Some(game) = &source.game {
            return self.examine_game(game);
        }
        if let Some(file) = &source.file {
            for choice in file.document.choices(&file.choice) {
                let scene = file.scene(&choice)?;
                self.passed(
                    "file",
                    format!("{}: {}", scene.source.kind, text::count(scene.mesh.triangles.len(), "triangle")),
                );
            }
        }
        Ok(())
    }

    fn examine_game(&mut self, game: &AttachedGame) -> Result<()> {
        let (chain, origin) = (game.chain, &game.origin);
        let ProfileNames { profile, scene_name } = self.workspace.profiles.identify(&game.ram, &chain);
        let place = origin.base.map_or(String::new(), |base| format!(" at {base:#x}"));
        let (size, order) = (game.ram.size >> 20, game.ram.order.name());
        self.passed("rdram", format!("{}{place}: {size} MiB, {order}", origin.describe()));
        let profile = profile.as_deref().unwrap_or("no profile fits, so all was found by structure");
        self.passed("game", format!("{}; {profile}", chain.layout.engine.title()));
        self.passed("segment table", chain.segment_table.to_string());
        let name = scene_name.unwrap_or_default();
        self.passed("scene", format!("{:#04X} at {} {name}", chain.scene_id, chain.scene_base));

        let timing = Timing::of(game)?;
        let is_running = timing.wait_for_tick()?;
        if !is_running && game.ram.medium != Medium::File {
            let words = "the game is paused: edits go in, but it shows nothing new, and `replay` and `enter` wait";
            self.about_the_pause = Some(origin.with_pause_advice(words));
        }
        let state = if is_running { "running" } else { "paused" };
        self.passed("play state", format!("{}, {state}", chain.play));
        self.passed("game thread", describe_thread(&timing)?);
        let table = if chain.layout.has_check_table() { "with" } else { "without" };
        self.passed("context", format!("{}, {} slots, {table} a polyCheckTbl", chain.context, chain.layout.slots));
        if self.workspace.journal().is_ok_and(|journal| Editor::is_unfinished(game, &journal)) {
            self.failed("journal", "an earlier edit is unfinished; the next editing command rolls it back");
        }

        let scene = game.collision()?;
        let (context, vertices, triangles) = (scene.context, scene.mesh.vertices.len(), scene.mesh.triangles.len());
        self.passed("header", format!("{}: {vertices} vertices, {triangles} triangles", context.header));
        let grid = text::join(context.grid.cells, "x");
        self.passed("lookup", format!("{} of {} nodes in a {grid} grid", context.used, context.capacity));
        match game.actors(&scene)? {
            (_, Some(player)) => {
                self.passed("player", player.at.to_string());
                let (ok, detail) = (player.fields.unknown().is_empty(), player.fields.describe());
                self.steps.push(DoctorStep { step: "player fields", ok, detail });
            }
            (_, None) => self.failed("player", "not found, so `warp`, `load` and `record` will not work"),
        }
        match game.heap(&game.ram.view()) {
            Ok(heap) => {
                self.passed("heap", format!("{} blocks, {} KiB free", heap.nodes.len(), heap.free_bytes() >> 10))
            }
            Err(failure) => self.failed("heap", failure.to_string()),
        }
        // A saved game is never steered.
        if game.ram.medium != Medium::File {
            ControllerWatch::of(game).step(self.workspace, game);
            self.judge("replay", describe_steering(game));
            self.judge("enter", describe_entering(game));
        }
        Ok(())
    }

    fn judge(&mut self, step: &'static str, found: Result<String>) {
        match found {
            Ok(detail) => self.passed(step, detail),
            Err(failure) => self.failed(step, format!("{failure}, so `{step}` will not work")),
        }
    }
}

fn describe_thread(timing: &Timing) -> Result<String> {
    let Some(thread) = timing.thread() else { return Ok("not found, so edits go in as soon as a frame ends".into()) };
    let edits = match timing.forecast(Window::Held)?.window {
        Window::Held => "edits go in while it waits, with the emulator held",
        Window::Waiting => "edits go in while it waits; the emulator cannot be held",
        Window::MidUpdate => "it is in the middle of a frame, so edits are built beside the collision in use",
    };
    Ok(format!("{}; {edits}", thread.at))
}

fn describe_steering(game: &AttachedGame) -> Result<String> {
    game.origin.in_process()?;
    let (pads, cameras) = (PadManager::find(game)?, Cameras::find(&game.ram.view(), &game.chain)?);
    Ok(format!("Link can be steered: inputs at {}, cameras at {}", pads.inputs, cameras.pointers))
}

fn describe_entering(game: &AttachedGame) -> Result<String> {
    let (transition, save) = (Transition::find(game)?, SaveContext::find(game)?);
    let others = match game.ram.medium {
        // All of RDRAM is searched.
        Medium::Network => "the others are verified when one is asked for".to_owned(),
        _ => EntranceTable::find(game, save).map_or_else(
            |why| format!("{why}, so only that one can be entered"),
            |table| format!("the game's table has {}", text::count(table.rows.len(), "row")),
        ),
    };
    Ok(format!(
        "trigger at {}, save context at {}; this is entrance {:#06X}, and {others}",
        transition.trigger, save.at, save.entrance
    ))
}
