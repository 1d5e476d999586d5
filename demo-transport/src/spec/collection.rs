//! A list in the state, served as a REST resource.

use std::fmt;

use serde::{
    Deserialize, Deserializer, Serialize,
    de::{self, MapAccess, Visitor},
};

use super::{Pointer, shapes::any_shape};

/// A list in the state that answers list, get, POST, PUT, PATCH and DELETE.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct Collection {
    /// Where the list is in the state.
    pub state: Pointer,
    /// The field that names a row. The default is `id`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub id: Option<String>,
    /// Sends a list as an object with the rows under this key, beside `total`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub wrap: Option<String>,
    /// The page size when a request names none.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub limit: Option<std::num::NonZeroU32>,
}

pub(super) fn pointer_or_options<'de, D: Deserializer<'de>>(from: D) -> Result<Option<Collection>, D::Error> {
    struct Either;

    impl<'de> Visitor<'de> for Either {
        type Value = Collection;

        fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
            f.write_str("a JSON Pointer such as /tasks, or a map with `state`")
        }

        fn visit_str<E: de::Error>(self, text: &str) -> Result<Collection, E> {
            Ok(Collection { state: text.parse().map_err(E::custom)?, id: None, wrap: None, limit: None })
        }

        fn visit_map<A: MapAccess<'de>>(self, map: A) -> Result<Collection, A::Error> {
            Collection::deserialize(de::value::MapAccessDeserializer::new(map))
        }
    }

    any_shape(from, Either).map(Some)
}

#[cfg(feature = "schema")]
pub(super) fn schema(generator: &mut schemars::SchemaGenerator) -> schemars::Schema {
    schemars::json_schema!({ "anyOf": [generator.subschema_for::<Pointer>(), generator.subschema_for::<Collection>()] })
}
