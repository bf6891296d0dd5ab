//! Finding the arrays that a header names, but that another `.c` file of its folder defines.

use super::expression::{CValue, Parser};
use super::preprocess::{self, PreprocessOptions};
use super::unit::{Declaration, Names, Unit};
use crate::formats::encoding::{self, TEXT_LIMIT};
use crate::{Result, files};
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

/// Where a header's values have the vertices, triangles, surface types and water boxes.
const POINTERS: [usize; 4] = [7, 9, 10, 13];
const MOST_NAMES: usize = 64;
const MOST_FILES_SEARCHED: usize = 4096;
const MOST_BYTES_SEARCHED: usize = 8 * TEXT_LIMIT;
const MOST_FILES_LINKED: usize = 16;

/// What the search has learned besides the arrays.
#[derive(Default)]
pub struct Neighbours {
    /// Each file that defines one of the arrays, or may do so once it is mended.
    pub paths: Vec<PathBuf>,
    /// Why an array was not taken.
    pub failures: BTreeMap<Vec<u8>, String>,
}

struct Definition {
    path: PathBuf,
    /// A hash of its tokens, to tell a copy from a rival.
    checksum: u32,
}

/// The arrays that the unit's headers name and that it lacks.
pub fn undefined_arrays(unit: &Unit) -> Names {
    let headers = unit.headers().filter_map(|header| Parser::initialiser(unit, header).ok());
    let mut names = Names::new();
    for pointer in headers.flat_map(|values| POINTERS.map(|at| values[at].value)) {
        if let CValue::Name(name) = pointer
            && unit.find(name).is_none()
            && names.len() < MOST_NAMES
        {
            names.insert(unit.sources.text(name).to_vec());
        }
    }
    names
}

/// Adds to `unit` each array that it lacks and that the files beside it agree on.
pub fn link(unit: &mut Unit, options: PreprocessOptions) -> Result<Neighbours> {
    let mut wanted = undefined_arrays(unit);
    // The file's own array, under a condition, is not to be replaced by another file's.
    wanted.retain(|name| unit.find_left_out(name).is_none());
    let mut neighbours = Neighbours::default();
    if wanted.is_empty() {
        return Ok(neighbours);
    }
    let mut names_by_file: BTreeMap<PathBuf, Names> = BTreeMap::new();
    for (name, definitions) in neighbours.search(unit, &wanted, options) {
        let first = &definitions[0];
        if let Some(rival) = definitions.iter().find(|other| other.checksum != first.checksum) {
            let (first, rival) = (first.path.display(), rival.path.display());
            let why = format!("is defined by both {first} and {rival}, which differ; move one away");
            neighbours.failures.insert(name, why);
        } else {
            names_by_file.entry(first.path.clone()).or_default().insert(name);
        }
    }
    if names_by_file.len() > MOST_FILES_LINKED {
        bail!(
            "{}: its arrays are in more than {MOST_FILES_LINKED} other files; #include them",
            unit.sources.files[0].name
        );
    }
    for (path, names) in names_by_file {
        let text = encoding::unmark(&files::read(&path, TEXT_LIMIT)?).bytes.into_owned();
        preprocess::run(unit, &path, text, PreprocessOptions { only: Some(&names), ..options })?;
        for name in names {
            unit.notes.push(format!("`{}` is read from {}", String::from_utf8_lossy(&name), path.display()));
        }
    }
    Ok(neighbours)
}

impl Neighbours {
    fn search(
        &mut self,
        unit: &Unit,
        wanted: &Names,
        options: PreprocessOptions,
    ) -> BTreeMap<Vec<u8>, Vec<Definition>> {
        let mut definitions: BTreeMap<Vec<u8>, Vec<Definition>> = BTreeMap::new();
        let mut bytes_left = MOST_BYTES_SEARCHED;
        for path in c_files_beside(&unit.sources.files[0].path) {
            let Ok(bytes) = files::read(&path, bytes_left.min(TEXT_LIMIT)) else { continue };
            bytes_left -= bytes.len();
            let text = encoding::unmark(&bytes).bytes.into_owned();
            drop(bytes);
            let mentioned: Vec<_> = wanted.iter().filter(|name| memchr::memmem::find(&text, name).is_some()).collect();
            if mentioned.is_empty() {
                continue;
            }
            let mut other = unit.empty_with_same_budget();
            if let Err(failure) = preprocess::run(&mut other, &path, text, options) {
                for name in mentioned {
                    self.failures.insert(name.clone(), format!("may be in a file that cannot be read: {failure}"));
                }
                self.paths.push(path);
                continue;
            }
            if defines_same_name(unit, &other) {
                continue;
            }
            for name in mentioned {
                if let Some(array) = other.find_named(name).filter(|array| !array.is_static) {
                    let definition = Definition { path: path.clone(), checksum: checksum(&other, array) };
                    definitions.entry(name.clone()).or_default().push(definition);
                    self.paths.push(path.clone());
                }
            }
        }
        self.paths.dedup();
        definitions
    }
}

/// Two files that define the same name cannot be linked together, so one is a copy or belongs to another build.
fn defines_same_name(unit: &Unit, other: &Unit) -> bool {
    let mut exported = other.declarations.iter().filter(|declaration| !declaration.is_static);
    exported.any(|declaration| unit.find_named(other.sources.text(declaration.name)).is_some_and(|own| !own.is_static))
}

fn checksum(unit: &Unit, array: &Declaration) -> u32 {
    let mut hasher = crc32fast::Hasher::new();
    array.body.iter().for_each(|token| hasher.update(unit.sources.text(token.text())));
    hasher.finalize()
}

fn c_files_beside(path: &Path) -> Vec<PathBuf> {
    let entries = std::fs::read_dir(files::folder_of(path)).into_iter().flatten().flatten();
    let others = entries.map(|entry| path.with_file_name(entry.file_name())).filter(|other| other != path);
    let is_c = |other: &PathBuf| other.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("c"));
    let mut paths: Vec<PathBuf> = others.filter(is_c).take(MOST_FILES_SEARCHED).collect();
    paths.sort();
    paths
}
