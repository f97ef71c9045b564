//! Compiles the `SOURCE` texts of whole programs, and compares what they compute with the entry points.
//!
//! That takes two builds of one project: the first writes the texts, and the second has them beside their functions.

mod support;

use std::fs;
use std::path::Path;
use support::{cargo, checkout};
use tempfile::TempDir;

/// Their points lie on an edge, where the texts leave out the rules that run.
const AT_EDGES: [&str; 3] = ["dead_nan_values", "powers_at_zero", "ties_split_evenly"];

/// How many times as long as its function the `SOURCE` of a program may be, in the median.
const MEDIAN_GROWTH: f64 = 4.0;

const COMPARE: &str = "
fn compare(what: &str, found: &[f64], expected: &[f64]) {
    let size = expected.iter().fold(0.0, |size: f64, it| size.max(it.abs()));
    let agree = found.iter().zip(expected).all(|(a, b)| (a - b).abs() <= 1e-9 * size);
    assert!(agree, \"{what}: {found:?} and not {expected:?}\");
}";

struct Case {
    name: String,
    text: String,
}

fn cases(directory: &str) -> Vec<Case> {
    let files = fs::read_dir(checkout().join("tests/cases").join(directory)).unwrap();
    let case = |path: &Path| Case {
        name: path.file_stem().unwrap().display().to_string(),
        text: fs::read_to_string(path).unwrap(),
    };
    let cases = files.map(|file| case(&file.unwrap().path()));
    cases.filter(|it| it.name != "mod" && !AT_EDGES.contains(&it.name.as_str())).collect()
}

/// Runs a program that has each case with its `addition`, which defines `run`.
fn run(project: &Path, cases: &[Case], addition: impl Fn(&Case) -> String) {
    let (mut modules, mut calls) = (String::new(), String::new());
    for case in cases {
        let Case { name, text } = case;
        let text =
            text.replace("#[grad]", "#[grad(order = 2)]").replace("#[grad(wrt", "#[grad(order = 2, wrt");
        fs::write(project.join(format!("src/{name}.rs")), text + &addition(case)).unwrap();
        modules += &format!("mod {name};\n");
        calls += &format!("{name}::run();\n");
    }
    fs::write(
        project.join("src/main.rs"),
        format!("#![allow(unused)]\n{modules}{COMPARE}\nfn main() {{ {calls} }}"),
    )
    .unwrap();
    cargo(project, "run");
}

/// Those that are not empty, after rustfmt with its defaults.
fn lines(project: &Path, function: &str) -> usize {
    let path = project.join("function.rs");
    fs::write(&path, function).unwrap();
    support::run(std::process::Command::new("rustfmt").arg("--edition=2024").arg(&path).current_dir(project));
    fs::read_to_string(path).unwrap().lines().filter(|line| !line.is_empty()).count()
}

#[test]
fn the_texts_compile_agree_and_stay_short() {
    let directory = TempDir::new().unwrap();
    let project = directory.path();
    let manifest = format!(
        "[package]\nname = 'sources'\nedition = '2024'\n[dependencies]\nnum-traits = '0.2'\ntangent-rs.path = '{}'",
        checkout().display()
    );
    fs::create_dir(project.join("src")).unwrap();
    fs::write(project.join("Cargo.toml"), manifest).unwrap();
    let all: Vec<Case> = cases("programs").into_iter().chain(cases("pitfalls")).collect();

    run(project, &all, |Case { name, .. }| {
        format!(
            "pub fn run() {{
                std::fs::write(\"{name}.grad\", {name}::SOURCE).unwrap();
                std::fs::write(\"{name}.others\", [{name}::JVP_SOURCE, {name}::HVP_SOURCE].concat()).unwrap();
            }}"
        )
    });
    let written =
        |name: &str, kind: &str| fs::read_to_string(project.join(format!("{name}.{kind}"))).unwrap();
    run(project, &all, |Case { name, text }| {
        let x = text.lines().find_map(|line| line.strip_prefix("//! x:")).unwrap();
        format!(
            "use tangent::__private::{{self as rt, rules::*}};\n{}{}
            pub fn run() {{
                let x = [{x}].map(f64::from);
                let (v, mut gradient, mut product) = (x.map(|x| 0.5 + x.sin()), x.map(|_| 0.0), x.map(|_| 0.0));
                let value = grad_of_{name}(&x, &mut gradient, 1.0);
                crate::compare(\"{name}: value\", &[value], &[{name}(&x)]);
                crate::compare(\"{name}: grad\", &gradient, &{name}::grad(&x));
                crate::compare(\"{name}: jvp\", &[jvp_of_{name}(&x, &v).1], &[{name}::jvp(&x, &v).1]);
                hvp_of_{name}(&x, &v, &mut product, 1.0);
                crate::compare(\"{name}: hvp\", &product, &{name}::hvp(&x, &v));
            }}",
            written(name, "grad"),
            written(name, "others"),
        )
    });

    let growth = |Case { name, text }: &Case| {
        let function = &text[text.find(&format!("pub fn {name}(")).unwrap()..];
        let function = &function[..function.find("\n}").unwrap() + 2];
        let growth = lines(project, &written(name, "grad")) as f64 / lines(project, function) as f64;
        println!("{name}: {growth:.1}");
        growth
    };
    let mut growths: Vec<f64> = cases("programs").iter().map(growth).collect();
    growths.sort_by(f64::total_cmp);
    let median = f64::midpoint(growths[(growths.len() - 1) / 2], growths[growths.len() / 2]);
    println!("median: {median:.1}");
    assert!(median <= MEDIAN_GROWTH, "{growths:?}");
}
