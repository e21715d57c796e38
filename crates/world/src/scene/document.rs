//! A scene that is being edited: undo, following its file, and saving.
//!
//! The state is TOML text, changed a key at a time, so comments and order need no care of their own.

use std::path::{Path, PathBuf};

use super::edit::{self, Change};
use super::{Origin, Scene, Source, merge};
use crate::diagnostic::Result;
use crate::output::{save_scene, unused_path};
use crate::pack::{self, PackWriter};

const UNDO_STEPS: usize = 200;
const BYTE_ORDER_MARK: &str = "\u{feff}";

pub struct Document {
    /// `text`, checked.
    scene: Scene,
    /// With the command line's overrides and every edit.
    text: String,
    /// The file as it was last read or written.
    base: String,
    /// What `text` is when there is nothing to lose.
    clean: String,
    undo: Vec<String>,
    redo: Vec<String>,
    /// Steps that were too old to keep in `undo`.
    forgotten: usize,
    /// Whether the next edit belongs to the same undo step as the last.
    is_mid_gesture: bool,
    /// Whether its pack is one that it saved, and so may replace.
    is_own_pack: bool,
}

impl Document {
    pub fn new(scene: Scene) -> Result<Self> {
        let (base, text) = (scene.source.text.clone(), scene.source.overridden_text()?);
        Ok(Self {
            scene,
            base,
            clean: text.clone(),
            text,
            undo: Vec::new(),
            redo: Vec::new(),
            forgotten: 0,
            is_mid_gesture: false,
            is_own_pack: false,
        })
    }

    pub fn scene(&self) -> &Scene {
        &self.scene
    }

    pub fn origin(&self) -> &Origin {
        &self.scene.source.origin
    }

    pub fn is_edited(&self) -> bool {
        self.text != self.clean
    }

    pub fn can_undo(&self) -> bool {
        !self.undo.is_empty()
    }

    /// How many undo steps have been made, less those that have been undone.
    pub fn steps_done(&self) -> usize {
        self.forgotten + self.undo.len()
    }

    pub fn forget_redo(&mut self) {
        self.redo.clear();
    }

    /// Whether an edit has begun that has not ended, such as a slider's drag.
    pub fn is_mid_gesture(&self) -> bool {
        self.is_mid_gesture
    }

    pub fn would_change(&self, changes: &[Change]) -> Result<bool> {
        Ok(edit::apply(&self.text, changes)? != self.text)
    }

    /// The scene as it would be after some changes, which are not made.
    pub fn scene_with(&self, changes: &[Change]) -> Result<Scene> {
        Scene::from_source(self.source(&edit::apply(&self.text, changes)?))
    }

    /// Makes all of the changes, or none if the scene would not be valid.
    pub fn edit(&mut self, changes: &[Change]) -> Result<()> {
        let before = self.text.clone();
        self.adopt(edit::apply(&before, changes)?)?;
        if !self.is_mid_gesture && self.text != before {
            self.forgotten +=
                self.undo.drain(..self.undo.len().saturating_sub(UNDO_STEPS - 1)).len();
            self.undo.push(before);
            self.redo.clear();
            self.is_mid_gesture = true;
        }
        Ok(())
    }

    /// Ends an undo step.
    pub fn end_gesture(&mut self) {
        self.is_mid_gesture = false;
    }

    pub fn undo(&mut self) -> Result<()> {
        self.end_gesture();
        let Some(text) = self.undo.pop() else { return Ok(()) };
        self.redo.push(self.text.clone());
        self.adopt(text)
    }

    pub fn can_redo(&self) -> bool {
        !self.redo.is_empty()
    }

    pub fn redo(&mut self) -> Result<()> {
        self.end_gesture();
        let Some(text) = self.redo.pop() else { return Ok(()) };
        self.undo.push(self.text.clone());
        self.adopt(text)
    }

    /// Takes in what has changed in the file, keeping the edits made here. Says whether any had.
    pub fn follow_file(&mut self) -> Result<bool> {
        let Origin::File(path) = self.origin() else { return Ok(false) };
        let theirs = super::open::read(&self.scene.inputs().locate(path))?;
        if theirs == self.base {
            return Ok(false);
        }
        let (base_keys, their_keys) =
            (self.source(&self.base).json()?, self.source(&theirs).json()?);
        let rebase = |ours: &String| {
            let changes = merge::changes(&base_keys, &self.source(ours).json()?, &their_keys);
            edit::apply(&theirs, &changes)
        };
        let (text, clean) = (rebase(&self.text)?, rebase(&self.clean)?);
        let undo = self.undo.iter().map(rebase).collect::<Result<_>>()?;
        let redo = self.redo.iter().map(rebase).collect::<Result<_>>()?;
        self.adopt(text)?;
        (self.base, self.clean, self.undo, self.redo) = (theirs, clean, undo, redo);
        Ok(true)
    }

