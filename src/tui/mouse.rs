//! The mouse.

use super::camera::Drag;
use super::layout;
use super::state::State;
use super::tab::Tab;
use crossterm::event::{MouseButton, MouseEvent, MouseEventKind};
use ratatui::layout::Position;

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
                let (rows, table) = (layout::rows(pane, tab), &mut self.tables[tab as usize]);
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
                    let (canvas, centre) = (layout::canvas(pane), self.camera.centre);
                    let triangle = self.picture(tab, canvas).triangle_at(at.x - canvas.x, at.y - canvas.y);
                    match triangle.and_then(|i| self.mesh()?.corners(i)).filter(|_| self.ruler.is_on) {
                        Some(corners) => self.ruler_click(crate::collision::centre(corners)),
                        None => self.select(triangle),
                    }
                    // The map stays under the mouse.
                    self.camera.centre = centre;
                }
            }
            _ => {}
        }
    }
}
