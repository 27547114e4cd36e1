//! Runs a solver on the fuzzer's thread, but on a stack of its own size. libFuzzer must see an
//! overflow in its own process to save the input.

use std::io;
use std::sync::Mutex;

use corosensei::stack::DefaultStack;

use crate::exec::{Limits, lock};

pub(super) struct OwnStack(Mutex<DefaultStack>);

impl OwnStack {
    pub fn new(limits: Limits) -> io::Result<OwnStack> {
        Ok(OwnStack(DefaultStack::new(limits.stack_bytes())?.into()))
    }

    pub fn run<T>(&self, task: impl FnOnce() -> T) -> T {
        // The fuzzer sets its handlers after the target is made, and before it calls it.
        #[cfg(unix)]
        {
            static HANDLERS: std::sync::Once = std::sync::Once::new();
            HANDLERS.call_once(handle_faults_on_a_spare_stack);
        }
        corosensei::on_stack(&mut *lock(&self.0), task)
    }
}

/// Lets the handler that is in place run when the stack is full. Without a sanitizer, libFuzzer's
/// has no stack of its own, so an overflow would end the process before the input is saved.
#[cfg(unix)]
#[allow(unsafe_code)]
fn handle_faults_on_a_spare_stack() {
    use std::{mem, ptr};
    const SPARE_BYTES: usize = 256 << 10;
    // SAFETY: zeros are valid for both records, which the calls only read or fill in. The spare
    // stack is never freed, and each handler stays the one that it was.
    unsafe {
        let mut spare: libc::stack_t = mem::zeroed();
        libc::sigaltstack(ptr::null(), &mut spare);
        if spare.ss_flags & libc::SS_DISABLE != 0
            && let Ok(stack) = DefaultStack::new(SPARE_BYTES).map(mem::ManuallyDrop::new)
        {
            let bottom = corosensei::stack::Stack::base(&*stack).get() - SPARE_BYTES;
            spare = libc::stack_t { ss_sp: bottom as *mut _, ss_flags: 0, ss_size: SPARE_BYTES };
            libc::sigaltstack(&spare, ptr::null_mut());
        }
        for signal in [libc::SIGSEGV, libc::SIGBUS] {
            let mut action: libc::sigaction = mem::zeroed();
            libc::sigaction(signal, ptr::null(), &mut action);
            action.sa_flags |= libc::SA_ONSTACK;
            libc::sigaction(signal, &action, ptr::null_mut());
        }
    }
}
