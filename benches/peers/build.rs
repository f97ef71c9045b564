fn main() {
    println!("cargo::rerun-if-changed=src/adolc.cpp");
    cc::Build::new().cpp(true).opt_level(3).file("src/adolc.cpp").compile("adolc_objectives");
    println!("cargo::rustc-link-lib=adolc");
}
