//! Looking around: the cameras, the selection, the tables' cursors and the mouse.

use super::layout;
use super::state::{Drag, State, WholeMap};
use super::tab::Tab;
use crate::collision::centre;
use crate::collision::lint::Rule;
use crate::render::map::MapView;
use crossterm::event::{MouseButton, MouseEvent, MouseEventKind};
use ratatui::layout::Position;

impl State {
    fn map_size(&self) -> [f32; 2] {
        let canvas = layout::canvas(layout::panes(self.screen, Tab::Map, false).map);
        [canvas.width.into(), 2.0 * f32::from(canvas.height)]
    }

    pub(super) fn fit(&mut self) {
        let Some(extent) = self.checked().map(|checked| checked.scene.mesh.extent()) else { return };
        let whole = MapView::fitting(extent, self.map_size());
        self.whole = WholeMap { centre: whole.centre, scale: whole.scale };
        self.centre = whole.centre;
        self.scale = whole.scale;
        self.orbit.focus = [whole.centre[0], self.ground, whole.centre[1]];
    }

    /// Moves the cameras once the player nears the edge of a picture.
    pub(super) fn follow(&mut self) {
        let Some(player) = self.player().copied().filter(|_| self.focus.is_none()) else { return };
        let [x, y, z] = player.position;
        self.ground = if player.on_ground { y } else { self.ground.max(y) };
        let [width, height] = self.map_size().map(|pixels| pixels * self.scale * 0.38);
        let is_near = |k: usize, at: f32, reach: f32| (at - self.whole.centre[k]).abs() <= reach * 1.3;
        if self.scale >= self.whole.scale && is_near(0, x, width) && is_near(1, z, height) {
            self.centre = self.whole.centre;
        } else if (x - self.centre[0]).abs() > width || (z - self.centre[1]).abs() > height {
            self.centre = [x, z];
        }
        if glam::Vec3::from(self.orbit.focus).distance([x, self.ground, z].into()) > self.orbit.radius * 0.35 {
            self.orbit.focus = [x, self.ground, z];
        }
    }

    pub(super) fn look_at(&mut self, point: [f32; 3]) {
        self.focus = Some(point);
        self.centre = [point[0], point[2]];
        self.orbit.focus = point;
    }

    pub(super) fn select(&mut self, triangle: Option<usize>) {
        self.selection = triangle;
        self.finding = None;
        self.incident = None;
        if let Some(corners) = triangle.and_then(|i| self.checked()?.scene.mesh.corners(i)) {
            self.look_at(centre(corners));
        }
    }

    pub(super) fn select_finding(&mut self, k: usize) {
        let Some(finding) = self.findings().get(k).cloned() else { return self.say("There are no findings.") };
        self.select(finding.triangles.first().copied());
        self.look_at(finding.position);
        self.finding = Some(k);
        let table = &mut self.tables[Tab::Findings as usize];
        table.cursor = table.rows.iter().position(|&row| row == k).unwrap_or(table.cursor);
        // The inspector has the message of a finding with triangles.
        let more = if finding.triangles.is_empty() { &finding.message } else { "f fixes it, w warps there." };
        let more = if finding.rule == Rule::Gap { "w warps to the slit." } else { more };
        let more = if finding.route.is_empty() { more } else { "w warps to the end of its route." };
        self.say(format!("Finding {} of {}: {}. {more}", k + 1, self.findings().len(), finding.rule.name()));
    }

    /// Selects what the cursor of a table is on.
    pub(super) fn select_row(&mut self, tab: Tab) {
        let Some(row) = self.tables[tab as usize].chosen() else { return };
        let count = self.checked().map_or(0, |checked| checked.scene.mesh.triangles.len());
        match tab {
            Tab::Findings => self.select_finding(row),
            Tab::History => self.select(self.history[row].triangles.first().copied().filter(|&i| i < count)),
            Tab::Incidents => {
                let incident = self.incidents[row].clone();
                if self.checked().is_none_or(|checked| checked.scene.chain.scene_id != incident.scene_id) {
                    self.select(None);
                    return self.complain(format!("That was in scene {:#04X}; go there first.", incident.scene_id));
                }
                self.select(incident.triangles.first().copied().filter(|&i| i < count));
                self.look_at([incident.position[0], incident.before[1], incident.position[2]]);
                self.incident = Some(row);
                self.say(format!("w warps to just before: {}", incident.summary()));
            }
            _ => self.select(Some(row)),
        }
    }

    pub(super) fn zoom(&mut self, tab: Tab, by: f32) {
        match tab {
            Tab::Orbit => self.orbit.radius = (self.orbit.radius * by).clamp(20.0, 40000.0),
            _ => self.scale = (self.scale * by).clamp(0.05, 2000.0),
        }
    }

    /// Pans the map by pixels, orbits, or moves through a table by rows.
    pub(super) fn shift(&mut self, tab: Tab, right: i32, down: i32) {
        match tab {
            Tab::Map => {
                self.centre = [self.centre[0] + right as f32 * self.scale, self.centre[1] + down as f32 * self.scale];
                self.focus = Some([self.centre[0], self.focus.map_or(self.ground, |focus| focus[1]), self.centre[1]]);
            }
            Tab::Orbit => {
                self.orbit.yaw += right as f32 * 0.04;
                self.orbit.pitch = (self.orbit.pitch - down as f32 * 0.03).clamp(-1.5, 1.5);
            }
            _ => {
                let height = layout::rows(self.panes().table, tab).height.into();
                let table = &mut self.tables[tab as usize];
                table.move_to(table.cursor.saturating_add_signed(down as isize), height);
                self.select_row(tab);
            }
        }
    }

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
                self.drag = Some(Drag { at, has_moved: false })
            }
            (MouseEventKind::Down(MouseButton::Left), Some((tab, pane))) if layout::rows(pane, tab).contains(at) => {
                let (rows, table) = (layout::rows(pane, tab), &mut self.tables[tab as usize]);
                table.move_to(table.first_shown(rows.height.into()) + usize::from(at.y - rows.y), rows.height.into());
                self.select_row(tab);
            }
            (MouseEventKind::Drag(MouseButton::Left), Some((tab, _))) if tab.is_picture() => {
                let from = self.drag.replace(Drag { at, has_moved: true }).map_or(at, |drag| drag.at);
                self.shift(tab, i32::from(from.x) - i32::from(at.x), 2 * (i32::from(from.y) - i32::from(at.y)));
            }
            (MouseEventKind::Up(MouseButton::Left), Some((tab, pane)))
                if tab.is_picture() && layout::canvas(pane).contains(at) =>
            {
                let is_click = self.drag.take().is_some_and(|drag| !drag.has_moved);
                if is_click {
                    let (canvas, centre) = (layout::canvas(pane), self.centre);
                    self.select(self.picture(tab, canvas).triangle_at(at.x - canvas.x, at.y - canvas.y));
                    // The map stays under the mouse.
                    self.centre = centre;
                }
            }
            _ => {}
        }
    }
}
