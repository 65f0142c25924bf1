//! Model providers: requests, retries, typed replies and batch files.
