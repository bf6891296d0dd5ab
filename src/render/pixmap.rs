//! Shapes as real pixels.

use super::ink::{self, BACKDROP, Ink, Rgb, blend, shade};
use super::{Canvas, Form, Paper, ScreenPoint, ScreenShape, clip};
use glam::{Vec2, Vec3, Vec3Swizzles};
use std::sync::Arc;

/// A face that is this much nearer than its neighbour in the picture has a dark rim.
const LEDGE: f32 = 18.0;
const ARROWS: &str = "↑↗→↘↓↙←↖";

#[derive(Clone)]
pub struct Pixmap {
    pub width: usize,
    pub height: usize,
    /// Row by row.
    pub pixels: Vec<Rgb>,
    /// A copy shares these until a face is drawn on it.
    depths: Arc<Vec<f32>>,
    /// How many pixels wide one dot of a letter is.
    zoom: i32,
}

impl Canvas for Pixmap {
    fn blank(paper: Paper) -> Self {
        let [width, height] = paper.size.map(|length| length as usize);
        let (pixels, depths) = ([BACKDROP].repeat(width * height), vec![f32::MIN; width * height].into());
        Self { width, height, pixels, depths, zoom: (paper.letter[0] / 8.0) as i32 }
    }

    fn draw(&mut self, ScreenShape { form, ink, .. }: ScreenShape) {
        match form {
            Form::Face(corners) => self.fill(corners, ink),
            Form::Line(ends) => self.line(ends, ink),
            Form::Water(corners) => self.draw_water(corners, ink),
            Form::Mark(at) if self.is_near(at) => self.mark(at, ink),
            Form::Letter(at) if self.is_near(at) => {
                self.stamp(at, |dot| dot.x.abs() <= 4.0 && dot.y.abs() <= 5.5, |old| shade(old, 0.3));
                self.letter(at, ink.glyph, blend(ink.rgb, [0xFF; 3], 0.35));
            }
            Form::Mark(_) | Form::Letter(_) => {}
        }
    }

    /// Darkens the foot of each drop, so that a ledge shows even where no wall holds it up.
    fn finish_scene(&mut self) {
        let depths = &self.depths[..];
        for step in [1, self.width] {
            for at in step..depths.len().saturating_sub(2 * step) {
                let rise = depths[at + step] - depths[at];
                if rise.abs() < LEDGE || rise.abs() > 1e6 {
                    continue;
                }
                // A slope rises as much from the pixel before, or to the one after.
                let beside =
                    (depths[at] - depths[at - step]).abs().max((depths[at + 2 * step] - depths[at + step]).abs());
                if rise.abs() > 3.0 * beside {
                    let lower = if rise > 0.0 { at } else { at + step };
                    self.pixels[lower] = shade(self.pixels[lower], 0.6);
                }
            }
        }
    }
}

impl Pixmap {
    fn is_near(&self, [x, y, _]: ScreenPoint) -> bool {
        (-20.0..self.width as f32 + 20.0).contains(&x) && (-20.0..self.height as f32 + 20.0).contains(&y)
    }

    fn index(&self, x: i32, y: i32) -> Option<usize> {
        let (x, y) = (usize::try_from(x).ok()?, usize::try_from(y).ok()?);
        (x < self.width && y < self.height).then_some(y * self.width + x)
    }

    /// Errors and floor that was not reached are striped, so that colour alone tells nothing.
    fn fill(&mut self, corners: [ScreenPoint; 3], ink: Ink) {
        let mut corners = corners.map(Vec3::from);
        corners.sort_unstable_by(|a, b| a.y.total_cmp(&b.y));
        let [top, middle, bottom] = corners;
        let normal = (middle - top).cross(bottom - top);
        if normal.z.abs() < 1e-6 {
            return;
        }
        let slope = -normal.xy() / normal.z;
        let (near, far) = (top.z.max(middle.z).max(bottom.z), top.z.min(middle.z).min(bottom.z));
        let stripe = (ink.is_alarm() || ink.glyph == ink::UNREACHED.glyph).then(|| shade(ink.rgb, 0.6));
        let depths = Arc::make_mut(&mut self.depths);
        // The pixels whose middles lie in the triangle.
        let first = |edge: f32, most: usize| ((edge + 0.5) as usize).min(most);
        for row in first(top.y, self.height)..first(bottom.y, self.height) {
            let y = row as f32 + 0.5;
            let across = |from: Vec3, to: Vec3| from.x + (to.x - from.x) * (y - from.y) / (to.y - from.y).max(1e-6);
            let (long, short) =
                (across(top, bottom), if y < middle.y { across(top, middle) } else { across(middle, bottom) });
            let (left, right) = (first(long.min(short), self.width), first(long.max(short), self.width));
            let (span, start) = (row * self.width + left..row * self.width + right, Vec2::new(left as f32 + 0.5, y));
            let mut depth = top.z + slope.dot(start - top.xy());
            for ((old, pixel), column) in depths[span.clone()].iter_mut().zip(&mut self.pixels[span]).zip(left..) {
                let within = depth.min(near).max(far);
                if within > *old {
                    (*old, *pixel) = (within, stripe.filter(|_| (row + column) % 8 < 2).unwrap_or(ink.rgb));
                }
                depth += slope.x;
            }
        }
    }