    /// Saves the scene with some `last` changes, and says where. That is a new file, which it
    /// edits from then on, when it has no file or writing its own would destroy something.
    pub fn save(&mut self, last: &[Change]) -> Result<PathBuf> {
        let was_edited = self.is_edited();
        self.adopt(edit::apply(&self.text, last)?)?;
        if !was_edited {
            self.clean.clone_from(&self.text);
        }
        let (path, mark) = match self.origin().clone() {
            Origin::File(path) => match std::fs::read_to_string(&path) {
                Ok(old) if self.follow_file().is_ok() => {
                    (path, if old.starts_with(BYTE_ORDER_MARK) { BYTE_ORDER_MARK } else { "" })
                }
                // It is gone, or it is broken, or it is not UTF-8.
                _ => (unused_path(&path), ""),
            },
            Origin::Pack(path) if self.is_own_pack => (path, ""),
            _ => (self.new_path(self.extension()), ""),
        };
        self.write(&path, mark)?;
        self.is_own_pack = pack::is_pack(&path);
        self.scene = Scene::from_source(match self.is_own_pack {
            true => Source::open(&path)?,
            false => Source { origin: Origin::File(path.clone()), ..self.source(&self.text) },
        })?;
        (self.base, self.clean) = (self.text.clone(), self.text.clone());
        self.end_gesture();
        Ok(path)
    }

    /// Writes any unsaved edits to a new file, for when the user cannot be asked, and says where.
    pub fn rescue(&self) -> Result<Option<PathBuf>> {
        let path =
            self.is_edited().then(|| self.new_path(&format!("unsaved.{}", self.extension())));
        path.map(|path| self.write(&path, "").map(|()| path)).transpose()
    }

