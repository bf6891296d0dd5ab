//! Constant expressions and brace initialisers.

use super::lexer::{SourceSpan, Token, TokenKind};
use super::names;
use super::unit::{Declaration, RecordType, Unit};
use crate::error::{Error, Result};

const NESTING: usize = 64;
/// Twice the values of the longest array that a header can count.
const MOST_VALUES: usize = 1 << 20;

#[derive(Debug, Clone, Copy)]
pub enum CValue {
    Int(i64),
    Float(f64),
    /// A name with no value here: an array, or a mistake.
    Name(SourceSpan),
    /// The length of an array that is not declared here, or not yet measured.
    Count(SourceSpan),
}

/// One value of an initialiser, and the text that it came from.
#[derive(Debug, Clone, Copy)]
pub struct Scalar {
    pub value: CValue,
    pub site: SourceSpan,
}

type IsDefined<'a> = &'a dyn Fn(&[u8]) -> bool;

pub struct Parser<'a> {
    unit: &'a Unit,
    tokens: &'a [Token],
    at: usize,
    depth: usize,
    /// Set while reading an `#if`: which names are defined.
    defined: Option<IsDefined<'a>>,
    guessed: bool,
}

fn precedence(operator: &[u8]) -> Option<u8> {
    Some(match operator {
        b"||" => 1,
        b"&&" => 2,
        b"|" => 3,
        b"^" => 4,
        b"&" => 5,
        b"==" | b"!=" => 6,
        b"<" | b">" | b"<=" | b">=" => 7,
        b"<<" | b">>" => 8,
        b"+" | b"-" => 9,
        b"*" | b"/" | b"%" => 10,
        _ => return None,
    })
}

fn integer(operator: &[u8], a: i64, b: i64) -> Option<i64> {
    let shift = u32::try_from(b).ok();
    match operator {
        b"|" => Some(a | b),
        b"^" => Some(a ^ b),
        b"&" => Some(a & b),
        b"<<" => a.checked_shl(shift?),
        b">>" => a.checked_shr(shift?),
        b"+" => a.checked_add(b),
        b"-" => a.checked_sub(b),
        b"*" => a.checked_mul(b),
        b"/" => a.checked_div(b),
        b"%" => a.checked_rem(b),
        _ => real(operator, a as f64, b as f64).map(|value| value as i64),
    }
}

fn real(operator: &[u8], a: f64, b: f64) -> Option<f64> {
    let truth = match operator {
        b"+" => return Some(a + b),
        b"-" => return Some(a - b),
        b"*" => return Some(a * b),
        b"/" => return Some(a / b).filter(|value| value.is_finite()),
        b"||" => a != 0.0 || b != 0.0,
        b"&&" => a != 0.0 && b != 0.0,
        b"==" => a == b,
        b"!=" => a != b,
        b"<" => a < b,
        b">" => a > b,
        b"<=" => a <= b,
        b">=" => a >= b,
        _ => return None,
    };
    Some(u8::from(truth).into())
}

fn literal(text: &[u8]) -> Option<CValue> {
    if (1..10).contains(&text.len()) && (text[0] != b'0' || text.len() == 1) && text.iter().all(u8::is_ascii_digit) {
        return Some(CValue::Int(text.iter().fold(0, |value, digit| value * 10 + i64::from(digit - b'0'))));
    }
    let text = std::str::from_utf8(text).ok()?;
    let digits = text.trim_end_matches(['u', 'U', 'l', 'L']);
    if let Some(hex) = digits.strip_prefix("0x").or_else(|| digits.strip_prefix("0X")) {
        return i64::from_str_radix(hex, 16).ok().map(CValue::Int);
    }
    if digits.bytes().all(|byte| byte.is_ascii_digit()) {
        return i64::from_str_radix(digits, if digits.starts_with('0') { 8 } else { 10 }).ok().map(CValue::Int);
    }
    match digits.strip_suffix(['f', 'F']) {
        Some(single) => single.parse::<f32>().ok().map(|value| CValue::Float(value.into())),
        None => digits.parse().ok().map(CValue::Float),
    }
}

