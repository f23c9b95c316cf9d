//! Drives Chrome.
