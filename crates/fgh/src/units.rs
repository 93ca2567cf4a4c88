//! Work units and their results as lines of JSON, which `docs/long-searches.md` describes.
//!
//! The encoded bytes name their own search and have a checksum. An `id` only pairs up the lines
//! for scripts and warnings, and no answer depends on it.

use base64::prelude::{BASE64_STANDARD, Engine};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

#[derive(Serialize, Deserialize)]
pub(crate) struct UnitJson {
    pub(crate) id: u64,
    pub(crate) unit: Base64,
}

/// A worker's reply to one line of its input.
#[derive(Serialize, Deserialize)]
#[serde(tag = "status", rename_all = "lowercase")]
pub(crate) enum ReplyJson {
    Answered {
        id: u64,
        result: Base64,
    },
    /// A limit allowed no work at all.
    Stopped {
        id: u64,
        reason: String,
    },
    /// The line was not a work unit. This has the form of a bad entry in any batch.
    Invalid {
        error: String,
    },
}

/// Bytes that are a string in JSON.
pub(crate) struct Base64(pub(crate) Vec<u8>);

impl Serialize for Base64 {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(&BASE64_STANDARD.encode(&self.0))
    }
}

impl<'de> Deserialize<'de> for Base64 {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let bytes = BASE64_STANDARD.decode(String::deserialize(deserializer)?);
        bytes.map(Self).map_err(|_| serde::de::Error::custom("a string is not base64"))
    }
}
