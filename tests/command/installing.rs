//! What comes with the program.

use crate::Folder;

#[test]
fn every_shell_gets_completions() {
    let folder = Folder::new();
    for shell in ["bash", "zsh", "fish", "powershell", "elvish"] {
        let outcome = folder.cellscope(&format!("completions {shell}"));
        assert!(outcome.status == Some(0) && outcome.stdout.contains("until-stable"), "{shell}");
    }
    folder.cellscope("completions csh").assert_refused(2, &["bash"]);
}
