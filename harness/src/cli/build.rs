//! `backlot build`.

use super::Global;
use crate::error::Result;
use crate::lane;

/// Build each client, unless nothing has changed since its last build
#[derive(clap::Args)]
#[command(after_help = "Example:\n  backlot build")]
pub struct Args {}

pub async fn execute(_: Args, global: &Global) -> Result<u8> {
    let project = global.project()?;
    lane::build_clients(&project, &project.clients.keys().cloned().collect()).await?;
    Ok(0)
}
