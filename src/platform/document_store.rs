//! Stores the user's documents in IndexedDB. `docs/page.md` describes what is stored.

use wasm_bindgen::prelude::*;

use super::database::Connection;
use crate::storage::{StorageReply, StorageRequest, StoreResult, Transaction, handle_storage_request};

const DATABASE_NAME: &str = "tenure";
/// The object store with the JSON of each entry, by the document's key. It is small enough to read whole.
const ENTRY_STORE: &str = "entries";
/// The object store with the JSON of each document, by its key.
const DOCUMENT_STORE: &str = "drawings";

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(catch, js_namespace = indexedDB)]
    async fn databases() -> Result<JsValue, JsValue>;
}

/// Returns whether the database may exist. The page asks this itself, so that a first visit waits for no worker.
pub(super) async fn has_database() -> bool {
    let has_our_name = |database: JsValue| {
        js_sys::Reflect::get(&database, &"name".into()).is_ok_and(|name| name == DATABASE_NAME)
    };
    databases().await.map_or(true, |all| js_sys::Array::from(&all).iter().any(has_our_name))
}

/// Carries out `request` in a transaction of its own.
pub(super) async fn run_request(request: StorageRequest) -> StorageReply {
    try_request(request).await.unwrap_or_else(|error| StorageReply::Failed(error.to_string()))
}

async fn try_request(request: StorageRequest) -> StoreResult<StorageReply> {
    let is_write = request.is_write();
    let mut connection = Connection::open(DATABASE_NAME, &[ENTRY_STORE, DOCUMENT_STORE]).await?;
    let reply = handle_storage_request(&mut connection, request).await?;
    // A read may complete old entries, but does not depend on that being stored.
    if is_write {
        connection.commit().await?;
    }
    Ok(reply)
}

impl Transaction for Connection {
    async fn read_entries(&mut self) -> StoreResult<Vec<String>> {
        let values = self.get_store(ENTRY_STORE)?.get_all(None, None)?.await?;
        Ok(values.iter().filter_map(JsValue::as_string).collect())
    }

    async fn read_document(&mut self, key: u64) -> StoreResult<String> {
        Ok(self.read_text(DOCUMENT_STORE, key).await?.unwrap_or_default())
    }

    fn write_entry(&mut self, key: u64, json: &str) -> StoreResult {
        self.write_text(ENTRY_STORE, key, json)
    }

    fn write_document(&mut self, key: u64, json: &str) -> StoreResult {
        self.write_text(DOCUMENT_STORE, key, json)
    }

    fn delete(&mut self, key: u64) -> StoreResult {
        self.delete_text(ENTRY_STORE, key)?;
        self.delete_text(DOCUMENT_STORE, key)
    }
}
