//! Reads the card's power, clock and temperature through NVML, the library
//! behind nvidia-smi. Nothing here changes a setting.

use cudarc::driver::sys::CUdevice_attribute::*;
use lab::Unit::{Count, Hertz, Seconds};
use lab::prelude::*;
use nvml_wrapper::bitmasks::device::ThrottleReasons;
use nvml_wrapper::enum_wrappers::device::{Clock::SM, TemperatureSensor::Gpu};
use nvml_wrapper::enums::device::SampleValue;
use nvml_wrapper::structs::device::FieldId;
use nvml_wrapper::sys_exports::field_id::NVML_FI_DEV_POWER_INSTANT;
use nvml_wrapper::{Device, Nvml};
use std::sync::mpsc::{self, RecvTimeoutError::Timeout};
use std::thread;
use std::time::{Duration, Instant};

const INTERVAL: Duration = Duration::from_millis(50);

type Opened = Result<Nvml, nvml_wrapper::error::NvmlError>;
/// Gives `None` if the card lacks the sensor.
type Sensor = fn(&Device) -> Option<f64>;

const SENSORS: [(&str, Unit, Sensor); 4] = [
    ("watts", Count, instant_watts),
    // From Ampere on, but for the A100, this is the mean of the last second.
    ("mean-watts", Count, |it| Some(it.power_usage().ok()? as f64 / 1e3)),
    ("reported-clock", Hertz, |it| Some(it.clock_info(SM).ok()? as f64 * 1e6)),
    ("celsius", Count, |it| Some(it.temperature(Gpu).ok()?.into())),
];

struct Reading {
    seconds: f64,
    values: [Option<f64>; SENSORS.len()],
    /// Why the driver is holding the clock down.
    reasons: Option<ThrottleReasons>,
}

fn instant_watts(card: &Device) -> Option<f64> {
    let fields = card.field_values_for(&[FieldId(NVML_FI_DEV_POWER_INSTANT)]);
    match fields.ok()?.pop()?.ok()?.value.ok()? {
        SampleValue::U32(milliwatts) => Some(f64::from(milliwatts) / 1e3),
        _ => None,
    }
}

/// Finds our card, which NVML may number otherwise than CUDA does, and notes the
/// power that it may draw.
pub fn find<'a>(lab: &Lab, nvml: &'a Opened) -> Result<Device<'a>> {
    let absent = |why| Skip::optional(format!("no NVML: {why}"));
    let nvml = nvml.as_ref().map_err(absent)?;
    let at = |attribute| lab.stream.context().attribute(attribute);
    let domain = at(CU_DEVICE_ATTRIBUTE_PCI_DOMAIN_ID)?;
    let bus = at(CU_DEVICE_ATTRIBUTE_PCI_BUS_ID)?;
    let slot = at(CU_DEVICE_ATTRIBUTE_PCI_DEVICE_ID)?;
    let address = format!("{domain:08x}:{bus:02x}:{slot:02x}.0");
    // A sandbox may hide the bus, but then a lone card must be ours.
    let card = match nvml.device_count() {
        Ok(1) => nvml.device_by_index(0),
        _ => nvml.device_by_pci_bus_id(address.as_str()),
    };
    let card = card.map_err(|why| {
        Skip::optional(format!("NVML cannot open the card at {address}: {why}"))
    })?;
    lab.part("nvml/limit", || {
        let watts = card.enforced_power_limit().map_err(Skip::optional)? / 1000;
        let label = "The card's limit, in watts";
        lab.note("nvml/limit", label, watts.into(), Count);
        Ok(())
    })?;
    Ok(card)
}

/// Runs `work` while another thread reads the sensors, and notes the readings.
pub fn note_during(
    lab: &Lab,
    card: &Device,
    name: &str,
    work: impl FnOnce() -> Result<()>,
) -> Result<()> {
    let (start, (working, ended)) = (Instant::now(), mpsc::channel::<()>());
    let read = || Reading {
        seconds: start.elapsed().as_millis() as f64 / 1e3,
        values: SENSORS.map(|(.., sensor)| sensor(card)),
        reasons: card.current_throttle_reasons().ok(),
    };
    let readings = thread::scope(|scope| {
        let reader = scope.spawn(move || {
            let mut readings = vec![read()];
            while ended.recv_timeout(INTERVAL) == Err(Timeout) {
                readings.push(read());
            }
            readings
        });
        let outcome = work();
        drop(working);
        outcome.map(|()| reader.join().expect("reading does not panic"))
    })?;
    note(lab, name, &readings)
}

/// Notes each sensor's trace, and the state in which the run ended.
fn note(lab: &Lab, name: &str, readings: &[Reading]) -> Result<()> {
    let id = |what| format!("nvml/{name}/{what}");
    let label = |what| format!("{name}, sustained: {what}");
    let times = readings.iter().map(|it| it.seconds).collect();
    lab.note_trace(&id("time"), &label("time"), Seconds, times);
    for (index, (what, unit, _)) in SENSORS.into_iter().enumerate() {
        let (id, label) = (id(what), label(what));
        let column = readings.iter().map(|it| it.values[index]);
        lab.part(&id, || {
            let values: Option<Vec<_>> = column.collect();
            let values = values.ok_or(Skip::optional("NVML cannot read it"))?;
            if matches!(what, "mean-watts" | "celsius") {
                let last = values[values.len() - 1].round() as u64;
                lab.note(&format!("{id}/last"), &label, last, unit);
            }
            lab.note_trace(&id, &label, unit, values);
            Ok(())
        })?;
    }
    // The first readings may tell of the rest before the run.
    let late = readings[readings.len() / 2..].iter().map(|it| it.reasons);
    if let Some(reasons) = late.collect() {
        lab.note_text(&id("reasons"), &label("reasons"), names(reasons));
    }
    Ok(())
}

fn names(reasons: ThrottleReasons) -> String {
    let names = Vec::from_iter(reasons.iter_names().map(|(name, _)| name));
    if names.is_empty() { "none".into() } else { names.join(", ") }
}

#[cfg(test)]
mod tests {
    use super::{ThrottleReasons as Reasons, names};

    #[test]
    fn every_reason_is_named_and_so_is_having_none() {
        let both = Reasons::SW_POWER_CAP | Reasons::SW_THERMAL_SLOWDOWN;
        assert_eq!(names(both), "SW_POWER_CAP, SW_THERMAL_SLOWDOWN");
        assert_eq!(names(Reasons::empty()), "none");
    }
}
