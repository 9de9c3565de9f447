//! `clusterbook completions`

use std::process::ExitCode;

use clap::CommandFactory;
use clap_complete::Shell;

use super::{Cli, Outcome};

/// Print a script that completes clusterbook's commands and options in a shell
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  clusterbook completions bash > ~/.local/share/bash-completion/completions/clusterbook"
)]
pub struct Args {
    /// The shell to write it for
    shell: Shell,
}

pub fn run(Args { shell }: Args) -> Outcome {
    // Written straight to a closed pipe, `generate` would panic.
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Cli::command(), "clusterbook", &mut script);
    super::print(String::from_utf8_lossy(&script).trim_end());
    Ok(ExitCode::SUCCESS)
}
