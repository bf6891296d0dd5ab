//! The command line.

use crate::collision::Item;
use crate::collision::lint::Owner;
use crate::collision::{Engine, Rule};
use crate::explore::Body;
use crate::formats::Choice;
use crate::formats::c::Define;
use crate::game::Source;
use crate::game::overlay_block::OverlayMode;
use crate::memory::retroarch;
use crate::patch::Assignment;
use crate::patch::export::ExportFormat;
use crate::render::ink::Colouring;
use crate::session::{Input, OverlayOptions, Overwrite, Selection, SessionSettings, SlotChoice};
use crate::{Result, check, demo, text};
use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};
use clap::{ArgGroup, Args, Parser, ValueEnum};
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use strum::VariantNames;

/// See, check and hot-patch the collision of a Zelda 64 scene while the game runs.
///
/// With no command, plumb64 finds the running emulator and opens the dashboard.
#[derive(Parser)]
#[command(name = "plumb64", version)]
#[command(
    after_help = "Exit status: 0 done; 1 check, explore, replay or diff found something; 2 could not do it, and nothing was changed."
)]
pub struct Arguments {
    #[command(subcommand)]
    pub command: Option<Subcommand>,
    #[command(flatten)]
    pub dashboard: Dashboard,
    #[command(flatten)]
    pub common: Common,
}

#[derive(Args)]
#[command(next_help_heading = "Source and output")]
pub struct Common {
    /// Use this process instead of searching for an emulator
    #[arg(long, global = true, value_name = "N", value_parser = text::number::<u32>)]
    pub pid: Option<u32>,
    /// Use RetroArch's network commands
    #[arg(long, global = true, value_name = "HOST:PORT", num_args = 0..=1, require_equals = true, default_missing_value = retroarch::DEFAULT)]
    pub retroarch: Option<String>,
    /// Use ares's debug server
    #[arg(long, global = true, value_name = "HOST:PORT", num_args = 0..=1, require_equals = true, default_missing_value = "")]
    pub gdb: Option<String>,
    /// Use a scene, C, OBJ or object file, a ROM, a RAM dump or a save state; the dashboard also takes a folder
    #[arg(long, global = true, value_name = "PATH")]
    pub file: Vec<PathBuf>,
    /// The collision header, in a file that has several
    #[arg(long, global = true)]
    pub name: Option<String>,
    /// A moving mesh in place of the scene's: its slot as `level` lists it, floor, or its actor's name
    #[arg(long, global = true, value_name = "N")]
    pub slot: Option<SlotChoice>,
    /// The scene of a ROM, or whose node budget a file gets
    #[arg(long, global = true, value_name = "ID", value_parser = text::number::<u16>)]
    pub scene: Option<u16>,
    /// The game's units in one of Blender's: it multiplies an OBJ, and gives findings their place in Blender
    #[arg(long, global = true, value_name = "S", value_parser = scale)]
    pub scale: Option<f64>,
    /// The engine that a file is for
    #[arg(long, global = true, ignore_case = true, value_parser = PossibleValuesParser::new(["oot", "mm", "z64rom"]).map(engine))]
    pub game: Option<Engine>,
    /// Define a name for C, as the build does; may be repeated
    #[arg(short = 'D', long = "define", global = true, value_name = "NAME[=VALUE]", value_parser = define)]
    pub defines: Vec<String>,
    /// The file is an actor's collision, whose planes and bounds the game ignores
    #[arg(long, global = true)]
    pub actor: bool,
    /// The file is a scene's collision, whatever it seems to be
    #[arg(long, global = true)]
    pub no_actor: bool,
    /// Print one JSON document
    #[arg(long, global = true)]
    pub json: bool,
    /// Never write to the game
    #[arg(long, global = true)]
    pub read_only: bool,
    /// Let an output replace a file that plumb64 did not write; never an input or a playtest log
    #[arg(long, global = true)]
    pub force: bool,
}

#[derive(Args)]
pub struct Dashboard {
    /// Load this file into the game on every save
    #[arg(long, value_name = "FILE")]
    pub watch: Option<PathBuf>,
    /// With --watch: recompute bad planes on the way in
    #[arg(long, requires = "watch")]
    pub fix: bool,
    /// Load this file into a moving mesh on every save; may be repeated
    #[arg(long, value_name = ALSO, value_parser = actor_file)]
    pub also: Vec<ActorFile>,
    #[command(flatten)]
    pub following: SessionArgs,
    #[command(flatten)]
    pub overlay: AlsoOverlay,
}

