//! A player who knows nothing of the search. He has only the frame model, and presses what comes into his head.

use glam::{Vec2, Vec3};
use plumb64::collision::Move;
use plumb64::collision::queries::{Moving, World};
use plumb64::explore::{Body, Ending, Pad, Runner, Stance, Terrain};
use plumb64::level::Scene;

const MOVES: [Move; 8] =
    [Move::Run, Move::Run, Move::Roll, Move::Roll, Move::SideHop, Move::Backflip, Move::JumpSlash, Move::Jog];

pub struct Playground {
    world: World,
    moving: Moving,
    body: Body,
}

pub fn heading(yaw: i16) -> Vec2 {
    let (sin, cos) = (f32::from(yaw) * std::f32::consts::PI / 32768.0).sin_cos();
    Vec2::new(sin, cos)
}

impl Playground {
    pub fn new(scene: &Scene, body: Body) -> Self {
        Self { world: scene.world().tiled(), moving: Moving::default(), body }
    }

    pub fn terrain(&self) -> Terrain<'_> {
        Terrain::new(&self.world, &self.moving, self.body)
    }

    /// Him at rest at a point of a floor, or afloat.
    pub fn put(&self, terrain: &Terrain, at: [f32; 3]) -> Runner {
        let is_afloat = self.world.water(at, Some(0), &self.moving).is_some_and(|surface| surface - at[1] > 28.0)
            && self.world.floor([at[0], at[1] + 1.0, at[2]], &self.moving).is_none_or(|floor| floor.y < at[1] - 1.0);
        Runner::new(terrain, at, if is_afloat { Stance::Water } else { Stance::Ground }, Some(0))
    }

    /// Where he is after each frame of these moves, and how it ends if it does.
    pub fn play(
        &self,
        terrain: &Terrain,
        mut runner: Runner,
        steps: impl IntoIterator<Item = (Move, Vec2, usize)>,
    ) -> (Vec<Vec3>, Option<Ending>) {
        let mut path = Vec::new();
        for (kind, heading, frames) in steps {
            let mut pad = Pad::of(kind, heading, true);
            for frame in 0..frames {
                if frame == 1 {
                    pad = Pad::of(kind, heading, false);
                }
                let ending = runner.frame(terrain, &pad);
                path.push(runner.position.into());
                if ending.is_some() {
                    return (path, ending);
                }
            }
        }
        (path, None)
    }

    /// The paths on which he falls out of the world, of so many tries. In each he makes for somewhere within `spread` of
    /// `lure`, from wherever a few runs have left him.
    pub fn ways_out(&self, start: [f32; 3], lure: Vec2, spread: f32, tries: usize, seed: u64) -> Vec<Vec<Vec3>> {
        let (terrain, mut random) = (self.terrain(), fastrand::Rng::with_seed(seed));
        let mut ways_out = Vec::new();
        for _ in 0..tries {
            let (mut runner, mut path) = (self.put(&terrain, start), vec![Vec3::from(start)]);
            'moves: for number in 0..8 {
                let goal =
                    lure + heading(random.i16(..)) * random.f32() * if number < 2 { spread + 80.0 } else { spread };
                let way = (goal - Vec2::new(runner.position[0], runner.position[2])).normalize_or(Vec2::Y);
                let (kind, frames) = (MOVES[random.usize(..MOVES.len())], random.usize(2..14));
                // He cannot hop the way that he is running, so he stops and turns first.
                let is_a_hop = matches!(kind, Move::SideHop | Move::Backflip | Move::JumpSlash);
                let (pause, waiting) = (if is_a_hop { 6 } else { 0 }, Pad::of(Move::Wait, way, false));
                let (first, held) = (Pad::of(kind, way, true), Pad::of(kind, way, false));
                for frame in 0..400 {
                    if frame >= pause + frames && runner.stance != Stance::Air {
                        break;
                    }
                    let pad = if frame < pause {
                        &waiting
                    } else if frame == pause {
                        &first
                    } else {
                        &held
                    };
                    let ending = runner.frame(&terrain, pad);
                    path.push(runner.position.into());
                    ways_out.extend((ending == Some(Ending::FellOut)).then(|| path.clone()));
                    if ending.is_some() {
                        break 'moves;
                    }
                }
            }
        }
        ways_out
    }
}
