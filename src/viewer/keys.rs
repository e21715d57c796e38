//! What each key does. Flying keys and digits go by position, and other letters by their label.

use std::path::PathBuf;

use glam::Vec3;
use winit::keyboard::{Key, KeyCode, NamedKey};

use super::job::JobRequest;

/// Something that a key or a button asks for.
#[derive(Clone, Debug, PartialEq)]
pub(super) enum Action {
    Toggle(&'static str),
    Pause,
    Strike,
    NextView,
    /// Puts the camera on a track, at the present time.
    KeyCamera,
    Help,
    Panel,
    FullScreen,
    Screenshot,
    Undo,
    Redo,
    /// Backs the camera off until everything is in the picture.
    FrameAll,
    /// Goes to the view of this number.
    GoToView(usize),
    NameView(String),
    /// Ends the line that is being drawn.
    Finish,
    /// Takes back its last point, or else removes what is selected.
    Remove,
    Browse,
    /// A scene, a terrain, or a file for the open scene.
    Open(PathBuf),
    /// The same for a file or a folder whose use is known: a key that `Session::add_file` takes.
    BrowseFor(&'static str),
    Give(&'static str, PathBuf),
    Make(JobRequest),
    Cancel,
    Save,
    /// Also makes the present camera the scene's own.
    SaveWithCamera,
    Quit,
    /// Closes the question, the help, the tool or the panel.
    Dismiss,
    /// Answers the question about unsaved edits by giving them up.
    Discard,
}

/// Each effect with its key.
pub(super) const EFFECTS: &[(&str, &str)] = &[
    ("1", "reflection"),
    ("2", "refraction"),
    ("3", "waves"),
    ("4", "foam"),
    ("5", "rain"),
    ("6", "ripples"),
    ("7", "wetness"),
    ("8", "storm"),
    ("9", "orb"),
    ("0", "lightning"),
    ("K", "wakes"),
    ("C", "caustics"),
    ("T", "toon"),
    ("G", "wireframe"),
    ("H", "shadows"),
    ("B", "bloom"),
    ("N", "labels"),
    ("Y", "spray"),
    ("U", "clouds"),
    ("J", "town"),
];

/// Which way a key flies: x is right, y up and z ahead.
pub(super) fn direction(position: KeyCode) -> Option<Vec3> {
    match position {
        KeyCode::KeyW => Some(Vec3::Z),
        KeyCode::KeyS => Some(Vec3::NEG_Z),
        KeyCode::KeyD => Some(Vec3::X),
        KeyCode::KeyA => Some(Vec3::NEG_X),
        KeyCode::KeyE => Some(Vec3::Y),
        KeyCode::KeyQ => Some(Vec3::NEG_Y),
        _ => None,
    }
}

pub(super) fn action(position: KeyCode, label: &Key, with_control: bool) -> Option<Action> {
    match (name(position, label).as_str(), with_control) {
        ("Z", true) => Some(Action::Undo),
        ("Y", true) => Some(Action::Redo),
        ("O", true) => Some(Action::Browse),
        ("S", true) => Some(Action::Save),
        ("Q", true) => Some(Action::Quit),
        (_, true) => None,
        _ if direction(position).is_some() => None,
        ("P", _) => Some(Action::Pause),
        ("F", _) => Some(Action::FrameAll),
        ("L", _) => Some(Action::Strike),
        ("I", _) => Some(Action::KeyCamera),
        ("V", _) => Some(Action::NextView),
        (name, _) => match label {
            Key::Named(NamedKey::Enter) => Some(Action::Finish),
            Key::Named(NamedKey::Delete | NamedKey::Backspace) => Some(Action::Remove),
            Key::Named(NamedKey::F1) => Some(Action::Help),
            Key::Named(NamedKey::F2) => Some(Action::Panel),
            Key::Named(NamedKey::F11) => Some(Action::FullScreen),
            Key::Named(NamedKey::F12) => Some(Action::Screenshot),
            Key::Named(NamedKey::Escape) => Some(Action::Dismiss),
            _ => EFFECTS.iter().find(|(key, _)| *key == name).map(|(_, name)| Action::Toggle(name)),
        },
    }
}

/// What a key says to the question about unsaved edits.
pub(super) fn answer(position: KeyCode, label: &Key) -> Option<Action> {
    match (name(position, label).as_str(), label) {
        ("S", _) | (_, Key::Named(NamedKey::Enter)) => Some(Action::Save),
        ("N", _) => Some(Action::Discard),
        (_, Key::Named(NamedKey::Escape)) => Some(Action::Dismiss),
        _ => None,
    }
}

/// A digit or a capital. A layout with no Latin letters goes by where they are on a US keyboard.
fn name(position: KeyCode, label: &Key) -> String {
    let position = format!("{position:?}");
    match (position.strip_prefix("Digit"), label) {
        (Some(digit), _) => digit.to_owned(),
        (_, Key::Character(text)) if text.is_ascii() => text.to_ascii_uppercase(),
        _ => position.strip_prefix("Key").unwrap_or_default().to_owned(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::scene::Effects;

    #[test]
    fn every_effect_has_a_key() {
        assert!(EFFECTS.iter().map(|(_, name)| name).eq(Effects::NAMES));
    }

    #[test]
    fn other_layouts_work() {
        let press = |position, label: &str, control| {
            action(position, &Key::Character(label.into()), control)
        };
        // AZERTY
        assert_eq!(press(KeyCode::Digit1, "&", false), Some(Action::Toggle("reflection")));
        assert_eq!(press(KeyCode::KeyW, "z", true), Some(Action::Undo));
        assert_eq!(press(KeyCode::KeyA, "q", true), Some(Action::Quit));
        assert_eq!(press(KeyCode::KeyQ, "a", true), None);
        // Dvorak with Shift held, and Russian
        assert_eq!(press(KeyCode::KeyR, "P", false), Some(Action::Pause));
        assert_eq!(press(KeyCode::KeyS, "ы", true), Some(Action::Save));
    }
}
