//! Stand-ins for the stages that are not written yet.

pub mod frontend {
    use smelt_sml_core::{Program, Sources};
    use smelt_sml_frontend::{diagnostic::Diagnostic, project};

    pub struct Compilation {
        pub sources: Sources,
        pub diagnostics: Vec<Diagnostic>,
        pub program: Option<Program>,
    }

    pub fn compile(options: &project::Options) -> Compilation {
        let (mut sources, mut diagnostics) = (Sources::new(), vec![]);
        project::load(options, &mut sources, &mut diagnostics);
        Compilation { sources, diagnostics, program: None }
    }
}

#[allow(dead_code)]
pub mod backend {
    pub struct Options {
        pub cpu: String,
        pub debug_info: bool,
        pub verify: bool,
        pub deferred_spill: bool,
        pub listing: bool,
    }

    pub struct Output {
        pub object: Vec<u8>,
        pub listing: Option<String>,
        pub stats: Vec<(&'static str, u64)>,
    }

    pub fn compile(_: &smelt_sml_ssa::ir::Program, _: &smelt_sml_core::Sources, _: &Options) -> Output {
        unimplemented!("the back end")
    }
}
