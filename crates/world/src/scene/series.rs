//! A value over simulated time, as a scene gives it.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::import::DateOrder;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(untagged)]
pub enum Series {
    Constant(#[schemars(range(min = -1e9, max = 1e9))] f64),
    Points(
        #[schemars(length(min = 1), inner(inner(range(min = -1e10, max = 1e10))))] Vec<[f64; 2]>,
    ),
    File(String),
    Column(SeriesColumn),
}

/// A series in a file, with what the file leaves open.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct SeriesColumn {
    /// A table of times or dates, and values.
    pub file: String,
    /// A column's heading or a part of it, or its position from 1. Absent: the only column of values.
    pub column: Option<ColumnName>,
    /// Such as "cfs", "ft", "in/hr", "mm" or "cumulative mm". Absent: the file's own.
    pub unit: Option<String>,
    /// For dates such as 03/04/2021. Absent: the only order that suits them all.
    pub date_order: Option<DateOrder>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(untagged)]
pub enum ColumnName {
    Number(#[schemars(range(min = 1))] u64),
    Name(String),
}

impl Series {
    /// The path of its file, as it is written.
    pub fn file(&self) -> Option<&String> {
        match self {
            Self::File(file) | Self::Column(SeriesColumn { file, .. }) => Some(file),
            Self::Constant(_) | Self::Points(_) => None,
        }
    }

    /// The path of its file, if that is a raster and so no series at all.
    pub fn raster(&self) -> Option<&String> {
        self.file().filter(|path| matches!(self, Self::File(_)) && super::open::is_raster(path))
    }
}
