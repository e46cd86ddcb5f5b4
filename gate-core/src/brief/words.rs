//! A clause as words and numbers, from which the grammar takes what it understands.

#[derive(Clone, Debug, PartialEq)]
pub enum Token {
    /// In lower case; or a sign such as `±`.
    Word(String),
    Number(f64),
    /// In backticks or quotes, or with an underscore: a node's name as it is written.
    Name(String),
    /// sRGB.
    Colour([u8; 3]),
}

#[derive(Clone, Debug, Default)]
pub struct Words(pub Vec<Token>);

const NUMBERS: [&str; 13] =
    ["zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven", "twelve"];

/// `1,500` and `50 000` are whole numbers, and `1,5` is a decimal.
fn number(text: &str) -> (f64, usize) {
    let (mut digits, mut length) = (String::new(), 0);
    loop {
        let run = text[length..].bytes().take_while(u8::is_ascii_digit).count();
        digits += &text[length..length + run];
        length += run;
        let Some(mark) = text[length..].chars().next().filter(|_| !digits.contains('.')) else { break };
        match (mark, text[length + mark.len_utf8()..].bytes().take_while(u8::is_ascii_digit).count()) {
            (',' | '\u{202f}' | '\'', 3) if digits != "0" => {}
            ('.' | ',', 1..) => digits.push('.'),
            _ => break,
        }
        length += mark.len_utf8();
    }
    (digits.parse().unwrap_or(f64::NAN), length)
}

impl Words {
    pub fn new(text: &str) -> Self {
        let signs = [
            ("+/-", "±"),
            ("+-", "±"),
            ("<=", "≤"),
            (">=", "≥"),
            ("’s ", " "),
            ("'s ", " "),
            ("−", "-"),
            ("–", "-"),
            ("×", " x "),
        ];
        let text = signs.into_iter().fold(text.to_owned(), |text, (written, plain)| text.replace(written, plain));
        let (mut tokens, mut rest) = (Vec::new(), text.as_str());
        while let Some(first) = rest.chars().next() {
            let follows_number = matches!(tokens.last(), Some(Token::Number(_)));
            let word =
                rest.find(|letter: char| !letter.is_alphanumeric() && letter != '_').map_or(rest, |end| &rest[..end]);
            let hex = rest.get(1..7).filter(|_| first == '#').and_then(|hex| u32::from_str_radix(hex, 16).ok());
            let closing = [('`', '`'), ('"', '"'), ('“', '”')]
                .into_iter()
                .find(|(open, _)| *open == first && !(follows_number && first == '"'));
            let quoted = closing.and_then(|(_, close)| rest[first.len_utf8()..].split_once(close));
            let length = if let Some((name, after)) = quoted {
                tokens.push(Token::Name(name.into()));
                rest.len() - after.len()
            } else if let Some(hex) = hex {
                tokens.push(Token::Colour([16, 8, 0].map(|shift| (hex >> shift) as u8)));
                7
            } else if word.contains('_') {
                tokens.push(Token::Name(word.into()));
                word.len()
            } else if first.is_ascii_digit() {
                let (value, length) = number(rest);
                tokens.push(Token::Number(value));
                length
            } else if first.is_alphabetic() {
                let letters = rest.find(|letter: char| !letter.is_alphabetic()).map_or(rest, |end| &rest[..end]);
                let lower = letters.to_lowercase();
                tokens.push(
                    NUMBERS
                        .iter()
                        .position(|name| *name == lower)
                        .map_or(Token::Word(lower), |value| Token::Number(value as f64)),
                );
                letters.len()
            } else {
                // A hyphen is a sign only before a number.
                let is_sign = "±≤≥<>%°~≈\"".contains(first)
                    || first == '-' && rest[1..].trim_start().starts_with(|next: char| next.is_ascii_digit());
                tokens.extend(is_sign.then(|| Token::Word(first.into())));
                first.len_utf8()
            };
            rest = &rest[length..];
        }
        Self(tokens)
    }

    pub fn word(&self, index: usize) -> Option<&str> {
        match self.0.get(index)? {
            Token::Word(word) => Some(word),
            _ => None,
        }
    }

    /// The number of words in the phrase, if it is at that place.
    pub fn phrase_at(&self, index: usize, phrase: &str) -> Option<usize> {
        phrase
            .split(' ')
            .enumerate()
            .all(|(offset, word)| self.word(index + offset) == Some(word))
            .then(|| phrase.split(' ').count())
    }

    /// The place and length of the first of the phrases, which are parted by `|`. Of those that begin together, the first.
    fn find<'a>(&self, phrases: &'a str) -> Option<(usize, usize, &'a str)> {
        (0..self.0.len()).find_map(|index| {
            phrases.split('|').find_map(|phrase| Some((index, self.phrase_at(index, phrase)?, phrase)))
        })
    }

    /// Of phrases that begin together, the longest.
    fn find_in<T: Copy>(&self, table: &[(&str, T)]) -> Option<(usize, usize, T)> {
        let found = table
            .iter()
            .filter_map(|&(phrases, meaning)| self.find(phrases).map(|(index, length, _)| (index, length, meaning)));
        found.min_by_key(|&(index, length, _)| (index, usize::MAX - length))
    }

    pub fn has(&self, phrases: &str) -> bool {
        self.find(phrases).is_some()
    }

    /// Removes the first of the phrases, and says which it was.
    pub fn take<'a>(&mut self, phrases: &'a str) -> Option<&'a str> {
        let (index, length, phrase) = self.find(phrases)?;
        self.0.drain(index..index + length);
        Some(phrase)
    }

    /// Removes all of them, and says whether there was any.
    pub fn drop(&mut self, phrases: &str) -> bool {
        std::iter::from_fn(|| self.take(phrases)).count() > 0
    }

    /// The meaning of the first phrase of a table.
    pub fn take_from<T: Copy>(&mut self, table: &[(&str, T)]) -> Option<T> {
        let (index, length, meaning) = self.find_in(table)?;
        self.0.drain(index..index + length);
        Some(meaning)
    }

    /// The meaning of the last phrase of a table: the first `high` of `high chair 900 mm high` is part of a name.
    pub fn take_last_from<T: Copy>(&mut self, table: &[(&str, T)]) -> Option<T> {
        let phrases =
            table.iter().flat_map(|&(phrases, meaning)| phrases.split('|').map(move |phrase| (phrase, meaning)));
        let found = phrases.filter_map(|(phrase, meaning)| {
            (0..self.0.len()).rev().find_map(|index| Some((index, self.phrase_at(index, phrase)?, meaning)))
        });
        let (index, length, meaning) = found.max_by_key(|&(index, length, _)| (index + length, length))?;
        self.0.drain(index..index + length);
        Some(meaning)
    }

    /// What is before and after the first phrase of a table, and its meaning.
    pub fn split_by<T: Copy>(&self, table: &[(&str, T)]) -> Option<(Self, T, Self)> {
        let (index, length, meaning) = self.find_in(table)?;
        Some((Self(self.0[..index].into()), meaning, Self(self.0[index + length..].into())))
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }
}
