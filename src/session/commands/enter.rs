//! `enter`: having the game load a scene, and waiting until Link can be played in it.

use super::mend::WalkedScene;
use crate::check::{self, Interrupt, Project, WalkOptions};
use crate::error::Kind;
use crate::formats::hack::NamedPlace;
use crate::game::{AttachedGame, EntranceTable, SaveContext, Transition};
use crate::level::Exit;
use crate::patch::leave::{Arrival, leave_by};
use crate::session::command::{EnterOptions, FindingChoice};
use crate::session::live::follow::FollowedGame;
use crate::session::replay::SAY_PAUSED_AFTER;
use crate::session::source::OpenSource;
use crate::session::workspace::Workspace;
use crate::{Result, text};
use schemars::JsonSchema;
use serde::Serialize;
use std::time::{Duration, Instant};

const POLL: Duration = Duration::from_millis(15);
/// The slowest fade and load take less, in a game that runs.
const LONGEST_LOAD: Duration = Duration::from_secs(30);

#[derive(Serialize, JsonSchema)]
pub struct EnterDocument {
    pub entrance: u16,
    pub scene_id: u16,
    pub scene_name: Option<String>,
    /// Where Link is now.
    pub position: Option<[f32; 3]>,
    #[serde(skip)]
    pub notes: Vec<String>,
}

struct Visit<'a> {
    workspace: &'a mut Workspace,
    following: &'a mut FollowedGame,
    interrupt: &'a Interrupt,
}

pub fn enter(workspace: &mut Workspace, following: &mut FollowedGame, options: &EnterOptions) -> Result<EnterDocument> {
    workspace.follow()?;
    Transition::find(&workspace.game_to_write()?)?;
    let mut visit = Visit { workspace, following, interrupt: &options.interrupt };
    let mut game = visit.wait_until_playable(None)?;
    let save = SaveContext::find(&game)?;
    let entrance = options.entrance.as_ref().map_or(Ok(save.entrance), |word| verified_entrance(&game, save, word))?;
    let mut notes = Vec::new();
    // A point can be judged only in its own scene.
    let goes_elsewhere = entrance != save.entrance;
    if goes_elsewhere || options.at.is_none() {
        game = visit.load(&game, save, entrance, None)?;
    }
    match options.at.map(|at| visit.arrival(&game, at)) {
        Some(Ok(arrival)) => {
            let save = if goes_elsewhere { SaveContext::find(&game)? } else { save };
            game = visit.load(&game, save, save.entrance, Some(arrival))?;
        }
        Some(Err(why)) if goes_elsewhere => notes.push(format!("he has arrived at the entrance's spawn, as {why}")),
        Some(Err(why)) => return Err(why),
        None => {}
    }
    let position = OpenSource::of_game(game.clone()).player()?.map(|link| link.position);
    let scene_name = visit.workspace.profiles.identify(&game.ram, &game.chain).scene_name;
    Ok(EnterDocument { entrance, scene_id: game.chain.scene_id, scene_name, position, notes })
}

/// `word` is a number, or a name in the project of the current folder.
fn verified_entrance(game: &AttachedGame, save: SaveContext, word: &str) -> Result<u16> {
    let number = text::number::<u16>(word).ok();
    if number == Some(save.entrance) {
        return Ok(save.entrance);
    }
    let table = EntranceTable::find(game, save)
        .map_err(|why| error!("{why}, so no entrance can be verified but the present one"))?;
    let project = Project::tables_of_current_folder();
    let place = match (number, &project) {
        (Some(number), _) => NamedPlace::Entrance(number),
        (None, Some(project)) => {
            project.place_named(word, &Vec::from_iter(table.rows.values().map(|row| row.spawn)))?
        }
        (None, None) => bail!(
            "`{}` is no entrance's number, and a name is known only inside a hack's project",
            text::one_line(word)
        ),
    };
    let entrance = match place {
        NamedPlace::Entrance(number) => number,
        NamedPlace::Scene(id) => {
            let first = table.rows.iter().find(|(_, row)| (row.scene, row.spawn) == (id, 0));
            *first.ok_or_else(|| error!("no entrance leads to the first spawn of scene {id:#04X}"))?.0
        }
    };
    let row = table.verify(entrance)?;
    let spawns = if row.scene == game.chain.scene_id {
        game.level(&game.collision()?).headers.iter().filter_map(|header| Some(header.spawns.as_ref()?.len())).max()
    } else {
        let exit = Exit { entrance: number, name: number.is_none().then(|| word.to_uppercase()), ..Exit::default() };
        project.and_then(|project| project.destination_of(&exit)?.spawns)
    };
    if let Some(spawns) = spawns.filter(|&spawns| usize::from(row.spawn) >= spawns) {
        bail!(
            "entrance {entrance:#06X} leads to spawn {} of scene {:#04X}, which has {}",
            row.spawn,
            row.scene,
            text::count(spawns, "spawn")
        );
    }
    Ok(entrance)
}

