//! Finds the files that a model refers to, and keeps a download from reaching the user's own.

use std::path::{Path, PathBuf};

use super::{Location, Source};
use crate::inputs::normalized;

/// A folder with one of these in its name is shared among the models near it.
const ASSET_WORDS: [&str; 9] =
    ["tex", "maps", "material", "mtl", "image", "img", "asset", "shared", "common"];
/// How far above a model's folder such a folder may be.
const MAX_LEVELS_UP: usize = 2;

impl Source {
    /// Where a path written in this file leads, or else would. Such paths were often written on
    /// another machine, so case is ignored, and the bare name is tried nearby. A location that is
    /// too far from this file cannot be read.
    pub(in crate::import) fn neighbour(&self, written: &str) -> Location {
        let written = written.trim_matches('"').replace('\\', "/");
        let (folder, name) =
            (self.location.parent(), written.rsplit('/').next().unwrap_or_default());
        let is_relative = Path::new(&written).is_relative();
        let nearby = [name.to_owned(), format!("textures/{name}"), format!("../textures/{name}")];
        let trusted = self.location.trusted_folder.iter().map(|it| (folder.with_path(it), name));
        let candidates = [&written].into_iter().chain(&nearby).map(|it| (folder.clone(), &**it));
        let is_near = |file: &Location| self.may_refer_to(file, is_relative);
        // Checked before it is looked for, since a path may lead to another machine.
        let found = (candidates.chain(trusted).filter(|(from, path)| is_near(&from.join(path))))
            .find_map(|(from, path)| find_ignoring_case(from, path).filter(is_near));
        found.unwrap_or_else(|| match folder.join(&written) {
            missing if is_near(&missing) => missing,
            far => far.refused(
                "it is outside the model's folder; to allow that, name its folder in the prop's `textures`".into(),
            ),
        })
    }

    /// Both by its path, and by where any links in that lead.
    fn may_refer_to(&self, file: &Location, is_relative: bool) -> bool {
        let (folder, trusted) = (self.location.parent(), self.location.trusted_folder.as_ref());
        let trusted = trusted.map(|path| folder.with_path(path));
        let whole = |it: &Location| {
            normalized(&std::path::absolute(it.path().join(".")).unwrap_or_default())
        };
        let (named, own_folder) = (whole(file), whole(&folder));
        if !is_near(&named, &own_folder, is_relative)
            && !is_under(&named, trusted.as_ref().map(whole))
        {
            return false;
        }
        file.real_path().is_none_or(|real| {
            // The model may itself be a link, into a store that holds its textures too.
            let own = self.location.real_path().and_then(|it| it.parent().map(PathBuf::from));
            let is_above = is_relative && !named.starts_with(&own_folder);
            own.into_iter().chain(folder.real_path()).any(|it| is_near(&real, &it, is_above))
                || is_under(&real, trusted.and_then(|it| it.real_path()))
        })
    }
}

fn is_under(file: &Path, folder: Option<PathBuf>) -> bool {
    folder.is_some_and(|folder| file.starts_with(folder))
}

/// `may_be_above` admits a file that lies directly in the folder above.
fn is_near(file: &Path, folder: &Path, may_be_above: bool) -> bool {
    let home = std::env::home_dir();
    let above = folder.ancestors().skip(1).take(MAX_LEVELS_UP);
    let mut above = above.take_while(|it| it.parent().is_some() && Some(*it) != home.as_deref());
    let holds_assets = |ancestor: &Path| {
        let inner = file.parent().and_then(|it| it.strip_prefix(ancestor).ok()?.iter().next());
        let name = inner.unwrap_or_default().to_string_lossy().to_lowercase();
        ASSET_WORDS.iter().any(|word| name.contains(word))
    };
    file.starts_with(folder)
        || (may_be_above && above.clone().next().is_some_and(|it| Some(it) == file.parent()))
        || above.any(holds_assets)
}

fn find_ignoring_case(folder: Location, relative: &str) -> Option<Location> {
    let exact = Some(folder.join(relative)).filter(Location::is_file);
    exact.or_else(|| {
        let step = |at: Location, part: &str| {
            if at.join(part).metadata().is_ok() {
                return Some(at.join(part));
            }
            let (wanted, names) = (part.to_lowercase(), at.list().ok()?);
            Some(
                at.join(names.iter().find(|name| name.to_string_lossy().to_lowercase() == wanted)?),
            )
        };
        relative.split('/').try_fold(folder, step).filter(Location::is_file)
    })
}
