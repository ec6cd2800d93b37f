//! Dependencies, fetched from repositories in a temporary folder.

use crate::support::{BASIS, Outcome, assert_contains, folder_with, names_in, run, smelt, trials};
use smelt_sml_packages::Manifest;
use std::collections::BTreeMap;
use std::fs;
use std::os::unix::fs::{PermissionsExt, symlink};
use std::path::{Path, PathBuf};
use std::process::Command;
use tempfile::TempDir;

const OWNER: &str = "example.com/words";

/// Stands for `https://example.com/words/`.
pub struct Host(TempDir);

impl Host {
    pub fn new() -> Host {
        Host(TempDir::new().unwrap())
    }

    /// Sends the command's git here, and lets it reach nothing but files.
    pub fn serve<'a>(&self, command: &'a mut Command) -> &'a mut Command {
        command.envs([
            ("GIT_ALLOW_PROTOCOL", "file"),
            ("GIT_CONFIG_GLOBAL", "/dev/null"),
            ("GIT_CONFIG_NOSYSTEM", "1"),
            ("GIT_CONFIG_COUNT", "1"),
            (
                "GIT_CONFIG_KEY_0",
                &format!("url.{}/.insteadOf", self.0.path().display()),
            ),
            ("GIT_CONFIG_VALUE_0", &format!("https://{OWNER}/")),
        ])
    }

    /// Runs a script in a repository, which is made if need be.
    fn within(&self, name: &str, script: &str) -> String {
        let repository = self.0.path().join(name);
        fs::create_dir_all(&repository).unwrap();
        let mut shell = Command::new("sh");
        for role in ["AUTHOR", "COMMITTER"] {
            let identity = [
                ("NAME", "Test"),
                ("EMAIL", "test@example.com"),
                ("DATE", "2020-01-02T03:04:05+0100"),
            ];
            shell.envs(identity.map(|(what, value)| (format!("GIT_{role}_{what}"), value)));
        }
        let script = format!("set -e; git init -qb main 2>/dev/null; {script}");
        run(self.serve(&mut shell).current_dir(repository).args(["-c", &script]))
            .expect(0)
            .trim()
            .to_owned()
    }

    fn folder(&self, name: &str) -> PathBuf {
        let folder = self
            .0
            .path()
            .join(name.split('@').next().unwrap())
            .join("lib")
            .join(OWNER)
            .join(name);
        fs::create_dir_all(&folder).map(|()| folder).unwrap()
    }

    /// Commits and tags a version with a file `version`, and returns the commit.
    pub fn release(&self, name: &str, version: &str, requires: &str, files: &[(&str, &str)]) -> String {
        for (file, text) in files.iter().chain([&("version", version)]) {
            fs::write(self.folder(name).join(file), text).unwrap();
        }
        let repository = name.split('@').next().unwrap();
        let manifest = format!("package {OWNER}/{name}\nrequire {{ {requires} }}");
        fs::write(self.0.path().join(repository).join("sml.pkg"), manifest).unwrap();
        let script = format!(
            "git add -A; git commit -qm release; git tag -fam release v{version} >/dev/null; git rev-parse HEAD"
        );
        self.within(repository, &script)
    }

    fn smelt(&self, project: &TempDir, arguments: &[&str]) -> Outcome {
        run(self.serve(&mut smelt(project.path())).args(arguments))
    }

    fn add(&self, project: &TempDir, name: &str, version: &[&str]) -> Outcome {
        self.smelt(project, &[&["add", &format!("{OWNER}/{name}")], version].concat())
    }
}

fn empty_project() -> TempDir {
    folder_with(&[("sml.pkg", Manifest::EMPTY), ("main.mlb", "")])
}

fn read(project: &TempDir, path: &str) -> String {
    fs::read_to_string(project.path().join(path)).unwrap()
}

fn version(project: &TempDir, name: &str) -> String {
    read(project, &format!("lib/{OWNER}/{name}/version"))
}

