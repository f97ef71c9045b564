//! Compiles and runs programs in a package under `target/`.

use crate::oracle::precision::Precision;
use crate::program::{Form, Program};
use crate::tally::Tally;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{fmt, fs};

#[derive(Clone)]
pub enum Outcome {
    Agrees(Tally),
    /// It is not valid Rust over dual numbers: the generator's fault.
    Invalid(String),
    DoesNotCompile(String),
    Disagrees(String),
}

impl Outcome {
    pub fn is_like(&self, other: &Outcome) -> bool {
        // The form of the program and rustc's code for the error.
        let kind = |message: &str| message.chars().take_while(|&c| c != ':').collect::<String>();
        match (self, other) {
            (Self::Invalid(a), Self::Invalid(b)) | (Self::DoesNotCompile(a), Self::DoesNotCompile(b)) => {
                kind(a) == kind(b)
            }
            _ => matches!((self, other), (Self::Disagrees(_), Self::Disagrees(_))),
        }
    }
}

impl fmt::Display for Outcome {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Agrees(_) => write!(formatter, "agrees"),
            Self::Invalid(error) => write!(formatter, "is not valid Rust: {error}"),
            Self::DoesNotCompile(error) => write!(formatter, "does not compile: {error}"),
            Self::Disagrees(how) => write!(formatter, "disagrees: {how}"),
        }
    }
}

/// What is compiled and compared, with the optimiser on and off.
#[derive(Clone, Copy, PartialEq)]
pub enum Depth {
    /// One entry point for each way to a first derivative.
    Lean,
    /// All that users get with `order = 2`. It takes several times as long.
    Thorough,
}

/// The programs run once, so only the time to compile them counts.
const RUSTC_FLAGS: [&str; 7] = [
    "-Cpanic=abort",
    "-Ccodegen-units=1",
    "-Cno-prepopulate-passes",
    "-Cdebug-assertions=off",
    "-Coverflow-checks=on",
    // These count operations.
    "-Cpasses=sancov-module",
    "-Cllvm-args=-sanitizer-coverage-level=2 -sanitizer-coverage-trace-pc",
];

pub struct Workshop {
    directory: PathBuf,
    depth: Depth,
    /// Held while the package is in use.
    _lock: fs::File,
}

impl Workshop {
    pub fn new(depth: Depth) -> Workshop {
        let here = Path::new(env!("CARGO_MANIFEST_DIR"));
        let (root, directory) = (here.join("../.."), here.join("../../target/random-programs"));
        fs::create_dir_all(directory.join("src")).unwrap();
        let lock = fs::File::create(directory.join("lock")).unwrap();
        lock.lock().unwrap();
        let manifest = format!(
            "[package]\nname = \"batch\"\nedition = \"2024\"\n\n[workspace]\n\n\
             [profile.dev]\ndebug = false\npackage.batch.incremental = false\n\
             package.random-programs = {{ opt-level = 2, incremental = false, debug-assertions = false }}\n\n[dependencies]\n\
             num-traits = \"0.2\"\nrandom-programs.path = {here:?}\nrayon = \"1.10\"\n\
             tangent-rs = {{ path = {root:?}, default-features = false, features = [\"std\", \"rayon\"] }}\n\
             tangent-macros = {{ path = {:?}, features = [\"verify\"] }}\n",
            root.join("tangent-macros")
        );
        fs::write(directory.join("Cargo.toml"), manifest).unwrap();
        fs::copy(root.join("Cargo.lock"), directory.join("Cargo.lock")).unwrap();
        Workshop { directory, depth, _lock: lock }
    }

    pub fn run(&self, programs: &[Program]) -> Vec<Outcome> {
        let mut outcomes: Vec<Option<Outcome>> = vec![None; programs.len()];
        // Each failed build rules out some programs, until the rest compile.
        while outcomes.iter().any(Option::is_none) {
            let open: Vec<usize> = (0..programs.len()).filter(|&at| outcomes[at].is_none()).collect();
            self.write(programs, &open);
            let Err(errors) = self.build() else {
                open.iter().for_each(|&at| outcomes[at] = Some(self.execute(at)));
                break;
            };
            for (at, outcome) in errors.lines().filter_map(compile_error) {
                if outcomes[at].is_none() || matches!(outcome, Outcome::Invalid(_)) {
                    outcomes[at] = Some(outcome);
                }
            }
            assert!(open.iter().any(|&at| outcomes[at].is_some()), "the batch failed as a whole:\n{errors}");
        }
        outcomes.into_iter().flatten().collect()
    }

