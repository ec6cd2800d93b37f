//! Whole programs again, with the collector, the stack, start-up and the workers built under sanitizers. Those objects
//! come before the runtime's archive, and so replace its members.

use crate::programs::check;
use crate::support::{files_under, root, run, test_name};
use libtest_mimic::Trial;
use smelt_sml_runtime::recipe::{self, Flavour};
use std::env::consts::ARCH;
use std::fs;
use std::path::Path;
use std::process::Command;
use std::sync::OnceLock;
use std::thread;

const FOLDERS: [&str; 5] = ["gc", "stack", "start", "debug", "parallel"];
/// These need symbols that only some programs define.
const ON_DEMAND: [&str; 2] = ["start/library.c", "debug/counts.c"];
/// The thread sanitizer does not always leave enough addresses for the stacks of many more.
const MOST_WORKERS: usize = 4;

/// Looking for leaks needs ptrace, which containers often forbid, and the runtime frees nothing at exit. The thread
/// sanitizer does not see compiled code's synchronisation, so it is to ignore what that code asks of the C library.
const DEFAULTS: &str = r#"
const char *__asan_default_options(void) { return "detect_leaks=0"; }
const char *__tsan_default_options(void) { return "halt_on_error=1:ignore_interceptors_accesses=1:handle_segv=0:report_signal_unsafe=0:die_after_fork=0:atexit_sleep_ms=0"; }
"#;

struct Sanitizer {
    programs: &'static str,
    checks: &'static str,
    flavour: Flavour,
    /// For the compiler, to link the sanitized objects.
    arguments: OnceLock<Vec<String>>,
}

static SANITIZERS: [Sanitizer; 2] = [
    Sanitizer {
        programs: "tests/programs/runtime",
        checks: "address,undefined",
        flavour: Flavour::Sequential,
        arguments: OnceLock::new(),
    },
    Sanitizer {
        programs: "tests/programs/parallel",
        checks: "thread",
        flavour: Flavour::Parallel,
        arguments: OnceLock::new(),
    },
];

impl Sanitizer {
    fn build(&self) -> Vec<String> {
        let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join(format!("sanitized-{:?}", self.flavour));
        fs::create_dir_all(&folder).unwrap();
        fs::write(folder.join("abi.h"), smelt_sml_runtime::ABI_HEADER).unwrap();
        fs::write(folder.join("defaults.c"), DEFAULTS).unwrap();
        let (sanitize, runtime) = (format!("-fsanitize={}", self.checks), root().join("runtime/c"));
        let mut compile = Command::new("cc");
        compile.current_dir(&folder);
        compile.args(["-r", "-o", "runtime.o", "-O1", "-fPIC", "-D_GNU_SOURCE", "defaults.c"]);
        compile.args([&sanitize, "-fno-sanitize-recover=all", "-fno-strict-aliasing", "-I."]);
        compile.args(self.flavour.flags(ARCH));
        compile.arg("-I").arg(&runtime).arg("-I").arg(runtime.join(ARCH));
        let sources = FOLDERS
            .iter()
            .flat_map(|name| files_under(&format!("runtime/c/{name}"), &["c"]));
        let is_wanted = |source: &Path| {
            let path = source.strip_prefix(&runtime).unwrap().to_str().unwrap();
            recipe::is_compiled(path, ARCH, self.flavour) && !ON_DEMAND.contains(&path)
        };
        run(compile.args(sources.filter(|source| is_wanted(source)))).expect(0);
        vec![
            folder.join("runtime.o").display().to_string(),
            format!("--link-opt={sanitize}"),
            format!(
                "--runtime=procs {}",
                thread::available_parallelism().unwrap().get().clamp(2, MOST_WORKERS)
            ),
        ]
    }
}

fn flavour_of(answer: &Path) -> Flavour {
    let source = fs::read_to_string(answer.with_extension("sml")).unwrap_or_default();
    Flavour::of(source.contains("ForkJoin.par"))
}

pub fn trials() -> Vec<Trial> {
    let trials_of = |sanitizer: &'static Sanitizer| {
        files_under(sanitizer.programs, &["ok"])
            .into_iter()
            .filter(|answer| sanitizer.flavour == flavour_of(answer))
            .map(move |answer| {
                Trial::test(format!("{} sanitized", test_name(&answer)), move || {
                    check(&answer, "-O2", sanitizer.arguments.get_or_init(|| sanitizer.build()))
                })
            })
    };
    SANITIZERS.iter().flat_map(trials_of).collect()
}
