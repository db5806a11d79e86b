//! Counts an SM's cycles across each run of some work. The gate's reading of
//! the clock will not do here, since the work itself changes the clock.

use lab::prelude::*;
use std::cell::{Cell, RefCell};

use crate::built::STAMP;

const MAX_STAMPS: usize = 1 << 14;

pub struct Lap {
    pub cycles: f64,
    pub seconds: f64,
    pub hertz: f64,
}

pub struct Stopwatch<'a> {
    lab: &'a Lab,
    kernel: CudaFunction,
    stamps: RefCell<CudaSlice<[u32; 2]>>,
    used: Cell<usize>,
}

pub fn median(laps: &[Lap], of: fn(&Lap) -> f64) -> f64 {
    let mut values: Vec<_> = laps.iter().map(of).collect();
    values.sort_by(f64::total_cmp);
    values[values.len() / 2]
}

impl<'a> Stopwatch<'a> {
    pub fn new(lab: &'a Lab) -> Result<Self> {
        let stamps = RefCell::new(lab.stream.alloc_zeros(MAX_STAMPS)?);
        let kernel = lab.kernel(&STAMP, "stamp")?;
        Ok(Self { lab, kernel, stamps, used: Cell::new(0) })
    }

    pub fn around<T>(
        &self,
        mut work: impl FnMut(&mut CudaViewMut<T>) -> Result<()>,
    ) -> impl FnMut(&mut CudaViewMut<T>) -> Result<()> {
        move |c| {
            self.stamp()?;
            work(c)?;
            self.stamp()
        }
    }

    fn stamp(&self) -> Result<()> {
        let at = self.used.replace(self.used.get() + 1);
        ensure!(at < MAX_STAMPS, "the stopwatch is full");
        let mut stamps = self.stamps.borrow_mut();
        let mut stamp = stamps.slice_mut(at..=at);
        // Several blocks for each SM, so that the one that writes gets some.
        let config = grid(4 * self.lab.sms()? as u32, 1);
        let mut launch = self.lab.stream.launch_builder(&self.kernel);
        // SAFETY: `stamp` takes a pointer to one pair of words.
        unsafe { launch.arg(&mut stamp).launch(config) }?;
        Ok(())
    }

    /// The laps since the last call.
    pub fn take_laps(&self) -> Result<Vec<Lap>> {
        let (stamps, used) = (self.stamps.borrow(), self.used.take());
        let stamps = self.lab.stream.clone_dtoh(&stamps.slice(..used))?;
        ensure!(!stamps.contains(&[0, 0]), "no block of `stamp` ran on SM 0");
        let lap = |[start, end]: &[[u32; 2]; 2]| {
            let cycles = f64::from(end[0].wrapping_sub(start[0]));
            let seconds = f64::from(end[1].wrapping_sub(start[1])) / 1e9;
            Lap { cycles, seconds, hertz: cycles / seconds }
        };
        Ok(stamps.as_chunks().0.iter().map(lap).collect())
    }

    /// Notes the median cycles and clock of those laps, and gives a median lap.
    pub fn note_medians(&self, name: &str) -> Result<Lap> {
        let laps = self.take_laps()?;
        let note = |what, value: f64, unit| {
            let id = format!("{name}/{what}");
            self.lab.note(&id, &format!("{name}: {what}"), value as u64, unit);
        };
        let cycles = median(&laps, |lap| lap.cycles);
        let hertz = median(&laps, |lap| lap.hertz);
        note("cycles", cycles, Unit::Count);
        note("clock", hertz, Unit::Hertz);
        Ok(Lap { cycles, seconds: median(&laps, |lap| lap.seconds), hertz })
    }
}