    fn build(&self) -> Result<(), String> {
        let output = Command::new(env!("CARGO"))
            .args(["rustc", "--quiet", "--message-format=short", "--target-dir=target", "--"])
            .args(RUSTC_FLAGS)
            .current_dir(&self.directory)
            .output()
            .unwrap();
        if output.status.success() { Ok(()) } else { Err(String::from_utf8_lossy(&output.stderr).into()) }
    }

    /// Each program has a process of its own, which a panic ends.
    fn execute(&self, at: usize) -> Outcome {
        let mut batch = Command::new(self.directory.join("target/debug/batch"));
        let output = batch.arg(at.to_string()).env("RAYON_NUM_THREADS", "2").output().unwrap();
        match String::from_utf8_lossy(&output.stdout).trim() {
            counts if let Some(tally) = Tally::decode(counts) => Outcome::Agrees(tally),
            "" => Outcome::Disagrees(format!("it crashes: {}", String::from_utf8_lossy(&output.stderr))),
            how => Outcome::Disagrees(how.to_owned()),
        }
    }

    fn write(&self, programs: &[Program], open: &[usize]) {
        let text = |program: &Program, form| match self.depth {
            Depth::Thorough => program.text(form).replace("grad(", "grad(order = 2, "),
            Depth::Lean => program.text(form).replace("grad(", "grad(minimal, "),
        };
        let mut main = "#![allow(warnings)]\nuse random_programs::compare::Counting;\n\
                        #[global_allocator]\nstatic ALLOCATOR: Counting = Counting;\n"
            .to_owned();
        for (form, name) in Form::ALL {
            for precision in [Precision::Single, Precision::Double] {
                let (float, module) = (precision.name(), format!("{name}_{}", precision.name()));
                let own: Vec<&usize> =
                    open.iter().filter(|&&at| programs[at].precision == precision).collect();
                if own.is_empty() {
                    continue;
                }
                let imports = match form {
                    Form::Dual => "use random_programs::oracle::prelude::*;".to_owned(),
                    _ => format!(
                        "use random_programs::oracle::effects::{{self, note, tick}};\n\
                         fn draw(site: u32) -> {float} {{ effects::draw(site) as {float} }}"
                    ),
                };
                main += &format!("mod {module} {{\n{imports}\n{}", text(&Program::library(precision), form));
                fs::create_dir_all(self.directory.join("src").join(&module)).unwrap();
                for &at in own {
                    main += &format!("pub mod p{at};\n");
                    let text = format!("use super::*;\n{}", text(&programs[at], form));
                    fs::write(self.directory.join(format!("src/{module}/p{at}.rs")), text).unwrap();
                }
                main += "}\n";
            }
        }
        main += "fn main() {\nmatch std::env::args().nth(1).unwrap().parse().unwrap() {\n";
        main.extend(open.iter().map(|&at| self.comparison(at, &programs[at])));
        fs::write(self.directory.join("src/main.rs"), main + "_ => unreachable!(),\n}\n}\n").unwrap();
    }

    /// The arm of `main` that checks a program.
    fn comparison(&self, at: usize, Program { text, precision }: &Program) -> String {
        let modes = if self.depth == Depth::Lean { "lean_modes" } else { "all_modes" };
        let (report, float) = (precision.choose("report_single", "report_double"), precision.name());
        let [dual, on, off] = Form::ALL.map(|(_, name)| format!("{name}_{float}::p{at}::f"));
        let [modes_on, modes_off] = [&on, &off].map(|f| format!("&random_programs::{modes}!({f}, {float})"));
        // The work of other threads is not counted, and a snapshot costs its size.
        let counted = if text.contains("par_") || text.contains("checkpoint") {
            "[]".to_owned()
        } else {
            // A map's derivative is a map.
            let allocations_count = !text.contains("Map");
            format!("random_programs::counted_calls!({on}, {float}, {allocations_count})")
        };
        format!(
            "{at} => random_programs::compare::{report}({on}, {dual}, [{modes_on}, {modes_off}], &{counted}),\n"
        )
    }
}

/// Reads `src/optimised_f64/p3.rs:4:5: error[E0308]: ..`.
fn compile_error(line: &str) -> Option<(usize, Outcome)> {
    let (form, rest) = line.strip_prefix("src/")?.split_once("/p")?;
    let (at, rest) = rest.split_once(".rs:")?;
    let message = format!("{form}, error{}", rest.split_once(": error")?.1);
    let kind = if form.contains("optimised") { Outcome::DoesNotCompile } else { Outcome::Invalid };
    Some((at.parse().ok()?, kind(message)))
}
