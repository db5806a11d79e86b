//! Keys to sort, and the right answer.

use lab::prelude::*;
use ops::sort::Order::Ascending;
use rayon::prelude::*;

/// The keys and their indices, four outputs, and both sides' scratch memory.
pub const BYTES_HELD: usize = 44;

pub type In<'a> = CudaView<'a, u32>;
pub type Out<'a> = CudaViewMut<'a, u32>;

/// Queues a sort of its first argument into its second. It is for arrays of
/// one length, and owns its scratch memory.
pub type Sort<'a> = Box<dyn FnMut(&In, &mut Out) -> Result<()> + 'a>;

/// The length at which the ladder is timed. It is more than an L2 holds.
pub fn full_length(lab: &Lab) -> Result<usize> {
    lab.fit(1 << 25, BYTES_HELD)
}

pub struct Problem {
    pub keys: Input<u32>,
    /// 0, 1, 2 and so on, which are the values of the pairs.
    indices: Input<u32>,
    pub sorted: Vec<u32>,
    /// Where each of `sorted` came from, in a stable sort.
    order: Vec<u32>,
}

impl Problem {
    /// Sorting on the host would take most of the chapter's time. So the
    /// library proposes an order, and the host proves that it is the right one.
    pub fn new(lab: &Lab, keys: Vec<u32>) -> Result<Self> {
        let (n, ops) = (keys.len(), lab::ops!(lab)?);
        let keys = lab.input(keys)?;
        let indices = lab.input((0..n as u32).into_par_iter().collect())?;
        let (mut sorted, mut from) = (lab.output(n)?, lab.output::<u32>(n)?);
        let out = (&mut sorted.view_mut(), &mut from.view_mut());
        ops.sort_pairs((&keys.view(), &indices.view()), out, Ascending)?;
        let order = lab.download(&from.view())?;
        let sorted = prove(&keys.host, &order)
            .context("the library's sort of pairs is wrong")?;
        Ok(Self { keys, indices, sorted, order })
    }

    pub fn random(lab: &Lab, n: usize) -> Result<Self> {
        Self::new(lab, lab.random(n))
    }

    pub fn case(&self, name: &str, label: &str) -> Case {
        Case::new(name, label).work(self.sorted.len(), "keys")
    }

    pub fn verify<'a>(
        &'a self,
        lab: &'a Lab,
        case: Case,
        mut sort: impl FnMut(&In, &mut Out) -> Result<()> + 'a,
        out: &'a mut Guarded<u32>,
    ) -> Result<Verified<'a>> {
        let keys = self.keys.view();
        lab.verify(case, out, &same_as(&self.sorted), move |out| {
            sort(&keys, out)
        })
    }

    /// Checks the values, which show whether the sort is stable, and the keys.
    pub fn verify_pairs<'a>(
        &'a self,
        lab: &'a Lab,
        case: Case,
        mut sort: impl FnMut((&In, &In), (&mut Out, &mut Out)) -> Result<()> + 'a,
        [out, values]: &'a mut [Guarded<u32>; 2],
    ) -> Result<Verified<'a>> {
        let (keys, indices) = (self.keys.view(), self.indices.view());
        lab.verify(case.clone(), values, &same_as(&self.order), |values| {
            sort((&keys, &indices), (&mut out.view_mut(), values))
        })?;
        lab.verify(case, out, &same_as(&self.sorted), move |out| {
            sort((&keys, &indices), (out, &mut values.view_mut()))
        })
    }
}

pub fn same_as(right: &[u32]) -> Expected<'_, impl Fn(usize) -> f64 + Sync> {
    Expected::exactly(|i| right[i].into())
}

/// The keys in this `order`, if it is that of a stable sort.
fn prove(keys: &[u32], order: &[u32]) -> Result<Vec<u32>> {
    let n = keys.len();
    let is_index = |&from: &u32| (from as usize) < n;
    let are_indices = order.len() == n && order.par_iter().all(is_index);
    ensure!(are_indices, "an index is missing or out of range");
    let sorted: Vec<_> = order.par_iter().map(|&i| keys[i as usize]).collect();
    // If these pairs always rise, no index comes twice, so each comes once.
    let pair = |i: usize| (sorted[i], order[i]);
    match (1..n).into_par_iter().find_first(|&i| pair(i - 1) >= pair(i)) {
        Some(i) => bail!("{:?} comes before {:?}", pair(i - 1), pair(i)),
        None => Ok(sorted),
    }
}

#[cfg(test)]
mod tests {
    use super::prove;

    #[test]
    fn only_the_stable_order_is_proved() {
        // Every list of four numbers up to 4, which is not an index.
        let lists = (0..625).map(|i| [1, 5, 25, 125].map(|unit| i / unit % 5));
        let proved = lists.filter(|order| prove(&[7, 3, 7, 3], order).is_ok());
        assert_eq!(Vec::from_iter(proved), [[1, 3, 0, 2]]);
        assert!(prove(&[7, 3], &[1]).is_err());
    }
}
