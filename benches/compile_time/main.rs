//! Measures what `#[grad]` adds to the time of a build. `docs/compile-time.md` has the method.
//!
//! `cargo bench --bench compile_time` runs every subject. After `--`, words pick subjects by name, and `--quick`
//! leaves the release build out.

mod subjects;

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

const CHECK: &str = "cargo check --quiet";
const DEBUG: &str = "cargo build --quiet";
const RELEASE: &str = "cargo build --quiet --release";
const EXPAND: &str = "cargo rustc --quiet --profile check -- -Zunpretty=expanded -o expanded.rs";

/// A user's crate, with the default profiles.
struct Crate(PathBuf);

impl Crate {
    fn new(root: &Path) -> Crate {
        let directory = root.join("target/compile-time");
        let manifest = "[package]\nname = \"subject\"\nedition = \"2024\"\n\n[workspace]\n\n\
                        [dependencies]\ntangent-rs = { path = \"../..\" }\n";
        fs::create_dir_all(directory.join("src")).unwrap();
        fs::write(directory.join("Cargo.toml"), manifest).unwrap();
        fs::copy(root.join("Cargo.lock"), directory.join("Cargo.lock")).unwrap();
        Crate(directory)
    }

    /// The user CPU seconds of `command` on `source`, with the dependencies built and nothing else cached.
    fn time(&self, command: &str, source: &str) -> f64 {
        self.run(command, "");
        _ = fs::remove_dir_all(self.0.join("target/debug/incremental"));
        self.run(command, source)
    }

    fn run(&self, command: &str, source: &str) -> f64 {
        fs::write(self.0.join("src/lib.rs"), source).unwrap();
        let output = Command::new("sh")
            .args(["-c", &format!("{command} && times")])
            .current_dir(&self.0)
            .env_remove("CARGO_TARGET_DIR")
            // Lets this crate alone print its expansion.
            .env("RUSTC_BOOTSTRAP", "subject")
            .output()
            .unwrap();
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
        // The last line is the children's: `0m1.5s 0m0.1s`.
        let times = String::from_utf8(output.stdout).unwrap();
        let mut parts = times.lines().last().unwrap().split(['m', 's']).map(|part| part.parse::<f64>());
        60.0 * parts.next().unwrap().unwrap() + parts.next().unwrap().unwrap()
    }

    /// The kilobytes of the last expansion, without its white space.
    fn expanded_size(&self) -> usize {
        let text = fs::read(self.0.join("expanded.rs")).unwrap();
        text.iter().filter(|byte| !byte.is_ascii_whitespace()).count() / 1000
    }
}

fn main() {
    let (flags, words): (Vec<_>, Vec<_>) = env::args().skip(1).partition(|word| word.starts_with("--"));
    let subjects = [
        ("100 functions of 30 lines", subjects::functions(100, 30)),
        ("A function of 200 lines", subjects::functions(1, 200)),
        ("A function of 2,000 lines", subjects::functions(1, 2000)),
        ("20 early returns", subjects::early_returns(20)),
        ("200 early returns", subjects::early_returns(200)),
    ];
    let user = Crate::new(Path::new(env!("CARGO_MANIFEST_DIR")));
    println!(
        "| Crate | Expansion | Output | `cargo check` | Debug build | Release build |\n|---|---|---|---|---|---|"
    );
    for (name, source) in subjects {
        if !words.is_empty() && !words.iter().any(|word| name.contains(word)) {
            continue;
        }
        let both = |command| {
            let plain = user.time(command, &subjects::plain(&source));
            format!("{:.1} s ({plain:.1} s)", user.time(command, &source))
        };
        let (expansion, size) = (user.time(EXPAND, &source), user.expanded_size());
        let release = if flags.iter().any(|flag| flag == "--quick") { String::new() } else { both(RELEASE) };
        println!("| {name} | {expansion:.2} s | {size} kB | {} | {} | {release} |", both(CHECK), both(DEBUG));
    }
}
