use rand::{rngs::StdRng, Rng, SeedableRng};
use rand_distr::{Distribution, Gamma, Poisson, StandardNormal};
use std::collections::BTreeMap;

#[derive(Debug, Clone, Copy)]
pub enum Repair {
    Finished(f64),
    StillOpenAfter(f64),
}

#[derive(Debug, Clone)]
pub struct Record {
    pub site: String,
    pub features: [f64; 3],
    pub failures: u64,
    pub repair: Option<Repair>,
}

#[derive(Debug, Clone)]
pub struct Dataset {
    pub sites: Vec<String>,
    pub records: Vec<Record>,
}

impl Dataset {
    pub fn by_site(&self) -> BTreeMap<&str, Vec<&Record>> {
        let mut groups: BTreeMap<&str, Vec<&Record>> = BTreeMap::new();
        for record in &self.records {
            groups.entry(&record.site).or_default().push(record);
        }
        groups
    }

    pub fn simulate(sites: usize, each: usize) -> Self {
        let mut rng = StdRng::seed_from_u64(2);
        let sites: Vec<String> = (0..sites).map(|i| format!("site-{i}")).collect();
        let mut records = Vec::new();
        for site in &sites {
            let effect = 0.5 * rng.sample::<f64, _>(StandardNormal);
            for _ in 0..each {
                let features: [f64; 3] = std::array::from_fn(|_| rng.sample(StandardNormal));
                let mean = (1.0 + effect + 0.4 * features[0] - 0.2 * features[1]).exp();
                let rate = Gamma::new(4.0, mean / 4.0).unwrap().sample(&mut rng);
                let failures = Poisson::new(rate).unwrap().sample(&mut rng) as u64;
                let hours = (0.5 + effect + 0.6 * rng.sample::<f64, _>(StandardNormal)).exp();
                let repair = if hours > 3.0 { Repair::StillOpenAfter(3.0) } else { Repair::Finished(hours) };
                records.push(Record {
                    site: site.clone(),
                    features,
                    failures,
                    repair: (failures > 0).then_some(repair),
                });
            }
        }
        Dataset { sites, records }
    }
}

tangent::differentiable!();
