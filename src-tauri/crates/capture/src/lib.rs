//! Child processes, console streams, redaction, screenshots and image comparison.
