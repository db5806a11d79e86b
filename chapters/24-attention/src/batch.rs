//! The inputs of one step of attention, and the right results.

use lab::bf16;
use lab::prelude::*;
use rayon::prelude::*;

use crate::cache::{Cache, Layout, longest};
use crate::reference::{self, FLAT, GENTLE, PEAKED, RELATIVE, attend};
use crate::shape::GROUP;

type Answer = Expected<'static, Box<dyn Fn(usize) -> f64 + Sync>>;

pub struct Batch<'a> {
    pub cache: &'a Cache,
    pub layout: Layout,
    /// Peaked, flat and gentle queries. The last are the ones to time.
    pub questions: [(Input<bf16>, Answer); 3],
}

pub fn queries(lab: &Lab, layout: &Layout, range: f32) -> Result<Input<bf16>> {
    let heads = layout.lengths.len() * layout.kv_heads * GROUP;
    let random = lab.random::<f32>(heads * layout.head_size);
    lab.input(random.iter().map(|x| bf16::from_f32(x * range)).collect())
}

impl<'a> Batch<'a> {
    pub fn new(lab: &Lab, cache: &'a Cache, layout: Layout) -> Result<Self> {
        assert!(layout.numbers() <= cache.keys.host.len());
        let ask = |range| -> Result<(_, Answer)> {
            let queries = queries(lab, &layout, range)?;
            let heads = queries.host.par_chunks(layout.head_size).enumerate();
            let answer = heads.flat_map_iter(|(i, query)| {
                let (item, heads) = (i / GROUP, layout.kv_heads);
                let rows = layout.rows(item / heads, item % heads);
                attend(query, &cache.tokens(rows))
            });
            let answer: Vec<_> = answer.collect();
            let tolerance = match range {
                FLAT => reference::flat_tolerance(longest(&layout.lengths)),
                _ => reference::tolerance(&answer),
            };
            let near = Answer::within(tolerance, Box::new(move |i| answer[i]));
            Ok((queries, near.relative(RELATIVE)))
        };
        let questions = [ask(PEAKED)?, ask(FLAT)?, ask(GENTLE)?];
        Ok(Self { cache, layout, questions })
    }

    /// Counts the bytes of the keys and values.
    pub fn case(&self, name: &str, label: &str) -> Case {
        let tokens: usize = self.layout.lengths.iter().sum();
        let numbers = 2 * tokens * self.layout.kv_heads * self.layout.head_size;
        Case::new(name, label).bytes(numbers * size_of::<bf16>())
    }

    /// Checks `attend` with each kind of query, and hands the last to `then`.
    pub fn check(
        &self,
        lab: &Lab,
        case: Case,
        attend: impl Fn(&CudaView<bf16>, &mut CudaViewMut<bf16>) -> Result<()>,
        then: impl FnOnce(&mut Verified) -> Result<()>,
    ) -> Result<()> {
        let [others @ .., (gentle, answer)] = &self.questions;
        let out = &mut lab.output(gentle.host.len())?;
        for (queries, answer) in others {
            lab.verify(case.clone(), out, answer, |out| {
                attend(&queries.view(), out)
            })?;
        }
        then(
            &mut lab
                .verify(case, out, answer, |out| attend(&gentle.view(), out))?,
        )
    }
}
