//! The mesh that an editor is working on: its findings are kept current, and it can be asked about with no game.

use super::background_walk::{BackgroundWalk, FinishedWalk};
use super::command::ModelCommand;
use super::commands::mend::{self, WalkedScene};
use super::commands::{accept, inline};
use super::current::WatchedSettings;
use super::documents::Outcome;
use super::event::Event;
use super::walk_news::ChangedBy;
use super::workspace::Workspace;
use crate::Result;
use crate::check::{AcceptOptions, CheckDocument, CheckedScene, FindingFilter, Findings, WalkOptions, WalkStatus};
use crate::collision::queries::Touch;
use crate::collision::{Class, Flag, Item, Vertex};
use crate::explore::{Body, Explainer, Span, Why};
use crate::formats::baseline::BaselineEntry;
use crate::formats::inline_mesh::{InlineMesh, SentTriangle};
use schemars::JsonSchema;
use serde::Serialize;
use std::sync::Arc;
use std::time::Duration;

const POLL: Duration = Duration::from_millis(30);

/// What `explore` gives, and what an editor shows besides.
#[derive(Serialize)]
pub struct ModelDocument {
    #[serde(flatten)]
    check: CheckDocument,
    /// What the last change has opened or closed.
    news: Option<String>,
    is_bad_news: bool,
    /// The sent floors that he has not been on at all.
    unreached_triangles: Vec<usize>,
    /// What he has missed of the others: nine numbers for each triangle.
    unreached_parts: Vec<i16>,
}

#[derive(Serialize, JsonSchema)]
pub struct WhyDocument {
    /// Of a ruler: its measurements.
    pub span: Option<String>,
    pub words: String,
    /// `None` if there is nothing to judge.
    pub passes: Option<bool>,
}

pub struct FollowedModel {
    checked: Arc<CheckedScene>,
    origins: Vec<SentTriangle>,
    /// `None` if it is only checked.
    options: Option<WalkOptions>,
    walk: Option<BackgroundWalk>,
    settings: WatchedSettings,
    /// The baseline that the editor keeps with the mesh.
    own_baseline: Vec<BaselineEntry>,
    /// The project's settings and that baseline together.
    filter: FindingFilter,
    /// Those that the editor has been told of, if they are of this mesh and these settings.
    told: Option<Findings>,
}

pub fn execute(workspace: &Workspace, model: &mut Option<FollowedModel>, command: ModelCommand) -> Result<Outcome> {
    match (command, model.as_mut()) {
        (ModelCommand::Follow(mesh, options), _) => {
            FollowedModel::replace(model, workspace, &mesh, options).map(|()| Outcome::Nothing)
        }
        (_, None) => bail!("there is no model yet; `model check` or `model explore` gives one"),
        (ModelCommand::Accept(options), Some(model)) => model.accept(workspace, &options),
        (ModelCommand::Mend(choice), Some(model)) => {
            mend::of_sent_scene(workspace, &model.walked(), &model.origins, &choice)
        }
        (ModelCommand::Why(triangle, body), Some(model)) => model.why(triangle, body).map(Outcome::Why),
        (ModelCommand::Ruler([from, to], body), Some(model)) => {
            let (span, why) = (Some(Span::between(from, to).to_string()), model.explainer(body).way(from, to));
            Ok(Outcome::Why(WhyDocument { span, ..WhyDocument::of(why) }))
        }
    }
}

impl WhyDocument {
    fn of(why: Why) -> Self {
        Self { span: None, passes: why.verdict.passes(), words: why.words }
    }
}

impl FollowedModel {
    /// A mesh that cannot be read leaves the last one, so that the next is compared with that.
    fn replace(
        model: &mut Option<Self>,
        workspace: &Workspace,
        mesh: &InlineMesh,
        options: Option<WalkOptions>,
    ) -> Result<()> {
        let (mut scene, origins) = inline::scene_of(workspace, mesh)?;
        options.iter().for_each(|options| options.tell_game(&mut scene));
        let (checked, own_baseline) = (Arc::new(CheckedScene::new(scene, String::new())), mesh.baseline()?);
        let is_walked_alike = |old: &Self| old.options == options && old.checked.scene.engine == checked.scene.engine;
        let mut walk = model.take().filter(is_walked_alike).and_then(|old| old.walk);
        walk.iter_mut().for_each(|walk| walk.notice(&checked, ChangedBy::Editor));
        let walk = walk.or_else(|| Some(BackgroundWalk::with_options(&checked, options.clone()?)));
        let settings = WatchedSettings::read(workspace, None);
        let filter = settings.filter.also_accepting(&own_baseline);
        *model = Some(Self { checked, origins, options, walk, settings, own_baseline, filter, told: None });
        Ok(())
    }

