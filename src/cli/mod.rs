//! The commands. They parse and show; a session decides and does. One that fails prints no result.

mod args;
mod check;
mod diff;
mod level;
mod moves;
mod ongoing;
mod output;
mod overlay;
mod progress;
mod replay;
mod request;
mod serve;
mod show;

use crate::session::{Command, Outcome, Session, SessionSettings};
use crate::{Result, os};
use args::{Arguments, OutputFormat, Subcommand};
use clap::{CommandFactory, Parser};
use show::Style;
use std::io::IsTerminal;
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
    let is_the_dashboard = arguments.command.is_none();
    let checking = arguments.command.as_ref().and_then(Subcommand::checking);
    let style = Style {
        json: arguments.common.json,
        full: checking.is_some_and(|checking| checking.full),
        github: checking.is_some_and(|checking| checking.output_format == OutputFormat::Github),
    };
    let failure = match run(arguments) {
        Ok(None) => return ExitCode::SUCCESS,
        Ok(Some(outcome)) => match show::print(&outcome, style) {
            Ok(()) => return ExitCode::from(outcome.exit_status()),
            // Status 2 says that nothing was changed.
            Err(failure) if outcome.has_written() => {
                output::note(&format!("done, but the result could not be printed: {failure}"));
                return ExitCode::SUCCESS;
            }
            Err(failure) => failure,
        },
        Err(failure) => failure,
    };
    output::note(&failure.to_string());
    if is_the_dashboard && os::console_ends_with_us() && std::io::stdin().is_terminal() {
        output::to_stderr("Press Enter to close this window.");
        let _ = std::io::stdin().read_line(&mut String::new());
    }
    ExitCode::from(2)
}

/// `None` if there is nothing left to print.
fn run(arguments: Arguments) -> Result<Option<Outcome>> {
    let Arguments { command, dashboard, common } = arguments;
    common.validate(command.as_ref())?;
    if command.is_some() && dashboard.is_given() {
        bail!(
            "--watch, --also, --no-reapply, --no-explore, --overlay, --triangles and --tester go after the command that they are for"
        );
    }
    match command {
        None if !common.file.is_empty() => ongoing::dashboard_on_files(&common, &dashboard)?,
        None => ongoing::dashboard(&common, &dashboard, common.source(), None)?,
        Some(Subcommand::Demo { headless: true, options, .. }) => crate::demo::serve(&options)?,
        Some(Subcommand::Demo { options, dashboard, .. }) => ongoing::demo(&common, &dashboard, &options)?,
        Some(Subcommand::Run { dashboard, command }) => ongoing::run(&common, &dashboard, &command)?,
        Some(Subcommand::Load { mesh, watch: true, fix, also, no_explore, overlay, .. }) => {
            ongoing::watch(&common, &mesh, &also, fix, !no_explore, overlay.options())?
        }
        Some(Subcommand::Overlay(overlaying))
            if let (Some(options), false) = (overlaying.options(), overlaying.once) =>
        {
            ongoing::overlay(&common, options)?
        }
        Some(Subcommand::Record { path, seconds, tester }) => {
            return ongoing::record(&common, &path, seconds, tester).map(Some);
        }
        Some(Subcommand::Report { output: None, .. }) if !common.json => bail!("give --output PAGE.html, or --json"),
        Some(Subcommand::Completions { shell }) => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Arguments::command(), "plumb64", &mut script);
            output::print_verbatim(&String::from_utf8_lossy(&script))?;
        }
        Some(Subcommand::Serve(options)) => serve::serve(&common, &options)?,
        Some(Subcommand::Guard) => crate::session::replays::be_the_guard(),
        Some(Subcommand::Man) => {
            let mut page = Vec::new();
            clap_mangen::Man::new(Arguments::command()).render(&mut page).map_err(|why| error!("{why}"))?;
            output::print_verbatim(&String::from_utf8_lossy(&page))?;
        }
        Some(other) => {
            let command = request::session_command(other, &request::interrupt_on_ctrl_c)?;
            let waits_out_a_pause = matches!(command, Command::Edit(..)) && std::io::stderr().is_terminal();
            let settings = SessionSettings { waits_out_a_pause, ..common.settings() };
            return Session::new(settings, show::listener())?.execute(command).map(Some);
        }
    }
    Ok(None)
}
