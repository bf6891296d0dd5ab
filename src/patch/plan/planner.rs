//! Choosing where a mesh goes: back into the scene file, over the present one, or into a new block.

use super::in_place::{self, InPlace};
use super::relocate::{Relocator, Switch};
use super::target::Target;
use super::transaction::{Plan, Transaction, context_write, restamp};
use super::wall_test;
use crate::Result;
use crate::game::{AttachedGame, CollisionContext, Forecast, LiveCollision, Tag, Window};
use crate::memory::View;

struct Planner<'a> {
    game: &'a AttachedGame,
    view: &'a View<'a>,
    scene: &'a LiveCollision,
    target: &'a Target,
    forecast: Forecast,
    /// The collision that the game last ran on.
    in_use: &'a LiveCollision,
}

pub fn plan(game: &AttachedGame, scene: &LiveCollision, target: &Target, forecast: Forecast) -> Result<Plan> {
    let view = game.ram.view();
    let earlier = scene.block.and_then(|block| block.still_in_use(forecast.instant)).filter(|_| !forecast.can_free);
    let earlier = earlier.map(|context| LiveCollision::read_through(&view, &scene.chain, context)).transpose()?;
    let planner = Planner { game, view: &view, scene, target, forecast, in_use: earlier.as_ref().unwrap_or(scene) };

    let plan = if let Some(plan) = planner.back_into_scene_file()? {
        plan
    } else if let Some(plan) = planner.in_place()? {
        plan
    } else {
        planner.in_new_block()?
    };
    Ok(Plan { instant: earlier.is_some().then_some(forecast.instant), ..plan })
}

impl Planner<'_> {
    fn plan_of(&self, transactions: Vec<Transaction>) -> Plan {
        Plan { window: self.forecast.window, instant: None, transactions, lookup_undo: None }
    }

    fn relocator<'a>(&'a self, scene_file: &'a LiveCollision) -> Result<Relocator<'a>> {
        let heap = self.game.heap(self.view)?;
        Ok(Relocator {
            view: self.view,
            forecast: self.forecast,
            heap,
            scene_file,
            in_use: self.in_use,
            is_cramped: false,
        })
    }

    /// Whether a routine that may be under way can go on in `scene`, once `edit` has been written to it.
    fn is_safe_under_routines(&self, scene: &LiveCollision, edit: &InPlace) -> bool {
        self.forecast.window > Window::MidUpdate
            || (scene.context.header == self.in_use.context.header
                && wall_test::survives_in_place(scene, &edit.result.mesh, &edit.result.lookup))
    }

    fn back_into_scene_file(&self) -> Result<Option<Plan>> {
        let (Some(_), Some(wanted)) = (self.scene.block, &self.target.scene_file) else { return Ok(None) };
        let scene_file = self.scene.in_scene_file(self.view)?;
        let edit = in_place::plan(self.view, &scene_file, &self.target.collision, wanted.lookup_undos.as_deref())?;
        // A switch waits for a lagging game to leave its routines.
        let is_safe = |edit: &InPlace| self.forecast.is_lagging || self.is_safe_under_routines(&scene_file, edit);
        let Some(edit) = edit.filter(is_safe) else { return Ok(None) };
        let switch = self.relocator(&scene_file)?.switch_to_scene_file(self.scene, Some(edit), wanted.stamp)?;
        Ok(Some(self.plan_of(vec![switch])))
    }

    fn in_place(&self) -> Result<Option<Plan>> {
        let (scene, target) = (self.scene, self.target);
        if target.replaces {
            return Ok(None);
        }
        let Some(edit) = in_place::plan(self.view, scene, &target.collision, target.lookup_undos.as_deref())? else {
            // A block can be made larger, but the scene's own budget is what a real build will have.
            if scene.block.is_none() && scene.header.has_room(&scene.mesh, &target.collision.mesh) {
                bail!(
                    "the edit needs {} lookup nodes, and the scene has room for {}; a real load would overrun them",
                    target.collision.lists.entries(),
                    scene.context.capacity
                );
            }
            return Ok(None);
        };
        if !edit.changes_nothing() && !self.is_safe_under_routines(scene, &edit) {
            return Ok(None);
        }

        let (mut stamp, mut context) = (target.stamp, edit.result.context);
        if scene.block.is_none() {
            stamp = target.scene_file.as_ref().map_or(stamp, |wanted| wanted.stamp);
            if self.forecast.window == Window::Held {
                context.check_table = Tag::original_check_table(self.view, context.check_table)?;
            }
        }
        if edit.changes_nothing() && (stamp, context) == (scene.stamp, scene.context) {
            return Ok(Some(self.plan_of(Vec::new())));
        }

        // While nodes are in flux, the count in use covers the old ones and the new.
        let widest =
            CollisionContext { grid: context.grid, used: context.used.max(scene.context.used), ..scene.context };
        let (mut middle, mut last) = (edit.change_arrays, edit.fill_lists);
        if widest != scene.context {
            middle.push(context_write(scene, scene.context, widest));
        }
        if context != widest {
            last.push(context_write(scene, widest, context));
        }
        let mut transaction = Transaction::begin(self.view, scene)?;
        transaction.stages[0].extend(edit.empty_lists);
        transaction.stages.extend([middle, last]);
        transaction.finish.push(restamp(self.view, scene.context.header, transaction.unfinished, stamp)?);

        let moves_the_table = context.check_table != scene.context.check_table;
        let window = if moves_the_table { Window::Held } else { self.forecast.window.min(Window::Waiting) };
        Ok(Some(Plan { window, lookup_undo: Some(edit.lookup_undo), ..self.plan_of(vec![transaction]) }))
    }

    fn in_new_block(&self) -> Result<Plan> {
        let scene_file = self.scene.in_scene_file(self.view)?;
        let mut relocator = self.relocator(&scene_file)?;
        let no_room =
            match relocator.clone().switch_to_block(self.scene, self.target, self.target.successors.clone())? {
                Switch::Planned(transaction) => return Ok(self.plan_of(vec![*transaction])),
                Switch::NoRoom(no_room) => no_room,
            };
        if self.scene.block.is_none() && self.forecast.can_free {
            return Err(no_room.into_error());
        }

        // The mesh may fit where an earlier one lies. The scene file's collision stands in between the two.
        relocator.forecast.can_free = true;
        relocator.is_cramped = true;
        let mut transactions = Vec::new();
        let mut standing_in = self.scene.clone();
        if self.scene.block.is_some() {
            let step_back = relocator.step_back(self.scene, self.target)?;
            standing_in = step_back.relocation.as_ref().map_or(standing_in, |relocation| relocation.to.clone());
            transactions.push(step_back);
        }
        match relocator.switch_to_block(&standing_in, self.target, None)? {
            Switch::NoRoom(no_room) => Err(no_room.into_error()),
            Switch::Planned(_) if !self.forecast.can_free && !self.forecast.is_lagging => bail!(
                Paused,
                "the new mesh fits only where an earlier one lies, and the game may not be done with that. Let it \
                 run, and try again. If it has to stay paused for a load, `undo --all`, let it run for a moment, and \
                 then load"
            ),
            Switch::Planned(transaction) => {
                transactions.push(*transaction);
                Ok(self.plan_of(transactions))
            }
        }
    }
}
