//! gzip, zip, workbooks and encodings.

use std::io::Write;

use flate2::Compression;
use flate2::write::GzEncoder;
use rawzip::ZipArchiveWriter;
use tenure::graph::format::{ImportErrorKind, import, import_with_options};

use crate::{describe_import, list_readings};

fn compress(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = GzEncoder::new(Vec::new(), Compression::fast());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}

fn create_zip(files: &[(&str, &[u8])]) -> Vec<u8> {
    let mut bytes = Vec::new();
    let mut archive = ZipArchiveWriter::new(&mut bytes);
    for (path, content) in files {
        let (mut entry, config) = archive.new_file(path).start().unwrap();
        let mut writer = config.wrap(&mut entry);
        writer.write_all(content).unwrap();
        let (_, descriptor) = writer.finish().unwrap();
        entry.finish(descriptor).unwrap();
    }
    archive.finish().unwrap();
    bytes
}

/// A sheet with shared, inline and rich strings, numbers, a formula, and gaps between its rows and its cells.
pub const SHEET: &str = r#"<worksheet><sheetData>
    <row r="2"><c r="B2" t="inlineStr"><is><t>from</t></is></c><c r="D2" t="s"><v>0</v></c></row>
    <row r="3"><c r="B3" t="s"><v>1</v></c><c r="D3"><f>3+4</f><v>7</v></c></row>
    <row r="5"><c r="B5"><v>7</v></c><c r="C5"/><c r="D5" t="str"><v>"R" &amp; D</v></c></row></sheetData></worksheet>"#;

/// Returns a workbook with `sheet`, whose second shared string is `name`.
pub fn create_workbook(sheet: &[u8], name: &str) -> Vec<u8> {
    let strings = format!(
        "<sst><si><r><t>t</t></r><r><t>o</t></r></si><si><t>{name}</t><rPh><t>x</t></rPh></si></sst>"
    );
    let relationships = br#"<Relationships><Relationship Id="a" Type="/worksheet" Target="/xl/s.xml"/>
        <Relationship Id="b" Type="/sharedStrings" Target="t.xml"/></Relationships>"#;
    create_zip(&[
        ("xl/workbook.xml", br#"<workbook><sheets><sheet name="Roads" r:id="a"/></sheets></workbook>"#),
        ("xl/_rels/workbook.xml.rels", relationships),
        ("xl/s.xml", sheet),
        ("xl/t.xml", strings.as_bytes()),
    ])
}

#[test]
fn workbook_is_read_by_its_cells() {
    let imported = import(&create_workbook(SHEET.as_bytes(), "Zoë")).unwrap();
    assert_eq!(describe_import(imported), "Zoë 7 \"R\" & D: Zoë-7 7-\"R\" & D");
    let broken = SHEET.replace("<v>7</v></c><c r=\"C5\"/>", "</c>");
    assert_eq!(import(&create_workbook(broken.as_bytes(), "a")).unwrap_err().line, Some(5));
}

#[test]
fn archive_gives_its_only_graph_or_asks() {
    let edges = compress(b"a b\nb c");
    let archive = create_zip(&[
        ("d/README.txt", b"see below"),
        ("d/nodes.csv", b"Id,Label\n1,a"),
        ("d/edges.gz", &edges),
    ]);
    assert_eq!(describe_import(import(&archive).unwrap()), "a b c: a-b b-c");
    assert_eq!(
        describe_import(import(&[edges, compress(b"\nc d")].concat()).unwrap()),
        "a b c d: a-b b-c c-d"
    );

    let two_graphs = create_zip(&[("it's.txt", b"a b"), ("other.txt", b"c d")]);
    let readings = list_readings(&two_graphs);
    assert!(readings[0].options.format_flags().starts_with(r"--member 'it'\''s.txt'"));
    assert_eq!(describe_import(import_with_options(&two_graphs, &readings[1].options).unwrap()), "c d: c-d");
}

#[test]
fn damaged_or_foreign_archive_is_rejected_with_its_cause() {
    let gzip = compress(b"a b\nb c\nc d");
    let zip = create_zip(&[("g", b"a b\nb c")]);
    let altered = zip.iter().map(|&byte| if byte == b'c' { b'd' } else { byte }).collect();
    for (bytes, cause) in [
        (gzip[..gzip.len() - 4].to_vec(), "cut off or damaged"),
        (zip[..zip.len() - 30].to_vec(), "cut off or damaged"),
        (altered, "cut off or damaged"),
        ((0..5).fold(gzip, |bytes, _| compress(&bytes)), "nested too deeply"),
        (b"BZh91AY&SY".to_vec(), "neither gzip nor zip"),
        (b"\xD0\xCF\x11\xE0\0".to_vec(), "save it as xlsx"),
    ] {
        let message = import(&bytes).unwrap_err().to_string();
        assert!(message.contains(cause), "{message}");
    }
}

#[test]
fn size_limit_applies_to_all_that_is_unpacked() {
    let megabyte = compress(&vec![b' '; 1_000_000]);
    let shared_cells = format!("<row>{}</row>", r#"<c t="s"><v>1</v></c>"#.repeat(200));
    for bytes in [
        megabyte.repeat(5000),
        create_zip(&[("a", &megabyte.repeat(60)), ("b", &megabyte.repeat(60))]),
        create_workbook(shared_cells.as_bytes(), &"x".repeat(1_000_000)),
    ] {
        assert_eq!(import(&bytes).unwrap_err().kind, ImportErrorKind::UnpacksTooLong);
    }
}

#[test]
fn text_is_decoded_as_it_declares_or_as_windows_1252() {
    let create_xml = |encoding: &str, name: &[u8]| {
        let start = format!("<?xml version='1.0' encoding=\"{encoding}\"?><graphml><graph><node id='");
        [start.as_bytes(), name, b"'/></graph></graphml>"].concat()
    };
    for (bytes, expected) in [
        (create_xml("ISO-8859-2", b"\xA3\xF3d\xBC"), "Łódź:"),
        (create_xml("Shift_JIS", b"\x95\x5C"), "表:"),
        (create_xml("UTF-16", "é".as_bytes()), "é:"),
        (b"Z\xFCrich,Z\xE4rich".to_vec(), "Zürich Zärich: Zürich-Zärich"),
    ] {
        assert_eq!(describe_import(import(&bytes).unwrap()), expected);
    }
    assert!(import(&create_xml("EBCDIC", b"\xA3")).unwrap_err().to_string().contains("a known encoding"));
}
