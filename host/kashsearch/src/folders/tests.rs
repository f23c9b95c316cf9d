use std::os::unix::fs::symlink;

use expect_test::expect;

use super::*;

/// A working directory that holds the state folder, beside a granted folder and one that is not.
fn tree() -> (tempfile::TempDir, Folders, impl Fn(Result<PathBuf, FileError>) -> String) {
    let guard = tempfile::tempdir().unwrap();
    let root = dunce::canonicalize(guard.path()).unwrap();
    for folder in ["work", "work/state/profiles", "granted", "work-other"] {
        fs::create_dir_all(root.join(folder)).unwrap();
        fs::write(root.join(folder).join("a.txt"), "theirs").unwrap();
    }
    symlink(root.join("work-other"), root.join("work/out")).unwrap();
    symlink(root.join("work-other/new.txt"), root.join("work/dangling")).unwrap();
    let config =
        Config { home: Some(root.join("work/state")), allow_dirs: vec![root.join("granted")], ..Config::default() };
    let folders = Folders::new(&config, &root.join("work"));
    let show = move |result: Result<PathBuf, FileError>| {
        let text = result.map_or_else(|error| error.to_string(), |path| path.display().to_string());
        text.replace(root.to_str().unwrap(), "")
    };
    (guard, folders, show)
}

#[test]
fn reading_stays_within_the_grants() {
    let (_tree, folders, show) = tree();
    let paths = ["a.txt", "../granted/a.txt", "../work-other/a.txt", "out/a.txt", "state/profiles/a.txt", "none", "."];
    expect![[r#"
        /work/a.txt
        /granted/a.txt
        "../work-other/a.txt" is outside the allowed folders; grant its folder with --allow-dir
        "out/a.txt" is outside the allowed folders; grant its folder with --allow-dir
        "/work/state/profiles/a.txt" is KashSearch's own state, which no grant covers
        "/work/none": No such file or directory (os error 2)
        "/work" is not a file"#]]
    .assert_eq(&paths.map(|path| show(folders.readable(path))).join("\n"));
    assert!(matches!(folders.browsable("a.txt".as_ref()), Err(FileError::Outside(_))));
}

#[test]
fn writing_stays_within_the_grants() {
    let (tree, folders, show) = tree();
    for path in ["out/new.txt", "dangling", "none/../../work-other/new.txt"] {
        assert!(matches!(folders.write(path, b"ours"), Err(FileError::Outside(_))), "{path}");
    }
    assert!(!tree.path().join("work-other/new.txt").exists());
    assert_eq!(show(folders.write("deep/er/new.txt", b"ours")), "/work/deep/er/new.txt");
}

#[test]
fn only_what_was_saved_and_left_unchanged_is_replaced() {
    let (_tree, folders, _) = tree();
    assert!(matches!(folders.write("a.txt", b"ours"), Err(FileError::Foreign(_))));
    folders.write("b.txt", b"first").unwrap();
    let saved = folders.write("b.txt", b"second").unwrap();
    assert_eq!(fs::read(&saved).unwrap(), b"second");
    fs::write(&saved, "edited").unwrap();
    assert!(matches!(folders.write("b.txt", b"third"), Err(FileError::Foreign(_))));
    assert_eq!(fs::read(&saved).unwrap(), b"edited");
}

#[test]
fn the_root_is_never_granted_by_being_the_working_directory() {
    let (tree, _, _) = tree();
    let refusal = Folders::new(&Config::default(), "/".as_ref()).readable(tree.path().join("work/a.txt"));
    assert!(matches!(refusal, Err(FileError::Outside(_))));
}

#[test]
fn the_home_folder_and_those_above_it_are_never_granted_by_being_the_working_directory() {
    let (tree, _, _) = tree();
    let (work, file) = (tree.path().join("work"), tree.path().join("work/a.txt"));
    let readable =
        |working: &Path, home: &Path| Folders::for_user(&Config::default(), working, Some(home)).readable(&file);
    assert!(matches!(readable(&work, &work), Err(FileError::Outside(_))));
    assert!(matches!(readable(tree.path(), &work), Err(FileError::Outside(_))));
    assert!(readable(&work, tree.path()).is_ok());
}

#[test]
fn dot_files_are_read_only_under_an_explicit_grant() {
    let (tree, folders, _) = tree();
    for name in ["work/.env", "work/deep/.ssh/id", "granted/.env"] {
        files::create(&tree.path().join(name), b"key", Access::Owner).unwrap();
    }
    symlink(tree.path().join("work/.env"), tree.path().join("work/notes.txt")).unwrap();
    for path in [".env", "deep/.ssh/id", "notes.txt"] {
        assert!(matches!(folders.readable(path), Err(FileError::Hidden(_))), "{path}");
    }
    assert!(folders.readable("../granted/.env").is_ok());
}

#[test]
fn only_data_is_saved_and_never_where_it_would_be_obeyed() {
    let (tree, mut folders, _) = tree();
    folders.plugins.push(folders.working.join("tools"));
    for path in ["conftest.py", "Makefile", "notes.md.sh"] {
        assert!(matches!(folders.write(path, b"ours"), Err(FileError::NotData(_))), "{path}");
    }
    let sensitive = [
        "CLAUDE.md",
        "docs/claude.local.MD",
        "AGENTS.override.md",
        "rust.instructions.md",
        "opencode.json",
        "tools/notes.txt",
        "../granted/.claude/settings.local.json",
    ];
    for path in sensitive {
        assert!(matches!(folders.write(path, b"ours"), Err(FileError::Sensitive(_))), "{path}");
    }
    assert!(!tree.path().join("granted/.claude").exists());
    for path in ["agents.csv", "claude-pricing.md", "../granted/Notes.TXT"] {
        assert!(folders.write(path, b"ours").is_ok(), "{path}");
    }
}

#[test]
fn a_recording_is_read_from_the_store_a_granted_folder_or_where_the_user_named_it() {
    let (_tree, mut folders, _) = tree();
    let is_replayable = |folders: &Folders, path: &str| folders.replayable(path.as_ref()).is_ok();
    assert!(is_replayable(&folders, "flow.json") && is_replayable(&folders, "state/recordings/flow.json"));
    assert!(!is_replayable(&folders, "../work-other/flow.json") && !is_replayable(&folders, ".claude/settings.json"));
    folders.grant_recording("../work-other/flow.json".as_ref());
    assert!(is_replayable(&folders, "../work-other/flow.json") && !is_replayable(&folders, "../work-other/b.json"));
}