const ALSO: &str = "SLOT[:NAME]=FILE";

/// A further file of a watch, for a moving mesh.
#[derive(Clone)]
pub struct ActorFile {
    pub slot: SlotChoice,
    /// Its collision header, if it has several.
    pub name: Option<String>,
    pub path: PathBuf,
}

/// The overlay, as an option of another command.
#[derive(Args)]
pub struct AlsoOverlay {
    /// Draw the collision in the game's own window as well
    #[arg(long, value_name = "MODE", value_enum, ignore_case = true, num_args = 0..=1, default_missing_value = "all")]
    pub overlay: Option<OverlayMode>,
    /// The most triangles that the overlay draws, the nearest first [default: 500]
    #[arg(long, value_name = "N", value_parser = triangle_budget)]
    pub triangles: Option<usize>,
}

#[derive(Args)]
pub struct Overlaying {
    /// What to draw, or off to take it back
    #[arg(default_value = "all", ignore_case = true, value_parser = PossibleValuesParser::new(overlay_words()).map(overlay_mode))]
    pub mode: std::option::Option<OverlayMode>,
    /// Draw it, and leave it there
    #[arg(long)]
    pub once: bool,
    /// The most triangles to draw, the nearest first
    #[arg(long, value_name = "N", default_value_t = OverlayOptions::USUAL_TRIANGLES, value_parser = triangle_budget)]
    pub triangles: usize,
    /// What the colours show
    #[arg(long, alias = "color", value_enum, default_value_t)]
    pub colour: Colouring,
    /// With --file and a RAM dump: where the changed copy goes
    #[arg(long, value_name = "PATH")]
    pub output: Option<PathBuf>,
}

/// The options of a session that shows the game.
#[derive(Args)]
pub struct SessionArgs {
    /// Do not put edits back when their scene loads again
    #[arg(long)]
    pub no_reapply: bool,
    /// Do not walk the scene in the background
    #[arg(long)]
    pub no_explore: bool,
    /// Who is playing, for a playtest's log
    #[arg(long, value_name = "NAME")]
    pub tester: Option<String>,
}

#[derive(Args)]
pub struct Writing {
    /// Say what would change, and write nothing
    #[arg(long)]
    pub dry_run: bool,
    /// With --file: where the edited copy goes
    #[arg(long, value_name = "PATH")]
    pub output: Option<PathBuf>,
}

#[derive(Args)]
pub struct Checking {
    /// A file, or a folder to search
    #[arg(value_name = "PATH")]
    pub paths: Vec<PathBuf>,
    /// Exit 1 on a warning too
    #[arg(long)]
    pub strict: bool,
    /// Leave out a rule's findings
    #[arg(long, value_name = "RULE", value_delimiter = ',', value_parser = PossibleValuesParser::new(Rule::VARIANTS).try_map(|name| name.parse::<Rule>()))]
    pub allow: Vec<Rule>,
    /// List every finding, housekeeping included
    #[arg(long)]
    pub full: bool,
    /// Leave out the findings that this baseline has
    #[arg(long, value_name = "FILE", group = "accepted")]
    pub baseline: Option<PathBuf>,
    /// Accept all of today's findings, and write them to this baseline
    #[arg(long, value_name = "FILE", group = "accepted")]
    pub write_baseline: Option<PathBuf>,
    /// Do not use the baseline that plumb64.toml names
    #[arg(long, group = "accepted")]
    pub no_baseline: bool,
    /// How findings are printed
    #[arg(long, value_name = "FORMAT", value_enum, default_value_t)]
    pub output_format: OutputFormat,
}

#[derive(Args)]
pub struct Exploring {
    /// Link's body; by default the one that he has in the game, or else the adult (Majora's Mask: human)
    #[arg(long = "as", value_name = "BODY", ignore_case = true, value_parser = bodies())]
    pub body: Option<Body>,
    /// Start only here, not at the spawns, doors and actors or where Link is; may be repeated
    #[arg(long, num_args = 3, value_names = ["X", "Y", "Z"], allow_negative_numbers = true, value_parser = coordinate)]
    pub from: Vec<f32>,
    /// An item that he has; by default only the hookshot, where the scene has something for it
    #[arg(long, value_name = "ITEM", ignore_case = true, value_delimiter = ',', value_parser = items())]
    pub with: Vec<Item>,
    /// An item that he lacks
    #[arg(long, value_name = "ITEM", ignore_case = true, value_delimiter = ',', value_parser = items())]
    pub without: Vec<Item>,
    /// Also try this speed, in units a frame; he runs at 6 and rolls at 9
    #[arg(long, value_name = "S", value_parser = speed)]
    pub speed: Option<f32>,
}

