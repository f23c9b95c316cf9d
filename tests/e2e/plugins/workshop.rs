//! A plugin author's folder, far from the checkout, and the commands that they run in it.

use std::fs;
use std::path::{Path, PathBuf};

use tempfile::TempDir;
use tokio::process::Command;
use tokio::sync::OnceCell;

pub struct Workshop {
    folder: TempDir,
    variables: Vec<(&'static str, String)>,
    home: PathBuf,
}

impl Workshop {
    /// One with no toolchain but those that the machine has.
    pub fn new() -> Self {
        let folder = tempfile::tempdir().unwrap();
        Self { home: folder.path().join("home"), folder, variables: Vec::new() }
    }

    /// One that need not compile the interpreter if another test has.
    pub fn interpreting() -> Self {
        let workshop = Self::new();
        crate::support::share_compiled_plugins(&workshop.home);
        workshop
    }

    /// One with the toolchain for `language`, which is installed if need be.
    pub async fn with(language: &str) -> Self {
        let output = Command::new(checkout("scripts/plugin-toolchains")).arg(language).output().await.unwrap();
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
        Self::new().searching(String::from_utf8(output.stdout).unwrap().trim())
    }

    pub fn searching(self, search_path: &str) -> Self {
        self.with_variable("PATH", search_path)
    }

    pub fn with_variable(mut self, name: &'static str, value: &str) -> Self {
        self.variables.push((name, value.into()));
        self
    }

    pub fn sharing_home(self, home: &Path) -> Self {
        Self { home: home.to_owned(), ..self }
    }

    pub fn path(&self, file: &str) -> PathBuf {
        self.folder.path().join(file)
    }

    pub fn read(&self, file: &str) -> Vec<u8> {
        fs::read(self.path(file)).unwrap()
    }

    pub fn write(&self, file: &str, content: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(file).parent().unwrap()).unwrap();
        fs::write(self.path(file), content).unwrap();
    }

    /// Runs `kashsearch`, and gives its stdout or else its exit code and all that it printed.
    pub async fn kashsearch(&self, arguments: &[&str]) -> Result<String, String> {
        self.run(env!("CARGO_BIN_EXE_kashsearch"), arguments).await
    }

    pub async fn plugin(&self, arguments: &[&str]) -> Result<String, String> {
        self.kashsearch(&[&["plugin"], arguments].concat()).await
    }

    /// Builds the plugin `name` in the folder of that name.
    pub async fn build(&self, name: &str) -> Vec<u8> {
        self.plugin(&["build", name]).await.unwrap_or_else(|error| panic!("{error}"));
        self.read(&format!("{name}/{name}.wasm"))
    }

    async fn run(&self, program: &str, arguments: &[&str]) -> Result<String, String> {
        let mut command = Command::new(program);
        command
            .args(arguments)
            .current_dir(&self.folder)
            .envs(self.variables.clone())
            .env("KASHSEARCH_HOME", &self.home);
        // Shared and kept, since the SDK's dependencies take a minute to compile.
        command.env("CARGO_TARGET_DIR", Path::new(env!("CARGO_TARGET_TMPDIR")).join("guests"));
        let output = command.output().await.unwrap();
        let text = |bytes| {
            let text = String::from_utf8(bytes).unwrap().replace(self.home.to_str().unwrap(), "HOME");
            // Whether this is shown depends on how busy the machine is.
            Vec::from_iter(text.lines().filter(|line| !line.starts_with("Compiling."))).join("\n")
        };
        if output.status.success() {
            Ok(text(output.stdout))
        } else {
            Err(format!("{}: {}", output.status, text([output.stdout, output.stderr].concat())))
        }
    }
}

pub fn checkout(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../..").join(path)
}

/// The content of a file in `tests/plugins`.
pub fn fixture(file: &str) -> Vec<u8> {
    fs::read(checkout("tests/plugins").join(file)).unwrap()
}

/// `tests/plugins/probe`, built against today's SDK.
pub async fn probe() -> &'static [u8] {
    static PROBE: OnceCell<Vec<u8>> = OnceCell::const_new();
    let build = async || {
        let workshop = Workshop::with("rust").await;
        workshop.plugin(&["new", "probe", "--lang", "rust"]).await.unwrap();
        for file in ["probe/plugin.toml", "probe/src/lib.rs"] {
            workshop.write(file, fixture(file));
        }
        workshop.build("probe").await
    };
    PROBE.get_or_init(build).await
}

/// `tests/plugins/bare`, which is plain C.
pub async fn bare() -> Vec<u8> {
    let workshop = Workshop::with("c").await;
    for file in ["bare/plugin.toml", "bare/plugin.c"] {
        workshop.write(file, fixture(file));
    }
    let compile =
        "cc --target=wasm32-freestanding -O2 -nostdlib -mbulk-memory -Wl,--no-entry -o bare/module.wasm bare/plugin.c";
    workshop.run("python-zig", &Vec::from_iter(compile.split(' '))).await.unwrap();
    workshop.build("bare").await
}
