//! What the layers above the machine keep in it.

use std::any::{Any, TypeId};

/// At most one value of each type, made on first use.
#[derive(Default)]
pub struct State {
    types: Vec<TypeId>,
    values: Vec<Box<dyn Any + Send>>,
}

impl State {
    #[inline]
    pub fn get<T: Any + Default + Send>(&mut self) -> &mut T {
        self.get_or_insert_with(T::default)
    }

    #[inline]
    pub fn get_or_insert_with<T: Any + Send>(&mut self, make: impl FnOnce() -> T) -> &mut T {
        let place =
            self.types.iter().position(|&id| id == TypeId::of::<T>()).unwrap_or_else(|| self.add(make));
        // SAFETY: each value is of the type at the same place in `types`.
        unsafe { &mut *(&raw mut *self.values[place]).cast::<T>() }
    }

    #[cold]
    #[inline(never)]
    fn add<T: Any + Send>(&mut self, make: impl FnOnce() -> T) -> usize {
        self.values.push(Box::new(make()));
        self.types.push(TypeId::of::<T>());
        self.types.len() - 1
    }

    /// The value of this type, if one was made. Several can be borrowed at once this way.
    #[inline]
    pub fn peek<T: Any>(&self) -> Option<&T> {
        self.values[self.types.iter().position(|&id| id == TypeId::of::<T>())?].downcast_ref()
    }
}
