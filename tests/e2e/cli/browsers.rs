//! Browsers that are found, reached or confined by way of the environment, each under a home folder of the test's own.

use std::os::unix::fs::{PermissionsExt, symlink};
use std::process::Stdio;
use std::{env, fs};

use expect_test::expect;
use tokio::io::{AsyncBufReadExt, BufReader};
use tokio::process::Command;

use super::Shell;
use crate::attaching::chrome::Chrome;
use crate::support::Route;

/// Runs `line` for a person whose home is the folder `home` in the working directory.
async fn run_at_home(shell: &Shell, line: &str) -> String {
    let mut command = shell.command(line);
    command.env("HOME", shell.file("home")).env_remove("XDG_CONFIG_HOME").env_remove("CHROME_CONFIG_HOME");
    shell.finish(&mut command).await.1
}

#[tokio::test]
async fn auto_attaches_to_the_browser_that_has_remote_debugging_on() {
    let (shell, chrome) = (Shell::new().await, Chrome::start().await);
    chrome.open(&shell.site.page("/mail", "<title>Mail</title>").url("/mail"), "Mail").await;
    let tabs = || run_at_home(&shell, "tabs --once --cdp auto");
    // The site stands in for whatever has taken the port of a Chrome that has ended.
    fs::create_dir_all(shell.file("home/.config/google-chrome")).unwrap();
    let port_file = format!("{}\n/devtools/browser/1", shell.site.port);
    fs::write(shell.file("home/.config/google-chrome/DevToolsActivePort"), port_file).unwrap();
    expect!["error: could not attach to the everyday browser: none is running with remote debugging on; open chrome://inspect/#remote-debugging in it and turn that on"].assert_eq(&tabs().await);

    symlink(chrome.folder.path(), shell.file("home/.config/chromium")).unwrap();
    let listed = tabs().await;
    assert!(listed.contains("Mail: http://"), "{listed}");
    assert!(run_at_home(&shell, "doctor --cdp auto").await.contains("ok   browser"));
    assert_eq!(tabs().await.lines().count(), listed.lines().count());

    // After a refusal, no other browser is tried.
    shell.site.route("/devtools/browser/1", Route::text(403, "Connection rejected"));
    expect!["error: could not attach to the everyday browser: its user did not allow the connection"]
        .assert_eq(&tabs().await);
}

#[tokio::test]
async fn https_reaches_a_browser_behind_a_proxy_whose_certificate_is_trusted() {
    let (shell, chrome) = (Shell::new().await, Chrome::start().await);
    let request = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes -keyout key.pem -out cert.pem \
        -subj /CN=grid -addext subjectAltName=IP:127.0.0.1 -addext basicConstraints=critical,CA:FALSE";
    let made = Command::new("openssl").args(request.split(' ')).current_dir(&shell.directory).output().await.unwrap();
    assert!(made.status.success());
    let relay = "tls.createServer({ key: fs.readFileSync('key.pem'), cert: fs.readFileSync('cert.pem') }, \
        (near) => stream.pipeline(near, net.connect(process.env.PORT, '127.0.0.1'), near, () => {})) \
        .listen(0, '127.0.0.1', function () { console.log('https://127.0.0.1:' + this.address().port) })";
    let mut node = Command::new("node");
    node.args(["-e", relay]).env("PORT", chrome.socket.port().unwrap().to_string()).current_dir(&shell.directory);
    let mut node = node.stdout(Stdio::piped()).kill_on_drop(true).spawn().unwrap();
    let address = BufReader::new(node.stdout.take().unwrap()).lines().next_line().await.unwrap().unwrap();

    shell.site.page("/", "Reached");
    let mut command = shell.command(&format!("navigate localhost:3000 --once --cdp {address}"));
    let (code, text) = shell.finish(&mut command).await;
    assert!(code == 2 && text.contains("certificate"), "{text}");
    let (code, text) = shell.finish(command.env("SSL_CERT_FILE", shell.file("cert.pem"))).await;
    assert!(code == 0 && text.contains("Reached"), "{text}");
}

#[tokio::test]
async fn a_packaged_browser_gets_its_profiles_and_downloads_among_its_own_files() {
    let shell = Shell::new().await;
    shell.site.page("/", "<a href=/file>Report</a>");
    shell.site.route("/file", Route::text(200, "a,b").header("content-disposition", "attachment; filename=q3.csv"));
    let real = env::var_os("KASHSEARCH_CHROME").map_or_else(|| kashsearch_browser::locate().unwrap(), Into::into);
    let packages = [
        ("snap/bin/chromium", "home/snap/chromium/common/kashsearch", ""),
        (
            "flatpak/exports/bin/org.chromium.Chromium",
            "home/.var/app/org.chromium.Chromium/data/kashsearch",
            "--profile work",
        ),
    ];
    for (launcher, shared, flags) in packages {
        // Like the package's sandbox, the launcher lets the browser keep a profile nowhere else.
        let (launcher, allowed) = (shell.file(launcher), shell.file(shared));
        let script = format!(
            "#!/bin/sh\ncase \"$*\" in *\"--user-data-dir={}/\"*) exec '{}' \"$@\";; esac\n",
            allowed.display(),
            real.display()
        );
        fs::create_dir_all(launcher.parent().unwrap()).unwrap();
        fs::write(&launcher, script).unwrap();
        fs::set_permissions(&launcher, fs::Permissions::from_mode(0o755)).unwrap();
        let _ = fs::remove_file(shell.file("browser"));
        symlink(&launcher, shell.file("browser")).unwrap();

        let line = format!("act 'click Report' --once --url localhost:3000 --chrome ./browser {flags}");
        let reply = run_at_home(&shell, &line).await;
        let saved = reply.lines().find_map(|line| line.strip_prefix("download: $PWD/")).expect(&reply);
        assert!(saved.starts_with(shared) && shell.read(saved) == "a,b", "{reply}");

        let cookies = saved.replace("downloads/q3.csv", "profiles/work/Default/Cookies");
        let line =
            format!("navigate file://{} --once --chrome ./browser --allow-dir home", shell.file(&cookies).display());
        let refusal = run_at_home(&shell, &line).await;
        assert!(refusal.contains("KashSearch's own state"), "{refusal}");
    }
}
