//! What a plugin may use. `docs/plugins.md` promises these figures.

use std::time::Duration;

const MIB: usize = 1 << 20;

/// The bytes of a plugin's file.
pub const FILE: usize = 64 * MIB;
/// The bytes of a plugin in JavaScript, which is parsed for every call.
pub const SOURCE: usize = MIB;
/// The bytes of all its memories and tables together.
pub const MEMORY: usize = 128 * MIB;
/// The bytes that it may hand over at once, as its result or as the arguments of a host function.
pub const OUTPUT: usize = 8 * MIB;
/// The bytes that it may log in one call.
pub const LOG: usize = MIB;
/// The bytes of one answer from the host.
pub const ANSWER: usize = 32 * MIB;
/// The bytes of a script for `evaluate`.
pub const SCRIPT: usize = MIB;
/// The bytes of a selector list.
pub const SELECTOR: usize = 4096;
/// The computing of one call of an extractor.
pub const EXTRACTOR_TIME: Duration = Duration::from_secs(2);
/// The computing of one call of a stage.
pub const STAGE_TIME: Duration = Duration::from_millis(250);
/// The computing of one action or script, without the time that its calls take.
pub const ACTION_TIME: Duration = Duration::from_secs(2);
/// One action or script with its calls.
pub const RUN_TIME: Duration = Duration::from_secs(600);
/// How many calls and requests it may make.
pub const CALLS: usize = 1000;

/// How long a call with this limit on its computing may last, what with sleeping, `evaluate` and a busy machine.
pub(crate) fn wall_time(computing: Duration) -> Duration {
    (computing * 10).min(Duration::from_secs(10))
}

/// A limit in bytes as messages give it.
pub(crate) fn size(bytes: usize) -> String {
    if bytes >= MIB { format!("{} MiB", bytes / MIB) } else { format!("{} KiB", bytes >> 10) }
}
