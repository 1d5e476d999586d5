//! A session as written, with the files that it names found and checked.

use std::path::PathBuf;

use backlot_transport::spec::SessionSpec;

use super::Loader;
use crate::yaml::Document;

#[derive(Debug, Clone, Default)]
pub struct Session {
    /// Its `file` paths are absolute.
    pub spec: SessionSpec,
    pub handlers: Option<PathBuf>,
    /// The session file and every file that it names.
    pub files: Vec<PathBuf>,
}

impl Loader<'_> {
    pub(super) fn project_session(&mut self) -> Option<Session> {
        let document = self.read(self.project.run.session.as_ref()?)?;
        let spec = document.typed(&document.root, &mut self.problems)?;
        let mut session = self.session(&document, spec);
        session.files.push(document.source.path.clone());
        Some(session)
    }

    pub(super) fn session(&mut self, document: &Document, mut spec: SessionSpec) -> Session {
        let mut files = Vec::new();
        let mut find = |typed: &str| {
            let path = document.source.sibling(typed);
            if !path.is_file() {
                let message = format!("there is no file `{typed}`; paths are relative to the file that names them");
                self.problems.push(document.source.problem_at_text(typed, message));
            }
            files.push(path.clone());
            path
        };
        let handlers = spec.handlers.as_deref().map(&mut find);
        for file in spec.files_mut() {
            *file = find(file).to_string_lossy().into_owned();
        }
        Session { spec, handlers, files }
    }
}
