//! One route: which requests it takes and what it answers.

use std::{fmt, num::NonZeroU32};

use serde::{
    Deserialize, Deserializer, Serialize, Serializer,
    de::{self, DeserializeSeed, MapAccess, SeqAccess, Visitor},
};
use serde_json::{Map, Value};

use super::{
    Collection, Duration, Entries, HeaderName, HeaderValue, Pointer, Socket, Status, StreamItem, Texts, collection,
    shapes::{any_shape, clash, is_false, nullable},
};

/// A reply. It has at most one of `json`, `text`, `file`, `state`, `collection`, `stream`, `socket`, `sequence`
/// and `fail`.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
pub struct Route {
    /// Takes only the requests that meet this. Others go on to the next reply or route.
    #[serde(rename = "match", skip_serializing_if = "Option::is_none")]
    pub condition: Option<Condition>,
    /// Takes only this many requests. Later ones go on to the next reply or route.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub times: Option<NonZeroU32>,
    /// Postpones the reply. The state changes when the request arrives.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub after: Option<Duration>,
    /// The default is 200.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub status: Option<Status>,
    /// Reply headers. A header may have a list of values.
    #[serde(skip_serializing_if = "Entries::is_empty")]
    pub headers: Entries<HeaderName, Texts<HeaderValue>>,
    /// Merges this into the state, by RFC 7386, when the request arrives.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub set: Option<Map<String, Value>>,
    /// Answers with this value as JSON.
    #[serde(deserialize_with = "nullable", skip_serializing_if = "Option::is_none")]
    pub json: Option<Value>,
    /// Answers with this text.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub text: Option<String>,
    /// Answers with this file, relative to the file that names it. Ranges work.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub file: Option<String>,
    /// Answers with this part of the state as JSON. A segment such as `:id` stands for the route's parameter.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub state: Option<Pointer>,
    /// Serves a list in the state: list, get, POST, PUT, PATCH and DELETE, with filter, sort and paging.
    #[serde(deserialize_with = "collection::pointer_or_options", skip_serializing_if = "Option::is_none")]
    #[cfg_attr(feature = "schema", schemars(schema_with = "collection::schema"))]
    pub collection: Option<Collection>,
    /// Server-sent events. The stream stays open after the last.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub stream: Option<Vec<StreamItem>>,
    /// Accepts a WebSocket.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub socket: Option<Socket>,
    /// Gives these replies in turn. The last one repeats.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub sequence: Option<Replies>,
    /// Fails the request at the network level, or refuses the socket.
    #[serde(skip_serializing_if = "is_false")]
    pub fail: bool,
}

/// What a request must have, beyond its pattern. Every key must hold.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
pub struct Condition {
    /// Query parameters and their exact values.
    #[serde(skip_serializing_if = "Entries::is_empty")]
    pub query: Entries<String, Texts<String>>,
    /// Request headers and their exact values.
    #[serde(skip_serializing_if = "Entries::is_empty")]
    pub headers: Entries<HeaderName, Texts<String>>,
    /// Cookies and their exact values.
    #[serde(skip_serializing_if = "Entries::is_empty")]
    pub cookies: Entries<String, Texts<String>>,
    /// Fields of a URL-encoded form and their exact values.
    #[serde(skip_serializing_if = "Entries::is_empty")]
    pub form: Entries<String, Texts<String>>,
    /// The JSON body, by subset.
    #[serde(deserialize_with = "nullable", skip_serializing_if = "Option::is_none")]
    pub json: Option<Value>,
    /// The whole body, exactly.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub text: Option<String>,
    /// The name of the GraphQL operation.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub operation: Option<String>,
    /// The GraphQL variables, by subset.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub variables: Option<Value>,
}

impl Route {
    /// Whether some requests that fit its pattern may go past it.
    pub fn is_conditional(&self) -> bool {
        self.condition.is_some() || self.times.is_some()
    }

