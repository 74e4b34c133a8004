//! A pattern's name, author and comments. Their contents are never parsed as settings.

use std::io::{self, Write};

use serde::{Deserialize, Serialize};

use super::Document;
use super::text::Line;

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Credits {
    pub name: Option<String>,
    pub author: Option<String>,
    /// One line each.
    pub comments: Vec<String>,
}

/// The field that a line of credits belongs to.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum CreditField {
    Name,
    Author,
    Comment,
}

/// Golly cuts a very long line in two, and would read the second half as cells.
const MAX_LINE_LENGTH: usize = 4096;
/// The maximum total length of the credits that are kept from one file.
const MAX_CREDITS_BYTES: usize = 1 << 20;

impl Credits {
    pub(crate) fn is_empty(&self) -> bool {
        self.parts().next().is_none()
    }

    /// A copy with long lines split and control characters replaced, as the readers produce.
    pub(super) fn cleaned(&self) -> Self {
        let mut collector = CreditsBuilder::default();
        self.parts().for_each(|(part, text)| collector.add(part, text));
        collector.credits
    }

    fn parts(&self) -> impl Iterator<Item = (CreditField, &str)> {
        let name = self.name.iter().map(|name| (CreditField::Name, name.as_str()));
        let author = self.author.iter().map(|author| (CreditField::Author, author.as_str()));
        name.chain(author)
            .chain(self.comments.iter().map(|line| (CreditField::Comment, line.as_str())))
    }

    /// Writes each line after the prefix that `mark` returns for it.
    pub(super) fn write(
        &self,
        out: &mut dyn Write,
        mark: impl Fn(CreditField) -> &'static str,
    ) -> io::Result<()> {
        self.cleaned().parts().try_for_each(|(part, text)| {
            writeln!(out, "{}", format!("{}{text}", mark(part)).trim_end())
        })
    }
}

/// Gathers credits as a file is read.
#[derive(Default)]
pub(super) struct CreditsBuilder {
    credits: Credits,
    bytes: usize,
}

impl CreditsBuilder {
    pub(crate) fn is_full(&self) -> bool {
        self.bytes > MAX_CREDITS_BYTES
    }

    /// A second name or author becomes a comment, and so does the rest of a long line.
    pub(crate) fn add(&mut self, part: CreditField, text: &str) {
        let mut rest = if part == CreditField::Comment { text } else { text.trim_start() };
        while !self.is_full() {
            let (line, later) = rest.split_at(rest.floor_char_boundary(MAX_LINE_LENGTH));
            let breaks_text =
                |c: char| (c.is_control() && c != '\t') || "\u{2028}\u{2029}".contains(c);
            let line = line.replace(breaks_text, " ");
            let line =
                if part == CreditField::Comment { line.trim_end() } else { line.trim() }.to_owned();
            self.bytes += line.len() + 1;
            match part {
                _ if self.is_full() => {}
                CreditField::Name | CreditField::Author if line.is_empty() => {}
                CreditField::Name if self.credits.name.is_none() => self.credits.name = Some(line),
                CreditField::Author if self.credits.author.is_none() => {
                    self.credits.author = Some(line)
                }
                _ => self.credits.comments.push(line),
            }
            rest = later;
            if rest.is_empty() {
                break;
            }
        }
    }

    /// Adds a comment without the one space that usually follows the comment marker.
    pub(crate) fn add_comment(&mut self, text: &str) {
        self.add(CreditField::Comment, text.strip_prefix(' ').unwrap_or(text));
    }

    /// Reads a line such as `#N Glider`, or any other that is to be kept as a comment.
    pub(crate) fn read(&mut self, line: Line<'_>) {
        let tagged = line.text.strip_prefix('#').filter(|_| !line.is_continuation);
        match tagged.map(|text| (text, text.split_once(char::is_whitespace).unwrap_or((text, ""))))
        {
            Some((_, ("N", name))) => self.add(CreditField::Name, name),
            Some((_, ("O", author))) => self.add(CreditField::Author, author),
            Some((_, ("C" | "c" | "D" | "", comment))) => self.add(CreditField::Comment, comment),
            Some((text, _)) => self.add(CreditField::Comment, text),
            None => self.add(CreditField::Comment, line.text),
        }
    }

    pub(crate) fn attach_to(self, mut document: Document) -> Document {
        if self.is_full() {
            let most = MAX_CREDITS_BYTES >> 20;
            document.warnings.push(format!("comments beyond the first {most} MiB are not kept"));
        }
        Document { credits: self.credits, ..document }
    }
}
