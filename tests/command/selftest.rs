//! `selftest`, on two drivers that share no code.

use crate::{Folder, Outcome};

fn assert_passes(outcome: &Outcome) -> serde_json::Value {
    assert_eq!(outcome.status, Some(0), "{}{}", outcome.stdout, outcome.stderr);
    let json = outcome.json();
    for entry in json.as_array().unwrap() {
        assert!(
            entry["checks"].as_u64().unwrap() >= 40 && entry["failed"] == serde_json::json!([])
        );
        assert!(["adapter", "backend", "driver"].iter().all(|key| entry[key].is_string()));
    }
    json[0].clone()
}

#[test]
fn the_usual_adapter_passes() {
    let folder = Folder::new();
    let mut command = folder.command("selftest --json");
    // OpenGL would run the same compiler again.
    if cfg!(target_os = "linux") {
        command.env("WGPU_BACKEND", "vulkan");
    }
    assert_passes(&command.output().unwrap().into());
    folder.cellscope("selftest --adapter nonesuch").assert_refused(1, &["nonesuch"]);
}

#[cfg(target_os = "linux")]
#[test]
fn swiftshader_passes() {
    let driver = ["/usr/lib", "/usr/lib64"]
        .iter()
        .flat_map(|folder| {
            ["chromium", "chromium-browser"]
                .map(|it| format!("{folder}/{it}/vk_swiftshader_icd.json"))
        })
        .find(|path| std::path::Path::new(path).exists())
        .expect("this test needs Chromium's SwiftShader, which scripts/test.sh installs");
    let mut command = Folder::new().command("selftest --json --adapter swiftshader");
    command.current_dir("/").env("VK_ICD_FILENAMES", driver).env("WGPU_BACKEND", "vulkan");
    let entry = assert_passes(&command.output().unwrap().into());
    assert_eq!(entry["backend"], "vulkan");
}
