//! The actors that a project has added, replaced or changed.

use super::{Layout, entries_of, numbered_folders, table_rows, without_comments};
use crate::collision::Game;
use crate::formats::encoding;
use crate::level::{ActorFacts, ActorKind, ActorTable, ActorType};
use crate::text;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

/// An actor of any other category may be a platform or a teleporter.
const CATEGORIES_OF_CREATURES: [&str; 3] = ["ACTORCAT_ENEMY", "ACTORCAT_NPC", "ACTORCAT_BOSS"];

#[derive(Debug)]
pub(super) struct OwnActors {
    layout: Layout,
    by_id: BTreeMap<u16, OwnActor>,
}

#[derive(Debug)]
struct OwnActor {
    name: String,
    constant: Option<String>,
    /// It has the actor's C, if the project has that at all.
    folder: PathBuf,
    profile: OnceLock<Option<Profile>>,
}

/// The fields of the `ActorProfile` or `ActorInit` in an actor's C, as they are written.
#[derive(Debug)]
struct Profile {
    category: String,
    object: String,
    size: String,
}

impl OwnActors {
    pub fn read(top: &Path, layout: Layout) -> Self {
        let own = |name: &str, constant: Option<&String>, folder: PathBuf| OwnActor {
            name: name.to_owned(),
            constant: constant.cloned(),
            folder,
            profile: OnceLock::new(),
        };
        let mut by_id = BTreeMap::new();
        let folders: &[&str] = match layout {
            Layout::Decompilation => &[],
            Layout::Z64rom => &["rom/actor", "src/actor"],
            Layout::Zzromtool => &["actor"],
        };
        for folder in folders.iter().flat_map(|name| numbered_folders(top.join(name))) {
            by_id.insert(folder.number, own(&folder.name, None, folder.path));
        }
        for (id, row) in (0..=u16::MAX).zip(table_rows(top, "actor_table.h", "DEFINE_ACTOR")) {
            let folder = top.join("src/overlays/actors").join(format!("ovl_{}", row[0]));
            by_id.insert(id, own(&row[0], row.get(1), folder));
        }
        Self { layout, by_id }
    }

    pub fn facts_of(&self, actor: &ActorType, game: Game) -> Option<ActorFacts> {
        let own = match actor.id {
            Some(id) => self.by_id.get(&id),
            None => self.by_id.values().find(|own| own.constant.is_some() && own.constant == actor.constant),
        };
        let Some(own) = own else { return actor.stock_facts(game).cloned() };
        let (table, profile) = (ActorTable::of(game), own.profile.get_or_init(|| Profile::in_folder(&own.folder)));
        let stock = match (self.layout, profile) {
            (Layout::Decompilation, _) => table.named(&own.name),
            (_, Some(profile)) => actor.stock_facts(game).filter(|stock| profile.is_of(stock)),
            // zzromtool has a folder for every actor, and z64rom only for those that differ.
            (Layout::Zzromtool, None) => actor.stock_facts(game),
            (Layout::Z64rom, None) => None,
        };
        let mut facts = stock.cloned().unwrap_or_else(|| {
            let is_a_creature =
                profile.as_ref().is_some_and(|own| CATEGORIES_OF_CREATURES.contains(&&own.category[..]));
            ActorFacts::named(&own.name, if is_a_creature { ActorKind::Other } else { ActorKind::Unknown })
        });
        if let Some(Profile { object, .. }) = profile {
            let is_listed_by_name = self.layout == Layout::Decompilation && object.starts_with("OBJECT_");
            let by_name = (is_listed_by_name || table.has_object(object)).then(|| object.clone());
            facts.object = text::number(object).ok().map(|id| table.object_name(id)).or(by_name);
        }
        Some(facts)
    }
}

impl Profile {
    fn in_folder(folder: &Path) -> Option<Self> {
        let mut sources = entries_of(folder).into_iter().filter(|path| path.extension().is_some_and(|end| end == "c"));
        sources.find_map(|path| Self::in_source(&encoding::read(&path).ok()?))
    }

    fn in_source(source: &str) -> Option<Self> {
        let starts = ["ActorProfile ", "ActorInit "].into_iter().flat_map(|name| source.match_indices(name));
        let mut bodies = starts.filter_map(|(at, _)| source[at..].split_once(';')?.0.split_once('{'));
        let body = without_comments(bodies.next()?.1);
        let fields: Vec<&str> = body.split(',').map(str::trim).collect();
        // Fields go by their names, or else by their order.
        let field = |name: &str, place: usize| match fields[0].starts_with('.') {
            true => fields.iter().find_map(|field| Some(field.strip_prefix(name)?.split_once('=')?.1.trim().into())),
            false => fields.get(place).map(|&field| field.to_owned()),
        };
        Some(Self {
            category: field(".category", 1)?,
            object: field(".objectId", 3)?,
            size: field(".instanceSize", 4)?,
        })
    }

    /// A changed actor keeps the name of its structure, such as `EnBox` for En_Box.
    fn is_of(&self, stock: &ActorFacts) -> bool {
        let name = stock.name.as_deref().unwrap_or_default().replace('_', "");
        self.size.eq_ignore_ascii_case(&format!("sizeof({name})"))
    }
}
