//! Tests of the reducer, alone and with the editor and storage.

mod check;
mod history;
mod messages;
mod observables;
mod page;
mod reducer;
mod storage;