fn cast(name: &[u8]) -> Option<fn(f64) -> CValue> {
    Some(match name {
        b"s8" => |v| CValue::Int((v as i64 as i8).into()),
        b"u8" => |v| CValue::Int((v as i64 as u8).into()),
        b"s16" | b"short" | b"int16_t" => |v| CValue::Int((v as i64 as i16).into()),
        b"u16" | b"uint16_t" => |v| CValue::Int((v as i64 as u16).into()),
        b"s32" | b"int" | b"int32_t" => |v| CValue::Int((v as i64 as i32).into()),
        b"u32" | b"unsigned" | b"uint32_t" => |v| CValue::Int((v as i64 as u32).into()),
        b"f32" | b"float" => |v| CValue::Float((v as f32).into()),
        b"f64" | b"double" => CValue::Float,
        _ => return None,
    })
}

impl<'a> Parser<'a> {
    fn new(unit: &'a Unit, tokens: &'a [Token]) -> Self {
        Self { unit, tokens, at: 0, depth: 0, defined: None, guessed: false }
    }

    /// Whether an `#if` holds, and whether that is a guess.
    pub fn condition(unit: &'a Unit, tokens: &'a [Token], defined: IsDefined<'a>) -> (bool, bool) {
        let mut parser = Self { defined: Some(defined), ..Self::new(unit, tokens) };
        match parser.expression(0).and_then(|value| parser.number(value)) {
            Ok(value) if parser.at == tokens.len() => (value != 0.0, parser.guessed),
            _ => (false, true),
        }
    }

    /// The value of one whole expression, if it is a number.
    pub fn constant(unit: &'a Unit, tokens: &'a [Token]) -> Option<i64> {
        let mut parser = Self::new(unit, tokens);
        match parser.expression(0).ok().filter(|_| parser.at == tokens.len())? {
            CValue::Int(value) => Some(value),
            CValue::Float(value) => Some(value as i64),
            CValue::Name(_) | CValue::Count(_) => None,
        }
    }

    /// A declaration's values with the braces flattened: a whole number of records.
    pub fn initialiser(unit: &'a Unit, declaration: &'a Declaration) -> Result<Vec<Scalar>> {
        let (mut parser, mut values) = (Self::new(unit, &declaration.body), Vec::new());
        let kind = declaration.kind;
        parser.list(&mut values, (kind != RecordType::Header).then_some(kind))?;
        // Ship of Harkinian's header ends with a count of the cameras.
        if kind == RecordType::Header && values.len() == kind.width() + 1 {
            values.pop();
        }
        if values.len() % kind.width() != 0 || (kind == RecordType::Header && values.len() != kind.width()) {
            let why = format!("a {} has {} values, and here are {}", kind.name(), kind.width(), values.len());
            return Err(unit.sources.fail(declaration.name, why));
        }
        Ok(values)
    }

