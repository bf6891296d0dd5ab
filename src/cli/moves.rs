//! The answers of `probe --moves` as a table.

use crate::collision::queries::Touch;
use crate::session::documents::MoveRow;
use crate::text;

#[rustfmt::skip]
const HEADINGS: [&str; 15] = [
    "row", "x", "y", "z", "new_velocity_y", "flags", "wall", "floor", "floor_y", "ceiling", "water_y",
    "hit", "hit_x", "hit_y", "hit_z",
];
const NONE: &str = "-";

pub fn table(rows: &[MoveRow]) -> String {
    let mut lines = vec![HEADINGS.map(String::from)];
    lines.extend(rows.iter().zip(1..).map(|(row, number)| cells(row, number)));
    let width = |column: usize| lines.iter().map(|cells| cells[column].len()).max().unwrap_or(0);
    let widths: Vec<usize> = (0..HEADINGS.len()).map(width).collect();
    let aligned = |(cell, &width): (&String, &usize)| format!("{cell:>width$}");
    lines.iter().map(|cells| text::join(cells.iter().zip(&widths).map(aligned), "  ") + "\n").collect()
}

fn cells(row: &MoveRow, number: usize) -> [String; HEADINGS.len()] {
    let optional = |value: Option<f32>| value.map_or(NONE.into(), |value| value.to_string());
    [
        number.to_string(),
        row.x.to_string(),
        row.y.to_string(),
        row.z.to_string(),
        row.new_velocity_y.to_string(),
        format!("{:#X}", row.flags),
        triangle(row.wall),
        triangle(row.floor),
        optional(row.floor_y),
        triangle(row.ceiling),
        optional(row.water_y),
        triangle(row.hit),
        optional(row.hit_x),
        optional(row.hit_y),
        optional(row.hit_z),
    ]
}

fn triangle(touch: Option<Touch>) -> String {
    match touch {
        Some(Touch::Scene(index)) => index.to_string(),
        Some(Touch::Moving { triangle, .. }) => format!("dynamic:{triangle}"),
        None => NONE.into(),
    }
}
