//! Asks the page a question whose script may not be loaded yet, or whose locator may lead into another origin.

use serde_json::{Value, json};

use crate::browser::cdp::{CdpError, Fields};
use crate::runner::lazy_script;
use crate::runner::observer::evaluated;
use crate::runner::play::{Halt, Play};
use crate::runner::scene::Realm;
use crate::runner::settle::Settle;

impl Play<'_> {
    /// Asks once the page is idle. The answer is null while there is no document to give it.
    pub async fn inquire(&mut self, function: &str, question: &Value) -> Result<Value, Halt> {
        let request = json!({"name": function, "question": question});
        let answer = self.settle(Settle { question: Some(("inquire", &request)), ..Settle::default() }).await?;
        self.follow_detours(request, answer).await
    }

    /// Asks a page that is at rest.
    pub async fn inquire_now(&mut self, function: &str, question: &Value) -> Result<Value, Halt> {
        let Some(realm) = self.main_realm() else { return Ok(Value::Null) };
        let request = json!({"name": function, "question": question});
        let answer = self.call_realm(&realm, "inquire", &request).await?;
        self.follow_detours(request, answer).await
    }

    async fn follow_detours(&mut self, mut request: Value, mut answer: Value) -> Result<Value, Halt> {
        self.stand.route = self.main_realm().into_iter().collect();
        while let (Some(detour), Some(realm)) = (answer.get("detour"), self.stand.route.last()) {
            if detour == "load" {
                self.load_script(realm, request.text("name")).await?;
            } else {
                let Some(inner) = self.foreign_realm(realm).await? else { return Ok(Value::Null) };
                (request["question"], request["placement"]) = (detour["question"].clone(), detour["placement"].clone());
                self.stand.route.push(inner);
            }
            answer = self.call_aimed("inquire", &request).await?;
        }
        Ok(answer)
    }

    async fn foreign_realm(&self, outer: &Realm) -> Result<Option<Realm>, Halt> {
        let element = self.evaluate_in(outer, "__backlot.foreignFrame()").await?;
        let Some(id) = element["result"].get("objectId") else { return Ok(None) };
        let node = self.call("DOM.describeNode", json!({"objectId": id})).await?;
        let scene = self.observer.scene();
        let context = scene.targets.get(&self.tab).and_then(|tab| tab.realms.get(node["node"].text("frameId")));
        Ok(context.map(|&context| Realm { session: self.tab.clone(), context }))
    }

    /// Calls a function in the document that gave the last answer.
    pub async fn call_aimed(&self, function: &str, argument: &Value) -> Result<Value, Halt> {
        self.call_realm(self.aimed_realm()?, function, argument).await
    }

    /// The same, for a function whose script is loaded on first use.
    pub async fn call_aimed_lazily(&self, function: &str, argument: &Value) -> Result<Value, Halt> {
        let request = json!({"name": function, "question": argument});
        let answer = self.call_aimed("inquire", &request).await?;
        if answer["detour"] != "load" {
            return Ok(answer);
        }
        self.load_script(self.aimed_realm()?, function).await?;
        self.call_aimed("inquire", &request).await
    }

    async fn load_script(&self, realm: &Realm, function: &str) -> Result<(), Halt> {
        let loaded = evaluated(self.evaluate_in(realm, &lazy_script::providing(function)).await?);
        loaded.map(drop).map_err(|thrown| Halt::step(format!("Backlot's page script failed: {thrown}")))
    }

    pub fn aimed_realm(&self) -> Result<&Realm, Halt> {
        self.stand.route.last().ok_or_else(|| Halt::step("the tab has closed"))
    }

    /// The answer is null if the document has gone in the meantime.
    pub async fn call_realm(&self, realm: &Realm, function: &str, argument: &Value) -> Result<Value, Halt> {
        let answer = match self.in_time(realm.call(self.cdp, function, argument)).await? {
            Err(CdpError::Refused(_)) => Value::Null,
            reply => evaluated(reply?).map_err(Halt::step)?,
        };
        answer["error"].as_str().map_or(Ok(()), |error| Err(Halt::step(error)))?;
        Ok(answer)
    }

    /// The protocol's whole reply, in which an object is a handle and not a copy.
    pub async fn evaluate_in(&self, realm: &Realm, expression: &str) -> Result<Value, Halt> {
        let params = json!({"expression": expression, "contextId": realm.context});
        match self.in_time(self.cdp.call(&realm.session, "Runtime.evaluate", params)).await? {
            Err(CdpError::Refused(_)) => Ok(Value::Null),
            reply => Ok(reply?),
        }
    }
}
