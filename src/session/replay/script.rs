//! The part of a route that is replayed, and the ways in which it is tried.

use crate::collision::{Finding, Move, Rule, Step};
use crate::explore::apart;
use crate::{Result, text};

/// The route of a mended finding is taken up this far before its last stretch, which may now start behind a wall.
const APPROACH: f32 = 100.0;

#[derive(Clone, Copy)]
pub struct Script<'a> {
    /// The first is one from rest, or a plain way.
    pub steps: &'a [Step],
    /// So many of them only lead up to the stretch.
    pub approach: usize,
    /// What he is put beyond, as he cannot be steered through it.
    pub skipped: Option<Move>,
}

/// How one try differs from the model's, in where each move from rest starts and in its heading.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Variation {
    pub back: f32,
    pub aside: f32,
    pub askew: i16,
}

impl Variation {
    const fn new(back: f32, aside: f32, askew: i16) -> Self {
        Self { back, aside, askew }
    }

    /// He runs 9 in a frame, so a start further back changes where each frame ends.
    pub fn for_finding(finding: &Finding) -> &'static [Self] {
        const ALL: [Variation; 10] = [
            Variation::new(0.0, 0.0, 0),
            Variation::new(4.5, 0.0, 0),
            Variation::new(2.0, 0.0, 0),
            Variation::new(7.0, 0.0, 0),
            Variation::new(0.0, 0.7, 0),
            Variation::new(0.0, -0.7, 0),
            Variation::new(1.0, 2.0, 0),
            Variation::new(1.0, -2.0, 0),
            Variation::new(3.0, 0.0, 200),
            Variation::new(3.0, 0.0, -200),
        ];
        if finding.walked.needs_exact_aim || finding.rule == Rule::Clip { &ALL } else { &ALL[..3] }
    }
}

/// The others take an item, an actor or a ladder, and the model does not play them frame by frame.
fn can_be_steered(step: &Step) -> bool {
    use Move::*;
    let is_by_the_pad = matches!(
        step.kind,
        Run | Walk | Jog | Wait | Steer | Roll | SideHop | Backflip | JumpSlash | GoronRoll | Spin | Swim | ZoraSwim
    );
    is_by_the_pad && step.item.is_none()
}

impl<'a> Script<'a> {
    pub fn without_approach(self) -> Self {
        Self { steps: &self.steps[self.approach..], approach: 0, ..self }
    }

    /// From the move that takes him out of the level to the fall.
    pub fn of(finding: &'a Finding, is_mended: bool) -> Result<Self> {
        let moves = &finding.walked.moves;
        let last_attempt = moves.iter().rposition(|step| step.from_rest);
        let Some(last_attempt) = last_attempt.filter(|_| matches!(finding.rule, Rule::Leak | Rule::Clip)) else {
            bail!("only a leak or a clip has moves that show it");
        };
        // A door or a climb comes just before the wait in which he falls.
        let with_its_path = |attempt: usize| match attempt.checked_sub(1) {
            Some(path)
                if moves[attempt].kind == Move::Wait && moves[path].is_plain_way && !can_be_steered(&moves[path]) =>
            {
                path
            }
            _ => attempt,
        };
        let mut start = with_its_path(finding.walked.way_out.unwrap_or(last_attempt));
        let Some(obstacle) = (start..moves.len()).rfind(|&k| !can_be_steered(&moves[k])) else {
            let stretch = start;
            while is_mended && start > 0 && apart(moves[start].from, moves[stretch].from) < APPROACH {
                if !moves[start - 1].is_plain_way || !can_be_steered(&moves[start - 1]) {
                    break;
                }
                start -= 1;
            }
            return Ok(Self { steps: &moves[start..], approach: stretch - start, skipped: None });
        };
        let Step { kind, item, from, .. } = moves[obstacle];
        if is_mended || obstacle >= with_its_path(last_attempt) {
            let what = item.map_or(format!("the move `{}`", kind.name()), |item| item.words().to_owned());
            bail!(
                "it takes {what} at {}, which is beyond `replay`; warp there, and try it",
                text::point(from.map(f32::round))
            );
        }
        Ok(Self { steps: &moves[last_attempt..], approach: 0, skipped: Some(kind) })
    }
}
