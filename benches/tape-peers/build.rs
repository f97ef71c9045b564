//! Borrows the workloads' data, plain functions and hand-derived gradients from the main benchmark.

use std::{env, fs, path::Path};

const WORKLOADS: &str = "bundle det gmm heat lennard_jones llsq logistic lse lstm mlp pendulum rosenbrock";

fn main() -> std::io::Result<()> {
    let mut modules = String::new();
    for name in WORKLOADS.split(' ') {
        let path = format!("../workloads/{name}.rs");
        println!("cargo::rerun-if-changed={path}");
        // Nothing here calls the generated derivatives.
        let is_plain = |line: &&str| !line.starts_with("#[grad") && !line.starts_with("use tangent");
        let source = fs::read_to_string(path)?;
        let lines: Vec<&str> = source.lines().filter(is_plain).collect();
        modules += &format!("pub mod {name} {{\n{}\n}}\n", lines.join("\n"));
    }
    fs::write(Path::new(&env::var_os("OUT_DIR").expect("set by Cargo")).join("workloads.rs"), modules)?;

    #[cfg(feature = "adolc")]
    {
        println!("cargo::rerun-if-changed=src/adolc.cpp");
        cc::Build::new().cpp(true).opt_level(3).file("src/adolc.cpp").compile("adolc_objectives");
        println!("cargo::rustc-link-lib=adolc");
    }
    Ok(())
}
