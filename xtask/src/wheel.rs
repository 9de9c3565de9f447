//! The wheel, which maturin builds. On Linux, Zig links it against an old glibc.

use std::env::consts::EXE_SUFFIX;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result};

use crate::{root, run};

const MATURIN: &str = "maturin==1.16.0";
const ZIG: &str = "ziglang==0.17.0";
/// The glibc of RHEL 8. maturin refuses a binary that needs a newer symbol.
const OLDEST_LINUX: &str = "manylinux_2_28";

pub struct Wheel {
    pub path: PathBuf,
    /// The program, as the wheel holds it.
    pub binary: PathBuf,
}

/// Builds in `target/wheel`.
pub fn build(host: &str) -> Result<Wheel> {
    let work = root().join("target/wheel");
    let has_glibc = host.ends_with("linux-gnu");
    let tools = install(&work.join("tools"), if has_glibc { &[MATURIN, ZIG] } else { &[MATURIN] })?;
    let (built, unpacked) = (work.join("built"), work.join("unpacked"));
    for folder in [&built, &unpacked] {
        let _ = fs::remove_dir_all(folder);
    }

    let inherited = std::env::var_os("PATH").unwrap_or_default();
    let path = std::env::join_paths([tools.clone()].into_iter().chain(std::env::split_paths(&inherited)))?;
    let mut maturin = Command::new(tools.join("maturin"));
    maturin.env("PATH", path).args(["build", "--release", "--locked", "--out"]).arg(&built);
    maturin.arg("--compression-level=9");
    if has_glibc {
        maturin.args(["--zig", "--compatibility", OLDEST_LINUX]);
    }
    run(&mut maturin)?;

    let path = fs::read_dir(&built)?.next().context("maturin wrote no wheel")??.path();
    run(Command::new(tools.join("python")).args(["-m", "zipfile", "--extract"]).args([&path, &unpacked]))?;
    let binary = format!("clusterbook-{}.data/scripts/clusterbook{EXE_SUFFIX}", env!("CARGO_PKG_VERSION"));
    let binary = unpacked.join(binary);
    #[cfg(unix)]
    fs::set_permissions(&binary, std::os::unix::fs::PermissionsExt::from_mode(0o755))?;
    Ok(Wheel { path, binary })
}

/// Puts packages into a virtual environment, and gives the folder of its programs.
fn install(environment: &Path, packages: &[&str]) -> Result<PathBuf> {
    let (python, programs) = if cfg!(windows) { ("python", "Scripts") } else { ("python3", "bin") };
    let programs = environment.join(programs);
    if !programs.join(format!("pip{EXE_SUFFIX}")).exists() {
        run(Command::new(python).args(["-m", "venv"]).arg(environment))
            .context("the wheel needs Python 3 with its venv module")?;
    }
    run(Command::new(programs.join("pip")).args(["install", "--quiet", "--disable-pip-version-check"]).args(packages))?;
    Ok(programs)
}
