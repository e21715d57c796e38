//! OpenStreetMap's XML, as its site, Overpass and JOSM save it.

use std::borrow::Cow;

use foldhash::{HashMap, HashSet};
use glam::DVec2;
use quick_xml::events::{BytesStart, Event};
use quick_xml::{Reader, XmlVersion};

use super::rings::{bounds, encloses, joined};
use super::{Feature, Map, Properties};
use crate::diagnostic::Result;
use crate::import::source::Source;

/// A node, a way or a relation.
#[derive(Default)]
struct Element {
    id: i64,
    tags: Properties,
    /// A node's own place, or a way's nodes.
    nodes: Vec<Node>,
    members: Vec<Member>,
    is_deleted: bool,
}

#[derive(Clone, Copy)]
enum Node {
    At(DVec2),
    Named(i64),
}

struct Member {
    /// None unless it is a way.
    way: Option<i64>,
    is_inner: bool,
    /// Overpass can write a member's places within it.
    nodes: Vec<Node>,
}

#[derive(Default)]
struct Elements {
    places: HashMap<i64, DVec2>,
    tagged_nodes: Vec<Element>,
    ways: Vec<Element>,
    relations: Vec<Element>,
}

pub(super) fn parse(source: &Source, text: &str) -> Result<Map> {
    let mut reader = Reader::from_str(text);
    reader.config_mut().expand_empty_elements = true;
    let (mut all, mut open) = (Elements::default(), Element::default());
    loop {
        match reader.read_event() {
            Ok(Event::Start(start)) => open.read(&start),
            Ok(Event::End(end)) if end.name().as_ref() == b"osm" => return Ok(all.into_map()),
            Ok(Event::End(end)) => all.close(end.name().as_ref(), &mut open),
            Ok(Event::Eof) => return Err(source.damaged("it ends before </osm>")),
            Ok(_) => {}
            Err(cause) => return Err(source.damaged(cause)),
        }
    }
}

fn attribute<'a>(start: &'a BytesStart, name: &str) -> Option<Cow<'a, str>> {
    start.try_get_attribute(name).ok()??.normalized_value(XmlVersion::Implicit1_0).ok()
}

fn number<T: std::str::FromStr>(start: &BytesStart, name: &str) -> Option<T> {
    attribute(start, name)?.trim().parse().ok()
}

fn place(start: &BytesStart) -> Option<Node> {
    Some(Node::At(DVec2::new(number(start, "lon")?, number(start, "lat")?)))
}

impl Element {
    fn read(&mut self, start: &BytesStart) {
        let is = |name, value| attribute(start, name).is_some_and(|it| it == value);
        match start.name().as_ref() {
            b"node" | b"way" | b"relation" => {
                *self = Self {
                    id: number(start, "id").unwrap_or(0),
                    nodes: Vec::from_iter(place(start)),
                    is_deleted: is("action", "delete") || is("visible", "false"),
                    ..Self::default()
                }
            }
            b"tag" => {
                if let Some((key, value)) = attribute(start, "k").zip(attribute(start, "v")) {
                    self.tags.insert(key.into_owned(), value.into());
                }
            }
            b"nd" => {
                let node = place(start).or_else(|| number(start, "ref").map(Node::Named));
                let nodes = self.members.last_mut().map_or(&mut self.nodes, |it| &mut it.nodes);
                nodes.push(node.unwrap_or(Node::At(DVec2::NAN)));
            }
            b"member" => self.members.push(Member {
                way: number(start, "ref").filter(|_| is("type", "way")),
                is_inner: is("role", "inner"),
                nodes: Vec::new(),
            }),
            _ => {}
        }
    }

    /// With no geometry yet, and named as Overpass Turbo names it.
    fn feature(&mut self, kind: &str) -> Feature {
        let mut properties = Properties::new();
        properties.insert("@id".to_owned(), format!("{kind}/{}", self.id).into());
        properties.append(&mut self.tags);
        Feature { properties, ..Feature::default() }
    }
}

