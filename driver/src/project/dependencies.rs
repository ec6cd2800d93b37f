//! `smelt add`, and the fetching of packages before a build.

use super::layout;
use crate::cli::{Compile, Messages};
use crate::failure::{Failure, Result, tell};
use crate::interrupts::Deferral;
use crate::recorder::Recorder;
use crate::{messages, pipeline};
use smelt_sml_core::{SourceFile, Sources, Span};
use smelt_sml_frontend::diagnostic::{Code, Diagnostic};
use smelt_sml_frontend::files::Files;
use smelt_sml_frontend::project::Kind;
use smelt_sml_packages::{self as packages, Fetcher, Folder, MANIFEST, Manifest, Name, Version};
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

const BAD_REQUIREMENT: Code = Code(217);

/// Pins a package in `sml.pkg` and fetches it, with all that it needs.
pub fn add(name: &Name, version: Option<Version>, messages: &Messages) -> Result {
    let beside_program = || layout::program().ok().map(|program| layout::folder_of(&program));
    let root = layout::package_root(Path::new(""))
        .or_else(beside_program)
        .unwrap_or_default();
    let path = root.join(MANIFEST);
    let folder = Folder::new(&root);
    let _lock = folder.lock();
    let text = match std::fs::read(&path) {
        Err(error) if error.kind() == ErrorKind::NotFound => Manifest::EMPTY.into(),
        read => read.map_err(|error| Failure::io("read", &path, &error))?,
    };
    let old = Manifest::parse(&text).map_err(|error| failure(error, &path, &text, messages))?;
    if old.name.as_ref() == Some(name) {
        return Err(Failure::new(format!("`{name}` is this project")));
    }
    let fetched = with_fetcher(|fetcher| {
        let new = fetcher.pin(name, version)?;
        // A pin that is there stays, so that a tag which has moved is noticed.
        let kept = old
            .requirement(name)
            .filter(|it| it.version == new.version && it.commit.is_some());
        let manifest = old.with(kept.unwrap_or(&new))?;
        // The place of a fault would be in a text that has not been saved.
        let packages = fetcher
            .fetch(&manifest)
            .map_err(|error| packages::Error { place: None, ..error })?;
        Ok((new.version, manifest, packages))
    });
    let fail = |error| failure(error, &path, &text, messages);
    let (pinned, manifest, packages) = fetched.map_err(fail)?;
    install(&folder, &manifest, &packages).map_err(fail)?;
    for package in packages.iter().filter(|package| package.name == *name) {
        tell(&format!("Added {name} {pinned}.\n"));
        if package.version != pinned {
            tell(&format!("Another package needs {}, which is used.\n", package.version));
        }
        let is_offered =
            |path: &&Path| path.components().count() == 1 && matches!(Kind::of(path), Some(Kind::Mlb | Kind::Cm));
        for description in package.paths().filter(is_offered) {
            tell(&format!(
                "To use it, list {}\n",
                as_listed(&name.folder().join(description))
            ));
        }
    }
    Ok(())
}

/// As an `.mlb` or `.cm` file has it: the `@` of a major version needs quotes.
fn as_listed(path: &Path) -> String {
    match path.to_string_lossy() {
        plain if plain.chars().all(|c| c.is_ascii_alphanumeric() || "_-./".contains(c)) => plain.into_owned(),
        other => format!("{other:?}"),
    }
}

/// Brings `lib` up to date with the `sml.pkg` that governs the program, if there is one.
///
/// Where smelt has never fetched, the packages may be managed in some other way, so it does nothing unless the
/// program lacks a file of theirs.
pub fn fetch_for(options: &Compile, files: &dyn Files) -> Result {
    let Some(root) = layout::package_root(&layout::folder_of(options.program()?)) else {
        return Ok(());
    };
    let path = root.join(MANIFEST);
    let folder = Folder::new(&root);
    let text = files.read(&path);
    let manifest = text.as_ref().ok().map(|text| Manifest::parse(text));
    let is_complete = matches!(&manifest, Some(Ok(manifest)) if folder.is_complete(manifest));
    if is_complete || !(folder.has_receipt() || lacks_file_under(&root.join("lib"), options.program()?, options)) {
        return Ok(());
    }
    let text = text.map_err(|error| Failure::io("read", &path, &error))?;
    let outcome = Manifest::parse(&text).and_then(|manifest| {
        let _lock = folder.lock();
        // A build that runs beside this one may have done the work.
        if folder.is_complete(&manifest) {
            return Ok(());
        }
        let packages = with_fetcher(|fetcher| fetcher.fetch(&manifest))?;
        install(&folder, &manifest, &packages)
    });
    outcome.map_err(|error| failure(error, &path, &text, &options.messages))
}

/// The `sml.pkg` that governs `program`.
pub fn manifest_for(program: &Path) -> Option<PathBuf> {
    Some(layout::package_root(&layout::folder_of(program))?.join(MANIFEST))
}

/// The folders of the packages that smelt has fetched for `program`.
pub fn fetched_for(program: &Path) -> Vec<PathBuf> {
    let root = layout::package_root(&layout::folder_of(program));
    root.map(|root| Folder::new(&root).fetched()).unwrap_or_default()
}

fn lacks_file_under(lib: &Path, program: &Path, options: &Compile) -> bool {
    let recorder = Recorder::default();
    pipeline::program_files(options, program, &recorder);
    recorder.missing().iter().any(|path| real(path).starts_with(real(lib)))
}

/// The real path that a file would have.
fn real(path: &Path) -> PathBuf {
    let path = Path::new(".").join(path);
    let within = |folder: &Path| Some(folder.canonicalize().ok()?.join(path.strip_prefix(folder).ok()?));
    path.ancestors().find_map(within).unwrap_or_default()
}

/// A signal that comes meanwhile ends the process once the clones are removed, and so before anything is installed.
fn with_fetcher<T>(work: impl FnOnce(&mut Fetcher) -> T) -> T {
    let _deferral = Deferral::start();
    let announce = |url: &str| tell(&format!("Fetching {url}\n"));
    let mut fetcher = Fetcher::new(&announce);
    work(&mut fetcher)
}

fn install(folder: &Folder, manifest: &Manifest, packages: &[packages::Package]) -> packages::Result {
    let _deferral = Deferral::start();
    folder.install(manifest, packages)
}

/// Shows the place in `sml.pkg`, if the error has one.
fn failure(error: packages::Error, path: &Path, text: &[u8], options: &Messages) -> Failure {
    let Some(place) = error.place else {
        return error
            .hint
            .iter()
            .fold(Failure::new(error.message), |failure, hint| failure.hint(hint));
    };
    let mut sources = Sources::new();
    let span = Span {
        file: sources.push(SourceFile::new(path.display().to_string(), text.to_vec().into(), false)),
        start: place.start as u32,
        end: place.end as u32,
    };
    let mut diagnostic = Diagnostic::error(BAD_REQUIREMENT, error.message).label(span, "");
    diagnostic.hints.extend(error.hint);
    messages::report(vec![diagnostic], &sources, options)
        .err()
        .unwrap_or(Failure::Reported)
}
