//! The source keeps to the order of its modules.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use crate::in_project;

/// Every file that is part of the product, with its tests cut off.
fn sources(path: &Path) -> Vec<(PathBuf, String)> {
    if path.file_stem().is_some_and(|name| name.to_string_lossy().starts_with("test")) {
        Vec::new()
    } else if path.is_dir() {
        path.read_dir().unwrap().flat_map(|entry| sources(&entry.unwrap().path())).collect()
    } else {
        let text = std::fs::read_to_string(path).unwrap();
        vec![(path.to_owned(), text.split("mod tests {").next().unwrap().to_owned())]
    }
}

#[test]
fn each_module_imports_only_those_above_it() {
    let library = std::fs::read_to_string(in_project("src/lib.rs")).unwrap();
    let declared = library.lines().filter_map(|line| line.strip_prefix("mod ")?.strip_suffix(';'));
    let modules: Vec<&str> = declared.filter(|&module| module != "testing").collect();
    assert!(modules.len() > 10);
    for (index, module) in modules.iter().enumerate() {
        let folder = in_project(&format!("src/{module}"));
        for (path, text) in
            sources(&if folder.is_dir() { folder } else { folder.with_extension("rs") })
        {
            for import in text.split("crate::").skip(1).map(|rest| rest.split(';').next().unwrap())
            {
                let names = import
                    .strip_prefix('{')
                    .map_or(vec![import], |group| group.split(',').collect());
                let is_below = |name: &str| {
                    modules[index + 1..]
                        .iter()
                        .any(|below| name.trim().split(':').next() == Some(below))
                };
                assert!(!names.into_iter().any(is_below), "{} imports {import}", path.display());
            }
        }
    }
}

/// The modules in `folder`, each with those of its siblings that it imports.
fn imports_within(folder: &Path) -> BTreeMap<String, BTreeSet<String>> {
    let words = |text: &str| -> Vec<String> {
        text.split(|c: char| !c.is_alphanumeric() && c != '_').map(str::to_owned).collect()
    };
    let name_of = |path: &Path| path.file_stem().unwrap().to_string_lossy().into_owned();
    let children: Vec<PathBuf> =
        folder.read_dir().unwrap().map(|entry| entry.unwrap().path()).collect();
    // A name that the folder's own module imports stands for the child that it comes from.
    let mut origins: BTreeMap<_, _> =
        children.iter().map(|child| (name_of(child), name_of(child))).collect();
    for statement in std::fs::read_to_string(folder.join("mod.rs")).unwrap().split(';') {
        let names = words(statement.rsplit_once("use ").map_or("", |(_, path)| path));
        if children.iter().any(|child| name_of(child) == names[0]) {
            origins.extend(names.iter().map(|name| (name.clone(), names[0].clone())));
        }
    }
    origins.retain(|name, _| !["", "self", "mod"].contains(&name.as_str()));
    let within_crate = folder.strip_prefix(in_project("src")).unwrap().iter();
    let absolute =
        within_crate.fold("crate::".to_owned(), |path, part| format!("{path}{}::", part.display()));

    let imports_of = |child: &PathBuf| {
        let mut found = BTreeSet::new();
        for (path, text) in sources(child) {
            let depth = path.strip_prefix(folder).unwrap().iter().count()
                - usize::from(name_of(&path) == "mod");
            let relative = format!(" {}", "super::".repeat(depth));
            for rest in [&absolute, &relative]
                .into_iter()
                .flat_map(|prefix| text.split(prefix.as_str()).skip(1))
            {
                let names = words(&rest[..rest.find(';').unwrap_or(rest.len())]);
                let count = if rest.starts_with('{') { names.len() } else { 1 };
                found.extend(names[..count].iter().filter_map(|name| origins.get(name).cloned()));
            }
        }
        found.remove(&name_of(child));
        (name_of(child), found)
    };
    children.iter().filter(|child| name_of(child) != "mod").map(imports_of).collect()
}

#[test]
fn no_folder_has_a_circle_of_imports() {
    let files = sources(&in_project("src"));
    let folders = files.iter().filter(|(path, _)| path.ends_with("mod.rs"));
    let mut imports_seen = 0;
    for folder in folders.map(|(path, _)| path.parent().unwrap()) {
        let mut left = imports_within(folder);
        imports_seen += left.values().map(BTreeSet::len).sum::<usize>();
        let imports_nothing_left = |left: &BTreeMap<_, BTreeSet<_>>| {
            left.iter()
                .find(|(_, imports)| imports.iter().all(|it| !left.contains_key(it)))
                .map(|(name, _)| String::clone(name))
        };
        while let Some(name) = imports_nothing_left(&left) {
            left.remove(&name);
        }
        assert!(left.is_empty(), "{} has a circle among {left:?}", folder.display());
    }
    assert!(imports_seen > 200);
}
