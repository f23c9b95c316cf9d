//! Runs the compiler for a plugin's language.

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use serde_json::Value;

use super::{Language, ProjectError, at, kit, write};
use crate::manifest::{Kind, Manifest};

const RUST_TARGET: &str = "wasm32-unknown-unknown";

struct Tool {
    name: &'static str,
    install: &'static str,
}

const CARGO: Tool = Tool { name: "cargo", install: "curl --proto '=https' -sSf https://sh.rustup.rs | sh" };
const JCO: Tool = Tool { name: "jco", install: "npm install --global @bytecodealliance/jco" };
const COMPONENTIZE_PY: Tool = Tool { name: "componentize-py", install: "pip install componentize-py" };

/// Compiles the source in `folder`, and gives the path of the module or component.
pub(super) fn compile(folder: &Path, manifest: &Manifest) -> Result<PathBuf, ProjectError> {
    let folder = &std::path::absolute(folder).map_err(at(folder))?;
    let one_file = format!("{}.js", manifest.name());
    let sources = ["Cargo.toml", "plugin.ts", "plugin.js", "plugin.py", &one_file];
    match sources.into_iter().find(|file| folder.join(file).exists()) {
        Some("Cargo.toml") => rust(folder),
        Some("plugin.py") => python(folder, manifest),
        Some(source) => javascript(folder, source, manifest),
        None => Err(ProjectError::NoSource(folder.clone())),
    }
}

fn rust(folder: &Path) -> Result<PathBuf, ProjectError> {
    let mut cargo = CARGO.command(folder)?;
    let libraries =
        Command::new("rustc").args(["--print", "target-libdir", "--target", RUST_TARGET]).current_dir(folder).output();
    if libraries.is_ok_and(|it| it.status.success() && !Path::new(String::from_utf8_lossy(&it.stdout).trim()).exists())
    {
        let install = "rustup target add wasm32-unknown-unknown";
        return Err(ProjectError::MissingTool { tool: "Rust's WebAssembly target", install });
    }
    // A plugin may take the SDK from elsewhere, as the bundled ones do.
    if std::fs::read_to_string(folder.join("Cargo.toml")).is_ok_and(|toml| toml.contains(kit::FOLDER)) {
        kit::unpack_sdk(folder, Language::Rust)?;
    }
    cargo.args(["build", "--lib", "--release", "--target", RUST_TARGET, "--message-format=json-render-diagnostics"]);
    let messages = CARGO.run(cargo.stdout(Stdio::piped()))?;
    let messages = serde_json::Deserializer::from_slice(&messages).into_iter::<Value>().map_while(Result::ok);
    let files = messages.filter_map(|message| Some(message.get("filenames")?.as_array()?.clone())).flatten();
    let files = files.filter_map(|file| file.as_str().map(PathBuf::from));
    files.filter(|file| file.extension().is_some_and(|it| it == "wasm")).last().ok_or(ProjectError::NoLibrary)
}

fn javascript(folder: &Path, source: &str, manifest: &Manifest) -> Result<PathBuf, ProjectError> {
    let mut jco = JCO.command(folder)?;
    kit::unpack_sdk(folder, Language::JavaScript)?;
    let kit = folder.join(kit::FOLDER);
    let (entry, output) = (kit.join("entry.js"), kit.join("component.wasm"));
    write(&entry, entry_module(source, manifest).as_bytes())?;

    jco.arg("componentize").arg(&entry).arg("--wit").arg(write_world(&kit, manifest)?);
    jco.args(["--world-name", kit::WORLD, "--disable", "http", "fetch-event", "--out"]).arg(&output);
    jco.args(["--bundle", "--bundle-config"]).arg(kit.join("sdk/js/bundle.mjs"));
    JCO.run(&mut jco).map(|_| output)
}

/// The module that joins the plugin in `source` to the interface.
fn entry_module(source: &str, manifest: &Manifest) -> String {
    let version = kit::VERSION;
    let start = format!(
        "import * as module from '../{source}';
import * as glue from './sdk/js/glue.js';
import {{ explain }} from './sdk/js/compiled.js';
import {{ all }} from 'kashsearch:plugin/settings@{version}';
const plugin = Reflect.get(module, 'default') ?? module, runtime = {{ explain, settings: {{ all }} }};
"
    );
    let export = |kind| match kind {
        Kind::Action => format!(
            "import {{ toolsOf }} from './sdk/js/tools.js';
import {{ call, request }} from 'kashsearch:plugin/tools@{version}';
export const action = glue.action(plugin, runtime, toolsOf({{ call, request }}));
"
        ),
        _ => format!("export const {kind} = glue.{kind}(plugin, runtime);\n"),
    };
    start + &String::from_iter(manifest.kinds().map(export))
}

fn write_world(kit: &Path, manifest: &Manifest) -> Result<PathBuf, ProjectError> {
    let path = kit.join("world.wit");
    write(&path, kit::wit(manifest).as_bytes()).map(|()| path)
}

fn python(folder: &Path, manifest: &Manifest) -> Result<PathBuf, ProjectError> {
    let mut tool = COMPONENTIZE_PY.command(folder)?;
    kit::unpack_sdk(folder, Language::Python)?;
    let kit = folder.join(kit::FOLDER);
    let output = kit.join("component.wasm");
    tool.arg("--quiet").arg("--wit-path").arg(write_world(&kit, manifest)?).args(["--world", kit::WORLD]);
    tool.args(["componentize", "kashsearch_glue", "--python-path", ".", "--python-path"]).arg(kit.join("sdk/python"));
    COMPONENTIZE_PY.run(tool.arg("--output").arg(&output)).map(|_| output)
}

impl Tool {
    /// The command as it is to run in `folder`, where it may also be installed.
    fn command(&self, folder: &Path) -> Result<Command, ProjectError> {
        let local = ["node_modules/.bin", ".venv/bin", ".venv/Scripts"].map(|bin| folder.join(bin).join(self.name));
        let program = local.iter().find_map(|path| which::which(path).ok()).or_else(|| which::which(self.name).ok());
        let mut command =
            Command::new(program.ok_or(ProjectError::MissingTool { tool: self.name, install: self.install })?);
        command.current_dir(folder).stdout(std::io::stderr()).stderr(Stdio::inherit());
        Ok(command)
    }

    fn run(&self, command: &mut Command) -> Result<Vec<u8>, ProjectError> {
        let output = command.output().map_err(at(Path::new(self.name)))?;
        if output.status.success() { Ok(output.stdout) } else { Err(ProjectError::ToolFailed(self.name)) }
    }
}
