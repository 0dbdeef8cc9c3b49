//! Carries out storage requests within one transaction of a key-value store.

use serde_json::value::RawValue;

use super::backup::{Backup, BackupDrawing, DraftText};
use super::entry::{Entry, SaveTarget, WritePlan, choose_unique_title};
use super::preview::Preview;
use super::request::{Document, StorageOutcome, StorageReply, StorageRequest};
use crate::editor::GraphDocument;

/// The result of an operation on the store. The error's text is for the user.
pub type StoreResult<T = ()> = Result<T, Box<dyn std::error::Error>>;

/// Atomic access to the entries and the encoded documents.
pub trait Transaction {
    /// Returns the JSON of every entry.
    fn read_entries(&mut self) -> impl Future<Output = StoreResult<Vec<String>>>;
    /// Returns the encoded document with `key`, or the empty string if there is none.
    fn read_document(&mut self, key: u64) -> impl Future<Output = StoreResult<String>>;
    /// Stores `json` as the entry with `key`.
    fn write_entry(&mut self, key: u64, json: &str) -> StoreResult;
    /// Stores `json` as the document with `key`.
    fn write_document(&mut self, key: u64, json: &str) -> StoreResult;
    /// Removes the entry and the document with `key`.
    fn delete(&mut self, key: u64) -> StoreResult;
}

/// Carries out `request`. The caller commits `transaction` if the result is `Ok`.
pub async fn handle_storage_request(
    transaction: &mut impl Transaction,
    request: StorageRequest,
) -> StoreResult<StorageReply> {
    let mut store = Store::open(transaction).await?;
    let outcome = match request {
        StorageRequest::Load(_, key) => store.load_document(key).await?,
        StorageRequest::Save(save) => {
            let target = save.target.ok_or("the save has no target")?;
            store.save_document(save.document, &target, save.saved_at)?
        }
        StorageRequest::Delete(key) => store.delete_document(key)?,
        StorageRequest::Rename(key, title) => store.rename_document(key, title.trim())?,
        StorageRequest::List => StorageOutcome::Done,
        StorageRequest::ExportBackup(drafts) => store.export_backup(drafts).await?,
        StorageRequest::RestoreBackup { bytes, .. } => store.restore_backup(&bytes)?,
    };
    store.entries.sort_by_key(|entry| std::cmp::Reverse(entry.saved_at));
    Ok(StorageReply::Done { outcome, entries: store.entries })
}

/// A transaction, with a copy of its entries that every write keeps current.
struct Store<'a, T> {
    transaction: &'a mut T,
    entries: Vec<Entry>,
}

impl<'a, T: Transaction> Store<'a, T> {
    /// Reads the entries, and gives those of the first release a title and a preview.
    async fn open(transaction: &'a mut T) -> StoreResult<Self> {
        let texts = transaction.read_entries().await?;
        let mut entries: Vec<Entry> =
            texts.iter().map(|json| serde_json::from_str(json)).collect::<Result<_, _>>()?;
        entries.sort_by_key(|entry| entry.saved_at);
        let incomplete: Vec<Entry> =
            entries.iter().filter(|entry| entry.preview.is_none()).cloned().collect();
        let mut store = Self { transaction, entries };
        for mut entry in incomplete {
            // A damaged document stays listed, and its error is reported when it is opened.
            let document = store.read_document(&entry).await.ok();
            entry.preview = Some(
                document.map_or_else(Preview::default, |document| Preview::from_drawing(&document.drawing)),
            );
            if entry.title.is_empty() {
                entry.title = choose_unique_title("", &store.entries);
            }
            store.write_entry(entry)?;
        }
        Ok(store)
    }

    async fn read_document(&mut self, entry: &Entry) -> StoreResult<Document> {
        decode_document(entry.key, &entry.title, &self.transaction.read_document(entry.key).await?)
    }

    fn write_entry(&mut self, entry: Entry) -> StoreResult {
        self.transaction.write_entry(entry.key, &serde_json::to_string(&entry)?)?;
        self.entries.retain(|other| other.key != entry.key);
        self.entries.push(entry);
        Ok(())
    }