pub fn bodies() -> impl TypedValueParser<Value = Body> {
    PossibleValuesParser::new(Body::NAMES).map(body)
}

fn items() -> impl TypedValueParser<Value = Item> {
    PossibleValuesParser::new(Item::ALL.map(Item::name)).try_map(|name| name.to_lowercase().parse::<Item>())
}

#[derive(Args)]
pub struct Accepting {
    /// The ids that check or explore has printed, and the files or folders that it was given
    #[arg(required = true, value_name = "ID|PATH")]
    words: Vec<PathBuf>,
    /// Why they may stay; it is kept in the baseline
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    pub reason: Option<String>,
    /// Use this baseline, not the one that plumb64.toml names
    #[arg(long, value_name = "FILE")]
    pub baseline: Option<PathBuf>,
    #[command(flatten)]
    pub exploring: Exploring,
}

#[derive(Clone, Copy, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum OutputFormat {
    /// A report to read
    #[default]
    Text,
    /// Annotations for GitHub Actions
    Github,
}

#[derive(clap::Subcommand)]
pub enum Subcommand {
    /// Start a stand-in emulator with a broken scene, and the dashboard
    Demo {
        /// Run the stand-in alone, and print its pid
        #[arg(long)]
        headless: bool,
        #[command(flatten)]
        options: demo::StandInOptions,
        #[command(flatten)]
        dashboard: Dashboard,
    },
    /// Start an emulator as a child, so that Linux allows access, then the dashboard
    Run {
        #[command(flatten)]
        dashboard: Dashboard,
        #[arg(last = true, required = true)]
        command: Vec<OsString>,
    },
    /// Show each step of attaching, and the remedy where it stops
    Doctor,
    /// Show the chain from process to collision header
    Info,
    /// Show the spawns, exits, doors, rooms, cameras, water, actors and moving meshes
    Level,
    /// List triangles
    List {
        /// Such as 3,7,20-25 or floor
        triangles: Option<Selection>,
        /// Only those that fit every word: a class, behaviour, surface, flag, rule or severity, as in "wall exit"
        #[arg(long, value_name = "WORDS")]
        filter: Option<String>,
    },
    /// Find the floor below a point, or where a move ends, as the game would
    #[command(allow_negative_numbers = true, group(ArgGroup::new("where").required(true)))]
    Probe {
        #[arg(num_args = 3, value_names = ["X", "Y", "Z"], group = "where", value_parser = finite::<f32>, action = clap::ArgAction::Set)]
        point: Vec<f32>,
        /// A table whose first three columns are x, y and z
        #[arg(long, value_name = "FILE", group = "where")]
        points: Option<PathBuf>,
        /// A table of moves: each row gets one frame of Link's check, and one line test
        #[arg(long, value_name = "FILE", group = "where")]
        moves: Option<PathBuf>,
    },
    /// Find faults in the running game, in files, or in a whole project
    Check(Checking),
    /// Check, and walk each scene as Link would: find leaks, clips, traps and exits out of reach
    Explore {
        #[command(flatten)]
        exploring: Exploring,
        #[command(flatten)]
        checking: Checking,
    },
    /// Put findings into the baseline, so that they are no longer listed
    #[command(override_usage = "plumb64 accept [OPTIONS] <ID>... [PATH]...")]
    Accept(Accepting),
    /// Change the mesh so that findings end, and prove it with a walk
    Mend {
        /// Those that explore has printed; by default every leak, clip, flipped and gap that it lists
        #[arg(value_name = "ID", value_parser = finding_id)]
        ids: Vec<String>,
        #[command(flatten)]
        exploring: Exploring,
        #[command(flatten)]
        writing: Writing,
    },
    /// Have Link play the end of a finding's route in the running game, to see whether it happens
    Replay {
        /// Those that explore has printed; by default every leak and clip that it lists, and those that mend has ended
        #[arg(value_name = "ID", value_parser = finding_id)]
        ids: Vec<String>,
        #[command(flatten)]
        exploring: Exploring,
    },
    /// Give the controller back if the replay that has started this is killed
    #[command(hide = true)]
    Guard,
    /// Recompute planes: those that check calls errors, or the named ones
    Fix {
        /// Such as 3,7,20-25 or floor
        triangles: Option<Selection>,
        /// Recompute every plane
        #[arg(long, conflicts_with = "triangles")]
        all: bool,
        #[command(flatten)]
        writing: Writing,
    },
    /// Set a triangle's normal, or surface fields and flags of some triangles
    #[command(allow_negative_numbers = true, group(ArgGroup::new("what").required(true)))]
    Set {
        /// Such as 3,7,20-25 or floor
        triangles: Selection,
        /// A direction of any length
        #[arg(long, num_args = 3, value_names = ["X", "Y", "Z"], group = "what", value_parser = finite::<f64>, action = clap::ArgAction::Set)]
        normal: Vec<f64>,
        /// Instead of the dist that follows from corner A
        #[arg(long, value_name = "D", conflicts_with = "surface")]
        dist: Option<i16>,
        /// Such as exit=2 material=stone ignore-camera=1
        #[arg(long, num_args = 1.., value_name = "FIELD=VALUE", group = "what")]
        surface: Vec<Assignment>,
        #[command(flatten)]
        writing: Writing,
    },
    /// Make triangles face the other way
    Flip {
        /// Such as 3,7,20-25 or floor
        triangles: Selection,
        #[command(flatten)]
        writing: Writing,
    },
    /// Move a vertex, and recompute the triangles that use it
    #[command(allow_negative_numbers = true)]
    MoveVertex {
        #[arg(value_parser = text::number::<usize>)]
        index: usize,
        x: i16,
        y: i16,
        z: i16,
        #[command(flatten)]
        writing: Writing,
    },
    /// Take back the last edit to this scene, also one of an earlier run
    Undo {
        /// Take back all of them
        #[arg(long)]
        all: bool,
        #[command(flatten)]
        writing: Writing,
    },
    /// List the edits now applied
    History,
    /// Replace the scene's collision, or a moving mesh, with a file's
    Load {
        #[arg(value_name = "FILE")]
        mesh: PathBuf,
        /// Load it again on every save
        #[arg(long, conflicts_with_all = ["dry_run", "output"])]
        watch: bool,
        /// With --watch: load this file into a moving mesh on every save as well; may be repeated
        #[arg(long, value_name = ALSO, requires = "watch", value_parser = actor_file)]
        also: Vec<ActorFile>,
        /// With --watch: do not walk the scene after each save
        #[arg(long, requires = "watch")]
        no_explore: bool,
        #[command(flatten)]
        overlay: AlsoOverlay,
        /// Recompute bad planes, and drop triangles that have none
        #[arg(long)]
        fix: bool,
        #[command(flatten)]
        writing: Writing,
    },
    /// Draw the collision in the game's own window, until Ctrl-C
    Overlay(Overlaying),
    /// Save the edits as a patch or a cheat, or the mesh as C, OBJ, a scene file or an object
    Export {
        path: PathBuf,
        /// By default, from the extension
        #[arg(long, value_name = "F")]
        format: Option<ExportFormat>,
        /// The ROM that a cheat file is for, if the emulator does not show it
        #[arg(long, value_name = "PATH")]
        rom: Option<PathBuf>,
    },
    /// Put an exported patch back
    Apply {
        patch: PathBuf,
        #[command(flatten)]
        writing: Writing,
    },
    /// Compare with a file, by geometry
    Diff {
        #[arg(value_name = "FILE")]
        other: PathBuf,
    },
    /// Move Link
    #[command(allow_negative_numbers = true, group(ArgGroup::new("where").required(true)))]
    Warp {
        #[arg(num_args = 3, value_names = ["X", "Y", "Z"], group = "where", value_parser = finite::<f32>, action = clap::ArgAction::Set)]
        point: Vec<f32>,
        /// Onto this triangle
        #[arg(long, value_name = "N", group = "where")]
        triangle: Option<Selection>,
    },
    /// Put an actor somewhere else, with its home position
    #[command(allow_negative_numbers = true)]
    MoveActor {
        /// Its number as `level` lists it, or its name
        #[arg(value_name = "INDEX")]
        which: String,
        #[arg(num_args = 3, required = true, value_names = ["X", "Y", "Z"], value_parser = coordinate, action = clap::ArgAction::Set)]
        point: Vec<f32>,
        /// Turn it too: 0x4000 is a quarter turn, as is 90deg
        #[arg(long, value_name = "Y", allow_hyphen_values = true, value_parser = text::yaw)]
        yaw: Option<i16>,
        /// Of the actors of that name, the one whose home is here; may be repeated
        #[arg(long, num_args = 3, value_names = ["X", "Y", "Z"], value_parser = coordinate)]
        near: Vec<f32>,
    },
    /// Have the game load a scene, by default the present one again
    Enter {
        /// Its number; or in a hack's project, the name of an entrance or a scene
        entrance: Option<String>,
        /// Where Link arrives
        #[arg(long, num_args = 3, value_names = ["X", "Y", "Z"], allow_negative_numbers = true, value_parser = coordinate, action = clap::ArgAction::Set)]
        at: Vec<f32>,
    },
    /// Log a playtest until Ctrl-C; each line typed becomes a mark
    Record {
        path: PathBuf,
        /// Stop after this long
        #[arg(long, value_name = "N")]
        seconds: Option<u32>,
        /// Who is playing
        #[arg(long, value_name = "NAME")]
        tester: Option<String>,
    },
    /// Make one page from playtest logs
    Report {
        #[arg(required = true, value_name = "PATH")]
        logs: Vec<PathBuf>,
        /// The page to write; not needed with --json
        #[arg(long, value_name = "HTML")]
        output: Option<PathBuf>,
    },
    /// Draw the scene from above as SVG, with what a walk of it finds
    Map {
        path: PathBuf,
        /// What the colours show
        #[arg(long, alias = "color", value_enum, default_value_t)]
        colour: Colouring,
        #[command(flatten)]
        exploring: Exploring,
        /// Do not walk the scene
        #[arg(long, conflicts_with_all = ["body", "from", "speed"])]
        no_explore: bool,
    },
    /// Save all of RDRAM, big-endian
    Dump { path: PathBuf },
    /// Write the Blender add-on, as a zip that holds this program
    Blender {
        #[arg(default_value = "plumb64-blender.zip")]
        path: PathBuf,
        /// Make it for Windows, with this plumb64.exe of the same version in it
        #[arg(long, value_name = "EXE")]
        for_windows: Option<PathBuf>,
    },
    /// Be a session on standard input and output, one JSON document a line, for an editor
    Serve(SessionArgs),
    /// Print a shell's completion script
    Completions { shell: clap_complete::Shell },
    /// Print the manual page
    Man,
}

