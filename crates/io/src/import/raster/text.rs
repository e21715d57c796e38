//! Grids written as text are streamed, being several times the size of their samples.

use std::io::BufRead;

use crate::diagnostic::{Error, Result};
use crate::import::source::{Reader, Source, quoted};

/// Longer than any number, keyword or line of points.
const MAX_WORD: usize = 4000;
/// Old DOS tools end a file with this control character.
const DOS_END: u8 = 0x1a;

/// The file's words, one at a time.
pub(super) struct Words<'a> {
    source: &'a Source,
    file: Box<dyn Reader>,
    decoder: encoding_rs::Decoder,
    /// A stretch of the file, of which `used` bytes have been read.
    text: String,
    used: usize,
    line_ends: usize,
    /// Empty at the end of the file.
    pub word: String,
    pub line: usize,
}

impl<'a> Words<'a> {
    /// Before the first word.
    pub(super) fn new(source: &'a Source) -> Result<Self> {
        Ok(Self {
            source,
            file: source.open()?,
            decoder: encoding_rs::UTF_8.new_decoder(),
            text: String::with_capacity(1 << 16),
            used: 0,
            line_ends: 0,
            word: String::new(),
            line: 1,
        })
    }

    pub(super) fn advance(&mut self) -> Result<()> {
        self.advance_to(|byte| byte.is_ascii_whitespace() || *byte == DOS_END)
    }

    /// Takes the whole of the next line that is not empty as the word.
    pub(super) fn advance_line(&mut self) -> Result<()> {
        self.advance_to(|byte| matches!(*byte, b'\n' | b'\r' | DOS_END))
    }

    fn advance_to(&mut self, is_gap: impl Fn(&u8) -> bool + Copy) -> Result<()> {
        self.word.clear();
        while self.word.len() <= MAX_WORD && (self.used < self.text.len() || self.refill()?) {
            let rest = &self.text.as_bytes()[self.used..];
            let length = rest.iter().position(is_gap).unwrap_or(rest.len());
            if length > 0 {
                self.word.push_str(&self.text[self.used..self.used + length]);
                self.line = self.line_ends + 1;
                self.used += length;
            } else if self.word.is_empty() {
                self.line_ends += usize::from(rest[0] == b'\n');
                self.used += 1;
            } else {
                break;
            }
        }
        Ok(())
    }

    /// Whether there was more to read.
    fn refill(&mut self) -> Result<bool> {
        self.text.clear();
        self.used = 0;
        while self.text.is_empty() {
            let bytes = self.file.fill_buf().map_err(|cause| self.source.damaged(cause))?;
            if bytes.is_empty() {
                return Ok(false);
            }
            let (_, read, _) = self.decoder.decode_to_string(bytes, &mut self.text, false);
            self.file.consume(read);
        }
        Ok(true)
    }

    pub(super) fn number(&self) -> Result<f64> {
        number(&self.word).ok_or_else(|| self.not_a_number(&self.word))
    }

    pub(super) fn not_a_number(&self, word: &str) -> Error {
        let message = format!("{} is not a number; correct or remove it", quoted(word));
        self.source.error_at(self.line, message)
    }
}

/// ArcGIS and spreadsheets write decimal commas where the computer's language has them.
pub(super) fn number(word: &str) -> Option<f64> {
    word.parse().or_else(|_| word.replacen(',', ".", 1).parse()).ok()
}
