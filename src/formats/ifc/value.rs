//! The values that the attributes of a STEP entity hold.

use super::lite::decode_escapes;

#[derive(Clone, Debug, Default, PartialEq)]
pub enum Value {
    /// `$`, `*`, or something unreadable.
    #[default]
    Null,
    Ref(u32),
    Number(f64),
    Text(String),
    Enum(String),
    List(Vec<Value>),
}

impl Value {
    /// An item of a list; `Null` if there is none.
    pub fn at(&self, index: usize) -> &Value {
        self.items().get(index).unwrap_or(&Value::Null)
    }

    pub fn items(&self) -> &[Value] {
        if let Self::List(items) = self { items } else { &[] }
    }

    pub fn reference(&self) -> Option<u32> {
        if let Self::Ref(id) = self { Some(*id) } else { None }
    }

    /// The one reference, or those of a list.
    pub fn references(&self) -> impl Iterator<Item = u32> + '_ {
        self.reference().into_iter().chain(self.items().iter().filter_map(Self::reference))
    }

    pub fn number(&self) -> Option<f64> {
        if let Self::Number(number) = self { Some(*number) } else { None }
    }

    /// The text or enumeration value; empty for anything else.
    pub fn text(&self) -> &str {
        if let Self::Text(text) | Self::Enum(text) = self { text } else { "" }
    }
}

/// By byte, how it changes the depth of brackets.
pub static NESTING: [i8; 256] = {
    let mut change = [0; 256];
    change[b'(' as usize] = 1;
    change[b')' as usize] = -1;
    change
};

/// The number that `bytes` start with, and how many digits it has.
#[inline]
pub fn leading_number(bytes: &[u8]) -> Option<(u32, usize)> {
    let mut number = 0u32;
    let mut digits = 0;
    while let Some(digit) = bytes.get(digits).filter(|byte| byte.is_ascii_digit()) {
        number = number.checked_mul(10)?.checked_add(u32::from(digit - b'0'))?;
        digits += 1;
    }
    (digits > 0).then_some((number, digits))
}

pub trait Number: Sized {
    /// The number that `bytes` start with, and its length.
    fn leading(bytes: &[u8]) -> Option<(Self, usize)>;
}

impl Number for f64 {
    #[inline]
    fn leading(bytes: &[u8]) -> Option<(Self, usize)> {
        fast_float2::parse_partial(bytes).ok()
    }
}

impl Number for u32 {
    #[inline]
    fn leading(bytes: &[u8]) -> Option<(Self, usize)> {
        let sign = usize::from(bytes.starts_with(b"+"));
        leading_number(&bytes[sign..]).map(|(number, digits)| (number, sign + digits))
    }
}

#[inline]
fn ends_token(byte: &u8) -> bool {
    matches!(byte, b',' | b')' | b'(')
}

/// Every number in lists within lists. `None` if they hold anything else.
pub fn numbers_in<T: Number>(mut text: &[u8]) -> Option<Vec<T>> {
    let mut numbers = Vec::with_capacity(text.len() / 8);
    while let Some(byte) = text.first() {
        if ends_token(byte) || *byte == b'$' {
            text = &text[1..];
            continue;
        }
        let (number, length) = T::leading(text)?;
        text = &text[length..];
        if !text.first().is_none_or(ends_token) {
            return None;
        }
        numbers.push(number);
    }
    Some(numbers)
}

/// The text of each member of a list in the plain form; none if it is no list. They are the members that
/// [`parse_value`] would give, even where a comma is missing.
pub fn members(list: &[u8]) -> impl Iterator<Item = &[u8]> {
    let mut rest = list.strip_prefix(b"(").unwrap_or_default();
    std::iter::from_fn(move || {
        rest.first().filter(|&&byte| byte != b')')?;
        let (member, after) = rest.split_at(value_length(rest));
        rest = after.strip_prefix(b",").unwrap_or(after);
        Some(member)
    })
}

#[inline]
fn token_length(text: &[u8]) -> usize {
    text.iter().position(|byte| ends_token(byte) || *byte == b'\'').unwrap_or(text.len())
}

/// Of the value that `text` starts with.
#[inline]
fn value_length(text: &[u8]) -> usize {
    match text.first() {
        Some(b'(') => list_length(text),
        Some(b'\'') => text_length(text),
        Some(b'A'..=b'Z') => {
            let name = token_length(text);
            if text.get(name) == Some(&b'(') { name + list_length(&text[name..]) } else { name }
        }
        _ => token_length(text),
    }
}

fn list_length(text: &[u8]) -> usize {
    let mut depth = 0;
    let mut at = 0;
    while let Some(&byte) = text.get(at) {
        at += if byte == b'\'' { text_length(&text[at..]) } else { 1 };
        depth += i32::from(NESTING[usize::from(byte)]);
        if depth == 0 {
            break;
        }
    }
    at
}

/// With its apostrophes. One within it is written twice, so it reads as one text straight after another.
#[inline]
fn text_length(text: &[u8]) -> usize {
    let mut end = 0;
    while text.get(end) == Some(&b'\'') {
        end = memchr::memchr(b'\'', &text[end + 1..]).map_or(text.len(), |length| end + length + 2);
    }
    end
}

/// Reads one value from text in the plain form. A typed value, such as `IFCLABEL('x')`, gives what it holds.
pub fn parse_value(rest: &mut &[u8]) -> Value {
    /// Few lists but those of whole meshes are longer, so few have to grow.
    const USUAL_LENGTH: usize = 10;
    let all = *rest;
    match all.first() {
        Some(b'(') => {
            let mut items = Vec::with_capacity(USUAL_LENGTH.min(all.len() / 2));
            *rest = &all[1..];
            while rest.first().is_some_and(|&byte| byte != b')') {
                items.push(parse_value(rest));
                *rest = rest.strip_prefix(b",").unwrap_or(rest);
            }
            *rest = rest.get(1..).unwrap_or_default();
            Value::List(items)
        }
        Some(b'\'') => parse_text(rest),
        _ => {
            let token;
            (token, *rest) = all.split_at(token_length(all));
            match token {
                [] | [b'$'] => Value::Null,
                [b'A'..=b'Z', ..] if rest.first() == Some(&b'(') => match parse_value(rest) {
                    Value::List(held) => held.into_iter().next().unwrap_or_default(),
                    _ => Value::Null,
                },
                [b'#', digits @ ..] => leading_number(digits).map_or(Value::Null, |(id, _)| Value::Ref(id)),
                [b'.', next, ..] if !next.is_ascii_digit() => {
                    Value::Enum(std::str::from_utf8(token).unwrap_or_default().trim_matches('.').into())
                }
                _ => fast_float2::parse(token)
                    .ok()
                    .filter(|number: &f64| number.is_finite())
                    .map_or(Value::Null, Value::Number),
            }
        }
    }
}

fn parse_text(rest: &mut &[u8]) -> Value {
    let quoted;
    (quoted, *rest) = rest.split_at(text_length(rest));
    let inner = std::str::from_utf8(&quoted[1..(quoted.len() - 1).max(1)]).unwrap_or_default();
    let inner = if inner.contains('\'') { inner.replace("''", "'") } else { inner.to_owned() };
    Value::Text(if inner.contains('\\') { decode_escapes(&inner) } else { inner })
}
