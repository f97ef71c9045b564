//! Times the contenders again in a second build of the benchmark, for AVX2 and with `fast_math` as the default.
//!
//! Generated code picks AVX2 at run time. So that a baseline has the same instructions, and is not slowed where they do
//! not suit it, its time is the lesser of the two builds'.

use std::env;
use std::process::{Command, Stdio};

/// The variable that names the one workload that the second build is to time.
const WORKLOAD: &str = "TANGENT_BENCH_WORKLOAD";

/// In the second build, the workload to time and to [`answer`] for.
pub fn request() -> Option<String> {
    env::var(WORKLOAD).ok()
}

pub fn answer(seconds: &[f64]) {
    seconds.iter().for_each(|time| println!("{time}"));
}

fn processor() -> &'static str {
    #[cfg(target_arch = "x86_64")]
    if is_x86_feature_detected!("avx2") && is_x86_feature_detected!("fma") {
        return "-C target-cpu=x86-64-v3";
    }
    ""
}

/// The times of a workload in the second build. `arguments` make Cargo run this benchmark.
pub fn times<const N: usize>(arguments: &[&str], workload: &str) -> [f64; N] {
    // The user's own flags come last, so that a `target-cpu` among them holds.
    let flags =
        format!("--cfg tangent_fast_math {} {}", processor(), env::var("RUSTFLAGS").unwrap_or_default());
    let output = Command::new(env!("CARGO"))
        .args(arguments)
        .args(["--quiet", "--target-dir", "target/second-build"])
        .current_dir(env!("CARGO_MANIFEST_DIR"))
        .envs([("RUSTFLAGS", flags.as_str()), (WORKLOAD, workload)])
        .stderr(Stdio::inherit())
        .output()
        .expect("Cargo should start");
    assert!(output.status.success(), "the second build failed on {workload}");
    let text = String::from_utf8_lossy(&output.stdout);
    let seconds: Vec<f64> = text.lines().map(|line| line.parse().expect("each line is a time")).collect();
    seconds.try_into().expect("each contender has a time")
}
