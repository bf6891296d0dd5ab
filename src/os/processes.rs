//! The list of processes, with every name that each goes by.

use sysinfo::{Pid, ProcessRefreshKind, ProcessStatus, ProcessesToUpdate, System, UpdateKind};

/// Programs that run another, whose name is then among their arguments.
const WRAPPERS: [&str; 6] = ["wine", "mono", "dotnet", "ld-linux", "bwrap", "apprun"];

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct ProcessInfo {
    pub pid: u32,
    pub parent: Option<u32>,
    pub name: String,
    pub executable: String,
    pub arguments: Vec<String>,
    pub memory: u64,
}

impl ProcessInfo {
    /// Its names in lower case, without folder or `.exe`: the system's, which Linux cuts at 15 bytes, the
    /// executable's, the one it was started by, and those that a wrapper was told to run.
    pub fn names(&self) -> Vec<String> {
        let bare = |path: &String| {
            let name = path.rsplit(['/', '\\']).next().unwrap_or(path).to_lowercase();
            [".exe", ".appimage"].iter().find_map(|suffix| name.strip_suffix(suffix)).unwrap_or(&name).to_owned()
        };
        let mut names: Vec<String> =
            [&self.name, &self.executable].into_iter().chain(self.arguments.first()).map(bare).collect();
        if names.iter().any(|name| WRAPPERS.iter().any(|wrapper| name.starts_with(wrapper))) {
            // Under Wine the program's own name comes first, and what follows is only its arguments.
            let runs_itself = self.arguments.first().is_some_and(|first| first.to_lowercase().ends_with(".exe"));
            names.extend(self.arguments.iter().skip(1).filter(|_| !runs_itself).map(bare));
        }
        names
    }
}

fn list(which: ProcessesToUpdate) -> Vec<ProcessInfo> {
    let Ok(mut system) = System::new() else { return Vec::new() };
    let facts = ProcessRefreshKind::nothing().without_tasks().with_memory();
    system.refresh_processes_specifics(which, true, facts.with_cmd(UpdateKind::Always).with_exe(UpdateKind::Always));
    let running = system.processes().values().filter(|process| process.status() != ProcessStatus::Zombie);
    let mut all: Vec<ProcessInfo> = running
        .map(|process| ProcessInfo {
            pid: process.pid().as_u32(),
            parent: process.parent().map(Pid::as_u32),
            name: process.name().to_string_lossy().into_owned(),
            executable: process.exe().map(|path| path.display().to_string()).unwrap_or_default(),
            arguments: process.cmd().iter().map(|argument| argument.to_string_lossy().into_owned()).collect(),
            memory: process.memory(),
        })
        .collect();
    all.sort_by_key(|process| process.pid);
    all
}

/// Every running process but this one.
pub fn processes() -> Vec<ProcessInfo> {
    list(ProcessesToUpdate::All).into_iter().filter(|process| process.pid != std::process::id()).collect()
}

pub fn process(pid: u32) -> Option<ProcessInfo> {
    list(ProcessesToUpdate::Some(&[Pid::from_u32(pid)])).pop()
}