fn finite<T: std::str::FromStr + Into<f64> + Copy>(text: &str) -> std::result::Result<T, String> {
    text.parse().ok().filter(|&value: &T| value.into().is_finite()).ok_or("expected a number".into())
}

fn actor_file(text: &str) -> std::result::Result<ActorFile, String> {
    let (mesh, path) = text.split_once('=').ok_or(format!("expected {ALSO}, such as 2=crate.c"))?;
    let (slot, name) = mesh.split_once(':').map_or((mesh, None), |(slot, name)| (slot, Some(name.to_owned())));
    Ok(ActorFile { slot: slot.parse()?, name, path: path.into() })
}

fn finding_id(text: &str) -> std::result::Result<String, String> {
    check::is_an_id(text)
        .then(|| text.to_owned())
        .ok_or("expected a finding's id, such as 3fa2c1; a file is given with --file".into())
}

fn scale(text: &str) -> std::result::Result<f64, String> {
    finite(text).ok().filter(|&scale: &f64| scale > 0.0).ok_or("expected a number above 0".into())
}

pub fn coordinate(text: &str) -> std::result::Result<f32, String> {
    let is_in_a_scene = |value: &f32| (-32768.0..=32767.0).contains(value);
    finite(text).ok().filter(is_in_a_scene).ok_or("expected a number from -32768 to 32767".into())
}

