//! Compiles and runs programs in a package under `target/`.

use crate::program::{Form, Program};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{fmt, fs};

#[derive(Clone)]
pub enum Outcome {
    Agrees,
    /// Its numbers grow too large to compare, at every input.
    Overflows,
    /// It is not valid Rust even without the attribute: the generator's fault.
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
            Self::Agrees => write!(formatter, "agrees"),
            Self::Overflows => write!(formatter, "overflows"),
            Self::Invalid(error) => write!(formatter, "is not valid Rust: {error}"),
            Self::DoesNotCompile(error) => write!(formatter, "does not compile: {error}"),
            Self::Disagrees(how) => write!(formatter, "disagrees: {how}"),
        }
    }
}

pub struct Workshop {
    directory: PathBuf,
    /// Held while the package is in use.
    _lock: fs::File,
}

impl Workshop {
    pub fn new() -> Workshop {
        let here = Path::new(env!("CARGO_MANIFEST_DIR"));
        let (root, directory) = (here.join(".."), here.join("../target/random-programs"));
        fs::create_dir_all(directory.join("src")).unwrap();
        let lock = fs::File::create(directory.join("lock")).unwrap();
        lock.lock().unwrap();
        let manifest = format!(
            "[package]\nname = \"batch\"\nedition = \"2024\"\n\n[workspace]\n\n\
             [profile.dev]\ndebug = false\nincremental = false\n\n[dependencies]\n\
             random-programs.path = {here:?}\ntangent-rs.path = {root:?}\n\
             tangent-macros = {{ path = {:?}, features = [\"verify\"] }}\n",
            root.join("tangent-macros")
        );
        fs::write(directory.join("Cargo.toml"), manifest).unwrap();
        fs::copy(root.join("Cargo.lock"), directory.join("Cargo.lock")).unwrap();
        Workshop { directory, _lock: lock }
    }

    pub fn run(&self, programs: &[Program]) -> Vec<Outcome> {
        let mut outcomes: Vec<Option<Outcome>> = vec![None; programs.len()];
        // Each failed build rules out some programs, until the rest compile.
        while outcomes.iter().any(Option::is_none) {
            let open: Vec<usize> = (0..programs.len()).filter(|&at| outcomes[at].is_none()).collect();
            self.write(programs, &open);
            let output = Command::new(env!("CARGO"))
                .args(["run", "--quiet", "--offline", "--message-format=short", "--target-dir=target"])
                .current_dir(&self.directory)
                .output()
                .unwrap();
            let [results, errors] =
                [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
            for (at, outcome) in
                errors.lines().filter_map(compile_error).chain(results.lines().filter_map(result))
            {
                if outcomes[at].is_none() || matches!(outcome, Outcome::Invalid(_)) {
                    outcomes[at] = Some(outcome);
                }
            }
            assert!(open.iter().any(|&at| outcomes[at].is_some()), "the batch failed as a whole:\n{errors}");
        }
        outcomes.into_iter().flatten().collect()
    }

    fn write(&self, programs: &[Program], open: &[usize]) {
        let library = Program(include_str!("generate/library.rs.in").to_owned());
        // It doubles the time to compile, so it is not the default.
        let is_second_order = std::env::var_os("SECOND_ORDER").is_some();
        let text = |program: &Program, form| match is_second_order {
            true => {
                program.text(form).replace("grad(", "grad(order = 2, ").replace("grad]", "grad(order = 2)]")
            }
            false => program.text(form),
        };
        let mut main = "#![allow(warnings)]\n".to_owned();
        for (form, name) in Form::ALL {
            let imports = if form == Form::Dual { "oracle::dual" } else { "oracle::effects" };
            main += &format!("mod {name} {{\nuse random_programs::{imports}::*;\n{}", text(&library, form));
            fs::create_dir_all(self.directory.join("src").join(name)).unwrap();
            for &at in open {
                main += &format!("pub mod p{at};\n");
                let text = format!("use super::*;\n{}", text(&programs[at], form));
                fs::write(self.directory.join(format!("src/{name}/p{at}.rs")), text).unwrap();
            }
            main += "}\n";
        }
        let more = if is_second_order { ", hvp" } else { "" };
        let checks: String =
            open.iter().map(|at| format!("random_programs::compare!(p{at}{more});\n")).collect();
        fs::write(self.directory.join("src/main.rs"), format!("{main}fn main() {{\n{checks}}}\n")).unwrap();
    }
}

/// Reads `src/optimised/p3.rs:4:5: error[E0308]: ..`.
fn compile_error(line: &str) -> Option<(usize, Outcome)> {
    let (form, rest) = line.strip_prefix("src/")?.split_once("/p")?;
    let (at, rest) = rest.split_once(".rs:")?;
    let message = format!("{form}, error{}", rest.split_once(": error")?.1);
    let kind = if form.ends_with("optimised") { Outcome::DoesNotCompile } else { Outcome::Invalid };
    Some((at.parse().ok()?, kind(message)))
}

/// Reads what [`crate::compare::report`] prints.
fn result(line: &str) -> Option<(usize, Outcome)> {
    let (at, verdict) = line.strip_prefix('p')?.split_once(' ')?;
    let outcome = match verdict {
        "agrees" => Outcome::Agrees,
        "overflows" => Outcome::Overflows,
        how => Outcome::Disagrees(how.to_owned()),
    };
    Some((at.parse().ok()?, outcome))
}
