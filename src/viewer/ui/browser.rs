//! Choosing a file. It is drawn in the window, so it works alike on every desktop and on none.

use std::path::{Path, PathBuf};

use egui::{Button, Context, Id, Key, Modal, ScrollArea, TextEdit, Ui};

use super::theme::{ALERT, card};
use crate::viewer::keys::Action;

const ROW_HEIGHT: f32 = 22.0;

pub(in crate::viewer) struct Browser {
    folder: PathBuf,
    /// Whether each is a file, and its name; or why they cannot be listed.
    entries: Result<Vec<(bool, PathBuf)>, String>,
    typed: String,
    /// What the file is for, if that is known.
    key: Option<&'static str>,
}

impl Browser {
    pub(super) fn in_folder(folder: &Path, key: Option<&'static str>) -> Self {
        let folder = std::path::absolute(folder).unwrap_or(folder.to_owned());
        let entries = folder.read_dir().map_err(|cause| cause.to_string()).map(|entries| {
            let shown =
                entries.flatten().filter(|it| !it.file_name().to_string_lossy().starts_with('.'));
            let mut entries = Vec::from_iter(
                shown.map(|it| (!it.path().is_dir(), PathBuf::from(it.file_name()))),
            );
            entries.sort_by_cached_key(|(is_file, name)| {
                (*is_file, name.to_string_lossy().to_lowercase())
            });
            entries
        });
        Self { folder, entries, typed: String::new(), key }
    }

    /// Once the user is done, gives what is to be done with the choice, if there was one.
    pub(super) fn show(&mut self, context: &Context) -> Option<Option<Action>> {
        let room = context.content_rect().size();
        let modal =
            Modal::new(Id::unique("browser")).frame(card().inner_margin(16)).show(context, |ui| {
                ui.set_width((room.x - 60.0).clamp(100.0, 520.0));
                ui.add(
                    egui::Label::new(
                        egui::RichText::new(self.folder.display().to_string()).strong(),
                    )
                    .truncate(),
                );
                // Typing and Enter may all come in one slow frame, even the first.
                let id = Id::unique("typed path");
                ui.memory_mut(|it| it.request_focus(id));
                let field = TextEdit::singleline(&mut self.typed).id(id);
                ui.add(
                    field.hint_text("Type a path, or click one below").desired_width(f32::INFINITY),
                );
                let is_entered =
                    ui.input(|it| it.key_pressed(Key::Enter)) && !self.typed.trim().is_empty();
                let typed = is_entered.then(|| self.folder.join(self.typed.trim()));
                match self.list(ui, (room.y - 190.0).clamp(40.0, 360.0)).or(typed) {
                    Some(path) if path.is_dir() => *self = Self::in_folder(&path, self.key),
                    Some(path) => return Some(Some(path)),
                    None => {}
                }
                let buttons = ui.horizontal(|ui| {
                    let whole = ui
                        .button(if self.key.is_some() {
                            "Choose this folder"
                        } else {
                            "Open this folder of tiles"
                        })
                        .clicked()
                        .then(|| Some(self.folder.clone()));
                    whole.or(ui.button("Cancel").clicked().then_some(None))
                });
                buttons.inner
            });
        let is_dismissed = modal.should_close();
        let action = |path| match self.key {
            Some(key) => Action::Give(key, path),
            None => Action::Open(path),
        };
        modal.inner.map(|choice| choice.map(action)).or(is_dismissed.then_some(None))
    }

    /// Gives what was clicked.
    fn list(&self, ui: &mut Ui, height: f32) -> Option<PathBuf> {
        let entry =
            |ui: &mut Ui, name: String| ui.add(Button::new(name).frame(false).truncate()).clicked();
        let mut clicked =
            self.folder.parent().filter(|_| entry(ui, "../".into())).map(Path::to_owned);
        match &self.entries {
            Ok(entries) => {
                let scroll = ScrollArea::vertical()
                    .id_salt(&self.folder)
                    .auto_shrink(false)
                    .max_height(height);
                scroll.min_scrolled_height(height).show_rows(
                    ui,
                    ROW_HEIGHT,
                    entries.len(),
                    |ui, rows| {
                        for (is_file, name) in &entries[rows] {
                            if entry(
                                ui,
                                format!("{}{}", name.display(), if *is_file { "" } else { "/" }),
                            ) {
                                clicked = Some(self.folder.join(name));
                            }
                        }
                    },
                );
            }
            Err(cause) => drop(ui.colored_label(ALERT, cause)),
        }
        clicked
    }
}