fn speed(text: &str) -> std::result::Result<f32, String> {
    finite(text)
        .ok()
        .filter(|speed: &f32| (1.0..=100.0).contains(speed))
        .ok_or("expected a number from 1 to 100".into())
}

fn triangle_budget(text: &str) -> std::result::Result<usize, String> {
    let most = OverlayOptions::MOST_TRIANGLES;
    text::number(text)
        .ok()
        .filter(|count| (1..=most).contains(count))
        .ok_or(format!("expected a number from 1 to {most}"))
}

fn overlay_words() -> Vec<PossibleValue> {
    let modes = OverlayMode::value_variants().iter().filter_map(ValueEnum::to_possible_value);
    modes.chain([PossibleValue::new("off").help("Take it out of the game")]).collect()
}

/// `None` for `off`.
fn overlay_mode(word: String) -> Option<OverlayMode> {
    OverlayMode::from_str(&word, true).ok()
}

fn body(name: String) -> Body {
    Body::ALL.into_iter().find(|body| body.name().eq_ignore_ascii_case(&name)).unwrap_or(Body::Adult)
}

fn define(text: &str) -> Result<String> {
    Define::parse(text).map(|_| text.to_owned())
}

fn engine(name: String) -> Engine {
    match &name.to_lowercase()[..] {
        "mm" => Engine::Mm,
        "z64rom" => Engine::Z64rom,
        _ => Engine::Oot,
    }
}