    fn peek(&self, ahead: usize) -> &'a [u8] {
        self.tokens.get(self.at + ahead).map_or(&[], |token| self.unit.sources.text(token.text()))
    }

    fn eat(&mut self, text: &[u8]) -> bool {
        let found = self.peek(0) == text;
        self.at += usize::from(found);
        found
    }

    fn fail(&self, why: impl std::fmt::Display) -> Error {
        match self.tokens.get(self.at).or(self.tokens.last()) {
            Some(token) if token.kind == TokenKind::Missing => {
                let directive = self.unit.sources.quote(token.text());
                let why = format!("cannot find the file of `{directive}`, here or in a folder above");
                let failure = self.unit.sources.fail(self.unit.sources.site(token), why);
                let written = String::from_utf8_lossy(self.unit.sources.text(token.text()));
                let is_an_asset = written.contains("\"assets/") && written.contains(".inc.c\"");
                if is_an_asset { error!(NotExtracted, "{failure}") } else { failure }
            }
            Some(token) => self.unit.sources.fail(self.unit.sources.site(token), why),
            None => error!("{why}"),
        }
    }

    fn unexpected(&self, wanted: &str) -> Error {
        let found = self.tokens.get(self.at).map(|token| self.unit.sources.quote(token.text()));
        self.fail(format!("expected {wanted}, found `{}`", found.unwrap_or_default()))
    }

    fn expect(&mut self, text: &str) -> Result<()> {
        if self.eat(text.as_bytes()) { Ok(()) } else { Err(self.unexpected(&format!("`{text}`"))) }
    }

    fn nested<T>(&mut self, parse: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        if self.depth >= NESTING {
            return Err(self.fail(format!("this nests more than {NESTING} deep")));
        }
        self.depth += 1;
        let parsed = parse(self);
        self.depth -= 1;
        parsed
    }

    /// A braced list. If it is an array of `records`, each braced item must be one whole record.
    fn list(&mut self, values: &mut Vec<Scalar>, records: Option<RecordType>) -> Result<()> {
        self.expect("{")?;
        while !self.eat(b"}") {
            let (start, before) = (self.at, values.len());
            if before >= MOST_VALUES {
                return Err(self.fail(format!("this array is past the limit of {MOST_VALUES} values")));
            }
            if self.peek(0) == b"{" {
                self.nested(|parser| parser.list(values, None))?;
                if let Some(kind) = records.filter(|kind| values.len() - before != kind.width()) {
                    self.at = start;
                    let (name, width) = (kind.name(), kind.width());
                    return Err(
                        self.fail(format!("a {name} has {width} values, and this has {}", values.len() - before))
                    );
                }
            } else {
                let value = self.expression(0)?;
                let [first, last] = [start, self.at - 1].map(|k| self.unit.sources.site(&self.tokens[k]));
                let end = if last.source == first.source { last.end.max(first.end) } else { first.end };
                values.push(Scalar { value, site: SourceSpan { end, ..first } });
            }
            if self.peek(0) != b"}" && !self.eat(b",") {
                return Err(self.unexpected("`,` or `}`"));
            }
        }
        Ok(())
    }

    pub fn number_in(unit: &Unit, value: CValue, site: Option<SourceSpan>) -> Result<f64> {
        match value {
            CValue::Int(value) => Ok(value as f64),
            CValue::Float(value) => Ok(value),
            CValue::Name(name) | CValue::Count(name) => {
                let why = format!("`{}` has no value here; #define it, or write the number", unit.sources.quote(name));
                Err(unit.sources.fail(site.unwrap_or(name), why))
            }
        }
    }

    fn number(&self, value: CValue) -> Result<f64> {
        Self::number_in(self.unit, self.measured(value), None)
    }

    /// Turns `ARRAY_COUNT(x)` into a number, once arithmetic needs one.
    fn measured(&self, value: CValue) -> CValue {
        let CValue::Count(name) = value else { return value };
        self.unit.find(name).map_or(value, |array| CValue::Int(array.records as i64))
    }

    fn expression(&mut self, least: u8) -> Result<CValue> {
        // Nearly every expression is one number.
        if let [token, next, ..] = &self.tokens[self.at.min(self.tokens.len())..]
            && token.kind == TokenKind::Number
            && matches!(self.unit.sources.text(next.text()), b"," | b")" | b"}")
            && let Some(value) = literal(self.peek(0))
        {
            self.at += 1;
            return Ok(value);
        }
        let mut left = self.nested(Self::operand)?;
        while let Some(level) = precedence(self.peek(0)).filter(|&level| level > least) {
            let operator = self.peek(0);
            self.at += 1;
            let right = self.expression(level)?;
            let result = match (self.measured(left), self.measured(right)) {
                (CValue::Int(a), CValue::Int(b)) => integer(operator, a, b).map(CValue::Int),
                (a, b) => real(operator, self.number(a)?, self.number(b)?).map(CValue::Float),
            };
            left = result.ok_or_else(|| self.fail("this arithmetic overflows, divides by zero or mixes types"))?;
        }
        if least == 0 && self.eat(b"?") {
            let yes = self.nested(|parser| parser.expression(0))?;
            self.expect(":")?;
            let no = self.nested(|parser| parser.expression(0))?;
            left = if self.number(left)? != 0.0 { yes } else { no };
        }
        Ok(left)
    }

    fn operand(&mut self) -> Result<CValue> {
        let Some(&token) = self.tokens.get(self.at) else { return Err(self.unexpected("a value")) };
        let text = self.peek(0);
        if token.kind == TokenKind::Number {
            let value = literal(text).ok_or_else(|| self.unexpected("a number"))?;
            self.at += 1;
            return Ok(value);
        }
        if token.kind != TokenKind::Name && !matches!(text, b"-" | b"+" | b"~" | b"!" | b"&" | b"(") {
            return Err(self.unexpected("a value"));
        }
        self.at += 1;
        match text {
            b"+" | b"&" => self.nested(Self::operand),
            b"-" | b"~" | b"!" => match (text, self.nested(Self::operand)?) {
                (b"-", CValue::Int(value)) => Ok(CValue::Int(value.wrapping_neg())),
                (b"-", value) => Ok(CValue::Float(-self.number(value)?)),
                (b"~", value) => Ok(CValue::Int(!(self.number(value)? as i64))),
                (_, value) => Ok(CValue::Int((self.number(value)? == 0.0).into())),
            },
            b"(" => self.bracketed(),
            _ => self.named(token.text()),
        }
    }

    fn bracketed(&mut self) -> Result<CValue> {
        if (self.peek(1), self.peek(2)) == (b"*", b")") {
            self.at += 3;
            return self.nested(Self::operand);
        }
        if let Some(convert) = cast(self.peek(0)).filter(|_| self.peek(1) == b")") {
            self.at += 2;
            let value = self.nested(Self::operand)?;
            return Ok(convert(self.number(value)?));
        }
        let value = self.expression(0)?;
        self.expect(")").map(|()| value)
    }

    fn named(&mut self, span: SourceSpan) -> Result<CValue> {
        let name = self.unit.sources.text(span);
        if let Some(defined) = self.defined {
            let bracket = name == b"defined" && self.eat(b"(");
            let known = name == b"defined" && defined(self.peek(0));
            self.at += usize::from(name == b"defined") + usize::from(bracket);
            self.guessed |= !known;
            return Ok(CValue::Int(known.into()));
        }
        if self.eat(b"[") {
            // `&array[0]` is the array. Any other element matters only to the data of cameras, which is not read.
            let index = self.expression(0)?;
            self.expect("]")?;
            let end = if matches!(index, CValue::Int(0)) {
                span.end
            } else {
                self.tokens[self.at - 1].text().end.max(span.end)
            };
            let same_source = self.tokens[self.at - 1].text().source == span.source;
            return Ok(CValue::Name(if same_source { SourceSpan { end, ..span } } else { span }));
        }
        if !self.eat(b"(") {
            return Ok(names::constant(name).map_or(CValue::Name(span), CValue::Int));
        }
        if matches!(name, b"ARRAY_COUNT" | b"ARRAY_COUNTU" | b"sizeof") {
            return self.size(name == b"sizeof");
        }
        let (start, mut arguments) = (self.at, [0.0; 9]);
        let mut count = 0;
        // No macro has more than eight.
        while count < arguments.len() {
            let value = self.expression(0)?;
            arguments[count] = self.number(value)?;
            count += 1;
            if !self.eat(b",") {
                break;
            }
        }
        self.expect(")")?;
        names::call(name, &arguments[..count]).map(CValue::Int).map_err(|why| {
            self.at = start;
            self.fail(why)
        })
    }

    fn size(&mut self, in_bytes: bool) -> Result<CValue> {
        let start = self.at;
        let CValue::Name(name) = self.expression(0)? else { return Err(self.fail("expected the name of an array")) };
        let one_record = self.at > start + 1;
        self.expect(")")?;
        let named_type =
            RecordType::ALL.into_iter().find(|kind| kind.name().as_bytes() == self.unit.sources.text(name));
        match named_type.or(self.unit.find(name).map(|array| array.kind)).filter(|_| in_bytes) {
            Some(kind) if one_record || named_type.is_some() => Ok(CValue::Int(kind.size() as i64)),
            Some(kind) => Ok(CValue::Int(self.number(CValue::Count(name))? as i64 * kind.size() as i64)),
            None => Ok(CValue::Count(name)),
        }
    }
}

/// The value of a constant expression that stands by itself.
pub fn evaluate(text: &str) -> Option<i64> {
    let (mut unit, mut tokens) = (Unit::default(), Vec::new());
    let mut rest = unit.sources.add(Default::default(), text.into(), None);
    while let Some(token) = unit.sources.next(&mut rest).ok()? {
        tokens.push(token);
    }
    Parser::constant(&unit, &tokens)
}
