//! Cookie expiry on the shared clock. Chromium expires cookies by real time, so it is told to keep them,
//! and the runner deletes each when its time comes.

use std::collections::BTreeMap;

use axum::http::{HeaderMap, HeaderValue, header};
use backlot_transport::wire::Millis;
use cookie::Cookie;
use url::Url;

/// The longest life that Chromium grants. The last `Max-Age` wins, and beats `Expires`.
const KEEP: &str = "; Max-Age=34560000";

/// What tells one cookie from another, as `Network.deleteCookies` takes it.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, serde::Serialize)]
pub struct CookieKey {
    name: String,
    domain: String,
    path: String,
}

#[derive(Default)]
pub struct Expiries(BTreeMap<CookieKey, Millis>);

impl Expiries {
    pub fn take_over(&mut self, headers: &mut HeaderMap, url: &str, now: Millis) {
        let header::Entry::Occupied(mut entry) = headers.entry(header::SET_COOKIE) else { return };
        for value in entry.iter_mut() {
            let text = String::from_utf8_lossy(value.as_bytes());
            if self.note(&text, url, now) {
                *value = HeaderValue::try_from(format!("{text}{KEEP}")).unwrap_or_else(|_| value.clone());
            }
        }
    }

    /// Says whether the cookie has an end that is still to come.
    pub fn note(&mut self, set_cookie: &str, url: &str, now: Millis) -> bool {
        let url = Url::parse(super::ORIGIN).and_then(|origin| origin.join(url));
        let (Ok(cookie), Ok(url)) = (Cookie::parse(set_cookie), url) else { return false };
        let folder = url.path().rsplit_once('/').map(|(folder, _)| folder).filter(|folder| !folder.is_empty());
        let key = CookieKey {
            name: cookie.name().to_owned(),
            domain: match cookie.domain().filter(|domain| domain.contains('.')) {
                Some(domain) => format!(".{domain}"),
                None => url.host_str().unwrap_or_default().to_owned(),
            },
            path: cookie.path().filter(|path| path.starts_with('/')).or(folder).unwrap_or("/").to_owned(),
        };
        let by_age = cookie.max_age().map(|age| i128::from(now) + age.whole_milliseconds());
        let end = by_age.or(cookie.expires_datetime().map(|date| i128::from(date.unix_timestamp()) * 1000));
        self.0.remove(&key);
        let end = end.and_then(|end| Millis::try_from(end).ok()).filter(|&end| end > now);
        self.0.extend(end.map(|end| (key, end)));
        end.is_some()
    }

    pub fn next(&self) -> Option<Millis> {
        self.0.values().copied().min()
    }

    pub fn take_expired(&mut self, now: Millis) -> Vec<CookieKey> {
        self.0.extract_if(.., |_, end| *end <= now).map(|(key, _)| key).collect()
    }
}
