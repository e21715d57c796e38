//! What an effect works out on the CPU and keeps: the twin of the graph's `Bake`.

use crate::world::Shared;

/// A value that is made from some inputs, and made again only when they change.
pub(crate) struct Memo<Inputs, T>(Option<(Inputs, Shared<T>)>);

impl<Inputs, T> Default for Memo<Inputs, T> {
    fn default() -> Self {
        Self(None)
    }
}

impl<Inputs: PartialEq, T> Memo<Inputs, T> {
    /// `make` is a plain function and no closure, so it can depend on nothing but its inputs.
    pub(crate) fn get(&mut self, inputs: Inputs, make: fn(&Inputs) -> T) -> Shared<T> {
        self.0.take_if(|(made_from, _)| *made_from != inputs);
        let (_, value) = self.0.get_or_insert_with(|| {
            let value = Shared::new(make(&inputs));
            (inputs, value)
        });
        value.clone()
    }
}
