//! A project's folder: its `sml.pkg`, and the packages under its `lib`.
//!
//! A receipt in `lib` tells which requirements were last fetched and which commits that put there, so that a build
//! needs no network to know that all is in place. Folders that no requirement leads to are never touched, and one that
//! came in some other way, and so may hold the user's own changes, is replaced only by the same files.

use crate::{Error, MANIFEST, Manifest, Name, Package, Result};
use std::collections::BTreeMap;
use std::ffi::OsStr;
use std::fs::{self, File, Permissions};
use std::io::{self, Write};
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

const RECEIPT: &str = "lib/.fetched";

pub struct Folder {
    root: PathBuf,
}

impl Folder {
    pub fn new(root: &Path) -> Folder {
        Folder { root: root.to_owned() }
    }

    /// Keeps other processes from fetching until the result is dropped. Some network file systems cannot lock a
    /// folder, which is no reason to refuse a build.
    pub fn lock(&self) -> Option<File> {
        let folder = File::open(Path::new(".").join(&self.root)).ok();
        folder.filter(|folder| folder.lock().is_ok())
    }

    pub fn has_receipt(&self) -> bool {
        self.root.join(RECEIPT).exists()
    }

    /// Whether what the manifest asks for is in place, as far as can be told.
    pub fn is_complete(&self, manifest: &Manifest) -> bool {
        let is_present = |name: &Name| is_filled(&self.root.join(name.folder()));
        match self.receipt() {
            Some(receipt) => receipt.starts_with(&heading(manifest)) && commits(&receipt).keys().all(is_present),
            None => manifest.requirements.iter().all(|it| is_present(&it.name)),
        }
    }

    /// The real paths of the packages that smelt has put here, and will replace whole.
    pub fn fetched(&self) -> Vec<PathBuf> {
        let names = commits(&self.receipt().unwrap_or_default()).into_keys();
        names
            .filter_map(|name| self.root.join(name.folder()).canonicalize().ok())
            .collect()
    }

    fn receipt(&self) -> Option<String> {
        fs::read_to_string(self.root.join(RECEIPT)).ok()
    }

    /// Saves `manifest` and puts its packages in place. If that fails, all is as it was.
    pub fn install(&self, manifest: &Manifest, packages: &[Package]) -> Result {
        // `lib` may be on a file system of its own, which no renaming can enter.
        let (root, lib) = (Path::new(".").join(&self.root), self.root.join("lib"));
        let near = if lib.is_dir() { &lib } else { &root };
        let staging = tempfile::TempDir::with_prefix_in(".smelt", near);
        let staging = staging.map_err(|error| Error::io("write in", near, &error))?;
        let mut moves = Moves::default();
        let outcome = self
            .stage(manifest, packages, &staging.path().join("new"))
            .and_then(|changed| {
                changed.iter().try_for_each(|path| {
                    let [old, new] = ["old", "new"].map(|part| staging.path().join(part).join(path));
                    let target = self.root.join(path);
                    moves.make(&target, &old).and_then(|()| moves.make(&new, &target))
                })
            })
            .and_then(|()| self.save(manifest));
        outcome.map_err(|error| {
            moves.undo();
            Error::io("install packages in", &lib, &error)
        })
    }

    /// Writes all that is new under `staging`, and lists the paths that change, with those that go.
    fn stage(&self, manifest: &Manifest, packages: &[Package], staging: &Path) -> io::Result<Vec<PathBuf>> {
        let mut former = commits(&self.receipt().unwrap_or_default());
        let (mut changed, mut receipt) = (vec![], heading(manifest));
        for package in packages {
            let folder = package.name.folder();
            receipt += &format!("{} {}\n", package.name, package.commit);
            let (fetched, target) = (former.remove(&package.name), self.root.join(&folder));
            if fetched.as_ref() != Some(&package.commit) || !is_filled(&target) {
                unpack(package, &staging.join(&folder))?;
                if fetched.is_none() && !is_kept_by(&target, &staging.join(&folder)) {
                    let Package { name, version, .. } = package;
                    return Err(io::Error::other(format!(
                        "smelt did not fetch `{name}`, which differs from version {version}; move that folder away"
                    )));
                }
                changed.push(folder);
            } else {
                // The files that are there may hold the user's changes.
                let is_lost = |path: &&Path| target.join(path).symlink_metadata().is_err();
                let lost: Vec<_> = package.paths().filter(is_lost).map(|path| folder.join(path)).collect();
                if !lost.is_empty() {
                    unpack(package, &staging.join(&folder))?;
                    changed.extend(lost);
                }
            }
        }
        let unwanted = former.keys().filter(|name| Some(*name) != manifest.name.as_ref());
        changed.extend(unwanted.map(Name::folder));
        if self.receipt().as_ref() != Some(&receipt) {
            create(&staging.join(RECEIPT), receipt.as_bytes())?;
            changed.push(RECEIPT.into());
        }
        Ok(changed)
    }

