//! A folder of files whose names a command chooses, so that it must not replace the user's own.
//!
//! A CSV or a PNG does not say who wrote it, so one file of the set lists the others' checksums.

use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use super::{Draft, GENERATOR, failure};
use crate::diagnostic::{Error, Result};
use crate::inputs::{Inputs, checksum};

const LIST_HEADING: &str = "CRC-32 of the files written with this one:";
/// The generator's name and the list are this near to the start of a file that has them.
const HEADER_BYTES: u64 = 1 << 18;

/// Old files stay until all of the new ones are whole.
pub struct OutputFolder<'a> {
    path: &'a Path,
    inputs: &'a Inputs,
    /// The name of the file that holds the list.
    index: &'a str,
    drafts: Vec<Draft>,
    list: String,
    /// An earlier run's files that this one has no counterpart of.
    stale: Vec<PathBuf>,
}

impl<'a> OutputFolder<'a> {
    /// Refuses at once if one of `names` could not be written, or is a file of the user's.
    pub fn begin<'b>(
        path: &'a Path,
        inputs: &'a Inputs,
        names: impl IntoIterator<Item = &'b str>,
        index: &'a str,
    ) -> Result<Self> {
        let (drafts, stale) = Default::default();
        let folder = Self { path, inputs, index, drafts, list: LIST_HEADING.to_owned(), stale };
        let names = Vec::from_iter(names);
        // A file that the scene reads is told first, since moving it would be the wrong remedy.
        names.iter().try_for_each(|name| super::check(&path.join(name), inputs))?;
        names.into_iter().try_for_each(|name| folder.draft(name).map(drop))?;
        Ok(folder)
    }

    pub fn add(
        &mut self,
        name: &str,
        contents: impl FnOnce(&mut dyn Write) -> io::Result<()>,
    ) -> Result<()> {
        let draft = self.draft(name)?.write(contents)?;
        self.list += &entry(name, &draft.file()).map_err(|cause| failure(&draft.path, &cause))?;
        self.drafts.push(draft);
        Ok(())
    }

    /// Takes an earlier run's file away at the end, since it would pass for this run's.
    pub fn remove(&mut self, name: &str) {
        let path = self.path.join(name);
        let is_listed = entry(name, &path).is_ok_and(|entry| {
            self.signed_header(self.index).is_some_and(|index| index.contains(&entry))
        });
        self.stale.extend((is_listed && !self.inputs.contains(&path)).then_some(path));
    }

    /// Writes the index, which must hold `GENERATOR` and the text that `contents` is given.
    pub fn finish(
        mut self,
        contents: impl FnOnce(&mut dyn Write, &str) -> io::Result<()>,
    ) -> Result<()> {
        let index = self.draft(self.index)?.write(|file| contents(file, &self.list))?;
        self.drafts.push(index);
        Draft::finish_all(self.drafts)?;
        self.stale
            .iter()
            .try_for_each(|it| fs::remove_file(it).map_err(|cause| failure(it, &cause)))
    }

    fn draft(&self, name: &str) -> Result<Draft> {
        let path = self.path.join(name);
        let draft = Draft::new(&path, self.inputs)?;
        if path.exists() && !self.is_ours(name) {
            let cause = "eyewall did not write the file that is there, or it has been changed \
                         since; move it, or choose another folder";
            return Err(Error::file("replace", &path, cause));
        }
        Ok(draft)
    }

    fn is_ours(&self, name: &str) -> bool {
        let is_listed = |index: String| {
            // Earlier versions wrote no list.
            !index.contains(LIST_HEADING)
                || entry(name, &self.path.join(name)).is_ok_and(|entry| index.contains(&entry))
        };
        self.signed_header(name).is_some() || self.signed_header(self.index).is_some_and(is_listed)
    }

    /// The start of a file, if it names any version of eyewall as its generator.
    fn signed_header(&self, name: &str) -> Option<String> {
        let (path, mut start) = (self.path.join(name), Vec::new());
        let file = File::open(Some(&path).filter(|path| path.is_file())?).ok()?;
        file.take(HEADER_BYTES).read_to_end(&mut start).ok()?;
        let text = String::from_utf8_lossy(&start).into_owned();
        let program = GENERATOR.trim_end_matches(|it: char| it != ' ');
        // It is a whole string of JSON's or of TIFF's, and not a mention in a remark.
        let is_version = |rest: &str| {
            let after = rest.trim_start_matches(|it: char| it.is_ascii_digit() || it == '.');
            after.len() < rest.len() && after.starts_with(['"', '\0'])
        };
        text.split(program).skip(1).any(is_version).then_some(text)
    }
}

fn entry(name: &str, path: &Path) -> io::Result<String> {
    Ok(format!(" {name}={:08x}", checksum(File::open(path)?)?))
}

#[cfg(test)]
mod tests {
    use std::fs;

    use super::*;

    fn write(path: &Path, text: &str) -> Result<()> {
        let inputs = Inputs::default();
        let mut folder = OutputFolder::begin(path, &inputs, ["a.csv", "index.json"], "index.json")?;
        folder.add("a.csv", |file| file.write_all(text.as_bytes()))?;
        folder.finish(|file, list| write!(file, "[\"{GENERATOR}\", \"{list}\"]"))
    }

    #[test]
    fn only_what_an_earlier_run_wrote_is_replaced() {
        let folder = tempfile::tempdir().unwrap();
        let (root, table) = (folder.path(), folder.path().join("a.csv"));
        let is_refused =
            || write(root, "new").is_err_and(|it| it.to_string().contains("did not write"));
        fs::write(&table, "mine, for eyewall 0.1.0").unwrap();
        assert!(is_refused());
        fs::remove_file(&table).unwrap();
        write(root, "first").unwrap();
        write(root, "second").unwrap();
        assert_eq!(fs::read(&table).unwrap(), b"second");
        fs::write(&table, "second, with my notes").unwrap();
        assert!(is_refused());
        fs::remove_file(&table).unwrap();
        fs::write(root.join("index.json"), "{}").unwrap();
        assert!(is_refused());
        assert_eq!(fs::read_dir(root).unwrap().count(), 1);
    }
}
