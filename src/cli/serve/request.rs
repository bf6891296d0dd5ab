//! From a line of JSON to a session's command.

use super::model;
use crate::Result;
use crate::cli::args::{Arguments, Common, Subcommand};
use crate::cli::request::session_command;
use crate::formats::encoding;
use crate::formats::inline_mesh::InlineMesh;
use crate::session::{Command, EditCommand, InlineCommand, Interrupt};
use clap::Parser;
use serde::Deserialize;
use serde_json::Value;
use serde_json::value::RawValue;

/// The mesh is read apart, so that a request with a bad one is still answered under its id.
#[derive(Deserialize)]
struct Envelope<'a> {
    #[serde(default)]
    id: Value,
    #[serde(default)]
    args: Value,
    #[serde(borrow)]
    mesh: Option<&'a RawValue>,
}

pub struct Request {
    pub command: Command,
    pub lane: Lane,
}

/// The requests of one lane are answered in their order, and wait for no other lane's.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Lane {
    Game,
    /// It needs no game, and may take long.
    Apart,
    Model,
}

/// The request's id, which is null if it has none that can be read, and the request. `None` for an empty line.
/// Options that it does not give are those of `usual`.
pub fn parse(line: &[u8], usual: &Common, interrupt: &Interrupt) -> Option<(Value, Result<Request>)> {
    let line = encoding::unmark(line).bytes;
    if line.trim_ascii().is_empty() {
        return None;
    }
    Some(match serde_json::from_slice::<Envelope>(&line) {
        Ok(envelope) => (envelope.id.clone(), read(envelope, usual, interrupt)),
        Err(why) => (Value::Null, Err(error!("a request is one line of JSON, with `id` and `args`: {why}"))),
    })
}

fn read(envelope: Envelope, usual: &Common, interrupt: &Interrupt) -> Result<Request> {
    let mut words: Vec<String> =
        serde_json::from_value(envelope.args).map_err(|_| error!("`args` must be a list of words, each a string"))?;
    let mesh = envelope.mesh.map(|mesh| serde_json::from_str::<Box<InlineMesh>>(mesh.get()));
    let mesh = mesh.transpose().map_err(|why| error!("the mesh: {why}"))?;
    let in_turn = |command: Command| Ok(Request { command, lane: Lane::Game });
    let is_for_the_model = words.first().is_some_and(|word| word == "model");
    if is_for_the_model {
        words.remove(0);
        if words.first().is_some_and(|word| word == "why" || word == "ruler") {
            return Ok(Request { command: Command::Model(model::question(words)?), lane: Lane::Model });
        }
    }
    match (&words.iter().map(String::as_str).collect::<Vec<_>>()[..], &mesh) {
        _ if is_for_the_model => {}
        (["pull"], Some(mesh)) => return in_turn(Command::Inline(InlineCommand::Pull, mesh.clone())),
        (["underfoot"], Some(mesh)) => return in_turn(Command::Inline(InlineCommand::Underfoot, mesh.clone())),
        (["pull" | "underfoot", ..], _) => bail!("`{}` takes a mesh, and no other words", words[0]),
        (["mark", note], None) => return in_turn(Command::Mark((*note).into())),
        (["attach"], None) => return in_turn(Command::ChooseGame),
        (["stop-recording"], None) => return in_turn(Command::StopRecording),
        (["load", rest @ ..], Some(_)) if rest.first().is_none_or(|word| word.starts_with("--")) => {
            words.insert(1, "mesh".into());
        }
        _ => {}
    }

    let Arguments { command, dashboard, common } = parse_words(words)?;
    if common.has_source() || dashboard.is_given() {
        bail!("a request takes no source, and no option of the dashboard's; give the source to `serve`");
    }
    let Some(subcommand) = command else { bail!("`args` names no command") };
    common.validate(Some(&subcommand))?;
    let command = command_of(subcommand, interrupt)?;
    let command =
        if is_for_the_model { Command::Model(model::command(command, mesh)?) } else { with_mesh(command, mesh)? };
    let lane = match &command {
        Command::Check(options) if !options.paths.is_empty() => Lane::Apart,
        Command::Accept(_, Some(search)) if !search.paths.is_empty() => Lane::Apart,
        Command::Inline(InlineCommand::Check(_) | InlineCommand::Mend(_), _) => Lane::Apart,
        Command::Model(_) => Lane::Model,
        _ => Lane::Game,
    };
    let (choice, read_only, force) = (common.choice_or(usual), common.read_only, common.force);
    if matches!(command, Command::Watch { .. }) && common.slot.is_none() && choice != usual.choice_or(usual) {
        bail!("a watched file is read with the options of `serve`, so give --scale, --name and the like to that");
    }
    Ok(Request {
        command: Command::With { choice, slot: common.slot, read_only, force, command: Box::new(command) },
        lane,
    })
}

pub fn parse_words<T: Parser>(words: Vec<String>) -> Result<T> {
    T::try_parse_from(std::iter::once("plumb64".into()).chain(words))
        .map_err(|usage| error!("{}", usage.to_string().trim_start_matches("error: ").trim_end()))
}

fn command_of(subcommand: Subcommand, interrupt: &Interrupt) -> Result<Command> {
    match subcommand {
        Subcommand::Record { seconds: Some(_), .. } | Subcommand::Record { tester: Some(_), .. } => {
            bail!("here `record` goes on until `stop-recording`, and --tester is an option of `serve`")
        }
        Subcommand::Load { also, .. } if !also.is_empty() => {
            bail!("here each watched file is a request of its own, with its --slot")
        }
        Subcommand::Load { overlay, no_explore, .. } if overlay.is_given() || no_explore => {
            bail!("here the overlay is a request of its own, and --no-explore is an option of `serve`")
        }
        other => session_command(other, &|| Ok(interrupt.clone())),
    }
}

fn with_mesh(command: Command, mesh: Option<Box<InlineMesh>>) -> Result<Command> {
    let Some(mesh) = mesh else { return Ok(command) };
    let inline = match command {
        Command::Edit(EditCommand::Load { path, fix }, options) if options.output.is_none() => {
            InlineCommand::Load { name: path.display().to_string(), fix, dry_run: options.dry_run }
        }
        Command::Check(options) if options.paths.is_empty() => InlineCommand::Check(options),
        Command::Mend(choice, options) if options.output.is_none() => InlineCommand::Mend(choice),
        Command::Replay(choice, _) => return Ok(Command::Replay(choice, Some(mesh))),
        _ => bail!(
            "a mesh goes with `load`, `check`, `explore`, `mend`, `replay`, `pull` or `underfoot`, in place of a file"
        ),
    };
    Ok(Command::Inline(inline, mesh))
}
