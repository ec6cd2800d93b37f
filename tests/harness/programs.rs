//! Whole programs: each `NAME.ok` under `tests/programs` and `examples` is what `NAME.mlb` or `NAME.sml`
//! must print, on standard output and error together. A `NAME.c` beside it is linked in.
//!
//! Each is built optimised and with `-O0`, both under `--verify`, and run in an empty folder. The optimised
//! one runs again with a collection every few allocations; one that prints a backtrace does so at both levels,
//! and then with a collection at every check. Comments in the program can adjust this:
//!
//! - `(* test flags: -default-type int64 *)` adds options for the compiler;
//! - `(* test arguments: a 'b c' *)` gives the program arguments;
//! - `(* test status: 1 *)` expects another exit status than 0;
//! - `(* test stress: 1000000 *)` sets `SMELT_GC_STRESS`, for a program that the default would slow too much.

use crate::support::{directive, files_under, run, smelt, test_name};
use libtest_mimic::{Failed, Trial};
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use tempfile::TempDir;

const STRESS_BYTES: &str = "4096";
/// Of the output from its first wrong line on: enough for a sanitizer's report, which may not come again.
const SHOWN_LINES: usize = 60;

pub fn trials() -> Vec<Trial> {
    let answers = ["tests/programs", "examples"]
        .into_iter()
        .flat_map(|folder| files_under(folder, &["ok"]));
    let both_levels = answers.flat_map(|answer| [(answer.clone(), "-O2"), (answer, "-O0")]);
    both_levels
        .map(|(answer, level)| {
            Trial::test(format!("{} {level}", test_name(&answer)), move || {
                check(&answer, level, &[])
            })
        })
        .collect()
}

pub fn check(answer: &Path, level: &str, more_arguments: &[String]) -> Result<(), Failed> {
    check_with(answer, level, more_arguments, |executable| Command::new(executable))
}

/// `start` gives the command that runs an executable.
pub fn check_with(
    answer: &Path,
    level: &str,
    more_arguments: &[String],
    start: fn(&Path) -> Command,
) -> Result<(), Failed> {
    let built = Built::new(answer, level, more_arguments)?;
    let stresses = if String::from_utf8_lossy(&built.expected).contains("  raised in ") {
        vec![built.stress_bytes(), "0".to_owned()]
    } else {
        Vec::from_iter((level != "-O0").then(|| built.stress_bytes()))
    };
    built.run(start(&built.executable()), &[])?;
    for bytes in stresses {
        built.run(start(&built.executable()), &[("SMELT_GC_STRESS", bytes)])?;
    }
    Ok(())
}

/// A program's executable, and what it must print.
pub struct Built {
    source: PathBuf,
    expected: Vec<u8>,
    scratch: TempDir,
}

impl Built {
    pub fn new(answer: &Path, level: &str, more_arguments: &[String]) -> Result<Built, Failed> {
        let beside = |extension| Some(answer.with_extension(extension)).filter(|file| file.exists());
        let built = Built {
            source: beside("mlb")
                .or(beside("sml"))
                .ok_or("there is no program beside the expected output")?,
            expected: fs::read(answer)?,
            scratch: TempDir::new()?,
        };
        let mut compile = smelt(built.source.parent().unwrap());
        compile
            .args(["build", "--verify", level, "--default-ann", "allowFFI true", "-o"])
            .arg(built.executable());
        compile.args(more_arguments);
        run(compile
            .args(directive(&built.source, "flags"))
            .arg(built.source.file_name().unwrap())
            .args(beside("c")))
        .expect(0);
        Ok(built)
    }

    pub fn executable(&self) -> PathBuf {
        self.scratch.path().join("program")
    }

    pub fn stress_bytes(&self) -> String {
        directive(&self.source, "stress")
            .pop()
            .unwrap_or(STRESS_BYTES.to_owned())
    }

    /// `program` starts the executable, which gets these environment variables.
    pub fn run(&self, mut program: Command, settings: &[(&str, String)]) -> Result<(), Failed> {
        let status = directive(&self.source, "status")
            .first()
            .map_or(Ok(0), |status| status.parse())?;
        let folder = TempDir::new()?;
        program
            .current_dir(&folder)
            .args(directive(&self.source, "arguments"))
            .env_remove("SMELT_GC_STRESS");
        let outcome = run(program.envs(settings.iter().cloned()));
        let when = String::from_iter(settings.iter().map(|(name, value)| format!("with {name}={value}: ")));
        if let Some(difference) = first_difference(&self.expected, &outcome.output) {
            return Err(format!("{when}{difference}\nexit status: {:?}", outcome.status).into());
        }
        if outcome.status != Some(status) {
            return Err(format!("{when}exit status {:?} instead of {status}", outcome.status).into());
        }
        Ok(())
    }
}

fn first_difference(expected: &[u8], actual: &[u8]) -> Option<String> {
    let lines = |text: &[u8]| -> Vec<String> {
        let lines = text
            .split_inclusive(|&byte| byte == b'\n')
            .map(|line| line.escape_ascii().to_string());
        lines.chain(["(the end)".to_owned()]).collect()
    };
    let (expected, actual) = (lines(expected), lines(actual));
    let index = expected.iter().zip(&actual).position(|(want, got)| want != got)?;
    let from_there = actual[index..actual.len().min(index + SHOWN_LINES)].join("\n          ");
    let (number, want) = (index + 1, &expected[index]);
    Some(format!(
        "line {number} differs\nexpected: {want}\n  actual: {from_there}"
    ))
}
