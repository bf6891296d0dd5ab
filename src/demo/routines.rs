//! The game's collision routines, stopped half-way with their local variables kept. An emulator that is paused or held
//! in mid-update has one such; the stand-in has many at once, so that a write which would harm any of them shows.

use super::setup::{CHECK_TABLE, PLAYER};
use crate::Result;
use crate::collision::{Class, END, Node, Triangle};
use crate::formats::records::{Fields, HEADER, Header, Record, TRIANGLE};
use crate::game::{CollisionContext, Heap, LiveCollision};
use crate::memory::{Addr, View};

/// Wall tests are stopped in this many cells.
const CELLS: usize = 48;

pub struct StoppedRoutines {
    zeroing: Zeroing,
    wall_tests: Vec<WallTest>,
    floor_query: Option<FloorQuery>,
}

/// A floor query that has just hit a triangle. It keeps the number, and reads the array's address again for its answer.
struct FloorQuery {
    number: usize,
    hit: Triangle,
}

/// A line test's loop over `polyCheckTbl`. It keeps its place and the count, and reads the table's address again for
/// each byte.
struct Zeroing {
    table: Addr,
    count: usize,
}

/// The push of a sphere out of one cell's walls.
struct WallTest {
    /// Where its cell has the head of the wall list.
    head_at: Addr,
    /// The header that it took the triangle array from, and the node that it is about to read. `None` if it has only
    /// chosen its cell so far.
    place: Option<(Header, u16)>,
}

fn has_no_side(triangle: &Triangle) -> bool {
    triangle.plane.normal[0] == 0 && triangle.plane.normal[2] == 0
}

impl StoppedRoutines {
    pub fn in_scene(scene: &LiveCollision) -> Self {
        let mut wall_tests = Vec::new();
        let lists = (0..scene.context.grid.count()).map(|cell| 3 * cell + Class::Wall as usize);
        // A list that would crash the game as it stands can show nothing about a write.
        let is_sound = |list: &usize| {
            let triangles = &scene.lists.0[*list];
            !triangles.is_empty() && !triangles.iter().any(|&i| has_no_side(&scene.mesh.triangles[usize::from(i)]))
        };
        let sound: Vec<usize> = lists.filter(is_sound).collect();
        for &list in sound.iter().step_by(sound.len().div_ceil(CELLS).max(1)) {
            let head_at = scene.context.cells + 2 * list;
            wall_tests.push(WallTest { head_at, place: None });
            wall_tests.extend(
                scene.lookup.chain(list).take(4).map(|node| WallTest { head_at, place: Some((scene.header, node)) }),
            );
        }
        let last_floor = scene.lists.0.iter().step_by(Class::ALL.len()).flatten().max().map(|&i| usize::from(i));
        Self {
            zeroing: Zeroing { table: scene.context.check_table, count: scene.mesh.triangles.len() },
            wall_tests,
            floor_query: last_floor.map(|number| FloorQuery { number, hit: scene.mesh.triangles[number] }),
        }
    }

    /// Runs each to its end on the memory as it now is, and fails on whatever would have crashed the game.
    /// `own_triangles` is the length of the table that the scene's load made.
    pub fn finish(&self, view: &View, context: CollisionContext, own_triangles: usize) -> Result<()> {
        let heap = Heap::around(view, PLAYER)?;
        self.zeroing.finish(&heap, context.check_table, own_triangles)?;
        self.floor_query.iter().try_for_each(|query| query.finish(view, context))?;
        self.wall_tests.iter().try_for_each(|test| test.finish(view, &heap, context))
    }
}

fn require_allocated(heap: &Heap, at: Addr, what: &str) -> Result<()> {
    if heap.node_holding(at).is_some_and(|node| node.free) {
        bail!("{what} at {at} was freed under a routine that was using it");
    }
    Ok(())
}

impl Zeroing {
    fn finish(&self, heap: &Heap, table: Addr, own_triangles: usize) -> Result<()> {
        if table > self.table {
            bail!("polyCheckTbl moved up under its loop, which zeroed the {} bytes between", table.since(self.table));
        }
        require_allocated(heap, self.table, "polyCheckTbl")?;
        // The loop may as well have been about to begin, with the count already read.
        let end = match heap.node_holding(table) {
            Some(node) => heap.span(&node).end,
            None => CHECK_TABLE + own_triangles,
        };
        if table + self.count > end {
            bail!("a line test zeroed {} bytes of a polyCheckTbl that has {}", self.count, end.since(table));
        }
        Ok(())
    }
}

impl FloorQuery {
    /// The player takes the exit of whatever the answer points at, and memory past the array may name any.
    fn finish(&self, view: &View, context: CollisionContext) -> Result<()> {
        let header = Header::parse(&view.bytes(context.header, HEADER)?);
        let answer = Triangle::parse(&view.bytes(Addr(header.triangles) + TRIANGLE * self.number, TRIANGLE)?);
        if self.number >= header.triangle_count.into() && (answer.surface != 0 || answer.plane != self.hit.plane) {
            bail!("a floor query gave the player triangle {}, of {}", self.number, header.triangle_count);
        }
        Ok(())
    }
}

impl WallTest {
    fn finish(&self, view: &View, heap: &Heap, context: CollisionContext) -> Result<()> {
        require_allocated(heap, self.head_at, "the cell table")?;
        let head = view.bytes(self.head_at, 2)?.u16_at(0);
        let (header, node) = match self.place {
            Some(place) => place,
            None if head == END => return Ok(()),
            None => (Header::parse(&view.bytes(context.header, HEADER)?), head),
        };
        require_allocated(heap, Addr(header.triangles), "the triangle array")?;
        // The second pass starts from the head again, with no check that there is one.
        walk(view, context, &header, node)?;
        walk(view, context, &header, head)
    }
}

fn walk(view: &View, context: CollisionContext, header: &Header, first: u16) -> Result<()> {
    let mut number = first;
    for _ in 0..context.capacity {
        if number >= context.capacity {
            bail!("a wall test read node {number}, of {}", context.capacity);
        }
        let node = Node::parse(&view.bytes(context.nodes + Node::SIZE * usize::from(number), Node::SIZE)?);
        let at = Addr(header.triangles) + TRIANGLE * usize::from(node.triangle);
        let triangle = Triangle::parse(&view.bytes(at, TRIANGLE)?);
        // A zero normal that an undo has put back is the scene's own fault.
        let is_planted = triangle.plane.normal == [0; 3] && node.triangle < header.triangle_count;
        if has_no_side(&triangle) && !is_planted {
            bail!("a wall test divided by zero at the level triangle {}", node.triangle);
        }
        if node.next == END {
            return Ok(());
        }
        number = node.next;
    }
    bail!("a wall test never ended")
}
