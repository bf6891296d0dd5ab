//! What is known of one kind of actor. `docs/explore.md` explains the fields, which are those of `profiles/actors`.

use crate::collision::Vertex;
use serde::Deserialize;

/// A field that is `None` is not known, and raises nothing.
#[derive(Debug, Clone, Default, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct ActorFacts {
    pub name: Option<String>,
    /// Its name in C, where that is not `ACTOR_` and its name in capitals.
    pub constant: Option<String>,
    /// It does not appear unless this object is loaded, and those of `also`.
    pub object: Option<String>,
    pub also: Option<Vec<String>>,
    pub kind: Option<ActorKind>,
    pub opens: Option<bool>,
    /// A door loads the room beyond it, unless this says otherwise.
    pub loads: Option<bool>,
    pub plane: Option<LoadingPlane>,
    /// The ends of a lift's travel. These and `hook` count from its position, with +z the way that it faces.
    pub moves: Option<Vec<Vertex>>,
    /// How far a lift's top is above its position.
    pub top: Option<i16>,
    pub half_width: Option<u16>,
    /// Where the hookshot takes hold of it, and pulls him to.
    pub hook: Option<Vertex>,
    /// Where in the scene a teleporter takes him.
    pub to: Option<Vertex>,
    /// How far from its position it may be of use to him.
    pub reach: Option<u16>,
    /// It sets the level of the scene's water.
    pub water: Option<bool>,
    /// It is meant to stand on a floor.
    pub ground: Option<bool>,
    pub path: Option<PathParameter>,
    /// Each of these amends the rest for the actors whose parameters have one of the values `is` in the bits `mask`.
    when: Vec<ActorFacts>,
    mask: u16,
    is: Vec<u16>,
}

/// What an actor means to a walk.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize, strum::IntoStaticStr)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
pub enum ActorKind {
    HingedDoor,
    SlidingDoor,
    /// It only changes the room.
    Plane,
    Chest,
    Switch,
    Teleporter,
    Lift,
    /// It is there for the hookshot.
    Target,
    /// It is in his way until he removes it.
    Barrier,
    /// It may get him somewhere in a way that the walk does not play.
    Helper,
    /// A hack's own, which may be any of these.
    Unknown,
    Other,
}

/// Where a plane loads a room. One with a `radius` lies level, and goes by his height.
#[derive(Debug, Clone, Copy, Default, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct LoadingPlane {
    /// Between these distances from it, it loads the room of his side.
    pub loads: [f32; 2],
    pub half_width: f32,
    pub heights: [f32; 2],
    pub radius: Option<f32>,
    /// It loads the lower room from either side.
    pub only_down: bool,
}

/// The bits of the parameters that name one of the scene's paths.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct PathParameter {
    mask: u16,
    /// The value that stands for no path.
    none: Option<u16>,
}

fn bits(parameters: u16, mask: u16) -> u16 {
    (parameters & mask).checked_shr(mask.trailing_zeros()).unwrap_or(0)
}

impl PathParameter {
    pub fn index(self, parameters: u16) -> Option<usize> {
        Some(bits(parameters, self.mask)).filter(|&index| Some(index) != self.none).map(usize::from)
    }
}

impl ActorKind {
    pub fn name(self) -> &'static str {
        self.into()
    }
}

impl LoadingPlane {
    /// The commonest kind in both games, for a plane whose kind is not known.
    pub const USUAL: Self =
        Self { loads: [50.0, 100.0], half_width: 200.0, heights: [-50.0, 200.0], radius: None, only_down: false };
}

impl ActorFacts {
    pub fn named(name: &str, kind: ActorKind) -> Self {
        Self { name: Some(name.to_owned()), kind: Some(kind), ..Self::default() }
    }

    /// What holds for an actor with these parameters. If they are not known, that is what holds for any.
    pub fn for_parameters(mut self, parameters: Option<u16>) -> Self {
        let variants = std::mem::take(&mut self.when);
        match parameters {
            Some(parameters) => {
                let fitting = variants.iter().filter(|variant| variant.is.contains(&bits(parameters, variant.mask)));
                fitting.fold(self, |facts, variant| facts.amended_by(variant.clone()))
            }
            None if variants.is_empty() => self,
            None => Self {
                name: self.name,
                object: self.object.filter(|_| variants.iter().all(|variant| variant.object.is_none())),
                kind: self.kind.or(variants.iter().find_map(|variant| variant.kind)),
                ..Self::default()
            },
        }
    }

    pub fn amended_by(self, other: Self) -> Self {
        Self {
            name: other.name.or(self.name),
            constant: other.constant.or(self.constant),
            object: other.object.or(self.object),
            also: other.also.or(self.also),
            kind: other.kind.or(self.kind),
            opens: other.opens.or(self.opens),
            loads: other.loads.or(self.loads),
            plane: other.plane.or(self.plane),
            moves: other.moves.or(self.moves),
            top: other.top.or(self.top),
            half_width: other.half_width.or(self.half_width),
            hook: other.hook.or(self.hook),
            to: other.to.or(self.to),
            reach: other.reach.or(self.reach),
            water: other.water.or(self.water),
            ground: other.ground.or(self.ground),
            path: other.path.or(self.path),
            ..self
        }
    }

    /// Whether it sets the water's level with some parameters.
    pub fn may_set_water(&self) -> bool {
        self.water == Some(true) || self.when.iter().any(Self::may_set_water)
    }

    /// All that it needs.
    pub fn objects(&self) -> impl Iterator<Item = &String> {
        self.object.iter().chain(self.also.iter().flatten())
    }
}