impl Dashboard {
    pub fn is_given(&self) -> bool {
        let SessionArgs { no_reapply, no_explore, tester } = &self.following;
        self.watch.is_some()
            || !self.also.is_empty()
            || *no_reapply
            || *no_explore
            || tester.is_some()
            || self.overlay.is_given()
    }
}

impl SessionArgs {
    pub fn settings(&self, common: &Common) -> SessionSettings {
        let (keep_edits, explores, tester) = (!self.no_reapply, !self.no_explore, self.tester.clone());
        SessionSettings { keep_edits, shows_game: true, explores, tester, ..common.settings() }
    }
}

impl AlsoOverlay {
    pub fn is_given(&self) -> bool {
        self.overlay.is_some() || self.triangles.is_some()
    }

    pub fn budget(&self) -> usize {
        self.triangles.unwrap_or(OverlayOptions::USUAL_TRIANGLES)
    }

    pub fn options(&self) -> Option<OverlayOptions> {
        self.overlay.map(|mode| OverlayOptions { mode, colouring: Colouring::default(), triangles: self.budget() })
    }
}

impl Overlaying {
    /// `None` for `off`.
    pub fn options(&self) -> Option<OverlayOptions> {
        self.mode.map(|mode| OverlayOptions { mode, colouring: self.colour, triangles: self.triangles })
    }

    /// Whether it goes on until it is ended.
    pub fn is_ongoing(&self) -> bool {
        self.mode.is_some() && !self.once
    }
}

impl Accepting {
    /// A folder such as `facade` is a path, though it has the form of an id.
    fn as_id(word: &Path) -> Option<&str> {
        word.to_str().filter(|id| check::is_an_id(id) && !word.exists())
    }

    pub fn ids(&self) -> Vec<String> {
        self.words.iter().filter_map(|word| Self::as_id(word)).map(str::to_owned).collect()
    }

    pub fn paths(&self) -> Vec<PathBuf> {
        self.words.iter().filter(|word| Self::as_id(word).is_none()).cloned().collect()
    }
}

impl Subcommand {
    fn takes_a_slot(&self) -> bool {
        use Subcommand::*;
        matches!(self, List { .. } | Diff { .. } | Export { .. } | History | Undo { .. } | Load { .. } | Apply { .. })
            || matches!(self, Fix { .. } | Set { .. } | Flip { .. } | MoveVertex { .. })
    }

    /// The options of a command that lists findings.
    pub fn checking(&self) -> Option<&Checking> {
        match self {
            Self::Check(checking) | Self::Explore { checking, .. } => Some(checking),
            _ => None,
        }
    }
}

