//! Matching names as people type them.

/// Text to look for, in any letter case. `*` stands for any run of characters and `?` for one.
#[derive(Clone, Debug)]
pub struct Pattern(Vec<char>);

impl Pattern {
    /// Matches whole texts only.
    pub fn whole(text: &str) -> Self {
        Self(folded(text.trim()).collect())
    }

    /// Matches any text that contains it, unless it has a `*` of its own.
    pub fn part(text: &str) -> Self {
        if text.contains('*') { Self::whole(text) } else { Self::whole(&format!("*{}*", text.trim())) }
    }

    pub fn matches(&self, text: &str) -> bool {
        let mut rest = folded(text);
        let mut at = 0;
        let mut retry = None;
        loop {
            if self.0.get(at) == Some(&'*') {
                at += 1;
                if at == self.0.len() {
                    return true;
                }
                retry = Some((at, rest.clone()));
                continue;
            }
            match (rest.next(), self.0.get(at), &mut retry) {
                (None, wanted, _) => return wanted.is_none(),
                (Some(letter), Some(&wanted), _) if wanted == letter || wanted == '?' => at += 1,
                (_, _, Some((after_star, from))) => {
                    from.next();
                    (at, rest) = (*after_star, from.clone());
                }
                _ => return false,
            }
        }
    }
}

fn folded(text: &str) -> impl Iterator<Item = char> + Clone + '_ {
    // Going by way of the capital makes ß match SS, and both Greek sigmas match Σ. Turkish İ leaves a dot behind.
    const DOT_ABOVE: char = '\u{307}';
    text.chars().flat_map(char::to_uppercase).flat_map(char::to_lowercase).filter(|&letter| letter != DOT_ABOVE)
}

#[cfg(test)]
mod tests {
    use super::Pattern;

    #[test]
    fn wildcards_and_case() {
        assert!(Pattern::whole("level ?").matches("Level 2"));
        assert!(!Pattern::whole("level 1").matches("Level 12"));
        assert!(Pattern::part("DUCT").matches("Round Duct:Taps"));
        assert!(Pattern::part("LÜFT").matches("Zulüftung"));
        for (rule, name) in [("STRASSE", "Straße"), ("ΑΓΩΓΟΣ", "αγωγος"), ("İç", "iç"), ("KAPI", "kapı")]
        {
            assert!(Pattern::whole(rule).matches(name), "{rule}");
        }
        assert!(Pattern::part("a*ab").matches("aaab"));
        assert!(!Pattern::part("round*").matches("Flex Duct Round"));
    }
}
