//! Runs the commands that a Markdown page shows, and compares what they print with what it shows.

use super::Shell;

/// Each `$ command` of the `console` blocks, with the lines under it.
pub fn commands(page: &str) -> Vec<(&str, Vec<&str>)> {
    let mut commands: Vec<(_, Vec<_>)> = Vec::new();
    for block in page.split("```console\n").skip(1) {
        for line in block.lines().take_while(|line| *line != "```") {
            match line.strip_prefix("$ ") {
                Some(command) => commands.push((command, Vec::new())),
                None => commands.last_mut().unwrap().1.push(line),
            }
        }
    }
    commands
}

/// Whether `printed` is `shown`, in which `…` stands for any text.
fn fits(printed: &str, shown: &str) -> bool {
    let Some((head, tail)) = shown.split_once('…') else { return printed == shown };
    let rest = printed.strip_prefix(head);
    rest.is_some_and(|rest| (0..=rest.len()).filter_map(|at| rest.get(at..)).any(|rest| fits(rest, tail)))
}

/// Runs the commands of `page` in order, with these `variables` set.
pub async fn check(shell: &Shell, page: &str, variables: &[(&str, &str)]) {
    let (transcript, mut faults) = (commands(page), Vec::new());
    assert!(!transcript.is_empty());
    for (index, (line, shown)) in transcript.iter().enumerate().filter(|(_, (line, _))| *line != "echo $?") {
        let mut command = shell.command(line.strip_prefix("kashsearch ").unwrap());
        let (code, printed) = shell.finish(command.envs(variables.iter().copied())).await;
        let echo = transcript.get(index + 1).filter(|(next, _)| *next == "echo $?");
        if !fits(&printed, &shown.join("\n")) || code.to_string() != echo.map_or("0", |(_, code)| code[0]) {
            faults.push(format!("$ {line}\n{printed}\n(exit code {code})"));
        }
    }
    assert!(faults.is_empty(), "{}", faults.join("\n\n"));
}
