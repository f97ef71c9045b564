//! Whether the crate is only being checked, as by `cargo check`, clippy and an editor's diagnostics.
//!
//! No code comes of such a run, and every refusal comes from the sweep. So a function of order 1 then gets an *outline*:
//! its sweep, and only the signatures of the rest. In any doubt everything is written.

use proc_macro2::TokenStream;
use quote::quote;
use std::env;
use std::path::Path;
use std::sync::LazyLock;

pub fn is_check() -> bool {
    static IS_CHECK: LazyLock<bool> = LazyLock::new(|| {
        let command: Vec<String> = env::args_os().map(|word| word.to_string_lossy().into()).collect();
        env::var_os("TANGENT_FULL_CHECK").is_none() && emits_only_metadata(&command)
    });
    *IS_CHECK
}

/// The body of a function in an outline.
pub fn unwritten() -> TokenStream {
    let rt = super::names::rt();
    quote!(#rt::unwritten())
}

fn emits_only_metadata(command: &[String]) -> bool {
    // Miri and other drivers run the code in the metadata, as may a build that asks for all MIR there.
    let program = command.first().and_then(|path| Path::new(path).file_stem());
    let is_compiler = program.is_some_and(|name| name == "rustc" || name == "clippy-driver");
    let is_doubtful = command.iter().any(|word| word.starts_with('@') || word.contains("encode-mir"));
    let emitted: Vec<&String> = command.iter().filter(|word| word.starts_with("--emit")).collect();
    is_compiler && !is_doubtful && emitted == ["--emit=dep-info,metadata"]
}

#[cfg(test)]
mod tests {
    fn is_check(command: &str) -> bool {
        super::emits_only_metadata(&command.split(' ').map(String::from).collect::<Vec<_>>())
    }

    #[test]
    fn only_a_plain_check_counts() {
        assert!(is_check("/bin/rustc src/lib.rs --emit=dep-info,metadata"));
        assert!(is_check("clippy-driver rustc src/lib.rs --emit=dep-info,metadata"));
        for other in [
            "rustc src/lib.rs",
            "rustc --emit=dep-info,metadata,link",
            "rustc --emit=dep-info,metadata --emit asm",
            "rustc --emit=dep-info,metadata -Z always-encode-mir",
            "rustc --emit=dep-info,metadata @more",
            "miri --emit=dep-info,metadata",
        ] {
            assert!(!is_check(other), "{other}");
        }
    }
}
