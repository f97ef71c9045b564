//! The numbers of the index's entries.

macro_rules! ids {
    ($($Id:ident)*) => {$(
        #[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Debug)]
        pub struct $Id(pub usize);
    )*};
}

ids!(FileId ModuleId TypeId TraitId ImplId FunctionId ConstantId);

impl ModuleId {
    /// The module of `std_signatures.txt`.
    pub const STD: ModuleId = ModuleId(0);
    pub const ROOT: ModuleId = ModuleId(1);
}
