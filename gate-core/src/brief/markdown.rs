//! The binding statements of a Markdown brief.
//!
//! All that is under a heading such as Specification binds. A brief without one is bound by its lists and tables.

use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd};

use super::Statement;

const BINDING: [&str; 8] =
    ["specification", "spec", "acceptance", "criteria", "requirement", "binding", "spezifikation", "anforderung"];

fn binds(heading: &str) -> bool {
    let heading = heading.to_lowercase();
    let is_binding = |word: &str| {
        BINDING.iter().any(|known| word.strip_prefix(known).is_some_and(|ending| ["", "s", "en"].contains(&ending)))
    };
    heading.split(|letter: char| !letter.is_alphabetic()).any(is_binding)
        && !["non-binding", "not binding", "nonbinding"].iter().any(|words| heading.contains(words))
}

/// A row reads as a sentence about its first cell: `Sofa: width 2000 mm; count 1`.
fn row(header: &[String], cells: &[String]) -> String {
    const SAY_NOTHING: [&str; 14] = [
        "value",
        "requirement",
        "specification",
        "spec",
        "criterion",
        "criteria",
        "description",
        "notes",
        "note",
        "details",
        "target",
        "position",
        "placement",
        "check",
    ];
    let is_numbering = |title: &String| ["#", "no", "no.", "nr", "nr.", "id"].contains(&title.to_lowercase().as_str());
    let mut columns = header
        .iter()
        .zip(cells)
        .filter(|(title, cell)| !is_numbering(title) && cell.chars().any(char::is_alphanumeric));
    let first = columns.next().map_or("", |(_, cell)| cell);
    let clause = |(title, cell): (&String, &String)| {
        if SAY_NOTHING.contains(&title.to_lowercase().as_str()) { cell.clone() } else { format!("{title} {cell}") }
    };
    let rest: Vec<String> = columns.map(clause).collect();
    if rest.is_empty() { first.into() } else { format!("{first}: {}", rest.join("; ")) }
}

#[derive(Default)]
struct Reader {
    headings: Vec<(usize, String)>,
    /// The text of each open list item.
    items: Vec<Option<String>>,
    header: Vec<String>,
    cells: Vec<String>,
    text: String,
    line: usize,
    /// Each with whether it is under a binding heading, and whether it is prose.
    statements: Vec<(Statement, bool, bool)>,
}

impl Reader {
    fn take(&mut self) -> String {
        std::mem::take(&mut self.text).split_whitespace().collect::<Vec<_>>().join(" ")
    }

    fn state(&mut self, text: String, is_prose: bool) {
        let start = self.headings.iter().position(|(_, heading)| binds(heading));
        let headings = self.headings.iter().skip(start.map_or(0, |start| start + 1)).map(|(_, heading)| heading);
        let under = headings.chain(self.items.iter().flatten()).cloned().collect();
        if !text.is_empty() {
            self.items.last_mut().into_iter().for_each(|item| _ = item.get_or_insert(text.clone()));
            self.statements.push((Statement { text, line: self.line, under }, start.is_some(), is_prose));
        }
    }

    fn flush(&mut self) {
        let text = self.take();
        self.state(text, self.items.is_empty());
    }

    fn head(&mut self, level: usize) {
        let text = self.take();
        self.headings.retain(|(above, _)| *above < level);
        self.headings.push((level, text));
    }
}

pub fn statements(markdown: &str) -> Vec<Statement> {
    const BELOW_HEADINGS: usize = 7;
    let markdown = markdown.replace("\r\n", "\n").replace('\r', "\n");
    let options = Options::ENABLE_TABLES
        | Options::ENABLE_TASKLISTS
        | Options::ENABLE_STRIKETHROUGH
        | Options::ENABLE_YAML_STYLE_METADATA_BLOCKS;
    let line_ends: Vec<usize> = markdown.match_indices('\n').map(|(offset, _)| offset).collect();
    let (mut reader, mut skipped) = (Reader::default(), 0);
    for (event, range) in Parser::new_ext(&markdown, options).into_offset_iter() {
        let source = markdown[range.clone()].trim();
        match event {
            Event::Start(Tag::CodeBlock(_) | Tag::Strikethrough | Tag::Image { .. } | Tag::MetadataBlock(_)) => {
                skipped += 1
            }
            Event::End(TagEnd::CodeBlock | TagEnd::Strikethrough | TagEnd::Image | TagEnd::MetadataBlock(_)) => {
                skipped -= 1
            }
            _ if skipped > 0 => {}
            Event::Text(ref text) | Event::Code(ref text) => {
                if reader.text.is_empty() {
                    reader.line = 1 + line_ends.partition_point(|&end| end < range.start);
                }
                reader.text += &if matches!(event, Event::Code(_)) { format!("`{text}`") } else { text.to_string() };
            }
            Event::SoftBreak => reader.text.push(' '),
            Event::HardBreak | Event::Start(Tag::List(_)) => reader.flush(),
            Event::Start(Tag::Item) => reader.items.push(None),
            Event::End(TagEnd::Item) => {
                reader.flush();
                reader.items.pop();
            }
            Event::End(TagEnd::Heading(level)) => reader.head(level as usize),
            // People also head a list with a bold line, or one that ends in a colon.
            Event::End(TagEnd::Paragraph)
                if reader.items.is_empty()
                    && source.len() < 60
                    && (source.ends_with(':') || source.starts_with("**") && source.ends_with("**")) =>
            {
                reader.head(BELOW_HEADINGS + usize::from(!binds(source)));
            }
            Event::End(TagEnd::Paragraph) => reader.flush(),
            Event::End(TagEnd::TableCell) => {
                let cell = reader.take();
                reader.cells.push(cell);
            }
            Event::End(TagEnd::TableHead) => reader.header = std::mem::take(&mut reader.cells),
            Event::End(TagEnd::TableRow) => {
                let text = row(&reader.header, &std::mem::take(&mut reader.cells));
                reader.state(text, false);
            }
            _ => {}
        }
    }
    let has_heading = reader.statements.iter().any(|(_, is_bound, _)| *is_bound);
    let binding =
        reader.statements.into_iter().filter(|&(_, is_bound, is_prose)| if has_heading { is_bound } else { !is_prose });
    binding.map(|(statement, ..)| statement).collect()
}
