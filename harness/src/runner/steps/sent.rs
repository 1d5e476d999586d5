//! Checks on what the page sent, by HTTP or on a socket.

use backlot_transport::is_subset;
use bytes::Bytes;
use futures::FutureExt;

use super::expect::{Verdict, shorten};
use crate::runner::play::{Halt, Play};
use crate::scenario::expect::Expect;
use crate::server::{Exchange, Ledger};

const LISTED: usize = 5;

/// A request's body or one socket message, with its exchange and index.
type Sent<'a> = ((usize, usize), &'a Exchange, &'a Bytes);

impl Play<'_> {
    pub async fn check_sent(&mut self, expect: &Expect) -> Result<Verdict, Halt> {
        let noun = if expect.socket.is_some() { "message" } else { "request" };
        let Some(wanted) = expect.count else {
            let ledger = self.traffic.ledger();
            let found = addressed(&ledger, expect).find(|sent| !self.taken.contains(&sent.0) && holds(expect, sent));
            self.taken.extend(found.map(|sent| sent.0));
            return Ok(found.map(drop).ok_or_else(|| format!("no such {noun} was sent")));
        };

        let count = |play: &Self| addressed(&play.traffic.ledger(), expect).filter(|sent| holds(expect, sent)).count();
        let describe =
            |found| format!("expected {wanted} such {noun}{}, found {found}", if wanted == 1 { "" } else { "s" });
        if count(self) < wanted {
            return Ok(Err(describe(count(self))));
        }
        // No more may follow, and one that a debounce holds back would.
        self.run_on().await?;
        match count(self) {
            found if found == wanted => Ok(Ok(())),
            found => Err(Halt::step(describe(found) + &self.list_sent(expect))),
        }
    }

    /// Lines to follow a failure: the last things sent to that address, or else to any.
    pub fn list_sent(&self, expect: &Expect) -> String {
        let ledger = self.traffic.ledger();
        let mut listed: Vec<_> = addressed(&ledger, expect).collect();
        if listed.is_empty() {
            listed.extend(
                everything(&ledger, expect).filter(|sent| sent.1.record.answered_by.as_deref() != Some("dist")),
            );
        }
        let lines = listed[listed.len().saturating_sub(LISTED)..].iter().map(|(key, exchange, body)| {
            let body = shorten(&String::from_utf8_lossy(&body[..body.len().min(2000)])).replace(['\r', '\n'], " ");
            let taken = if self.taken.contains(key) { " (taken by an earlier step)" } else { "" };
            format!("\n  {} {} {body}{taken}", exchange.record.method, exchange.record.url)
        });
        if listed.is_empty() { String::new() } else { format!("\nthe page sent:{}", lines.collect::<String>()) }
    }
}

fn everything<'a>(ledger: &'a Ledger, expect: &'a Expect) -> impl Iterator<Item = Sent<'a>> {
    let is_preflight = |exchange: &Exchange| exchange.header("access-control-request-method").is_some();
    let wants_preflights = expect.request.as_ref().is_some_and(|pattern| pattern.method() == Some("OPTIONS"));
    (ledger.exchanges.iter().enumerate())
        .filter(move |(_, exchange)| {
            exchange.is_socket() == expect.socket.is_some() && (wants_preflights || !is_preflight(exchange))
        })
        .flat_map(|(id, exchange)| {
            exchange.from_page.iter().enumerate().map(move |(at, body)| ((id, at), exchange, body))
        })
}

fn addressed<'a>(ledger: &'a Ledger, expect: &'a Expect) -> impl Iterator<Item = Sent<'a>> {
    let pattern = expect.request.as_ref().or(expect.socket.as_ref());
    everything(ledger, expect).filter(move |(_, exchange, _)| pattern.is_some_and(|pattern| exchange.matches(pattern)))
}

fn holds(expect: &Expect, &(_, exchange, body): &Sent) -> bool {
    let has_json = |wanted| serde_json::from_slice(body).is_ok_and(|json| is_subset(wanted, &json));
    expect.json.as_ref().is_none_or(has_json)
        && expect.body.as_ref().is_none_or(|wanted| wanted.as_bytes() == body)
        && expect.headers.iter().flatten().all(|(name, value)| exchange.header(name) == Some(value))
        && expect.form.as_ref().is_none_or(|wanted| {
            let fields = form_fields(exchange.header("content-type").unwrap_or_default(), body);
            wanted.iter().all(|(name, value)| fields.iter().any(|field| (&field.0, &field.1) == (name, value)))
        })
}

fn form_fields(content_type: &str, body: &Bytes) -> Vec<(String, String)> {
    let Ok(boundary) = multer::parse_boundary(content_type) else {
        return url::form_urlencoded::parse(body).into_owned().collect();
    };
    let whole = futures::stream::iter([Ok::<_, std::convert::Infallible>(body.clone())]);
    let mut parts = multer::Multipart::new(whole, boundary);
    let mut fields = Vec::new();
    // The whole body is at hand, so nothing here waits.
    while let Some(Ok(Some(part))) = parts.next_field().now_or_never() {
        let (name, file) = (part.name().unwrap_or_default().to_owned(), part.file_name().map(str::to_owned));
        fields.extend(file.or_else(|| part.text().now_or_never()?.ok()).map(|value| (name, value)));
    }
    fields
}
