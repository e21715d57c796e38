//! The syntax that OBJ and MTL share: a keyword and its arguments on a line, which a final
//! backslash continues.

use std::borrow::Cow;

/// Larger numbers would overflow when they are squared or multiplied together.
const MAX_MAGNITUDE: f32 = 1e15;

pub(super) struct Statement<'a> {
    /// Where it begins, from 1.
    pub line: usize,
    text: Cow<'a, str>,
}

impl Statement<'_> {
    pub(super) fn keyword(&self) -> &str {
        self.text.split_whitespace().next().unwrap_or_default()
    }

    /// Everything after the keyword. Names may hold spaces and `#`, as in "Material #25".
    pub(super) fn rest(&self) -> &str {
        self.text[self.keyword().len()..].trim()
    }

    /// The arguments before any comment.
    pub(super) fn arguments(&self) -> impl Iterator<Item = &str> {
        self.rest().split('#').next().unwrap_or_default().split_whitespace()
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
        Some(Statement { line, text })
    })
}

pub(super) fn number(word: &str) -> Option<f32> {
    word.parse().ok().filter(|number: &f32| number.abs() <= MAX_MAGNITUDE)
}
