//! Opens IndexedDB for one transaction at a time.
//!
//! No connection outlives its transaction. So none can have been closed by the browser, as clearing a site's data
//! does, and none keeps another tab from deleting or upgrading the database.

use idb::{DatabaseEvent, Factory, ObjectStore, ObjectStoreParams, Transaction, TransactionMode};
use wasm_bindgen::JsValue;

use crate::storage::StoreResult;

const DATABASE_VERSION: u32 = 1;

/// A transaction over all object stores of a database. Its connection ends with it.
pub(super) struct Connection {
    transaction: Transaction,
}

impl Connection {
    /// Opens the database `name`, which is created with `store_names` if it does not exist.
    pub(super) async fn open(name: &str, store_names: &'static [&'static str]) -> StoreResult<Self> {
        let mut request = Factory::new()?.open(name, Some(DATABASE_VERSION))?;
        request.on_upgrade_needed(move |event| {
            for name in store_names {
                // A failure here shows as a missing store, with its own message.
                event
                    .database()
                    .and_then(|database| database.create_object_store(name, ObjectStoreParams::new()))
                    .ok();
            }
        });
        let database = match request.await {
            Err(idb::Error::DomException(error)) if error.name() == "VersionError" => {
                return Err(
                    "a newer release of Tenure has upgraded the storage, so this page needs a reload".into(),
                );
            }
            result => result?,
        };
        let transaction = database.transaction(store_names, TransactionMode::ReadWrite);
        // A connection that is closed with a transaction under way gets no `versionchange`, and ends after it.
        database.close();
        Ok(Self { transaction: transaction? })
    }

    /// Returns the object store `name`.
    pub(super) fn get_store(&self, name: &str) -> StoreResult<ObjectStore> {
        Ok(self.transaction.object_store(name)?)
    }

    /// Returns the string under `key` in the object store `store_name`, if there is one.
    pub(super) async fn read_text(&self, store_name: &str, key: u64) -> StoreResult<Option<String>> {
        Ok(self.get_store(store_name)?.get(to_store_key(key))?.await?.and_then(|value| value.as_string()))
    }

    /// Stores `text` under `key` in the object store `store_name`.
    pub(super) fn write_text(&self, store_name: &str, key: u64, text: &str) -> StoreResult {
        self.get_store(store_name)?.put(&text.into(), Some(&to_store_key(key)))?;
        Ok(())
    }

    /// Removes `key` from the object store `store_name`.
    pub(super) fn delete_text(&self, store_name: &str, key: u64) -> StoreResult {
        self.get_store(store_name)?.delete(to_store_key(key))?;
        Ok(())
    }

    /// Waits until the writes are stored.
    pub(super) async fn commit(self) -> StoreResult {
        if self.transaction.commit()?.await?.is_committed() {
            Ok(())
        } else {
            Err("its storage may be full".into())
        }
    }
}

fn to_store_key(key: u64) -> JsValue {
    key.to_string().into()
}
