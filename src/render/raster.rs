//! Shapes as terminal cells. A cell is two pixels, one above the other; lines use its eight Braille dots.

use super::ink::{BACKDROP, Ink, Rgb, blend, shade};
use super::{Canvas, Form, Paper, ScreenPoint, ScreenShape, clip};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Cell {
    pub glyph: char,
    pub fore: Rgb,
    pub back: Rgb,
    /// The glyph stands for itself, not for an area or a line.
    pub is_mark: bool,
}

#[derive(Clone, Copy)]
struct Spot {
    rgb: Rgb,
    glyph: char,
    is_alarm: bool,
    triangle: Option<u16>,
}

/// Lines or a mark in one cell.
#[derive(Clone, Copy)]
struct Stroke {
    /// The cell's Braille dots. A mark has none.
    dots: u8,
    spot: Spot,
}

#[derive(Clone)]
pub struct Raster {
    columns: usize,
    rows: usize,
    depths: Vec<f32>,
    pixels: Vec<Option<Spot>>,
    /// One for each cell.
    strokes: Vec<Option<Stroke>>,
}

impl Spot {
    fn of(ink: Ink, triangle: Option<usize>) -> Self {
        Self { rgb: ink.rgb, glyph: ink.glyph, is_alarm: ink.is_alarm(), triangle: triangle.map(|i| i as u16) }
    }
}

impl Canvas for Raster {
    fn blank(paper: Paper) -> Self {
        Self::new(paper.size[0] as u16, (paper.size[1] / 2.0) as u16)
    }

    fn draw(&mut self, shape: ScreenShape) {
        let spot = Spot::of(shape.ink, shape.triangle);
        match shape.form {
            Form::Face(points) => self.fill(points, spot),
            Form::Line(ends) => self.line(ends, spot),
            Form::Water(corners) => self.draw_water(corners, spot),
            Form::Mark([x, y, _]) | Form::Letter([x, y, _]) => {
                if let Some(cell) = self.pixel_at(x, y).map(|(_, cell)| cell) {
                    self.strokes[cell] = Some(Stroke { dots: 0, spot });
                }
            }
        }
    }

    /// Where lines fill a cell they tell nothing, and the floor's shade is shown instead.
    fn finish_scene(&mut self) {
        for stroke in &mut self.strokes {
            stroke.take_if(|stroke| stroke.dots.count_ones() > 6 && !stroke.spot.is_alarm);
        }
    }
}

impl Raster {
    pub fn new(columns: u16, rows: u16) -> Self {
        let (columns, rows) = (usize::from(columns), usize::from(rows));
        let cells = columns * rows;
        Self {
            columns,
            rows,
            depths: vec![f32::MIN; 2 * cells],
            pixels: vec![None; 2 * cells],
            strokes: vec![None; cells],
        }
    }

    /// In pixels.
    fn size(&self) -> [f32; 2] {
        [self.columns as f32, 2.0 * self.rows as f32]
    }

    fn draw_water(&mut self, [from, to]: [ScreenPoint; 2], water: Spot) {
        let span = |k: usize, most: usize| from[k].round() as usize..(to[k].round() as usize).min(most);
        for row in span(1, 2 * self.rows) {
            for at in span(0, self.columns).map(|column| row * self.columns + column) {
                if let Some(spot) = self.pixels[at].as_mut().filter(|spot| !spot.is_alarm && self.depths[at] < from[2])
                {
                    (spot.rgb, spot.glyph) = (blend(spot.rgb, shade(water.rgb, 0.7), 0.5), water.glyph);
                }
            }
        }
    }

    /// The pixel and the cell that a point is in.
    fn pixel_at(&self, x: f32, y: f32) -> Option<(usize, usize)> {
        let (column, row) = (x as usize, y as usize);
        let inside = x >= 0.0 && y >= 0.0 && column < self.columns && row < 2 * self.rows;
        inside.then(|| (row * self.columns + column, row / 2 * self.columns + column))
    }

