//! From byte offsets to the lines and columns that people and editors use.

use rustc_hash::FxHashMap;
use smelt_sml_core::{FileId, Sources};
use smelt_sml_syntax::{LineDirective, line_directives};

/// A place as the user knows it, which after a `#line` directive is in the file that the text was made from.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Position {
    pub file: String,
    pub line: usize,
    /// In characters, from 1. A tab is one, and so is each byte that is not UTF-8.
    pub column: usize,
}

impl std::fmt::Display for Position {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{}:{}:{}", self.file, self.line, self.column)
    }
}

pub struct Locator<'a> {
    pub sources: &'a Sources,
    directives: FxHashMap<FileId, Vec<LineDirective>>,
}

impl<'a> Locator<'a> {
    pub fn new(sources: &'a Sources) -> Self {
        Locator { sources, directives: FxHashMap::default() }
    }

    /// The directives that come before an offset.
    pub(super) fn directives_before(&mut self, file: FileId, offset: u32) -> &[LineDirective] {
        let all = self.directives.entry(file).or_insert_with(|| line_directives(file, &self.sources[file].text));
        &all[..all.partition_point(|directive| directive.offset <= offset as usize)]
    }

    pub fn position(&mut self, file: FileId, offset: u32) -> Position {
        let source = &self.sources[file];
        let line = source.line(offset) as usize;
        let line_start = source.line_starts()[line - 1] as usize;
        let width_from = |start: usize| width(&source.text[start..offset as usize]);
        let directives = self.directives_before(file, offset);
        let name = directives.iter().rev().find_map(|directive| directive.file.as_ref()).unwrap_or(&source.name);
        let (line, column) = match directives.last() {
            Some(last) if last.offset >= line_start => (last.line, last.column + width_from(last.offset)),
            Some(last) => (last.line + line - source.line(last.offset as u32) as usize, 1 + width_from(line_start)),
            None => (line, 1 + width_from(line_start)),
        };
        Position { file: name.clone(), line, column }
    }
}

fn width(text: &[u8]) -> usize {
    let visible = |valid: &str| valid.chars().filter(|&c| c != '\u{FEFF}').count();
    text.utf8_chunks().map(|chunk| visible(chunk.valid()) + chunk.invalid().len()).sum()
}
