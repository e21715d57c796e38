//! The syntax that OBJ and MTL share: a keyword and its arguments on a line, which a final
//! backslash continues.

use std::borrow::Cow;

use super::MAX_MAGNITUDE;

pub(super) struct Statement<'a> {
    /// Where it begins, from 1.
    pub line: usize,
    text: Cow<'a, str>,
    keyword_length: usize,
}

impl Statement<'_> {
    pub(super) fn keyword(&self) -> &str {
        &self.text[..self.keyword_length]
    }

    /// Everything after the keyword. Names may hold spaces and `#`, as in "Material #25".
    pub(super) fn rest(&self) -> &str {
        self.text[self.keyword_length..].trim()
    }

    /// The arguments before any comment.
    pub(super) fn arguments(&self) -> impl Iterator<Item = &str> {
        self.rest().split('#').next().unwrap_or_default().split_ascii_whitespace()
    }
}

pub(super) fn statements(text: &str) -> impl Iterator<Item = Statement<'_>> {
    let mut lines = text.lines().flat_map(|line| line.split('\r')).map(str::trim).zip(1..);
    std::iter::from_fn(move || {
        let (first, line) = lines.find(|(text, _)| !text.is_empty() && !text.starts_with('#'))?;
        let mut text = Cow::Borrowed(first);
        while text.ends_with('\\') {
            let joined = text.to_mut();
            joined.pop();
            joined.push(' ');
            joined.push_str(lines.next().map_or("", |(text, _)| text));
        }
        if let Cow::Owned(joined) = &text {
            text = joined.trim().to_owned().into();
        }
        let keyword_length = text.find(char::is_whitespace).unwrap_or(text.len());
        Some(Statement { line, text, keyword_length })
    })
}

pub(super) fn number(word: &str) -> Option<f32> {
    word.parse().ok().filter(|number: &f32| number.abs() <= MAX_MAGNITUDE)
}
