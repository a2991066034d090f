//! What is typed into a number field: a sum, whose numbers may have units.

use anyhow::{Context, Result, bail, ensure};

/// Each row is units of one kind, with their sizes.
const UNITS: &[&[(&str, f64)]] = &[
    &[
        ("m", 1.0),
        ("mm", 1e-3),
        ("cm", 1e-2),
        ("km", 1e3),
        ("in", 0.0254),
        ("\"", 0.0254),
        ("ft", 0.3048),
        ("'", 0.3048),
    ],
    &[("°", 1.0), ("deg", 1.0), ("rad", 180.0 / std::f64::consts::PI)],
    &[("°/s", 1.0), ("deg/s", 1.0), ("rpm", 6.0)],
    &[("kg", 1.0), ("g", 1e-3), ("t", 1e3), ("lb", 0.453_592_37)],
    &[("s", 1.0), ("ms", 1e-3), ("min", 60.0)],
    &[("m/s", 1.0), ("cm/s", 1e-2), ("km/h", 1.0 / 3.6), ("mph", 0.44704)],
    &[("m/s²", 1.0), ("m/s2", 1.0), ("g", 9.81)],
    &[("", 1.0), ("×", 1.0), ("x", 1.0), ("%", 1e-2)],
];
const MOST_CHARACTERS: usize = 200;

/// In the field's own `unit`, which is also that of a number without one.
pub fn read(typed: &str, unit: &str) -> Result<f64> {
    ensure!(typed.len() <= MOST_CHARACTERS, "that is too long for a number");
    let own = [(unit, 1.0)];
    let units = UNITS.iter().copied().find(|row| row.iter().any(|(name, _)| *name == unit)).unwrap_or(&own);
    let size = units.iter().find(|(name, _)| *name == unit).map_or(1.0, |(_, size)| *size);
    let typed = typed.to_lowercase();
    let mut reader = Reader { rest: &typed, units, size };
    let value = reader.sum()?;
    let rest = reader.rest.trim();
    ensure!(rest.is_empty(), "“{rest}” means nothing here");
    ensure!(value.is_finite(), "that comes to no number");
    Ok(value)
}

struct Reader<'a> {
    rest: &'a str,
    units: &'a [(&'a str, f64)],
    /// Of the field's own unit.
    size: f64,
}

impl Reader<'_> {
    fn takes(&mut self, word: &str) -> bool {
        self.rest.trim_start().strip_prefix(word).map(|rest| self.rest = rest).is_some()
    }

    fn sum(&mut self) -> Result<f64> {
        let mut value = self.product()?;
        while self.rest.trim_start().starts_with(['+', '-', '−']) {
            value += self.product()?;
        }
        Ok(value)
    }

    fn product(&mut self) -> Result<f64> {
        let mut value = self.factor()?;
        loop {
            if self.takes("*") {
                value *= self.factor()?;
            } else if self.takes("/") {
                value /= self.factor()?;
            } else {
                return Ok(value);
            }
        }
    }

    fn factor(&mut self) -> Result<f64> {
        if self.takes("+") {
            return self.factor();
        }
        if self.takes("-") || self.takes("−") {
            return Ok(-self.factor()?);
        }
        let value = if self.takes("(") {
            let inner = self.sum()?;
            ensure!(self.takes(")"), "a bracket is not closed");
            inner
        } else {
            self.number()?
        };
        let written =
            self.units.iter().filter(|(name, _)| !name.is_empty() && self.rest.trim_start().starts_with(name));
        Ok(match written.max_by_key(|(name, _)| name.len()) {
            Some((name, size)) if self.takes(name) => value * size / self.size,
            _ => value,
        })
    }

    fn number(&mut self) -> Result<f64> {
        let rest = self.rest.trim_start();
        let value_of = |end: usize| rest.get(..end)?.replace(',', ".").parse::<f64>().ok().map(|value| (end, value));
        let (end, value) = (1..=rest.len()).rev().find_map(value_of).with_context(|| match rest {
            "" => "a number is missing".into(),
            _ => format!("“{rest}” is not a number"),
        })?;
        if rest[..end]
            .split_once(',')
            .is_some_and(|(whole, decimals)| decimals.len() == 3 && !matches!(whole, "" | "0"))
        {
            bail!("“{}” could be thousands or decimals; use a point, or no comma", &rest[..end]);
        }
        self.rest = &rest[end..];
        Ok(value)
    }
}

#[cfg(test)]
mod tests {
    use super::read;

    #[test]
    fn sums_and_units_come_out_in_the_fields_own_unit() {
        for (typed, unit, expected) in [
            ("1.5 cm", "m", 0.015),
            ("1,5cm", "cm", 1.5),
            ("10+6", "px", 16.0),
            ("1 M - 20", "cm", 80.0),
            ("-(2 + 1) * 2 / 4", "", -1.5),
            ("6 ft + 1 in", "m", 1.8542),
            ("1e-3 km", "m", 1.0),
            ("50%", "", 0.5),
            ("50 %", "%", 50.0),
            ("36 km/h / 2", "m/s", 5.0),
            ("2g", "m/s²", 19.62),
            ("12 px", "px", 12.0),
        ] {
            assert!((read(typed, unit).unwrap() - expected).abs() < 1e-9, "{typed}");
        }
    }

    #[test]
    fn what_cannot_be_read_is_named() {
        for (typed, cause) in [
            ("3 kg", "“kg”"),
            ("big", "“big”"),
            ("1 +", "missing"),
            ("(1", "bracket"),
            ("1/0", "no number"),
            ("nan", "no number"),
            ("1,000", "thousands"),
        ] {
            assert!(read(typed, "m").unwrap_err().to_string().contains(cause), "{typed}");
        }
    }
}