    /// Tells of the findings when they have changed and their walk has ended. Returns how long to wait for the next poll.
    pub fn poll(&mut self, workspace: &Workspace) -> Duration {
        if self.settings.has_changed() {
            self.read_settings_again(workspace);
        }
        let news = self.walk.as_mut().and_then(|walk| walk.step(None, &self.filter));
        let status = self.walk.as_ref().map_or(WalkStatus::Off, |walk| walk.status(&self.checked));
        let is_told = self.told.as_ref().is_some_and(|told| told.walk.is_same_as(&status));
        if is_told || matches!(status, WalkStatus::UnderWay) {
            return POLL;
        }
        let findings = self.told.insert(Findings::of_checked(&self.checked, status, &self.filter));
        let mut check = CheckDocument::of_shown_scene(&self.checked.scene, findings);
        check.leave_only_what_is_listed(self.walk.is_some());
        let (unreached_triangles, unreached_parts) = self.unreached();
        let is_bad_news = news.as_ref().is_some_and(|news| news.is_bad);
        let news = news.map(|news| news.words);
        let document = ModelDocument { check, news, is_bad_news, unreached_triangles, unreached_parts };
        workspace.tell(Event::Model(Box::new(document)));
        POLL
    }

    fn read_settings_again(&mut self, workspace: &Workspace) {
        self.settings = WatchedSettings::read(workspace, None);
        (self.filter, self.told) = (self.settings.filter.also_accepting(&self.own_baseline), None);
    }

    fn unreached(&self) -> (Vec<usize>, Vec<i16>) {
        let Some(walk) = self.told.as_ref().and_then(|told| told.walk.result()) else { return Default::default() };
        let floors = self.checked.scene.mesh.triangles.iter().zip(&walk.coverage.reached).zip(&self.origins);
        let unreached = floors.filter(|&((floor, &is_reached), _)| {
            floor.plane.class() == Class::Floor && !Flag::IGNORE_ACTORS.on(floor) && !is_reached
        });
        let corners = walk.coverage.missed_parts.values().flatten().flatten();
        let parts = corners.flat_map(|corner| -> Vertex { corner.map(|value| value.round() as i16) });
        (unreached.map(|(_, origin)| origin.sent_triangle).collect(), parts.collect())
    }

    /// Into the project's baseline. With no project, the editor gets a baseline to keep.
    fn accept(&mut self, workspace: &Workspace, options: &AcceptOptions) -> Result<Outcome> {
        let Some(told) = &self.told else { bail!(Later, "the findings are not current yet; nothing was accepted") };
        let document = CheckDocument::of_shown_scene(&self.checked.scene, told);
        if !self.filter.project.has_settings() {
            return Ok(Outcome::KeptByEditor { baseline: options.added_to(self.own_baseline.clone(), &document)? });
        }
        let accepted = accept::write(options, &document)?;
        self.read_settings_again(workspace);
        Ok(Outcome::Accepted(accepted))
    }

    /// With the trail of the last walk, which spares a mend most of the first.
    fn walked(&self) -> WalkedScene {
        let scene = self.checked.scene.clone();
        let last = self.walk.as_ref().and_then(|walk| walk.last.as_deref()).filter(|last| last.is_of(&scene));
        let options = last.map(FinishedWalk::options_again).or(self.options.clone()).unwrap_or_default();
        WalkedScene { scene, options, filter: self.filter.clone() }
    }

    fn why(&self, sent_triangle: usize, body: Option<Body>) -> Result<WhyDocument> {
        let triangle = self.origins.iter().position(|origin| origin.sent_triangle == sent_triangle);
        let why = triangle.and_then(|triangle| self.explainer(body).triangle(Touch::Scene(triangle)));
        why.map(WhyDocument::of).ok_or_else(|| error!("that face gives no collision"))
    }

    fn explainer(&self, body: Option<Body>) -> Explainer<'_> {
        let scene = &self.checked.scene;
        let body = body.or(self.options.as_ref().and_then(|options| options.body));
        let walk = self.walk.as_ref().and_then(|walk| walk.last.as_deref());
        let items = walk.map_or(&[Item::Hookshot][..], |walk| &walk.result.items);
        let actors = scene.level.headers.first().and_then(|header| header.actors.as_deref());
        Explainer::new(&self.checked.world, &scene.moving, body.unwrap_or(Body::usual(scene.engine().game())))
            .carrying(items, actors.unwrap_or_default())
            .knowing(&self.checked.findings)
    }
}
