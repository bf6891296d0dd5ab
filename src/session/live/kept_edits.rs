//! Remembering each scene's edits, and putting them back when it has loaded again without them.

use super::watch::Watch;
use crate::Result;
use crate::collision::Game;
use crate::game::AttachedGame;
use crate::patch::{Editor, GameHistories, History, PutBack, SceneState};
use crate::session::commands::edit::open_editor;
use crate::session::documents::EditDocument;
use crate::session::event::{Event, Reload};
use crate::session::workspace::Workspace;
use std::collections::HashMap;

#[derive(Default)]
pub struct KeptEdits {
    /// For each scene, the history that it was last seen in. One that it has left stays, at position 0, for a redo.
    last_seen: HashMap<(Game, u16), History>,
}

/// Where a scene is, and where the last command left it. They differ only if it has loaded again.
struct Comparison {
    found: Option<History>,
    expected: Option<History>,
}

impl Comparison {
    fn has_lost_edits(&self) -> bool {
        let Some(expected) = self.expected.as_ref().filter(|expected| expected.position > 0) else { return false };
        !self.found.as_ref().is_some_and(|found| found.is_same(expected) && expected.leads_to(found.position))
    }
}

impl KeptEdits {
    pub fn last_seen(&self, game: &AttachedGame) -> Option<&History> {
        self.last_seen.get(&game.chain.key())
    }

    /// Notes where this session has just put a scene, in case it loads again before the next review.
    pub fn remember(&mut self, scene: (Game, u16), history: History) {
        self.last_seen.insert(scene, history);
    }

    /// Looks at a scene whose stamp or mesh has changed, or that was `entered`, by the frame counter. A state of nearly
    /// the same age loads with no jump in that counter, and shows only as edits that no command has taken out.
    pub fn review(
        &mut self,
        workspace: &mut Workspace,
        game: &AttachedGame,
        entered: bool,
        watch: Option<&mut Watch>,
    ) -> Result<()> {
        let key = game.chain.key();
        let mut watch = watch.filter(|watch| watch.belongs_to(key));
        let mut comparison = self.compare(workspace, game)?;
        let has_lost_edits = comparison.has_lost_edits();
        let has_reloaded = entered || has_lost_edits;
        if let Some(watch) = &mut watch {
            watch.scene_was_left_at(if has_reloaded {
                comparison.expected.as_ref()
            } else {
                comparison.found.as_ref()
            });
        }

        let mut went_back_in = false;
        let is_about_to_be_replaced = watch.as_ref().is_some_and(|watch| watch.has_new_save());
        if let Some(expected) = comparison.expected.as_ref().filter(|_| has_lost_edits && !is_about_to_be_replaced) {
            let is_watched = watch.as_ref().is_some_and(|watch| watch.is_applied());
            let reload = put_back(workspace, expected, is_watched);
            went_back_in = matches!(reload, Some(Reload::EditsWentBackIn(_)));
            let has_failed = matches!(reload, Some(Reload::Failed(_)));
            // With no sign of a reload, another mesh is another tool's doing.
            let is_news = |reload: &Reload| entered || !matches!(reload, Reload::AnotherMesh);
            if let Some(reload) = reload.filter(is_news) {
                workspace.tell(Event::Reloaded(reload));
            }
            if went_back_in {
                comparison = self.compare(workspace, game)?;
            }
            if has_failed && !is_watched {
                // They are tried again the next time that the scene loads.
                return Ok(());
            }
        }

        if let Some(watch) = watch.filter(|_| has_reloaded) {
            watch.scene_has_reloaded_at(comparison.found.as_ref(), went_back_in);
        }
        if let Some(history) = comparison.found.or(comparison.expected.map(|left| left.at(0))) {
            self.last_seen.insert(key, history);
        }
        Ok(())
    }

    fn compare(&self, workspace: &Workspace, game: &AttachedGame) -> Result<Comparison> {
        let histories = GameHistories::of(&workspace.journal()?, &game.chain);
        // A command saves its step before it writes the game, so one that is under way has to finish first.
        let may_be_edited = self.last_seen(game).is_some() || histories.exist();
        let _lock = may_be_edited.then(|| histories.folder.lock());
        let state = SceneState::read(game, &histories)?;
        Ok(Comparison { found: state.history.ok().flatten(), expected: self.last_seen(game).map(History::read_again) })
    }
}

/// `None` if there is nothing to say.
fn put_back(workspace: &mut Workspace, expected: &History, is_watched: bool) -> Option<Reload> {
    let settings = &workspace.settings;
    // With no dashboard to ask for anything else, a watch brings along the edits that were made on its mesh.
    let is_wanted = settings.keep_edits || (is_watched && !settings.shows_game);
    if !is_wanted || settings.read_only {
        return Some(Reload::EditsLeftOut);
    }
    if workspace.chosen_game_has_ended() {
        return Some(Reload::AnotherProcess);
    }
    let attempt = |editor: Editor| editor.put_back(&expected.read_again());
    match workspace.live_game().and_then(|game| open_editor(workspace, &game)).and_then(attempt) {
        Ok(PutBack::Done(report)) => {
            Some(Reload::EditsWentBackIn(EditDocument::new("put back".into(), *report, false).into()))
        }
        Ok(PutBack::AlreadyThere) => None,
        Ok(PutBack::DoesNotFit) => Some(Reload::AnotherMesh),
        Err(failure) => Some(Reload::Failed(failure)),
    }
}
