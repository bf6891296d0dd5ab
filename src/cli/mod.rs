//! The commands. Each returns what to print, so that one which fails prints no result.

mod args;
mod check;
mod doctor;
mod edit;
mod inspect;
mod output;
mod save;
mod selection;
mod session;
mod subject;

use crate::Result;
use crate::game::Profiles;
use args::{Arguments, Command};
use clap::{CommandFactory, Parser};
use output::Output;
use std::process::ExitCode;

pub fn main() -> ExitCode {
    let arguments = match Arguments::try_parse() {
        Ok(arguments) => arguments,
        Err(usage) if !usage.use_stderr() => return usage.print().map_or(ExitCode::SUCCESS, |()| ExitCode::SUCCESS),
        Err(usage) => {
            // It may quote an argument.
            output::to_stderr(usage.to_string().trim_end());
            return ExitCode::from(2);
        }
    };
    match run(&arguments).and_then(|output| output.print(arguments.common.json).map(|()| output.status)) {
        Ok(status) => ExitCode::from(status),
        Err(failure) => {
            output::note(&failure.to_string());
            ExitCode::from(2)
        }
    }
}

fn run(arguments: &Arguments) -> Result<Output> {
    let common = &arguments.common;
    common.validate(arguments.command.as_ref())?;
    let Some(command) = &arguments.command else {
        return session::dashboard(common, &arguments.dashboard, common.source(), None);
    };
    if arguments.dashboard.watch.is_some() || arguments.dashboard.no_reapply {
        bail!("--watch and --no-reapply go after the command that they are for");
    }
    match command {
        Command::Demo { headless: true, options, .. } => crate::demo::serve(options).map(|()| Output::default()),
        Command::Demo { options, dashboard, .. } => session::demo(common, dashboard, options),
        Command::Run { dashboard, command } => session::run(common, dashboard, command),
        Command::Doctor => Ok(doctor::doctor(common, &Profiles::load()?)),
        Command::Info => inspect::info(common),
        Command::List { triangles } => inspect::list(common, triangles.as_ref()),
        Command::Probe { point, points } => inspect::probe(common, point, points.as_deref()),
        Command::Diff { other } => inspect::diff(common, other),
        Command::History => inspect::history(common),
        Command::Check { strict, allow, full } => check::check(common, *strict, allow, *full),
        Command::Load { mesh, watch: true, fix, writing } => session::watch(common, mesh, *fix, writing),
        Command::Load { mesh, fix, writing, .. } => edit::load(common, writing, mesh, *fix),
        Command::Fix { triangles, all, writing } => edit::fix(common, writing, triangles.as_ref(), *all),
        Command::Set { triangles, normal, dist, surface, writing } => {
            edit::set(common, writing, triangles, normal, *dist, surface)
        }
        Command::Flip { triangles, writing } => edit::flip(common, writing, triangles),
        Command::MoveVertex { index, x, y, z, writing } => edit::move_vertex(common, writing, *index, [*x, *y, *z]),
        Command::Undo { all, writing } => edit::undo(common, writing, *all),
        Command::Apply { patch, writing } => edit::apply(common, writing, patch),
        Command::Warp { point, triangle } => edit::warp(common, point, triangle.as_ref()),
        Command::Export { path, format, rom } => save::export(common, path, *format, rom.as_deref()),
        Command::Map { path, colour } => save::map(common, path, *colour),
        Command::Dump { path } => save::dump(common, path),
        Command::Record { path, seconds } => session::record(common, path, *seconds),
        Command::Report { logs, output } => save::report(common, logs, output.as_deref()),
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(*shell, &mut Arguments::command(), "plumb64", &mut script);
            Ok(Output::verbatim(&script))
        }
        Command::Man => {
            let mut page = Vec::new();
            clap_mangen::Man::new(Arguments::command()).render(&mut page).map_err(|why| error!("{why}"))?;
            Ok(Output::verbatim(&page))
        }
    }
}
