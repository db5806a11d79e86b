//! A race over a family of shapes, recorded as one race for each.

use anyhow::{Result, bail, ensure};
use record::{Quantity, Unit, grouped};

use crate::device::{Lab, Skip};
use crate::timing::Contest;
use crate::verify::Verified;

/// The CPU device gets through about this much in half a minute.
const MAX_STEPS_ON_CPU: f64 = (1 << 22) as f64;
/// The host holds the inputs too, and the right answer.
const MAX_BYTES: f64 = (1_u64 << 35) as f64;

pub struct Family {
    pub name: &'static str,
    /// What the Scoreboard calls it.
    pub job: &'static str,
    /// The sides that `--shape` takes, in order.
    pub sides: &'static [&'static str],
    /// What the last side is, if it may be left out.
    pub usual_last: Option<usize>,
    pub needs: fn(&[f64]) -> Needs,
}

/// What one shape takes.
pub struct Needs {
    /// Device memory, with the peer's.
    pub bytes: f64,
    /// Work, in units of about what it takes to add one float to a sum.
    pub steps: f64,
}

impl Family {
    fn written(
        &self,
        shape: &[usize],
        side: fn(&usize) -> String,
    ) -> Vec<String> {
        let is_usual = shape.last() == self.usual_last.as_ref();
        shape[..shape.len() - usize::from(is_usual)].iter().map(side).collect()
    }

    /// As `--shape` takes it.
    pub fn id(&self, shape: &[usize]) -> String {
        self.written(shape, usize::to_string).join("x")
    }

    pub fn ours(&self, shape: &[usize]) -> String {
        format!("ours/{}", self.id(shape))
    }

    pub fn peer(&self, shape: &[usize]) -> String {
        format!("peer/{}", self.id(shape))
    }

    pub fn contest(&self, shape: &[usize]) -> Contest {
        let sides = self.written(shape, |&side| grouped(side as u64));
        let about = format!("{}: {}", self.job, sides.join("×"));
        Contest::new(&format!("{}/{}", self.name, self.id(shape)), about)
    }

    /// What `--shape` takes, in words.
    pub(crate) fn usage(&self) -> String {
        let usual = usize::from(self.usual_last.is_some());
        let (needed, last) = self.sides.split_at(self.sides.len() - usual);
        // It must run with no GPU too, and 128 is a K that every race takes.
        let mut example = [200, 100, 128][..needed.len()].to_vec();
        example.extend(self.usual_last);
        while example[0] > 1 && self.needs(&example).steps > MAX_STEPS_ON_CPU {
            example[0] /= 2;
        }
        let example = self.id(&example);
        let last = last.first().map(|it| format!(", and perhaps x {it}"));
        let (needed, last) = (needed.join(" x "), last.unwrap_or_default());
        format!("{needed}{last}, as in {example}")
    }

    /// Halves the longest side until the CPU device can take the shape.
    fn shrunk_for_cpu(&self, shape: &[usize]) -> Vec<usize> {
        let mut shape = shape.to_vec();
        let free = shape.len() - usize::from(self.usual_last.is_some());
        while self.needs(&shape).steps > MAX_STEPS_ON_CPU {
            match shape[..free].iter_mut().max() {
                Some(longest) if *longest > 1 => *longest /= 2,
                _ => break,
            }
        }
        shape
    }

    fn needs(&self, shape: &[usize]) -> Needs {
        (self.needs)(&Vec::from_iter(shape.iter().map(|&side| side as f64)))
    }
}

impl Lab {
    /// The shapes for this pass: `awkward` while checking, and then the reader's
    /// `--shape`s, or else those of `timed` that this device has room for.
    pub fn shapes<const N: usize>(
        &self,
        family: &Family,
        awkward: &[[usize; N]],
        timed: &[[usize; N]],
    ) -> Result<Vec<[usize; N]>> {
        let mut given = Vec::new();
        for shape in &self.flags.shapes {
            self.admit_shape(family, shape)?;
            given.push(shape[..].try_into()?);
        }
        let is_last_pass = self.flags.check || self.device.gpu().is_none();
        if self.checking() && (given.is_empty() || !is_last_pass) {
            return Ok(awkward.to_vec());
        } else if !given.is_empty() {
            return Ok(given);
        }
        for shape in timed {
            let fits =
                || self.require_memory(family.needs(shape).bytes as usize);
            given.extend(self.part(&family.ours(shape), fits)?.map(|()| shape));
        }
        Ok(given)
    }

    fn admit_shape(&self, family: &Family, shape: &[usize]) -> Result<()> {
        let (Needs { bytes, steps }, id) =
            (family.needs(shape), family.id(shape));
        let size = |bytes| Quantity::exact(bytes, Unit::Capacity);
        ensure!(
            self.device.gpu().is_some() || steps <= MAX_STEPS_ON_CPU,
            "--shape {id} would take the CPU device too long: try a smaller \
             one, such as {}",
            family.id(&family.shrunk_for_cpu(shape))
        );
        ensure!(
            bytes <= MAX_BYTES,
            "--shape {id} needs {}, and the limit is {}",
            size(bytes),
            size(MAX_BYTES)
        );
        match self
            .require_memory(bytes as usize)
            .map_err(|it| it.downcast::<Skip>())
        {
            Err(Ok(why)) => bail!("--shape {id} is too large: {why}"),
            Err(Err(other)) => Err(other),
            Ok(()) => Ok(()),
        }
    }

    /// Times each of the ways in which a peer can do some work, and gives the
    /// fastest the name `id`.
    pub fn fastest<'a>(
        &self,
        id: &str,
        mut peers: Vec<Verified<'a>>,
    ) -> Result<Option<Verified<'a>>> {
        if peers.is_empty() {
            let absent = Skip::optional("no peer can run this shape here");
            return self.part(id, || Err(absent.into()));
        }
        peers.iter_mut().try_for_each(Verified::time)?;
        let time = |peer: &Verified| peer.median_us().unwrap_or(f64::MAX);
        let mut best =
            peers.into_iter().min_by(|a, b| time(a).total_cmp(&time(b)));
        if let Some(best) = &mut best {
            best.case.0.id = id.into();
        }
        Ok(best)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_suggested_shape_fits_and_keeps_its_last_side() {
        let family = Family {
            name: "",
            job: "",
            sides: &["rows", "length", "depth"],
            usual_last: Some(8),
            needs: |it| Needs { bytes: 0.0, steps: it[0] * it[1] },
        };
        let huge = 1 << 30;
        assert_eq!(family.shrunk_for_cpu(&[huge; 3]), [2048, 2048, huge]);
        assert_eq!(family.shrunk_for_cpu(&[3, 5, 8]), [3, 5, 8]);
    }
}
