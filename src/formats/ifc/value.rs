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

/// The number that `bytes` start with, and how many digits it has.
pub fn leading_number(bytes: &[u8]) -> Option<(u32, usize)> {
    let digits = bytes.iter().take_while(|byte| byte.is_ascii_digit()).count();
    let number =
        bytes[..digits].iter().try_fold(0u32, |sum, digit| sum.checked_mul(10)?.checked_add(u32::from(digit - b'0')));
    Some((number.filter(|_| digits > 0)?, digits))
}

/// Reads one value from tidy text. A typed value, such as `IFCLABEL('x')`, gives what it holds.
pub fn parse_value(rest: &mut &[u8]) -> Value {
    let all = *rest;
    let token_end = || all.iter().position(|byte| matches!(byte, b',' | b')' | b'(')).unwrap_or(all.len());
    match all.first() {
        Some(b'(') => {
            let mut items = Vec::new();
            *rest = &all[1..];
            while rest.first().is_some_and(|&byte| byte != b')') {
                items.push(parse_value(rest));
                *rest = rest.strip_prefix(b",").unwrap_or(rest);
            }
            *rest = rest.get(1..).unwrap_or_default();
            Value::List(items)
        }
        Some(b'\'') => {
            let mut end = 0;
            while all.get(end) == Some(&b'\'') {
                end = memchr::memchr(b'\'', &all[end + 1..]).map_or(all.len(), |length| end + length + 2);
            }
            *rest = &all[end..];
            let inner = String::from_utf8_lossy(&all[1..(end - 1).max(1)]).replace("''", "'");
            Value::Text(if inner.contains('\\') { decode_escapes(&inner) } else { inner })
        }
        _ => {
            let token;
            (token, *rest) = all.split_at(token_end());
            let text = std::str::from_utf8(token).unwrap_or_default();
            match token.first() {
                Some(b'A'..=b'Z') if rest.first() == Some(&b'(') => parse_value(rest).at(0).clone(),
                Some(b'#') => leading_number(&token[1..]).map_or(Value::Null, |(id, _)| Value::Ref(id)),
                Some(b'.') if token.get(1).is_some_and(|byte| !byte.is_ascii_digit()) => {
                    Value::Enum(text.trim_matches('.').into())
                }
                _ => text.parse().ok().filter(|number: &f64| number.is_finite()).map_or(Value::Null, Value::Number),
            }
        }
    }
}
