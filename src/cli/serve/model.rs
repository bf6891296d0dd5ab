//! The words after `model`, which are about the mesh that an editor is working on.

use crate::Result;
use crate::cli::args::{bodies, coordinate};
use crate::explore::Body;
use crate::formats::inline_mesh::InlineMesh;
use crate::session::{BaselineUse, Command, ModelCommand};
use clap::Parser;

#[derive(Parser)]
enum Question {
    Why {
        triangle: usize,
        #[arg(long = "as", value_parser = bodies())]
        body: Option<Body>,
    },
    #[command(allow_negative_numbers = true)]
    Ruler {
        #[arg(num_args = 6, required = true, value_parser = coordinate)]
        ends: Vec<f32>,
        #[arg(long = "as", value_parser = bodies())]
        body: Option<Body>,
    },
}

pub fn question(words: Vec<String>) -> Result<ModelCommand> {
    Ok(match super::request::parse_words(words)? {
        Question::Why { triangle, body } => ModelCommand::Why(triangle, body),
        Question::Ruler { ends, body } => match ends[..] {
            [x0, y0, z0, x1, y1, z1] => ModelCommand::Ruler([[x0, y0, z0], [x1, y1, z1]], body),
            _ => bail!("a ruler has two points, each X Y Z"),
        },
    })
}

/// The model's counterpart of an ordinary command.
pub fn command(command: Command, mesh: Option<Box<InlineMesh>>) -> Result<ModelCommand> {
    Ok(match (command, mesh) {
        (Command::Check(options), Some(mesh)) => {
            let has_own_filter = !options.allowed.is_empty() || !matches!(options.baseline, BaselineUse::OfProject);
            if has_own_filter || !options.paths.is_empty() {
                bail!("a model goes by its project's settings, and takes no paths, --allow or other baseline");
            }
            ModelCommand::Follow(mesh, options.walk)
        }
        (Command::Accept(options, _), None) => ModelCommand::Accept(options),
        (Command::Mend(choice, _), None) => ModelCommand::Mend(choice),
        _ => bail!("`model` takes `check` or `explore` with a mesh, or `accept`, `mend`, `why` or `ruler` with none"),
    })
}
