//! `probe --moves`, and the tables that it reads.

use crate::support::*;
use plumb64::formats::image;
use serde_json::Value;

const TRIANGLES: [&str; 4] = ["wall", "floor", "ceiling", "hit"];
const NUMBERS: [&str; 9] = ["x", "y", "z", "new_velocity_y", "floor_y", "water_y", "hit_x", "hit_y", "hit_z"];
const HEADINGS: &str = "prev_x,prev_y,prev_z,next_x,next_y,next_z,radius,check_height,ceiling_height,on_ground,\
                        velocity_y,to_x,to_y,to_z,lists,one_sided";
const ROW: &str = "403.14,111.37,-166.93,401.38,121.12,-158.87,14,26.8,40,0,6.5,387.34,207.3,-143.52,w,1";
const PROBE: &str = "probe --moves moves.csv --file @oot-courtyard.ram.gz";

fn golden_table(name: &str) -> Vec<Vec<String>> {
    let bytes = image::gunzip(&std::fs::read(golden(&format!("{name}.moves.tsv.gz"))).unwrap()).unwrap();
    String::from_utf8(bytes).unwrap().lines().map(|line| line.split('\t').map(String::from).collect()).collect()
}

#[test]
fn all_ten_thousand_golden_moves_come_out_bit_for_bit() {
    let (sandbox, mut compared) = (Sandbox::new(), 0);
    for name in ["oot-courtyard", "oot-jumble", "hack-hills", "mm-courtyard", "mm-hills"] {
        let table = golden_table(name);
        let answers = sandbox.json(&format!("probe --moves @{name}.moves.tsv.gz --file @{name}.ram.gz"));
        for (cells, answer) in table[1..].iter().zip(answers.as_array().unwrap()) {
            let cell = |key: &str| &cells[table[0].iter().position(|heading| heading == key).unwrap()];
            assert_eq!(answer.as_object().unwrap().len(), NUMBERS.len() + TRIANGLES.len() + 1);
            for key in NUMBERS {
                let found = answer[key].as_f64().map(|value| (value as f32).to_bits());
                assert_eq!(found, cell(key).parse().ok().map(f32::to_bits), "{name}, {key}: {cells:?}");
            }
            for key in TRIANGLES {
                let expected = match &cell(key)[..] {
                    "" => Value::Null,
                    words => words.parse::<u64>().map_or(words.into(), Value::from),
                };
                assert_eq!(answer[key], expected, "{name}, {key}: {cells:?}");
            }
            assert_eq!(&format!("{:#X}", answer["flags"].as_u64().unwrap()), cell("flags"), "{name}: {cells:?}");
            compared += 1;
        }
    }
    assert_eq!(compared, 10_000);
}

#[test]
fn the_input_columns_alone_read_in_any_order_and_as_spreadsheets_save_them() {
    let sandbox = Sandbox::new();
    let plain = format!("{HEADINGS}\n{ROW}\n");
    sandbox.write("moves.csv", &plain);
    let expected = sandbox.json(PROBE);
    assert_eq!((&expected[0]["x"], &expected[0]["wall"], &expected[0]["hit"]), (&414.0.into(), &69.into(), &69.into()));
    let reversed = |line: &str| line.rsplit(',').collect::<Vec<_>>().join(";");
    for table in [
        format!("\u{FEFF}{}\r\n\r\n{}\r\n", reversed(HEADINGS), reversed(ROW)).into_bytes(),
        format!("My lists\n# a \"comment\nnote,{}\n\"a, b\",{ROW}", HEADINGS.to_uppercase()).into_bytes(),
        plain.replace(",w,1", ",W,TRUE").replace(',', "  ").into_bytes(),
        image::gzip(plain.as_bytes()),
    ] {
        sandbox.write("moves.csv", &table);
        assert_eq!(sandbox.json(PROBE), expected, "{}", String::from_utf8_lossy(&table));
    }
    assert_eq!(sandbox.json("probe --moves moves.csv --file @scenes/courtyard.zscene"), expected);
    let shown = sandbox.ok(PROBE).out;
    let words: Vec<Vec<&str>> = shown.lines().map(|line| line.split_whitespace().collect()).collect();
    assert_eq!(words[0][..7], ["row", "x", "y", "z", "new_velocity_y", "flags", "wall"]);
    assert_eq!(words[1][..11], ["1", "414", "121.12", "-158.87", "6.5", "0x8", "69", "26", "0", "-", "-"]);
}

#[test]
fn a_bad_table_of_moves_is_refused_with_its_line() {
    let sandbox = Sandbox::new();
    let with = |old: &str, new: &str| format!("{HEADINGS}\n{ROW}\n\n{}\n{ROW}\n", ROW.replace(old, new));
    for (table, cause) in [
        (with("403.14", "NaN"), "line 4: prev_x is `NaN`, and must be a number from -1000000 to 1000000"),
        (with("207.3", "-inf"), "line 4: to_y is `-inf`"),
        (with("121.12", "1e30"), "line 4: next_y is `1e30`"),
        (with(",14,", ",-14,"), "line 4: radius is `-14`, and must be a number from 0"),
        (with("6.5", "\"6,5\""), "line 4: velocity_y is `6,5`, which is not a number"),
        (with("6.5", "6,5"), "line 4: it has more cells than there are headings"),
        (with(",w,1", ",w"), "line 4: it has no value for one_sided"),
        (with(",w,1", ",w,2"), "line 4: one_sided is `2`"),
        (with(",w,", ",walls,"), "line 4: lists is `walls`"),
        (with("403.14", "\"403.14"), "line 4: a quote opens here"),
        (HEADINGS.replace(",radius", ""), "line 1: the headings lack radius"),
        (format!("{HEADINGS},radius"), "line 1: more than one column is headed radius"),
        (HEADINGS.into(), "no row below its headings"),
        (ROW.into(), "line 1: this row has no headings above it"),
        (String::new(), "no row of headings"),
    ] {
        sandbox.write("moves.csv", table);
        sandbox.refuses(PROBE, cause);
    }
    sandbox.write("moves.csv", &image::gzip(HEADINGS.as_bytes())[..30]);
    sandbox.refuses(PROBE, "moves.csv: cut short");
}

#[test]
fn the_largest_moves_are_answered_even_where_every_plane_is_zero() {
    let sandbox = Sandbox::new();
    let rows = "-1e6,1e6,-1e6,1e6,-1e6,1e6,1e6,1e6,1e6,1,-1e6,1e6,-1e6,1e6,fwc,0\n0,0,0,0,0,0,0,0,0,0,0,0,0,0,fwc,0";
    sandbox.write("moves.csv", format!("{HEADINGS}\n{rows}\n{ROW}"));
    for name in ["oot-courtyard-blank", "mm-courtyard"] {
        let answers = sandbox.json(&format!("probe --moves moves.csv --file @{name}.ram.gz"));
        assert_eq!(answers.as_array().unwrap().len(), 3);
    }
}