    /// A pack's scene is saved as a pack, since its paths lead nowhere outside one.
    fn extension(&self) -> &'static str {
        if matches!(self.origin(), Origin::Pack(_)) { pack::EXTENSION } else { "toml" }
    }

    fn write(&self, path: &Path, mark: &str) -> Result<()> {
        match self.origin() {
            Origin::Pack(_) => {
                save_scene(path, PackWriter::copy_of(&self.scene.locate(""))?.finish(&self.text)?)
            }
            _ => save_scene(path, format!("{mark}{}", self.text)),
        }
    }

    /// A free name beside the scene.
    pub fn new_path(&self, extension: &str) -> PathBuf {
        unused_path(&match self.origin() {
            Origin::File(path) | Origin::Heightmap(path) | Origin::Pack(path) => {
                path.with_extension(extension)
            }
            other => Path::new(&other.name()).with_extension(extension),
        })
    }

    fn source(&self, text: &str) -> Source {
        let (origin, inputs) = (self.origin().clone(), self.scene.inputs().clone());
        Source { origin, text: text.to_owned(), overrides: Vec::new(), inputs }
    }

    fn adopt(&mut self, text: String) -> Result<()> {
        self.scene = Scene::from_source(self.source(&text))?;
        self.text = text;
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use std::fs;

    use serde_json::{Value, json};

    use super::*;

    const SCENE: &str = "# Vallée\n[wind]\nspeed = 3  # calm\n\n# The old one\n[[lake]]\nlevel = 5\n\n\
                         [terrain.noise]\nseed = 2\n# the end\n";

    struct Fixture {
        document: Document,
        path: PathBuf,
        _folder: tempfile::TempDir,
    }

    impl Fixture {
        fn new(contents: impl AsRef<[u8]>) -> Self {
            let folder = tempfile::tempdir().unwrap();
            let path = folder.path().join("scene.toml");
            fs::write(&path, contents).unwrap();
            let document = Document::new(Scene::open(&path).unwrap()).unwrap();
            Self { document, path, _folder: folder }
        }

        fn set(&mut self, key: &str, value: Value) {
            self.document.edit(&[(key.to_owned(), value)]).unwrap();
            self.document.end_gesture();
        }

        fn saved(&mut self) -> String {
            fs::read_to_string(self.document.save(&[]).unwrap()).unwrap()
        }

        fn levels(&self) -> Vec<f64> {
            self.document.scene().keys.lake.iter().filter_map(|lake| lake.level.metres()).collect()
        }
    }

    #[test]
    fn saving_changes_only_what_was_edited() {
        let forms: [fn(&str) -> String; 3] = [
            str::to_owned,
            |text| text.replace('\n', "\r\n"),
            |text| format!("\u{feff}{}", text.replace('\n', "\r\n")),
        ];
        for form in forms {
            let mut fixture = Fixture::new(form(SCENE));
            assert_eq!(fixture.saved(), form(SCENE));
            fixture.set("wind.speed", json!(9.5));
            fixture.set("lake.1.level", json!(7));
            fixture.set("rain.rate", json!(4));
            assert!(fixture.document.is_edited());
            let expected =
                SCENE.replace("= 3", "= 9.5").replace("= 5\n", "= 5\n\n[[lake]]\nlevel = 7\n");
            assert_eq!(fixture.saved(), form(&format!("{expected}\n[rain]\nrate = 4\n")));
            assert!(!fixture.document.is_edited());
        }
    }

    #[test]
    fn a_gesture_is_one_undo_step_and_a_bad_edit_is_none() {
        let mut fixture = Fixture::new(SCENE);
        for level in [6, 7, 8] {
            fixture.document.edit(&[("lake.0.level".into(), json!(level))]).unwrap();
        }
        fixture.document.end_gesture();
        assert!(fixture.document.edit(&[("wind.speed".into(), json!(-1))]).is_err());
        fixture.set("lake.0", Value::Null);
        assert!(fixture.levels().is_empty());
        fixture.document.undo().unwrap();
        assert_eq!(fixture.levels(), [8.0]);
        fixture.document.undo().unwrap();
        assert!(!fixture.document.is_edited() && !fixture.document.can_undo());
        fixture.document.redo().unwrap();
        assert!(fixture.levels() == [8.0] && fixture.document.can_redo());
        fixture.set("wind.speed", json!(1));
        assert!(!fixture.document.can_redo());
    }

    #[test]
    fn an_edit_on_disk_is_merged_and_wins_a_clash() {
        let mut fixture = Fixture::new(SCENE);
        fixture.set("wind.speed", json!(20));
        fixture.set("lake.0.level", json!(6));
        fixture.set("lake.1.level", json!(7));
        let outside = SCENE
            .replace("= 3", "= 11")
            .replace("# The old", "[[lake]] # new\nlevel = 1\n# The old");
        fs::write(&fixture.path, outside).unwrap();

        let saved = fixture.saved();
        assert!(
            saved.contains("speed = 11  # calm") && saved.contains("[[lake]] # new"),
            "{saved}"
        );
        assert_eq!(fixture.levels(), [1.0, 6.0, 7.0]);
        while fixture.document.can_undo() {
            fixture.document.undo().unwrap();
        }
        assert_eq!(fixture.levels(), [1.0, 5.0], "undo must not reach the file's own edit");
    }

    #[test]
    fn a_lake_removed_here_goes_from_its_new_place_in_the_file() {
        let mut fixture = Fixture::new(SCENE);
        fixture.set("lake.0", Value::Null);
        fs::write(&fixture.path, format!("[[lake]]\nlevel = 1\n{SCENE}")).unwrap();
        assert!(fixture.document.follow_file().unwrap());
        assert_eq!(fixture.levels(), [1.0]);
    }

    #[test]
    fn a_file_that_is_broken_or_not_utf8_is_left_alone() {
        for outside in [&b"[wind\nspeed = 4"[..], b"[wind]\nsped = 4", b"# Vall\xe9e\n"] {
            let mut fixture = Fixture::new(SCENE);
            fixture.set("rain.rate", json!(4));
            fs::write(&fixture.path, outside).unwrap();
            let copy = fixture.document.save(&[]).unwrap();
            assert_eq!(fs::read(&fixture.path).unwrap(), outside);
            assert_eq!(Scene::open(copy).unwrap().keys.rain.unwrap().rate, 4.0);
        }
    }

    #[test]
    fn a_bare_heightmap_is_saved_beside_it_with_its_flags() {
        let fixture = Fixture::new(SCENE);
        let mut source = Source::open(&fixture.path.with_extension("TIF")).unwrap();
        source.flood(12.0).unwrap();
        let mut document = Document::new(Scene::from_source(source).unwrap()).unwrap();
        assert!(!document.is_edited());

        let path = document.save(&[]).unwrap();
        assert_eq!(path, fixture.path.with_file_name("scene-2.toml"));
        let expected = "[terrain]\nheightmap = \"scene.TIF\"\n\n[[lake]]\nlevel = 12.0\n";
        assert_eq!(fs::read_to_string(&path).unwrap(), expected);
        assert_eq!(document.save(&[]).unwrap(), path);
    }
}