    /// Reads the document with `key`, or with `None` the latest.
    async fn load_document(&mut self, key: Option<u64>) -> StoreResult<StorageOutcome> {
        let candidates = self.entries.iter().filter(|entry| key.is_none_or(|key| key == entry.key));
        let Some(entry) = candidates.max_by_key(|entry| entry.saved_at).cloned() else {
            return Ok(StorageOutcome::Missing);
        };
        Ok(match self.read_document(&entry).await {
            Ok(document) => StorageOutcome::Loaded(Box::new(document), entry),
            Err(error) => StorageOutcome::Damaged(error.to_string()),
        })
    }

    fn save_document(
        &mut self,
        document: Document,
        target: &SaveTarget,
        saved_at: u64,
    ) -> StoreResult<StorageOutcome> {
        let Document { mut drawing, settings } = document;
        let plan = target.plan_write(&self.entries, saved_at);
        let (key, title) = match plan {
            WritePlan::Replace(entry) => (entry.key, entry.title.clone()),
            WritePlan::Create => (target.key, choose_unique_title(&drawing.title, &self.entries)),
            WritePlan::Copy { key, original } => {
                (key, choose_unique_title(&format!("{} (copy)", original.title), &self.entries))
            }
            WritePlan::AlreadyCopied(entry) => return Ok(StorageOutcome::Saved(entry.key)),
            WritePlan::Skip => return Ok(StorageOutcome::Missing),
        };
        drawing.title.clone_from(&title);
        self.transaction.write_document(key, &drawing.to_stored(&settings))?;
        let preview = Some(Preview::from_drawing(&drawing));
        self.write_entry(Entry { key, title, node_count: drawing.graph().node_count(), saved_at, preview })?;
        Ok(StorageOutcome::Saved(key))
    }

    fn delete_document(&mut self, key: u64) -> StoreResult<StorageOutcome> {
        self.transaction.delete(key)?;
        self.entries.retain(|entry| entry.key != key);
        Ok(StorageOutcome::Done)
    }

    fn rename_document(&mut self, key: u64, title: &str) -> StoreResult<StorageOutcome> {
        let Some(index) = self.entries.iter().position(|entry| entry.key == key) else {
            return Ok(StorageOutcome::Missing);
        };
        let entry = self.entries.remove(index);
        self.write_entry(Entry { title: choose_unique_title(title, &self.entries), ..entry })?;
        Ok(StorageOutcome::Done)
    }

    async fn export_backup(&mut self, drafts: Vec<DraftText>) -> StoreResult<StorageOutcome> {
        let mut drawings = Vec::new();
        for &Entry { key, ref title, saved_at, .. } in &self.entries {
            let json = self.transaction.read_document(key).await?;
            // A document that is not even JSON cannot be restored, and must not prevent the backup of the others.
            if let Ok(document) = RawValue::from_string(json) {
                drawings.push(BackupDrawing { key, title: title.clone(), saved_at, document });
            }
        }
        Ok(StorageOutcome::Exported(serde_json::to_string(&Backup::new(drawings, drafts))? + "\n"))
    }

    /// Adds the drawings of a backup file that are not stored. It replaces no other revision, and skips damaged ones.
    fn restore_backup(&mut self, bytes: &[u8]) -> StoreResult<StorageOutcome> {
        let Backup { drawings, drafts, .. } = Backup::from_bytes(bytes)?;
        let previous_count = self.entries.len();
        let mut damaged_titles = Vec::new();
        for BackupDrawing { key, title, saved_at, document } in drawings {
            if self.entries.iter().any(|entry| entry.key == key && entry.saved_at == saved_at) {
                continue;
            }
            match decode_document(key, &title, document.get()) {
                Ok(document) => _ = self.save_document(document, &SaveTarget::new(key), saved_at)?,
                Err(_) => damaged_titles.push(title),
            }
        }
        Ok(StorageOutcome::Restored {
            added_count: self.entries.len() - previous_count,
            damaged_titles,
            drafts,
        })
    }
}

