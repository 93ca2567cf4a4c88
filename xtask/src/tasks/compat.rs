//! `compat`: whether the examples of the last release's docs still work.

use anyhow::{Context, Result};
use xshell::cmd;

use crate::project::Project;

/// The commit of the last release. Each release moves it on.
const RELEASED_COMMIT: &str = "c41639d";
/// What the released `docs/library.md` tells users to depend on, with the features.
const DEPENDENCIES: [(&str, &str); 4] =
    [("search-core", "[]"), ("puzzles", r#"["rayon"]"#), ("graphs", "[]"), ("grids", "[]")];

pub(crate) fn compat(project: &Project) -> Result<()> {
    let shell = &project.shell;
    let root = shell.current_dir();
    let folder = project.target.join("compat");
    shell.remove_path(&folder)?;
    let pages =
        cmd!(shell, "git ls-tree -r --name-only {RELEASED_COMMIT} README.md docs")
            .read()
            .with_context(|| format!("the history lacks the released commit {RELEASED_COMMIT}"))?;

    // A crate outside the workspace, so that it gets only the features that it asks for.
    let mut manifest =
        "[workspace]\n[package]\nname = 'compat'\nedition = '2024'\n[dependencies]\n".to_owned();
    for (name, features) in DEPENDENCIES {
        let path = root.join("crates").join(name);
        manifest += &format!("{name} = {{ path = {path:?}, features = {features} }}\n");
    }
    let mut library = String::new();
    for (number, page) in pages.lines().filter(|page| page.ends_with(".md")).enumerate() {
        let text = cmd!(shell, "git show {RELEASED_COMMIT}:{page}").read()?;
        shell.write_file(folder.join(page), text)?;
        library += &format!("#[doc = include_str!(\"../{page}\")]\npub struct Page{number};\n");
    }
    shell.write_file(folder.join("Cargo.toml"), manifest)?;
    shell.write_file(folder.join("src/lib.rs"), library)?;
    shell.copy_file("Cargo.lock", &folder)?;

    cmd!(shell, "cargo test --doc --manifest-path {folder}/Cargo.toml").run()?;
    cmd!(
        shell,
        "cargo test --locked --package fgh --test command each_example_prints_what_it_shows"
    )
    .env("FGH_RELEASED_DOCS", &folder)
    .run()?;
    Ok(())
}
