//! From the words of the command line to a session's command.

use super::args::{Checking, Exploring, Subcommand, Writing};
use crate::check::{AcceptOptions, WalkOptions, carried_or_not};
use crate::session::{
    ActorChoice, BaselineUse, CheckOptions, Command, EditCommand, EditOptions, EnterOptions, FindingChoice, Interrupt,
    MapOptions, MoveActorOptions, OverlayCommand, WarpTarget,
};
use crate::{Result, text};

/// Gives what stops a command that may take long. It is asked only for such a one.
type NewInterrupt<'a> = &'a dyn Fn() -> Result<Interrupt>;

fn edit(command: EditCommand, writing: Writing) -> Command {
    Command::Edit(command, EditOptions { dry_run: writing.dry_run, output: writing.output })
}

fn point(numbers: Vec<f32>) -> Result<[f32; 3]> {
    numbers.try_into().map_err(|_| error!("a point is X Y Z"))
}

fn explore_options(exploring: Exploring) -> WalkOptions {
    let Exploring { body, from, with, without, speed } = exploring;
    let (from, items) = (from.as_chunks().0.to_vec(), carried_or_not(&with, &without));
    WalkOptions { body, from, items, speed, ..WalkOptions::default() }
}

pub fn interrupt_on_ctrl_c() -> Result<Interrupt> {
    let interrupt = Interrupt::default();
    let on_signal = interrupt.clone();
    ctrlc::set_handler(move || on_signal.request()).map_err(|why| error!("no signal handler: {why}"))?;
    Ok(interrupt)
}

fn check_options(checking: Checking, explore: Option<WalkOptions>, interrupt: NewInterrupt) -> Result<CheckOptions> {
    let baseline = match (checking.baseline, checking.write_baseline) {
        (Some(path), _) => BaselineUse::Read(path),
        (_, Some(path)) => BaselineUse::Write(path),
        _ if checking.no_baseline => BaselineUse::None,
        _ => BaselineUse::OfProject,
    };
    let interrupt = interrupt()?;
    Ok(CheckOptions {
        paths: checking.paths,
        strict: checking.strict,
        allowed: checking.allow,
        baseline,
        walk: explore,
        interrupt,
    })
}

pub fn session_command(subcommand: Subcommand, interrupt: NewInterrupt) -> Result<Command> {
    Ok(match subcommand {
        Subcommand::Doctor => Command::Doctor,
        Subcommand::Info => Command::Info,
        Subcommand::Level => Command::Level,
        Subcommand::List { triangles, filter } => Command::List { triangles, filter },
        Subcommand::Probe { points: Some(table), .. } => Command::ProbeTable(table),
        Subcommand::Probe { moves: Some(table), .. } => Command::ProbeMoves(table),
        Subcommand::Probe { point: numbers, .. } => Command::Probe(point(numbers)?),
        Subcommand::Check(checking) => Command::Check(check_options(checking, None, interrupt)?),
        Subcommand::Explore { checking, exploring } => {
            Command::Check(check_options(checking, Some(explore_options(exploring)), interrupt)?)
        }
        Subcommand::Accept(accepting) => {
            let (ids, paths) = (accepting.ids(), accepting.paths());
            let options = AcceptOptions::new(&ids, accepting.reason.as_deref(), accepting.baseline)?;
            let walk = Some(explore_options(accepting.exploring));
            Command::Accept(
                options,
                Some(Box::new(CheckOptions { paths, walk, interrupt: interrupt()?, ..CheckOptions::default() })),
            )
        }
        Subcommand::Mend { ids, exploring, writing: Writing { dry_run, output } } => Command::Mend(
            FindingChoice { ids, walk: explore_options(exploring), interrupt: interrupt()? },
            EditOptions { dry_run, output },
        ),
        Subcommand::Replay { ids, exploring } => {
            Command::Replay(FindingChoice { ids, walk: explore_options(exploring), interrupt: interrupt()? }, None)
        }
        Subcommand::Enter { entrance, at } => {
            Command::Enter(EnterOptions { entrance, at: at.try_into().ok(), interrupt: interrupt()? })
        }
        Subcommand::Diff { other } => Command::Diff(other),
        Subcommand::History => Command::History,
        Subcommand::Fix { all: true, writing, .. } => edit(EditCommand::FixAll, writing),
        Subcommand::Fix { triangles, writing, .. } => edit(EditCommand::Fix(triangles), writing),
        Subcommand::Set { triangles, normal, dist, surface, writing } => match normal.try_into() {
            Ok(direction) => edit(EditCommand::SetNormal { triangle: triangles, direction, dist }, writing),
            Err(_) => edit(EditCommand::SetSurface(triangles, surface), writing),
        },
        Subcommand::Flip { triangles, writing } => edit(EditCommand::Flip(triangles), writing),
        Subcommand::MoveVertex { index, x, y, z, writing } => {
            edit(EditCommand::MoveVertex { index, to: [x, y, z] }, writing)
        }
        Subcommand::Undo { all, writing } => edit(EditCommand::Undo { all }, writing),
        Subcommand::Apply { patch, writing } => edit(EditCommand::Apply(patch), writing),
        Subcommand::Load { mesh, fix, watch: true, .. } => Command::Watch { path: mesh, fix },
        Subcommand::Load { mesh, fix, writing, .. } => edit(EditCommand::Load { path: mesh, fix }, writing),
        Subcommand::Warp { triangle: Some(triangle), .. } => {
            Command::Warp { to: WarpTarget::Triangle(triangle), scene_id: None }
        }
        Subcommand::Warp { point: numbers, triangle: None } => {
            Command::Warp { to: WarpTarget::Point(point(numbers)?), scene_id: None }
        }
        Subcommand::MoveActor { which, point: numbers, yaw, near } => {
            let actor = match text::number(&which) {
                Ok(index) if near.is_empty() => ActorChoice::Index(index),
                Ok(_) => bail!("--near goes with an actor's name, not with its number"),
                Err(_) => ActorChoice::Named { name: which, near: near.as_chunks().0.to_vec() },
            };
            Command::MoveActor(MoveActorOptions { actor, to: point(numbers)?, yaw })
        }
        Subcommand::Export { path, format, rom } => Command::Export { path, format, rom },
        Subcommand::Map { path, colour, exploring, no_explore } => {
            let explore = (!no_explore).then(|| explore_options(exploring));
            let interrupt = if no_explore { Interrupt::default() } else { interrupt()? };
            Command::Map { path, options: MapOptions { colouring: colour, explore, interrupt } }
        }
        Subcommand::Overlay(overlaying) => Command::Overlay(match overlaying.options() {
            Some(options) if overlaying.once => OverlayCommand::Once { options, output: overlaying.output },
            Some(options) => OverlayCommand::Keep(options),
            None => OverlayCommand::Off { output: overlaying.output },
        }),
        Subcommand::Blender { path, for_windows } => Command::AddOn { path, for_windows },
        Subcommand::Dump { path } => Command::Dump(path),
        Subcommand::Report { logs, output } => Command::Report { logs, page: output },
        Subcommand::Record { path, .. } => Command::StartRecording(path),
        Subcommand::Demo { .. }
        | Subcommand::Run { .. }
        | Subcommand::Serve(_)
        | Subcommand::Completions { .. }
        | Subcommand::Guard
        | Subcommand::Man => {
            bail!("this is no command of a session")
        }
    })
}