impl Visit<'_> {
    fn load(
        &mut self,
        game: &AttachedGame,
        save: SaveContext,
        entrance: u16,
        arrival: Option<Arrival>,
    ) -> Result<AttachedGame> {
        let frames = game.frames()?;
        let borrowed = leave_by(game, save, entrance, arrival)?;
        let arrived = self.wait_until_playable(Some(frames));
        let given_back = borrowed.give_back(&game.ram);
        arrived.and_then(|game| given_back.map(|()| game))
    }

    /// Until a scene runs with no change under way. With the frame count of one that is being `left`, it must be a new visit.
    /// The session follows the game meanwhile, so that kept edits and a watch go back in.
    fn wait_until_playable(&mut self, mut left: Option<u32>) -> Result<AttachedGame> {
        let (mut last_frame, mut ticked_at, mut running_since, mut has_said_paused) =
            (None, Instant::now(), Instant::now(), false);
        loop {
            self.following.poll(self.workspace);
            if self.interrupt.is_requested() {
                bail!("stopped before the scene had loaded");
            }
            let connection = &self.workspace.follow()?.connection;
            if connection.chosen_game_has_ended {
                bail!(Lost, "the game has ended");
            }
            let game = connection.game().cloned();
            let frame = match game.as_ref().map(AttachedGame::frames) {
                Some(Err(lost)) if lost.kind() == Kind::Lost => return Err(lost),
                frame => frame.and_then(Result::ok),
            };
            left = left.and_then(|before| frame.filter(|&now| now >= before));
            let has_ticked = last_frame.zip(frame).is_some_and(|(last, now)| last != now);
            if let Some(game) = game.clone().filter(|_| has_ticked && left.is_none())
                && Transition::find(&game).and_then(|transition| transition.is_under_way(&game.ram)) == Ok(false)
                // The trigger is also cleared as a scene ends, but only once that has stopped running.
                && game.frames().is_ok()
            {
                return Ok(game);
            }
            if std::mem::replace(&mut last_frame, frame) != frame {
                ticked_at = Instant::now();
            } else if let Some(game) = game.filter(|_| frame.is_some() && ticked_at.elapsed() > SAY_PAUSED_AFTER) {
                running_since = Instant::now();
                if !std::mem::replace(&mut has_said_paused, true) {
                    self.workspace.note(super::waiting_for_paused(&game.origin));
                }
            }
            if running_since.elapsed() > LONGEST_LOAD {
                bail!(
                    "no scene could be played after {} s; the game may have crashed, or be in a menu",
                    LONGEST_LOAD.as_secs()
                );
            }
            std::thread::sleep(POLL);
        }
    }

    /// His room is the one that a walk has loaded at the nearest place.
    fn arrival(&self, game: &AttachedGame, position @ [x, y, z]: [f32; 3]) -> Result<Arrival> {
        let source = OpenSource::of_game(game.clone());
        let WalkedScene { scene, options, filter } =
            WalkedScene::of(self.workspace, &source, &FindingChoice::default(), None)?;
        if scene.world().floor([x, y + 50.0, z], &scene.moving).is_none() {
            bail!("there is no floor below {}", text::point(position));
        }
        let rooms = scene.level.headers.iter().filter_map(|header| header.rooms).max().unwrap_or(1);
        let room = if rooms > 1 {
            let options = WalkOptions { keeps_trail: true, ..options };
            let walk = check::walk(&scene, &filter.project, options, self.interrupt, &|_| {})?;
            let room = walk
                .result()
                .and_then(|walk| walk.footholds.room_at(position))
                .filter(|&room| usize::from(room) < rooms);
            room.ok_or_else(|| error!("it is not known which room {} is in", text::point(position)))?
        } else {
            0
        };
        Ok(Arrival { position, yaw: source.player()?.map_or(0, |link| link.facing), room })
    }
}
