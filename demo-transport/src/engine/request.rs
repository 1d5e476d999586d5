//! A request or a socket's handshake, and the conditions that a route can set on it.

use std::cell::OnceCell;

use serde_json::Value;

use crate::{
    address::{self, Address},
    is_subset,
    spec::{Condition, Entries, Texts},
    wire::{Exchange, Headers},
};

pub struct Request {
    pub id: Exchange,
    pub method: String,
    pub url: String,
    pub address: Address,
    pub headers: Headers,
    pub body: Vec<u8>,
    /// The subprotocols on offer, if this is a socket's handshake.
    pub protocols: Option<Vec<String>>,
    json: OnceCell<Option<Value>>,
}

impl Request {
    pub fn new(id: Exchange, method: String, url: String, headers: Headers, body: Vec<u8>) -> Self {
        Self { id, method, address: Address::parse(&url), url, headers, body, protocols: None, json: OnceCell::new() }
    }

    pub fn socket(id: Exchange, url: String, headers: Headers, protocols: Vec<String>) -> Self {
        Self { protocols: Some(protocols), ..Self::new(id, "GET".into(), url, headers, Vec::new()) }
    }

    pub fn header(&self, name: &str) -> Option<&str> {
        header(&self.headers, name)
    }

    pub fn json(&self) -> Option<&Value> {
        self.json.get_or_init(|| serde_json::from_slice(&self.body).ok()).as_ref()
    }

    pub fn form(&self) -> Option<Vec<(String, String)>> {
        let is_form = self.header("content-type")?.starts_with("application/x-www-form-urlencoded");
        is_form.then(|| address::parse_form(&String::from_utf8_lossy(&self.body)))
    }

    pub fn meets(&self, condition: &Condition) -> bool {
        let Condition { query, headers, cookies, form, json, text, operation, variables } = condition;
        has_all(query, &self.address.query)
            && has_all(headers, &self.headers)
            && (cookies.is_empty() || has_all(cookies, &self.cookies()))
            && (form.is_empty() || self.form().is_some_and(|fields| has_all(form, &fields)))
            && json.as_ref().is_none_or(|json| self.json().is_some_and(|body| is_subset(json, body)))
            && text.as_ref().is_none_or(|text| text.as_bytes() == self.body)
            && operation.as_ref().is_none_or(|name| self.operation().as_ref() == Some(name))
            && variables.as_ref().is_none_or(|wanted| is_subset(wanted, &self.variables()))
    }

    fn cookies(&self) -> Vec<(String, String)> {
        let lines = self.headers.iter().filter(|(name, _)| name == "cookie");
        let pairs = lines.flat_map(|(_, line)| line.split(';')).filter_map(|pair| pair.trim().split_once('='));
        pairs.map(|(name, value)| (name.into(), address::decode(value))).collect()
    }

    /// A field of a GraphQL request, which comes as a JSON body or in the query.
    fn graphql_text(&self, field: &'static str) -> Option<&str> {
        self.json().and_then(|body| body.get(field)?.as_str()).or_else(|| self.address.values(field).next())
    }

    fn operation(&self) -> Option<String> {
        let named = self.graphql_text("operationName").filter(|name| !name.is_empty());
        named.map(Into::into).or_else(|| crate::graphql::operation_name(self.graphql_text("query")?))
    }

    fn variables(&self) -> Value {
        let in_body = self.json().and_then(|body| body.get("variables")).filter(|value| value.is_object()).cloned();
        let in_query = || serde_json::from_str(self.graphql_text("variables")?).ok();
        in_body.or_else(in_query).unwrap_or_else(|| Value::Object(Default::default()))
    }
}

pub fn header<'a>(headers: &'a Headers, name: &str) -> Option<&'a str> {
    headers.iter().find(|(key, _)| key == name).map(|(_, value)| value.as_str())
}

fn has_all<K: ToString>(wanted: &Entries<K, Texts<String>>, actual: &[(String, String)]) -> bool {
    wanted.0.iter().all(|(name, values)| {
        let name = name.to_string();
        values.0.iter().all(|value| actual.iter().any(|(key, found)| *key == name && found == value))
    })
}
