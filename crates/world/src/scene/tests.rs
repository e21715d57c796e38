//! What a scene's author is told, and what the command line can override.

use super::*;

fn error(text: &str) -> String {
    Scene::parse(text).unwrap_err().to_string()
}

fn overridden(text: &str, sets: &[(&str, &str)]) -> Result<Scene> {
    let mut source = Source { text: text.to_owned(), ..Source::default() };
    sets.iter().for_each(|(key, value)| source.set(key, value));
    Scene::from_source(source)
}

#[test]
fn an_error_gives_the_line_the_cause_and_the_remedy() {
    for (text, line, words) in [
        ("[sun]\nazimuth = ", 2, "not valid TOML"),
        ("\n[strom]", 2, "did you mean `storm`?"),
        ("[[lake]]\nlevel = 1\n[[lake]]\nlevel = 2\nclarty = 1", 5, "did you mean `clarity`?"),
        ("[wind]\nspeed = nan", 2, "not finite"),
        ("[wind]\nspeed = -1", 2, "a number from 0 to 100"),
        ("[wind]\nspeed = 'fast'", 2, "not the string \"fast\""),
        ("[camera]\nposition = [\n1,\ninf, 3]", 4, "not finite"),
        ("[camera]\nposition = [1, 2]", 2, "a list of 3 numbers"),
        ("[camera]\nposition = [1, 2, 3]\nlook_at = [1, 2, 3]", 3, "looks at itself"),
        ("\n[lake]\nlevel = 1", 2, "[[lake]]"),
        ("\n[[ocean]]", 2, "[ocean]"),
        ("\n[[lake]]\nname = 'é'", 2, "needs the key `level`"),
        ("[ocean]\nstyle = 'cartoon'", 2, "\"realistic\" or \"toon\""),
        ("[ocean]\ncolor = 'blue'", 2, "#rrggbb"),
        ("[[view]]\nname = 'a'\n[[view]]\nname = 'a'", 4, "two views"),
        ("[[lake]]\nlevel = 'full'", 2, "to 1e5, or \"spill\""),
        ("[[lake]]\nlevel = 1\nat = { lon = 9 }", 3, "needs the key `lat`"),
        ("[[lake]]\nlevel = 1\nat = { long = 9, lat = 4 }", 3, "did you mean `lon`?"),
        ("[[lake]]\nlevel = 1\nat = { lon = 46, lat = -122 }", 3, "from -90 to 90"),
        ("[[lake]]\nlevel = 1\ndams = [[0, 0], [1, 1]]", 3, "a table with `map`"),
        ("[camera]\nposition = { map = [1, 2] }", 2, "`elevation` or an `above_ground`"),
        ("[terrain]\ncrop = [5, 0, 1, 9]", 2, "west, south, east, north"),
        ("[terrain]\ncrs = 'EPSG:1'", 2, "not known"),
        ("[terrain]\nheightmap = []", 2, "at least 1"),
        ("\nversion = 2", 2, "version"),
        ("[[view]]\nname = 2024 # year", 2, "in quotes: \"2024\","),
        ("[terrain]\nheightmap = \"C:\\new\\a.tif\"", 2, "single quotes"),
        ("[terrain]\nheightmap = \"C:\\Users\\é.tif\"", 2, "backslash"),
    ] {
        for text in [text.to_owned(), text.replace('\n', "\r\n")] {
            let message = error(&text);
            assert!(
                message.contains(&format!("scene:{line}:")) && message.contains(words),
                "{message}"
            );
        }
    }
}

#[test]
fn a_windows_path_that_parses_as_another_gets_the_hint_too() {
    let message =
        |path| Scene::parse(&format!("sky.hdr = {path}")).unwrap().error_at("sky.hdr", "no");
    assert!(message(r#""C:\new\top.hdr""#).to_string().contains("single quotes"));
    for right in [r#""C:\\new\\top.hdr""#, r"'C:\new\top.hdr'"] {
        assert!(!message(right).to_string().contains("single quotes"));
    }
}

#[test]
fn another_encoding_is_refused_at_its_first_letter() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("scene.toml");
    std::fs::write(&path, b"[[view]]\nname = 'L\xe9man'").unwrap();
    let message = Scene::open(path).unwrap_err().to_string();
    assert!(message.contains("save it as UTF-8") && message.contains("toml:2:10"), "{message}");
}

#[test]
fn limits_are_named() {
    assert!(error(&"[[lake]]\nlevel = 1\n".repeat(257)).contains("at most 256"));
    assert!(error(&"[[prop]]\nmodel = 'a'\n".repeat(10_001)).contains("at most 10000"));

    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("large.toml");
    std::fs::write(&path, "#".repeat((4 << 20) + 1)).unwrap();
    assert!(Scene::open(path).unwrap_err().to_string().contains("4 MiB"));
}

#[test]
fn overrides_reach_into_tables_and_lists_however_they_are_written() {
    let sets = [
        ("lake.0.level", "2"),
        ("lake.1.level", "3"),
        ("lake.1.name", "two words"),
        ("camera.position.1", "9"),
        ("rain.rate", "5"),
    ];
    for lake in ["lake = [{ level = 1 }]", "[[lake]]\nlevel = 1"] {
        let keys = overridden(&format!("camera.position = [1, 2, 3]\n{lake}"), &sets).unwrap().keys;
        assert_eq!([keys.lake[0].level, keys.lake[1].level], [2.0, 3.0].map(Level::Metres));
        assert_eq!(keys.lake[1].name.as_deref(), Some("two words"));
        assert_eq!(keys.camera.unwrap().position, Some(Position::Local([1.0, 9.0, 3.0])));
        assert_eq!(keys.rain.unwrap().rate, 5.0);
    }
}

#[test]
fn a_bad_override_is_blamed_and_the_file_is_not() {
    for (key, value, words) in [
        ("wind.speed", "1e3", "0 to 100"),
        ("lake.0.name", "2024", "in a shell '\"2024\"'"),
        ("wnd.speed", "1", "did you mean `wind`?"),
        ("lake.5.level", "1", "has 1 entries"),
        ("lake.level", "1", "a number, from 0"),
        ("wind.speed.x", "1", "single value"),
        ("wind..speed", "1", "joined by dots"),
    ] {
        let outcome = overridden("wind.speed = 2\n[[lake]]\nlevel = 1", &[(key, value)]);
        let message = outcome.unwrap_err().to_string();
        assert!(
            message.starts_with(&format!("--set {key}={value}:")) && message.contains(words),
            "{message}"
        );
    }
}

#[test]
fn paths_are_relative_to_the_scene_with_either_slash() {
    let scene = Scene { folder: "maps".into(), ..Scene::default() };
    assert_eq!(scene.locate("dem\\a.tif"), Location::disk("maps/dem/a.tif"));
}

#[test]
fn every_built_in_scene_is_valid() {
    let names: Vec<_> = open::builtin_scenes().map(|(name, _)| name).collect();
    assert!(names.contains(&"storm"));
    for name in names {
        assert_eq!(Scene::open(name).unwrap().source.origin, Origin::Builtin(name.to_owned()));
    }
}
