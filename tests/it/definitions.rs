//! Term prompts, rules and threads.
