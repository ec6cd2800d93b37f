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