    fn check(&self) -> Result<(), String> {
        let kinds = [
            ("json", self.json.is_some()),
            ("text", self.text.is_some()),
            ("file", self.file.is_some()),
            ("state", self.state.is_some()),
            ("collection", self.collection.is_some()),
            ("stream", self.stream.is_some()),
            ("socket", self.socket.is_some()),
            ("sequence", self.sequence.is_some()),
            ("fail", self.fail),
        ];
        if let Some((first, second)) = clash(&kinds) {
            return Err(format!("a route has one reply, but this one has both `{first}` and `{second}`"));
        }
        let kind = kinds.iter().find(|(_, present)| *present).map(|(name, _)| *name);
        match (kind, self.status) {
            (Some(kind @ ("socket" | "fail" | "sequence")), _) if self.status.is_some() || !self.headers.is_empty() => {
                return Err(format!("`status` and `headers` have no effect beside `{kind}`"));
            }
            (Some(kind), Some(status)) if !status.allows_body() => {
                return Err(format!("a reply with status {} has no body, so it cannot have `{kind}`", status.0));
            }
            _ => {}
        }
        for reply in self.sequence.iter().flat_map(|sequence| &sequence.0) {
            if reply.condition.is_some() || reply.sequence.is_some() || reply.collection.is_some() {
                return Err("a reply in a `sequence` cannot have `match`, `sequence` or `collection`; \
                            give the route a list of replies with `times` instead"
                    .into());
            }
        }
        self.stream.iter().flatten().try_for_each(StreamItem::check)?;
        self.socket.iter().try_for_each(Socket::check)
    }
}

/// One reply, or a list of them.
#[derive(Debug, Clone, PartialEq)]
pub struct Replies(pub Vec<Route>);

impl Serialize for Replies {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        match self.0.as_slice() {
            [one] => one.serialize(to),
            many => many.serialize(to),
        }
    }
}

impl<'de> Deserialize<'de> for Replies {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        any_shape(from, OneOrMany)
    }
}

struct OneOrMany;

impl<'de> Visitor<'de> for OneOrMany {
    type Value = Replies;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("a reply such as {json: {ok: true}}, or a list of replies")
    }

    fn visit_map<A: MapAccess<'de>>(self, map: A) -> Result<Replies, A::Error> {
        Ok(Replies(vec![CheckedRoute.visit_map(map)?]))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut list: A) -> Result<Replies, A::Error> {
        let mut routes = Vec::new();
        while let Some(route) = list.next_element_seed(CheckedRoute)? {
            routes.push(route);
        }
        if routes.is_empty() {
            return Err(de::Error::custom("this list has no reply; to answer with an empty list, write {json: []}"));
        }
        Ok(Replies(routes))
    }
}

struct CheckedRoute;

impl<'de> DeserializeSeed<'de> for CheckedRoute {
    type Value = Route;

    fn deserialize<D: Deserializer<'de>>(self, from: D) -> Result<Route, D::Error> {
        from.deserialize_map(self)
    }
}

impl<'de> Visitor<'de> for CheckedRoute {
    type Value = Route;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("a reply such as {json: {ok: true}}")
    }

    fn visit_map<A: MapAccess<'de>>(self, map: A) -> Result<Route, A::Error> {
        let route = Route::deserialize(de::value::MapAccessDeserializer::new(map))?;
        route.check().map_err(de::Error::custom)?;
        Ok(route)
    }
}

#[cfg(feature = "schema")]
impl schemars::JsonSchema for Replies {
    fn schema_name() -> std::borrow::Cow<'static, str> {
        "Replies".into()
    }

    fn json_schema(generator: &mut schemars::SchemaGenerator) -> schemars::Schema {
        let route = generator.subschema_for::<Route>();
        schemars::json_schema!({ "anyOf": [route, { "type": "array", "items": route, "minItems": 1 }] })
    }
}