    /// The file is the user's, so it keeps its permissions, and a link to it stays a link.
    fn save(&self, manifest: &Manifest) -> io::Result<()> {
        let path = Path::new(".").join(&self.root).join(MANIFEST);
        let path = path.canonicalize().unwrap_or(path);
        if fs::read(&path).ok().as_deref() == Some(manifest.text()) {
            return Ok(());
        }
        let mut builder = tempfile::Builder::new();
        builder.prefix(".smelt").permissions(Permissions::from_mode(0o666));
        let mut file = builder.tempfile_in(path.with_file_name(""))?;
        file.write_all(manifest.text())?;
        if let Ok(old) = fs::metadata(&path) {
            file.as_file().set_permissions(old.permissions())?;
        }
        file.persist(&path)?;
        Ok(())
    }
}

/// The part of a receipt that depends on the manifest alone.
fn heading(manifest: &Manifest) -> String {
    let lines: String = manifest.requirements.iter().map(|it| format!("for {it}\n")).collect();
    format!("Fetched by smelt\n{lines}\n")
}

fn commits(receipt: &str) -> BTreeMap<Name, String> {
    let entry = |line: &str| {
        line.split_once(' ')
            .and_then(|(name, commit)| Some((name.parse().ok()?, commit.to_owned())))
    };
    receipt.lines().filter_map(entry).collect()
}

/// Every package has a file, so an empty folder, such as git leaves for a submodule, is none.
fn is_filled(folder: &Path) -> bool {
    fs::read_dir(folder).is_ok_and(|mut entries| entries.next().is_some())
}

/// Whether nothing would be lost if `copy` took the place of `path`.
fn is_kept_by(path: &Path, copy: &Path) -> bool {
    let is_kept = |entry: fs::DirEntry| is_kept_by(&entry.path(), &copy.join(entry.file_name()));
    match path.symlink_metadata() {
        Err(_) => true,
        Ok(about) if about.is_dir() => fs::read_dir(path).is_ok_and(|mut all| all.all(|it| it.is_ok_and(is_kept))),
        Ok(about) if about.is_symlink() => fs::read_link(path).ok() == fs::read_link(copy).ok(),
        Ok(_) => fs::read(path).is_ok_and(|old| fs::read(copy).is_ok_and(|new| old == new)),
    }
}

/// Links come last, so that no file is written through one. Nothing is made executable.
fn unpack(package: &Package, folder: &Path) -> io::Result<()> {
    let (links, files): (Vec<_>, Vec<_>) = package.files.iter().partition(|file| file.is_link);
    for file in files {
        create(&folder.join(&file.path), &file.content)?;
    }
    links.iter().try_for_each(|link| {
        let path = folder.join(&link.path);
        make_parent(&path).and_then(|()| std::os::unix::fs::symlink(OsStr::from_bytes(&link.content), path))
    })
}

fn create(path: &Path, content: &[u8]) -> io::Result<()> {
    make_parent(path).and_then(|()| File::create_new(path)?.write_all(content))
}

fn make_parent(path: &Path) -> io::Result<()> {
    path.parent().map_or(Ok(()), fs::create_dir_all)
}

/// Renamings that can be taken back.
#[derive(Default)]
struct Moves(Vec<(PathBuf, PathBuf)>);

impl Moves {
    /// Does nothing if `from` is absent.
    fn make(&mut self, from: &Path, to: &Path) -> io::Result<()> {
        if from.symlink_metadata().is_ok() {
            make_parent(to)?;
            fs::rename(from, to)?;
            self.0.push((from.to_owned(), to.to_owned()));
        }
        Ok(())
    }

    fn undo(&self) {
        for (from, to) in self.0.iter().rev() {
            // The first failure is the one to report.
            let _ = fs::rename(to, from);
        }
    }
}