    fn fill(&mut self, [a, b, c]: [ScreenPoint; 3], spot: Spot) {
        let area = (b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0]);
        // The pixels whose middles lie in the triangle's box.
        let span = |k: usize, most: usize| {
            (a[k].min(b[k]).min(c[k]) + 0.499) as usize..((a[k].max(b[k]).max(c[k]) + 0.501) as usize).min(most)
        };
        let (columns, rows) = (span(0, self.columns), span(1, 2 * self.rows));
        if area.abs() < 1e-6 {
            return;
        }
        let per_area = 1.0 / area;
        for row in rows {
            for column in columns.clone() {
                let (x, y) = (column as f32 + 0.5, row as f32 + 0.5);
                let weight =
                    |p: ScreenPoint, q: ScreenPoint| ((p[0] - x) * (q[1] - y) - (p[1] - y) * (q[0] - x)) * per_area;
                let (u, v) = (weight(b, c), weight(c, a));
                let (depth, at) = (u * a[2] + v * b[2] + (1.0 - u - v) * c[2], row * self.columns + column);
                if u.min(v).min(1.0 - u - v) >= -1e-4 && depth > self.depths[at] {
                    (self.depths[at], self.pixels[at]) = (depth, Some(spot));
                }
            }
        }
    }

    fn line(&mut self, ends: [ScreenPoint; 2], spot: Spot) {
        const DOTS: [[u8; 2]; 4] = [[0x01, 0x08], [0x02, 0x10], [0x04, 0x20], [0x40, 0x80]];
        let Some([from, to]) = clip(ends, self.size()) else { return };
        let steps = (2.0 * (to - from).truncate().abs().max_element()).ceil().clamp(1.0, 4096.0);
        for step in 0..=steps as u32 {
            let [x, y, depth] = (from + (to - from) * (step as f32 / steps)).to_array();
            let Some((_, cell)) = self.pixel_at(x, y).filter(|&(pixel, _)| depth + 12.0 >= self.depths[pixel]) else {
                continue;
            };
            let dot = DOTS[(2.0 * y) as usize % 4][(2.0 * x) as usize % 2];
            self.strokes[cell] = match self.strokes[cell] {
                Some(mark) if mark.dots == 0 => Some(mark),
                old => Some(Stroke { dots: old.map_or(0, |old| old.dots) | dot, spot }),
            };
        }
    }

    pub fn triangle_at(&self, column: u16, row: u16) -> Option<usize> {
        let (pixel, cell) = self.pixel_at(column.into(), 2.0 * f32::from(row))?;
        let spots =
            [self.strokes[cell].map(|stroke| stroke.spot), self.pixels[pixel], self.pixels[pixel + self.columns]];
        spots.into_iter().find_map(|spot| spot?.triangle).map(usize::from)
    }

    /// With `blocks`, areas are solid colour with a sprinkle of their glyph; without, they are all glyphs.
    pub fn cell(&self, column: u16, row: u16, blocks: bool) -> Cell {
        let (column, row) = (usize::from(column), usize::from(row));
        let [top, bottom] = [0, 1].map(|half| self.pixels[(2 * row + half) * self.columns + column]);
        let [upper, lower] = [top, bottom].map(|spot| spot.map_or(BACKDROP, |spot| spot.rgb));
        let back = if blocks { [0, 1, 2].map(|k| upper[k].midpoint(lower[k])) } else { BACKDROP };
        let cell = |glyph: char, fore: Rgb, back: Rgb| Cell { glyph, fore, back, is_mark: false };
        let stroke = self.strokes[row * self.columns + column];
        match (stroke, top.filter(|top| top.is_alarm).or(bottom).or(top)) {
            (Some(Stroke { dots: 0, spot: mark }), _) => {
                Cell { is_mark: true, ..cell(mark.glyph, mark.rgb, if blocks { shade(back, 0.35) } else { back }) }
            }
            (Some(Stroke { dots, spot: line }), _) => {
                cell(char::from_u32(0x2800 + u32::from(dots)).unwrap_or('+'), line.rgb, back)
            }
            (None, None) => cell(' ', BACKDROP, BACKDROP),
            (None, Some(area)) if !blocks => cell(area.glyph, area.rgb, back),
            (None, Some(_)) if upper != lower => cell('▀', upper, lower),
            (None, Some(area)) if area.is_alarm || (row % 2 == 0 && (column + 2 * row) % 8 == 0) => {
                cell(area.glyph, shade(upper, 0.7), back)
            }
            (None, Some(_)) => cell(' ', upper, back),
        }
    }
}
