//! No modules import each other in a circle: neither a crate's top-level ones, nor the effects.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

/// Modules that only gather others, which are judged one by one.
const GROUPS: [&str; 7] = [
    "",
    "passes",
    "passes::atmosphere",
    "passes::land",
    "passes::lighting",
    "passes::post",
    "passes::water",
];

type Imports = BTreeMap<String, BTreeSet<String>>;

/// The path and the code of each module under a folder, without tests and comments.
fn sources(folder: &Path, parent: &[String]) -> Vec<(Vec<String>, String)> {
    let mut found = Vec::new();
    for file in std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()) {
        let name = file.file_stem().unwrap().to_string_lossy().into_owned();
        let is_parent = ["mod", "lib"].contains(&name.as_str());
        let path = [parent, (!is_parent).then(|| name.clone()).as_slice()].concat();
        if name.ends_with("tests") || name == "testing" {
            continue;
        } else if file.is_dir() {
            found.extend(sources(&file, &path));
        } else if file.extension().is_some_and(|it| it == "rs") {
            let text = std::fs::read_to_string(&file).unwrap();
            let lines = text.lines().take_while(|line| *line != "mod tests {");
            found.push((path, lines.filter(|line| !line.trim().starts_with("//")).collect()));
        }
    }
    found
}

/// The paths in the `use` tree or the plain path that `text` begins with, and the text after it.
fn paths(text: &str) -> (Vec<Vec<&str>>, &str) {
    let text = text.trim_start();
    if let Some(mut rest) = text.strip_prefix('{') {
        let mut all = Vec::new();
        loop {
            let (some, after) = paths(rest);
            all.extend(some);
            let end = after.find([',', '}']).unwrap();
            rest = &after[end + 1..];
            if after[end..].starts_with('}') {
                return (all, rest);
            }
        }
    }
    let end = text.find(|it: char| !it.is_alphanumeric() && it != '_').unwrap_or(text.len());
    let (name, rest) = text.split_at(end);
    let (tails, rest) = rest.strip_prefix("::").map_or((vec![Vec::new()], rest), paths);
    (tails.into_iter().map(|tail| [vec![name], tail].concat()).collect(), rest)
}

/// Every path that follows `start` in a module's code.
fn paths_after<'a>(code: &'a str, start: &'a str) -> impl Iterator<Item = Vec<&'a str>> {
    code.match_indices(start).flat_map(|(at, _)| paths(&code[at + start.len()..]).0)
}

fn imports(sources: &[(Vec<String>, String)]) -> Imports {
    let modules = BTreeMap::from_iter(sources.iter().map(|(path, code)| (path.join("::"), code)));
    // The module that is judged for a path, which may name what a group exports from one.
    let owner = |path: &[&str]| {
        let depth = (1..=path.len()).find(|&it| !GROUPS.contains(&&*path[..it].join("::")))?;
        let (group, name) = (&path[..depth - 1], path[depth - 1]);
        let exports = paths_after(modules.get(&group.join("::"))?, "use ");
        let sources = exports.filter(|it| it.last() == Some(&name)).map(|it| it[0]);
        let mut candidates = sources.chain([name]).map(|it| [group, &[it]].concat().join("::"));
        candidates.find(|it| modules.contains_key(it))
    };
    let mut imports = Imports::new();
    for (path, code) in sources {
        let path = Vec::from_iter(path.iter().map(String::as_str));
        let Some(importer) = owner(&path) else { continue };
        let relative = paths_after(code, "super::")
            .filter(|it| it[0] != "super")
            .map(|it| [&path[..path.len() - 1], &it].concat());
        let twice =
            paths_after(code, "super::super::").map(|it| [&path[..path.len() - 2], &it].concat());
        let all = paths_after(code, "crate::").chain(relative).chain(twice);
        let others = all.filter_map(|it| owner(&it)).filter(|it| *it != importer);
        imports.entry(importer.clone()).or_default().extend(others);
    }
    imports
}

/// The imports that are left once every module that is in no cycle has been taken away.
fn cycles(mut imports: Imports) -> Imports {
    loop {
        let before = imports.clone();
        let is_imported = |name: &String| before.values().any(|it| it.contains(name));
        imports.retain(|name, others| {
            others.retain(|it| before.contains_key(it));
            !others.is_empty() && is_imported(name)
        });
        if imports == before {
            return imports;
        }
    }
}

#[test]
fn no_modules_import_each_other_in_a_circle() {
    let root = PathBuf::from(env!("CARGO_MANIFEST_DIR"));
    let crates = std::fs::read_dir(root.join("crates")).unwrap().map(|it| it.unwrap().path());
    let found = crates.chain([root]).map(|folder| {
        let imports = imports(&sources(&folder.join("src"), &[]));
        assert!(imports.values().any(|it| !it.is_empty()), "{folder:?}");
        (folder, cycles(imports))
    });
    let found = Vec::from_iter(found.filter(|(_, cycles)| !cycles.is_empty()));
    assert!(found.is_empty(), "{found:#?}");
}

#[test]
fn a_circle_is_found_through_groups_exports_and_relative_paths() {
    let circle = |last: &str| {
        let files = [
            ("", ""),
            ("passes", "use stage::{Stage, View};"),
            ("passes::water", ""),
            ("passes::stage", "fn f() { crate::passes::water::sea::height() }"),
            ("passes::water::sea", ""),
            ("passes::water::sea::waves", "use super::super::spray::{self as mist, Drop};"),
            ("passes::water::spray", last),
        ];
        let owned = |(path, code): (&str, &str)| {
            (path.split_terminator("::").map(str::to_owned).collect(), code.to_owned())
        };
        cycles(imports(&files.map(owned))).len()
    };
    assert_eq!(
        [circle("use crate::passes::{HALF, Stage};"), circle("use crate::passes::HALF;")],
        [3, 0]
    );
}
