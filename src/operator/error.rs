//! Why an operation gave no test.

use crate::drivers::webdriver::proxy::StartError;
use crate::engine::Fault;
use crate::language_model::ModelError;

/// Why an operation gave no test. A page's words in it are on one line each.
#[derive(Debug, thiserror::Error)]
pub(crate) enum OperateError {
    #[error("the goal {0}")]
    Goal(String),
    #[error("`{0}` is no address of a page; start it with http://, https:// or file://")]
    Address(String),
    #[error(
        "the goal names {{{0}}}, and that environment variable is not set; set it, or leave out the braces"
    )]
    Variable(String),
    #[error("nothing on the page fits \"{clause}\". {remedy}. The page offers:{}", list(choices))]
    NoMatch { clause: String, remedy: &'static str, choices: Vec<String> },
    #[error(
        "\"{clause}\" fits more than one control. Say which, as in \"click Edit in the row of Ann\":{}",
        list(choices)
    )]
    Ambiguous { clause: String, choices: Vec<String> },
    #[error("{0} looks destructive, and the goal does not ask for that; name it in the goal if you mean it")]
    Destructive(String),
    #[error("{0} leaves the origin or the window where the goal started; start another goal there")]
    Leaves(String),
    #[error("the page opened a dialog that says {0}; end the goal with \"and confirm\" or \"and cancel\"")]
    Dialog(String),
    #[error(
        "it is not plain what \"{clause}\" is to type, or where. Put the text in quotes, and name one of these:{}",
        list(choices)
    )]
    Unsure { clause: String, choices: Vec<String> },
    #[error("{0} is covered, or keeps moving; have the goal close what is over it")]
    Covered(String),
    #[error("nothing changed after the step: {0}. Check that it is the control you mean")]
    NoEffect(String),
    #[error("the steps go round in a circle; name them in the goal")]
    Loop,
    #[error("the steps are done, but the page says: {0}")]
    Rejected(String),
    #[error("the page still asks for a password; check the user and the password")]
    NotSignedIn,
    #[error("the page does not show \"{0}\"; check that text, or name the steps that lead there")]
    NotShown(String),
    #[error(
        "a test could not tell whether the last step worked: {0}. End the goal with a step that shows something new"
    )]
    NothingToAssert(&'static str),
    #[error(
        "the goal was reached, but in a new browser {0}. A test must be able to run twice, so choose a goal that can"
    )]
    Replay(String),
    #[error("the limit of {0} was reached; raise {1}")]
    Limit(String, &'static str),
    #[error(
        "{0} holds work that locum did not write, or that was edited since; name another file, or delete that one"
    )]
    Occupied(std::path::PathBuf),
    #[error("`{0}` is no name of a fixture; give --fixture one such as {1}")]
    Fixture(String, &'static str),
    #[error("stopped on request")]
    Stopped,
    #[error(transparent)]
    Model(#[from] ModelError),
    #[error(transparent)]
    Driver(#[from] Fault),
    #[error(transparent)]
    Start(#[from] StartError),
    #[error(transparent)]
    Locum(#[from] crate::Error),
    #[error("a template is faulty, which is a bug in locum: {0}")]
    Template(#[from] minijinja::Error),
}

impl OperateError {
    /// Whether the operation could not be tried, as against a goal that was not reached.
    pub fn is_a_fault(&self) -> bool {
        use OperateError::{Address, Driver, Goal, Locum, Model, Start, Template, Variable};
        matches!(
            self,
            Goal(_) | Address(_) | Variable(_) | Model(_) | Driver(_) | Start(_) | Locum(_) | Template(_)
        )
    }
}

fn list(choices: &[String]) -> String {
    choices.iter().map(|choice| format!("\n  {choice}")).collect()
}