impl Elements {
    fn close(&mut self, name: &[u8], open: &mut Element) {
        match name {
            _ if open.is_deleted => {}
            b"node" => {
                if let Some(&Node::At(place)) = open.nodes.first() {
                    self.places.insert(open.id, place);
                    self.tagged_nodes.extend((!open.tags.is_empty()).then(|| std::mem::take(open)));
                }
            }
            b"way" => self.ways.push(std::mem::take(open)),
            b"relation" => self.relations.push(std::mem::take(open)),
            _ => {}
        }
    }

    fn into_map(self) -> Map {
        let Self { places, tagged_nodes, mut ways, mut relations } = self;
        // A node that the file lacks is NaN, which breaks a ring and cuts a line.
        let line = |nodes: &[Node]| {
            Vec::from_iter(nodes.iter().map(|node| match node {
                Node::At(place) => *place,
                Node::Named(id) => places.get(id).copied().unwrap_or(DVec2::NAN),
            }))
        };
        let mut map = Map { is_tagged: true, crs: Some("EPSG:4326".to_owned()), ..Map::default() };
        for mut node in tagged_nodes {
            map.features.push(Feature { points: line(&node.nodes), ..node.feature("node") });
        }
        // Overpass repeats an element that two statements find.
        let mut seen = HashSet::default();
        for way in ways.iter_mut().filter(|way| !way.tags.is_empty() && seen.insert(way.id)) {
            map.features.push(Feature { lines: vec![line(&way.nodes)], ..way.feature("way") });
        }
        let ways = HashMap::from_iter(ways.iter().map(|way| (way.id, &way.nodes)));
        seen.clear();
        let is_area = |it: &Element| it.tags.get("type").is_some_and(|it| it == "multipolygon");
        for relation in relations.iter_mut().filter(|it| is_area(it) && seen.insert(it.id)) {
            let mut feature = relation.feature("relation");
            let mut missing = 0;
            let [outer, inner] = [false, true].map(|is_inner| {
                let own = relation.members.iter().filter(|it| it.is_inner == is_inner);
                let pieces = own.filter_map(|member| {
                    let found = ways.get(&member.way?).map_or(&member.nodes, |nodes| *nodes);
                    missing += usize::from(found.is_empty());
                    Some(line(found))
                });
                let mut rings = joined(pieces.collect());
                missing += rings.extract_if(.., |ring| ring.first() != ring.last()).count();
                rings
            });
            // A wood cut by the export's edge is still worth having. A building with a part missing is wrong.
            let is_building = feature.tag("building").or(feature.tag("building:part")).is_some();
            if is_building && missing > 0 {
                map.broken += missing;
            } else if !outer.is_empty() {
                feature.polygons = nested(outer, inner);
                map.features.push(feature);
            }
        }
        map
    }
}

/// Each hole goes with the smallest outer ring that holds it.
fn nested(outer: Vec<Vec<DVec2>>, inner: Vec<Vec<DVec2>>) -> Vec<Vec<Vec<DVec2>>> {
    let mut polygons = Vec::from_iter(outer.into_iter().map(|ring| (bounds(&ring), vec![ring])));
    let size = |[least, most]: [DVec2; 2]| (most - least).element_product();
    polygons.sort_by(|a, b| size(a.0).total_cmp(&size(b.0)));
    for hole in inner {
        let [least, most] = bounds(&hole);
        // A hole may touch its outer ring, so more than one of its points is tried.
        let holder = polygons.iter_mut().find(|(bounds, rings)| {
            bounds[0].cmple(least).all()
                && bounds[1].cmpge(most).all()
                && hole.iter().take(3).any(|&point| encloses(&rings[0], point))
        });
        if let Some((_, rings)) = holder {
            rings.push(hole);
        }
    }
    polygons.into_iter().map(|(_, rings)| rings).collect()
}
