//! The errors that end a command, and the exit code of each.

use std::fmt;

pub type Result<T, E = Error> = std::result::Result<T, E>;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// Faults in the project's files.
    #[error("{}", .0.iter().map(Problem::to_string).collect::<Vec<_>>().join("\n\n"))]
    Invalid(Vec<Problem>),
    #[error("error: {0}")]
    Usage(String),
    /// The build failed, there is no browser, a file cannot be written.
    #[error("error: {0:#}")]
    Environment(#[from] anyhow::Error),
}

impl Error {
    /// For a place that says "error" itself.
    pub fn message(&self) -> String {
        self.to_string().trim_start_matches("error: ").to_owned()
    }

    pub fn exit_code(&self) -> u8 {
        match self {
            Self::Invalid(_) | Self::Usage(_) => 2,
            Self::Environment(_) => 3,
        }
    }
}

impl From<Problem> for Error {
    fn from(problem: Problem) -> Self {
        Self::Invalid(vec![problem])
    }
}

/// One fault in a file that a user wrote. Lines and columns count from 1.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Problem {
    pub file: String,
    pub line: u32,
    pub column: u32,
    pub message: String,
    /// The text of that line.
    pub source: String,
}

impl fmt::Display for Problem {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        const SHOWN: usize = 160;
        let Self { file, line, column, message, source } = self;
        write!(f, "error: {file}:{line}:{column}: {message}")?;
        let indent = (*column as usize).saturating_sub(1);
        if source.trim().is_empty() || indent > SHOWN {
            return Ok(());
        }
        let source: String = source.chars().take(SHOWN).map(|c| if c.is_control() { ' ' } else { c }).collect();
        write!(f, "\n{line:>4} │ {source}\n     │ {:indent$}^", "")
    }
}