/// Every path under a folder, with the content of each file.
fn contents(folder: &Path) -> BTreeMap<PathBuf, Option<Vec<u8>>> {
    let mut all = BTreeMap::from([(folder.to_owned(), fs::read(folder).ok())]);
    all.extend(
        fs::read_dir(folder)
            .into_iter()
            .flatten()
            .flat_map(|entry| contents(&entry.unwrap().path())),
    );
    all
}

trials! {
    "packages":

    fn add_pins_the_newest_release_and_keeps_the_manifest_as_saved() {
        let host = Host::new();
        let [old, new] = ["1.9.0", "1.10.0"].map(|version| host.release("a", version, "", &[]));
        host.release("a", "1.11.0-beta", "", &[]);
        let second = host.release("a@2", "2.0.0", "", &[("a.mlb", "")]);
        let project = folder_with(&[("sml.pkg", "\u{FEFF}package\texample.com/me/mine\r\nrequire{}")]);
        let manifest = |lines: &str| format!("\u{FEFF}package\texample.com/me/mine\r\nrequire{{\r\n{lines}}}");
        host.add(&project, "a", &[]).expect(0);
        assert_eq!((read(&project, "sml.pkg"), version(&project, "a")), (manifest(&format!("  {OWNER}/a 1.10.0 #{new}\r\n")), "1.10.0".into()));
        assert_contains(&host.add(&project, "a@2", &[]).expect(0), "list \"lib/example.com/words/a@2/a.mlb\"");
        host.add(&project, "a", &["v1.9.0"]).expect(0);
        assert_eq!(read(&project, "sml.pkg"), manifest(&format!("  {OWNER}/a 1.9.0 #{old}\r\n  {OWNER}/a@2 2.0.0 #{second}\r\n")));
        assert_eq!([version(&project, "a"), version(&project, "a@2")], ["1.9.0", "2.0.0"]);
        assert_contains(&host.add(&project, "a", &["2.0.0"]).expect(1), "write `example.com/words/a@2`");
        assert_contains(&host.add(&project, "a", &["1.0.0"]).expect(1), "1.10.0, 1.9.0");
    }

    fn add_names_the_version_that_it_writes_and_the_one_that_is_used() {
        let host = Host::new();
        for version in ["1.0.0", "1.1.0"] {
            host.release("base", version, "", &[]);
        }
        host.release("a", "1.0.0", &format!("{OWNER}/base 1.1.0"), &[]);
        let project = empty_project();
        assert!(!host.add(&project, "a", &[]).expect(0).contains("Another package"));
        assert_contains(&host.add(&project, "base", &["1.0.0"]).expect(0), "base 1.0.0.\nAnother package needs 1.1.0, which is used.");
        assert_contains(&read(&project, "sml.pkg"), "base 1.0.0");
        assert_eq!(version(&project, "base"), "1.1.0");
    }

    fn add_puts_back_a_deleted_file_and_keeps_a_changed_one() {
        let host = Host::new();
        host.release("a", "1.0.0", "", &[("a.sml", "theirs")]);
        let project = empty_project();
        host.add(&project, "a", &[]).expect(0);
        let source = format!("lib/{OWNER}/a/a.sml");
        fs::write(project.path().join(&source), "mine").unwrap();
        fs::remove_file(project.path().join(&source).with_file_name("version")).unwrap();
        host.add(&project, "a", &[]).expect(0);
        assert_eq!([version(&project, "a"), read(&project, &source)], ["1.0.0", "mine"]);
    }

    fn a_package_without_tags_goes_by_its_commit() {
        let host = Host::new();
        let commit = host.release("a", "1.0.0", "", &[]);
        host.within("a", "git tag -d v1.0.0");
        let project = empty_project();
        host.add(&project, "a", &[]).expect(0);
        assert_eq!(read(&project, "sml.pkg"), format!("require {{\n  {OWNER}/a 0.0.0-20200102020405+{commit}\n}}\n"));
        assert_eq!(version(&project, "a"), "1.0.0");
    }

    fn a_build_fetches_the_least_versions_that_serve_and_then_needs_no_network() {
        let host = Host::new();
        for version in ["1.0.0", "1.1.0", "1.2.0"] {
            host.release("base", version, "", &[("base.sml", &format!("val () = print \"{version}\""))]);
        }
        host.release("a", "0.1.0", &format!("{OWNER}/base 1.1.0 {OWNER}/mine 1.0.0"), &[("a.mlb", &format!("{BASIS}../base/base.sml"))]);
        let manifest = |requires: &str| format!("package {OWNER}/mine require {{ {OWNER}/base 1.0.0 {requires} }}");
        let project = folder_with(&[
            ("sml.pkg", manifest(&format!("{OWNER}/a 0.1.0"))),
            ("main.mlb", format!("lib/{OWNER}/a/a.mlb")),
            ("empty.mlb", String::new()),
            ("lib/example.com/words/mine/version", "my own".into()),
        ]);
        assert_eq!(host.smelt(&project, &["check", "empty.mlb"]).expect(0), "");
        assert!(host.smelt(&project, &["run"]).expect(0).ends_with("/a\n1.1.0"));
        assert_eq!(Host::new().smelt(&project, &["run"]).expect(0), "1.1.0");
        fs::write(project.path().join("sml.pkg"), manifest("")).unwrap();
        host.smelt(&project, &["check", "empty.mlb"]).expect(0);
        assert_eq!(names_in(project.path().join("lib").join(OWNER)), ["base", "mine"]);
        assert_eq!([version(&project, "base"), version(&project, "mine")], ["1.0.0", "my own"]);
    }

    fn a_package_that_came_another_way_is_replaced_only_by_the_same_files() {
        let host = Host::new();
        host.release("a", "1.0.0", "", &[]);
        host.release("b", "1.0.0", "", &[]);
        let manifest = format!("require {{ {OWNER}/a 1.0.0 }}");
        let with_file = |name: &str, text: &str| {
            let path = format!("lib/{OWNER}/a/{name}");
            folder_with(&[("sml.pkg", manifest.as_str()), (path.as_str(), text)])
        };
        for project in [with_file("version", "patched"), with_file("more/notes", "my own")] {
            let before = contents(project.path());
            assert_contains(&host.add(&project, "b", &[]).expect(1), "smelt did not fetch `example.com/words/a`");
            assert_eq!(contents(project.path()), before);
        }
        let project = with_file("version", "1.0.0");
        host.add(&project, "b", &[]).expect(0);
        assert_eq!([version(&project, "a"), version(&project, "b")], ["1.0.0", "1.0.0"]);
    }

    fn the_manifest_keeps_its_link_and_its_permissions() {
        let (host, project) = (Host::new(), folder_with(&[("shared/list", Manifest::EMPTY)]));
        host.release("a", "1.0.0", "", &[]);
        let (link, real) = (project.path().join("sml.pkg"), project.path().join("shared/list"));
        symlink("shared/list", &link).unwrap();
        fs::set_permissions(&real, fs::Permissions::from_mode(0o600)).unwrap();
        host.add(&project, "a", &[]).expect(0);
        assert!(link.is_symlink());
        assert_contains(&read(&project, "shared/list"), "example.com/words/a 1.0.0");
        assert_eq!(real.metadata().unwrap().permissions().mode() & 0o777, 0o600);
    }

    fn a_fetched_package_gets_no_fixes() {
        let (host, wrong) = (Host::new(), "val n = lenght [1]\n");
        host.release("a", "1.0.0", "", &[("a.sml", wrong)]);
        let (fetched, own) = (format!("lib/{OWNER}/a/a.sml"), format!("lib/{OWNER}/mine/a.sml"));
        let main = format!("{BASIS}{own} {fetched}");
        let project = folder_with(&[("sml.pkg", Manifest::EMPTY), ("main.mlb", main.as_str()), (own.as_str(), wrong)]);
        host.add(&project, "a", &[]).expect(0);
        assert_contains(&host.smelt(&project, &["check", "--fix", "main.mlb"]).expect(1), "`lenght` is not defined");
        assert_eq!([read(&project, &own), read(&project, &fetched)], ["val n = length [1]\n", wrong]);
    }

    fn lib_may_be_on_another_file_system() {
        let (host, project, elsewhere) = (Host::new(), empty_project(), TempDir::new_in("/dev/shm").unwrap());
        symlink(elsewhere.path(), project.path().join("lib")).unwrap();
        for wanted in ["1.0.0", "1.1.0"] {
            host.release("a", wanted, "", &[]);
            host.add(&project, "a", &[]).expect(0);
            assert_eq!(version(&project, "a"), wanted);
        }
        assert_eq!(names_in(elsewhere.path()), [".fetched", "example.com"]);
    }

    fn an_empty_folder_is_not_a_package() {
        let (host, folder) = (Host::new(), format!("lib/{OWNER}/a"));
        host.release("a", "1.0.0", "", &[("a.mlb", "")]);
        let project = folder_with(&[("sml.pkg", format!("require {{ {OWNER}/a 1.0.0 }}")), ("main.mlb", format!("{folder}/a.mlb"))]);
        // The second time there is a receipt.
        for _ in 0..2 {
            fs::create_dir_all(project.path().join(&folder)).unwrap();
            host.smelt(&project, &["check"]).expect(0);
            assert_eq!(version(&project, "a"), "1.0.0");
            fs::remove_dir_all(project.path().join(&folder)).unwrap();
        }
    }

    fn a_requirement_that_fails_is_traced_to_the_package_that_has_it() {
        let (host, project) = (Host::new(), empty_project());
        host.release("c", "1.0.0", "", &[]);
        host.release("b", "1.2.0", &format!("{OWNER}/c 1.0.0 #{}", "1".repeat(40)), &[]);
        host.release("a", "1.0.0", &format!("{OWNER}/b 1.2.0"), &[]);
        assert_contains(&host.add(&project, "a", &[]).expect(1), "the sml.pkg of `example.com/words/b 1.2.0` asks for it");
    }

    fn a_tag_that_has_moved_is_refused() {
        let (host, project) = (Host::new(), empty_project());
        let pinned = host.release("a", "1.0.0", "", &[]);
        host.add(&project, "a", &[]).expect(0);
        let moved = host.release("a", "1.0.0", "", &[("added", "")]);
        fs::remove_dir_all(project.path().join("lib").join(OWNER)).unwrap();
        let before = contents(project.path());
        for outcome in [host.add(&project, "a", &[]), host.smelt(&project, &["check"])] {
            assert_contains(&outcome.expect(1), &format!("its tag has moved from {pinned} to {moved}"));
        }
        assert_contains(&host.smelt(&project, &["check"]).expect(1), "sml.pkg:2:3");
        assert_eq!(contents(project.path()), before);
    }

    fn a_package_stays_in_its_folder() {
        let (host, project) = (Host::new(), empty_project());
        let before = contents(project.path());
        for (name, target) in [("up", "../../../../main.mlb"), ("absolute", "/")] {
            symlink(target, host.folder(name).join("link")).unwrap();
            host.release(name, "1.0.0", "", &[]);
        }
        for (name, part) in [("dots", ".."), ("git", ".Git")] {
            host.release(name, "1.0.0", "", &[]);
            host.within(name, &format!(
                "tree=$(git rev-parse HEAD:lib/{OWNER}/{name}); manifest=$(git rev-parse HEAD:sml.pkg)
                 for part in {part} {name} words example.com; do tree=$(printf '040000 tree %s\\t%s\\n' $tree $part | git mktree); done
                 tree=$(printf '040000 tree %s\\tlib\\n100644 blob %s\\tsml.pkg\\n' $tree $manifest | git mktree)
                 git tag -f v1.0.0 $(git commit-tree -m release $tree)"
            ));
        }
        for name in ["up", "absolute", "dots", "git"] {
            assert_contains(&host.add(&project, name, &[]).expect(1), "may lead out of its folder");
        }
        host.release("needs", "1.0.0", "example.com/../.. 1.0.0", &[]);
        assert_contains(&host.add(&project, "needs", &[]).expect(1), "line 2 of its sml.pkg: expected a package's name");
        assert_eq!(contents(project.path()), before);
    }

    fn files_arrive_as_they_were_committed_and_none_can_be_run() {
        let (host, project) = (Host::new(), empty_project());
        let script = host.folder("a").join("build me.sh");
        fs::write(&script, b"\xFF$Id$\n").and_then(|()| fs::set_permissions(&script, PermissionsExt::from_mode(0o755))).unwrap();
        symlink("version", host.folder("a").join("link")).unwrap();
        symlink("./", host.folder("a").join("here")).unwrap();
        host.release("a", "1.0.0", "", &[(".gitattributes", "*.sh ident eol=crlf")]);
        host.add(&project, "a", &[]).expect(0);
        let script = project.path().join("lib").join(OWNER).join("a/build me.sh");
        assert_eq!((fs::read(&script).unwrap(), script.metadata().unwrap().permissions().mode() & 0o111), (b"\xFF$Id$\n".into(), 0));
        assert_eq!(read(&project, &format!("lib/{OWNER}/a/here/link")), "1.0.0");
    }

    fn a_fetch_that_is_interrupted_or_fails_leaves_the_project_as_it_was() {
        let (host, project) = (Host::new(), empty_project());
        host.release("a", "1.0.0", "", &[]);
        host.add(&project, "a", &[]).expect(0);
        host.release("a", "1.1.0", &format!("{OWNER}/b 1.0.0"), &[]);
        let before = contents(project.path());
        assert_contains(&host.add(&project, "a", &[]).expect(1), "cannot fetch `example.com/words/b 1.0.0`");
        host.release("b", "1.0.0", "", &[]);
        let tools = folder_with(&[("git", "#!/bin/sh\ncase \"$*\" in clone*words/b*) kill -TERM $PPID; esac; PATH=${PATH#*:} exec git \"$@\"")]);
        run(Command::new("chmod").arg("+x").arg(tools.path().join("git"))).expect(0);
        let path = format!("{}:{}", tools.path().display(), std::env::var("PATH").unwrap());
        let mut add = smelt(project.path());
        host.serve(&mut add).env("PATH", path).env("TMPDIR", project.path()).args(["add", &format!("{OWNER}/a")]);
        assert_eq!(run(&mut add).status, None);
        assert_eq!(contents(project.path()), before);
    }

    fn an_installation_that_fails_half_way_is_taken_back() {
        let (host, project) = (Host::new(), empty_project());
        host.release("a", "1.0.0", "", &[]);
        host.add(&project, "a", &[]).expect(0);
        host.release("b", "1.0.0", "", &[]);
        host.release("a", "1.1.0", "other.example/words/b 1.0.0", &[]);
        fs::write(project.path().join("lib/other.example"), "in the way").unwrap();
        let before = contents(project.path());
        let mut add = smelt(project.path());
        host.serve(&mut add).env("GIT_CONFIG_COUNT", "2").env("GIT_CONFIG_VALUE_1", "https://other.example/words/");
        add.env("GIT_CONFIG_KEY_1", format!("url.{}/.insteadOf", host.0.path().display()));
        assert_contains(&run(add.args(["add", &format!("{OWNER}/a")])).expect(1), "cannot install packages");
        assert_eq!(contents(project.path()), before);
    }

    fn any_bytes_are_a_manifest_or_a_located_error() {
        let original = format!("package a.b/c/d\nrequire {{\n  e.f/g/h@2 2.0.0-x+y #{}\n  i.j/k/l 1.0.0\n}}\n", "0".repeat(40));
        let extra = Manifest::parse(b"require { m.n/o/p 1.0.0 }").unwrap().requirements.remove(0);
        let (mut random, mut accepted) = (fastrand::Rng::with_seed(17), 0);
        for _ in 0..20_000 {
            let mut text = original.clone().into_bytes();
            let start = random.usize(..text.len());
            let end = (start + random.usize(..6)).min(text.len());
            text.splice(start..end, Vec::from_iter((0..random.usize(..3)).map(|_| *random.choice(b"{}#@/. \t\r\na1\xFF").unwrap())));
            match Manifest::parse(&text) {
                Ok(manifest) => {
                    assert_eq!(manifest.with(&extra).unwrap().requirements.len(), manifest.requirements.len() + 1);
                    accepted += 1;
                }
                Err(error) => assert!(text.get(error.place.unwrap()).is_some()),
            }
        }
        assert!(accepted > 100);
    }
}
