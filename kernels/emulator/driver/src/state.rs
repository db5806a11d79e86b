//! All that the driver remembers, and the work that it does.

use cudarc::driver::sys::CUresult::{self, *};
use emulator::{Card, Device, Fault, FaultKind, Kernel, Launch, Schedule};
use std::collections::{BTreeMap, HashMap};
use std::io::{self, Write};
use std::sync::{Arc, LazyLock, Mutex};

use crate::log::{Log, Snapshot};
use crate::pool::Pool;
use crate::profile::Profile;

pub struct Function {
    pub kernel: Arc<Kernel>,
    pub max_dynamic_shared: usize,
}

pub struct Module {
    /// Each kernel's handle, or the reason that it cannot run.
    pub functions: BTreeMap<String, Result<usize, String>>,
    pub variables: BTreeMap<String, (u64, usize)>,
}

/// What a stream queues, and a graph keeps.
#[derive(Clone)]
pub enum Work {
    Launch(Arc<Kernel>, Launch),
    Copy { to: u64, from: u64, length: usize },
    Fill { to: u64, byte: u8, length: usize },
}

/// A handle is a place in one of these lists, counting from 1.
pub struct State {
    pub device: Device,
    pub contexts: usize,
    pub handles: usize,
    pub modules: Vec<Module>,
    pub functions: Vec<Function>,
    pub graphs: Vec<Vec<Work>>,
    /// By the handle of the stream.
    pub captures: HashMap<usize, Vec<Work>>,
    pub host_memory: HashMap<usize, Vec<u8>>,
    pub pool: Pool,
    /// The account of the last error, and its code if it spoils the context.
    pub fault: Option<Fault>,
    pub sticky: Option<CUresult>,
    schedule: Schedule,
    max_steps: Option<u64>,
    launches: u64,
    profiles: BTreeMap<String, Profile>,
    log: Option<Log>,
}

pub type Status<T = ()> = Result<T, CUresult>;

static STATE: LazyLock<Mutex<State>> =
    LazyLock::new(|| Mutex::new(State::new(Card::H200)));

pub fn with<T>(use_state: impl FnOnce(&mut State) -> T) -> T {
    use_state(&mut STATE.lock().expect("no holder panics"))
}

/// The body of a function that fails once a kernel has faulted.
pub fn call(body: impl FnOnce(&mut State) -> Status) -> CUresult {
    with(|state| {
        state.sticky.or_else(|| body(state).err()).unwrap_or(CUDA_SUCCESS)
    })
}

/// What went wrong last, with its kernel, thread and line. A new context, made
/// after every other has been dropped, clears it.
pub fn fault() -> Option<Fault> {
    with(|state| state.fault.clone())
}

/// How the launches from now on are run. Each has a seed of its own.
pub fn set_schedule(schedule: Schedule) {
    with(|state| state.schedule = schedule);
}

/// How many instructions the launches from now on may run with no block ending.
pub fn set_max_steps(steps: u64) {
    with(|state| state.max_steps = Some(steps));
}

/// What each kernel has done since the last call, by its name.
pub fn take_profiles() -> BTreeMap<String, Profile> {
    with(|state| std::mem::take(&mut state.profiles))
}

/// Keeps a [`Log`] of this context's launches, which then print nothing.
pub fn start_log() {
    with(|state| state.log = Some(Log::default()));
}

/// Ends the log.
pub fn take_log() -> Log {
    with(|state| state.log.take().unwrap_or_default())
}

/// Has some device memory count as never written, whatever it holds.
pub fn forget(address: u64, length: usize) -> Result<(), Fault> {
    with(|state| state.device.forget(address, length))
}

pub fn by_handle<T>(list: &mut [T], handle: usize) -> Status<&mut T> {
    list.get_mut(handle.wrapping_sub(1)).ok_or(CUDA_ERROR_INVALID_HANDLE)
}

impl State {
    pub fn new(card: Card) -> Self {
        Self {
            device: Device::new(card),
            contexts: 0,
            handles: 0,
            modules: Vec::new(),
            functions: Vec::new(),
            graphs: Vec::new(),
            captures: HashMap::new(),
            host_memory: HashMap::new(),
            pool: Pool::default(),
            fault: None,
            sticky: None,
            schedule: Schedule::Together,
            max_steps: None,
            launches: 0,
            profiles: BTreeMap::new(),
            log: None,
        }
    }

    /// Keeps the account of a call that is refused, and gives back `code`.
    pub fn refuse(&mut self, code: CUresult, message: String) -> CUresult {
        self.fault = Some(Fault::new(FaultKind::Refused, message));
        code
    }

    /// Refuses `what` if the stream is being captured.
    pub fn refuse_capture(&mut self, stream: usize, what: &str) -> Status {
        if !self.captures.contains_key(&stream) {
            return Ok(());
        }
        let why = format!("the CPU device cannot put {what} in a graph");
        Err(self.refuse(CUDA_ERROR_NOT_SUPPORTED, why))
    }

    pub fn free(&mut self, address: u64) -> Status {
        self.pool.take_back(address);
        self.device.free(address).ok_or(CUDA_ERROR_INVALID_VALUE)
    }

    /// Keeps a fault, and gives the code that a GPU's driver would.
    pub fn fail(&mut self, fault: Fault) -> CUresult {
        let code = match fault.kind {
            FaultKind::Refused => {
                return self.refuse(CUDA_ERROR_INVALID_VALUE, fault.message);
            }
            FaultKind::Stray => CUDA_ERROR_ILLEGAL_ADDRESS,
            FaultKind::Misaligned => CUDA_ERROR_MISALIGNED_ADDRESS,
            FaultKind::Limit => CUDA_ERROR_LAUNCH_TIMEOUT,
            _ => CUDA_ERROR_LAUNCH_FAILED,
        };
        (self.fault, self.sticky) = (Some(fault), Some(code));
        code
    }

    pub fn queue(&mut self, stream: usize, work: Work) -> Status {
        if let Some(captured) = self.captures.get_mut(&stream) {
            captured.push(work);
            return Ok(());
        }
        let outcome = match work {
            Work::Launch(kernel, launch) => self.launch(&kernel, launch),
            Work::Copy { length: 0, .. } | Work::Fill { length: 0, .. } => {
                Ok(())
            }
            Work::Copy { to, from, length } => {
                self.device.copy(to, from, length)
            }
            Work::Fill { to, byte, length } => {
                self.device.fill(to, byte, length)
            }
        };
        // As on a GPU, a kernel's fault shows only at the next call.
        match outcome.map_err(|fault| self.fail(fault)) {
            Err(code) if self.sticky.is_none() => Err(code),
            _ => Ok(()),
        }
    }

    fn launch(&mut self, kernel: &Kernel, launch: Launch) -> Result<(), Fault> {
        self.launches += 1;
        let launch = Launch {
            schedule: self.schedule,
            seed: self.launches,
            max_steps: self.max_steps.unwrap_or(launch.max_steps),
            ..launch
        };
        if let Some(log) = &mut self.log {
            log.last = Snapshot::take(&mut self.device, kernel, &launch);
            if self.launches == 1 {
                log.first = log.last.clone();
            }
        }
        let outcome = self.device.launch(kernel, &launch);
        let printed = std::mem::take(&mut self.device.printed);
        match &mut self.log {
            Some(log) => log.printed += &printed,
            // If nobody reads it, there is nobody to tell.
            None => drop(io::stdout().write_all(printed.as_bytes())),
        }
        let profile = self.profiles.entry(kernel.name.clone()).or_default();
        profile.add(outcome?, self.schedule);
        Ok(())
    }
}
