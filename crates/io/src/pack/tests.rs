use proptest::prelude::*;

use super::*;
use crate::inputs::Memory;
use crate::testing::seeded;

fn opened(bytes: Vec<u8>) -> Result<Location> {
    let name = "sent/a.eyewall";
    let beside = Memory::from_iter([(name, bytes), ("sent/secret.txt", b"mine".to_vec())]);
    Ok(open(&Inputs::new(beside).locate(name))?.locate(name))
}

fn pack_with(name: &str, bytes: &[u8]) -> Vec<u8> {
    let mut pack = PackWriter::new().unwrap();
    pack.add(name, bytes).unwrap();
    pack.finish("").unwrap()
}

fn contents(file: &Location) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    file.open()?.read_to_end(&mut bytes).map(|_| bytes)
}

/// With another unpacked size in the directory's record of the entry `big`.
fn claiming(size: u32) -> Vec<u8> {
    let mut bytes = pack_with("big", &[0; 100_000]);
    let name = bytes.windows(3).rposition(|it| it == b"big").unwrap();
    bytes[name - 22..name - 18].copy_from_slice(&size.to_le_bytes());
    bytes
}

#[test]
fn its_entries_are_a_folder_and_nothing_else_can_be_reached() {
    let pack = opened(pack_with("flood/1.bin", b"wet")).unwrap();
    assert_eq!(contents(&pack.join("flood/1.bin")).unwrap(), b"wet");
    assert_eq!(pack.list().unwrap(), ["flood", MANIFEST, SCENE]);
    assert!(pack.join("flood").is_folder() && !pack.join("flo").is_folder());
    for outside in ["../secret.txt", "flood/../../secret.txt", env!("CARGO_MANIFEST_PATH")] {
        let file = pack.join(outside);
        assert!(!file.is_file() && file.real_path().is_none() && !file.is_on_disk());
        assert!(contents(&file).unwrap_err().to_string().contains("only the files that it holds"));
    }
    let copy = PackWriter::copy_of(&pack).unwrap().finish("").unwrap();
    assert_eq!(copy, pack_with("flood/1.bin", b"wet"));
}

#[test]
fn one_that_unpacks_past_the_limit_or_past_its_word_is_refused() {
    assert_eq!(contents(&opened(claiming(100_000)).unwrap().join("big")).unwrap().len(), 100_000);
    assert!(opened(claiming(3 << 30)).unwrap_err().to_string().contains("limit of 2 GiB"));
    let understated = contents(&opened(claiming(10)).unwrap().join("big"));
    assert!(understated.unwrap_err().to_string().contains("does not unpack to the size"));
}

#[test]
fn a_later_format_and_another_kind_of_zip_are_refused_by_name() {
    for (name, words) in [(MANIFEST, "format 2, and eyewall"), ("notes.txt", "no pack.json")] {
        let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
        zip.start_file(name, SimpleFileOptions::default()).unwrap();
        zip.write_all(br#"{ "format": 2 }"#).unwrap();
        let message = opened(zip.finish().unwrap().into_inner()).unwrap_err().to_string();
        assert!(message.contains("a.eyewall") && message.contains(words), "{message}");
    }
}

proptest! {
    #![proptest_config(seeded(64))]

    #[test]
    fn arrays_come_back_to_the_last_bit(words: Vec<u32>, pairs: Vec<[u8; 3]>, number: f64) {
        let header = std::collections::BTreeMap::from([("number".to_owned(), number)]);
        let bytes = ArrayWriter::new("test", &header).with(&words).with(&pairs).finish().unwrap();
        let pack = opened(pack_with("a.test", &bytes)).unwrap();
        let mut file = ArrayReader::open(&pack.join("a.test"), "test").unwrap().unwrap();
        prop_assert_eq!(file.header().ok(), Some(header));
        prop_assert_eq!(file.array::<u32>().unwrap(), words);
        prop_assert_eq!(file.array::<[u8; 3]>().unwrap(), pairs);
        prop_assert!(file.array::<u8>().is_err());
    }

    #[test]
    fn a_pack_that_is_cut_short_is_refused(length: proptest::sample::Index) {
        let whole = pack_with("a", b"some");
        let message = opened(whole[..length.index(whole.len() - 2)].to_vec()).unwrap_err();
        prop_assert!(message.to_string().contains("not a whole pack"));
    }
}
