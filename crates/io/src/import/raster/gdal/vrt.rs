//! The datasets that a GDAL VRT refers to, read from its XML before GDAL is given it.

use std::path::PathBuf;

use roxmltree::Node;

use crate::diagnostic::Result;
use crate::import::source::Source;

const MAX_BYTES: u64 = 64 << 20;

pub(super) struct Reference {
    /// A path, or another of GDAL's names for a dataset.
    pub name: String,
    /// What it is relative to: the VRT's folder, or else the current one.
    pub folder: PathBuf,
    /// Whether its bytes are read as samples, whatever kind of file it is.
    pub is_raw: bool,
}

/// As GDAL tells one, whatever its extension.
pub fn begins(start: &[u8]) -> bool {
    let text = start.split(|&byte| byte == 0).next().unwrap_or_default();
    String::from_utf8_lossy(text).contains("<VRTDataset")
}

pub(super) fn references(vrt: &Source) -> Result<Vec<Reference>> {
    if vrt.length > MAX_BYTES {
        return Err(vrt.error("it is past the limit of 64 MiB for a VRT; name its tiles' folder"));
    }
    let text = vrt.text(MAX_BYTES)?;
    let document = roxmltree::Document::parse(text.trim()).map_err(|cause| vrt.damaged(cause))?;
    let own_folder = vrt.location.path().parent().map(PathBuf::from).unwrap_or_default();
    let mut references = Vec::new();
    for owner in document.descendants().filter(Node::is_element) {
        let is_raw = owner.tag_name().name().to_lowercase().ends_with("band")
            || values(owner, "subclass").any(|class| class.to_lowercase().contains("raw"));
        // GDAL takes an attribute and a child element of the same name alike, in either case.
        let attributes = owner.attributes().filter(|it| names_dataset(it.name()));
        references.extend(attributes.map(|attribute| Reference {
            name: attribute.value().to_owned(),
            folder: if is_raw { own_folder.clone() } else { PathBuf::new() },
            is_raw,
        }));
        for element in owner.children().filter(Node::is_element) {
            let keys = values(element, "name").chain(values(element, "key"));
            if !keys.chain([element.tag_name().name()]).any(names_dataset) {
                continue;
            }
            let Some(name) = element.text().filter(|_| element.children().count() == 1) else {
                return Err(vrt.damaged("a file's name in it is not plain text"));
            };
            let mut flags = values(element, "relativetovrt").peekable();
            let is_relative =
                if flags.peek().is_none() { is_raw } else { flags.all(|it| it == "1") };
            let folder = if is_relative { own_folder.clone() } else { PathBuf::new() };
            references.push(Reference { name: name.trim_start().to_owned(), folder, is_raw });
        }
    }
    Ok(references)
}

fn names_dataset(key: &str) -> bool {
    let key = key.to_lowercase();
    ["sourcefilename", "sourcedataset", "dempath", "x_dataset", "y_dataset", "overview_file"]
        .contains(&key.as_str())
        || key.contains("dataset_filename")
}

/// The attributes and child elements of this name.
fn values<'a>(node: Node<'a, 'a>, name: &'a str) -> impl Iterator<Item = &'a str> {
    let attributes = node.attributes().filter(move |it| it.name().eq_ignore_ascii_case(name));
    let children =
        node.children().filter(move |it| it.tag_name().name().eq_ignore_ascii_case(name));
    attributes.map(|it| it.value()).chain(children.filter_map(|it| it.text()))
}
