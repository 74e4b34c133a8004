//! The source keeps to the order of its modules.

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
