//! `backlot serve`.

use super::outside::{Listening, Visitor};
use crate::support::Project;

#[tokio::test(flavor = "multi_thread")]
async fn serve_answers_its_own_pages_and_no_other_site() {
    let project = Project::new(
        r#"
-- dist/index.html --
<!doctype html><title>App</title>
-- session.yaml --
state: {count: 0}
routes:
  GET /api/me: {json: project}
  GET /api/count: {state: /count}
  /api/bump: {set: {count: 1}}
-- scenarios/guest.yaml --
session: {routes: {GET /api/me: {after: 50ms, json: guest}}}
storage: {theme: dark}
steps: [{open: /}]
"#,
    );
    let served = Listening::start(&mut project.command(&["serve", "guest", "--port", "0"]));
    assert!(served.ask("GET /api/me", &[]).ends_with("\"guest\""));
    for headers in [
        &["host: rebound.test"][..],
        &["origin: https://other.test"],
        &["origin: http://localhost:1"],
        &["origin: null"],
        &["sec-fetch-site: cross-site", "sec-fetch-dest: image"],
        &["sec-fetch-site: same-site", "sec-fetch-dest: iframe"],
        &["referer: https://other.test/"],
    ] {
        assert!(served.ask("GET /api/bump", headers).starts_with("HTTP/1.1 403"), "{headers:?}");
    }
    let link = ["sec-fetch-site: cross-site", "sec-fetch-dest: document", "accept: text/html"];
    assert!(served.ask("GET /api/bump", &link).contains("<title>App"));
    assert!(served.ask("GET /api/count", &[]).ends_with("\r\n0"));

    let mut visitor = Visitor::new(served.port).await;
    visitor.open("http://localhost/deep/link").await;
    assert_eq!(visitor.eval("localStorage.theme").await, "dark");
    assert_eq!(visitor.eval("fetch('/api/bump', {method: 'POST'}).then((reply) => reply.status)").await, 200);
    assert!(served.ask("GET /api/count", &[]).ends_with("\r\n1"));
    assert!(served.ask("GET /api/mee", &[]).starts_with("HTTP/1.1 404"));
    served.interrupt().assert(130, &["no route answers GET /api/mee"]);
    project.backlot(&["serve", "nothing"]).assert(2, &["no case matches"]);
}
