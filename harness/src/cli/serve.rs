//! `backlot serve`.

use super::Global;
use crate::demo::{self, Show};
use crate::error::Result;
use crate::lane;
use crate::server::Door;

/// Serve the client on its session, on loopback and the real clock, for any browser
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  backlot serve\n  backlot serve board/empty --port 3000")]
pub struct Args {
    /// Lay this scenario's session and storage over the project's
    #[arg(value_name = "SCENARIO")]
    scenario: Option<String>,
    /// The port, or 0 for any [default: 4680, or any if that is taken]
    #[arg(long)]
    port: Option<u16>,
    /// Which of several clients
    #[arg(long, value_name = "NAME")]
    client: Option<String>,
}

pub async fn execute(args: Args, global: &Global) -> Result<u8> {
    let project = global.project()?;
    let show = Show::load(&project, args.scenario.as_deref(), args.client.as_deref())?;
    let door = Door::open(args.port).await?;
    lane::build_clients(&project, &[show.client_name.clone()].into()).await?;
    demo::serve(show, door).await
}