impl Common {
    pub fn validate(&self, command: Option<&Subcommand>) -> Result<()> {
        let checking = command.and_then(Subcommand::checking);
        let paths = match command {
            Some(Subcommand::Accept(accepting)) => Some(accepting.paths()),
            _ => checking.map(|checking| checking.paths.clone()),
        };
        if let Some(unknown) = paths.iter().flatten().find(|path| checking.is_none() && !path.exists()) {
            bail!("`{}` is neither a finding's id, such as 3fa2c1, nor a file or a folder", unknown.display());
        }
        let has_files = !self.file.is_empty() || paths.as_ref().is_some_and(|paths| !paths.is_empty());
        let sources = [self.pid.is_some(), self.retroarch.is_some(), self.gdb.is_some(), has_files];
        let sources = sources.into_iter().filter(|&given| given).count();
        match command {
            _ if sources > 1 => bail!("give one source: --pid, --retroarch, --gdb or --file (which a PATH stands for)"),
            _ if self.json && checking.is_some_and(|checking| checking.output_format != OutputFormat::Text) => {
                bail!("give --json or --output-format, not both")
            }
            _ if self.slot.is_some() && !command.is_some_and(Subcommand::takes_a_slot) => {
                bail!("--slot goes with list, diff, export, history, fix, set, flip, move-vertex, load, apply and undo")
            }
            _ if self.actor && self.no_actor => bail!("give --actor or --no-actor, not both"),
            _ if self.owner().is_some() && !has_files && !matches!(command, Some(Subcommand::Load { .. })) => {
                bail!(
                    "--actor and --no-actor go with --file or `load`; in a running game, --slot chooses an actor's mesh"
                )
            }
            Some(
                Subcommand::Demo { .. }
                | Subcommand::Run { .. }
                | Subcommand::Report { .. }
                | Subcommand::Blender { .. },
            ) if sources > 0 => {
                bail!("this command takes no source")
            }
            None | Some(Subcommand::Demo { .. } | Subcommand::Run { .. }) if self.force => {
                bail!("the dashboard overwrites nothing, so it takes no --force")
            }
            Some(
                Subcommand::Warp { .. }
                | Subcommand::MoveActor { .. }
                | Subcommand::Replay { .. }
                | Subcommand::Enter { .. }
                | Subcommand::Record { .. }
                | Subcommand::Load { watch: true, .. },
            ) if !self.file.is_empty() => {
                bail!("this needs a running game, not --file; `check`, `list` and `map` look at a file")
            }
            Some(Subcommand::Load { watch: false, overlay, .. }) if overlay.is_given() => {
                bail!("--overlay and --triangles go with --watch; after a single load, use `overlay changes`")
            }
            Some(Subcommand::Overlay(overlay)) if overlay.is_ongoing() && (has_files || overlay.output.is_some()) => {
                bail!("an overlay is kept only in a running game; for a RAM dump, give --once and --output PATH")
            }
            _ if paths.is_some() || command.is_none() => Ok(()),
            _ if self.file.len() > 1 => {
                bail!("only `check`, `explore`, `accept` and the dashboard take --file more than once")
            }
            _ => Ok(()),
        }
    }

    pub fn has_source(&self) -> bool {
        self.pid.is_some() || self.retroarch.is_some() || self.gdb.is_some() || !self.file.is_empty()
    }

    /// How files are read: as these options say, and where they say nothing, as `usual` does.
    pub fn choice_or(&self, usual: &Self) -> Choice {
        Choice {
            name: self.name.clone().or(usual.name.clone()),
            scene: self.scene.or(usual.scene),
            scale: self.scale.or(usual.scale),
            engine: self.game.or(usual.game),
            with_actors: false,
            defines: if self.defines.is_empty() { usual.defines.clone() } else { self.defines.clone() },
            owner: self.owner().or(usual.owner()),
        }
    }

    fn owner(&self) -> Option<Owner> {
        match (self.actor, self.no_actor) {
            (true, _) => Some(Owner::Actor),
            (_, true) => Some(Owner::Scene),
            _ => None,
        }
    }

    pub fn source(&self) -> Source {
        let network = self.retroarch.clone().map(Source::RetroArch).or(self.gdb.clone().map(Source::Gdb));
        network.or(self.pid.map(Source::Pid)).unwrap_or(Source::Search { except: Vec::new() })
    }

    pub fn settings(&self) -> SessionSettings {
        let input = if self.file.is_empty() { Input::Game(self.source()) } else { Input::Files(self.file.clone()) };
        let (choice, read_only) = (self.choice_or(self), self.read_only);
        let overwrite = if self.force { Overwrite::Anything } else { Overwrite::OwnKind };
        SessionSettings { choice, slot: self.slot.clone(), read_only, overwrite, ..SessionSettings::of(input) }
    }
}