    fn draw_water(&mut self, [from, to]: [ScreenPoint; 2], water: Ink) {
        let span = |k: usize, most: usize| from[k].round() as usize..(to[k].round() as usize).min(most);
        for row in span(1, self.height) {
            for at in span(0, self.width).map(|column| row * self.width + column) {
                if self.depths[at] > f32::MIN && self.depths[at] < from[2] {
                    self.pixels[at] = blend(self.pixels[at], shade(water.rgb, 0.7), 0.5);
                }
            }
        }
    }

    fn line(&mut self, ends: [ScreenPoint; 2], ink: Ink) {
        let Some([from, to]) = clip(ends, [self.width as f32, self.height as f32]) else { return };
        let is_bold = ink.is_alarm() || [ink::SELECTED, ink::ROUTE, ink::RULER, ink::TRAIL].contains(&ink);
        let thickness = self.zoom + i32::from(is_bold);
        let steps = (to - from).xy().abs().max_element().ceil().clamp(1.0, 8192.0);
        for step in 0..=steps as u32 {
            let point = from.lerp(to, step as f32 / steps);
            let (x, y) = (point.x as i32, point.y as i32);
            if self.index(x, y).is_some_and(|at| point.z + 12.0 >= self.depths[at]) {
                for dot in 0..thickness * thickness {
                    if let Some(at) = self.index(x + dot % thickness, y + dot / thickness) {
                        self.pixels[at] = ink.rgb;
                    }
                }
            }
        }
    }

    /// An arrowhead, a diamond, waves, or a disc with a letter on it. Each has a dark edge.
    fn mark(&mut self, at: ScreenPoint, ink: Ink) {
        if ink.glyph == ink::WATER.glyph {
            return [-2.0, 3.0].into_iter().for_each(|down| self.letter([at[0], at[1] + down, 0.0], '~', ink.rgb));
        }
        let arrow = ARROWS.chars().position(|arrow| arrow == ink.glyph);
        let way = arrow.map(|eighth| Vec2::from_angle((eighth as f32 - 2.0) * std::f32::consts::FRAC_PI_4));
        // A crowd of actors has no room for letters, and each has its name.
        let has_letter = ink.glyph.is_ascii() && ink != ink::ACTOR;
        for (edge, rgb) in [(1.2, BACKDROP), (0.0, ink.rgb)] {
            let covers = |dot: Vec2| match way {
                Some(way) => {
                    dot.dot(way) >= -3.0 - edge && dot.dot(way) + 1.6 * dot.perp_dot(way).abs() <= 4.5 + 2.0 * edge
                }
                None if has_letter => dot.length() <= 6.0 + edge,
                None => dot.abs().element_sum() <= 4.5 + edge,
            };
            self.stamp(at, covers, |_| rgb);
        }
        if has_letter {
            self.letter([at[0] + 0.5, at[1] + 0.5, 0.0], ink.glyph, BACKDROP);
        }
    }

    fn letter(&mut self, at: ScreenPoint, glyph: char, rgb: Rgb) {
        let rows = font8x8::legacy::BASIC_LEGACY.get(glyph as usize).copied().unwrap_or_default();
        let is_lit = |dot: Vec2| {
            let [column, row] = (dot + 4.0).floor().to_array().map(|place| place as i32);
            (0..8).contains(&column) && (0..8).contains(&row) && rows[row as usize] >> column & 1 == 1
        };
        self.stamp(at, is_lit, |_| rgb);
    }

    /// Paints the pixels around a point that `covers` picks by their distance from it, in a letter's dots.
    fn stamp(&mut self, [x, y, _]: ScreenPoint, covers: impl Fn(Vec2) -> bool, paint: impl Fn(Rgb) -> Rgb) {
        let reach = 8 * self.zoom;
        for (right, down) in (-reach..reach).flat_map(|down| (-reach..reach).map(move |right| (right, down))) {
            let dot = (Vec2::new(right as f32, down as f32) + 0.5) / self.zoom as f32;
            if let Some(at) = self.index(x as i32 + right, y as i32 + down).filter(|_| covers(dot)) {
                self.pixels[at] = paint(self.pixels[at]);
            }
        }
    }
}