fn decode_document(key: u64, title: &str, json: &str) -> StoreResult<Document> {
    let (drawing, settings) = GraphDocument::from_stored(key, json)?;
    Ok(Document { drawing: GraphDocument { title: title.to_owned(), ..drawing }, settings })
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeMap;

    use super::*;
    use crate::storage::{MemoryStore, is_backup_file};

    /// Returns a store with what the first release wrote.
    fn create_released_store() -> MemoryStore {
        let parse = |json| serde_json::from_str::<BTreeMap<u64, String>>(json).unwrap();
        MemoryStore {
            entries: parse(include_str!("../../tests/stored/browser/entries.json")),
            documents: parse(include_str!("../../tests/stored/browser/drawings.json")),
        }
    }

    fn restore(store: &mut MemoryStore, json: &str) -> StorageReply {
        store.handle_request(StorageRequest::RestoreBackup { name: String::new(), bytes: json.into() })
    }

    fn export(store: &mut MemoryStore) -> String {
        let drafts = vec![DraftText { saved_at: 5, text: "protocol \"Δ\"".to_owned() }];
        match store.handle_request(StorageRequest::ExportBackup(drafts)) {
            StorageReply::Done { outcome: StorageOutcome::Exported(json), .. } => json,
            other => panic!("expected a backup, got {other:?}"),
        }
    }

    #[test]
    fn released_entries_get_titles_and_previews_and_keep_their_documents() {
        let mut store = create_released_store();
        let entries = store.list_entries();
        let titles: Vec<&str> = entries.iter().map(|entry| &*entry.title).collect();
        assert_eq!(titles, ["ring:7", "gnp:30,0.05", "grid:3x4", "Drawing 1"]);
        assert!(
            entries
                .iter()
                .all(|entry| entry.preview.as_ref().unwrap().dots.len() == entry.node_count as usize)
        );
        assert_eq!(store.documents, create_released_store().documents);
    }

    #[test]
    fn rename_is_no_new_revision_and_keeps_titles_distinct() {
        let mut store = create_released_store();
        let entry = store.list_entries().remove(0);
        store.handle_request(StorageRequest::Rename(entry.key, " grid:3x4 ".to_owned()));
        assert_eq!(store.list_entries()[0], Entry { title: "grid:3x4 (2)".to_owned(), ..entry });
    }

    #[test]
    fn backup_restores_everything_once_and_replaces_nothing() {
        let mut original = create_released_store();
        let json = export(&mut original);
        assert!(is_backup_file(json.as_bytes()) && !is_backup_file(br#"{"graph": "ring:5"}"#));
        let mut store = MemoryStore::default();
        for expected_count in [4, 0] {
            let StorageReply::Done { outcome: StorageOutcome::Restored { added_count, drafts, .. }, entries } =
                restore(&mut store, &json)
            else {
                panic!("expected the backup to be restored")
            };
            assert_eq!(added_count, expected_count);
            assert_eq!(drafts[0].text, "protocol \"Δ\"");
            assert_eq!(entries, original.list_entries());
        }
        let documents = store.documents.clone();
        let with_other_revision = json.replace("1799436492560", "7");
        for _ in 0..2 {
            restore(&mut store, &with_other_revision);
            assert_eq!(
                store.list_entries()[4..].iter().map(|entry| &*entry.title).collect::<Vec<_>>(),
                ["ring:7 (copy)"]
            );
        }
        assert!(documents.iter().all(|(key, json)| store.documents[key] == *json));
    }

    #[test]
    fn invalid_backup_names_its_cause() {
        let json = export(&mut create_released_store());
        let mut store = MemoryStore::default();
        assert!(
            matches!(restore(&mut store, &json[..500]), StorageReply::Failed(cause) if cause.contains("EOF"))
        );
        let newer = r#"{"tenure_backup": 2}"#;
        assert!(matches!(restore(&mut store, newer), StorageReply::Failed(cause) if cause.contains("newer")));
        let reply = restore(&mut store, &json.replacen("\"pinned\"", "\"other\"", 1));
        assert!(matches!(
            reply,
            StorageReply::Done { outcome: StorageOutcome::Restored { added_count: 3, damaged_titles, .. }, .. }
                if damaged_titles == ["Drawing 1"]
        ));
    }
}
