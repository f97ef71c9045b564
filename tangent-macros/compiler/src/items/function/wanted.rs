//! Which of a function's entry points and texts are generated.

use crate::signature::{Place, Scope};
use crate::syntax::options::Options;
use crate::types::Site;
use std::collections::BTreeSet;

/// Each text's name, and the entry point whose code it shows.
pub const SOURCES: [(&str, &str); 4] =
    [("SOURCE", "grad"), ("JVP_SOURCE", "jvp"), ("HVP_SOURCE", "hvp"), ("THIRD_SOURCE", "third")];
pub const EXPLAIN: &str = "explain";

#[derive(Clone)]
pub enum Wanted {
    ByCrate(Site),
    Only(BTreeSet<String>),
}

impl Wanted {
    /// Whether one of these entry points is.
    pub fn has(&self, roles: &str) -> bool {
        roles.split(' ').any(|role| match self {
            Wanted::ByCrate(site) => site.wants(role),
            Wanted::Only(roles) => roles.contains(role),
        })
    }

    /// The same for a text, which costs nothing unless the crate's own text has its name or another crate can ask.
    fn has_text(&self, name: &str) -> bool {
        match self {
            Wanted::ByCrate(site) => site.wants_text(name),
            Wanted::Only(roles) => roles.contains(&name.to_lowercase()),
        }
    }

    /// The same for a text that other crates do not get.
    pub fn names(&self, name: &str) -> bool {
        matches!(self, Wanted::ByCrate(site) if site.names_text(name))
    }

    /// The names of the texts that are wanted of the function in `scope`.
    pub fn texts(&self, scope: &Scope, options: &Options) -> Vec<&'static str> {
        let has_home = match scope.place {
            Place::Free | Place::Inherent => true,
            Place::TraitImpl => {
                scope.site.function.is_some_and(|it| scope.site.called(it).is_only_method_of_its_name())
            }
            Place::Trait | Place::Operator => false,
        };
        if options.is_minimal || !has_home {
            return Vec::new();
        }
        // Other crates cannot see these.
        let is_private = options.is_offered || scope.place == Place::TraitImpl;
        let names = SOURCES.iter().take(options.order + 1).map(|it| it.0).chain([EXPLAIN]);
        names
            .filter(|name| if is_private { scope.site.names_text(name) } else { self.has_text(name) })
            .collect()
    }
}
