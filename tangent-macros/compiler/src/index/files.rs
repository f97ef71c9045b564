//! Finds the root of the crate that is being compiled, and reads source files.

use super::items::{Crate, File};
use std::path::{Path, PathBuf};
use std::time::SystemTime;
use toml::de::{DeTable, DeValue};

/// That of a crate whose manifest is not known.
pub const NEWEST_EDITION: u16 = 2024;

/// Where an index starts.
#[derive(Clone, PartialEq, Debug)]
pub enum Root {
    /// The root file of one of the package's targets.
    Target { path: PathBuf, is_library: bool, edition: u16 },
    /// A file that no target is known to hold.
    File(PathBuf),
    /// The statements of a doctest.
    Doctest(String),
    /// Items that stand in no file that can be read.
    Items(String),
}

/// The text that rustc sees: it drops a byte-order mark, and reads CRLF as LF.
pub(super) fn read(path: &Path) -> Option<String> {
    Some(std::fs::read_to_string(path).ok()?.trim_start_matches('\u{feff}').replace("\r\n", "\n"))
}

fn stamp(path: &Path) -> Option<(u64, SystemTime)> {
    let metadata = std::fs::metadata(path).ok()?;
    Some((metadata.len(), metadata.modified().ok()?))
}

impl File {
    pub(super) fn at(path: &Path) -> File {
        File { path: path.canonicalize().unwrap_or_else(|_| path.to_owned()), stamp: stamp(path) }
    }
}

impl Crate {
    /// Whether reading the files again would give the same index.
    pub fn is_current(&self) -> bool {
        self.files.iter().all(|file| stamp(&file.path) == file.stamp)
    }
}

/// The targets that have the name of the crate being compiled. Cargo does not say which kind that is.
pub fn roots() -> Vec<Root> {
    let (Some(package), Ok(name)) =
        (std::env::var_os("CARGO_MANIFEST_DIR"), std::env::var("CARGO_CRATE_NAME"))
    else {
        return Vec::new();
    };
    let package = PathBuf::from(package);
    let text = read(&package.join("Cargo.toml")).unwrap_or_default();
    let Ok(manifest) = DeTable::parse(&text).map(|table| DeValue::Table(table.into_inner())) else {
        return Vec::new();
    };
    let get = |table: &DeValue, key: &str| table.get(key)?.get_ref().as_str().map(str::to_owned);
    let is_named = |found: &str| found.replace('-', "_") == name;
    let about = manifest.get("package").map(|it| it.get_ref());
    let edition = match about.and_then(|it| it.get("edition")) {
        Some(written) => {
            written.get_ref().as_str().map(str::to_owned).or_else(|| edition_of_workspace(&package))
        }
        None => Some("2015".to_owned()),
    };
    let edition = edition.and_then(|it| it.parse().ok()).unwrap_or(NEWEST_EDITION);
    let package_name = about.and_then(|it| get(it, "name")).unwrap_or_default();

    let mut paths: Vec<(PathBuf, bool)> = Vec::new();
    let library = |key| manifest.get("lib").and_then(|it| get(it.get_ref(), key));
    if is_named(&library("name").unwrap_or(package_name.clone()))
        && std::env::var_os("CARGO_BIN_NAME").is_none()
    {
        paths.push((library("path").unwrap_or("src/lib.rs".to_owned()).into(), true));
    }
    for (kind, directory) in
        [("bin", "src/bin"), ("test", "tests"), ("example", "examples"), ("bench", "benches")]
    {
        let listed = manifest.get(kind).and_then(|it| it.get_ref().as_array()).into_iter().flatten();
        let listed =
            listed.map(|it| it.get_ref()).filter(|it| get(it, "name").is_some_and(|it| is_named(&it)));
        paths.extend(listed.filter_map(|it| Some((get(it, "path")?.into(), false))));
        let found =
            std::fs::read_dir(package.join(directory)).into_iter().flatten().flatten().map(|it| it.path());
        let found =
            found.filter(|path| path.file_stem().is_some_and(|stem| is_named(&stem.to_string_lossy())));
        paths.extend(found.map(|path| (if path.is_dir() { path.join("main.rs") } else { path }, false)));
    }
    paths.extend(is_named(&package_name).then(|| ("src/main.rs".into(), false)));
    let root = |(path, is_library)| {
        Some(Root::Target { path: package.join(path).canonicalize().ok()?, is_library, edition })
    };
    paths.into_iter().filter_map(root).collect()
}

fn edition_of_workspace(package: &Path) -> Option<String> {
    package.ancestors().find_map(|directory| {
        let text = read(&directory.join("Cargo.toml"))?;
        let manifest = DeTable::parse(&text).ok()?.into_inner();
        Some(
            manifest
                .get("workspace")?
                .get_ref()
                .get("package")?
                .get_ref()
                .get("edition")?
                .get_ref()
                .as_str()?
                .to_owned(),
        )
    })
}

/// The fenced code in a page or in a file's doc comments, with its hidden lines shown.
pub fn doctests(path: &Path) -> Vec<String> {
    let (text, is_rust) = (read(path).unwrap_or_default(), path.extension().is_some_and(|it| it == "rs"));
    let lines = text.lines().map(str::trim_start).filter_map(|line| match is_rust {
        true => line.strip_prefix("///").or(line.strip_prefix("//!")).map(str::trim_start),
        false => Some(line),
    });
    let (mut blocks, mut open) = (Vec::new(), None::<String>);
    for line in lines {
        match &mut open {
            None if line.starts_with("```") => open = Some(String::new()),
            Some(_) if line.starts_with("```") => blocks.extend(open.take()),
            Some(code) if line != "#" => code.extend([line.strip_prefix("# ").unwrap_or(line), "\n"]),
            _ => {}
        }
    }
    blocks
}

/// Whether a crate that this one can name may have derivatives of its own. Only the lock file can say that none has.
pub fn may_import_derivatives(is_library: bool) -> bool {
    let imports = || {
        let (package, own) =
            (PathBuf::from(std::env::var_os("CARGO_MANIFEST_DIR")?), std::env::var("CARGO_PKG_NAME").ok()?);
        let text = package.ancestors().find_map(|it| read(&it.join("Cargo.lock")))?;
        let lock = DeTable::parse(&text).ok()?.into_inner();
        let text_of = |value: &DeValue| value.as_str().and_then(|it| it.split(' ').next()).map(str::to_owned);
        let mut graph = std::collections::BTreeMap::<String, Vec<String>>::new();
        for entry in lock.get("package")?.get_ref().as_array()?.iter().map(|it| it.get_ref()) {
            let dependencies =
                entry.get("dependencies").and_then(|it| it.get_ref().as_array()).into_iter().flatten();
            let name = text_of(entry.get("name")?.get_ref())?;
            graph.entry(name).or_default().extend(dependencies.filter_map(|it| text_of(it.get_ref())));
        }
        // A test or a binary can name its package's library.
        let has_library =
            package.join("src/lib.rs").exists() || read(&package.join("Cargo.toml"))?.contains("[lib]");
        let mut pending = graph.remove(&own).filter(|_| is_library || !has_library)?;
        pending.retain(|name| name != "tangent-rs");
        while let Some(name) = pending.pop() {
            if name == "tangent-rs" {
                return None;
            }
            pending.extend(graph.remove(&name).into_iter().flatten());
        }
        Some(())
    };
    imports().is_none()
}
