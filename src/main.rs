use std::process::ExitCode;

use libmimalloc_sys::{mi_calloc, mi_free, mi_malloc, mi_realloc};

/// Reading code makes millions of small allocations, on every core at once.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> ExitCode {
    let allocator =
        tree_sitter::Allocator { malloc: mi_malloc, calloc: mi_calloc, realloc: mi_realloc, free: mi_free };
    // SAFETY: the four are one family, no other thread has started, and nothing has been parsed.
    unsafe { tree_sitter::set_allocator(Some(allocator)) };
    codebrief::run()
}
