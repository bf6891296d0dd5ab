//! Choosing triangles and findings by words, for `list --filter` and the dashboard's tables.

use super::surface::{self, FIELDS, Field, Special};
use super::{Class, Finding, Flag, Game, Mesh, Surface};
use crate::{Result, text};
use rustc_hash::FxHashMap;

/// Words that must all fit.
pub struct Filter {
    terms: Vec<Term>,
    game: Game,
}

enum Term {
    Index(usize),
    Word(String),
    FieldOrFlag(FieldOrFlag),
}

/// `FIELD=VALUE`, with every value that fits.
enum FieldOrFlag {
    Field(Field, Vec<u32>),
    Flag(Flag, bool),
}

impl Filter {
    /// Fails on a `FIELD=VALUE` whose field or value the game does not have.
    pub fn parse(words: &str, game: Game) -> Result<Self> {
        let term = |word: String| match (text::number(&word), word.split_once('=')) {
            (Ok(index), _) => Ok(Term::Index(index)),
            (_, Some((name, value))) => FieldOrFlag::parse(name, value, game).map(Term::FieldOrFlag),
            _ => Ok(Term::Word(word)),
        };
        Ok(Self { terms: words.split_whitespace().map(str::to_lowercase).map(term).collect::<Result<_>>()?, game })
    }

    /// The triangles that fit, in order.
    pub fn triangles(&self, mesh: &Mesh, findings: &[Finding]) -> Vec<usize> {
        let mut triangles: Vec<usize> = (0..mesh.triangles.len()).collect();
        for term in &self.terms {
            match term {
                Term::Index(index) => triangles.retain(|i| i == index),
                Term::Word(word) => keep_described(&mut triangles, word, mesh, self.game, findings),
                Term::FieldOrFlag(setting) => triangles.retain(|&i| setting.fits(mesh, i)),
            }
        }
        triangles
    }

    /// A `FIELD=VALUE` fits a finding if it fits one of its triangles.
    pub fn fits_finding(&self, finding: &Finding, mesh: &Mesh) -> bool {
        self.terms.iter().all(|term| match term {
            Term::Index(index) => finding.triangles.contains(index),
            Term::Word(word) => describes_finding(word, finding),
            Term::FieldOrFlag(setting) => finding.triangles.iter().any(|&i| setting.fits(mesh, i)),
        })
    }
}

impl FieldOrFlag {
    fn parse(name: &str, value: &str, game: Game) -> Result<Self> {
        let (name, value) = (name.replace('_', "-"), value.replace('_', "-"));
        if let Some(field) = FIELDS.into_iter().find(|field| field.name == name) {
            let values = value.split(',').map(|value| values_of(field, value, game)).collect::<Result<Vec<_>>>()?;
            return Ok(Self::Field(field, values.concat()));
        }
        let Some(flag) = Flag::ALL.into_iter().find(|flag| flag.name == name) else {
            let names = FIELDS.iter().map(|field| field.name).chain(Flag::ALL.map(|flag| flag.name));
            bail!("there is no field `{name}`, only {}", text::join(names, ", "));
        };
        match switch(&value) {
            Some(is_on) => Ok(Self::Flag(flag, is_on)),
            None => bail!("{name} is 0 or 1"),
        }
    }

    fn fits(&self, mesh: &Mesh, i: usize) -> bool {
        match self {
            Self::Field(field, values) => mesh.surface(i).is_some_and(|surface| values.contains(&field.get(surface))),
            Self::Flag(flag, is_on) => mesh.triangles.get(i).is_some_and(|triangle| flag.on(triangle) == *is_on),
        }
    }
}

fn switch(value: &str) -> Option<bool> {
    match value {
        "1" | "true" | "on" | "yes" => Some(true),
        "0" | "false" | "off" | "no" => Some(false),
        _ => None,
    }
}

/// The values that a number, a switch, a name or the start of some names stands for.
fn values_of(field: Field, value: &str, game: Game) -> Result<Vec<u32>> {
    if let Some(number) = text::number(value).ok().filter(|&number| number <= field.most()) {
        return Ok(vec![number]);
    }
    if let Some(is_on) = switch(value) {
        return Ok(if is_on { (1..=field.most()).collect() } else { vec![0] });
    }
    let named = field.named_values(game);
    let is_whole = named.iter().any(|(_, name)| name == value);
    let fits = |name: &str| if is_whole { name == value } else { name.starts_with(&format!("{value}-")) };
    let values: Vec<u32> = named.iter().filter(|(_, name)| fits(name)).map(|&(number, _)| number).collect();
    if values.is_empty() {
        let mut names: Vec<&str> = named.iter().map(|(_, name)| name.as_str()).collect();
        names.dedup();
        let or_names = if names.is_empty() { String::new() } else { format!(", or one of {}", names.join(", ")) };
        let not = if value.is_empty() { "needs a value".into() } else { format!("has no value `{value}`") };
        bail!("{} {not}; give a number from 0 to {}{or_names}", field.name, field.most());
    }
    Ok(values)
}

fn keep_described(triangles: &mut Vec<usize>, word: &str, mesh: &Mesh, game: Game, findings: &[Finding]) {
    let class = Class::ALL.into_iter().find(|class| class.to_string().starts_with(word));
    let has_class = |i: usize| class == Some(mesh.triangles[i].plane.class());
    // `wall` and `floor` mean the class, and not every surface with a wall type or a floor property.
    if class.is_some_and(|class| class.to_string() == word) {
        return triangles.retain(|&i| has_class(i));
    }
    let mut has_finding = vec![false; mesh.triangles.len()];
    for finding in findings.iter().filter(|finding| describes_finding(word, finding)) {
        finding.triangles.iter().for_each(|&i| has_finding[i] = true);
    }
    let has_flag = |i: usize| Flag::ALL.iter().any(|flag| flag.on(&mesh.triangles[i]) && flag.name.contains(word));
    let mut known: FxHashMap<Surface, bool> = FxHashMap::default();
    let mut fits = |surface: Surface| *known.entry(surface).or_insert_with(|| describes_surface(word, surface, game));
    triangles.retain(|&i| has_class(i) || has_finding[i] || has_flag(i) || mesh.surface(i).is_some_and(&mut fits));
}

fn describes_finding(word: &str, finding: &Finding) -> bool {
    finding.rule.name().starts_with(word) || finding.severity.name().starts_with(word)
}

fn describes_surface(word: &str, surface: Surface, game: Game) -> bool {
    Special::of(surface, game).is_some_and(|special| special.name().starts_with(word))
        || surface::describe(surface, game).iter().any(|words| words.contains(word))
}
