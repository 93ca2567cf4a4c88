//! From text to a network: calling the format's parser, and trying out the advice of a refusal.

use std::io::{self, BufRead, Read};

use file_io::Lines;

use super::error::{Cause, ReadError};
use super::formats::{dimacs, graphml, matrix_market, tntp};
use super::network::Network;
use super::options::{Case, Format, Reader, Setting};
use super::sample::Sample;
use super::tables;

/// A refusal parses the sample at most this many times to try out readings, and fewer if it is long.
const MAX_TRIALS: usize = 48;
const MAX_TRIAL_BYTES: usize = 16 << 20;
/// Where one reading leads to further doubts, a refusal lists this many ways to settle those.
const MAX_COMPLETIONS: usize = 3;

impl Reader {
    /// Reads UTF-8 text, or XML in the encoding that it declares.
    ///
    /// # Errors
    ///
    /// The first thing wrong or unclear, with its line.
    pub fn read(&self, mut text: impl BufRead) -> Result<Network, ReadError> {
        let sample = Sample::take(&mut text)?;
        let mut result = self.parse(&sample, text, false);
        if let Err(ReadError { cause: Cause::Unclear { readings, .. }, .. }) = &mut result {
            let mut trials_left = MAX_TRIALS.min(MAX_TRIAL_BYTES / sample.text.len().max(1) + 2);
            *readings = self.working_readings(&sample, readings, &mut trials_left);
        }
        result
    }

    /// Parses the sample and then the rest. In a trial the rest is left out.
    fn parse(
        &self,
        sample: &Sample,
        rest: impl BufRead,
        is_trial: bool,
    ) -> Result<Network, ReadError> {
        let format = match self.format {
            Some(format) => Some(format),
            None => sample.format()?,
        };
        if let Some(setting) = format.and_then(|format| self.needless_setting(format)) {
            return Err(Cause::NeedlessSetting(setting).into());
        }
        let text = sample.text.chain(rest);
        match format {
            Some(Format::Dimacs) => dimacs::read(Lines::new(text), self),
            Some(Format::MatrixMarket) => matrix_market::read(Lines::new(text), self),
            Some(Format::Tntp) => tntp::read(Lines::new(text), self),
            Some(Format::GraphMl) if is_trial && !sample.is_whole => {
                let end = memchr::memmem::rfind(&sample.text, b"</edge>").unwrap_or(0);
                graphml::read(sample.text[..end].chain(&b"</edge>"[..]), self, true)
            }
            Some(Format::GraphMl) => graphml::read(text, self, false),
            Some(Format::Edges | Format::Csv | Format::Matrix | Format::AdjacencyList) | None => {
                tables::read(sample, Lines::new(text), format, self)
            }
        }
    }

    /// Returns a setting that `format` has no way to obey.
    fn needless_setting(&self, format: Format) -> Option<Setting> {
        let header = self.header.map(Setting::Header);
        let ends = self.ends.clone().map(|[from, to]| Setting::Ends(from, to));
        let weight = self.weight.clone().map(Setting::Weight);
        match format {
            Format::Edges | Format::Csv => None,
            Format::Matrix => ends.or(weight),
            Format::GraphMl if self.case == Some(Case::Ignore) => self.case.map(Setting::Case),
            Format::GraphMl | Format::Tntp => header.or(ends),
            _ => header.or(ends).or(weight),
        }
    }

    /// Keeps the readings under which the sample can be read. One that leads to another doubt is
    /// completed with the settings for that too, so that the advice works in one step.
    fn working_readings(
        &self,
        sample: &Sample,
        readings: &[Vec<Setting>],
        trials_left: &mut usize,
    ) -> Vec<Vec<Setting>> {
        let mut working = Vec::new();
        for reading in readings {
            if *trials_left == 0 || reading.iter().any(|setting| self.has_settled(setting)) {
                continue;
            }
            *trials_left -= 1;
            let reader = reading.iter().cloned().fold(self.clone(), Self::with);
            match reader.parse(sample, io::empty(), true).map_err(|error| error.cause) {
                Ok(_) => working.push(reading.clone()),
                Err(Cause::Unclear { readings: mut further, .. }) => {
                    if matches!(reading[..], [Setting::Decimal(_) | Setting::EmptyWeight(_)]) {
                        // To ignore the weights is no way to complete a reading of them.
                        further.retain(|other| other[..] != [Setting::Unweighted]);
                    }
                    let completions = reader.working_readings(sample, &further, trials_left);
                    for completion in completions.iter().take(MAX_COMPLETIONS) {
                        working.push([&reading[..], completion].concat());
                    }
                }
                // These only say that the rest of the file is missing.
                Err(
                    Cause::Empty
                    | Cause::EdgeCount { .. }
                    | Cause::NotSquare { .. }
                    | Cause::OpenQuote,
                ) if !sample.is_whole => {
                    working.push(reading.clone());
                }
                Err(_) => {}
            }
        }
        working
    }
}
