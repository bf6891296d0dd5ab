//! Which file of the crate uses which, read from the source. A module is named by its path without `crate::`.

use proc_macro2::{Delimiter, TokenStream, TokenTree};
use std::collections::{BTreeMap, BTreeSet};
use std::fmt;
use std::path::Path;

pub struct Sources(BTreeMap<String, SourceFile>);

#[derive(Default)]
struct SourceFile {
    text: String,
    /// The path behind each name that a `use` brings in.
    names: BTreeMap<String, Vec<String>>,
    /// The modules of each `use ...::*`.
    globs: Vec<Vec<String>>,
    /// The names of the items that it defines.
    defined: BTreeSet<String>,
    /// Each path in a private `use` or in code. A `pub use` only passes a name on, and is not among them.
    used: Vec<Vec<String>>,
}

/// Where a path leads: the module of a file, and the item in it unless it is the module itself.
#[derive(Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Import {
    pub module: String,
    item: Option<String>,
}

impl fmt::Display for Import {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.item.as_ref().map_or(self.module.clone(), |item| child(&self.module, item)))
    }
}

fn child(module: &str, name: &str) -> String {
    if module.is_empty() { name.into() } else { format!("{module}::{name}") }
}

fn parent(module: &str) -> &str {
    module.rsplit_once("::").map_or("", |(parent, _)| parent)
}

impl Sources {
    pub fn of(files: &[(&str, &str)]) -> Self {
        Self(files.iter().map(|&(module, text)| (module.to_owned(), SourceFile::parse(text))).collect())
    }

    pub fn read(src: &Path) -> Self {
        let mut sources = Self(BTreeMap::new());
        sources.read_folder(src, "");
        sources
    }

    fn read_folder(&mut self, folder: &Path, module: &str) {
        for path in std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()) {
            let stem = path.file_stem().unwrap().to_str().unwrap();
            let name = if matches!(stem, "mod" | "lib") { module.to_owned() } else { child(module, stem) };
            if path.is_dir() {
                self.read_folder(&path, &name);
            } else if path.extension().is_some_and(|extension| extension == "rs") {
                self.0.insert(name, SourceFile::parse(&std::fs::read_to_string(&path).unwrap()));
            }
        }
    }

    pub fn modules(&self) -> impl Iterator<Item = &str> {
        self.0.keys().map(String::as_str)
    }

    pub fn text(&self, module: &str) -> &str {
        &self.0[module].text
    }

    /// What a module takes from the crate's other files.
    pub fn imports(&self, module: &str) -> BTreeSet<Import> {
        let resolved = self.0[module].used.iter().filter_map(|path| self.resolve(module, path, 0));
        let mut imports: BTreeSet<Import> = resolved.filter(|import| import.module != module).collect();
        // Naming a module only opens the way to its items, which count where they are used.
        imports.retain(|import| import.item.is_some() || self.is_glob_of(module, import));
        imports
    }

    fn is_glob_of(&self, module: &str, import: &Import) -> bool {
        self.0[module].globs.iter().any(|glob| self.resolve(module, glob, 0).as_ref() == Some(import))
    }

    /// Whether an import is `target`, or lies in it if that is a module.
    pub fn is_within(&self, import: &Import, target: &str) -> bool {
        let path: Vec<String> = target.split("::").map(String::from).collect();
        let Some(target) = self.resolve("", &path, 0) else { return false };
        format!("{import}::").starts_with(&format!("{target}::"))
    }

    /// Follows a path from a module, through every `use`, to where it is defined. `None` if that is not this crate.
    fn resolve(&self, from: &str, path: &[String], depth: usize) -> Option<Import> {
        const MOST_RE_EXPORTS: usize = 8;
        let Some((name, rest)) = path.split_first() else { return Some(Import { module: from.into(), item: None }) };
        let file = self.0.get(from).filter(|_| depth <= MOST_RE_EXPORTS)?;
        match name.as_str() {
            "crate" => self.resolve("", rest, depth),
            "self" => self.resolve(from, rest, depth),
            "super" => self.resolve(parent(from), rest, depth),
            _ if self.0.contains_key(&child(from, name)) => self.resolve(&child(from, name), rest, depth),
            _ if file.names.contains_key(name) => self.resolve(from, &[&file.names[name], rest].concat(), depth + 1),
            _ if file.defined.contains(name) => Some(Import { module: from.into(), item: Some(name.clone()) }),
            _ => file.globs.iter().find_map(|glob| self.resolve(from, &[glob, path].concat(), depth + 1)),
        }
    }
}

