//! A [`Host`] for unit tests, which records what a service sends.

use std::cell::{Cell, RefCell};
use std::collections::{BTreeMap, VecDeque};
use std::io::{self, Write};

use super::host::{Clock, Host};
use crate::storage::{StorageReply, StorageRequest};

/// A host without storage, whose clock moves only when a test sets it.
pub(super) struct TestHost<Reply> {
    /// The current time.
    pub time_ms: Cell<f64>,
    /// The contents of the files that were sent, by name.
    pub files: RefCell<BTreeMap<String, Vec<u8>>>,
    replies: RefCell<VecDeque<Reply>>,
}

impl<Reply> TestHost<Reply> {
    /// Creates a host at time 0.
    pub(super) fn new() -> Self {
        Self { time_ms: Cell::new(0.0), files: RefCell::default(), replies: RefCell::default() }
    }

    /// Removes and returns the oldest reply.
    pub(super) fn pop_reply(&self) -> Option<Reply> {
        self.replies.borrow_mut().pop_front()
    }
}

impl<Reply> Clock for TestHost<Reply> {
    fn now_ms(&self) -> f64 {
        self.time_ms.get()
    }
}

impl<Reply> Host<Reply> for TestHost<Reply> {
    fn send_reply(&self, reply: Reply) {
        self.replies.borrow_mut().push_back(reply);
    }

    fn send_file(&self, name: &str, _: &str, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) {
        write(self.files.borrow_mut().entry(name.to_owned()).or_default()).unwrap();
    }

    fn start_storage_request(&self, _: StorageRequest, to_reply: fn(StorageReply) -> Reply) {
        self.send_reply(to_reply(StorageReply::Failed("a TestHost has no storage".to_owned())));
    }
}
