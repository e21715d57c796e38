//! The one error type: a message that names the file, the cause and the remedy.

use std::fmt;
use std::io::Write;
use std::ops::Range;
use std::path::Path;

use annotate_snippets::{AnnotationKind, Level, Renderer, Snippet};

/// Why something could not be done, worded for the person who has to fix it.
#[derive(Clone, PartialEq, Eq)]
pub struct Error {
    message: String,
}

pub type Result<T, E = Error> = std::result::Result<T, E>;

impl Error {
    pub fn new(message: impl Into<String>) -> Self {
        Self { message: message.into() }
    }

    /// "cannot `verb` `path`: `cause`".
    pub fn file(verb: &str, path: &Path, cause: impl fmt::Display) -> Self {
        Self::new(format!("cannot {verb} {}: {cause}", path.display()))
    }

    /// A message above the line of `text` that it is about, with the bytes `span` underlined.
    pub fn in_text(file: &str, text: &str, span: Range<usize>, message: &str) -> Self {
        let start = text.floor_char_boundary(span.start);
        let line_end = text[start..].find(['\r', '\n']).map_or(text.len(), |length| start + length);
        let end = text.floor_char_boundary(span.end.clamp(start, line_end));
        let snippet =
            Snippet::source(text).path(file).annotation(AnnotationKind::Primary.span(start..end));
        let report = [Level::ERROR.no_name().primary_title(message).element(snippet)];
        Self::new(Renderer::plain().render(&report))
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)
    }
}

// `main` and `unwrap` print this form, so it is the readable one too.
impl fmt::Debug for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)
    }
}

impl std::error::Error for Error {}

/// As the frame graph gives them, already worded.
impl From<Box<dyn std::error::Error + Send + Sync>> for Error {
    fn from(cause: Box<dyn std::error::Error + Send + Sync>) -> Self {
        Self::new(cause.to_string())
    }
}

/// "did you mean `x`?" for the nearest of `names`, or a list of them when none is near.
pub fn suggest<'a>(wrong: &str, names: impl IntoIterator<Item = &'a str>) -> String {
    let names: Vec<&str> = names.into_iter().collect();
    // The start is enough to judge by, and bounds the quadratic comparison.
    let wrong: String = wrong.to_lowercase().chars().take(64).collect();
    let likeness = |name: &str| strsim::jaro_winkler(&wrong, name);
    match names.iter().max_by(|a, b| likeness(a).total_cmp(&likeness(b))) {
        Some(nearest) if likeness(nearest) > 0.7 => format!("did you mean `{nearest}`?"),
        _ => format!("choose from {}", names.join(", ")),
    }
}

/// Says something on stderr. Unlike `eprintln!`, it carries on when nobody is listening.
pub fn tell(message: impl fmt::Display) {
    let _ = writeln!(std::io::stderr(), "{}", printable(message));
}

/// With control characters written as in JSON, so that a name cannot command a terminal.
pub fn printable(text: impl fmt::Display) -> String {
    let mut printable = String::new();
    for letter in text.to_string().chars() {
        if letter.is_control() && !matches!(letter, '\n' | '\t') {
            printable += &format!("\\u{:04x}", u32::from(letter));
        } else {
            printable.push(letter);
        }
    }
    printable
}

/// An `f32` as the `f64` that prints the same: 0.6 and not 0.6000000238418579.
pub fn as_written(value: f32) -> f64 {
    value.to_string().parse().unwrap_or(value.into())
}