impl SourceFile {
    fn parse(text: &str) -> Self {
        let mut file = Self { text: text.into(), ..Self::default() };
        file.scan(text.parse().unwrap(), true);
        file
    }

    fn scan(&mut self, stream: TokenStream, is_top: bool) {
        let tokens: Vec<TokenTree> = stream.into_iter().collect();
        let mut rest = &tokens[..];
        let mut is_public = false;
        while let [first, later @ ..] = rest {
            let word = word(first);
            match (word.as_deref(), later) {
                (Some("use"), [TokenTree::Ident(_) | TokenTree::Group(_), ..]) => {
                    let end = later.iter().position(|token| is_mark(token, ';')).unwrap();
                    self.use_tree(&later[..end], &[], is_public);
                    rest = &later[end..];
                    continue;
                }
                // A module within a file holds its unit tests.
                (Some("mod"), [_, TokenTree::Group(_), after @ ..]) => rest = after,
                (Some("struct" | "enum" | "trait" | "type" | "fn" | "const" | "static"), [name, ..]) if is_top => {
                    self.defined.insert(name.to_string());
                    rest = later;
                }
                (Some(_), _) => {
                    let (path, after) = leading_path(rest);
                    self.used.extend((path.len() > 1).then_some(path));
                    rest = after;
                }
                (None, _) => {
                    if let TokenTree::Group(group) = first {
                        self.scan(group.stream(), false);
                    }
                    rest = later;
                }
            }
            let is_scope = matches!(first, TokenTree::Group(group) if group.delimiter() == Delimiter::Parenthesis);
            is_public = word.as_deref() == Some("pub") || (is_public && is_scope);
        }
    }

    /// One branch of a `use`, such as `a::{b, c as d}`, under the path of the branches around it.
    fn use_tree(&mut self, tokens: &[TokenTree], prefix: &[String], is_public: bool) {
        let (own, after) = leading_path(tokens);
        let mut path = [prefix, &own].concat();
        path.pop_if(|last| last == "self");
        match after {
            [.., TokenTree::Group(group)] => {
                let inner: Vec<TokenTree> = group.stream().into_iter().collect();
                for branch in inner.split(|token| is_mark(token, ',')).filter(|branch| !branch.is_empty()) {
                    self.use_tree(branch, &path, is_public);
                }
                return;
            }
            [.., last] if is_mark(last, '*') => self.globs.push(path.clone()),
            [_as, alias] => drop(self.names.insert(alias.to_string(), path.clone())),
            _ => drop(self.names.insert(path.last().unwrap().clone(), path.clone())),
        }
        if !is_public {
            self.used.push(path);
        }
    }
}

fn word(token: &TokenTree) -> Option<String> {
    if let TokenTree::Ident(word) = token { Some(word.to_string()) } else { None }
}

fn is_mark(token: &TokenTree, mark: char) -> bool {
    matches!(token, TokenTree::Punct(punct) if punct.as_char() == mark)
}

/// The `a::b::c` that the tokens start with, and the tokens after it.
fn leading_path(mut tokens: &[TokenTree]) -> (Vec<String>, &[TokenTree]) {
    let mut path = Vec::new();
    while let Some(segment) = tokens.first().and_then(word) {
        path.push(segment);
        match &tokens[1..] {
            [first, second, rest @ ..] if is_mark(first, ':') && is_mark(second, ':') => tokens = rest,
            rest => return (path, rest),
        }
    }
    (path, tokens)
}
