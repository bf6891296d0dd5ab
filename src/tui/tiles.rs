//! Sending the pictures as tiles of pixels, of which only those that have changed go again.

use super::graphics::Graphics;
use super::layout;
use super::state::State;
use super::tab::Tab;
use super::theme::UNDER_PIXELS;
use crate::render::encode::{self, Protocol};
use crate::render::ink::Rgb;
use crate::render::pixmap::Pixmap;
use crossterm::cursor::MoveTo;
use ratatui::buffer::Buffer;
use ratatui::layout::{Rect, Size};
use std::io::{self, Write};

/// In cells. Six rows are whole bands of Sixel, whatever the font.
const TILE: Size = Size::new(16, 6);

#[derive(PartialEq)]
pub struct ScreenTile {
    cells: Rect,
    width: usize,
    pixels: Vec<Rgb>,
}

/// What the terminal now shows.
#[derive(Default)]
pub struct SentTiles(Vec<ScreenTile>);

/// The pictures' tiles, for the cells that `view` has left to them.
pub fn tiles(state: &State, screen: &Buffer) -> Vec<ScreenTile> {
    let Some(graphics) = state.graphics() else { return Vec::new() };
    let (panes, mut tiles) = (state.panes(), Vec::new());
    for (tab, canvas) in [(Tab::Map, layout::canvas(panes.map)), (Tab::Orbit, layout::canvas(panes.orbit))] {
        let is_left = |at| screen.cell(at).is_some_and(|cell| cell.modifier.contains(UNDER_PIXELS));
        // A long message covers the lowest rows.
        let rows = canvas.rows().take_while(|row| row.positions().all(is_left)).count();
        let free = Rect { height: rows as u16, ..canvas };
        if free.is_empty() {
            continue;
        }
        let picture = state.picture_in_pixels(tab, canvas);
        for y in (free.top()..free.bottom()).step_by(TILE.height.into()) {
            for x in (free.left()..free.right()).step_by(TILE.width.into()) {
                tiles.push(cut(
                    &picture,
                    canvas,
                    Rect::new(x, y, TILE.width, TILE.height).intersection(free),
                    graphics,
                ));
            }
        }
    }
    tiles
}

fn cut(picture: &Pixmap, canvas: Rect, cells: Rect, Graphics { cell, .. }: Graphics) -> ScreenTile {
    let [left, width] = [cells.x - canvas.x, cells.width].map(|columns| usize::from(columns) * usize::from(cell[0]));
    let [top, height] = [cells.y - canvas.y, cells.height].map(|rows| usize::from(rows) * usize::from(cell[1]));
    let rows: Vec<&[Rgb]> =
        picture.pixels.chunks(picture.width).skip(top).take(height).map(|row| &row[left..][..width]).collect();
    ScreenTile { cells, width, pixels: rows.concat() }
}

impl SentTiles {
    /// To be called after the screen's text has been written.
    pub fn replace(&mut self, tiles: Vec<ScreenTile>, protocol: Protocol, out: &mut impl Write) -> io::Result<()> {
        let number = |tile: &ScreenTile| 1 + (u32::from(tile.cells.y) << 16 | u32::from(tile.cells.x));
        for gone in self.0.iter().filter(|old| tiles.iter().all(|new| new.cells != old.cells)) {
            protocol.remove(number(gone), out)?;
        }
        for tile in tiles.iter().filter(|new| !self.0.contains(new)) {
            let ScreenTile { cells, width, ref pixels } = *tile;
            crossterm::queue!(out, MoveTo(cells.x, cells.y))?;
            let tile = encode::Tile { pixels, width, columns: cells.width, rows: cells.height, number: number(tile) };
            protocol.show(&tile, out)?;
        }
        self.0 = tiles;
        out.flush()
    }
}
