//! Where each pane is. Drawing and the mouse both ask here.

use super::tab::Tab;
use ratatui::layout::{Constraint::*, Layout, Margin, Rect, Size};
use strum::IntoEnumIterator;

pub const SMALLEST: Size = Size::new(60, 16);

/// An empty rectangle is a pane that is not shown.
#[derive(Debug, Default)]
pub struct Panes {
    pub title: Rect,
    pub underfoot: Rect,
    pub tabs: Rect,
    pub body: Rect,
    pub map: Rect,
    pub orbit: Rect,
    pub table: Rect,
    /// The view in `table`.
    pub table_tab: Tab,
    pub side: Rect,
    pub gauges: Rect,
    pub status: Rect,
    pub keys: Rect,
}

/// `tab` has the keys; `drafting` needs the side pane whatever the view.
pub fn panes(screen: Rect, tab: Tab, drafting: bool) -> Panes {
    let [title, underfoot, tabs, body, status, keys] =
        Layout::vertical([Length(1), Length(2), Length(1), Fill(1), Length(1), Length(1)]).areas(screen);
    let table_tab = if tab.is_picture() { Tab::Findings } else { tab };
    let mut panes = Panes { title, underfoot, tabs, body, status, keys, table_tab, ..Panes::default() };
    if screen.width >= 130 && screen.height >= 36 {
        let [main, right] = Layout::horizontal([Fill(1), Length(42)]).areas(body);
        let [pictures, table] = Layout::vertical([Fill(if tab.is_picture() { 7 } else { 3 }), Fill(3)]).areas(main);
        let share = if tab == Tab::Orbit { [2, 3] } else { [3, 2] };
        [panes.map, panes.orbit] = Layout::horizontal(share.map(Fill)).areas(pictures);
        [panes.side, panes.gauges] = Layout::vertical([Fill(1), Length(8)]).areas(right);
        panes.table = table;
    } else if tab.is_picture() || drafting {
        let [picture, side] =
            Layout::horizontal([Fill(1), Length(if screen.width >= 110 { 42 } else { 35 })]).areas(body);
        *(if tab == Tab::Orbit { &mut panes.orbit } else { &mut panes.map }) = picture;
        panes.side = side;
    } else {
        panes.table = body;
    }
    panes
}

/// A picture's own cells: within the border, above the legend.
pub fn canvas(pane: Rect) -> Rect {
    let inner = pane.inner(Margin::new(1, 1));
    Rect { height: inner.height.saturating_sub(if inner.width < 70 { 2 } else { 1 }), ..inner }
}

/// A table's rows: within the border, below the headings, above the detail of the chosen row.
pub fn rows(pane: Rect, tab: Tab) -> Rect {
    let inner = pane.inner(Margin::new(1, 1));
    let detail = if matches!(tab, Tab::Findings | Tab::Incidents) { 3 } else { 0 };
    Rect { y: inner.y + 1, height: inner.height.saturating_sub(1 + detail), ..inner }
}

/// Each tab with its label and its cells.
pub fn tabs(row: Rect) -> impl Iterator<Item = (Tab, String, Rect)> {
    Tab::iter().zip(1..).scan(row.x, move |x, (tab, number): (Tab, u8)| {
        let label = format!(" {number} {tab} ");
        let cells = Rect { x: *x, width: label.len() as u16, ..row }.intersection(row);
        *x += label.len() as u16;
        Some((tab, label, cells))
    })
}
