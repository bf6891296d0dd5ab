//! The mouse.

use super::layout;
use super::pictures::Clicked;
use super::state::State;
use super::tab::Tab;
use crate::collision::queries::Touch;
use crossterm::event::{MouseButton, MouseEvent, MouseEventKind};
use ratatui::layout::{Position, Rect};

/// The left mouse button is down in a picture.
pub struct Drag {
    /// Where the mouse last was.
    pub at: Position,
    pub has_moved: bool,
}

impl State {
    pub(super) fn mouse(&mut self, event: MouseEvent) {
        let (panes, at) = (self.panes(), Position::new(event.column, event.row));
        let candidates = [(Tab::Map, panes.map), (Tab::Orbit, panes.orbit), (panes.table_tab, panes.table)];
        let under = candidates.into_iter().find(|(_, pane)| pane.contains(at));
        match (event.kind, under) {
            (MouseEventKind::ScrollUp, Some((tab, _))) if tab.is_picture() => self.zoom(tab, 0.8),
            (MouseEventKind::ScrollDown, Some((tab, _))) if tab.is_picture() => self.zoom(tab, 1.25),
            (MouseEventKind::ScrollUp, Some((tab, _))) => self.shift(tab, 0, -3),
            (MouseEventKind::ScrollDown, Some((tab, _))) => self.shift(tab, 0, 3),
            (MouseEventKind::Down(MouseButton::Left), None) => {
                self.tab =
                    layout::tabs(panes.tabs).find(|(.., cells)| cells.contains(at)).map_or(self.tab, |(tab, ..)| tab);
            }
            (MouseEventKind::Down(MouseButton::Left), Some((tab, _))) if tab.is_picture() => {
                self.camera.drag = Some(Drag { at, has_moved: false })
            }
            (MouseEventKind::Down(MouseButton::Left), Some((tab, pane))) if layout::rows(pane, tab).contains(at) => {
                let (rows, table) = (layout::rows(pane, tab), &mut self.tables[tab]);
                table.move_to(table.first_shown(rows.height.into()) + usize::from(at.y - rows.y), rows.height.into());
                self.select_row(tab);
            }
            (MouseEventKind::Drag(MouseButton::Left), Some((tab, _))) if tab.is_picture() => {
                let from = self.camera.drag.replace(Drag { at, has_moved: true }).map_or(at, |drag| drag.at);
                self.shift(tab, i32::from(from.x) - i32::from(at.x), 2 * (i32::from(from.y) - i32::from(at.y)));
            }
            (MouseEventKind::Up(MouseButton::Left), Some((tab, pane)))
                if tab.is_picture() && layout::canvas(pane).contains(at) =>
            {
                let is_click = self.camera.drag.take().is_some_and(|drag| !drag.has_moved);
                if is_click {
                    self.click(tab, layout::canvas(pane), at);
                }
            }
            _ => {}
        }
    }

    fn click(&mut self, tab: Tab, canvas: Rect, at: Position) {
        let Clicked { triangles, point } = self.clicked(tab, canvas, at);
        if self.ruler.is_on {
            if let (Some(point), Some(shown)) = (point, &self.shown) {
                self.ruler.set_end(point, shown);
                self.say("");
            }
            return;
        }
        let is_again = self.camera.last_click.replace(at) == Some(at);
        let selected = triangles.iter().position(|&touch| is_again && Some(touch) == self.selected());
        let next = selected.map_or(0, |k| (k + 1) % triangles.len());
        let (centre, height) = (self.camera.centre, self.height());
        match triangles.get(next).copied() {
            Some(touch @ Touch::Moving { .. }) => self.select_moving(self.moving_triangle_at(touch)),
            other => self.select(other.and_then(Touch::scene)),
        }
        // The map stays under the mouse, on its storey.
        self.camera.centre = centre;
        if let (Tab::Map, Some(focus)) = (tab, &mut self.focus) {
            focus[1] = height;
            self.say(match triangles.len() {
                0 | 1 => String::new(),
                count => format!("Face {} of {count} at this place; click again for the next.", next + 1),
            });
        }
    }
}
