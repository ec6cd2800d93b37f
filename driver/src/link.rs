//! Links a compiled program with the runtime and the user's C, through the system's C compiler.
//!
//! No shell is involved, and no file name can pass for an option.

use crate::cli::Compile;
use crate::failure::{Failure, Result, tell};
use crate::header;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use tempfile::TempDir;

/// An executable in a folder that is removed when this is dropped.
pub struct Linked {
    pub path: PathBuf,
    _scratch: TempDir,
}

pub fn link(object: &[u8], options: &Compile) -> Result<Linked> {
    let scratch = tempfile::Builder::new().prefix("smelt").tempdir();
    let scratch = scratch.map_err(|error| Failure::io("write in", &std::env::temp_dir(), &error))?;
    let put = |name: &str, bytes: &[u8]| {
        let path = scratch.path().join(name);
        fs::write(&path, bytes).map_err(|error| Failure::io("write", &path, &error)).map(|()| path)
    };
    let mut objects = vec![put("program.o", object)?];
    for (index, input) in options.c_inputs().enumerate() {
        fs::metadata(input).map_err(|error| Failure::io("read", input, &error))?;
        if !input.extension().is_some_and(|extension| ["c", "s", "S"].iter().any(|source| extension == *source)) {
            objects.push(as_operand(input));
            continue;
        }
        for (name, text) in header::INCLUDES {
            put(name, text.as_bytes())?;
        }
        let object = scratch.path().join(format!("{index}.o"));
        let mut command = compiler(options);
        command.args(["-c", "-O2", "-fno-strict-aliasing", "-fPIE", "-idirafter"]).arg(scratch.path());
        command.args(options.c.cc_opt.iter()).args(options.debug_info.then_some("-g"));
        run(command.arg("-o").arg(&object).arg(as_operand(input)), &format!("compile `{}`", input.display()), options)?;
        objects.push(object);
    }
    let path = scratch.path().join("program");
    let mut command = compiler(options);
    command.arg("-o").arg(&path).args(objects).arg(put("libsmelt.a", smelt_sml_runtime::ARCHIVE)?);
    if !options.c.link_opt.iter().any(|option| matches!(option.as_str(), "-static" | "-static-pie" | "-no-pie")) {
        command.arg("-pie");
    }
    command.args(["-Wl,--gc-sections", "-Wl,-z,noexecstack"]).args(&options.c.link_opt);
    let is_static = options.c.link_opt.iter().any(|option| matches!(option.as_str(), "-static" | "-static-pie"));
    command.args(["-Wl,--as-needed", "-lm", if is_static { "-lgmp" } else { "-l:libgmp.so.10" }]);
    run(&mut command, "link the program", options)?;
    Ok(Linked { path, _scratch: scratch })
}

/// A relative path that starts with `-` or `@` would mean something else to `cc`.
fn as_operand(path: &Path) -> PathBuf {
    Path::new(".").join(path)
}

/// As in MLton, the compiler may be given with arguments, such as `ccache gcc`.
fn compiler(options: &Compile) -> Command {
    let given = options.c.cc.as_str();
    if Path::new(given).is_file() {
        return Command::new(given);
    }
    let mut words = given.split_whitespace();
    let mut command = Command::new(words.next().unwrap_or("cc"));
    command.args(words);
    command
}

fn run(command: &mut Command, job: &str, options: &Compile) -> Result {
    if options.verbose > 0 {
        tell(&format!("{command:?}\n"));
    }
    let output = command.output().map_err(|error| {
        Failure::io("run", command.get_program().as_ref(), &error)
            .hint("smelt links with a C compiler: install gcc or clang, or name one with `-cc`")
    })?;
    let said = String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned();
    if output.status.success() {
        tell(&said);
        return Ok(());
    }
    let failure = Failure::new(format!("`{}` could not {job} ({})\n{}", options.c.cc, output.status, said.trim_end()));
    Err(if said.contains("undefined reference") || said.contains("undefined symbol") {
        failure.hint("each `_import` needs a definition: add its .c, .o or .a file, or a `-link-opt -lname`")
    } else {
        failure
    })
}
