//! Runs Cargo on projects outside the checkout.

use std::path::{Path, PathBuf};
use std::process::Command;

pub fn checkout() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).ancestors().nth(2).unwrap()
}

/// The consumers' builds outlive their directories, so that `syn` is compiled once.
pub fn target() -> PathBuf {
    Path::new(env!("CARGO_TARGET_TMPDIR")).join("consumers")
}

#[track_caller]
pub fn run(command: &mut Command) {
    let output = command.output().unwrap();
    assert!(output.status.success(), "{command:?}\n{}", String::from_utf8_lossy(&output.stderr));
}

#[track_caller]
pub fn cargo(directory: &Path, arguments: &str) {
    let environment = [("CARGO_PROFILE_DEV_DEBUG", "false"), ("CARGO_INCREMENTAL", "0")];
    let mut command = Command::new(env!("CARGO"));
    command.args(arguments.split(' ')).current_dir(directory).envs(environment);
    run(command.env("CARGO_TARGET_DIR", target()).env("RUSTDOCFLAGS", "-D warnings"));
}
